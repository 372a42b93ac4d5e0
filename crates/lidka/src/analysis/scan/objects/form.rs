//! Objects, and the orientations and phases that they come in.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;

use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Point, minus};
use crate::analysis::objects::{apgcode, common_name};
use crate::analysis::scan::error::Result;
use crate::analysis::stepper::{Cycle, Stepper};
use crate::format::ReadOptions;
use crate::pattern::{Pattern, Rect, Transform};
use crate::rule::Rule;

/// An object in one orientation and phase, with the corner of its box at the origin.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::analysis::scan) struct Form {
    pub cells: Cells,
    pub cycle: Cycle,
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub first_cell: Point,
    size: Point,
    transform: Transform,
    phase: u64,
    /// Where the middle of its box was, `phase` generations ago.
    middle_at_phase_0: Point,
    rule: Rule,
}

impl Form {
    pub fn new(cells: Cells, cycle: Cycle, stepper: &Stepper) -> Result<Self> {
        let (apgcode, rule) = (apgcode::of(&cells, cycle, stepper)?, stepper.kernel.rule());
        // A code such as `ov_p177` holds no cells, and such an object is its own standard.
        let options = ReadOptions { rule: Some(rule.to_string()), ..ReadOptions::default() };
        let standard = match options.read(apgcode.as_bytes()) {
            Ok(loaded) => Cells::of(&loaded.pattern, &stepper.budget)?,
            Err(_) => cells.clone(),
        };
        let (transform, phase) = relation(&standard, &cells, cycle, stepper)?;
        let [low, high] = stepper.advance(cells.clone(), cycle.period - phase)?.bounds();
        let middle = [0, 1].map(|axis| (low[axis] + high[axis]).div_euclid(2));
        Ok(Self {
            name: common_name(&apgcode, rule),
            first_cell: cells.first_cell(),
            size: cells.size(),
            middle_at_phase_0: minus(middle, cycle.shift),
            rule: rule.clone(),
            cells,
            cycle,
            apgcode,
            transform,
            phase,
        })
    }
}

/// The first transform, and then the first phase, that turns `standard` into `cells`. Turns come
/// before mirrors, so a glider is never mirrored, and the transform stays the same as time passes.
fn relation(
    standard: &Cells,
    cells: &Cells,
    cycle: Cycle,
    stepper: &Stepper,
) -> Result<(Transform, u64)> {
    let undone = |transform: &Transform| cells.transformed(transform.inverse()).cropped();
    let mut images = Vec::from_iter(stepper.symmetries.iter().map(undone));
    let (mut evolution, mut best) = (stepper.start(standard.clone(), 0), (Transform::Identity, 0));
    let population = cells.population();
    for phase in 0..cycle.period {
        if phase % stepper.period_unit == 0 && evolution.cells.population() == population {
            let shape = evolution.cells.cropped();
            if let Some(index) = images.iter().position(|image| *image == shape) {
                best = (stepper.symmetries[index], phase);
                images.truncate(index);
            }
        }
        if images.is_empty() {
            break;
        }
        evolution.step()?;
    }
    Ok(best)
}

/// A still life, an oscillator or a spaceship, in its place.
///
/// Its cells are those of its apgcode, [`phase`](Self::phase) generations later and then
/// [transformed](Self::transform), in its [`bounds`](Self::bounds).
#[derive(Clone, PartialEq, Eq)]
pub struct Object {
    corner: [BigInt; 2],
    form: Arc<Form>,
}

impl Object {
    pub(in crate::analysis::scan) fn new(corner: [BigInt; 2], form: &Arc<Form>) -> Self {
        Self { corner, form: Arc::clone(form) }
    }

    /// Its apgcode, such as `xq4_153`.
    pub fn apgcode(&self) -> &str {
        &self.form.apgcode
    }

    /// Its common name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        self.form.name
    }

    /// The leftmost column of its cells.
    pub fn x(&self) -> &BigInt {
        &self.corner[0]
    }

    /// The top row of its cells.
    pub fn y(&self) -> &BigInt {
        &self.corner[1]
    }

    /// The box around its cells. On a torus it may reach past an edge.
    pub fn bounds(&self) -> Rect {
        let [width, height] = self.form.size.map(i64::unsigned_abs);
        Rect::new(self.x().clone(), self.y().clone(), width, height)
    }

    /// How it is turned or mirrored from the cells of its apgcode.
    pub fn transform(&self) -> Transform {
        self.form.transform
    }

    /// How many generations it is ahead of the cells of its apgcode.
    pub fn phase(&self) -> u64 {
        self.form.phase
    }

    /// The generations that it takes to come back.
    pub fn period(&self) -> u64 {
        self.form.cycle.period
    }

    /// How far it moves to the right and down in a period.
    pub fn displacement(&self) -> (i64, i64) {
        self.form.cycle.shift.into()
    }

    /// The line that a spaceship travels along, which is the same in every generation.
    ///
    /// With (x, y) the middle of its box in phase 0, it is x - y for one that flies north-west or
    /// south-east, x + y for north-east or south-west, x for north or south, and y for east or west.
    pub fn lane(&self) -> Option<BigInt> {
        let ([dx, dy], [x, y]) = (self.shift()?, self.middle_at_phase_0());
        Some(if dy == 0 { y } else { (x * dy - y * dx) / (dx.gcd(&dy) * dy.signum()) })
    }

    /// How far a spaceship has come along its lane, which rises by one each generation.
    ///
    /// It is the number of generations since the middle of its box was last in phase 0 at or before
    /// row 0, or column 0 for one that flies east or west. It is negative if that is still to come.
    pub fn timing(&self) -> Option<BigInt> {
        let ([dx, dy], [x, y]) = (self.shift()?, self.middle_at_phase_0());
        let laps = if dy == 0 { x.div_ceil(&dx.into()) } else { y.div_ceil(&dy.into()) };
        Some(laps * self.period() + self.phase())
    }

    /// Its cells, where they are, on the open plane.
    pub fn pattern(&self) -> Pattern {
        self.form.cells.to_pattern(&self.form.rule).translated(self.x().clone(), self.y().clone())
    }

    /// Whether one of its live cells is at this position.
    pub fn contains(&self, x: &BigInt, y: &BigInt) -> bool {
        match (i32::try_from(x - self.x()), i32::try_from(y - self.y())) {
            (Ok(x), Ok(y)) => self.form.cells.state([x.into(), y.into()]) != 0,
            _ => false,
        }
    }

    pub(in crate::analysis::scan) fn form(&self) -> &Arc<Form> {
        &self.form
    }

    fn shift(&self) -> Option<Point> {
        Some(self.form.cycle.shift).filter(|_| self.form.cycle.is_moving())
    }

    fn middle_at_phase_0(&self) -> [BigInt; 2] {
        [0, 1].map(|axis| &self.corner[axis] + self.form.middle_at_phase_0[axis])
    }
}

impl fmt::Display for Object {
    /// As in `the glider at (3, -4)`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name().unwrap_or(self.apgcode());
        write!(formatter, "the {name} at ({}, {})", self.x(), self.y())
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Object"))
            .field("apgcode", &self.apgcode())
            .field("corner", &self.corner)
            .field("transform", &self.transform())
            .field("phase", &self.phase())
            .finish()
    }
}
