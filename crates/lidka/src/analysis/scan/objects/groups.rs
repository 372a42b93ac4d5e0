//! Objects whose pieces lie apart, such as a queen bee and the blocks at its ends.
//!
//! A piece that does not repeat is the seed of a group. The group is run by itself until its box comes
//! near the box of another piece, which joins it, and so on until the group repeats or fails.
//!
//! The answer depends only on the pieces around the seed, and never on what is in the cache.

use std::cmp::Reverse;
use std::rc::Rc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::shapes::{Found, Piece, Shapes, moved};
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Bounds, Point, minus, plus};
use crate::analysis::scan::error::Result;
use crate::analysis::scan::marks::Mark;
use crate::analysis::scan::trace::{End, Tracer};
use crate::analysis::stepper::Cycle;

/// How far a group that has come to nothing looks for another seed, in units of the rule's reach.
const FARTHEST_SEED: i64 = 32;
/// The fewest generations between looks for a piece that the group has met.
const STRIDE: usize = 8;

pub(super) type Placed = Mark<Rc<Piece>>;

/// How long cells are followed. Nearly all of the time goes on those that never repeat.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The most times that a group is run, with more pieces each time.
    rounds: usize,
    /// Whether a group ends on meeting a larger seed, whose own group is likely to be the same.
    gives_way: bool,
    /// How long an island is run by itself, if its cluster does not repeat or is too large to run.
    pub longest_island_period: u64,
}

impl Effort {
    /// For a first look, which finds the common shuttles.
    pub const QUICK: Self = Self { rounds: 7, gives_way: true, longest_island_period: 32 };

    /// For a second look, if the first left few enough cells over. Either takes a second or so if
    /// they are all chaos.
    pub fn for_other_cells(count: &BigUint) -> Option<Self> {
        let (rounds, gives_way) = match u32::try_from(count) {
            Ok(..=2_000) => (40, false),
            Ok(..=50_000) => (24, true),
            _ => return None,
        };
        Some(Self { rounds, gives_way, longest_island_period: u64::MAX })
    }
}

/// Pieces that repeat together.
pub(super) struct Group {
    /// Indices into the pieces that were given.
    pub members: Vec<usize>,
    /// The objects that no one of them holds.
    pub objects: Vec<Found>,
}

/// How the run of a group ends.
enum Outcome {
    Repeats(Cycle),
    /// These pieces must join it. If there are none, it has failed.
    Needs(Vec<usize>),
}

/// The id of each piece of a group, and its offset from the first.
type Key = Vec<(usize, Point)>;

/// One thread's cache. Positions are counted from the corner of a group's first piece.
pub(super) struct Groups {
    effort: Effort,
    runs: FxHashMap<Key, Tracer>,
    objects: FxHashMap<Key, Vec<Found>>,
}

impl Groups {
    pub fn new(effort: Effort) -> Self {
        Self { effort, runs: FxHashMap::default(), objects: FxHashMap::default() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.effort);
    }

    /// The group of the piece at `seed`, if it repeats. `near` has the indices of those that may join it.
    pub fn around(
        &mut self,
        seed: usize,
        near: &[usize],
        pieces: &[Placed],
        shapes: &mut Shapes,
    ) -> Result<Option<Group>> {
        let mut members = vec![seed];
        if let group @ Some(_) = self.grow(&mut members, near.to_vec(), pieces, shapes)? {
            return Ok(group);
        }
        // A spaceship may be no part of the object, and only about to hit it.
        let is_spaceship = |index: &usize| pieces[*index].what.is_spaceship();
        if !members.iter().any(is_spaceship) {
            return Ok(None);
        }
        let others = near.iter().copied().filter(|index| !is_spaceship(index));
        self.grow(&mut vec![seed], others.collect(), pieces, shapes)
    }

    /// Adds some of the `others` to `members`, which starts as the seed alone.
    fn grow(
        &mut self,
        members: &mut Vec<usize>,
        mut others: Vec<usize>,
        pieces: &[Placed],
        shapes: &mut Shapes,
    ) -> Result<Option<Group>> {
        let rank = |index: usize| {
            let piece = &pieces[index].what;
            (piece.is_seed(), piece.population, Reverse(index))
        };
        let seed = members[0];
        for _ in 0..self.effort.rounds {
            let joining = match self.run(members, &others, pieces, shapes)? {
                Outcome::Repeats(cycle) => {
                    let objects = self.objects(members, cycle, pieces, shapes)?;
                    return Ok(Some(Group { members: members.clone(), objects }));
                }
                Outcome::Needs(joining) => joining,
            };
            let meets_larger = joining.iter().any(|&index| rank(index) > rank(seed));
            if joining.is_empty() || (meets_larger && self.effort.gives_way) {
                break;
            }
            others.retain(|index| !joining.contains(index));
            members.extend(joining);
            members.sort_unstable();
        }
        Ok(None)
    }

