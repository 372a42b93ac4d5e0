//! What has been measured in a run. Times are in seconds, and paces in generations a second.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::engine::{EngineKind, Fit};

const SHORTEST_TURN: f64 = 400e-6;
const LONGEST_TURN: f64 = 3600.0;

#[derive(Default)]
pub(super) struct Standings {
    pub elapsed: f64,
    /// The generations run in that time, and how many more the leader's unfinished work has reached.
    pub age: f64,
    pub in_progress: f64,
    /// How many times the caller's target has been reached.
    targets_reached: f64,
    pub turn: Turn,
    /// The leader's, in its last turn.
    pub pace: f64,
    /// What it took to move the pattern into the leader.
    pub switch_time: f64,
    /// For a learner that leads: the seconds that it has gained on the runner-up since it took
    /// over, and the fit for which it was given the lead. That is `None` if it has led from the
    /// start.
    pub advantage: f64,
    pub fit: Option<Fit>,
    engines: FxHashMap<EngineKind, Standing>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    allowed: f64,
    pub spent: f64,
    pub generations: f64,
    /// How many times the caller's target was reached, and the population asked for.
    pub targets_reached: u32,
    pub counts: u32,
}

impl Turn {
    pub fn pace(self) -> f64 {
        self.generations / self.spent
    }

    /// Whether it took far longer than it was given, as when the process loses its core.
    pub fn overran(self) -> bool {
        self.spent > 2.0 * self.allowed
    }
}

/// What is known of one engine.
#[derive(Default)]
pub(super) struct Standing {
    /// Its last measurement, which may be long ago, and its first.
    pub last: Option<Measurement>,
    first: Option<Measurement>,
    pub seconds_per_block: Option<f64>,
    /// Whether it was the first guess.
    pub started_the_run: bool,
    /// The time that it has lost as a learner.
    pub lost: f64,
    /// It gets no other chance until this much time has elapsed.
    pub next_chance: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Measurement {
    pub pace: f64,
    /// When it was taken.
    age: f64,
}

impl Standing {
    pub fn first_pace(&self) -> f64 {
        self.first.map_or(0.0, |first| first.pace)
    }

    /// The time that the engine would need for some generations from `age` on. A pattern that has grown
    /// will probably go on growing, so the cost of a generation is taken to follow a power of its age.
    pub fn seconds_for(&self, age: f64, generations: f64) -> f64 {
        let Some((first, last)) = self.first.zip(self.last) else { return 0.0 };
        let slowing = (first.pace / last.pace).ln() / (last.age / first.age).max(2.0).ln();
        let (slowing, age) = (if slowing > 0.0 { slowing.min(2.0) } else { 0.0 }, age.max(1.0));
        let seconds_each = (age / last.age).powf(slowing) / last.pace;
        let growth = ((slowing + 1.0) * (generations / age).ln_1p()).exp_m1() / (slowing + 1.0);
        seconds_each * age * growth
    }
}

impl Standings {
    pub fn of(&mut self, kind: EngineKind) -> &mut Standing {
        self.engines.entry(kind).or_default()
    }

    pub fn start_turn(&mut self, seconds: f64) {
        self.turn = Turn { allowed: seconds.clamp(SHORTEST_TURN, LONGEST_TURN), ..Turn::default() };
    }

    pub fn time_left(&self) -> Duration {
        Duration::from_secs_f64((self.turn.allowed - self.turn.spent).max(0.0))
    }

    /// Work that is given up is not taken back, since a learner remembers most of it.
    pub fn record(&mut self, finished: f64, in_progress: f64, seconds: f64) {
        self.turn.generations += (finished + in_progress - self.in_progress).max(0.0);
        self.turn.spent += seconds;
        (self.age, self.in_progress) = (self.age + finished, in_progress);
        self.elapsed += seconds;
    }

    pub fn record_pace(&mut self, kind: EngineKind, pace: f64) {
        let measurement = Measurement { pace, age: self.age.max(1.0) };
        let standing = self.of(kind);
        standing.first = standing.first.or(Some(measurement)).filter(|first| first.pace > 0.0);
        standing.last = Some(measurement);
    }

    pub fn record_target_reached(&mut self) {
        self.turn.targets_reached = self.turn.targets_reached.saturating_add(1);
        self.targets_reached += 1.0;
    }

    /// The generations to expect in all: a caller who asks for a little at a time will probably go on.
    pub fn expected(&self, generations_left: f64) -> f64 {
        generations_left.max(if self.targets_reached > 1.0 { self.age } else { 0.0 })
    }

    /// The generations that the caller asks for at a time, if it has done so more than once.
    pub fn step(&self) -> Option<f64> {
        (self.targets_reached > 1.0).then(|| self.age / self.targets_reached)
    }

    pub fn record_count(&mut self, seconds: f64) {
        self.turn.counts = self.turn.counts.saturating_add(1);
        self.record(0.0, self.in_progress, seconds);
    }

    pub fn record_switch(&mut self, to: EngineKind, seconds: f64) {
        let is_first = self.elapsed == 0.0;
        self.of(to).started_the_run |= is_first;
        (self.switch_time, self.advantage) = (seconds, -seconds);
        (self.pace, self.in_progress) = (0.0, 0.0);
        self.elapsed += seconds;
        self.start_turn(self.elapsed / 32.0);
    }

    /// The fastest of the others, by what was last seen of them.
    pub fn runner_up(&self, leader: EngineKind) -> Option<(EngineKind, Measurement)> {
        let others = self.engines.iter().filter(|(kind, _)| **kind != leader);
        let measured = others.filter_map(|(kind, standing)| Some((*kind, standing.last?)));
        measured.max_by(|a, b| a.1.pace.total_cmp(&b.1.pace))
    }

    pub fn is_recent(&self, measurement: Measurement) -> bool {
        measurement.age > 0.8 * self.age
    }
}
