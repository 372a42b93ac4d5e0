//! The 3x3 neighbourhoods that occur in a pattern, which decide the rules that it works in.
//!
//! Cells are taken two at a time, as a window of 4x3 that marks one entry of a table. The windows
//! that lie across the seam between two strips are gathered as rows of their own.
//!
//! That costs several times as much as a step, and soon finds little that is new. So a long run has
//! the kernel try a probe, a rule that is alive on just the unseen ones, and looks only when that hits.

use crate::analysis::budget::Result;
use crate::analysis::cells::{Cells, Row, STRIP};
use crate::analysis::stepper::{Evolution, Stepper};
use crate::kernel::Kernel;
use crate::pattern::block::set_bits;
use crate::rule::{Rule, Used};

/// The columns at which a window starts: every other one, as long as all four are in the strip.
const WINDOWS_IN_A_STRIP: u64 = (u64::MAX / 3) & ((1 << (STRIP - 2)) - 1);
const _: () = assert!(STRIP % 2 == 0);
/// Three rows of four live cells, and whether each of the two in the middle is dying.
const WINDOWS: usize = 1 << 14;
/// The probe is first made at this generation, and again each time that has doubled.
const FIRST_PROBE: u64 = 256;

pub(super) struct Neighbourhoods {
    /// For even and odd generations.
    seen: [Box<[bool; WINDOWS]>; 2],
    /// The cells to the west of each seam, those to its east, and both.
    seams: [Cells; 3],
    probe: Option<Kernel>,
}

impl Neighbourhoods {
    pub fn new() -> Self {
        let seen = [(); 2].map(|()| Box::new([false; WINDOWS]));
        Self { seen, seams: Default::default(), probe: None }
    }

    /// Takes an evolution one generation on, and adds the neighbourhoods of the one that it leaves.
    pub fn step(&mut self, evolution: &mut Evolution, stepper: &Stepper) -> Result<()> {
        let time = evolution.time as u64;
        if time >= FIRST_PROBE && time.is_power_of_two() && stepper.kernel.planes() == 1 {
            let [even, odd] = self.used();
            let probe = Rule::of_unused(&[even, if stepper.period_unit == 1 { even } else { odd }]);
            self.probe = Some(Kernel::new(&probe, stepper.budget.cpu));
        }
        if evolution.step_with_probe(self.probe.as_ref())? || self.probe.is_none() {
            self.add(&evolution.previous, !time.is_multiple_of(stepper.period_unit));
        }
        Ok(())
    }

    fn add(&mut self, cells: &Cells, is_odd: bool) {
        let (seen, [west, east, both]) = (&mut self.seen[usize::from(is_odd)], &mut self.seams);
        mark(seen, cells, WINDOWS_IN_A_STRIP);
        west.0.clear();
        east.0.clear();
        for row in &cells.0 {
            if let bits @ 1.. = row.bits >> (STRIP - 2) {
                west.0.push(Row { strip: row.strip + 1, bits, ..*row });
            }
            if let bits @ 1.. = (row.bits & 0b11) << 2 {
                east.0.push(Row { bits, ..*row });
            }
        }
        both.set_to_xor(west, east);
        mark(seen, both, 1);
    }

    pub fn used(&self) -> Used {
        self.seen.each_ref().map(|seen| {
            let mut used = [false; 512];
            for window in memchr::memchr_iter(1, bytemuck::cast_slice(&seen[..])) {
                for cell in (0..2).filter(|cell| window >> (12 + cell) & 1 == 0) {
                    let row = |y: usize| (window >> (4 * y + cell) & 0b111) << (3 * y);
                    used[row(0) | row(1) | row(2)] = true;
                }
            }
            used
        })
    }
}

/// Marks each window that starts at one of `starts` and holds a live cell.
fn mark(seen: &mut [bool; WINDOWS], cells: &Cells, starts: u64) {
    let mut mark_row = |above: u64, middle: u64, below: u64, dying: u64| {
        let live = above | middle | below;
        let pairs = live | live >> 1;
        for x in set_bits((pairs | pairs >> 2) & starts) {
            let rows = above >> x & 0xf | (middle >> x & 0xf) << 4 | (below >> x & 0xf) << 8;
            seen[(rows | (dying >> x & 0b110) << 11) as usize] = true;
        }
    };
    let (mut above, mut middle, mut dying, mut last) = (0, 0, 0, (i64::MIN, 0));
    for planes in cells.0.chunk_by(|a, b| (a.strip, a.y) == (b.strip, b.y)) {
        let Row { strip, y, plane, bits } = planes[0];
        // Only state 1 is alive.
        let higher = planes.iter().filter(|row| row.plane > 0).fold(0, |all, row| all | row.bits);
        let below = if plane == 0 { bits & !higher } else { 0 };
        let gap = if strip == last.0 { (y - last.1 - 1).min(2) } else { 2 };
        for _ in 0..gap {
            mark_row(above, middle, 0, dying);
            (above, middle, dying) = (middle, 0, 0);
        }
        mark_row(above, middle, below, dying);
        (above, middle, dying, last) = (middle, below, higher, (strip, y));
    }
    mark_row(above, middle, 0, dying);
    mark_row(middle, 0, 0, 0);
}
