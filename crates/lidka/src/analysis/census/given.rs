//! What a census keeps of a user's own patterns, which no id could make again.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::CensusError;
use super::classified::MOST_CELLS;
use crate::analysis::cells::Cells;
use crate::analysis::stepper::Stepper;
use crate::format::Format;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The number of the first pattern.
pub(super) const FIRST: u64 = 1;
pub(super) const LONGEST_SIDE: u64 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct GivenPatterns {
    /// The sum of every pattern's [`checksum`], by which a resumed search knows its input again.
    pub checksum: u32,
    /// The samples and records, by id.
    rle: BTreeMap<String, String>,
}

impl GivenPatterns {
    pub fn pattern(&self, id: &str) -> Option<Pattern> {
        self.rle.get(id)?.parse().ok()
    }

    pub fn keep(&mut self, id: &str, cells: &Cells, rule: &Rule) {
        self.rle.entry(id.into()).or_insert_with(|| rle(&cells.to_pattern(rule)));
    }

    pub fn keep_only(&mut self, ids: BTreeSet<&String>) {
        self.rle.retain(|id, _| ids.contains(id));
    }

    pub fn add(&mut self, other: &Self) {
        self.checksum = self.checksum.wrapping_add(other.checksum);
        self.rle.extend(other.rle.clone());
    }

    /// False if `part` certainly has other patterns under the same ids.
    pub fn may_hold(&self, part: &Self, is_same_size: bool) -> bool {
        (!is_same_size || self.checksum == part.checksum)
            && part.rle.iter().all(|(id, rle)| self.rle.get(id).is_none_or(|own| own == rle))
    }
}

/// The RLE of a pattern whose place does not matter.
pub(super) fn rle(pattern: &Pattern) -> String {
    let text = Format::Rle.text(pattern).unwrap_or_default();
    text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect()
}

/// A pattern as a soup: cropped to its box, at a generation in which the background is dead.
pub(super) fn cells(
    pattern: &Pattern,
    number: u64,
    stepper: &Stepper,
) -> Result<Cells, CensusError> {
    let rule = stepper.kernel.rule();
    if pattern.rule() != rule {
        let (found, expected) = (pattern.rule().to_string(), rule.to_string());
        return Err(CensusError::OtherRule { number, found, expected });
    }
    let Some(bounds) = pattern.bounds() else { return Ok(Cells::default()) };
    let side = bounds.width.max(bounds.height).to_u64();
    let is_small =
        side.is_some_and(|side| side <= LONGEST_SIDE) && pattern.population() <= MOST_CELLS.into();
    let even = || {
        let cells = Cells::of(&pattern.translated(-bounds.x, -bounds.y), &stepper.budget).ok()?;
        if stepper.period_unit == 1 || !pattern.generation().bit(0) {
            return Some(cells);
        }
        let mut evolution = stepper.start(cells, 1);
        evolution.step().ok().map(|()| evolution.cells.cropped())
    };
    is_small.then(even).flatten().ok_or(CensusError::LargePattern(number))
}

/// A digest of a pattern's number and its cells, in reading order.
pub(super) fn checksum(number: u64, cells: &Cells) -> u32 {
    let is_two_state = cells.0.iter().all(|row| row.plane == 0);
    let state = |at| if is_two_state { 1 } else { cells.state(at).into() };
    let mut listed: Vec<_> =
        cells.positions().map(|at| [at[1] as u32, at[0] as u32, state(at)]).collect();
    listed.sort_unstable();
    let bytes = Vec::from_iter(listed.as_flattened().iter().flat_map(|word| word.to_le_bytes()));
    let digest = Sha256::new_with_prefix(number.to_le_bytes()).chain_update(bytes).finalize();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}
