//! Remembers what a lone ant or worm does in each small window, so that it crosses one in a look-up.
//!
//! While every cell that is due lies inside a window's outer ring, nothing else on the board can change
//! or be seen. So the window's cells alone decide all that happens until a cell of the ring is due.

use super::Changes;
use super::board::{LISTED, SIDE};

/// The side of a window. Larger ones take an ant further, but come up again less often.
const WINDOW: usize = 8;
/// The cells within the ring, as a bit for each cell of a window in reading order.
const INSIDE: u64 = 0x007e_7e7e_7e7e_7e00;
/// With more cells due than this, there is seldom a window that holds them.
const MOST_DUE: usize = 12;
/// Some things never leave their window.
const MOST_GENERATIONS: u64 = 256;
/// The table starts this small and doubles slowly, since fresh memory costs a short run more than
/// it saves.
const FEWEST_PLACES: usize = 64;
const MOST_PLACES: usize = 1 << 15;
/// A hit saves about as much time as this many misses lose.
const MISSES_PER_HIT: u32 = 2;
/// After this many misses that no hit has made up for, the table is left alone for a pause.
const MOST_DEBT: u32 = 128;
const PAUSE_GENERATIONS: u32 = 1 << 13;

/// Rows of a byte for each cell.
type WindowCells = [u64; WINDOW];

#[derive(Clone, Copy, Default)]
struct Shortcut {
    before: WindowCells,
    after: WindowCells,
    /// The cells that are due afterwards.
    due: u64,
    /// Zero for a place in the table that is vacant.
    generations: u32,
    population_change: i32,
}

/// A table in which a new shortcut replaces the one that was in its place.
#[derive(Default)]
pub(super) struct Shortcuts {
    table: Vec<Shortcut>,
    added: usize,
    /// Misses, less the hits that have paid for them.
    debt: u32,
    /// Generations to go without looking, because too little has come up again.
    pause: u32,
}

impl Shortcuts {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.table[..])
    }

    #[inline(always)]
    fn place(&self, window: &WindowCells) -> usize {
        let rows = window.iter().zip(0_u64..).map(|(&row, index)| {
            (row ^ row >> 29)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15_u64.rotate_left(8 * index as u32) | 1)
        });
        let hash = rows.fold(0, u64::wrapping_add) >> 32;
        ((hash * self.table.len() as u64) >> 32) as usize
    }

    fn add(&mut self, shortcut: Shortcut, most_bytes: usize) {
        (self.added, self.debt) = (self.added + 1, self.debt + 1);
        if self.debt == MOST_DEBT {
            (self.debt, self.pause) = (0, PAUSE_GENERATIONS);
        }
        let may_grow = self.table.len() < MOST_PLACES && 3 * self.bytes() < most_bytes;
        if self.added > 4 * self.table.len() && may_grow {
            let larger = vec![Shortcut::default(); (2 * self.table.len()).max(FEWEST_PLACES)];
            for old in std::mem::replace(&mut self.table, larger) {
                self.put(old);
            }
        }
        self.put(shortcut);
    }

    fn put(&mut self, shortcut: Shortcut) {
        let place = self.place(&shortcut.before);
        if let Some(place) = self.table.get_mut(place).filter(|_| shortcut.generations > 0) {
            *place = shortcut;
        }
    }
}

impl Changes {
    /// Runs for as long as one window holds all that is due, and at most for `most` generations.
    /// Returns how many there were, which is 0 if no window holds it.
    #[inline(always)]
    pub(super) fn cross_window(&mut self, most: u64) -> u64 {
        if self.shortcuts.pause > 0 || most < MOST_GENERATIONS {
            self.shortcuts.pause = self.shortcuts.pause.saturating_sub(1);
            return 0;
        }
        let Some(corner) = self.corner_of_window() else { return 0 };
        let before = self.window_at(corner);
        let known = self.shortcuts.table.get(self.shortcuts.place(&before));
        let is_same =
            |it: &WindowCells| it.iter().zip(before).fold(0, |any, (a, b)| any | (a ^ b)) == 0;
        let Some(known) = known.filter(|it| it.generations > 0 && is_same(&it.before)) else {
            return self.find_shortcut(corner, before);
        };
        self.shortcuts.debt = self.shortcuts.debt.saturating_sub(MISSES_PER_HIT);
        let (cells, flags) = (&mut self.board.cells[corner..], &mut self.board.flags);
        for (y, row) in known.after.iter().enumerate() {
            cells[y * SIDE..][..WINDOW].copy_from_slice(&row.to_le_bytes());
        }
        self.due[..self.due_count].iter().for_each(|&index| flags[index as usize] &= !LISTED);
        self.due_count = known.due.count_ones() as usize;
        for (due, bit) in self.due.iter_mut().zip(crate::pattern::block::set_bits(known.due)) {
            let index = corner + bit / WINDOW * SIDE + bit % WINDOW;
            (*due, flags[index]) = (index as u32, flags[index] | LISTED);
        }
        self.population = self.population.wrapping_add_signed(known.population_change.into());
        known.generations.into()
    }

    #[inline(never)]
    fn find_shortcut(&mut self, corner: usize, before: WindowCells) -> u64 {
        let (population, mut generations) = (self.population, 0);
        let due = loop {
            self.step().expect("no cell that changes has copies, and the lists are long enough");
            generations += 1;
            let bits = self.due[..self.due_count].iter().map(|&index| {
                let offset = index as usize - corner;
                1 << (offset / SIDE * WINDOW + offset % SIDE)
            });
            let due = bits.fold(0_u64, |due, bit| due | bit);
            if due == 0 || due & !INSIDE != 0 || generations == MOST_GENERATIONS {
                break due;
            }
        };
        let (after, population_change) =
            (self.window_at(corner), self.population.wrapping_sub(population) as i32);
        let shortcut =
            Shortcut { before, after, due, generations: generations as u32, population_change };
        self.shortcuts.add(shortcut, self.memory / 8);
        generations
    }

    /// The index of the top-left cell of a window that has all that is due inside its ring.
    #[inline(always)]
    fn corner_of_window(&self) -> Option<usize> {
        let due = Some(&self.due[..self.due_count]).filter(|due| due.len() <= MOST_DUE)?;
        let span = |along: fn(usize) -> usize| {
            let places = due.iter().map(|&index| along(index as usize));
            places.fold((usize::MAX, 0), |(low, high), place| (low.min(place), high.max(place)))
        };
        // Rows are counted on from one tile to the next.
        let ((left, right), (top, bottom)) =
            (span(|index| index % SIDE), span(|index| index / SIDE));
        // The window keeps to the cells that a tile owns, so only its ring can have copies.
        let start = |low: usize, high: usize| {
            let start =
                ((low + high + 2) / 2).saturating_sub(WINDOW / 2).clamp(1, SIDE - 1 - WINDOW);
            (start < low && high < start + WINDOW - 1).then_some(start)
        };
        let (tile, first_row) = (top / SIDE, top / SIDE * SIDE);
        let corner =
            (first_row + start(top - first_row, bottom - first_row)?) * SIDE + start(left, right)?;
        self.board.is_inside_grid(tile).then_some(corner)
    }

    #[inline(always)]
    fn window_at(&self, corner: usize) -> WindowCells {
        let cells = &self.board.cells[corner..][..WINDOW * SIDE];
        std::array::from_fn(|y| u64::from_le_bytes(cells.as_chunks().0[y * SIDE / WINDOW]))
    }
}
