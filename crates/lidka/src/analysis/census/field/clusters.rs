//! Takes a field's envelope apart into clusters, by a flood fill on whole rows of bits.

use super::patches::widened;
use super::{CORE, Field, PASS, Plane, SIDE, STRIP, TooLarge};

/// A cluster must fit a frame of this many rows, and of one word's columns, around its first mark.
const FRAME: usize = 64;
/// The columns of the frame to the west of the first mark's patch.
const WING: usize = (u64::BITS as usize - SIDE) / 2;
/// Marks this near each other have a neighbour in common, and so belong to one cluster.
const LINK: usize = 2;
const FRAME_EDGES: u64 = 0b11 | 0b11 << 62;

/// The rows, and the columns, of a small shape.
const SMALL: [usize; 2] = [4, 16];

/// The cells of a cluster, cropped to their box, with the leftmost of a row in its lowest bit.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    /// Four rows of sixteen cells, which hold nearly every object of a two-state rule.
    Small(u64),
    /// A word for each row of each plane in turn.
    Large(&'a [u64]),
}

impl<'a> Shape<'a> {
    pub fn new(rows: &'a [u64], planes: usize) -> Self {
        let [height, width] = SMALL;
        if planes > 1 || rows.len() > height || rows.iter().any(|row| row >> width != 0) {
            return Self::Large(rows);
        }
        Self::Small(rows.iter().rfold(0, |packed, row| packed << width | row))
    }

    /// The cells as the words of a [`Shape::Large`].
    pub fn rows(self) -> Vec<u64> {
        let [height, width] = SMALL;
        match self {
            Self::Small(packed) => (0..height).map(|y| packed >> (y * width) & 0xffff).collect(),
            Self::Large(rows) => rows.into(),
        }
    }
}

/// One or more whole groups of cells, each with no other cell near it.
pub(crate) struct Cluster<'a> {
    pub corner: [i64; 2],
    pub shape: Shape<'a>,
}

impl Plane {
    /// A row of one patch, and of a wing on each side.
    #[inline(always)]
    fn wide_row(&self, column: usize, y: usize) -> u64 {
        let words = &self.words()[Self::index(column - 1, y)..][..=2 * STRIP];
        u64::from(words[0]) >> (SIDE + PASS - WING)
            | u64::from(words[STRIP]) << (WING - PASS)
            | u64::from(words[2 * STRIP]) << (WING + SIDE - PASS)
    }

    #[inline(always)]
    fn erase_wide_row(&mut self, column: usize, y: usize, row: u64) {
        let words = &mut self.words_mut()[Self::index(column - 1, y)..][..=2 * STRIP];
        words[0] &= !((row << (SIDE + PASS - WING)) as u32 & CORE);
        words[STRIP] &= !((row >> (WING - PASS)) as u32 & CORE);
        words[2 * STRIP] &= !((row >> (WING + SIDE - PASS)) as u32 & CORE);
    }
}

