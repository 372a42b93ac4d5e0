//! How any number of generations becomes one descent.
//!
//! A square of side 2^k can see its centre up to 2^(k-2) generations ahead, in two halves. Whatever
//! the number n, a level is asked only for its full step, for n modulo that step, or for no step.
//! A multiple of a *unit* that [fits the pattern's period](super::period) is instead cut into equal halves,
//! down to that unit.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::node::Tag;
use crate::kernel::window::Span;

/// Each set bit of a step takes a tag, so one descent has no more than this many.
pub(super) const MAX_STEP_BITS: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Full,
    /// What is left of the whole step after all the full ones that fit.
    Partial,
    /// The centre as it is.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    /// A square's centre after a step.
    Future,
    /// The same for a square in two layers.
    LayeredFuture,
    /// Which way a square drifts.
    Drift,
}

/// What is asked about a batch of squares.
#[derive(Clone, Copy, Debug)]
pub(super) struct Question {
    pub level: u32,
    pub topic: Topic,
    pub step: Step,
}

/// The tags that have been given to partial steps, by their length and whether they start odd.
#[derive(Default)]
pub(super) struct PartialTags(FxHashMap<(BigUint, bool), Tag>);

impl PartialTags {
    pub fn can_plan(&self) -> bool {
        self.0.len() + (MAX_STEP_BITS as usize) < Tag::PARTIAL_STEPS.len()
    }

    fn tag(&mut self, generations: BigUint, starts_odd: bool) -> Tag {
        let next = Tag::PARTIAL_STEPS.start + self.0.len();
        *self.0.entry((generations, starts_odd)).or_insert_with(|| Tag::numbered(next))
    }
}

pub(super) struct Plan {
    /// The level of a square of four leaves.
    pub base_level: u32,
    /// By level: the partial step's tag, and its two halves.
    partial: Vec<(Tag, [Step; 2])>,
    partial_span: Span,
}

impl Plan {
    /// Full steps always start from an even generation, so only a single one may start odd.
    pub fn new(
        generations: &BigUint,
        starts_odd: bool,
        unit: Option<u32>,
        base_level: u32,
        top_level: u32,
        tags: &mut PartialTags,
    ) -> Self {
        let mut left = generations.clone();
        let mut tag = tags.tag(left.clone(), starts_odd);
        let mut partial = vec![(tag, [Step::None; 2]); top_level as usize + 1];
        let rest = |left: &BigUint| if left.is_zero() { Step::None } else { Step::Partial };
        for level in (base_level + 1..=top_level).rev() {
            let half_step_bit = u64::from(level - 3);
            if !left.bit(half_step_bit) {
                partial[level as usize] = (tag, [rest(&left), Step::None]);
                continue;
            }
            let halves = if unit.is_some_and(|unit| (&left % (2 * unit)).is_zero()) {
                left >>= 1;
                [Step::Partial; 2]
            } else {
                left.set_bit(half_step_bit, false);
                [Step::Full, rest(&left)]
            };
            partial[level as usize] = (tag, halves);
            tag = tags.tag(left.clone(), starts_odd);
        }
        partial[base_level as usize].0 = tag;
        let partial_span =
            Span { generations: left.to_u32().expect("a leaf's step is short"), starts_odd };
        Self { base_level, partial, partial_span }
    }

    /// For questions about full steps alone.
    pub fn of_full_steps(base_level: u32) -> Self {
        let partial_span = Span { generations: 0, starts_odd: false };
        Self { base_level, partial: Vec::new(), partial_span }
    }

    #[inline(always)]
    pub fn tag(&self, Question { level, topic, step }: Question) -> Tag {
        let tag = if step == Step::Full { Tag::FULL_STEP } else { self.partial[level as usize].0 };
        match topic {
            Topic::Future => tag,
            Topic::LayeredFuture => tag.layered(),
            Topic::Drift => Tag::DRIFT,
        }
    }

    /// The two questions, a level down, whose steps add up to this one's.
    #[inline(always)]
    pub fn halves(&self, Question { level, topic, step }: Question) -> [Question; 2] {
        let [first, second] =
            if step == Step::Partial { self.partial[level as usize].1 } else { [step; 2] };
        [
            Question { level: level - 1, topic, step: first },
            Question { level: level - 1, topic, step: second },
        ]
    }

    /// What a step means at the base level.
    #[inline(always)]
    pub fn span(&self, step: Step) -> Span {
        match step {
            Step::Full => Span { generations: 1 << (self.base_level - 2), starts_odd: false },
            Step::Partial => self.partial_span,
            Step::None => Span { generations: 0, starts_odd: false },
        }
    }
}
