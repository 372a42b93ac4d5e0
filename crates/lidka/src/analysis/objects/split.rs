//! Splits a periodic group into objects, as apgsearch does.
//!
//! Cells that touch, in one generation or the next, form an island. An island can go wrong by itself
//! in only one way: by causing a birth on a dead cell that other islands keep dead. So those shared
//! cells alone decide which sets of islands can do without the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::components::{Components, DisjointSets, Run, links};
use crate::analysis::budget::Result;
use crate::analysis::cells::Cells;
use crate::analysis::stepper::{Cycle, Evolution, Stepper};

/// apgsearch's limits on looking for a cut. A group that would pass them is left whole.
const MOST_ISLANDS: usize = 16;
const MOST_ASSIGNMENTS: u64 = 1 << 20;
/// A group that stays put, with a period of up to `LONGEST_SIMPLE_PERIOD`, is cut into at most this
/// many parts at a time.
const MOST_PARTS_IF_SIMPLE: u64 = 4;
const LONGEST_SIMPLE_PERIOD: u64 = 3;

/// A dead cell with neighbours in several islands.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SharedCell<'a> {
    /// Each island, and the neighbours that it supplies as an index into `births`.
    sides: BTreeMap<usize, usize>,
    births: &'a [bool; 512],
}

impl SharedCell<'_> {
    /// The same cell once islands with equal labels have become one.
    fn relabelled(&self, mut label: impl FnMut(usize) -> usize) -> Self {
        let mut sides = BTreeMap::new();
        self.sides
            .iter()
            .for_each(|(&island, bits)| *sides.entry(label(island)).or_default() |= bits);
        Self { sides, births: self.births }
    }

    /// Whether the cell stays dead when each set of islands with one label is run by itself.
    fn stays_dead(&self, mut label: impl FnMut(usize) -> usize) -> bool {
        self.sides.keys().all(|&island| {
            let wanted = label(island);
            let present = self.sides.iter().filter(|&(&other, _)| label(other) == wanted);
            !self.births[present.map(|(_, bits)| bits).sum::<usize>()]
        })
    }

    /// Whether some of its islands would bring it to life without the others.
    fn matters(&self) -> bool {
        (1..(1_usize << self.sides.len()) - 1).any(|subset| {
            let present =
                (0..).zip(self.sides.values()).filter(|(side, _)| subset >> side & 1 == 1);
            self.births[present.map(|(_, bits)| bits).sum::<usize>()]
        })
    }
}

/// Parts that each run alone as they do in the whole, and that may split further. There are fewer
/// than two if the cells are one object.
pub(crate) fn parts(cells: &Cells, cycle: Cycle, stepper: &Stepper) -> Result<Vec<Cells>> {
    let mut islands = Components::new(cells, stepper.reach, stepper)?;
    let mut shared = BTreeSet::new();
    for _ in 0..cycle.period {
        if stepper.reach == 1 {
            let latest = shared_cells(&islands, stepper)?;
            join_dependants(&latest, &mut islands.sets);
            shared.extend(latest);
        }
        // If one phase is a single island, so is the whole, since every phase descends from it.
        if islands.is_one_piece() {
            return Ok(Vec::new());
        }
        stepper.budget.check_room(2 * shared.len())?;
        islands.step()?;
    }
    islands.close_cycle(cycle.shift);
    if stepper.reach > 1 {
        let islands = islands.parts(|island| island).into_iter().map(|part| part.1).collect();
        return cut_by_running(cells, islands, cycle, stepper);
    }
    let shared = shared.iter().map(|cell| cell.relabelled(|island| islands.sets.find(island)));
    let shared: Vec<_> = shared.filter(SharedCell::matters).collect();
    let cells_only =
        |parts: Vec<(usize, Cells)>| Ok(parts.into_iter().map(|part| part.1).collect());

    // Islands that no chain of shared cells joins are independent.
    let mut chains = DisjointSets::new(islands.roots().last().map_or(0, |last| last + 1));
    for cell in &shared {
        cell.sides.keys().zip(cell.sides.keys().skip(1)).for_each(|(&a, &b)| chains.join(a, b));
    }
    let independent = islands.parts(|island| chains.find(island));
    if independent.len() > 1 {
        return cells_only(independent);
    }
    while join_dependants(&shared, &mut islands.sets) {}
    if shared.iter().all(|cell| cell.stays_dead(|island| islands.sets.find(island))) {
        return cells_only(islands.parts(|island| island));
    }
    let roots = islands.roots();
    if roots.len() > MOST_ISLANDS {
        return Ok(Vec::new());
    }
    // There may be a choice of cuts from here on, which must not depend on the phase handed in.
    let standard = standard_phase(cells, cycle, stepper)?;
    if standard != *cells {
        return parts(&standard, cycle, stepper);
    }
    let rank = |root: usize| roots.partition_point(|&other| other < root);
    let ranked =
        shared.iter().map(|cell| cell.relabelled(|island| rank(islands.sets.find(island))));
    let labels = first_cut(&ranked.collect(), roots.len() as u32, cycle);
    cells_only(labels.map_or_else(Vec::new, |label| islands.parts(|root| label(rank(root)))))
}

