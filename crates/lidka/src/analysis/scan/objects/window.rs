//! The objects in the middle of one window.
//!
//! Invariant: each decision looks at most [`margin`] cells past the middle, so neighbouring windows
//! agree, and the answer does not depend on where the windows fall or how large they are.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::groups::{Effort, Groups, Placed, is_disturbed, is_same};
use super::shapes::{Found, Shapes, moved};
use crate::analysis::budget::Limit;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Bounds, Point, minus, plus};
use crate::analysis::objects::components::Run;
use crate::analysis::scan::components::{Grouped, bounds_of, cells_of};
use crate::analysis::scan::error::Result;
use crate::analysis::scan::marks::Mark;
use crate::analysis::scan::work::Work;
use crate::analysis::stepper::Stepper;
use crate::pattern::Rect;
use crate::pattern::block::{Block, set_bits};
use crate::pattern::quadtree::Quadtree;
use crate::pattern::windows::Window;
use crate::rule::{Grid, Topology};

/// The longest side of a cluster that is run, in units of the rule's reach.
pub(super) const LARGEST_CLUSTER: i64 = 256;
/// How far a piece of a group may lie from the one that it starts with, in the same units.
const GROUP_RADIUS: i64 = 120;
/// How far an oscillator looks for a piece that disturbs it, in the same units.
const DISTURBANCE_RADIUS: i64 = 16;
/// The memory for a run of cells, with its label, its place in a set, its sorted copy and its share
/// of a piece.
pub(super) const BYTES_PER_RUN: u64 = 96;
/// The bytes in one thread's caches. Shapes in chaos seldom come again, so more would not help.
const LARGEST_CACHE: u64 = 256 << 20;

/// A group that matters starts within one radius of the middle, and takes pieces from within a
/// second. Those depend on their whole clusters, and on the empty space around them.
pub(super) fn margin(reach: i64) -> i64 {
    (2 * GROUP_RADIUS + LARGEST_CLUSTER + 4) * reach
}

/// What has its first cell among the chosen ones in the middle.
#[derive(Default)]
pub(super) struct Contents {
    pub objects: Vec<Found>,
    /// The cells that are in no object.
    pub other: Vec<Mark<Arc<Cells>>>,
    /// Whether a group failed or a piece has cells left over, so that more effort might find more.
    pub is_doubtful: bool,
}

/// What one thread keeps from window to window.
pub(super) struct Separator<'a> {
    shapes: Shapes<'a>,
    groups: Groups,
    /// The sides of a torus, by which its pieces repeat across the window.
    laps: [Option<u32>; 2],
}

impl<'a> Separator<'a> {
    pub fn new(stepper: &'a Stepper<'a>, work: &'a Work<'a>, effort: Effort, grid: Grid) -> Self {
        let shapes = Shapes::new(stepper, work, effort.longest_island_period);
        let is_torus = grid.topology() == Topology::TORUS;
        let laps = [grid.width(), grid.height()].map(|side| side.filter(|_| is_torus));
        Self { shapes, groups: Groups::new(effort), laps }
    }

    pub fn contents(&mut self, window: &Window) -> Result<Contents> {
        let is_whole =
            window.chosen.root().rough_population() == window.cells.root().rough_population();
        let is_own = |at| is_near(window, at, 0) && (is_whole || is_alive(&window.chosen, at));
        let mut contents = Contents::default();
        let [pieces, islands] = self.pieces(window, &mut contents)?;
        let (mut composite, is_grouped) = self.composite_objects(&pieces, window, &mut contents)?;
        let in_composite = FxHashSet::from_iter(
            composite
                .iter()
                .flat_map(|object| object.what.cells.positions().map(|at| plus(at, object.at))),
        );
        let first_cell = |object: &Found| plus(object.at, object.what.first_cell);
        composite.retain(|object| is_own(first_cell(object)));
        contents.objects = composite;
        let is_grouped = is_grouped.into_iter().chain(std::iter::repeat(false));
        for (Mark { at, what: piece }, is_grouped) in pieces.iter().chain(&islands).zip(is_grouped)
        {
            let is_kept = |at| is_own(at) && !(is_grouped && in_composite.contains(&at));
            contents
                .objects
                .extend(moved(&piece.objects, *at).filter(|object| is_kept(first_cell(object))));
            if let Some(other) = &piece.other
                && !is_grouped
            {
                // A piece may start in another window, and have an object in this one.
                let bounds = piece.trace.boxes[0].map(|corner| plus(corner, *at));
                contents.is_doubtful |= comes_near(window, bounds, 0);
                if is_own(plus(*at, piece.first_cell)) {
                    contents.other.push(Mark { at: *at, what: Arc::clone(other) });
                }
            }
        }
        contents.objects.shrink_to_fit();
        let marks = contents.objects.len() + contents.other.capacity();
        self.shapes.work.spend((marks * size_of::<Found>()) as u64)?;
        Ok(contents)
    }

