//! When each cell of an oscillator changes, and so its own period.
//!
//! A cell repeats after d generations if it is as it was after the first d, and each of its changes
//! is followed by another d later. Its periods are closed under the greatest common divisor, so
//! the least is found by dividing the oscillator's by one prime at a time.
//!
//! Over a whole period that is done a row at a time. If the changes cover only one lap, after which
//! the oscillator has turned, each cell's history is pieced together from those of the cells that
//! are carried to its place.

use std::collections::BTreeMap;
use std::iter::successors;

use rustc_hash::FxHashMap;

use super::factors::prime_factors;
use super::isometry::Isometry;
use crate::analysis::budget::{Budget, Limit};
use crate::analysis::cells::{Cells, Row, STRIP};
use crate::analysis::geometry::Point;
use crate::pattern::block::set_bits;

/// This many changes count as one item of the [`Budget`], which leaves room for their lists to
/// double.
const CHANGES_PER_ITEM: usize = 10;
/// This many cells of the rows that change count as one item. Few of those cells themselves change.
const CELLS_PER_ITEM: usize = 8;
/// The cells between two looks at the clock.
const CELLS_PER_CHECK: usize = 64;

/// The bits of a row that differ from the generation before. It is packed, since there are many.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Change {
    bits: u64,
    /// The generation before.
    time: u32,
}

/// The changes of one row, earliest first.
struct RowHistory {
    /// Its strip, y and plane.
    key: (i64, i64, u8),
    changes: Vec<Change>,
    /// The row that changed next after it last time, which is likely to again.
    successor: usize,
}

/// Every change so far.
#[derive(Default)]
pub(super) struct ChangeLog {
    histories: Vec<RowHistory>,
    indices: FxHashMap<(i64, i64, u8), usize>,
    latest: usize,
    count: usize,
}

impl ChangeLog {
    #[inline(always)]
    pub fn add(&mut self, changed: Row, time: u32) {
        let guess = self.histories.get(self.latest).map(|latest| latest.successor);
        let guess = guess.filter(|&index| self.histories[index].key == changed.key());
        self.latest = guess.unwrap_or_else(|| self.look_up(changed.key()));
        self.histories[self.latest].changes.push(Change { bits: changed.bits, time });
        self.count += 1;
    }

    #[inline(never)]
    fn look_up(&mut self, key: (i64, i64, u8)) -> usize {
        let index = *self.indices.entry(key).or_insert_with(|| {
            self.histories.push(RowHistory { key, changes: Vec::new(), successor: 0 });
            self.histories.len() - 1
        });
        self.histories[self.latest].successor = index;
        index
    }

    /// Confirms that the changes so far are within the memory cap.
    pub fn check_room(&self, budget: &Budget) -> Result<(), Limit> {
        budget.check_room(self.count / CHANGES_PER_ITEM + self.histories.len())
    }

    /// The cells of each period, from the changes since `first` over one `period`, or over one `lap`
    /// with its length.
    pub fn cells_by_period(
        &self,
        first: &Cells,
        period: u64,
        lap: Option<(Isometry, u64)>,
        budget: &Budget,
    ) -> Result<BTreeMap<u64, Cells>, Limit> {
        let primes = prime_factors(period, budget)?;
        let mut by_period = match lap {
            Some(lap) => self.rotor_by_cells(period, lap, &primes, budget)?,
            None => self.rotor_by_rows(period, &primes, budget)?,
        };
        let rotor = Cells::union(by_period.values());
        let unchanged = |(at, live): (_, u64)| {
            (at, 0, rotor.planes_at(at).fold(live, |live, (_, changing)| live & !changing))
        };
        by_period.insert(1, Cells::from_words(first.live_words().map(unchanged)));
        by_period.retain(|_, cells| !cells.0.is_empty());
        Ok(by_period)
    }

