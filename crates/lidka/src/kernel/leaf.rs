//! HashLife's leaves, and the base case of its recursion: the future of four of them.
//!
//! To HashLife a leaf is just some words. Rules that run on vectors get 32x32 leaves, since a whole
//! window costs them little more than one look-up in memory. Decision trees are slow for each cell
//! and get 4x4 bytes, so that as much as possible is remembered instead.

use super::vector::{Lanes, Vector};
use super::window::Span;
use super::{Kernel, WindowJob, WindowRule};
use crate::pattern::block::{Block, Plane, state_at};
use crate::rule::{Family, RuleTree};

/// A plane of a large leaf. Word `4a + j` holds row `8j + a` in its low half and row `8j + a + 4` in
/// its high half, which is two shifts away from a window's layout.
pub(crate) const PLANE_WORDS: usize = 16;
const LOW_HALF: u64 = u32::MAX as u64;

impl Kernel {
    /// A leaf's side is 2 to this power.
    pub fn leaf_level(&self) -> u32 {
        if self.form.is_some() { 5 } else { 2 }
    }

    pub fn leaf_words(&self) -> usize {
        if self.form.is_some() { PLANE_WORDS * self.planes } else { 2 }
    }

    /// The leaf at the centre of four, after at most half a leaf's side in generations.
    #[inline]
    pub fn advance_leaves(&self, quadrants: [&[u64]; 4], span: Span, centre: &mut [u64]) {
        match self.rule.family() {
            Family::Tree(tree) => self.cpu.vectorised(
                #[inline(always)]
                || {
                    advance_small_leaves(
                        tree,
                        quadrants,
                        span.generations,
                        bytemuck::cast_slice_mut(centre),
                    )
                },
            ),
            _ => self.on_windows(LargeLeaves { quadrants, span, centre }),
        }
    }

    /// Copies out the leaf whose top-left cell is at (`left`, `top`) in a block's planes.
    pub fn cut_leaf(&self, planes: &[Plane], left: usize, top: usize, leaf: &mut [u64]) {
        if self.form.is_none() {
            for (place, cell) in bytemuck::cast_slice_mut::<_, u8>(leaf).iter_mut().enumerate() {
                *cell = state_at(planes, left + place % 4, top + place / 4);
            }
            return;
        }
        for (bit, words) in leaf.as_chunks_mut::<PLANE_WORDS>().0.iter_mut().enumerate() {
            let rows = &planes.get(bit).unwrap_or(&Block::BLANK)[top..top + 32];
            *words = std::array::from_fn(|word| {
                rows[first_row(word)] >> left & LOW_HALF | rows[first_row(word) + 4] >> left << 32
            });
        }
    }

    /// Adds a leaf to a block's planes, with its top-left cell at (`left`, `top`).
    pub fn paste_leaf(&self, leaf: &[u64], left: usize, top: usize, planes: &mut [Plane]) {
        for (bit, plane) in planes.iter_mut().enumerate() {
            if self.form.is_none() {
                for (place, cell) in bytemuck::cast_slice::<_, u8>(leaf).iter().enumerate() {
                    plane[top + place / 4] |= u64::from(cell >> bit & 1) << (left + place % 4);
                }
                continue;
            }
            let rows = &mut plane[top..top + 32];
            for (word, halves) in leaf[bit * PLANE_WORDS..][..PLANE_WORDS].iter().enumerate() {
                rows[first_row(word)] |= (halves & LOW_HALF) << left;
                rows[first_row(word) + 4] |= halves >> 32 << left;
            }
        }
    }
}

/// 8x8 cells in reading order, with a spare row above and below.
type SmallWindow = [[u8; 8]; 10];

#[inline(always)]
fn advance_small_leaves(
    tree: &RuleTree,
    quadrants: [&[u64]; 4],
    generations: u32,
    centre: &mut [[u8; 4]],
) {
    let mut cells = SmallWindow::default();
    for (index, quadrant) in quadrants.into_iter().enumerate() {
        for (y, row) in bytemuck::cast_slice::<_, [u8; 4]>(&quadrant[..2]).iter().enumerate() {
            cells[1 + index / 2 * 4 + y][index % 2 * 4..][..4].copy_from_slice(row);
        }
    }
    if generations == 2 {
        step_middle_rows::<48>(tree, &mut cells);
    }
    if generations > 0 {
        step_middle_rows::<32>(tree, &mut cells);
    }
    for (row, cells) in centre.iter_mut().zip(&cells[3..7]) {
        row.copy_from_slice(&cells[2..6]);
    }
}

/// One generation of the middle `LENGTH` cells. Those at the sides see the wrong neighbours, but
/// whole rows vectorise where a square would not.
#[inline(always)]
fn step_middle_rows<const LENGTH: usize>(tree: &RuleTree, cells: &mut SmallWindow) {
    let (cells, first) = (cells.as_flattened_mut(), (size_of::<SmallWindow>() - LENGTH) / 2);
    let seen_from = |place: usize| {
        cells[first - 9 + place / 3 * 8 + place % 3..]
            .first_chunk()
            .expect("there are rows to spare")
    };
    let next = tree.next_states::<LENGTH>(&std::array::from_fn(seen_from));
    cells[first..][..LENGTH].copy_from_slice(&next);
}

fn first_row(word: usize) -> usize {
    word % 4 * 8 + word / 4
}

struct LargeLeaves<'a> {
    quadrants: [&'a [u64]; 4],
    span: Span,
    centre: &'a mut [u64],
}

impl WindowJob for LargeLeaves<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, rule: impl WindowRule, planes: &mut [[V; 8]]) {
        let low = V::splat(LOW_HALF);
        let [nw, ne, sw, se] = self.quadrants;
        for (plane, rows) in planes.iter_mut().enumerate() {
            let words = plane * PLANE_WORDS..(plane + 1) * PLANE_WORDS;
            let (nw, ne, sw, se) =
                (&nw[words.clone()], &ne[words.clone()], &sw[words.clone()], &se[words]);
            for index in 0..4 {
                let (west, east) = (stack::<V>(nw, sw, index), stack::<V>(ne, se, index));
                rows[index] = low.select(west, east.shift_up(32));
                rows[index + 4] = low.select(west.shift_down(32), east);
            }
        }
        rule.advance(planes, self.span);
        for (plane, rows) in planes.iter().enumerate() {
            let words = &mut self.centre[plane * PLANE_WORDS..][..PLANE_WORDS];
            for index in 0..4 {
                let halves = low.select(rows[index].shift_down(16), rows[index + 4].shift_up(16));
                words[4 * index..][..4].copy_from_slice(&halves.lanes().0[2..6]);
            }
        }
    }
}

/// One group of four words from each of two leaves, the upper in the first lanes.
#[inline(always)]
fn stack<V: Vector>(upper: &[u64], lower: &[u64], group: usize) -> V {
    let (upper, lower) = (&upper[4 * group..], &lower[4 * group..]);
    V::load(&Lanes([
        upper[0], upper[1], upper[2], upper[3], lower[0], lower[1], lower[2], lower[3],
    ]))
}
