//! Selecting cells, and copying, erasing and turning them.

use lidka::pattern::PatternError;
use lidka::picture::abbreviate;
use lidka::{Pattern, Rect, Transform};

use super::drawing::CursorMode;
use super::{Direction, Editor, EditorError};
use crate::clip::{Clip, off_grid, turned_cells, turned_frame};
use crate::stamp::overlaid;

/// A longer number is cut to three digits and a power of ten.
const TITLE_DIGITS: usize = 15;

/// The cells that the user means by asking to identify them.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The cells, on the grid that they are to be run on.
    pub pattern: Pattern,
    /// Such as `Selection at generation 90`.
    pub title: String,
    /// On a bounded board, whether the answer takes its edges into account.
    pub notice: Option<&'static str>,
}

impl Editor {
    /// The selected rectangle.
    pub fn selection(&self) -> Option<&Rect> {
        self.present.selection.as_ref()
    }

    /// The cells that were last copied, for a front end to offer to other programs.
    pub fn clipboard(&self) -> Option<&Pattern> {
        self.clipboard.as_ref().map(|clip| &clip.cells)
    }

    /// What to identify: the selection by itself, away from any edges, or else the whole pattern
    /// on its board.
    pub fn subject(&self) -> Subject {
        let board = self.pattern();
        let pattern = self.selection().map_or(board.clone(), |selection| {
            let cells = board.cropped(selection);
            off_grid(&cells).unwrap_or(cells)
        });
        let name = if self.present.selection.is_some() { "Selection" } else { "Pattern" };
        let title =
            format!("{name} at generation {}", abbreviate(board.generation(), TITLE_DIGITS));
        let has_edges = |pattern: &Pattern| pattern.rule().grid().is_bounded();
        let notice = match (has_edges(board), has_edges(&pattern), &self.present.selection) {
            (true, true, None) => Some("That is on this board. Select all to leave out its edges."),
            (true, false, _) => Some("That is without this board's edges."),
            _ => None,
        };
        Subject { pattern, title, notice }
    }

    pub(super) fn extend_selection(&mut self, direction: Direction) {
        self.show_cursor();
        if self.stamp.is_none()
            && !matches!(self.cursor_mode, CursorMode::Extending(_) | CursorMode::Marking(_))
        {
            self.cursor_mode = CursorMode::Extending(self.cursor.clone());
        }
        self.move_cursor(direction);
    }

    pub(super) fn toggle_mark(&mut self) {
        self.show_cursor();
        if matches!(self.cursor_mode, CursorMode::Marking(_)) {
            self.cursor_mode = CursorMode::Moving;
        } else {
            (self.present.selection, self.stamp) = (Some(self.cursor.rect()), None);
            self.cursor_mode = CursorMode::Marking(self.cursor.clone());
        }
    }

    pub(super) fn select_all(&mut self) -> Result<(), EditorError> {
        self.select(self.pattern().bounds().ok_or(EditorError::NoCells)?);
        Ok(())
    }

    pub(super) fn select(&mut self, frame: Rect) {
        self.finish_selecting();
        (self.present.selection, self.stamp) = (Some(frame), None);
    }

    pub(super) fn drop_selection(&mut self) {
        self.present.selection = None;
        self.finish_selecting();
    }

    pub(super) fn finish_selecting(&mut self) {
        if self.cursor_mode != CursorMode::Hidden {
            self.cursor_mode = CursorMode::Moving;
        }
    }

    pub(super) fn copy(&mut self) -> Result<(), EditorError> {
        let clip =
            Clip::cut_from(self.pattern(), self.selection().ok_or(EditorError::NoSelection)?);
        if clip.cells.is_empty() {
            return Err(EditorError::NoCells);
        }
        self.clipboard = Some(clip);
        self.finish_selecting();
        Ok(())
    }

    pub(super) fn erase(&mut self) -> Result<(), EditorError> {
        let frame = self.present.selection.clone().or_else(|| Some(self.cursor()?.rect()));
        self.edit(self.pattern().filled(&frame.ok_or(EditorError::NoSelection)?, 0), None);
        self.finish_selecting();
        Ok(())
    }

    pub(super) fn turn(&mut self, transform: Transform) -> Result<(), EditorError> {
        if let Some((phase, stamp)) = self.awaited_phase().zip(self.stamp.as_mut()) {
            stamp.turn(transform);
            // The runner may be running the unturned stamp, so it must start again.
            return if self.is_advancing() { self.go_to_phase(phase) } else { Ok(()) };
        }
        let before = self.present.selection.clone().or_else(|| self.pattern().bounds());
        let before = before.ok_or(EditorError::NoCells)?;
        let after = turned_frame(&before, transform);
        let cells = turned_cells(&self.pattern().cropped(&before), &before, &after, transform);
        let turned = within_edges(overlaid(&self.pattern().filled(&before, 0), &cells))?;
        if self.present.selection.is_some() && after != before {
            // Undo takes back the turn of the frame, even if the cells look the same.
            self.record_edit(turned, None);
        } else {
            self.edit(turned, None);
        }
        self.present.selection = self.present.selection.take().and(Some(after));
        self.finish_selecting();
        Ok(())
    }
}

/// The pattern, unless it has cells past the edge of its grid or otherwise does not suit its rule.
pub(super) fn within_edges(pattern: Pattern) -> Result<Pattern, EditorError> {
    pattern.checked().map_err(|error| match error {
        PatternError::OutsideGrid { .. } => EditorError::PastTheEdge,
        error => error.into(),
    })
}
