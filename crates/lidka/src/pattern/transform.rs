//! Moving, mirroring and turning a tree.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::block::{Block, Plane, transpose};
use super::quadtree::{Quadtree, from_corner, half_side, level_to_hold, quadrant_at, within_block};
use super::square::Square;

/// One of the eight symmetries of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Transform {
    /// No change.
    Identity,
    /// A quarter turn clockwise.
    RotateClockwise,
    /// A half turn.
    RotateHalf,
    /// A quarter turn anticlockwise.
    RotateAnticlockwise,
    /// Swaps left with right.
    FlipHorizontal,
    /// Swaps top with bottom.
    FlipVertical,
    /// Swaps rows with columns, mirroring in the diagonal from the top left.
    Transpose,
    /// Mirrors in the diagonal from the top right.
    AntiTranspose,
}

impl Transform {
    /// All eight.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::RotateClockwise,
        Self::RotateHalf,
        Self::RotateAnticlockwise,
        Self::FlipHorizontal,
        Self::FlipVertical,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    /// Whether to swap the axes, then to mirror x, then to mirror y.
    pub fn steps(self) -> (bool, bool, bool) {
        match self {
            Self::Identity => (false, false, false),
            Self::RotateClockwise => (true, true, false),
            Self::RotateHalf => (false, true, true),
            Self::RotateAnticlockwise => (true, false, true),
            Self::FlipHorizontal => (false, true, false),
            Self::FlipVertical => (false, false, true),
            Self::Transpose => (true, false, false),
            Self::AntiTranspose => (true, true, true),
        }
    }

    /// The transform with a name such as `rotate_clockwise`, or with lifelib's or Golly's name for
    /// it, such as `rcw`. Case is ignored, and `-` may stand for `_`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_ascii_lowercase().replace('-', "_");
        match name.as_str() {
            "rcw" | "rot270" => Some(Self::RotateClockwise),
            "rot180" | "flip" => Some(Self::RotateHalf),
            "rccw" | "rot90" => Some(Self::RotateAnticlockwise),
            "flip_x" => Some(Self::FlipHorizontal),
            "flip_y" => Some(Self::FlipVertical),
            "swap_xy" => Some(Self::Transpose),
            "swap_xy_flip" => Some(Self::AntiTranspose),
            _ => Self::ALL.into_iter().find(|transform| transform.name() == name),
        }
    }

    /// The name, such as `rotate_clockwise`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Where a cell goes when it is transformed about the origin.
    pub(crate) fn of_point(self, [x, y]: [i64; 2]) -> [i64; 2] {
        let (swap, mirror_x, mirror_y) = self.steps();
        let (x, y) = if swap { (y, x) } else { (x, y) };
        [if mirror_x { -x } else { x }, if mirror_y { -y } else { y }]
    }

    /// The transform that undoes this one.
    pub(crate) fn inverse(self) -> Self {
        match self {
            Self::RotateClockwise => Self::RotateAnticlockwise,
            Self::RotateAnticlockwise => Self::RotateClockwise,
            own_inverse => own_inverse,
        }
    }

    fn apply_to_plane(self, plane: &Plane) -> Plane {
        let (swap, mirror_x, mirror_y) = self.steps();
        let mut rows = if swap { transpose(plane) } else { *plane };
        if mirror_x {
            rows = rows.map(u64::reverse_bits);
        }
        if mirror_y {
            rows.reverse();
        }
        rows
    }

    fn apply(self, square: &Square, known: &mut FxHashMap<usize, Square>) -> Square {
        if let Some(image) = known.get(&square.address()) {
            return image.clone();
        }
        let (swap, mirror_x, mirror_y) = self.steps();
        let image = match square {
            Square::Empty => Square::Empty,
            Square::Leaf(block) => block.map(|plane| self.apply_to_plane(plane)).into(),
            Square::Branch(branch) => Square::branch(std::array::from_fn(|index| {
                let (x, y) =
                    (index & 1 ^ usize::from(mirror_x), index >> 1 ^ usize::from(mirror_y));
                self.apply(&branch.quadrants[if swap { 2 * x + y } else { 2 * y + x }], known)
            })),
        };
        known.insert(square.address(), image.clone());
        image
    }
}

