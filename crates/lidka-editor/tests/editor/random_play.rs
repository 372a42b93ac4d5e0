//! Throws random moves at the editor, and checks what must hold after each.

use lidka::picture::Theme;
use lidka::{BigUint, Pattern, Rect, Transform};
use lidka_editor::{Action, BINDINGS, Command, Editor, EditorError, Gesture, Tool};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Game, glider};

const RULES: [&str; 9] = [
    "Life",
    "Life:T12,9",
    "HighLife:P30,0",
    "LifeHistory",
    "LifeSuper:K20*,20",
    "Star Wars",
    "WireWorld:P16,16",
    "B2/S34H",
    "B0123478/S01234678",
];
const STAMPS: [&str; 4] = [
    "bo$2bo$3o!",
    "5o$o!",
    "x = 4, y = 2, rule = LifeHistory\n3AB$BCDF!",
    "x = 3, y = 1, rule = WireWorld\nABC!",
];
const CELLS: [&str; 4] = ["0, 0", "-5, 3", "1e9, -2^70", "2^1000, 0"];

#[derive(Clone, Debug)]
enum Move {
    Perform(Action),
    /// Actions that come faster than the runner and the searches answer.
    Burst(Vec<Action>),
    Drag(Gesture, [i64; 2], [i64; 2]),
    Hover([i64; 2]),
    Zoom([i64; 2], i32),
    Resize(u32, u32),
    SetRule(&'static str),
    Random(&'static str, u64),
    PickUp(&'static str),
    GoToCell(&'static str),
    GoTo(u8),
}

fn moves() -> impl Strategy<Value = Move> {
    let keys = BINDINGS.iter().flat_map(|section| section.bindings).flat_map(|line| line.keys);
    let actions = keys.filter_map(|&(_, command)| match command {
        Command::Perform(action) => Some(action),
        Command::Ask(_) => None,
    });
    let action = select(Vec::from_iter(actions.chain([Action::Turn(Transform::Transpose)])));
    let pixel = || [-10..170_i64, -10..130_i64];
    let gesture = select(vec![Gesture::Draw, Gesture::Select, Gesture::Select, Gesture::Pan]);
    prop_oneof![
        24 => action.clone().prop_map(Move::Perform),
        3 => prop::collection::vec(action, 2..6).prop_map(Move::Burst),
        6 => (gesture, pixel(), pixel()).prop_map(|(gesture, from, to)| Move::Drag(gesture, from, to)),
        1 => pixel().prop_map(Move::Hover),
        1 => (pixel(), select(vec![-2000, -3, 2, 2000])).prop_map(|(at, by)| Move::Zoom(at, by)),
        1 => (select(vec![0, 1, 160]), select(vec![0, 3, 120])).prop_map(|(x, y)| Move::Resize(x, y)),
        2 => select(&RULES[..]).prop_map(Move::SetRule),
        1 => (select(&RULES[..]), 0..9_u64).prop_map(|(rule, seed)| Move::Random(rule, seed)),
        2 => select(&STAMPS[..]).prop_map(Move::PickUp),
        1 => select(&CELLS[..]).prop_map(Move::GoToCell),
        1 => (0..20_u8).prop_map(Move::GoTo),
    ]
}

fn make(editor: &mut Editor, chosen: &Move) -> Result<(), EditorError> {
    match *chosen {
        Move::Perform(action) => editor.perform(action)?,
        Move::Burst(ref actions) => actions.iter().for_each(|&action| _ = editor.perform(action)),
        Move::Drag(gesture, from, to) => {
            editor.press(from, gesture)?;
            editor.move_pointer(to);
            editor.release();
        }
        Move::Hover(pixel) => editor.hover(pixel),
        Move::Zoom(pixel, doublings) => editor.zoom_about(pixel, doublings),
        Move::Resize(width, height) => editor.resize(width, height),
        Move::SetRule(rule) => _ = editor.set_rule(rule.parse().unwrap())?,
        Move::Random(rule, seed) => _ = editor.load_random(&rule.parse().unwrap(), 0.3, seed)?,
        Move::PickUp(text) => _ = editor.pick_up(&text.parse().unwrap())?,
        Move::GoToCell(cell) => editor.go_to_cell(cell.parse().unwrap())?,
        Move::GoTo(generation) => editor.go_to(generation.into())?,
    }
    Ok(())
}

/// All that undo must restore.
#[derive(Debug, PartialEq)]
struct State {
    pattern: Pattern,
    generation: BigUint,
    drawing: Pattern,
    selection: Option<Rect>,
}

fn state_of(editor: &Editor) -> State {
    State {
        pattern: editor.pattern().clone(),
        generation: editor.pattern().generation().clone(),
        drawing: editor.drawing().clone(),
        selection: editor.selection().cloned(),
    }
}

fn check_what_always_holds(editor: &Editor) {
    editor.pattern().clone().checked().unwrap();
    assert!((1..editor.pattern().rule().states()).contains(&editor.drawing_state().into()));
    assert!(editor.stamp_frame().is_none() || editor.selection().is_none());
    assert!(editor.selection().is_none_or(|frame| !frame.is_empty()));
    assert!(editor.selection().is_none() || editor.position().contains('×'));
    let scene = editor.scene(Theme::Dark, [0; 3]);
    assert_eq!(scene.rgba.len() as u32, 4 * scene.size()[0] * scene.size()[1]);
}

fn play(moves: &[Move]) {
    let mut game = Game::new(glider());
    game.editor.resize(160, 120);
    for chosen in moves {
        let editor = &mut game.editor;
        let (before, timeline, tool) = (state_of(editor), editor.timeline(), editor.tool());
        if make(editor, chosen).is_err() {
            assert_eq!(&state_of(editor), &before, "a refusal changed the game");
        }
        // A game that runs on after an edit has made a second change.
        let runs_on = editor.is_running();
        game.settle();
        check_what_always_holds(&game.editor);

        let is_one_change = !runs_on
            && tool != Tool::Pen
            && !matches!(chosen, Move::Burst(_) | Move::Perform(Action::Undo | Action::Redo));
        if is_one_change && game.editor.timeline() != timeline {
            let mut copy = game.editor.clone();
            copy.perform(Action::Undo).unwrap();
            assert_eq!(state_of(&copy), before);
            check_what_always_holds(&copy);
            copy.perform(Action::Redo).unwrap();
            assert_eq!(state_of(&copy), state_of(&game.editor));
        }
    }

    let (editor, mut undone) = (&mut game.editor, 0);
    let last = state_of(editor);
    while editor.perform(Action::Undo).is_ok() {
        undone += 1;
    }
    assert_eq!((editor.pattern(), editor.pattern().generation()), (&glider(), &BigUint::ZERO));
    (0..undone).for_each(|_| editor.perform(Action::Redo).unwrap());
    assert_eq!(state_of(editor), last);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        max_shrink_iters: 200,
        rng_seed: prop::test_runner::RngSeed::Fixed(19),
        ..Default::default()
    })]

    #[test]
    fn nothing_panics_and_undo_restores_everything(moves in prop::collection::vec(moves(), 1..80)) {
        // As much stack as the terminal game gives its runner, for cells that are 2^1000 apart.
        let player = std::thread::Builder::new().stack_size(16 << 20).spawn(move || play(&moves));
        prop_assert!(player.unwrap().join().is_ok());
    }
}
