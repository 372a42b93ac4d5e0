//! Advancing parts of the board, placing stamps exactly, and finding objects.

use lidka::{BuiltIn, Pattern, Rect, Transform};
use lidka_editor::Action::*;
use lidka_editor::{EditorError, Gesture, Point};

use crate::{Game, empty, glider};

fn pattern(text: &str) -> Pattern {
    text.parse().unwrap()
}

fn two_gliders() -> Pattern {
    glider().union(&glider().translated(10, 0))
}

fn later(pattern: &Pattern, generations: u32) -> Pattern {
    pattern.advance(generations).unwrap()
}

impl Game {
    /// Picks up a pattern, and puts its top-left corner on a cell.
    fn hold_at(&mut self, pattern: &Pattern, cell: &str) {
        self.editor.pick_up(pattern).unwrap();
        self.editor.go_to_cell(cell.parse().unwrap()).unwrap();
    }

    fn select_object_at(&mut self, cell: &str) -> String {
        self.editor.go_to_cell(cell.parse().unwrap()).unwrap();
        self.perform(&[SelectObject]);
        self.notice.take().unwrap()
    }

    fn labels(&self) -> Vec<&str> {
        let viewport = self.editor.camera().viewport();
        self.editor
            .outlines_in(&viewport)
            .map(|(_, outline)| &outline.label[..])
            .collect::<Vec<_>>()
    }
}

#[test]
fn the_selection_advances_alone_and_follows_its_cells() {
    let mut game = Game::new(two_gliders());
    game.drag(Gesture::Select, &[(0, 0), (2, 2)]);
    game.perform(&[Advance; 8]);
    assert_eq!(
        *game.editor.pattern(),
        glider().translated(2, 2).union(&glider().translated(10, 0))
    );
    assert_eq!(game.editor.selection(), Some(&Rect::new(2, 2, 3_u8, 3_u8)));
    assert_eq!(game.generation(), 0);
    game.perform(&[Undo; 8]);
    assert_eq!(*game.editor.pattern(), two_gliders());
    assert_eq!(game.editor.selection(), Some(&Rect::new(0, 0, 3_u8, 3_u8)));
}

#[test]
fn quick_steps_outside_the_selection_add_up_and_escape_gives_them_up() {
    let mut game = Game::new(two_gliders());
    game.drag(Gesture::Select, &[(0, 0), (2, 2)]);
    game.editor.perform(AdvanceRest).unwrap();
    game.perform(&[Cancel]);
    assert_eq!(*game.editor.pattern(), two_gliders());
    (0..4).for_each(|_| game.editor.perform(AdvanceRest).unwrap());
    game.settle();
    assert_eq!(*game.editor.pattern(), glider().union(&glider().translated(11, 1)));
}

#[test]
fn a_stamp_steps_along_its_lane_and_back() {
    let mut game = Game::new(empty("Life:P30,30"));
    game.hold_at(&glider(), "5, -3");
    assert_eq!(game.editor.perform(AdvanceRest), Err(EditorError::FirstPhase));
    game.perform(&[Advance; 7]);
    game.editor.perform(AdvanceRest).unwrap();
    assert_eq!(game.editor.perform(Confirm), Err(EditorError::StillAdvancing));
    game.settle();
    assert_eq!(game.editor.position(), "3×3 at (6, -1), phase 6");
    game.perform(&[Confirm]);
    assert!(
        game.editor
            .pattern()
            .symmetric_difference(&later(&glider().translated(5, -3), 6))
            .is_empty()
    );
}

#[test]
fn a_stamp_comes_to_the_same_cells_whether_it_is_turned_or_stepped_first() {
    let turn = Turn(Transform::RotateClockwise);
    let placed = [[turn, Advance, Advance], [Advance, Advance, turn]].map(|actions| {
        let mut game = Game::new(empty("Life"));
        game.hold_at(&BuiltIn::named("lwss").unwrap().pattern(), "0, 0");
        game.perform(&actions);
        game.perform(&[Confirm]);
        game.cells()
    });
    assert_eq!(placed[0], placed[1]);
}

