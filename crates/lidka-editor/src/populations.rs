//! What is known of a run's population, and what is worth counting next.
//!
//! A jump skips the generations on its way, so the graph gets them from a second run that the
//! runner makes in its idle time. That run counts every generation while it looks set to finish
//! soon, and otherwise takes evenly spaced samples.

use std::time::Duration;

use lidka::BigUint;

/// Four megabytes, which a frame can scan in under a millisecond.
const MOST_EXACT_GENERATIONS: usize = 1 << 20;
/// A run of at most this many cells, summed over its generations, is counted on any machine.
const MOST_CELLS_IN_A_SMALL_RUN: u32 = 1 << 23;
/// Every generation is counted for this long in any case, since most runs peak early.
const LEAST_EXACT_TIME: Duration = Duration::from_millis(500);
/// Counting goes on if, at its rate so far, it will take no longer than this in all.
const MOST_EXACT_TIME: Duration = Duration::from_secs(10);
/// A sampled run gets between 2^7 and 2^8 samples.
const SAMPLES_LOG2: u64 = 7;
/// When there are more samples than this, half or more are dropped.
const MOST_SAMPLES: usize = 4096;

/// A generation and its population.
pub(crate) type Sample = (BigUint, BigUint);

/// The generations `first`, `first + stride` and so on, up to `last`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Generations {
    pub first: BigUint,
    pub stride: BigUint,
    pub last: BigUint,
}

#[derive(Clone, Debug)]
pub(crate) struct Populations {
    /// The generation at which the run began.
    pub first: BigUint,
    /// The population of every generation from `first` on, without a gap.
    pub exact: Vec<u32>,
    /// Some later generations, in order.
    samples: Vec<Sample>,
    /// The time spent on counting since it last caught up, and the generations counted in that time.
    effort: (Duration, usize),
    has_failed: bool,
}

impl Populations {
    pub fn starting_at(first: BigUint) -> Self {
        let (exact, samples, effort) = Default::default();
        Self { first, exact, samples, effort, has_failed: false }
    }

    /// Starts a new run at `generation`, after an edit. What led up to it stays if it has no gaps,
    /// since those could no longer be filled.
    pub fn branch_at(&mut self, generation: &BigUint) {
        let mut exact = std::mem::take(&mut self.exact);
        *self = match self.index_of(generation).filter(|&index| index <= exact.len()) {
            Some(index) => {
                exact.truncate(index);
                Self { exact, ..Self::starting_at(self.first.clone()) }
            }
            None => Self::starting_at(generation.clone()),
        };
    }

    /// Where a generation is, or would be, in `exact`.
    pub fn index_of(&self, generation: &BigUint) -> Option<usize> {
        (generation - &self.first).try_into().ok()
    }

    /// The first generation that `exact` lacks.
    pub fn exact_end(&self) -> BigUint {
        &self.first + self.exact.len()
    }

    /// The samples from after the end of `exact` up to a generation, inclusive.
    pub fn samples_up_to(&self, last: &BigUint) -> &[Sample] {
        &self.samples[..self.samples.partition_point(|(generation, _)| generation <= last)]
    }

    /// Notes some samples, while generation `present` is on show.
    pub fn add(&mut self, samples: Vec<Sample>, present: &BigUint) {
        let mut end = self.exact_end();
        // Says whether `exact` has a sample's generation, after appending it if it is the next.
        let mut absorb = |(generation, population): &Sample| {
            if *generation == end
                && self.exact.len() < MOST_EXACT_GENERATIONS
                && let Ok(population) = population.try_into()
            {
                self.exact.push(population);
                end += 1_u8;
            }
            *generation < end
        };
        for sample in samples.into_iter().filter(|sample| !absorb(sample)) {
            if let Err(index) = self.samples.binary_search_by(|(other, _)| other.cmp(&sample.0)) {
                self.samples.insert(index, sample);
            }
        }
        self.samples.retain(|sample| !absorb(sample));
        if end > *present {
            self.effort = Default::default();
        }
        if self.samples.len() > MOST_SAMPLES {
            self.thin_out(present);
        }
    }

    /// Cuts the run into up to 1,024 parts, and keeps the lowest and the highest sample of each.
    fn thin_out(&mut self, present: &BigUint) {
        let shift = (present - &self.first).bits().saturating_sub(10);
        let part_of = |(generation, _): &Sample| (generation - &self.first) >> shift;
        let (samples, mut kept) = (self.samples_up_to(present), Vec::new());
        for part in samples.chunk_by(|a, b| part_of(a) == part_of(b)) {
            let places = extremes(part.iter().map(|(_, population)| population));
            kept.extend(places.map(|place| part[place].clone()));
        }
        kept.extend(samples.last().cloned());
        kept.dedup();
        self.samples = kept;
    }

