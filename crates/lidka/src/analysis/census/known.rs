//! What one worker has learnt about shapes, so that each is run, split and named only once.
//!
//! Objects are known by number and shapes by their bits. None of it changes a result.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::field::Shape;
use crate::analysis::budget::{Limit, Result};
use crate::analysis::cells::Cells;
use crate::analysis::objects::orbit::Orbit;
use crate::analysis::objects::{Counts, apgcode, split};
use crate::analysis::stepper::{Cycle, Stepper};

/// Past this many shapes and objects everything is forgotten, which keeps memory flat.
const MOST_ENTRIES: usize = 1 << 16;

/// An object's number among the [`KnownObjects`].
pub(super) type Object = usize;

/// Some objects, each as often as it is counted.
#[derive(Clone, Default)]
pub(super) struct Objects {
    pub numbers: Vec<Object>,
    /// A population that they never pass.
    pub most_cells: u64,
}

impl Objects {
    #[inline]
    pub fn add(&mut self, other: &Self) {
        other.numbers.iter().for_each(|&object| self.numbers.push(object));
        self.most_cells += other.most_cells;
    }

    pub fn clear(&mut self) {
        self.numbers.clear();
        self.most_cells = 0;
    }
}

/// One phase of a spaceship, or of a few that fly close together, with its corner at the origin.
pub(super) struct Ship {
    pub orbit: Orbit,
    pub objects: Objects,
}

struct ByShape<T> {
    small: FxHashMap<u64, T>,
    large: FxHashMap<Box<[u64]>, T>,
}

impl<T> Default for ByShape<T> {
    fn default() -> Self {
        Self { small: FxHashMap::default(), large: FxHashMap::default() }
    }
}

impl<T> ByShape<T> {
    #[inline]
    fn get(&self, shape: Shape<'_>) -> Option<&T> {
        match shape {
            Shape::Small(cells) => self.small.get(&cells),
            Shape::Large(rows) => self.large.get(rows),
        }
    }

    fn insert(&mut self, shape: Shape<'_>, value: T) {
        match shape {
            Shape::Small(cells) => self.small.insert(cells, value),
            Shape::Large(rows) => self.large.insert(rows.into(), value),
        };
    }

    fn len(&self) -> usize {
        self.small.len() + self.large.len()
    }
}

#[derive(Default)]
pub(super) struct KnownObjects {
    apgcodes: Vec<String>,
    numbers: FxHashMap<String, Object>,
    clusters: ByShape<Objects>,
    ships: ByShape<Arc<Ship>>,
}

impl KnownObjects {
    pub fn apgcode(&self, object: Object) -> &str {
        &self.apgcodes[object]
    }

    /// The number of each object, as often as it is counted.
    pub fn numbers(&mut self, counts: Counts) -> Vec<Object> {
        let copies = |(apgcode, count)| std::iter::repeat_n(self.number(apgcode), count as usize);
        counts.into_iter().flat_map(copies).collect()
    }

    fn number(&mut self, apgcode: String) -> Object {
        *self.numbers.entry(apgcode).or_insert_with_key(|apgcode| {
            self.apgcodes.push(apgcode.clone());
            self.apgcodes.len() - 1
        })
    }

    /// Adds to `found` the objects in a cluster that is known to repeat within `period`.
    #[inline]
    pub fn recognise(
        &mut self,
        shape: Shape<'_>,
        period: u64,
        stepper: &Stepper,
        found: &mut Objects,
    ) -> Result<()> {
        if let Some(objects) = self.clusters.get(shape) {
            found.add(objects);
            return Ok(());
        }
        let cells = from_rows(&shape.rows(), stepper.kernel.planes());
        let objects = self.objects_in(&cells, period, stepper)?;
        found.add(&objects);
        self.clusters.insert(shape, objects);
        Ok(())
    }

