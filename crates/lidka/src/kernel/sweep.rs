//! Many generations of a slab of a dense board, in one pass over its memory.
//!
//! Columns are dealt out across a row's vectors in turn, so a cell's west and east neighbours are
//! the same bit of the vectors beside its own and no shifts are needed. Each new row overwrites the
//! one above it, which nothing needs any more. Generation after generation follows down the slab as a
//! wave, each a few rows behind the last, so rows come from main memory only once.

use std::cell::Cell;

use super::circuit::Orientation;
use super::logic::{Line, Logic};
use super::vector::{Job, Lanes, Vector, prefetch};
use super::window::Span;
use super::{Kernel, LogicJob};

/// The rows that one generation advances before the next has its turn should stay in the nearest cache.
const TURN_BYTES: usize = 26 << 10;

/// How a board's rows lie in vectors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowLayout {
    pub width: usize,
    /// Vectors of cells in a row, an even number. A ghost vector lies on either side of them.
    pub vectors: usize,
    /// Whether one row fills all eight lanes. Otherwise each lane holds a row of its own.
    pub spans_lanes: bool,
    pub wraps: bool,
}

/// Where a column lies in its row.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// Counting the west ghost as 0.
    pub vector: usize,
    /// Counted from the row's own first lane.
    pub lane: usize,
    pub bit: u32,
}

impl RowLayout {
    pub fn new(width: usize, spans_lanes: bool, wraps: bool) -> Self {
        let vectors = width.div_ceil(if spans_lanes { 512 } else { 64 }).next_multiple_of(2);
        Self { width, vectors, spans_lanes, wraps }
    }

    pub fn lanes(&self) -> usize {
        if self.spans_lanes { 8 } else { 1 }
    }

    /// Vectors in a row, with its ghosts.
    pub fn stride(&self) -> usize {
        self.vectors + 2
    }

    pub fn place(&self, x: usize) -> Place {
        let position = x / self.vectors;
        Place { vector: x % self.vectors + 1, lane: position / 64, bit: (position % 64) as u32 }
    }
}

/// Rows to advance. They lie in a ring, and after g generations the 2g fewer rows that are still
/// true begin at the same place.
pub(crate) struct Sweep<'a> {
    pub layout: RowLayout,
    pub ring: &'a mut [Lanes],
    pub first_row: usize,
    /// For each row, an even number of them, a bit for each lane that must stay dead.
    pub dead_lanes: &'a [u8],
    pub span: Span,
}

impl Kernel {
    /// Runs a two-state rule.
    pub fn sweep(&self, sweep: Sweep<'_>) {
        self.cpu.run((self, sweep));
    }
}

impl Job for (&Kernel, Sweep<'_>) {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.0
            .two_state_form()
            .expect("the rule has two states")
            .run::<V>(Orientation::Columns, self.1);
    }
}

type Row = [Cell<Lanes>];

impl<V: Vector> LogicJob<V> for Sweep<'_> {
    #[inline(always)]
    fn run(self, mut logic: impl Logic<V>) {
        let ring = Ring {
            cells: Cell::from_mut(self.ring).as_slice_of_cells(),
            stride: self.layout.stride(),
            first_row: self.first_row,
        };
        let edges = Edges::<V>::new(self.layout);
        let rows = self.dead_lanes.len();
        edges.fill(ring.row(0));
        edges.fill(ring.row(1));
        // At least four. With only two rows a turn, each would be read the moment it was written,
        // and the load would stall.
        let rows_per_turn = (TURN_BYTES / size_of_val(ring.row(0)) / 2 * 2).clamp(6, 14) - 2;
        let prefetches_per_turn = (rows_per_turn * ring.stride)
            .div_ceil(self.span.generations as usize)
            * usize::from(size_of_val(ring.cells) > 4 << 20);
        for front in (0..rows - 2).step_by(rows_per_turn) {
            let end = (front + rows_per_turn).min(rows - 2);
            let mut coming = ring.row((end + 2).min(rows - 1)).as_ptr();
            for row in front + 2..end + 2 {
                edges.fill(ring.row(row));
            }
            for generation in 0..self.span.generations.min(end as u32 / 2) {
                for _ in 0..prefetches_per_turn {
                    prefetch(coming);
                    coming = coming.wrapping_add(1);
                }
                let (lag, odd) = (2 * generation as usize, self.span.is_odd_after(generation));
                for row in (front.saturating_sub(lag)..end - lag).step_by(2) {
                    let four =
                        [ring.row(row), ring.row(row + 1), ring.row(row + 2), ring.row(row + 3)];
                    step_two_rows(&mut logic, four, odd);
                    let dead_lanes = &self.dead_lanes[row + generation as usize + 1..][..2];
                    for (row, &dead) in four.into_iter().zip(dead_lanes) {
                        kill_lanes(row, dead);
                        edges.fill(row);
                    }
                }
            }
        }
    }
}

