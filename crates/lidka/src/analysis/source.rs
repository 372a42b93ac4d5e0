//! What drives steady growth.
//!
//! The source is whatever does not repeat when left alone. Its period is the time until every part
//! of it is there again, either where it was or moved as the others are.

use std::cmp::Reverse;

use super::ash::Ash;
use super::cells::{self, Cell};
use super::identity::{Growth, Source};
use super::inquiry::Inquiry;
use super::physics::Physics;
use super::rhythm::Rhythm;
use super::stop::{Stop, unless_limited};
use crate::pattern::Pattern;

/// Long enough for the common oscillators in a trail to show that they are not part of the source.
const SHORTEST_SURVEY: u64 = 60;
/// A source that flips or turns as it goes repeats its population several times in one period.
const MOST_RHYTHMS_IN_A_PERIOD: u64 = 8;
/// The most returns in a row that a period is confirmed by.
const MOST_LAPS: u64 = 3;

impl Inquiry<'_> {
    /// Describes a pattern that keeps to a rising rhythm for ever.
    pub(super) fn growth(&self, pattern: &Pattern, rhythm: &Rhythm) -> Result<Growth, Stop> {
        let found = unless_limited(self.source(pattern, rhythm))?.flatten();
        let (source, period) = found.unwrap_or((Source::Unknown, rhythm.period));
        Ok(Growth { source, period, cells_per_period: rhythm.gain_over(period) })
    }

    fn source(&self, pattern: &Pattern, rhythm: &Rhythm) -> Result<Option<(Source, u64)>, Stop> {
        let physics = self.physics.as_ref().filter(|_| !pattern.rule().grid().is_bounded());
        let Some((physics, cells)) = physics.zip(cells::list(pattern)) else { return Ok(None) };
        let (parts, mut cells) = isolate(&cells, rhythm, physics)?;
        if parts.is_empty() {
            return Ok(None);
        }
        for period in 1..=(rhythm.period * MOST_RHYTHMS_IN_A_PERIOD).max(SHORTEST_SURVEY) {
            cells = physics.step(&cells, period as i64 - 1)?;
            if period.is_multiple_of(physics.beat)
                && let Some(source) = found_again(&parts, &cells, period as i64 * physics.reach)
                && keeps_returning(cells.clone(), period, rhythm, physics)?
            {
                return Ok(Some((source, period)));
            }
        }
        Ok(None)
    }
}

/// The parts of the source, largest first, and all the cells but those of groups far from it.
fn isolate(
    cells: &[Cell],
    rhythm: &Rhythm,
    physics: &Physics,
) -> Result<(Vec<Vec<Cell>>, Vec<Cell>), Stop> {
    let span = rhythm.period.max(SHORTEST_SURVEY);
    let mut ash = Ash::survey(cells, physics, span)?;
    let mut kept = ash.embers.concat();
    kept.sort_unstable();
    let ([low, high], margin) = (cells::bounds(&kept), 2 * span as i64 * physics.reach);
    let is_near = |axis: usize, at| (low[axis] - margin..=high[axis] + margin).contains(&at);
    ash.groups.retain(|group| is_near(0, group.first_cell().x) && is_near(1, group.first_cell().y));
    kept.extend(ash.cells_at(0));
    kept.sort_unstable();
    ash.embers.sort_by_key(|part| Reverse(part.len()));
    Ok((ash.embers, kept))
}

/// Whether a source that has come back once does so again, until it is in step with the rhythm.
/// An engine can be back before the debris that it needs, as a switch engine is every 96 generations.
fn keeps_returning(
    mut cells: Vec<Cell>,
    period: u64,
    rhythm: &Rhythm,
    physics: &Physics,
) -> Result<bool, Stop> {
    for _ in (1..MOST_LAPS).take_while(|laps| !(laps * period).is_multiple_of(rhythm.period)) {
        let (parts, kept) = isolate(&cells, rhythm, physics)?;
        cells = (0..period as i64).try_fold(kept, |cells, time| physics.step(&cells, time))?;
        if found_again(&parts, &cells, period as i64 * physics.reach).is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What some parts are, if all are among `cells` and those that have moved did so together.
fn found_again(parts: &[Vec<Cell>], cells: &[Cell], farthest: i64) -> Option<Source> {
    let mut moved = parts.iter().filter(|part| !lies_in(part, [0, 0], cells));
    let Some(largest) = moved.next() else { return Some(Source::Gun) };
    let shift @ [dx, dy] = nearest_copy(largest, cells, farthest)?;
    moved.all(|part| lies_in(part, shift, cells)).then_some(Source::Puffer { dx, dy })
}

/// The shortest move, of at most `farthest`, that lays `part` on some of `cells`.
fn nearest_copy(part: &[Cell], cells: &[Cell], farthest: i64) -> Option<[i64; 2]> {
    let first = part[0];
    let rows = &cells[cells.partition_point(|cell| cell.y < first.y - farthest)..];
    rows.iter()
        .take_while(|cell| cell.y <= first.y + farthest)
        .map(|cell| [cell.x - first.x, cell.y - first.y])
        .filter(|&shift| shift[0].abs() <= farthest && lies_in(part, shift, rows))
        .min_by_key(|[dx, dy]| dx.abs() + dy.abs())
}

fn lies_in(part: &[Cell], shift: [i64; 2], cells: &[Cell]) -> bool {
    part.iter().all(|cell| cells.binary_search(&cell.moved(shift)).is_ok())
}
