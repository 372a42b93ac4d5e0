//! Lets engines with 64-bit coordinates run a pattern that lies any distance away.

use num_bigint::BigInt;

use super::{RunError, Setup};
use crate::pattern::block::Block;
use crate::pattern::quadtree::Quadtree;

/// Leaves room to grow for longer than any run can last.
const MAX_LEVEL: u32 = 62;

/// An origin, and the pattern's cells measured from it. `choose(axis, start)` gives the origin
/// along axis 0 or 1, where `start` is the grid's first coordinate if that side is finite. For a
/// pattern that lies far away a whole number of blocks is added, which keeps the parity that
/// triangular neighbourhoods depend on.
pub(super) fn near_origin(
    setup: &Setup,
    choose: impl Fn(usize, Option<i64>) -> i64,
) -> Result<([BigInt; 2], Quadtree), RunError> {
    let (pattern, grid) = (setup.pattern, setup.pattern.rule().grid());
    let far_away = (pattern.tree().level() >= MAX_LEVEL).then(|| pattern.bounds()).flatten();
    let (x, y) = far_away.map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
    let origin =
        [(0, x, grid.columns()), (1, y, grid.rows())].map(|(axis, far, side)| match side {
            Some(side) => choose(axis, Some(side.start)).into(),
            None => (far >> Block::LEVEL << Block::LEVEL) + choose(axis, None),
        });
    let cells = pattern.tree().translated(&-&origin[0], &-&origin[1]);
    if cells.level() <= MAX_LEVEL {
        Ok((origin, cells))
    } else {
        Err(setup.unsupported("it is more than 2^60 cells across"))
    }
}