struct Ring<'a> {
    cells: &'a Row,
    stride: usize,
    first_row: usize,
}

impl<'a> Ring<'a> {
    #[inline(always)]
    fn row(&self, row: usize) -> &'a Row {
        let start = (self.first_row + row) * self.stride;
        &self.cells[start.min(start.wrapping_sub(self.cells.len()))..][..self.stride]
    }
}

/// Writes the next states of the middle two rows over the first two.
#[inline(always)]
fn step_two_rows<V: Vector>(logic: &mut impl Logic<V>, rows: [&Row; 4], odd: bool) {
    let length = rows[0].len();
    let rows = [rows[0], &rows[1][..length], &rows[2][..length], &rows[3][..length]];
    let (mut first, mut second) = (columns::<V>(rows, 0), columns::<V>(rows, 1));
    let mut x = 3;
    while x < length {
        let (third, fourth) = (columns::<V>(rows, x - 1), columns::<V>(rows, x));
        for y in 0..2 {
            let [west, east] = logic.next_pair([first[y], second[y], third[y], fourth[y]], odd);
            rows[y][x - 2].set(west.lanes());
            rows[y][x - 1].set(east.lanes());
        }
        (first, second) = (third, fourth);
        x += 2;
    }
}

/// The two overlapping columns of three in four rows.
#[inline(always)]
fn columns<V: Vector>(rows: [&Row; 4], x: usize) -> [Line<V>; 2] {
    let [a, b, c, d] = [
        V::load(&rows[0][x].get()),
        V::load(&rows[1][x].get()),
        V::load(&rows[2][x].get()),
        V::load(&rows[3][x].get()),
    ];
    [Line::new(a, b, c), Line::new(b, c, d)]
}

#[inline(always)]
fn kill_lanes(row: &Row, dead: u8) {
    if dead != 0 {
        for vector in row {
            let mut lanes = vector.get();
            for (lane, word) in lanes.0.iter_mut().enumerate() {
                *word &= u64::from(dead >> lane & 1).wrapping_sub(1);
            }
            vector.set(lanes);
        }
    }
}

/// Fills in the columns just past each end of a row.
struct Edges<V> {
    layout: RowLayout,
    last_column: Place,
    east_mask: V,
    west_mask: V,
}

impl<V: Vector> Edges<V> {
    #[inline(always)]
    fn new(layout: RowLayout) -> Self {
        let last_column = layout.place(layout.width - 1);
        let mut masks = [Lanes::default(); 2];
        for row in (0..8).step_by(layout.lanes()) {
            masks[0].0[row] = 1;
            masks[1].0[row + last_column.lane] = 1 << last_column.bit;
        }
        let (west_mask, east_mask) = (V::load(&masks[0]), V::load(&masks[1]));
        Self { layout, last_column, east_mask, west_mask }
    }

    /// Columns further east than the one that is filled hold rubbish, which cannot get past it.
    #[inline(always)]
    fn fill(&self, row: &Row) {
        let vectors = row.len() - 2;
        let (first, last) = (V::load(&row[1].get()), V::load(&row[vectors].get()));
        let (mut west, mut east) = (last.shift_up(1), first.shift_down(1));
        let (mut from_west, mut from_east) = (first, V::load(&row[self.last_column.vector].get()));
        if self.layout.spans_lanes {
            west = west.or(last.slide_up(last).shift_down(63));
            east = east.or(first.slide_down(first).shift_up(63));
            from_west = V::splat(first.lanes().0[0]);
            from_east = V::splat(row[self.last_column.vector].get().0[self.last_column.lane % 8]);
        }
        if !self.layout.wraps {
            [from_west, from_east] = [V::splat(0); 2];
        }
        row[0].set(self.west_mask.select(from_east.shift_down(self.last_column.bit), west).lanes());
        row[vectors + 1].set(east.lanes());
        let beyond = &row[self.last_column.vector + 1];
        beyond.set(
            self.east_mask
                .select(from_west.shift_up(self.last_column.bit), V::load(&beyond.get()))
                .lanes(),
        );
    }
}
