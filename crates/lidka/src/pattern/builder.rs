//! Gathers cells that arrive in any order into a tree.

use rustc_hash::FxHashMap;

use super::allowance::{Allowance, OverMemoryCap};
use super::block::{Block, Plane};
use super::quadtree::{BlockPosition, Quadtree};
use super::sharing::{FEW_CELLS, Sharing};

/// A sparse canvas of blocks.
#[derive(Default)]
pub(crate) struct Builder {
    index: FxHashMap<BlockPosition, usize>,
    /// In the order that they were made. They are freed in that order too, so the allocator can
    /// reuse their memory for the finished blocks.
    drafts: Vec<(BlockPosition, Draft)>,
    /// How many drafts have gone from a list of cells to planes.
    drawn: u64,
}

enum Draft {
    /// The column, row and state of a few cells, in the order that they were set.
    Listed(Vec<[u8; 3]>),
    Drawn(Vec<Plane>),
}

impl Builder {
    /// Gives one cell a state, replacing any that it had.
    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        let cell = [(x & 63) as u8, (y & 63) as u8, state];
        match self.draft((x >> Block::LEVEL, y >> Block::LEVEL)) {
            Draft::Drawn(planes) => draw(planes, cell),
            Draft::Listed(cells) if cells.len() < FEW_CELLS => cells.push(cell),
            full => {
                draw(full.planes(), cell);
                self.drawn += 1;
            }
        }
    }

    /// The planes of one block, at least `count` of them.
    pub fn planes(&mut self, position: BlockPosition, count: usize) -> &mut [Plane] {
        at_least(self.draft(position).planes(), count)
    }

    /// Sets one bit of the state in some of the 64 cells from `(x, y)` eastward.
    pub fn add_row(&mut self, (x, y): (i64, i64), bit: usize, cells: u64) {
        let (spread, row) = (u128::from(cells) << (x & 63), y >> Block::LEVEL);
        for (column, part) in (x >> Block::LEVEL..).zip([spread as u64, (spread >> 64) as u64]) {
            if part != 0 {
                self.planes((column, row), bit + 1)[bit][(y & 63) as usize] |= part;
            }
        }
    }

    fn draft(&mut self, position: BlockPosition) -> &mut Draft {
        let index = *self.index.entry(position).or_insert(self.drafts.len());
        if index == self.drafts.len() {
            self.drafts.push((position, Draft::Listed(Vec::new())));
        }
        &mut self.drafts[index].1
    }

    /// Confirms that the cells which have been set fit so far.
    pub fn check(&self, mut allowance: Allowance) -> Result<(), OverMemoryCap> {
        /// With its list, and its entry in the index.
        const BYTES_PER_DRAFT: u64 = 128;
        allowance.spend(self.drafts.len() as u64 * BYTES_PER_DRAFT)?;
        allowance.spend_on_planes(self.drawn)
    }

    pub fn finish(self) -> Quadtree {
        self.finish_within(Allowance::UNLIMITED).expect("nothing passes an unlimited allowance")
    }

    /// As [`Builder::finish`], within a memory allowance, for cells that come from a file.
    pub fn finish_within(self, allowance: Allowance) -> Result<Quadtree, OverMemoryCap> {
        drop(self.index);
        let mut sharing = Sharing::new(allowance);
        let mut blocks = Vec::with_capacity(self.drafts.len());
        for (position, mut draft) in self.drafts {
            let block = match &draft {
                Draft::Listed(_) => sharing.block(draft.planes())?,
                Draft::Drawn(planes) => {
                    sharing.allowance.spend_on_planes(planes.len() as u64)?;
                    Block::new(planes)
                }
            };
            blocks.extend(block.map(|block| (position, block)));
        }
        Quadtree::assembled(blocks, &mut |quadrants, level| sharing.branch(quadrants, level))
    }
}

impl Draft {
    /// Draws any cells that are listed.
    fn planes(&mut self) -> &mut Vec<Plane> {
        match self {
            Self::Drawn(planes) => planes,
            Self::Listed(cells) => {
                let mut planes = Vec::new();
                cells.iter().for_each(|&cell| draw(&mut planes, cell));
                *self = Self::Drawn(planes);
                self.planes()
            }
        }
    }
}

fn draw(planes: &mut Vec<Plane>, [x, y, state]: [u8; 3]) {
    let needed = (u8::BITS - state.leading_zeros()) as usize;
    for (bit, plane) in at_least(planes, needed).iter_mut().enumerate() {
        let row = &mut plane[usize::from(y)];
        *row = *row & !(1 << x) | u64::from(state >> bit & 1) << x;
    }
}

/// Adds blank planes until there are `count`.
pub(super) fn at_least(planes: &mut Vec<Plane>, count: usize) -> &mut [Plane] {
    if planes.len() < count {
        planes.reserve_exact(count - planes.len());
        planes.resize(count, Block::BLANK);
    }
    planes
}

impl FromIterator<(i64, i64, u8)> for Quadtree {
    fn from_iter<I: IntoIterator<Item = (i64, i64, u8)>>(cells: I) -> Self {
        let mut builder = Builder::default();
        for (x, y, state) in cells {
            builder.set(x, y, state);
        }
        builder.finish()
    }
}
