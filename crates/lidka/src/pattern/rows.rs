//! Builds a tree from runs of cells in reading order, without expanding the long ones.
//!
//! Rows are gathered into bands one block high. A finished band is a list of stretches, each one
//! square repeated, and two bands of a level merge into one of the next, as a binary counter
//! carries. A run adds a few stretches at each level however long it is.

use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::allowance::{Allowance, OverMemoryCap};
use super::block::{Block, Plane, set_bits};
use super::builder::at_least;
use super::quadtree::Quadtree;
use super::sharing::Sharing;
use super::square::Square;

const SIDE: u64 = Block::SIDE as u64;
const STATE_BITS: usize = u8::BITS as usize;

/// A pen that moves right and down. Positions have 128 bits, so adding lengths of 64 bits cannot
/// overflow them.
pub(crate) struct Rows {
    /// The corner of the block in which the first row starts.
    origin: (BigInt, BigInt),
    /// The pen's position from `origin`, and the `x` at which each row starts.
    x: u128,
    y: u128,
    margin: u128,
    /// The cells drawn so far in the pen's block, on the pen's row, by plane.
    words: [u64; STATE_BITS],
    /// Every plane that has been drawn on, as a bit.
    planes_in_use: u8,
    open: OpenBand,
    /// Finished bands from top to bottom, waiting for the ones below them.
    bands: Vec<Band>,
    sharing: Sharing,
}

impl Rows {
    /// Starts with the pen at the top-left `corner`.
    pub fn new(corner: &(BigInt, BigInt), allowance: Allowance) -> Self {
        let [x, y] = [&corner.0, &corner.1]
            .map(|coordinate| coordinate.mod_floor(&SIDE.into()).to_u128().unwrap_or(0));
        Self {
            origin: (&corner.0 - x, &corner.1 - y),
            x,
            y,
            margin: x,
            words: [0; STATE_BITS],
            planes_in_use: 1,
            open: OpenBand::default(),
            bands: Vec::new(),
            sharing: Sharing::new(allowance),
        }
    }

    /// How many cells of its block lie left of the pen.
    pub fn offset(&self) -> u64 {
        self.x as u64 % SIDE
    }

    /// Draws `cells`, which are in state 1 and already in place within the pen's block, and moves
    /// the pen to `offset` in that same block.
    pub fn draw_within_block(&mut self, cells: u64, offset: u64) {
        self.words[0] |= cells;
        self.x += u128::from(offset - self.offset());
    }

    /// Draws cells that are alive or dead, and moves past them.
    pub fn cells(&mut self, mut cells: &[bool]) -> Result<(), OverMemoryCap> {
        while !cells.is_empty() {
            let (here, rest) = cells.split_at(cells.len().min((SIDE - self.offset()) as usize));
            let word = here.iter().rfold(0, |word, &is_alive| word << 1 | u64::from(is_alive));
            self.draw(word << self.offset(), 1);
            self.run(here.len() as u64, 0)?;
            cells = rest;
        }
        Ok(())
    }

    /// Draws `length` cells and moves past them.
    #[inline]
    pub fn run(&mut self, length: u64, state: u8) -> Result<(), OverMemoryCap> {
        let (offset, end) = (self.offset(), self.x + u128::from(length));
        if length < SIDE - offset {
            self.draw(((1 << length) - 1) << offset, state);
            self.x = end;
            return Ok(());
        }
        self.draw(u64::MAX << offset, state);
        self.leave_block()?;
        let covered = (self.x >> Block::LEVEL) + 1..end >> Block::LEVEL;
        if state != 0 && !covered.is_empty() {
            let edge = Mark::Edge { row: self.y as usize % Block::SIDE, state };
            self.open.mark(covered.start, edge, &mut self.sharing.allowance)?;
            self.open.mark(covered.end, edge, &mut self.sharing.allowance)?;
        }
        self.x = end;
        self.draw((1 << self.offset()) - 1, state);
        Ok(())
    }