    /// Runs a group until it meets one of the `others`, or comes to its end.
    fn run(
        &mut self,
        members: &[usize],
        others: &[usize],
        pieces: &[Placed],
        shapes: &mut Shapes,
    ) -> Result<Outcome> {
        let (corner, stepper) = (pieces[members[0]].at, shapes.stepper);
        let longest = shapes.work.longest_period();
        let mut tracer = (members.len() > 1).then(|| {
            self.runs.entry(key(members, pieces)).or_insert_with_key(|key| {
                let tracer = Tracer::new(cells(members, pieces), longest, stepper);
                shapes.bytes += size_of_val(&key[..]) + tracer.bytes();
                tracer
            })
        });
        let mut from = 0;
        while from <= longest as usize {
            let last = (from + STRIDE.max(from / 4)).min(longest as usize);
            if let Some(tracer) = &mut tracer {
                let before = tracer.bytes();
                tracer.run_to(last as u64, stepper)?;
                shapes.bytes += tracer.bytes().saturating_sub(before);
            }
            let trace =
                tracer.as_ref().map_or(&pieces[members[0]].what.trace, |tracer| &tracer.trace);
            let boxes = &trace.boxes[..trace.boxes.len().min(last + 1)];
            let met = first_to_meet(boxes, from, corner, others, pieces, stepper.reach);
            match &trace.end {
                _ if !met.is_empty() => return Ok(Outcome::Needs(met)),
                _ if boxes.len() < trace.boxes.len() => {}
                End::Repeats(cycle) => return Ok(Outcome::Repeats(*cycle)),
                End::Settles { .. } | End::Fails => break,
                End::Unknown => {}
            }
            from = last + 1;
        }
        Ok(Outcome::Needs(
            nearest_seed(members, others, pieces, stepper.reach).into_iter().collect(),
        ))
    }

    /// The objects of a group that repeats, other than those of its pieces.
    fn objects(
        &mut self,
        members: &[usize],
        cycle: Cycle,
        pieces: &[Placed],
        shapes: &mut Shapes,
    ) -> Result<Vec<Found>> {
        let key = key(members, pieces);
        if !self.objects.contains_key(&key) {
            let known = offsets(members, pieces).flat_map(|(piece, at)| moved(&piece.objects, at));
            let (known, mut objects) =
                (Vec::from_iter(known), shapes.objects(&cells(members, pieces), cycle)?);
            objects.retain(|object| !known.iter().any(|other| is_same(object, other)));
            self.objects.insert(key.clone(), objects);
        }
        Ok(moved(&self.objects[&key], pieces[members[0]].at).collect())
    }
}

/// Whether an oscillator comes near one of the `others` within its period. It may then be a phase of
/// something larger, as two blinkers between four eaters are of the worker bee.
pub(super) fn is_disturbed(
    oscillator: &Placed,
    others: &[usize],
    pieces: &[Placed],
    reach: i64,
) -> bool {
    !first_to_meet(&oscillator.what.trace.boxes, 0, oscillator.at, others, pieces, reach).is_empty()
}

fn offsets<'a>(
    members: &[usize],
    pieces: &'a [Placed],
) -> impl Iterator<Item = (&'a Piece, Point)> {
    members
        .iter()
        .map(|&index| (&*pieces[index].what, minus(pieces[index].at, pieces[members[0]].at)))
}

fn key(members: &[usize], pieces: &[Placed]) -> Key {
    offsets(members, pieces).map(|(piece, at)| (piece.id, at)).collect()
}

fn cells(members: &[usize], pieces: &[Placed]) -> Cells {
    Cells::from_words(offsets(members, pieces).flat_map(|(piece, at)| piece.cells.words_moved(at)))
}

pub(super) fn is_same(object: &Found, other: &Found) -> bool {
    object.at == other.at && object.what.cells == other.what.cells
}

/// The nearest other piece that does not repeat, for a group that has come to nothing by itself. It
/// may be a spark, or the half of an oscillator that puts back what this half uses up.
fn nearest_seed(
    members: &[usize],
    others: &[usize],
    pieces: &[Placed],
    reach: i64,
) -> Option<usize> {
    let bounds =
        |index: usize| pieces[index].what.trace.boxes[0].map(|at| plus(at, pieces[index].at));
    let seeds = others.iter().copied().filter(|&index| pieces[index].what.is_seed());
    let distances = seeds.flat_map(|seed| {
        members.iter().map(move |&member| (gap(bounds(seed), bounds(member)), seed))
    });
    distances.min().filter(|&(gap, _)| gap <= FARTHEST_SEED * reach).map(|(_, seed)| seed)
}

/// The distance between two boxes, across or down. It is 0 or less if they overlap.
fn gap([low, high]: Bounds, [other_low, other_high]: Bounds) -> i64 {
    let ([left, above], [right, below]) = (minus(low, other_high), minus(other_low, high));
    left.max(right).max(above.max(below))
}

/// The pieces that come near a group first, if any do from time `from` on. The group's box in each
/// generation is counted from `corner`.
fn first_to_meet(
    boxes: &[Bounds],
    from: usize,
    corner: Point,
    others: &[usize],
    pieces: &[Placed],
    reach: i64,
) -> Vec<usize> {
    let (mut first, mut until) = (Vec::new(), boxes.len());
    for &index in others {
        let (trace, shift, mut time) =
            (&pieces[index].what.trace, minus(pieces[index].at, corner), from);
        while time < until
            && let Some(other) = trace.box_at(time)
        {
            let gap = gap(boxes[time], other.map(|at| plus(at, shift)));
            if gap <= 2 * reach {
                if time + 1 < until {
                    first.clear();
                }
                first.push(index);
                until = time + 1;
                break;
            }
            // Each box grows by the reach at most in a generation.
            time += ((gap - 1) / (2 * reach)) as usize;
        }
    }
    first
}
