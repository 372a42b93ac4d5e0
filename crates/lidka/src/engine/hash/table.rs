//! The one hash table behind HashLife: from squares to their ids, and to their futures.
//!
//! Keys and values lie in the table itself, three to a bucket of one cache line, so a look-up is one miss in
//! memory and can be prefetched whole. Threads share it without locks: while they do, entries are
//! only added, and never move.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use bytemuck::Zeroable;

use super::node::{Id, Key};
use crate::engine::RunError;
use crate::engine::buffer::Buffer;
use crate::engine::workers::Workers;
use crate::kernel::{prefetch_item, prefetch_to_write};

const WAYS: usize = 3;
/// What is added to an id to make it a value.
const KNOWN: u32 = 2;
/// Past this many entries a bucket, too many look-ups run on into a bucket that was not prefetched.
const ENTRIES_PER_BUCKET: f64 = 1.85;
/// The same, once memory is short.
const CROWDED_ENTRIES_PER_BUCKET: f64 = 2.45;
/// The fewest buckets that repay handing them to another thread.
const BUCKETS_PER_THREAD: usize = 1 << 13;
/// From this many buckets on, an entry's place shows its tag. For that it must lie within 1/1024 of the
/// table from its home, and 65,536 full buckets in a row never happen. A smaller table holds too few
/// squares for any id to have high bits. Tests cannot afford 4 GiB.
pub(super) const LARGE_TABLE: usize = 1 << if cfg!(test) { 19 } else { 26 };

/// Entries fill a bucket from the front. A key's first word is never 0.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Bucket {
    keys: [[AtomicU64; 2]; WAYS],
    values: [AtomicU32; WAYS],
    /// When each entry was last used, for the collector.
    stamps: [AtomicU8; WAYS],
}

/// What an entry holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    /// Some thread is working it out.
    Pending,
    /// The work was begun, and stopped.
    Abandoned,
    Known(Id),
}

/// An entry's place, good until the table is rebuilt.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    bucket: &'a Bucket,
    way: usize,
}

impl Slot<'_> {
    #[inline(always)]
    pub fn value(self) -> Value {
        match self.bucket.values[self.way].load(Acquire) {
            0 => Value::Pending,
            1 => Value::Abandoned,
            id => Value::Known(Id::from_bits(id - KNOWN)),
        }
    }

    #[inline(always)]
    pub fn set(self, value: Value) {
        let bits = match value {
            Value::Pending => 0,
            Value::Abandoned => 1,
            Value::Known(id) => id.bits() + KNOWN,
        };
        self.bucket.values[self.way].store(bits, Release);
    }

    #[inline(always)]
    pub fn stamp(self, now: u8) {
        // Writing the same stamp again would take the bucket from the other cores for nothing.
        if self.bucket.stamps[self.way].load(Relaxed) != now {
            self.bucket.stamps[self.way].store(now, Relaxed);
        }
    }

    /// Takes a vacant slot for a pending entry, unless another thread is quicker.
    #[inline(always)]
    pub fn claim(self, key: Key, is_shared: bool) -> bool {
        let [first, second] = &self.bucket.keys[self.way];
        if !is_shared {
            first.store(key.words[0], Relaxed);
        } else if first.compare_exchange(0, key.words[0], Relaxed, Relaxed).is_err() {
            return false;
        }
        second.store(key.words[1], Release);
        true
    }

    /// A number that is different for each slot.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.bucket) as usize + self.way
    }
}

pub(super) enum Probe<'a> {
    Found(Slot<'a>),
    Vacant(Slot<'a>),
}

/// The table, borrowed for look-ups.
#[derive(Clone, Copy)]
pub(super) struct Buckets<'a>(&'a [Bucket]);

impl<'a> Buckets<'a> {
    /// The bucket where the search for a key starts.
    #[inline(always)]
    pub fn home(self, key: Key) -> usize {
        home(key, self.0.len())
    }

    /// Asks for a bucket and the next, where the search may go on. The second comes almost free.
    #[inline(always)]
    pub fn prefetch(self, home: usize) {
        prefetch_item(self.0, home);
        prefetch_item(self.0, home + 1);
    }

