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
/// The sample is compared with itself after `LAG_UNIT * n` generations, for each odd n up to
/// `LARGEST_ODD_FACTOR`.
const LAG_UNIT: u32 = 8;
const LARGEST_ODD_FACTOR: u32 = 31;
/// The odd factor is multiplied by two until it has this many bits. Shorter steps stay powers of two,
/// which measured best for the ships inside a metapixel.
pub(super) const UNIT_BITS: u32 = 14;

/// Whether a pattern is mostly copies of a few parts.
pub(super) fn is_repetitive(pattern: &Pattern) -> bool {
    let blocks = pattern.tree().block_count();
    blocks > 1e4 && (pattern.memory() as f64) < 64.0 * blocks
}

/// What is kept of a repetitive pattern until the run proves long enough to look for its period.
pub(super) struct PeriodSample {
    part: Pattern,
    bounds: Rect,
}

impl PeriodSample {
    pub fn of(pattern: &Pattern) -> Option<Self> {
        (!pattern.rule().grid().is_bounded() && is_repetitive(pattern)).then_some(())?;
        let part = pattern.with_tree(pattern.tree().fullest_part(SAMPLE_LEVEL));
        Some(Self { part, bounds: pattern.bounds()? })
    }

    /// The shortest stride that fits the pattern, which by `generation` has these bounds.
    pub fn unit(
        self,
        (generation, bounds): (&BigUint, Rect),
        kernel: &Kernel,
        resources: Resources,
    ) -> Option<u32> {
        let allowed = &self.bounds.width + &self.bounds.height;
        if bounds.width + bounds.height > allowed + (generation - self.part.generation()) / 16_u8 {
            return None;
        }
        let odd = self.odd_part_of_period(kernel, resources).ok().filter(|&odd| odd > 1)?;
        Some(odd << (UNIT_BITS - 1 - odd.ilog2()))
    }

    /// The lag after which the sample is by far the most like itself, or 1.
    fn odd_part_of_period(&self, kernel: &Kernel, resources: Resources) -> Result<u32, RunError> {
        let pattern = &self.part;
        let mut engine =
            HashLife::start(&Setup { kind: EngineKind::Hash, pattern, kernel, resources })?;
        let mut differences = Vec::new();
        for odd in (1..=LARGEST_ODD_FACTOR).step_by(2) {
            let target = pattern.generation() + LAG_UNIT * odd;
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
