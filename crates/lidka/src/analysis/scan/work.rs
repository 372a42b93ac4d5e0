//! One scan in progress: its threads, its memory and its progress.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;

use super::Scan;
use super::error::{Result, ScanError};
use crate::analysis::budget::{Budget, Limit};
use crate::analysis::stepper::Stepper;
use crate::engine::RunError;
use crate::engine::workers::Workers;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::windows::Windows;
use crate::pattern::{Pattern, distance_to_edge};
use crate::rule::{Rule, Topology};

/// Invariant: the threads' caches and scratch space take a quarter of the cap at most, and `spent`
/// counts the rest.
pub(super) struct Work<'a> {
    pub scan: &'a Scan<'a>,
    pub is_two_state: bool,
    workers: Workers,
    /// How many of the workers there is memory for.
    threads: AtomicUsize,
    cap: u64,
    spent: AtomicU64,
    /// The tasks of the present stage that have been handed out, and their number.
    started: AtomicUsize,
    tasks: AtomicUsize,
}

impl<'a> Work<'a> {
    /// The cap covers `pattern` too.
    pub fn new(scan: &'a Scan<'a>, pattern: &Pattern) -> Result<Self> {
        let resources = scan.options.resources()?;
        let (cap, spent) = (resources.memory as u64, (pattern.memory() as u64).into());
        let (workers, is_two_state) = (resources.workers, pattern.rule().states() == 2);
        Ok(Self {
            scan,
            is_two_state,
            threads: workers.count().into(),
            workers,
            cap,
            spent,
            started: 0.into(),
            tasks: 1.into(),
        })
    }

    pub fn longest_period(&self) -> u64 {
        self.scan.longest_period.min(Scan::MAX_PERIOD)
    }

    pub fn set_progress(&self, started: usize, tasks: usize) {
        self.started.store(started, Relaxed);
        self.tasks.store(tasks, Relaxed);
    }

    pub fn check_time(&self) -> std::result::Result<(), Limit> {
        let share = self.started.load(Relaxed) as f64 / self.tasks.load(Relaxed).max(1) as f64;
        (self.scan.keep_going)(share.min(1.0)).then_some(()).ok_or(Limit::Cancelled)
    }

    /// The same for a loop of very short steps, of which it checks one in 1,024.
    pub fn check_time_at(&self, step: usize) -> std::result::Result<(), Limit> {
        if step.is_multiple_of(1024) { self.check_time() } else { Ok(()) }
    }

    /// Counts memory that is kept to the end.
    pub fn spend(&self, bytes: u64) -> Result<()> {
        let spent = self.spent.fetch_add(bytes, Relaxed).saturating_add(bytes);
        if spent <= self.cap - self.cap / 4 { Ok(()) } else { Err(RunError::OutOfMemory.into()) }
    }

    /// Counts the memory of a list, before it is made.
    pub fn spend_on_list(&self, count: &BigUint, bytes_each: usize) -> Result<usize> {
        let fits = |count: &u32| self.spend(u64::from(*count) * bytes_each as u64).is_ok();
        let count = u32::try_from(count)
            .ok()
            .filter(fits)
            .ok_or_else(|| ScanError::TooManyToList(count.clone()));
        Ok(count? as usize)
    }

    /// The bytes that one thread may take for its cache, and as many again for scratch space.
    pub fn bytes_per_thread(&self) -> u64 {
        self.cap / 8 / self.threads.load(Relaxed) as u64
    }

    /// Uses fewer threads from now on, if that is needed for each to have so many bytes.
    pub fn make_room(&self, bytes_each: u64) {
        let affordable = usize::try_from(self.cap / 8 / bytes_each.max(1)).unwrap_or(usize::MAX);
        self.threads.fetch_min(affordable.max(1), Relaxed);
    }

    pub fn with_stepper<T>(
        &self,
        rule: &Rule,
        job: impl FnOnce(&Stepper) -> Result<T>,
    ) -> Result<T> {
        let interrupt = || self.check_time().err();
        job(&Stepper::new(rule, Budget::new(&self.scan.options, &interrupt)?))
    }

    /// The windows of some [`Surroundings`].
    pub fn windows(&self, surroundings: &Surroundings, level: u32) -> Result<Windows> {
        let mut made = 0;
        Windows::new(&surroundings.cells, &surroundings.chosen, level, |bytes| {
            made += 1;
            self.check_time_at(made)?;
            self.spend(bytes)
        })
    }

    /// Does tasks numbered from 0, and returns their results in order. Each thread has a state of
    /// its own. Threads start only if there are `worth_sharing` tasks for each.
    pub fn map<State, T: Send>(
        &self,
        tasks: usize,
        worth_sharing: usize,
        new_state: impl Fn() -> State + Sync,
        task: impl Fn(&mut State, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.set_progress(0, tasks);
        let threads = self.threads.load(Relaxed).min(tasks / worth_sharing).max(1);
        let mut shares = Vec::from_iter((0..threads).map(|_| Ok(Vec::new())));
        self.workers.each(&mut shares, |_, share| {
            let mut state = new_state();
            let batches = std::iter::repeat_with(|| self.started.fetch_add(worth_sharing, Relaxed));
            let batches = batches.take_while(|&first| first < tasks).map(|first| {
                self.check_time()?;
                let batch =
                    (first..tasks.min(first + worth_sharing)).map(|index| task(&mut state, index));
                Ok((first, batch.collect::<Result<Vec<_>>>()?))
            });
            *share = batches.collect::<Result<Vec<_>>>();
            if share.is_err() {
                // The other threads find nothing left to do.
                self.started.store(tasks, Relaxed);
            }
        });
        let mut batches =
            Vec::from_iter(shares.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
        batches.sort_unstable_by_key(|&(first, _)| first);
        Ok(batches.into_iter().flat_map(|(_, results)| results).collect())
    }
}

/// The cells of a pattern that a scan is about, and the cells that they see, on the open plane.
pub(super) struct Surroundings {
    pub chosen: Quadtree,
    pub cells: Quadtree,
}

impl Surroundings {
    /// `margin` is how far a chosen cell must see.
    pub fn new(pattern: &Pattern, margin: i64, scan: &Scan) -> Result<Self> {
        let (tree, rule) = (pattern.tree(), pattern.rule());
        let is_at_edge = || {
            let distance = pattern.bounds().and_then(|bounds| distance_to_edge(rule, &bounds));
            distance.is_some_and(|distance| distance.bits() == 0)
        };
        let cells = match rule.grid().topology() {
            Topology::Plane => tree.clone(),
            Topology::TORUS => tree.unrolled(rule.grid(), margin),
            _ if is_at_edge() => return Err(ScanError::AtTwistedEdge(rule.clone())),
            _ => tree.clone(),
        };
        let chosen =
            scan.region.as_ref().map_or_else(|| tree.clone(), |region| tree.cropped(region));
        Ok(Self { chosen, cells })
    }
}

/// Cells of the open plane as they lie on a rule's grid.
pub(super) fn on_grid(cells: Quadtree, rule: &Rule) -> Quadtree {
    if rule.grid().topology() == Topology::TORUS { cells.wrapped(rule.grid()) } else { cells }
}
