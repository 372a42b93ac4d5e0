//! A pattern as a list of named objects, and whatever is left over.
//!
//! Each distinct [`window`] is cut into clusters, whose [`shapes`] are run by themselves. Pieces that
//! do not repeat alone may do so in [`groups`]. What repeats is an object in some [`form`].

mod form;
mod groups;
mod picture;
mod shapes;
mod window;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

pub(super) use self::form::Form;
pub use self::form::Object;
use self::groups::Effort;
use self::window::{BYTES_PER_RUN, Contents, LARGEST_CLUSTER, Separator, margin};
use super::Scan;
use super::error::ScanError;
use super::marks::Marks;
use super::work::{Surroundings, Work, on_grid};
use crate::analysis::cells::Cells;
use crate::count::with_commas;
use crate::pattern::windows::Windows;
use crate::pattern::{Pattern, Rect};
use crate::rule::Topology;

/// All the objects with one apgcode.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kind {
    /// Their apgcode.
    pub apgcode: String,
    /// Their common name, if they have one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: BigUint,
}

/// The objects in a pattern. It takes memory only for the pattern's distinct parts.
#[derive(Clone)]
pub struct Objects {
    /// Without any History or Super states.
    pub(super) pattern: Pattern,
    pub(super) marks: Marks<Arc<Form>>,
    other: Marks<Arc<Cells>>,
    kinds: Vec<Kind>,
    other_cells: BigUint,
    /// No object is wider or higher than this.
    largest: u64,
}

impl Pattern {
    /// The still lifes, oscillators and spaceships that would each repeat if left alone, whether or
    /// not the pattern has settled. In a History or Super rule, only the live cells count.
    ///
    /// ```
    /// let ash = lidka::BuiltIn::named("r-pentomino").unwrap().pattern().advance(1103_u32)?;
    /// let objects = ash.objects(&Default::default())?;
    /// assert_eq!(objects.kinds()[0].name, Some("block"));
    /// assert_eq!(objects.count("xq4_153"), 6_u8.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the rule has no apgcodes, or the scan is cancelled or reaches the memory cap.
    pub fn objects(&self, scan: &Scan) -> Result<Objects, ScanError> {
        Objects::new(self, &Work::new(scan, self)?, None)
    }

    /// The object that a live cell belongs to, if any. Only the cells near it are examined.
    ///
    /// # Errors
    /// As for [`Pattern::objects`].
    pub fn object_at(
        &self,
        x: &BigInt,
        y: &BigInt,
        scan: &Scan,
    ) -> Result<Option<Object>, ScanError> {
        let reach = Work::new(scan, &Self::default())?
            .with_stepper(self.rule(), |stepper| Ok(stepper.reach))?;
        let cell = Rect::new(x.clone(), y.clone(), 1_u8, 1_u8);
        let region = cell.grown(largest_object(reach));
        let scan = Scan { region: Some(region), ..scan.clone() };
        // The part of a torus around the cell, so that the region need not wrap.
        let (grid, distance) = (self.rule().grid(), largest_object(reach) as i64 + margin(reach));
        let objects =
            match self.rule().without_grid().filter(|_| grid.topology() == Topology::TORUS) {
                Some(open) => {
                    let plane = Self::from_tree(self.tree().unrolled(grid, distance), open);
                    plane.with_generation(self.generation().clone()).objects(&scan)?
                }
                None => self.objects(&scan)?,
            };
        Ok(objects.within(&cell).find(|object| object.contains(x, y)))
    }
}

/// A group may reach a cluster's width past each end of its radius.
fn largest_object(reach: i64) -> u64 {
    (3 * LARGEST_CLUSTER * reach) as u64
}

impl Objects {
    /// Tests choose the `level` of the windows, on which the answer does not depend.
    pub(super) fn new(
        pattern: &Pattern,
        work: &Work,
        level: Option<u32>,
    ) -> Result<Self, ScanError> {
        let pattern = pattern.without_marks().checked()?;
        let rule = pattern.rule();
        let (windows, contents, reach) = work.with_stepper(rule, |stepper| {
            if !stepper.has_apgcodes() {
                return Err(ScanError::NoApgcodes(rule.clone()));
            } else if rule.background_blinks() && pattern.generation().bit(0) {
                return Err(ScanError::LiveBackground(rule.clone()));
            }
            let margin = margin(stepper.reach);
            let surroundings = Surroundings::new(&pattern, margin, work.scan)?;
            let windows = match level {
                Some(level) => work.windows(&surroundings, level)?,
                None => cheapest_windows(&surroundings, margin, work)?,
            };
            work.make_room(windows.populations().fold(0.0, f64::max) as u64 * BYTES_PER_RUN);
            let separate = |chosen: &[usize], effort| {
                let separator = || Separator::new(stepper, work, effort, rule.grid());
                work.map(chosen.len(), 1, separator, |separator, index| {
                    separator.contents(&windows.get(chosen[index]))
                })
            };
            let mut contents = separate(&Vec::from_iter(0..windows.count()), Effort::QUICK)?;
            if let Some(effort) = Effort::for_other_cells(&other_cells(&windows, &contents)) {
                let doubtful = Vec::from_iter(
                    (0..contents.len()).filter(|&index| contents[index].is_doubtful),
                );
                let better = separate(&doubtful, effort)?;
                doubtful
                    .into_iter()
                    .zip(better)
                    .for_each(|(index, better)| contents[index] = better);
            }
            Ok((Arc::new(windows), contents, stepper.reach))
        })?;
        let other_cells = other_cells(&windows, &contents);
        let (found, other) = contents.into_iter().map(|it| (it.objects, it.other)).unzip();
        let other = Marks { windows: Arc::clone(&windows), found: other };
        let marks = Marks { windows, found };
        let kinds = kinds(&marks);
        Ok(Self { pattern, marks, other, kinds, other_cells, largest: largest_object(reach) })
    }

