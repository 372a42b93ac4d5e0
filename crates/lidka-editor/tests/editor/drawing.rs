use lidka::{Rect, Transform};
use lidka_editor::Action::*;
use lidka_editor::Direction::*;
use lidka_editor::{Command, EditorError, Gesture, Request};

use crate::{Game, empty, glider};

#[test]
fn a_quick_stroke_has_no_gaps_and_is_undone_whole() {
    let mut game = Game::new(empty("Life"));
    game.drag(Gesture::Draw, &[(9, 9)]);
    game.drag(Gesture::Draw, &[(0, 0), (2, 2), (4, 2)]);
    assert_eq!(game.cells(), [(0, 0), (1, 1), (2, 2), (3, 2), (4, 2), (9, 9)]);
    game.perform(&[Undo]);
    assert_eq!(game.cells(), [(9, 9)]);
}

#[test]
fn a_stroke_that_starts_on_a_live_cell_erases() {
    let mut game = Game::new(glider());
    game.drag(Gesture::Draw, &[(0, 2), (5, 2)]);
    assert_eq!(game.cells(), [(1, 0), (2, 1)]);
}

#[test]
fn a_stroke_ends_at_the_edge_of_a_board() {
    let mut game = Game::new(empty("B3/S23:P4,4"));
    game.drag(Gesture::Draw, &[(0, 0), (6, 0)]);
    assert_eq!(game.cells(), [(0, 0), (1, 0)]);
}

#[test]
fn nothing_is_drawn_further_out_than_a_file_can_hold() {
    let mut game = Game::new(glider());
    game.editor.zoom_about([320, 240], -2000);
    game.editor.pan([900, 0]);
    game.perform(&[Pen, Move(Right)]);
    assert_eq!(*game.editor.pattern(), glider());
}

#[test]
fn the_keyboard_draws_cells_and_lines() {
    let mut game = Game::new(empty("Life"));
    game.perform(&[
        Draw,
        Draw,
        Move(Down),
        Move(Down),
        Pen,
        Move(Right),
        Move(Right),
        Pen,
        Move(Up),
    ]);
    assert_eq!(game.cells(), [(0, 0), (0, 2), (1, 2), (2, 2)]);
    game.perform(&[Move(Down), Draw]);
    assert_eq!(game.cells(), [(0, 0), (0, 2), (1, 2)]);
}

#[test]
fn each_state_of_the_rule_can_be_drawn_and_no_other() {
    let mut game = Game::new(empty("WireWorld"));
    game.perform(&[Draw, PreviousState, Draw, Move(Right), NextState, NextState, Draw]);
    assert_eq!([0, 1].map(|x| game.editor.pattern().get(x, 0)), [3, 2]);
    game.editor.load(empty("Life"));
    assert_eq!(game.editor.drawing_state(), 1);
}

#[test]
fn a_selection_is_mirrored_within_its_own_frame() {
    let mut game = Game::new(glider().with_cell(9, 9, 1));
    game.drag(Gesture::Select, &[(5, 3), (0, 0)]);
    game.perform(&[Turn(Transform::FlipHorizontal)]);
    assert_eq!(game.cells(), [(3, 1), (3, 2), (4, 0), (4, 2), (5, 2), (9, 9)]);
}

#[test]
fn four_quarter_turns_leave_a_selection_where_it_was() {
    let mut game = Game::new(glider());
    game.drag(Gesture::Select, &[(-1, 0), (4, 2)]);
    game.perform(&[Turn(Transform::RotateClockwise)]);
    assert_eq!(game.editor.selection(), Some(&Rect::new(0, -1, 3_u8, 6_u8)));
    assert_eq!(game.cells(), [(0, 0), (0, 1), (0, 2), (1, 2), (2, 1)]);
    game.perform(&[Turn(Transform::RotateClockwise); 3]);
    assert_eq!(*game.editor.pattern(), glider());
}

#[test]
fn undo_turns_the_selection_back_with_its_cells() {
    let shape: lidka::Pattern = "5o$o!".parse().unwrap();
    let mut game = Game::new(shape.clone());
    game.perform(&[SelectAll, Turn(Transform::RotateClockwise), Undo]);
    assert_eq!(game.editor.selection(), Some(&Rect::new(0, 0, 5_u8, 2_u8)));
    game.perform(&[Turn(Transform::RotateAnticlockwise), Turn(Transform::RotateClockwise)]);
    assert_eq!(*game.editor.pattern(), shape);
}

#[test]
fn cut_cells_are_pasted_where_the_stamp_is_placed() {
    let mut game = Game::new(glider());
    game.perform(&[SelectAll, Cut, Paste]);
    assert!(game.editor.pattern().is_empty());
    game.drag(Gesture::Draw, &[(8, 5)]);
    assert_eq!(*game.editor.pattern(), glider().translated(7, 4));
    game.perform(&[Paste]);
    game.drag(Gesture::Draw, &[(-8, 5)]);
    assert_eq!(game.cells().len(), 10);
}

#[test]
fn the_keyboard_selects_with_shift_or_with_a_mark() {
    let mut game = Game::new(empty("Life"));
    game.perform(&[Extend(Right), Extend(Down), Move(Down)]);
    assert_eq!(game.editor.selection(), Some(&Rect::new(0, 0, 2_u8, 2_u8)));
    game.perform(&[Mark, Move(Left), Move(Left)]);
    assert_eq!(game.editor.selection(), Some(&Rect::new(-1, 2, 3_u8, 1_u8)));
}

#[test]
fn a_stamp_is_kept_in_hand_rather_than_cut_by_the_edge() {
    let mut game = Game::new(empty("B3/S23:P4,4"));
    game.editor.pick_up(&glider()).unwrap();
    game.perform(&[Move(Right)]);
    assert_eq!(game.editor.perform(Confirm), Err(EditorError::PastTheEdge));
    game.perform(&[Move(Left), Confirm]);
    assert_eq!(game.cells().len(), 5);
}

#[test]
fn a_selection_is_identified_without_the_edges_and_a_whole_board_with_them() {
    let mut game = Game::new(glider().with_rule("B3/S23:P12,12".parse().unwrap()).unwrap());
    game.perform(&[Step]);
    let whole = game.editor.subject();
    assert_eq!(whole.title, "Pattern at generation 1");
    assert_eq!(whole.pattern, *game.editor.pattern());
    game.perform(&[SelectAll]);
    let selection = game.editor.subject();
    assert_eq!(selection.title, "Selection at generation 1");
    assert!(selection.pattern.identify().unwrap().headline().contains("spaceship"));
}

#[test]
fn unsaved_drawing_is_guarded_until_it_is_saved_or_undone() {
    let mut game = Game::new(glider());
    let guards = |game: &Game| {
        [Command::Ask(Request::Quit), Command::Perform(Clear), Command::Perform(Reset)]
            .map(|command| game.editor.would_drop_drawing(command))
    };
    game.perform(&[Step, Reset]);
    assert_eq!(guards(&game), [false; 3]);
    game.drag(Gesture::Draw, &[(7, 7)]);
    game.perform(&[Step]);
    assert_eq!(guards(&game), [true, true, false], "a reset returns to this drawing");

    let revision = game.editor.revision();
    game.drag(Gesture::Draw, &[(9, 9)]);
    game.editor.mark_saved(revision);
    assert_eq!(guards(&game), [true, true, false], "the last cell came after the save began");
    game.perform(&[Undo]);
    assert_eq!(guards(&game), [false; 3]);
}
