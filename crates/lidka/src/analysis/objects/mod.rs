//! The objects that some cells are made of.
//!
//! [`components`] cuts cells into the parts that keep apart, and [`orbit`] finds whether a part
//! repeats. Together they prove that a pattern is settled [`ash`]. A part that repeats is then
//! [`split`] into objects, which each get an [`apgcode`] and may have [`names`].

pub(super) mod apgcode;
pub(super) mod ash;
pub(super) mod components;
mod names;
pub(super) mod orbit;
pub(super) mod split;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub use self::names::{Tally, common_name};
use super::budget::{Limit, Result};
use super::cells::Cells;
use super::stepper::{Cycle, Stepper};

/// How many there are of each object, by apgcode.
pub(super) type Counts = BTreeMap<String, u64>;

/// The objects in parts that each repeat within `longest` generations. Equal shapes are run once.
pub(super) fn count<'a>(
    parts: impl IntoIterator<Item = &'a Cells>,
    longest: u64,
    stepper: &Stepper,
) -> Result<Counts> {
    let mut shapes = FxHashMap::<Cells, u64>::default();
    parts.into_iter().for_each(|part| *shapes.entry(part.cropped()).or_default() += 1);
    let mut counts = Counts::new();
    for (shape, copies) in shapes {
        let cycle = stepper.cycle(&shape, longest)?.ok_or(Limit::Generations)?;
        for (apgcode, count) in count_one(&shape, cycle, None, stepper)? {
            *counts.entry(apgcode).or_default() += count * copies;
        }
    }
    Ok(counts)
}

/// The objects in cells whose cycle is known, as perhaps is the apgcode of them all together.
pub(super) fn count_one(
    cells: &Cells,
    cycle: Cycle,
    apgcode: Option<String>,
    stepper: &Stepper,
) -> Result<Counts> {
    let parts = split::parts(cells, cycle, stepper)?;
    if parts.len() > 1 {
        return count(&parts, cycle.period, stepper);
    }
    Ok([(apgcode.map_or_else(|| apgcode::of(cells, cycle, stepper), Ok)?, 1)].into())
}

/// Shows `visit` each object in cells whose cycle is known: its apgcode, its cells and its own cycle.
pub(super) fn for_each(
    cells: &Cells,
    cycle: Cycle,
    stepper: &Stepper,
    visit: &mut dyn FnMut(String, &Cells, Cycle),
) -> Result<()> {
    let parts = split::parts(cells, cycle, stepper)?;
    if parts.len() < 2 {
        visit(apgcode::of(cells, cycle, stepper)?, cells, cycle);
        return Ok(());
    }
    parts.iter().try_for_each(|part| {
        let cycle = stepper.cycle(part, cycle.period)?.ok_or(Limit::Generations)?;
        for_each(part, cycle, stepper, visit)
    })
}
