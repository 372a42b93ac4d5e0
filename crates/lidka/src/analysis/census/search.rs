//! Shares a range of soups among threads.
//!
//! A thread gets its next task as soon as it returns the last, so a slow soup holds up no other.
//! Invariant: batches are added in order, so the soups done are the first of those that were missing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use web_time::Instant;

use super::batch::{Batch, Candidate, SoupCensus, Task};
use super::classified::{self, Limits};
use super::records::{List, LongLived, RECORDS};
use super::soup::{Soup, SoupRunner};
use super::{Census, CensusError, Find, given};
use crate::analysis::budget::Budget;
use crate::analysis::cells::Cells;
use crate::analysis::stepper::Stepper;
use crate::engine::workers::Workers;
use crate::engine::{Options, RunError};
use crate::pattern::Pattern;

/// A new object is announced only after this many soups, when the common ones have all been seen.
const SOUPS_BEFORE_FINDS: u64 = 1000;
/// Candidates for the records wait until there are this many, by when most have been outdone.
const MOST_CANDIDATES: usize = 1 << 19;
/// The most given patterns that are held as candidates, or in waiting for each thread.
const MOST_PATTERNS: usize = 1 << 12;
/// Tasks grow or shrink to take about this long, which bounds the work that a stop throws away.
const TASK_TIME: Duration = Duration::from_millis(50);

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
    tasks: Tasks,
    /// The given patterns that are not yet in the census, by number.
    patterns: BTreeMap<u64, Arc<Cells>>,
    /// The checksum of the patterns given again so far, of those that the census already holds.
    skipped_checksum: u32,
    candidates: Vec<Candidate>,
    new_apgcodes: Vec<String>,
    soups: Option<Vec<SoupCensus>>,
}

/// The work on one kind of soup.
struct Tasks {
    /// The end of each range that no thread has been given yet, by its start.
    unassigned: BTreeMap<u64, u64>,
    /// The tasks not yet added to the census, by their first number, with the batches of those done.
    assigned: BTreeMap<u64, Option<Batch>>,
    remaining: u64,
    soups_per_task: u64,
    idle: Vec<SoupRunner>,
    reports: (mpsc::Sender<Report>, mpsc::Receiver<Report>),
}

/// What a thread sends back after a task.
struct Report {
    runner: SoupRunner,
    numbers: Range<u64>,
    time: Duration,
    batch: std::thread::Result<Result<Batch, CensusError>>,
}

impl Tasks {
    /// Prepares for the soups that a census lacks, and notes their root in it.
    fn new(
        census: &mut Census,
        root: &str,
        numbers: Range<u64>,
        stepper: &Arc<Stepper<'static>>,
        threads: usize,
    ) -> Result<Self, CensusError> {
        census.ranges.add(root, 0..0)?;
        let missing = census.missing(root, numbers);
        missing.iter().try_for_each(|range| census.ranges.check_free(root, range))?;
        let limits = Limits::new(&census.rule, census.symmetry, stepper.reach);
        Ok(Self {
            unassigned: missing.iter().map(|range| (range.start, range.end)).collect(),
            assigned: BTreeMap::new(),
            remaining: missing.iter().map(|range| range.end - range.start).sum(),
            soups_per_task: 1,
            idle: (0..threads).map(|_| SoupRunner::new(stepper.clone(), limits)).collect(),
            reports: mpsc::channel(),
        })
    }

    fn queue(&mut self, numbers: Range<u64>) {
        self.unassigned.extend((!numbers.is_empty()).then_some((numbers.start, numbers.end)));
    }

