//! Groups of cells that repeat, and the straight lines that they travel.

use crate::analysis::budget::Result;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Bounds, Point};
use crate::analysis::stepper::{Cycle, Stepper};

/// More than any rounding error in a position.
const SLACK: f64 = 1.0 / 256.0;

/// Every phase of a group that repeats when left alone, starting at an even generation.
pub(crate) struct Orbit {
    pub phases: Vec<Cells>,
    pub cycle: Cycle,
    pub track: Track,
}

impl Orbit {
    /// Runs cells through their cycle. `rows_kept` counts the rows of all the caller's orbits.
    pub fn new(
        cells: Cells,
        cycle: Cycle,
        stepper: &Stepper,
        rows_kept: &mut usize,
    ) -> Result<Self> {
        let (mut evolution, mut phases) = (stepper.start(cells, 0), Vec::new());
        for _ in 0..cycle.period {
            *rows_kept += evolution.cells.0.len();
            // Rows that are only kept take a small part of the room of those that are worked on.
            stepper.budget.check_room(*rows_kept / 4)?;
            phases.push(evolution.cells.clone());
            evolution.step()?;
        }
        Ok(Self { track: Track::around(&phases, cycle.shift), phases, cycle })
    }

    /// The phase at any time, past or future, and its move from where it is in `phases`, if the
    /// orbit starts from `origin`.
    pub fn phase_at(&self, time: i64, origin: Point) -> (&Cells, Point) {
        let period = self.cycle.period as i64;
        let shift =
            [0, 1].map(|axis| origin[axis] + self.cycle.shift[axis] * time.div_euclid(period));
        (&self.phases[time.rem_euclid(period) as usize], shift)
    }
}

/// A box that moves at a steady speed, and holds a group at every generation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    /// The least and greatest `[x, y]` at time 0.
    low: [f64; 2],
    high: [f64; 2],
    pub velocity: [f64; 2],
}

impl Track {
    pub fn at_rest(low: Point, high: Point) -> Self {
        Self { low: low.map(|at| at as f64), high: high.map(|at| at as f64), velocity: [0.0; 2] }
    }

    fn around(phases: &[Cells], shift: Point) -> Self {
        let velocity = shift.map(|step| step as f64 / phases.len() as f64);
        let mut track = Self { low: [f64::MAX; 2], high: [f64::MIN; 2], velocity };
        for (time, phase) in phases.iter().enumerate() {
            let [low, high] = phase.bounds();
            for axis in 0..2 {
                let travelled = velocity[axis] * time as f64;
                track.low[axis] = track.low[axis].min(low[axis] as f64 - travelled);
                track.high[axis] = track.high[axis].max(high[axis] as f64 - travelled);
            }
        }
        track
    }

    /// The track of the same group if it sets out from `origin` at time `start`.
    pub fn starting(self, origin: Point, start: i64) -> Self {
        let moved = |corner: [f64; 2]| {
            [0, 1]
                .map(|axis| corner[axis] + origin[axis] as f64 - self.velocity[axis] * start as f64)
        };
        Self { low: moved(self.low), high: moved(self.high), ..self }
    }

    /// The corners of a box that holds every cell within `margin` of the group between two times.
    #[inline]
    pub fn swept(&self, from: i64, to: i64, margin: i64) -> Bounds {
        let travels = self.velocity.map(|speed| (speed * from as f64, speed * to as f64));
        // One more, since the conversion rounds toward zero.
        [
            [0, 1].map(|axis| {
                (self.low[axis] + travels[axis].0.min(travels[axis].1)) as i64 - margin - 1
            }),
            [0, 1].map(|axis| {
                (self.high[axis] + travels[axis].0.max(travels[axis].1)) as i64 + margin + 1
            }),
        ]
    }

    /// The first and last times, from `from` on, at which two boxes are within `distance`.
    #[inline]
    pub fn encounter(&self, other: &Self, distance: i64, from: i64) -> Option<(i64, i64)> {
        let (mut first, mut last) = (from as f64, f64::INFINITY);
        for axis in 0..2 {
            let least = other.low[axis] - self.high[axis] - distance as f64 - SLACK;
            let most = other.high[axis] - self.low[axis] + distance as f64 + SLACK;
            let speed = self.velocity[axis] - other.velocity[axis];
            if speed != 0.0 {
                let (one, another) = (least / speed, most / speed);
                (first, last) = (first.max(one.min(another)), last.min(one.max(another)));
            } else if least > 0.0 || most < 0.0 {
                return None;
            }
        }
        (first <= last).then(|| (first.ceil() as i64, last.floor() as i64))
    }
}
