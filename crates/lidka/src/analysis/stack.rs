//! One generation of [`Cells`] in the kernel.
//!
//! The rows that may hold a cell next are stacked into the kernel's block without the blank space
//! between them, so a small object takes one call however it is spread.

use super::cells::{COLUMNS, Cells, MARGIN, Row, STRIP};
use crate::kernel::Kernel;
use crate::pattern::block::{Block, Plane};

/// Scratch space, which is kept from one generation to the next.
#[derive(Default)]
pub(super) struct Stack {
    /// The strip and y of each line, and the line of each row.
    places: Vec<(i64, i64)>,
    lines: Vec<usize>,
    block: Vec<Plane>,
    /// The cells that each strip sees in the one to its east, in the one to its west, and in both.
    neighbours: [Cells; 3],
    rows: Cells,
}

impl Stack {
    /// Makes `next` the generation after `cells`, in a rule whose reach is at most [`MARGIN`].
    /// Says whether `probe`, another two-state rule, would leave any cell alive.
    pub fn step(
        &mut self,
        kernel: &Kernel,
        reach: i64,
        cells: &Cells,
        is_odd: bool,
        next: &mut Cells,
        probe: Option<&Kernel>,
    ) -> bool {
        let Self { places, lines, block, neighbours, rows } = self;
        let rows = &with_neighbours(cells, reach, neighbours, rows).0;
        // The lines within reach of a block's top or bottom come out wrong, so blocks overlap.
        let (rim, good) = (reach as usize, Block::SIDE - 2 * reach as usize);
        lines.clear();
        places.clear();
        places.resize(rim, (i64::MIN, 0));
        for &Row { strip, y, .. } in rows {
            let (last_strip, last_y) = places[places.len() - 1];
            let first = if strip == last_strip { (y - reach).max(last_y + 1) } else { y - reach };
            (first..y + reach + 1).for_each(|y| places.push((strip, y)));
            lines.push(places.len() - 1 - rim);
        }

        next.0.clear();
        let mut probed = 0;
        block.resize(kernel.planes(), Block::BLANK);
        for (top, places) in (0..).step_by(good).zip(places[rim..].chunks(good)) {
            block.fill(Block::BLANK);
            let [first, end] =
                [top, top + Block::SIDE].map(|end| lines.partition_point(|&line| line < end));
            for (row, line) in rows[first..end].iter().zip(&lines[first..end]) {
                block[usize::from(row.plane)][line - top] = row.bits.rotate_left(MARGIN as u32);
            }
            if let Some(probe) = probe {
                let mut copy = [block[0]];
                probe.advance_block(&mut copy, 1, is_odd);
                probed = copy[0][rim..][..places.len()].iter().fold(probed, |all, row| all | row);
            }
            kernel.advance_block(block, 1, is_odd);
            if let [words] = &block[..] {
                // Blank rows come at random, so each is written and then written over.
                let mut end = next.0.len();
                next.0.resize(end + places.len(), Row { strip: 0, y: 0, plane: 0, bits: 0 });
                for (&(strip, y), word) in places.iter().zip(&words[rim..]) {
                    let bits = word >> MARGIN & COLUMNS;
                    next.0[end] = Row { strip, y, plane: 0, bits };
                    end += usize::from(bits != 0);
                }
                next.0.truncate(end);
                continue;
            }
            for (line, &(strip, y)) in (rim..).zip(places) {
                for (plane, words) in (0..).zip(&*block) {
                    if let bits @ 1.. = words[line] >> MARGIN & COLUMNS {
                        next.0.push(Row { strip, y, plane, bits });
                    }
                }
            }
        }
        probed >> MARGIN & COLUMNS != 0
    }
}

/// The rows with the cells beside their strips in their spare bits: first those to the east, and
/// then those to the west, which a rotation by the margin makes the lowest.
fn with_neighbours<'a>(
    cells: &'a Cells,
    reach: i64,
    [east, west, both]: &mut [Cells; 3],
    all: &'a mut Cells,
) -> &'a Cells {
    let western_edge = (1 << reach) - 1;
    let eastern_edge = western_edge << (STRIP - reach);
    east.0.clear();
    west.0.clear();
    for row in &cells.0 {
        if let edge @ 1.. = row.bits & western_edge {
            east.0.push(Row { strip: row.strip - 1, bits: edge << STRIP, ..*row });
        }
        if let edge @ 1.. = row.bits & eastern_edge {
            west.0.push(Row { strip: row.strip + 1, bits: edge << (2 * MARGIN), ..*row });
        }
    }
    if east.0.is_empty() && west.0.is_empty() {
        return cells;
    }
    both.set_to_xor(east, west);
    all.set_to_xor(cells, both);
    all
}
