//! Random play in windows of every awkward size. The end-to-end tests use a real terminal.

use std::sync::mpsc;
use std::time::Duration;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use lidka_editor::Runner;
use proptest::prelude::*;
use proptest::sample::select;
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::*;

/// All but the keys that reach outside the process: files, the clipboard and the window's size.
const CHARACTERS: &str = " +-gr[[[]]ftpiNR?qddD,.luUmave<>xy19jjJkVM/OGH";

fn events() -> impl Strategy<Value = Event> {
    use KeyCode::*;
    use MouseButton as Button;
    use MouseEventKind as Mouse;
    let codes = CHARACTERS
        .chars()
        .map(Char)
        .chain([Enter, Esc, Esc, Tab, Backspace, Up, Down, Left, Right]);
    let key =
        (select(codes.collect::<Vec<_>>()), select(vec![KeyModifiers::NONE, KeyModifiers::SHIFT]));
    let kinds = select(vec![
        Mouse::Down(Button::Left),
        Mouse::Down(Button::Right),
        Mouse::Drag(Button::Left),
        Mouse::Up(Button::Left),
        Mouse::ScrollDown,
    ]);
    let side = || select(vec![0_u16, 1, 2, 3, 5, 8, 21, 44]);
    prop_oneof![
        8 => key.prop_map(|(code, modifiers)| Event::Key(KeyEvent::new(code, modifiers))),
        2 => (kinds, side(), side()).prop_map(|(kind, column, row)| {
            Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
        }),
        1 => (side(), side()).prop_map(|(columns, rows)| Event::Resize(columns, rows)),
    ]
}

fn game_on(name: &str, reading: ReadOptions) -> (Game, Receiver<Message>) {
    let setup = Setup {
        pattern: reading.resolve_name(name).unwrap().pattern,
        source: None,
        fills_window: [false; 2],
        goal: BigUint::ZERO,
        is_placeholder: false,
        window: (0, 0),
        options: Options::default(),
        reading,
    };
    let (messages, inbox) = mpsc::channel();
    (Game::new(setup, messages).unwrap(), inbox)
}

#[test]
fn a_large_pattern_is_turned_aside_and_the_turn_can_be_given_up() {
    let press = |game: &mut Game, code: KeyCode| game.take_input(Event::Key(code.into()));
    let (mut game, inbox) =
        game_on("random:400x300", ReadOptions { seed: Some(1), ..Default::default() });
    let before = game.editor.pattern().clone();
    press(&mut game, KeyCode::Char('y'));
    press(&mut game, KeyCode::Esc);
    game.take_messages(&inbox, Duration::MAX).unwrap();
    assert_eq!(*game.editor.pattern(), before);

    press(&mut game, KeyCode::Char('x'));
    assert_eq!(*game.editor.pattern(), before);
    game.take_messages(&inbox, Duration::MAX).unwrap();
    assert_eq!(*game.editor.pattern(), before.transformed(lidka::Transform::FlipHorizontal));
    press(&mut game, KeyCode::Char('u'));
    assert_eq!(*game.editor.pattern(), before);
}

fn use_mouse(game: &mut Game, kind: MouseEventKind, column: u16) {
    let modifiers = KeyModifiers::NONE;
    game.take_input(Event::Mouse(MouseEvent { kind, column, row: 1, modifiers }));
}

#[test]
fn a_drag_that_ends_behind_a_panel_draws_no_more() {
    let (mut game, _inbox) = game_on("glider", ReadOptions::default());
    game.editor.resize(160, 88);
    use_mouse(&mut game, MouseEventKind::Down(MouseButton::Left), 2);
    game.take_input(Event::Key(KeyCode::Char('?').into()));
    use_mouse(&mut game, MouseEventKind::Up(MouseButton::Left), 2);
    game.take_input(Event::Key(KeyCode::Esc.into()));
    use_mouse(&mut game, MouseEventKind::Moved, 30);
    assert_eq!(game.editor.pattern().population(), 6_u8.into());
}

