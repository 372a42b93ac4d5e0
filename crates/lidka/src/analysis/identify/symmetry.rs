//! The turns and mirrors that take a pattern to itself, now or part of a period later.

use num_bigint::BigInt;

use crate::analysis::stepper::Cycle;
use crate::pattern::{Pattern, Symmetry, Transform};

/// This many cells are compared before a whole pattern is turned, which is costly for a large one.
const SAMPLE: usize = 32;

/// Whether `image` is `pattern` after a transform, wherever it lies.
fn is_image(pattern: &Pattern, transform: Transform, image: &Pattern) -> bool {
    let Some((from, to)) = pattern.bounds().zip(image.bounds()) else { return false };
    let (swap, mirror_x, mirror_y) = transform.steps();
    let size = if swap { (&from.height, &from.width) } else { (&from.width, &from.height) };
    let is_there = |(x, y, state): (i64, i64, u8)| {
        let (x, y): (BigInt, BigInt) = (x - &from.x, y - &from.y);
        let (x, y) = if swap { (y, x) } else { (x, y) };
        let x = if mirror_x { to.right() - 1 - x } else { &to.x + x };
        let y = if mirror_y { to.bottom() - 1 - y } else { &to.y + y };
        image.get(x, y) == state
    };
    size == (&to.width, &to.height)
        && pattern.cells().into_iter().flatten().take(SAMPLE).all(is_there)
        && pattern.transformed(transform).translated(&to.x - &from.x, &to.y - &from.y) == *image
}

/// Whether two patterns have the same shape, in some place and orientation.
pub(super) fn are_congruent(one: &Pattern, other: &Pattern) -> bool {
    one.population() == other.population()
        && Transform::ALL.into_iter().any(|transform| is_image(one, transform, other))
}

/// The times short of a period at which a pattern can be its own image, earliest first.
///
/// Repeating a turn or mirror two or four times undoes it, and only a mirror along its path
/// leaves a spaceship's heading as it was.
pub(super) fn possible_mods(Cycle { period, shift: [dx, dy] }: Cycle, unit: u64) -> Vec<u64> {
    let parts: &[u64] = match (dx.abs(), dy.abs()) {
        (0, 0) => &[4, 2],
        (dx, dy) if dx == dy || dx.min(dy) == 0 => &[2],
        _ => &[],
    };
    parts
        .iter()
        .filter(|&part| period.is_multiple_of(part * unit))
        .map(|part| period / part)
        .collect()
}

/// Catagolue's name for the symmetry of a pattern as it stands.
pub(super) fn symmetry(pattern: &Pattern) -> Option<Symmetry> {
    use Transform::*;

    let bounds = pattern.bounds()?;
    let [even_width, even_height] = [bounds.width, bounds.height].map(|side| !side.bit(0));
    // The centre is in a cell, on an edge or at a corner.
    let by_centre =
        |names: [Symmetry; 3]| names[usize::from(even_width) + usize::from(even_height)];
    let by_axis = |is_even| if is_even { Symmetry::D2Plus2 } else { Symmetry::D2Plus1 };
    let has = |transform| is_image(pattern, transform, pattern);
    Some(match (has(RotateHalf), has(FlipHorizontal), has(Transpose)) {
        (_, true, true) => by_centre([Symmetry::D8_1, Symmetry::D8_4, Symmetry::D8_4]),
        (true, true, _) => by_centre([Symmetry::D4Plus1, Symmetry::D4Plus2, Symmetry::D4Plus4]),
        (true, _, true) => by_centre([Symmetry::D4X1, Symmetry::D4X4, Symmetry::D4X4]),
        (true, ..) if has(RotateClockwise) => {
            by_centre([Symmetry::C4_1, Symmetry::C4_4, Symmetry::C4_4])
        }
        (true, ..) => by_centre([Symmetry::C2_1, Symmetry::C2_2, Symmetry::C2_4]),
        (_, true, _) => by_axis(even_width),
        (.., true) => Symmetry::D2X,
        _ if has(AntiTranspose) => Symmetry::D2X,
        _ if has(FlipVertical) => by_axis(even_height),
        _ => Symmetry::C1,
    })
}
