//! Looks for the variants of a query in one window.
//!
//! Every live cell may be the first of a match. Tests of a few cells nearby, made on eight rows at
//! once, rule out nearly all of them, and the rest are compared with the variant in full.

use super::variant::Variant;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Point, plus};
use crate::analysis::scan::error::Result;
use crate::analysis::scan::marks::Mark;
use crate::analysis::scan::work::Work;
use crate::kernel::Cpu;
use crate::pattern::block::{Block, set_bits};
use crate::pattern::quadtree::{BlockPosition, Quadtree};
use crate::pattern::windows::Window;

/// The rows that are tested at once.
const BAND: usize = 8;
/// The most tests of a variant, which is enough to settle a glider or an eater without comparing it.
const MOST_TESTS: usize = 32;
const SIDE: i64 = Block::SIDE as i64;

type Band = [u64; BAND];

/// The live cells of a block and of the eight around it, as three columns of rows.
pub(super) struct BlocksAround([[u64; 3 * Block::SIDE]; 3]);

impl Default for BlocksAround {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

impl BlocksAround {
    #[inline(always)]
    fn load(&mut self, cells: &Quadtree, (column, row): BlockPosition) {
        for (column, rows) in (column - 1..).zip(&mut self.0) {
            for (row, rows) in (row - 1..).zip(rows.as_chunks_mut().0) {
                *rows = cells.block_at((column, row)).map_or(Block::BLANK, Block::live);
            }
        }
    }

    /// The cells of a band of the middle block that pass a test.
    #[inline(always)]
    fn passing(&self, test: Test, top: usize) -> Band {
        let (column, top) = (usize::from(test.column), top + usize::from(test.row));
        let (west, east) = (&self.0[column][top..top + BAND], &self.0[column + 1][top..top + BAND]);
        let flip = if test.is_alive { 0 } else { u64::MAX };
        std::array::from_fn(|y| (west[y] >> test.shift | east[y] << 1 << (63 - test.shift)) ^ flip)
    }
}

/// Whether the cell at some offset is alive, in the terms of a [`BlocksAround`].
#[derive(Clone, Copy)]
struct Test {
    column: u8,
    shift: u8,
    row: u8,
    is_alive: bool,
}

/// A variant, ready to be looked for.
struct Target<'a> {
    variant: &'a Variant,
    tests: Vec<Test>,
    /// Whether the tests cover every cell that matters, and those are all in state 0 or 1.
    is_fully_tested: bool,
}

impl<'a> Target<'a> {
    fn new(variant: &'a Variant) -> Self {
        let is_near = |at: &Point| *at != [0, 0] && at.iter().all(|at| (-SIDE..SIDE).contains(at));
        let mut near = Vec::from_iter(variant.relevant.positions().filter(is_near));
        // Most cells are dead, and the further from a live one the more so.
        let is_alive = |at| variant.cells.state(at) != 0;
        near.sort_by_key(|&at @ [x, y]| (!is_alive(at), -(x.abs() + y.abs())));
        // Some room is kept for dead cells, which rule out more where most cells are alive.
        let live = near.iter().filter(|&&at| is_alive(at)).count();
        near.drain(live.min(MOST_TESTS / 2)..live);
        near.truncate(MOST_TESTS);
        let test = |&at @ [x, y]: &Point| Test {
            column: u8::from(x >= 0),
            shift: x.rem_euclid(SIDE) as u8,
            row: (y + SIDE) as u8,
            is_alive: is_alive(at),
        };
        let is_two_state = variant.cells.0.iter().all(|row| row.plane == 0);
        let is_fully_tested =
            is_two_state && near.len() as u64 + 1 == variant.relevant.population();
        Self { variant, tests: near.iter().map(test).collect(), is_fully_tested }
    }

    /// The candidates in a band that pass every test, if there are any.
    #[inline(always)]
    fn filter(&self, mut candidates: Band, around: &BlocksAround, top: usize) -> Option<Band> {
        // Two at a time, since a branch that cannot be predicted costs more than a test.
        for pair in self.tests.chunks(2) {
            for &test in pair {
                let passing = around.passing(test, top);
                candidates = std::array::from_fn(|y| candidates[y] & passing[y]);
            }
            if is_blank(candidates) {
                return None;
            }
        }
        Some(candidates)
    }

