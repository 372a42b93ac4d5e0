//! Runs a compact pattern as a flat array of squares, without the levels above them.
//!
//! If a pattern's parts repeat but the whole does not, as in a collection of oscillators, every square
//! that holds the whole is new, and HashLife spends most of its time on answers that it never asks for
//! again. An array needs one look-up for each of its squares in each slice of time, and nothing else.
//! If the whole does repeat, the array shows that after one period, where the tree takes one for each level.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use web_time::Instant;

use super::array::{Array, MOST_SQUARES, overlapping};
use super::descent::{Descent, Task, frames, scratch};
use super::node::Id;
use super::plan::{Plan, Question, Step, Topic};
use super::store::Stop;
use super::{HashLife, Root};
use crate::engine::Engine;
use crate::pattern::Rect;
use crate::pattern::quadtree::Quadtree;

/// Rough costs, in look-ups that find their answer in the cache: a slice of time, and a new square.
const SLICE_COST: f64 = 20.0;
const NEW_SQUARE_COST: f64 = 40.0;
/// An array is used if it should cost less than this share of what the tree did. The estimate errs on
/// the high side, since the lower levels go on learning. `cargo xtask bench survey` peaks here.
const CLEAR_GAIN: f64 = 0.85;
/// A stride with fewer new squares is too short to judge by.
const FEWEST_SQUARES: usize = 2000;
/// The array then runs for this many times the stride. The tree has the next stride, twice as long as
/// its last, since it may yet find something that repeats.
const STRIDES_PER_FLAT_RUN: u32 = 16;
/// The array goes back into a tree after about this many look-ups, so that the run can be paused.
const LOOK_UPS_PER_CALL: usize = 1 << 17;
/// Positions are held in 64 bits.
pub(super) const HIGHEST_LEVEL: u32 = 60;

/// The generations for which the array is used.
pub(super) struct FlatRun {
    /// That of the array's squares. Four of them make a question.
    level: u32,
    end: BigUint,
    /// If the array grows past this, the tree would be faster.
    most_squares: usize,
    /// The first array and its generation, to be recognised if they come again.
    first: Option<(Array, BigUint)>,
}

impl HashLife {
    /// After a stride, starts a flat run if that would have been faster.
    pub(super) fn consider_flat_run(&mut self, stride: &BigUint) {
        let new_squares = self.new_squares.each_mut().map(|count| std::mem::take(count.get_mut()));
        if let Some(in_root) = new_squares.get(..=self.root.level as usize)
            && stride.count_ones() == 1
            && !self.is_layered
            && !self.kernel.rule().feels_edges()
        {
            let generation = self.generation.clone();
            self.flat_run = FlatRun::after_stride((stride, &generation), in_root, || self.bounds());
        }
    }

    /// Carries on the flat run for a while, if there is one and it can.
    pub(super) fn step_flat(&mut self, target: &BigUint, deadline: Instant) -> Option<()> {
        let mut run = self.flat_run.take()?;
        let has_round = (target.min(&run.end) - &self.generation).bits() > run.level.into();
        let fits = (run.level + 1..HIGHEST_LEVEL).contains(&self.root.level);
        (has_round && fits && !self.starts_odd()).then_some(())?;
        let mut array = Array::of(&self.store, self.root.layers[0], self.root.level, run.level)?;
        let task = Task {
            plan: &Plan::of_full_steps(self.leaves.level() + 1),
            kernel: &self.kernel,
            leaves: &*self.leaves,
            workers: &self.resources.workers,
            idle: 0.into(),
            new_squares: &[],
        };
        // If the store cannot grow, these generations are left to the tree, which can collect.
        let mut generation = self.generation.clone();
        let goes_on = self.store.with_room(Some(deadline), |session| {
            let descent = &mut Descent::new(&task, session);
            match run.advance(descent, (&mut array, &mut generation), target) {
                Err(Stop::Deadline) => Ok(true),
                outcome => outcome,
            }
        })?;
        let (id, level) = self.store.with_room(None, |mut session| {
            array.to_root(&mut session, run.level, Quadtree::MIN_LEVEL)
        })?;
        (self.root, self.generation) = (Root { layers: [id, Id::EMPTY], level }, generation);
        self.flat_run = goes_on.then_some(run);
        Some(())
    }
}

impl FlatRun {
    pub fn new(level: u32, end: BigUint, most_squares: usize) -> Self {
        Self { level, end, most_squares: most_squares.min(MOST_SQUARES), first: None }
    }

