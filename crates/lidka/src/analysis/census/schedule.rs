//! Cuts a search's soups into tasks for its threads, and puts their batches back in order.
//!
//! A thread gets its next task as soon as it returns the last, so a slow soup holds up no other.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::batch::Batch;
use super::classified::SoupLimits;
use super::soup::SoupRunner;
use super::{Census, CensusError};
use crate::analysis::stepper::Stepper;

/// Tasks grow or shrink to take about this long, which bounds the work that a stop throws away.
const TASK_TIME: Duration = Duration::from_millis(50);

/// The work on one kind of soup.
pub(super) struct Schedule {
    /// The end of each range that no thread has been given yet, by its start.
    unassigned: BTreeMap<u64, u64>,
    /// The tasks not yet added to the census, by their first number, with the batches of those done.
    assigned: BTreeMap<u64, Option<Batch>>,
    pub remaining: u64,
    pub soups_per_task: u64,
    pub idle: Vec<SoupRunner>,
    pub reports: (mpsc::Sender<Report>, mpsc::Receiver<Report>),
}

/// What a thread sends back after a task.
pub(super) struct Report {
    pub runner: SoupRunner,
    pub numbers: Range<u64>,
    pub time: Duration,
    pub batch: std::thread::Result<Result<Batch, CensusError>>,
}

impl Schedule {
    /// Prepares for the soups that a census lacks, and notes their root in it.
    pub fn new(
        census: &mut Census,
        root: &str,
        numbers: Range<u64>,
        stepper: &Arc<Stepper<'static>>,
        threads: usize,
    ) -> Result<Self, CensusError> {
        census.ranges.add(root, 0..0)?;
        let missing = census.missing(root, numbers);
        missing.iter().try_for_each(|range| census.ranges.check_free(root, range))?;
        let limits = SoupLimits::new(&census.rule, census.symmetry, stepper.reach);
        Ok(Self {
            unassigned: missing.iter().map(|range| (range.start, range.end)).collect(),
            assigned: BTreeMap::new(),
            remaining: missing.iter().map(|range| range.end - range.start).sum(),
            soups_per_task: 1,
            idle: (0..threads).map(|_| SoupRunner::new(stepper.clone(), limits)).collect(),
            reports: mpsc::channel(),
        })
    }

    pub fn queue(&mut self, numbers: Range<u64>) {
        self.unassigned.extend((!numbers.is_empty()).then_some((numbers.start, numbers.end)));
    }

    /// Adds a soup that comes after all the others.
    pub fn add_soup(&mut self, number: u64) {
        self.remaining += 1;
        match self.unassigned.last_entry().filter(|last| *last.get() == number) {
            Some(mut last) => *last.get_mut() += 1,
            None => self.queue(number..number + 1),
        }
    }

    /// The numbers for the next task and an idle runner, if there are both.
    pub fn assign(&mut self) -> Option<(Range<u64>, SoupRunner)> {
        let (&start, &end) = self.unassigned.first_key_value()?;
        let runner = self.idle.pop()?;
        let numbers = start..end.min(start.saturating_add(self.soups_per_task));
        self.unassigned.remove(&start);
        self.queue(numbers.end..end);
        self.assigned.insert(start, None);
        Some((numbers, runner))
    }

    /// Takes back a task's runner, keeps its batch, and sizes the next task by its pace.
    pub fn receive(&mut self, report: Report) -> Result<(), CensusError> {
        let Report { runner, numbers, time, batch } = report;
        self.idle.push(runner);
        self.assigned.remove(&numbers.start);
        let batch = batch.unwrap_or_else(|panic| resume_unwind(panic));
        // Whatever was not done is tried again.
        let end = batch.as_ref().map_or(numbers.start, |batch| batch.numbers.end);
        self.queue(end..numbers.end);
        self.assigned.insert(numbers.start, Some(batch?));
        let pace = (end - numbers.start) as f64 / time.as_secs_f64();
        let usual = self.soups_per_task as f64;
        self.soups_per_task =
            (pace * TASK_TIME.as_secs_f64()).clamp(usual / 2.0, usual * 2.0).ceil() as u64;
        Ok(())
    }

    /// The next batch to add, unless a soup before it is still to do.
    pub fn next_batch(&mut self) -> Option<Batch> {
        let first = self.assigned.first_entry().filter(|first| first.get().is_some())?;
        let is_next =
            self.unassigned.first_key_value().is_none_or(|(start, _)| start > first.key());
        is_next.then(|| first.remove())?
    }
}
