//! The end of a pattern that settles: when it comes, and what objects are left.

use std::ops::Range;

use super::classifier::{Behaviour, Classifier, Finding};
use super::recurrence::moved;
use crate::analysis::budget::{Limit, Result};
use crate::analysis::cells::Cells;
use crate::analysis::objects::ash::Ash;
use crate::analysis::objects::{self, Counts};
use crate::analysis::stepper::Cycle;
use crate::pattern::Pattern;
use crate::rule::{Grid, Topology};

/// How far an object may reach across the seam of a torus and still be seen whole.
const SEAM_MARGIN: i64 = 64;
/// The most cells, over all phases, that are gone through for a detail.
const MOST_CELL_UPDATES: u64 = 1 << 26;
/// The period of a whole can be very long while those of its objects are short.
const FIRST_SURVEY: u64 = 12;
/// A spark can outlast several periods.
const MOST_PERIODS_IN_A_SURVEY: u64 = 12;
/// Where the whole can be split instead, no survey is longer than its period divided by this.
const SURVEY_SHARE: u64 = 32;

/// Confirms that a pattern is small enough to be gone through for so many generations.
pub(super) fn check_size(pattern: &Pattern, generations: u64) -> Result<(), Limit> {
    (pattern.population() * generations <= MOST_CELL_UPDATES.into())
        .then_some(())
        .ok_or(Limit::Size)
}

impl Classifier<'_> {
    /// The first generation from which a cycle or ash holds, and the pattern then.
    pub fn lifespan(&self, finding: &Finding) -> Result<(u64, Pattern)> {
        let budget = &self.stepper.budget;
        let is_settled = |time: u64, pattern: &Pattern| -> Result<bool> {
            match &finding.behaviour {
                Behaviour::Cycle(Cycle { period, shift }) => {
                    Ok(budget.advance(pattern, *period)? == moved(pattern, *shift))
                }
                Behaviour::Ash(ash) => {
                    let time = -((finding.time - time) as i64);
                    let expected = ash.cells_at(time);
                    Ok(pattern.population() == expected.population().into()
                        && Cells::of(pattern, budget)? == expected
                        && ash.never_collides(time..0, self.stepper)?)
                }
                Behaviour::Growth(_) => Err(Limit::Generations.into()),
            }
        };
        if finding.time == 0 || is_settled(0, &self.start)? {
            return Ok((0, self.start.clone()));
        }
        let (mut unsettled, mut settled) =
            ((0, self.start.clone()), (finding.time, finding.pattern.clone()));
        while settled.0 - unsettled.0 > 1 {
            let time = unsettled.0.midpoint(settled.0);
            let pattern = budget.advance(&unsettled.1, time - unsettled.0)?;
            let end = if is_settled(time, &pattern)? { &mut settled } else { &mut unsettled };
            *end = (time, pattern);
        }
        Ok(settled)
    }

    /// The objects that a settled pattern is made of, if they have apgcodes. That of the whole need
    /// not be found again if it is given.
    pub fn objects(&self, finding: &Finding, apgcode: Option<String>) -> Result<Option<Counts>> {
        let Finding { behaviour, pattern, .. } = finding;
        match behaviour {
            _ if pattern.is_empty() => Ok(Some(Counts::new())),
            _ if !self.stepper.has_apgcodes() => Ok(None),
            Behaviour::Growth(_) => Ok(None),
            Behaviour::Ash(ash) => ash.count(self.stepper).map(Some),
            &Behaviour::Cycle(cycle) => {
                let (cells, grid) =
                    (Cells::of(pattern, &self.stepper.budget)?, pattern.rule().grid());
                if grid.is_bounded() || check_size(pattern, cycle.period).is_err() {
                    let longest = cycle.period.saturating_mul(MOST_PERIODS_IN_A_SURVEY);
                    return self.surveyed_objects(&unrolled(cells, grid), cycle.period, longest);
                }
                // Surveys find many small objects quickly, and one period of the whole finds a large one.
                match self.surveyed_objects(&cells, cycle.period, cycle.period / SURVEY_SHARE)? {
                    None => objects::count_one(&cells, cycle, apgcode, self.stepper).map(Some),
                    counts => Ok(counts),
                }
            }
        }
    }

    /// Surveys over ever more generations, up to `longest`, until every cell on the grid is in a group.
    fn surveyed_objects(&self, cells: &Cells, period: u64, longest: u64) -> Result<Option<Counts>> {
        let grid = self.start.rule().grid();
        let is_on_grid = |[x, y]: [i64; 2]| grid.contains(x, y);
        let circles_the_grid = |part: &Cells| {
            let mut sides = part.size().into_iter().zip([grid.width(), grid.height()]);
            sides.any(|(size, side)| side.is_some_and(|side| size - 1 > side.into()))
        };
        let mut span = FIRST_SURVEY.min(period);
        while span <= longest {
            if span.saturating_mul(cells.population()) > MOST_CELL_UPDATES {
                return Err(Limit::Size.into());
            }
            let mut ash = Ash::survey(cells, span, self.stepper)?;
            if !ash.unsettled.iter().flat_map(Cells::positions).any(is_on_grid)
                && ash.never_collides(0..period as i64, self.stepper)?
            {
                ash.groups.retain(|group| is_on_grid(group.position()));
                return ash.count(self.stepper).map(Some);
            } else if span == longest || ash.unsettled.iter().any(circles_the_grid) {
                break;
            }
            span = (span * 4).min(longest);
        }
        Ok(None)
    }
}

/// The cells of a torus with their copies just beyond its seams, as they would lie on the plane.
fn unrolled(cells: Cells, grid: Grid) -> Cells {
    if grid.topology() != Topology::TORUS {
        return cells;
    }
    let copies = |at: i64, side: Option<Range<i64>>| match side {
        Some(side) => {
            let (length, first) = (side.end - side.start, side.start - SEAM_MARGIN);
            (first + (at - first) % length..side.end + SEAM_MARGIN).step_by(length as usize)
        }
        None => (at..at + 1).step_by(1),
    };
    let cells = &cells;
    let beyond = cells.positions().flat_map(|[x, y]| {
        let places = copies(y, grid.rows())
            .flat_map(move |y| copies(x, grid.columns()).map(move |x| [x, y]));
        let planes =
            move |at| cells.planes_at([x, y]).map(move |(plane, bits)| (at, plane, bits & 1));
        places.filter(move |&[x, y]| !grid.contains(x, y)).flat_map(planes)
    });
    Cells::from_words(cells.words_moved([0, 0]).chain(beyond))
}
