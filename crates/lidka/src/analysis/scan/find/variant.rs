//! The distinct orientations and phases of a query.

use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Match, Query};
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Bounds, Point, minus};
use crate::analysis::scan::error::{Result, ScanError};
use crate::analysis::scan::trace::Trace;
use crate::analysis::scan::work::Work;
use crate::analysis::stepper::Stepper;
use crate::pattern::{Pattern, Rect, Transform};

/// One orientation and phase, counted from its first cell that matters.
#[derive(Clone)]
pub(super) struct Variant {
    /// The live cells that matter.
    pub cells: Cells,
    /// All the cells that matter, in state 1.
    pub relevant: Cells,
    /// Variants with the same live cells have the same shape, and count once where several match.
    pub shape: usize,
    /// Around all the live cells.
    bounds: Bounds,
    transform: Transform,
    phase: u64,
    /// Where the origin of the query's own cells has gone.
    origin: Point,
}

impl Variant {
    /// Of the box around all the live cells.
    pub fn corner(&self) -> Point {
        self.bounds[0]
    }

    /// The match whose box has this corner.
    pub fn placed(&self, [x, y]: [BigInt; 2]) -> Match {
        let [low, high] = self.bounds;
        let [width, height] = minus(high, low).map(|side| side as u64 + 1);
        let bounds = Rect::new(x, y, width, height);
        Match { bounds, transform: self.transform, phase: self.phase }
    }
}

#[derive(Clone)]
pub(super) struct Variants {
    /// In order of shape, and then of preference: the earliest phase, turned before mirrored.
    pub all: Vec<Variant>,
    /// The position from which the query's cells are counted.
    corner: [BigInt; 2],
}

impl Variants {
    /// `searched` has no History or Super states.
    pub fn new(query: &Query, searched: &Pattern, work: &Work) -> Result<Self> {
        let pattern = in_rule_of(&query.pattern, searched);
        let Rect { x, y, .. } = pattern.bounds().ok_or(ScanError::NothingToFind)?;
        let mut variants = Self { all: Vec::new(), corner: [x, y] };
        work.with_stepper(searched.rule(), |stepper| {
            let mask = |mask: &Option<Pattern>| match mask {
                Some(mask) => Ok(all_alive(&variants.cells_of(mask, stepper)?)),
                None => Ok::<_, ScanError>(Cells::default()),
            };
            let (dead, ignored) = (mask(&query.dead)?, mask(&query.ignore)?);
            let cells = variants.cells_of(&pattern, stepper)?;
            let phases = phases(cells, query.any_phase, &pattern, searched, stepper, work)?;
            let transforms = &Transform::ALL[..if query.any_orientation { 8 } else { 1 }];
            let (mut shapes, mut seen) = (FxHashMap::default(), FxHashSet::default());
            for (phase, whole) in phases {
                let border = with_border(&whole, query.border.min(Query::MAX_BORDER).into());
                let relevant = outside(&Cells::union([&border, &dead]), &ignored);
                let cells = outside(&whole, &ignored);
                for &transform in transforms.iter().filter(|_| !cells.0.is_empty()) {
                    work.check_time()?;
                    let cells = cells.transformed(transform);
                    let origin = cells.first_cell().map(|at| -at);
                    let (cells, relevant) =
                        (cells.moved(origin), relevant.transformed(transform).moved(origin));
                    let next_shape = shapes.len();
                    let shape = *shapes.entry(cells.clone()).or_insert(next_shape);
                    if seen.insert((shape, relevant.clone())) {
                        // The variant, its copies in these two sets, and its rows in the search.
                        work.spend(
                            4 * (size_of_val(&cells.0[..]) + size_of_val(&relevant.0[..])) as u64,
                        )?;
                        let bounds = whole.transformed(transform).moved(origin).bounds();
                        variants.all.push(Variant {
                            cells,
                            relevant,
                            shape,
                            bounds,
                            transform,
                            phase,
                            origin,
                        });
                    }
                }
            }
            Ok(())
        })?;
        variants.all.sort_by_key(|variant| variant.shape);
        if variants.all.is_empty() { Err(ScanError::NothingToFind) } else { Ok(variants) }
    }