    /// The run that should best follow a stride which has just ended at `generation`, if any beats the
    /// tree. `new_squares` has the work that each level did in that stride.
    fn after_stride(
        (stride, generation): (&BigUint, &BigUint),
        new_squares: &[usize],
        bounds: impl FnOnce() -> Option<Rect>,
    ) -> Option<Self> {
        let (total, length) = (new_squares.iter().sum::<usize>(), stride.to_f64()?);
        let slices = |question_level: usize| length / (question_level as f64 - 2.0).exp2();
        let levels = new_squares.iter().enumerate().skip_while(|&(_, &count)| count == 0);
        // Where most slices were remembered whole, the tree is doing its job.
        if total < FEWEST_SQUARES
            || levels.clone().all(|(level, &new)| (new as f64) < slices(level))
        {
            return None;
        }
        let (bounds, mut below) = (bounds()?, 0);
        let sides = [bounds.width.to_f64()?, bounds.height.to_f64()?];
        let options = levels.filter_map(|(level, &new)| {
            below += new;
            let [across, down] = sides.map(|side| side / (level as f64 - 1.0).exp2() + 2.5);
            let saved = NEW_SQUARE_COST * (total - below) as f64 - SLICE_COST * slices(level);
            let gain = saved - across * down * slices(level);
            (across * down < MOST_SQUARES as f64).then_some((gain, level, saved / slices(level)))
        });
        let (gain, level, most_squares) = options.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let end = generation + stride * STRIDES_PER_FLAT_RUN;
        (gain > (1.0 - CLEAR_GAIN) * NEW_SQUARE_COST * total as f64)
            .then(|| Self::new(level as u32 - 1, end, most_squares as usize))
    }

    /// Runs some whole rounds toward `target`, and counts them in `generation`. Whatever stops it, the
    /// two still agree. Says whether the flat run may go on.
    ///
    /// A round is two slices, after which the squares are in line with the tree's again. It has as many
    /// generations as a square's side has cells.
    fn advance(
        &mut self,
        descent: &mut Descent,
        (array, generation): (&mut Array, &mut BigUint),
        target: &BigUint,
    ) -> Result<bool, Stop> {
        let question = Question { level: self.level + 1, topic: Topic::Future, step: Step::Full };
        let (mut frames, mut quads, mut ids) =
            (frames(question, descent.task.plan), Vec::new(), Vec::new());
        let (first, since) =
            &*self.first.get_or_insert_with(|| (array.clone(), generation.clone()));
        let rounds = ((target.min(&self.end) - &*generation) >> self.level).to_usize();
        let (rounds, mut look_ups) = (rounds.unwrap_or(usize::MAX), 0);
        for _ in 0..rounds {
            let halfway = overlapping(&array.ids, array.width, &mut quads);
            let centres = scratch(&mut ids, halfway.len());
            descent.ask(&mut frames, question, halfway, centres)?;
            let later = overlapping(centres, array.width + 1, &mut quads);
            let centres = scratch(&mut ids, later.len());
            descent.ask(&mut frames, question, later, centres)?;
            array.take_from(centres);
            *generation += 1_u64 << self.level;
            look_ups += 2 * later.len();
            if !(1..=self.most_squares).contains(&array.ids.len()) {
                return Ok(false);
            } else if array.width == first.width && array.ids == first.ids {
                let period = &*generation - since;
                skip_periods((array, generation), first, &period, target, self.level);
                return Ok(false);
            } else if look_ups > LOOK_UPS_PER_CALL {
                return Ok(true);
            }
        }
        Ok(*generation < self.end)
    }
}

/// Skips the whole periods before `target`, unless they would carry the array out of range.
fn skip_periods(
    (array, generation): (&mut Array, &mut BigUint),
    earlier: &Array,
    period: &BigUint,
    target: &BigUint,
    level: u32,
) {
    let periods = (target - &*generation) / period;
    let moved = [0, 1].map(|axis| match array.corner[axis] - earlier.corner[axis] {
        0 => Some(array.corner[axis]),
        shift => (periods.to_i64()?.checked_mul(shift)?.checked_add(array.corner[axis]))
            .filter(|place| place.unsigned_abs() < 1 << (HIGHEST_LEVEL - level)),
    });
    if let [Some(x), Some(y)] = moved {
        array.corner = [x, y];
        *generation += periods * period;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_chosen_only_where_the_upper_levels_never_repeat() {
        let level = |by_level: [usize; 6]| {
            let (stride, new_squares) = (BigUint::from(1_u32 << 20), [[0; 6], by_level].concat());
            let bounds = || Some(Rect::new(0, 0, 300_u32, 300_u32));
            FlatRun::after_stride((&stride, &stride), &new_squares, bounds).map(|run| run.level)
        };
        let (collection, one_period, chaos) = (
            [0, 1000, 3000, 30_000, 16_000, 8000],
            [900; 6],
            [4_000_000, 500_000, 90_000, 30_000, 16_000, 8000],
        );
        assert_eq!([collection, one_period, chaos].map(level), [Some(7), None, None]);
    }
}
