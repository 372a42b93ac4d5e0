//! Takes a soup that grows for ever apart: into its guns and puffers, their trails, and its ash.
//!
//! A source is a part that does not repeat, and that grows when left alone. An object is on its
//! trail if it lies just where the source would have left one, had it always been running.
//! Invariant: what is counted does not depend on the generation at which the soup was stopped.
//! Unlike `identify`, which describes a pattern's growth as a whole, this names each source apart.

use md5::{Digest, Md5};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::finds::Specimen;
use crate::analysis::budget::{Limit, Result};
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Point, is_near_box};
use crate::analysis::identify::trend::{LARGEST_MULTIPLE, Trend};
use crate::analysis::objects;
use crate::analysis::objects::ash::{Ash, Group};
use crate::analysis::stepper::{Cycle, Stepper};
use crate::pattern::Pattern;

/// The generations for which the whole soup is surveyed. It is large, so they are few, but they are
/// enough to set aside the common oscillators.
const SHORT_SURVEY: u64 = 12;
/// The fewest generations for which the cells near a source are surveyed, to set aside oscillators
/// of longer periods.
const LONG_SURVEY: u64 = 120;
/// For each try at telling sources apart: how many periods the survey lasts, and how many cells around
/// them it takes in. A switch engine needs debris that it left two periods before.
const SURROUNDINGS: [(u64, i64); 2] = [(2, 32), (8, 256)];
/// The cells times the generations that one such survey may cost. The population of many puffers has
/// the product of their periods, and following all of them for that long would take minutes.
const MOST_CELL_STEPS: u64 = 10_000_000;
/// How many stretches of a part's population are searched for a trend, one after another.
const ATTEMPTS: u32 = 3;

pub(super) struct GrowingSoup {
    /// Each gun or puffer, with its apgcode.
    pub sources: Vec<(String, Specimen)>,
    /// The groups that repeat by themselves, and are on no trail.
    pub ash: Vec<(Cells, Cycle)>,
}

/// A part that grows steadily when left alone.
struct GrowingPart {
    cells: Cells,
    apgcode: String,
    trend: Trend,
}

/// Takes apart the pattern that `soup` is at `time`, and that keeps to `trend` for ever.
pub(super) fn take_apart(
    soup: &Pattern,
    pattern: &Pattern,
    time: u64,
    trend: &Trend,
    stepper: &Stepper,
) -> Result<GrowingSoup> {
    let cells = Cells::of(pattern, &stepper.budget)?;
    let soup = Cells::of(soup, &stepper.budget)?;
    let whole = Ash::survey(&cells, SHORT_SURVEY, stepper)?;
    for (periods, margin) in SURROUNDINGS {
        let (near, far): (Vec<_>, Vec<_>) =
            whole.groups.iter().partition(|group| is_near(group, &whole.unsettled, margin));
        let around = Vec::from_iter(near.iter().map(|group| group.cells()));
        let active = Cells::union(around.iter().chain(&whole.unsettled));
        let longest = trend.period.min(MOST_CELL_STEPS / periods / active.population().max(1));
        let active = Ash::survey(&active, periods * longest.max(LONG_SURVEY), stepper)?;
        let sources = active.unsettled.iter().map(|part| GrowingPart::of(part, longest, stepper));
        let sources: Vec<_> = sources.filter_map(Result::transpose).collect::<Result<_>>()?;
        let rate: f64 = sources.iter().map(|source| source.trend.gain_over(1)).sum();
        if (rate / trend.gain_over(1) - 1.0).abs() > 1e-9 {
            continue;
        }
        let cycles = sources.iter().map(|source| source.cycle(stepper));
        let cycles: Vec<_> = cycles.collect::<Result<_>>()?;
        let groups = far.into_iter().chain(&active.groups);
        let ash = match cycles.iter().copied().collect::<Option<Vec<_>>>() {
            Some(cycles) => off_the_trails(groups.collect(), &cycles, pattern, time, stepper)?,
            None => never_made_again(&whole, pattern, time, trend, stepper)?,
        };
        let sources = sources.into_iter().zip(cycles);
        let sources =
            sources.map(|(source, cycle)| source.into_find(cycle, &soup, stepper)).collect();
        return Ok(GrowingSoup { sources, ash });
    }
    // The sources depend on each other, as when their streams collide, and so count as one.
    let source = GrowingPart::of(&cells, trend.period, stepper)?.ok_or(Limit::Generations)?;
    let ash = never_made_again(&whole, pattern, time, trend, stepper)?;
    Ok(GrowingSoup { sources: vec![source.into_find(None, &soup, stepper)], ash })
}

