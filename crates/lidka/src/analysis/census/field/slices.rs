//! Sets of a field's slices, one bit each.
//!
//! A slice is four rows of a column of patches: one lane of a vector. A pass works on these, so that
//! it can lay its patches at whatever height covers the changes, and needs a fifth fewer of them.

use std::ops::Range;

use super::patches::widened;
use super::{MARGIN, PASS, PATCHES, Patches, SIDE};
use crate::kernel::{Lanes, Vector};
use crate::pattern::block::set_bits;

/// The slices in a patch's height.
pub(super) const SLICES: usize = SIDE / PASS;
/// A word holds a band of this many patches of one column, from its bit 1. The bit at each end of
/// them stands for a slice of the next band, and is set only for a moment.
const BAND: usize = 10;
pub(super) const BANDS: usize = 8;
const LENGTH: usize = BAND * SLICES;
const INSIDE: u64 = ((1 << LENGTH) - 1) << 1;
/// The first band starts this many patches above the field, which puts a soup in the middle of one.
const SKIPPED: usize = 3;
/// The greatest bit at which a patch's slices can start.
pub(super) const LAST_START: u32 = (1 + (BAND - 1) * SLICES) as u32;

/// The slices of each band that lie in the field's margin.
const IN_MARGIN: [u64; BANDS] = {
    let (mut bands, mut patch) = ([0; BANDS], 0);
    while patch < BANDS * BAND {
        if patch < SKIPPED || patch >= SKIPPED + PATCHES || MARGIN >> (patch - SKIPPED) & 1 == 1 {
            bands[patch / BAND] |= ((1 << SLICES) - 1) << (1 + patch % BAND * SLICES);
        }
        patch += 1;
    }
    bands
};

/// How many slices lie above the one that a bit of a band stands for.
#[inline(always)]
pub(super) fn height(band: usize, bit: usize) -> usize {
    (band * LENGTH + bit).wrapping_sub(1 + SKIPPED * SLICES)
}

#[derive(Clone)]
pub(crate) struct Slices {
    /// The bands that may have a member, and for each the columns, so that no others need be read.
    pub(super) bands: u64,
    pub(super) columns: [u64; BANDS],
    pub(super) words: [[u64; PATCHES]; BANDS],
}

impl Default for Slices {
    fn default() -> Self {
        Self { bands: 0, columns: [0; BANDS], words: [[0; PATCHES]; BANDS] }
    }
}

