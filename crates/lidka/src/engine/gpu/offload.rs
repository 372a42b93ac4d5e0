//! A board on a device, as an engine that outlives the device.
//!
//! Invariant: the host holds a whole earlier generation, the checkpoint. A device that fails in a
//! run takes the engine back to it. One that fails when asked for a generation that it has already
//! reached cannot take that back, so the dense engine works it out again.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use web_time::Instant;

use super::{DeviceBoard, RuleGates, Task};
use crate::engine::dense::Dense;
use crate::engine::{Engine, EngineKind, Fit, Outlook, Resources, RunError, Setup};
use crate::kernel::Kernel;
use crate::pattern::block::Block;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::{Pattern, Rect};
use crate::rule::{Rule, Topology};

/// A block's cells, with its share of the tree and of the list that it travels in.
const BYTES_PER_BLOCK: u64 = 600;
/// Checkpoints are this many times as far apart as one takes, and a second at least.
const CHECKPOINT_SPACING: u32 = 50;
/// Starting a driver takes about a second, so the processor must need this long besides the transfers.
const SHORTEST_JOB: Duration = Duration::from_secs(3);
/// A run that looks endless may be about to settle, so the processor has this many seconds first.
const SHORTEST_WAIT: f64 = 0.05;
/// Generations a second at which the processor keeps the run. A dispatch takes some microseconds,
/// so no GPU would be twice as fast on any board.
const FAST_ENOUGH_PACE: f64 = 2.5e5;

pub(in crate::engine) struct Offload {
    kernel: Kernel,
    board: Result<Box<dyn DeviceBoard>, RunError>,
    generation: BigUint,
    /// The population and bounds of this generation, once they have been asked for.
    survey: Option<(u64, Option<Rect>)>,
    checkpoint: Pattern,
    time_since_checkpoint: Duration,
    resources: Resources,
}

/// The most blocks that a finite grid can touch.
fn blocks_in(rule: &Rule) -> u64 {
    let blocks = |side: Option<u32>| u64::from(side.unwrap_or(0)) / Block::SIDE as u64 + 2;
    blocks(rule.grid().width()) * blocks(rule.grid().height())
}

/// About how long a board takes to reach a device or to come back: the host's work sets the pace.
fn transfer_time(rule: &Rule) -> Duration {
    Duration::from_micros(blocks_in(rule))
}

impl Offload {
    /// Asks something of the device, unless it has failed before.
    fn ask<T>(
        &mut self,
        request: impl FnOnce(&mut dyn DeviceBoard) -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        let board = self.board.as_mut().map_err(|error| error.clone())?;
        request(&mut **board).inspect_err(|error| self.board = Err(error.clone()))
    }

    fn advance(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        let spacing = CHECKPOINT_SPACING * transfer_time(self.checkpoint.rule());
        if self.time_since_checkpoint > spacing.max(Duration::from_secs(1)) {
            let cells = self.read()?;
            self.keep(cells);
        }
        let wanted = (target - &self.generation).to_u64().unwrap_or(u64::MAX);
        let (starts_odd, started) = (self.generation.bit(0), Instant::now());
        let slice = deadline.saturating_duration_since(started);
        let done = self.ask(|board| board.advance(wanted, starts_odd, slice))?;
        self.generation += done;
        self.time_since_checkpoint += started.elapsed();
        Ok(())
    }

    fn read(&mut self) -> Result<Quadtree, RunError> {
        let mut blocks = Vec::new();
        self.ask(|board| {
            board.read(&mut |[x, y], rows| {
                blocks.extend(Block::new(std::slice::from_ref(rows)).map(|block| ((x, y), block)));
            })
        })?;
        Ok(Quadtree::from_blocks(blocks))
    }

    fn recompute(&self) -> Result<Quadtree, RunError> {
        // The board takes the room of the next checkpoint, and only a thin one needs more.
        let resources = Resources { memory: usize::MAX, ..self.resources.clone() };
        let (pattern, kernel) = (&self.checkpoint, &self.kernel);
        let mut dense =
            Dense::start(&Setup { kind: EngineKind::Dense, pattern, kernel, resources })?;
        while *dense.generation() < self.generation {
            dense.run(&self.generation, Instant::now() + Duration::from_secs(1))?;
        }
        Ok(dense.cells())
    }

