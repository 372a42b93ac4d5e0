//! Draws the panels that open over the board.

use lidka::count::with_commas;
use lidka_editor::{BINDINGS, Camera, Editor, Section};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Row, Table, Wrap};
use tui_input::Input;

use super::board::BoardView;
use super::colours::{ALARM, ALIVE, Colours, MUTED, TEXT};
use super::{ZOOM_LIMITS, dots, key_hints, panel, wrapped};
use crate::console::printable;
use crate::game::dialog::{Dialog, Prompt, Question};
use crate::game::library::Library;

const PROMPT_WIDTH: u16 = 64;
const HELP_COLUMN: u16 = 38;
/// The columns that a panel's border and padding take.
const PANEL_EDGES: u16 = 4;

const MOUSE_HELP: [(&str, &str); 4] = [
    ("Drag", "draw, or erase"),
    ("Right drag", "select; click: an object"),
    ("Ctrl drag", "pan; or the middle button"),
    ("Wheel", "zoom"),
];

pub fn render(dialog: &mut Dialog, colours: Colours, frame: &mut Frame) {
    match dialog {
        Dialog::Prompt(prompt) => render_prompt(prompt, colours, frame),
        Dialog::Library(library) => render_library(library, colours, frame),
        Dialog::Help { scroll } => render_help(scroll, colours, frame),
        Dialog::Identity { title, answer, scroll } => {
            let text = answer.get().map_or("Looking…", String::as_str);
            render_identity(title, text, scroll, colours, frame);
        }
        Dialog::Unsaved { .. } => {
            let keys = [("y", "save"), ("n", "drop it"), ("Esc", "go back")];
            let text = Line::from("Save your drawing first?");
            render_text("Unsaved drawing", text, 0, &keys, colours, frame);
        }
        Dialog::Replace { name, .. } => {
            let keys = [("y", "replace"), ("n", "choose another name"), ("Esc", "cancel")];
            let text = Line::from(format!("{} exists. Replace it?", printable(name)));
            render_text("Save", text, 0, &keys, colours, frame);
        }
    }
}

fn centred(width: u16, height: u16, frame: &Frame) -> Rect {
    frame.area().centered(Constraint::Length(width), Constraint::Length(height))
}

/// Draws a panel with some text below `free_rows` rows, and returns those.
fn render_text(
    title: &str,
    text: Line,
    free_rows: u16,
    keys: &[(&str, &str)],
    colours: Colours,
    frame: &mut Frame,
) -> Rect {
    let width = PROMPT_WIDTH.min(frame.area().width);
    let (text, rows) = wrapped(text, width.saturating_sub(PANEL_EDGES));
    let height = free_rows + rows + 2;
    let inside =
        panel(title, key_hints(keys, colours), colours, centred(width, height, frame), frame);
    let [free, rest] =
        inside.layout(&Layout::vertical([Constraint::Length(free_rows), Constraint::Fill(1)]));
    frame.render_widget(text, rest);
    free
}

fn render_prompt(prompt: &Prompt, colours: Colours, frame: &mut Frame) {
    let (title, verb, advice) = match prompt.question {
        Question::Generation => {
            ("Go to generation", "go", "Such as 5206, 1,000,000, 1e12 or 2^40.")
        }
        Question::Cell => (
            "Go to a cell",
            "go",
            "Its column and row, such as 12, -40. A stamp's top-left corner goes there.",
        ),
        Question::Rule => (
            "Rule",
            "change",
            "Such as B36/S23, HighLife, Brian's Brain or WireWorld. The board stays, unless you \
             add :T80,40 for a torus of that size or :P0 for the infinite plane.",
        ),
        Question::Open => {
            ("Open", "open", "A pattern or .rule file, a name such as acorn, or an apgcode.")
        }
        Question::Save { .. } => {
            ("Save as", "save", "The extension picks the format: .rle, .mc, .cells or .lif.")
        }
    };
    let text = match &prompt.error {
        Some(error) => Line::styled(error, colours.text(ALARM).bold()),
        None => Line::styled(advice, colours.text(MUTED)),
    };
    let mut keys = vec![("Enter", verb), ("Esc", "cancel")];
    if prompt.input.value().is_empty() && !prompt.suggestion.is_empty() {
        keys.insert(0, ("Tab", "edit"));
    }
    let field = render_text(title, text, 2, &keys, colours, frame);
    render_field(&prompt.input, &prompt.suggestion, colours, field, frame);
}

fn render_field(input: &Input, placeholder: &str, colours: Colours, area: Rect, frame: &mut Frame) {
    let [marker, field] =
        area.layout(&Layout::horizontal([Constraint::Length(2), Constraint::Fill(1)]));
    let scroll = input.visual_scroll(field.width.saturating_sub(1).into());
    let text = match input.value() {
        "" => Line::styled(placeholder, colours.text(MUTED).italic()),
        typed => Line::from(typed),
    };
    frame.render_widget(Span::styled("›", colours.key()), marker);
    frame.render_widget(Paragraph::new(text).scroll((0, scroll as u16)), field);
    if !field.is_empty() {
        let column = input.visual_cursor().saturating_sub(scroll) as u16;
        frame.set_cursor_position((field.x + column, field.y));
    }
}