    /// Each kind of object and its count, commonest first.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// How many objects have this apgcode.
    pub fn count(&self, apgcode: &str) -> BigUint {
        let kind = self.kinds.iter().find(|kind| kind.apgcode == apgcode);
        kind.map_or(BigUint::ZERO, |kind| kind.count.clone())
    }

    /// How many objects there are.
    pub fn total(&self) -> BigUint {
        self.kinds.iter().map(|kind| &kind.count).sum()
    }

    /// How many live cells belong to nothing that repeats by itself.
    pub fn other_cells(&self) -> &BigUint {
        &self.other_cells
    }

    /// Those cells, where they are.
    ///
    /// # Errors
    /// If they would not fit the memory cap, or the scan is cancelled.
    pub fn other(&self, scan: &Scan) -> Result<Pattern, ScanError> {
        let cells = self.other.draw(|cells| Some(cells), &Work::new(scan, &self.pattern)?)?;
        Ok(self.pattern.with_tree(on_grid(cells, self.pattern.rule())).as_edited())
    }

    /// Every object, in the reading order of their boxes' corners.
    ///
    /// # Errors
    /// If the list would not fit the memory cap, or the scan is cancelled.
    pub fn list(&self, scan: &Scan) -> Result<Vec<Object>, ScanError> {
        let work = Work::new(scan, &self.pattern)?;
        let list = self.marks.sorted(&self.total(), |_| [0, 0], &work)?;
        Ok(list.into_iter().map(|(corner, form)| Object::new(corner, form)).collect())
    }

    /// The objects whose boxes overlap a region, in no particular order. Only its part of the pattern
    /// is visited.
    pub fn within<'a>(&'a self, region: &Rect) -> impl Iterator<Item = Object> + use<'a> {
        self.chosen_within(|_| true, region)
    }

    /// As [`Objects::within`], for the apgcodes that are wanted.
    pub fn chosen_within<'a, Wanted: Fn(&str) -> bool + Copy + 'a>(
        &'a self,
        is_wanted: Wanted,
        region: &Rect,
    ) -> impl Iterator<Item = Object> + use<'a, Wanted> {
        let (near, region) = (region.grown(self.largest), region.clone());
        let places = self.marks.places(move |form| is_wanted(&form.apgcode), Some(near));
        let objects = places.map(|(corner, form)| Object::new(corner, form));
        objects.filter(move |object| object.bounds().overlaps(&region))
    }
}

/// Small windows repeat more often, and large ones overlap less.
fn cheapest_windows(
    surroundings: &Surroundings,
    margin: i64,
    work: &Work,
) -> Result<Windows, ScanError> {
    /// The most cells in a larger window, so that there are enough windows for every thread.
    const MOST_CELLS: u64 = 1 << 21;
    let most_cells = MOST_CELLS.min(work.bytes_per_thread() / BYTES_PER_RUN) as f64;
    let cells_read = |windows: &Windows| {
        let share = 0.5 + margin as f64 / (1_u64 << windows.level()) as f64;
        windows.populations().sum::<f64>() * share * share
    };
    let smallest = (2 * margin as u64).next_power_of_two().ilog2();
    let mut best = work.windows(surroundings, smallest)?;
    for level in smallest + 1..=smallest + 2 {
        let larger = work.windows(surroundings, level)?;
        if larger.populations().any(|cells| cells > most_cells)
            || cells_read(&larger) >= cells_read(&best)
        {
            break;
        }
        best = larger;
    }
    Ok(best)
}

fn other_cells(windows: &Windows, contents: &[Contents]) -> BigUint {
    let counts =
        contents.iter().map(|it| it.other.iter().map(|cells| cells.what.population()).sum::<u64>());
    counts.zip(windows.occurrences()).map(|(count, times)| times * count).sum()
}

fn kinds(marks: &Marks<Arc<Form>>) -> Vec<Kind> {
    let mut counts = BTreeMap::<_, BigUint>::new();
    for (found, times) in marks.with_occurrences() {
        let mut in_window = FxHashMap::<_, (&Form, u64)>::default();
        for object in found {
            in_window.entry(Arc::as_ptr(&object.what)).or_insert((&object.what, 0)).1 += 1;
        }
        for (form, count) in in_window.into_values() {
            *counts.entry((&form.apgcode, form.name)).or_default() += &times * count;
        }
    }
    let kinds = counts.into_iter().map(|((apgcode, name), count)| Kind {
        apgcode: apgcode.clone(),
        name,
        count,
    });
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_cached_key(|kind| Reverse(kind.count.clone()));
    kinds
}

impl fmt::Display for Objects {
    /// As in `25 objects and 3 other cells`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |count: &BigUint, thing: &str| {
            format!(
                "{} {thing}{}",
                with_commas(count),
                if *count == BigUint::ONE { "" } else { "s" }
            )
        };
        let (objects, other) =
            (counted(&self.total(), "object"), counted(&self.other_cells, "other cell"));
        write!(formatter, "{objects} and {other}")
    }
}

impl fmt::Debug for Objects {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Objects"))
            .field("kinds", &self.kinds)
            .field("other_cells", &self.other_cells)
            .finish_non_exhaustive()
    }
}
