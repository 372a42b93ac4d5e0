//! The names of patterns that have no apgcode to look up.

use super::classifier::Classifier;
use crate::analysis::budget::Result;
use crate::analysis::cells::Cells;
use crate::format::Catalogue;
use crate::format::catalogue::shape_of;

use super::symmetry::are_congruent;

/// A named pattern is run for at most so many generations, beside two periods, to see if it becomes this one.
const LONGEST_RUN: i64 = 4096;
/// How much larger than this pattern a named one may be, and still be on the way to it.
const SPARE_SIDE: i64 = 32;

impl Classifier<'_> {
    /// The name of exactly these cells, however they are placed and turned.
    pub(super) fn name_by_shape(&self) -> Option<&'static str> {
        let in_table = Catalogue::with_code(&shape_of(&self.start)?, self.start.rule());
        Some(in_table.or_else(|| Catalogue::standard().own_with_shape(&self.start))?.name())
    }

    /// The name of a gun, puffer or large spaceship: that of its shape, or of an entry of the same
    /// kind and period that it is a generation of. A period is let pass first, so that a gun whose
    /// newest glider has been erased is known too.
    pub(super) fn name_by_future(&self, kind: &str, period: u64) -> Result<Option<&'static str>> {
        let (rule, budget) = (self.start.rule(), &self.stepper.budget);
        let entries = Catalogue::shapes().filter(|entry| {
            entry.kind() == Some(kind) && entry.period() == Some(period) && entry.is_in(rule)
        });
        let entries = Vec::from_iter(entries);
        let name = self.name_by_shape();
        if name.is_some() || entries.is_empty() || shape_of(&self.start).is_none() {
            return Ok(name);
        }
        let later = self.stepper.advance(Cells::of(&self.start, budget)?, period)?;
        let longer_side = |cells: &Cells| cells.size().into_iter().max().unwrap_or(0);
        let (population, side) = (later.population(), longer_side(&later));
        for entry in entries {
            let Ok(pattern) = entry.pattern() else { continue };
            let mut evolution = self.stepper.start(Cells::of(&pattern, budget)?, 0);
            let last = if kind == "spaceship" { 0 } else { LONGEST_RUN } + 2 * period as i64;
            while evolution.time < last && longer_side(&evolution.cells) <= side + SPARE_SIDE {
                let cells = &evolution.cells;
                if cells.population() == population
                    && are_congruent(&cells.to_pattern(rule), &later.to_pattern(rule))
                {
                    return Ok(Some(entry.name()));
                }
                evolution.step()?;
            }
        }
        Ok(None)
    }
}