impl Slices {
    /// Shows `visit` the band, the column and the bits of each word that may have a member.
    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize, usize, u64)) {
        for band in set_bits(self.bands).map(|band| band % BANDS) {
            set_bits(self.columns[band])
                .for_each(|column| visit(band, column, self.words[band][column]));
        }
    }

    /// The columns that may have a member.
    #[inline(always)]
    pub fn all_columns(&self) -> u64 {
        self.columns.iter().fold(0, |all, columns| all | columns)
    }

    /// A digest that is the same for equal sets.
    #[inline]
    pub fn digest(&self) -> u64 {
        let mut digest = 0_u64;
        self.for_each(|_, column, word| {
            digest = digest.wrapping_add(word.rotate_left(column as u32))
        });
        digest
    }

    /// Forgets the columns that have lost all their members.
    #[inline]
    pub fn drop_empty_columns(&mut self) {
        for band in set_bits(self.bands).map(|band| band % BANDS) {
            for column in set_bits(self.columns[band]) {
                self.columns[band] ^= u64::from(self.words[band][column] == 0) << column;
            }
        }
    }

    /// Whether a member lies in the field's margin.
    #[inline(always)]
    pub fn meets_margin(&self) -> bool {
        let outer_bands = const { !0 << ((PATCHES + SKIPPED - 2) / BAND) | 1 };
        let mut meets = self.all_columns() & MARGIN != 0;
        if self.bands & outer_bands != 0 {
            self.for_each(|band, _, word| meets |= word & IN_MARGIN[band] != 0);
        }
        meets
    }

    pub fn clear(&mut self) {
        for band in set_bits(std::mem::take(&mut self.bands)) {
            set_bits(std::mem::take(&mut self.columns[band]))
                .for_each(|column| self.words[band][column] = 0);
        }
    }

    /// Adds slices to a word and those beside it, given from west to east. They may reach one past
    /// either end of the band, and are not found until [`Slices::tidy`] has been through the band.
    #[inline(always)]
    pub fn add_across(&mut self, middle: usize, words: [u64; 3]) {
        for (index, word) in words.into_iter().enumerate() {
            // An index that wraps needs no check, and keeps the compiler from merging these into one
            // wide store, which the next load of any of them would have to wait for.
            self.words.as_flattened_mut()[(middle + index).wrapping_sub(1) % (BANDS * PATCHES)] |=
                word;
        }
    }

    /// Finds the columns with members again, given that none is more than one from those that had.
    #[inline(always)]
    pub fn tidy<V: Vector>(&mut self) {
        /// Two vectors' worth of columns, outside which few soups stir.
        const MIDDLE: Range<usize> = PATCHES / 2 - 8..PATCHES / 2 + 8;
        for band in set_bits(self.bands).map(|band| band % BANDS) {
            let (columns, all) = if widened(self.columns[band]) & !(0xffff << MIDDLE.start) == 0 {
                survey::<V>(&self.words[band], MIDDLE)
            } else {
                survey::<V>(&self.words[band], 0..PATCHES)
            };
            self.columns[band] = columns;
            self.bands &= !(u64::from(columns == 0) << band);
            if all.and(V::splat(!INSIDE)).any() {
                self.move_past_ends(band);
            }
        }
    }

    /// Moves the slices that reach past the ends of a band to the bands that they belong in.
    fn move_past_ends(&mut self, band: usize) {
        for column in set_bits(self.columns[band]) {
            let word = self.words[band][column];
            self.words[band][column] = word & INSIDE;
            for (band, word) in
                [(band + BANDS - 1, (word & 1) << LENGTH), (band + 1, word >> LENGTH & 0b10)]
            {
                let (band, is_any) = (band % BANDS, u64::from(word != 0));
                self.words[band][column] |= word;
                self.columns[band] |= is_any << column;
                self.bands |= is_any << band;
            }
        }
    }

    /// Adds the members of `other` and all their neighbours.
    pub fn add_around(&mut self, other: &Self) {
        other.for_each(|band, column, word| {
            self.add_across(band * PATCHES + column, [widened(word); 3]);
            self.columns[band] |= widened(u64::from(word != 0) << column);
        });
        self.bands |= other.bands;
        set_bits(other.bands).for_each(|band| self.move_past_ends(band));
    }

    /// Makes the slices that hold rows `top` to `bottom` of some columns members, or not.
    pub fn set(&mut self, columns: u64, top: usize, bottom: usize, is_member: bool) {
        for (band, bits) in bands_between(top, bottom) {
            for column in set_bits(columns) {
                let word = &mut self.words[band][column];
                *word = if is_member { *word | bits } else { *word & !bits };
            }
            self.columns[band] |= columns;
            self.bands |= 1 << band;
        }
    }

    /// Whether a member lies in a rectangle of patches, given as masks of its columns and its rows.
    #[inline]
    pub fn meets(&self, [columns, rows]: [u64; 2]) -> bool {
        let Some(last) = rows.checked_ilog2() else { return false };
        bands_between(rows.trailing_zeros() as usize * SIDE, last as usize * SIDE + SIDE - 1).any(
            |(band, bits)| {
                set_bits(columns & self.columns[band])
                    .any(|column| self.words[band][column] & bits != 0)
            },
        )
    }

    /// Adds to `patches` each that holds a member.
    #[inline]
    pub fn add_to(&self, patches: &mut Patches) {
        // The lowest bit of each of the ten patches.
        const LOWEST: u64 = ((1 << LENGTH) - 1) / ((1 << SLICES) - 1);
        self.for_each(|band, column, word| {
            let pairs = word >> 1 | word >> 2;
            let any = (pairs | pairs >> 2 | pairs >> 4) & LOWEST;
            // The multiplication gathers five bits that lie six apart.
            let gathered = |bits: u64| ((bits & 0x3fff_ffff) * 0x0010_8421) >> 20 & 0x1f;
            // No member lies outside the field, so the rotation wraps no set bit around.
            let rows = (gathered(any) | gathered(any >> 30) << 5)
                .rotate_left((band * BAND + PATCHES - SKIPPED) as u32);
            patches.columns[column] |= rows;
            patches.used |= u64::from(rows != 0) << column;
        });
    }
}

/// Which of some words are not 0, and all of them ORed into one vector.
#[inline(always)]
fn survey<V: Vector>(words: &[u64; PATCHES], columns: Range<usize>) -> (u64, V) {
    let (mut occupied, mut all) = (0, V::splat(0));
    for (index, &eight) in words[columns.clone()].as_chunks().0.iter().enumerate() {
        let eight = V::load(&Lanes(eight));
        occupied |= u64::from(eight.occupied_lanes()) << (columns.start + 8 * index);
        all = all.or(eight);
    }
    (occupied, all)
}

/// Each band that holds any of rows `top` to `bottom`, with the bits for them.
#[inline(always)]
fn bands_between(top: usize, bottom: usize) -> impl Iterator<Item = (usize, u64)> {
    let [first, last] = [top / PASS + SKIPPED * SLICES, bottom / PASS + SKIPPED * SLICES];
    (first / LENGTH..last / LENGTH + 1).map(move |band| {
        let (low, high) =
            (first.saturating_sub(band * LENGTH), (last - band * LENGTH).min(LENGTH - 1));
        (band % BANDS, (4 << high) - (2 << low))
    })
}
