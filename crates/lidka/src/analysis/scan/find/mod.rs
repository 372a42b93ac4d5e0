//! Finds every copy of a pattern, and puts another in its place.

mod search;
mod variant;

use std::fmt;

use num_bigint::BigUint;

use self::search::Finder;
use self::variant::{Variant, Variants};
use super::Scan;
use super::error::ScanError;
use super::marks::Marks;
use super::work::{Surroundings, Work, on_grid};
use crate::pattern::quadtree::Quadtree;
use crate::pattern::{Pattern, Rect, Transform};

/// What [`Pattern::find`] looks for. The masks lie in the same coordinates as the pattern, and turn with it.
#[derive(Clone, Debug)]
pub struct Query {
    /// The live cells. They are taken in the rule of the pattern that is searched.
    pub pattern: Pattern,
    /// How far around each live cell the others must be dead, up to [`Query::MAX_BORDER`]. By default
    /// 1, so that no other cell touches a match, even at a corner.
    pub border: u32,
    /// Further cells that must be dead, unless the pattern has them.
    pub dead: Option<Pattern>,
    /// Cells that do not matter, even if they are the pattern's or in its border.
    pub ignore: Option<Pattern>,
    /// Whether a match may be turned or mirrored. By default, it may.
    pub any_orientation: bool,
    /// Whether a match may be in another phase, if the pattern repeats. By default, it may.
    pub any_phase: bool,
}

impl Query {
    /// The most that [`Query::border`] counts as.
    pub const MAX_BORDER: u32 = 64;
    /// The longest side of the box around a query's cells, its masks and its replacement.
    pub const MAX_EXTENT: u32 = 1 << 30;

    /// Every copy of a pattern that no other cell touches, in any orientation and phase.
    pub fn new(pattern: Pattern) -> Self {
        Self {
            pattern,
            border: 1,
            dead: None,
            ignore: None,
            any_orientation: true,
            any_phase: true,
        }
    }
}

/// One copy of what was looked for: the query's pattern `phase` generations later, transformed, in `bounds`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Match {
    /// The box around its live cells, with any that are ignored.
    pub bounds: Rect,
    /// How it is turned or mirrored.
    pub transform: Transform,
    /// The least number of generations that gives its shape.
    pub phase: u64,
}

/// Every copy of something in a pattern. It takes memory only for the pattern's distinct parts.
#[derive(Clone)]
pub struct Matches {
    pattern: Pattern,
    variants: Variants,
    /// An index into the variants, at the first cell that matters.
    marks: Marks<u32>,
    count: BigUint,
}

impl Pattern {
    /// Every copy of something. In a History or Super rule, only the live cells count.
    ///
    /// ```
    /// use lidka::analysis::{Query, Scan};
    ///
    /// let gun = lidka::BuiltIn::named("gosper-gun").unwrap().pattern().advance(3000_u32)?;
    /// let gliders = gun.find(&Query::new("bo$2bo$3o!".parse()?), &Scan::default())?;
    /// assert_eq!(*gliders.count(), 100_u8.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the query has no live cells or is too large, or the scan is cancelled or reaches the cap.
    pub fn find(&self, query: &Query, scan: &Scan) -> Result<Matches, ScanError> {
        /// Fewer windows than this take less time than waking a thread.
        const WORTH_SHARING: usize = 128;
        let (work, live) = (Work::new(scan, self)?, self.without_marks().checked()?);
        let variants = Variants::new(query, &live, &work)?;
        let finder = Finder::new(&variants.all, scan.options.resources()?.cpu);
        let surroundings = Surroundings::new(&live, finder.reach, scan)?;
        let windows = work.windows(&surroundings, finder.level())?;
        let found = work.map(windows.count(), WORTH_SHARING, Box::default, |scratch, index| {
            finder.run(&windows.get(index), scratch, &work)
        })?;
        let marks = Marks { windows: windows.into(), found };
        let count = marks.with_occurrences().map(|(found, times)| times * found.len()).sum();
        Ok(Matches { pattern: self.clone(), variants, marks, count })
    }
}

impl Matches {
    /// How many there are.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// Each of them, in the reading order of their boxes' corners.
    ///
    /// # Errors
    /// If the list would not fit the memory cap, or the scan is cancelled.
    pub fn list(&self, scan: &Scan) -> Result<Vec<Match>, ScanError> {
        let work = Work::new(scan, &self.pattern)?;
        let list = self.marks.sorted(&self.count, |&index| self.variant(index).corner(), &work)?;
        Ok(list.into_iter().map(|(corner, &index)| self.variant(index).placed(corner)).collect())
    }

    /// The live cells of them all, where they are.
    ///
    /// # Errors
    /// If they would not fit the memory cap, or the scan is cancelled.
    pub fn cells(&self, scan: &Scan) -> Result<Pattern, ScanError> {
        let cells = self.matched_cells(&Work::new(scan, &self.pattern)?)?;
        Ok(self.pattern.with_tree(cells).as_edited())
    }

    /// The pattern with each of them taken out, and `replacement` put in its place.
    ///
    /// The replacement lies in the same coordinates as the query's pattern, and is turned and moved
    /// as that was. If it repeats, it is also advanced by the match's phase.
    ///
    /// # Errors
    /// If the result would not fit the grid or the memory cap, or the scan is cancelled.
    pub fn replaced(&self, replacement: &Pattern, scan: &Scan) -> Result<Pattern, ScanError> {
        let (work, rule) = (Work::new(scan, &self.pattern)?, self.pattern.rule());
        let replacements = self.variants.replacements(replacement, &self.pattern, &work)?;
        let added = self.marks.draw(|&variant| Some(&replacements[variant as usize]), &work)?;
        let kept = self.pattern.tree().outside(&self.matched_cells(&work)?);
        let cells = Quadtree::union([kept, on_grid(added, rule)]);
        let result = self.pattern.with_tree(cells).checked()?;
        Ok(if self.count == BigUint::ZERO { result } else { result.as_edited() })
    }

    fn matched_cells(&self, work: &Work) -> Result<Quadtree, ScanError> {
        let cells = self.marks.draw(|&variant| Some(&self.variant(variant).cells), work)?;
        Ok(on_grid(cells, self.pattern.rule()))
    }

    fn variant(&self, index: u32) -> &Variant {
        &self.variants.all[index as usize]
    }
}

impl fmt::Debug for Matches {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Matches").field("count", &self.count).finish_non_exhaustive()
    }
}
