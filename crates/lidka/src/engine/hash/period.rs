//! Finds a stride that fits an array of metapixels, or of other units with a common clock.
//!
//! Strides that are powers of two meet such a unit in every phase of the odd part of its period, which
//! is 23 for OTCA metapixels. With that factor in the stride, the upper levels see few phases. Ships
//! repeat on the quadtree only at powers of two, so this is only for patterns that do not spread.

use std::time::Duration;

use num_bigint::BigUint;
use web_time::Instant;

use super::HashLife;
use crate::engine::{Engine, EngineKind, Resources, RunError, Setup};
use crate::kernel::Kernel;
use crate::pattern::{Pattern, Rect};

/// The side of the sample, as a power of two.
const SAMPLE_LEVEL: u32 = 10;
/// The sample is compared with itself after this many generations times each odd number up to the second.
const LAGS: (u32, u32) = (8, 31);
/// The odd factor is multiplied by two until it has this many bits. Shorter steps stay powers of two,
/// which measured best for the ships inside a metapixel.
pub(super) const UNIT_BITS: u32 = 14;

/// Whether a pattern is mostly copies of a few parts.
pub(super) fn is_repetitive(pattern: &Pattern) -> bool {
    let blocks = pattern.tree().block_count();
    blocks > 1e4 && (pattern.memory() as f64) < 64.0 * blocks
}

/// A pattern as it was loaded, kept until the run proves long enough to be worth the search.
pub(super) struct Search {
    pub pattern: Pattern,
    pub resources: Resources,
}

impl Search {
    /// The shortest stride that fits the pattern, which by `generation` has these bounds.
    pub fn unit(self, kernel: &Kernel, generation: &BigUint, bounds: &Rect) -> Option<u32> {
        let (before, age) = (self.pattern.bounds()?, generation - self.pattern.generation());
        let has_spread =
            &bounds.width + &bounds.height > before.width + before.height + age / 16_u8;
        if has_spread || self.pattern.rule().grid().is_bounded() || !is_repetitive(&self.pattern) {
            return None;
        }
        let odd = self.odd_part_of_period(kernel).ok().filter(|&odd| odd > 1)?;
        Some(odd << (UNIT_BITS - 1 - odd.ilog2()))
    }

    /// The lag after which the fullest part of the pattern is by far the most like itself, or 1.
    fn odd_part_of_period(self, kernel: &Kernel) -> Result<u32, RunError> {
        let sample = self.pattern.tree().fullest_part(SAMPLE_LEVEL);
        let (pattern, resources) = (&self.pattern.with_tree(sample), self.resources);
        let mut engine =
            HashLife::start(&Setup { kind: EngineKind::Hash, pattern, kernel, resources })?;
        let mut differences = Vec::new();
        for odd in (1..=LAGS.1).step_by(2) {
            let target = pattern.generation() + LAGS.0 * odd;
            while engine.generation < target {
                engine.run_until(&target, Instant::now() + Duration::from_secs(1), false)?;
            }
            let changed = pattern.symmetric_difference(&pattern.with_tree(engine.cells()));
            differences.push((changed.population(), odd));
        }
        let (least, odd) = differences.iter().min().expect("there are lags");
        Ok(if least * 4_u8 < differences[0].0 { *odd } else { 1 })
    }
}
