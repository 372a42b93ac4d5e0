//! Coordinates: saying where the user is pointing, and going to a cell.

use lidka::picture::abbreviate;
use lidka::{BigInt, Rect};

use super::drawing::CursorMode;
use super::{Editor, EditorError};
use crate::camera::FRACTION_BITS;
use crate::point::Point;

/// A longer side is cut to three digits and a power of ten.
const SIZE_DIGITS: usize = 7;

impl Editor {
    /// The cell under the pointer or the cursor, whichever moved last.
    pub fn pointed_cell(&self) -> Option<Point> {
        self.pointer.map(|pixel| self.camera.cell_at(pixel)).or_else(|| self.cursor().cloned())
    }

    /// The place of the stamp, or else of the pointed cell and the selection, such as `3×3 at (5, -2)`.
    pub fn position(&self) -> String {
        if let Some(stamp) = &self.stamp {
            let frame = describe(&stamp.frame(&self.cursor));
            return if stamp.phase > 0 { format!("{frame}, phase {}", stamp.phase) } else { frame };
        }
        let cell = self.pointed_cell().map(|cell| cell.to_string());
        Vec::from_iter(cell.into_iter().chain(self.selection().map(describe))).join(" · ")
    }

    /// Puts the stamp's top-left corner, or else the cursor, on a cell, and centres the window on it.
    ///
    /// # Errors
    /// If the cell is past the edge of the board.
    pub fn go_to_cell(&mut self, cell: Point) -> Result<(), EditorError> {
        if !self.is_on_grid(&cell) {
            return Err(EditorError::OffTheBoard(cell));
        }
        self.pointer = None;
        self.pin_stamp(true);
        if let Some(frame) = self.stamp_frame() {
            self.cursor.x += cell.x - frame.x;
            self.cursor.y += cell.y - frame.y;
        } else if let CursorMode::Marking(corner) = &self.cursor_mode {
            self.present.selection = Some(corner.rect().union(&cell.rect()));
            self.cursor = cell;
        } else {
            (self.cursor, self.cursor_mode) = (cell, CursorMode::Moving);
        }
        let Point { x, y } = self.cursor.clone();
        if self.camera.is_close_enough_to_draw() {
            let middle = |place: BigInt| (place * 2 + 1) << (FRACTION_BITS - 1);
            let (_, zoom) = self.camera.view();
            self.camera_mut().set_view([middle(x), middle(y)], zoom);
        } else {
            self.camera_mut().fit(&Point { x, y }.rect());
        }
        Ok(())
    }
}

fn describe(Rect { x, y, width, height }: &Rect) -> String {
    let [width, height] = [width, height].map(|side| abbreviate(side, SIZE_DIGITS));
    format!("{width}×{height} at {}", Point { x: x.clone(), y: y.clone() })
}
