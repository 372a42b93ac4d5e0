//! Moving through time.
//!
//! Running, stepping, stepping back and jumping all come down to one thing: a goal, the generation
//! that should be on show next. Life is deterministic, so any report from the present timeline is
//! true whichever order it answers, and no report ever has to be matched with its order.

use std::time::Duration;

use lidka::{BigUint, Pattern, RunError};

use super::advancing::Advance;
use super::{Change, Editor, EditorError};
use crate::history::Snapshots;
use crate::runner::{Job, Order, Outcome, Report, Work};
use crate::speed::Speed;

#[derive(Clone, Debug)]
pub(super) struct Playback {
    is_running: bool,
    pub speed: Speed,
    /// When a running game takes its next step.
    due: Duration,
    goal: Option<BigUint>,
    /// Whether the goal was asked for, and is not just a running game's next step.
    is_jumping: bool,
    /// The timeline and goal of the order that the runner has.
    ordered: Option<(u64, BigUint)>,
    /// A part or a stamp that is being run. The runner works on this and not on `goal`.
    pub advance: Option<Advance>,
    pub snapshots: Snapshots,
}

impl Playback {
    pub fn new() -> Self {
        Self {
            is_running: false,
            speed: Speed::default(),
            due: Duration::ZERO,
            goal: None,
            is_jumping: false,
            ordered: None,
            advance: None,
            snapshots: Snapshots::new(),
        }
    }
}

impl Editor {
    /// Whether the pattern steps on by itself.
    pub fn is_running(&self) -> bool {
        self.playback.is_running
    }

    /// Starts stepping, after any jump that is under way.
    pub fn run(&mut self) {
        self.playback.is_running = true;
    }

    /// Stays at the generation on show.
    pub fn pause(&mut self) {
        self.playback.is_running = false;
        self.playback.goal = None;
        self.playback.advance = None;
        self.searching.picked = None;
    }

    /// Whether nothing is being run, or about to be.
    pub(super) fn is_at_rest(&self) -> bool {
        !self.is_running() && self.goal().is_none() && !self.is_advancing()
    }

    /// Pauses, and returns a copy that can make a slow edit elsewhere and then take this one's place.
    #[must_use]
    pub fn paused_copy(&mut self) -> Self {
        self.pause();
        let mut copy = self.clone();
        // This editor will have taken the reports on its orders by then.
        copy.forget_orders();
        copy
    }

    /// Has [`Editor::next_order`] give any unfinished order again, for a new runner.
    pub fn forget_orders(&mut self) {
        self.playback.ordered = None;
        self.counting.is_under_way = false;
    }

    pub(super) fn run_or_pause(&mut self) {
        if self.is_at_rest() { self.run() } else { self.pause() }
    }

    /// How fast the pattern runs.
    pub fn speed(&self) -> Speed {
        self.playback.speed
    }

    /// Changes the speed at once, giving up a step that is under way at the old one.
    pub fn set_speed(&mut self, speed: Speed) {
        if self.is_running() && speed < self.speed() {
            self.playback.goal = None;
        }
        self.playback.due =
            self.playback.due.saturating_sub(self.speed().interval()) + speed.interval();
        self.playback.speed = speed;
    }

    /// The generation that is being worked toward, if it is not yet on show.
    pub fn goal(&self) -> Option<&BigUint> {
        self.playback.goal.as_ref()
    }

    /// The generation that a jump is on its way to, or else the one on show.
    pub(crate) fn destination(&self) -> &BigUint {
        self.goal().filter(|_| self.playback.is_jumping).unwrap_or(self.pattern().generation())
    }

    /// Pauses, and sets out for a generation, later or earlier.
    ///
    /// # Errors
    /// If it is before the pattern was loaded or last edited.
    pub fn go_to(&mut self, generation: BigUint) -> Result<(), EditorError> {
        let earliest = self.present.origin.pattern.generation();
        if generation < *earliest {
            return Err(EditorError::NoEarlierGeneration(earliest.clone()));
        }
        self.pause();
        match self.nearest_up_to(&generation) {
            (pattern, bytes) if *pattern.generation() == generation => self.show(pattern, bytes),
            _ => (self.playback.goal, self.playback.is_jumping) = (Some(generation), true),
        }
        Ok(())
    }

    pub(super) fn step_on(&mut self, generations: BigUint) -> Result<(), EditorError> {
        self.go_to(self.stepping_from() + generations)
    }

    pub(super) fn step_back(&mut self, generations: BigUint) -> Result<(), EditorError> {
        let (from, earliest) = (self.stepping_from(), self.present.origin.pattern.generation());
        if from == *earliest {
            let error = EditorError::NoEarlierGeneration(from);
            self.pause();
            return Err(error);
        }
        self.go_to(&from - generations.min(&from - earliest))
    }

