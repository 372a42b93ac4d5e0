use std::collections::BTreeSet;

use lidka::picture::Viewport;
use lidka::{BigInt, BuiltIn, Pattern, ReadOptions};
use lidka_editor::{Action, Gesture, Link, LinkError};

use crate::Game;

fn parse(fragment: &str) -> Result<Link, LinkError> {
    Link::parse(fragment, &ReadOptions::default())
}

fn follow(fragment: &str) -> Game {
    follow_in(fragment, [640, 480])
}

fn follow_in(fragment: &str, [width, height]: [u32; 2]) -> Game {
    let link = parse(fragment).unwrap();
    let mut game = Game::new(link.drawing);
    game.editor.resize(width, height);
    game.editor.go_to_place(link.place).unwrap();
    game.settle();
    game
}

fn link_to(game: &Game) -> String {
    format!("{}&{}", Link::fields_for(game.editor.drawing()).unwrap(), game.editor.place())
}

fn shared_link_to(game: &Game) -> String {
    format!("{}&{}", link_to(game), game.editor.shared_place())
}

#[test]
fn a_switch_may_have_a_value() {
    for (value, is_on) in [("", true), ("=1", true), ("=true", true), ("=0", false)] {
        let editor =
            follow(&format!("pattern=glider&play{value}&follow{value}&embed{value}")).editor;
        assert_eq!([editor.is_running(), editor.is_following()], [is_on; 2]);
    }
}

#[test]
fn a_shared_link_plays_and_follows_if_its_game_does_and_a_save_does_not() {
    let sent = follow("pattern=glider&play&follow");
    for (link, is_on) in [(shared_link_to(&sent), true), (link_to(&sent), false)] {
        let editor = follow(&link).editor;
        assert_eq!([editor.is_running(), editor.is_following()], [is_on; 2]);
    }
}

#[test]
fn a_shared_link_shows_the_same_live_cells_in_any_window() {
    for pattern in ["gosper-gun", "gosper-gun&rule=B2/S34H", "random:500x500&seed=1"] {
        let sent = follow_in(&format!("pattern={pattern}&x=14&y=3&zoom=4"), [1280, 700]);
        let seen = |game: &Game| {
            let (camera, Viewport { width, height, .. }) =
                (game.editor.camera(), game.editor.camera().viewport());
            let pixels =
                (0..width).step_by(2).flat_map(|x| (0..height).step_by(2).map(move |y| [x, y]));
            let cells = pixels.map(|pixel| camera.cell_at(pixel.map(i64::from)));
            let live =
                cells.filter(|cell| game.editor.pattern().get(cell.x.clone(), cell.y.clone()) == 1);
            BTreeSet::from_iter(live.map(|cell| (cell.x, cell.y)))
        };
        let mut received = follow_in(&shared_link_to(&sent), [390, 400]);
        assert!(seen(&received).is_superset(&seen(&sent)), "{pattern}");
        received.editor.resize(1280, 700);
        assert_eq!(received.editor.camera(), sent.editor.camera());
    }
    let gun = follow_in("pattern=gosper-gun&x=18&y=4&zoom=4", [1280, 700]);
    let scale =
        |link: &str, size| follow_in(link, size).editor.camera().viewport().scale.to_string();
    assert_eq!(scale(&shared_link_to(&gun), [1000, 600]), "1:16");
    assert_eq!(scale(&link_to(&gun), [390, 600]), "1:16");
}

#[test]
fn an_embedded_spaceship_stays_in_view_and_an_embedded_gun_stays_put() {
    let mut ship = follow("pattern=glider&x=0&y=0&zoom=4&embed");
    let mut gun = follow("pattern=gosper-gun&embed");
    let before = gun.editor.camera().clone();
    for generation in (0..600).step_by(7) {
        ship.go_to(generation);
        let shown = ship.editor.camera().viewport().region();
        assert_eq!(shown.union(&ship.editor.pattern().bounds().unwrap()), shown);
        gun.go_to(generation);
        assert_eq!(*gun.editor.camera(), before);
    }
    ship.editor.pan([900, 0]);
    let panned = ship.editor.camera().clone();
    ship.go_to(700);
    assert_eq!(*ship.editor.camera(), panned);
}