    /// Moves to the start of the row `count` below.
    pub fn down(&mut self, count: u64) -> Result<(), OverMemoryCap> {
        self.leave_block()?;
        let y = self.y + u128::from(count);
        if y >> Block::LEVEL != self.y >> Block::LEVEL {
            self.close_band()?;
        }
        (self.x, self.y) = (self.margin, y);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Quadtree, OverMemoryCap> {
        self.leave_block()?;
        self.close_band()?;
        while self.bands.len() > 1 || self.bands.first().is_some_and(|band| !band.is_root()) {
            self.carry()?;
        }
        drop(self.sharing);
        let Some(Band { level, stretches, .. }) = self.bands.pop() else {
            return Ok(Quadtree::default());
        };
        let tree = Quadtree::from_south_east(stretches[0].square.clone(), level);
        Ok(tree.translated(&self.origin.0, &self.origin.1))
    }

    #[inline]
    fn draw(&mut self, cells: u64, state: u8) {
        if state <= 1 {
            self.words[0] |= cells * u64::from(state);
        } else {
            self.planes_in_use |= state;
            set_bits(state.into()).for_each(|bit| self.words[bit] |= cells);
        }
    }

    fn leave_block(&mut self) -> Result<(), OverMemoryCap> {
        for bit in set_bits(self.planes_in_use.into()) {
            if self.words[bit] != 0 {
                let plane =
                    self.open.plane(self.x >> Block::LEVEL, bit, &mut self.sharing.allowance)?;
                plane[self.y as usize % Block::SIDE] = std::mem::take(&mut self.words[bit]);
            }
        }
        Ok(())
    }

    fn close_band(&mut self) -> Result<(), OverMemoryCap> {
        let stretches = self.open.close(&mut self.sharing)?;
        if !stretches.is_empty() {
            let row = self.y >> Block::LEVEL;
            // No later band can join one whose parent ends above this row.
            while self.bands.last().is_some_and(|band| band.parent_ends_above(row)) {
                self.carry()?;
            }
            self.bands.push(Band { level: Block::LEVEL, row, stretches });
        }
        Ok(())
    }

    /// Lifts the last band one level, together with its sibling if that is waiting.
    fn carry(&mut self) -> Result<(), OverMemoryCap> {
        let Some(Band { level, row, stretches }) = self.bands.pop() else { return Ok(()) };
        let sibling = self.bands.pop_if(|band| (band.level, band.row) == (level, row ^ 1));
        let sibling = sibling.map(|band| band.stretches).unwrap_or_default();
        let halves = if row % 2 == 0 { [&stretches, &sibling] } else { [&sibling, &stretches] };
        let stretches = merge(halves.map(Vec::as_slice), level + 1, &mut self.sharing)?;
        self.bands.push(Band { level: level + 1, row: row / 2, stretches });
        Ok(())
    }
}

/// One square, repeated side by side.
struct Stretch {
    columns: Range<u128>,
    square: Square,
}

/// A row of squares of one level, not all empty. Rows and columns are counted in those squares.
struct Band {
    level: u32,
    row: u128,
    stretches: Vec<Stretch>,
}

impl Band {
    fn is_root(&self) -> bool {
        self.row == 0 && self.stretches.last().is_some_and(|last| last.columns.end == 1)
    }