    /// Steps that are asked for faster than they are run add up; one from a running game starts
    /// from what the user saw.
    fn stepping_from(&self) -> BigUint {
        self.goal().filter(|_| !self.is_running()).unwrap_or(self.pattern().generation()).clone()
    }

    /// The latest known pattern of this timeline that is not past `generation`, with its size.
    pub(super) fn nearest_up_to(&self, generation: &BigUint) -> (Pattern, usize) {
        let known = [(&self.present.origin.pattern, 0), (self.pattern(), self.present.bytes)];
        let snapshot = self.playback.snapshots.up_to(generation);
        let (pattern, bytes) = (known.into_iter())
            .chain(snapshot.map(|(pattern, bytes)| (pattern, *bytes)))
            .filter(|(pattern, _)| pattern.generation() <= generation)
            .max_by_key(|(pattern, _)| pattern.generation())
            .unwrap_or(known[0]);
        (pattern.clone(), bytes)
    }

    /// An order for the runner, if it needs a new one. Call this until there is none, after anything
    /// has happened and when [`Editor::next_step_due`]. `now` is the time since any fixed instant.
    pub fn next_order(&mut self, now: Duration) -> Option<Order> {
        self.next_job(now)
            .map(Work::Reach)
            .or_else(|| self.next_count().map(Work::Count))
            .map(Order)
    }

    /// A new job, or `Some(None)` to give up the last, if the runner needs either.
    fn next_job(&mut self, now: Duration) -> Option<Option<Job>> {
        if let Some(due) = self.next_step_due().filter(|&due| due <= now) {
            let (goal, interval) = self.take_step();
            // Steps keep their rhythm after a small delay, but missed steps are not caught up on.
            self.playback.due = if now < due + interval { due } else { now } + interval;
            self.playback.goal = Some(goal);
            self.playback.is_jumping = false;
        }
        let wanted = match &self.playback.advance {
            Some(advance) => Some((advance.timeline, advance.target())),
            None => self.goal().map(|goal| (self.timeline(), goal.clone())),
        };
        if wanted == self.playback.ordered {
            return None;
        }
        self.playback.ordered = wanted.clone();
        Some(wanted.map(|(timeline, target)| match &self.playback.advance {
            Some(advance) => advance.job(),
            None => Job { timeline, start: self.nearest_up_to(&target).0, target },
        }))
    }

    /// When a running game's next step falls due, on the clock of [`Editor::next_order`].
    pub fn next_step_due(&self) -> Option<Duration> {
        (self.is_running() && self.goal().is_none()).then_some(self.playback.due)
    }

    /// Takes in a report from the runner. One that edits have overtaken is passed over.
    ///
    /// # Errors
    /// If the run failed. The game is then paused.
    pub fn accept(&mut self, report: Report) -> Result<(), EditorError> {
        let advancing = self.playback.advance.as_ref().map(|advance| advance.timeline);
        match report.outcome {
            Outcome::Reached(outcome) if Some(report.timeline) == advancing => {
                self.accept_advanced(outcome)?;
            }
            _ if report.timeline != self.timeline() => {}
            Outcome::Reached(outcome) => self.accept_reached(outcome)?,
            Outcome::Counted(counted, time) => self.accept_counted(counted, time),
        }
        Ok(())
    }

    fn accept_reached(
        &mut self,
        outcome: Result<(Pattern, usize), RunError>,
    ) -> Result<(), EditorError> {
        let Some(goal) = self.goal().cloned() else { return Ok(()) };
        let (pattern, bytes) = outcome.inspect_err(|_| self.pause())?;
        self.playback.snapshots.add(&pattern, bytes);
        if *pattern.generation() == goal {
            (self.playback.goal, self.playback.ordered) = (None, None);
            self.playback.is_running &= self.playback.is_jumping || !self.script_stops_at(&goal);
            self.show(pattern, bytes);
        } else if (self.pattern().generation()..&goal).contains(&pattern.generation()) {
            self.show(pattern, bytes);
        }
        Ok(())
    }

    /// Shows another generation of the present timeline.
    fn show(&mut self, pattern: Pattern, bytes: usize) {
        if pattern.generation() == self.pattern().generation() {
            return;
        }
        if self.continuing.replace(Change::Run) != Some(Change::Run) {
            self.undo.record(&self.present);
        }
        (self.present.pattern, self.present.bytes) = (pattern, bytes);
        self.note_population();
        self.keep_in_view();
    }

    /// The generation just before the one on show, if it is at hand.
    pub fn previous_generation(&self) -> Option<&Pattern> {
        let generation =
            Some(self.pattern().generation()).filter(|&now| *now > BigUint::ZERO)? - 1_u8;
        let (pattern, _) = self.playback.snapshots.up_to(&generation)?;
        (*pattern.generation() == generation).then_some(pattern)
    }
}
