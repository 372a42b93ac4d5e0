//! A byte for each cell: the dense engine for Larger than Life and for multi-state rules.
//!
//! The board is a sparse map of tiles, so empty space costs nothing. A generation works out each
//! tile's next cells from a window on the present ones, and then swaps them all in together.
//! Invariant: a cell outside the `due` areas has the same neighbourhood as a generation ago, or
//! an empty one, and so will not change.

mod area;
mod board;
mod counting;
mod lookup;
mod stencil;
mod sums;
mod update;

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;
use web_time::Instant;

use self::area::Area;
use self::board::{Board, Tile, TilePosition};
use self::update::{Scratch, Stepper, Update};
use super::origin::near_origin;
use super::{Engine, EngineKind, Resources, RunError};
use crate::pattern::Pattern;
use crate::pattern::quadtree::Quadtree;
use crate::rule::{Family, Rule};

/// Work, in [`Stepper::cost`]'s cycles, that is worth handing to another thread.
const WORK_PER_BAND: usize = 1 << 16;
/// With fewer tiles due than this, a run stays on the calling thread unless it grows.
const TILES_WORTH_THREADS: usize = 16;
/// Work for each thread between looks at the clock: a few milliseconds.
const WORK_PER_BATCH: usize = 1 << 24;

pub(crate) struct Bytes {
    board: Board,
    /// Where the board's (0, 0) is in the pattern.
    origin: [BigInt; 2],
    stepper: Stepper,
    generation: BigUint,
    /// The part of each tile that the next generation may change.
    due: FxHashMap<TilePosition, Area>,
    /// The generation under way, of which the first `finished` updates are worked out.
    updates: Vec<Update>,
    finished: usize,
    spare_tiles: Vec<Tile>,
    /// One for each thread.
    scratches: Vec<Scratch>,
    resources: Resources,
}

impl Bytes {
    /// Whether this is the dense engine's board for a rule. It can run any, but two states are faster as bits.
    pub fn suits(rule: &Rule) -> bool {
        !matches!(rule.family(), Family::TwoState(_))
    }

    pub fn new(pattern: &Pattern, resources: &Resources) -> Result<Self, RunError> {
        // Tiles fit a grid that starts at their origin.
        let (origin, cells) = near_origin(pattern, |start| start)
            .map_err(|reason| RunError::Unsupported { engine: EngineKind::Dense, reason })?;
        let stepper = Stepper::new(pattern.rule());
        let mut engine = Self {
            board: Board::new(pattern.rule().grid(), stepper.reach()),
            origin,
            stepper,
            generation: pattern.generation().clone(),
            due: FxHashMap::default(),
            updates: Vec::new(),
            finished: 0,
            spare_tiles: Vec::new(),
            scratches: (0..resources.workers.count()).map(|_| Scratch::default()).collect(),
            resources: resources.clone(),
        };
        engine.load(&cells)?;
        if matches!(pattern.rule().family(), Family::Tree(tree) if tree.fills_empty_space()) {
            let everything = engine.board.extent();
            engine.reserve(everything.size() / engine.board.tile_bytes())?;
            engine.wake_around(everything);
        }
        Ok(engine)
    }

    fn load(&mut self, cells: &Quadtree) -> Result<(), RunError> {
        self.reserve(cells.block_count() as usize / self.board.blocks_per_tile())?;
        for (position, block) in cells.blocks() {
            let area = self.board.insert_block(position, block);
            self.wake_around(area);
            self.reserve(self.board.tile_count())?;
        }
        Ok(())
    }

    /// Checks that this many tiles, and one thread's scratch space, fit in the memory cap.
    /// Returns how many threads have room to work.
    fn reserve(&self, tiles: usize) -> Result<usize, RunError> {
        let left =
            self.resources.memory.saturating_sub(tiles.saturating_mul(self.board.tile_bytes()));
        match left / self.stepper.scratch_bytes(self.board.tile_size()) {
            0 => Err(RunError::OutOfMemory),
            threads => Ok(threads.min(self.scratches.len())),
        }
    }

    /// Makes due every cell that has a neighbour in `area`.
    fn wake_around(&mut self, area: Area) {
        self.board.for_each_source(area.grown(self.stepper.reach()), |position, source, _| {
            self.due.entry(position).and_modify(|due| *due = due.union(source)).or_insert(source);
        });
    }

    fn begin_generation(&mut self) -> Result<(), RunError> {
        self.reserve(self.board.tile_count() + self.due.len())?;
        for (position, area) in self.due.drain() {
            let cells = self.spare_tiles.pop().unwrap_or_else(|| self.board.blank_tile());
            self.updates.push(Update::new(position, area, cells));
        }
        self.spare_tiles.clear();
        // Neighbours share rows of their windows, so they go to the same thread.
        self.updates.sort_unstable_by_key(|update| (update.position.1, update.position.0));
        Ok(())
    }

    /// Works out some more of the generation under way, in bands on as many threads as it repays.
    fn work_out_batch(&mut self) -> Result<(), RunError> {
        let threads = self.reserve(self.board.tile_count() + self.updates.len())?;
        let (mut count, mut work) = (0, 0_usize);
        for update in &self.updates[self.finished..] {
            if work / threads >= WORK_PER_BATCH && count >= threads {
                break;
            }
            (count, work) = (count + 1, work.saturating_add(self.stepper.cost(update.area)));
        }
        let batch = &mut self.updates[self.finished..][..count];
        self.finished += count;

        let band_length = count.div_ceil((work / WORK_PER_BAND).clamp(1, threads));
        let mut bands: Vec<_> = batch.chunks_mut(band_length).zip(&mut self.scratches).collect();
        let odd_generation = self.generation.bit(0);
        self.resources.workers.each(&mut bands, |_, (updates, scratch)| {
            for update in updates.iter_mut() {
                update.work_out(
                    self.resources.cpu,
                    &self.stepper,
                    &self.board,
                    odd_generation,
                    scratch,
                );
            }
        });
        Ok(())
    }

    fn finish_generation(&mut self) {
        let mut updates = std::mem::take(&mut self.updates);
        for update in updates.drain(..) {
            if let Some(area) = update.restless {
                self.wake_around(area);
            }
            if update.empty {
                self.spare_tiles.push(update.cells);
                self.spare_tiles.extend(self.board.remove(update.position));
            } else {
                self.spare_tiles.extend(self.board.replace(update.position, update.cells));
            }
        }
        (self.updates, self.finished) = (updates, 0);
        self.generation += 1_u8;
    }

    fn run_until(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        while self.generation < *target {
            if self.updates.is_empty() {
                if self.due.is_empty() {
                    self.generation.clone_from(target);
                    break;
                }
                self.begin_generation()?;
            }
            self.work_out_batch()?;
            if self.finished == self.updates.len() {
                self.finish_generation();
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(())
    }
}

impl Engine for Bytes {
    fn run(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        if self.due.len() + self.updates.len() > TILES_WORTH_THREADS {
            self.resources.workers.clone().enter(|| self.run_until(target, deadline))
        } else {
            self.run_until(target, deadline)
        }
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn cells(&mut self) -> Quadtree {
        self.board.cells().translated(&self.origin[0], &self.origin[1])
    }

    fn population(&mut self) -> BigUint {
        self.board.population().into()
    }
}

#[cfg(test)]
mod tests;
