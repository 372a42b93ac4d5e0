//! The list of patches that a pass visits, which between them cover every awake slice.
//!
//! The list is made without a branch that depends on the cells, since a mispredicted one costs as
//! much as half a visit.

use std::mem::{swap, take};

use super::slices::{BANDS, LAST_START, SLICES, height};
use super::{CORNERS, FIELDS, Field, PASS, PATCHES, STRIP};
use crate::pattern::block::set_bits;

/// The visits are handed out in whole groups of this many, with one group to spare.
pub(super) const GROUP: usize = PASS;
/// The slices of one patch, as bits.
pub(super) const WHOLE_PATCH: u64 = (1 << SLICES) - 1;
const MOST_WORDS: usize = FIELDS * BANDS * PATCHES;
const LISTED_AT_ONCE: usize = 4;

/// Where to lay a patch, as four numbers in one word, so that one addition moves it down.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Visit(u64);

impl Visit {
    const WORD: u32 = 32;
    const HALO: u32 = 48;
    const FIELD: u32 = 56;
    /// What moves a patch one slice down.
    const DOWN: u64 = (PASS / 2) as u64 | 1 << Self::HALO;
    /// What moves it one column to the east.
    const EAST: u64 = STRIP as u64 | 1 << Self::WORD;

    /// A patch that starts at bit 0 of a band in column 0. That is out of bounds until it is moved.
    #[inline(always)]
    fn at_top_of(band: usize, field: usize) -> Self {
        let corner = (height(band, 0) as isize * (PASS / 2) as isize) as u64;
        let place = ((band * PATCHES) as u64) << Self::WORD | (field as u64) << Self::FIELD;
        Self(place.wrapping_add(corner).wrapping_sub(1 << Self::HALO))
    }

    /// The index in a plane of the first word of its halo, in the column to its west.
    #[inline(always)]
    pub fn corner(self) -> usize {
        self.0 as usize % CORNERS
    }

    /// The index of the word of slices that it lies in.
    #[inline(always)]
    pub fn word(self) -> usize {
        (self.0 >> Self::WORD) as usize % (BANDS * PATCHES)
    }

    /// The bit of that word which stands for the halo above it.
    #[inline(always)]
    pub fn halo(self) -> u32 {
        (self.0 >> Self::HALO) as u32 % u64::BITS
    }

    #[inline(always)]
    pub fn field(self) -> usize {
        (self.0 >> Self::FIELD) as usize % FIELDS
    }
}

/// A visit at the top of a band, and the awake slices there that are still to be covered.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Word(Visit, u64);

type Words = [Word; MOST_WORDS + LISTED_AT_ONCE];

/// Working space for a pass.
pub(crate) struct Visits {
    list: Box<[Visit; 2 * FIELDS * PATCHES * PATCHES]>,
    words: Box<[Words; 2]>,
}

impl Default for Visits {
    fn default() -> Self {
        Self { list: bytemuck::zeroed_box(), words: bytemuck::zeroed_box() }
    }
}

impl Visits {
    /// Takes the fields' awake slices, and returns visits that cover them, and how many those are. The
    /// last is repeated to fill its group and another, which does no harm.
    #[inline(always)]
    pub(super) fn plan(&mut self, fields: &mut [Field]) -> (&[[Visit; GROUP]], usize) {
        let (list, [words, left_over]) = (&mut *self.list, &mut *self.words);
        let (mut words, mut left_over, mut length, mut count) = (words, left_over, 0, 0);
        for (index, field) in fields.iter_mut().enumerate() {
            length = list_words(field, index, words, length);
        }
        // Each round lays a patch over the first slice of each word.
        while length > 0 {
            let (visits, mut kept) = (&mut list[count..][..length], 0);
            for (visit, &Word(top, awake)) in visits.iter_mut().zip(&*words) {
                let start = (awake | 1 << LAST_START).trailing_zeros();
                let rest = awake & !(WHOLE_PATCH << start);
                *visit = Visit(top.0.wrapping_add(u64::from(start) * Visit::DOWN));
                left_over[kept % MOST_WORDS] = Word(top, rest);
                kept += usize::from(rest != 0);
            }
            (count, length) = (count + length, kept);
            swap(&mut words, &mut left_over);
        }
        let last = list[count.saturating_sub(1)];
        list[count..][..2 * GROUP].fill(last);
        (&list.as_chunks().0[..=count.div_ceil(GROUP)], count)
    }
}

/// Moves a field's awake slices to a list, after `count` others, and returns its new length.
#[inline(always)]
fn list_words(field: &mut Field, index: usize, words: &mut Words, mut count: usize) -> usize {
    field.has_overflowed |= field.awake.meets_margin();
    if field.has_overflowed {
        return count;
    }
    field.live.bands |= field.awake.bands;
    for band in set_bits(field.awake.bands).map(|band| band % BANDS) {
        let (mut columns, mut written) = (field.awake.columns[band], count);
        let top = Visit::at_top_of(band, index);
        field.live.columns[band] |= columns;
        count += columns.count_ones() as usize;
        loop {
            // Writing a few too many is cheaper than a loop whose length cannot be predicted.
            for word in &mut words[written % MOST_WORDS..][..LISTED_AT_ONCE] {
                let column = columns.trailing_zeros() as usize % PATCHES;
                let visit = Visit(top.0.wrapping_add(column as u64 * Visit::EAST));
                *word = Word(visit, take(&mut field.awake.words[band][column]));
                columns &= columns.wrapping_sub(1);
            }
            written += LISTED_AT_ONCE;
            if columns == 0 {
                break;
            }
        }
    }
    count
}
