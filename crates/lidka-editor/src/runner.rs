//! The half of the editor that runs generations.

use std::time::Duration;

use lidka::{BigUint, Options, Pattern, RunError, Universe};
use web_time::Instant;

/// HashLife fills whatever it is given, so a game starts with this much and a multiple of its
/// pattern's size, and asks for more only when the pattern will not fit.
const BASE_MEMORY: u64 = 256 << 20;
const MEMORY_PER_PATTERN_BYTE: u64 = 8;

/// During a long step, the least time between pictures of its progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
/// And how many times as long as such a picture took to make.
const WORK_PER_SNAPSHOT: u32 = 10;

/// What an [`Editor`](crate::Editor) wants of its [`Runner`]. Each order replaces the one before.
#[derive(Debug)]
pub struct Order(pub(crate) Option<Job>);

#[derive(Debug)]
pub(crate) struct Job {
    pub timeline: u64,
    pub start: Pattern,
    pub target: BigUint,
}

/// A generation that a [`Runner`] has reached, or why it could not go on.
#[derive(Debug)]
pub struct Report {
    pub(crate) timeline: u64,
    /// The pattern, and the memory that it takes.
    pub(crate) outcome: Result<(Pattern, usize), RunError>,
}

/// Carries out an editor's orders a slice at a time, and keeps its engine warm between them.
pub struct Runner {
    options: Options,
    job: Option<Job>,
    warm: Option<Warm>,
    reported: BigUint,
    next_progress: Instant,
}

struct Warm {
    universe: Universe,
    timeline: u64,
    memory: u64,
}

impl Runner {
    /// An idle runner. If `options` set no memory cap, it uses a modest one that grows at need.
    pub fn new(options: Options) -> Self {
        let (reported, next_progress) = (BigUint::ZERO, Instant::now());
        Self { options, job: None, warm: None, reported, next_progress }
    }

    /// Drops the present order for a new one.
    pub fn take(&mut self, Order(job): Order) {
        if let (None, Some(job)) = (&self.job, &job) {
            self.reported = job.start.generation().clone();
            self.next_progress = Instant::now() + PROGRESS_INTERVAL;
        }
        self.job = job;
    }

    /// Whether [`Runner::work`] has anything to do.
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Works for about `slice`. It reports when the order is done or fails, and now and then on the way.
    pub fn work(&mut self, slice: Duration) -> Option<Report> {
        let job = self.job.take()?;
        let timeline = job.timeline;
        let outcome = match self.advance(&job, slice) {
            Ok(true) => Ok(self.snapshot()?),
            Ok(false) => {
                self.job = Some(job);
                let has_moved = *self.warm.as_ref()?.universe.generation() != self.reported;
                if !has_moved || Instant::now() < self.next_progress {
                    return None;
                }
                Ok(self.snapshot()?)
            }
            Err(error) => Err(error),
        };
        Some(Report { timeline, outcome })
    }

    fn advance(&mut self, job: &Job, slice: Duration) -> Result<bool, RunError> {
        let is_on_the_way = |warm: &Warm| {
            warm.timeline == job.timeline
                && (job.start.generation()..=&job.target).contains(&warm.universe.generation())
        };
        let mut warm = match self.warm.take() {
            Some(warm) if is_on_the_way(&warm) => warm,
            other => self.load(job, other)?,
        };
        let mut outcome = warm.universe.run_toward(&job.target, slice);
        if outcome == Err(RunError::OutOfMemory) && warm.memory < self.most_memory() {
            let (reached, memory) = (warm.universe.pattern(), warm.memory);
            drop(warm);
            warm = self.start(&reached, job.timeline, memory.saturating_mul(2))?;
            outcome = Ok(false);
        }
        self.warm = Some(warm);
        outcome
    }

    /// Puts a job's pattern in the old universe if that will take it, to keep the caches.
    fn load(&self, job: &Job, old: Option<Warm>) -> Result<Warm, RunError> {
        let modest = || BASE_MEMORY + MEMORY_PER_PATTERN_BYTE * job.start.memory() as u64;
        let memory = self.options.memory.unwrap_or_else(modest).min(self.most_memory());
        let suits =
            |old: &Warm| old.universe.rule() == job.start.rule() && old.memory >= memory / 2;
        if let Some(mut old) = old.filter(suits)
            && old.universe.replace(&job.start).is_ok()
        {
            return Ok(Warm { timeline: job.timeline, ..old });
        }
        self.start(&job.start, job.timeline, memory)
    }

    fn start(&self, pattern: &Pattern, timeline: u64, memory: u64) -> Result<Warm, RunError> {
        let memory = memory.min(self.most_memory());
        let options = Options { memory: Some(memory), ..self.options.clone() };
        match Universe::with_options(pattern, &options) {
            Err(RunError::OutOfMemory) if memory < self.most_memory() => {
                self.start(pattern, timeline, memory.saturating_mul(2))
            }
            universe => Ok(Warm { universe: universe?, timeline, memory }),
        }
    }

    fn most_memory(&self) -> u64 {
        self.options.memory.unwrap_or_else(Options::default_memory)
    }

    fn snapshot(&mut self) -> Option<(Pattern, usize)> {
        let started = Instant::now();
        let pattern = self.warm.as_mut()?.universe.pattern();
        let bytes = pattern.memory();
        self.reported = pattern.generation().clone();
        self.next_progress =
            Instant::now() + PROGRESS_INTERVAL.max(started.elapsed() * WORK_PER_SNAPSHOT);
        Some((pattern, bytes))
    }
}
