//! One pass through the generations of a pattern, for its period and all that depends on every phase.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::changes::Changes;
use super::neighbourhoods::Neighbourhoods;
use super::periodic::Samples;
use super::settled::check_size;
use super::symmetry::possible_mods;
use crate::analysis::budget::{Limit, Result};
use crate::analysis::cells::{Cells, Point};
use crate::analysis::objects::apgcode::ShortestCode;
use crate::analysis::stepper::{Cycle, Evolution, Stepper};
use crate::pattern::{Pattern, Rect};
use crate::rule::Used;

/// A pattern is followed from its start while it has few rows, or is compact and has not too many.
/// That takes in the long periods that searches find, and soon drops a methuselah and its gliders.
const FEW_ROWS: usize = 128;
const MOST_ROWS: usize = 512;
const COMPACT_SIDE: i64 = 512;
const LONGEST_PERIOD: u64 = 1 << 18;
/// It gets this much work, in rows, for each generation that the classifier reaches. Little is then
/// wasted on a pattern that never comes back, and a small one stays well ahead.
const WORK_PER_GENERATION: u64 = 64;
/// The work of a step, beside that on its rows.
const WORK_PER_STEP: u64 = 16;
/// No work is counted while no side is longer than `CONFINED_SIDE + time / SLOWEST_ESCAPE`. Such a
/// pattern has let no spaceship go, and so is likely to come back.
const CONFINED_SIDE: i64 = 64;
const SLOWEST_ESCAPE: i64 = 16;
/// A copy of a small pattern is kept at this interval. It divides by the periods of common ash.
const COPY_INTERVAL: u64 = 120;

#[derive(Default)]
pub(super) struct Measures {
    pub heat: Option<f64>,
    pub population: Option<RangeInclusive<u64>>,
    pub apgcode: Option<String>,
    pub bounds: Option<Rect>,
    pub used: Option<Used>,
    /// For a pattern that stays where it is.
    pub by_period: Option<Result<BTreeMap<u64, Cells>, Limit>>,
}

/// A pattern on its way from an even generation, and the measures of the phases behind it.
pub(super) struct Phases<'a> {
    first: Cells,
    evolution: Evolution<'a>,
    /// The phases at multiples of [`COPY_INTERVAL`], for as long as the pattern has been small.
    copies: Vec<Cells>,
    /// Whether it has fallen into a cycle that its first phase is not part of.
    is_lost: bool,
    code: Option<ShortestCode>,
    neighbourhoods: Option<Neighbourhoods>,
    /// An error once they no longer fit, and `None` if they are not wanted.
    changes: Option<Result<Changes, Limit>>,
    population: u64,
    changed: Cells,
    least: u64,
    most: u64,
    total_heat: u64,
    /// The least and the greatest `[x, y]` so far.
    corners: [Point; 2],
    work: u64,
    stepper: &'a Stepper<'a>,
}

impl<'a> Phases<'a> {
    fn new(pattern: &Pattern, stepper: &'a Stepper) -> Result<Self> {
        let evolution = stepper.start_on_grid(pattern)?;
        let population = evolution.cells.population();
        Ok(Self {
            first: evolution.cells.clone(),
            corners: evolution.cells.bounds(),
            evolution,
            copies: Vec::new(),
            is_lost: false,
            code: stepper.has_apgcodes().then(ShortestCode::default),
            neighbourhoods: (stepper.reach == 1).then(Neighbourhoods::new),
            changes: Some(Ok(Changes::default())),
            population,
            changed: Cells::default(),
            least: population,
            most: population,
            total_heat: 0,
            work: 0,
            stepper,
        })
    }

    /// `None` unless [`Phases::find_cycle`] is worth trying.
    pub fn if_small(pattern: &Pattern, stepper: &'a Stepper) -> Option<Self> {
        let has_few_blocks = pattern.tree().block_count() <= MOST_ROWS as f64;
        (has_few_blocks && stepper.is_on_open_plane(pattern))
            .then(|| Self::new(pattern, stepper).ok())?
    }

    /// Looks for the first phase again by generation `last`, with the work that is due once the
    /// classifier has reached `time`.
    pub fn find_cycle(&mut self, time: u64, last: u64) -> Result<Option<Cycle>> {
        let first_population = self.first.population();
        while self.work < time.saturating_mul(WORK_PER_GENERATION)
            && self.time() < last.min(LONGEST_PERIOD)
            && !self.is_lost
            && is_small(&self.evolution.cells)
        {
            self.step()?;
            if self.population == first_population
                && let cycle @ Some(_) = self.evolution.cycle_from(&self.first)
            {
                return Ok(cycle);
            }
        }
        Ok(None)
    }

