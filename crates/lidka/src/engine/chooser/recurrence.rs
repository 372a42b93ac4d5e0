//! Skips whole periods of a pattern that repeats, whether or not it has moved.
//!
//! Looking at every generation would cost more than running it, so the pattern is sampled at random
//! intervals, and each sample's hash is kept. For a period of p, two samples show the same phase
//! after about the square root of p. That only suggests a multiple of the period, which is then
//! proved by running it once more and comparing every cell.

use std::hash::BuildHasher;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Chooser, generations_between};
use crate::engine::RunError;
use crate::kernel::Lattice;
use crate::pattern::Pattern;
use crate::pattern::quadtree::Quadtree;
use crate::rule::Topology;

/// The run between two samples takes `SPACING + samples / 8` times as long as a sample does, so a
/// run that never repeats pays ever less.
const SPACING: f64 = 8.0;
/// The same once the samples would cost over a hundredth of the whole run.
const COSTLY_SPACING: f64 = 48.0;
/// Samples fall on multiples of this where they are far enough apart, so that the common periods
/// show at once. Otherwise they fall on even generations, which a B0 rule needs.
const COMMON_PERIODS: u64 = 120;
const MOST_SAMPLES: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Recurrence {
    next_sample: BigUint,
    seconds_per_sample: Option<f64>,
    /// The generation at which each hash was seen.
    seen: FxHashMap<u64, BigUint>,
    /// A sample that should come again at the next.
    awaited: Option<Sample>,
    /// The period, and how far the pattern moves in it.
    proved: Option<(BigUint, [BigInt; 2])>,
}

/// A pattern's cells, measured from their own corner along each axis on which moving changes nothing.
struct Sample {
    generation: BigUint,
    corner: [BigInt; 2],
    cells: Quadtree,
}

impl Sample {
    fn of(pattern: &Pattern, lattice: Lattice) -> Self {
        let (grid, bounds) = (pattern.rule().grid(), pattern.bounds());
        let wraps = grid.topology() == Topology::TORUS && !lattice.triangular;
        let along = |start: BigInt, length: BigUint, side: Option<u32>| match side {
            Some(side) if !wraps || length > (side / 2).into() => BigInt::ZERO,
            // An odd move would turn triangles over.
            _ if lattice.triangular => start >> 1 << 1,
            _ => start,
        };
        let corner = bounds.map_or_else(Default::default, |it| {
            [along(it.x, it.width, grid.width()), along(it.y, it.height, grid.height())]
        });
        let cells = pattern.tree().translated(&-&corner[0], &-&corner[1]);
        Self { generation: pattern.generation().clone(), corner, cells }
    }
}

impl Recurrence {
    /// Notes a sample. If it has been seen before, returns the generations until it should be again.
    fn add(&mut self, sample: Sample) -> Option<BigUint> {
        if let Some(earlier) = self.awaited.take()
            && earlier.cells == sample.cells
        {
            let shift = [0, 1].map(|axis| &sample.corner[axis] - &earlier.corner[axis]);
            self.proved = Some((sample.generation - earlier.generation, shift));
            return None;
        }
        if self.seen.len() == MOST_SAMPLES {
            self.seen.clear();
        }
        let hash = FxBuildHasher.hash_one(&sample.cells);
        let earlier = self.seen.insert(hash, sample.generation.clone())?;
        let distance = (earlier < sample.generation).then(|| &sample.generation - earlier)?;
        self.awaited = Some(sample);
        Some(distance)
    }
}

impl Chooser {
    /// Takes any short cut that there is, and returns the generation to run to before calling again.
    /// After a short cut the pattern is in no engine.
    pub(super) fn next_stop(&mut self, target: &BigUint) -> Result<BigUint, RunError> {
        if self.recurrence.proved.is_some() {
            self.skip_periods(target)?;
            return Ok(target.clone());
        }
        let generation = self.runner.generation().clone();
        let Some(gap) = self.gap_between_samples(generations_between(&generation, target)) else {
            return Ok(target.clone());
        };
        let mut distance = None;
        if generation == self.recurrence.next_sample && generation.is_even() {
            let (started, lattice) = ((self.clock)(), self.runner.kernel.lattice());
            distance = self.recurrence.add(Sample::of(self.runner.pattern(), lattice));
            self.recurrence.seconds_per_sample = Some(self.seconds_since(started));
        }
        if let Some(distance) = distance {
            self.recurrence.next_sample = generation + distance;
        } else if generation >= self.recurrence.next_sample {
            // Any number that varies from sample to sample will do, from a half to one and a half.
            let chance = (FxBuildHasher.hash_one(&generation) % 1021) as f64 / 1021.0 + 0.5;
            let unit = if gap > COMMON_PERIODS as f64 { COMMON_PERIODS } else { 2 };
            self.recurrence.next_sample =
                ((generation + (gap * chance) as u64) / unit + 1_u8) * unit;
        }
        Ok(self.recurrence.next_sample.clone().min(target.clone()))
    }

    /// In generations, or `None` if sampling could not pay with this many `left`.
    fn gap_between_samples(&self, left: f64) -> Option<f64> {
        // A learner finds periods by itself, and could not stop at samples cheaply.
        self.runner.candidate().filter(|candidate| !candidate.learns)?;
        let (standings, samples) = (&self.standings, self.recurrence.seen.len() as f64);
        // A turn in which the process lost its core shows a pace that is far too low.
        let pace = Some(standings.pace).filter(|&pace| pace > 0.0)?.max(standings.turn.pace());
        let seconds = self.recurrence.seconds_per_sample.unwrap_or(standings.switch_time);
        let whole_run = standings.elapsed + standings.expected(left) / pace;
        let is_costly = 100.0 * (samples + 1.0) * seconds > whole_run;
        let spacing = if is_costly { COSTLY_SPACING } else { SPACING };
        let gap = (spacing + samples / 8.0) * seconds * pace;
        let longest_step = left.max(standings.step().unwrap_or(0.0));
        (gap > 0.0 && standings.expected(left) >= 2.0 * gap && longest_step >= gap / 4.0)
            .then_some(gap)
    }

    /// The period is at least the gap between two samples, so skipping one saves more than it costs.
    fn skip_periods(&mut self, target: &BigUint) -> Result<(), RunError> {
        let Some((period, shift)) = &self.recurrence.proved else { return Ok(()) };
        let periods = (target - self.runner.generation()) / period;
        if periods > BigUint::ZERO {
            let generation = self.runner.generation() + &periods * period;
            let shift = shift.each_ref().map(|shift| shift * BigInt::from(periods.clone()));
            let later = moved(self.runner.pattern(), shift)?;
            self.runner.replace(later.with_generation(generation));
        }
        Ok(())
    }
}

/// The pattern moved, and on a torus carried round.
fn moved(pattern: &Pattern, [dx, dy]: [BigInt; 2]) -> Result<Pattern, RunError> {
    let grid = pattern.rule().grid();
    let shifts = |shift: BigInt, side: Option<u32>| match side {
        Some(side) => vec![shift.mod_floor(&side.into()), shift.mod_floor(&side.into()) - side],
        None => vec![shift],
    };
    let mut parts = pattern.with_tree(Quadtree::default());
    for dy in shifts(dy, grid.height()) {
        for dx in shifts(dx.clone(), grid.width()) {
            let part = pattern.with_tree(pattern.tree().translated(&dx, &dy));
            parts = parts.union(&part.cropped_to_grid());
        }
    }
    parts.checked().map_err(|_| RunError::TooLarge)
}
