//! Spaceships in open space, whose positions are calculated instead of being run.
//!
//! A ship is taken off the field when nothing can reach it before the next inspection, and is put
//! back as soon as something might, so the soup runs exactly as it would with the ship left on.
//! Invariant: no two escaped ships will ever come near each other.

use std::sync::Arc;

use super::field::{Field, PATCHES, Patches, SIDE};
use super::known::{KnownObjects, Objects, Ship, to_rows};
use crate::analysis::objects::orbit::Track;

/// The generations between inspections. More saves inspections, but ships must be farther out.
pub(super) const INSPECTION: i64 = 16;
/// How far ahead a ship's surroundings are worked out at a time.
const LOOKAHEAD: i64 = 4 * INSPECTION;
/// Cells this near have a neighbour in common.
const NEAR: i64 = 2;
/// The middle three columns and rows of patches, where most cells are no ship and are not tried.
const MIDDLE: [u64; 2] = [0b111 << (PATCHES / 2 - 1); 2];

struct EscapedShip {
    kind: Arc<Ship>,
    /// Where and when it left the field.
    origin: [i64; 2],
    start: i64,
    track: Track,
    /// The patches from which a cell could reach the ship within an inspection, at any time before
    /// `expiry`.
    surroundings: [u64; 2],
    expiry: i64,
}

impl EscapedShip {
    fn new(kind: &Arc<Ship>, origin: [i64; 2], start: i64) -> Self {
        let track = kind.orbit.track.starting(origin, start);
        let mut ship = Self {
            kind: Arc::clone(kind),
            origin,
            start,
            track,
            surroundings: [0; 2],
            expiry: start,
        };
        ship.look_ahead(start);
        ship
    }

    fn look_ahead(&mut self, time: i64) {
        self.expiry = time + LOOKAHEAD;
        let [low, high] = self.track.swept(time, self.expiry, INSPECTION + NEAR);
        self.surroundings = Patches::covering(low, high);
        if self.surroundings.contains(&0) {
            // It has flown clear of the whole field.
            (self.surroundings, self.expiry) = ([0; 2], i64::MAX);
        }
    }
}

#[derive(Default)]
pub(super) struct EscapedShips {
    ships: Vec<EscapedShip>,
    /// No ship's surroundings expire before this, or lie in other columns of patches.
    next_expiry: i64,
    columns: u64,
}

impl EscapedShips {
    pub fn clear(&mut self) {
        self.ships.clear();
        (self.next_expiry, self.columns) = (0, 0);
    }

    pub fn objects(&self) -> impl Iterator<Item = &Objects> {
        self.ships.iter().map(|ship| &ship.kind.objects)
    }

    pub fn population(&self, time: i64) -> u64 {
        let phases =
            self.ships.iter().map(|ship| ship.kind.orbit.phase_at(time - ship.start, [0, 0]));
        phases.map(|(phase, _)| phase.population()).sum()
    }

    /// Puts back every ship that something might reach, and says whether there were any.
    #[inline]
    pub fn put_back(&mut self, field: &mut Field, time: i64) -> bool {
        if self.next_expiry <= time {
            // Ships look ahead together, so that most inspections need not go through them at all.
            self.ships
                .iter_mut()
                .filter(|ship| ship.expiry < i64::MAX)
                .for_each(|ship| ship.look_ahead(time));
            self.next_expiry = time + LOOKAHEAD;
            self.columns = self.ships.iter().fold(0, |all, ship| all | ship.surroundings[0]);
        }
        let (planes, mut has_put_back) = (field.planes(), false);
        // A ship that is put back can be near another, so the search starts again after each.
        while let near @ 1.. = self.columns & field.live_columns()
            && let Some(index) = (self.ships.iter())
                .position(|ship| ship.surroundings[0] & near != 0 && field.meets(ship.surroundings))
        {
            let EscapedShip { kind, origin, start, .. } = self.ships.swap_remove(index);
            let (phase, shift) = kind.orbit.phase_at(time - start, origin);
            let corner = [0, 1].map(|axis| phase.bounds()[0][axis] + shift[axis]);
            let rows = to_rows(phase, planes).expect("only ships that always fit are learnt");
            for (plane, rows) in rows.chunks(rows.len() / planes).enumerate() {
                field.draw(plane, corner, rows);
            }
            has_put_back = true;
        }
        has_put_back
    }

    /// Takes away each island of patches that holds only known ships, and says whether there were any.
    #[inline]
    pub fn take_off_field(&mut self, field: &mut Field, time: i64, known: &KnownObjects) -> bool {
        if !field.is_awake_outside(MIDDLE) {
            return false;
        }
        let before = self.ships.len();
        let mut others = field.occupied();
        let mut detached = field.detached(&others, MIDDLE);
        // Ships that fly side by side can only leave together, so they do not count against each other.
        others.remove(&detached);
        while let Some((column, row)) = detached.first() {
            let mut island = Patches::default();
            island.add([1 << column, 1 << row]);
            island.spread_over(&detached);
            detached.remove(&island);

            let accepted = self.ships.len();
            field.mark(&island);
            let are_all_free = field.take_clusters(false, |cluster| {
                let Some(kind) = known.ship(cluster.shape) else { return false };
                let ship = EscapedShip::new(kind, cluster.corner, time);
                let is_free = !others.meets(ship.surroundings)
                    && self
                        .ships
                        .iter()
                        .all(|other| ship.track.encounter(&other.track, NEAR, time).is_none());
                self.columns |= ship.surroundings[0];
                self.ships.push(ship);
                is_free
            });
            if are_all_free { field.erase(&island) } else { self.ships.truncate(accepted) }
        }
        let has_taken_any = self.ships.len() > before;
        if has_taken_any {
            // Some may be near an island that stayed.
            self.put_back(field, time);
        }
        has_taken_any
    }

    /// Whether no ship will ever come near any of some patches.
    pub fn avoids(&self, patches: &Patches, time: i64) -> bool {
        self.ships.is_empty()
            || patches.iter().all(|(column, row)| {
                let low = [column, row].map(|line| (line * SIDE) as i64);
                let patch = Track::at_rest(low, low.map(|at| at + SIDE as i64 - 1));
                self.ships.iter().all(|ship| ship.track.encounter(&patch, NEAR, time).is_none())
            })
    }
}
