//! Making room in the store by forgetting.
//!
//! Time is counted in ticks, each a small share of what the cap can hold, and every look-up stamps
//! its entry. A collection keeps the pattern, the answers used most recently, and the squares that
//! those mention. Answers that the step in progress depends on are pinned beforehand, by asking for
//! them again at a time later than any other.

use std::sync::PoisonError;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::node::{Id, Quad};
use super::store::{Part, Store};
use super::table::Entry;
use crate::engine::RunError;
use crate::pattern::block::set_bits;

/// Later than any real time.
pub(super) const PINNED: u8 = u8::MAX;
/// The share of the answers that a collection tries to keep. Less would have to be worked out again.
const SHARE_KEPT: f64 = 0.72;
/// A collection that leaves a part fuller than this has not made room in it.
const SHARE_FULL: f64 = 0.88;
/// Entries read to judge how old they all are. The table's order is random, so any will do.
const SAMPLE: usize = 4096;
/// The fewest words of marks that repay handing them to another thread.
const WORDS_PER_THREAD: usize = 1 << 10;

impl Store {
    /// Runs `retrace` with nothing allowed to be added, and pins every answer that it asks for.
    pub fn pin(&mut self, retrace: impl FnOnce(&Self)) {
        let before =
            (std::mem::replace(&mut self.now, PINNED), std::mem::replace(&mut self.entry_limit, 0));
        retrace(self);
        (self.now, self.entry_limit) = before;
    }

    /// Frees what is not needed or recently used, to make room in `part`. Says whether memory is so
    /// short that nothing but the needed was kept.
    pub fn collect(&mut self, roots: &[Id], part: Part) -> Result<bool, RunError> {
        let answers = self.table.entries().filter(|entry| !entry.key.tag.is_identity());
        let mut stamps: Vec<_> = answers.take(SAMPLE).map(|entry| entry.stamp).collect();
        stamps.sort_unstable_by(|a, b| b.cmp(a));

        // Answers hold on to squares, so keeping a share of them may free too little.
        let mut share = SHARE_KEPT;
        let (oldest_kept, marks) = loop {
            let newest_dropped =
                stamps.get((share * stamps.len() as f64) as usize).filter(|_| share > 0.02);
            let oldest_kept =
                newest_dropped.filter(|&&stamp| stamp < self.now).map_or(PINNED, |stamp| stamp + 1);
            let marks = self.mark(roots, oldest_kept);
            let fullness = marks.fullness(self);
            if oldest_kept == PINNED || fullness[part as usize] < (SHARE_KEPT + SHARE_FULL) / 2.0 {
                break (oldest_kept, marks);
            }
            share /= 2.0;
        };
        let fullness = marks.fullness(self)[part as usize];

        self.sweep(marks, oldest_kept);
        if fullness > SHARE_FULL && !self.grow_to_the_cap(part) {
            return Err(RunError::OutOfMemory);
        }
        Ok(oldest_kept == PINNED)
    }

    fn mark(&self, roots: &[Id], oldest_kept: u8) -> Marks {
        let mut marks = Marks::new(self);
        roots.iter().for_each(|&root| marks.insert(root));
        let mut shares: Vec<_> = self.table.shares(&self.workers).map(|it| (Some(it), 0)).collect();
        self.workers.each(&mut shares, |_, (entries, total)| {
            let mut answers = 0;
            entries.take().into_iter().flatten().for_each(|entry| {
                // Not a branch, since entries come in random order.
                let is_kept = (entry.stamp >= oldest_kept) & !entry.key.tag.is_identity();
                let [nw, ne, sw, se] = entry.key.quad().ids();
                for id in [nw, ne, sw, se, entry.value] {
                    marks.insert(std::hint::select_unpredictable(is_kept, id, Id::EMPTY));
                }
                answers += usize::from(is_kept);
            });
            *total = answers;
        });
        marks.answers = shares.into_iter().map(|(_, answers)| answers).sum();
        marks.add_quadrants(self);
        marks
    }

