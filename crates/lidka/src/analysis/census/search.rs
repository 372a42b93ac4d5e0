//! Adds soups to a census, on as many threads as it is given.
//!
//! Invariant: batches are added in order, so the soups done are the first of those that were missing.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::batch::{Batch, SoupCensus, Task};
use super::candidates::{self, Candidate};
use super::schedule::{Report, Schedule};
use super::{Census, CensusError, Find, given};
use crate::analysis::budget::Budget;
use crate::analysis::cells::Cells;
use crate::analysis::stepper::Stepper;
use crate::engine::workers::Workers;
use crate::engine::{Options, RunError};
use crate::pattern::Pattern;

/// A new object is announced only after this many soups, when the common ones have all been seen.
const SOUPS_BEFORE_FINDS: u64 = 1000;
/// Candidates for the records are measured only once there are this many, when most of them can be
/// ruled out by their bounds.
const MOST_CANDIDATES: usize = 1 << 19;
/// The most given patterns that are held as candidates, or in waiting for each thread.
const MOST_PATTERNS: usize = 1 << 12;

/// A census in the making.
///
/// If the rule turns out to be explosive, it starts again with [small soups](Census::with_small_soups).
///
/// ```
/// use lidka::{Census, Options, Rule, Search, Symmetry};
///
/// let census = Census::new(&Rule::default(), Symmetry::C1)?;
/// let census = Search::new(census, "lidka_", 0..2, &Options::default())?.finish()?;
/// assert_eq!(census.objects()["xs4_33"], 8);
/// # Ok::<(), lidka::CensusError>(())
/// ```
pub struct Search {
    census: Census,
    root: String,
    numbers: Range<u64>,
    stepper: Arc<Stepper<'static>>,
    workers: Workers,
    schedule: Schedule,
    /// The given patterns that are not yet in the census, by number.
    patterns: BTreeMap<u64, Arc<Cells>>,
    /// The checksum of the patterns given again so far, of those that the census already holds.
    skipped_checksum: u32,
    candidates: Vec<Candidate>,
    new_apgcodes: Vec<String>,
    soups: Option<Vec<SoupCensus>>,
}

impl fmt::Debug for Search {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Search");
        fields
            .field("root", &self.root)
            .field("remaining", &self.remaining())
            .finish_non_exhaustive()
    }
}

impl Search {
    /// Prepares to add to `census` the soups from `root` and each of `numbers` that it lacks.
    ///
    /// # Errors
    /// If the root has a control character, the census is of given patterns or holds some of these
    /// soups under another root, or the options cannot be met.
    pub fn new(
        census: Census,
        root: &str,
        numbers: Range<u64>,
        options: &Options,
    ) -> Result<Self, CensusError> {
        census.check_alike(&Census::empty(&census.rule, census.symmetry))?;
        let mut search = Self::start(census, root, numbers, options)?;
        if !search.numbers.is_empty() {
            search.turn_to_small_soups_if_explosive()?;
        }
        Ok(search)
    }

    /// Prepares to count only what is [uncounted](Census::uncounted) in a census.
    ///
    /// # Errors
    /// If the options cannot be met.
    pub fn of_uncounted(census: Census, options: &Options) -> Result<Self, CensusError> {
        let root = census.ranges().next().map_or("", |(root, _)| root).to_owned();
        Self::start(census, &root, 0..0, options)
    }

    /// Prepares to add a user's own patterns to a [census of patterns](Census::of_patterns). Their ids
    /// are `root` and a number from 1.
    ///
    /// ```
    /// use lidka::{Census, Options, Rule, Search};
    ///
    /// let census = Census::of_patterns(&Rule::default())?;
    /// let mut search = Search::of_patterns(census, "mine#", &Options::default())?;
    /// search.add_pattern(&"b2o$2o$bo!".parse()?)?;
    /// search.check_input_is_whole()?;
    /// assert_eq!(search.finish()?.objects()["xq4_153"], 6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Search::new`], and if the census holds anything but the first few of these patterns.
    pub fn of_patterns(census: Census, root: &str, options: &Options) -> Result<Self, CensusError> {
        census.check_alike(&Census::of_patterns(&census.rule)?)?;
        if census.ranges().any(|(held, numbers)| held != root || numbers.start != given::FIRST) {
            return Err(CensusError::DifferentSearch { found: census.description() });
        }
        Self::start(census, root, given::FIRST..given::FIRST, options)
    }

