//! Whether a square is nothing but spaceships flying one way, and along which lanes.
//!
//! A square drifts in a direction if four generations move it that way and do nothing else, wherever
//! they can be known: everywhere but its outer four cells. It then goes on doing so for as long as
//! its future can be known at all, and its cells never leave the lanes that they use in those four.

use bytemuck::{Pod, Zeroable};

use crate::kernel::Kernel;
use crate::pattern::block::{Block, Plane};

const PERIOD: usize = 4;
/// Where gliders and the standard spaceships get to in a period, along each of four axes. These are
/// the forward directions, and their opposites are backward.
const AXES: [(i32, i32); 4] = [(1, 1), (-1, 1), (0, 2), (2, 0)];
/// How near two lanes on each axis can be and still share a cell's neighbourhood.
const REACH: [u32; 4] = [4, 4, 2, 2];

/// Lanes are numbered modulo 32 times this: as many as fit in a leaf, and not a power of two, which
/// the spacing of engineered streams often nearly is.
const LANE_WORDS: usize = 7;

/// All zeros for an empty square, and the union of its overlapping parts for any other.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Drift {
    /// A bit for each direction in which the square does not drift: four forward, then four backward.
    ruled_out: u64,
    /// For each axis, a bit for each line parallel to it that holds cells.
    lanes: [[u32; LANE_WORDS]; 4],
}

impl Drift {
    pub const WORDS: usize = size_of::<Self>() / 8;

    pub fn of_window(kernel: &Kernel, window: &Plane) -> Self {
        let after = kernel.advance_plane(window, PERIOD as u32);
        let mut drift = Self::default();
        kernel.cpu().vectorised(
            #[inline(always)]
            || {
                for direction in 0..8 {
                    let any =
                        mismatches(window, &after, direction).iter().fold(0, |any, row| any | row);
                    drift.ruled_out |= u64::from(any != 0) << direction;
                }
            },
        );
        if drift.never_drifts() {
            return drift;
        }
        let mut lanes = [0_u128; 4];
        for generation in 0..PERIOD {
            for (y, &row) in inside(&kernel.advance_plane(window, generation as u32), generation)
                .iter()
                .enumerate()
            {
                let row = u128::from(row);
                lanes
                    .iter_mut()
                    .zip([row << (63 - y), row << y, row, u128::from(row != 0) << y])
                    .for_each(|(all, more)| *all |= more);
            }
        }
        for (words, lanes) in drift.lanes.iter_mut().zip(lanes) {
            (0..4).for_each(|word| words[word] = (lanes >> (32 * word)) as u32);
        }
        drift.tidied()
    }

    /// Joins the nine overlapping parts of a square of `level`.
    pub fn of_parts(parts: [&Self; 9], level: u32) -> Self {
        let mut drift = Self {
            ruled_out: parts.iter().fold(0, |all, part| all | part.ruled_out),
            ..Self::default()
        };
        // The parts lie 2^(level - 7) words apart, and 2^3 is 1 modulo `LANE_WORDS`.
        let spacing = 1 << ((level - 7) % 3);
        for axis in 0..4 {
            if drift.follows(axis) {
                for (place, part) in parts.iter().enumerate() {
                    let (x, y) = (place % 3, place / 3);
                    let shift = spacing * [x + 2 - y, x + y, x, y][axis];
                    (0..LANE_WORDS).for_each(|word| {
                        drift.lanes[axis][(word + shift) % LANE_WORDS] |= part.lanes[axis][word]
                    });
                }
            }
        }
        drift
    }

    /// Forgets the lanes that cannot matter, so that there are few distinct values to store.
    fn tidied(mut self) -> Self {
        self.lanes = std::array::from_fn(|axis| {
            if self.follows(axis) { self.lanes[axis] } else { [0; LANE_WORDS] }
        });
        self
    }

    pub fn never_drifts(&self) -> bool {
        self.ruled_out == 0xff
    }

    fn follows(&self, axis: usize) -> bool {
        self.ruled_out >> axis & 0x11 != 0x11
    }

    pub fn goes_forward(&self) -> bool {
        self.ruled_out & 0xf != 0xf
    }

    /// Whether two squares in the same place drift along one axis, in lanes too far apart to touch.
    pub fn passes(&self, other: &Self) -> bool {
        let is_clear = |axis: usize, word: usize| {
            let two_words = |drift: &Self| {
                u64::from(drift.lanes[axis][(word + 1) % LANE_WORDS]) << 32
                    | u64::from(drift.lanes[axis][word])
            };
            let lanes = two_words(self);
            (0..=REACH[axis]).fold(0, |near, by| near | lanes << by | lanes >> by)
                & two_words(other)
                == 0
        };
        (0..4).any(|axis| {
            self.follows(axis)
                && other.follows(axis)
                && (0..LANE_WORDS).all(|word| is_clear(axis, word))
        })
    }
}

#[inline(always)]
fn displacement(direction: usize) -> (i32, i32) {
    let (dx, dy) = AXES[direction % 4];
    if direction < 4 { (dx, dy) } else { (-dx, -dy) }
}

/// The cells that are at least `margin` from the edge.
#[inline(always)]
fn inside(cells: &Plane, margin: usize) -> Plane {
    let (columns, mut rows) = (u64::MAX << margin & u64::MAX >> margin, Block::BLANK);
    (margin..64 - margin).for_each(|y| rows[y] = cells[y] & columns);
    rows
}

/// Where a window, one period later, is not as it was but moved in `direction`.
#[inline(always)]
fn mismatches(before: &Plane, after: &Plane, direction: usize) -> Plane {
    let ((dx, dy), mut rows) = (displacement(direction), Block::BLANK);
    let earlier = &before[PERIOD.wrapping_add_signed(-dy as isize)..][..64 - 2 * PERIOD];
    for y in 0..64 - 2 * PERIOD {
        rows[PERIOD + y] = (earlier[y].rotate_left(dx as u32) ^ after[PERIOD + y])
            & u64::MAX << PERIOD
            & u64::MAX >> PERIOD;
    }
    rows
}

/// The cells of a window whose surroundings move in one of some directions. It is only a guess, on
/// which speed depends and correctness does not.
pub(super) fn moving_cells(
    kernel: &Kernel,
    window: &Plane,
    directions: std::ops::Range<usize>,
) -> Plane {
    const SURROUNDINGS: usize = 3;
    let (after, mut moving_cells) = (kernel.advance_plane(window, PERIOD as u32), Block::BLANK);
    kernel.cpu().vectorised(
        #[inline(always)]
        || {
            for direction in directions {
                let mut near = mismatches(window, &after, direction);
                for row in &mut near {
                    let within_one = *row << 1 | *row | *row >> 1;
                    *row = within_one << 2 | within_one | within_one >> 2;
                }
                for y in SURROUNDINGS..64 - SURROUNDINGS {
                    let mut disturbed = 0;
                    for dy in 0..=2 * SURROUNDINGS {
                        disturbed |= near[y + dy - SURROUNDINGS];
                    }
                    moving_cells[y] |= window[y] & !disturbed;
                }
            }
        },
    );
    inside(&moving_cells, PERIOD + 1)
}
