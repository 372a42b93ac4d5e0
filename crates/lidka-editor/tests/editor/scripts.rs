use std::time::Duration;

use lidka::picture::Theme;
use lidka::{Pattern, ReadOptions};
use lidka_editor::Action::*;
use lidka_editor::{Gesture, Link, reading_notice};

use crate::{Game, glider};

fn scripted(commands: &str) -> Pattern {
    format!("#C [[ {commands} ]]\nbo$2bo$3o!").parse().unwrap()
}

fn game(commands: &str) -> Game {
    Game::new(scripted(commands))
}

impl Game {
    /// The generation after each of some steps.
    fn play(&mut self, steps: usize) -> Vec<u64> {
        let step = |_| {
            self.now = self.editor.next_step_due().unwrap_or(self.now);
            self.settle();
            self.generation()
        };
        (0..steps).map(step).collect()
    }

    /// The cell in the middle of the window, and the scale.
    fn view(&self) -> String {
        let (camera, viewport) = (self.editor.camera(), self.editor.camera().viewport());
        let middle = camera.cell_at([viewport.width / 2, viewport.height / 2].map(i64::from));
        format!("{},{} {}", middle.x, middle.y, viewport.scale)
    }
}

#[test]
fn a_script_starts_pauses_stops_and_loops_a_game() {
    let mut game = game("AUTOSTART GPS 4 STEP 3 PAUSE 0.08 STOP 5 LOOP 9");
    assert_eq!(game.editor.speed().to_string(), "12/s");
    assert_eq!(game.play(5), [0, 0, 3, 5, 5]);
    assert_eq!(
        (game.editor.is_running(), game.now),
        (false, Duration::from_millis(250 + 80 + 250))
    );
    game.editor.run();
    assert_eq!(game.play(5), [8, 0, 0, 0, 3]);
}

#[test]
fn the_camera_is_the_scripts_at_any_generation_and_in_any_window() {
    let mut game = game("X 10 ZOOM 8 T 100 X 50 Y 20 ZOOM 2");
    for (generation, view) in [(0, "11,1 1:8"), (100, "51,21 1:2"), (50, "31,11 1:4")] {
        game.go_to(generation);
        assert_eq!(game.view(), view);
    }
    game.editor.resize(300, 400);
    assert_eq!(game.view(), "31,11 1:2");
}

#[test]
fn the_user_takes_the_camera_until_reset_and_the_speed_for_good() {
    let mut game = game("AUTOSTART ZOOM 8 TRACK 1 0 STEP 3 T 6 T 90 STEP 9");
    game.perform(&[ZoomOut, Slower]);
    assert_eq!(game.editor.speed().to_string(), "100/s");
    assert_eq!((game.play(3), game.view()), (vec![2, 4, 6], "1,1 1:4".into()));
    game.perform(&[Reset, Step]);
    assert_eq!([game.view(), game.editor.speed().to_string()], ["2,1 1:8", "100/s"]);
}

#[test]
fn an_edit_ends_the_tour_and_keeps_the_labels_until_it_is_undone() {
    let mut game = game(r#"ZOOM 8 TRACK 1 0 LOOP 2 "Hello" LABEL 0 0 8 "glider""#);
    game.drag(Gesture::Draw, &[(9, 9)]);
    game.editor.run();
    assert_eq!((game.play(3), game.view()), (vec![1, 2, 3], "1,1 1:8".into()));
    assert_eq!((game.editor.message(), game.editor.labels().len()), (None, 1));
    game.perform(&[Undo, Undo]);
    game.editor.run();
    assert_eq!((game.play(3), game.editor.message()), (vec![1, 0, 1], Some("Hello")));
}

#[test]
fn a_script_goes_and_comes_back_with_its_pattern() {
    let mut game = game("THEME Inverse GPS 3");
    let look = |game: &Game| {
        (game.editor.palette(Theme::Dark).state(0) == [255; 3], game.editor.has_grid())
    };
    assert_eq!(look(&game), (true, false));
    game.editor.load(glider());
    assert_eq!((look(&game), game.editor.speed()), ((false, true), Default::default()));
    game.perform(&[Undo]);
    assert_eq!(look(&game), (true, false));
}

#[test]
fn a_link_carries_the_script_and_leaves_it_the_camera() {
    let open = |link: &str| {
        let link = Link::parse(link, &ReadOptions::default()).unwrap();
        let mut game = Game::new(link.drawing);
        game.editor.go_to_place(link.place).unwrap();
        game
    };
    let mut sent = game("AUTOSTART ZOOM 4 TRACK 1 0 GPS 7");
    let cells = Link::fields_for(sent.editor.drawing()).unwrap();
    assert!(
        open(&cells).editor.is_running() && !open(&format!("{cells}&play=0")).editor.is_running()
    );
    sent.go_to(30);
    assert_eq!(sent.editor.shared_place().to_string(), "generation=30");
    let mut received = open(&format!("{cells}&generation=30"));
    received.settle();
    assert_eq!((received.view(), received.editor.is_running()), (sent.view(), false));
    assert_eq!(received.editor.speed().to_string(), "7/s");
}

#[test]
fn the_user_is_told_which_commands_are_not_followed() {
    let loaded = ReadOptions::default().read(b"#C [[ STARS ZOOM 2 ANGLE 9 STARS ]]\n3o!").unwrap();
    assert!(
        reading_notice(&loaded.pattern, &loaded.notices)
            .unwrap()
            .ends_with("without STARS, ANGLE.")
    );
}