    /// The pieces near the middle in the order of their first cells, and the islands of clusters that
    /// are too large to run. Islands that are themselves too large go straight into `contents`.
    fn pieces(&mut self, window: &Window, contents: &mut Contents) -> Result<[Vec<Placed>; 2]> {
        let (work, reach) = (self.shapes.work, self.shapes.stepper.reach);
        let is_small = |[low, high]: Bounds| {
            minus(high, low).iter().all(|&side| side < LARGEST_CLUSTER * reach)
        };
        let shape = |runs: &[Run], corner| match window.cells.root().highest_state() {
            1 => cells_of(runs, corner, |_| std::iter::once((0, u64::MAX))),
            _ => cells_in(&window.cells, runs, corner),
        };
        let (mut pieces, mut islands, mut unrun) = (Vec::new(), Vec::new(), Vec::new());
        let clusters = Grouped::new(&runs_near_middle(window, margin(reach), work)?, 2 * reach);
        for (index, cluster) in clusters.iter().enumerate() {
            work.check_time_at(index)?;
            self.trim();
            let bounds @ [corner, _] = bounds_of(cluster);
            if !comes_near(window, bounds, 2 * GROUP_RADIUS * reach) {
                continue;
            } else if is_small(bounds) {
                let found = self.shapes.cluster(&shape(cluster, corner))?;
                pieces.extend(found.iter().map(|piece| Mark {
                    at: plus(piece.at, corner),
                    what: Rc::clone(&piece.what),
                }));
                continue;
            }
            for island in Grouped::new(cluster, reach).iter() {
                let bounds @ [at, _] = bounds_of(island);
                if !is_small(bounds) {
                    unrun.extend(island.iter().filter(|run| is_near(window, [run.left, run.y], 0)));
                } else if comes_near(window, bounds, 0) {
                    self.trim();
                    islands.push(Mark { at, what: self.shapes.island(&shape(island, at))? });
                }
            }
        }
        let unrun = cells_in(&window.chosen, &unrun, [0, 0]);
        if !unrun.0.is_empty() {
            work.spend(size_of_val(&unrun.0[..]) as u64)?;
            contents.other.push(Mark { at: [0, 0], what: Arc::new(Cells(unrun.0.to_vec())) });
        }
        pieces.sort_by_key(in_reading_order);
        Ok([pieces, islands])
    }

