//! A moving picture of one object, as SVG that needs no script.
//!
//! The frames lie side by side on a strip, which a style sheet pulls past the view one frame at a
//! time. The view follows whatever moves, so the object stays put and the grid slides by. After one
//! period both are back where they began, and the loop has no seam.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::analysis::cells::Cells;
use crate::analysis::census::finds::{Find, FindKind, LONGEST_RUN, MOST_ROWS};
use crate::analysis::geometry::Point;
use crate::analysis::stepper::Stepper;
use crate::picture::Palette;

/// A longer period is shown at even intervals, in as many frames as both limits allow.
const MOST_FRAMES: u64 = 180;
const MOST_CELLS_IN_ALL_FRAMES: u64 = 16_000;
const FEWEST_FRAMES: u64 = 16;
/// The least width of a view, so that a block is not blown up to fill it.
const NARROWEST_VIEW: f64 = 11.0;
/// The cells around an object, and around a gun or a puffer, where its output shows.
const MARGIN: f64 = 1.5;
const GROWTH_MARGIN: f64 = 14.0;
/// A gun or puffer runs at least this long first, so that its output fills the view.
const WARM_UP: u64 = 400;
/// The generations that are shown of growth that never comes back.
const GROWTH_SHOWN: u64 = 360;

type Place = [f64; 2];

/// The picture, or `None` if the object cannot be run or grows too large to draw.
pub(super) fn draw(
    cells: Cells,
    find: &Find,
    stepper: &Stepper,
    palette: &Palette,
) -> Option<String> {
    // Each row of hexagons lies half a cell to the left of the one above.
    let slant = if stepper.kernel.rule().is_hexagonal() { 0.5 } else { 0.0 };
    let place = |[x, y]: Point| [x as f64 - slant * y as f64, y as f64];
    let period = if find.kind == FindKind::LinearGrowth { GROWTH_SHOWN } else { find.period };
    let shift = place(find.cycle().shift);
    let camera = |time: u64| shift.map(|all| all * time as f64 / period as f64);

    let has_output = matches!(find.kind, FindKind::Gun | FindKind::Puffer);
    let mut view = View::around(cells.positions().map(place));
    let start = if has_output { WARM_UP.next_multiple_of(period.min(LONGEST_RUN)) } else { 0 };
    let frames = frames(cells, start, period, stepper)?;
    if has_output {
        view.widen(GROWTH_MARGIN);
    } else {
        let followed = frames.iter().flat_map(|(time, cells)| {
            let [left, top] = camera(*time);
            cells.positions().map(place).map(move |[x, y]| [x - left, y - top])
        });
        view = View::around(followed);
        view.widen(MARGIN);
    }
    let ([left, top], side) = view.square();
    let travel = shift[0].abs().max(shift[1].abs());
    let spacing = (side + 2.0 * travel).ceil() + 8.0;

    let mut paths = BTreeMap::<u8, Path>::new();
    let origin = camera(start);
    for (index, (time, cells)) in frames.iter().enumerate() {
        // The view moves on while a frame shows, so a little more is drawn than fits.
        let (corner, slack) = (camera(*time), 2.0 + travel / frames.len() as f64);
        let is_seen = |at: Place| {
            let mut offsets = [at[0] - corner[0] - left, at[1] - corner[1] - top].into_iter();
            offsets.all(|offset| (-slack..side + slack).contains(&offset))
        };
        for at in cells.positions().filter(|&at| is_seen(place(at))) {
            let [x, y] = place(at);
            let on_strip = [x - origin[0] + index as f64 * spacing, y - origin[1]];
            paths.entry(cells.state(at)).or_default().add(on_strip);
        }
    }

    let count = frames.len();
    let seconds = count as f64 * (0.9 / (count as f64).sqrt()).clamp(0.06, 0.45);
    // A frame is centred halfway through its time on show.
    let [left, top] = [left - shift[0] / 2.0 / count as f64, top - shift[1] / 2.0 / count as f64];
    let mut svg =
        format!("<svg viewBox=\"{left:.2} {top:.2} {side:.2} {side:.2}\" aria-hidden=\"true\"");
    if count > 1 || travel > 0.0 {
        let (length, [dx, dy]) = (count as f64 * spacing, shift);
        _ = write!(
            svg,
            " class=\"moving\" style=\"--t:{seconds:.2}s;--n:{count};--l:{}px;--x:{}px;--y:{}px\"",
            -length,
            0.0 - dx,
            0.0 - dy
        );
    }
    svg += "><g class=\"view\">";
    if slant == 0.0 && side < 80.0 {
        let (x, y, side) = (left - travel - 1.0, top - travel - 1.0, side + 2.0 * travel + 2.0);
        _ = write!(
            svg,
            "<rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{side:.0}\" height=\"{side:.0}\"/>"
        );
    }
    svg += if slant == 0.0 { "<g class=\"strip\">" } else { "<g class=\"strip round\">" };
    for (state, path) in paths {
        let [red, green, blue] = palette.state(state);
        _ = write!(
            svg,
            "<path stroke=\"#{red:02x}{green:02x}{blue:02x}\" d=\"{}\"/>",
            path.finish()
        );
    }
    Some(svg + "</g></g></svg>")
}

