//! The objects in a cluster of cells, which depend only on its shape and are worked out once.
//!
//! A cluster is the cells that have neighbours in common, and an island those that see each other.
//! A cluster that repeats is split as a census splits it. Any other gives up its spaceships, and
//! falls into pieces, each of which repeats or else keeps only the islands that do.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::form::Form;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::{Point, plus};
use crate::analysis::objects::split;
use crate::analysis::scan::components::components;
use crate::analysis::scan::error::Result;
use crate::analysis::scan::marks::Mark;
use crate::analysis::scan::trace::{End, Trace};
use crate::analysis::scan::work::Work;
use crate::analysis::stepper::{Cycle, Stepper};

/// An object, at the corner of its box.
pub(in crate::analysis::scan) type Found = Mark<Arc<Form>>;

/// A cluster, or a part of one, with the corner of its box at the origin.
pub(super) struct Piece {
    /// Tells it from the other pieces of its thread.
    pub id: usize,
    pub cells: Cells,
    pub first_cell: Point,
    pub population: u64,
    pub trace: Trace,
    pub objects: Vec<Found>,
    /// The cells that are in none of those, if there are any.
    pub other: Option<Arc<Cells>>,
}

impl Piece {
    /// Whether it fails to repeat by itself, and so starts a group.
    pub fn is_seed(&self) -> bool {
        self.trace.cycle().is_none()
    }

    pub fn is_oscillator(&self) -> bool {
        self.trace.cycle().is_some_and(|cycle| cycle.period > 1 && !cycle.is_moving())
    }

    pub fn is_spaceship(&self) -> bool {
        self.trace.cycle().is_some_and(Cycle::is_moving)
    }
}

/// One thread's cache. Every key is cropped to the origin.
pub(super) struct Shapes<'a> {
    pub stepper: &'a Stepper<'a>,
    pub work: &'a Work<'a>,
    clusters: FxHashMap<Cells, Rc<[Mark<Rc<Piece>>]>>,
    /// Those that were run for the longest period, and those that were run as islands.
    pieces: [FxHashMap<Cells, Rc<Piece>>; 2],
    longest_island_period: u64,
    forms: FxHashMap<Cells, Arc<Form>>,
    pieces_made: usize,
    /// About how much memory the clusters and pieces take.
    pub bytes: usize,
}

impl<'a> Shapes<'a> {
    pub fn new(stepper: &'a Stepper<'a>, work: &'a Work<'a>, longest_island_period: u64) -> Self {
        let (clusters, pieces, forms, pieces_made, bytes) = Default::default();
        Self { stepper, work, clusters, pieces, longest_island_period, forms, pieces_made, bytes }
    }

    /// Forgets all but the forms, which the results hold on to anyway.
    pub fn clear(&mut self) {
        (self.clusters, self.pieces, self.bytes) = Default::default();
    }

    /// The pieces of a cluster.
    pub fn cluster(&mut self, cells: &Cells) -> Result<Rc<[Mark<Rc<Piece>>]>> {
        if let Some(pieces) = self.clusters.get(cells) {
            return Ok(Rc::clone(pieces));
        }
        let whole = self.piece(cells)?;
        let mut pieces = Vec::new();
        let mut rest = cells.clone();
        if whole.trace.cycle().is_none() {
            for Mark { at, what: ship } in self.repeating_islands(cells)? {
                if ship.is_spaceship() {
                    rest = without(&rest, &ship.cells.moved(at));
                    pieces.push(Mark { at, what: ship });
                }
            }
        }
        if pieces.is_empty() {
            pieces.push(Mark { at: [0, 0], what: whole });
        } else {
            for part in components(&rest, 2 * self.stepper.reach) {
                pieces.push(Mark { at: part.at, what: self.piece(&part.what)? });
            }
        }
        self.bytes += bytes_of(cells) + size_of_val(&pieces[..]);
        Ok(Rc::clone(self.clusters.entry(cells.clone()).or_insert(pieces.into())))
    }

    fn piece(&mut self, cells: &Cells) -> Result<Rc<Piece>> {
        self.run(cells, self.work.longest_period())
    }

    /// An island with other cells close by.
    pub fn island(&mut self, cells: &Cells) -> Result<Rc<Piece>> {
        self.run(cells, self.work.longest_period().min(self.longest_island_period))
    }

