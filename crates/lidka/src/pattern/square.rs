//! A node of a pattern's tree. Squares are immutable and shared, so a tree may describe far more
//! cells than memory could list; anything that walks one must visit a shared square only once.

use std::sync::Arc;

use super::block::Block;

/// A square of cells with a side of 2^level. It does not record its level: whoever holds it knows.
/// Leaves stand at [`Block::LEVEL`], and a square with no live cell is always `Empty`.
#[derive(Clone, Debug, Default)]
pub(crate) enum Square {
    #[default]
    Empty,
    Leaf(Block),
    Branch(Arc<Branch>),
}

#[derive(Debug)]
pub(crate) struct Branch {
    /// North-west, north-east, south-west, south-east.
    pub quadrants: [Square; 4],
    population: f64,
    blocks: f32,
    highest_state: u8,
}

static NO_QUADRANTS: [Square; 4] = [const { Square::Empty }; 4];

impl Square {
    pub fn branch(quadrants: [Square; 4]) -> Self {
        if quadrants.iter().all(Self::is_empty) {
            return Self::Empty;
        }
        let population = quadrants.iter().map(Self::rough_population).sum();
        let highest_state = quadrants.iter().map(Self::highest_state).fold(0, u8::max);
        let blocks = quadrants.iter().map(Self::rough_block_count).sum();
        Self::Branch(Arc::new(Branch { quadrants, population, blocks, highest_state }))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn block(&self) -> Option<&Block> {
        match self {
            Self::Leaf(block) => Some(block),
            _ => None,
        }
    }

    /// The quadrants of a square above the level of leaves.
    pub fn quadrants(&self) -> &[Square; 4] {
        match self {
            Self::Branch(branch) => &branch.quadrants,
            _ => &NO_QUADRANTS,
        }
    }

    /// The quadrant with the most live cells; the last of them on a tie.
    pub fn fullest_quadrant(&self) -> &Self {
        let by_population =
            |a: &&Self, b: &&Self| a.rough_population().total_cmp(&b.rough_population());
        self.quadrants().iter().max_by(by_population).expect("there are four")
    }

    /// The number of live cells: exact below 2^53, rounded above, and infinite past 2^1024.
    pub fn rough_population(&self) -> f64 {
        match self {
            Self::Empty => 0.0,
            Self::Leaf(block) => block.population().into(),
            Self::Branch(branch) => branch.population,
        }
    }

    /// The number of blocks, counting a shared one each time: exact below 2^24.
    pub fn rough_block_count(&self) -> f32 {
        match self {
            Self::Empty => 0.0,
            Self::Leaf(_) => 1.0,
            Self::Branch(branch) => branch.blocks,
        }
    }

    pub fn highest_state(&self) -> u8 {
        match self {
            Self::Empty => 0,
            Self::Leaf(block) => block.highest_state(),
            Self::Branch(branch) => branch.highest_state,
        }
    }

    /// Tells apart squares in memory; 0 for an empty one. Valid as a key only while the square lives.
    pub fn address(&self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Leaf(block) => block.address(),
            Self::Branch(branch) => Arc::as_ptr(branch) as usize,
        }
    }
}

impl From<Option<Block>> for Square {
    fn from(block: Option<Block>) -> Self {
        block.map_or(Self::Empty, Self::Leaf)
    }
}
