//! What drives steady growth.
//!
//! The source is whatever does not repeat when left alone. Its period is the time until every part
//! of it is there again, either where it was or moved as the others are. Finding the source is
//! costly, and most guns do not need it: their whole pattern is there again, with one more ship.

use std::cmp::Reverse;

use super::classifier::Classifier;
use super::identity::{Growth, Source};
use super::trend::{LARGEST_MULTIPLE, Trend};
use crate::analysis::budget::Result;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::is_near_box;
use crate::analysis::objects::ash::Ash;
use crate::pattern::Pattern;

/// Long enough for the common oscillators in a trail to show that they are not part of the source.
const SHORTEST_SURVEY: u64 = 60;
/// The most returns in a row that a period is confirmed by.
const MOST_LAPS: u64 = 3;

impl Classifier<'_> {
    /// Describes a pattern that keeps to a rising trend for ever.
    pub(super) fn growth(&self, pattern: &Pattern, trend: &Trend) -> Result<Growth> {
        let found = self.optional(self.source(pattern, trend))?.flatten();
        let (source, period) = found.unwrap_or((Source::Unknown, trend.period));
        let limit = self.limit_met.get();
        Ok(Growth { name: None, source, period, cells_per_period: trend.gain_over(period), limit })
    }

    fn source(&self, pattern: &Pattern, trend: &Trend) -> Result<Option<(Source, u64)>> {
        if !self.stepper.is_on_open_plane(pattern) {
            return Ok(None);
        }
        if let Some(period) = self.gun_period(pattern, trend)? {
            return Ok(Some((Source::Gun, period)));
        }
        let (parts, cells) = self.isolate(&Cells::of(pattern, &self.stepper.budget)?, trend)?;
        let mut evolution = self.stepper.start(cells, 0);
        let periods = 1..=(trend.period * LARGEST_MULTIPLE).max(SHORTEST_SURVEY);
        for period in periods.take_while(|_| !parts.is_empty()) {
            evolution.step()?;
            let fits_trend = |multiple: u64| (trend.period * multiple).is_multiple_of(period);
            if period.is_multiple_of(self.stepper.period_unit)
                && (period <= SHORTEST_SURVEY || (1..=LARGEST_MULTIPLE).any(fits_trend))
                && let Some(source) = self.found_again(&parts, &evolution.cells, period)
                && self.keeps_returning(evolution.cells.clone(), period, trend)?
            {
                return Ok(Some((source, period)));
            }
        }
        Ok(None)
    }

    /// A gun's period: the least time after which all its cells are in place again, not counting
    /// separate oscillators. `None` unless every cell is back within two periods of the trend, and
    /// again as long after that.
    fn gun_period(&self, pattern: &Pattern, trend: &Trend) -> Result<Option<u64>> {
        let (budget, longest) = (&self.stepper.budget, 2 * trend.period);
        let (mut universe, mut missing) = (budget.universe(pattern)?, Vec::new());
        let periods = (0..=longest).step_by(self.stepper.period_unit as usize).skip(1);
        for period in periods.filter(|&period| longest.is_multiple_of(period)) {
            budget.run_to(&mut universe, &(pattern.generation() + period))?;
            let later = universe.pattern();
            let cells = pattern.difference(&later);
            if cells.is_empty() && later.difference(&budget.advance(&later, period)?).is_empty() {
                missing.retain(|&(shorter, _)| period.is_multiple_of(shorter));
                return Ok(self.only_oscillators_missing(pattern, missing)?.or(Some(period)));
            }
            missing.push((period, cells));
        }
        Ok(None)
    }

    /// The first of some times at which the cells that are out of place all belong to oscillators.
    fn only_oscillators_missing(
        &self,
        pattern: &Pattern,
        mut missing: Vec<(u64, Pattern)>,
    ) -> Result<Option<u64>> {
        // At a time that is no period of the gun, about as many are missing as at any other.
        let most = missing.iter().map(|(_, cells)| cells.population()).max().unwrap_or_default();
        missing.retain(|(_, cells)| !cells.is_empty() && cells.population() * 2_u8 < most);
        if missing.is_empty() {
            return Ok(None);
        }
        let cells = Cells::of(pattern, &self.stepper.budget)?;
        let mut ash = Ash::survey(&cells, SHORTEST_SURVEY, self.stepper)?;
        ash.groups.retain(|group| !group.orbit.cycle.is_moving());
        let oscillators = ash.cells_at(0).to_pattern(pattern.rule());
        let is_theirs = |(_, cells): &&(u64, Pattern)| cells.difference(&oscillators).is_empty();
        Ok(missing.iter().find(is_theirs).map(|&(period, _)| period))
    }

    /// The parts of the source, largest first, and all the cells but those of groups far from it.
    fn isolate(&self, cells: &Cells, trend: &Trend) -> Result<(Vec<Cells>, Cells)> {
        let span = trend.period.max(SHORTEST_SURVEY);
        let mut ash = Ash::survey(cells, span, self.stepper)?;
        let source = Cells::union(&ash.unsettled);
        let (bounds, margin) = (source.bounds(), 2 * span as i64 * self.stepper.reach);
        ash.groups.retain(|group| is_near_box(group.position(), bounds, margin));
        ash.unsettled.sort_by_key(|part| Reverse(part.population()));
        let kept = Cells::union([&source, &ash.cells_at(0)]);
        Ok((ash.unsettled, kept))
    }

    /// Whether a source that has come back once does so again, until it is in step with the trend.
    /// An engine can be back before the debris that it needs, as a switch engine is every 96 generations.
    fn keeps_returning(&self, mut cells: Cells, period: u64, trend: &Trend) -> Result<bool> {
        for _ in (1..MOST_LAPS).take_while(|laps| !(laps * period).is_multiple_of(trend.period)) {
            let (parts, kept) = self.isolate(&cells, trend)?;
            cells = self.stepper.advance(kept, period)?;
            if self.found_again(&parts, &cells, period).is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What some parts are, if all are among the cells of a period later, and those that have moved
    /// did so together.
    fn found_again(&self, parts: &[Cells], cells: &Cells, period: u64) -> Option<Source> {
        let mut moved = parts.iter().filter(|part| !cells.contains(part, [0, 0]));
        let Some(largest) = moved.next() else { return Some(Source::Gun) };
        let shift @ [dx, dy] = cells.nearest_copy(largest, period as i64 * self.stepper.reach)?;
        moved.all(|part| cells.contains(part, shift)).then_some(Source::Puffer { dx, dy })
    }
}
