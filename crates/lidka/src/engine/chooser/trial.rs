//! Measures a steady engine on a copy of the pattern, which leaves the leader as it was.

use std::time::Duration;

use num_bigint::BigUint;

use super::{Chooser, generations_between};
use crate::engine::{Candidate, Engine, RunError};
use crate::pattern::quadtree::Quadtree;

/// The best of this many runs counts, since the first warms up and any may be interrupted.
const RUNS: u32 = 3;
/// The blocks that are loaded to judge how long all of them would take.
const SAMPLE_BLOCKS: usize = 8;

impl Chooser {
    /// A rival's pace, or `None` if a trial would take longer than `allowance`.
    pub(super) fn trial(
        &mut self,
        rival: Candidate,
        allowance: Option<f64>,
    ) -> Result<Option<f64>, RunError> {
        // The last snapshot often shows already that the pattern is too large.
        for is_fresh in [false, true] {
            if is_fresh {
                self.runner.pattern();
            }
            if let Some(allowance) = allowance
                && 2.0 * self.time_to_load(rival)? > allowance
            {
                return Ok(None);
            }
        }
        let (pattern, started) = (self.runner.recent_pattern(), (self.clock)());
        let mut engine = self.runner.start_beside(rival, pattern)?;
        let length = engine.shortest_measurement().max(((self.clock)() - started) / RUNS);
        let paces = (0..RUNS).map(|_| self.pace(&mut *engine, length));
        paces.into_iter().try_fold(None, |best: Option<f64>, pace| {
            pace.map(|pace| Some(pace.max(best.unwrap_or(0.0))).filter(|&pace| pace > 0.0))
        })
    }

    /// Runs an engine for about `length`, in the way that the caller has run the leader in this
    /// turn. The average step of the whole run would lag behind a caller who has changed speed.
    fn pace(&self, engine: &mut dyn Engine, length: Duration) -> Result<f64, RunError> {
        let (turn, first, started) =
            (self.standings.turn, engine.generation().clone(), (self.clock)());
        let is_stepping = turn.targets_reached > 1;
        let step =
            if is_stepping { turn.generations / f64::from(turn.targets_reached) } else { 1e18 };
        loop {
            let target: BigUint = engine.generation() + (step as u64).max(1);
            engine.run(&target, started + length)?;
            if is_stepping && turn.counts > 1 && *engine.generation() == target {
                engine.population();
            }
            if (self.clock)() >= started + length || !is_stepping {
                return Ok(
                    generations_between(&first, engine.generation()) / self.seconds_since(started)
                );
            }
        }
    }

    /// How long a rival would take to load the last snapshot and begin on it, judging by a sample.
    fn time_to_load(&mut self, rival: Candidate) -> Result<f64, RunError> {
        let pattern = self.runner.recent_pattern();
        let (tree, standing) = (pattern.tree(), self.standings.of(rival.kind));
        if tree.block_count() <= SAMPLE_BLOCKS as f64 {
            return Ok(0.0);
        } else if tree.level() > i64::BITS {
            return Ok(f64::INFINITY);
        } else if let Some(seconds) = standing.seconds_per_block {
            return Ok(seconds * tree.block_count());
        }
        let blocks = tree.blocks().take(SAMPLE_BLOCKS).map(|(place, block)| (place, block.clone()));
        let sample = pattern.with_tree(Quadtree::from_blocks(blocks.collect()));
        let mut seconds = f64::INFINITY;
        for _ in 0..RUNS {
            let started = (self.clock)();
            self.runner
                .start_beside(rival, &sample)?
                .run(&(sample.generation() + 1_u8), started)?;
            seconds = seconds.min(self.seconds_since(started) / SAMPLE_BLOCKS as f64);
        }
        self.standings.of(rival.kind).seconds_per_block = Some(seconds);
        Ok(seconds * tree.block_count())
    }
}
