//! What one generation did: the inner loop of a pass through the phases.

use super::changes::ChangeLog;
use crate::analysis::cells::{Cells, Row};
use crate::analysis::geometry::Bounds;
use crate::kernel::{Job, Vector};

/// Compares a generation with the one before. It is a [`Job`] for the processor's own way of counting bits.
pub(super) struct Comparison<'a> {
    pub before: &'a Cells,
    pub after: &'a Cells,
    /// Where to record the changes, and the time of the generation before.
    pub log: Option<(&'a mut ChangeLog, u32)>,
}

pub(super) struct Difference {
    /// How many cells changed.
    pub heat: u64,
    /// The population of the later generation, and its least and greatest `[x, y]`.
    pub population: u64,
    pub corners: Bounds,
}

/// Counts the cells of rows that come in order, once each however many planes they are in.
#[derive(Default)]
struct Counter {
    place: (i64, i64),
    counted: u64,
    count: u64,
}

impl Counter {
    #[inline(always)]
    fn add(&mut self, row: &Row) {
        let counted = if self.place == (row.strip, row.y) { self.counted } else { 0 };
        self.count += u64::from((row.bits & !counted).count_ones());
        (self.place, self.counted) = ((row.strip, row.y), counted | row.bits);
    }
}

impl Job for Comparison<'_> {
    type Output = Difference;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> Difference {
        let (mut heat, mut population) = (Counter::default(), Counter::default());
        let (before, after) = (&self.before.0[..], &self.after.0[..]);
        let (mut old, mut new) = (0, 0);
        while old < before.len() || new < after.len() {
            let changed = match (before.get(old), after.get(new)) {
                (Some(was), Some(is)) if was.key() == is.key() => {
                    (old, new) = (old + 1, new + 1);
                    Row { bits: was.bits ^ is.bits, ..*is }
                }
                (Some(was), is) if is.is_none_or(|is| was.key() < is.key()) => {
                    old += 1;
                    *was
                }
                _ => {
                    new += 1;
                    after[new - 1]
                }
            };
            heat.add(&changed);
            if let Some((log, time)) = self.log.as_mut().filter(|_| changed.bits != 0) {
                log.add(changed, *time);
            }
        }

        // The first and last strips alone decide the sides of the box.
        let [west, east] = [after.first(), after.last()].map(|row| row.map_or(0, |row| row.strip));
        let (mut top, mut bottom, mut western, mut eastern) = (i64::MAX, i64::MIN, 0_u64, 0_u64);
        for row in after {
            population.add(row);
            (top, bottom) = (top.min(row.y), bottom.max(row.y));
            western |= if row.strip == west { row.bits } else { 0 };
            eastern |= if row.strip == east { row.bits } else { 0 };
        }
        let column =
            |strip, bit: u32| Row { strip, y: 0, plane: 0, bits: 0 }.start()[0] + i64::from(bit);
        let corners = match eastern.checked_ilog2() {
            Some(last) => {
                [[column(west, western.trailing_zeros()), top], [column(east, last), bottom]]
            }
            None => Default::default(),
        };
        Difference { heat: heat.count, population: population.count, corners }
    }
}
