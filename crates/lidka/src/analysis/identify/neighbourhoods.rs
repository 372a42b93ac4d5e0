//! The 3x3 neighbourhoods that occur in a pattern, which decide the rules that it works in.
//!
//! Cells are taken two at a time, as a window of 4x3 that marks one entry of a table. The windows
//! that lie across the seam between two strips are gathered as rows of their own.

use crate::analysis::cells::{Cells, Row, STRIP};
use crate::pattern::block::set_bits;
use crate::rule::Used;

/// The columns at which a window starts: every other one, as long as all four are in the strip.
const WINDOWS_IN_A_STRIP: u64 = (u64::MAX / 3) & ((1 << (STRIP - 2)) - 1);
const _: () = assert!(STRIP % 2 == 0);
/// Three rows of four live cells, and whether each of the two in the middle is dying.
const WINDOWS: usize = 1 << 14;

pub(super) struct Neighbourhoods {
    /// For even and odd generations.
    seen: [Box<[bool; WINDOWS]>; 2],
    /// The cells to the west of each seam, those to its east, and both.
    seams: [Cells; 3],
}

impl Neighbourhoods {
    pub fn new() -> Self {
        Self { seen: [(); 2].map(|()| Box::new([false; WINDOWS])), seams: Default::default() }
    }

    pub fn add(&mut self, cells: &Cells, is_odd: bool) {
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
            for window in (0..WINDOWS).filter(|&window| seen[window]) {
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
