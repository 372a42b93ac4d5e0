//! Whether a whole pattern has come back, and how far it has moved.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::analysis::cells::Cells;
use crate::analysis::geometry::Point;
use crate::analysis::stepper::Stepper;
use crate::pattern::{Pattern, Rect};
use crate::rule::Topology;
use crate::universe::Universe;

/// Up to this population a pattern on a torus is recognised even while it lies across a seam.
const MOST_WRAPPED_CELLS: u64 = 4096;

/// The pattern moved by less than the size of its grid, and across the seams of a torus.
pub(super) fn moved(pattern: &Pattern, [dx, dy]: Point) -> Pattern {
    let grid = pattern.rule().grid();
    let [columns, rows] = [(dx, grid.width()), (dy, grid.height())]
        .map(|(step, side)| [step, step - step.signum() * i64::from(side.unwrap_or(0))]);
    let copies = rows.iter().flat_map(|&dy| columns.map(|dx| pattern.translated(dx, dy)));
    copies
        .fold(Pattern::empty(pattern.rule().clone()), |all, copy| all.union(&copy))
        .cropped_to_grid()
}

/// How far `pattern` has moved, if the universe holds it again and it is sure to do the same again.
pub(super) fn recurrence(
    pattern: &Pattern,
    bounds: Option<&Rect>,
    universe: &mut Universe,
    stepper: &Stepper,
) -> Option<Point> {
    let grid = pattern.rule().grid();
    if grid.topology() == Topology::TORUS
        && !stepper.kernel.lattice().triangular
        && (1..=MOST_WRAPPED_CELLS).contains(&pattern.population().to_u64()?)
    {
        return wrapped_recurrence(pattern, &universe.pattern(), stepper);
    }
    let Some((before, after)) = bounds.zip(universe.bounds()) else { return Some([0, 0]) };
    if (&before.width, &before.height) != (&after.width, &after.height) {
        return None;
    }
    let [dx, dy]: [BigInt; 2] = [after.x - &before.x, after.y - &before.y];
    let [dx, dy] = [dx.to_i64()?, dy.to_i64()?];
    let is_uniform = grid.topology() == Topology::TORUS
        || ((dx == 0 || grid.width().is_none()) && (dy == 0 || grid.height().is_none()));
    let keeps_orientation = (dx + dy) % 2 == 0 || !stepper.kernel.lattice().triangular;
    (is_uniform && keeps_orientation && universe.pattern() == pattern.translated(dx, dy))
        .then_some([dx, dy])
}

/// The shortest move around a torus that turns a pattern into a later one of the same population.
fn wrapped_recurrence(pattern: &Pattern, later: &Pattern, stepper: &Stepper) -> Option<Point> {
    let grid = pattern.rule().grid();
    let wrap = |at: i64, side: Option<u32>| {
        side.map(i64::from).map_or(at, |side| (at + side / 2).rem_euclid(side) - side / 2)
    };
    let wrapped_sum =
        |[x, y]: Point, [dx, dy]: Point| [wrap(x + dx, grid.width()), wrap(y + dy, grid.height())];
    let [before, after] = [pattern, later].map(|cells| Cells::of(cells, &stepper.budget).ok());
    let (before, after) = before.zip(after)?;
    let farthest = (later.generation() - pattern.generation()).to_i64()? * stepper.reach;
    let origin = before.positions().next()?.map(|at| -at);
    let fits = |&shift: &Point| {
        shift.iter().all(|step| step.abs() <= farthest)
            && before.positions().all(|at| after.state(wrapped_sum(at, shift)) == before.state(at))
    };
    let shifts = after.positions().map(|at| wrapped_sum(at, origin));
    shifts.filter(fits).min_by_key(|&[dx, dy]| (dx.abs() + dy.abs(), dy, dx))
}
