//! Sets of a field's patches, one bit each.

use super::{PATCHES, SIDE};
use crate::pattern::block::set_bits;

/// The column and row of a patch.
pub(crate) type Patch = (usize, usize);

#[derive(Clone)]
pub(crate) struct Patches {
    /// The rows that may have a member, so that the others need never be read.
    pub(super) used: u64,
    pub(super) rows: [u64; PATCHES],
}

impl Default for Patches {
    fn default() -> Self {
        Self { used: 0, rows: [0; PATCHES] }
    }
}

impl PartialEq for Patches {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        set_bits(self.used | other.used).all(|row| self.rows[row] == other.rows[row])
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
            .flat_map(|row| set_bits(self.rows[row]).map(move |column| (column, row)))
    }

    #[inline]
    pub fn first(&self) -> Option<Patch> {
        self.iter().next()
    }

    #[inline]
    pub fn remove_first(&mut self) {
        if let Some((column, row)) = self.first() {
            self.rows[row] ^= 1 << column;
            self.used &= !(u64::from(self.rows[row] == 0) << row);
        }
    }

    #[inline]
    pub fn add(&mut self, [columns, rows]: [u64; 2]) {
        set_bits(rows).for_each(|row| self.rows[row] |= columns);
        self.used |= rows;
    }

    #[inline]
    pub fn add_all(&mut self, other: &Self) {
        set_bits(other.used).for_each(|row| self.rows[row] |= other.rows[row]);
        self.used |= other.used;
    }

    #[inline]
    pub fn remove(&mut self, other: &Self) {
        set_bits(other.used).for_each(|row| self.rows[row] &= !other.rows[row]);
    }

    #[inline]
    pub fn clear(&mut self) {
        set_bits(std::mem::take(&mut self.used)).for_each(|row| self.rows[row] = 0);
    }

    #[inline]
    pub fn meets(&self, [columns, rows]: [u64; 2]) -> bool {
        set_bits(rows & self.used).any(|row| self.rows[row] & columns != 0)
    }

    /// Adds the members of `other` and all their neighbours.
    pub fn add_around(&mut self, other: &Self) {
        for row in set_bits(other.used).filter(|&row| other.rows[row] != 0) {
            self.add([widened(other.rows[row]), widened(1 << row)]);
        }
    }

    /// Adds every member of `ground` that a chain of its members joins to this set.
    #[inline]
    pub fn spread_over(&mut self, ground: &Self) {
        self.used |= ground.used;
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for row in set_bits(ground.used) {
                let [above, below] =
                    [row.wrapping_sub(1), row + 1].map(|row| self.rows[row % PATCHES]);
                let reached = widened(above | self.rows[row] | below) & ground.rows[row];
                has_grown |= reached & !self.rows[row] != 0;
                self.rows[row] |= reached;
            }
        }
    }
}

/// Each set bit and the two beside it.
#[inline(always)]
pub(super) fn widened(bits: u64) -> u64 {
    bits << 1 | bits | bits >> 1
}
