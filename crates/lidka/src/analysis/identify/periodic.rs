//! Everything that is said about a still life, an oscillator or a spaceship.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::classifier::{Classifier, Finding};
use super::identity::{CellsByPeriod, Periodic};
use super::phases::{Measures, Phases};
use super::symmetry::{are_congruent, possible_mods, symmetry};
use crate::analysis::budget::Result;
use crate::analysis::cells::Cells;
use crate::analysis::objects::{Counts, common_name};
use crate::analysis::stepper::Cycle;
use crate::pattern::{Pattern, Rect, distance_to_edge};

/// Phases that are known already, by their time. `None` is one that has another population than the first.
pub(super) type Samples = BTreeMap<u64, Option<Pattern>>;

impl Classifier<'_> {
    /// Describes a pattern that is periodic from `pattern`, its first even generation.
    pub(super) fn periodic(
        &self,
        finding: &Finding,
        pattern: &Pattern,
        cycle: Cycle,
        begun: Option<Phases>,
        mut samples: Samples,
    ) -> Result<Periodic> {
        let measures = Phases::measure(begun, pattern, cycle, self.stepper, &mut samples);
        let Measures { heat, population, apgcode, bounds, used, by_period } =
            self.optional(measures)?.unwrap_or_default();
        let by_period = self.optional(by_period.transpose().map_err(Into::into))?.flatten();

        // A turn means nothing at an edge, and hexagons and triangles have turns that squares lack.
        let rule = pattern.rule();
        let is_clear_of_edges = |bounds| distance_to_edge(rule, bounds) > Some(BigInt::ZERO);
        let is_free = !rule.grid().is_bounded() || bounds.as_ref().is_some_and(is_clear_of_edges);
        let can_turn = is_free && !rule.is_hexagonal() && !self.stepper.kernel.lattice().triangular;
        let mod_period = can_turn.then(|| self.mod_period(pattern, cycle, samples));
        let mod_period = self.optional(mod_period.transpose())?.flatten();
        let range = used.filter(|_| is_free).and_then(|used| rule.isotropic_range(&used));
        let (min_rule, max_rule) = range.map(<(_, _)>::from).unzip();

        let census = self.optional(self.objects(finding, apgcode.clone()))?.flatten();
        let apgcode = apgcode.or_else(|| only_object(census.as_ref()?));
        let name = match apgcode.as_deref().and_then(|code| common_name(code, rule)) {
            None if cycle.is_moving() && is_free => {
                self.optional(self.name_by_future("spaceship", cycle.period))?.flatten()
            }
            name => name.or_else(|| self.name_by_shape()),
        };

        let count =
            |period| by_period.as_ref().map(|all| all.get(&period).map_or(0, Cells::population));
        let total = by_period.as_ref().map(|all| all.values().map(Cells::population).sum::<u64>());
        let (stator, rotor) = (count(1), total.zip(count(1)).map(|(total, stator)| total - stator));
        let share = |cells: Option<u64>| Some(cells? as f64 / total? as f64);
        let [dx, dy] = cycle.shift;
        Ok(Periodic {
            period: cycle.period,
            dx,
            dy,
            name,
            apgcode,
            heat,
            population,
            census,
            mod_period,
            rotor,
            stator,
            volatility: share(rotor),
            // Nothing in a still life oscillates.
            strict_volatility: share(count(cycle.period).min(rotor)),
            symmetry: can_turn.then(|| symmetry(pattern)).flatten(),
            bounds: bounds.map(|Rect { x, y, width, height }| {
                Rect::new(x + &self.offset[0], y + &self.offset[1], width, height)
            }),
            min_rule,
            max_rule,
            limit: self.limit_met.get(),
            by_period: by_period.map(|cells| CellsByPeriod { cells, offset: self.offset.clone() }),
        })
    }

    fn mod_period(&self, pattern: &Pattern, cycle: Cycle, mut samples: Samples) -> Result<u64> {
        for time in possible_mods(cycle, self.stepper.period_unit) {
            let run = || self.stepper.budget.advance(pattern, time).map(Some);
            let phase = samples.remove(&time).map_or_else(run, Ok)?;
            if phase.is_some_and(|phase| are_congruent(pattern, &phase)) {
                return Ok(time);
            }
        }
        Ok(cycle.period)
    }
}

/// The apgcode of a pattern that is one object, such as a block that lies across a seam.
fn only_object(census: &Counts) -> Option<String> {
    census.keys().next().filter(|_| census.values().eq([&1])).cloned()
}
