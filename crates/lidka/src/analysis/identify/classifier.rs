//! Runs any pattern until its future is certain.
//!
//! The engines run most of the generations. At ever wider intervals the pattern is watched one
//! generation at a time, and a trend in its population says which proof is worth trying. A trend by
//! itself decides nothing.

use std::cell::Cell;
use std::iter::successors;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::recurrence::recurrence;
use super::trend::Trend;
use crate::analysis::budget::{GaveUp, Limit, Result};
use crate::analysis::cells::{Cells, MIDDLE_COLUMN, STRIP};
use crate::analysis::objects::ash::Ash;
use crate::analysis::stepper::{Cycle, Stepper};
use crate::pattern::{Pattern, Rect};
use crate::universe::Universe;

/// A pattern whose corner takes more bits than this is moved to the origin, where [`Cells`] hold it.
const FAR_OUT_BITS: u64 = 30;
/// The first watch is long enough for nearly every oscillator and spaceship that people bring.
const FIRST_WATCH: u64 = 320;
/// A later one lasts `SHORTEST_WATCH + time / WATCH_SHARE` generations, up to `LONGEST_WATCH`.
const SHORTEST_WATCH: u64 = 48;
const WATCH_SHARE: u64 = 16;
const LONGEST_WATCH: u64 = 1 << 20;
/// Growth looks steady once its mean rate has stayed within this factor for two watches running.
/// From one watch to the next, that of a breeder rises by half, and that of ash falls by a third.
const STEADY_RATIO: f64 = 1.2;
/// Between watches the population is checked every `SHORTEST_STAGE + time / STAGE_SHARE` generations.
const SHORTEST_STAGE: u64 = 256;
const STAGE_SHARE: u64 = 8;
/// Many unrelated periods can hide a trend, so from this generation on a survey is tried without one.
const SURVEY_REGARDLESS: u64 = 1 << 16;
/// The cell updates that such a survey may cost for each generation so far.
const SURVEY_ALLOWANCE: u64 = 8;

/// What a pattern does for ever, from some generation on.
pub(crate) enum Behaviour {
    /// The whole of it repeats.
    Cycle(Cycle),
    /// It is groups that never meet.
    Ash(Ash),
    /// It gains cells at a steady rate.
    Growth(Trend),
}

pub(crate) struct Finding {
    pub behaviour: Behaviour,
    /// Generations from the start, and the pattern then.
    pub time: u64,
    pub pattern: Pattern,
}

pub(crate) struct Classifier<'a> {
    pub start: Pattern,
    /// The move that takes `start` back to where it was given.
    pub offset: [BigInt; 2],
    pub stepper: &'a Stepper<'a>,
    /// The last limit that cut some [optional](Self::optional) work short.
    pub limit_met: Cell<Option<Limit>>,
}

impl<'a> Classifier<'a> {
    pub fn new(pattern: &Pattern, stepper: &'a Stepper) -> Self {
        // Only the parity of the generation and of the position can matter.
        let mut start = pattern.with_generation(pattern.generation() % stepper.period_unit);
        let mut offset = [BigInt::ZERO; 2];
        let is_far_out = |bounds: &Rect| bounds.x.bits().max(bounds.y.bits()) > FAR_OUT_BITS;
        if let Some(bounds) = start.bounds().filter(is_far_out)
            && !pattern.rule().grid().is_bounded()
        {
            offset = [bounds.x / 2 * 2, bounds.y / 2 * 2];
            start = start.translated(-&offset[0], -&offset[1]);
        }
        Self { start, offset, stepper, limit_met: Cell::default() }
    }

    /// Moves a small pattern on the open plane to where [`Cells`] hold it in the fewest rows.
    pub fn centred(mut self) -> Self {
        if let Some(bounds) =
            self.start.bounds().filter(|bounds| bounds.width <= STRIP.unsigned_abs().into())
            && !self.start.rule().grid().is_bounded()
        {
            let past_middle: BigInt = (&bounds.x + bounds.right()) / 2 - MIDDLE_COLUMN;
            let dx: BigInt = past_middle / 2 * 2;
            self.start = self.start.translated(-&dx, 0);
            self.offset[0] += dx;
        }
        self
    }

