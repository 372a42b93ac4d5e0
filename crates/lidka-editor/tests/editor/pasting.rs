use lidka::{Pattern, Rule};
use lidka_editor::Action::*;
use lidka_editor::{EditorError, Gesture, Pasted};

use crate::{Game, empty, glider};

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn wire() -> Pattern {
    Pattern::from_states([(0, 0, 3)], rule("WireWorld")).unwrap()
}

#[test]
fn a_life_pattern_leaves_an_empty_board_its_rule() {
    let mut game = Game::new(empty("HighLife:T30,30"));
    let notice = game.editor.pick_up(&glider()).unwrap().notice();
    assert_eq!(notice.unwrap(), "It was made for Life, and this board runs HighLife.");
    game.perform(&[Confirm]);
    assert_eq!((game.editor.pattern().rule(), game.cells().len()), (&rule("B36/S23:T30,30"), 5));
}

#[test]
fn a_pattern_of_another_rule_brings_it_to_an_empty_board_which_keeps_its_edges() {
    let (mut game, expected) = (Game::new(empty("Life:P9,9")), rule("WireWorld:P9,9"));
    assert_eq!(game.editor.pick_up(&wire()), Ok(Pasted::HeldUnderItsRule(expected.clone())));
    game.perform(&[Confirm]);
    assert_eq!(*game.editor.pattern(), wire().with_rule(expected).unwrap());
}

#[test]
fn a_board_with_cells_keeps_its_rule() {
    let mut game = Game::new(glider());
    assert!(matches!(game.editor.pick_up(&wire()), Err(EditorError::Pattern(_))));
    assert_eq!(game.editor.pick_up(&glider()), Ok(Pasted::Held));
    assert_eq!(*game.editor.pattern(), glider());
}

#[test]
fn a_placeholder_gives_way_to_another_rule_until_it_is_drawn_on() {
    let mut game = Game::new(glider());
    game.editor.mark_as_placeholder();
    game.perform(&[Step]);
    assert_eq!(game.editor.pick_up(&wire()), Ok(Pasted::Opened(rule("WireWorld"))));
    assert_eq!(*game.editor.pattern(), wire());
    game.perform(&[Undo]);
    game.drag(Gesture::Draw, &[(-3, -3)]);
    assert!(game.editor.pick_up(&wire()).is_err());
}