    /// The next batch to add, unless a soup before it is still to do.
    fn next_batch(&mut self) -> Option<Batch> {
        let first = self.assigned.first_entry().filter(|first| first.get().is_some())?;
        let is_next =
            self.unassigned.first_key_value().is_none_or(|(start, _)| start > first.key());
        is_next.then(|| first.remove())?
    }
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
            tasks: Tasks::new(&mut census, root, numbers.clone(), &stepper, threads)?,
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
            self.tasks.remaining += 1;
            match self.tasks.unassigned.last_entry().filter(|last| *last.get() == number) {
                Some(mut last) => *last.get_mut() += 1,
                None => self.tasks.queue(number..number + 1),
            }
        }
        self.numbers.end += 1;
        Ok(())
    }

    /// Whether more patterns should be added before the search runs on, to keep its threads busy.
    pub fn wants_patterns(&self) -> bool {
        let each = (2 * self.tasks.soups_per_task as usize).min(MOST_PATTERNS);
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
        self.tasks.remaining.saturating_add(self.census.uncounted.len() as u64)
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
                    (&self.tasks.reports.1, slice.saturating_sub(started.elapsed()));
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
            bars: (!self.census.symmetry.is_small()).then(|| self.census.records.bars()),
            records_soups: self.soups.is_some(),
        }
    }

    fn assign_tasks(&mut self) {
        while !self.tasks.idle.is_empty()
            && let Some((start, end)) = self.tasks.unassigned.pop_first()
        {
            let numbers = start..end.min(start.saturating_add(self.tasks.soups_per_task));
            self.tasks.queue(numbers.end..end);
            self.tasks.assigned.insert(start, None);
            let (task, reports) =
                (self.task(&self.root, numbers.clone()), self.tasks.reports.0.clone());
            let mut runner = self.tasks.idle.pop().expect("one is idle");
            self.workers.spawn(move || {
                let started = Instant::now();
                let batch = catch_unwind(AssertUnwindSafe(|| task.run(&mut runner)));
                // The search may have been dropped, or have turned to small soups.
                _ = reports.send(Report { runner, numbers, time: started.elapsed(), batch });
            });
        }
    }

    /// Takes in a report, and adds every batch that no unfinished task comes before.
    fn receive(
        &mut self,
        Report { runner, numbers, time, batch }: Report,
    ) -> Result<(), CensusError> {
        let tasks = &mut self.tasks;
        tasks.idle.push(runner);
        tasks.assigned.remove(&numbers.start);
        let batch = batch.unwrap_or_else(|panic| resume_unwind(panic));
        // Whatever was not done is tried again.
        let end = batch.as_ref().map_or(numbers.start, |batch| batch.numbers.end);
        tasks.queue(end..numbers.end);
        tasks.assigned.insert(numbers.start, Some(batch?));
        let pace = (end - numbers.start) as f64 / time.as_secs_f64();
        let usual = tasks.soups_per_task as f64;
        tasks.soups_per_task =
            (pace * TASK_TIME.as_secs_f64()).clamp(usual / 2.0, usual * 2.0).ceil() as u64;
        while let Some(batch) = self.tasks.next_batch() {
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
        // The search must turn at the same soup however it was cut into batches.
        let turns = |&(count, &number): &(u64, &u64)| {
            self.census.is_explosive_with(number + 1 - numbers.start, count)
        };
        if let Some((_, &last)) =
            (1..).zip(&unsettled).find(turns).filter(|&(_, &last)| last + 1 < numbers.end)
        {
            self.tasks.queue(numbers.start..last + 1);
            self.tasks.queue(last + 1..numbers.end);
            return Ok(());
        }
        if self.census.soups() >= SOUPS_BEFORE_FINDS {
            let is_new = |apgcode: &&String| !self.census.objects.contains_key(*apgcode);
            self.new_apgcodes.extend(census.objects.keys().filter(is_new).cloned());
        }
        self.census.add(&census)?;
        self.tasks.remaining -= census.soups();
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
            self.tasks =
                Tasks::new(&mut small, &self.root, self.numbers.clone(), &self.stepper, threads)?;
            self.census = small;
            self.new_apgcodes.clear();
        }
        Ok(())
    }

    /// Gives each thread one of the soups that version 1 left out. Their ranges are counted already.
    fn count_some_uncounted(&mut self) -> Result<(), CensusError> {
        let first = self.census.uncounted.len().saturating_sub(self.tasks.idle.len());
        let task = |id: &String| {
            // Any id is a root and one digit.
            let (root, digit) = id.split_at(id.len() - 1);
            let number = digit.parse().expect("a file's ids were checked");
            Some(self.task(root, number..number + 1))
        };
        let tasks = Vec::from_iter(self.census.uncounted[first..].iter().map(task));
        let mut jobs = Vec::from_iter(self.tasks.idle.iter_mut().zip(tasks).map(|job| (job, None)));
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

    /// Measures candidates, likeliest first, until no other could make any list.
    fn rank_candidates(&mut self) -> Result<(), RunError> {
        let mut is_measured = vec![false; self.candidates.len()];
        let Self { census, candidates, workers, root, stepper, .. } = self;
        let id = |soup: &Candidate| format!("{root}{}", soup.number);
        for list in List::ALL {
            let key = |(index, soup): (usize, &Candidate)| {
                Some((soup.best_score(list)?, Reverse(soup.number), index))
            };
            let mut likeliest: BinaryHeap<_> =
                candidates.iter().enumerate().filter_map(key).collect();
            loop {
                let mut jobs = Vec::new();
                while jobs.len() < workers.count().min(RECORDS)
                    && let Some((score, _, index)) = likeliest.pop()
                    && census.records.admits(list, score, &id(&candidates[index]))
                {
                    if !std::mem::replace(&mut is_measured[index], true) {
                        jobs.push((&candidates[index], Ok(None)));
                    }
                }
                if jobs.is_empty() {
                    break;
                }
                workers.each(&mut jobs, |_, (candidate, end)| {
                    let hashed = || Soup::Hashed(census.symmetry, id(candidate));
                    let soup =
                        candidate.given.clone().map_or_else(hashed, Soup::Given).pattern(stepper);
                    let (bound, dies) = (candidate.settled_by, candidate.most_cells == 0);
                    *end = soup.and_then(|soup| classified::lifespan(&soup, bound, dies, stepper));
                });
                for (candidate, end) in jobs {
                    let Some((lifespan, final_population)) = end? else { continue };
                    census.records.offer(&LongLived {
                        id: id(candidate),
                        lifespan,
                        final_population,
                    });
                    if let Some((given, cells)) =
                        census.given.as_mut().zip(candidate.given.as_ref())
                    {
                        given.keep(&id(candidate), cells, &census.rule);
                    }
                }
            }
        }
        candidates.clear();
        census.drop_unlisted_patterns();
        Ok(())
    }
}
