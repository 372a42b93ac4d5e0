//! `lidka render`, `lidka run --population`, and `lidka play` without a terminal.

use std::fs;

use crate::support::Sandbox;

fn frames(sandbox: &Sandbox, name: &str) -> Vec<gif::Frame<'static>> {
    let file = fs::File::open(sandbox.path(name)).unwrap();
    gif::Decoder::new(file).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn the_gun_is_drawn_at_a_trillion_generations_in_the_size_asked_for() {
    let sandbox = Sandbox::new();
    let report = sandbox.lidka("render gosper-gun -g 1e12 --size 320x200 -o gun.PNG").succeeds();
    assert_eq!(report, "gun.PNG: 320x200 pixels at 2^31:1\n");
    let file = fs::read(sandbox.path("gun.PNG")).unwrap();
    assert_eq!((&file[1..4], &file[16..24]), (&b"PNG"[..], &[0, 0, 1, 64, 0, 0, 0, 200][..]));
}

#[test]
fn a_region_is_exact_however_far_out_it_lies() {
    let sandbox = Sandbox::new();
    sandbox.lidka("render glider --region 0,0,3,3 --theme mono -o near.svg").succeeds();
    sandbox
        .lidka("render glider -g 4e30 --region 1e30,1e30,3,3 --theme mono -o far.svg")
        .succeeds();
    assert!(sandbox.read("near.svg").contains(r##"fill="#000000" d="M24 0h24v24h-24z"##));
    assert_eq!(sandbox.read("near.svg"), sandbox.read("far.svg"));
}

#[test]
fn a_gif_has_room_for_every_frame() {
    let sandbox = Sandbox::new();
    sandbox
        .lidka("render glider --frames 5 --step 40 --delay 50 --cell-size 1 -o g.gif")
        .succeeds();
    let frames = frames(&sandbox, "g.gif");
    assert_eq!((frames.len(), frames[0].width, frames[0].delay), (5, 47, 5));
    // After the first, a frame holds five cells erased and five drawn.
    for frame in &frames[1..] {
        assert_eq!(
            frame.buffer.iter().filter(|&&index| Some(index) != frame.transparent).count(),
            10
        );
    }
}

/// What is on the screen after each frame.
fn screens(sandbox: &Sandbox, name: &str) -> Vec<Vec<[u8; 3]>> {
    let mut screen = Vec::new();
    let show = |frame: gif::Frame| {
        let palette = frame.palette.unwrap();
        screen.resize(frame.buffer.len(), [0; 3]);
        for (pixel, &index) in screen.iter_mut().zip(&*frame.buffer) {
            if Some(index) != frame.transparent {
                *pixel = palette.as_chunks().0[usize::from(index)];
            }
        }
        screen.clone()
    };
    frames(sandbox, name).into_iter().map(show).collect()
}

#[test]
fn a_script_is_filmed_with_its_camera_its_pace_and_its_labels() {
    let sandbox = Sandbox::new();
    let script = "WIDTH 96 HEIGHT 64 ZOOM 4 GPS 10 THEME Mono STARS PAUSE 0.08 TRACKLOOP 8 1/4 1/4";
    let label = "COLOR LABEL Red LABEL 1 -4 4 \"<a>\"";
    sandbox.write("g.rle", &format!("#C [[ {script} {label} ]]\nbo$2bo$3o!"));
    let report = sandbox.lidka("render g.rle -o g.gif").succeeds();
    assert_eq!(report, "g.gif: 96x64 pixels, 10 frames of its script, to generation 7\n");
    let delays = Vec::from_iter(frames(&sandbox, "g.gif").iter().map(|frame| frame.delay));
    assert_eq!(delays, [4, 4, 10, 10, 10, 10, 10, 10, 10, 10]);
    let screens = screens(&sandbox, "g.gif");
    let count = |colour| screens[0].iter().filter(|&&pixel| pixel == colour).count();
    assert!(count([255; 3]) == 5 * 16 && count([255, 0, 0]) > 0);
    assert!(screens[2] == screens[6] && screens[2] != screens[3]);

    for (options, has_label) in [("", true), ("--no-script", false), ("--cell-size 4", false)] {
        sandbox.lidka(&format!("render g.rle -o g.svg {options}")).succeeds();
        assert_eq!(sandbox.read("g.svg").contains(">&#60;a&#62;</text>"), has_label);
    }
}

#[test]
fn following_a_spaceship_makes_a_seamless_loop() {
    let sandbox = Sandbox::new();
    for (look, period) in
        [("weekender --cell-size 7", 7), ("glider --cell-size 8", 4), ("lobster --size 9x9", 7)]
    {
        sandbox.lidka(&format!("render {look} --follow -o once.gif")).succeeds();
        let frames = 3 * period + 1;
        sandbox
            .lidka(&format!("render {look} --follow --frames {frames} -o thrice.gif"))
            .succeeds();
        let once = screens(&sandbox, "once.gif");
        assert!(once.len() == period && once[0] != once[1], "{look}");
        assert!(screens(&sandbox, "thrice.gif") == [&once[..]; 3].concat(), "{look}");
    }
    let report =
        sandbox.lidka("render 4-engine-cordership --follow --frames 20 --size 9x9 -o a.gif");
    assert!(report.succeeds().ends_with("16 frames, period 96\n"));
    sandbox.lidka("render diehard --follow -o a.gif").fails(1, "dies out");
    sandbox.lidka("render glider --rule B3/S23:T9,9 --follow -o a.gif").fails(1, "open plane");
}

#[test]
fn a_zoom_starts_and_ends_on_the_views_that_it_is_given() {
    let sandbox = Sandbox::new();
    let film = |options: &str| {
        let gun = "render gosper-gun -g 3e9 --size 64x48";
        sandbox.lidka(&format!("{gun} {options} -o a.gif")).succeeds();
        screens(&sandbox, "a.gif")
    };
    let inward = film("--zoom-to 0,0,16,12 --step 0 --frames 30");
    assert!(
        inward[0] == film("--frames 1")[0]
            && inward[29] == film("--frames 1 --region 0,0,16,12")[0]
    );
    assert!(inward[10..].windows(2).all(|pair| pair[0] != pair[1]));
    assert!(film("--zoom-from 0,0,16,12 --step 0 --frames 30")[0] == inward[29]);
}

#[test]
fn an_oscillators_cells_are_coloured_by_period() {
    let sandbox = Sandbox::new();
    let report = sandbox.lidka("render pulsar --cell-periods -o a.svg").succeeds();
    assert!(report.ends_with("\n     1     24  #808080\n     3     64  #5eeabe\n"), "{report}");
    assert!(sandbox.read("a.svg").contains("#808080"));
    sandbox.lidka("render pulsar --cell-periods --cell-size 1 -o a.gif").succeeds();
    let count = |screen: &Vec<_>, colour| screen.iter().filter(|&&pixel| pixel == colour).count();
    let counts = |screen| (count(screen, [128; 3]), count(screen, [94, 234, 190]));
    assert_eq!(
        Vec::from_iter(screens(&sandbox, "a.gif").iter().map(counts)),
        [(24, 24), (24, 32), (24, 48)]
    );
    sandbox.lidka("render glider --cell-periods -o a.png").fails(1, "only an oscillator");
}

#[test]
fn a_picture_that_cannot_be_made_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    let refused = |options: &str, status, cause| {
        let endless = "random:99x99 --seed 1 --rule B2/S -g 1e30";
        sandbox.lidka(&format!("render {endless} {options}")).fails(status, cause);
    };
    refused("-o a.jpg", 1, "use .png, .svg or .gif");
    refused("-o missing/a.png", 1, "cannot write missing/a.png");
    refused("-o a.png --size 60000x60000", 1, "over the limit");
    refused("-o a.png --region 0,0,0,5", 1, "no width or no height");
    refused("-o a.png --region 1,2,3", 2, "left, top, width and height");
    refused("-o a.png --frames 9", 2, "need a .gif");
    refused("-o a.png --follow", 2, "need a .gif");
    refused("-o a.gif --zoom-to 0,0,0,5", 1, "no width or no height");
    refused("-o a.gif --step 0", 2, "at least 1");
    assert!(sandbox.files().is_empty());
}

#[test]
fn the_population_is_written_as_csv_or_as_a_chart() {
    let sandbox = Sandbox::new();
    sandbox.lidka("run diehard -g 135 --every 129 --population p.csv").succeeds();
    assert_eq!(sandbox.read("p.csv"), "generation,population\n0,7\n129,2\n135,0\n");
    sandbox.lidka("run acorn --population p.csv").succeeds();
    assert_eq!(sandbox.read("p.csv"), "generation,population\n0,7\n");
    sandbox.lidka("run acorn -g 5206 --population p.svg").succeeds();
    assert!(sandbox.read("p.svg").contains(">Population of acorn</text>"));
    sandbox.lidka("run acorn -g 9 --population p.png").fails(1, "use .csv or .svg");
    sandbox.lidka("run acorn -g 1e12 --every 1 --population p.csv").fails(1, "over the limit");
}

#[test]
fn without_a_terminal_the_game_prints_its_frames() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.lidka("play blinker --width 5 --height 3 -g 1").succeeds(),
        "Generation 0, population 3\n.....\n.OOO.\n.....\n\n\
         Generation 1, population 3\n..O..\n..O..\n..O..\n"
    );
    let board = sandbox.lidka("play --height 30 --width 60 --seed 1").succeeds();
    assert_eq!(board.lines().skip(1).map(str::len).collect::<Vec<_>>(), [60; 30]);
    assert!(sandbox.lidka("").succeeds().starts_with("Generation 0, population "));
    sandbox.lidka("play gosper-gun --width 9").fails(1, "the board is too small");
}
