//! Who leads after each turn. Times are in seconds.
//!
//! Most engines are *steady*: a short [`trial`](super::trial) shows their pace, and one that is clearly
//! faster takes over. An engine that *learns* is slow until it has something to remember, so it is
//! given the lead on credit instead. It keeps the lead until it has fallen further behind the best of
//! the others than its credit allows.

use super::Chooser;
use crate::engine::{Candidate, EngineKind, Fit, Outlook, RunError};

/// How much faster a steady engine must be to take over from another.
const CLEAR_LEAD: f64 = 1.2;
/// Trials of one rival may take this share of the run.
const TRIAL_SHARE: f64 = 1.0 / 32.0;
/// While a learner leads, one trial may take `max(LEARNERS_TRIAL_SHARE * elapsed, FREE_TRIAL)`.
const LEARNERS_TRIAL_SHARE: f64 = 1.0 / 8.0;
const FREE_TRIAL: f64 = 300e-6;
/// In all, a learner may lose this share of the time that the run would take without it.
const CREDIT_SHARE: f64 = 0.1;
/// The same for one that is only a [`Fit::Possible`].
const POSSIBLE_CREDIT_SHARE: f64 = 0.04;
/// A likely fit may lose this much at once, even early in a run.
const LIKELY_CREDIT: f64 = 1.0;
/// Many patterns start small, where a learner is at its worst, and only later grow. So a likely fit
/// that started near the others' pace may lose twice its share again, up to this much.
const EARLY_CREDIT: f64 = 0.02;
/// The credit that a possible fit can have early in a run. It is enough for a small pattern; a
/// large one spends it on the first touch of fresh memory.
const SMALL_CREDIT: f64 = 0.003;
/// With less credit than this, a suggestion is not worth asking for.
const SUGGESTION_CREDIT: f64 = 0.06;

impl Chooser {
    /// Decides who leads in the next turn, and starts it.
    pub(super) fn end_turn(&mut self, generations_left: f64) -> Result<(), RunError> {
        let leader = self.runner.candidate().expect("an engine is running");
        let (turn, seconds_spent) = (self.standings.turn, self.standings.elapsed);
        let before = std::mem::replace(&mut self.standings.pace, turn.pace());
        // One bad turn must not cost a steady engine the lead.
        let is_unreliable = turn.overran() && !leader.learns;
        let pace = if is_unreliable { turn.pace().max(before) } else { turn.pace() };
        self.standings.record_pace(leader.kind, pace);
        let generations = self.standings.expected(generations_left);
        let outlook = Outlook { generations, pace, seconds_spent };
        let challenger = if leader.learns {
            self.judge_learner(leader, outlook)
        } else {
            self.judge_steady(leader, outlook)
        };
        challenger.map_or(Ok(()), |candidate| self.lead_with(Some(candidate), outlook.generations))
    }

    fn judge_steady(&mut self, leader: Candidate, outlook: Outlook) -> Option<Candidate> {
        let (elapsed, seconds_left) = (outlook.seconds_spent, outlook.seconds_left());
        let allowance = (TRIAL_SHARE * (elapsed + seconds_left)).min(seconds_left / 4.0);
        let mut winner = (CLEAR_LEAD * outlook.pace, None);
        if allowance > 4.0 * self.standings.switch_time {
            for rival in self.steady_rivals(leader, outlook, None) {
                if let Ok(Some(pace)) = self.try_rival(rival, outlook, None)
                    && pace > winner.0
                {
                    winner = (pace, Some(rival));
                }
            }
        }
        self.standings.start_turn(elapsed / 3.0);
        winner.1.or_else(|| {
            let learner = *self.candidates.iter().find(|candidate| candidate.learns)?;
            self.standings.of(leader.kind).next_chance = 2.0 * elapsed;
            self.offer_lead(learner, outlook, Fit::Possible)
        })
    }

    fn judge_learner(&mut self, leader: Candidate, outlook: Outlook) -> Option<Candidate> {
        // A pace that would end the learner's lead may be out of date, so it is measured again.
        let (advantage, margin) = self.balance(leader.kind, outlook);
        let to_remeasure = self.standings.runner_up(leader.kind).filter(|_| margin < 0.0);
        let to_remeasure =
            to_remeasure.filter(|&(_, last)| !self.standings.is_recent(last)).map(|it| it.0);
        // A learner's time left is mostly overestimated, so the time so far limits a trial too.
        let allowance =
            (LEARNERS_TRIAL_SHARE * outlook.seconds_spent).max(FREE_TRIAL).max(-advantage);
        let allowance = allowance.min(outlook.seconds_left() / 4.0);
        for rival in self.steady_rivals(leader, outlook, to_remeasure) {
            let outcome = self.try_rival(rival, outlook, Some(allowance));
            if outcome == Err(RunError::OutOfMemory) && to_remeasure == Some(rival.kind) {
                // The two do not fit side by side.
                return self.hand_over(leader, rival.kind, advantage);
            }
        }
        let ((advantage, margin), elapsed) =
            (self.balance(leader.kind, outlook), self.standings.elapsed);
        self.standings.advantage = advantage;
        self.standings.start_turn(margin.max(elapsed / 64.0).min(elapsed));
        if let Some((kind, last)) = self.standings.runner_up(leader.kind)
            && margin < 0.0
            && last.pace > outlook.pace
            && (self.standings.is_recent(last) || self.candidate(kind).learns)
        {
            return self.hand_over(leader, kind, advantage);
        }
        let credit = elapsed.min(CREDIT_SHARE * outlook.seconds_left());
        let suggested =
            self.runner.engine().filter(|_| credit > SUGGESTION_CREDIT)?.suggestion()?;
        self.offer_lead(self.candidate(suggested), outlook, Fit::OnRequest)
    }

