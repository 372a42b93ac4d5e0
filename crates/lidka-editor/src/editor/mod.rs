//! The state of a game, and the changes that replace or restore the whole pattern.
//!
//! Invariant: the pattern on show always suits its rule, and follows from `present.origin` by
//! running alone.

mod action;
mod advancing;
mod board;
mod counting;
mod drawing;
mod pasting;
mod pointer;
mod position;
mod running;
mod saving;
mod script;
mod searching;
mod selection;
mod stamping;
mod view;

use lidka::Pattern;

pub use self::action::{Action, Direction, EditorError};
use self::counting::Counting;
use self::drawing::CursorMode;
pub use self::drawing::Tool;
pub use self::pasting::{Pasted, reading_notice};
use self::pointer::Drag;
pub use self::pointer::Gesture;
use self::running::Playback;
pub use self::saving::Revision;
use self::script::Player;
use self::searching::Searching;
pub use self::selection::Subject;
use self::view::Framing;
use crate::camera::Camera;
use crate::clip::Clip;
use crate::history::{Moment, Undo, Version};
use crate::point::Point;
use crate::populations::Populations;
use crate::stamp::{PasteMode, Stamp};

/// A game in progress: the pattern on show, its past, the camera and the user's tools.
///
/// No method runs a generation, so all answer at once. See the [crate] documentation.
#[derive(Clone, Debug)]
pub struct Editor {
    present: Moment,
    undo: Undo,
    /// The run or stroke in progress, whose further pieces share its entry for undo.
    continuing: Option<Change>,
    last_timeline: u64,
    saved_drawing: Option<u64>,
    /// The timeline of a pattern that the user did not choose.
    placeholder: Option<u64>,
    playback: Playback,
    counting: Counting,
    searching: Searching,

    camera: Camera,
    framing: Framing,
    keeps_spaceships_in_view: bool,
    player: Option<Player>,

    cursor: Point,
    cursor_mode: CursorMode,
    /// The pixel under the pointer, unless the cursor has moved since it did.
    pointer: Option<[i64; 2]>,
    drag: Option<Drag>,
    drawing_state: u8,
    clipboard: Option<Clip>,
    stamp: Option<Stamp>,
    paste_mode: PasteMode,
}

/// A change that arrives in pieces and is undone whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    Run,
    Stroke,
}

impl Editor {
    /// Opens a pattern, paused and fitted to the window unless its script says otherwise.
    pub fn new(pattern: Pattern, mut camera: Camera) -> Self {
        camera.adapt_to(pattern.rule());
        let bytes = pattern.memory();
        let mut editor = Self {
            counting: Counting::starting_at(pattern.generation().clone()),
            present: Moment::starting_at(Version::loaded(pattern, 0), bytes),
            undo: Undo::new(),
            continuing: None,
            last_timeline: 0,
            saved_drawing: None,
            placeholder: None,
            playback: Playback::new(),
            searching: Searching::default(),
            camera,
            framing: Framing::Fitted,
            keeps_spaceships_in_view: false,
            player: None,
            cursor: Point::default(),
            cursor_mode: CursorMode::Hidden,
            pointer: None,
            drag: None,
            drawing_state: 1,
            clipboard: None,
            stamp: None,
            paste_mode: PasteMode::default(),
        };
        editor.note_population();
        editor.fit();
        editor.start_script();
        editor
    }

    /// The pattern on show.
    pub fn pattern(&self) -> &Pattern {
        &self.present.pattern
    }

    /// Starts again from another pattern, as [`Editor::new`] does.
    pub fn load(&mut self, pattern: Pattern) {
        self.start_from(pattern);
        self.fit();
        self.start_script();
    }

    fn start_from(&mut self, pattern: Pattern) {
        let bytes = pattern.memory();
        let version = Version::loaded(pattern, self.new_timeline());
        self.undo.record(&self.present);
        (self.stamp, self.cursor_mode, self.drag) = (None, CursorMode::Hidden, None);
        self.jump_to(Moment::starting_at(version, bytes));
    }

    /// Puts cells changed by hand on show. The pieces of one `change` share an entry for undo.
    fn edit(&mut self, pattern: Pattern, change: Option<Change>) {
        if pattern != *self.pattern() {
            self.record_edit(pattern, change);
        }
    }

