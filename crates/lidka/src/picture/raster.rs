//! What each pixel of a viewport shows, before any colour is chosen.
//!
//! The walk enters only squares that are in view and stops at those of a pixel's size, which know
//! their own population. So a raster costs what the window shows, whatever the pattern's size.

use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;

use super::viewport::{Area, Viewport};
use crate::pattern::Pattern;
use crate::pattern::block::Block;
use crate::pattern::quadtree::half_side;
use crate::pattern::square::Square;

/// What one pixel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pixel {
    /// A place past the edge of a bounded grid.
    Outside,
    /// Only cells in state 0.
    Dead,
    /// At least one cell in another state.
    Live {
        /// Where several states share the pixel, a low one, since state 1 is most rules' "alive".
        state: u8,
        /// How crowded the pixel is compared with the fullest in view, up to [`Pixel::FULL_SHADE`].
        shade: u8,
    },
}

impl Pixel {
    /// The shade of the fullest pixel in view, and of any cell that has a pixel to itself.
    pub const FULL_SHADE: u8 = 15;

    /// Whether any cell here is in a state other than 0.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Live { .. })
    }
}

/// The pixels of one viewport on one pattern.
///
/// ```
/// use lidka::picture::{Raster, Scale, Viewport};
///
/// let pattern = lidka::Pattern::from_cells([(1 << 40, 0)]);
/// let scale = Scale::reduced(38);
/// let viewport = Viewport { left: 0.into(), top: 0.into(), width: 8, height: 1, scale };
/// assert!(Raster::new(&pattern, &viewport).get(4, 0).is_live());
/// ```
#[derive(Clone, Debug)]
pub struct Raster {
    samples: Samples,
    magnification: u32,
    /// How many pixels of the first column and row of cells the viewport cuts off.
    cut_off: [u32; 2],
    grid: Area,
    fullest_log2: f32,
}

impl Raster {
    /// Looks at a pattern through a viewport.
    pub fn new(pattern: &Pattern, viewport: &Viewport) -> Self {
        let magnification = viewport.scale.magnification();
        let [left, top] =
            [&viewport.left, &viewport.top].map(|edge| edge.div_floor(&magnification.into()));
        let [cut_left, cut_top] = viewport.cut_off();
        let count = |pixels: u32, cut: u32| {
            (u64::from(pixels) + u64::from(cut)).div_ceil(magnification.into()) as i64
        };
        let mut samples = Samples::new(
            count(viewport.width, cut_left),
            count(viewport.height, cut_top),
            viewport.scale.reduction_log2(),
        );
        let level = pattern.tree().level().max(samples.level + 1);
        let corner = -half_side(level - samples.level);
        samples.approach(&pattern.tree().root_at(level), level, &corner - left, &corner - top);
        Self {
            fullest_log2: samples.populations_log2.iter().copied().fold(0.0, f32::max),
            samples,
            magnification,
            cut_off: [cut_left, cut_top],
            grid: viewport.area_of(&pattern.grid_or(&viewport.region())),
        }
    }

    /// What a pixel shows. Those beyond the viewport are [`Pixel::Outside`].
    pub fn get(&self, x: u32, y: u32) -> Pixel {
        if !self.grid.contains(x, y) {
            return Pixel::Outside;
        }
        let sample = |pixel: u32, cut: u32| i64::from((pixel + cut) / self.magnification);
        let index = self.samples.index(sample(x, self.cut_off[0]), sample(y, self.cut_off[1]));
        match (self.samples.states[index], self.samples.populations_log2.get(index)) {
            (0, _) => Pixel::Dead,
            (state, None) => Pixel::Live { state, shade: Pixel::FULL_SHADE },
            (state, Some(population_log2)) => {
                // The square root spreads out the low densities that most patterns have.
                let share = ((population_log2 - self.fullest_log2) / 2.0).exp2();
                Pixel::Live { state, shade: (share * f32::from(Pixel::FULL_SHADE)).round() as u8 }
            }
        }
    }

    /// How far a pixel lies from the left and the top of its cell.
    pub fn within_cell(&self, x: u32, y: u32) -> (u32, u32) {
        ((x + self.cut_off[0]) % self.magnification, (y + self.cut_off[1]) % self.magnification)
    }

    /// The pixels that show the grid: all of them, unless it is bounded.
    pub fn grid(&self) -> &Area {
        &self.grid
    }
}

/// One sample for each square of `level` in view: a cell, or the cells of a pixel.
#[derive(Clone, Debug)]
struct Samples {
    columns: i64,
    rows: i64,
    level: u32,
    states: Vec<u8>,
    /// Empty when the samples are single cells.
    populations_log2: Vec<f32>,
}

