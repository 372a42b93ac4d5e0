//! What the page shows of a game: the picture of the board, and the figures beside it.

use lidka::Law;
use lidka::fate::Fate;
use lidka::picture::{self, Area, Pixel, Rgb, abbreviate};
use lidka_editor::{Editor, Point, Tool, board_name, rule_name};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::labels::{Label, Message};

/// Longer numbers are cut to three digits and a power of ten.
const MOST_DIGITS: usize = 15;

/// A choice of colours.
#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Dark,
    Light,
    Mono,
}

impl From<Theme> for picture::Theme {
    fn from(theme: Theme) -> Self {
        match theme {
            Theme::Dark => Self::Dark,
            Theme::Light => Self::Light,
            Theme::Mono => Self::Mono,
        }
    }
}

/// Left, top, width and height, in samples.
#[derive(Debug, Serialize, Tsify)]
pub struct Span(u32, u32, u32, u32);

impl From<Area> for Span {
    fn from(Area { columns, rows }: Area) -> Self {
        Self(columns.start, rows.start, columns.len() as u32, rows.len() as u32)
    }
}

/// The board, as one sample for each cell, or for each pixel once cells are smaller.
///
/// The point (`column`, `row`) lies at `origin + pitch * (column, row)` in the window, and for
/// hexagons a further `pitch * row / 2` to the left.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    columns: u32,
    rows: u32,
    pitch: u32,
    origin: [f64; 2],
    is_hexagonal: bool,
    /// Red, green, blue and opacity, in reading order. Dead cells are clear.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    rgba: Vec<u8>,
    /// CSS colours.
    ground: String,
    outside: String,
    line: String,
    /// The part that has cells.
    grid: Span,
    selection: Option<Span>,
    stamp: Option<Span>,
    cursor: Option<Span>,
    /// The boxes around what was found, each with its label and CSS colour.
    outlines: Vec<(Span, String, String)>,
    why: Option<Why>,
    labels: Vec<Label>,
    message: Option<Message>,
}

/// The fate of the cell that was asked about.
#[derive(Debug, Serialize, Tsify)]
pub struct Why {
    sentence: String,
    /// Which of Conway's four rules applies, such as `under-population`.
    law: Option<String>,
    cell: [u32; 2],
    /// Each neighbour's column and row, and whether it is alive.
    neighbours: Vec<(u32, u32, bool)>,
}

impl Scene {
    pub fn new(scene: lidka_editor::Scene, asked: Option<(Point, Fate)>) -> Self {
        let why = asked.and_then(|(cell, fate)| {
            let neighbours = fate.neighbours.iter().filter_map(|neighbour| {
                let (dx, dy) = neighbour.offset;
                let [column, row] = scene.sample_of(&Point { x: &cell.x + dx, y: &cell.y + dy })?;
                Some((column, row, neighbour.is_alive))
            });
            Some(Why {
                sentence: fate.to_string(),
                law: fate.law.map(|law: Law| <&str>::from(law).into()),
                cell: scene.sample_of(&cell)?,
                neighbours: neighbours.collect(),
            })
        });
        let ([columns, rows], ground) = (scene.size(), scene.palette.state(0));
        Self {
            columns,
            rows,
            pitch: scene.pitch,
            origin: scene.origin,
            is_hexagonal: scene.is_hexagonal,
            rgba: scene.rgba,
            ground: css(ground),
            outside: css(scene.palette.pixel(Pixel::Outside)),
            line: css(if scene.has_grid { scene.palette.grid_line() } else { ground }),
            grid: scene.grid.into(),
            selection: scene.selection.map(Span::from),
            stamp: scene.stamp.map(Span::from),
            cursor: scene.cursor.map(Span::from),
            outlines: (scene.outlines.into_iter())
                .map(|(area, label, colour)| (area.into(), label, css(colour)))
                .collect(),
            why,
            labels: scene.labels.into_iter().map(|label| Label::new(label, ground)).collect(),
            message: scene.message.map(Message::from),
        }
    }
}

/// The state of a game, with its numbers ready to show.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    generation: String,
    /// The live cells.
    population: String,
    /// The other cells, in a rule that keeps trails.
    trails: Option<String>,
    /// The generation that is being worked toward.
    goal: Option<String>,
    /// The exact rule string, with its grid.
    rule: String,
    /// Such as `Star Wars`.
    rule_name: String,
    /// Such as `Wrapped 60×30`.
    board_name: String,
    speed: String,
    scale: String,
    is_running: bool,
    is_following: bool,
    /// Whether cells are large enough to point at.
    can_draw: bool,
    has_selection: bool,
    has_stamp: bool,
    can_paste: bool,
    paste_mode: &'static str,
    /// Whether the stamp, or a part of the board, is being run by itself.
    is_advancing: bool,
    /// The place of the stamp, or else of the pointed cell and the selection.
    position: String,
    outlines_objects: bool,
    outlines_copies: bool,
    /// How many objects or copies there are.
    outline_summary: Option<String>,
    /// Whether the pattern was drawn or edited by the user.
    is_drawn: bool,
    drawing_state: u8,
}

impl Status {
    pub fn new(editor: &Editor) -> Self {
        let (pattern, (live, trails)) = (editor.pattern(), editor.live_cells_and_trails());
        Self {
            generation: abbreviate(pattern.generation(), MOST_DIGITS),
            population: abbreviate(&live, MOST_DIGITS),
            trails: trails.map(|trails| abbreviate(&trails, MOST_DIGITS)),
            goal: editor.goal().map(|goal| abbreviate(goal, MOST_DIGITS)),
            rule: pattern.rule().to_string(),
            rule_name: rule_name(pattern.rule()),
            board_name: board_name(pattern.rule().grid()),
            speed: editor.speed().to_string(),
            scale: editor.camera().viewport().scale.to_string(),
            is_running: editor.is_running(),
            is_following: editor.is_following(),
            can_draw: editor.camera().is_close_enough_to_draw(),
            has_selection: editor.selection().is_some(),
            has_stamp: editor.tool() == Tool::Stamp,
            can_paste: editor.clipboard().is_some(),
            paste_mode: editor.paste_mode().name(),
            is_advancing: editor.is_advancing(),
            position: editor.position(),
            outlines_objects: editor.outlines_objects(),
            outlines_copies: editor.outlines_copies(),
            outline_summary: editor.outline_summary(),
            is_drawn: editor.is_drawn(),
            drawing_state: editor.drawing_state(),
        }
    }
}

/// The population over the whole run.
#[derive(Debug, Serialize, Tsify)]
pub struct Graph {
    /// Each as a share of the width, by generation, and of the height, from no cells to the peak.
    points: Vec<[f32; 2]>,
    first: String,
    last: String,
    /// The peak, and whether every generation was counted.
    caption: String,
}

impl From<lidka_editor::Graph> for Graph {
    fn from(graph: lidka_editor::Graph) -> Self {
        let [first, last] = [&graph.first, &graph.last].map(|number| abbreviate(number, 9));
        Self { caption: graph.caption(), points: graph.points, first, last }
    }
}

pub fn css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
