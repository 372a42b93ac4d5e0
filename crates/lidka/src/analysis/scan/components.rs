//! Cuts cells into the sets that chains of near neighbours join.

use num_bigint::BigUint;

use super::Scan;
use super::error::{Result, ScanError};
use super::marks::Mark;
use super::work::Work;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Bounds, Point};
use crate::analysis::objects::components::{DisjointSets, Run, links, runs};
use crate::pattern::Pattern;

/// Runs of live cells, sorted into components. Each keeps its runs in reading order, and the
/// components are in the order of their first cells.
pub(super) struct Grouped {
    runs: Vec<Run>,
    ends: Vec<usize>,
}

impl Grouped {
    /// Joins runs, given in reading order, that are at most `distance` apart across and down.
    pub fn new(runs: &[Run], distance: i64) -> Self {
        let mut sets = DisjointSets::new(runs.len());
        links(runs, runs, distance, |a, b| sets.join(a, b));
        // A counting sort. A set is known by its first run, so that comes before the others.
        let (mut labels, mut ends) =
            (Vec::with_capacity(runs.len()), Vec::with_capacity(sets.count));
        for run in 0..runs.len() {
            let root = sets.find(run);
            if root == run {
                ends.push(0);
            }
            labels.push(if root == run { ends.len() - 1 } else { labels[root] });
            ends[labels[run]] += 1;
        }
        let mut start = 0;
        ends.iter_mut().for_each(|end| start += std::mem::replace(end, start));
        let mut sorted = runs.to_vec();
        for (&run, label) in runs.iter().zip(labels) {
            sorted[ends[label]] = run;
            ends[label] += 1;
        }
        Self { runs: sorted, ends }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Run]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.runs[start..end])
    }
}

/// The box around some runs in reading order.
pub(super) fn bounds_of(runs: &[Run]) -> Bounds {
    let columns = |(left, right): (i64, i64), run: &Run| (left.min(run.left), right.max(run.right));
    let (left, right) = runs.iter().fold((i64::MAX, i64::MIN), columns);
    [[left, runs[0].y], [right, runs[runs.len() - 1].y]]
}

/// The cells of some runs, counted from `corner`. `planes_at` gives the planes of the states from a
/// position eastward.
pub(super) fn cells_of<Planes: Iterator<Item = (u8, u64)>>(
    runs: &[Run],
    corner: Point,
    planes_at: impl Fn(Point) -> Planes,
) -> Cells {
    Cells::from_words(runs.iter().flat_map(|&Run { y, left, right }| {
        let (at, mask) = ([left - corner[0], y - corner[1]], u64::MAX >> (63 - (right - left)));
        planes_at([left, y]).map(move |(plane, bits)| (at, plane, bits & mask))
    }))
}

/// The components of some cells. Each is cropped to the origin, and marked with its corner.
pub(super) fn components(cells: &Cells, distance: i64) -> Vec<Mark<Cells>> {
    let component = |runs| {
        let [corner, _] = bounds_of(runs);
        Mark { at: corner, what: cells_of(runs, corner, |at| cells.planes_at(at)) }
    };
    Grouped::new(&runs(cells), distance).iter().map(component).collect()
}

impl Pattern {
    /// The most that `distance` counts as in [`Pattern::components`].
    pub const MAX_COMPONENT_DISTANCE: u32 = 1 << 10;

    /// The sets of cells that chains of steps of up to `distance` cells join, across, down or
    /// diagonally. With a distance of 1 they are the cells that touch. Each is where it was, and they
    /// are in the order of their first cells.
    ///
    /// # Errors
    /// If the list would not fit the memory cap, or the pattern has millions of rows of cells.
    pub fn components(
        &self,
        distance: u32,
        scan: &Scan,
    ) -> std::result::Result<Vec<Self>, ScanError> {
        /// A block, and the branches down to it in a tree of the usual depth.
        const BYTES_PER_COMPONENT: usize = 2048;
        let (work, Some(bounds)) = (Work::new(scan, self)?, self.bounds()) else {
            return Ok(Vec::new());
        };
        let near_origin = self.with_tree(self.tree().at_origin());
        let cells = work
            .with_stepper(self.rule(), |stepper| Ok(Cells::of(&near_origin, &stepper.budget)?))?;
        let parts = components(&cells, distance.clamp(1, Self::MAX_COMPONENT_DISTANCE).into());
        work.spend_on_list(&BigUint::from(parts.len()), BYTES_PER_COMPONENT)?;
        let in_place = |Mark { at: [x, y], what }: Mark<Cells>| -> Result<Self> {
            work.check_time()?;
            let part = what.to_pattern(self.rule()).translated(&bounds.x + x, &bounds.y + y);
            Ok(part.with_generation(self.generation().clone()))
        };
        parts.into_iter().map(in_place).collect()
    }
}
