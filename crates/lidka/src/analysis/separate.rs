//! Cuts a periodic group into objects, as apgsearch does.
//!
//! Cells that touch, in one generation or the next, form an island. An island can then go wrong by
//! itself in only one way: by causing a birth on a dead cell that other islands keep dead. So those
//! cells alone decide which sets of islands can do without the rest, and nothing need be run.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ash::Group;
use super::cells::{self, Cell, Partition};
use super::orbit::Orbit;
use super::physics::Physics;
use super::stop::Stop;
use crate::rule::{Family, Table};

/// Past any of these apgsearch leaves a group whole.
const MOST_ISLANDS: usize = 16;
const MOST_ASSIGNMENTS: u64 = 1 << 20;
const MOST_PARTS_IF_SIMPLE: u64 = 4;
const LONGEST_SIMPLE_PERIOD: u64 = 3;

/// How many of each object some groups hold, by apgcode.
pub(super) fn count<'a>(
    groups: impl IntoIterator<Item = &'a Group>,
    physics: &Physics,
) -> Result<BTreeMap<String, u64>, Stop> {
    let mut shapes = FxHashMap::<_, (&Orbit, u64)>::default();
    for group in groups {
        shapes.entry(Arc::as_ptr(&group.orbit)).or_insert((&group.orbit, 0)).1 += 1;
    }
    count_copies(shapes.into_values(), physics)
}

/// The same for some orbits, each with how many copies of it there are.
pub(super) fn count_copies<'a>(
    orbits: impl IntoIterator<Item = (&'a Orbit, u64)>,
    physics: &Physics,
) -> Result<BTreeMap<String, u64>, Stop> {
    let mut counts = BTreeMap::new();
    for (orbit, copies) in orbits {
        for apgcode in objects(orbit, physics)? {
            *counts.entry(apgcode).or_default() += copies;
        }
    }
    Ok(counts)
}

/// The apgcode of each object in a group.
pub(super) fn objects(orbit: &Orbit, physics: &Physics) -> Result<Vec<String>, Stop> {
    let parts = match physics.rule.family() {
        Family::TwoState(tables) => Islands::new(orbit, physics, tables).cut(),
        _ => Vec::new(),
    };
    if parts.len() < 2 {
        return Ok(vec![orbit.apgcode(physics)]);
    }
    let mut apgcodes = Vec::new();
    for part in parts {
        let part = Orbit::of(part, physics, orbit.period())?.ok_or(Stop::Limit)?;
        apgcodes.extend(objects(&part, physics)?);
    }
    Ok(apgcodes)
}

/// A dead cell that some of the islands around it would bring to life without the others.
struct Truce<'a> {
    table: &'a Table,
    /// Each island, and the neighbours that it supplies as an index into the table.
    sides: Vec<(usize, usize)>,
}

impl Truce<'_> {
    /// Whether the cell is born when only the islands with the same label as `island` are there.
    fn is_broken_by(&self, island: usize, mut label: impl FnMut(usize) -> usize) -> bool {
        let wanted = label(island);
        let present = self.sides.iter().filter(|side| label(side.0) == wanted);
        self.table.get(present.fold(0, |all, side| all | side.1))
    }

    fn holds(&self, mut label: impl FnMut(usize) -> usize) -> bool {
        !self.sides.iter().any(|side| self.is_broken_by(side.0, &mut label))
    }
}

struct Islands<'a> {
    /// One phase. An island is known by the index of its first cell here.
    cells: Vec<Cell>,
    islands: Partition,
    truces: Vec<Truce<'a>>,
    most_parts: u64,
}

impl<'a> Islands<'a> {
    fn new(orbit: &Orbit, physics: &Physics, tables: &'a [Table; 2]) -> Self {
        // Where there is a choice of cuts, it must not depend on the phase that was handed in.
        let starts = (0..orbit.phases.len()).step_by(physics.beat as usize);
        let start = starts.min_by_key(|&phase| cells::cropped(&orbit.phases[phase]).0).unwrap_or(0);
        let times = start as i64..=(start + orbit.phases.len()) as i64;
        let phases: Vec<Vec<_>> =
            times.map(|time| orbit.cells_at(time, [0, 0]).collect()).collect();

        let mut islands = Partition::new(phases.iter().map(Vec::len).sum());
        let mut first = 0;
        for pair in phases.windows(2) {
            let next = first + pair[0].len();
            cells::links(&pair[0], &pair[0], 1, |a, b| islands.join(first + a, first + b));
            cells::links(&pair[0], &pair[1], 1, |a, b| islands.join(first + a, next + b));
            first = next;
        }
        (0..phases[0].len()).for_each(|index| islands.join(index, first + index));

        let (mut truces, mut indices) = (Vec::new(), 0..);
        for (time, phase) in phases[..orbit.phases.len()].iter().enumerate() {
            let labels: Vec<_> =
                indices.by_ref().take(phase.len()).map(|index| islands.find(index)).collect();
            truces.extend(truces_around(phase, &labels, &tables[time % 2]));
        }
        let is_simple = !orbit.is_moving() && orbit.period() <= LONGEST_SIMPLE_PERIOD;
        let most_parts = if is_simple { MOST_PARTS_IF_SIMPLE } else { u64::MAX };
        Self { cells: phases[0].clone(), islands, truces, most_parts }
    }

