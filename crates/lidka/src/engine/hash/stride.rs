//! How far each descent goes.
//!
//! One descent could go all the way, but it would show no progress, and an interruption would leave
//! nothing to save. Each stride costs one more pass over the upper levels of the pattern, so strides
//! grow as fast as they can while each is likely to take a small share of the time.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::period::UNIT_BITS;
use super::plan::MAX_STEP_BITS;
use crate::pattern::Pattern;

/// A stride may always take this long.
const LEAST_TIME_ALLOWED: Duration = Duration::from_millis(750);
/// With this many blocks, a pass over the upper levels is so costly that a stride may be up to 16
/// times the last, instead of twice.
const LARGE_PATTERN: f64 = 1e4;
/// A stride that needs this many collections is forgetting what it will want again, at a cost that
/// grows exponentially with its length.
const TOO_MANY_COLLECTIONS: u32 = 32;

#[derive(Default)]
pub(super) struct Stride {
    length_log2: u64,
    /// Where the longest stride so far began, and its length. After another engine has had a turn,
    /// strides get back in step with it, or a periodic pattern would show no phase that is remembered.
    longest: Option<(BigUint, u64)>,
    /// Time and collections in the stride in progress.
    spent: Duration,
    collections: u32,
    spent_before: Duration,
    /// Generations a second in the last stride.
    pace: f64,
    /// Whether the pattern was large when it was loaded.
    pub is_wide: bool,
    /// What long strides are multiples of, if they are not powers of two.
    pub unit: Option<u32>,
}

impl Stride {
    /// Starts again with short strides, for another pattern.
    pub fn restart(&mut self, pattern: &Pattern, length_log2: u32) {
        let longest = self.longest.take().filter(|(start, _)| start < pattern.generation());
        let is_wide = pattern.tree().block_count() >= LARGE_PATTERN;
        *self = Self { length_log2: length_log2.into(), longest, is_wide, ..Self::default() };
    }

    /// The generations for the next descent.
    pub fn next(&self, generation: &BigUint, target: &BigUint) -> BigUint {
        let left = target - generation;
        if let Some(unit) = self.unit
            && let Some(doublings) = self.length_log2.checked_sub(u64::from(UNIT_BITS - 1))
            && let Some(most) =
                left.to_u64().and_then(|left| (left / u64::from(unit)).checked_ilog2())
        {
            return BigUint::from(unit) << doublings.min(most.into());
        }
        if left.bits() > self.length_log2 + 1 {
            let out_of_step = self.longest.as_ref().and_then(|(start, longest)| {
                (generation - start).trailing_zeros().filter(|zeros| zeros < longest)
            });
            return BigUint::from(1_u8) << self.length_log2.min(out_of_step.unwrap_or(u64::MAX));
        }
        let dropped =
            if left.count_ones() > MAX_STEP_BITS { left.bits() - MAX_STEP_BITS } else { 0 };
        left >> dropped << dropped
    }

    /// Whether the next stride could be a unit, and many more could follow.
    pub fn could_use_unit(&self, generation: &BigUint, target: &BigUint) -> bool {
        let bits = u64::from(UNIT_BITS);
        self.length_log2 + 1 >= bits && (target - generation).bits() > bits + 4
    }

    /// How far the stride in progress has probably got, at the pace of the last.
    pub fn generations_in_progress(&self) -> f64 {
        (self.pace * self.spent.as_secs_f64()).min((self.length_log2 as f64).exp2())
    }

    fn time_allowed(&self) -> Duration {
        LEAST_TIME_ALLOWED.max(self.spent_before / 4)
    }

    pub fn spend(&mut self, time: Duration) {
        self.spent += time;
    }

    /// Gives up a stride that has run far over its time for a shorter one. What it found is not lost.
    pub fn pause(&mut self, generations: &BigUint) {
        if self.spent > 2 * self.time_allowed() && generations.bits() > 7 {
            self.shorten(generations);
        }
    }

    /// Counts a collection, and says whether the stride is still worth finishing.
    pub fn survives_collection(&mut self) -> bool {
        self.collections += 1;
        self.collections < TOO_MANY_COLLECTIONS
    }

    /// Notes a stride from generation `start`, and chooses the length of the next.
    pub fn finish(&mut self, start: BigUint, generations: &BigUint) {
        let (time, collections) =
            (std::mem::take(&mut self.spent), std::mem::take(&mut self.collections));
        let length_log2 = generations.bits() - 1;
        self.spent_before += time;
        self.pace = generations.to_f64().unwrap_or(f64::MAX) / time.as_secs_f64();
        if length_log2 >= self.length_log2 {
            let room_in_time = self.time_allowed().div_duration_f64(time);
            let room_in_memory = f64::from(TOO_MANY_COLLECTIONS / 2) / f64::from(collections);
            let most_growth_log2 = if self.is_wide { 4 } else { 1 };
            self.length_log2 +=
                (room_in_time.min(room_in_memory).log2() as u64).min(most_growth_log2);
        }
        if generations.count_ones() == 1
            && self.longest.as_ref().is_none_or(|(_, longest)| length_log2 >= *longest)
        {
            self.longest = Some((start, length_log2));
        }
    }

    /// Makes strides shorter than one that was too much; false if it was as short as helps.
    pub fn shorten(&mut self, generations: &BigUint) -> bool {
        self.spent_before += std::mem::take(&mut self.spent);
        self.collections = 0;
        self.length_log2 = generations.bits().saturating_sub(4);
        generations.bits() > 4
    }
}
