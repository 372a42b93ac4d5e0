use std::time::Duration;

use lidka::{BigUint, RunError};
use lidka_editor::Action::*;
use lidka_editor::{EditorError, Gesture};

use crate::{Game, glider, r_pentomino};

#[test]
fn a_running_game_keeps_to_its_speed_and_does_not_hurry_after_a_delay() {
    let mut game = Game::new(glider());
    game.perform(&[RunOrPause]);
    for _ in 0..100 {
        game.now += Duration::from_millis(10);
        game.settle();
    }
    assert_eq!(game.generation(), 11);
    game.now += Duration::from_secs(60);
    game.settle();
    assert_eq!(game.generation(), 12);
}

#[test]
fn speeds_go_from_one_generation_a_second_to_exponential_steps() {
    let mut game = Game::new(glider());
    game.perform(&[Slower; 9]);
    assert_eq!(game.editor.speed().to_string(), "1/s");
    for (presses, speed) in
        [(6, "100/s"), (9, "51,200/s"), (5, "1.6 million/s"), (3, "13 million/s")]
    {
        game.perform(&vec![Faster; presses]);
        assert_eq!(game.editor.speed().to_string(), speed);
    }
    game.perform(&[Faster; 22]);
    game.perform(&[Leap]);
    assert_eq!(game.editor.speed().to_string(), "54 trillion/s");
    assert_eq!(*game.editor.pattern(), glider().translated(1_i64 << 38, 1_i64 << 38));
}

#[test]
fn stepping_back_is_exact_even_through_generations_that_were_never_shown() {
    let mut game = Game::new(r_pentomino());
    game.go_to(300);
    for generation in (296..300_u32).rev() {
        game.perform(&[StepBack]);
        assert_eq!(*game.editor.pattern(), r_pentomino().advance(generation).unwrap());
    }
    game.go_to(0);
    assert_eq!(game.editor.perform(StepBack), Err(EditorError::NoEarlierGeneration(BigUint::ZERO)));
}

#[test]
fn steps_that_come_faster_than_the_runner_add_up() {
    let mut game = Game::new(glider());
    for action in [Step, Step, Step, StepBack, Step, Step] {
        game.editor.perform(action).unwrap();
    }
    game.settle();
    assert_eq!(*game.editor.pattern(), glider().translated(1, 1));
}

#[test]
fn a_report_that_an_edit_has_overtaken_does_not_wipe_the_edit() {
    let mut game = Game::new(glider());
    game.editor.perform(Step).unwrap();
    game.runner.take(game.editor.next_order(Duration::ZERO).unwrap());
    let stale =
        std::iter::repeat_with(|| game.runner.work(Duration::MAX)).flatten().next().unwrap();
    game.drag(Gesture::Draw, &[(5, 5), (7, 5)]);
    let drawn = game.editor.pattern().clone();
    game.editor.perform(Step).unwrap();
    game.editor.accept(stale).unwrap();
    game.settle();
    assert_eq!(*game.editor.pattern(), drawn.advance(1_u8).unwrap());
}

#[test]
fn a_cancelled_jump_stops_the_runner() {
    let mut game = Game::new(glider());
    game.editor.go_to(1000_u32.into()).unwrap();
    game.runner.take(game.editor.next_order(Duration::ZERO).unwrap());
    game.perform(&[Cancel]);
    assert_eq!((game.generation(), game.runner.is_busy()), (0, false));
}

#[test]
fn a_failed_run_pauses_the_game_with_its_cause() {
    let mut game = Game::new(glider());
    game.editor.go_to(BigUint::ONE << 2000_u32).unwrap();
    game.runner.take(game.editor.next_order(Duration::ZERO).unwrap());
    let report = game.runner.work(Duration::ZERO).unwrap();
    assert_eq!(game.editor.accept(report), Err(RunError::TooManyGenerations.into()));
    game.perform(&[Step]);
    assert_eq!(game.generation(), 1);
}

#[test]
fn a_whole_run_is_undone_at_once_and_can_be_redone() {
    let mut game = Game::new(r_pentomino());
    game.perform(&[Step, Step, Step, Undo]);
    assert_eq!((game.generation(), game.editor.pattern()), (0, &r_pentomino()));
    game.perform(&[Redo, StepBack]);
    assert_eq!(*game.editor.pattern(), r_pentomino().advance(2_u8).unwrap());
}

#[test]
fn a_new_rule_takes_over_from_the_present_generation() {
    let mut game = Game::new(r_pentomino());
    game.go_to(9);
    let expected = game.editor.pattern().with_rule("B2/S/3".parse().unwrap()).unwrap();
    game.editor.set_rule(expected.rule().clone()).unwrap();
    game.go_to(14);
    assert_eq!(*game.editor.pattern(), expected.advance(5_u8).unwrap());
    game.perform(&[Reset]);
    assert_eq!((game.generation(), game.editor.pattern()), (9, &expected));
}

#[test]
fn a_reset_keeps_cells_that_were_drawn_in_the_middle_of_a_run() {
    let mut game = Game::new(glider());
    game.go_to(8);
    game.drag(Gesture::Draw, &[(-5, 0), (-3, 0)]);
    let drawn = game.editor.pattern().clone();
    game.go_to(21);
    game.perform(&[Reset]);
    assert_eq!(game.editor.perform(Reset), Err(EditorError::NothingToReset));
    assert_eq!((game.generation(), game.editor.pattern()), (8, &drawn));
    game.perform(&[Undo]);
    assert_eq!(game.generation(), 21);
}
