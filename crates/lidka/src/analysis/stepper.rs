//! Runs [`Cells`] one generation at a time.
//!
//! Bounded grids, triangular cells and the widest neighbourhoods do not fit a [`Stack`], and go
//! through the engines instead.

use std::sync::OnceLock;

use num_integer::gcd;

use super::budget::{Budget, Result};
use super::cells::{Cells, MARGIN};
use super::geometry::Point;
use super::stack::Stack;
use crate::kernel::symmetry::symmetries;
use crate::kernel::{Kernel, Lattice};
use crate::pattern::{Pattern, Transform};
use crate::rule::Rule;
use crate::universe::Universe;

/// Reading the clock takes a fifth as long as a small step. So it is read once in this many steps,
/// or at every step if the cells have more than this many rows.
const STEPS_PER_CHECK: usize = 32;

/// A rule on the open plane, ready to run within a budget.
pub(crate) struct Stepper<'a> {
    pub kernel: Kernel,
    pub budget: Budget<'a>,
    /// How far a cell can see.
    pub reach: i64,
    /// What every period is a multiple of: 2 if the background blinks, and otherwise 1.
    pub period_unit: u64,
    /// The turns and mirrors that leave the rule as it is.
    pub symmetries: Vec<Transform>,
    /// Whether the rule can run on the open plane, and a shape does the same wherever it lies there.
    has_objects: bool,
    births: OnceLock<[[bool; 512]; 2]>,
}

impl<'a> Stepper<'a> {
    pub fn new(rule: &Rule, budget: Budget<'a>) -> Self {
        let open = rule.without_grid();
        let kernel = Kernel::new(open.as_ref().unwrap_or(rule), budget.cpu);
        let Lattice { reach, triangular, .. } = kernel.lattice();
        Self {
            reach: reach.0.max(reach.1) as i64,
            period_unit: 1 + u64::from(rule.background_blinks()),
            symmetries: symmetries(rule),
            has_objects: open.is_some() && !triangular,
            births: OnceLock::new(),
            kernel,
            budget,
        }
    }

    pub fn has_apgcodes(&self) -> bool {
        self.has_objects && (self.kernel.planes() == 1 || self.kernel.rule().has_dying_states())
    }

    /// Whether each part of a pattern in this rule runs as it does from [`Stepper::start`].
    pub fn is_on_open_plane(&self, pattern: &Pattern) -> bool {
        self.has_objects && !pattern.rule().grid().is_bounded()
    }

    /// Cells of an even generation, some generations later.
    pub fn advance(&self, cells: Cells, generations: u64) -> Result<Cells> {
        let mut evolution = self.start(cells, 0);
        (0..generations).try_for_each(|_| evolution.step())?;
        Ok(evolution.cells)
    }

    /// Starts cells on the open plane, `time` generations after an even one.
    pub fn start(&self, cells: Cells, time: i64) -> Evolution<'_> {
        let (previous, stack, universe) = Default::default();
        Evolution { stepper: self, cells, previous, time, stack, universe }
    }

    /// Starts a pattern of an even generation on its own grid.
    pub fn start_on_grid(&self, pattern: &Pattern) -> Result<Evolution<'_>> {
        let mut evolution = self.start(Cells::of(pattern, &self.budget)?, 0);
        if !self.is_on_open_plane(pattern) {
            evolution.universe = Some(self.budget.universe(pattern)?);
        }
        Ok(evolution)
    }

    /// Runs cells of an even generation by themselves, to see if they come back within `longest`.
    pub fn cycle(&self, cells: &Cells, longest: u64) -> Result<Option<Cycle>> {
        let mut evolution = self.start(cells.clone(), 0);
        while evolution.time < longest as i64 && !evolution.cells.0.is_empty() {
            evolution.step()?;
            if let cycle @ Some(_) = evolution.cycle_from(cells) {
                return Ok(cycle);
            }
        }
        Ok(None)
    }

    /// Shows `visit` each phase of a cycle in which the background is dead.
    pub fn for_even_phases(
        &self,
        cells: &Cells,
        cycle: Cycle,
        mut visit: impl FnMut(&Cells),
    ) -> Result<()> {
        let mut evolution = self.start(cells.clone(), 0);
        for _ in 0..cycle.period / self.period_unit {
            visit(&evolution.cells);
            (0..self.period_unit).try_for_each(|_| evolution.step())?;
        }
        Ok(())
    }

    /// For even and odd generations of a rule of reach 1: whether the middle of nine cells
    /// is alive next. The index has the cell in column x and row y as bit x + 3y.
    pub fn births(&self) -> Result<&[[bool; 512]; 2]> {
        if let Some(tables) = self.births.get() {
            return Ok(tables);
        }
        let rows =
            |index: i64| (0..3).map(move |y| ([4 * index, y], 0, index as u64 >> (3 * y) & 7));
        let squares = Cells::from_words((0..512).flat_map(rows));
        let mut tables = [[false; 512]; 2];
        for (time, table) in (0..).zip(&mut tables) {
            let mut evolution = self.start(squares.clone(), time);
            evolution.step()?;
            *table =
                std::array::from_fn(|index| evolution.cells.state([4 * index as i64 + 1, 1]) == 1);
        }
        Ok(self.births.get_or_init(|| tables))
    }
}

