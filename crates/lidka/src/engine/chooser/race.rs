//! The terms of the race between engines: who gets a trial, for how long, and who has won.

use std::time::Duration;

use super::runner::Runner;
use super::{card, prospects};
use crate::engine::EngineKind::{self, Dense, Gpu, Hash, Stream, Tiles};
use crate::pattern::Pattern;

const FIRST_TURN: Duration = Duration::from_millis(2);
/// HashLife says little about itself in less.
const FIRST_HASH_TURN: Duration = Duration::from_millis(40);
const LONGEST_TURN: Duration = Duration::from_secs(3600);
/// A trial takes this share of the time that the leader has just had, or that it still needs.
const TRIAL_SHARE: f64 = 1.0 / 16.0;
/// How much faster dense or tiles must be to take over. HashLife only gets faster as it warms up,
/// so for it a draw will do.
const CLEAR_LEAD: f64 = 1.2;

pub(super) struct Race {
    turn: Turn,
    /// How long the leader's turns are now.
    turn_length: Duration,
    /// Counts trials, so that rivals take turns.
    trials: usize,
    /// The graphics card's generations a second, once it has run. They do not depend on the cells.
    gpu_pace: Option<f64>,
}

/// A stretch of time on one engine.
#[derive(Default)]
struct Turn {
    allowed: Duration,
    spent: Duration,
    generations: f64,
    /// In a trial: the leader, and its generations a second.
    to_beat: Option<(EngineKind, f64)>,
}

/// Who runs next.
pub(super) enum Verdict {
    Lead(EngineKind),
    Trial(Trial),
}

pub(super) struct Trial {
    pub rival: EngineKind,
    allowed: Duration,
    to_beat: (EngineKind, f64),
}

impl Default for Race {
    fn default() -> Self {
        Self { turn: Turn::default(), turn_length: FIRST_TURN, trials: 0, gpu_pace: None }
    }
}

impl Race {
    pub fn start_turn(&mut self, leader: EngineKind) {
        if leader == Hash {
            self.turn_length = self.turn_length.max(FIRST_HASH_TURN);
        }
        self.turn = Turn { allowed: self.turn_length, ..Turn::default() };
    }

    pub fn start_trial(&mut self, trial: &Trial) {
        self.turn =
            Turn { allowed: trial.allowed, to_beat: Some(trial.to_beat), ..Turn::default() };
    }

    /// The leader, if a rival is running in its place.
    pub fn waiting_leader(&self) -> Option<EngineKind> {
        self.turn.to_beat.map(|(leader, _)| leader)
    }

    pub fn time_left(&self) -> Duration {
        self.turn.allowed.saturating_sub(self.turn.spent)
    }

    pub fn record(&mut self, generations: f64, time: Duration) {
        self.turn.generations += generations;
        self.turn.spent += time;
    }

    /// Ends the turn of `running`.
    pub fn judge(
        &mut self,
        running: EngineKind,
        runner: &mut Runner,
        generations_left: f64,
    ) -> Verdict {
        let average = self.turn.generations / self.turn.spent.as_secs_f64();
        let pace = runner.active_hash().map_or(average, |hash| hash.pace());
        if running == Gpu {
            self.gpu_pace = Some(pace);
        }
        let lead = if runner.active_hash().is_some() { 1.0 } else { CLEAR_LEAD };
        if self.turn.to_beat.is_some_and(|(_, to_beat)| pace > lead * to_beat) {
            return Verdict::Lead(running);
        }
        self.turn_length = (2 * self.turn_length).min(LONGEST_TURN);
        if let Some(leader) = self.waiting_leader() {
            return Verdict::Lead(leader);
        }
        // A caller who asks for a little at a time will probably go on asking.
        let seconds_left = generations_left.max(self.turn.generations / 2.0) / pace;
        let seconds_paid =
            runner.active_hash().map_or(0.0, |hash| hash.time_in_progress().as_secs_f64());
        if self.turn.spent >= card::SHORTEST_TURN_BEFORE
            && card::should_try(runner, pace, seconds_left - seconds_paid, self.gpu_pace)
        {
            return Verdict::Trial(Trial {
                rival: Gpu,
                allowed: card::TRIAL,
                to_beat: (running, pace),
            });
        }
        let turns_left = (seconds_left - seconds_paid) / self.turn.spent.as_secs_f64();
        let challenge =
            (turns_left >= 1.0).then(|| self.challenger(running, pace, turns_left, runner));
        let Some((rival, allowed)) = challenge.flatten() else { return Verdict::Lead(running) };
        self.trials += 1;
        Verdict::Trial(Trial { rival, allowed, to_beat: (running, pace) })
    }

    /// A rival that might beat `pace`, and the time to give it, if that time can be spared.
    fn challenger(
        &self,
        leader: EngineKind,
        pace: f64,
        turns_left: f64,
        runner: &mut Runner,
    ) -> Option<(EngineKind, Duration)> {
        let brief = self.turn.spent.mul_f64(TRIAL_SHARE);
        // HashLife is slow until it has warmed up, so it deserves more when much is at stake.
        let generous = self.turn.spent.mul_f64((TRIAL_SHARE * turns_left).min(1.0)).max(brief);
        if leader == Hash
            && generous > FIRST_HASH_TURN / 2
            && runner.active_hash()?.sees_passing_streams()
        {
            return Some((Stream, 3 * generous));
        }
        if leader == Stream && brief < 4 * FIRST_HASH_TURN {
            return None;
        }
        let allowance =
            |rival| if rival == Hash && matches!(leader, Dense | Tiles) { generous } else { brief };
        let threads = runner.resources.workers.count();
        let is_affordable =
            |rival, pattern: &Pattern| prospects::shortest_trial(rival, pattern) < allowance(rival);
        let has_a_chance = |rival, pattern: &Pattern| {
            prospects::best_pace(rival, pattern, threads) > CLEAR_LEAD * pace
        };

        let candidates = prospects::candidates(runner.rule());
        let in_turn = candidates.iter().copied().cycle().skip(self.trials).take(candidates.len());
        let rival = in_turn.filter(|&rival| rival != leader).find(|&rival| {
            // An old snapshot settles most cases, but cannot tell how near a grid's edges are now.
            let recent = runner.recent_pattern();
            let is_worth_a_look = is_affordable(rival, recent)
                && (recent.rule().grid().is_bounded() || has_a_chance(rival, recent));
            is_worth_a_look
                && is_affordable(rival, runner.pattern())
                && has_a_chance(rival, runner.pattern())
        })?;
        Some((rival, allowance(rival)))
    }
}
