use std::collections::BTreeMap;

use lidka::{Pattern, Transform};
use lidka_editor::Action::{self, *};
use lidka_editor::{Gesture, SaveQueue};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Game, empty, glider};

#[derive(Clone, Debug)]
enum Move {
    Click(i64, i64),
    Perform(Action),
    SetRule(&'static str),
    Load,
    Save,
}

/// A game, and a store that keeps the last save of each draft.
struct Saved {
    game: Game,
    queue: SaveQueue,
    drafts: BTreeMap<u64, Pattern>,
}

impl Saved {
    fn new() -> Self {
        let game = Game::new(empty("Life"));
        Self { queue: SaveQueue::new(&game.editor), game, drafts: BTreeMap::new() }
    }

    fn make(&mut self, next: &Move) {
        match *next {
            Move::Click(x, y) => self.game.drag(Gesture::Draw, &[(x, y)]),
            // Some make no sense at the moment, which changes nothing.
            Move::Perform(action) => _ = self.game.editor.perform(action),
            Move::SetRule(rule) => _ = self.game.editor.set_rule(rule.parse().unwrap()).unwrap(),
            Move::Load => self.game.editor.load(glider()),
            Move::Save => {
                let saves = self.queue.take().into_iter();
                self.drafts.extend(saves.map(|save| (save.draft, save.drawing)));
            }
        }
        self.game.settle();
        self.queue.observe(&self.game.editor);
    }
}

fn populations_kept(moves: &[Move]) -> Vec<u32> {
    let mut saved = Saved::new();
    moves.iter().chain([&Move::Save]).for_each(|next| saved.make(next));
    let drawings = saved.drafts.values().filter(|drawing| !drawing.is_empty());
    drawings.map(|drawing| drawing.population().try_into().unwrap()).collect()
}

#[test]
fn a_drawing_is_kept_once_however_many_strokes_made_or_erased_it() {
    let strokes: Vec<_> = (0..4).flat_map(|x| [Move::Click(x, 0), Move::Save]).collect();
    assert_eq!(populations_kept(&strokes), [4]);
    assert_eq!(populations_kept(&[&strokes[..], &strokes].concat()), [4]);
    assert_eq!(populations_kept(&[strokes, vec![Move::Perform(Undo); 4]].concat()), [4]);
}

#[test]
fn a_drawing_that_is_left_before_any_save_is_still_kept() {
    for actions in [&[Clear][..], &[SelectAll, Erase], &[Step]] {
        let mut moves = vec![Move::Click(0, 0), Move::Click(1, 0)];
        moves.extend(actions.iter().copied().map(Move::Perform));
        moves.push(Move::Click(3, 3));
        assert_eq!(populations_kept(&moves), [2, 1], "{actions:?}");
    }
}

#[test]
fn painting_over_cells_keeps_the_version_with_their_old_states() {
    let mut saved = Saved::new();
    [Move::SetRule("WireWorld"), Move::Click(0, 0)].iter().for_each(|next| saved.make(next));
    [Move::Perform(NextState), Move::Click(0, 0), Move::Save]
        .iter()
        .for_each(|next| saved.make(next));
    assert_eq!(saved.drafts.values().map(|drawing| drawing.get(0, 0)).collect::<Vec<_>>(), [1, 2]);
}

fn moves() -> impl Strategy<Value = Move> {
    let turn = Turn(Transform::RotateClockwise);
    let actions = vec![Step, Step, Reset, Clear, Undo, Undo, Redo, SelectAll, Erase, turn];
    prop_oneof![
        10 => (0..3_i64, 0..3_i64).prop_map(|(x, y)| Move::Click(x, y)),
        8 => select(actions).prop_map(Move::Perform),
        1 => select(vec!["Life", "HighLife"]).prop_map(Move::SetRule),
        1 => Just(Move::Load),
        2 => Just(Move::Save),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(14), ..Default::default()
    })]

    #[test]
    fn no_history_loses_a_drawing(moves in prop::collection::vec(moves(), 1..200)) {
        let (mut saved, mut drawn, mut finished) = (Saved::new(), Vec::new(), Vec::new());
        for next in moves.iter().chain([&Move::Save]) {
            let editor = &saved.game.editor;
            if editor.is_drawn() && !editor.drawing().is_empty() {
                drawn.push(editor.drawing().clone());
                if matches!(next, Move::Perform(Step | Clear) | Move::Load) {
                    finished.push(editor.drawing().clone());
                }
            }
            saved.make(next);
        }
        let kept = |test: &dyn Fn(&Pattern) -> bool| saved.drafts.values().any(test);
        for drawing in finished {
            prop_assert!(kept(&|save| *save == drawing), "{drawing:?} is not kept exactly");
        }
        for drawing in drawn {
            let loaded_cells = drawing.intersection(&glider());
            let holds = |save: &Pattern| save.union(&loaded_cells).intersection(&drawing).population() == drawing.population();
            prop_assert!(kept(&holds), "cells of {drawing:?} are lost");
        }
    }
}