/// The time that some cells take to come back, and how far they move in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub period: u64,
    pub shift: Point,
}

impl Cycle {
    pub fn is_moving(self) -> bool {
        self.shift != [0, 0]
    }

    /// The speed of what moves, such as `c/4 diagonal` or `(2,1)c/6 oblique`.
    pub fn speed(self) -> Option<String> {
        let [dx, dy] = self.shift.map(i64::unsigned_abs);
        let common = gcd(gcd(dx, dy), self.period);
        let (far, near, period) = (dx.max(dy) / common, dx.min(dy) / common, self.period / common);
        let distance = if far == 1 { String::new() } else { far.to_string() };
        let time = if period == 1 { String::new() } else { format!("/{period}") };
        self.is_moving().then(|| match near {
            0 => format!("{distance}c{time} orthogonal"),
            _ if near == far => format!("{distance}c{time} diagonal"),
            _ => format!("({far},{near})c{time} oblique"),
        })
    }
}

/// Cells on their way through time.
pub(crate) struct Evolution<'a> {
    stepper: &'a Stepper<'a>,
    pub cells: Cells,
    /// The cells of the generation before.
    pub previous: Cells,
    pub time: i64,
    stack: Stack,
    universe: Option<Universe>,
}

impl Evolution<'_> {
    /// The cycle, if the cells that this started from at time 0 are back.
    pub fn cycle_from(&self, first: &Cells) -> Option<Cycle> {
        let period =
            Some(self.time as u64).filter(|time| time.is_multiple_of(self.stepper.period_unit))?;
        Some(Cycle { period, shift: first.shift_to(&self.cells)? })
    }

    pub fn step(&mut self) -> Result<()> {
        self.step_with_probe(None).map(drop)
    }

    /// Steps, and says whether `probe`, another two-state rule, might have left any cell alive.
    pub fn step_with_probe(&mut self, probe: Option<&Kernel>) -> Result<bool> {
        let mut is_hit = true;
        let Self { stepper, cells, previous: next, time, stack, universe } = self;
        let (budget, is_odd) = (&stepper.budget, *time & 1 == 1);
        if universe.is_none() && !(stepper.has_objects && stepper.reach <= MARGIN) {
            let pattern = cells.to_pattern(stepper.kernel.rule()).with_generation(u8::from(is_odd));
            *universe = Some(budget.universe(&pattern)?);
        }
        if let Some(universe) = universe {
            budget.run_to(universe, &(universe.generation() + 1_u8))?;
            *next = Cells::of(&universe.pattern(), budget)?;
        } else {
            if (*time as usize).is_multiple_of(STEPS_PER_CHECK) || cells.0.len() > STEPS_PER_CHECK {
                budget.check_time().and(budget.check_room(cells.0.len()))?;
            }
            is_hit = stack.step(&stepper.kernel, stepper.reach, cells, is_odd, next, probe);
        }
        std::mem::swap(cells, next);
        *time += 1;
        Ok(is_hit)
    }
}