    /// Whether the variant is at a position where it has passed the tests.
    fn is_at(&self, at: Point, cells: &Quadtree) -> bool {
        let highest_state = cells.root().highest_state();
        if self.is_fully_tested && highest_state == 1 {
            return true;
        }
        let planes = highest_state.ilog2() as u8 + 1;
        let Variant { cells: wanted, relevant, .. } = self.variant;
        wanted.0.iter().all(|row| row.plane < planes)
            && relevant.live_words().all(|(start, mask)| {
                (0..planes).all(|plane| {
                    cells.word_at(plus(at, start), plane.into()) & mask
                        == word(wanted, start, plane)
                })
            })
    }
}

fn word(cells: &Cells, start: Point, plane: u8) -> u64 {
    cells.planes_at(start).find(|&(own, _)| own == plane).map_or(0, |(_, bits)| bits)
}

#[inline(always)]
fn is_blank(band: Band) -> bool {
    band.into_iter().fold(0, |any, row| any | row) == 0
}

pub(super) struct Finder<'a> {
    /// In order of shape.
    targets: Vec<Target<'a>>,
    /// How far the cells that matter lie from the first.
    pub reach: i64,
    cpu: Cpu,
}

impl<'a> Finder<'a> {
    pub fn new(variants: &'a [Variant], cpu: Cpu) -> Self {
        let corners = variants.iter().flat_map(|variant| variant.relevant.bounds());
        let reach = corners.flatten().map(i64::abs).fold(SIDE, i64::max);
        Self { targets: variants.iter().map(Target::new).collect(), reach, cpu }
    }

    /// Of the smallest windows that hold a whole match around any cell of their middle.
    pub fn level(&self) -> u32 {
        (2 * self.reach as u64).next_power_of_two().ilog2()
    }

    /// The index of each variant that has its first cell among the chosen ones in a window's middle.
    pub fn run(
        &self,
        window: &Window,
        around: &mut BlocksAround,
        work: &Work,
    ) -> Result<Vec<Mark<u32>>> {
        let (mut found, half) = (Vec::new(), window.half_middle / SIDE);
        let is_in_middle = |at: i64| (-half..half).contains(&at);
        let blocks =
            window.chosen.blocks().filter(|((x, y), _)| is_in_middle(*x) && is_in_middle(*y));
        for (index, (position, block)) in blocks.enumerate() {
            work.check_time_at(index + 1)?;
            let before = found.len();
            self.cpu.vectorised(
                #[inline(always)]
                || {
                    around.load(&window.cells, position);
                    for (top, &band) in (0..).step_by(BAND).zip(block.live().as_chunks().0) {
                        if !is_blank(band) {
                            self.search_band(band, position, top, around, window, &mut found);
                        }
                    }
                },
            );
            work.spend(2 * size_of_val(&found[before..]) as u64)?;
        }
        Ok(found)
    }

    #[inline(always)]
    fn search_band(
        &self,
        live: Band,
        (column, row): BlockPosition,
        top: usize,
        around: &BlocksAround,
        window: &Window,
        found: &mut Vec<Mark<u32>>,
    ) {
        let (mut unmatched, mut shape) = (live, 0);
        for (index, target) in (0..).zip(&self.targets) {
            if target.variant.shape != shape {
                (unmatched, shape) = (live, target.variant.shape);
            }
            let Some(likely) = target.filter(unmatched, around, top) else { continue };
            for (y, cells) in likely.into_iter().enumerate() {
                for x in set_bits(cells) {
                    let at = [column * SIDE + x as i64, row * SIDE + (top + y) as i64];
                    if target.is_at(at, &window.cells) {
                        unmatched[y] ^= 1 << x;
                        found.push(Mark { at, what: index });
                    }
                }
            }
        }
    }
}
