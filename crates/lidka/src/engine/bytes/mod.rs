//! Runs any rule at a byte a cell: best for Larger than Life, and for busy boards of many states.
//!
//! The board is a sparse map of tiles, so empty space costs nothing. A generation works out each
//! tile's next cells from a patch of the present ones, and then swaps them all in together.
//! Invariant: a cell outside the `due` areas has the same neighbourhood as a generation ago, or
//! an empty one, and so will not change.

mod area;
mod board;
mod update;

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;
use web_time::Instant;

use self::area::Area;
use self::board::{ByteTiles, Tile, TilePosition};
use self::update::{Scratch, Update};
use super::origin::near_origin;
use super::{Engine, Fit, Outlook, Resources, RunError, Setup};
use crate::kernel::Kernel;
use crate::pattern::quadtree::Quadtree;

/// Work, in [`Kernel::patch_cost`]'s cycles, that is worth handing to another thread.
const WORK_PER_BAND: usize = 1 << 16;
/// With fewer tiles due than this, a run stays on the calling thread unless it grows.
const TILES_WORTH_THREADS: usize = 16;
/// Work for each thread between looks at the clock: a few milliseconds.
const WORK_PER_BATCH: usize = 1 << 24;

pub(super) struct Bytes {
    board: ByteTiles,
    /// Where the board's (0, 0) is in the pattern.
    origin: [BigInt; 2],
    kernel: Kernel,
    generation: BigUint,
    /// The part of each tile that the next generation may change.
    due: FxHashMap<TilePosition, Area>,
    /// The generation under way, of which the first `finished` updates are worked out.
    updates: Vec<Update>,
    finished: usize,
    /// Copies of the tiles that were last worked out, out of date only where those are due.
    back_buffers: FxHashMap<TilePosition, Tile>,
    /// One for each thread.
    scratches: Vec<Scratch>,
    resources: Resources,
}

impl Bytes {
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
        match left / (self.kernel.patch_bytes(self.board.tile_size()) + self.board.tile_bytes()) {
            0 => Err(RunError::OutOfMemory),
            threads => Ok(threads.min(self.scratches.len())),
        }
    }

    /// Makes due every cell that has a neighbour in `area`.
    fn wake_around(&mut self, area: Area) {
        self.board.for_each_source(
            area.grown(self.kernel.lattice().reach),
            |position, source, _| {
                self.due
                    .entry(position)
                    .and_modify(|due| *due = due.union(source))
                    .or_insert(source);
            },
        );
    }

    fn begin_generation(&mut self) -> Result<(), RunError> {
        self.reserve(self.board.tile_count() + self.due.len())?;
        for (position, area) in self.due.drain() {
            let tile = self.back_buffers.remove(&position);
            self.updates.push(Update { position, area, tile, to_wake: None });
        }
        self.back_buffers.clear();
        // Neighbours share rows of their patches, so they go to the same thread.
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
            let cost = self.kernel.patch_cost((update.area.width(), update.area.height()));
            (count, work) = (count + 1, work.saturating_add(cost));
        }
        let batch = &mut self.updates[self.finished..][..count];
        self.finished += count;

        let band_length = count.div_ceil((work / WORK_PER_BAND).clamp(1, threads));
        let mut bands: Vec<_> = batch.chunks_mut(band_length).zip(&mut self.scratches).collect();
        let odd_generation = self.generation.bit(0);
        self.resources.workers.each(&mut bands, |_, (updates, scratch)| {
            for update in updates.iter_mut() {
                update.work_out(&self.kernel, &self.board, odd_generation, scratch);
            }
        });
        Ok(())
    }

    fn finish_generation(&mut self) {
        let mut updates = std::mem::take(&mut self.updates);
        for Update { position, tile, to_wake, .. } in updates.drain(..) {
            to_wake.into_iter().for_each(|area| self.wake_around(area));
            let back_buffer = match tile {
                Some(tile) if to_wake.is_some() => self.board.replace(position, tile),
                // A tile that died out a generation ago has now been found to stay blank.
                Some(tile) if tile.occupied.is_none() => self.board.remove(position).or(Some(tile)),
                unchanged => unchanged,
            };
            self.back_buffers.extend(back_buffer.map(|tile| (position, tile)));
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
    fn fit(setup: &Setup, _: Outlook) -> Result<Fit, &'static str> {
        let (kernel, rule) = (setup.kernel, setup.pattern.rule());
        let is_small = setup.grid_blocks().is_some_and(|blocks| blocks < 16.0);
        Ok(match (kernel.prefers_planes(), rule.feels_edges()) {
            _ if kernel.two_state_form().is_some() => Fit::OnRequest,
            _ if kernel.check_local().is_err() => Fit::Likely,
            (true, true) if !is_small => Fit::Possible,
            (_, true) => Fit::Likely,
            (false, false) => Fit::Possible,
            (true, false) => Fit::OnRequest,
        })
    }

    fn start(setup: &Setup) -> Result<Self, RunError> {
        let Setup { pattern, kernel, resources, .. } = setup;
        let board = ByteTiles::new(pattern.rule().grid(), kernel.lattice().reach);
        // Tiles start where a grid does. Without one, a small pattern is best in the middle of a tile.
        let centre = pattern.bounds().map(|it| [it.right() + &it.x, it.bottom() + &it.y]);
        let centre = centre.unwrap_or_default().map(|twice| i32::try_from(twice >> 1).unwrap_or(0));
        let sides = <[usize; 2]>::from(board.tile_size());
        let centred = |axis: usize| (i64::from(centre[axis]) - sides[axis] as i64 / 2) & !1;
        let (origin, cells) = near_origin(setup, |axis, start| start.unwrap_or(centred(axis)))?;
        let mut engine = Self {
            board,
            origin,
            kernel: Kernel::clone(kernel),
            generation: pattern.generation().clone(),
            due: FxHashMap::default(),
            updates: Vec::new(),
            finished: 0,
            back_buffers: FxHashMap::default(),
            scratches: (0..resources.workers.count()).map(|_| Scratch::default()).collect(),
            resources: resources.clone(),
        };
        engine.load(&cells)?;
        if kernel.fills_empty_space() {
            let everything = engine.board.extent();
            engine.reserve(everything.size() / engine.board.tile_bytes())?;
            engine.wake_around(everything);
        }
        Ok(engine)
    }

    fn memory(&self) -> usize {
        (self.board.tile_count() + self.due.len() + self.updates.len()) * self.board.tile_bytes()
    }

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
