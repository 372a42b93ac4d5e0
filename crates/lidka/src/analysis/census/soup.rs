//! Runs soups to their ends, a few at a time, and lists what each leaves.
//!
//! A soup is over when its field repeats exactly and no escaped ship is heading for it. Any soup that
//! does not come to that on a field is [classified](super::classified) instead.

use std::sync::Arc;

use super::classified::{self, SoupLimits};
use super::field::{Contents, FIELDS, Field, PASS, PATCHES, Patches, SIDE, TooLarge, Visits};
use super::finds::Specimen;
use super::known::{KnownObjects, Objects};
use super::ships::{EscapedShips, INSPECTION};
use crate::analysis::cells::Cells;
use crate::analysis::stepper::Stepper;
use crate::engine::RunError;
use crate::pattern::{Pattern, Symmetry};

/// Ships are looked for at every third inspection, since they take longer than that to get clear.
const ESCAPE_INTERVAL: i64 = 3 * INSPECTION;
/// A snapshot is kept for `SHORTEST_WAIT + time / WAIT_SHARE` generations, so any period is found in the end.
const SHORTEST_WAIT: i64 = 256;
const WAIT_SHARE: i64 = 16;
/// Where a soup's origin lies on the field: a square of 16x16 is then in the middle of a patch.
const ORIGIN: i64 = (PATCHES / 2 * SIDE + PASS) as i64;

/// The cells to start from.
#[derive(Clone)]
pub(super) enum Soup {
    /// Those that an id makes.
    Hashed(Symmetry, String),
    /// A user's own, cropped to their box.
    Given(Arc<Cells>),
}

impl Soup {
    pub fn pattern(&self, stepper: &Stepper) -> Result<Pattern, RunError> {
        let rule = stepper.kernel.rule();
        match self {
            Self::Hashed(symmetry, id) => Ok(symmetry.soup(id).with_rule(rule.clone())?),
            Self::Given(cells) => Ok(cells.to_pattern(rule)),
        }
    }