    fn rotor_by_cells(
        &self,
        period: u64,
        (lap, lap_time): (Isometry, u64),
        primes: &[u64],
        budget: &Budget,
    ) -> Result<BTreeMap<u64, Cells>, Limit> {
        budget.check_room(self.histories.len() * STRIP as usize / CELLS_PER_ITEM)?;
        let mut by_cell = FxHashMap::<(Point, u8), CellHistory>::default();
        for RowHistory { key: (strip, y, plane), changes, .. } in &self.histories {
            let ([left, y], mut seen) =
                (Row { strip: *strip, y: *y, plane: 0, bits: 0 }.start(), 0);
            for (index, change) in changes.iter().enumerate() {
                for x in set_bits(change.bits & !seen) {
                    let cell_history = CellHistory { changes: &changes[index..], bit: 1 << x };
                    by_cell.insert(([left + x as i64, y], *plane), cell_history);
                }
                seen |= change.bits;
            }
        }
        let planes = by_cell.keys().map(|&(_, plane)| plane + 1).max().unwrap_or(0);
        let laps = (period / lap_time) as usize;
        let (mut periods, mut pieces) = (FxHashMap::<Point, u64>::default(), Vec::new());
        for (index, &(cell, _)) in by_cell.keys().enumerate() {
            if index.is_multiple_of(CELLS_PER_CHECK) {
                budget.check_time()?;
            }
            if periods.contains_key(&cell) {
                continue;
            }
            // In each lap, the last of these has the history that the one before it had a lap earlier.
            let orbit = successors(Some(cell), |&at| Some(lap.of_point(at))).take(laps);
            pieces.clear();
            for plane in 0..planes {
                let cell_history = |at| by_cell.get(&(at, plane)).copied().unwrap_or_default();
                pieces.extend(orbit.clone().map(cell_history));
            }
            pieces.reverse();
            let mut own = period;
            for &prime in primes {
                while own.is_multiple_of(prime)
                    && pieces.chunks(laps).all(|plane| repeats(plane, lap_time, own / prime))
                {
                    own /= prime;
                }
            }
            periods.extend(orbit.map(|at| (at, own)));
        }
        let mut words = BTreeMap::<u64, FxHashMap<Point, u64>>::new();
        for ([x, y], own) in periods {
            *words.entry(own).or_default().entry([x & !63, y]).or_default() |= 1 << (x & 63);
        }
        let cells = |words: FxHashMap<_, _>| {
            Cells::from_words(words.into_iter().map(|(at, bits)| (at, 0, bits)))
        };
        Ok(words.into_iter().map(|(own, words)| (own, cells(words))).collect())
    }

    fn rotor_by_rows(
        &self,
        period: u64,
        primes: &[u64],
        budget: &Budget,
    ) -> Result<BTreeMap<u64, Cells>, Limit> {
        let mut lists = Vec::from_iter(&self.histories);
        lists.sort_unstable_by_key(|history| history.key);
        let mut by_period = BTreeMap::<u64, Cells>::new();
        for planes in lists.chunk_by(|a, b| (a.key.0, a.key.1) == (b.key.0, b.key.1)) {
            budget.check_time()?;
            let histories = || planes.iter().map(|history| &history.changes);
            let changing = histories().flatten().fold(0, |all, change| all | change.bits);
            let mut classes = vec![(changing, period)];
            for &prime in primes {
                let (mut divisor, mut repeating) = (period, changing);
                while divisor.is_multiple_of(prime) && repeating != 0 {
                    divisor /= prime;
                    for history in histories() {
                        repeating = still_repeating(repeating, history, divisor, period);
                    }
                    let halves = |&(bits, own): &(u64, u64)| {
                        [(bits & !repeating, own), (bits & repeating, own / prime)]
                    };
                    classes =
                        classes.iter().flat_map(halves).filter(|class| class.0 != 0).collect();
                }
            }
            let (strip, y, _) = planes[0].key;
            for (bits, own) in classes {
                by_period.entry(own).or_default().0.push(Row { strip, y, plane: 0, bits });
            }
        }
        Ok(by_period)
    }
}

/// The history of one bit of one cell over a lap: its row's, from the cell's own first change.
#[derive(Clone, Copy, Default)]
struct CellHistory<'a> {
    changes: &'a [Change],
    bit: u64,
}

/// Whether the history that is made of these laps, each of `lap_time`, repeats after `lag` generations.
fn repeats(laps: &[CellHistory], lap_time: u64, lag: u64) -> bool {
    let (mut is_as_it_was, mut later, mut later_lap) = (true, CellHistory::default(), None);
    for (lap, cell_history) in (0..).zip(laps) {
        for change in
            cell_history.changes.iter().filter(|change| change.bits & cell_history.bit != 0)
        {
            let time = lap * lap_time + u64::from(change.time);
            is_as_it_was ^= time < lag;
            let (due_lap, due) = ((time + lag) / lap_time, ((time + lag) % lap_time) as u32);
            let passed = if later_lap.replace(due_lap) == Some(due_lap) {
                later.changes.iter().take_while(|other| other.time < due).count()
            } else {
                later = laps[due_lap as usize % laps.len()];
                later.changes.partition_point(|other| other.time < due)
            };
            later.changes = &later.changes[passed..];
            if !later.changes.first().is_some_and(|it| it.time == due && it.bits & later.bit != 0) {
                return false;
            }
        }
    }
    is_as_it_was
}

/// Those of some bits of a row that repeat after `lag` generations, which divides `period`.
fn still_repeating(mut bits: u64, history: &[Change], lag: u64, period: u64) -> u64 {
    let (start, rest) = history.split_at(history.partition_point(|it| u64::from(it.time) < lag));
    bits &= !start.iter().fold(0, |net, change| net ^ change.bits);
    // Each change is looked for `lag` later, where those that pass the period's end come round to its start.
    let ends = history.partition_point(|change| u64::from(change.time) + lag < period);
    for (changes, mut later) in [(&history[..ends], rest), (&history[ends..], start)] {
        for change in changes {
            if change.bits & bits != 0 {
                let due = ((u64::from(change.time) + lag) % period) as u32;
                later = &later[later.iter().take_while(|other| other.time < due).count()..];
                let matched = later.first().filter(|other| other.time == due);
                bits &= !change.bits | matched.map_or(0, |other| other.bits);
            }
        }
    }
    bits
}
