//! The soups that no field can finish, which go to the classifier of `identify`.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU64;

use num_traits::ToPrimitive;

use super::finds::Specimen;
use super::growth;
use super::known::{KnownObjects, holds_cells, most_cells};
use super::soup::{Outcome, Remains};
use crate::analysis::budget::{GaveUp, Limit, Result};
use crate::analysis::cells::Cells;
use crate::analysis::identify::classifier::{Behaviour, Classifier, Finding};
use crate::analysis::objects::ash::{Ash, Group};
use crate::analysis::objects::{self, Counts};
use crate::analysis::stepper::{Cycle, Stepper};
use crate::engine::RunError;
use crate::pattern::{Pattern, Symmetry};
use crate::rule::Rule;

/// The population past which an ordinary soup is given up.
pub(super) const MOST_CELLS: u64 = 60_000;
/// Most small soups of an explosive rule explode at once. So every `EARLY_INTERVAL` generations up
/// to `EARLY_END`, a small soup is given up if it has more than `EARLY_CELLS * reach^2` cells. No
/// soup can leave a field by then, so a field and the classifier give up on the same ones.
const EARLY_CELLS: u64 = 300;
const EARLY_INTERVAL: u64 = 32;
const EARLY_END: u64 = 512;
/// Where the population shows no trend, a soup is surveyed for periods up to each of these in turn,
/// but only while it has at most `MOST_CELLS_SURVEYED` cells.
const SURVEY_SPANS: [u64; 2] = [256, 2048];
const MOST_CELLS_SURVEYED: u64 = 4000;
/// A lifespan is first looked for within this many generations of the soup's known end.
const LIKELY_SLACK: u64 = 2048;

/// A soup is unsettled if nothing is proved of it within these.
#[derive(Clone, Copy)]
pub(super) struct SoupLimits {
    pub cells: u64,
    pub generations: u64,
    early_cells: Option<u64>,
}

impl SoupLimits {
    pub fn new(rule: &Rule, symmetry: Symmetry, reach: i64) -> Self {
        if symmetry.is_small() {
            let early = EARLY_CELLS * reach.pow(2) as u64;
            return Self { cells: 10 * early, generations: 1 << 12, early_cells: Some(early) };
        }
        // Life is searched for its methuselahs. Other rules may be full of replicators, which neither
        // settle nor grow steadily, and whose cost rises much faster than their age.
        let generations = if rule.is_life() { 1 << 17 } else { 1 << 15 };
        Self { cells: MOST_CELLS, generations, early_cells: None }
    }

    /// The greatest population allowed at an early generation, if it is one that is checked.
    #[inline]
    pub fn early_cells(self, time: u64) -> Option<u64> {
        self.early_cells.filter(|_| time <= EARLY_END && time.is_multiple_of(EARLY_INTERVAL))
    }

    fn check_early(self, soup: &Pattern, stepper: &Stepper) -> Result<()> {
        let Some(most) = self.early_cells else { return Ok(()) };
        let mut universe = stepper.budget.universe(soup)?;
        for time in (EARLY_INTERVAL..=EARLY_END).step_by(EARLY_INTERVAL as usize) {
            stepper.budget.run_to(&mut universe, &time.into())?;
            if universe.population() > most.into() {
                return Err(Limit::Size.into());
            }
        }
        Ok(())
    }
}

/// Fills `remains` with what a soup leaves, and learns its ships.
pub(super) fn run(
    soup: &Pattern,
    limits: SoupLimits,
    stepper: &Stepper,
    known: &mut KnownObjects,
    remains: &mut Remains,
) -> Result<Outcome, RunError> {
    remains.clear();
    let mut run = || {
        limits.check_early(soup, stepper)?;
        let Finding { behaviour, time, pattern } =
            classify(&Classifier::new(soup, stepper), 0..=limits.generations, limits.cells)?;
        let cells = Cells::of(&pattern, &stepper.budget)?;
        let (groups, outcome) = match behaviour {
            Behaviour::Cycle(_) if pattern.is_empty() => (Vec::new(), Outcome::Settled(time)),
            Behaviour::Cycle(cycle) => (vec![(cells, cycle)], Outcome::Settled(time)),
            Behaviour::Ash(ash) => {
                (ash.groups.iter().map(Group::shape).collect(), Outcome::Settled(time))
            }
            Behaviour::Growth(trend) => {
                let growth = growth::take_apart(soup, &pattern, time, &trend, stepper)?;
                for (apgcode, specimen) in growth.sources {
                    remains.objects.numbers.extend(known.numbers([(apgcode.clone(), 1)].into()));
                    remains.specimens.push((apgcode, specimen));
                }
                (growth.ash, Outcome::Grows)
            }
        };
        count(groups, stepper, known, remains)?;
        Ok(outcome)
    };
    let outcome = within_limits(run())?;
    if outcome.is_none() {
        remains.clear();
    }
    Ok(outcome.unwrap_or(Outcome::Unsettled))
}

