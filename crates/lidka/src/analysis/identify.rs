//! Answers "what is this?" from the findings of an inquiry.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::cells::{self, Cell};
use super::identity::{Identity, Periodic, Settling};
use super::inquiry::{Finding, Future, Inquiry};
use super::names::common_name;
use super::orbit::Namer;
use super::remains::{Counts, MOST_CELL_UPDATES};
use super::stop::{KeepGoing, Stop, unless_limited};
use crate::engine::{Options, RunError};
use crate::pattern::Pattern;
use crate::rule::BOUNDARY;
use crate::universe::Universe;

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
    /// false, or a limit or the memory cap is reached, the answer is [`Identity::Unsettled`].
    ///
    /// # Errors
    /// If the pattern cannot be run at all with these options.
    pub fn identify_within(
        &self,
        limits: Limits,
        options: &Options,
        keep_going: impl Fn(u64) -> bool + Sync,
    ) -> Result<Identity, RunError> {
        let (started, reached) = (Instant::now(), AtomicU64::new(0));
        let is_wanted = || {
            limits.time.is_none_or(|time| started.elapsed() < time)
                && keep_going(reached.load(Ordering::Relaxed))
        };
        let pattern = without_history(self).unwrap_or_else(|| self.clone());
        let inquiry = Inquiry::new(&pattern, options, KeepGoing(&is_wanted));
        let finding =
            inquiry.pursue(0..=limits.generations.min(i64::MAX as u64 / 4), u64::MAX, &reached);
        match finding.and_then(|finding| inquiry.identity(&finding)) {
            Ok(identity) => Ok(identity),
            Err(Stop::Limit | Stop::Failed(RunError::OutOfMemory)) => {
                Ok(Identity::Unsettled { generations: reached.load(Ordering::Relaxed) })
            }
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

/// The live cells of a History or Super pattern under their two-state rule, which they follow
/// unless there is a boundary. With its trail, a glider would be a puffer.
pub(super) fn without_history(pattern: &Pattern) -> Option<Pattern> {
    let rule = pattern.rule().without_history()?;
    let cells = cells::list(pattern)?;
    let live = cells.iter().filter(|cell| cell.state % 2 == 1).map(|cell| (cell.x, cell.y, 1));
    let has_no_boundary = cells.iter().all(|cell| cell.state != BOUNDARY);
    let live = has_no_boundary.then(|| Pattern::from_tree(live.collect(), rule))?;
    Some(live.with_generation(pattern.generation().clone()))
}

/// What depends on every phase of a periodic pattern.
#[derive(Default)]
struct Measures {
    heat: Option<f64>,
    population: Option<RangeInclusive<u64>>,
    apgcode: Option<String>,
}

impl Inquiry<'_> {
    /// Details that there is no time for are left out of an answer that is certain without them.
    fn identity(&self, finding: &Finding) -> Result<Identity, Stop> {
        let cycle = match &finding.future {
            Future::Growth(rhythm) => {
                return Ok(Identity::Grows(self.growth(&finding.pattern, rhythm)?));
            }
            Future::Cycle { period, shift } => Some((*period, *shift)),
            Future::Ash(ash) => ash.common_cycle(),
        };
        let (lifespan, remains) = self.lifespan(finding)?;
        let cycle = cycle.filter(|_| !remains.is_empty());
        if let Some((period, shift)) = cycle.filter(|_| lifespan == 0) {
            return self.periodic(finding, period, shift).map(Identity::Periodic);
        }
        Ok(Identity::Settles(Settling {
            lifespan,
            final_population: remains.population(),
            period: cycle.map(|(period, _)| period),
            census: unless_limited(self.census(finding))?.flatten(),
        }))
    }

    fn periodic(&self, finding: &Finding, period: u64, shift: [i64; 2]) -> Result<Periodic, Stop> {
        let Measures { heat, population, apgcode } =
            unless_limited(self.measure(period, shift))?.unwrap_or_default();
        let census = unless_limited(self.census(finding))?.flatten();
        let apgcode = apgcode.or_else(|| only_object(census.as_ref()?));
        let name = apgcode.as_deref().and_then(|code| common_name(code, self.start.rule()));
        let [dx, dy] = shift;
        Ok(Periodic { period, dx, dy, name, apgcode, heat, population, census })
    }

    /// Goes through every phase, unless there are too many cells in them all.
    fn measure(&self, period: u64, shift: [i64; 2]) -> Result<Measures, Stop> {
        if self.start.population() * period > MOST_CELL_UPDATES.into() {
            return Err(Stop::Limit);
        }
        let physics = self.physics.as_ref().filter(|physics| physics.rule.states() == 2);
        let mut phase = cells::list(&self.start).ok_or(Stop::Limit)?;
        let mut universe = Universe::with_options(&self.start, &self.options)?;
        let (mut namer, mut least, mut most, mut changes) = (Namer::default(), usize::MAX, 0, 0);
        for _ in 0..period {
            if let Some(physics) =
                physics.filter(|physics| physics.beat == 1 || !universe.generation().bit(0))
            {
                namer.see(&phase, physics);
            }
            (least, most) = (least.min(phase.len()), most.max(phase.len()));
            let target = universe.generation() + 1_u8;
            self.keep_going.run_to(&mut universe, &target)?;
            let next = cells::list(&universe.pattern()).ok_or(Stop::Limit)?;
            changes += differences(&phase, &next);
            phase = next;
        }
        let has_apgcode = match physics {
            // An apgcode stands for an object of the open plane, which one that needs an edge is not.
            Some(physics) if self.start.rule().grid().is_bounded() => {
                let free = self.start.with_rule(physics.rule.clone()).map_err(RunError::from)?;
                self.advance(&free, period)? == free.translated(shift[0], shift[1])
            }
            physics => physics.is_some(),
        };
        Ok(Measures {
            heat: Some(changes as f64 / period as f64),
            population: Some(least as u64..=most as u64),
            apgcode: has_apgcode.then(|| namer.finish(period, shift != [0, 0], least)),
        })
    }
}

/// The apgcode of a pattern that is one object, such as a block that lies across a seam.
fn only_object(census: &Counts) -> Option<String> {
    census.keys().next().filter(|_| census.values().eq([&1])).cloned()
}

/// How many cells are in different states in two lists.
fn differences(before: &[Cell], after: &[Cell]) -> usize {
    let mut kept = 0;
    cells::links(before, after, 0, |old, new| kept += 1 + usize::from(before[old] == after[new]));
    before.len() + after.len() - kept
}
