//! The cursor, and drawing cells with it.

use lidka::Pattern;

use super::{Change, Direction, Editor};
use crate::point::Point;

/// What the cursor does as it moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum CursorMode {
    /// There is no cursor, and the arrows pan.
    Hidden,
    Moving,
    /// Leaves cells of this state.
    Pen(u8),
    /// Selects from this corner, until a move without Shift.
    Extending(Point),
    /// Selects from this corner, until told to stop.
    Marking(Point),
}

/// What the user is doing, for a front end's hints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Only looking.
    Look,
    /// Moving the cursor.
    Cursor,
    /// Drawing wherever the cursor goes.
    Pen,
    /// Making or holding a selection.
    Select,
    /// Holding a stamp.
    Stamp,
}

impl Editor {
    /// What the user is doing.
    pub fn tool(&self) -> Tool {
        match self.cursor_mode {
            _ if self.stamp.is_some() => Tool::Stamp,
            CursorMode::Pen(_) => Tool::Pen,
            _ if self.present.selection.is_some() => Tool::Select,
            CursorMode::Hidden => Tool::Look,
            _ => Tool::Cursor,
        }
    }

    /// The cursor's cell, if it shows.
    pub fn cursor(&self) -> Option<&Point> {
        (self.cursor_mode != CursorMode::Hidden && self.stamp.is_none()).then_some(&self.cursor)
    }

    /// The state that is drawn.
    pub fn drawing_state(&self) -> u8 {
        self.drawing_state
    }

    /// Chooses the state to draw: the nearest that the rule has, and never 0.
    pub fn set_drawing_state(&mut self, state: u8) {
        let last = u8::try_from(self.pattern().rule().states() - 1).unwrap_or(u8::MAX);
        self.drawing_state = state.clamp(1, last);
    }

    pub(super) fn cycle_state(&mut self, step: i32) {
        let live_states = i32::from(self.pattern().rule().states()) - 1;
        let index = (i32::from(self.drawing_state) - 1 + step).rem_euclid(live_states);
        self.drawing_state = index as u8 + 1;
        if let CursorMode::Pen(state @ 1..) = &mut self.cursor_mode {
            *state = self.drawing_state;
        }
    }

    /// Shows the cursor, in the middle of the window unless it is in view already.
    /// Says whether it was there to be seen before.
    pub(super) fn show_cursor(&mut self) -> bool {
        let was_in_view = self.bring_cursor_into_view();
        let was_hidden = self.cursor_mode == CursorMode::Hidden;
        if was_hidden {
            self.cursor_mode = CursorMode::Moving;
        }
        was_in_view && !was_hidden
    }

    /// Moves the cursor to the middle of the window, unless it is in view. Says whether it was.
    fn bring_cursor_into_view(&mut self) -> bool {
        self.pointer = None;
        let is_in_view = self.camera.shows(&self.cursor.rect());
        if !is_in_view {
            self.cursor = self.camera.cell_at(self.camera.middle());
        }
        is_in_view
    }

    pub(super) fn draw_at_cursor(&mut self) {
        self.pause();
        if self.show_cursor() {
            self.start_stroke();
        }
    }

    pub(super) fn toggle_pen(&mut self) {
        self.show_cursor();
        self.cursor_mode = match self.cursor_mode {
            CursorMode::Pen(_) => CursorMode::Moving,
            _ => CursorMode::Pen(self.start_stroke()),
        };
    }

    /// Draws the cursor's cell, or erases it if it is drawn already. Returns the state that it left.
    pub(super) fn start_stroke(&mut self) -> u8 {
        let here = self.pattern().get(self.cursor.x.clone(), self.cursor.y.clone());
        let state = if here == self.drawing_state { 0 } else { self.drawing_state };
        self.continuing.take_if(|change| *change == Change::Stroke);
        self.stroke_to(self.cursor.clone(), state);
        state
    }

    /// Moves the cursor, leaving a line of cells behind it wherever there is grid.
    pub(super) fn stroke_to(&mut self, end: Point, state: u8) {
        // The rule may have changed under a pen that is still down.
        let state = if state == 0 { 0 } else { self.drawing_state };
        let line = self.cursor.line_to(&end).filter(|cell| self.is_on_grid(cell));
        let drawn =
            line.fold(self.pattern().clone(), |cells, at| cells.with_cell(at.x, at.y, state));
        self.edit(drawn, Some(Change::Stroke));
        self.cursor = end;
    }

    pub(super) fn move_toward(&mut self, direction: Direction) {
        if matches!(self.cursor_mode, CursorMode::Extending(_)) {
            self.cursor_mode = CursorMode::Moving;
        }
        if self.cursor_mode == CursorMode::Hidden && self.stamp.is_none() {
            self.camera_mut().nudge(direction.signs());
        } else {
            self.move_cursor(direction);
        }
    }

    pub(super) fn move_cursor(&mut self, direction: Direction) {
        self.bring_cursor_into_view();
        self.pin_stamp(true);
        let ([across, down], stride) = (direction.signs(), self.camera.cursor_stride());
        let end = Point { x: &self.cursor.x + &stride * across, y: &self.cursor.y + stride * down };
        if self.is_on_grid(&self.cursor) && !self.is_on_grid(&end) {
            return;
        }
        match &self.cursor_mode {
            &CursorMode::Pen(state) if self.stamp.is_none() => self.stroke_to(end, state),
            CursorMode::Extending(corner) | CursorMode::Marking(corner) => {
                self.present.selection = Some(corner.rect().union(&end.rect()));
                self.cursor = end;
            }
            _ => self.cursor = end,
        }
        if !self.camera.shows(&self.cursor.rect()) {
            self.camera_mut().nudge(direction.signs());
        }
    }

    pub(super) fn is_on_grid(&self, cell: &Point) -> bool {
        // Past the range of `i64`, a cell is off any side that has an end.
        let [x, y] = [&cell.x, &cell.y].map(|place| i64::try_from(place).unwrap_or(i64::MAX));
        let is_within_limit =
            cell.x.bits().max(cell.y.bits()) <= Pattern::MAX_COORDINATE_LOG2.into();
        is_within_limit && self.pattern().rule().grid().contains(x, y)
    }

    pub(super) fn cancel(&mut self) {
        if !self.is_at_rest() && !self.is_running() {
            self.pause();
        } else if self.search().is_some() {
            self.stop_searching();
        } else if self.stamp.is_some() {
            self.drop_stamp();
        } else if self.present.selection.is_none() && self.outlines_copies() {
            self.outline(None);
        } else {
            let had_selection = self.present.selection.take().is_some();
            self.cursor_mode = match self.cursor_mode {
                CursorMode::Hidden => CursorMode::Hidden,
                CursorMode::Moving if !had_selection => CursorMode::Hidden,
                _ => CursorMode::Moving,
            };
        }
    }
}
