//! Positions and boxes on the plane, as the analyses hold them.

/// A position or a move, as `[x, y]`.
pub(crate) type Point = [i64; 2];
/// A box, as its least and its greatest `[x, y]`. Both lie inside it.
pub(crate) type Bounds = [Point; 2];

#[inline]
pub(super) fn plus([x, y]: Point, [dx, dy]: Point) -> Point {
    [x + dx, y + dy]
}

#[inline]
pub(super) fn minus([x, y]: Point, [dx, dy]: Point) -> Point {
    [x - dx, y - dy]
}

/// The box around two boxes.
#[inline]
pub(super) fn around([low, high]: Bounds, [first, last]: Bounds) -> Bounds {
    [[low[0].min(first[0]), low[1].min(first[1])], [high[0].max(last[0]), high[1].max(last[1])]]
}

/// Whether a position is in a box, or at most `margin` outside it.
pub(super) fn is_near_box(at: Point, [low, high]: Bounds, margin: i64) -> bool {
    (0..2).all(|axis| (low[axis] - margin..=high[axis] + margin).contains(&at[axis]))
}
