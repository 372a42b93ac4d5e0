//! Running a part of the board, or the stamp, while the rest stands still.
//!
//! The runner does it as a jump on a timeline of its own, so it can be stopped like any other. The
//! result is an edit, and the board's generation stays as it is.

use lidka::{BigInt, BigUint, Pattern, Rect, RunError};

use super::{Editor, EditorError};
use crate::clip::off_grid;
use crate::runner::Job;
use crate::stamp::overlaid;

/// A part of the board, or the stamp, that the runner has been asked to run.
#[derive(Clone, Debug)]
pub(super) struct Advance {
    part: Part,
    start: Pattern,
    generations: u64,
    pub timeline: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Inside(Rect),
    Outside(Rect),
    Stamp,
}

impl Advance {
    pub fn job(&self) -> Job {
        Job { timeline: self.timeline, start: self.start.clone(), target: self.target() }
    }

    pub fn target(&self) -> BigUint {
        self.start.generation() + self.generations
    }
}

impl Editor {
    /// Whether a part of the board, or the stamp, is being run.
    pub fn is_advancing(&self) -> bool {
        self.playback.advance.is_some()
    }

    /// Runs the stamp, or else the selection, for one more generation.
    pub(super) fn advance(&mut self) -> Result<(), EditorError> {
        if let Some(phase) = self.awaited_phase() {
            return self.go_to_phase(phase + 1);
        }
        let frame = self.selection().ok_or(EditorError::NoSelection)?.clone();
        self.advance_part(self.pattern().cropped(&frame), Part::Inside(frame))
    }

    /// Runs all but the selection for one more generation, or else takes the stamp one back.
    pub(super) fn advance_the_rest(&mut self) -> Result<(), EditorError> {
        if let Some(phase) = self.awaited_phase() {
            return self.go_to_phase(phase.checked_sub(1).ok_or(EditorError::FirstPhase)?);
        }
        let frame = self.selection().ok_or(EditorError::NoSelection)?.clone();
        self.advance_part(self.pattern().filled(&frame, 0), Part::Outside(frame))
    }

    fn advance_part(&mut self, start: Pattern, part: Part) -> Result<(), EditorError> {
        if start.is_empty() {
            return Err(EditorError::NoCells);
        }
        // Steps that are asked for faster than they are run add up.
        let earlier = self.playback.advance.as_ref().filter(|advance| advance.part == part);
        self.order_advance(part, start, earlier.map_or(0, |advance| advance.generations) + 1);
        self.finish_selecting();
        Ok(())
    }

    /// The phase that the stamp is on its way to, or else is in.
    pub(super) fn awaited_phase(&self) -> Option<u64> {
        let ordered = self.playback.advance.as_ref().filter(|advance| advance.part == Part::Stamp);
        let phase = self.stamp.as_ref()?.phase;
        Some(ordered.map_or(phase, |advance| advance.generations))
    }

    pub(super) fn go_to_phase(&mut self, phase: u64) -> Result<(), EditorError> {
        let Some(stamp) = &self.stamp else { return Ok(()) };
        let under_this_rule = Pattern::empty(self.pattern().rule().clone());
        let start = off_grid(&under_this_rule.union(&stamp.first.cells));
        self.order_advance(Part::Stamp, start.ok_or(EditorError::NeedsItsBoard)?, phase);
        Ok(())
    }

    fn order_advance(&mut self, part: Part, start: Pattern, generations: u64) {
        self.pause();
        let timeline = self.new_timeline();
        self.playback.advance = Some(Advance { part, start, generations, timeline });
    }

    pub(super) fn accept_advanced(
        &mut self,
        outcome: Result<(Pattern, usize), RunError>,
    ) -> Result<(), EditorError> {
        let (cells, _) = outcome.inspect_err(|_| self.pause())?;
        let done = self.playback.advance.take_if(|advance| advance.target() == *cells.generation());
        let Some(Advance { part, generations, .. }) = done else { return Ok(()) };
        match (part, &mut self.stamp) {
            (Part::Stamp, Some(stamp)) => (stamp.current.cells, stamp.phase) = (cells, generations),
            (Part::Stamp, None) => {}
            (Part::Outside(frame), _) => {
                self.edit(overlaid(&self.pattern().cropped(&frame), &cells), None);
            }
            (Part::Inside(frame), _) => {
                self.edit(overlaid(&self.pattern().filled(&frame, 0), &cells), None);
                if let Some(live) = cells.without_marks().bounds()
                    && self.selection() == Some(&frame)
                {
                    self.present.selection = Some(frame_holding(&frame, &live));
                }
            }
        }
        Ok(())
    }
}

/// A frame, moved and grown as little as it takes to hold `cells`.
fn frame_holding(frame: &Rect, cells: &Rect) -> Rect {
    let (width, height) = ((&frame.width).max(&cells.width), (&frame.height).max(&cells.height));
    let start = |old: &BigInt, first: &BigInt, past: BigInt, side: &BigUint| {
        old.clone().clamp(past - BigInt::from(side.clone()), first.clone())
    };
    let x = start(&frame.x, &cells.x, cells.right(), width);
    let y = start(&frame.y, &cells.y, cells.bottom(), height);
    Rect::new(x, y, width.clone(), height.clone())
}