    /// The first generation in which the background is dead, counted from the start, and the pattern then.
    pub fn first_even_generation(&self) -> Result<(u64, Pattern)> {
        let time = u64::from(self.start.generation().bit(0));
        Ok((time, self.stepper.budget.advance(&self.start, time)?))
    }

    /// The result of work that the answer can do without, or `None` if a limit came first.
    pub fn optional<T>(&self, result: Result<T>) -> Result<Option<T>> {
        if let Err(GaveUp::At(limit)) = result {
            self.limit_met.set(Some(limit));
            return Ok(None);
        }
        result.map(Some)
    }

    /// Looks through some generations, or until there are more than `most_cells`. Each generation
    /// at which nothing could be proved is stored in `examined`. Before each watch, `shortcut` is
    /// given the time at which that will end, and may find the answer in its own way.
    pub fn classify(
        &self,
        times: RangeInclusive<u64>,
        most_cells: u64,
        examined: &AtomicU64,
        mut shortcut: impl FnMut(u64) -> Result<Option<Finding>>,
    ) -> Result<Finding> {
        let mut universe = self.stepper.budget.universe(&self.start)?;
        let first = u64::from(self.start.generation().bit(0));
        let (mut time, last) = times.into_inner();
        let mut length = FIRST_WATCH.max(watch_at(time));
        let first_population = self.start.tree().root().rough_population();
        // The mean gain of cells in a generation, up to each watch, and the populations since the last gap.
        let (mut rates, mut populations) = (Vec::new(), Vec::new());
        loop {
            if let Some(finding) = shortcut(time + length)? {
                return Ok(finding);
            }
            let is_last = time >= last;
            time = (first + time).next_multiple_of(self.stepper.period_unit) - first;
            let is_erratic =
                self.run_in_stages(&mut universe, &(first + time).into(), most_cells)?;
            if is_erratic && !is_last {
                // Most likely replicators, on which long watches would take nearly all the time.
                length = SHORTEST_WATCH;
            }
            let pattern = universe.pattern();
            let behaviour = self.watch(&pattern, time, length, &mut populations)?;
            // If the last survey was too large to try, more generations are not what is lacking.
            let obstacle = self.limit_met.take();
            if let Some(behaviour) = behaviour {
                return Ok(Finding { behaviour, time, pattern });
            }
            examined.store(time.min(last), Ordering::Relaxed);
            if is_last {
                return Err(obstacle.unwrap_or(Limit::Generations).into());
            }
            let end = time + length;
            let latest = populations.pop().unwrap_or(0);
            rates.push((latest as f64 - first_population) / end as f64);
            if looks_steady(&rates)
                && !populations.is_empty()
                && end <= last
                && end / 2 <= LONGEST_WATCH
            {
                // A long period shows only in a long stretch, so the watches now run into each other.
                (time, length) = (end, (end / 2).next_multiple_of(self.stepper.period_unit));
            } else {
                time = (end + end / 2).min(last);
                length = watch_at(time);
            }
            if time != end || !(first + time).is_multiple_of(self.stepper.period_unit) {
                populations.clear();
            }
        }
    }

    /// Runs to `target`, and says whether the pattern was erratic on the way: it spread by a
    /// quarter, and yet lost a third of its cells in one stage.
    fn run_in_stages(
        &self,
        universe: &mut Universe,
        target: &BigUint,
        most_cells: u64,
    ) -> Result<bool> {
        let extent = |universe: &mut Universe| {
            universe.bounds().map_or(BigUint::ZERO, |bounds| bounds.width + bounds.height)
        };
        let (first_extent, mut has_slumped) = (extent(universe), false);
        let mut population = universe.population();
        while universe.generation() < target {
            let now = universe.generation();
            let stop = (now + now / STAGE_SHARE + SHORTEST_STAGE).min(target.clone());
            self.stepper.budget.run_to(universe, &stop)?;
            let before = std::mem::replace(&mut population, universe.population());
            if population > most_cells.into() {
                return Err(Limit::Size.into());
            }
            has_slumped |= &population * 3_u8 < before * 2_u8;
        }
        Ok(has_slumped && extent(universe) * 4_u8 > first_extent * 5_u8)
    }

