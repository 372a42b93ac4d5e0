//! Answers "what is this pattern?".
//!
//! A [`classifier`] runs the pattern until its future is certain: the whole comes back
//! ([`recurrence`]), it is periodic groups that will never meet, or its population keeps to a rising
//! [`trend`]. A [`claim`] of its period is checked instead. What is left to do is to describe a
//! [`periodic`] pattern from its [`phases`], what it has [`settled`] into, or the source of its [`growth`].

#[cfg(feature = "threads")]
mod batch;
mod changes;
mod claim;
pub(super) mod classifier;
mod difference;
mod drawing;
mod factors;
mod growth;
mod identity;
mod isometry;
mod naming;
mod neighbourhoods;
mod periodic;
mod phases;
mod recurrence;
mod report;
mod settled;
mod symmetry;
#[cfg(test)]
mod tests;
pub(super) mod trend;

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

use self::classifier::{Behaviour, Classifier, Finding};
pub use self::identity::{Growth, Identity, Periodic, Settling, Source};
use self::periodic::Samples;
use self::phases::Phases;
use super::budget::{Budget, GaveUp, Limit, Result};
use super::cells::Cells;
use super::stepper::Stepper;
use crate::engine::{Options, RunError};
use crate::pattern::Pattern;
use crate::rule::BOUNDARY;

/// When [`Pattern::identify_within`] gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The last generation to examine, counted from the pattern's own. By default, a million.
    pub generations: u64,
    /// The longest that it may take. By default, ten seconds.
    pub time: Option<Duration>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { generations: 1_000_000, time: Some(Duration::from_secs(10)) }
    }
}

impl Pattern {
    /// What this pattern is or becomes, within the default [`Limits`].
    ///
    /// ```
    /// let glider = lidka::BuiltIn::named("glider").unwrap().pattern();
    /// assert_eq!(glider.identify()?.headline(), "glider: spaceship of period 4, c/4 diagonal");
    /// # Ok::<(), lidka::RunError>(())
    /// ```
    ///
    /// # Errors
    /// If the pattern cannot be run at all.
    pub fn identify(&self) -> Result<Identity, RunError> {
        self.identify_within(Limits::default(), &Options::default(), |_| true)
    }

    /// What this pattern is or becomes.
    ///
    /// `keep_going` is called very often, with the generations examined so far. If it returns
    /// false, or a limit or the memory cap is reached, the answer is as much as is certain by then,
    /// and [`Identity::limit`] has the cause.
    ///
    /// # Errors
    /// If the pattern cannot be run at all with these options.
    pub fn identify_within(
        &self,
        limits: Limits,
        options: &Options,
        keep_going: impl Fn(u64) -> bool + Sync,
    ) -> Result<Identity, RunError> {
        Identifier { limits, period: None, options: options.clone() }.identify(self, keep_going)
    }
}

/// All the choices of how to identify a pattern, or many.
///
/// ```
/// use lidka::analysis::Identifier;
///
/// let identifier = Identifier::new(None, None, 12.try_into().ok(), Default::default());
/// let glider = identifier.identify(&"bo$2bo$3o!".parse()?, |_| true)?;
/// assert_eq!(glider.period(), Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identifier {
    /// When to give up.
    pub limits: Limits,
    /// A time after which the pattern is said to be back. It is checked in one run, in place of a
    /// search, and the answer has the least period or else [`Limit::Period`].
    pub period: Option<NonZeroU64>,
    /// How to run the pattern.
    pub options: Options,
}

impl Identifier {
    /// With the default limits if neither limit nor a period is given, and otherwise only those that are.
    pub fn new(
        generations: Option<u64>,
        time: Option<Duration>,
        period: Option<NonZeroU64>,
        options: Options,
    ) -> Self {
        let limits = match (generations, time, period) {
            (None, None, None) => Limits::default(),
            _ => Limits { generations: generations.unwrap_or(u64::MAX), time },
        };
        Self { limits, period, options }
    }