/// Some generations of one period from `start`, each with its time.
fn frames(cells: Cells, start: u64, period: u64, stepper: &Stepper) -> Option<Vec<(u64, Cells)>> {
    let affordable =
        (MOST_CELLS_IN_ALL_FRAMES / cells.population().max(1)).clamp(FEWEST_FRAMES, MOST_FRAMES);
    // Where the background blinks, only the generations in which it is dead are shown.
    let steps = (period.min(LONGEST_RUN) / stepper.period_unit).max(1);
    let count = steps.min(affordable);
    let mut evolution = stepper.start(cells, 0);
    let frame = |index: u64| {
        let time = start + index * steps / count * stepper.period_unit;
        while (evolution.time as u64) < time {
            evolution.step().ok().filter(|()| evolution.cells.0.len() <= MOST_ROWS)?;
        }
        Some((time, evolution.cells.clone()))
    };
    (0..count).map(frame).collect()
}

/// The least and greatest corners of what is shown.
struct View([Place; 2]);

impl View {
    fn around(cells: impl Iterator<Item = Place>) -> Self {
        let boxes = cells.map(|[x, y]| [[x, y], [x + 1.0, y + 1.0]]);
        let both = |[low, high]: [Place; 2], [first, last]: [Place; 2]| {
            [
                [0, 1].map(|axis| low[axis].min(first[axis])),
                [0, 1].map(|axis| high[axis].max(last[axis])),
            ]
        };
        Self(boxes.reduce(both).unwrap_or_default())
    }

    fn widen(&mut self, margin: f64) {
        self.0 = [self.0[0].map(|at| at - margin), self.0[1].map(|at| at + margin)];
    }

    /// The corner and the side of a square with the same centre.
    fn square(&self) -> (Place, f64) {
        let [low, high] = self.0;
        let side = (high[0] - low[0]).max(high[1] - low[1]).max(NARROWEST_VIEW);
        ([0, 1].map(|axis| (low[axis] + high[axis] - side) / 2.0), side)
    }
}

/// Runs of cells as strokes, which the style sheet cuts into one dash for each cell.
#[derive(Default)]
struct Path {
    text: String,
    /// Where the last stroke ends, and how many cells long it is.
    end: Place,
    length: u32,
}

impl Path {
    fn add(&mut self, at @ [x, y]: Place) {
        if at != self.end || self.length == 0 {
            self.end_stroke();
            _ = write!(self.text, "m{} {}", x - self.end[0], y - self.end[1]);
        }
        (self.end, self.length) = ([x + 1.0, y], self.length + 1);
    }

    fn end_stroke(&mut self) {
        if let length @ 1.. = std::mem::take(&mut self.length) {
            _ = write!(self.text, "h{length}");
        }
    }

    fn finish(mut self) -> String {
        self.end_stroke();
        self.text.replace(" -", "-")
    }
}
