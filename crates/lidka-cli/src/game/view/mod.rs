//! The screen: the board, two lines under it, and whatever panel is open.

mod board;
mod colours;
mod dialogs;
mod graph;
mod labels;
mod outlines;
mod status;

use lidka_editor::ZoomLimits;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};

use self::board::BoardView;
pub use self::colours::Colours;
use super::Game;

/// The braille dots in a character, which are the pixels of the game's camera.
pub const DOTS_ACROSS: u32 = 2;
pub const DOTS_DOWN: u32 = 4;

/// Fitting zooms in until a cell is two characters wide. A mouse can draw cells as small as half blocks.
pub const ZOOM_LIMITS: ZoomLimits =
    ZoomLimits { closest_zoom: 4, closest_fit: 2, furthest_drawing: 1, alignment: DOTS_DOWN };

/// The board, the status line and the line of hints. A short window drops the hints, then the status.
fn layout(screen: Rect) -> [Rect; 3] {
    let [status, hints] = [2, 6].map(|least| Constraint::Length((screen.height >= least).into()));
    Layout::vertical([Constraint::Fill(1), status, hints]).areas(screen)
}

/// The size in dots of the board in a window of this many columns and rows.
pub fn board_size((columns, rows): (u16, u16)) -> (u32, u32) {
    dots(layout(Rect::new(0, 0, columns, rows))[0])
}

fn dots(area: Rect) -> (u32, u32) {
    (u32::from(area.width) * DOTS_ACROSS, u32::from(area.height) * DOTS_DOWN)
}

impl Game {
    pub(super) fn render(&mut self, frame: &mut Frame) {
        let [board, status, hints] = layout(frame.area());
        let (width, height) = dots(board);
        self.editor.resize(width, height);
        BoardView::of_editor(&self.editor, self.colours)
            .dimmed(self.dialog.is_some())
            .render(board, frame.buffer_mut());
        if self.dialog.is_none() {
            outlines::render_names(&self.editor, self.colours, board, frame.buffer_mut());
            labels::render(&self.editor, self.colours, board, frame);
        }
        graph::render(&self.editor, self.colours, board, frame);
        status::render_status(self, status, frame);
        status::render_hints(self, board, hints, frame);
        if let Some(dialog) = &mut self.dialog {
            dialogs::render(dialog, self.colours, frame);
        }
    }
}

/// Draws an empty panel, and returns the space inside it.
fn panel(title: &str, footer: Line, colours: Colours, area: Rect, frame: &mut Frame) -> Rect {
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(colours.text(colours::MUTED))
        .style(colours.fill(colours::PANEL))
        .padding(Padding::horizontal(1))
        .title(Span::styled(format!(" {title} "), colours.text(colours::TEXT).bold()))
        .title_bottom(footer.right_aligned());
    let inside = block.inner(area);
    frame.render_widget(Clear, area);
    frame.render_widget(block, area);
    inside
}

/// A text broken into lines of some width, and the number of them.
fn wrapped(text: Line<'_>, width: u16) -> (Paragraph<'_>, u16) {
    let paragraph = Paragraph::new(text).wrap(Wrap { trim: false });
    let rows = u8::try_from(paragraph.line_count(width)).unwrap_or(u8::MAX);
    (paragraph, rows.into())
}

/// Covers the bottom of the board with some text, in at most `most_rows` rows.
fn render_at_bottom(text: Line, most_rows: u16, colours: Colours, board: Rect, frame: &mut Frame) {
    let (text, rows) = wrapped(text, board.width);
    let height = rows.min(most_rows);
    let area = Rect { y: board.bottom() - height, height, ..board };
    frame.render_widget(Clear, area);
    frame.render_widget(text.style(colours.fill(colours::PANEL)), area);
}

/// Keys, each with a word or two on what it does.
fn key_hints<'a>(hints: &[(&'a str, &'a str)], colours: Colours) -> Line<'a> {
    let spans = hints.iter().flat_map(|&(key, meaning)| {
        let meaning = Span::styled(format!(" {meaning} "), colours.text(colours::MUTED));
        [" ".into(), Span::styled(key, colours.key()), meaning]
    });
    spans.collect()
}
