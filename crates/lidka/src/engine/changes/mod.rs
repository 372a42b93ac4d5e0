//! Runs rule files by visiting only the cells next to a change: best for turmites, worms and signals.
//!
//! Invariant: to a cell that is not due, its neighbours look as they did a generation ago. It did
//! not change then, so it will not change now.

mod board;
mod shortcuts;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use web_time::Instant;

use self::board::{BYTES_PER_TILE, COPIED, CellTiles, LISTED, SIDE};
use self::shortcuts::Shortcuts;
use super::origin::near_origin;
use super::{Engine, Fit, Outlook, RunError, Setup};
use crate::kernel::Kernel;
use crate::pattern::block::Block;
use crate::pattern::quadtree::Quadtree;

/// Reading the clock costs about as much as five visits.
const VISITS_PER_CLOCK_CHECK: usize = 1024;
/// A cell's entry in the list of those due and in that of changes, with the lists' spare room.
const BYTES_PER_VISIT: usize = 32;

/// From a cell's index to that of each neighbour, in the order of [`Kernel::appearances`]. The
/// first is the neighbour to the SE, which sees the cell to its NW.
const NEIGHBOUR_OFFSETS: [i32; 8] = {
    let row = SIDE as i32;
    [row + 1, row, row - 1, 1, -1, 1 - row, -row, -1 - row]
};

pub(super) struct Changes {
    kernel: Kernel,
    board: CellTiles,
    /// Where the board's (0, 0) is in the pattern.
    origin: [BigInt; 2],
    generation: BigUint,
    population: u64,
    /// The cells to visit in the next generation. Only the first `due_count` count.
    due: Vec<u32>,
    due_count: usize,
    /// Cells and their new states, with room to spare.
    changes: Vec<(u32, u8)>,
    shortcuts: Shortcuts,
    /// Blank tiles are freed when there are this many in all.
    tiles_before_tidying: usize,
    memory: usize,
}

impl Changes {
    fn step(&mut self) -> Result<(), RunError> {
        let (due, CellTiles { cells, flags, .. }) = (&self.due[..self.due_count], &mut self.board);
        let (changes, mut count) = (at_least(&mut self.changes, due.len()), 0);
        self.kernel.step_cells(cells, due, |index, state| {
            // No branch: which cells change is as good as random.
            changes[count] = (index, state);
            count += usize::from(state != cells[index as usize]);
            flags[index as usize] &= !LISTED;
        });
        self.apply(count, 0)
    }

    /// Makes the first `originals` changes, in the cells and in their copies. Those cells and the
    /// neighbours that can tell become due, after the first `kept` that already are. After an error
    /// no cell has changed.
    #[inline(always)]
    fn apply(&mut self, originals: usize, kept: usize) -> Result<(), RunError> {
        let (mut population, appearances) = (self.population, self.kernel.appearances());
        let mut count = originals;
        for change in 0..originals {
            let (index, state) = self.changes[change];
            population += u64::from(state != 0);
            population -= u64::from(self.board.cells[index as usize] != 0);
            if self.board.flags[index as usize] & COPIED != 0 {
                self.board.find_copies(index, |copy| {
                    at_least(&mut self.changes, count + 1)[count] = (copy, state);
                    count += 1;
                })?;
            }
        }
        let most_due = kept + 9 * count;
        if most_due > self.due.len() && self.bytes_with(most_due) > self.memory {
            return Err(RunError::OutOfMemory);
        }
        let (due, mut due_count) = (at_least(&mut self.due, most_due), kept);
        let (cells, flags) = (&mut self.board.cells[..], &mut self.board.flags[..]);
        let mut list = |index: u32| {
            let flags = &mut flags[index as usize];
            due[due_count] = index;
            due_count += usize::from(*flags & LISTED == 0);
            *flags |= LISTED;
        };
        for &(index, state) in &self.changes[..count] {
            let before = std::mem::replace(&mut cells[index as usize], state);
            let mut noticed = appearances[usize::from(before)] ^ appearances[usize::from(state)];
            list(index);
            while noticed != 0 {
                let place = noticed.trailing_zeros() / 8;
                noticed &= !(0xff << (8 * place));
                list(index.wrapping_add_signed(NEIGHBOUR_OFFSETS[place as usize]));
            }
        }
        (self.population, self.due_count) = (population, due_count);
        Ok(())
    }

    fn bytes_with(&self, due: usize) -> usize {
        self.board.tile_count() * BYTES_PER_TILE + due * BYTES_PER_VISIT + self.shortcuts.bytes()
    }
}

#[inline(always)]
fn at_least<T: Clone + Default>(items: &mut Vec<T>, length: usize) -> &mut [T] {
    if items.len() < length {
        items.resize(length, T::default());
    }
    items
}

impl Engine for Changes {
    fn fit(setup: &Setup, _: Outlook) -> Result<Fit, &'static str> {
        setup.kernel.check_local()?;
        setup.kernel.steps_single_cells().then_some(Fit::Possible).ok_or("it takes only rule files")
    }

    fn start(setup: &Setup) -> Result<Self, RunError> {
        let (origin, cells) = near_origin(setup, |_, _| 0)?;
        let mut engine = Self {
            kernel: setup.kernel.clone(),
            board: CellTiles::new(setup.pattern.rule().grid(), setup.resources.memory),
            origin,
            generation: setup.pattern.generation().clone(),
            population: 0,
            // Enough for anything that can happen in one window.
            due: vec![0; 9 * 64],
            shortcuts: Shortcuts::default(),
            due_count: 0,
            changes: Vec::new(),
            tiles_before_tidying: 0,
            memory: setup.resources.memory,
        };
        if cells.block_count() > engine.board.most_tiles as f64 {
            return Err(RunError::OutOfMemory);
        }
        for ((column, row), block) in cells.blocks() {
            engine.changes.clear();
            for (x, y, state) in block.cells() {
                let (x, y) =
                    ((column << Block::LEVEL) + x as i64, (row << Block::LEVEL) + y as i64);
                engine.changes.push((engine.board.index_of(x, y)?, state));
            }
            engine.apply(engine.changes.len(), engine.due_count)?;
        }
        Ok(engine)
    }

    fn run(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        let wanted = (target - &self.generation).to_u64().unwrap_or(u64::MAX);
        let (mut done, mut visits, mut outcome) = (0_u64, 0, Ok(()));
        while done < wanted && self.due_count > 0 && outcome.is_ok() {
            if visits >= VISITS_PER_CLOCK_CHECK {
                if Instant::now() >= deadline {
                    break;
                } else if self.board.tile_count() > self.tiles_before_tidying {
                    self.board.free_blank_tiles(&self.due[..self.due_count]);
                    self.tiles_before_tidying = 2 * self.board.tile_count();
                }
                visits = 0;
            }
            visits += self.due_count;
            match self.cross_window(wanted - done) {
                0 => outcome = self.step().map(|()| done += 1),
                generations => done += generations,
            }
        }
        self.generation =
            if self.due_count == 0 { target.clone() } else { &self.generation + done };
        outcome
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn memory(&self) -> usize {
        self.bytes_with(self.due.len())
    }

    fn cells(&mut self) -> Quadtree {
        self.board.to_tree(self.kernel.planes()).translated(&self.origin[0], &self.origin[1])
    }

    fn population(&mut self) -> BigUint {
        self.population.into()
    }
}
