//! The end of a pattern that settles: when it comes, and what objects are left.

use std::collections::BTreeMap;

use super::ash::Ash;
use super::cells::{self, Cell};
use super::inquiry::{Finding, Future, Inquiry};
use super::orbit::{MOST_PHASE_CELLS, Orbit};
use super::physics::Physics;
use super::recurrence::moved;
use super::separate;
use super::stop::Stop;
use crate::pattern::Pattern;
use crate::rule::{Grid, Topology};
use crate::universe::Universe;

/// How far an object may reach across the seam of a torus and still be seen whole.
const SEAM_MARGIN: i64 = 64;
/// The most cells, over all phases, that are gone through for a detail.
pub(super) const MOST_CELL_UPDATES: u64 = 1 << 26;
/// The period of a whole can be very long while those of its objects are short.
const FIRST_SURVEY: u64 = 12;
/// A spark can outlast several periods.
const MOST_PERIODS_IN_A_SURVEY: u64 = 12;

/// How many there are of each object, by apgcode.
pub(super) type Counts = BTreeMap<String, u64>;

impl Inquiry<'_> {
    /// The first generation from which a cycle or ash holds, and the pattern then.
    pub fn lifespan(&self, finding: &Finding) -> Result<(u64, Pattern), Stop> {
        let is_settled = |time: u64, pattern: &Pattern| match (&finding.future, &self.physics) {
            (Future::Cycle { period, shift: [dx, dy] }, _) => {
                Ok(self.advance(pattern, *period)? == moved(pattern, *dx, *dy))
            }
            (Future::Ash(ash), Some(physics)) => {
                let time = -((finding.time - time) as i64);
                let expected = ash.cells_at(time);
                Ok(pattern.population() == expected.len().into()
                    && cells::list(pattern) == Some(expected)
                    && ash.is_peaceful(physics, time..0)?)
            }
            _ => Err(Stop::Limit),
        };
        if finding.time == 0 || is_settled(0, &self.start)? {
            return Ok((0, self.start.clone()));
        }
        let (mut unsettled, mut settled) =
            ((0, self.start.clone()), (finding.time, finding.pattern.clone()));
        while settled.0 - unsettled.0 > 1 {
            let time = unsettled.0.midpoint(settled.0);
            let pattern = self.advance(&unsettled.1, time - unsettled.0)?;
            let end = if is_settled(time, &pattern)? { &mut settled } else { &mut unsettled };
            *end = (time, pattern);
        }
        Ok(settled)
    }

    pub fn advance(&self, pattern: &Pattern, generations: u64) -> Result<Pattern, Stop> {
        let mut universe = Universe::with_options(pattern, &self.options)?;
        self.keep_going.run_to(&mut universe, &(pattern.generation() + generations))?;
        Ok(universe.pattern())
    }

    /// The objects that a settled pattern is made of, if they have apgcodes.
    pub fn census(&self, finding: &Finding) -> Result<Option<Counts>, Stop> {
        let Some(physics) = self.physics.as_ref().filter(|physics| physics.rule.states() == 2)
        else {
            return Ok(finding.pattern.is_empty().then(Counts::new));
        };
        match &finding.future {
            Future::Ash(ash) => separate::count(&ash.groups, physics).map(Some),
            Future::Cycle { period, .. } => objects_in_cycle(&finding.pattern, *period, physics),
            Future::Growth(_) => Ok(None),
        }
    }
}

/// Surveys find many small objects quickly, and one period of the whole finds a large one.
fn objects_in_cycle(
    pattern: &Pattern,
    period: u64,
    physics: &Physics,
) -> Result<Option<Counts>, Stop> {
    let grid = pattern.rule().grid();
    let Some(cells) = cells::list(pattern) else { return Ok(None) };
    let fits_an_orbit = period.saturating_mul(cells.len() as u64) <= MOST_PHASE_CELLS as u64;
    if grid.is_bounded() || !fits_an_orbit {
        let longest = period.saturating_mul(MOST_PERIODS_IN_A_SURVEY);
        return surveyed_objects(&unrolled(cells, grid), grid, period, longest, physics);
    }
    if let Some(counts) = surveyed_objects(&cells, grid, period, period / 4, physics)? {
        return Ok(Some(counts));
    }
    let whole = Orbit::of(cells, physics, period)?.ok_or(Stop::Limit)?;
    separate::count_copies([(&whole, 1)], physics).map(Some)
}

/// Surveys over ever more generations, up to `longest`, until every cell on the grid is in a group.
fn surveyed_objects(
    cells: &[Cell],
    grid: Grid,
    period: u64,
    longest: u64,
    physics: &Physics,
) -> Result<Option<Counts>, Stop> {
    let is_on_grid = |cell: &Cell| grid.contains(cell.x, cell.y);
    let circles_the_grid = |ember: &Vec<Cell>| {
        let [low, high] = cells::bounds(ember);
        let mut sides = [grid.width(), grid.height()].into_iter().enumerate();
        sides.any(|(axis, side)| side.is_some_and(|side| high[axis] - low[axis] > side.into()))
    };
    let mut span = FIRST_SURVEY.min(period);
    while span.saturating_mul(cells.len() as u64) <= MOST_CELL_UPDATES {
        let ash = Ash::survey(cells, physics, span)?;
        if !ash.embers.iter().flatten().any(is_on_grid)
            && ash.is_peaceful(physics, 0..period as i64)?
        {
            let groups = ash.groups.iter().filter(|group| is_on_grid(&group.first_cell()));
            return separate::count(groups, physics).map(Some);
        } else if span >= longest || ash.embers.iter().any(circles_the_grid) {
            break;
        }
        span = (span * 4).min(longest);
    }
    Ok(None)
}

/// The cells of a torus with their copies just beyond its seams, as they would lie on the plane.
fn unrolled(cells: Vec<Cell>, grid: Grid) -> Vec<Cell> {
    if grid.topology() != Topology::TORUS {
        return cells;
    }
    let copies = |at: i64, side: Option<std::ops::Range<i64>>| match side {
        Some(side) => {
            let (length, first) = (side.end - side.start, side.start - SEAM_MARGIN);
            (first + (at - first) % length..side.end + SEAM_MARGIN).step_by(length as usize)
        }
        None => (at..at + 1).step_by(1),
    };
    let mut unrolled = Vec::new();
    for cell in cells {
        for y in copies(cell.y, grid.rows()) {
            unrolled.extend(copies(cell.x, grid.columns()).map(|x| Cell { x, y, ..cell }));
        }
    }
    unrolled.sort_unstable();
    unrolled
}