    fn draw(&self, field: &mut Field) {
        match self {
            Self::Hashed(symmetry, id) => {
                symmetry.draw(id, |corner, rows| field.draw(0, corner.map(|at| at + ORIGIN), rows));
            }
            Self::Given(cells) => {
                let corner = cells.size().map(|side| ORIGIN - side / 2);
                (cells.words_moved(corner))
                    .for_each(|(at, plane, bits)| field.draw(plane.into(), at, &[bits]));
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// By this generation, if not earlier.
    Settled(u64),
    Grows,
    Unsettled,
}

/// What a soup leaves.
#[derive(Default)]
pub(super) struct Remains {
    pub objects: Objects,
    /// One for each apgcode among them that holds no cells.
    pub specimens: Vec<(String, Specimen)>,
}

impl Remains {
    pub fn clear(&mut self) {
        self.objects.clear();
        self.specimens.clear();
    }
}

/// The field as it once was, to be recognised if it comes again.
#[derive(Default)]
struct Snapshot {
    time: i64,
    /// False once a ship has come or gone.
    is_valid: bool,
    activity: u64,
    occupied: Patches,
    contents: Vec<Contents>,
}

impl Snapshot {
    fn contents_of(field: &Field, patches: &Patches) -> impl Iterator<Item = Contents> {
        patches.iter().flat_map(|patch| field.contents(patch))
    }

    /// A period of the field, if it is as in the snapshot again.
    #[inline]
    fn period(&self, field: &Field, time: i64) -> Option<i64> {
        let is_back = self.is_valid
            && self.activity == field.activity()
            && self.occupied == field.occupied()
            && Self::contents_of(field, &self.occupied).eq(self.contents.iter().copied());
        is_back.then_some(time - self.time)
    }

    /// Takes a new snapshot if one is due, and says whether it was.
    #[inline]
    fn renew(&mut self, field: &Field, time: i64) -> bool {
        let is_due = time - self.time >= SHORTEST_WAIT + time / WAIT_SHARE;
        if is_due {
            (self.time, self.is_valid) = (time, true);
            (self.activity, self.occupied) = (field.activity(), field.occupied());
            self.contents.clear();
            Self::contents_of(field, &self.occupied)
                .for_each(|contents| self.contents.push(contents));
        }
        is_due
    }
}

/// All that goes with one field.
#[derive(Default)]
struct Slot {
    /// The soup on the field, and its number.
    soup: Option<(u64, Soup)>,
    time: i64,
    ships: EscapedShips,
    snapshot: Snapshot,
    /// Set while the field repeats, and only a ship on its way back can change that.
    awaits_ship: bool,
}

/// Some fields, and all else that one thread needs to run soups.
pub(super) struct SoupRunner {
    pub known: KnownObjects,
    stepper: Arc<Stepper<'static>>,
    limits: SoupLimits,
    /// There are none for a rule that does not run on bit planes.
    fields: Vec<Field>,
    slots: Vec<Slot>,
    visits: Visits,
    remains: Remains,
}

impl SoupRunner {
    pub fn new(stepper: Arc<Stepper<'static>>, limits: SoupLimits) -> Self {
        let count = if stepper.kernel.prefers_planes() { FIELDS } else { 0 };
        Self::with_fields(stepper, limits, count)
    }

    pub fn with_fields(stepper: Arc<Stepper<'static>>, limits: SoupLimits, count: usize) -> Self {
        let fields = (0..count).map(|number| Field::new(stepper.kernel.planes(), number)).collect();
        let slots = (0..count).map(|_| Slot::default()).collect();
        let (known, visits, remains) = Default::default();
        Self { known, stepper, limits, fields, slots, visits, remains }
    }

    /// Runs numbered soups, and hands over each as it ends, which is not quite in order.
    pub fn run(
        &mut self,
        soups: impl Iterator<Item = (u64, Soup)>,
        mut ended: impl FnMut(u64, Outcome, &Remains, &KnownObjects),
    ) -> Result<(), RunError> {
        let mut soups = soups.fuse();
        if self.fields.is_empty() {
            return soups.try_for_each(|(number, soup)| {
                let outcome = self.classify(&soup)?;
                ended(number, outcome, &self.remains, &self.known);
                Ok(())
            });
        }
        (0..self.fields.len()).for_each(|index| self.start(index, soups.next()));
        while self.slots.iter().any(|slot| slot.soup.is_some()) {
            let passes = INSPECTION as usize / PASS;
            Field::advance(&mut self.fields, &self.stepper.kernel, passes, &mut self.visits);
            for index in 0..self.fields.len() {
                let Some(outcome) = self.inspect(index).transpose() else { continue };
                let (number, soup) = self.slots[index].soup.take().expect("a soup has ended");
                let outcome = outcome.or_else(|TooLarge| self.classify(&soup))?;
                ended(number, outcome, &self.remains, &self.known);
                self.start(index, soups.next());
            }
        }
        Ok(())
    }

    fn classify(&mut self, soup: &Soup) -> Result<Outcome, RunError> {
        let Self { stepper, limits, known, remains, .. } = self;
        classified::run(&soup.pattern(stepper)?, *limits, stepper, known, remains)
    }

    fn start(&mut self, index: usize, soup: Option<(u64, Soup)>) {
        let (field, slot) = (&mut self.fields[index], &mut self.slots[index]);
        field.clear();
        slot.ships.clear();
        (slot.time, slot.awaits_ship) = (0, false);
        (slot.snapshot.time, slot.snapshot.is_valid) = (0, false);
        soup.iter().for_each(|(_, soup)| soup.draw(field));
        slot.soup = soup;
    }

    /// Looks at a field after it has advanced, and says how its soup has ended, if it has. The
    /// field gives up at half of each limit, so that the classifier alone decides what is past them.
    #[inline]
    fn inspect(&mut self, index: usize) -> Result<Option<Outcome>, TooLarge> {
        let Self { stepper, limits, known, visits, remains, .. } = self;
        let (field, slot) = (&mut self.fields[index], &mut self.slots[index]);
        let Slot { soup: Some(_), time, ships, snapshot, awaits_ship } = slot else {
            return Ok(None);
        };
        *time += INSPECTION;
        let (time, kernel) = (*time, &stepper.kernel);
        field.check_fit()?;
        if time as u64 >= limits.generations / 2 {
            return Err(TooLarge);
        } else if limits
            .early_cells(time as u64)
            .is_some_and(|most| field.population() + ships.population(time) > most)
        {
            remains.clear();
            return Ok(Some(Outcome::Unsettled));
        } else if ships.put_back(field, time)
            || (time % ESCAPE_INTERVAL == 0
                && !field.is_asleep()
                && ships.take_off_field(field, time, known))
        {
            (snapshot.is_valid, *awaits_ship) = (false, false);
            return Ok(None);
        } else if *awaits_ship {
            return Ok(None);
        }
        let period =
            if field.is_asleep() { Some(PASS as i64) } else { snapshot.period(field, time) };
        let Some(period) = period else {
            let most = limits.cells / 2;
            let may_be_full = snapshot.renew(field, time)
                && (snapshot.contents.len() * SIDE * SIDE) as u64 > most;
            return if may_be_full && field.population() > most { Err(TooLarge) } else { Ok(None) };
        };
        // This takes the field round to where it was, so `time` need not count it.
        field.trace(kernel, period as usize / PASS, visits);
        field.check_fit()?;
        if !ships.avoids(field.marked(), time) {
            field.clear_envelope();
            *awaits_ship = true;
            return Ok(None);
        }
        remains.clear();
        let found = &mut remains.objects;
        ships.objects().for_each(|objects| found.add(objects));
        let are_known = field.take_clusters(true, |cluster| {
            known.recognise(cluster.shape, period as u64, stepper, found).is_ok()
        });
        if are_known { Ok(Some(Outcome::Settled((time - period) as u64))) } else { Err(TooLarge) }
    }
}