    fn record_edit(&mut self, pattern: Pattern, change: Option<Change>) {
        let mut bytes = pattern.memory_beyond(self.pattern());
        if change.is_some() && change == self.continuing {
            bytes += self.present.bytes;
        } else {
            self.undo.record(&self.present);
        }
        let timeline = self.new_timeline();
        self.branch(pattern, timeline, Some(timeline), bytes);
        self.continuing = change;
    }

    /// Makes a changed pattern the origin of the generations to come.
    fn branch(&mut self, pattern: Pattern, timeline: u64, drawing: Option<u64>, bytes: usize) {
        let is_new_drawing = self.has_run() || self.pattern().is_empty();
        let series = if is_new_drawing { timeline } else { self.series() };
        self.playback.snapshots.clear();
        self.counting.populations.branch_at(pattern.generation());
        let moment = Moment::starting_at(Version { pattern, timeline, drawing, series }, bytes);
        self.set_present(Moment { selection: self.present.selection.clone(), ..moment });
    }

    fn has_run(&self) -> bool {
        self.pattern().generation() != self.drawing().generation()
    }

    fn reset(&mut self) -> Result<(), EditorError> {
        let was_at_rest = self.is_at_rest();
        self.pause();
        if self.has_run() {
            self.undo.record(&self.present);
            let moment = Moment::starting_at(self.present.origin.clone(), 0);
            self.jump_to(Moment { selection: self.present.selection.clone(), ..moment });
            self.keep_in_view();
        } else if was_at_rest && self.undo.goes_back_before(self.pattern().generation()) {
            return Err(EditorError::NothingToReset);
        }
        self.rewind_script();
        Ok(())
    }

    fn undo(&mut self) -> Result<(), EditorError> {
        let moment = self.undo.undo(&self.present).ok_or(EditorError::NothingToUndo)?;
        self.restore(moment);
        Ok(())
    }

    fn redo(&mut self) -> Result<(), EditorError> {
        let moment = self.undo.redo(&self.present).ok_or(EditorError::NothingToRedo)?;
        self.restore(moment);
        Ok(())
    }

    /// Shows a moment from the undo history. Its selection takes the place of any stamp.
    fn restore(&mut self, moment: Moment) {
        let is_new_grid = moment.pattern.rule().grid() != self.pattern().rule().grid();
        self.stamp.take_if(|_| moment.selection.is_some());
        self.finish_selecting();
        self.jump_to(moment);
        if is_new_grid {
            self.fit();
        }
        self.keep_in_view();
    }

    /// Pauses, and shows a moment that was not reached by running.
    fn jump_to(&mut self, moment: Moment) {
        if moment.origin.timeline != self.timeline() {
            self.playback.snapshots.clear();
            let first = moment.origin.pattern.generation().clone();
            self.counting.populations = Populations::starting_at(first);
        }
        self.set_present(moment);
    }

    fn set_present(&mut self, moment: Moment) {
        self.pause();
        self.camera.adapt_to(moment.pattern.rule());
        let is_new_rule = moment.pattern.rule() != self.pattern().rule();
        self.read_script_of(&moment.origin.pattern);
        self.present = moment;
        if is_new_rule {
            self.suit_stamp_to_rule();
        }
        self.continuing = None;
        self.follow_script();
        self.set_drawing_state(self.drawing_state);
        self.note_population();
    }

    fn new_timeline(&mut self) -> u64 {
        self.last_timeline += 1;
        self.last_timeline
    }

    /// The pattern as it was last drawn or loaded, from which the one on show follows.
    pub fn drawing(&self) -> &Pattern {
        &self.present.origin.pattern
    }

    /// A number that changes whenever [`Editor::drawing`] does.
    pub fn timeline(&self) -> u64 {
        self.present.origin.timeline
    }

    /// The timeline of the first version of this drawing. An edit starts a new drawing if the
    /// board was empty or had run, and otherwise makes another version of the same one.
    pub fn series(&self) -> u64 {
        self.present.origin.series
    }

    /// Whether the last change was made with the pen.
    pub(crate) fn is_in_stroke(&self) -> bool {
        self.continuing == Some(Change::Stroke)
    }
}