    /// The objects in cells that repeat within `longest` generations. Fails for one that is too large
    /// to be spelt out, of which a census needs a specimen.
    fn objects_in(&mut self, cells: &Cells, longest: u64, stepper: &Stepper) -> Result<Objects> {
        let cycle = stepper.cycle(cells, longest)?.ok_or(Limit::Generations)?;
        let (parts, planes) = (split::parts(cells, cycle, stepper)?, stepper.kernel.planes());
        if parts.len() < 2 {
            let apgcode =
                Some(apgcode::of(cells, cycle, stepper)?).filter(|code| holds_cells(code));
            let numbers = vec![self.number(apgcode.ok_or(Limit::Size)?)];
            return Ok(Objects { numbers, most_cells: most_cells(cells, cycle, stepper)? });
        }
        // Most new clusters are known objects in a new arrangement.
        let mut objects = Objects::default();
        for part in parts {
            let rows = to_rows(&part, planes).ok_or(Limit::Size)?;
            self.recognise(Shape::new(&rows, planes), cycle.period, stepper, &mut objects)?;
        }
        Ok(objects)
    }

    pub fn ship(&self, shape: Shape<'_>) -> Option<&Arc<Ship>> {
        self.ships.get(shape)
    }

    /// Learns each phase of a moving group, if a field can show them all.
    pub fn learn_ship(&mut self, cells: &Cells, cycle: Cycle, stepper: &Stepper) -> Result<()> {
        let planes = stepper.kernel.planes();
        if to_rows(cells, planes).is_none_or(|rows| self.ship(Shape::new(&rows, planes)).is_some())
        {
            return Ok(());
        }
        let mut phases = Vec::new();
        stepper.for_even_phases(cells, cycle, |phase| phases.push(phase.cropped()))?;
        let rows: Option<Vec<_>> = phases.iter().map(|phase| to_rows(phase, planes)).collect();
        let (Some(rows), Ok(objects)) = (rows, self.objects_in(cells, cycle.period, stepper))
        else {
            return Ok(());
        };
        for (rows, phase) in rows.into_iter().zip(phases) {
            let orbit = Orbit::new(phase, cycle, stepper, &mut 0)?;
            let ship = Ship { orbit, objects: objects.clone() };
            self.ships.insert(Shape::new(&rows, planes), Arc::new(ship));
        }
        Ok(())
    }

    /// Only for when no object's number is still held elsewhere.
    pub fn forget_if_full(&mut self) {
        if self.apgcodes.len() + self.clusters.len() + self.ships.len() > MOST_ENTRIES {
            *self = Self::default();
        }
    }
}

/// Whether an apgcode spells out its object, which those of growth and of oversized objects do not.
pub(super) fn holds_cells(apgcode: &str) -> bool {
    apgcode.starts_with('x')
}

/// The greatest population in a cycle.
pub(super) fn most_cells(cells: &Cells, cycle: Cycle, stepper: &Stepper) -> Result<u64> {
    let (mut evolution, mut most) = (stepper.start(cells.clone(), 0), cells.population());
    for _ in 1..cycle.period {
        evolution.step()?;
        most = most.max(evolution.cells.population());
    }
    Ok(most)
}

/// Cells as the words of a [`Shape::Large`], if they fit 64 by 64.
pub(super) fn to_rows(cells: &Cells, planes: usize) -> Option<Vec<u64>> {
    let ([[left, top], _], size) = (cells.bounds(), cells.size());
    let height = size[1] as usize;
    let mut rows = size.iter().all(|&side| side <= 64).then(|| vec![0; height * planes])?;
    for ([x, y], plane, bits) in cells.words_moved([-left, -top]) {
        rows[usize::from(plane) * height + y as usize] |=
            if x < 0 { bits >> -x } else { bits << x };
    }
    Some(rows)
}

fn from_rows(rows: &[u64], planes: usize) -> Cells {
    let height = rows.len() / planes;
    let word = |(index, &row)| ([0, (index % height) as i64], (index / height) as u8, row);
    Cells::from_words((0_usize..).zip(rows).map(word))
}
