//! The objects or copies that were found. A character is too coarse for a line, so each box is tinted.

use lidka::picture::{Area, Rgb, Viewport};
use lidka_editor::Editor;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::colours::Colours;
use super::{DOTS_ACROSS, DOTS_DOWN};

/// The colour of the outline, if any, that each dot of the board is in.
#[derive(Default)]
pub struct Tints {
    width: u32,
    /// In reading order. It is empty if there are no outlines.
    dots: Vec<Option<Rgb>>,
}

impl Tints {
    pub fn of(editor: &Editor, viewport: &Viewport) -> Self {
        let (width, mut dots) = (viewport.width, Vec::new());
        for (Area { columns, rows }, outline) in editor.outlines_in(viewport) {
            dots.resize(width as usize * viewport.height as usize, None);
            for y in rows {
                let [start, end] = [columns.start, columns.end].map(|x| (y * width + x) as usize);
                dots[start..end].fill(Some(outline.colour));
            }
        }
        Self { width, dots }
    }

    pub fn get(&self, x: u32, y: u32) -> Option<Rgb> {
        *self.dots.get((y * self.width + x) as usize)?
    }
}

/// Writes each name over its box, wherever that hides no cell and no other name.
pub fn render_names(editor: &Editor, colours: Colours, board: Rect, buffer: &mut Buffer) {
    let viewport = editor.camera().viewport();
    for (Area { columns, rows }, outline) in editor.outlines_in(&viewport) {
        let Some(row) = (rows.start / DOTS_DOWN).checked_sub(1) else { continue };
        let name = Span::styled(&outline.label, colours.text(outline.colour));
        let column = columns.start / DOTS_ACROSS;
        let place =
            Rect::new(board.x + column as u16, board.y + row as u16, name.width() as u16, 1);
        let with_gaps = Rect { x: place.x.saturating_sub(1), width: place.width + 2, ..place };
        let is_free = |at: Position| matches!(buffer[at].symbol(), " " | "·");
        if place.right() <= board.right() && with_gaps.intersection(board).positions().all(is_free)
        {
            name.render(place, buffer);
        }
    }
}
