//! The editor's commands and keys, under names that JavaScript can use.

use lidka::Transform;
use lidka_editor::{self as editor, BINDINGS, Direction, Key};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;

/// Declares an enum of names, each of which stands for one of the editor's values.
macro_rules! names {
    ($(#[$doc:meta])* $names:ident for $target:ty { $($name:ident => $value:expr,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Deserialize, Serialize, Tsify)]
        #[serde(rename_all = "kebab-case")]
        pub enum $names { $($name),+ }

        impl $names {
            const ALL: &[Self] = &[$(Self::$name),+];

            pub fn value(self) -> $target {
                use $target as Value;
                match self { $(Self::$name => $value),+ }
            }

            fn of(value: $target) -> Option<Self> {
                Self::ALL.iter().copied().find(|name| name.value() == value)
            }
        }
    };
}

names! {
    /// Something that `Game.perform` can do.
    Action for editor::Action {
        Confirm => Value::Confirm,
        RunOrPause => Value::RunOrPause,
        Step => Value::Step,
        StepBack => Value::StepBack,
        Leap => Value::Leap,
        LeapBack => Value::LeapBack,
        Faster => Value::Faster,
        Slower => Value::Slower,
        Reset => Value::Reset,
        Clear => Value::Clear,
        MoveUp => Value::Move(Direction::Up),
        MoveDown => Value::Move(Direction::Down),
        MoveLeft => Value::Move(Direction::Left),
        MoveRight => Value::Move(Direction::Right),
        ZoomIn => Value::ZoomIn,
        ZoomOut => Value::ZoomOut,
        Fit => Value::Fit,
        Follow => Value::Follow,
        Draw => Value::Draw,
        Pen => Value::Pen,
        NextState => Value::NextState,
        PreviousState => Value::PreviousState,
        ExtendUp => Value::Extend(Direction::Up),
        ExtendDown => Value::Extend(Direction::Down),
        ExtendLeft => Value::Extend(Direction::Left),
        ExtendRight => Value::Extend(Direction::Right),
        Mark => Value::Mark,
        SelectAll => Value::SelectAll,
        Copy => Value::Copy,
        Cut => Value::Cut,
        Paste => Value::Paste,
        Erase => Value::Erase,
        RotateRight => Value::Turn(Transform::RotateClockwise),
        RotateLeft => Value::Turn(Transform::RotateAnticlockwise),
        FlipAcross => Value::Turn(Transform::FlipHorizontal),
        FlipDown => Value::Turn(Transform::FlipVertical),
        Lift => Value::Lift,
        NextPasteMode => Value::NextPasteMode,
        Advance => Value::Advance,
        AdvanceRest => Value::AdvanceRest,
        SelectObject => Value::SelectObject,
        OutlineCopies => Value::OutlineCopies,
        OutlineObjects => Value::OutlineObjects,
        ToggleHistory => Value::ToggleHistory,
        Undo => Value::Undo,
        Redo => Value::Redo,
        Cancel => Value::Cancel,
    }
}

names! {
    /// Something that a key asks of the front end.
    KeyRequest for editor::Request {
        Random => Value::Random,
        GoTo => Value::GoTo,
        GoToCell => Value::GoToCell,
        Rule => Value::Rule,
        Library => Value::Library,
        Open => Value::Open,
        Save => Value::Save,
        Graph => Value::Graph,
        Identify => Value::Identify,
        Help => Value::Help,
    }
}

/// What a key means.
#[derive(Debug, Serialize, Tsify)]
#[serde(untagged)]
pub enum Command {
    Perform(Action),
    Ask(KeyRequest),
}

/// A line of the help.
#[derive(Debug, Serialize, Tsify)]
pub struct Binding {
    section: &'static str,
    label: &'static str,
    description: &'static str,
    /// Each key as `KeyboardEvent.key` has it, after any `Control+` or `Shift+`.
    keys: Vec<(String, Command)>,
}

/// The keys that every front end shares, in the order of the help.
#[wasm_bindgen]
pub fn bindings() -> Result<Vec<Ts<Binding>>> {
    let mut lines = Vec::new();
    for section in BINDINGS {
        for &editor::Binding { label, description, keys } in section.bindings {
            let named = |&(key, command)| Some((name_of(key), Command::of(command)?));
            let keys: Vec<_> = keys.iter().filter_map(named).collect();
            if !keys.is_empty() {
                lines.push(Binding { section: section.title, label, description, keys }.into_ts()?);
            }
        }
    }
    Ok(lines)
}

impl Command {
    fn of(command: editor::Command) -> Option<Self> {
        match command {
            editor::Command::Perform(action) => Action::of(action).map(Self::Perform),
            editor::Command::Ask(request) => KeyRequest::of(request).map(Self::Ask),
        }
    }
}

fn name_of(key: Key) -> String {
    match key {
        Key::Character(character) => character.into(),
        Key::Control(letter) => format!("Control+{letter}"),
        Key::Arrow(direction) => format!("Arrow{direction:?}"),
        Key::ShiftArrow(direction) => format!("Shift+Arrow{direction:?}"),
        Key::ShiftTab => "Shift+Tab".into(),
        Key::Enter | Key::Tab | Key::Backspace | Key::Delete | Key::Escape => format!("{key:?}"),
    }
}
