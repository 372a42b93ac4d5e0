//! One visit to every tile that is awake.
//!
//! A visit reads other tiles' rims and writes only its own cells and next rim, so threads can take a
//! range of tiles each and need no locks.

use std::hint::select_unpredictable;

use super::layout::TileId;
use super::map::{ABSENT, TileMap};
use crate::engine::workers::Workers;
use crate::kernel::Kernel;
use crate::kernel::tile::{Outcome, Rim, Visits};
use crate::kernel::window::{Span, Window};

/// The fewest visits that repay handing them to another thread.
const VISITS_PER_THREAD: usize = 256;

/// Working space, kept from one pass to the next.
#[derive(Default)]
pub(super) struct Pass {
    visiting: Vec<TileId>,
    reports: Vec<Report>,
}

/// What one thread found. Each has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Report {
    outcomes: Vec<Outcome>,
    /// A byte for each tile, since setting bits would make each wake wait for the one before.
    wake_flags: Vec<[u8; 64]>,
    /// The same as words of bits, with their indices, once the visits are over.
    woken: Vec<(usize, u64)>,
    wanted: Vec<(TileId, u8)>,
    blank: Vec<TileId>,
}

/// One thread's tiles. The slices begin at the first of them.
struct Share<'a> {
    tiles: &'a [TileId],
    cells: &'a mut [Window],
    next_rims: &'a mut [Rim],
    report: &'a mut Report,
}

impl Pass {
    /// Whether the last pass was large enough for threads.
    pub fn was_shared(&self) -> bool {
        self.visiting.len() >= 2 * VISITS_PER_THREAD
    }

    /// Returns the number of visits.
    pub fn run(
        &mut self,
        map: &mut TileMap,
        kernel: &Kernel,
        workers: &Workers,
        span: Span,
    ) -> usize {
        self.visiting.clear();
        map.awake.drain_into(&mut self.visiting);
        let threads = if self.was_shared() {
            workers.count().min(self.visiting.len() / VISITS_PER_THREAD)
        } else {
            1
        };
        self.reports.resize_with(threads, Report::default);

        let (planes, rims, neighbours) = (map.planes, &*map.rims, &*map.neighbours);
        let (mut cells, mut next_rims) = (&mut *map.cells, &mut *map.next_rims);
        let groups = self.visiting.chunks(self.visiting.len().div_ceil(threads).max(1));
        let shares = groups.zip(&mut self.reports).rev().map(|(tiles, report)| {
            report.wake_flags.resize(neighbours.len().div_ceil(64), [0; 64]);
            let first = tiles[0] as usize * planes;
            let taken = cells.split_off_mut(first..).zip(next_rims.split_off_mut(first..));
            let (cells, next_rims) = taken.expect("tiles are in order");
            Share { tiles, cells, next_rims, report }
        });
        let visit = |share: &mut Share| share.visit(kernel, rims, neighbours, span);
        if threads == 1 {
            shares.for_each(|mut share| visit(&mut share));
        } else {
            workers.each(&mut shares.collect::<Vec<_>>(), |_, share| visit(share));
        }

        std::mem::swap(&mut map.rims, &mut map.next_rims);
        for report in &mut self.reports {
            report.woken.drain(..).for_each(|(word, tiles)| map.awake.insert_word(word, tiles));
            map.wanted.append(&mut report.wanted);
        }
        self.reports
            .iter_mut()
            .flat_map(|report| report.blank.drain(..))
            .for_each(|tile| map.remove_if_asleep(tile));
        self.visiting.len()
    }
}

impl Share<'_> {
    fn visit(&mut self, kernel: &Kernel, rims: &[Rim], neighbours: &[[TileId; 8]], span: Span) {
        let Report { outcomes, wake_flags, woken, wanted, blank } = self.report;
        let (tiles, cells, next_rims) = (self.tiles, &mut *self.cells, &mut *self.next_rims);
        outcomes.resize(tiles.len(), Outcome::default());
        kernel.visit(Visits { tiles, cells, next_rims, rims, neighbours, span, outcomes });

        let flags = wake_flags.as_flattened_mut();
        for (&tile, outcome) in tiles.iter().zip(outcomes) {
            // No branches here: which borders change is as good as random.
            let mut wake =
                |tile, should| flags[select_unpredictable(should, tile, ABSENT) as usize] = 1;
            wake(tile, outcome.changed);
            let mut absent = 0;
            for (direction, &neighbour) in neighbours[tile as usize].iter().enumerate() {
                wake(neighbour, outcome.changed_borders >> direction & 1 == 1);
                absent |= u8::from(neighbour == ABSENT) << direction;
            }
            if absent & outcome.changed_borders != 0 {
                wanted.push((tile, outcome.changed_borders));
            }
            if outcome.was_blank {
                blank.push(tile);
            }
        }
        flags[ABSENT as usize] = 0;
        let words = wake_flags.len();
        let mut collect = |word: usize| {
            woken.extend(
                Some((word, take_bits(&mut wake_flags[word]))).filter(|&(_, tiles)| tiles != 0),
            );
        };
        // Where most tiles are asleep, it is quicker to look only around those that were visited.
        if 9 * tiles.len() < words {
            let near =
                tiles.iter().flat_map(|tile| neighbours[*tile as usize].iter().chain([tile]));
            near.for_each(|&tile| collect(tile as usize / 64));
        } else {
            (0..words).for_each(collect);
        }
    }
}

/// Packs bytes of 0 or 1 into bits, and clears them.
fn take_bits(bytes: &mut [u8; 64]) -> u64 {
    let words = bytemuck::cast::<_, [[u8; 8]; 8]>(*bytes).map(u64::from_le_bytes);
    if words.iter().fold(0, |any, word| any | word) == 0 {
        return 0;
    }
    *bytes = [0; 64];
    words
        .iter()
        .rev()
        .fold(0, |bits, word| bits << 8 | word.wrapping_mul(0x0102_0408_1020_4080) >> 56)
}