impl Quadtree {
    /// Transforms about the corner where four cells meet at the origin: a mirror takes x to -1-x.
    pub fn transformed(&self, transform: Transform) -> Self {
        Self::new(transform.apply(self.root(), &mut FxHashMap::default()), self.level())
    }

    /// Transforms about the cell at the origin: a mirror takes x to -x.
    pub fn transformed_about_origin(&self, transform: Transform) -> Self {
        let (_, mirror_x, mirror_y) = transform.steps();
        self.transformed(transform)
            .translated(&u8::from(mirror_x).into(), &u8::from(mirror_y).into())
    }

    /// The cells with the top-left corner of their box at the origin.
    pub fn at_origin(&self) -> Self {
        self.bounds().map_or_else(Self::default, |bounds| self.translated(&-bounds.x, &-bounds.y))
    }

    pub fn translated(&self, dx: &BigInt, dy: &BigInt) -> Self {
        if self.is_empty() || (dx.is_zero() && dy.is_zero()) {
            return self.clone();
        }
        // The new root is cut from a root twice its size, at the opposite displacement.
        let level = self.level().max(level_to_hold(dx)).max(level_to_hold(dy)) + 1;
        let corner = |shift: &BigInt| from_corner(&(-half_side(level) - shift), level + 1);
        let mut translation =
            Translation { x: corner(dx), y: corner(dy), known: FxHashMap::default() };
        let surroundings = self.root_at(level + 1);
        Self::new(translation.cut(surroundings.quadrants().each_ref(), level), level)
    }
}

/// Cuts squares that straddle four others, all at one offset from the tree's own grid.
struct Translation {
    x: BigUint,
    y: BigUint,
    known: FxHashMap<[usize; 4], Square>,
}

impl Translation {
    fn cut(&mut self, around: [&Square; 4], level: u32) -> Square {
        let is_aligned =
            |offset: &BigUint| offset.trailing_zeros().is_none_or(|zeros| zeros >= level.into());
        if (is_aligned(&self.x) && is_aligned(&self.y))
            || around.iter().all(|square| square.is_empty())
        {
            return around[0].clone();
        }
        let key = around.map(Square::address);
        if let Some(square) = self.known.get(&key) {
            return square.clone();
        }
        let square = if level == Block::LEVEL {
            cut_block(around.map(Square::block), within_block(&self.x), within_block(&self.y))
                .into()
        } else {
            let first = quadrant_at(&self.x, &self.y, level - 1);
            Square::branch(std::array::from_fn(|quadrant| {
                let smaller = std::array::from_fn(|part| {
                    let x = (first & 1) + (quadrant & 1) + (part & 1);
                    let y = (first >> 1) + (quadrant >> 1) + (part >> 1);
                    &around[y / 2 * 2 + x / 2].quadrants()[y % 2 * 2 + x % 2]
                });
                self.cut(smaller, level - 1)
            }))
        };
        self.known.insert(key, square.clone());
        square
    }
}

fn cut_block(around: [Option<&Block>; 4], left: usize, top: usize) -> Option<Block> {
    let count = around.iter().flatten().map(|block| block.planes().len()).max()?;
    Block::from_planes(count, |bit| {
        let planes = around.map(|block| block.map_or(&Block::BLANK, |block| block.plane(bit)));
        std::array::from_fn(|y| {
            let (west, row) = ((top + y) / Block::SIDE * 2, (top + y) % Block::SIDE);
            ((u128::from(planes[west + 1][row]) << Block::SIDE | u128::from(planes[west][row]))
                >> left) as u64
        })
    })
}
