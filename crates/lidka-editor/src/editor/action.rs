//! What a user can ask of the editor with one key or button, and why it may refuse.

use lidka::pattern::{PatternError, SoupError};
use lidka::{BigUint, RunError, Transform};

use super::Editor;
use crate::point::Point;

/// One of the four arrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Toward lower rows.
    Up,
    /// Toward higher rows.
    Down,
    /// Toward lower columns.
    Left,
    /// Toward higher columns.
    Right,
}

impl Direction {
    pub(super) fn signs(self) -> [i64; 2] {
        match self {
            Self::Up => [0, -1],
            Self::Down => [0, 1],
            Self::Left => [-1, 0],
            Self::Right => [1, 0],
        }
    }
}

/// Something that the editor can do without being told more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Places the stamp if one is held, and otherwise runs or pauses.
    Confirm,
    /// Runs or pauses. During a jump, it stops where the jump has got to.
    RunOrPause,
    /// Goes one generation on.
    Step,
    /// Goes one generation back.
    StepBack,
    /// Goes on by one step of the present speed.
    Leap,
    /// Goes back by one step of the present speed.
    LeapBack,
    /// Raises the speed.
    Faster,
    /// Lowers the speed.
    Slower,
    /// Returns to the pattern as it was last edited, given a rule or loaded.
    Reset,
    /// Starts again with no live cells, under the same rule.
    Clear,
    /// Moves the cursor if it shows, and otherwise pans.
    Move(Direction),
    /// Halves the cells in view.
    ZoomIn,
    /// Doubles the cells in view.
    ZoomOut,
    /// Shows the whole pattern.
    Fit,
    /// Starts or stops keeping the whole pattern in view.
    Follow,
    /// Shows the cursor or, if it shows, draws or erases its cell.
    Draw,
    /// Starts or stops drawing wherever the cursor goes.
    Pen,
    /// Draws in the next state.
    NextState,
    /// Draws in the previous state.
    PreviousState,
    /// Moves the cursor, selecting from where it was.
    Extend(Direction),
    /// Starts or stops selecting from the cursor to wherever it goes.
    Mark,
    /// Selects the box around the live cells.
    SelectAll,
    /// Copies the selection.
    Copy,
    /// Copies the selection and erases it.
    Cut,
    /// Picks up what was copied, as a stamp.
    Paste,
    /// Erases the selection, or else the cursor's cell.
    Erase,
    /// Turns or mirrors the stamp, or else the selection, or else the whole pattern.
    Turn(Transform),
    /// Cuts the selection, and holds it as a stamp where it was.
    Lift,
    /// Chooses the next [`PasteMode`](crate::PasteMode).
    NextPasteMode,
    /// Runs the stamp, or else the selection, for one generation by itself.
    Advance,
    /// Takes the stamp one generation back, or else runs all but the selection for one.
    AdvanceRest,
    /// Selects the object under the pointer or the cursor, by way of an [`Editor::search`].
    SelectObject,
    /// Starts or stops outlining every copy of the selection.
    OutlineCopies,
    /// Starts or stops outlining every object.
    OutlineObjects,
    /// Converts the board to its rule's History form, or back.
    ToggleHistory,
    /// Takes back the last edit or run.
    Undo,
    /// Takes back an undo.
    Redo,
    /// Stops a jump or a search, or else drops the stamp, the selection, its copies or the cursor.
    Cancel,
}

