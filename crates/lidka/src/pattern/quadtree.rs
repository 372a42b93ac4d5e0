//! The cells of a pattern: a tree of squares centred on the origin.

use std::convert::Infallible;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::block::Block;
use super::square::Square;

/// Cells on the infinite plane. The root spans -2^(level-1) up to 2^(level-1) on both axes, and is
/// the smallest such square that holds them, so equal cells make trees of equal shape.
#[derive(Clone, Debug)]
pub(crate) struct Quadtree {
    root: Square,
    level: u32,
}

/// A block's column and row, counted in blocks.
pub(crate) type BlockPosition = (i64, i64);

impl Quadtree {
    /// The origin lies between four leaves.
    pub const MIN_LEVEL: u32 = Block::LEVEL + 1;
    /// The deepest tree that is read or run, which bounds the depth of every recursion.
    pub const MAX_LEVEL: u32 = crate::count::MAX_COORDINATE_LOG2 + 1;

    /// The cells of `root`, a square of `level` centred on the origin.
    pub fn new(mut root: Square, mut level: u32) -> Self {
        debug_assert!(level >= Self::MIN_LEVEL);
        while level > Self::MIN_LEVEL {
            let quadrants = root.quadrants();
            let is_clear = |outer: usize, inner: usize| {
                inner == 3 - outer || quadrants[outer].quadrants()[inner].is_empty()
            };
            let fits_centre = (0..4).all(|outer| (0..4).all(|inner| is_clear(outer, inner)));
            if !fits_centre {
                break;
            }
            root = Square::branch(std::array::from_fn(|outer| {
                quadrants[outer].quadrants()[3 - outer].clone()
            }));
            level -= 1;
        }
        Self { root, level }
    }

    /// The cells of a square of `level` whose top-left corner is the origin.
    pub fn from_south_east(square: Square, level: u32) -> Self {
        Self::new(Square::branch([Square::Empty, Square::Empty, Square::Empty, square]), level + 1)
    }

    /// Assembles blocks at distinct positions.
    pub fn from_blocks(blocks: Vec<(BlockPosition, Block)>) -> Self {
        let mut join = |quadrants, _| Ok::<_, Infallible>(Square::branch(quadrants));
        let Ok(tree) = Self::assembled(blocks, &mut join);
        tree
    }

    /// The same, with `join` to make each square from its quadrants and its level.
    pub fn assembled<Error>(
        mut blocks: Vec<(BlockPosition, Block)>,
        join: &mut impl FnMut([Square; 4], u32) -> Result<Square, Error>,
    ) -> Result<Self, Error> {
        let magnitude = |coordinate: i64| coordinate ^ coordinate >> 63;
        let reach =
            blocks.iter().fold(0, |reach, ((x, y), _)| reach | magnitude(*x) | magnitude(*y));
        let height = i64::BITS - reach.leading_zeros() + 1;
        // Two's complement becomes an offset from the root's corner when its sign bit is flipped.
        let sign = 1 << (height - 1);
        for ((x, y), _) in &mut blocks {
            (*x, *y) = (*x ^ sign, *y ^ sign);
        }
        Ok(Self::new(assemble(&mut blocks, height, join)?, Block::LEVEL + height))
    }

    pub fn root(&self) -> &Square {
        &self.root
    }

    pub fn level(&self) -> u32 {
        self.level
    }

    /// A sample of the pattern: the square of `level` that is reached by always entering the
    /// fullest quadrant, centred on the origin.
    pub fn fullest_part(&self, level: u32) -> Self {
        let fullest = (level..self.level).fold(&self.root, |square, _| square.fullest_quadrant());
        Self::new(fullest.clone(), level.min(self.level))
    }

    pub fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    /// The root, with empty space added around it up to `level`.
    pub fn root_at(&self, level: u32) -> Square {
        debug_assert!(level >= self.level);
        (self.level..level).fold(self.root.clone(), |root, _| {
            Square::branch(std::array::from_fn(|outer| {
                let mut quadrants: [Square; 4] = Default::default();
                quadrants[3 - outer] = root.quadrants()[outer].clone();
                Square::branch(quadrants)
            }))
        })
    }

