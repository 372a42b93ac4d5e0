//! Making room in the store by growing it, for as long as the cap allows.

use web_time::Instant;

use super::collect::PINNED;
use super::store::{Part, Session, Stop, Store};

/// The bytes of cap for each entry that may be added in one tick of the collector's clock.
const CAP_PER_TICK: usize = 2048;

impl Store {
    fn bytes_of(&self, part: Part) -> usize {
        match part {
            Part::Table => self.table.bytes(),
            Part::Branches => self.branches.bytes(),
            Part::Leaves => self.leaves.bytes(),
        }
    }

    fn unclaimed_bytes(&self) -> usize {
        self.cap.saturating_sub(self.table.bytes() + self.branches.bytes() + self.leaves.bytes())
    }

    /// Whether an eighth of the cap is taken, or of the ids, which a large cap outlasts.
    fn is_filling_up(&self) -> bool {
        let mut arenas = [&self.branches, &self.leaves].into_iter();
        self.bytes_in_use() > self.cap / 8
            || arenas.any(|it| it.bytes_in_use() > it.most_bytes() / 8)
    }

    /// Lets work go on after `part` was found full, unless that takes a collection.
    pub fn make_room(&mut self, part: Part) -> bool {
        let is_only_a_tick = part == Part::Table && self.entry_limit < self.table.capacity();
        if is_only_a_tick {
            // Stamps cost time, so the clock stands still while a collection is far off.
            self.now = (self.now + u8::from(self.is_filling_up())).min(PINNED - 1);
            self.start_tick();
            return true;
        }
        // Near the cap each part gets a share of what is left, in proportion to its need so far.
        let bytes = self.bytes_of(part);
        let share = (self.unclaimed_bytes() as f64 * bytes as f64
            / self.bytes_in_use().max(bytes) as f64) as usize;
        // Nothing ever shrinks, and a pattern's needs change, so no part may squeeze out the others.
        let share = share.min((self.cap / 4 * 3).saturating_sub(bytes));
        let wanted = match part {
            Part::Table if bytes < 16 << 20 => 3 * bytes,
            Part::Table => bytes / 8 * 5,
            _ if bytes < (self.cap / 256).min(2 << 20) => 3 * bytes,
            _ => bytes / 4,
        };
        // One last growth is cheaper than a full one and a small one.
        let extra = match part {
            Part::Table if share < wanted + wanted / 2 => share,
            Part::Table => wanted,
            _ => wanted.max(self.cap.min(1 << 20) / 64).min(self.unclaimed_bytes() / 2),
        };
        self.grow(part, extra) || (part == Part::Table && self.crowd_table())
    }

    /// Repeats some work until the store has grown enough for it, or can grow no more.
    pub fn with_room<T>(
        &mut self,
        deadline: Option<Instant>,
        mut work: impl FnMut(Session) -> Result<T, Stop>,
    ) -> Option<T> {
        loop {
            match work(self.session(deadline)) {
                Err(Stop::Full(part)) if self.make_room(part) => {}
                outcome => return outcome.ok(),
            }
        }
    }

    pub fn grow_to_the_cap(&mut self, part: Part) -> bool {
        self.grow(part, self.unclaimed_bytes())
    }

    fn grow(&mut self, part: Part, extra: usize) -> bool {
        let before = self.bytes_of(part);
        if extra < before / 16 {
            return false;
        }
        let outcome = match part {
            Part::Table => self
                .table
                .grow(before + extra, &self.workers)
                .map(|entries| *self.entries.get_mut() = entries),
            Part::Branches => self.branches.grow(before + extra),
            Part::Leaves => self.leaves.grow(before + extra),
        };
        if part == Part::Table {
            self.start_tick();
        }
        outcome.is_ok() && self.bytes_of(part) > before
    }

    /// Lets the table fill further, which is slower than growing it and faster than collecting.
    fn crowd_table(&mut self) -> bool {
        let was_crowded = std::mem::replace(&mut self.table.is_crowded, true);
        self.start_tick();
        !was_crowded
    }

    pub fn start_tick(&mut self) {
        // Each id has an entry, and most have several, so ids last for many ticks too.
        let tick = (self.cap / CAP_PER_TICK).min(self.branches.most_records / 16).max(512);
        self.entry_limit = (*self.entries.get_mut() + tick).min(self.table.capacity());
    }
}
