//! Set operations on trees, and the rectangles that select from them.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::block::{Block, Plane};
use super::quadtree::{Quadtree, from_corner, half_side, level_to_hold, within_block};
use super::rect::Rect;
use super::square::Square;

/// What a set operation keeps. A cell is a position and a state, so two operands share a cell only
/// if it has the same state in both. Where cells of both would be kept in one place, the second wins.
#[derive(Clone, Copy)]
pub(crate) struct Operation {
    first_alone: bool,
    second_alone: bool,
    shared: bool,
}

impl Operation {
    pub const UNION: Self = Self { first_alone: true, second_alone: true, shared: true };
    pub const INTERSECTION: Self = Self { first_alone: false, second_alone: false, shared: true };
    pub const DIFFERENCE: Self = Self { first_alone: true, second_alone: false, shared: false };
    pub const SYMMETRIC_DIFFERENCE: Self = Self { shared: false, ..Self::UNION };

    /// Combines two squares of one level.
    pub fn apply(
        self,
        first: &Square,
        second: &Square,
        known: &mut FxHashMap<(usize, usize), Square>,
    ) -> Square {
        let keep = |square: &Square, kept: bool| if kept { square.clone() } else { Square::Empty };
        if second.is_empty() {
            return keep(first, self.first_alone);
        } else if first.is_empty() {
            return keep(second, self.second_alone);
        } else if first.address() == second.address() {
            return keep(first, self.shared);
        }
        let key = (first.address(), second.address());
        if let Some(square) = known.get(&key) {
            return square.clone();
        }
        let square = match (first, second) {
            (Square::Leaf(first), Square::Leaf(second)) => {
                self.apply_to_blocks(first, second).into()
            }
            _ => Square::branch(std::array::from_fn(|index| {
                self.apply(&first.quadrants()[index], &second.quadrants()[index], known)
            })),
        };
        known.insert(key, square.clone());
        square
    }

    fn apply_to_blocks(self, first: &Block, second: &Block) -> Option<Block> {
        let all = |kept: bool| if kept { u64::MAX } else { 0 };
        let planes = first.planes().len().max(second.planes().len());
        let differs: Plane = std::array::from_fn(|y| {
            (0..planes).fold(0, |any, bit| any | first.plane(bit)[y] ^ second.plane(bit)[y])
        });
        let in_second = second.live();
        Block::from_planes(planes, |bit| {
            let (first, second) = (first.plane(bit), second.plane(bit));
            std::array::from_fn(|y| {
                let from_second = differs[y] & in_second[y] & all(self.second_alone);
                let from_first =
                    differs[y] & all(self.first_alone) | !differs[y] & all(self.shared);
                first[y] & from_first & !from_second | second[y] & from_second
            })
        })
    }
}

impl Quadtree {
    pub fn combined(&self, other: &Self, operation: Operation) -> Self {
        let level = self.level().max(other.level());
        let (first, second) = (self.root_at(level), other.root_at(level));
        Self::new(operation.apply(&first, &second, &mut FxHashMap::default()), level)
    }

    /// The cells of all the trees. Where several have a cell, the last one's state wins.
    pub fn union(trees: impl IntoIterator<Item = Self>) -> Self {
        let both = |all: Self, next: Self| all.combined(&next, Operation::UNION);
        trees.into_iter().reduce(both).unwrap_or_default()
    }

    /// The cells at which `other` has none, whatever the states.
    pub fn outside(&self, other: &Self) -> Self {
        // Where there are several states, `other` first overwrites those of the cells to drop.
        let is_two_state = self.root().highest_state().max(other.root().highest_state()) <= 1;
        let covered = (!is_two_state).then(|| self.combined(other, Operation::UNION));
        covered.as_ref().unwrap_or(self).combined(other, Operation::DIFFERENCE)
    }

