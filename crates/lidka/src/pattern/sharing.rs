//! Makes the squares of a tree that is being read, and stores those that often repeat only once.
//!
//! A lone cell takes a whole block, and above it a chain of branches with one quadrant each. However
//! many lone cells there are, they make few distinct blocks and few distinct short chains.

use rustc_hash::{FxHashMap, FxHashSet};

use super::allowance::{Allowance, OverMemoryCap};
use super::block::{Block, Plane};
use super::square::Square;

/// A square with up to this many cells is likely to repeat.
pub(super) const FEW_CELLS: usize = 8;
/// A larger square has so many places for a cell that two are seldom the same.
const HIGHEST_SHARED_LEVEL: u32 = Block::LEVEL + 3;

pub(super) struct Sharing {
    /// The memory taken so far.
    pub allowance: Allowance,
    blocks: FxHashSet<Block>,
    /// Branches by the address and the index of their one quadrant.
    links: FxHashMap<(usize, usize), Square>,
}

impl Sharing {
    pub fn new(allowance: Allowance) -> Self {
        Self { allowance, blocks: FxHashSet::default(), links: FxHashMap::default() }
    }

    /// As [`Block::new`].
    pub fn block(&mut self, planes: &[Plane]) -> Result<Option<Block>, OverMemoryCap> {
        let Some(block) = Block::new(planes) else { return Ok(None) };
        if let Some(known) = self.blocks.get(&block) {
            return Ok(Some(known.clone()));
        }
        self.allowance.spend_on_planes(block.planes().len() as u64)?;
        self.blocks.insert(block.clone());
        Ok(Some(block))
    }

    /// As [`Square::branch`], for a square of `level`.
    pub fn branch(&mut self, quadrants: [Square; 4], level: u32) -> Result<Square, OverMemoryCap> {
        let mut occupied = quadrants.iter().enumerate().filter(|(_, square)| !square.is_empty());
        let Some((index, first)) = occupied.next() else { return Ok(Square::Empty) };
        let key = (first.address(), index);
        let is_link = level <= HIGHEST_SHARED_LEVEL
            && occupied.next().is_none()
            && first.rough_population() <= FEW_CELLS as f64;
        if is_link && let Some(known) = self.links.get(&key) {
            return Ok(known.clone());
        }
        self.allowance.spend_on_branches(1)?;
        let square = Square::branch(quadrants);
        if is_link {
            self.links.insert(key, square.clone());
        }
        Ok(square)
    }
}
