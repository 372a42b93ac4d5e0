//! An object's apgcode: the shortest code of any phase in any orientation, and the first of those.

use crate::analysis::budget::Result;
use crate::analysis::cells::Cells;
use crate::analysis::stepper::{Cycle, Stepper};
use crate::format::apgcode::{self, layers_of};
use crate::pattern::Transform;

/// Catagolue spells out no object with a larger box (margin included) or a longer code.
const LARGEST_CODED_AREA: i64 = 40_000;
const LONGEST_CODE: usize = 1280;
/// The cells in the column that one symbol of a code stands for.
const SYMBOL_HEIGHT: usize = 5;

pub(crate) fn of(cells: &Cells, cycle: Cycle, stepper: &Stepper) -> Result<String> {
    let mut code = ShortestCode::default();
    stepper.for_even_phases(cells, cycle, |phase| {
        code.consider(phase, phase.population(), stepper);
    })?;
    Ok(code.finish(cycle, cells.population()))
}

/// Finds an apgcode from the even phases, one at a time.
#[derive(Default)]
pub(crate) struct ShortestCode {
    best: Option<String>,
    /// The rows and the columns of the latest phase. Cells 64 apart share a bit.
    lines: [Vec<u64>; 2],
}

impl ShortestCode {
    /// Returns the number of cells that had to be encoded.
    pub fn consider(&mut self, phase: &Cells, population: u64, stepper: &Stepper) -> u64 {
        let longest = self.best.as_ref().map_or(LONGEST_CODE, String::len);
        if population > (longest * SYMBOL_HEIGHT) as u64 {
            return 0;
        }
        let [[left, top], [right, bottom]] = phase.bounds();
        let (width, height) = (right - left + 1, bottom - top + 1);
        // There is a `z` between every two strips, whichever way the phase is turned.
        let shortest = (population as usize).div_ceil(SYMBOL_HEIGHT)
            + (width.min(height) as usize - 1) / SYMBOL_HEIGHT;
        if shortest > longest || (width + 2).saturating_mul(height + 2) > LARGEST_CODED_AREA {
            return 0;
        }
        for (lines, count) in self.lines.iter_mut().zip([height, width]) {
            lines.clear();
            lines.resize(count as usize, 0);
        }
        let [rows, columns] = &mut self.lines;
        phase.positions().for_each(|[x, y]| {
            let (x, y) = ((x - left) as usize, (y - top) as usize);
            rows[y] |= 1 << (x % 64);
            columns[x] |= 1 << (y % 64);
        });
        let (states, mut encoded) = (stepper.kernel.rule().states(), 0);
        for &orientation in &stepper.symmetries {
            if states > 2 || self.may_improve(orientation) {
                let layers = |at| if states > 2 { layers_of(phase.state(at), states) } else { 1 };
                let cells: Vec<_> =
                    phase.positions().map(|at| (at[0], at[1], layers(at))).collect();
                let code = apgcode::canonical([&cells[..]], &[orientation]);
                encoded += population;
                let is_better = |best: &String| (code.len(), &code) < (best.len(), best);
                if self.best.as_ref().map_or(code.len() <= LONGEST_CODE, is_better) {
                    self.best = Some(code);
                }
            }
        }
        encoded
    }

    /// False if the latest phase, of two states and turned this way, certainly has no better code than the best. This
    /// is far cheaper than finding its code, and rules out nearly every phase of a long period.
    fn may_improve(&self, orientation: Transform) -> bool {
        let Some(best) = &self.best else { return true };
        let (swap, mirror_x, mirror_y) = orientation.steps();
        let (rows, columns) = (&self.lines[usize::from(swap)], &self.lines[usize::from(!swap)]);
        // A strip takes a symbol for each live column, one or more for the gap before it, and a `z`.
        let strip_length = |strip: &[u64]| {
            let live = strip.iter().fold(0, |live, row| live | row);
            let gaps = if mirror_x { live << 1 & !(1 << (columns.len() % 64)) } else { live >> 1 };
            (live | gaps).count_ones() as usize + 1
        };
        let shortest = if mirror_y {
            rows.rchunks(SYMBOL_HEIGHT).map(strip_length).sum::<usize>() - 1
        } else {
            rows.chunks(SYMBOL_HEIGHT).map(strip_length).sum::<usize>() - 1
        };
        if shortest != best.len() || rows.len() > 64 {
            return shortest <= best.len();
        }
        // At best it is as short, so it must come first. Its first symbols are known up to a gap.
        for (x, symbol) in best.chars().take(columns.len()).enumerate() {
            let column = columns[if mirror_x { columns.len() - 1 - x } else { x }];
            let column = if mirror_y { column.reverse_bits() >> (64 - rows.len()) } else { column };
            match char::from_digit((column % (1 << SYMBOL_HEIGHT)) as u32, 32) {
                Some('0') | None => break,
                Some(own) if own != symbol => return own < symbol,
                Some(_) => {}
            }
        }
        true
    }

    pub fn finish(self, cycle: Cycle, population: u64) -> String {
        let class = match (cycle.is_moving(), cycle.period) {
            (true, period) => format!("q{period}"),
            (false, 1) => format!("s{population}"),
            (false, period) => format!("p{period}"),
        };
        self.best.map_or_else(|| format!("ov_{class}"), |body| format!("x{class}_{body}"))
    }
}
