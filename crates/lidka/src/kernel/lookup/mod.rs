//! Rules as byte look-ups in registers, on x86-64. Each type here exists only if the processor can
//! run it, and stands in for portable code that gives the same answers.

#![allow(unsafe_code)]

mod avx2;
mod vbmi;

pub(super) use self::vbmi::TreeLookup;
use super::planes::AfterEach;
use super::vector::Cpu;
use super::window::{Span, Window};
use crate::rule::TruthTable;

/// A byte for every two rows of three cells, the upper in the low bits. A third row picks one of its
/// bits. The first table is for when that row is above the pair, and the second for when it is below.
type PairTables = [[u8; 64]; 2];

/// Any two-state rule, several times as fast as its circuit.
pub(super) enum TableLookup {
    Vbmi(vbmi::TableLookup),
    Avx2(avx2::TableLookup),
}

impl TableLookup {
    /// Takes the tables for even and odd generations.
    pub fn new(tables: &[TruthTable; 2], cpu: Cpu) -> Option<Self> {
        let tables = tables.each_ref().map(pair_tables);
        (vbmi::TableLookup::new(tables, cpu).map(Self::Vbmi))
            .or_else(|| avx2::TableLookup::new(tables, cpu).map(Self::Avx2))
    }

    pub fn advance(&self, window: &mut Window, span: Span, after_each: Option<AfterEach>) {
        // SAFETY: each type's `new` found the instructions that it needs.
        unsafe {
            match self {
                Self::Vbmi(lookup) => lookup.advance(window, span, after_each),
                Self::Avx2(lookup) => lookup.advance(window, span, after_each),
            }
        }
    }
}

fn pair_tables(table: &TruthTable) -> PairTables {
    // A row's bits have the west cell lowest, and a table's index has it highest.
    let index = |rows: [usize; 3]| {
        let reversed = rows.map(|cells| usize::from((cells as u8).reverse_bits() >> 5));
        reversed.iter().fold(0, |index, cells| index << 3 | cells)
    };
    let bytes = |arrange: fn(usize, usize, usize) -> [usize; 3]| {
        let lives = |pair, third| u8::from(table.get(index(arrange(pair % 8, pair / 8, third))));
        std::array::from_fn(|pair| (0..8).map(|third| lives(pair, third) << third).sum())
    };
    [
        bytes(|upper, lower, third| [third, upper, lower]),
        bytes(|upper, lower, third| [upper, lower, third]),
    ]
}