fn is_near(group: &Group, parts: &[Cells], margin: i64) -> bool {
    let at = group.position();
    parts.iter().any(|part| is_near_box(at, part.bounds(), margin))
}

impl GrowingPart {
    /// The part as a source, if it comes to grow steadily with a period of up to `longest`.
    fn of(part: &Cells, longest: u64, stepper: &Stepper) -> Result<Option<Self>> {
        let mut evolution = stepper.start(part.clone(), 0);
        // A multiple of two, so that each attempt starts at an even generation.
        let length = (3 * longest.max(LONG_SURVEY)).next_multiple_of(2);
        for _ in 0..ATTEMPTS {
            let (cells, mut populations) = (evolution.cells.clone(), Vec::new());
            for _ in 0..length {
                populations.push(evolution.cells.population() as i64);
                evolution.step()?;
            }
            if let Some(trend) = Trend::of(&populations, 0) {
                let apgcode = apgcode(&populations, trend.period as usize);
                return Ok((trend.gain_over(1) > 0.0).then_some(Self { cells, apgcode, trend }));
            }
        }
        Ok(None)
    }

    /// The time after which the source is there again, and its move, unless it never is.
    fn cycle(&self, stepper: &Stepper) -> Result<Option<Cycle>> {
        let Some((core, whole)) = self.some_cycle(stepper)? else { return Ok(None) };
        // The source's own period can be shorter than its population's, if its trail oscillates.
        let steps =
            whole.shift.iter().fold(whole.period, |all, step| all.gcd(&step.unsigned_abs()));
        let (mut evolution, mut is_back) = (stepper.start(core.clone(), 0), vec![true]);
        for step in 1..=steps {
            (0..whole.period / steps).try_for_each(|_| evolution.step())?;
            let shift = whole.shift.map(|all| all / steps as i64 * step as i64);
            let is_even = (evolution.time as u64).is_multiple_of(stepper.period_unit);
            is_back.push(is_even && evolution.cells.contains(&core, shift));
        }
        let fits = |&stride: &u64| {
            steps.is_multiple_of(stride) && is_back.iter().step_by(stride as usize).all(|&is| is)
        };
        let laps = steps / (1..steps).find(fits).unwrap_or(steps);
        let shift = whole.shift.map(|all| all / laps as i64);
        Ok(Some(Cycle { period: whole.period / laps, shift }))
    }

    /// Cells of the source that come back after some multiple of the population's period, and how.
    fn some_cycle(&self, stepper: &Stepper) -> Result<Option<(Cells, Cycle)>> {
        let unit = self.trend.period.lcm(&stepper.period_unit);
        // Junk that the source started beside is no part of it, so a second try leaves that out.
        for is_trimmed in [false, true] {
            let mut core = self.cells.clone();
            if is_trimmed {
                let span = unit.max(LONG_SURVEY);
                let later = stepper.advance(core, 4 * span)?;
                core = Cells::union(&Ash::survey(&later, span, stepper)?.unsettled);
            }
            let mut evolution = stepper.start(core.clone(), 0);
            let longest = (unit * LARGEST_MULTIPLE).max(LONG_SURVEY);
            for period in (unit..=longest).step_by(unit as usize) {
                (0..unit).try_for_each(|_| evolution.step())?;
                if let Some(shift) =
                    evolution.cells.nearest_copy(&core, period as i64 * stepper.reach)
                {
                    return Ok(Some((core, Cycle { period, shift })));
                }
            }
        }
        Ok(None)
    }

