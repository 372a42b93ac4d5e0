//! The state of a game, and the changes that replace or restore the whole pattern.
//!
//! Invariant: the pattern on show always suits its rule, and follows from `present.origin` by
//! running alone.

mod action;
mod counting;
mod drawing;
mod pasting;
mod pointer;
mod running;
mod saving;
mod selection;
mod view;

use lidka::{BigUint, Pattern, Rect, Rule};

pub use self::action::{Action, Direction, EditorError};
use self::counting::Counting;
use self::drawing::CursorMode;
pub use self::drawing::Tool;
pub use self::pasting::{Pasted, reading_notice};
use self::pointer::Drag;
pub use self::pointer::Gesture;
use self::running::Playback;
pub use self::saving::Revision;
pub use self::selection::Subject;
use self::view::Framing;
use crate::camera::Camera;
use crate::clip::Clip;
use crate::history::{Moment, Undo, Version};
use crate::point::Point;
use crate::populations::Populations;

/// A longer side would keep the user waiting for a new random board.
const LONGEST_RANDOM_SIDE: u32 = 8192;

/// A game in progress: the pattern on show, its past, the camera and the user's tools.
///
/// No method runs a generation, so all answer at once. See the [crate] documentation.
#[derive(Clone, Debug)]
pub struct Editor {
    present: Moment,
    undo: Undo,
    /// What the last entry for undo was made for, if more of the same should share that entry.
    continuing: Option<Change>,
    last_timeline: u64,
    saved_drawing: Option<u64>,
    /// The timeline of a pattern that the user did not choose.
    placeholder: Option<u64>,
    playback: Playback,
    counting: Counting,

    camera: Camera,
    framing: Framing,
    keeps_spaceships_in_view: bool,

    cursor: Point,
    cursor_mode: CursorMode,
    drag: Option<Drag>,
    drawing_state: u8,
    selection: Option<Rect>,
    clipboard: Option<Clip>,
    stamp: Option<Clip>,
}

/// A change that arrives in pieces and is undone whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    Run,
    Stroke,
}

impl Editor {
    /// Opens a pattern, paused and fitted to the window.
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
            camera,
            framing: Framing::Fitted,
            keeps_spaceships_in_view: false,
            cursor: Point::default(),
            cursor_mode: CursorMode::Hidden,
            drag: None,
            drawing_state: 1,
            selection: None,
            clipboard: None,
            stamp: None,
        };
        editor.note_population();
        editor.fit();
        editor
    }

    /// The pattern on show.
    pub fn pattern(&self) -> &Pattern {
        &self.present.pattern
    }

    /// Starts again from another pattern, paused and fitted to the window.
    pub fn load(&mut self, pattern: Pattern) {
        self.start_from(pattern);
        self.fit();
    }

    /// Starts again from random cells under `rule`, of which `density` is the live share. They fill
    /// its grid, or the window where the grid is endless or vast. A running game runs on.
    ///
    /// # Errors
    /// If the density is not from 0 to 1.
    pub fn load_random(&mut self, rule: &Rule, density: f64, seed: u64) -> Result<(), EditorError> {
        let window = self.camera.viewport().region();
        let side = |grid: Option<u32>, window: &BigUint| {
            let window = u32::try_from(window).unwrap_or(u32::MAX).min(LONGEST_RANDOM_SIDE);
            grid.filter(|&side| side <= LONGEST_RANDOM_SIDE).unwrap_or(window)
        };
        let width = side(rule.grid().width(), &window.width);
        let height = side(rule.grid().height(), &window.height);
        let soup = Pattern::random(width, height, density, seed)?;
        let centred = soup.translated(-i64::from(width / 2), -i64::from(height / 2));
        let was_running = self.is_running();
        self.load(centred.with_rule(rule.clone())?);
        if was_running {
            self.run();
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.start_from(Pattern::empty(self.pattern().rule().clone()));
    }

    fn start_from(&mut self, pattern: Pattern) {
        let bytes = pattern.memory();
        let version = Version::loaded(pattern, self.new_timeline());
        self.undo.record(&self.present);
        (self.selection, self.stamp, self.cursor_mode) = (None, None, CursorMode::Hidden);
        self.jump_to(Moment::starting_at(version, bytes));
    }

    /// Carries on from the present cells under another rule. A running game runs on.
    ///
    /// # Errors
    /// If the rule lacks one of the cells' states, or its grid is too small for them.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), EditorError> {
        let (pattern, was_running) = (self.pattern().with_rule(rule)?, self.is_running());
        let is_new_grid = pattern.rule().grid() != self.pattern().rule().grid();
        self.undo.record(&self.present);
        let (timeline, drawing) = (self.new_timeline(), self.present.origin.drawing);
        self.branch(pattern, timeline, drawing, 0);
        if is_new_grid {
            self.fit();
        }
        if was_running {
            self.run();
        }
        Ok(())
    }

    /// Puts cells changed by hand on show. The pieces of one `change` share an entry for undo.
    fn edit(&mut self, pattern: Pattern, change: Option<Change>) {
        if pattern == *self.pattern() {
            return;
        }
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
        self.set_present(Moment::starting_at(
            Version { pattern, timeline, drawing, series },
            bytes,
        ));
    }

    fn has_run(&self) -> bool {
        self.pattern().generation() != self.drawing().generation()
    }

    fn reset(&mut self) -> Result<(), EditorError> {
        let was_at_rest = !self.is_running() && self.goal().is_none();
        self.pause();
        if self.has_run() {
            self.undo.record(&self.present);
            self.jump_to(Moment::starting_at(self.present.origin.clone(), 0));
            self.keep_in_view();
        } else if was_at_rest && self.undo.goes_back_before(self.pattern().generation()) {
            return Err(EditorError::NothingToReset);
        }
        Ok(())
    }

    fn undo(&mut self) -> Result<(), EditorError> {
        let moment = self.undo.undo(&self.present).ok_or(EditorError::NothingToUndo)?;
        self.jump_to(moment);
        self.keep_in_view();
        Ok(())
    }

    fn redo(&mut self) -> Result<(), EditorError> {
        let moment = self.undo.redo(&self.present).ok_or(EditorError::NothingToRedo)?;
        self.jump_to(moment);
        self.keep_in_view();
        Ok(())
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
        self.present = moment;
        self.continuing = None;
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