    /// What a pattern is or becomes, as for [`Pattern::identify_within`].
    ///
    /// # Errors
    /// If the pattern cannot be run at all with these options.
    pub fn identify(
        &self,
        pattern: &Pattern,
        keep_going: impl Fn(u64) -> bool + Sync,
    ) -> Result<Identity, RunError> {
        let (started, examined) = (Instant::now(), AtomicU64::new(0));
        let interrupt = || match self.limits.time {
            Some(time) if started.elapsed() >= time => Some(Limit::Time),
            _ => (!keep_going(examined.load(Ordering::Relaxed))).then_some(Limit::Cancelled),
        };
        let budget = Budget::new(&self.options, &interrupt)?;
        let identity = without_history(pattern.clone().checked()?, &budget).and_then(|pattern| {
            let stepper = Stepper::new(pattern.rule(), budget);
            let last = self.limits.generations.min(i64::MAX as u64 / 4);
            Classifier::new(&pattern, &stepper).centred().identify(last, self.period, &examined)
        });
        identity.or_else(|cause| match cause {
            GaveUp::At(limit) => {
                Ok(Identity::Unsettled { generations: examined.load(Ordering::Relaxed), limit })
            }
            GaveUp::Failed(error) => Err(error),
        })
    }
}

/// The live cells of a History or Super pattern under their two-state rule, which they follow
/// unless there is a boundary. With its trail, a glider would be a puffer.
pub(super) fn without_history(pattern: Pattern, budget: &Budget) -> Result<Pattern> {
    let Some(rule) = pattern.rule().without_history() else { return Ok(pattern) };
    let mut cells = match Cells::of(&pattern, budget) {
        Err(Limit::Size) => return Ok(pattern),
        cells => cells?,
    };
    if cells.positions().any(|at| cells.state(at) == BOUNDARY) {
        return Ok(pattern);
    }
    // The live states are the odd ones.
    cells.0.retain(|row| row.plane == 0);
    Ok(cells.to_pattern(&rule).with_generation(pattern.generation().clone()))
}

impl Classifier<'_> {
    /// Details that a limit cuts short are left out of an answer that is certain without them.
    fn identify(
        &self,
        last: u64,
        claim: Option<NonZeroU64>,
        examined: &AtomicU64,
    ) -> Result<Identity> {
        let (first, pattern) = self.first_even_generation()?;
        let from_the_start = |cycle| Finding {
            behaviour: Behaviour::Cycle(cycle),
            time: first,
            pattern: pattern.clone(),
        };
        let (mut phases, mut samples) = (Phases::if_small(&pattern, self.stepper), Samples::new());
        let finding = match claim {
            Some(claim) => {
                from_the_start(self.check_claim(&pattern, claim.get(), &mut samples, examined)?)
            }
            // A small pattern is followed from its start too, which finds a long period in one pass.
            None => self.classify(0..=last, u64::MAX, examined, |time| {
                let cycle = phases.as_mut().map(|phases| phases.find_cycle(time, last));
                Ok(cycle.transpose()?.flatten().map(from_the_start))
            })?,
        };
        let cycle = match &finding.behaviour {
            Behaviour::Growth(trend) => {
                let mut growth = self.growth(&finding.pattern, trend)?;
                let name = self.name_by_future(growth.source.kind(), growth.period);
                growth.name = self.optional(name)?.flatten();
                return Ok(Identity::Grows(growth));
            }
            Behaviour::Cycle(cycle) => Some(*cycle),
            Behaviour::Ash(ash) => ash.common_cycle(),
        };
        let (lifespan, remains) = self.lifespan(&finding)?;
        Ok(match cycle.filter(|_| !remains.is_empty()) {
            Some(cycle) if lifespan == 0 => {
                Identity::Periodic(self.periodic(&finding, &pattern, cycle, phases, samples)?)
            }
            cycle => Identity::Settles(Settling {
                name: self.name_by_shape(),
                lifespan,
                final_population: remains.population(),
                period: cycle.map(|cycle| cycle.period),
                census: self.optional(self.objects(&finding, None))?.flatten(),
                limit: self.limit_met.get(),
            }),
        })
    }
}
