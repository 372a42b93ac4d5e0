//! Picks the engine by measuring, so that users never have to. The answer never depends on it.
//!
//! The leader runs for turns of growing length, and [`race`] decides between turns who leads next.
//! The chooser knows engines only through [`Candidate`] and [`Engine`](super::Engine), and reads the time
//! only from the clock that it is given.

mod race;
mod recurrence;
mod runner;
mod standings;
#[cfg(test)]
mod tests;
mod trial;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use web_time::Instant;

use self::recurrence::Recurrence;
use self::runner::Runner;
use self::standings::Standings;
use super::{Candidate, ENGINES, EngineKind, Fit, Outlook, Resources, RunError};
use crate::pattern::Pattern;

/// Tells the time.
type Clock = fn() -> Instant;

pub(crate) struct Chooser {
    pub runner: Runner,
    candidates: &'static [Candidate],
    clock: Clock,
    forced: Option<EngineKind>,
    standings: Standings,
    recurrence: Recurrence,
    /// The engines that have failed since the generation last moved, and why.
    failures: Vec<(EngineKind, RunError)>,
}

/// Zero if `to` is the earlier, as it is when a GPU has failed.
fn generations_between(from: &BigUint, to: &BigUint) -> f64 {
    (to - from.min(to)).to_f64().unwrap_or(f64::MAX)
}

impl Chooser {
    pub fn new(
        pattern: Pattern,
        forced: Option<EngineKind>,
        resources: Resources,
    ) -> Result<Self, RunError> {
        let mut chooser = Self::among(ENGINES, Instant::now, pattern, resources);
        chooser.forced = forced;
        chooser.start_forced()?;
        Ok(chooser)
    }

    pub(super) fn among(
        candidates: &'static [Candidate],
        clock: Clock,
        pattern: Pattern,
        resources: Resources,
    ) -> Self {
        let (runner, (forced, standings, recurrence, failures)) =
            (Runner::new(pattern, resources), Default::default());
        Self { runner, candidates, clock, forced, standings, recurrence, failures }
    }

    fn candidate(&self, kind: EngineKind) -> Candidate {
        *self
            .candidates
            .iter()
            .find(|candidate| candidate.kind == kind)
            .expect("every engine has a candidate")
    }

    fn start_forced(&mut self) -> Result<(), RunError> {
        self.forced.map_or(Ok(()), |kind| self.switch_to(kind))
    }

    /// Moves the pattern into an engine, unless it is there. After an error it is in none.
    pub fn switch_to(&mut self, kind: EngineKind) -> Result<(), RunError> {
        self.runner.switch_to(self.candidate(kind.for_kernel(&self.runner.kernel)))
    }

    /// The engine that is running, or that would.
    pub fn engine(&self) -> EngineKind {
        let running = self.runner.candidate().map(|candidate| candidate.kind);
        running.or(self.forced).unwrap_or_else(|| self.ranking(1.0)[0].kind)
    }

    pub fn replace(&mut self, pattern: Pattern) -> Result<(), RunError> {
        let before = self.forced.map(|_| self.runner.pattern().clone());
        self.runner.replace(pattern);
        if let Some(before) = before {
            self.start_forced().inspect_err(|_| self.runner.replace(before))?;
        }
        (self.standings, self.recurrence, self.failures) = Default::default();
        Ok(())
    }

    /// Counting can take longer than stepping, so its time is part of the race.
    pub fn population(&mut self) -> BigUint {
        let started = (self.clock)();
        let population = self.runner.population();
        self.standings.record_count(self.seconds_since(started));
        population
    }

    fn seconds_since(&self, start: Instant) -> f64 {
        ((self.clock)() - start).as_secs_f64()
    }

    pub fn run(&mut self, target: &BigUint, slice: Duration) -> Result<(), RunError> {
        let deadline = (self.clock)() + slice;
        if self.forced.is_some() {
            self.start_forced()?;
            return self.runner.run(target, deadline);
        }
        while self.run_a_while(target, deadline)? && self.runner.generation() < target {}
        if self.runner.generation() >= target {
            self.standings.record_target_reached();
        }
        Ok(())
    }

    /// Runs until there is something to decide, and says whether there is time to go on.
    fn run_a_while(&mut self, target: &BigUint, deadline: Instant) -> Result<bool, RunError> {
        let left = generations_between(self.runner.generation(), target);
        if self.runner.candidate().is_none() {
            self.lead_with(None, left)?;
        } else if self.standings.time_left().is_zero() {
            self.end_turn(left)?;
        }
        let stop = self.next_stop(target)?;
        let Some(leader) = self.runner.candidate() else { return Ok(true) };

        let (before, started) = (self.runner.generation().clone(), (self.clock)());
        let outcome = self.runner.run(&stop, deadline.min(started + self.standings.time_left()));
        let (shown, now) = (generations_between(&before, self.runner.generation()), (self.clock)());
        let in_progress = self.runner.engine().map_or(0.0, |it| it.generations_in_progress());
        self.standings.record(shown, in_progress, (now - started).as_secs_f64());
        if shown > 0.0 {
            self.failures.clear();
        }
        if let Err(error) = outcome {
            // A pattern that has met an edge may soon be clear of it, so the race starts again.
            if matches!(error, RunError::Unsupported { .. }) {
                self.standings = Standings::default();
            }
            self.fail(leader.kind, error);
            self.lead_with(None, left)?;
        }
        Ok(now < deadline)
    }

    /// The engines that may run unasked, the likeliest first.
    fn ranking(&self, generations: f64) -> Vec<Candidate> {
        let outlook = Outlook { generations, ..Outlook::default() };
        let fit =
            |candidate: &Candidate| Some((self.runner.fit(*candidate, outlook).ok()?, *candidate));
        let mut fits: Vec<_> = self.candidates.iter().filter_map(fit).collect();
        fits.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
        fits.into_iter()
            .filter(|&(fit, _)| fit > Fit::OnRequest)
            .map(|(_, candidate)| candidate)
            .collect()
    }

    /// Gives a turn to `preferred`, or else to the likeliest engine that can take the pattern.
    pub(super) fn lead_with(
        &mut self,
        preferred: Option<Candidate>,
        generations: f64,
    ) -> Result<(), RunError> {
        let started = (self.clock)();
        for candidate in preferred.into_iter().chain(self.ranking(generations)) {
            if self.failures.iter().all(|(failed, _)| *failed != candidate.kind) {
                match self.runner.switch_to(candidate) {
                    Ok(()) => {
                        self.standings.record_switch(candidate.kind, self.seconds_since(started));
                        return Ok(());
                    }
                    Err(error) => self.fail(candidate.kind, error),
                }
            }
        }
        // Report why an engine stopped, in preference to an engine that did not suit the pattern.
        let errors = self.failures.drain(..).map(|(_, error)| error);
        Err(errors
            .min_by_key(|error| matches!(error, RunError::Unsupported { .. } | RunError::Gpu(_)))
            .expect("an engine was tried"))
    }

    fn fail(&mut self, kind: EngineKind, error: RunError) {
        self.note_failure(kind, &error);
        self.failures.push((kind, error));
    }

    fn note_failure(&mut self, kind: EngineKind, error: &RunError) {
        // Another engine may do better once the pattern has changed, but a GPU would only fail again.
        self.runner.resources.gpu.take_if(|_| matches!(error, RunError::Gpu(_)));
        self.standings.of(kind).last = None;
    }
}
