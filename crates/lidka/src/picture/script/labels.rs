//! Which of a script's labels show in a window, and where.

use super::{Script, View};
use crate::pattern::Pattern;
use crate::picture::{Alignment, Label, Rgb, Viewport};

/// More at once could not be read, and would slow every frame.
const MOST_LABELS_SHOWN: usize = 200;
/// By default a label shows from `zoom / ZOOM_REACH` to `zoom * ZOOM_REACH`, where `zoom` is its
/// own.
const ZOOM_REACH: f64 = 4.0;
/// A label fades over this share of each end of its range of zooms, and of its distance.
const FADING_SHARE: f64 = 0.25;
/// In characters.
pub(super) const LONGEST_TEXT: usize = 500;
/// In pixels.
const LARGEST_TEXT: f64 = 512.0;

/// The view and the size of a player's window, in which labels are placed.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    /// In the window's own pixels.
    pub(super) view: View,
    pub(super) size: [u32; 2],
    pub(super) is_slanted: bool,
    /// The zoom on the script's stage that this stands for.
    pub(super) stage_zoom: f64,
}

impl Window {
    /// A viewport, [slanted](crate::picture::HexLayout) or not. Labels come and go by `stage_zoom`,
    /// which is the script's own zoom while it has the camera.
    pub fn of(viewport: &Viewport, is_slanted: bool, stage_zoom: f64) -> Self {
        let size = [viewport.width, viewport.height];
        Self { view: View::of(viewport), size, is_slanted, stage_zoom }
    }
}

#[derive(Clone, Debug)]
pub(super) struct ScriptLabel {
    pub text: String,
    pub cell: [f64; 2],
    /// The zoom at which the text has its stated size.
    pub zoom: f64,
    /// Whether it stays put while the camera tracks.
    pub is_fixed: bool,
    pub style: LabelStyle,
}

/// What the commands before a label have set.
#[derive(Clone, Debug)]
pub(super) struct LabelStyle {
    pub size: f64,
    pub is_size_fixed: bool,
    pub colour: Option<Rgb>,
    pub opacity: f64,
    pub angle: f64,
    pub alignment: Alignment,
    pub has_shadow: bool,
    /// The first and the last generation, and how many it takes to fade in and out.
    pub generations: Option<[u64; 3]>,
    pub zooms: Option<[f64; 2]>,
    /// The furthest from the middle of the view, in cells.
    pub distance: Option<f64>,
    /// In cells a generation.
    pub velocity: [f64; 2],
}

impl Default for LabelStyle {
    fn default() -> Self {
        Self {
            size: 18.0,
            is_size_fixed: false,
            colour: None,
            opacity: 1.0,
            angle: 0.0,
            alignment: Alignment::Centre,
            has_shadow: true,
            generations: None,
            zooms: None,
            distance: None,
            velocity: [0.0; 2],
        }
    }
}

impl ScriptLabel {
    pub fn forget_colour(&mut self) {
        self.style.colour = None;
    }

    /// From 0 to 1, at a distance in cells from the middle of the view.
    fn opacity(&self, elapsed: u64, zoom: f64, distance: f64) -> f64 {
        let style = &self.style;
        let faded = |margin: f64| (margin / FADING_SHARE).clamp(0.0, 1.0);
        let [furthest, closest] =
            style.zooms.unwrap_or([self.zoom / ZOOM_REACH, self.zoom * ZOOM_REACH]);
        let along = (zoom / furthest).ln() / (closest / furthest).ln();
        let by_time = style.generations.map_or(1.0, |[first, last, fade]| {
            let margin = elapsed.checked_sub(first).min(last.checked_sub(elapsed));
            margin.map_or(0.0, |margin| ((margin + 1) as f64 / fade.max(1) as f64).min(1.0))
        });
        let by_distance = style.distance.map_or(1.0, |most| faded(1.0 - distance / most));
        style.opacity * faded(along.min(1.0 - along)) * by_time * by_distance
    }
}

impl Script {
    /// The labels that show in a window on `cells`, a generation of the script's pattern.
    pub fn labels(&self, cells: &Pattern, window: &Window) -> Vec<Label> {
        let elapsed = self.elapsed(cells.generation());
        let placed = self.labels.iter().filter_map(|label| self.placed(label, elapsed, window));
        let filled_in =
            |label: Label| Label { text: filled_in(&label.text, cells, elapsed), ..label };
        placed.take(MOST_LABELS_SHOWN).map(filled_in).collect()
    }

    fn placed(&self, label: &ScriptLabel, elapsed: u64, window: &Window) -> Option<Label> {
        let (style, View { centre, zoom }) = (&label.style, window.view);
        let age = elapsed.saturating_sub(style.generations.map_or(0, |[first, ..]| first)) as f64;
        let tracked = if label.is_fixed { [0.0; 2] } else { self.tracked_distance(elapsed) };
        let [across, down] = [0, 1].map(|axis| {
            label.cell[axis] + 0.5 + tracked[axis] + style.velocity[axis] * age - centre[axis]
        });
        let opacity =
            label.opacity(elapsed, window.stage_zoom, (across * across + down * down).sqrt());
        let size = match style.is_size_fixed {
            true => style.size * self.scale_in(window.size),
            false => style.size * zoom / label.zoom,
        };
        let size = size.min(LARGEST_TEXT);
        let offset = [if window.is_slanted { across - down / 2.0 } else { across }, down];
        let half = window.size.map(|side| f64::from(side) / 2.0);
        let reach = size * label.text.len() as f64;
        let is_near = |axis: usize| (offset[axis] * zoom).abs() < half[axis] + reach;
        (opacity > 0.01 && is_near(0) && is_near(1)).then(|| Label {
            text: label.text.clone(),
            position: [0, 1].map(|axis| half[axis] + offset[axis] * zoom),
            size,
            colour: style.colour,
            opacity,
            angle: style.angle,
            alignment: style.alignment,
            has_shadow: style.has_shadow,
        })
    }
}

/// A text with the figures and names that `#G` and the like stand for.
pub(super) fn filled_in(text: &str, cells: &Pattern, elapsed: u64) -> String {
    let note =
        |note: &Option<String>| note.iter().flat_map(|it| it.chars()).take(LONGEST_TEXT).collect();
    let (mut filled, mut rest) = (String::new(), text);
    // No character takes more than four bytes.
    while let Some((before, after)) =
        rest.split_once('#').filter(|_| filled.len() < 4 * LONGEST_TEXT)
    {
        let value = match after.bytes().next() {
            Some(b'G') => Some(elapsed.to_string()),
            Some(b'I') => Some(cells.generation().to_string()),
            Some(b'P') => Some(cells.population().to_string()),
            Some(b'R') => Some(cells.rule().to_string()),
            Some(b'N') => Some(note(&cells.notes().name)),
            Some(b'O') => Some(note(&cells.notes().author)),
            Some(b'#') => Some("#".into()),
            _ => None,
        };
        rest = &after[usize::from(value.is_some())..];
        filled.extend([before, value.as_deref().unwrap_or("#")]);
    }
    let symbols = filled.chars().chain(rest.chars()).take(LONGEST_TEXT);
    symbols.map(|symbol| if symbol.is_control() && symbol != '\n' { ' ' } else { symbol }).collect()
}
