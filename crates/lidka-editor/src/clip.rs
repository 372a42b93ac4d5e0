//! Cells lifted out of a pattern, with the dead margin that was selected around them.

use lidka::{BigInt, BigUint, Pattern, Rect, Transform};

use crate::point::Point;

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    /// With the frame's top-left corner at the origin.
    pub cells: Pattern,
    width: BigUint,
    height: BigUint,
}

impl Clip {
    pub fn cut_from(pattern: &Pattern, frame: &Rect) -> Self {
        Self {
            cells: pattern.cropped(frame).translated(-&frame.x, -&frame.y),
            width: frame.width.clone(),
            height: frame.height.clone(),
        }
    }

    /// Where the frame lies when its middle is at `centre`.
    pub fn frame_around(&self, centre: &Point) -> Rect {
        let half = |side: &BigUint| BigInt::from(side / 2_u8);
        self.frame_at(&centre.x - half(&self.width), &centre.y - half(&self.height))
    }

    fn frame_at(&self, x: BigInt, y: BigInt) -> Rect {
        Rect::new(x, y, self.width.clone(), self.height.clone())
    }

    /// The cell around which a clip of this frame lies where it was cut from.
    pub fn middle_of(frame: &Rect) -> Point {
        Point { x: &frame.x + signed(&frame.width) / 2, y: &frame.y + signed(&frame.height) / 2 }
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let before = self.frame_at(BigInt::ZERO, BigInt::ZERO);
        let Rect { width, height, .. } = turned_frame(&before, transform);
        let after = Rect::new(0, 0, width.clone(), height.clone());
        Self { cells: turned_cells(&self.cells, &before, &after, transform), width, height }
    }
}

/// The same cells on the endless plane, unless their rule cannot run there.
pub(crate) fn off_grid(cells: &Pattern) -> Option<Pattern> {
    cells.with_rule(cells.rule().without_grid()?).ok()
}

/// A frame turned about its middle. Rounding is toward zero, so that turning a selection and turning
/// it back leaves it where it was.
pub(crate) fn turned_frame(frame: &Rect, transform: Transform) -> Rect {
    let (swap, ..) = transform.steps();
    if !swap {
        return frame.clone();
    }
    let inset: BigInt = (signed(&frame.width) - signed(&frame.height)) / 2;
    Rect::new(&frame.x + &inset, &frame.y - &inset, frame.height.clone(), frame.width.clone())
}

/// The cells of the frame `before`, turned with their margins to fill the frame `after`.
pub(crate) fn turned_cells(
    cells: &Pattern,
    before: &Rect,
    after: &Rect,
    transform: Transform,
) -> Pattern {
    let (swap, mirror_x, mirror_y) = transform.steps();
    let Some(bounds) = cells.bounds() else { return cells.clone() };
    let mut margins = [
        (&bounds.x - &before.x, before.right() - bounds.right()),
        (&bounds.y - &before.y, before.bottom() - bounds.bottom()),
    ];
    if swap {
        margins.reverse();
    }
    let [(left, right), (top, bottom)] = margins;
    let (x, y) = (if mirror_x { right } else { left }, if mirror_y { bottom } else { top });
    cells.transformed(transform).translated(&after.x + x - bounds.x, &after.y + y - bounds.y)
}

fn signed(side: &BigUint) -> BigInt {
    side.clone().into()
}