    /// Takes a bucket from the other cores ahead of time, so that claims do not wait for that one by one.
    #[inline(always)]
    pub fn prepare_to_write(self, home: usize) {
        prefetch_to_write(self.0.as_ptr().wrapping_add(home));
    }

    /// The answer for a key, and whether it is known and in its own bucket. If not, the id means nothing.
    #[inline(always)]
    pub fn peek(self, key: Key, home: usize) -> (Id, bool) {
        let (bucket, mut bits) = (&self.0[home], 0);
        for way in 0..WAYS {
            bits = std::hint::select_unpredictable(
                bucket.holds(way, key),
                bucket.values[way].load(Acquire),
                bits,
            );
        }
        (Id::from_bits(bits.wrapping_sub(KNOWN)), bits >= KNOWN)
    }

    /// Stamps a key's entry, if it is in its own bucket. It does not branch.
    #[inline(always)]
    pub fn stamp(self, key: Key, home: usize, now: u8) {
        let (bucket, nowhere) = (&self.0[home], AtomicU8::new(0));
        let (way, is_found) = bucket.find(key);
        let is_stale = is_found & (bucket.stamps[way].load(Relaxed) != now);
        std::hint::select_unpredictable(is_stale, &bucket.stamps[way], &nowhere)
            .store(now, Relaxed);
    }

    #[inline(always)]
    pub fn probe(self, key: Key, home: usize, is_shared: bool) -> Probe<'a> {
        let mut index = home;
        loop {
            let bucket = &self.0[index];
            let length = bucket.length();
            // A half-written key may turn out to be this one.
            if is_shared && bucket.is_being_written(length) {
                // Its thread may have lost its core.
                std::thread::yield_now();
            } else if let (way, true) = bucket.find(key) {
                return Probe::Found(Slot { bucket, way });
            } else if length < WAYS {
                return Probe::Vacant(Slot { bucket, way: length });
            } else {
                index = if index + 1 == self.0.len() { 0 } else { index + 1 };
            }
        }
    }
}

/// Homes keep the order of their hashes, so growing the table is one sweep and not a shuffle.
#[inline(always)]
fn home(key: Key, buckets: usize) -> usize {
    ((u64::from(key.hash) * buckets as u64) >> 32) as usize
}

/// Works out from a bucket's index what [`Key::filed_as`] must be told of its place.
#[derive(Clone, Copy)]
struct Places {
    /// The share of all hashes that a bucket of a large table is home to, out of 2^64.
    width: Option<u64>,
}

impl Places {
    fn new(buckets: usize) -> Self {
        Self { width: (buckets >= LARGE_TABLE).then(|| u64::MAX / buckets as u64) }
    }

    /// A hash a little past those whose home is bucket `index`. It is taken two buckets on, so that
    /// rounding cannot make it fall short.
    #[inline(always)]
    fn of(self, index: usize) -> Option<u32> {
        self.width.map(|width| (width.wrapping_mul(index as u64 + 2) >> 32) as u32)
    }

    /// The finished entries of some buckets, from index `first` on.
    fn entries(self, buckets: &[Bucket], first: usize) -> impl Iterator<Item = Entry> {
        buckets.iter().zip(first..).flat_map(move |(bucket, index)| {
            (0..WAYS)
                .map(move |way| bucket.entry(way, self.of(index)))
                .filter_map(|(entry, is_finished)| is_finished.then_some(entry))
        })
    }
}

/// A finished entry.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub key: Key,
    pub value: Id,
    pub stamp: u8,
}

impl Bucket {
    #[inline(always)]
    fn length(&self) -> usize {
        let is_taken = |way: usize| usize::from(self.keys[way][0].load(Acquire) != 0);
        // From the front, so that a thread filling the bucket cannot make a gap seem taken.
        let first = is_taken(0);
        let second = first & is_taken(1);
        first + second + (second & is_taken(2))
    }

    /// Whether any of the first `length` keys lacks its second word. It does not branch.
    #[inline(always)]
    fn is_being_written(&self, length: usize) -> bool {
        (0..WAYS).map(|way| usize::from(self.keys[way][1].load(Acquire) != 0) << way).sum::<usize>()
            & ((1 << length) - 1)
            != (1 << length) - 1
    }

