//! What one worker has learnt about shapes, so that each is run, cut up and named only once.
//!
//! Objects are known by number and shapes by their bits. None of it changes a result.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::orbit::Orbit;
use crate::analysis::physics::Physics;
use crate::analysis::stop::Stop;
use crate::analysis::{cells, separate};

/// Past this many shapes and objects everything is forgotten, which keeps memory flat.
const MOST_ENTRIES: usize = 1 << 16;

/// An object's place in the bestiary.
pub(super) type Object = usize;

/// One phase of a spaceship, or of a few that fly close together, with its corner at the origin.
pub(super) struct Ship {
    pub orbit: Orbit,
    pub objects: Box<[Object]>,
}

#[derive(Default)]
pub(super) struct Bestiary {
    apgcodes: Vec<String>,
    numbers: FxHashMap<String, Object>,
    stationary: FxHashMap<Box<[u64]>, Box<[Object]>>,
    ships: FxHashMap<Box<[u64]>, Arc<Ship>>,
}

impl Bestiary {
    pub fn apgcode(&self, object: Object) -> &str {
        &self.apgcodes[object]
    }

    pub fn number(&mut self, apgcode: String) -> Object {
        *self.numbers.entry(apgcode).or_insert_with_key(|apgcode| {
            self.apgcodes.push(apgcode.clone());
            self.apgcodes.len() - 1
        })
    }

    /// Adds to `found` the objects in a cluster that is known to repeat within `period`.
    #[inline]
    pub fn recognise(
        &mut self,
        rows: &[u64],
        period: u64,
        physics: &Physics,
        found: &mut Vec<Object>,
    ) -> Result<(), Stop> {
        if let Some(objects) = self.stationary.get(rows) {
            objects.iter().for_each(|&object| found.push(object));
            return Ok(());
        }
        let orbit = Orbit::of(cells::from_rows(rows), physics, period)?.ok_or(Stop::Limit)?;
        let objects = self.objects(&orbit, physics)?;
        found.extend_from_slice(&objects);
        self.stationary.insert(rows.into(), objects);
        Ok(())
    }

    pub fn ship(&self, rows: &[u64]) -> Option<&Arc<Ship>> {
        self.ships.get(rows)
    }

    /// Learns each phase of a moving group that a field can show.
    pub fn learn_ship(&mut self, orbit: &Orbit, physics: &Physics) -> Result<(), Stop> {
        let mut objects = None;
        for phase in orbit.phases.iter().step_by(physics.beat as usize) {
            let (shape, _) = cells::cropped(phase);
            let Some(rows) = cells::to_rows(&shape).filter(|rows| !self.ships.contains_key(rows))
            else {
                continue;
            };
            let orbit = Orbit::of(shape, physics, orbit.period())?.ok_or(Stop::Limit)?;
            let objects = match &mut objects {
                Some(objects) => objects,
                none => none.insert(self.objects(&orbit, physics)?),
            };
            self.ships.insert(rows, Arc::new(Ship { orbit, objects: objects.clone() }));
        }
        Ok(())
    }

    fn objects(&mut self, orbit: &Orbit, physics: &Physics) -> Result<Box<[Object]>, Stop> {
        Ok(separate::objects(orbit, physics)?
            .into_iter()
            .map(|apgcode| self.number(apgcode))
            .collect())
    }

    /// Only for when no object's number is still held elsewhere.
    pub fn forget_if_full(&mut self) {
        if self.apgcodes.len() + self.stationary.len() + self.ships.len() > MOST_ENTRIES {
            *self = Self::default();
        }
    }
}