    /// Watches `length` generations, starting from `pattern`. Their populations are added to those of
    /// the generations just before.
    fn watch(
        &self,
        pattern: &Pattern,
        time: u64,
        length: u64,
        populations: &mut Vec<i64>,
    ) -> Result<Option<Behaviour>> {
        let budget = &self.stepper.budget;
        // Single steps suit another engine than long runs do, so they get a universe of their own.
        let mut universe = budget.universe(pattern)?;
        let (population, bounds) = (pattern.population(), pattern.bounds());
        let start = populations.len();
        populations.push(population.to_i64().unwrap_or(0));
        let mut surveyed = None;
        for period in 1..=length {
            budget.run_to(&mut universe, &(pattern.generation() + period))?;
            let now = universe.population();
            if now == population
                && period.is_multiple_of(self.stepper.period_unit)
                && let Some(shift) =
                    recurrence(pattern, bounds.as_ref(), &mut universe, self.stepper)
            {
                return Ok(Some(Behaviour::Cycle(Cycle { period, shift })));
            }
            populations.push(now.to_i64().unwrap_or(0));
            let is_time_to_look =
                period == length || (period >= SHORTEST_WATCH && period.is_power_of_two());
            let look = || {
                // The earliest populations may be from before the growth was steady, so each try
                // skips some.
                let skips = [start, start / 2, start / 4, start / 16];
                let tries = if start > 0 && period == length { skips.len() } else { 1 };
                skips[..tries]
                    .iter()
                    .find_map(|&skip| Trend::of(&populations[skip..], start - skip))
            };
            let Some(trend) = is_time_to_look.then(look).flatten() else { continue };
            if trend.is_level() && surveyed.replace(trend.period) != Some(trend.period) {
                // A glider's population never varies, and neither does that of some oscillators.
                let spans = successors(Some(trend.period.lcm(&4)), |span| Some(span * 6));
                let ash = self.settled_ash(pattern, spans.take_while(|&span| span <= 2 * length));
                if let Some(ash) = self.optional(ash)?.flatten() {
                    return Ok(Some(Behaviour::Ash(ash)));
                }
            } else if period == length && !trend.is_level() {
                drop(universe);
                // If this growth is to end, a longer stretch would only show the same again.
                populations.drain(..populations.len() - 1);
                return Ok(trend
                    .lasts_for_ever(pattern, budget)?
                    .then_some(Behaviour::Growth(trend)));
            }
        }
        if time < SURVEY_REGARDLESS || surveyed.is_some() {
            return Ok(None);
        }
        let affordable = time.saturating_mul(SURVEY_ALLOWANCE) / populations[start].max(1) as u64;
        let span = Some(affordable.min(length) / 4 * 4).filter(|&span| span > 0);
        Ok(self.optional(self.settled_ash(pattern, span))?.flatten().map(Behaviour::Ash))
    }

    /// The pattern as settled ash, if a survey over one of the spans proves it to be.
    fn settled_ash(
        &self,
        pattern: &Pattern,
        spans: impl IntoIterator<Item = u64>,
    ) -> Result<Option<Ash>> {
        for span in spans.into_iter().filter(|_| self.stepper.is_on_open_plane(pattern)) {
            let ash = Ash::survey(&Cells::of(pattern, &self.stepper.budget)?, span, self.stepper)?;
            if ash.unsettled.is_empty() {
                return Ok(ash.never_collides(0..i64::MAX, self.stepper)?.then_some(ash));
            }
        }
        Ok(None)
    }
}

fn watch_at(time: u64) -> u64 {
    (SHORTEST_WATCH + time / WATCH_SHARE).min(LONGEST_WATCH)
}

fn looks_steady(rates: &[f64]) -> bool {
    let is_close = |pair: &[f64]| {
        pair[0] > 0.0 && (1.0 / STEADY_RATIO..STEADY_RATIO).contains(&(pair[1] / pair[0]))
    };
    rates.last_chunk::<3>().is_some_and(|last| last.windows(2).all(is_close))
}
