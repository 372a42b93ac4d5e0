//! The two lines under the board: how things stand, and what to press next.

use lidka::BigUint;
use lidka::picture::{Theme, abbreviate};
use lidka_editor::{Editor, PasteMode, Tool, board_name, rule_name};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::colours::{ACCENT, ALARM, ALIVE, BAR, Colours, MUTED, PANEL, SELECTION, TEXT};
use super::{graph, key_hints, render_at_bottom};
use crate::game::{Game, Notice};

const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
/// A longer rule, such as a MAP, is cut short.
const LONGEST_RULE: usize = 28;

pub fn render_status(game: &Game, area: Rect, frame: &mut Frame) {
    let width = usize::from(area.width);
    let wordings = [
        ("Generation", "Population", 24),
        ("Generation", "Population", 13),
        ("Gen", "Pop", 13),
        ("Gen", "Pop", 6),
    ];
    let (live, trails) = game.editor.live_cells_and_trails();
    let lines = wordings.map(|(generation, population, digits)| {
        let population = if trails.is_some() { "Live" } else { population };
        main_figures(&game.editor, &live, game.colours, (generation, population, digits))
    });
    let fitting = lines.iter().position(|line| line.width() <= width).unwrap_or(lines.len() - 1);
    let line = lines[fitting].clone();

    let mut aside = Line::default();
    for span in details(game, trails) {
        if line.width() + aside.width() + span.width() + 2 <= width {
            aside.spans.splice(0..0, [" ".into(), span, " ".into()]);
        }
    }
    frame.render_widget(line.style(game.colours.fill(BAR)), area);
    frame.render_widget(aside.right_aligned(), area);
}

fn main_figures(
    editor: &Editor,
    live: &BigUint,
    colours: Colours,
    wording: (&str, &str, usize),
) -> Line<'static> {
    let (generation, population, digits) = wording;
    let pattern = editor.pattern();
    let (mode, colour) = if editor.is_running() { ("Running", ALIVE) } else { ("Paused", ACCENT) };
    let label = |text: &str| Span::styled(format!("  {text} "), colours.text(MUTED));
    let value =
        |number: &BigUint| Span::styled(abbreviate(number, digits), colours.text(TEXT).bold());
    let mut rule = rule_name(pattern.rule());
    if let Some((end, _)) = rule.char_indices().nth(LONGEST_RULE) {
        rule.replace_range(end.., "…");
    }
    Line::from(vec![
        Span::styled(format!(" {mode:<7} "), colours.highlight(colour)),
        label(generation),
        value(pattern.generation()),
        label(population),
        value(live),
        format!("  {rule}  {} ", editor.speed()).into(),
    ])
}

/// What else to show if there is room, the most useful first.
fn details(game: &Game, trails: Option<BigUint>) -> impl Iterator<Item = Span<'static>> {
    let (editor, colours) = (&game.editor, game.colours);
    let (rule, state) = (editor.pattern().rule(), editor.drawing_state());
    let muted = |text: String| Span::styled(text, colours.text(MUTED));
    let swatch = || colours.text(editor.palette(Theme::Dark).state(state));
    let details = [
        rule.grid().is_bounded().then(|| board_name(rule.grid()).into()),
        trails.map(|trails| muted(format!("Trails {}", abbreviate(&trails, 13)))),
        (rule.states() > 2).then(|| Span::styled(format!("██ state {state}"), swatch())),
        editor.is_following().then(|| Span::styled("following", colours.text(SELECTION))),
        Some(muted(editor.camera().viewport().scale.to_string())),
        graph::sparkline(editor, 8).map(|bars| Span::styled(bars, colours.text(ALIVE))),
        editor.pattern().notes().name.clone().map(muted),
        editor.has_unsaved_drawing().then(|| Span::styled("unsaved", colours.text(ACCENT))),
    ];
    details.into_iter().flatten()
}

pub fn render_hints(game: &Game, board: Rect, area: Rect, frame: &mut Frame) {
    let colours = game.colours;
    let line = match (&game.notice, game.slow_work()) {
        (Some(Notice::Note(text)), _) => Line::from(format!(" {text}")),
        (Some(Notice::Error(text)), _) => {
            Line::styled(format!(" {text}"), colours.text(ALARM).bold())
        }
        (None, Some((description, elapsed))) => {
            let spinner = SPINNER[(elapsed.as_millis() / 100) as usize % SPINNER.len()];
            let mut line =
                Line::from(format!(" {spinner} {description}… {} s ", elapsed.as_secs()));
            let key = if game.editor.is_running() { "Enter" } else { "Esc" };
            line.extend(key_hints(&[(key, "stop")], colours));
            line
        }
        (None, None) if game.dialog.is_some() => Line::default(),
        (None, None) => tool_hints(&game.editor, colours, area.width.into()),
    };
    if game.notice.is_some() && (line.width() > area.width.into() || area.is_empty()) {
        // A message that its line cannot hold covers the bottom of the board instead.
        render_at_bottom(line, board.height, colours, board, frame);
        frame.buffer_mut().set_style(area, colours.fill(PANEL));
    } else {
        frame.render_widget(Paragraph::new(line).style(colours.fill(PANEL)), area);
    }
}

/// The keys that matter now, as many as fit, and always the one for help.
fn tool_hints(editor: &Editor, colours: Colours, width: usize) -> Line<'static> {
    let run = ("Enter", if editor.is_running() { "pause" } else { "run" });
    #[rustfmt::skip]
    let mut hints = match editor.tool() {
        Tool::Look if editor.is_running() => vec![
            run, ("+ -", "speed"), ("n", "random"), ("d", "draw"), ("l", "library"), ("q", "quit"),
            ("[ ]", "zoom"), ("t", "follow"), ("p", "graph"),
        ],
        Tool::Look => vec![
            run, ("Space", "step"), ("[ ]", "zoom"), ("d", "draw"), ("l", "library"), ("q", "quit"),
            ("s", "save"), ("u", "undo"), ("f", "fit"), ("g", "go to"), ("n", "random"), ("i", "identify"),
            ("O", "objects"),
        ],
        Tool::Cursor => vec![
            ("Arrows", "move"), ("d", "flip cell"), run, ("Esc", "done"), ("D", "pen"), ("m", "select"),
            ("k", "object"), ("u", "undo"),
        ],
        Tool::Pen => vec![("Arrows", "draw"), ("D", "lift the pen"), ("u", "undo"), run],
        Tool::Select => vec![
            ("c", "copy"), ("V", "move"), ("e", "erase"), ("j", "advance"), ("Esc", "done"),
            ("< >", "rotate"), ("x y", "flip"), ("/", "find"), ("X", "cut"), ("i", "identify"),
        ],
        Tool::Stamp => vec![
            ("Enter", "place"), ("< > x y", "turn"), ("j J", "phase"), ("Esc", "drop"),
            ("Arrows", "move"), ("G", "go to"),
        ],
    };
    if editor.tool() == Tool::Stamp {
        // A mode that erases cells must not be the hint that is left out.
        let rank = if editor.paste_mode() == PasteMode::Or { hints.len() } else { 1 };
        hints.insert(rank, ("M", editor.paste_mode().name()));
    }
    let found = editor.outline_summary().filter(|_| editor.tool() != Tool::Stamp);
    let about = [found.unwrap_or_default(), editor.position()].join("  ");
    loop {
        let mut line = key_hints(&[&hints[..], &[("?", "help")]].concat(), colours);
        line.push_span(format!(" {}", about.trim()));
        if line.width() <= width || hints.pop().is_none() {
            return line;
        }
    }
}