    /// Its apgcode and specimen. Without a cycle it has no small form, so the specimen is the whole
    /// soup.
    fn into_find(
        self,
        cycle: Option<Cycle>,
        soup: &Cells,
        stepper: &Stepper,
    ) -> (String, Specimen) {
        let specimen = match cycle {
            Some(Cycle { period, shift }) => {
                Specimen::new(&self.cells, period, Some(shift), stepper)
            }
            None => Specimen::new(soup, self.trend.period, None, stepper),
        };
        (self.apgcode, specimen)
    }
}

/// Catagolue's code for a population whose gain over `period` generations repeats with that period.
fn apgcode(populations: &[i64], period: usize) -> String {
    let gain = |lag: usize, time: usize| populations[time + lag] - populations[time];
    let repeats =
        |&lag: &usize| (0..period).all(|time| gain(period, time) == gain(period, time + lag));
    let lag = (1..period).find(repeats).unwrap_or(period);
    // The sums wrap at 32 bits, as they do in apgsearch.
    let [sum, squares, cubes] = [1, 2, 3].map(|power| {
        let terms = (0..period).map(|time| (gain(lag, time) as i32).wrapping_pow(power));
        terms.fold(0, i32::wrapping_add)
    });
    let digest = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    format!("yl{period}_{lag}_{sum}_{digest:032x}")
}

/// The groups that are on the trail of no source, given the cycle of each.
fn off_the_trails(
    groups: Vec<&Group>,
    cycles: &[Cycle],
    pattern: &Pattern,
    time: u64,
    stepper: &Stepper,
) -> Result<Vec<(Cells, Cycle)>> {
    // Run for at least as long again. The stretch of trail that then lies as far behind a source as
    // these groups do now was all made in the source's steady state.
    let leap =
        time.max(1).next_multiple_of(cycles.iter().fold(2, |all, cycle| all.lcm(&cycle.period)));
    let later = Cells::of(&stepper.budget.advance(pattern, leap)?, &stepper.budget)?;
    let travel = |cycle: Cycle, time: u64| -> Point {
        cycle.shift.map(|step| step * (time / cycle.period) as i64)
    };
    let is_on_a_trail = |group: &Group| {
        let (own, cells) = (group.orbit.cycle, group.cells());
        cycles.iter().any(|&source| {
            let common = own.period * source.period;
            travel(own, common) != travel(source, common)
                && later.contains(&cells, travel(source, leap))
        })
    };
    Ok(groups.into_iter().filter(|group| !is_on_a_trail(group)).map(Group::shape).collect())
}

/// The groups of which there will never be more. This serves where no trail can be followed.
fn never_made_again(
    ash: &Ash,
    pattern: &Pattern,
    time: u64,
    trend: &Trend,
    stepper: &Stepper,
) -> Result<Vec<(Cells, Cycle)>> {
    let unit = trend.period.lcm(&SHORT_SURVEY);
    let later =
        stepper.budget.advance(pattern, (time / 4).max(LONG_SURVEY).next_multiple_of(unit))?;
    let later = Ash::survey(&Cells::of(&later, &stepper.budget)?, SHORT_SURVEY, stepper)?;
    let mut gains = FxHashMap::<String, i64>::default();
    let mut kinds = FxHashMap::<Cells, String>::default();
    for (survey, sign) in [(ash, -1), (&later, 1)] {
        for (shape, cycle) in survey.groups.iter().map(Group::shape) {
            if !kinds.contains_key(&shape) {
                kinds.insert(shape.clone(), objects::apgcode::of(&shape, cycle, stepper)?);
            }
            *gains.entry(kinds[&shape].clone()).or_default() += sign;
        }
    }
    Ok(ash.groups.iter().map(Group::shape).filter(|(shape, _)| gains[&kinds[shape]] == 0).collect())
}
