//! Cells that are held over the board, and the ways of putting them down.

use lidka::{Pattern, Rect, Transform};

use crate::clip::Clip;
use crate::point::Point;

/// What placing a stamp does to the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    /// Adds the stamp's cells to them.
    #[default]
    Or,
    /// Adds the stamp's cells, but erases those that the board has already.
    Xor,
    /// Erases all within the stamp's frame first.
    Replace,
}

impl PasteMode {
    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Or => "OR",
            Self::Xor => "XOR",
            Self::Replace => "Replace",
        }
    }

    /// What it does, as a clause.
    pub fn description(self) -> &'static str {
        match self {
            Self::Or => "a stamp adds its cells",
            Self::Xor => "a stamp flips the cells under its own",
            Self::Replace => "a stamp clears its frame first",
        }
    }

    pub(crate) fn next(self) -> Self {
        match self {
            Self::Or => Self::Xor,
            Self::Xor => Self::Replace,
            Self::Replace => Self::Or,
        }
    }

    /// The board with `cells`, which lie in `frame`, pasted on it.
    pub(crate) fn pasted(self, board: &Pattern, cells: &Pattern, frame: &Rect) -> Pattern {
        match self {
            Self::Or => overlaid(board, cells),
            Self::Xor => board.symmetric_difference(&sparing_live_cells(board, cells)),
            Self::Replace => board.filled(frame, 0).union(cells),
        }
    }
}

/// The union of two patterns, in which no trail takes the place of a live cell.
pub(crate) fn overlaid(board: &Pattern, cells: &Pattern) -> Pattern {
    board.union(&sparing_live_cells(board, cells))
}

/// `cells` without any trails and marks that lie on the board's live cells.
fn sparing_live_cells(board: &Pattern, cells: &Pattern) -> Pattern {
    let has_trails = cells.highest_state() > 1 && board.rule().without_history().is_some();
    let Some(bounds) = cells.bounds().filter(|_| has_trails) else { return cells.clone() };
    let live_on_top = Pattern::empty(board.rule().clone()).union(cells).without_marks();
    let spared = board.cropped(&bounds).without_marks().difference(&live_on_top);
    // A difference removes only cells of equal state, so the union first gives them the board's.
    cells.union(&spared).difference(&spared)
}

/// A clip in hand, which may have been run for some generations by itself.
#[derive(Clone, Debug)]
pub(crate) struct Stamp {
    /// As it was picked up, but for turns.
    pub first: Clip,
    /// `phase` generations later, in the same frame, which a spaceship leaves along its lane.
    pub current: Clip,
    pub phase: u64,
    /// Whether the keyboard put it where it is. A hovering pointer then leaves it there.
    pub is_pinned: bool,
    /// If it was lifted off the board: the board with its cells, and the timeline that began without them.
    pub lifted_from: Option<(Pattern, u64)>,
}

impl Stamp {
    pub fn new(clip: Clip) -> Self {
        Self { first: clip.clone(), current: clip, phase: 0, is_pinned: false, lifted_from: None }
    }

    /// The cell from which the stamp's own are counted, while it is held at `cursor`.
    pub fn origin(&self, cursor: &Point) -> Point {
        let Rect { x, y, .. } = self.first.frame_around(cursor);
        Point { x, y }
    }

    /// Where it would land: the frame that was copied or, once it has run, the box around its cells.
    pub fn frame(&self, cursor: &Point) -> Rect {
        let frame = self.first.frame_around(cursor);
        match self.current.cells.bounds().filter(|_| self.phase > 0) {
            Some(cells) => Rect { x: frame.x + cells.x, y: frame.y + cells.y, ..cells },
            None => frame,
        }
    }

    pub fn turn(&mut self, transform: Transform) {
        self.first = self.first.transformed(transform);
        self.current =
            if self.phase == 0 { self.first.clone() } else { self.current.transformed(transform) };
    }
}