    /// A rectangle of cells in one state, in space that grows with the logarithm of its size.
    pub fn filled(rect: &Rect, state: u8) -> Self {
        let level = [&rect.x, &rect.y, &rect.right(), &rect.bottom()]
            .into_iter()
            .map(level_to_hold)
            .fold(Self::MIN_LEVEL, u32::max);
        let solid = (Block::LEVEL..level).fold(Block::filled(state).into(), |square: Square, _| {
            Square::branch(std::array::from_fn(|_| square.clone()))
        });
        Self::new(solid, level).cropped(rect)
    }

    /// The cells inside `rect`. Only squares on its edges are visited.
    pub fn cropped(&self, rect: &Rect) -> Self {
        self.cut_along(rect, true)
    }

    /// The cells outside `rect`.
    pub fn cleared(&self, rect: &Rect) -> Self {
        self.cut_along(rect, false)
    }

    fn cut_along(&self, rect: &Rect, keep_inside: bool) -> Self {
        // Edges past the tree cut nothing, and would only make it deeper.
        let (level, reach) = (self.level() + 1, half_side(self.level()));
        let edges = [&rect.x, &rect.y, &rect.right(), &rect.bottom()];
        let edges = edges.map(|edge| edge.clamp(&-&reach, &reach).clone());
        let mut cutter = Cutter {
            edges: edges.map(|edge| from_corner(&edge, level)),
            keep_inside,
            known: FxHashMap::default(),
        };
        Self::new(cutter.cut(&self.root_at(level), level, [true; 4]), level)
    }
}

struct Cutter {
    /// Left, top, right and bottom, from the root's corner.
    edges: [BigUint; 4],
    keep_inside: bool,
    known: FxHashMap<(usize, [bool; 4]), Square>,
}

impl Cutter {
    /// `crossing` says which edges pass through the square; it lies on the inner side of the others.
    fn cut(&mut self, square: &Square, level: u32, crossing: [bool; 4]) -> Square {
        if square.is_empty() || crossing == [false; 4] {
            return self.whole(square, true);
        }
        let key = (square.address(), crossing);
        if let Some(part) = self.known.get(&key) {
            return part.clone();
        }
        let part = match square {
            Square::Leaf(block) => self.cut_block(block, crossing).into(),
            _ => Square::branch(std::array::from_fn(|index| {
                let quadrant = &square.quadrants()[index];
                match self.crossing_in_quadrant(index, level, crossing) {
                    Some(crossing) => self.cut(quadrant, level - 1, crossing),
                    None => self.whole(quadrant, false),
                }
            })),
        };
        self.known.insert(key, part.clone());
        part
    }

    fn whole(&self, square: &Square, is_inside: bool) -> Square {
        if is_inside == self.keep_inside { square.clone() } else { Square::Empty }
    }

    /// The edges that pass through a quadrant, or `None` if it lies outside one.
    fn crossing_in_quadrant(
        &self,
        quadrant: usize,
        level: u32,
        mut crossing: [bool; 4],
    ) -> Option<[bool; 4]> {
        for (edge, crosses) in crossing.iter_mut().enumerate().filter(|(_, crosses)| **crosses) {
            let quadrant_is_far = quadrant >> (edge % 2) & 1 == 1;
            *crosses = self.edges[edge].bit((level - 1).into()) == quadrant_is_far;
            let inside_is_far = edge < 2;
            if !*crosses && quadrant_is_far != inside_is_far {
                return None;
            }
        }
        Some(crossing)
    }

    fn cut_block(&self, block: &Block, crossing: [bool; 4]) -> Option<Block> {
        let [left, top, right, bottom] = std::array::from_fn(|edge| match crossing[edge] {
            true => within_block(&self.edges[edge]),
            false => edge / 2 * Block::SIDE,
        });
        let columns = ((1_u128 << right) - 1) as u64 & u64::MAX << left;
        block.map(|plane| {
            std::array::from_fn(|y| {
                let inside = if (top..bottom).contains(&y) { columns } else { 0 };
                plane[y] & if self.keep_inside { inside } else { !inside }
            })
        })
    }
}