    pub fn get(&self, x: &BigInt, y: &BigInt) -> u8 {
        if level_to_hold(x).max(level_to_hold(y)) > self.level {
            return 0;
        }
        let (x, y) = (from_corner(x, self.level), from_corner(y, self.level));
        let leaf = (Block::LEVEL..self.level)
            .rev()
            .fold(&self.root, |square, bit| &square.quadrants()[quadrant_at(&x, &y, bit)]);
        leaf.block().map_or(0, |block| block.get(within_block(&x), within_block(&y)))
    }

    /// Every block with its position, a shared one each time it occurs. Positions must fit: the
    /// level can be 70 at most.
    pub fn blocks(&self) -> impl Iterator<Item = (BlockPosition, &Block)> {
        let height = self.level - Block::LEVEL;
        let corner = -1_i64 << (height - 1);
        let mut pending = vec![(&self.root, corner, corner, height)];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    (Square::Empty, ..) => {}
                    (Square::Leaf(block), x, y, _) => return Some(((x, y), block)),
                    (Square::Branch(branch), x, y, height) => {
                        let step =
                            |far: usize, from: i64| from.wrapping_add((far as i64) << (height - 1));
                        let quadrants = branch.quadrants.iter().enumerate().rev();
                        pending.extend(quadrants.map(|(index, square)| {
                            (square, step(index & 1, x), step(index >> 1, y), height - 1)
                        }));
                    }
                }
            }
        })
    }

    /// The block in one place. The level can be 64 at most.
    pub fn block_at(&self, (column, row): BlockPosition) -> Option<&Block> {
        let height = self.level - Block::LEVEL;
        let [x, y] = [column, row].map(|at| (at + (1 << (height - 1))) as u64);
        if (x | y) >> height != 0 {
            return None;
        }
        let quadrant = |bit: u32| (2 * (y >> bit & 1) + (x >> bit & 1)) as usize;
        (0..height).rev().fold(&self.root, |square, bit| &square.quadrants()[quadrant(bit)]).block()
    }

    /// One bit of the state of the 64 cells from `(x, y)` eastward. The level can be 64 at most.
    pub fn word_at(&self, [x, y]: [i64; 2], bit: usize) -> u64 {
        let word = |column: i64| {
            let block = self.block_at((column, y >> Block::LEVEL));
            u128::from(block.map_or(0, |block| block.plane(bit)[(y & 63) as usize]))
        };
        let column = x >> Block::LEVEL;
        ((word(column + 1) << Block::SIDE | word(column)) >> (x & 63)) as u64
    }

    /// The squares of one level that have cells, each with its column and row, counted in squares.
    pub fn squares_at(&self, level: u32) -> Vec<((i64, i64), Square)> {
        let top = self.level.max(level + 1);
        let mut squares = vec![((0, 0), self.root_at(top))];
        for _ in level..top {
            let quarters = squares.iter().flat_map(|((x, y), square)| {
                let quadrants = (0..).zip(square.quadrants()).filter(|(_, part)| !part.is_empty());
                quadrants.map(move |(index, part)| {
                    ((2 * x + index % 2, 2 * y + index / 2), part.clone())
                })
            });
            squares = quarters.collect();
        }
        let half = 1 << (top - level - 1);
        squares.into_iter().map(|((x, y), square)| ((x - half, y - half), square)).collect()
    }

    /// Each row of blocks that has any, from north to south: its number, and its blocks as
    /// [`Quadtree::blocks_in_row`] lists them. In a tree of any level, positions are exact modulo 2^64.
    pub fn rows_of_blocks(&self) -> impl Iterator<Item = (i64, Vec<(i64, &Block)>)> {
        let height = self.level - Block::LEVEL;
        let corner = (-1_i64).unbounded_shl(height - 1);
        let mut pending = vec![(corner, height, vec![(corner, &self.root)])];
        std::iter::from_fn(move || {
            loop {
                let (row, height, band) = pending.pop()?;
                if height == 0 {
                    return Some((row, blocks_of(band)));
                }
                let halves = [1, 0].map(|south| {
                    let row = row.wrapping_add((south as i64).unbounded_shl(height - 1));
                    (row, height - 1, half_of(&band, south, height - 1))
                });
                pending.extend(halves.into_iter().filter(|(.., half)| !half.is_empty()));
            }
        })
    }

    /// The blocks of one row, with their columns, from west to east. The level can be 70 at most.
    pub fn blocks_in_row(&self, row: i64) -> Vec<(i64, &Block)> {
        let height = self.level - Block::LEVEL;
        let corner = -1_i64 << (height - 1);
        let from_top = row.wrapping_sub(corner) as u64;
        let whole = Vec::from_iter((from_top >> (height - 1) < 2).then_some((corner, &self.root)));
        let halve =
            |band: Vec<_>, height| half_of(&band, (from_top >> height & 1) as usize, height);
        blocks_of((0..height).rev().fold(whole, halve))
    }

    /// Every live cell with its state, block by block. The level can be 64 at most.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64, u8)> {
        self.blocks().flat_map(|((column, row), block)| {
            let (left, top) = (column << Block::LEVEL, row << Block::LEVEL);
            block.cells().map(move |(x, y, state)| (left + x as i64, top + y as i64, state))
        })
    }
}

