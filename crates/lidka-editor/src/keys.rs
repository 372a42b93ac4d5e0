//! The keys of every front end, and the help that describes them, in one table.
//!
//! Where Golly or LifeViewer has a key for something, it is the same here.

use lidka::Transform;

use crate::editor::{Action, Direction};

/// A key, as a front end reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A key that types this character.
    Character(char),
    /// A lower-case letter with Control, or Command on a Mac.
    Control(char),
    /// An arrow.
    Arrow(Direction),
    /// An arrow with Shift.
    ShiftArrow(Direction),
    /// Enter, or Return.
    Enter,
    /// Tab.
    Tab,
    /// Tab with Shift.
    ShiftTab,
    /// Backspace.
    Backspace,
    /// Forward delete.
    Delete,
    /// Escape.
    Escape,
}

/// What a key means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Something for [`Editor::perform`](crate::Editor::perform).
    Perform(Action),
    /// Something for the front end.
    Ask(Request),
}

/// What only a front end can do, since it takes a dialogue, a file or a source of chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// Choose a seed for [`Editor::load_random`](crate::Editor::load_random).
    Random,
    /// Ask for a generation, for [`Editor::go_to`](crate::Editor::go_to).
    GoTo,
    /// Ask for a column and a row, for [`Editor::go_to_cell`](crate::Editor::go_to_cell).
    GoToCell,
    /// Ask for a rule, for [`Editor::set_rule`](crate::Editor::set_rule).
    Rule,
    /// Offer the library, for [`Editor::pick_up`](crate::Editor::pick_up).
    Library,
    /// Ask for a pattern, for [`Editor::load`](crate::Editor::load).
    Open,
    /// Write the pattern to a file.
    Save,
    /// Show or hide the graph, with [`Editor::show_graph`](crate::Editor::show_graph).
    Graph,
    /// Say what the [`Editor::subject`](crate::Editor::subject) is.
    Identify,
    /// Show the [`BINDINGS`].
    Help,
    /// Leave the game.
    Quit,
}

/// A line of the help.
#[derive(Debug)]
pub struct Binding {
    /// The keys, as the help names them.
    pub label: &'static str,
    /// What they do.
    pub description: &'static str,
    /// Each key with its meaning.
    pub keys: &'static [(Key, Command)],
}

/// Lines of the help under a heading.
#[derive(Debug)]
pub struct Section {
    /// The heading.
    pub title: &'static str,
    /// The lines.
    pub bindings: &'static [Binding],
}

macro_rules! bind {
    ($label:literal, $description:literal: $($($key:expr),+ => $command:expr);+) => {
        Binding { label: $label, description: $description, keys: &[$($(($key, $command)),+),+] }
    };
}

