//! Skips the rest of a run once a finite grid repeats itself, as every one must in the end.
//!
//! This is Brent's method: keep one earlier state, compare with it at intervals, and replace it after
//! twice as many each time.

use num_bigint::BigUint;

use super::runner::Runner;
use crate::engine::EngineKind;
use crate::pattern::Pattern;

/// Generations between comparisons: enough to hide their cost, and a multiple of the common periods.
const INTERVAL: u32 = 1920;
/// A graphics card is that much faster, and its cells are further away.
const GPU_INTERVAL: u32 = 64 * INTERVAL;

#[derive(Default)]
pub(super) struct CycleWatch {
    /// The state to compare with, and its population.
    earlier: Option<(Pattern, BigUint)>,
    comparisons: u64,
    next_check: BigUint,
    period: Option<BigUint>,
}

impl CycleWatch {
    /// Takes any short cut that there is, and returns the generation to run to before calling again.
    pub fn next_stop(&mut self, runner: &mut Runner, target: &BigUint) -> BigUint {
        let left = target - runner.generation();
        let interval = if runner.kind() == Some(EngineKind::Gpu) { GPU_INTERVAL } else { INTERVAL };
        if left < BigUint::from(4 * interval) {
            return target.clone();
        }
        if self.period.is_none() && *runner.generation() >= self.next_check {
            self.period = self.compare(runner);
            self.next_check = runner.generation() + interval;
        }
        let Some(period) = &self.period else { return self.next_check.clone() };
        if left >= *period {
            let skipped = runner.pattern().with_generation(target - left % period);
            runner.replace(skipped);
        }
        target.clone()
    }

    fn compare(&mut self, runner: &mut Runner) -> Option<BigUint> {
        let population = runner.population();
        if let Some((earlier, earlier_population)) = &self.earlier
            && population == *earlier_population
            // Under a B0 rule, the same cells at an odd generation are another state.
            && earlier.generation().bit(0) == runner.generation().bit(0)
            && earlier == runner.pattern()
        {
            return Some(runner.generation() - earlier.generation());
        }
        self.comparisons += 1;
        if self.comparisons.is_power_of_two() {
            self.earlier = Some((runner.pattern().clone(), population));
        }
        None
    }
}
