//! When a long job saves its progress.

use std::time::Duration;

use web_time::Instant;

/// Saves take at most 1/64 of a job's time. That is 1.6%, which stays below the promised 2%
/// even if a save takes longer than expected.
const TIME_PER_SAVING_TIME: u32 = 64;

/// The times at which to save a job that starts now. The gaps double up to a limit, and are longer
/// still if saving would otherwise take 2% of the job's time.
#[derive(Clone, Debug)]
pub struct SaveSchedule {
    clock: fn() -> Instant,
    started: Instant,
    /// The earliest time for the next save, from the start.
    next: Duration,
    longest_gap: Duration,
    /// The time that all saves have taken.
    spent: Duration,
    /// The time that the next save should take.
    expected: Duration,
}

impl SaveSchedule {
    /// Saves after `first`, and then at gaps of up to `longest_gap`, as `clock` tells the time.
    pub fn new(first: Duration, longest_gap: Duration, clock: fn() -> Instant) -> Self {
        let (spent, expected) = Default::default();
        Self { clock, started: clock(), next: first, longest_gap, spent, expected }
    }

    /// For a search: at once, so that even a short one survives a kill, and up to ten seconds apart.
    pub fn for_search() -> Self {
        Self::new(Duration::from_millis(100), Duration::from_secs(10), Instant::now)
    }

    /// For a run: once a minute.
    pub fn for_run() -> Self {
        Self::new(Duration::from_secs(60), Duration::from_secs(60), Instant::now)
    }

    /// Calls `step` until it says that `job` is done. The job is saved first, so that a file that
    /// cannot be written is found at once; then on schedule; and at the end, even after an error.
    ///
    /// # Errors
    /// That of the last save, or else of what stopped the job.
    pub fn run<Job, Error>(
        mut self,
        job: &mut Job,
        mut step: impl FnMut(&mut Job) -> Result<bool, Error>,
        mut save: impl FnMut(&mut Job) -> Result<(), Error>,
    ) -> Result<(), Error> {
        save(job)?;
        let mut work = || {
            while !step(job)? {
                self.save_if_due(|| save(job))?;
            }
            Ok(())
        };
        let outcome = work();
        save(job).and(outcome)
    }

    /// Calls `save` if it is time to. One that fails waits for its next turn like any other.
    ///
    /// # Errors
    /// Any of `save`.
    pub fn save_if_due<Error>(
        &mut self,
        save: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let before = self.elapsed();
        if before < self.next.max((self.spent + self.expected) * TIME_PER_SAVING_TIME) {
            return Ok(());
        }
        let outcome = save();
        self.expected = self.elapsed() - before;
        self.spent += self.expected;
        self.next = before + self.expected + before.min(self.longest_gap);
        outcome
    }

    /// Until there has been a save, expects one to take `factor` times as long as `trial` does.
    pub(super) fn estimate(&mut self, factor: f64, trial: impl FnOnce()) {
        if self.spent.is_zero() {
            let before = self.elapsed();
            trial();
            self.expected = (self.elapsed() - before).mul_f64(factor);
        }
    }

    fn elapsed(&self) -> Duration {
        (self.clock)() - self.started
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local! {
        static NOW: Cell<Instant> = Cell::new(Instant::now());
    }

    /// A schedule in seconds, whose clock moves only by [`wait`].
    pub fn schedule(first: u64, longest_gap: u64) -> SaveSchedule {
        SaveSchedule::new(Duration::from_secs(first), Duration::from_secs(longest_gap), || {
            NOW.get()
        })
    }

    pub fn wait(seconds: u64) {
        NOW.set(NOW.get() + Duration::from_secs(seconds));
    }

    /// The seconds of work after which each save came.
    fn saves(mut schedule: SaveSchedule, work: u64, cost: u64) -> Vec<u64> {
        let mut saves = Vec::new();
        for second in 1..=work {
            wait(1);
            let Ok(()) = schedule.save_if_due(|| {
                saves.push(second);
                wait(cost);
                Ok::<_, std::convert::Infallible>(())
            });
        }
        saves
    }

    #[test]
    fn the_gaps_between_quick_saves_double_up_to_the_limit() {
        assert_eq!(saves(schedule(1, 10), 40, 0), [1, 2, 4, 8, 16, 26, 36]);
    }

    #[test]
    fn a_job_is_saved_first_and_on_schedule_and_after_it_fails() {
        let step = |done: &mut u64| {
            wait(1);
            *done += 1;
            if *done < 7 { Ok(false) } else { Err("stopped") }
        };
        let mut saves = Vec::new();
        let save = |done: &mut u64| {
            saves.push(*done);
            Ok(())
        };
        assert_eq!(schedule(2, 10).run(&mut 0, step, save), Err("stopped"));
        assert_eq!(saves, [0, 2, 4, 7]);
    }

    #[test]
    fn a_first_save_that_will_be_slow_waits_until_it_can_be_afforded() {
        let mut schedule = schedule(60, 60);
        schedule.estimate(3.0, || wait(1));
        assert_eq!(saves(schedule, 200, 3), [3 * 64 - 1]);
    }

    #[test]
    fn slow_saves_take_under_two_per_cent_of_the_time() {
        let (work, cost) = (10_000, 7);
        let time_saving = saves(schedule(60, 60), work, cost).len() as u64 * cost;
        assert!((work / 100..work / 50).contains(&time_saving), "{time_saving}");
    }
}