    /// What takes the place of each variant in `searched`.
    pub fn replacements(
        &self,
        replacement: &Pattern,
        searched: &Pattern,
        work: &Work,
    ) -> Result<Vec<Cells>> {
        let marked = in_rule_of(replacement, searched);
        let (live, searched) = (marked.without_marks(), searched.without_marks());
        work.with_stepper(searched.rule(), |stepper| {
            let (as_given, cells) =
                (self.cells_of(&marked, stepper)?, self.cells_of(&live, stepper)?);
            let repeats = cycle_length(&cells, &live, stepper, work)?.is_some();
            let mut by_phase = Vec::from_iter(self.all.iter().enumerate());
            by_phase.sort_by_key(|(_, variant)| variant.phase);
            let mut evolution = stepper.start(cells, parity(&live));
            let mut replacements = vec![Cells::default(); self.all.len()];
            for (index, variant) in by_phase {
                while repeats && evolution.time < parity(&live) + variant.phase as i64 {
                    evolution.step()?;
                }
                let cells = if repeats && variant.phase > 0 { &evolution.cells } else { &as_given };
                work.spend(size_of_val(&cells.0[..]) as u64)?;
                replacements[index] = cells.transformed(variant.transform).moved(variant.origin);
            }
            Ok(replacements)
        })
    }

    fn cells_of(&self, pattern: &Pattern, stepper: &Stepper) -> Result<Cells> {
        let [x, y] = &self.corner;
        let moved = pattern.with_tree(pattern.tree().translated(&-x, &-y));
        if moved.tree().level() > Query::MAX_EXTENT.ilog2() + 1 {
            return Err(ScanError::QueryTooLarge);
        }
        Ok(Cells::of(&moved, &stepper.budget)?)
    }
}

/// A pattern with the states that it would have in another's rule, wherever that one's grid may be.
fn in_rule_of(pattern: &Pattern, other: &Pattern) -> Pattern {
    pattern.converted_unchecked(other.rule().without_grid().unwrap_or_else(|| other.rule().clone()))
}

fn parity(pattern: &Pattern) -> i64 {
    pattern.generation().bit(0).into()
}

/// The period of a pattern's cells, if they repeat.
fn cycle_length(
    cells: &Cells,
    pattern: &Pattern,
    stepper: &Stepper,
    work: &Work,
) -> Result<Option<u64>> {
    if !stepper.is_on_open_plane(pattern) {
        return Ok(None);
    }
    let longest = work.longest_period();
    if stepper.period_unit == 1 || parity(pattern) == 0 {
        return Ok(Trace::new(cells, longest, stepper)?.cycle().map(|cycle| cycle.period));
    }
    let mut evolution = stepper.start(cells.clone(), 1);
    evolution.step()?;
    Ok(Trace::new(&evolution.cells, longest, stepper)?.cycle().map(|cycle| cycle.period))
}

/// The phases that could occur in `searched`. Under a blinking background, that is every other one.
fn phases(
    cells: Cells,
    any_phase: bool,
    pattern: &Pattern,
    searched: &Pattern,
    stepper: &Stepper,
    work: &Work,
) -> Result<Vec<(u64, Cells)>> {
    let period = if any_phase { cycle_length(&cells, pattern, stepper, work)? } else { None };
    let Some(period) = period else { return Ok(vec![(0, cells)]) };
    let (mut evolution, mut phases) = (stepper.start(cells, parity(pattern)), Vec::new());
    for phase in 0..period {
        if (evolution.time + parity(searched)) % stepper.period_unit as i64 == 0 {
            work.spend(size_of_val(&evolution.cells.0[..]) as u64)?;
            phases.push((phase, evolution.cells.clone()));
        }
        evolution.step()?;
    }
    Ok(phases)
}

fn all_alive(cells: &Cells) -> Cells {
    Cells::from_words(cells.live_words().map(|(at, live)| (at, 0, live)))
}

/// Every cell within `border` of some others, in state 1.
fn with_border(cells: &Cells, border: i64) -> Cells {
    let spread = |cells: &Cells, step: Point| {
        let moves = (-border..=border).map(|count| step.map(|step| step * count));
        Cells::from_words(moves.flat_map(|shift| cells.words_moved(shift)))
    };
    spread(&spread(&all_alive(cells), [1, 0]), [0, 1])
}

/// The cells at which `mask`, which has only state 1, has none.
fn outside(cells: &Cells, mask: &Cells) -> Cells {
    let hidden = |at| mask.planes_at(at).map(|(_, bits)| bits).sum::<u64>();
    Cells::from_words(
        cells.words_moved([0, 0]).map(|(at, plane, bits)| (at, plane, bits & !hidden(at))),
    )
}
