//! One pass through the generations of a pattern, for its period and all that depends on every phase.
//!
//! The pass ends as soon as the first phase is back in any orientation that the rule allows. The rest
//! of the period is then one or three turned copies of what has been seen.

use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::RangeInclusive;

use super::changes::ChangeLog;
use super::difference::{Comparison, Difference};
use super::isometry::Isometry;
use super::neighbourhoods::Neighbourhoods;
use super::periodic::Samples;
use super::settled::check_size;
use super::symmetry::possible_mods;
use crate::analysis::budget::{Limit, Result};
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Bounds, around};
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
/// The pass may step this many rows for each generation that the classifier reaches. Little is then
/// wasted on a pattern that never comes back, and a small one stays well ahead of the classifier.
const WORK_PER_GENERATION: u64 = 64;
/// The work of a step, beside that on its rows.
const WORK_PER_STEP: u64 = 16;
/// Steps are not counted while no side is longer than `CONFINED_SIDE + time / SLOWEST_ESCAPE`. Such a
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
    first_population: u64,
    first_corners: Bounds,
    /// What takes the first phase to the present one, once something does.
    lap: Option<Isometry>,
    is_on_open_plane: bool,
    evolution: Evolution<'a>,
    /// The phases at multiples of [`COPY_INTERVAL`], for as long as the pattern has been small.
    copies: Vec<Cells>,
    /// Whether it has fallen into a cycle that its first phase is not part of.
    is_in_other_cycle: bool,
    code: Option<ShortestCode>,
    neighbourhoods: Option<Neighbourhoods>,
    /// An error once they no longer fit, and `None` if they are not wanted.
    changes: Option<Result<ChangeLog, Limit>>,
    population: u64,
    /// The box around the present phase.
    phase_corners: Bounds,
    least: u64,
    most: u64,
    total_heat: u64,
    /// The box around all the earlier phases.
    corners: Bounds,
    work: u64,
    stepper: &'a Stepper<'a>,
}