    fn keep(&mut self, cells: Quadtree) {
        self.checkpoint = self.checkpoint.with_tree(cells).with_generation(self.generation.clone());
        self.time_since_checkpoint = Duration::ZERO;
    }

    fn survey(&mut self) -> Option<(u64, Option<Rect>)> {
        self.survey = self.survey.take().or_else(|| self.ask(|board| board.survey()).ok());
        self.survey.clone()
    }
}

impl Engine for Offload {
    fn fit(setup: &Setup, outlook: Outlook) -> Result<Fit, &'static str> {
        let driver = setup.resources.gpu.as_ref();
        let driver = driver
            .ok_or("it was left out of this build; install Lidka again with `--features gpu`")?;
        let (rule, blocks) = (setup.pattern.rule(), setup.grid_blocks());
        let is_busy = blocks.ok_or("its grid is not finite")? < 64.0 * setup.live_blocks();
        if ![Topology::Plane, Topology::TORUS].contains(&rule.grid().topology()) {
            return Err("its grid's edges are joined with a twist or a shift");
        }
        let form = setup.kernel.two_state_form();
        form.ok_or("its rule is not one of two states on the nearest neighbours")?;
        // The driver is asked last, since even that takes time.
        let is_worth_starting = is_busy
            && outlook.seconds_spent >= SHORTEST_WAIT
            && outlook.pace < FAST_ENOUGH_PACE
            && outlook.seconds_left() > (SHORTEST_JOB + 8 * transfer_time(rule)).as_secs_f64()
            && driver.has_hardware();
        Ok(if is_worth_starting { Fit::Possible } else { Fit::OnRequest })
    }

    fn start(setup: &Setup) -> Result<Self, RunError> {
        let Setup { pattern, kernel, resources, .. } = setup;
        let (driver, form) =
            resources.gpu.as_ref().zip(kernel.two_state_form()).expect("the pattern was accepted");
        let (grid, gates) = (pattern.rule().grid(), RuleGates::new(form));
        // A checkpoint is given up only when the next one is whole.
        let checkpoints = 2 * BYTES_PER_BLOCK * blocks_in(pattern.rule());
        let memory =
            (resources.memory as u64).checked_sub(checkpoints).ok_or(RunError::OutOfMemory)?;
        let mut blocks: Vec<_> =
            pattern.tree().blocks().map(|((x, y), block)| ([x, y], block.plane(0))).collect();
        blocks.sort_unstable_by_key(|&([x, y], _)| (y, x));
        let extent = [grid.columns(), grid.rows()].map(|side| side.expect("the grid is finite"));
        let wraps = grid.topology() == Topology::TORUS;
        Ok(Self {
            kernel: Kernel::clone(kernel),
            board: Ok(driver.load(&Task { extent, wraps, gates, blocks, memory })?),
            generation: pattern.generation().clone(),
            survey: None,
            checkpoint: Pattern::clone(pattern),
            time_since_checkpoint: Duration::ZERO,
            resources: resources.clone(),
        })
    }

    fn memory(&self) -> usize {
        (2 * BYTES_PER_BLOCK * blocks_in(self.checkpoint.rule())) as usize
    }

    /// Three such runs are long enough for a GPU to raise its clock.
    fn shortest_measurement(&self) -> Duration {
        Duration::from_millis(40)
    }

    fn run(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        self.survey = None;
        self.advance(target, deadline)
            .inspect_err(|_| self.generation = self.checkpoint.generation().clone())
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn cells(&mut self) -> Quadtree {
        if self.generation != *self.checkpoint.generation() {
            let cells = self.read().or_else(|_| self.recompute());
            self.keep(cells.expect("the system has room for the board"));
        }
        self.checkpoint.tree().clone()
    }

    fn population(&mut self) -> BigUint {
        self.survey().map_or_else(|| self.cells().population(), |(count, _)| count.into())
    }

    fn bounds(&mut self) -> Option<Rect> {
        self.survey().map_or_else(|| self.cells().bounds(), |(_, bounds)| bounds)
    }

    fn device_name(&self) -> Option<&str> {
        self.board.as_ref().ok().map(|board| board.device_name())
    }
}