    /// Notes that counting some consecutive generations took this long.
    pub fn note_effort(&mut self, time: Duration, generations: usize) {
        self.effort = (self.effort.0 + time, self.effort.1 + generations);
    }

    /// Stops all counting. The run is then known only from what was on show.
    pub fn note_failure(&mut self) {
        self.has_failed = true;
    }

    /// Whether the generations that `exact` lacks up to `present` are worth counting one by one.
    pub fn can_afford_every_generation(&self, present: &BigUint) -> bool {
        let (time, counted) = self.effort;
        let end = self.exact_end();
        let left = present - end.clone().min(present.clone());
        let (length, population) =
            (left + counted, self.exact.last().map_or(1, |&last| last.max(1)));
        let is_small = &length * population <= MOST_CELLS_IN_A_SMALL_RUN.into();
        let is_quick =
            length * time.as_micros() <= BigUint::from(counted) * MOST_EXACT_TIME.as_micros();
        // A sample at `end` is one that `exact` could not take, as when its population is past `u32`.
        let can_extend =
            self.exact.len() < MOST_EXACT_GENERATIONS && self.samples_up_to(&end).is_empty();
        can_extend && !self.has_failed && (is_small || time < LEAST_EXACT_TIME || is_quick)
    }

    /// The distance between the generations that should be known, up to `present`.
    pub fn stride(&self, present: &BigUint) -> BigUint {
        if self.can_afford_every_generation(present) {
            return BigUint::ONE;
        }
        BigUint::ONE << (present - &self.first).bits().saturating_sub(SAMPLES_LOG2 + 1)
    }

    /// The generations to count next, if a graph up to `present` lacks any.
    pub fn missing(&self, present: &BigUint) -> Option<Generations> {
        let (end, stride) = (self.exact_end(), self.stride(present));
        if end > *present || self.has_failed {
            return None;
        } else if self.can_afford_every_generation(present) {
            return Some(Generations { first: end, stride, last: present.clone() });
        }
        let starts = std::iter::successors(Some(self.first.clone()), |at| Some(at + &stride));
        let is_gap = |start: &BigUint| {
            let latest = self.samples_up_to(&(start + &stride - 1_u8)).last();
            *start >= end && latest.is_none_or(|(generation, _)| generation < start)
        };
        let mut gaps = starts.take_while(|start| start < present).filter(is_gap);
        let first = gaps.next()?;
        let last = gaps.last().unwrap_or_else(|| first.clone());
        Some(Generations { first, stride, last })
    }
}

/// The places of the first lowest and the first highest value, the earlier of the two first.
pub(crate) fn extremes<T: Ord>(values: impl Iterator<Item = T> + Clone) -> [usize; 2] {
    let places = values.enumerate();
    let lowest = places.clone().min_by(|a, b| a.1.cmp(&b.1));
    let highest = places.min_by(|a, b| b.1.cmp(&a.1));
    let [lowest, highest] = [lowest, highest].map(|found| found.map_or(0, |(place, _)| place));
    [lowest.min(highest), lowest.max(highest)]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stride for a run of some length, if its first thousand generations took this long.
    fn stride(length: u64, milliseconds: u64) -> u64 {
        let (mut populations, present) = (Populations::starting_at(BigUint::ZERO), length.into());
        populations.note_effort(Duration::from_millis(milliseconds), 1000);
        populations.add((0..1000_u32).map(|at| (at.into(), 1000_u32.into())).collect(), &present);
        populations.missing(&present).unwrap().stride.try_into().unwrap()
    }

    #[test]
    fn every_generation_is_counted_only_while_that_will_soon_be_done() {
        assert_eq!(stride(1 << 40, 400), 1);
        assert_eq!(stride(1 << 40, 600), 1 << 33);
        assert_eq!(stride(9000, 1000), 1);
        assert_eq!(stride(11_000, 1000), 64);
    }

    #[test]
    fn a_small_run_is_counted_exactly_however_slow_the_machine() {
        assert_eq!(stride(8000, 60_000), 1);
    }

    #[test]
    fn a_long_sampled_run_keeps_its_start_and_its_peak_in_bounded_memory() {
        let mut populations = Populations::starting_at(BigUint::ZERO);
        for step in 0..50_000_u32 {
            let (generation, population) = (step * 64, if step == 777 { 999 } else { step % 9 });
            populations.add(vec![(generation.into(), population.into())], &generation.into());
        }
        assert!(populations.samples.len() <= MOST_SAMPLES);
        assert_eq!(populations.exact, [0]);
        assert!(populations.samples.contains(&((777 * 64_u32).into(), 999_u32.into())));
    }
}