#[test]
fn a_stamp_that_the_keyboard_has_aimed_stays_put_until_a_click() {
    let mut game = Game::new(empty("Life"));
    game.hold_at(&glider(), "5, 5");
    game.editor.hover([0, 0]);
    game.drag(Gesture::Draw, &[(7, 7)]);
    assert_eq!(*game.editor.pattern(), glider().translated(5, 5));

    game.hold_at(&glider(), "0, 0");
    game.drag(Gesture::Draw, &[(-8, -8)]);
    assert_eq!((game.editor.position(), game.cells().len()), ("3×3 at (-9, -9)".into(), 5));
    game.editor.hover([320, 240]);
    assert_eq!(game.editor.position(), "3×3 at (0, 0)");
}

#[test]
fn a_stamp_is_pasted_by_or_xor_or_replacing() {
    for (mode, expected) in ["4o!", "b3o!", "ob2o!"].into_iter().enumerate() {
        let mut game = Game::new(pattern("2obo!"));
        game.perform(&vec![NextPasteMode; mode]);
        game.hold_at(&pattern("obo!"), "0, 0");
        game.perform(&[Confirm]);
        assert_eq!(*game.editor.pattern(), pattern(expected));
    }
}

#[test]
fn trails_never_cover_live_cells_and_are_left_off_a_plain_board() {
    let stamp = pattern("x = 3, y = 1, rule = LifeHistory\nBBA!");
    let mut game = Game::new(pattern("x = 3, y = 1, rule = LifeHistory\nC.B!"));
    game.hold_at(&stamp, "0, 0");
    game.perform(&[Confirm]);
    assert_eq!([0, 1, 2].map(|x| game.editor.pattern().get(x, 0)), [3, 2, 1]);

    let mut game = Game::new(pattern("o!"));
    game.hold_at(&stamp, "5, 0");
    game.perform(&[Confirm]);
    assert_eq!(game.cells(), [(0, 0), (7, 0)]);
}

#[test]
fn a_selection_is_lifted_where_it_lies() {
    let mut game = Game::new(two_gliders());
    game.drag(Gesture::Select, &[(-1, 0), (2, 2)]);
    game.perform(&[Lift, Move(lidka_editor::Direction::Down), Confirm]);
    assert_eq!(
        *game.editor.pattern(),
        glider().translated(0, 1).union(&glider().translated(10, 0))
    );
}

#[test]
fn lifted_cells_are_saved_where_they_were_and_go_back_when_dropped() {
    let mut game = Game::new(two_gliders());
    game.drag(Gesture::Select, &[(-1, 0), (2, 2)]);
    game.perform(&[Lift, Move(lidka_editor::Direction::Down), Pen]);
    assert_eq!(*game.editor.pattern(), glider().translated(10, 0));
    assert_eq!(*game.editor.pattern_to_save(), two_gliders());

    game.perform(&[Step]);
    assert_eq!(game.editor.pattern_to_save(), game.editor.pattern());
    assert_eq!(*game.editor.drawing_to_save(), two_gliders());

    game.perform(&[StepBack, Cancel]);
    assert_eq!(*game.editor.pattern(), two_gliders());

    game.drag(Gesture::Select, &[(-1, 0), (2, 2)]);
    game.perform(&[Cut, Paste, Cancel]);
    assert_eq!(*game.editor.pattern_to_save(), glider().translated(10, 0));
}

#[test]
fn coordinates_are_shown_and_gone_to() {
    let mut game = Game::new(glider());
    game.editor.go_to_cell("(-1e9 2^10)".parse().unwrap()).unwrap();
    assert_eq!(game.editor.position(), "(-1000000000, 1024)");
    game.editor.move_pointer([320 + 16, 240]);
    assert_eq!(game.editor.position(), "(-999999999, 1024)");
    for text in ["", "1", "1, 2, 3", "1.5, 2", "a, b", "--1, 0", "1e999, 0"] {
        assert!(text.parse::<Point>().is_err(), "{text}");
    }
    game.editor.load(empty("Life:T9,9"));
    let refusal = game.editor.go_to_cell("5, 0".parse().unwrap()).unwrap_err();
    assert_eq!(refusal.to_string(), "(5, 0) is past the edge of the board");
}