    fn start(
        mut census: Census,
        root: &str,
        numbers: Range<u64>,
        options: &Options,
    ) -> Result<Self, CensusError> {
        if root.contains(char::is_control) {
            return Err(CensusError::UnprintableRoot);
        }
        let resources = options.resources()?;
        let threads = resources.workers.count();
        let memory = Some((resources.memory / threads) as u64);
        let options = Options { memory, threads: Some(NonZeroUsize::MIN), ..options.clone() };
        let stepper = Arc::new(Stepper::new(&census.rule, Budget::new(&options, &|| None)?));
        Ok(Self {
            schedule: Schedule::new(&mut census, root, numbers.clone(), &stepper, threads)?,
            census,
            root: root.into(),
            numbers,
            stepper,
            workers: resources.workers,
            patterns: BTreeMap::new(),
            skipped_checksum: 0,
            candidates: Vec::new(),
            new_apgcodes: Vec::new(),
            soups: None,
        })
    }

    /// Gives a search [of patterns](Search::of_patterns) its next. Those that a resumed census holds
    /// must be given again, and are only compared.
    ///
    /// # Errors
    /// If the pattern is too large or in another rule, or the patterns are not those of the census.
    pub fn add_pattern(&mut self, pattern: &Pattern) -> Result<(), CensusError> {
        let (number, held) = (self.numbers.end, self.census.soups());
        let checksum = self.census.given.as_ref().ok_or_else(|| self.different_search())?.checksum;
        let cells = given::cells(pattern, number, &self.stepper)?;
        if number <= held {
            let skipped = self.skipped_checksum.wrapping_add(given::checksum(number, &cells));
            if number == held && skipped != checksum {
                return Err(self.different_search());
            }
            self.skipped_checksum = skipped;
        } else {
            self.patterns.insert(number, cells.into());
            self.schedule.add_soup(number);
        }
        self.numbers.end += 1;
        Ok(())
    }

    /// Whether more patterns should be added before the search runs on, to keep its threads busy.
    pub fn wants_patterns(&self) -> bool {
        let each = (2 * self.schedule.soups_per_task as usize).min(MOST_PATTERNS);
        self.patterns.len() < each * (self.workers.count() + 1)
    }

    /// Confirms, after the last pattern, that there were as many as the census already held.
    ///
    /// # Errors
    /// If there were fewer.
    pub fn check_input_is_whole(&self) -> Result<(), CensusError> {
        if self.numbers.end <= self.census.soups() { Err(self.different_search()) } else { Ok(()) }
    }

    fn different_search(&self) -> CensusError {
        CensusError::DifferentSearch { found: self.census.description() }
    }

    /// Keeps what each soup leaves from now on, for [`Search::take_soups`].
    pub fn record_soups(&mut self) {
        self.soups.get_or_insert_default();
    }

    /// How many soups the census holds so far.
    pub fn soups(&self) -> u64 {
        self.census.soups()
    }

    /// How many soups are still to do, or to count again.
    pub fn remaining(&self) -> u64 {
        self.schedule.remaining.saturating_add(self.census.uncounted.len() as u64)
    }

    /// Whether the rule has proved explosive, so that the soups are now small ones.
    pub fn has_turned_to_small_soups(&self) -> bool {
        self.census.abandoned.is_some()
    }

    /// Searches for about `slice`, or until more patterns are wanted, and says whether every soup is
    /// done. Threads finish the few soups that they have in hand in the background.
    ///
    /// # Errors
    /// If a soup cannot be run. The census so far is still good.
    pub fn run_for(&mut self, slice: Duration) -> Result<bool, CensusError> {
        let started = Instant::now();
        while self.remaining() > 0 {
            if !self.census.uncounted.is_empty() {
                self.count_some_uncounted()?;
            } else {
                self.assign_tasks();
                let (reports, time_left) =
                    (&self.schedule.reports.1, slice.saturating_sub(started.elapsed()));
                // Without threads the report is there already, and WebAssembly could not wait for it.
                if let Ok(report) = reports.try_recv().or_else(|_| reports.recv_timeout(time_left))
                {
                    self.receive(report)?;
                }
            }
            if started.elapsed() >= slice || (self.census.given.is_some() && self.wants_patterns())
            {
                break;
            }
        }
        Ok(self.remaining() == 0)
    }

    /// Searches to the end.
    ///
    /// # Errors
    /// As for [`Search::run_for`].
    pub fn finish(mut self) -> Result<Census, CensusError> {
        while !self.run_for(Duration::from_millis(100))? {}
        self.rank_candidates()?;
        Ok(self.census)
    }

    /// The census of the soups done so far. It may take a moment, to measure the records.
    ///
    /// # Errors
    /// If one of those cannot be run.
    pub fn census(&mut self) -> Result<&Census, CensusError> {
        self.rank_candidates()?;
        Ok(&self.census)
    }

    /// The objects that were first seen since the last call, and after the first thousand soups.
    pub fn take_finds(&mut self) -> Vec<Find> {
        self.census.describe(&std::mem::take(&mut self.new_apgcodes))
    }

