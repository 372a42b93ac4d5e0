//! Every square that HashLife knows, within a memory cap.
//!
//! Work borrows the store through a [`Session`] for each thread, and cannot make it larger. When
//! anything runs out, the work unwinds with a [`Stop`]; the owner grows or collects; and the work
//! starts again from the top, where everything it had finished is waiting in the table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use web_time::Instant;

use super::arena::{Arena, Records, Vacancies};
use super::node::{Id, Key, Quad, Tag};
use super::table::{Buckets, Probe, Slot, Table, Value};
use crate::engine::workers::Workers;
use crate::engine::{Resources, RunError};

/// New entries that a thread may add between looks at the clock and at the other threads.
const ALLOWANCE: usize = 128;

/// Threads that meet on more than one new entry in this many only get in each other's way.
const ENTRIES_PER_COLLISION: usize = 16;
/// The most new entries without a collision that can be set against later collisions.
const MOST_CREDIT: usize = 1 << 14;

/// Why work ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Deadline,
    /// Another thread has stopped.
    OtherThread,
    Full(Part),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Table,
    Branches,
    Leaves,
}

pub(super) struct Store {
    pub table: Table,
    pub branches: Arena,
    pub leaves: Arena,
    /// Entries in the table, counting the allowances that threads hold.
    pub entries: AtomicUsize,
    /// Work stops when `entries` would pass this.
    pub entry_limit: usize,
    /// No more work is shared out until `entries` reaches this.
    pub entries_before_sharing: AtomicUsize,
    /// The batches that have been worked out, and the squares in them.
    pub work: [AtomicUsize; 2],
    /// The stamp for entries that are used now.
    pub now: u8,
    /// In bytes.
    pub cap: usize,
    pub workers: Workers,
    /// What threads had taken and not used when they last finished.
    pub spare_reservations: Mutex<Vec<Reservation>>,
    stopping: AtomicBool,
}

/// The entries and records that one thread has set aside, and may fill without asking the others.
#[derive(Default)]
pub(super) struct Reservation {
    entries: usize,
    branches: Vacancies,
    leaves: Vacancies,
}

impl Store {
    pub fn new(leaf_words: usize, resources: &Resources) -> Result<Self, RunError> {
        let cap = resources.memory;
        let start = (cap / 8).min(64 << 10);
        let table = Table::new(start.max(4 * ALLOWANCE * 64))?;
        Ok(Self {
            entry_limit: table.capacity(),
            table,
            branches: Arena::new(2, start / 2)?,
            leaves: Arena::new(leaf_words, start)?,
            entries: AtomicUsize::new(0),
            entries_before_sharing: AtomicUsize::new(0),
            work: Default::default(),
            now: 0,
            cap,
            workers: resources.workers.clone(),
            spare_reservations: Mutex::default(),
            stopping: AtomicBool::new(false),
        })
    }

    pub fn bytes_in_use(&self) -> usize {
        self.table.bytes() + self.branches.bytes_in_use() + self.leaves.bytes_in_use()
    }

    /// The squares in an average batch: how many the pattern offers to be worked out at a time.
    pub fn batch_width(&self) -> usize {
        let [batches, squares] = self.work.each_ref().map(|count| count.load(Relaxed));
        squares / batches.max(1)
    }

    pub fn quad(&self, branch: Id) -> Quad {
        Quad(self.branches.records().pair(branch))
    }

    /// The first session of a piece of work; other threads [`Session::fork`] it.
    pub fn session(&self, deadline: Option<Instant>) -> Session<'_> {
        self.stopping.store(false, Relaxed);
        Session {
            store: self,
            buckets: self.table.buckets(),
            branches: self.branches.records(),
            leaves: self.leaves.records(),
            reservation: self.take_reservation(),
            now: self.now,
            deadline,
            work: [0; 2],
            has_worked: false,
            is_shared: false,
        }
    }

    fn take_reservation(&self) -> Reservation {
        self.spare_reservations
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop()
            .unwrap_or_default()
    }
}

/// One thread's access to the store.
pub(super) struct Session<'a> {
    store: &'a Store,
    pub buckets: Buckets<'a>,
    pub branches: Records<'a>,
    pub leaves: Records<'a>,
    reservation: Reservation,
    pub now: u8,
    deadline: Option<Instant>,
    /// This thread's part of [`Store::work`].
    pub work: [usize; 2],
    has_worked: bool,
    /// Whether other threads may be using the store.
    pub is_shared: bool,
}