impl Samples {
    /// Positions within a square of up to 2 to this many samples fit an `i64`.
    const NEAR_LOG2: u32 = 40;

    fn new(columns: i64, rows: i64, level: u32) -> Self {
        let count = (columns * rows) as usize;
        let populations_log2 = vec![0.0; if level == 0 { 0 } else { count }];
        Self { columns, rows, level, states: vec![0; count], populations_log2 }
    }

    fn index(&self, x: i64, y: i64) -> usize {
        (y * self.columns + x) as usize
    }

    /// Descends from a square of any size, whose corner is at sample (`x`, `y`), to those near the view.
    fn approach(&mut self, square: &Square, level: u32, x: BigInt, y: BigInt) {
        let side = BigInt::ONE << (level - self.level);
        let misses = |start: &BigInt, end: i64| *start >= end.into() || start + &side <= 0.into();
        if square.is_empty() || misses(&x, self.columns) || misses(&y, self.rows) {
            return;
        }
        match (i64::try_from(&x), i64::try_from(&y)) {
            (Ok(x), Ok(y)) if level - self.level <= Self::NEAR_LOG2 => {
                self.sample_square(square, level, x, y);
            }
            _ => {
                let half = side >> 1;
                for (index, quadrant) in square.quadrants().iter().enumerate() {
                    let (x, y) = (&x + &half * (index & 1), &y + &half * (index >> 1));
                    self.approach(quadrant, level - 1, x, y);
                }
            }
        }
    }

    fn sample_square(&mut self, square: &Square, level: u32, x: i64, y: i64) {
        let side = 1_i64 << (level - self.level);
        if x >= self.columns || y >= self.rows || x + side <= 0 || y + side <= 0 {
            return;
        }
        match square {
            Square::Empty => {}
            Square::Leaf(block) => self.sample_block(block, x, y),
            Square::Branch(_) if level == self.level => {
                self.set(x, y, typical_state(square), square.rough_population());
            }
            Square::Branch(branch) => {
                for (index, quadrant) in (0..).zip(&branch.quadrants) {
                    let (x, y) = (x + side / 2 * (index & 1), y + side / 2 * (index >> 1));
                    self.sample_square(quadrant, level - 1, x, y);
                }
            }
        }
    }

    fn sample_block(&mut self, block: &Block, left: i64, top: i64) {
        let side = 1 << self.level;
        let live = block.live();
        for (y, first_row) in (top..self.rows).zip((0..Block::SIDE).step_by(side)) {
            let rows = first_row..first_row + side;
            let mut occupied = live[rows.clone()].iter().fold(0, |occupied, row| occupied | row);
            while y >= 0 && occupied != 0 {
                let column = occupied.trailing_zeros() >> self.level;
                let mask = u64::MAX >> (Block::SIDE - side) << (column << self.level);
                occupied &= !mask;
                let x = left + i64::from(column);
                if (0..self.columns).contains(&x) {
                    let population: u32 =
                        live[rows.clone()].iter().map(|row| (row & mask).count_ones()).sum();
                    self.set(x, y, lowest_state(block, rows.clone(), mask), population.into());
                }
            }
        }
    }

    fn set(&mut self, x: i64, y: i64, state: u8, population: f64) {
        let index = self.index(x, y);
        self.states[index] = state;
        if let Some(population_log2) = self.populations_log2.get_mut(index) {
            *population_log2 = population.min(f64::MAX).log2() as f32;
        }
    }
}

/// The lowest live state in the block that is reached by always entering the fullest quadrant.
fn typical_state(mut square: &Square) -> u8 {
    while square.highest_state() > 1 {
        if let Some(block) = square.block() {
            return lowest_state(block, 0..Block::SIDE, u64::MAX);
        }
        square = square.fullest_quadrant();
    }
    1
}

/// The lowest non-zero state among some cells of a block. At least one must have such a state.
fn lowest_state(block: &Block, rows: Range<usize>, columns: u64) -> u8 {
    if block.planes().len() == 1 {
        return 1;
    }
    let lowest_in_row = |y: usize| {
        let mut candidates = block.live_row(y) & columns;
        block.planes().iter().rev().fold(0, |state, plane| {
            let without_bit = candidates & !plane[y];
            if without_bit != 0 {
                candidates = without_bit;
            }
            state << 1 | u8::from(without_bit == 0)
        })
    };
    // A row with no live cell gives all ones, so it is never the minimum.
    rows.map(lowest_in_row).fold(u8::MAX, u8::min)
}