#[test]
fn the_object_at_a_cell_is_selected_and_named() {
    let classic = |name, x| BuiltIn::named(name).unwrap().pattern().translated(x, 0);
    let parts = [("beehive", 20), ("r-pentomino", 40), ("gosper-gun", 60)];
    let board = parts.into_iter().fold(glider(), |all, (name, x)| all.union(&classic(name, x)));
    let mut game = Game::new(board.with_cell(0, 30, 1));
    assert!(game.select_object_at("1, 1").starts_with("glider: spaceship of period 4, in lane"));
    assert_eq!(game.select_object_at("21, 1"), "beehive: still life");
    assert_eq!(game.editor.selection(), Some(&Rect::new(20, 0, 4_u8, 3_u8)));
    assert!(game.select_object_at("41, 1").starts_with("R-pentomino"));
    assert!(game.select_object_at("70, 5").starts_with("Gosper glider gun"));
    assert_eq!(game.editor.selection(), Some(&Rect::new(60, 0, 36_u8, 9_u8)));
    assert_eq!(game.select_object_at("0, 30"), "1 cell with no name");
    game.editor.go_to_cell("0, -9".parse().unwrap()).unwrap();
    assert_eq!(game.editor.perform(SelectObject), Err(EditorError::NoObject));

    game.drag(Gesture::Select, &[(2, 2), (2, 2)]);
    game.settle();
    assert_eq!(game.editor.selection(), glider().bounds().as_ref());
}

#[test]
fn outlines_are_renewed_at_rest_and_hidden_during_a_run() {
    let mut game = Game::new(later(&BuiltIn::named("gosper-gun").unwrap().pattern(), 90));
    game.perform(&[ZoomOut, OutlineObjects]);
    assert_eq!(game.labels(), ["block", "block", "glider", "glider", "glider"]);
    game.perform(&[RunOrPause]);
    assert_eq!((game.labels().len(), game.editor.outline_summary()), (0, None));
    game.go_to(120);
    assert_eq!(game.editor.outline_summary().unwrap(), "6 objects and 28 other cells");

    game.select_object_at("24, 10");
    game.perform(&[OutlineCopies]);
    assert_eq!(game.editor.outline_summary().unwrap(), "4 copies");
    game.perform(&[Cancel, Cancel]);
    assert!(game.labels().is_empty());
}

#[test]
fn findings_that_come_too_late_are_passed_over() {
    let mut game = Game::new(two_gliders());
    game.editor.perform(OutlineObjects).unwrap();
    let search = game.editor.search().unwrap();
    let findings = search.run(&Default::default()).unwrap();
    game.drag(Gesture::Draw, &[(1, 0)]);
    game.editor.accept_findings(search, findings);
    assert!(game.labels().is_empty());
    game.perform(&[Cancel]);
    assert_eq!((game.editor.outlines_objects(), game.editor.search()), (false, None));
}

#[test]
fn of_very_many_copies_all_are_counted_and_those_in_view_outlined() {
    let mut blocks = pattern("2o$2o!");
    for side in (3..13).map(|log2| 1 << log2) {
        blocks = blocks.union(&blocks.translated(side, 0));
        blocks = blocks.union(&blocks.translated(0, side));
    }
    let mut game = Game::new(blocks);
    game.select_object_at("0, 0");
    game.perform(&[OutlineCopies]);
    assert_eq!(game.labels().len(), 6);
    game.editor.perform(Fit).unwrap();
    assert_eq!(game.editor.search(), None);
    assert_eq!(game.editor.outline_summary().unwrap(), "1,048,576 copies; zoom in to outline them");
}
