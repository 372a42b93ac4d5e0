//! Rules, edges, and random and empty boards.

use lidka::{Pattern, Rect, Rule};
use lidka_editor::Action::*;
use lidka_editor::{EditorError, Gesture, board_name, rule_name};

use crate::{Game, empty, glider};

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn random_boards_keep_one_size_whatever_the_zoom() {
    let mut game = Game::new(empty("Life"));
    for (seed, between) in (0..).zip([Fit, Fit, ZoomOut, Follow, ZoomIn, Fit]) {
        assert_eq!(game.editor.load_random(&rule("Life"), 0.5, seed), Ok(None));
        assert_eq!(game.editor.pattern().bounds(), Some(Rect::new(-120, -90, 240_u8, 180_u8)));
        assert!(game.editor.camera().is_close_enough_to_draw());
        game.perform(&[between]);
    }
}

#[test]
fn a_random_board_fills_its_grid_or_says_that_it_has_not() {
    let mut editor = Game::new(empty("Life")).editor;
    assert_eq!(editor.load_random(&rule("B3/S23:T31,20"), 0.5, 1), Ok(None));
    assert_eq!(editor.pattern().bounds(), Some(Rect::new(-15, -10, 31_u8, 20_u8)));
    let notice = editor.load_random(&rule("B3/S23:P10000,10000"), 0.5, 1).unwrap();
    assert!(notice.unwrap().starts_with("Only a 240×180 patch was filled"));
}

#[test]
fn the_pencil_draws_after_a_clear_from_far_out() {
    for board in ["Life", "Life:T1000,1000"] {
        let mut game = Game::new(empty(board));
        game.perform(&[ZoomOut; 9]);
        game.perform(&[Clear]);
        game.drag(Gesture::Draw, &[(1, 1)]);
        assert_eq!(game.cells(), [(1, 1)]);
    }
}

#[test]
fn cells_are_centred_on_a_new_board_and_stay_put_on_a_larger_one() {
    let far = glider().translated(500, -70);
    let mut game = Game::new(far.clone());
    game.editor.set_rule(rule("Life:T60,30")).unwrap();
    assert_eq!(game.editor.pattern().bounds(), Some(Rect::new(-2, -2, 3_u8, 3_u8)));
    game.go_to(20);
    let cells = game.cells();
    game.editor.set_rule(rule("Life:P80,40")).unwrap();
    assert_eq!(game.cells(), cells);
    game.editor.set_rule(rule("Life:P3,3")).unwrap();
    assert_eq!(game.editor.pattern().bounds(), Some(Rect::new(-1, -1, 3_u8, 3_u8)));
    let refusal = game.editor.set_rule(rule("Life:T9,2")).unwrap_err();
    assert_eq!(refusal.to_string(), "the board is too small for the pattern, which is 3×3");

    game.perform(&[Undo; 4]);
    assert_eq!(*game.editor.pattern(), far);
    assert!(game.editor.camera().viewport().region().overlaps(&far.bounds().unwrap()));
}

#[test]
fn a_rule_of_fewer_states_keeps_the_live_cells() {
    let board = Pattern::from_states([(0, 0, 1), (1, 0, 2), (2, 0, 3)], rule("Star Wars")).unwrap();
    let mut game = Game::new(board.clone());
    assert!(game.editor.set_rule(rule("Life")).unwrap().unwrap().contains("live cells"));
    assert_eq!(game.cells(), [(0, 0)]);
    game.perform(&[Undo]);
    assert_eq!(*game.editor.pattern(), board);
}

#[test]
fn history_keeps_trails_which_are_counted_apart() {
    let mut game = Game::new(glider());
    game.perform(&[ToggleHistory]);
    game.go_to(40);
    assert_eq!(rule_name(game.editor.pattern().rule()), "LifeHistory");
    let trails = game.cells().len() - 5;
    assert!(trails > 40);
    assert_eq!(game.editor.live_cells_and_trails(), (5_u8.into(), Some(trails.into())));
    game.perform(&[ToggleHistory]);
    assert_eq!(*game.editor.pattern(), glider().translated(10, 10));
    assert_eq!(game.editor.live_cells_and_trails(), (5_u8.into(), None));

    game.editor.load(empty("WireWorld"));
    assert_eq!(game.editor.perform(ToggleHistory), Err(EditorError::NoHistory));
}

#[test]
fn rules_and_boards_go_by_their_names() {
    let names = |text| (rule_name(&rule(text)), board_name(rule(text).grid()));
    assert_eq!(names("345/2/4:T60,30"), ("Star Wars".into(), "Wrapped 60×30".into()));
    assert_eq!(names("B3/S23"), ("Life".into(), "Endless".into()));
    assert_eq!(names("B38/S1:P9,0"), ("B38/S1".into(), "Bounded 9×∞".into()));
    for (name, text) in Rule::named() {
        assert_eq!(rule_name(&rule(text)), name);
    }
}
