use super::*;
use crate::picture::Theme;

/// A block, whose frame has its middle at (1, 1).
fn block_with(commands: &str) -> (Script, Pattern) {
    let block: Pattern = format!("#N Block\n#C [[ {commands} ]]\n2o$2o!").parse().unwrap();
    (Script::of(&block).unwrap(), block)
}

fn script(commands: &str) -> Script {
    block_with(commands).0
}

fn time(generation: u64, held: u32) -> Time {
    Time { generation: generation.into(), held }
}

fn cue(commands: &str, generation: u64, held: u32) -> Cue {
    let (script, block) = block_with(commands);
    script.cue(&time(generation, held), &block.with_generation(generation))
}

/// As the script would write it: X, Y and ZOOM.
fn view(commands: &str, generation: u64, held: u32) -> [f64; 3] {
    let Some(Framing::At(View { centre: [x, y], zoom })) = cue(commands, generation, held).framing
    else {
        panic!("{commands} has no view");
    };
    [x - 1.0, y - 1.0, zoom].map(|value| (value * 1000.0).round() / 1000.0)
}

fn labels(commands: &str, generation: u64, zoom: f64) -> Vec<Label> {
    let (script, block) = block_with(commands);
    let viewport = View { centre: [0.0; 2], zoom }.viewport([600, 480]);
    script.labels(&block.with_generation(generation), &Window::of(&viewport, false, zoom))
}

#[test]
fn the_camera_goes_from_waypoint_to_waypoint() {
    let tour = "X 10 Y -4 ZOOM 2 T 100 X 30 Z 8 PAUSE 2 Y 0 T 200 LINEAR X X 130 Y 100";
    assert_eq!(view(tour, 0, 0), [10.0, -4.0, 2.0]);
    assert_eq!(view(tour, 50, 0), [20.0, -4.0, 4.0]);
    assert_eq!(view(tour, 100, 25), [30.0, -2.0, 8.0]);
    assert_eq!(view(tour, 125, 0), [55.0, 15.625, 8.0]);
    assert_eq!(view(tour, 999, 0), [130.0, 100.0, 8.0]);
    assert_eq!(view("ZOOM -4", 0, 0), [0.0, 0.0, 0.25]);
    assert_eq!(view("X 9 Z 1 XOFFSET 2 YOFFSET 5", 0, 0), [7.0, 0.0, 1.0]);
    assert_eq!(view("X .5", 0, 0), [0.5, 0.0, 32.0]);
    assert_eq!(cue("THEME 6 GPS 5", 0, 0).framing, None);
}

#[test]
fn tracking_moves_with_a_speed_and_widens_with_a_box() {
    assert_eq!(view("Z 4 TRACK 1/4 -2/5", 100, 0), [25.0, -40.0, 4.0]);
    assert_eq!(view("Z 4 TRACKBOX 1 1 0 0", 6, 0), [3.0, 3.0, 2.0]);
}

#[test]
fn autofit_lasts_until_a_waypoint_says_where_to_look() {
    let tour = "AUTOFIT PAUSE 1 T 10 T 20 X 5 Y 5 ZOOM 2";
    assert!(matches!(cue(tour, 10, 0).framing, Some(Framing::Fit(_))));
    assert_eq!(view(tour, 20, 0), [5.0, 5.0, 2.0]);
    assert_eq!(cue("AUTOFIT T 10 AUTOFIT OFF", 10, 0).framing, None);
}

#[test]
fn a_step_is_cut_short_at_a_waypoint_a_stop_and_a_loop() {
    let script = script("STEP 8 T 10 PAUSE 0.08 STOP 20 LOOP 30");
    let mut now = time(0, 0);
    let times = [(); 8].map(|()| {
        now = match script.next(&now, &script.pace(&now).step.into()) {
            Next::Hold(next) => next,
            Next::Go(generation) => Time::at(generation),
        };
        (u64::try_from(&now.generation).unwrap(), now.held)
    });
    assert_eq!(times, [(8, 0), (10, 0), (10, 1), (10, 2), (18, 0), (20, 0), (28, 0), (0, 0)]);
    assert!(script.stops_at(&20_u8.into()) && !script.stops_at(&28_u8.into()));
    assert_eq!(script.next(&time(30, 0), &BigUint::ONE), Next::Go(31_u8.into()));
}