/// The answer to a question about a square's future.
pub(super) enum Answer<'a> {
    Known(Id),
    /// Nobody had asked before. The asker must now fill the slot or abandon it.
    New(Slot<'a>),
    /// It is being worked out, perhaps by the asker.
    Awaited(Slot<'a>),
}

impl<'a> Session<'a> {
    pub fn fork(&self) -> Self {
        Self { reservation: self.store.take_reservation(), is_shared: true, work: [0; 2], ..*self }
    }

    /// Whether threads have lately found work of their own. Some patterns are one long chain of questions.
    pub fn sharing_pays(&self) -> bool {
        self.store.entries.load(Relaxed) >= self.store.entries_before_sharing.load(Relaxed)
    }

    /// Counts squares that this thread needed while another was working on them.
    pub fn note_collisions(&self, count: usize) {
        let Store { entries, entries_before_sharing, .. } = self.store;
        entries_before_sharing
            .fetch_max(entries.load(Relaxed).saturating_sub(MOST_CREDIT), Relaxed);
        entries_before_sharing.fetch_add(ENTRIES_PER_COLLISION * count, Relaxed);
    }

    #[inline(always)]
    pub fn quadrants(&self, quad: Quad) -> [Quad; 4] {
        let ([nw, ne, sw, se], open) = (quad.ids(), |id| Quad(self.branches.pair(id)));
        [open(nw), open(ne), open(sw), open(se)]
    }

    #[inline(always)]
    pub fn ask(&mut self, key: Key, home: usize) -> Result<Answer<'a>, Stop> {
        loop {
            match self.buckets.probe(key, home, self.is_shared) {
                Probe::Found(slot) => {
                    slot.stamp(self.now);
                    return Ok(match slot.value() {
                        Value::Known(id) => Answer::Known(id),
                        Value::Pending => Answer::Awaited(slot),
                        Value::Abandoned => {
                            slot.set(Value::Pending);
                            Answer::New(slot)
                        }
                    });
                }
                Probe::Vacant(slot) if self.claim(slot, key)? => {
                    slot.stamp(self.now);
                    return Ok(Answer::New(slot));
                }
                Probe::Vacant(_) => {}
            }
        }
    }

    #[inline(always)]
    fn claim(&mut self, slot: Slot, key: Key) -> Result<bool, Stop> {
        if self.reservation.entries == 0 {
            self.renew_allowance()?;
        }
        self.reservation.entries -= 1;
        Ok(slot.claim(key, self.is_shared))
    }

    #[cold]
    fn renew_allowance(&mut self) -> Result<(), Stop> {
        let store = self.store;
        if store.stopping.load(Relaxed) {
            return Err(Stop::OtherThread);
        }
        // The first allowance is free, so that even the shortest slice of time gets somewhere.
        if std::mem::replace(&mut self.has_worked, true)
            && self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(self.stop(Stop::Deadline));
        }
        let more =
            |entries| Some(entries + ALLOWANCE).filter(|&entries| entries <= store.entry_limit);
        store
            .entries
            .fetch_update(Relaxed, Relaxed, more)
            .map_err(|_| self.stop(Stop::Full(Part::Table)))?;
        self.reservation.entries = ALLOWANCE;
        Ok(())
    }

    #[cold]
    fn stop(&self, reason: Stop) -> Stop {
        self.store.stopping.store(true, Relaxed);
        reason
    }

    /// The id of a square that is not empty, given its key's home.
    #[inline(always)]
    pub fn intern_branch(&mut self, quad: Quad, home: usize) -> Result<Id, Stop> {
        self.intern(Tag::BRANCH.on(quad), home, Part::Branches, &quad.0)
    }

    /// The id of a leaf, given its key.
    #[inline(always)]
    pub fn intern_leaf(&mut self, words: &[u64], mut key: Key) -> Result<Id, Stop> {
        if words.iter().fold(0, |cells, word| cells | word) == 0 {
            return Ok(Id::EMPTY);
        }
        loop {
            let id = self.intern(key, self.buckets.home(key), Part::Leaves, words)?;
            if self
                .leaves
                .get(id)
                .iter()
                .zip(words)
                .fold(0, |difference, (a, b)| difference | (a ^ b))
                == 0
            {
                return Ok(id);
            }
            key = key.next_attempt();
        }
    }

    #[inline(always)]
    fn intern(&mut self, key: Key, home: usize, part: Part, record: &[u64]) -> Result<Id, Stop> {
        loop {
            match self.buckets.probe(key, home, self.is_shared) {
                Probe::Found(slot) => match slot.value() {
                    Value::Known(id) => return Ok(id),
                    // Its thread is a few instructions from writing it, but may have lost its core.
                    _ => std::thread::yield_now(),
                },
                Probe::Vacant(slot) => {
                    let index = self.next_vacancy(part)?;
                    if self.claim(slot, key)? {
                        let (id, records) = if part == Part::Leaves {
                            (Id::leaf(index), self.leaves)
                        } else {
                            (Id::branch(index), self.branches)
                        };
                        records.fill(self.vacancies(part), record);
                        slot.set(Value::Known(id));
                        return Ok(id);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn vacancies(&mut self, part: Part) -> &mut Vacancies {
        if part == Part::Leaves {
            &mut self.reservation.leaves
        } else {
            &mut self.reservation.branches
        }
    }

    #[inline(always)]
    fn next_vacancy(&mut self, part: Part) -> Result<usize, Stop> {
        loop {
            if let Some(index) = self.vacancies(part).first() {
                return Ok(index);
            }
            let arena =
                if part == Part::Leaves { &self.store.leaves } else { &self.store.branches };
            *self.vacancies(part) =
                arena.take_vacancies().ok_or_else(|| self.stop(Stop::Full(part)))?;
        }
    }

    /// The id of one square. Batches are faster.
    pub fn branch(&mut self, quad: Quad) -> Result<Id, Stop> {
        if quad.is_empty() {
            Ok(Id::EMPTY)
        } else {
            self.intern_branch(quad, self.buckets.home(Tag::BRANCH.on(quad)))
        }
    }

    /// The id of one leaf.
    pub fn leaf(&mut self, words: &[u64]) -> Result<Id, Stop> {
        self.intern_leaf(words, Key::of_leaf(words))
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.store
            .work
            .iter()
            .zip(self.work)
            .for_each(|(all, own)| _ = all.fetch_add(own, Relaxed));
        let mut reservation = std::mem::take(&mut self.reservation);
        self.store.entries.fetch_sub(std::mem::take(&mut reservation.entries), Relaxed);
        self.store
            .spare_reservations
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(reservation);
    }
}
