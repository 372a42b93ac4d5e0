//! Periodic groups of cells, and the straight lines that they travel.

use super::cells::{self, Cell};
use super::physics::Physics;
use super::stop::Stop;
use crate::format::apgcode;

/// The most cells that are kept for all the phases of one group.
pub(super) const MOST_PHASE_CELLS: usize = 1 << 23;
/// Catagolue spells out no object with a larger box (margin included) or a longer code.
const LARGEST_CODED_AREA: i64 = 40_000;
const LONGEST_CODE: usize = 1280;
/// More than any rounding error in a position.
const SLACK: f64 = 1.0 / 256.0;

/// Every phase of a group that repeats when left alone, starting at an even generation.
#[derive(Debug)]
pub(super) struct Orbit {
    pub phases: Vec<Vec<Cell>>,
    /// The move in one period.
    pub shift: [i64; 2],
    pub track: Track,
}

impl Orbit {
    /// Runs cells alone to see if they come back within `longest` generations.
    pub fn of(cells: Vec<Cell>, physics: &Physics, longest: u64) -> Result<Option<Self>, Stop> {
        let mut kept = cells.len();
        let mut phases = vec![cells];
        for period in 1..=longest {
            let next = physics.step(&phases[phases.len() - 1], period as i64 - 1)?;
            if period.is_multiple_of(physics.beat)
                && let Some(shift) = cells::displacement(&phases[0], &next)
            {
                return Ok(Some(Self { track: Track::around(&phases, shift), phases, shift }));
            }
            kept += next.len();
            if next.is_empty() || kept > MOST_PHASE_CELLS {
                break;
            }
            phases.push(next);
        }
        Ok(None)
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn is_moving(&self) -> bool {
        self.shift != [0, 0]
    }

    /// The phase at any time, past or future, and how far it has moved.
    pub fn phase_at(&self, time: i64) -> (usize, [i64; 2]) {
        let period = self.phases.len() as i64;
        (time.rem_euclid(period) as usize, self.shift.map(|step| step * time.div_euclid(period)))
    }

    /// The cells at any time, if the orbit starts from `origin`.
    pub fn cells_at(&self, time: i64, origin: [i64; 2]) -> impl Iterator<Item = Cell> {
        let (phase, moved) = self.phase_at(time);
        self.phases[phase].iter().map(move |cell| cell.moved(moved).moved(origin))
    }

    pub fn apgcode(&self, physics: &Physics) -> String {
        let mut namer = Namer::default();
        self.phases
            .iter()
            .step_by(physics.beat as usize)
            .for_each(|phase| namer.see(phase, physics));
        namer.finish(self.period(), self.is_moving(), self.phases[0].len())
    }
}

/// Finds an apgcode from the phases at even generations, one at a time.
#[derive(Default)]
pub(super) struct Namer(Option<String>);

impl Namer {
    pub fn see(&mut self, phase: &[Cell], physics: &Physics) {
        let [low, high] = cells::bounds(phase);
        let area = (high[0] - low[0] + 3).saturating_mul(high[1] - low[1] + 3);
        // A symbol holds at most five cells.
        if area > LARGEST_CODED_AREA || phase.len() > 5 * LONGEST_CODE {
            return;
        }
        let cells: Vec<_> = phase.iter().map(|cell| (cell.x, cell.y)).collect();
        let body = apgcode::canonical([&cells[..]], &physics.orientations);
        if body.len() <= LONGEST_CODE
            && self.0.as_ref().is_none_or(|best| (body.len(), &body) < (best.len(), best))
        {
            self.0 = Some(body);
        }
    }

    pub fn finish(self, period: u64, is_moving: bool, population: usize) -> String {
        let class = match (is_moving, period) {
            (true, _) => format!("q{period}"),
            (false, 1) => format!("s{population}"),
            (false, _) => format!("p{period}"),
        };
        self.0.map_or_else(|| format!("ov_{class}"), |body| format!("x{class}_{body}"))
    }
}

/// A box that moves at a steady speed, and holds a group at every generation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    /// The least and greatest `[x, y]` at time 0.
    low: [f64; 2],
    high: [f64; 2],
    pub velocity: [f64; 2],
}

impl Track {
    pub fn at_rest(low: [i64; 2], high: [i64; 2]) -> Self {
        Self { low: low.map(|at| at as f64), high: high.map(|at| at as f64), velocity: [0.0; 2] }
    }

    fn around(phases: &[Vec<Cell>], shift: [i64; 2]) -> Self {
        let velocity = shift.map(|step| step as f64 / phases.len() as f64);
        let mut track = Self { low: [f64::MAX; 2], high: [f64::MIN; 2], velocity };
        for (time, phase) in phases.iter().enumerate() {
            let [low, high] = cells::bounds(phase);
            for axis in 0..2 {
                let travelled = velocity[axis] * time as f64;
                track.low[axis] = track.low[axis].min(low[axis] as f64 - travelled);
                track.high[axis] = track.high[axis].max(high[axis] as f64 - travelled);
            }
        }
        track
    }

    /// The track of the same group if it sets out from `origin` at time `start`.
    pub fn starting(self, origin: [i64; 2], start: i64) -> Self {
        let moved = |corner: [f64; 2]| {
            [0, 1]
                .map(|axis| corner[axis] + origin[axis] as f64 - self.velocity[axis] * start as f64)
        };
        Self { low: moved(self.low), high: moved(self.high), ..self }
    }

    /// The corners of a box that holds every cell within `margin` of the group between two times.
    #[inline]
    pub fn swept(&self, from: i64, to: i64, margin: i64) -> [[i64; 2]; 2] {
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