    fn hand_over(
        &mut self,
        learner: Candidate,
        to: EngineKind,
        advantage: f64,
    ) -> Option<Candidate> {
        let elapsed = self.standings.elapsed;
        let standing = self.standings.of(learner.kind);
        (standing.lost, standing.next_chance) = (standing.lost - advantage, 1.25 * elapsed);
        Some(self.candidate(to))
    }

    /// The time that a learner may lose to the best of the others, if it leads from now on.
    fn credit(&mut self, learner: EngineKind, fit: Fit, outlook: Outlook) -> f64 {
        let Some((rival, _)) = self.standings.runner_up(learner) else { return f64::INFINITY };
        let (elapsed, age) = (self.standings.elapsed, self.standings.age);
        let rival = self.standings.of(rival);
        let (at_stake, rival_start) =
            (elapsed + rival.seconds_for(age, outlook.generations), rival.first_pace());
        let standing = self.standings.of(learner);
        let share =
            at_stake * if fit == Fit::Possible { POSSIBLE_CREDIT_SHARE } else { CREDIT_SHARE };
        let nearness = (4.0 * standing.first_pace() / rival_start).min(1.0);
        let (early, most) = match fit {
            Fit::Likely => {
                (nearness * EARLY_CREDIT.min(2.0 * share), (elapsed / 2.0).max(LIKELY_CREDIT))
            }
            // Short, frequent leads find the moment at which a soup has settled.
            Fit::Possible => (0.0, (elapsed / 6.0).max(SMALL_CREDIT.min(elapsed / 2.0))),
            // `elapsed` includes what this learner has lost, so 3/4 of it is three times what the
            // other engines have had.
            _ => (0.0, elapsed * 0.75),
        };
        // A pattern may change at any time, so a little is always allowed.
        (share + early - standing.lost).min(most).max(TRIAL_SHARE * elapsed)
    }

    /// A leading learner's advantage with this turn counted, and how much more it may lose.
    fn balance(&mut self, leader: EngineKind, outlook: Outlook) -> (f64, f64) {
        let Some((rival, _)) = self.standings.runner_up(leader) else {
            return (0.0, f64::INFINITY);
        };
        let credit = self.credit(leader, self.standings.fit.unwrap_or(Fit::Likely), outlook);
        let (turn, standings) = (self.standings.turn, &mut self.standings);
        let start = standings.age + standings.in_progress - turn.generations;
        let gain = standings.of(rival).seconds_for(start, turn.generations) - turn.spent;
        // Old gains say little about a pattern that has changed, so only some are kept.
        let advantage = (standings.advantage + gain).min(standings.elapsed / 2.0);
        (advantage, advantage + credit)
    }

    /// Gives a learner the lead, if it is due one and has the credit to do better than before.
    fn offer_lead(
        &mut self,
        learner: Candidate,
        outlook: Outlook,
        least_fit: Fit,
    ) -> Option<Candidate> {
        let (elapsed, switch_time) = (self.standings.elapsed, self.standings.switch_time);
        let is_stepping =
            self.standings.step().is_some_and(|step| step < outlook.generations / 8.0);
        let standing = self.standings.of(learner.kind);
        let least_credit =
            (12.0 * switch_time).min(switch_time + SMALL_CREDIT).max(standing.lost / 4.0);
        // Only the pattern that the user gave says what kind it is: a soup soon thins out.
        let fit = if standing.started_the_run && !is_stepping { Fit::Likely } else { least_fit };
        if standing.next_chance > elapsed || self.credit(learner.kind, fit, outlook) < least_credit
        {
            return None;
        }
        self.standings.of(learner.kind).next_chance = 1.25 * elapsed;
        self.runner.pattern();
        self.runner.fit(learner, outlook).ok().filter(|&fit| fit >= least_fit)?;
        self.standings.fit = Some(fit);
        Some(learner)
    }

    /// The steady engines that are due a trial.
    fn steady_rivals(
        &mut self,
        leader: Candidate,
        outlook: Outlook,
        to_remeasure: Option<EngineKind>,
    ) -> Vec<Candidate> {
        let is_due = |candidate: &Candidate| {
            let standing = self.standings.of(candidate.kind);
            let has_waited = standing.next_chance <= outlook.seconds_spent;
            if candidate.learns
                || candidate.kind == leader.kind
                || !(has_waited || to_remeasure == Some(candidate.kind))
            {
                return false;
            }
            let fits = self.runner.fit(*candidate, outlook).is_ok_and(|fit| fit >= Fit::Possible);
            standing.last.take_if(|_| !fits);
            fits
        };
        self.candidates.iter().copied().filter(is_due).collect()
    }

    /// Gives a rival a trial. The slower it proves, and the longer the trial takes, the longer it
    /// waits for the next.
    fn try_rival(
        &mut self,
        rival: Candidate,
        outlook: Outlook,
        allowance: Option<f64>,
    ) -> Result<Option<f64>, RunError> {
        let started = (self.clock)();
        let outcome = self.trial(rival, allowance);
        let (cost, pace) = (self.seconds_since(started), outcome.clone().unwrap_or_default());
        let wait = pace.map_or(1.0, |pace| (2.0 * outlook.pace / pace).clamp(2.0, 32.0));
        self.standings.elapsed += cost;
        let elapsed = self.standings.elapsed;
        self.standings.of(rival.kind).next_chance =
            (wait * elapsed).max(elapsed + cost / TRIAL_SHARE);
        pace.into_iter().for_each(|pace| self.standings.record_pace(rival.kind, pace));
        outcome.inspect_err(|error| self.note_failure(rival.kind, error))
    }
}
