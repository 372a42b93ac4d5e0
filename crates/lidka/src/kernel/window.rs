//! 64x64 cells in eight vectors: the unit of work for tiles and for HashLife's leaves.
//!
//! Row y is lane y / 8 of vector y % 8, so the rows above and below a vector's are simply the
//! vectors beside it. Nothing is known past a window's edge, so each generation spoils one more
//! ring of cells.

use super::folded;
use super::logic::{Line, Logic};
use super::vector::{Lanes, Shifts, Vector};
use crate::pattern::block::Plane;

/// One bit plane of a window, in memory.
pub(crate) type Window = [Lanes; 8];

/// The same as one run of words, for logic that treats every cell alike.
pub(crate) type Words = [u64; 64];

#[inline(always)]
pub(super) fn words_mut(window: &mut Window) -> &mut Words {
    bytemuck::cast_mut(window)
}

pub(super) fn from_rows(rows: &Plane) -> Window {
    std::array::from_fn(|index| Lanes(std::array::from_fn(|lane| rows[8 * lane + index])))
}

pub(super) fn to_rows(window: &Window) -> Plane {
    std::array::from_fn(|y| row(window, y))
}

#[inline(always)]
pub(crate) fn row(window: &Window, y: usize) -> u64 {
    window[y % 8].0[y / 8]
}

#[inline(always)]
pub(crate) fn row_mut(window: &mut Window, y: usize) -> &mut u64 {
    &mut window[y % 8].0[y / 8]
}

/// Some generations, and whether the first of them starts from an odd one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub generations: u32,
    pub starts_odd: bool,
}

impl Span {
    #[inline(always)]
    pub fn is_odd_after(self, generations: u32) -> bool {
        self.starts_odd != (generations % 2 == 1)
    }
}

/// One generation of a two-state rule.
#[inline(always)]
pub(super) fn step<V: Vector>(logic: &mut impl Logic<V>, rows: &[V; 8], odd: bool) -> [V; 8] {
    let (first, second, last) = (line(rows[0]), line(rows[1]), line(rows[7]));
    let [a, b] = [first, last];
    let above = Line {
        cells: [up(b.cells[0]), up(b.cells[1]), up(b.cells[2])],
        low: up(b.low),
        high: up(b.high),
    };
    let below = Line {
        cells: [down(a.cells[0]), down(a.cells[1]), down(a.cells[2])],
        low: down(a.low),
        high: down(a.high),
    };
    let third = line(rows[2]);
    let [r0, r1] = logic.next_pair([above, first, second, third], odd);
    let (fourth, fifth) = (line(rows[3]), line(rows[4]));
    let [r2, r3] = logic.next_pair([second, third, fourth, fifth], odd);
    let (sixth, seventh) = (line(rows[5]), line(rows[6]));
    let [r4, r5] = logic.next_pair([fourth, fifth, sixth, seventh], odd);
    let [r6, r7] = logic.next_pair([sixth, seventh, last, below], odd);
    [r0, r1, r2, r3, r4, r5, r6, r7]
}

#[inline(always)]
pub(crate) fn line<V: Shifts>(rows: V) -> Line<V> {
    Line::new(rows.shift_up(1), rows, rows.shift_down(1))
}

#[inline(always)]
fn up<V: Vector>(rows: V) -> V {
    rows.slide_up(rows)
}

#[inline(always)]
fn down<V: Vector>(rows: V) -> V {
    rows.slide_down(rows)
}

/// Some generations of a rule that counts its neighbours.
#[inline(always)]
pub(super) fn advance<V: Vector>(
    mut logic: impl Logic<V> + Logic<V::Part>,
    rows: &mut [V; 8],
    span: Span,
) {
    if size_of::<V::Part>() == size_of::<[u64; 2]>() {
        return folded::advance::<V::Part>(&mut logic, bytemuck::cast_mut(rows), span);
    }
    let mut current = *rows;
    for generation in 0..span.generations {
        current = step(&mut logic, &current, span.is_odd_after(generation));
    }
    *rows = current;
}
