//! Takes a pattern back in time, by taking each of its objects back alone.
//!
//! That is only a guess, since the objects may have met on their way. So the result is run forward,
//! and is returned only if it comes to the pattern given.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::Scan;
use super::cycle::whole_cycle;
use super::error::{Result, ScanError};
use super::objects::{Form, Object, Objects};
use super::work::{Work, on_grid};
use crate::analysis::cells::Cells;
use crate::analysis::stepper::Stepper;
use crate::count::is_past_generation_limit;
use crate::engine::RunError;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::sets::Operation;
use crate::pattern::{Pattern, Rect};

/// The most objects that an error names.
const MOST_NAMED: usize = 4;

impl Pattern {
    /// The pattern some generations earlier, with every spaceship moved back and every oscillator
    /// stepped back. The result has been run forward, and comes to this pattern.
    ///
    /// Its generation is lower by as many, but not below 0. In a History or Super rule the live cells
    /// go back, and the marks stay. [`Scan::region`] is ignored.
    ///
    /// ```
    /// let collision: lidka::Pattern = "bo$2bo$3o2$4b2o$4b2o!".parse()?;
    /// let earlier = collision.rewound(100_u8, &Default::default())?;
    /// assert_eq!(earlier.advance(100_u8)?, collision);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`ScanError::OtherCells`] or [`ScanError::Collision`] says what prevents it. The others are
    /// those of [`Pattern::objects`].
    pub fn rewound(
        &self,
        generations: impl Into<BigUint>,
        scan: &Scan,
    ) -> std::result::Result<Self, ScanError> {
        let (generations, scan) = (generations.into(), &Scan { region: None, ..scan.clone() });
        if generations.is_zero() {
            return Ok(self.clone());
        } else if is_past_generation_limit(&(self.generation() + &generations)) {
            return Err(RunError::TooManyGenerations.into());
        }
        let work = Work::new(scan, self)?;
        let objects = Objects::new(self, &work, None)?;
        work.with_stepper(objects.pattern.rule(), |stepper| {
            let rewind = Rewind { pattern: self, objects: &objects, stepper, work: &work };
            if objects.other_cells().is_zero()
                && let Some(earlier) = rewind.by_objects(&generations)?
            {
                return Ok(earlier.as_edited());
            }
            match rewind.as_a_whole(&generations)? {
                Some(earlier) => Ok(earlier.as_edited()),
                None if objects.other_cells().is_zero() => Err(rewind.collision(&generations)?),
                None => Err(rewind.other_cells()?),
            }
        })
    }
}

struct Rewind<'a> {
    pattern: &'a Pattern,
    objects: &'a Objects,
    stepper: &'a Stepper<'a>,
    work: &'a Work<'a>,
}

/// What becomes of one form of object.
struct Past {
    /// Its cells that change, as they are now and as they were.
    now: Cells,
    then: Cells,
    /// How far `then` must be moved.
    shift: [BigInt; 2],
}

