//! Runs any pattern until its future is certain.
//!
//! The engines cover the distance. At ever wider intervals the pattern is watched one generation at
//! a time, and a rhythm in its population says which proof is worth trying. A rhythm by itself
//! decides nothing.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::ash::Ash;
use super::cells;
use super::physics::{self, Physics};
use super::recurrence::recurrence;
use super::rhythm::Rhythm;
use super::stop::{KeepGoing, Stop};
use crate::engine::Options;
use crate::pattern::{Pattern, Rect};
use crate::universe::Universe;

/// A pattern whose corner takes more bits than this is moved to the origin, so that it can be listed.
const FAR_OUT_BITS: u64 = 30;
/// The first watch is long enough for nearly every oscillator and spaceship that people bring.
const FIRST_WATCH: u64 = 320;
/// Later ones take this share of the generations so far, within these bounds.
const WATCH_SHARE: u64 = 16;
const SHORTEST_WATCH: u64 = 48;
const LONGEST_WATCH: u64 = 1 << 20;
/// Between watches the population is held to its limit after each stage of a run.
const STAGE_SHARE: u64 = 8;
const SHORTEST_STAGE: u64 = 256;
/// From here on a survey is tried even without a rhythm, which many unrelated periods can hide.
const SURVEY_REGARDLESS: u64 = 1 << 16;
/// The cell updates that such a survey may cost for each generation so far.
const SURVEY_ALLOWANCE: u64 = 8;

/// What a pattern does for ever, from some generation on.
pub(super) enum Future {
    /// The whole of it repeats.
    Cycle { period: u64, shift: [i64; 2] },
    /// It is groups that never meet.
    Ash(Ash),
    /// It gains cells at a steady rate.
    Growth(Rhythm),
}

pub(super) struct Finding {
    pub future: Future,
    /// Generations from the start, and the pattern then.
    pub time: u64,
    pub pattern: Pattern,
}

pub(super) struct Inquiry<'a> {
    pub start: Pattern,
    pub physics: Option<Physics<'a>>,
    pub options: Options,
    pub keep_going: KeepGoing<'a>,
}

impl<'a> Inquiry<'a> {
    pub fn new(pattern: &Pattern, options: &Options, keep_going: KeepGoing<'a>) -> Self {
        let rule = pattern.rule();
        // Only the parity of the generation and of the position can matter.
        let mut start = pattern.with_generation(pattern.generation() % 2_u8);
        let is_far_out = |bounds: &Rect| bounds.x.bits().max(bounds.y.bits()) > FAR_OUT_BITS;
        if let Some(bounds) = start.bounds().filter(is_far_out)
            && !rule.grid().is_bounded()
        {
            start = start.translated(bounds.x / 2 * -2, bounds.y / 2 * -2);
        }
        Self {
            start,
            physics: Physics::new(rule, keep_going),
            options: options.clone(),
            keep_going,
        }
    }

    /// Looks through some generations, or until there are more than `most_cells`. Each
    /// generation at which nothing could be proved is stored in `reached`.
    pub fn pursue(
        &self,
        times: RangeInclusive<u64>,
        most_cells: u64,
        reached: &AtomicU64,
    ) -> Result<Finding, Stop> {
        let mut universe = Universe::with_options(&self.start, &self.options)?;
        let beat = physics::beat(self.start.rule());
        let first = u64::from(self.start.generation().bit(0));
        let (mut time, limit) = times.into_inner();
        let mut length = FIRST_WATCH.max(watch_at(time));
        loop {
            let is_last = time >= limit;
            time = (first + time).next_multiple_of(beat) - first;
            let is_erratic =
                self.run_in_stages(&mut universe, &(first + time).into(), most_cells)?;
            if is_erratic && !is_last {
                // Most likely replicators, on which long watches would take nearly all the time.
                length = SHORTEST_WATCH;
            }
            let pattern = universe.pattern();
            if let Some(future) = self.watch(&pattern, time, length)? {
                return Ok(Finding { future, time, pattern });
            }
            reached.store(time.min(limit), Ordering::Relaxed);
            if is_last {
                return Err(Stop::Limit);
            }
            let end = time + length;
            time = (end + end / 2).min(limit);
            length = watch_at(time);
        }
    }

