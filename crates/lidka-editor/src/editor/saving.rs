//! Whether the user's drawing is safe.

use lidka::Pattern;

use super::{Action, Editor};
use crate::keys::{Command, Request};

/// Names one state of the user's drawing, so that a save may finish after further edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(Option<u64>);

impl Editor {
    /// The pattern on show, with any cells that are being moved back where they were.
    pub fn pattern_to_save(&self) -> &Pattern {
        if self.has_run() { self.pattern() } else { self.drawing_to_save() }
    }

    /// [`Editor::drawing`], with any cells that are being moved back where they were.
    pub fn drawing_to_save(&self) -> &Pattern {
        self.before_lift().unwrap_or(self.drawing())
    }

    /// The state of the drawing now, to pass to [`Editor::mark_saved`] once it is safely written.
    pub fn revision(&self) -> Revision {
        Revision(self.present.origin.drawing)
    }

    /// Notes that the pattern was saved at some revision.
    pub fn mark_saved(&mut self, Revision(drawing): Revision) {
        self.saved_drawing = drawing;
    }

    /// Whether the pattern was drawn or edited by the user.
    pub fn is_drawn(&self) -> bool {
        self.present.origin.drawing.is_some()
    }

    /// Notes that the pattern which was just loaded is one that the user drew earlier.
    pub fn mark_as_drawn(&mut self) {
        self.present.origin.drawing = Some(self.timeline());
    }

    /// Whether the pattern has edits that have not been saved.
    pub fn has_unsaved_drawing(&self) -> bool {
        self.present.origin.drawing.is_some_and(|drawing| Some(drawing) != self.saved_drawing)
    }

    /// Whether a command would put unsaved drawing out of sight, so that the user must be asked.
    pub fn would_drop_drawing(&self, command: Command) -> bool {
        self.has_unsaved_drawing()
            && matches!(
                command,
                Command::Perform(Action::Clear)
                    | Command::Ask(Request::Random | Request::Open | Request::Quit)
            )
    }
}