#[test]
fn a_link_can_be_written_by_hand() {
    let game = follow("#pattern=acorn&generation=5206");
    assert_eq!(game.editor.pattern().population(), 633_u32.into());
    assert!(link_to(&game).starts_with("v=1&pattern=acorn&generation=5206&x="));

    let game = follow("rule=B3/S23:T30+5,20&play");
    assert_eq!(game.editor.pattern().rule().to_string(), "B3/S23:T30+5,20");
    assert!(game.editor.is_running());
}

#[test]
fn a_link_brings_back_the_cells_the_rule_the_generation_and_the_view() {
    let glider = BuiltIn::named("glider").unwrap().pattern();
    let far = -(BigInt::ONE << 80_u8);
    for pattern in [
        Pattern::default(),
        glider.translated(-7, 3).with_rule("345/2/4:T40,30".parse().unwrap()).unwrap(),
        glider.with_generation(9_u8),
        glider.union(&glider.translated(far, 0)),
        Pattern::random(250, 250, 0.5, 1).unwrap(),
    ] {
        let mut sent = Game::new(pattern);
        sent.perform(&[Action::Step, Action::Faster, Action::ZoomIn]);
        sent.editor.pan([-37, 11]);
        let received = follow(&link_to(&sent));
        assert_eq!(received.editor.pattern(), sent.editor.pattern());
        assert_eq!(received.editor.place(), sent.editor.place());
    }
}

#[test]
fn reset_means_the_same_to_whoever_opens_a_link() {
    let mut sent = follow("pattern=gosper-gun&generation=90&x=20&y=14&zoom=3");
    sent.drag(Gesture::Draw, &[(0, 20), (2, 20)]);
    sent.go_to(95);
    sent.editor.set_rule("B36/S23:T200,200".parse().unwrap()).unwrap();
    let before_running = sent.editor.pattern().clone();
    sent.go_to(130);
    let received = follow(&link_to(&sent));
    for mut game in [sent, received] {
        game.perform(&[Action::Reset]);
        assert_eq!((game.generation(), game.editor.pattern()), (95, &before_running));
    }
}

#[test]
fn a_link_made_during_a_jump_leads_to_the_end_of_the_jump() {
    let link = parse("pattern=acorn&generation=100000").unwrap();
    let mut game = Game::new(link.drawing);
    game.editor.go_to_place(link.place).unwrap();
    assert_eq!(link_to(&game), "v=1&pattern=acorn&generation=100000");
    game.perform(&[Action::Cancel]);
    assert!(link_to(&game).contains("generation=0&x="));
}

#[test]
fn a_bad_link_names_its_fault() {
    for (fragment, cause) in [
        ("v=2&future=1", "does not know"),
        ("pattern=acron", "did you mean acorn"),
        ("pattern=acorn&generaton=5", "generaton"),
        ("pattern=acorn&generation=soon", "generation cannot be used"),
        ("pattern=acorn&x=1", "needs x, y and zoom"),
        ("pattern=acorn&x=1&y=a&zoom=0", "y is not a number"),
        ("pattern=acorn&speed=9999", "speed"),
        ("pattern=acorn&play=soon", "play takes no value, or else 1 or 0"),
        ("pattern=acorn&size=9", "size is not"),
        ("cells=!", "damaged"),
        ("generation=5", "needs one of"),
    ] {
        let message = parse(fragment).unwrap_err().to_string();
        assert!(message.contains(cause), "{fragment}: {message}");
    }
}

#[test]
fn a_link_cut_anywhere_in_its_cells_is_refused() {
    let fields = Link::fields_for(&Pattern::random(9, 9, 0.5, 1).unwrap()).unwrap();
    for length in 0..fields.len() {
        assert!(parse(&fields[..length]).is_err(), "{}", &fields[..length]);
    }
}