impl Rewind<'_> {
    /// The pattern with each object taken back, if that is a true past.
    fn by_objects(&self, generations: &BigUint) -> Result<Option<Pattern>> {
        self.proven(self.live_cells(generations)?, generations)
    }

    /// The past of a pattern that repeats as a whole, though its objects do not go back by themselves.
    fn as_a_whole(&self, generations: &BigUint) -> Result<Option<Pattern>> {
        let (live, budget) = (&self.objects.pattern, &self.stepper.budget);
        // What is in no object is the least likely to come back.
        let unlisted = first_cell(self.objects.other(self.work.scan)?.tree());
        let Some(cell) = unlisted.or_else(|| first_cell(live.tree())) else { return Ok(None) };
        let Some((period, (dx, dy))) = whole_cycle(live, cell, self.stepper, self.work)? else {
            return Ok(None);
        };
        let (laps, ahead) = laps_and_steps(generations, period);
        let later = budget.advance(live, ahead)?;
        let earlier = later.tree().translated(&(&laps * -dx), &(&laps * -dy));
        self.proven(on_grid(earlier, live.rule()), generations)
    }

    /// The pattern with other live cells, if it runs forward to those given.
    fn proven(&self, live: Quadtree, generations: &BigUint) -> Result<Option<Pattern>> {
        let Ok(earlier) = self.with_live_cells(&live, generations).checked() else {
            return Ok(None);
        };
        Ok((self.advanced(&earlier, generations)? == *self.objects.pattern.tree())
            .then_some(earlier))
    }

    fn with_live_cells(&self, live: &Quadtree, generations: &BigUint) -> Pattern {
        let (pattern, now) = (self.pattern, self.objects.pattern.tree());
        let cells = match pattern.rule().without_history() {
            Some(_) => {
                Quadtree::union([pattern.tree().outside(&now.outside(live)), live.outside(now)])
            }
            None => live.clone(),
        };
        let generation = match pattern.generation() {
            now if now >= generations => now - generations,
            // Under a blinking background, an odd generation must stay odd.
            _ => u8::from(pattern.rule().background_blinks() && generations.bit(0)).into(),
        };
        pattern.with_tree(cells).with_generation(generation)
    }

    /// The live cells of a pattern some generations later.
    fn advanced(&self, pattern: &Pattern, generations: &BigUint) -> Result<Quadtree> {
        let budget = &self.stepper.budget;
        let mut universe = budget.universe(pattern)?;
        budget.run_to(&mut universe, &(pattern.generation() + generations))?;
        Ok(universe.into_pattern().without_marks().tree().clone())
    }

    /// The live cells if each object is taken back alone.
    fn live_cells(&self, generations: &BigUint) -> Result<Quadtree> {
        let (Objects { pattern, marks, .. }, rule) = (self.objects, self.pattern.rule());
        let (work, pasts) = (Work::new(self.work.scan, pattern)?, self.pasts(generations)?);
        let past = |form: &Arc<Form>| &pasts[&address(form)];
        let gone = marks.draw(|form| Some(&past(form).now), &work)?;
        let mut cells = vec![pattern.tree().outside(&on_grid(gone, rule))];
        for shift @ [dx, dy] in shifts(&pasts) {
            let then =
                |form| Some(past(form)).filter(|past| past.shift == *shift).map(|past| &past.then);
            cells.push(on_grid(marks.draw(then, &work)?.translated(dx, dy), rule));
        }
        Ok(Quadtree::union(cells))
    }

    fn pasts(&self, generations: &BigUint) -> Result<FxHashMap<usize, Past>> {
        let mut pasts = FxHashMap::default();
        for form in self.objects.marks.found.iter().flatten().map(|object| &object.what) {
            if pasts.contains_key(&address(form)) {
                continue;
            }
            let (laps, ahead) = laps_and_steps(generations, form.cycle.period);
            let (now, then) =
                (form.cells.clone(), self.stepper.advance(form.cells.clone(), ahead)?);
            let shift = form.cycle.shift.map(|step| &laps * -step);
            // Two oscillators may share a still life, which each leaves alone while the other has it.
            let (now, then) = if form.cycle.is_moving() {
                (now, then)
            } else {
                (unlike(&now, &then), unlike(&then, &now))
            };
            pasts.insert(address(form), Past { now, then, shift });
        }
        Ok(pasts)
    }

    fn other_cells(&self) -> Result<ScanError> {
        let [x, y] = first_cell(self.objects.other(self.work.scan)?.tree()).unwrap_or_default();
        Ok(ScanError::OtherCells { cells: self.objects.other_cells().clone(), x, y })
    }

    /// Finds how far back the objects go, given that they do not go by `too_far`, and which ones meet there.
    fn collision(&self, too_far: &BigUint) -> Result<ScanError> {
        let (mut good, mut bad) = (BigUint::ZERO, too_far.clone());
        while &good + 1_u8 < bad {
            let trial = (&good * 2_u8 + 1_u8).min((&good + &bad) / 2_u8);
            match self.by_objects(&trial)? {
                Some(_) => good = trial,
                None => bad = trial,
            }
        }
        // The step from one to the other goes wrong, and does so where the objects meet.
        let (before, after) =
            (self.with_live_cells(&self.live_cells(&bad)?, &bad), self.live_cells(&good)?);
        let inside = before.cropped_to_grid();
        let mut wrong = before.tree().outside(inside.tree());
        if wrong.is_empty() {
            let stepped = self.advanced(&inside, &BigUint::ONE)?;
            wrong = stepped.combined(&after, Operation::SYMMETRIC_DIFFERENCE);
        }
        let objects = first_cell(&wrong).map(|cell| self.objects_near(cell, &bad)).transpose()?;
        Ok(ScanError::Collision { generations: good, objects: objects.unwrap_or_default() })
    }

    /// The objects that a cell could see, some generations ago.
    fn objects_near(&self, [x, y]: [BigInt; 2], generations: &BigUint) -> Result<Vec<Object>> {
        let (pasts, mut objects) = (self.pasts(generations)?, Vec::new());
        let seen = Rect::new(x, y, 1_u8, 1_u8).grown(self.stepper.reach as u64);
        // Within a period, no object strays further than this from where it is.
        let stray = self.stepper.reach as u64
            * self
                .objects
                .marks
                .found
                .iter()
                .flatten()
                .map(|object| object.what.cycle.period)
                .fold(0, u64::max);
        for [dx, dy] in shifts(&pasts) {
            let seen = Rect { x: &seen.x - dx, y: &seen.y - dy, ..seen.clone() };
            let seen = on_grid(Quadtree::filled(&seen, 1), self.pattern.rule());
            for object in
                seen.bounds().iter().flat_map(|seen| self.objects.within(&seen.grown(stray)))
            {
                let (form, past) = (object.form(), &pasts[&address(object.form())]);
                let ahead = laps_and_steps(generations, form.cycle.period).1;
                let then = self
                    .stepper
                    .advance(form.cells.clone(), ahead)?
                    .to_pattern(self.stepper.kernel.rule());
                let then = then.translated(object.x().clone(), object.y().clone());
                if past.shift.each_ref() == [dx, dy] && seen.outside(then.tree()) != seen {
                    objects.push(object);
                }
            }
        }
        objects.sort_by(|a, b| (a.y(), a.x()).cmp(&(b.y(), b.x())));
        objects.truncate(MOST_NAMED);
        Ok(objects)
    }
}

/// Going back is going forward by some steps, less than a period, and then back by whole laps.
fn laps_and_steps(generations: &BigUint, period: u64) -> (BigInt, u64) {
    let laps = (generations + period - 1_u8) / period;
    let steps = u64::try_from(&laps * period - generations).expect("it is less than the period");
    (laps.into(), steps)
}

fn address(form: &Arc<Form>) -> usize {
    Arc::as_ptr(form) as usize
}

fn shifts(pasts: &FxHashMap<usize, Past>) -> BTreeSet<&[BigInt; 2]> {
    pasts.values().map(|past| &past.shift).collect()
}

/// The cells that are not in the same state in `other`.
fn unlike(cells: &Cells, other: &Cells) -> Cells {
    let differing = cells.positions().filter(|&at| cells.state(at) != other.state(at));
    Cells::from_words(
        differing
            .flat_map(|at| cells.planes_at(at).map(move |(plane, bits)| (at, plane, bits & 1))),
    )
}

/// The first in reading order.
fn first_cell(cells: &Quadtree) -> Option<[BigInt; 2]> {
    let Rect { x, y, .. } =
        cells.cropped(&Rect { height: BigUint::ONE, ..cells.bounds()? }).bounds()?;
    Some([x, y])
}