    fn run(&mut self, cells: &Cells, longest_period: u64) -> Result<Rc<Piece>> {
        let cache = usize::from(longest_period < self.work.longest_period());
        if let Some(piece) = self.pieces[cache].get(cells) {
            return Ok(Rc::clone(piece));
        }
        let trace = Trace::new(cells, longest_period, self.stepper)?;
        let objects = match trace.cycle() {
            Some(cycle) => self.objects(cells, cycle)?,
            None => {
                let islands = self.repeating_islands(cells)?;
                islands.iter().flat_map(|island| moved(&island.what.objects, island.at)).collect()
            }
        };
        let in_objects = objects.iter().flat_map(|object| object.what.cells.words_moved(object.at));
        let other = without(cells, &Cells::from_words(in_objects));
        // The results may hold on to these.
        self.work.spend(bytes_of(&other) as u64)?;
        self.pieces_made += 1;
        self.bytes += 2 * bytes_of(cells) + size_of_val(&trace.boxes[..]) + size_of::<Piece>();
        let piece = Rc::new(Piece {
            id: self.pieces_made,
            cells: cells.clone(),
            first_cell: cells.first_cell(),
            population: cells.population(),
            other: (!other.0.is_empty()).then(|| Arc::new(other)),
            trace,
            objects,
        });
        self.pieces[cache].insert(cells.clone(), Rc::clone(&piece));
        Ok(piece)
    }

    /// The islands that repeat, by themselves or with their sparks, among cells that do not.
    fn repeating_islands(&mut self, cells: &Cells) -> Result<Vec<Mark<Rc<Piece>>>> {
        let islands = components(cells, self.stepper.reach);
        let (mut found, mut rest) = (Vec::new(), cells.clone());
        for Mark { at, what } in islands.iter().filter(|_| islands.len() > 1) {
            let mut island = Mark { at: *at, what: self.island(what)? };
            if let End::Settles { whole: Some(whole), .. } = &island.what.trace.end
                && cells.contains(whole, *at)
            {
                island =
                    Mark { at: plus(*at, whole.bounds()[0]), what: self.piece(&whole.cropped())? };
            }
            if island.what.trace.cycle().is_some() && rest.contains(&island.what.cells, island.at) {
                rest = without(&rest, &island.what.cells.moved(island.at));
                found.push(island);
            }
        }
        Ok(found)
    }

    /// The objects in cells that repeat, wherever those lie.
    pub fn objects(&mut self, cells: &Cells, cycle: Cycle) -> Result<Vec<Found>> {
        let (shape, [at, _]) = (cells.cropped(), cells.bounds());
        if let Some(form) = self.forms.get(&shape) {
            return Ok(vec![Mark { at, what: Arc::clone(form) }]);
        }
        let parts = split::parts(&shape, cycle, self.stepper)?;
        if parts.len() < 2 {
            self.work.spend((2 * bytes_of(&shape) + size_of::<Form>()) as u64)?;
            let form = Arc::new(Form::new(shape.clone(), cycle, self.stepper)?);
            self.forms.insert(shape, Arc::clone(&form));
            return Ok(vec![Mark { at, what: form }]);
        }
        let mut objects = Vec::new();
        for part in in_phase_with(&shape, parts, cycle, self.stepper)? {
            let own_cycle = self.stepper.cycle(&part, cycle.period)?.unwrap_or(cycle);
            objects.extend(self.objects(&part.moved(at), own_cycle)?);
        }
        Ok(objects)
    }
}

/// The parts of `whole` as they are now. A split may give them in another phase and place.
fn in_phase_with(
    whole: &Cells,
    mut parts: Vec<Cells>,
    cycle: Cycle,
    stepper: &Stepper,
) -> Result<Vec<Cells>> {
    for _ in 0..cycle.period {
        if let Some(shift) = Cells::union(&parts).shift_to(whole) {
            return Ok(parts.iter().map(|part| part.moved(shift)).collect());
        }
        for part in &mut parts {
            *part = stepper.advance(std::mem::take(part), stepper.period_unit)?;
        }
    }
    unreachable!("the parts of some phase add up to every phase in turn")
}

pub(super) fn moved(objects: &[Found], shift: Point) -> impl Iterator<Item = Found> {
    objects
        .iter()
        .map(move |Mark { at, what }| Mark { at: plus(*at, shift), what: Arc::clone(what) })
}

/// `cells` less a part of them.
fn without(cells: &Cells, part: &Cells) -> Cells {
    let mut rest = Cells::default();
    rest.set_to_xor(cells, part);
    rest
}

/// With the allocation, and an entry in a table.
fn bytes_of(cells: &Cells) -> usize {
    size_of_val(&cells.0[..]) + 96
}
