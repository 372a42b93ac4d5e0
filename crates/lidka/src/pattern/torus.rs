//! A torus as a part of the open plane, and back again.

use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;

use super::quadtree::Quadtree;
use super::rect::Rect;
use crate::rule::Grid;

impl Quadtree {
    /// The cells of a torus, with copies of them to at least `margin` past each edge.
    pub fn unrolled(&self, torus: Grid, margin: i64) -> Self {
        let mut tree = self.clone();
        for (axis, side) in joined_sides(torus) {
            let first_span = side.end - side.start;
            let mut span = first_span;
            while span < first_span + 2 * margin {
                let copies = [-span, 0, span].map(|shift| tree.moved_along(axis, shift.into()));
                (tree, span) = (Self::union(copies), 3 * span);
            }
        }
        tree
    }

    /// Brings the cells that lie past the edges of a torus round to their places on it.
    pub fn wrapped(self, torus: Grid) -> Self {
        joined_sides(torus).fold(self, |mut rest, (axis, side)| {
            let (span, mut wrapped) = (BigInt::from(side.end - side.start), Vec::new());
            while let Some(Rect { x, y, width, height }) = rest.bounds() {
                let shift = ([&x, &y][axis] - side.start).div_floor(&span) * &span;
                let (start, length) = (&shift + side.start, span.magnitude().clone());
                let lap = match axis {
                    0 => Rect::new(start, y, length, height),
                    _ => Rect::new(x, start, width, length),
                };
                wrapped.push(rest.cropped(&lap).moved_along(axis, -shift));
                rest = rest.cleared(&lap);
            }
            Self::union(wrapped)
        })
    }

    fn moved_along(&self, axis: usize, shift: BigInt) -> Self {
        let mut shifts = [BigInt::ZERO; 2];
        shifts[axis] = shift;
        self.translated(&shifts[0], &shifts[1])
    }
}

/// Each axis on which a torus is finite, with its coordinates there.
fn joined_sides(torus: Grid) -> impl Iterator<Item = (usize, Range<i64>)> {
    [torus.columns(), torus.rows()]
        .into_iter()
        .enumerate()
        .filter_map(|(axis, side)| Some((axis, side?)))
}
