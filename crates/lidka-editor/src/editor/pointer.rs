//! A mouse, pen or finger. Positions are pixels of the window, and may lie outside it in a drag.

use super::drawing::CursorMode;
use super::{Editor, EditorError};
use crate::point::Point;

/// What a press of the pointer is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Places the stamp if one is held. Otherwise it draws, or erases if it starts on a drawn cell,
    /// or pans if cells are too small to pick out.
    Draw,
    /// Selects a rectangle or, if the pointer stays on one cell, the object there.
    Select,
    /// Drags the plane along.
    Pan,
}

#[derive(Clone, Debug)]
pub(super) enum Drag {
    Stroke { state: u8 },
    Select { corner: Point },
    Pan { pixel: [i64; 2] },
}

impl Editor {
    /// The pointer went down.
    ///
    /// # Errors
    /// If the stamp cannot be placed there.
    pub fn press(&mut self, pixel: [i64; 2], gesture: Gesture) -> Result<(), EditorError> {
        (self.drag, self.pointer) = (None, Some(pixel));
        let cell = self.camera.cell_at(pixel);
        self.drag = Some(match gesture {
            Gesture::Draw if self.is_stamp_pinned() => {
                if self.stamp_frame().is_some_and(|frame| frame.overlaps(&cell.rect())) {
                    return self.place_stamp();
                }
                self.move_pointer(pixel);
                return Ok(());
            }
            Gesture::Draw if self.stamp.is_some() => {
                self.cursor = cell;
                return self.place_stamp();
            }
            Gesture::Draw if self.camera.is_close_enough_to_draw() => {
                (self.cursor, self.cursor_mode) = (cell, CursorMode::Hidden);
                Drag::Stroke { state: self.start_stroke() }
            }
            Gesture::Select => {
                (self.cursor_mode, self.present.selection, self.stamp) =
                    (CursorMode::Hidden, None, None);
                Drag::Select { corner: cell }
            }
            Gesture::Draw | Gesture::Pan => Drag::Pan { pixel },
        });
        Ok(())
    }

    /// The pointer moved while it was up. A stamp follows, unless the keyboard put it where it is.
    /// A press then places it there, or takes it along again if that press is outside it.
    pub fn hover(&mut self, to: [i64; 2]) {
        if self.is_stamp_pinned() { self.pointer = Some(to) } else { self.move_pointer(to) }
    }

    /// The pointer moved while it was down. Any stamp follows.
    pub fn move_pointer(&mut self, to: [i64; 2]) {
        self.pointer = Some(to);
        let cell = self.camera.cell_at(to);
        match self.drag.clone() {
            Some(Drag::Stroke { state }) => self.stroke_to(cell, state),
            Some(Drag::Select { corner }) if corner == cell && self.present.selection.is_none() => {
            }
            Some(Drag::Select { corner }) => {
                self.present.selection = Some(corner.rect().union(&cell.rect()))
            }
            Some(Drag::Pan { pixel }) => {
                self.pan([pixel[0] - to[0], pixel[1] - to[1]]);
                self.drag = Some(Drag::Pan { pixel: to });
            }
            None if self.stamp.is_some() => {
                self.cursor = cell;
                self.pin_stamp(false);
            }
            None => {}
        }
    }

    /// The pointer came up.
    pub fn release(&mut self) {
        match self.drag.take() {
            // A stroke drops the selection only at its end, so that undo brings the selection back.
            Some(Drag::Stroke { .. }) => self.present.selection = None,
            // A click on nothing only drops the selection.
            Some(Drag::Select { corner }) if self.selection().is_none() => {
                _ = self.pick_object(&corner);
            }
            _ => {}
        }
    }
}