    /// Parts that each run alone as they do in the whole, and that may be cut further.
    fn cut(mut self) -> Vec<Vec<Cell>> {
        let mut neighbours = Partition::new(self.cells.len());
        for truce in &self.truces {
            truce.sides.iter().for_each(|side| neighbours.join(truce.sides[0].0, side.0));
        }
        let strangers =
            cells::grouped(&self.cells, |index| neighbours.find(self.islands.find(index)));
        if strangers.len() > 1 {
            return strangers;
        }
        while self.join_dependants() {}
        let Self { cells, mut islands, truces, most_parts } = self;
        if truces.iter().all(|truce| truce.holds(|island| islands.find(island))) {
            return cells::grouped(&cells, |index| islands.find(index));
        }
        let roots: Vec<_> =
            (0..cells.len()).filter(|&index| islands.find(index) == index).collect();
        if roots.len() > MOST_ISLANDS {
            return Vec::new();
        }
        let ranks: Vec<_> = (0..cells.len())
            .map(|index| {
                let root = islands.find(index);
                roots.partition_point(|&other| other < root) as u32
            })
            .collect();
        let count = roots.len() as u32;
        let part_counts = (2..=most_parts.min(count.into()))
            .take_while(|parts| parts.pow(count) <= MOST_ASSIGNMENTS);
        for parts in part_counts {
            // A digit for each island. The last stays in part 0, which loses no cut.
            for assignment in 1..parts.pow(count - 1) {
                let label = |index: usize| (assignment / parts.pow(ranks[index]) % parts) as usize;
                if truces.iter().all(|truce| truce.holds(label)) {
                    return cells::grouped(&cells, label);
                }
            }
        }
        Vec::new()
    }

    /// Joins each island that cannot stand alone to its only possible helper. Says if any were.
    fn join_dependants(&mut self) -> bool {
        let mut has_joined = false;
        for truce in &self.truces {
            let mut around: Vec<_> =
                truce.sides.iter().map(|side| self.islands.find(side.0)).collect();
            around.sort_unstable();
            around.dedup();
            if let [first, second] = around[..]
                && !truce.holds(|island| self.islands.find(island))
            {
                self.islands.join(first, second);
                has_joined = true;
            }
        }
        has_joined
    }
}

/// The truces in one phase, given each cell's island.
fn truces_around<'a>(cells: &[Cell], islands: &[usize], table: &'a Table) -> Vec<Truce<'a>> {
    // Only a cell that shares a neighbour with another island can be party to one.
    let mut is_on_a_shore = vec![false; cells.len()];
    cells::links(cells, cells, 2, |a, b| is_on_a_shore[a] |= islands[a] != islands[b]);
    let shores = (0..cells.len()).filter(|&index| is_on_a_shore[index]);
    let seen_from = |index: usize| {
        let (cell, island) = (cells[index], islands[index]);
        (0..9).map(move |bit| ((cell.y + bit / 3, cell.x + bit % 3), island, 1_usize << bit))
    };
    let mut sightings: Vec<_> = shores.flat_map(seen_from).collect();
    sightings.sort_unstable();
    let places = sightings
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|place| place[0].1 != place[place.len() - 1].1);
    let truces = places.map(|place| {
        let sides = place.chunk_by(|a, b| a.1 == b.1);
        Truce {
            table,
            sides: sides.map(|side| (side[0].1, side.iter().map(|seen| seen.2).sum())).collect(),
        }
    });
    let is_needed = |truce: &Truce| {
        (1..1_usize << truce.sides.len()).any(|subset| {
            let present =
                truce.sides.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
            table.get(present.map(|(_, side)| side.1).sum())
        })
    };
    truces.filter(is_needed).collect()
}
