//! All 26 states of Super on five bit planes. History is its first seven.
//!
//! Besides whether the two-state rule has it live, a cell's next state depends on which states lie
//! beside it. That is worked out only for the few states that a window holds.

use super::vector::Cpu;
use super::window::Words;
use crate::pattern::block::set_bits;
use crate::rule::Neighbourhood;

const STATES: usize = 26;
const PLANES: usize = 5;
const BOUNDARY: usize = crate::rule::BOUNDARY as usize;
/// The live states that leave no trail and pass themselves on.
const LABELS: [usize; 7] = [13, 15, 17, 19, 21, 23, 25];

/// The states that affect their neighbours, a bit each: the live ones, the boundary, and four markers.
const AFFECT_NEIGHBOURS: u64 = 0x2aa_aaaa | 1 << BOUNDARY | 1 << 14 | 1 << 18 | 1 << 20 | 1 << 22;

/// The states that may turn up where this one is present, a bit each. State 1 always may.
fn states_arising_from(state: usize) -> u64 {
    match state {
        4 | 5 => 1 << 3,
        7 | 8 => 1 << 7 | 1 << 13,
        16 => 1 << 14,
        18 | 20 | 22 | 24 => 1 << 18,
        15.. => 1 << 13,
        _ => 0,
    }
}

pub(super) struct Labels {
    /// A bit for each state that matters to its neighbours and may occur in the window.
    watched: u64,
    /// By state: the cells that are in it or beside one that is.
    near: [Words; STATES],
    /// All ones or all zeros: whether the cells to the NW and SE, and to the NE and SW, are neighbours.
    diagonals: [u64; 2],
}

impl Labels {
    #[inline(always)]
    pub fn new(cpu: Cpu, planes: &[Words], neighbourhood: Neighbourhood) -> Self {
        let present = cpu.vectorised(
            #[inline(always)]
            || {
                let mut present = 0_u64;
                for state in 3..STATES.min(1 << planes.len()) {
                    let mut any = 0;
                    for cells in cells_in(planes, state) {
                        any |= cells;
                    }
                    present |= u64::from(any != 0) << state;
                }
                present
            },
        );
        let expected =
            set_bits(present).fold(present | 1 << 1, |all, state| all | states_arising_from(state));
        Self {
            watched: expected & AFFECT_NEIGHBOURS,
            near: [[0; 64]; STATES],
            diagonals: [0, 2].map(|place| u64::from(neighbourhood.includes(place)).wrapping_neg()),
        }
    }

    /// One generation, given where the two-state rule has life. Boundaries may kill some of it.
    #[inline(always)]
    pub fn step(&mut self, planes: &mut [Words], lives: &mut Words) {
        for state in set_bits(self.watched) {
            spread(&cells_in(planes, state), self.diagonals, &mut self.near[state]);
        }
        let mut all = [[0; 64]; PLANES];
        all[..planes.len()].copy_from_slice(planes);
        for word in 0..64 {
            let state = [all[0][word], all[1][word], all[2][word], all[3][word], all[4][word]];
            let next = next_states(state, lives[word], &self.near, word);
            for bit in 0..PLANES {
                all[bit][word] = next[bit];
            }
        }
        planes.copy_from_slice(&all[..planes.len()]);
        *lives = all[0];
    }
}

#[inline(always)]
fn cells_in(planes: &[Words], state: usize) -> Words {
    let mut cells = [u64::from(state >> planes.len() == 0).wrapping_neg(); 64];
    for (bit, plane) in planes.iter().enumerate() {
        let flip = (!state as u64 >> bit & 1).wrapping_neg();
        for word in 0..64 {
            cells[word] &= plane[word] ^ flip;
        }
    }
    cells
}

/// Finds the cells that are among `cells` or beside one.
#[inline(always)]
fn spread(cells: &Words, [falling, rising]: [u64; 2], near: &mut Words) {
    // The row above is eight words back, and the row below eight on, except from lane to lane.
    let mut rows = [0; 80];
    rows[..8].copy_from_slice(&cells[55..63]);
    rows[8..72].copy_from_slice(cells);
    rows[72..].copy_from_slice(&cells[1..9]);
    for word in 0..64 {
        let (above, level, below) = (rows[word], rows[word + 8], rows[word + 16]);
        let from_west = above & falling | level | below & rising;
        let from_east = above & rising | level | below & falling;
        near[word] = from_west << 1 | above | level | below | from_east >> 1;
    }
}

/// The rule itself, for the 64 cells of one word.
#[inline(always)]
fn next_states(
    state: [u64; PLANES],
    lives: u64,
    near: &[Words; STATES],
    word: usize,
) -> [u64; PLANES] {
    macro_rules! near {
        ($($state:expr),+) => { $(near[$state][word])|+ };
    }
    macro_rules! is {
        ($($number:expr),+) => { $(is_in(state, $number))|+ };
    }
    let (alive, from_13) = (state[0], state[4] | state[3] & state[2] & (state[1] | state[0]));
    let erased = near!(BOUNDARY) & (is!(7, 8) | from_13);
    let lives = lives & !(near!(BOUNDARY) & alive | erased | is!(BOUNDARY));
    let (dies, born, idle) = (alive & !lives & !erased, lives & !alive, !(alive | lives | erased));

    let (mut one_label, mut two_labels) = (0, 0);
    for label in LABELS {
        (one_label, two_labels) = (one_label | near!(label), two_labels | one_label & near!(label));
    }
    let touched = near!(1, 3, 5, 7, 9, 11, 14) | one_label;
    // A birth takes after its parents, unless the cell holds a mark or a parent is plain.
    let inherits = born & !is!(4, 8) & !near!(1, 5);
    let lone_trail = inherits & !(one_label | near!(3)) & (near!(9) ^ near!(11));
    let labelled = inherits & !near!(9, 11);
    let lone_label = labelled & one_label & !(two_labels | near!(7));
    let mixed = labelled & !(lone_label | near!(3)) & (one_label | near!(7));

    // Later lines override earlier ones.
    let mut next = state;
    set(&mut next, erased | dies | idle & is!(14), 0);
    set(&mut next, dies & is!(1), 2);
    set(&mut next, dies & is!(3, 5), 4);
    for trail in [7, 9, 11] {
        set(&mut next, dies & is!(trail), trail + 1);
    }
    set(&mut next, born, 1);
    set(&mut next, born & is!(4), 3);
    set(&mut next, born & is!(8), 7);
    set(&mut next, lone_trail & near!(9), 9);
    set(&mut next, lone_trail & near!(11), 11);
    set(&mut next, mixed, 13);
    for label in LABELS {
        set(&mut next, lone_label & near!(label), label);
    }
    set(&mut next, idle & is!(16) & touched, 14);
    set(&mut next, idle & is!(18) & near!(22), 22);
    set(&mut next, idle & (is!(20) & near!(18) | is!(24) & (touched | near!(18))), 18);
    set(&mut next, idle & is!(22) & near!(20), 20);
    next
}

#[inline(always)]
fn is_in(planes: [u64; PLANES], state: usize) -> u64 {
    let mut cells = u64::MAX;
    for (bit, plane) in planes.into_iter().enumerate() {
        cells &= if state >> bit & 1 == 1 { plane } else { !plane };
    }
    cells
}

#[inline(always)]
fn set(planes: &mut [u64; PLANES], cells: u64, state: usize) {
    for (bit, plane) in planes.iter_mut().enumerate() {
        *plane = if state >> bit & 1 == 1 { *plane | cells } else { *plane & !cells };
    }
}