impl Field {
    /// Hands over each cluster of the envelope until `accept` declines one, and says whether it took
    /// them all. The envelope is left clear. If they `may_merge`, which is faster, a few clusters that
    /// lie close together may come as one.
    #[inline]
    pub fn take_clusters(
        &mut self,
        may_merge: bool,
        accept: impl FnMut(Cluster<'_>) -> bool,
    ) -> bool {
        let took_all =
            matches!(self.flood_each(may_merge && self.higher.is_empty(), accept), Ok(true));
        self.clear_envelope();
        took_all
    }

    #[inline]
    fn flood_each(
        &mut self,
        may_merge: bool,
        mut accept: impl FnMut(Cluster<'_>) -> bool,
    ) -> Result<bool, TooLarge> {
        let mut large = Vec::new();
        while let Some(patch @ (column, row)) = self.marked.first() {
            let [even, odd] = self.envelope.get(patch);
            let mut marked_rows = 0_u32;
            for pair in 0..SIDE / 2 {
                let both = u32::from(even[pair] != 0) | u32::from(odd[pair] != 0) << 1;
                marked_rows |= both << (2 * pair);
            }
            while marked_rows != 0 {
                let y = row * SIDE + marked_rows.trailing_zeros() as usize;
                let marks = self.envelope.words()[Plane::index(column, y)];
                if marks == 0 {
                    marked_rows &= marked_rows - 1;
                    continue;
                }
                let seed = 1 << (marks.trailing_zeros() as usize + WING - PASS);
                let cluster = match may_merge.then(|| self.take_small(column, y, seed)).flatten() {
                    Some(cluster) => cluster,
                    None => self.take_large(column, y, seed, &mut large)?,
                };
                if !accept(cluster) {
                    return Ok(false);
                }
            }
            self.marked.remove_first();
        }
        Ok(true)
    }

    /// Takes the marks in a small box that starts at a seed's row, if there are none around it.
    /// That needs no flood fill, and so no loop of uncertain length.
    #[inline(always)]
    fn take_small(&mut self, column: usize, top: usize, seed: u64) -> Option<Cluster<'static>> {
        let [height, width] = SMALL;
        let marks = |y: usize| self.envelope.wide_row(column, y);
        let inside = [marks(top), marks(top + 1), marks(top + 2), marks(top + 3)];
        let outside =
            marks(top - 2) | marks(top - 1) | marks(top + height) | marks(top + height + 1);
        // Widening joins columns up to three apart. The box is the run of them that holds the seed.
        let spans = widened(inside[0] | inside[1] | inside[2] | inside[3]);
        let first = u64::BITS - (!spans & (seed - 1)).leading_zeros();
        let columns = spans & !spans.wrapping_add(1 << first);
        if outside & widened(columns) != 0
            || columns & FRAME_EDGES != 0
            || columns >> first >> width != 0
        {
            return None;
        }
        let (mut packed, mut live_columns) = (0, 0);
        for y in 0..height {
            let cells = self.lowest.cells.wide_row(column, top + y) & columns;
            self.envelope.erase_wide_row(column, top + y, columns);
            packed |= cells >> first << (y * width);
            live_columns |= cells;
        }
        let (left, blank_rows) = (live_columns.trailing_zeros(), packed.trailing_zeros() / 16);
        let packed = packed.checked_shr(16 * blank_rows + left - first).unwrap_or(0);
        let corner = [column * SIDE - WING + left as usize, top + blank_rows as usize];
        Some(Cluster { corner: corner.map(|at| at as i64), shape: Shape::Small(packed) })
    }

    /// Takes the marks that a chain of links joins to a seed. `rows` is where their cells are put.
    fn take_large<'a>(
        &mut self,
        column: usize,
        y: usize,
        seed: u64,
        rows: &'a mut Vec<u64>,
    ) -> Result<Cluster<'a>, TooLarge> {
        let (mut frame, frame_top) = ([0; FRAME], y - FRAME / 2);
        frame[FRAME / 2] = seed;
        let (top, bottom) = flood(&mut frame, |y| self.envelope.wide_row(column, frame_top + y))?;
        let (mut live_columns, mut live_rows) = (0, 0_u64);
        for (y, marks) in (top..).zip(&mut frame[top..=bottom]) {
            self.envelope.erase_wide_row(column, frame_top + y, *marks);
            let planes = self.layers().map(|layer| layer.cells.wide_row(column, frame_top + y));
            *marks &= planes.fold(0, |live, cells| live | cells);
            live_columns |= *marks;
            live_rows |= u64::from(*marks != 0) << y;
        }
        let (left, top) = (live_columns.trailing_zeros(), live_rows.trailing_zeros() as usize);
        rows.clear();
        for layer in self.layers() {
            let row = |y: usize| (layer.cells.wide_row(column, frame_top + y) & frame[y]) >> left;
            rows.extend((top..FRAME - live_rows.leading_zeros() as usize).map(row));
        }
        let corner = [column * SIDE - WING + left as usize, frame_top + top];
        let shape = Shape::new(rows, self.planes());
        Ok(Cluster { corner: corner.map(|at| at as i64), shape })
    }
}

/// Spreads the seed in the frame's middle row over the marks, and returns the first and last rows.
#[inline(always)]
fn flood(
    frame: &mut [u64; FRAME],
    marks: impl Fn(usize) -> u64,
) -> Result<(usize, usize), TooLarge> {
    let (mut top, mut bottom) = (FRAME / 2, FRAME / 2);
    loop {
        let (mut y, mut added) = (top - LINK, 0);
        while y <= bottom + LINK {
            if !(LINK..FRAME - LINK).contains(&y) {
                return Err(TooLarge);
            }
            let near = frame[y - LINK..=y + LINK].iter().fold(0, |all, row| all | row);
            let reached = widened(widened(near)) & marks(y);
            added |= reached ^ frame[y];
            frame[y] = reached;
            top = top.min(if reached == 0 { top } else { y });
            bottom = bottom.max(if reached == 0 { bottom } else { y });
            y += 1;
        }
        if added & FRAME_EDGES != 0 {
            return Err(TooLarge);
        } else if added == 0 {
            return Ok((top, bottom));
        }
    }
}
