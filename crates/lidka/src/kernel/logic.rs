//! Outer-totalistic rules as circuits of adders.
//!
//! Three cells in a line are summed once, and the sum serves the three neighbourhoods that contain
//! it. Cells are worked out two at a time, so that the sum of the two lines they share is found
//! once too. The lines may be rows or columns, since the count is the same either way.

use super::vector::Bits;
use crate::rule::TruthTable;

/// Three adjacent cells in each bit position, with their two-bit sum.
#[derive(Clone, Copy)]
pub(crate) struct Line<V> {
    pub cells: [V; 3],
    pub low: V,
    pub high: V,
}

impl<V: Bits> Line<V> {
    #[inline(always)]
    pub fn new(before: V, centre: V, after: V) -> Self {
        let (low, high) = V::add(before, after, centre);
        Self { cells: [before, centre, after], low, high }
    }
}

/// A two-state rule on vectors.
pub(crate) trait Logic<V> {
    /// The next states of the centres of the middle two lines, from an even or odd generation.
    fn next_pair(&mut self, lines: [Line<V>; 4], odd: bool) -> [V; 2];
}

/// The three-bit sum of two lines.
#[inline(always)]
fn add_lines<V: Bits>(a: Line<V>, b: Line<V>) -> [V; 3] {
    let (twos, fours) = V::add(a.low.and(b.low), a.high, b.high);
    [a.low.xor(b.low), twos, fours]
}

/// B3/S23, in eight three-input gates a cell, or nineteen of two inputs.
#[derive(Clone, Copy)]
pub(crate) struct Life;

impl<V: Bits> Logic<V> for Life {
    #[inline(always)]
    fn next_pair(&mut self, [a, b, c, d]: [Line<V>; 4], _odd: bool) -> [V; 2] {
        if V::HAS_TERNARY {
            let shared = add_lines(b, c);
            [life_from_sums(a, shared, b.cells[1]), life_from_sums(d, shared, c.cells[1])]
        } else {
            [life_from_neighbours(a, b, c), life_from_neighbours(b, c, d)]
        }
    }
}

/// Whether the nine cells total three, or four with a live centre. The tables come from an
/// exhaustive search of four-gate circuits and mean nothing one by one.
#[inline(always)]
fn life_from_sums<V: Bits>(outer: Line<V>, [ones, twos, fours]: [V; 3], centre: V) -> V {
    let first = V::ternary::<0xda>(outer.low, centre, ones);
    let second = V::ternary::<0x84>(outer.high, centre, twos);
    let third = V::ternary::<0x94>(outer.high, twos, fours);
    V::ternary::<0x42>(third, first, second)
}

/// The eight neighbours total two or three when just one of the four twos is set.
#[inline(always)]
fn life_from_neighbours<V: Bits>(before: Line<V>, middle: Line<V>, after: Line<V>) -> V {
    let [left, centre, right] = middle.cells;
    let (ones, carry) = V::add(before.low, after.low, left.xor(right));
    let beside = left.and(right);
    let odd_twos = before.high.xor(after.high).xor(beside.xor(carry));
    let in_one_pair = before.high.or(after.high).xor(beside.or(carry));
    odd_twos.and(in_one_pair).and(ones.or(centre))
}

/// Any rule that depends only on the centre and the number of its eight neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Totalistic {
    /// By odd generation and total of the nine cells: 1 if a dead centre is born, plus 2 if a live
    /// one survives.
    fates: [[u8; 10]; 2],
}

impl Totalistic {
    /// The rule with these steps from even and odd generations, if they are both totalistic.
    pub fn new(tables: &[TruthTable; 2]) -> Option<Self> {
        let case = |index: usize| {
            (index.count_ones() as usize, if index & TruthTable::CENTRE == 0 { 1 } else { 2 })
        };
        let mut fates = [[0; 10]; 2];
        for (table, fates) in tables.iter().zip(&mut fates) {
            (0..TruthTable::SIZE)
                .filter(|&index| table.get(index))
                .map(case)
                .for_each(|(total, fate)| fates[total] |= fate);
            if (0..TruthTable::SIZE)
                .filter(|&index| !table.get(index))
                .map(case)
                .any(|(total, fate)| fates[total] & fate != 0)
            {
                return None;
            }
        }
        Some(Self { fates })
    }

    pub fn is_life(&self) -> bool {
        self.fates == [[0, 0, 0, 3, 2, 0, 0, 0, 0, 0]; 2]
    }

    /// Selects among the fates by the bits of the total.
    #[inline(always)]
    fn next<V: Bits>(&self, outer: Line<V>, shared: [V; 3], centre: V, odd: bool) -> V {
        let ones = outer.low.xor(shared[0]);
        let (twos, carry) = V::add(outer.low.and(shared[0]), outer.high, shared[1]);
        // There are only four fates, and loading one leaves the logic units free.
        let outcomes =
            [V::splat(0), V::splat(u64::MAX).and_not(centre), centre, V::splat(u64::MAX)];
        let mut at = [centre; 10];
        for (outcome, fate) in at.iter_mut().zip(self.fates[usize::from(odd)]) {
            *outcome = outcomes[usize::from(fate % 4)];
        }
        let below_four = twos.select(ones.select(at[3], at[2]), ones.and(at[1]));
        let below_eight = twos.select(ones.select(at[7], at[6]), ones.select(at[5], at[4]));
        let from_eight = ones.select(at[9], at[8]);
        carry.select(
            shared[2].select(from_eight, below_eight),
            shared[2].select(below_eight, below_four),
        )
    }
}

impl<V: Bits> Logic<V> for &Totalistic {
    #[inline(always)]
    fn next_pair(&mut self, [a, b, c, d]: [Line<V>; 4], odd: bool) -> [V; 2] {
        let shared = add_lines(b, c);
        [self.next(a, shared, b.cells[1], odd), self.next(d, shared, c.cells[1], odd)]
    }
}
