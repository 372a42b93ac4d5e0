//! A turn or mirror of the plane, with a move.

use crate::analysis::cells::{Cells, Point};
use crate::pattern::Transform;

#[derive(Clone, Copy)]
pub(super) struct Isometry {
    transform: Transform,
    shift: Point,
}

impl Isometry {
    /// The one with this transform that takes one box to another, if their sizes allow.
    pub fn between(transform: Transform, from: [Point; 2], to: [Point; 2]) -> Option<Self> {
        let [low, high] = Self { transform, shift: [0, 0] }.of_box(from);
        let shift = [to[0][0] - low[0], to[0][1] - low[1]];
        (to[1] == [high[0] + shift[0], high[1] + shift[1]]).then_some(Self { transform, shift })
    }

    pub fn is_move(self) -> bool {
        self.transform == Transform::Identity
    }

    pub fn of_point(self, [x, y]: Point) -> Point {
        let (swap, mirror_x, mirror_y) = self.transform.steps();
        let (x, y) = if swap { (y, x) } else { (x, y) };
        [
            self.shift[0] + if mirror_x { -x } else { x },
            self.shift[1] + if mirror_y { -y } else { y },
        ]
    }

    /// The least and greatest corners of a box's image.
    pub fn of_box(self, corners: [Point; 2]) -> [Point; 2] {
        let [one, other] = corners.map(|corner| self.of_point(corner));
        around([one; 2], [other; 2])
    }

    pub fn of_cells(self, cells: &Cells) -> Cells {
        let planes =
            |at| cells.planes_at(at).map(move |(plane, bits)| (self.of_point(at), plane, bits & 1));
        Cells::from_words(cells.positions().flat_map(planes))
    }

    /// Whether it takes every cell of `cells` to one of `image` in the same state.
    pub fn takes(self, cells: &Cells, image: &Cells) -> bool {
        cells.positions().all(|at| image.state(self.of_point(at)) == cells.state(at))
    }
}

/// The box around two boxes.
pub(super) fn around([low, high]: [Point; 2], [first, last]: [Point; 2]) -> [Point; 2] {
    [[low[0].min(first[0]), low[1].min(first[1])], [high[0].max(last[0]), high[1].max(last[1])]]
}
