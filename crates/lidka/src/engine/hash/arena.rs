//! Where the contents of squares are kept, as a fixed number of words each.
//!
//! Records never move, so ids outlive collections. Threads take vacant records 64 at a time. Record 0
//! is the blank one.

#![allow(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::node::Id;
use crate::engine::RunError;
use crate::engine::buffer::Buffer;
use crate::kernel::prefetch_item;

pub(super) struct Arena {
    words: Buffer<AtomicU64>,
    record_words: usize,
    /// As many as there are ids for.
    pub most_records: usize,
    /// A bit for each record that survived the last collection.
    survivors: Vec<u64>,
    /// The next group of 64 records to hand out.
    next_group: AtomicUsize,
}

/// Vacant records that one thread may fill.
#[derive(Default)]
pub(super) struct Vacancies {
    group: usize,
    bits: u64,
}

impl Vacancies {
    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        (self.bits != 0).then(|| self.group * 64 + self.bits.trailing_zeros() as usize)
    }
}

impl Arena {
    pub fn new(record_words: usize, bytes: usize) -> Result<Self, RunError> {
        let mut arena = Self {
            words: Buffer::default(),
            record_words,
            most_records: Id::LIMIT,
            survivors: Vec::new(),
            next_group: AtomicUsize::new(0),
        };
        arena.grow(bytes)?;
        Ok(arena)
    }

    pub fn records(&self) -> Records<'_> {
        Records { words: &self.words, record_words: self.record_words }
    }

    pub fn capacity(&self) -> usize {
        self.words.len() / self.record_words
    }

    pub fn bytes(&self) -> usize {
        self.words.bytes()
    }

    pub fn most_bytes(&self) -> usize {
        self.most_records.saturating_mul(8 * self.record_words)
    }

    /// The bytes that have ever been written, which are all that the system has had to supply.
    pub fn bytes_in_use(&self) -> usize {
        (self.next_group.load(Relaxed).max(self.survivors.len()) * 64 * 8 * self.record_words)
            .min(self.bytes())
    }

    pub fn grow(&mut self, bytes: usize) -> Result<(), RunError> {
        let groups = self.capacity() / 64;
        let next_group = self.next_group.get_mut();
        *next_group = groups.min(*next_group);
        let group_words = 64 * self.record_words;
        self.words.grow((bytes.min(self.most_bytes()) / 8 / group_words).max(1) * group_words)
    }

    /// `None` if there are no more.
    #[cold]
    pub fn take_vacancies(&self) -> Option<Vacancies> {
        loop {
            let group = Some(self.next_group.fetch_add(1, Relaxed))
                .filter(|&group| group < self.capacity() / 64)?;
            let reserved = u64::from(group % (Id::RESERVED / 64) == 0);
            let bits = !(self.survivors.get(group).unwrap_or(&0) | reserved);
            if bits != 0 {
                return Some(Vacancies { group, bits });
            }
        }
    }

    /// Frees every record that is not marked. All [`Vacancies`] taken before must be dropped.
    pub fn keep_only(&mut self, marks: Vec<u64>) {
        self.survivors = marks;
        *self.next_group.get_mut() = 0;
    }
}

/// An arena, borrowed for reading and for filling vacancies.
#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    words: &'a [AtomicU64],
    record_words: usize,
}

impl<'a> Records<'a> {
    /// A record of two words.
    #[inline(always)]
    pub fn pair(self, id: Id) -> [u64; 2] {
        let [first, second] = &self.words.as_chunks().0[id.index()];
        [first.load(Relaxed), second.load(Relaxed)]
    }

    #[inline(always)]
    pub fn prefetch_pair(self, id: Id) {
        prefetch_item(self.words, 2 * id.index());
    }

    #[inline(always)]
    pub fn get(self, id: Id) -> &'a [u64] {
        let record = &self.words[id.index() * self.record_words..][..self.record_words];
        // SAFETY: `AtomicU64` has the layout of `u64`, and nothing writes these words meanwhile. A
        // record is written once, while vacant; its id is then published through the table with
        // release ordering; and it is vacant again only after `keep_only`, which ends this borrow.
        unsafe { std::slice::from_raw_parts(record.as_ptr().cast(), record.len()) }
    }

    #[inline(always)]
    pub fn prefetch(self, id: Id) {
        let start = id.index() * self.record_words;
        prefetch_item(self.words, start);
        prefetch_item(self.words, start + self.record_words - 1);
    }

    /// Fills the first of the vacancies.
    #[inline(always)]
    pub fn fill(self, vacancies: &mut Vacancies, record: &[u64]) {
        let index = vacancies.first().expect("a vacancy was taken beforehand");
        vacancies.bits &= vacancies.bits - 1;
        for (word, &value) in self.words[index * record.len()..][..record.len()].iter().zip(record)
        {
            word.store(value, Relaxed);
        }
    }
}
