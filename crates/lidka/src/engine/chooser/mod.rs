//! Picks the engine by racing them, so that users never have to.
//!
//! The leader runs for turns of growing length. Between turns a rival may carry the pattern on for a
//! short trial, and takes over if it is clearly faster. The answer never depends on any of this.

mod card;
mod cycle;
mod prospects;
mod race;
mod runner;
#[cfg(test)]
mod tests;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use web_time::Instant;

use self::cycle::CycleWatch;
use self::race::{Race, Verdict};
use self::runner::Runner;
use super::{EngineKind, Resources, RunError};
use crate::pattern::Pattern;

pub(crate) struct Chooser {
    pub runner: Runner,
    forced: Option<EngineKind>,
    race: Race,
    /// The engines that have failed since the generation last moved, and why.
    failures: Vec<(EngineKind, RunError)>,
    cycle: CycleWatch,
}

/// Zero if `to` is the earlier, as it is when a graphics card has failed.
fn generations_between(from: &BigUint, to: &BigUint) -> f64 {
    (to - from.min(to)).to_f64().unwrap_or(f64::MAX)
}

impl Chooser {
    pub fn new(
        pattern: Pattern,
        forced: Option<EngineKind>,
        resources: Resources,
    ) -> Result<Self, RunError> {
        let mut runner = Runner::new(pattern, resources);
        forced.map(|kind| runner.switch_to(kind)).transpose()?;
        Ok(Self {
            runner,
            forced,
            race: Race::default(),
            failures: Vec::new(),
            cycle: CycleWatch::default(),
        })
    }

    /// The engine that is running, or that would.
    pub fn engine(&self) -> EngineKind {
        let favourite = || prospects::favourite(self.runner.recent_pattern(), 1.0);
        self.runner.kind().or(self.forced).unwrap_or_else(favourite)
    }

    pub fn replace(&mut self, pattern: Pattern) -> Result<(), RunError> {
        let before = self.forced.map(|kind| (kind, self.runner.pattern().clone()));
        self.runner.replace(pattern);
        if let Some((kind, before)) = before {
            self.runner.switch_to(kind).inspect_err(|_| self.runner.replace(before))?;
        }
        (self.race, self.failures, self.cycle) = Default::default();
        Ok(())
    }

    pub fn run(&mut self, target: &BigUint, slice: Duration) -> Result<(), RunError> {
        let deadline = Instant::now() + slice;
        if let Some(kind) = self.forced {
            self.runner.switch_to(kind)?;
            return self.runner.run(target, deadline);
        }
        while self.run_a_while(target, deadline)? {}
        Ok(())
    }

    /// Runs until the deadline or until there is something to decide, and says whether to go on.
    fn run_a_while(&mut self, target: &BigUint, deadline: Instant) -> Result<bool, RunError> {
        if self.runner.kind().is_none() || self.race.time_left().is_zero() {
            self.begin_turn(generations_between(self.runner.generation(), target))?;
        }
        let may_cycle =
            self.runner.rule().grid().is_finite() && self.runner.active_hash().is_none();
        let stop = if may_cycle { &self.cycle.next_stop(&mut self.runner, target) } else { target };
        if self.runner.kind().is_none() {
            // Whole periods have been skipped.
            return Ok(self.runner.generation() < target);
        }

        let (before, started) = (self.runner.generation().clone(), Instant::now());
        let outcome = self.runner.run(stop, deadline.min(started + self.race.time_left()));
        let (generations, now) =
            (generations_between(&before, self.runner.generation()), Instant::now());
        self.race.record(generations, now - started);
        if generations > 0.0 {
            self.failures.clear();
        }
        if let Err(error) = outcome {
            let (failed, fallback) = (self.engine(), self.race.waiting_leader());
            // A pattern that has met an edge may soon be clear of it, so the race starts again.
            if matches!(error, RunError::Unsupported { .. }) {
                self.race = Race::default();
            }
            self.give_up_if_card(failed);
            self.failures.push((failed, error));
            self.lead_with(fallback.unwrap_or(failed))?;
        }
        Ok(now < deadline && self.runner.generation() < target)
    }

    fn begin_turn(&mut self, generations_left: f64) -> Result<(), RunError> {
        let Some(running) = self.runner.kind() else {
            let favourite = prospects::favourite(self.runner.recent_pattern(), generations_left);
            let is_for_the_card = favourite == EngineKind::Dense
                && card::should_start(&self.runner, generations_left);
            return self.lead_with(if is_for_the_card { EngineKind::Gpu } else { favourite });
        };
        match self.race.judge(running, &mut self.runner, generations_left) {
            Verdict::Lead(leader) => self.lead_with(leader),
            Verdict::Trial(trial) if self.switch_to(trial.rival).is_ok() => {
                self.race.start_trial(&trial);
                Ok(())
            }
            Verdict::Trial(_) => self.lead_with(running),
        }
    }

    /// Gives a turn to `preferred`, or else to the first engine that can take the pattern.
    fn lead_with(&mut self, preferred: EngineKind) -> Result<(), RunError> {
        let understudy = (preferred == EngineKind::Gpu).then_some(&EngineKind::Dense);
        let others = understudy.into_iter().chain(prospects::candidates(self.runner.rule()));
        for &kind in [preferred].iter().chain(others) {
            if self.failures.iter().all(|(failed, _)| *failed != kind) {
                match self.switch_to(kind) {
                    Ok(()) => {
                        self.race.start_turn(kind);
                        return Ok(());
                    }
                    Err(error) => self.failures.push((kind, error)),
                }
            }
        }
        // That one engine was the wrong kind says less than why another stopped.
        let errors = self.failures.drain(..).map(|(_, error)| error);
        Err(errors
            .min_by_key(|error| matches!(error, RunError::Unsupported { .. } | RunError::Gpu(_)))
            .expect("an engine was tried"))
    }

    fn switch_to(&mut self, kind: EngineKind) -> Result<(), RunError> {
        self.runner.switch_to(kind).inspect_err(|_| self.give_up_if_card(kind))
    }

    /// Another engine may do better once the pattern has changed, but a card would only fail again.
    fn give_up_if_card(&mut self, failed: EngineKind) {
        self.runner.gpu.take_if(|_| failed == EngineKind::Gpu);
    }
}