/// Why the editor did not do as it was asked. The pattern is then as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditorError {
    /// The result would not suit the rule.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// The pattern cannot be run further.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A random board cannot be made as asked.
    #[error(transparent)]
    Soup(#[from] SoupError),
    /// Life cannot be run backward from where a pattern was loaded or drawn.
    #[error("there is nothing before generation {0}, where this pattern was loaded or last edited")]
    NoEarlierGeneration(BigUint),
    /// Cells would land past the edge of a bounded grid.
    #[error("that would put cells past the edge of the board")]
    PastTheEdge,
    /// The cells, of this width and height, do not fit on a new grid.
    #[error("the board is too small for the pattern, which is {0}×{1}")]
    BoardTooSmall(BigUint, BigUint),
    /// The cell to go to is not on the grid.
    #[error("{0} is past the edge of the board")]
    OffTheBoard(Point),
    /// The rule has no History form.
    #[error("only a two-state rule on the nearest neighbours can keep trails")]
    NoHistory,
    /// The rule cannot run without edges, as a stamp does.
    #[error("this rule fills empty space, so a stamp cannot run by itself")]
    NeedsItsBoard,
    /// The stamp is as it was picked up.
    #[error("the stamp is in its first phase")]
    FirstPhase,
    /// The stamp is not yet in the phase that was asked for.
    #[error("the stamp is still being advanced")]
    StillAdvancing,
    /// There is no live cell near the pointer or the cursor.
    #[error("there is no object here; point at one")]
    NoObject,
    /// The action needs a selection.
    #[error("nothing is selected")]
    NoSelection,
    /// The action needs live cells.
    #[error("there are no live cells")]
    NoCells,
    /// Nothing has been copied.
    #[error("nothing has been copied")]
    NothingCopied,
    /// A reset would change nothing, though the user may expect an earlier generation.
    #[error("nothing has run since the last edit; undo goes further back")]
    NothingToReset,
    /// The undo history is used up.
    #[error("nothing to undo")]
    NothingToUndo,
    /// Nothing has been undone.
    #[error("nothing to redo")]
    NothingToRedo,
}

/// Moving this many cells takes a few milliseconds at most.
const MOST_CELLS_MOVED_AT_ONCE: u32 = 20_000;

impl Editor {
    /// Whether an action may move so many cells that it should be left to [`Editor::paused_copy`].
    pub fn may_be_slow(&self, action: Action) -> bool {
        let moved = match (action, &self.stamp) {
            // Pausing would give up the phase that the stamp is on its way to.
            (Action::Confirm | Action::Draw | Action::Turn(_), Some(_)) if self.is_advancing() => {
                return false;
            }
            (Action::Confirm | Action::Draw | Action::Turn(_), Some(stamp)) => &stamp.current.cells,
            (Action::Copy | Action::Cut | Action::Lift | Action::Turn(_), _) => self.pattern(),
            _ => return false,
        };
        moved.population() > MOST_CELLS_MOVED_AT_ONCE.into()
    }

    /// Carries out an action. Ask [`Editor::would_drop_drawing`] first.
    ///
    /// # Errors
    /// If the action makes no sense at the moment.
    pub fn perform(&mut self, action: Action) -> Result<(), EditorError> {
        match action {
            Action::Confirm | Action::Draw if self.stamp.is_some() => self.place_stamp()?,
            Action::Confirm | Action::RunOrPause => self.run_or_pause(),
            Action::Step => self.step_on(BigUint::ONE)?,
            Action::StepBack => self.step_back(BigUint::ONE)?,
            Action::Leap => self.step_on(self.speed().step())?,
            Action::LeapBack => self.step_back(self.speed().step())?,
            Action::Faster => self.set_speed(self.speed().faster()),
            Action::Slower => self.set_speed(self.speed().slower()),
            Action::Reset => self.reset()?,
            Action::Clear => self.clear(),
            Action::Move(direction) => self.move_toward(direction),
            Action::ZoomIn => self.zoom(1),
            Action::ZoomOut => self.zoom(-1),
            Action::Fit => self.fit(),
            Action::Follow => self.toggle_following(),
            Action::Draw => self.draw_at_cursor(),
            // The stamp hides the cursor, so the pen would change a cell unseen.
            Action::Pen if self.stamp.is_some() => {}
            Action::Pen => self.toggle_pen(),
            Action::NextState => self.cycle_state(1),
            Action::PreviousState => self.cycle_state(-1),
            Action::Extend(direction) => self.extend_selection(direction),
            Action::Mark => self.toggle_mark(),
            Action::SelectAll => self.select_all()?,
            Action::Copy => self.copy()?,
            Action::Cut => self.copy().and_then(|()| self.erase())?,
            Action::Paste => self.paste()?,
            Action::Erase => self.erase()?,
            Action::Turn(transform) => self.turn(transform)?,
            Action::Lift => self.lift()?,
            Action::NextPasteMode => self.paste_mode = self.paste_mode.next(),
            Action::Advance => self.advance()?,
            Action::AdvanceRest => self.advance_the_rest()?,
            Action::SelectObject => self.select_object()?,
            Action::OutlineCopies => self.toggle_copy_outlines()?,
            Action::OutlineObjects => self.toggle_object_outlines(),
            Action::ToggleHistory => self.toggle_history()?,
            Action::Undo => self.undo()?,
            Action::Redo => self.redo()?,
            Action::Cancel => self.cancel(),
        }
        Ok(())
    }
}