    /// The objects that no one piece holds, and whether each piece is in a group that repeats.
    fn composite_objects(
        &mut self,
        pieces: &[Placed],
        window: &Window,
        contents: &mut Contents,
    ) -> Result<(Vec<Found>, Vec<bool>)> {
        let (reach, firsts) =
            (self.shapes.stepper.reach, Vec::from_iter(pieces.iter().map(in_reading_order)));
        let (mut objects, mut is_grouped) = (Vec::<Found>::new(), vec![false; pieces.len()]);
        // A small torus has thousands of copies of each seed. Those that matter all see the same.
        let near_torus = (self.laps != [None; 2]).then(|| window.chosen.bounds()).flatten();
        let near_torus = near_torus.map(|bounds| bounds.grown((GROUP_RADIUS * reach) as u64));
        let mut failed = FxHashSet::default();
        for (seed, (piece, &(y, x))) in pieces.iter().zip(&firsts).enumerate() {
            self.shapes.work.check_time_at(seed)?;
            let within = |radius: i64| {
                let [first, end] =
                    [y - radius, y + radius + 1].map(|row| firsts.partition_point(|at| at.0 < row));
                Vec::from_iter(
                    (first..end)
                        .filter(|&other| other != seed && (firsts[other].1 - x).abs() <= radius),
                )
            };
            let is_disturbed =
                || is_disturbed(piece, &within(DISTURBANCE_RADIUS * reach), pieces, reach);
            let on_torus = [0, 1].map(|axis| {
                self.laps[axis].map_or([x, y][axis], |side| [x, y][axis].rem_euclid(side.into()))
            });
            if !is_near(window, [x, y], GROUP_RADIUS * reach)
                || near_torus.as_ref().is_some_and(|it| !it.overlaps(&Rect::new(x, y, 1_u8, 1_u8)))
                || failed.contains(&on_torus)
                || !(piece.what.is_seed() || (piece.what.is_oscillator() && is_disturbed()))
            {
                continue;
            }
            match self.groups.around(
                seed,
                &within(GROUP_RADIUS * reach),
                pieces,
                &mut self.shapes,
            )? {
                Some(group) => {
                    group.members.into_iter().for_each(|member| is_grouped[member] = true);
                    objects.extend(group.objects);
                }
                None => _ = failed.insert(on_torus),
            }
            self.trim();
        }
        contents.is_doubtful = !failed.is_empty();
        // Each piece of an object may have found it.
        objects.sort_unstable_by_key(|object| (object.at, Arc::as_ptr(&object.what)));
        objects.dedup_by(|a, b| is_same(a, b));
        Ok((objects, is_grouped))
    }

    fn trim(&mut self) {
        if self.shapes.bytes as u64 > self.shapes.work.bytes_per_thread().min(LARGEST_CACHE) {
            self.shapes.clear();
            self.groups.clear();
        }
    }
}

fn in_reading_order(piece: &Placed) -> (i64, i64) {
    let [x, y] = plus(piece.at, piece.what.first_cell);
    (y, x)
}

/// Whether a position is within `margin` of a window's middle.
fn is_near(window: &Window, at: Point, margin: i64) -> bool {
    at.iter().all(|at| (-window.half_middle - margin..window.half_middle + margin).contains(at))
}

/// The same for any part of a box.
fn comes_near(window: &Window, [low, high]: Bounds, margin: i64) -> bool {
    is_near(window, [0, 1].map(|axis| 0.clamp(low[axis], high[axis])), margin)
}

fn is_alive(cells: &Quadtree, [x, y]: Point) -> bool {
    let block = cells.block_at((x >> Block::LEVEL, y >> Block::LEVEL));
    block.is_some_and(|block| block.get(x as usize % Block::SIDE, y as usize % Block::SIDE) != 0)
}

/// The runs in the blocks within `margin` of a window's middle, in reading order.
fn runs_near_middle(window: &Window, margin: i64, work: &Work) -> Result<Vec<Run>> {
    let blocks = (window.half_middle + margin - 1) / Block::SIDE as i64 + 1;
    let mut runs = Vec::new();
    for (row, mut band) in window.cells.rows_of_blocks() {
        band.retain(|(column, _)| [row, *column].iter().all(|at| (-blocks..blocks).contains(at)));
        for (y, line) in (row << Block::LEVEL..).zip(0..Block::SIDE) {
            for &(column, block) in &band {
                let live = block.live_row(line);
                let ends = set_bits(live & !(live << 1)).zip(set_bits(live & !(live >> 1)));
                let x = |bit: usize| (column << Block::LEVEL) + bit as i64;
                runs.extend(ends.map(|(first, last)| Run { y, left: x(first), right: x(last) }));
            }
        }
        work.check_time()?;
        if runs.len() as u64 * BYTES_PER_RUN > work.bytes_per_thread() {
            return Err(Limit::Memory.into());
        }
    }
    Ok(runs)
}

/// The cells that a tree has in some runs, counted from `corner`.
fn cells_in(tree: &Quadtree, runs: &[Run], corner: Point) -> Cells {
    let planes = u8::BITS - tree.root().highest_state().leading_zeros();
    cells_of(runs, corner, |at| {
        (0..planes as u8).map(move |plane| (plane, tree.word_at(at, plane.into())))
    })
}
