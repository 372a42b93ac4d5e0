//! Checks a claimed period in one run, however large the pattern.
//!
//! The true period divides any time after which the pattern is back. So the run also stops at the
//! claim divided by each of its primes, and only if the pattern is back there does it start again.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use num_traits::ToPrimitive;

use super::classifier::Classifier;
use super::factors::prime_factors;
use super::periodic::Samples;
use super::recurrence::recurrence;
use crate::analysis::budget::{Limit, Result};
use crate::analysis::stepper::Cycle;
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::universe::Universe;

/// How long the engines run before the time is checked and the progress told.
const SLICE: Duration = Duration::from_millis(50);

impl Classifier<'_> {
    /// The least cycle of a pattern of an even generation that is back after `claim` generations.
    /// The phases on the way that decide its mod are added to `samples`.
    pub(super) fn check_claim(
        &self,
        pattern: &Pattern,
        mut claim: u64,
        samples: &mut Samples,
        examined: &AtomicU64,
    ) -> Result<Cycle> {
        let budget = &self.stepper.budget;
        // There is no second universe here, so this one has the room of both.
        let memory = budget.options.memory.map(|share| 2 * share);
        let options = Options { memory, ..budget.options.clone() };
        let (population, bounds, mut proven) = (pattern.population(), pattern.bounds(), None);
        'claims: loop {
            let mut parts = prime_factors(claim, budget)?;
            parts.extend(claim.is_multiple_of(4).then_some(4));
            parts.extend(proven.is_none().then_some(1));
            parts.sort_unstable();
            let mut universe = Universe::with_options(pattern, &options)?;
            for time in parts.iter().rev().map(|part| claim / part) {
                while !universe.run_toward(&(pattern.generation() + time), SLICE)? {
                    let reached = (universe.generation() - pattern.generation()).to_u64();
                    examined.store(reached.unwrap_or(time), Ordering::Relaxed);
                    budget.check_time()?;
                }
                let may_be_back = time.is_multiple_of(self.stepper.period_unit)
                    && universe.population() == population;
                if may_be_back
                    && let Some(shift) =
                        recurrence(pattern, bounds.as_ref(), &mut universe, self.stepper)
                {
                    proven = Some(Cycle { period: time, shift });
                    if time < claim {
                        claim = time;
                        continue 'claims;
                    }
                } else {
                    samples.insert(time, may_be_back.then(|| universe.pattern()));
                }
            }
            examined.store(claim, Ordering::Relaxed);
            return Ok(proven.ok_or(Limit::Period)?);
        }
    }
}