/// Every key, in the order of the help.
#[rustfmt::skip]
pub const BINDINGS: &[Section] = {
    use Action::*;
    use Command::{Ask, Perform};
    use Direction::*;
    use Key::{Arrow, Backspace, Character, Control, Enter, Escape, ShiftArrow, ShiftTab, Tab};
    use Transform::*;
    &[
        Section { title: "Run", bindings: &[
            bind!("Enter", "run or pause": Enter => Perform(Confirm)),
            bind!("Space", "next generation": Character(' ') => Perform(Step)),
            bind!("Backspace", "previous generation": Backspace, Control('h') => Perform(StepBack)),
            bind!("Tab S-Tab", "step on, step back": Tab => Perform(Leap); ShiftTab => Perform(LeapBack)),
            bind!("+ -", "faster, slower":
                Character('+'), Character('=') => Perform(Faster);
                Character('-'), Character('_') => Perform(Slower)),
            bind!("g", "go to a generation": Character('g') => Ask(Request::GoTo)),
            bind!("r", "reset to before the run": Character('r'), Control('r') => Perform(Reset)),
        ] },
        Section { title: "Look", bindings: &[
            bind!("Arrows", "pan, or move the cursor":
                Arrow(Up) => Perform(Move(Up)); Arrow(Down) => Perform(Move(Down));
                Arrow(Left) => Perform(Move(Left)); Arrow(Right) => Perform(Move(Right))),
            bind!("] [", "zoom in, out": Character(']') => Perform(ZoomIn); Character('[') => Perform(ZoomOut)),
            bind!("f t", "fit, follow": Character('f') => Perform(Fit); Character('t') => Perform(Follow)),
            bind!("p i", "graph; what is this?":
                Character('p') => Ask(Request::Graph); Character('i') => Ask(Request::Identify)),
        ] },
        Section { title: "Board", bindings: &[
            bind!("n N", "new: random, empty": Character('n') => Ask(Request::Random); Character('N') => Perform(Clear)),
            bind!("o s", "open, save":
                Character('o'), Control('o') => Ask(Request::Open);
                Character('s'), Control('s') => Ask(Request::Save)),
            bind!("R", "change the rule": Character('R') => Ask(Request::Rule)),
            bind!("? q", "help, quit": Character('?') => Ask(Request::Help); Character('q') => Ask(Request::Quit)),
        ] },
        Section { title: "Draw", bindings: &[
            bind!("d", "show cursor; flip its cell": Character('d') => Perform(Draw)),
            bind!("D", "pen down or up": Character('D') => Perform(Pen)),
            bind!(", .", "previous, next state": Character(',') => Perform(PreviousState); Character('.') => Perform(NextState)),
            bind!("l", "stamp from the library": Character('l') => Ask(Request::Library)),
            bind!("u U", "undo, redo":
                Character('u'), Character('z'), Control('z') => Perform(Undo);
                Character('U'), Character('Z'), Control('y') => Perform(Redo)),
            bind!("Esc", "cancel": Escape => Perform(Cancel)),
        ] },
        Section { title: "Select", bindings: &[
            bind!("S-Arrows", "select":
                ShiftArrow(Up) => Perform(Extend(Up)); ShiftArrow(Down) => Perform(Extend(Down));
                ShiftArrow(Left) => Perform(Extend(Left)); ShiftArrow(Right) => Perform(Extend(Right))),
            bind!("m a", "mark a corner, select all":
                Character('m') => Perform(Mark); Character('a'), Control('a') => Perform(SelectAll)),
            bind!("c X v", "copy, cut, paste":
                Character('c') => Perform(Copy);
                Character('X'), Control('x') => Perform(Cut);
                Character('v'), Control('v') => Perform(Paste)),
            bind!("e Delete", "erase": Character('e'), Key::Delete => Perform(Erase)),
            bind!("> <", "rotate right, left":
                Character('>') => Perform(Turn(RotateClockwise));
                Character('<') => Perform(Turn(RotateAnticlockwise))),
            bind!("x y", "flip across, up and down":
                Character('x') => Perform(Turn(FlipHorizontal));
                Character('y') => Perform(Turn(FlipVertical))),
        ] },
        Section { title: "Circuits", bindings: &[
            bind!("k V", "select an object; move it":
                Character('k') => Perform(SelectObject); Character('V') => Perform(Lift)),
            bind!("j", "advance stamp or selection": Character('j') => Perform(Advance)),
            bind!("J", "stamp back; run the rest": Character('J') => Perform(AdvanceRest)),
            bind!("M", "paste by OR, XOR, replace": Character('M') => Perform(NextPasteMode)),
            bind!("/ O", "outline copies, objects":
                Character('/') => Perform(OutlineCopies); Character('O') => Perform(OutlineObjects)),
            bind!("G", "go to a cell": Character('G') => Ask(Request::GoToCell)),
            bind!("H", "trails (History) on or off": Character('H') => Perform(ToggleHistory)),
        ] },
    ]
};

impl Key {
    /// What the key means, if anything.
    pub fn command(self) -> Option<Command> {
        all_keys().find(|(key, _)| *key == self).map(|(_, command)| *command)
    }
}

fn all_keys() -> impl Iterator<Item = &'static (Key, Command)> {
    BINDINGS.iter().flat_map(|section| section.bindings).flat_map(|binding| binding.keys)
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_key_has_two_meanings() {
        for (key, command) in super::all_keys() {
            assert_eq!(key.command(), Some(*command), "{key:?}");
        }
    }
}