    fn sweep(&mut self, marks: Marks, oldest_kept: u8) {
        // Survivors' stamps move back to the start, keeping their order.
        let (now, span) = (self.now, self.now.saturating_sub(oldest_kept));
        let squeeze = (span / 64).next_power_of_two().ilog2() + u32::from(span >= 64);
        *self.entries.get_mut() = self.table.retain(&self.workers, |entry| {
            let is_kept = if entry.key.tag.is_identity() {
                marks.contains(entry.value)
            } else {
                entry.stamp >= oldest_kept
            };
            is_kept.then_some(Entry {
                stamp: entry.stamp.min(now).saturating_sub(oldest_kept) >> squeeze,
                ..entry
            })
        });
        self.now = (span >> squeeze) + 1;
        *self.entries_before_sharing.get_mut() = 0;
        self.start_tick();
        let mut bits: Vec<_> = marks.bits.into_iter().map(AtomicU64::into_inner).collect();
        self.leaves.keep_only(bits.split_off(marks.first_leaf / 64));
        self.branches.keep_only(bits);
        self.spare_reservations.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// Forgets every step but full ones, so that their tags can be used again.
    pub fn forget_partial_steps(&mut self) {
        *self.entries.get_mut() = self
            .table
            .retain(&self.workers, |entry| (!entry.key.tag.is_partial_step()).then_some(entry));
    }
}

/// The squares that are to survive.
struct Marks {
    /// A bit for each branch, and then for each leaf. All threads share them.
    bits: Vec<AtomicU64>,
    first_leaf: usize,
    answers: usize,
}

impl Marks {
    fn new(store: &Store) -> Self {
        let first_leaf = store.branches.capacity();
        let words = (first_leaf + store.leaves.capacity()) / 64;
        Self { bits: (0..words).map(|_| AtomicU64::new(0)).collect(), first_leaf, answers: 0 }
    }

    #[inline(always)]
    fn place(&self, id: Id) -> (usize, u64) {
        ((id.index() + usize::from(id.is_leaf()) * self.first_leaf) / 64, 1 << (id.index() % 64))
    }

    #[inline(always)]
    fn insert(&self, id: Id) {
        if !self.contains(id) {
            let (word, bit) = self.place(id);
            self.bits[word].fetch_or(bit, Relaxed);
        }
    }

    #[inline(always)]
    fn contains(&self, id: Id) -> bool {
        let (word, bit) = self.place(id);
        self.bits[word].load(Relaxed) & bit != 0
    }

    /// Marks everything inside the marked branches. Sweeps in order of address cost far less than
    /// following the tree, and newest first, since quadrants are mostly older than their squares.
    fn add_quadrants(&self, store: &Store) {
        let (records, mut opened) = (store.branches.records(), vec![0; self.first_leaf / 64]);
        let length = opened.len().div_ceil(store.workers.count()).max(WORDS_PER_THREAD);
        while opened.iter().zip(&self.bits).any(|(opened, marked)| *opened != marked.load(Relaxed))
        {
            let mut shares: Vec<_> = opened.chunks_mut(length).collect();
            store.workers.each(&mut shares, |share, opened| {
                for (index, opened) in opened.iter_mut().enumerate().rev() {
                    let word = share * length + index;
                    let marked = self.bits[word].load(Relaxed);
                    for bit in set_bits(marked & !std::mem::replace(opened, marked)) {
                        let quadrants = Quad(records.pair(Id::branch(word * 64 + bit))).ids();
                        quadrants.into_iter().for_each(|id| self.insert(id));
                    }
                }
            });
        }
    }

    /// The share of each [`Part`] that would be taken.
    fn fullness(&self, store: &Store) -> [f64; 3] {
        let (branches, leaves) = self.bits.split_at(self.first_leaf / 64);
        let [branches, leaves] = [branches, leaves].map(|words| {
            words.iter().map(|word| word.load(Relaxed).count_ones() as usize).sum::<usize>()
        });
        let parts = [
            (self.answers + branches + leaves, store.table.capacity()),
            (branches, store.branches.capacity()),
            (leaves, store.leaves.capacity()),
        ];
        // Vacancies go out in groups, so a little more than the count is always needed.
        parts.map(|(taken, capacity)| (taken + 32) as f64 / capacity as f64)
    }
}