    #[inline(always)]
    fn holds(&self, way: usize, key: Key) -> bool {
        let [first, second] = &self.keys[way];
        (first.load(Relaxed) ^ key.words[0]) | (second.load(Relaxed) ^ key.words[1]) == 0
    }

    /// The way that holds a key, and whether any does. It does not branch.
    #[inline(always)]
    fn find(&self, key: Key) -> (usize, bool) {
        let (first, second, third) = (self.holds(0, key), self.holds(1, key), self.holds(2, key));
        (std::hint::select_unpredictable(third, 2, usize::from(second)), first | second | third)
    }

    /// The entry in a way, and whether it is a finished one. If not, its value is the empty id.
    #[inline(always)]
    fn entry(&self, way: usize, place: Option<u32>) -> (Entry, bool) {
        let bits = self.values[way].load(Acquire);
        let key = Key::filed_as(self.keys[way].each_ref().map(|word| word.load(Relaxed)), place);
        let value = Id::from_bits(bits.saturating_sub(KNOWN));
        (Entry { key, value, stamp: self.stamps[way].load(Relaxed) }, bits >= KNOWN)
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) -> bool {
        let way = self.length();
        if way < WAYS {
            let slot = Slot { bucket: self, way };
            slot.claim(entry.key, false);
            slot.set(Value::Known(entry.value));
            self.stamps[way].store(entry.stamp, Relaxed);
        }
        way < WAYS
    }
}

pub(super) struct Table {
    buckets: Buffer<Bucket>,
    pub is_crowded: bool,
}

impl Table {
    pub fn new(bytes: usize) -> Result<Self, RunError> {
        Ok(Self {
            buckets: Buffer::zeroed((bytes / size_of::<Bucket>()).max(2))?,
            is_crowded: false,
        })
    }

    /// Frees the buckets, after which nothing may be looked up.
    pub fn release(&mut self) {
        self.buckets = Buffer::default();
    }

    pub fn buckets(&self) -> Buckets<'_> {
        Buckets(&self.buckets)
    }

    pub fn bytes(&self) -> usize {
        self.buckets.bytes()
    }

    pub fn capacity(&self) -> usize {
        (self.buckets.len() as f64
            * if self.is_crowded { CROWDED_ENTRIES_PER_BUCKET } else { ENTRIES_PER_BUCKET })
            as usize
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        Places::new(self.buckets.len()).entries(&self.buckets, 0)
    }

    /// Grows in place, and returns the number of entries. Unfinished ones are dropped.
    pub fn grow(&mut self, bytes: usize, workers: &Workers) -> Result<usize, RunError> {
        let old_length = self.buckets.len();
        self.buckets.grow((bytes / size_of::<Bucket>()).min(u32::MAX as usize))?;
        let length = self.buckets.len();
        let moved = |bucket: usize| (bucket as u64 * length as u64 / old_length as u64) as usize;
        let mut total = Moved::default();
        // Homes move toward the end. Each round empties the last buckets whose new homes are all vacant.
        let mut end = old_length;
        while end > 0 {
            let start = (end as u64 * old_length as u64).div_ceil(length as u64) as usize;
            let start = if start < end { start } else { 0 };
            let (mut sources, mut vacant) = self.buckets.split_at_mut(end);
            let firsts = (start..end).step_by(share_length(end - start, workers)).rev();
            let share = |first: usize| {
                let offset = moved(first).max(end);
                let buckets =
                    sources.split_off_mut(first..).zip(vacant.split_off_mut(offset - end..));
                (buckets.expect("the shares are in order"), first, offset, Moved::default())
            };
            let mut shares: Vec<_> = firsts.map(share).collect();
            workers.each(&mut shares, |_, ((sources, vacant), first, offset, moved)| {
                let mut load = EntryBuffer::new(old_length, *first);
                for buckets in sources.chunks_mut(EntryBuffer::BUCKETS) {
                    moved.place(load.take(buckets, Some), vacant, *offset, length);
                }
            });
            total = shares.into_iter().fold(total, |total, (.., moved)| total.and(moved));
            end = start;
        }
        Ok(total.finish(&mut self.buckets))
    }

    /// The finished entries, in a share for each thread.
    pub fn shares(&self, workers: &Workers) -> impl Iterator<Item = impl Iterator<Item = Entry>> {
        let (places, length) =
            (Places::new(self.buckets.len()), share_length(self.buckets.len(), workers));
        let shares = self.buckets.chunks(length).enumerate();
        shares.map(move |(share, buckets)| places.entries(buckets, share * length))
    }

    /// Keeps the finished entries that `keep` returns, and returns their number.
    pub fn retain(
        &mut self,
        workers: &Workers,
        keep: impl Fn(Entry) -> Option<Entry> + Sync,
    ) -> usize {
        let (length, share_length) =
            (self.buckets.len(), share_length(self.buckets.len(), workers));
        let mut shares: Vec<_> = self
            .buckets
            .chunks_mut(share_length)
            .map(|buckets| (buckets, Moved::default()))
            .collect();
        workers.each(&mut shares, |share, (buckets, moved)| {
            let mut load = EntryBuffer::new(length, share * share_length);
            for start in (0..buckets.len()).step_by(EntryBuffer::BUCKETS) {
                let end = buckets.len().min(start + EntryBuffer::BUCKETS);
                let entries = load.take(&mut buckets[start..end], &keep);
                moved.place(entries, &mut buckets[..end], share * share_length, length);
            }
        });
        shares
            .into_iter()
            .fold(Moved::default(), |total, (_, moved)| total.and(moved))
            .finish(&mut self.buckets)
    }
}