impl<'a> Phases<'a> {
    fn new(pattern: &Pattern, stepper: &'a Stepper) -> Result<Self> {
        let evolution = stepper.start_on_grid(pattern)?;
        let (population, corners) = (evolution.cells.population(), evolution.cells.bounds());
        Ok(Self {
            first: evolution.cells.clone(),
            first_population: population,
            first_corners: corners,
            lap: None,
            is_on_open_plane: stepper.is_on_open_plane(pattern),
            corners,
            phase_corners: corners,
            evolution,
            copies: Vec::new(),
            is_in_other_cycle: false,
            code: stepper.has_apgcodes().then(ShortestCode::default),
            neighbourhoods: pattern.rule().isotropic_table().map(|_| Neighbourhoods::new()),
            changes: Some(Ok(ChangeLog::default())),
            population,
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
        while self.work < time.saturating_mul(WORK_PER_GENERATION)
            && self.time() < last.min(LONGEST_PERIOD)
            && !self.is_in_other_cycle
            && self.is_small()
        {
            self.step()?;
            if let Some(lap) = self.lap {
                return Ok(self.cycle(lap));
            }
        }
        Ok(None)
    }

    /// The whole cycle, given one lap: the fewest laps after which the first phase is back
    /// unturned.
    fn cycle(&self, lap: Isometry) -> Option<Cycle> {
        let images =
            successors(Some(self.evolution.cells.clone()), |image| Some(lap.of_cells(image)));
        (1..=4).zip(images).find_map(|(laps, image)| {
            Some(Cycle { period: laps * self.time(), shift: self.first.shift_to(&image)? })
        })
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
        if begun.as_ref().is_none_or(|phases| phases.lap.is_none()) {
            check_size(pattern, cycle.period)?;
        }
        let mut phases = begun.map_or_else(|| Self::new(pattern, stepper), Ok)?;
        phases.changes.take_if(|_| cycle.is_moving());
        while phases.time() < cycle.period && phases.lap.is_none() {
            phases.step()?;
        }
        let (lap, lap_time) = (phases.lap.filter(|lap| !lap.is_move()), phases.time());
        if phases.is_on_open_plane {
            if lap.is_some() {
                samples.insert(lap_time, Some(phases.evolution.cells.to_pattern(pattern.rule())));
            }
            for time in possible_mods(cycle, stepper.period_unit) {
                if let Some(copy) = phases.copies.get((time / COPY_INTERVAL) as usize)
                    && time < lap_time
                {
                    let phase = stepper.advance(copy.clone(), time % COPY_INTERVAL)?;
                    samples.insert(time, Some(phase.to_pattern(pattern.rule())));
                }
            }
        } else if phases.code.is_some() {
            // An apgcode stands for an object of the open plane, which one that needs an edge is not.
            let free = stepper.advance(phases.first.clone(), cycle.period)?;
            phases.code.take_if(|_| free != phases.first.moved(cycle.shift));
        }
        let boxes = successors(Some(phases.corners), |&corners| Some(lap?.of_box(corners)));
        let [[left, top], [right, bottom]] =
            boxes.take((cycle.period / lap_time) as usize).fold(phases.corners, around);
        let by_period = |changes: Result<ChangeLog, Limit>| {
            let lap = lap.map(|isometry| (isometry, lap_time));
            changes?.cells_by_period(&phases.first, cycle.period, lap, &stepper.budget)
        };
        Ok(Measures {
            heat: Some(phases.total_heat as f64 / lap_time as f64),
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
        let work = cells.0.len() as u64 + WORK_PER_STEP;
        let is_coded = time.is_multiple_of(self.stepper.period_unit);
        if let Some(code) = self.code.as_mut().filter(|_| is_coded) {
            self.work += code.consider(cells, self.population, self.stepper);
        }
        if time == self.copies.len() as u64 * COPY_INTERVAL && self.is_small() {
            // As in Brent's method, a copy from twice as far back each time shows a longer cycle.
            let earlier =
                self.copies.len().checked_ilog2().map(|log2| &self.copies[(1 << log2) - 1]);
            self.is_in_other_cycle |=
                earlier.is_some_and(|earlier| earlier.shift_to(cells).is_some());
            self.copies.push(cells.clone());
        }
        self.corners = around(self.corners, self.phase_corners);
        let side = self.longer_side();
        self.work += if side > CONFINED_SIDE + time as i64 / SLOWEST_ESCAPE { work } else { 0 };

        match &mut self.neighbourhoods {
            Some(neighbourhoods) => neighbourhoods.step(&mut self.evolution, self.stepper)?,
            None => self.evolution.step()?,
        }
        let Evolution { cells: after, previous: before, .. } = &self.evolution;
        let log = self.changes.iter_mut().flatten().next().map(|changes| (changes, time as u32));
        let Difference { heat, population, corners } =
            self.stepper.budget.cpu.run(Comparison { before, after, log });
        (self.population, self.phase_corners) = (population, corners);
        (self.least, self.most) = (self.least.min(population), self.most.max(population));
        self.total_heat += heat;
        if let Some(Ok(changes)) = &self.changes
            && let Err(limit) = changes.check_room(&self.stepper.budget)
        {
            self.changes = Some(Err(limit));
        }
        if population == self.first_population
            && self.is_on_open_plane
            && (time + 1).is_multiple_of(self.stepper.period_unit)
        {
            let fitting = |&transform| Isometry::between(transform, self.first_corners, corners);
            let mut isometries = self.stepper.symmetries.iter().filter_map(fitting);
            self.lap = isometries.find(|isometry| isometry.takes(&self.first, after));
        }
        Ok(())
    }

    fn longer_side(&self) -> i64 {
        let [low, high] = self.phase_corners;
        (high[0] - low[0]).max(high[1] - low[1]) + 1
    }

    fn is_small(&self) -> bool {
        match self.evolution.cells.0.len() {
            0 => false,
            1..=FEW_ROWS => true,
            rows => rows <= MOST_ROWS && self.longer_side() <= COMPACT_SIDE,
        }
    }
}
