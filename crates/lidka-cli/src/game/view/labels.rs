//! A script's labels and its message, as text over the board.

use lidka::picture::{Theme, mix};
use lidka_editor::Editor;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::colours::Colours;
use super::{DOTS_ACROSS, DOTS_DOWN, render_at_bottom};

/// A fainter label would hide cells and could not be read.
const FAINTEST: f64 = 0.2;

/// Letters have one size here, so a label that would cover another is left out.
pub fn render(editor: &Editor, colours: Colours, board: Rect, frame: &mut Frame) {
    let (background, mut taken) = (editor.palette(Theme::Dark).state(0), Vec::<Rect>::new());
    for label in editor.labels().iter().filter(|label| label.opacity >= FAINTEST) {
        let colour = mix(background, label.colour_on(background), 0.5 + label.opacity as f32 / 2.0);
        let style = Style::new().fg(colours.colour(colour)).bg(colours.colour(background));
        let lines = (0..).zip(label.text.lines()).filter_map(|(index, text)| {
            let line = Span::styled(text, style);
            let width = line.width() as f64;
            let left = label.position[0] / f64::from(DOTS_ACROSS) - width * label.alignment.share();
            let top = (label.position[1] / f64::from(DOTS_DOWN)).floor() + f64::from(index);
            let is_on_board = left + width > 0.0 && (0.0..f64::from(board.height)).contains(&top);
            // A line that is cut off on the left is moved in, since its start matters most.
            let area = Rect::new(left as u16, top as u16, width as u16, 1).intersection(board);
            is_on_board.then_some((line, area))
        });
        let lines = Vec::from_iter(lines);
        if !lines.iter().any(|(_, area)| taken.iter().any(|other| other.intersects(*area))) {
            for (line, area) in lines {
                frame.render_widget(line, area);
                taken.push(area);
            }
        }
    }
    if let Some(message) = editor.message() {
        let text = Line::from(message.replace('\n', " ")).centered();
        render_at_bottom(text, board.height / 2, colours, board, frame);
    }
}
