//! Sets of a field's patches, one bit each.

use super::{PATCHES, SIDE};
use crate::pattern::block::set_bits;

/// The column and row of a patch.
pub(crate) type Patch = (usize, usize);

#[derive(Clone)]
pub(crate) struct Patches {
    /// The columns that may have a member, so that the others need never be read.
    pub(super) used: u64,
    pub(super) columns: [u64; PATCHES],
}

impl Default for Patches {
    fn default() -> Self {
        Self { used: 0, columns: [0; PATCHES] }
    }
}

impl PartialEq for Patches {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        set_bits(self.used | other.used).all(|column| self.columns[column] == other.columns[column])
    }
}

impl Patches {
    /// The patches that hold any cell from `low` to `high`, as masks of columns and of rows.
    #[inline]
    pub fn covering(low: [i64; 2], high: [i64; 2]) -> [u64; 2] {
        [0, 1].map(|axis| {
            let (first, last) = (low[axis].max(0), high[axis].min((PATCHES * SIDE) as i64 - 1));
            if first > last {
                return 0;
            }
            u64::MAX << (first as usize / SIDE) & u64::MAX >> (PATCHES - 1 - last as usize / SIDE)
        })
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Patch> {
        set_bits(self.used)
            .flat_map(|column| set_bits(self.columns[column]).map(move |row| (column, row)))
    }

    #[inline]
    pub fn first(&self) -> Option<Patch> {
        self.iter().next()
    }

    #[inline]
    pub fn remove_first(&mut self) {
        if let Some((column, row)) = self.first() {
            self.columns[column] ^= 1 << row;
            self.used &= !(u64::from(self.columns[column] == 0) << column);
        }
    }

    #[inline]
    pub fn add(&mut self, [columns, rows]: [u64; 2]) {
        set_bits(columns).for_each(|column| self.columns[column] |= rows);
        self.used |= columns;
    }

    #[inline]
    pub fn remove(&mut self, other: &Self) {
        set_bits(other.used).for_each(|column| self.columns[column] &= !other.columns[column]);
    }

    #[inline]
    pub fn clear(&mut self) {
        set_bits(std::mem::take(&mut self.used)).for_each(|column| self.columns[column] = 0);
    }

    #[inline]
    pub fn meets(&self, [columns, rows]: [u64; 2]) -> bool {
        set_bits(columns & self.used).any(|column| self.columns[column] & rows != 0)
    }

    /// Adds every member of `ground` that a chain of its members joins to this set.
    #[inline]
    pub fn spread_over(&mut self, ground: &Self) {
        self.used |= ground.used;
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for column in set_bits(ground.used) {
                let [west, east] = [column.wrapping_sub(1), column + 1]
                    .map(|column| self.columns[column % PATCHES]);
                let reached = widened(west | self.columns[column] | east) & ground.columns[column];
                has_grown |= reached & !self.columns[column] != 0;
                self.columns[column] |= reached;
            }
        }
    }
}

/// Each set bit and the two beside it.
#[inline(always)]
pub(super) fn widened(bits: u64) -> u64 {
    bits << 1 | bits | bits >> 1
}