fn classify(
    classifier: &Classifier,
    times: RangeInclusive<u64>,
    most_cells: u64,
) -> Result<Finding> {
    let stepper = classifier.stepper;
    // Several long periods together hide any trend in the population. A field finds such a cycle
    // anyway, so these surveys are only for rules that cannot run on one.
    let mut spans =
        SURVEY_SPANS.into_iter().filter(|_| !stepper.kernel.prefers_planes()).peekable();
    classifier.classify(times, most_cells, &AtomicU64::new(0), |time| {
        let Some(span) = spans.next_if(|span| time >= 4 * span) else { return Ok(None) };
        let time = time.next_multiple_of(2);
        let pattern = stepper.budget.advance(&classifier.start, time)?;
        if pattern.population() > MOST_CELLS_SURVEYED.into() {
            return Ok(None);
        }
        let ash = Ash::survey(&Cells::of(&pattern, &stepper.budget)?, span, stepper)?;
        let is_settled = ash.unsettled.is_empty() && ash.never_collides(0..i64::MAX, stepper)?;
        Ok(is_settled.then_some(Finding { behaviour: Behaviour::Ash(ash), time, pattern }))
    })
}

/// Adds the objects in some groups, which each repeat by themselves.
fn count(
    groups: Vec<(Cells, Cycle)>,
    stepper: &Stepper,
    known: &mut KnownObjects,
    remains: &mut Remains,
) -> Result<()> {
    for (shape, cycle, copies) in distinct_shapes(groups) {
        if cycle.is_moving() && stepper.kernel.prefers_planes() {
            known.learn_ship(&shape, cycle, stepper)?;
        }
        let mut counts = Counts::new();
        objects::for_each(&shape, cycle, stepper, &mut |apgcode, cells, cycle| {
            if !holds_cells(&apgcode) {
                let specimen = Specimen::new(cells, cycle.period, Some(cycle.shift), stepper);
                remains.specimens.push((apgcode.clone(), specimen));
            }
            *counts.entry(apgcode).or_default() += copies;
        })?;
        remains.objects.numbers.extend(known.numbers(counts));
        remains.objects.most_cells += copies * most_cells(&shape, cycle, stepper)?;
    }
    Ok(())
}

/// Each different shape among some groups, with its cycle and how many there are of it.
fn distinct_shapes(groups: Vec<(Cells, Cycle)>) -> Vec<(Cells, Cycle, u64)> {
    let mut shapes = rustc_hash::FxHashMap::default();
    for (cells, cycle) in groups {
        shapes.entry(cells.cropped()).or_insert((cycle, 0)).1 += 1;
    }
    shapes.into_iter().map(|(shape, (cycle, copies))| (shape, cycle, copies)).collect()
}

/// The exact lifespan of a soup that has settled by generation `bound`, and its population then.
pub(super) fn lifespan(
    soup: &Pattern,
    bound: u64,
    dies: bool,
    stepper: &Stepper,
) -> Result<Option<(u64, u64)>, RunError> {
    let until_dead = || {
        let mut evolution = stepper.start(Cells::of(soup, &stepper.budget)?, 0);
        while !evolution.cells.0.is_empty() {
            evolution.step()?;
        }
        Ok((evolution.time as u64, 0))
    };
    let from = |start: u64| {
        let classifier = Classifier::new(&stepper.budget.advance(soup, start)?, stepper);
        let times = bound - start..=(2 * bound).max(1 << 17);
        let finding = classify(&classifier, times, u64::MAX)?;
        let (lifespan, remains) = classifier.lifespan(&finding)?;
        Ok((start + lifespan, remains.population().to_u64().ok_or(Limit::Size)?))
    };
    let likely_start = bound.saturating_sub(LIKELY_SLACK) / 2 * 2;
    within_limits(match if dies { until_dead() } else { from(likely_start) } {
        Ok((lifespan, 1..)) if lifespan == likely_start && lifespan > 0 => from(0),
        end => end,
    })
}

/// `None` if a limit came first, unless it was the memory cap, on which counts must not depend.
fn within_limits<T>(result: Result<T>) -> Result<Option<T>, RunError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(GaveUp::At(Limit::Memory)) => Err(RunError::OutOfMemory),
        Err(GaveUp::At(_)) => Ok(None),
        Err(GaveUp::Failed(error)) => Err(error),
    }
}