#[test]
fn a_click_beside_a_large_pinned_stamp_takes_it_along_and_the_next_places_it() {
    let (mut game, inbox) = game_on("glider", ReadOptions::default());
    game.editor.resize(160, 88);
    game.editor.pick_up(&Pattern::random(400, 300, 0.5, 1).unwrap()).unwrap();
    game.take_input(Event::Key(KeyCode::Right.into()));
    let pinned_at = game.editor.stamp_frame().unwrap();
    let mut click = || {
        use_mouse(&mut game, MouseEventKind::Down(MouseButton::Left), 0);
        game.take_messages(&inbox, Duration::MAX).unwrap();
        (game.editor.stamp_frame(), game.editor.is_drawn())
    };
    assert!(matches!(click(), (Some(frame), false) if frame != pinned_at));
    assert_eq!(click(), (None, true));
}

#[test]
fn cells_that_are_being_moved_are_saved_where_they_were() {
    let (mut game, inbox) = game_on("glider", ReadOptions::default());
    let (glider, folder) = (game.editor.pattern().clone(), tempfile::tempdir().unwrap());
    let file = folder.path().join("saved.rle");
    let mut saved_after = |keys: &[KeyCode]| {
        keys.iter().for_each(|&key| game.take_input(Event::Key(key.into())));
        game.save(file.to_str().unwrap().into(), None);
        game.take_messages(&inbox, Duration::MAX).unwrap();
        ReadOptions::default().read_file(&file).unwrap().pattern
    };
    assert_eq!(saved_after(&[KeyCode::Char('a'), KeyCode::Char('V')]), glider);
    let flipped = saved_after(&[KeyCode::Char('x'), KeyCode::Enter]);
    assert_eq!(flipped, glider.transformed(lidka::Transform::FlipHorizontal));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(3), ..Default::default()
    })]

    #[test]
    fn no_input_or_window_breaks_the_game(
        rule in select(vec!["B3/S23", "B3/S23:T7,5", "B3/S23:P0,9", "23/3/4"]),
        events in prop::collection::vec(events(), 150),
    ) {
        let reading = ReadOptions { rule: Some(rule.into()), ..Default::default() };
        let (mut game, _inbox) = game_on("glider", reading);
        let mut runner = Runner::new(Options::default());
        let mut terminal = Terminal::new(TestBackend::new(1, 1)).unwrap();
        for (second, event) in (0..).zip(events) {
            match event {
                Event::Resize(columns, rows) => terminal.backend_mut().resize(columns, rows),
                event => game.take_input(event),
            }
            if matches!(game.dialog, Some(Dialog::Unsaved { .. })) {
                terminal.draw(|frame| game.render(frame)).unwrap();
                // Going on would save files.
                game.dialog = None;
            }
            while let Some(order) = game.editor.next_order(Duration::from_secs(second)) {
                runner.take(order);
            }
            if let Some(report) = runner.work(Duration::ZERO) {
                prop_assert_eq!(game.editor.accept(report), Ok(()));
            }
            terminal.draw(|frame| game.render(frame)).unwrap();
            prop_assert!(game.editor.pattern().clone().checked().is_ok());
        }
    }
}

#[test]
fn the_identify_key_answers_later_and_lets_other_keys_through() {
    let (mut game, inbox) = game_on("glider", ReadOptions::default());
    game.take_input(Event::Key(KeyCode::Char('i').into()));
    assert!(matches!(inbox.recv(), Ok(Message::Redraw)));
    let mut terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
    terminal.draw(|frame| game.render(frame)).unwrap();
    assert!(terminal.backend().to_string().contains("glider: spaceship of period 4, c/4 diagonal"));

    game.take_input(Event::Key(KeyCode::Char('i').into()));
    game.take_input(Event::Key(KeyCode::Enter.into()));
    assert!(game.dialog.is_none() && game.editor.is_running());
}

#[test]
fn a_scripts_labels_and_message_are_text_on_the_screen() {
    let script = "#C [[ STARS ZOOM 16 \"Watch\" LABEL 1 -4 16 \"a \u{1b}[2J\\nblock\" ]]\n2o$2o!";
    let (mut game, _inbox) = game_on(script, ReadOptions::default());
    let mut terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
    terminal.draw(|frame| game.render(frame)).unwrap();
    let screen = terminal.backend().to_string();
    for text in ["a  [2J", "block", "Watch", "followed without STARS"] {
        assert!(screen.contains(text), "{screen}");
    }
}