fn render_library(library: &mut Library, colours: Colours, frame: &mut Frame) {
    let keys =
        [("↑ ↓", "choose"), ("← →", "kind"), ("Enter", "stamp"), ("Tab", "open"), ("Esc", "close")];
    let inside =
        panel("Library", key_hints(&keys, colours), colours, centred(76, 22, frame), frame);
    let [left, right] = inside
        .layout(&Layout::horizontal([Constraint::Length(28), Constraint::Fill(1)]).spacing(2));
    let [search, kind, list] = left.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Length(2),
        Constraint::Fill(1),
    ]));
    render_field(&library.search, "name, kind, p30, author", colours, search, frame);
    let count = with_commas(library.matches.len());
    let heading = format!("  ← {} →  {count}", library.kind.unwrap_or("all kinds"));
    frame.render_widget(Line::styled(heading, colours.text(MUTED)), kind);
    let Some(chosen) = library.chosen() else {
        return frame.render_widget(Line::styled("Nothing matches.", colours.text(MUTED)), list);
    };
    let rows = library.matches.iter().map(|entry| Row::new([format!(" {}", entry.name())]));
    let table =
        Table::new(rows, [Constraint::Fill(1)]).row_highlight_style(colours.highlight(ALIVE));
    frame.render_stateful_widget(table, list, &mut library.list);

    let [preview, about] =
        right.layout(&Layout::vertical([Constraint::Fill(1), Constraint::Length(4)]).spacing(1));
    let (width, height) = dots(preview);
    if let Some(pattern) = &library.preview {
        let fitted = Editor::new(pattern.clone(), Camera::new(ZOOM_LIMITS, width, height));
        BoardView::of_editor(&fitted, colours).render(preview, frame.buffer_mut());
    }
    let name = Line::styled(chosen.name(), colours.text(TEXT).bold());
    let credit = Line::styled(chosen.credit().unwrap_or_default(), colours.text(MUTED));
    frame.render_widget(
        Paragraph::new(vec![name, chosen.description().into(), credit]).wrap(Wrap { trim: true }),
        about,
    );
}

fn render_help(scroll: &mut u16, colours: Colours, frame: &mut Frame) {
    let rows_of = |section: &Section| {
        let rows = section.bindings.iter().map(|binding| (binding.label, binding.description));
        help_section(section.title, rows, colours)
    };
    let sections = BINDINGS.iter().map(rows_of).chain([help_section("Mouse", MOUSE_HELP, colours)]);
    let sections: Vec<_> = sections.collect();
    let count = (frame.area().width.saturating_sub(PANEL_EDGES) / HELP_COLUMN).clamp(1, 2);
    let columns: Vec<_> = (sections.chunks(sections.len().div_ceil(count.into())))
        .map(|sections| sections.join(&Line::default()))
        .collect();

    let lines = columns.iter().map(Vec::len).max().unwrap_or(0) as u16;
    let width = count * HELP_COLUMN + PANEL_EDGES;
    let inside = scrolling_panel("Keys", width, lines, scroll, colours, frame);
    let areas = Layout::horizontal(vec![Constraint::Fill(1); count.into()]).split(inside);
    for (column, area) in columns.into_iter().zip(areas.iter()) {
        frame.render_widget(Paragraph::new(column).scroll((*scroll, 0)), *area);
    }
}

fn render_identity(title: &str, text: &str, scroll: &mut u16, colours: Colours, frame: &mut Frame) {
    let width = PROMPT_WIDTH.min(frame.area().width);
    let text = Paragraph::new(printable(text)).wrap(Wrap { trim: false });
    let lines =
        text.line_count(width.saturating_sub(PANEL_EDGES)).min(usize::from(u16::MAX / 2)) as u16;
    let inside = scrolling_panel(title, width, lines, scroll, colours, frame);
    frame.render_widget(text.scroll((*scroll, 0)), inside);
}

/// Draws an empty panel for some lines of text, keeps `scroll` within them, and returns the space inside.
fn scrolling_panel(
    title: &str,
    width: u16,
    lines: u16,
    scroll: &mut u16,
    colours: Colours,
    frame: &mut Frame,
) -> Rect {
    let area = centred(width, lines + 2, frame);
    let hidden = (lines + 2).saturating_sub(area.height);
    *scroll = hidden.min(*scroll);
    let keys = [("↑ ↓", "scroll"), ("Esc", "close")];
    panel(title, key_hints(&keys[usize::from(hidden == 0)..], colours), colours, area, frame)
}

fn help_section(
    title: &'static str,
    rows: impl IntoIterator<Item = (&'static str, &'static str)>,
    colours: Colours,
) -> Vec<Line<'static>> {
    let row = |(keys, meaning): (_, &'static str)| {
        Line::from(vec![Span::styled(format!("{keys:<12}"), colours.key()), meaning.into()])
    };
    [Line::styled(title, colours.text(ALIVE).bold())]
        .into_iter()
        .chain(rows.into_iter().map(row))
        .collect()
}
