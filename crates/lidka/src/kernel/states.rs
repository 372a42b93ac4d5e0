//! Multi-state rules on a window's bit planes.

use super::logic::Logic;
use super::vector::Vector;
use super::window::{Span, Window, row, row_mut, step};
use crate::pattern::block::set_bits;
use crate::rule::Rule;

/// How the other planes follow from the two-state rule on the live cells.
#[derive(Clone, Copy)]
pub(super) enum Marks {
    None,
    /// Generations, with this many states: only state 1 is alive, and the others count up.
    Decay(u16),
    /// History on states 0 to 5.
    Trails,
}

#[inline(always)]
pub(super) fn advance<V: Vector>(
    logic: &mut impl Logic<V>,
    planes: &mut [[V; 8]],
    marks: Marks,
    span: Span,
) {
    for generation in 0..span.generations {
        let mut alive = planes[0];
        if let Marks::Decay(_) = marks {
            for plane in &planes[1..] {
                for index in 0..8 {
                    alive[index] = alive[index].and_not(plane[index]);
                }
            }
        }
        let lives = step(logic, &alive, span.is_odd_after(generation));
        match marks {
            Marks::None => planes[0] = lives,
            Marks::Decay(states) => decay(planes, &lives, states),
            Marks::Trails => leave_trails(planes, &lives),
        }
    }
}

#[inline(always)]
fn decay<V: Vector>(planes: &mut [[V; 8]], lives: &[V; 8], states: u16) {
    let [mut dying, mut short_of_last] = [[V::splat(0); 8]; 2];
    for (bit, plane) in planes.iter().enumerate() {
        let in_last_state = V::splat(u64::from((states - 1) >> bit & 1).wrapping_neg());
        let means_dying = V::splat(u64::from(bit > 0).wrapping_neg());
        for index in 0..8 {
            dying[index] = dying[index].or(plane[index].and(means_dying));
            short_of_last[index] = short_of_last[index].or(plane[index].xor(in_last_state));
        }
    }
    let mut carry = dying;
    for index in 0..8 {
        let (lowest, lives) = (planes[0][index], lives[index].and_not(dying[index]));
        let counts_up = dying[index].or(lowest.and_not(lives));
        planes[0][index] = lowest.xor(counts_up).and(short_of_last[index]).or(lives);
        carry[index] = lowest.and(counts_up);
    }
    for plane in &mut planes[1..] {
        for index in 0..8 {
            (plane[index], carry[index]) = (
                plane[index].xor(carry[index]).and(short_of_last[index]),
                plane[index].and(carry[index]),
            );
        }
    }
}

/// Whether every cell is in states 0 to 5, where History and Super need only a few gates.
#[inline(always)]
pub(super) fn has_only_trails<V: Vector>(planes: &[[V; 8]]) -> bool {
    let mut special = V::splat(0);
    for index in 0..8 {
        special = special.or(planes[1][index].and(planes[2][index]));
        for plane in &planes[3..] {
            special = special.or(plane[index]);
        }
    }
    !special.any()
}

/// Death takes 1 to 2, and 3 or 5 to 4; birth takes 4 to 3, and 0 or 2 to 1.
#[inline(always)]
fn leave_trails<V: Vector>(planes: &mut [[V; 8]], lives: &[V; 8]) {
    let [alive, twos, fours, ..] = planes else { unreachable!("History has three planes") };
    for index in 0..8 {
        let (dies, is_born) =
            (alive[index].and_not(lives[index]), lives[index].and_not(alive[index]));
        let marked = twos[index].or(fours[index]);
        twos[index] =
            is_born.select(fours[index], twos[index].and_not(dies)).or(dies.and_not(marked));
        fours[index] = dies.select(marked, fours[index].and_not(is_born));
    }
    *alive = *lives;
}

/// Any rule, one cell at a time, looking only where something changed in the last generation.
pub(super) fn advance_cell_by_cell(rule: &Rule, planes: &mut [Window], span: Span) {
    let mut cells = [[0_u8; 64]; 64];
    let mut changed = [0_u64; 64];
    for (bit, plane) in planes.iter().enumerate() {
        for y in 0..64 {
            changed[y] |= row(plane, y);
            set_bits(row(plane, y)).for_each(|x| cells[y][x] |= 1 << bit);
        }
    }
    for generation in 0..span.generations {
        let (before, changed_before) = (cells, std::mem::replace(&mut changed, [0; 64]));
        let spoiled = generation as usize + 1;
        let columns = u64::MAX << spoiled & u64::MAX >> spoiled;
        for y in spoiled..64 - spoiled {
            let near = changed_before[y - 1] | changed_before[y] | changed_before[y + 1];
            for x in set_bits((near << 1 | near | near >> 1) & columns) {
                let around =
                    std::array::from_fn(|place| before[y + place / 3 - 1][x + place % 3 - 1]);
                cells[y][x] = rule.next_state(around, span.is_odd_after(generation));
                changed[y] |= u64::from(cells[y][x] != before[y][x]) << x;
            }
            for x in set_bits(changed[y]) {
                set_bits((cells[y][x] ^ before[y][x]).into())
                    .for_each(|bit| *row_mut(&mut planes[bit], y) ^= 1 << x);
            }
        }
    }
}