    /// Goes through the phases of a periodic pattern that `begun` has not. Those that decide its
    /// mod are added to `samples`, if they are at hand.
    pub fn measure(
        begun: Option<Self>,
        pattern: &Pattern,
        cycle: Cycle,
        stepper: &'a Stepper,
        samples: &mut Samples,
    ) -> Result<Measures> {
        if begun.as_ref().is_none_or(|phases| phases.time() < cycle.period) {
            check_size(pattern, cycle.period)?;
        }
        let mut phases = begun.map_or_else(|| Self::new(pattern, stepper), Ok)?;
        phases.changes.take_if(|_| cycle.is_moving());
        while phases.time() < cycle.period {
            phases.step()?;
        }
        if stepper.is_on_open_plane(pattern) {
            for time in possible_mods(cycle, stepper.period_unit) {
                if let Some(copy) = phases.copies.get((time / COPY_INTERVAL) as usize) {
                    let phase = stepper.advance(copy.clone(), time % COPY_INTERVAL)?;
                    samples.insert(time, Some(phase.to_pattern(pattern.rule())));
                }
            }
        } else if phases.code.is_some() {
            // An apgcode stands for an object of the open plane, which one that needs an edge is not.
            let free = stepper.advance(phases.first.clone(), cycle.period)?;
            phases.code.take_if(|_| free != phases.first.moved(cycle.shift));
        }
        let [[left, top], [right, bottom]] = phases.corners;
        let by_period = |changes: Result<Changes, Limit>| {
            changes?.cells_by_period(&phases.first, cycle.period, &stepper.budget)
        };
        Ok(Measures {
            heat: Some(phases.total_heat as f64 / cycle.period as f64),
            population: Some(phases.least..=phases.most),
            bounds: Some(Rect::new(left, top, right.abs_diff(left) + 1, bottom.abs_diff(top) + 1)),
            used: phases.neighbourhoods.as_ref().map(Neighbourhoods::used),
            by_period: phases.changes.map(by_period),
            apgcode: phases.code.map(|code| code.finish(cycle, phases.least)),
        })
    }

    fn time(&self) -> u64 {
        self.evolution.time as u64
    }

    fn step(&mut self) -> Result<()> {
        let (time, cells) = (self.time(), &self.evolution.cells);
        let mut work = cells.0.len() as u64 + WORK_PER_STEP;
        let is_coded = time.is_multiple_of(self.stepper.period_unit);
        if let Some(code) = self.code.as_mut().filter(|_| is_coded) {
            work += code.consider(cells, self.population, self.stepper);
        }
        if let Some(neighbourhoods) = &mut self.neighbourhoods {
            neighbourhoods.add(cells, !is_coded);
        }
        if time == self.copies.len() as u64 * COPY_INTERVAL && is_small(cells) {
            // As in Brent's method, a copy from twice as far back each time shows a longer cycle.
            let earlier =
                self.copies.len().checked_ilog2().map(|log2| &self.copies[(1 << log2) - 1]);
            self.is_lost |= earlier.is_some_and(|earlier| earlier.shift_to(cells).is_some());
            self.copies.push(cells.clone());
        }
        let [low, high] = cells.bounds();
        let [least, greatest] = &mut self.corners;
        for axis in 0..2 {
            least[axis] = least[axis].min(low[axis]);
            greatest[axis] = greatest[axis].max(high[axis]);
        }
        let side = (high[0] - low[0]).max(high[1] - low[1]);
        self.work += if side > CONFINED_SIDE + time as i64 / SLOWEST_ESCAPE { work } else { 0 };

        self.evolution.step()?;
        let Evolution { cells, previous, .. } = &self.evolution;
        self.population = cells.population();
        (self.least, self.most) = (self.least.min(self.population), self.most.max(self.population));
        self.changed.set_to_xor(previous, cells);
        self.total_heat += self.changed.population();
        if let Some(Ok(changes)) = &mut self.changes
            && let Err(limit) = changes.add(&self.changed, time as u32, &self.stepper.budget)
        {
            self.changes = Some(Err(limit));
        }
        Ok(())
    }
}

fn is_small(cells: &Cells) -> bool {
    match cells.0.len() {
        0 => false,
        1..=FEW_ROWS => true,
        rows => rows <= MOST_ROWS && cells.size().iter().all(|&side| side <= COMPACT_SIDE),
    }
}
