//! When each cell of an oscillator changes, and so its own period.
//!
//! A cell repeats after d generations if it is as it was after the first d, and each of its changes
//! is followed by another d later. Its periods are closed under the greatest common divisor, so
//! the least is found by dividing the oscillator's by one prime at a time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::factors::prime_factors;
use crate::analysis::budget::{Budget, Limit};
use crate::analysis::cells::{Cells, Row};

/// So many changes take the memory of one row that is being worked on, with room for lists to double.
const CHANGES_PER_ITEM: usize = 10;

/// The bits of a row that differ from the generation before. It is packed, since there are many.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Change {
    bits: u64,
    /// The generation before.
    time: u32,
}

/// Every change so far.
#[derive(Default)]
pub(super) struct Changes {
    /// By strip, y and plane, earliest first.
    histories: FxHashMap<(i64, i64, u8), Vec<Change>>,
    count: usize,
}

impl Changes {
    pub fn add(&mut self, changed: &Cells, time: u32, budget: &Budget) -> Result<(), Limit> {
        self.count += changed.0.len();
        budget.check_room(self.count / CHANGES_PER_ITEM + self.histories.len())?;
        for &Row { strip, y, plane, bits } in &changed.0 {
            self.histories.entry((strip, y, plane)).or_default().push(Change { bits, time });
        }
        Ok(())
    }

    /// The cells of each period, from the changes over one `period` that started at `first`.
    pub fn cells_by_period(
        &self,
        first: &Cells,
        period: u64,
        budget: &Budget,
    ) -> Result<BTreeMap<u64, Cells>, Limit> {
        let primes = prime_factors(period, budget)?;
        let mut lists = Vec::from_iter(&self.histories);
        lists.sort_unstable_by_key(|&(key, _)| key);
        let (mut by_period, mut rotor) = (BTreeMap::<u64, Cells>::new(), Cells::default());
        for planes in lists.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)) {
            budget.check_time()?;
            let histories = || planes.iter().map(|&(_, history)| history);
            let changing = histories().flatten().fold(0, |all, change| all | change.bits);
            let mut classes = vec![(changing, period)];
            for &prime in &primes {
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
            let &(strip, y, _) = planes[0].0;
            let row = |bits| Row { strip, y, plane: 0, bits };
            rotor.0.push(row(changing));
            for (bits, own) in classes {
                by_period.entry(own).or_default().0.push(row(bits));
            }
        }
        let unchanged = |(at, live): (_, u64)| {
            (at, 0, rotor.planes_at(at).fold(live, |live, (_, changing)| live & !changing))
        };
        by_period.insert(1, Cells::from_words(first.live_words().map(unchanged)));
        by_period.retain(|_, cells| !cells.0.is_empty());
        Ok(by_period)
    }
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
