//! The stamp, which carries copied or pasted cells to their place.

use lidka::pattern::PatternError;
use lidka::picture::{Raster, Viewport};
use lidka::{Pattern, Rect};

use super::drawing::CursorMode;
use super::selection::within_edges;
use super::{Editor, EditorError};
use crate::clip::{Clip, off_grid};
use crate::stamp::{PasteMode, Stamp};

impl Editor {
    /// Where the stamp would land, if one is held.
    pub fn stamp_frame(&self) -> Option<Rect> {
        Some(self.stamp.as_ref()?.frame(&self.cursor))
    }

    /// The stamp's cells where they would land. The viewport is shifted and not the cells,
    /// which would take time in proportion to their number.
    pub fn stamp_raster(&self, viewport: &Viewport) -> Option<Raster> {
        let stamp = self.stamp.as_ref()?;
        let origin = viewport.scale.image_of(&stamp.origin(&self.cursor).rect());
        let (left, top) = (&viewport.left - origin.x, &viewport.top - origin.y);
        // Counted from its own corner, a stamp may lie off a bounded grid.
        let cells = off_grid(&stamp.current.cells)?;
        Some(Raster::new(&cells, &Viewport { left, top, ..viewport.clone() }))
    }

    /// What placing a stamp does to the cells under it.
    pub fn paste_mode(&self) -> PasteMode {
        self.paste_mode
    }

    pub(super) fn paste(&mut self) -> Result<(), EditorError> {
        self.hold(self.clipboard.clone().ok_or(EditorError::NothingCopied)?)
    }

    /// Cuts the selection, and holds it as a stamp where it was.
    pub(super) fn lift(&mut self) -> Result<(), EditorError> {
        let board = self.pattern().clone();
        self.copy()?;
        self.erase()?;
        if let Some((frame, clip)) = self.present.selection.take().zip(self.clipboard.clone()) {
            self.cursor = Clip::middle_of(&frame);
            self.stamp =
                Some(Stamp { lifted_from: Some((board, self.timeline())), ..Stamp::new(clip) });
        }
        Ok(())
    }

    /// The board as it was with the stamp's cells, if they were lifted off it by the last edit.
    pub fn before_lift(&self) -> Option<&Pattern> {
        let (board, timeline) = self.stamp.as_ref()?.lifted_from.as_ref()?;
        (*timeline == self.timeline()).then_some(board)
    }

    /// Cells that were lifted go back, unless the board has run on without them.
    pub(super) fn drop_stamp(&mut self) {
        self.edit(self.pattern_to_save().clone(), None);
        (self.stamp, self.playback.advance) = (None, None);
    }

    pub(super) fn hold(&mut self, mut clip: Clip) -> Result<(), EditorError> {
        clip.cells = self.suited_to_rule(&clip.cells)?;
        if self.cursor_mode == CursorMode::Hidden || !self.camera.shows(&self.cursor.rect()) {
            self.cursor = self.camera.cell_at(self.camera.middle());
        }
        let frame = clip.frame_around(&self.cursor);
        if !self.camera.shows(&frame) {
            let both = self.camera.viewport().region().union(&frame);
            self.camera_mut().fit(&both);
        }
        self.drop_selection();
        (self.stamp, self.playback.advance) = (Some(Stamp::new(clip)), None);
        Ok(())
    }

    /// Takes the stamp back to its first phase under a new rule, or drops it if the rule cannot have it.
    pub(super) fn suit_stamp_to_rule(&mut self) {
        let Some(Stamp { first: mut clip, .. }) = self.stamp.take() else { return };
        if let Ok(cells) = self.suited_to_rule(&clip.cells) {
            clip.cells = cells;
            self.stamp = Some(Stamp::new(clip));
        }
    }

    /// Cells as the board can take them. Trails are converted or dropped, and other states stay.
    fn suited_to_rule(&self, cells: &Pattern) -> Result<Pattern, EditorError> {
        let rule = self.pattern().rule();
        let cells = match rule.without_grid() {
            Some(endless) if cells.rule().without_history().is_some() => {
                cells.converted(endless)?
            }
            _ => cells.clone(),
        };
        match cells.highest_state() {
            0 => Err(EditorError::NoCells),
            state if u16::from(state) < rule.states() => Ok(cells),
            state => Err(PatternError::StateOutOfRange { state, rule: rule.clone() }.into()),
        }
    }

    pub(super) fn pin_stamp(&mut self, is_pinned: bool) {
        if let Some(stamp) = &mut self.stamp {
            stamp.is_pinned = is_pinned;
        }
    }

    pub(super) fn is_stamp_pinned(&self) -> bool {
        self.stamp.as_ref().is_some_and(|stamp| stamp.is_pinned)
    }

    pub(super) fn place_stamp(&mut self) -> Result<(), EditorError> {
        let Some(stamp) = &self.stamp else { return Ok(()) };
        if self.is_advancing() {
            return Err(EditorError::StillAdvancing);
        }
        let origin = stamp.origin(&self.cursor);
        let cells = stamp.current.cells.translated(origin.x, origin.y);
        let pasted = self.paste_mode.pasted(self.pattern(), &cells, &stamp.frame(&self.cursor));
        self.edit(within_edges(pasted)?, None);
        self.stamp = None;
        Ok(())
    }
}
