//! A turn or mirror of the plane, with a move.

use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Bounds, Point, around, minus, plus};
use crate::pattern::Transform;

#[derive(Clone, Copy)]
pub(super) struct Isometry {
    transform: Transform,
    shift: Point,
}

impl Isometry {
    /// The one with this transform that takes one box to another, if their sizes allow.
    pub fn between(transform: Transform, from: Bounds, to: Bounds) -> Option<Self> {
        let [low, high] = Self { transform, shift: [0, 0] }.of_box(from);
        let shift = minus(to[0], low);
        (to[1] == plus(high, shift)).then_some(Self { transform, shift })
    }

    pub fn is_move(self) -> bool {
        self.transform == Transform::Identity
    }

    pub fn of_point(self, at: Point) -> Point {
        plus(self.transform.of_point(at), self.shift)
    }

    /// The least and greatest corners of a box's image.
    pub fn of_box(self, corners: Bounds) -> Bounds {
        let [one, other] = corners.map(|corner| self.of_point(corner));
        around([one; 2], [other; 2])
    }

    pub fn of_cells(self, cells: &Cells) -> Cells {
        cells.transformed(self.transform).moved(self.shift)
    }

    /// Whether it takes every cell of `cells` to one of `image` in the same state.
    pub fn takes(self, cells: &Cells, image: &Cells) -> bool {
        cells.positions().all(|at| image.state(self.of_point(at)) == cells.state(at))
    }
}