#[test]
fn a_waypoints_pace_and_message_hold_on_the_way_to_it() {
    let tour = r#"GPS 5 STEP 2 "one" T 10 STEP 3 "two\n\"2\"" T 20 GPS 7"#;
    let paces = [0, 10, 50].map(|at| script(tour).pace(&time(at, 0)));
    assert_eq!(paces.map(|pace| (pace.step, pace.steps_a_second)), [(3, 60), (1, 7), (1, 7)]);
    assert_eq!(script("GPS 5 STEP 2").pace(&time(0, 0)), Pace { step: 2, steps_a_second: 5 });
    let messages = [0, 1, 11].map(|at| cue(tour, at, 0).message);
    assert_eq!(messages, [Some("one".into()), Some("two\n\"2\"".into()), None]);
}

#[test]
fn another_command_is_named_once_and_its_values_are_not_taken_for_commands() {
    let commands = r#"ZOOM 4 STARS COLOR GRID Red TITLE "ZOOM 9" STARS OFF RANDSEED LOOP NEW 1 two FIXED
        #C PASTEMODE X RLE T o! COLOR DEAD BLUE X 3 POI X 50 Z 1 LOOP 9 "elsewhere""#;
    let names = ["STARS", "COLOR GRID", "TITLE", "RANDSEED", "NEW", "COLOR DEAD", "POI"];
    let script = script(commands);
    assert_eq!((script.unfollowed(), script.unusable.len()), (&names.map(String::from)[..], 0));
    assert_eq!((view(commands, 0, 0), script.loop_length), ([3.0, 0.0, 4.0], None));
    let cue = cue(commands, 0, 0);
    assert_eq!((cue.message, cue.look.has_grid), (None, false));
}

#[test]
fn a_bad_value_is_named_and_costs_no_other_command() {
    let commands = r#"ZOOM X 2 Z 0 GPS 1/0 THEME 99 LABEL 1 1 0 "lost" T 9 T 5 X 70 LOOP"#;
    let notice = script(commands).notice().unwrap();
    assert!(notice.ends_with("value for ZOOM, Z, GPS, THEME, LABEL, T, LOOP."), "{notice}");
    assert_eq!((view(commands, 9, 0)[0], cue(commands, 0, 0).message), (2.0, None));
}

#[test]
fn a_label_grows_with_the_zoom_and_fades_far_from_its_own() {
    let label = r#"LABEL 10 0 4 "here""#;
    let [Label { position, size, opacity, .. }] = &labels(label, 0, 8.0)[..] else { panic!() };
    assert_eq!((*position, *size, *opacity), ([384.0, 244.0], 36.0, 1.0));
    assert!((0.1..0.9).contains(&labels(label, 0, 12.0)[0].opacity));
    assert_eq!([1.0, 16.0].map(|zoom| labels(label, 0, zoom).len()), [0, 0]);
}

#[test]
fn a_label_can_move_and_keep_to_some_generations() {
    let moving = r#"LABELT 10 29 4 LABELTRACK 1 0 TRACK 0 1 LABEL 0 0 1 "a" LABEL 0 0 1 FIXED "b""#;
    let places = Vec::from_iter(labels(moving, 20, 1.0).iter().map(|label| label.position));
    assert_eq!(places, [[310.5, 260.5], [310.5, 240.5]]);
    assert_eq!([9, 30].map(|at| labels(moving, at, 1.0).len()), [0, 0]);
    assert_eq!(labels(moving, 11, 1.0)[0].opacity, 0.5);
}

#[test]
fn a_label_stays_text() {
    let commands = "LABEL 0 0 32 \"<b>&\u{1b}[2J #N #G #P ## #1\"";
    assert_eq!(labels(commands, 7, 32.0)[0].text, "<b>& [2J Block 7 4 # #1");
    let ((script, block), mut svg) = (block_with(commands), Vec::new());
    script.picture(&block, &PictureOptions::default()).unwrap().write_svg(&mut svg).unwrap();
    assert!(
        String::from_utf8(svg).unwrap().contains(">&#60;b&#62;&#38; [2J Block 0 4 # #1</text>")
    );
}