/// Cuts islands in two, if each side runs alone as it does in the whole. This serves beyond the
/// nearest neighbours, where there is no table of births.
fn cut_by_running(
    cells: &Cells,
    islands: Vec<Cells>,
    cycle: Cycle,
    stepper: &Stepper,
) -> Result<Vec<Cells>> {
    if !(2..=MOST_ISLANDS).contains(&islands.len()) {
        let are_apart = islands.len() > 1 && run_apart(cells, &islands, cycle, stepper)?;
        return Ok(if are_apart { islands } else { Vec::new() });
    }
    let standard = standard_phase(cells, cycle, stepper)?;
    if standard != *cells {
        return parts(&standard, cycle, stepper);
    }
    for cut in 1..1_u32 << (islands.len() - 1) {
        let sides = [0, 1].map(|side| {
            let members = (0..).zip(&islands).filter(|(index, _)| cut >> index & 1 == side);
            Cells::union(members.map(|(_, island)| island))
        });
        if run_apart(cells, &sides, cycle, stepper)? {
            return Ok(sides.into());
        }
    }
    Ok(Vec::new())
}

/// Whether some parts, each run alone, add up to the whole throughout its cycle, and come back.
fn run_apart(whole: &Cells, parts: &[Cells], cycle: Cycle, stepper: &Stepper) -> Result<bool> {
    let mut together = stepper.start(whole.clone(), 0);
    let mut apart: Vec<_> = parts.iter().map(|part| stepper.start(part.clone(), 0)).collect();
    for _ in 0..cycle.period {
        apart.iter_mut().chain([&mut together]).try_for_each(Evolution::step)?;
        if Cells::union(apart.iter().map(|part| &part.cells)) != together.cells {
            return Ok(false);
        }
    }
    Ok(parts.iter().zip(apart).all(|(part, later)| part.moved(cycle.shift) == later.cells))
}

/// The shared cells that matter in the latest generation.
fn shared_cells<'a>(islands: &Components, stepper: &'a Stepper) -> Result<Vec<SharedCell<'a>>> {
    let Components { runs, labels, evolution, .. } = islands;
    let mut is_near_another = vec![false; runs.len()];
    links(runs, runs, 2, |a, b| {
        if labels[a] != labels[b] {
            (is_near_another[a], is_near_another[b]) = (true, true);
        }
    });
    // The position of each neighbour of those runs, the island, and the bit that it sets there.
    let (mut neighbours, has_dying) = (Vec::new(), stepper.kernel.planes() > 1);
    for run in (0..runs.len()).filter(|&run| is_near_another[run]) {
        let Run { y, left, right } = runs[run];
        stepper.budget.check_room(neighbours.len() / 4)?;
        for x in (left..=right).filter(|&x| !has_dying || evolution.cells.state([x, y]) == 1) {
            neighbours
                .extend((0..9).map(|bit| ((y - bit / 3, x - bit % 3), labels[run], 1 << bit)));
        }
    }
    if neighbours.is_empty() {
        return Ok(Vec::new());
    }
    neighbours.sort_unstable();
    let births = &stepper.births()?[evolution.time as usize % 2];
    let places = neighbours.chunk_by(|a, b| a.0 == b.0);
    let cells = places.filter(|place| place[0].1 != place[place.len() - 1].1).map(|place| {
        let sides = place.chunk_by(|a, b| a.1 == b.1);
        SharedCell {
            sides: sides.map(|side| (side[0].1, side.iter().map(|cell| cell.2).sum())).collect(),
            births,
        }
    });
    Ok(cells.filter(SharedCell::matters).collect())
}

/// Joins each island that cannot stand alone to its only possible helper. Says if any were.
fn join_dependants(shared: &[SharedCell], islands: &mut DisjointSets) -> bool {
    let count = islands.count;
    for cell in shared {
        let cell = cell.relabelled(|island| islands.find(island));
        if let [&first, &second] = Vec::from_iter(cell.sides.keys())[..]
            && !cell.stays_dead(|island| island)
        {
            islands.join(first, second);
        }
    }
    islands.count < count
}

/// The even phase whose cells, once cropped, come first in reading order.
fn standard_phase(cells: &Cells, cycle: Cycle, stepper: &Stepper) -> Result<Cells> {
    let in_reading_order = |cells: &Cells| {
        BTreeSet::from_iter(cells.positions().map(|[x, y]| (y, x, cells.state([x, y]))))
    };
    let mut first = cells.cropped();
    stepper.for_even_phases(cells, cycle, |phase| {
        first = std::cmp::min_by_key(std::mem::take(&mut first), phase.cropped(), in_reading_order);
    })?;
    Ok(first)
}

/// A part for each of `islands` numbered from 0, with as few parts as keep every shared cell dead.
fn first_cut(
    shared: &BTreeSet<SharedCell>,
    islands: u32,
    cycle: Cycle,
) -> Option<impl Fn(usize) -> usize + use<>> {
    let is_simple = !cycle.is_moving() && cycle.period <= LONGEST_SIMPLE_PERIOD;
    let most_parts = if is_simple { MOST_PARTS_IF_SIMPLE } else { u64::MAX };
    let part_counts = (2..=most_parts.min(islands.into()))
        .take_while(|parts| parts.pow(islands) <= MOST_ASSIGNMENTS);
    // An assignment has a digit for each island. The last stays in part 0, which loses no cut.
    let mut cuts = part_counts.flat_map(|parts| {
        (1..parts.pow(islands - 1)).map(move |assignment| {
            move |island: usize| (assignment / parts.pow(island as u32) % parts) as usize
        })
    });
    cuts.find(|label| shared.iter().all(|cell| cell.stays_dead(label)))
}