    /// The soups that were recorded since the last call, in order. The id of a small soup that has
    /// taken the place of another starts with `small:`.
    pub fn take_soups(&mut self) -> Vec<SoupCensus> {
        self.soups.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn task(&self, root: &str, numbers: Range<u64>) -> Task {
        Task {
            empty: self.census.emptied(),
            root: root.into(),
            given: self.patterns.range(numbers.clone()).map(|(_, cells)| cells.clone()).collect(),
            numbers,
            // Small soups are too alike for bounds to tell their records apart.
            least_scores: (!self.census.symmetry.is_small())
                .then(|| self.census.records.least_scores()),
            records_soups: self.soups.is_some(),
        }
    }

    fn assign_tasks(&mut self) {
        while let Some((numbers, mut runner)) = self.schedule.assign() {
            let (task, reports) =
                (self.task(&self.root, numbers.clone()), self.schedule.reports.0.clone());
            self.workers.spawn(move || {
                let started = Instant::now();
                let batch = catch_unwind(AssertUnwindSafe(|| task.run(&mut runner)));
                // The search may have been dropped, or have turned to small soups.
                _ = reports.send(Report { runner, numbers, time: started.elapsed(), batch });
            });
        }
    }

    /// Takes in a report, and adds every batch that no unfinished task comes before.
    fn receive(&mut self, report: Report) -> Result<(), CensusError> {
        self.schedule.receive(report)?;
        while let Some(batch) = self.schedule.next_batch() {
            self.add(batch)?;
        }
        let most = if self.census.given.is_some() { MOST_PATTERNS } else { MOST_CANDIDATES };
        if self.candidates.len() > most {
            self.rank_candidates()?;
        }
        Ok(())
    }

    fn add(&mut self, batch: Batch) -> Result<(), CensusError> {
        let Batch { census, numbers, unsettled, candidates, mut soups } = batch;
        // The search must turn to small soups after the same soup, however it was cut into batches.
        // So a batch that runs past that soup is done again, in two parts.
        let turns = |&(count, &number): &(u64, &u64)| {
            self.census.is_explosive_with(number + 1 - numbers.start, count)
        };
        if let Some((_, &last)) =
            (1..).zip(&unsettled).find(turns).filter(|&(_, &last)| last + 1 < numbers.end)
        {
            self.schedule.queue(numbers.start..last + 1);
            self.schedule.queue(last + 1..numbers.end);
            return Ok(());
        }
        if self.census.soups() >= SOUPS_BEFORE_FINDS {
            let is_new = |apgcode: &&String| !self.census.objects.contains_key(*apgcode);
            self.new_apgcodes.extend(census.objects.keys().filter(is_new).cloned());
        }
        self.census.add(&census)?;
        self.schedule.remaining -= census.soups();
        self.patterns = self.patterns.split_off(&numbers.end);
        self.candidates.extend(candidates);
        if self.has_turned_to_small_soups() {
            soups.iter_mut().for_each(|soup| soup.id.insert_str(0, "small:"));
        }
        self.soups.iter_mut().for_each(|recorded| recorded.append(&mut soups));
        self.turn_to_small_soups_if_explosive()
    }

    fn turn_to_small_soups_if_explosive(&mut self) -> Result<(), CensusError> {
        if self.census.is_explosive() {
            self.rank_candidates()?;
            let (mut small, threads) =
                (self.census.clone().with_small_soups(), self.workers.count());
            self.schedule = Schedule::new(
                &mut small,
                &self.root,
                self.numbers.clone(),
                &self.stepper,
                threads,
            )?;
            self.census = small;
            self.new_apgcodes.clear();
        }
        Ok(())
    }

    /// Gives each thread one of the soups that version 1 left out. Their ranges are counted already.
    fn count_some_uncounted(&mut self) -> Result<(), CensusError> {
        let first = self.census.uncounted.len().saturating_sub(self.schedule.idle.len());
        let task = |id: &String| {
            // Any id is a root and one digit.
            let (root, digit) = id.split_at(id.len() - 1);
            let number = digit.parse().expect("a file's ids were checked");
            Some(self.task(root, number..number + 1))
        };
        let tasks = Vec::from_iter(self.census.uncounted[first..].iter().map(task));
        let mut jobs =
            Vec::from_iter(self.schedule.idle.iter_mut().zip(tasks).map(|job| (job, None)));
        self.workers.each(&mut jobs, |_, ((runner, task), batch)| {
            *batch = task.take().map(|task| task.run(runner))
        });
        for (_, batch) in jobs.into_iter().rev() {
            let mut part = batch.expect("every job was done")?.census;
            part.ranges = Default::default();
            self.census.add(&part)?;
            let id = self.census.uncounted.pop().expect("it was listed");
            if let Ok(place) =
                self.census.growing.binary_search_by(|other| super::in_order(other, &id))
            {
                self.census.growing.remove(place);
            }
        }
        Ok(())
    }

    fn rank_candidates(&mut self) -> Result<(), RunError> {
        let Self { census, candidates, workers, root, stepper, .. } = self;
        candidates::rank(candidates, census, root, stepper, workers)
    }
}
