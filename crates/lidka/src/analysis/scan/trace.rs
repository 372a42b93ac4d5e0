//! What some cells do when they are left alone.

use super::error::Result;
use crate::analysis::cells::{Cells, Row};
use crate::analysis::geometry::{Bounds, Point, minus, plus};
use crate::analysis::stepper::{Cycle, Stepper};

/// Cells that swell by this many times the rule's reach, across or down, are not followed further.
/// That ends the run of anything that sends out a glider. A search for longer periods allows more.
const LEAST_SWELLING: i64 = 64;
const GENERATIONS_PER_CELL_OF_SWELLING: i64 = 16;

/// The run of some cells, from an even generation.
pub(super) struct Trace {
    /// The box around each generation.
    pub boxes: Vec<Bounds>,
    pub end: End,
}

pub(super) enum End {
    /// The cells come back.
    Repeats(Cycle),
    /// They become something that repeats. If it would have been these cells and some more at the
    /// start, as a spaceship is its body and its sparks, `whole` has all of them.
    Settles { cycle: Cycle, whole: Option<Cells> },
    /// They die, or swell too much.
    Fails,
    /// None of those has happened yet.
    Unknown,
}

/// A [`Trace`] that is being made, and can be carried on.
pub(super) struct Tracer {
    pub trace: Trace,
    first: Snapshot,
    /// For Brent's method: a cycle shows itself against the generation at the last power of two.
    recent: Snapshot,
    latest: Cells,
    largest: Point,
}

impl Tracer {
    /// For a search for periods up to `longest_period`.
    pub fn new(cells: Cells, longest_period: u64, stepper: &Stepper) -> Self {
        let swelling = LEAST_SWELLING.max(longest_period as i64 / GENERATIONS_PER_CELL_OF_SWELLING);
        let first = Snapshot::of(&cells, 0);
        Self {
            trace: Trace { boxes: vec![first.bounds], end: End::Unknown },
            largest: cells.size().map(|side| side + swelling * stepper.reach),
            recent: first.clone(),
            latest: cells,
            first,
        }
    }

    /// Runs on to the end, or to generation `last`.
    pub fn run_to(&mut self, last: u64, stepper: &Stepper) -> Result<()> {
        let reached = self.trace.boxes.len() as u64 - 1;
        if reached >= last || !matches!(self.trace.end, End::Unknown) {
            return Ok(());
        }
        let mut evolution = stepper.start(std::mem::take(&mut self.latest), reached as i64);
        for time in reached + 1..=last {
            evolution.step()?;
            if let Some(end) = self.record(&evolution.cells, time, stepper)? {
                self.trace.end = end;
                return Ok(());
            }
        }
        self.latest = evolution.cells;
        Ok(())
    }

    /// Takes in the next generation, and says whether it is the end.
    fn record(&mut self, now: &Cells, time: u64, stepper: &Stepper) -> Result<Option<End>> {
        let bounds @ [low, high] = now.bounds();
        if now.0.is_empty() || (0..2).any(|axis| high[axis] - low[axis] >= self.largest[axis]) {
            return Ok(Some(End::Fails));
        }
        self.trace.boxes.push(bounds);
        if !time.is_multiple_of(stepper.period_unit) {
            return Ok(None);
        } else if let Some(cycle) = self.first.cycle_to(now, bounds, time) {
            return Ok(Some(End::Repeats(cycle)));
        } else if let Some(cycle) = self.recent.cycle_to(now, bounds, time) {
            let laps = time.div_ceil(cycle.period);
            let later = stepper.advance(now.clone(), laps * cycle.period - time)?;
            let whole = later.moved(cycle.shift.map(|step| -step * laps as i64));
            let whole = whole.contains(&self.first.cells, [0, 0]).then_some(whole);
            return Ok(Some(End::Settles { cycle, whole }));
        } else if time.is_power_of_two() {
            self.recent = Snapshot::of(now, time);
        }
        Ok(None)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let cells = [&self.first.cells, &self.recent.cells, &self.latest];
        let rows: usize = cells.iter().map(|cells| cells.0.capacity()).sum();
        size_of::<Self>()
            + rows * size_of::<Row>()
            + self.trace.boxes.capacity() * size_of::<Bounds>()
    }
}

impl Trace {
    /// Runs cells for `longest_period` at most.
    pub fn new(cells: &Cells, longest_period: u64, stepper: &Stepper) -> Result<Self> {
        let mut tracer = Tracer::new(cells.clone(), longest_period, stepper);
        tracer.run_to(longest_period, stepper)?;
        tracer.trace.boxes.shrink_to_fit();
        Ok(tracer.trace)
    }

    /// The cycle, if the cells come back.
    pub fn cycle(&self) -> Option<Cycle> {
        if let End::Repeats(cycle) = self.end { Some(cycle) } else { None }
    }

    /// The box around any generation that was run, or that a cycle gives.
    pub fn box_at(&self, time: usize) -> Option<Bounds> {
        match self.end {
            End::Repeats(cycle) | End::Settles { cycle, .. } if time >= self.boxes.len() => {
                let period = cycle.period as usize;
                let laps = (time + 1 - self.boxes.len()).div_ceil(period);
                let travelled = cycle.shift.map(|step| step * laps as i64);
                Some(self.boxes[time - laps * period].map(|corner| plus(corner, travelled)))
            }
            _ => self.boxes.get(time).copied(),
        }
    }
}

/// One generation, with the facts that rule out most others at a glance.
#[derive(Clone)]
struct Snapshot {
    cells: Cells,
    bounds: Bounds,
    population: u64,
    time: u64,
}

impl Snapshot {
    fn of(cells: &Cells, time: u64) -> Self {
        Self { cells: cells.clone(), bounds: cells.bounds(), population: cells.population(), time }
    }

    fn cycle_to(&self, later: &Cells, bounds: Bounds, time: u64) -> Option<Cycle> {
        let [shift, far_shift] = [0, 1].map(|corner| minus(bounds[corner], self.bounds[corner]));
        (shift == far_shift
            && later.population() == self.population
            && self.cells.moved(shift) == *later)
            .then_some(Cycle { period: time - self.time, shift })
    }
}