    fn parent_ends_above(&self, block_row: u128) -> bool {
        self.row / 2 < block_row >> (self.level + 1 - Block::LEVEL)
    }
}

/// The stretches of the band of `level` whose upper and lower halves are given.
fn merge(
    mut halves: [&[Stretch]; 2],
    level: u32,
    sharing: &mut Sharing,
) -> Result<Vec<Stretch>, OverMemoryCap> {
    let mut merged = Vec::new();
    let mut start = 0;
    while halves.iter().any(|half| !half.is_empty()) {
        let [(north_west, upper_change), (south_west, lower_change)] =
            halves.each_mut().map(|half| look_up(half, 2 * start));
        let [(north_east, _), (south_east, _)] =
            halves.each_mut().map(|half| look_up(half, 2 * start + 1));
        let end = (upper_change.min(lower_change) / 2).max(start + 1);
        let square = sharing.branch([north_west, north_east, south_west, south_east], level)?;
        if !square.is_empty() {
            merged.push(Stretch { columns: start..end, square });
        }
        start = end;
    }
    Ok(merged)
}

/// The square at `column`, and the next column that may hold another. Drops the stretches before it.
fn look_up(stretches: &mut &[Stretch], column: u128) -> (Square, u128) {
    while let [first, rest @ ..] = stretches {
        if column < first.columns.start {
            return (Square::Empty, first.columns.start);
        } else if column < first.columns.end {
            return (first.square.clone(), first.columns.end);
        }
        *stretches = rest;
    }
    (Square::Empty, u128::MAX)
}

/// The band that the pen is in. Its buffers serve every band in turn.
#[derive(Default)]
struct OpenBand {
    /// Where in `planes` each column's plane for each bit is.
    index: FxHashMap<(u128, usize), usize>,
    planes: Vec<Plane>,
    marks: Vec<(u128, Mark)>,
}

/// Something that happens at one column of the open band.
#[derive(Clone, Copy)]
enum Mark {
    /// A run that covers whole blocks starts or has ended.
    Edge { row: usize, state: u8 },
    /// This column alone has some cells, at `planes[index]`.
    Plane { bit: usize, index: usize },
}

impl OpenBand {
    fn plane(
        &mut self,
        column: u128,
        bit: usize,
        allowance: &mut Allowance,
    ) -> Result<&mut Plane, OverMemoryCap> {
        let unused = self.index.len();
        let index = *self.index.entry((column, bit)).or_insert(unused);
        if index == unused {
            self.mark(column, Mark::Plane { bit, index }, allowance)?;
            if index == self.planes.len() {
                allowance.spend_on_planes(1)?;
                self.planes.push(Block::BLANK);
            }
        }
        Ok(&mut self.planes[index])
    }

    fn mark(
        &mut self,
        column: u128,
        mark: Mark,
        allowance: &mut Allowance,
    ) -> Result<(), OverMemoryCap> {
        if self.marks.len() == self.marks.capacity() {
            allowance.spend(size_of_val(self.marks.as_slice()) as u64)?;
        }
        self.marks.push((column, mark));
        Ok(())
    }

    /// Sweeps across the marks, keeping the rows that long runs cover as a background.
    fn close(&mut self, sharing: &mut Sharing) -> Result<Vec<Stretch>, OverMemoryCap> {
        self.marks.sort_unstable_by_key(|(column, _)| *column);
        let mut stretches = Vec::new();
        let mut add = |columns: Range<u128>, planes: &[Plane]| {
            let block = sharing.block(planes)?;
            stretches.extend(block.map(|block| Stretch { columns, square: Square::Leaf(block) }));
            Ok(())
        };
        let (mut background, mut cells) = (Vec::new(), Vec::new());
        let mut swept = 0;
        for marks in self.marks.chunk_by(|a, b| a.0 == b.0) {
            let column = marks[0].0;
            if swept < column {
                add(swept..column, &background)?;
            }
            for (_, mark) in marks {
                if let Mark::Edge { row, state } = *mark {
                    for bit in set_bits(state.into()) {
                        at_least(&mut background, bit + 1)[bit][row] ^= u64::MAX;
                    }
                }
            }
            cells.clone_from(&background);
            for (_, mark) in marks {
                if let Mark::Plane { bit, index } = *mark {
                    let plane = &mut at_least(&mut cells, bit + 1)[bit];
                    let rows = plane.iter_mut().zip(&mut self.planes[index]);
                    rows.for_each(|(row, drawn)| *row |= std::mem::take(drawn));
                }
            }
            swept = column + 1;
            add(column..swept, &cells)?;
        }
        // Clearing a map takes time in proportion to its capacity, so it is shrunk after a wide
        // band.
        let used = self.index.len();
        self.index.clear();
        self.index.shrink_to(2 * used);
        self.marks.clear();
        Ok(stretches)
    }
}
