//! Which soups a census holds.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};

use serde::{Deserialize, Serialize};

use super::CensusError;

/// For each root, its numbers as sorted ranges with gaps between them. No id occurs twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ranges(BTreeMap<String, Vec<Range<u64>>>);

impl Ranges {
    pub fn iter(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.0
            .iter()
            .flat_map(|(root, ranges)| ranges.iter().map(|range| (root.as_str(), range.clone())))
    }

    pub fn count(&self) -> u64 {
        self.iter().map(|(_, range)| range.end - range.start).sum()
    }

    /// Adds soups that are not here yet. Even an empty range records its root.
    pub fn add(&mut self, root: &str, range: Range<u64>) -> Result<(), CensusError> {
        self.check_free(root, &range)?;
        add_lengths(self.count(), [range.clone()])?;
        self.insert(root, range);
        Ok(())
    }

    fn insert(&mut self, root: &str, range: Range<u64>) {
        let ranges = self.0.entry(root.into()).or_default();
        if !range.is_empty() {
            ranges.insert(ranges.partition_point(|other| other.start < range.start), range);
        }
        ranges.dedup_by(|later, earlier| {
            let touches = earlier.end == later.start;
            earlier.end = if touches { later.end } else { earlier.end };
            touches
        });
    }

    /// Adds all of `other`, which may break the invariant if it comes from a file, or else nothing.
    pub fn add_all(&mut self, other: &Self) -> Result<(), CensusError> {
        let mut checked = Self::default();
        for (root, range) in other.iter() {
            self.check_free(root, &range).and(checked.check_free(root, &range))?;
            checked.insert(root, range);
        }
        add_lengths(self.count(), checked.iter().map(|(_, range)| range))?;
        other.0.keys().for_each(|root| self.insert(root, 0..0));
        checked.iter().for_each(|(root, range)| self.insert(root, range));
        Ok(())
    }

    pub fn check_free(&self, root: &str, range: &Range<u64>) -> Result<(), CensusError> {
        // Two roots can share an id only if one starts with the other.
        let shorter = root.char_indices().filter_map(|(end, _)| self.0.get_key_value(&root[..end]));
        let later = self.0.range::<str, _>((Bound::Included(root), Bound::Unbounded));
        let related = shorter.chain(later.take_while(|(other, _)| other.starts_with(root)));
        let mut held =
            related.flat_map(|(root, ranges)| ranges.iter().map(move |range| (root, range)));
        let shared = held.find_map(|(other_root, other)| {
            shared_id(root, range, other_root, other)
                .or_else(|| shared_id(other_root, other, root, range))
        });
        shared.map_or(Ok(()), |id| Err(CensusError::Overlap { id }))
    }

    pub fn missing(&self, root: &str, wanted: Range<u64>) -> Vec<Range<u64>> {
        let held = self.0.get(root).map_or(&[][..], Vec::as_slice);
        let starts = [0].into_iter().chain(held.iter().map(|range| range.end));
        let ends = held.iter().map(|range| range.start).chain([u64::MAX]);
        let gaps =
            starts.zip(ends).map(|(start, end)| start.max(wanted.start)..end.min(wanted.end));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.keys().all(|root| other.0.contains_key(root))
            && self.iter().all(|(root, range)| other.missing(root, range).is_empty())
    }
}

fn add_lengths(
    count: u64,
    ranges: impl IntoIterator<Item = Range<u64>>,
) -> Result<u64, CensusError> {
    let mut lengths = ranges.into_iter().map(|range| range.end.saturating_sub(range.start));
    lengths.try_fold(count, u64::checked_add).ok_or(CensusError::TooMany)
}

/// An id in both ranges, if `long_root` starts with `root`. Soup 10 of `a` is soup 0 of `a1`.
fn shared_id(
    root: &str,
    range: &Range<u64>,
    long_root: &str,
    other: &Range<u64>,
) -> Option<String> {
    let first_shared = |start: u128, end: u128| {
        let first = start.max(range.start.into());
        (first < end.min(range.end.into())).then(|| format!("{root}{first}"))
    };
    let (start, end) = (u128::from(other.start), u128::from(other.end));
    let digits = long_root.strip_prefix(root)?;
    if digits.is_empty() {
        return first_shared(start, end);
    }
    let lead: u64 = digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?;
    (1..=u64::MAX.ilog10()).find_map(|length| {
        let above = 10_u128.pow(length);
        let (base, least) = (u128::from(lead) * above, if length == 1 { 0 } else { above / 10 });
        first_shared(base + start.max(least), base + end.min(above))
    })
}