    /// Runs to `target`, and says whether the pattern was erratic on the way: it spread by a
    /// quarter, and yet lost a third of its cells in one stage.
    fn run_in_stages(
        &self,
        universe: &mut Universe,
        target: &BigUint,
        most_cells: u64,
    ) -> Result<bool, Stop> {
        let extent = |universe: &mut Universe| {
            universe.bounds().map_or(BigUint::ZERO, |bounds| bounds.width + bounds.height)
        };
        let (first_extent, mut has_slumped) = (extent(universe), false);
        let mut population = universe.population();
        while universe.generation() < target {
            let now = universe.generation();
            let stop = (now + now / STAGE_SHARE + SHORTEST_STAGE).min(target.clone());
            self.keep_going.run_to(universe, &stop)?;
            let before = std::mem::replace(&mut population, universe.population());
            if population > most_cells.into() {
                return Err(Stop::Limit);
            }
            has_slumped |= &population * 3_u8 < before * 2_u8;
        }
        Ok(has_slumped && extent(universe) * 4_u8 > first_extent * 5_u8)
    }

    /// Watches `length` generations, starting from `pattern`.
    fn watch(&self, pattern: &Pattern, time: u64, length: u64) -> Result<Option<Future>, Stop> {
        // Single steps suit another engine than long runs do, so they get a universe of their own.
        let universe = &mut Universe::with_options(pattern, &self.options)?;
        let beat = physics::beat(pattern.rule());
        let (population, bounds) = (pattern.population(), pattern.bounds());
        let mut populations = vec![population.to_i64().unwrap_or(0)];
        let mut surveyed = None;
        for period in 1..=length {
            self.keep_going.run_to(universe, &(pattern.generation() + period))?;
            let now = universe.population();
            if now == population
                && period.is_multiple_of(beat)
                && let Some(shift) = recurrence(pattern, bounds.as_ref(), universe)
            {
                return Ok(Some(Future::Cycle { period, shift }));
            }
            populations.push(now.to_i64().unwrap_or(0));
            let is_time_to_look =
                period == length || (period >= SHORTEST_WATCH && period.is_power_of_two());
            let Some(rhythm) = is_time_to_look.then(|| Rhythm::of(&populations)).flatten() else {
                continue;
            };
            if rhythm.is_level() && surveyed.replace(rhythm.period) != Some(rhythm.period) {
                // A glider's population never varies, and neither does that of some oscillators.
                let spans =
                    std::iter::successors(Some(rhythm.period.lcm(&4)), |span| Some(span * 6));
                if let Some(ash) =
                    self.survey(pattern, spans.take_while(|&span| span <= 2 * length))?
                {
                    return Ok(Some(Future::Ash(ash)));
                }
            } else if period == length
                && rhythm.lasts_for_ever(pattern, &self.options, self.keep_going)?
            {
                return Ok(Some(Future::Growth(rhythm)));
            }
        }
        if time >= SURVEY_REGARDLESS && surveyed.is_none() {
            let affordable = time.saturating_mul(SURVEY_ALLOWANCE) / populations[0].max(1) as u64;
            let span = Some(affordable.min(length) / 4 * 4).filter(|&span| span > 0);
            return Ok(self.survey(pattern, span.into_iter())?.map(Future::Ash));
        }
        Ok(None)
    }

    /// The pattern as settled ash, if a survey over one of the spans proves it to be.
    fn survey(
        &self,
        pattern: &Pattern,
        spans: impl Iterator<Item = u64>,
    ) -> Result<Option<Ash>, Stop> {
        let physics = self.physics.as_ref().filter(|_| !pattern.rule().grid().is_bounded());
        let Some(physics) = physics else { return Ok(None) };
        let Some(cells) = cells::list(pattern) else { return Ok(None) };
        for span in spans {
            let ash = Ash::survey(&cells, physics, span)?;
            if ash.embers.is_empty() {
                return Ok(ash.is_peaceful(physics, 0..i64::MAX)?.then_some(ash));
            }
        }
        Ok(None)
    }
}

fn watch_at(time: u64) -> u64 {
    (SHORTEST_WATCH + time / WATCH_SHARE).min(LONGEST_WATCH)
}