#[test]
fn a_theme_and_single_colours_replace_the_players() {
    let colours = |commands: &str| {
        let palette = cue(commands, 0, 0).look.palette(&Default::default(), Theme::Light);
        [palette.state(0), palette.state(1)]
    };
    assert_eq!(colours("THEME 0"), [[0; 3], [255; 3]]);
    assert_eq!(colours("THEME inverse COLOR ALIVE Orange"), [[255; 3], [255, 165, 0]]);
    assert_eq!(colours("COLOUR 0 1 2 3 COLOR 1 #0a0b0c"), [[1, 2, 3], [10, 11, 12]]);
    assert_eq!(colours("GRID")[0], [255; 3]);
}

#[test]
fn a_script_after_the_cells_of_a_post_is_kept() {
    let post = "Look:\n[code]\nx = 2, y = 2\n2o$2o!\n#C [[ AUTOSTART\nSTOP 5 ]]\n[/code]\nBye [[ LOOP 2 ]]";
    let script = Script::of(&post.parse().unwrap()).unwrap();
    assert_eq!((script.starts_running, script.stop, script.loop_length), (true, Some(5), None));
    assert!(Script::of(&"#C See [[Block]].\n2o$2o!".parse().unwrap()).is_none());
}

#[test]
fn a_huge_script_is_cut_short_and_says_so() {
    for command in ["PAUSE 3600 ", "LABEL 0 0 1 \"#P\" "] {
        let notice = script(&command.repeat(10_001)).notice().unwrap();
        assert!(notice.contains("limit of 10,000"), "{notice}");
    }
    assert_eq!(labels(&"LABEL 0 0 1 \"a\" ".repeat(999), 0, 1.0).len(), 200);
    assert_eq!(cue(&format!("\"{}\"", "#N".repeat(9999)), 0, 0).message.unwrap().len(), 500);
    let words = String::from_iter((1..99).map(|length| format!("{} ", "Q".repeat(length))));
    assert!(script(&words).notice().unwrap().ends_with("Q, and more."));
}

#[cfg(feature = "pictures")]
#[test]
fn a_film_lasts_until_its_script_loops_or_stops() {
    let frames = |commands: &str, most| script(commands).frames(&BigUint::ZERO, most);
    let lengths =
        ["LOOP 30", "STEP 9 LOOP 4", "STOP 30", "PAUSE 1 T 5"].map(|it| frames(it, None).len());
    assert_eq!(lengths, [30, 1, 31, 25 + 5 + 120]);
    assert_eq!([frames("LOOP 30", Some(7)).len(), frames("GRID", Some(200)).len()], [7, 200]);
    let delays = Vec::from_iter(frames("GPS 4 STOP 1", None).iter().map(|frame| frame.delay));
    assert_eq!(delays, [250, 2000].map(std::time::Duration::from_millis));
}

#[cfg(feature = "pictures")]
#[test]
fn no_jumble_of_commands_panics() {
    let words = "X Y Z T PAUSE LABEL LABELT LABELSIZE LABELANGLE LABELZOOMRANGE LABELVIEWDIST TRACK TRACKBOX \
        TRACKLOOP AUTOFIT OFF POI STEP GPS LOOP STOP COLOR THEME WIDTH \"é\\n#\" \" 0 0 1 1 -1 2 64 255 2048 \
        -2048 1/3 0/0 .é 999999999999 1000000000000000";
    let (words, mut random) = (Vec::from_iter(words.split(' ')), fastrand::Rng::with_seed(19));
    let side = NonZeroU32::new(24);
    let options = PictureOptions { width: side, height: side, ..Default::default() };
    for _ in 0..300 {
        let commands = [(); 40].map(|()| *random.choice(&words).unwrap()).join(" ");
        let (script, block) = block_with(&commands);
        let block = block.with_generation(BigUint::from(random.u8(..3)) << random.u8(..80));
        let (frames, mut gif) = (script.frames(block.generation(), Some(3)), Vec::new());
        let mut universe = crate::Universe::new(&block).unwrap();
        let size =
            script.write_gif(&frames, &mut universe, &options, &mut gif, |universe, next| {
                Ok::<_, Box<dyn std::error::Error>>(universe.advance(next - universe.generation())?)
            });
        assert_eq!(size.unwrap(), [24, 24], "{commands}");
    }
}
