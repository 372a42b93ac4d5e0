//! Lets engines with 64-bit coordinates run a pattern that lies any distance away.

use num_bigint::BigInt;

use crate::pattern::Pattern;
use crate::pattern::block::Block;
use crate::pattern::quadtree::Quadtree;

/// Leaves room to grow for longer than any run can last.
const MAX_LEVEL: u32 = 62;

/// An origin, and the pattern's cells measured from it, or the reason that no origin will do.
/// Along a finite side of the grid, `on_grid` gives it from where that side starts. Along an infinite one it is a whole
/// number of blocks, which keeps the parity that triangular neighbourhoods depend on.
pub(super) fn near_origin(
    pattern: &Pattern,
    on_grid: impl Fn(i64) -> i64,
) -> Result<([BigInt; 2], Quadtree), &'static str> {
    let far_away = (pattern.tree().level() > MAX_LEVEL).then(|| pattern.bounds()).flatten();
    let (x, y) = far_away.map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
    let grid = pattern.rule().grid();
    let origin = [(x, grid.columns()), (y, grid.rows())].map(|(start, side)| {
        side.map_or(start >> Block::LEVEL << Block::LEVEL, |side| on_grid(side.start).into())
    });
    let cells = pattern.tree().translated(&-&origin[0], &-&origin[1]);
    if cells.level() <= MAX_LEVEL {
        Ok((origin, cells))
    } else {
        Err("it is more than 2^60 cells across")
    }
}