/// How many of some buckets each thread should take.
fn share_length(buckets: usize, workers: &Workers) -> usize {
    if buckets < 2 * BUCKETS_PER_THREAD {
        buckets
    } else {
        buckets.div_ceil(workers.count()).max(BUCKETS_PER_THREAD)
    }
}

/// Room to carry the entries of a few buckets, which spares a branch on the length of each.
struct EntryBuffer {
    entries: [Entry; Self::BUCKETS * WAYS],
    places: Places,
    /// The index of the next bucket to be emptied.
    next: usize,
}

impl EntryBuffer {
    const BUCKETS: usize = 64;

    fn new(table_length: usize, first: usize) -> Self {
        Self { entries: [Entry::default(); _], places: Places::new(table_length), next: first }
    }

    /// Empties the next few buckets, and returns the finished entries that `keep` does.
    #[inline(always)]
    fn take(&mut self, buckets: &mut [Bucket], keep: impl Fn(Entry) -> Option<Entry>) -> &[Entry] {
        let mut count = 0;
        for bucket in buckets {
            let bucket = std::mem::replace(bucket, Bucket::zeroed());
            let place = self.places.of(self.next);
            self.next += 1;
            for way in 0..WAYS {
                let (entry, is_finished) = bucket.entry(way, place);
                let kept = keep(entry);
                self.entries[count] = kept.unwrap_or(entry);
                count += usize::from(is_finished & kept.is_some());
            }
        }
        &self.entries[..count]
    }
}

/// Entries that have been taken out of their buckets.
#[derive(Default)]
struct Moved {
    count: usize,
    /// The few that belong outside the buckets that were ready for them.
    unplaced: Vec<Entry>,
}

impl Moved {
    /// Puts entries into `ready`, the buckets from `offset` on in a table of `length`.
    #[inline(always)]
    fn place(&mut self, entries: &[Entry], ready: &mut [Bucket], offset: usize, length: usize) {
        for &entry in entries {
            let from_home =
                ready.get_mut(home(entry.key, length).wrapping_sub(offset)..).unwrap_or_default();
            if !from_home.iter_mut().any(|bucket| bucket.push(entry)) {
                self.unplaced.push(entry);
            }
        }
        self.count += entries.len();
    }

    fn and(mut self, mut other: Self) -> Self {
        self.count += other.count;
        self.unplaced.append(&mut other.unplaced);
        self
    }

    fn finish(self, buckets: &mut [Bucket]) -> usize {
        for entry in self.unplaced {
            let (before, from_home) = buckets.split_at_mut(home(entry.key, buckets.len()));
            let is_placed = from_home.iter_mut().chain(before).any(|bucket| bucket.push(entry));
            debug_assert!(is_placed);
        }
        self.count
    }
}
