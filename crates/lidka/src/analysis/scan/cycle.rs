//! The period of a pattern of any size.
//!
//! Running a large pattern one generation at a time is slow. If it repeats, so does every patch of it.
//! So one patch is followed, with just the cells that can reach it, and the whole is run only to the
//! generations at which that patch is back.

use num_bigint::BigInt;

use super::error::Result;
use super::work::Work;
use super::{Query, Scan};
use crate::analysis::stepper::Stepper;
use crate::pattern::{Pattern, Rect};

/// How far a patch reaches from the cell in its middle.
const PATCH_RADIUS: u64 = 24;

/// The period of a pattern at an even generation, and how far it moves in that. `cell` is a live one.
pub(super) fn whole_cycle(
    pattern: &Pattern,
    [x, y]: [BigInt; 2],
    stepper: &Stepper,
    work: &Work,
) -> Result<Option<(u64, (BigInt, BigInt))>> {
    let (budget, longest) = (&stepper.budget, work.longest_period());
    let patch = Rect::new(x, y, 1_u8, 1_u8).grown(PATCH_RADIUS);
    let query = Query {
        border: 0,
        dead: Some(Pattern::default().filled(&patch, 1)),
        any_orientation: false,
        any_phase: false,
        ..Query::new(pattern.cropped(&patch))
    };
    // The patch may travel this far, and so may anything that affects it there.
    let distance = longest * stepper.reach as u64;
    let keep_going = |_| work.check_time().is_ok();
    let scan =
        Scan { region: Some(patch.grown(distance)), keep_going: &keep_going, ..work.scan.clone() };
    let surroundings = pattern.cropped(&patch.grown(2 * distance));
    // A part says nothing about a pattern that an edge affects, and saves nothing if it is the whole.
    let is_worth_following = !pattern.rule().grid().is_bounded() && surroundings != *pattern;
    let mut part = is_worth_following.then(|| budget.universe(&surroundings)).transpose()?;

    let (population, mut whole) = (pattern.population(), budget.universe(pattern)?);
    for period in (1..=longest / stepper.period_unit).map(|count| count * stepper.period_unit) {
        work.set_progress(period as usize, longest as usize);
        let generation = pattern.generation() + period;
        if let Some(part) = &mut part {
            budget.run_to(part, &generation)?;
            if part.pattern().find(&query, &scan)?.count().bits() == 0 {
                continue;
            }
        }
        budget.run_to(&mut whole, &generation)?;
        if whole.population() == population
            && let Some(shift) = pattern.shift_to(&whole.pattern())
        {
            return Ok(Some((period, shift)));
        }
    }
    Ok(None)
}
