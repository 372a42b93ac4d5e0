//! A population that repeats or climbs steadily, and whether it will for ever.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::analysis::budget::{Budget, GaveUp, Result};
use crate::engine::{EngineKind, Options, RunError};
use crate::pattern::Pattern;
use crate::universe::Universe;

/// Each check of the population lies this many times as far ahead as the last.
const LEAP: u8 = 8;
/// The parts of a pattern can have longer periods than a short trend shows.
const LEAST_ASSUMED_PERIOD: u64 = 60;
/// A gun or puffer that flips or turns as it goes has a longer period than its population does.
/// Periods are tried up to this many times the population's.
pub(crate) const LARGEST_MULTIPLE: u64 = 8;

/// A population whose gain over a period is the same from one period to the next.
pub(crate) struct Trend {
    pub period: u64,
    /// The gain over one period, starting from each of its generations.
    gains: Vec<i64>,
    /// The population at each of those generations.
    populations: Vec<i64>,
}

impl Trend {
    /// The shortest trend that fits all the populations, and at least three times. It is counted
    /// from the one at index `start`.
    pub fn of(populations: &[i64], start: usize) -> Option<Self> {
        // The generation that ruled out one period nearly always rules out the next, so it is tried first.
        let mut last_mismatch = 0;
        (1..=populations.len() / 3).find_map(|period| {
            let gain = |time: usize| populations[time + period] - populations[time];
            let end = populations.len() - 2 * period;
            let mut times = [last_mismatch.min(end - 1)].into_iter().chain((0..end).rev());
            let Some(mismatch) = times.find(|&time| gain(time) != gain(time + period)) else {
                let first_period = start..start + period;
                let population = |time: usize| {
                    populations[time % period] + (time / period) as i64 * gain(time % period)
                };
                return Some(Self {
                    period: period as u64,
                    gains: first_period.clone().map(|time| gain(time % period)).collect(),
                    populations: first_period.map(population).collect(),
                });
            };
            last_mismatch = mismatch;
            None
        })
    }

    pub fn is_level(&self) -> bool {
        self.gains.iter().all(|&gain| gain == 0)
    }

    /// Whether the pattern at the start of the trend grows, and keeps to it past any collision.
    ///
    /// Its parts move by whole cells each period. Two that ever meet do so within as many periods
    /// as the pattern is wide, and two streams that ever cross within that times the period.
    /// HashLife follows the pattern well past both, and the population must be exact all the way.
    pub fn lasts_for_ever(&self, pattern: &Pattern, budget: &Budget) -> Result<bool> {
        let grid = pattern.rule().grid();
        let grows = self.gains.iter().all(|&gain| gain > 0) && !grid.is_finite();
        let Some(bounds) = pattern.bounds().filter(|_| grows) else { return Ok(false) };
        let walls = u64::from(grid.width().max(grid.height()).unwrap_or(0));
        let horizon =
            (bounds.width + bounds.height + walls) * self.period.max(LEAST_ASSUMED_PERIOD) * LEAP;
        match self.holds_past(&horizon, pattern, budget) {
            // HashLife takes neither every rule nor cells at an edge, and no other engine gets so far.
            Err(GaveUp::Failed(RunError::Unsupported { .. })) => Ok(false),
            outcome => outcome,
        }
    }

    /// Whether the population is as predicted at each check, up to one past `horizon` periods.
    fn holds_past(&self, horizon: &BigUint, pattern: &Pattern, budget: &Budget) -> Result<bool> {
        let options = Options { engine: Some(EngineKind::Hash), ..budget.options.clone() };
        let mut universe = Universe::with_options(pattern, &options)?;
        // Powers of two cost HashLife least.
        let mut time = BigUint::from(self.period.next_power_of_two()) * LEAP;
        loop {
            budget.run_to(&mut universe, &(pattern.generation() + &time))?;
            let (periods, phase) = time.div_rem(&self.period.into());
            let phase = phase.to_usize().expect("a phase is below the period");
            let expected =
                BigInt::from(periods.clone()) * self.gains[phase] + self.populations[phase];
            if BigInt::from(universe.population()) != expected {
                return Ok(false);
            } else if periods > *horizon {
                return Ok(true);
            }
            time *= LEAP;
        }
    }

    /// The mean gain of cells over some generations.
    pub fn gain_over(&self, generations: u64) -> f64 {
        let total: f64 = self.gains.iter().map(|&gain| gain as f64).sum();
        total * generations as f64 / (self.period as f64).powi(2)
    }
}