impl Default for Quadtree {
    fn default() -> Self {
        Self { root: Square::Empty, level: Self::MIN_LEVEL }
    }
}

/// Squares side by side, from west to east, each with the column of its first block.
type Band<'a> = Vec<(i64, &'a Square)>;

/// The northern (0) or southern (1) quadrants of a band, which are 2^`height` blocks wide.
fn half_of<'a>(band: &Band<'a>, south: usize, height: u32) -> Band<'a> {
    let quadrants = band.iter().flat_map(|&(column, square)| {
        let [west, east] = &square.quadrants().as_chunks().0[south];
        [(column, west), (column.wrapping_add(1_i64.unbounded_shl(height)), east)]
    });
    quadrants.filter(|(_, square)| !square.is_empty()).collect()
}

fn blocks_of(band: Band<'_>) -> Vec<(i64, &Block)> {
    band.into_iter().filter_map(|(column, square)| Some((column, square.block()?))).collect()
}

fn assemble<Error>(
    blocks: &mut [(BlockPosition, Block)],
    height: u32,
    join: &mut impl FnMut([Square; 4], u32) -> Result<Square, Error>,
) -> Result<Square, Error> {
    if blocks.is_empty() || height == 0 {
        return Ok(blocks.first().map(|(_, block)| block.clone()).into());
    }
    let quadrant = |((x, y), _): &(BlockPosition, Block)| {
        ((y >> (height - 1) & 1) * 2 + (x >> (height - 1) & 1)) as usize
    };
    blocks.sort_unstable_by_key(quadrant);
    let mut quadrants: [Square; 4] = Default::default();
    for group in blocks.chunk_by_mut(|a, b| quadrant(a) == quadrant(b)) {
        let index = quadrant(&group[0]);
        quadrants[index] = assemble(group, height - 1, join)?;
    }
    join(quadrants, Block::LEVEL + height)
}

/// The level of the smallest root that reaches this column or row.
pub(crate) fn level_to_hold(coordinate: &BigInt) -> u32 {
    let bits = if coordinate.is_negative() { (!coordinate).bits() } else { coordinate.bits() };
    u32::try_from(bits + 1).unwrap_or(u32::MAX)
}

/// Half the side of a square of `level`.
pub(crate) fn half_side(level: u32) -> BigInt {
    BigInt::from(1) << (level - 1)
}

/// A coordinate within a root of `level`, counted from the root's top-left corner.
pub(super) fn from_corner(coordinate: &BigInt, level: u32) -> BigUint {
    (coordinate + half_side(level)).into_parts().1
}

/// Which quadrant of side 2^`bit` holds the cell at this offset from a corner.
pub(super) fn quadrant_at(x: &BigUint, y: &BigUint, bit: u32) -> usize {
    2 * usize::from(y.bit(bit.into())) + usize::from(x.bit(bit.into()))
}

pub(super) fn within_block(offset: &BigUint) -> usize {
    offset.iter_u32_digits().next().unwrap_or(0) as usize % Block::SIDE
}
