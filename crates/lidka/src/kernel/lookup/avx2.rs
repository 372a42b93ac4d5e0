//! Look-ups of 32 bytes at once, in tables of 16, with AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut, cast_slice, pod_read_unaligned};

use super::PairTables;
use crate::kernel::planes::AfterEach;
use crate::kernel::vector::{Cpu, CpuLevel};
use crate::kernel::window::{Span, Window, words_mut};

/// A table of 64 bytes. A negative index finds 0, so each quarter is kept as its difference from the
/// one before, and the four that are found add up to the answer.
type Quarters = [__m256i; 4];

/// The words at which a window's vectors start, after the rows above the first and before those below
/// the last. A row beyond the window's edge may be anything.
const STARTS: [usize; 10] = [55, 0, 8, 16, 24, 32, 40, 48, 56, 1];

/// Each byte of a row stands for its eight cells in turn.
pub(in crate::kernel) struct TableLookup {
    /// By odd generation.
    tables: [[Quarters; 2]; 2],
}

impl TableLookup {
    pub fn new(tables: [PairTables; 2], cpu: Cpu) -> Option<Self> {
        let quarters = |table: [u8; 64]| {
            let [a, b, c, d]: [u128; 4] = cast(table);
            [a, a ^ b, b ^ c, c ^ d].map(|quarter| cast([quarter; 2]))
        };
        (cpu.level() == CpuLevel::Avx2)
            .then(|| Self { tables: tables.map(|pair| pair.map(quarters)) })
    }

    #[target_feature(enable = "avx2")]
    pub fn advance(&self, window: &mut Window, span: Span, mut after_each: Option<AfterEach>) {
        for generation in 0..span.generations {
            let tables = &self.tables[usize::from(span.is_odd_after(generation))];
            let words = *words_mut(window);
            for half in 0..2 {
                let rows = |index: usize| -> __m256i {
                    pod_read_unaligned(cast_slice(&words[STARTS[index] + 4 * half..][..4]))
                };
                let any = (1..10).fold(rows(0), |any, index| _mm256_or_si256(any, rows(index)));
                if _mm256_testz_si256(any, any) == 1 {
                    continue;
                }
                let next: &mut [[__m256i; 2]; 8] = cast_mut(window);
                for y in (0..8).step_by(2) {
                    [next[y][half], next[y + 1][half]] =
                        next_pair(tables, [rows(y), rows(y + 1), rows(y + 2), rows(y + 3)]);
                }
            }
            if let Some(after_each) = &mut after_each {
                after_each(window);
            }
        }
    }
}

/// The next generation of the middle two of four rows.
#[inline]
#[target_feature(enable = "avx2")]
fn next_pair([third_above, third_below]: &[Quarters; 2], rows: [__m256i; 4]) -> [__m256i; 2] {
    let single_bits = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
    let [mut above, mut upper, mut lower, mut below] = rows;
    let [mut first, mut second] = [_mm256_setzero_si256(); 2];
    let three = |row| _mm256_and_si256(row, _mm256_set1_epi8(7));
    for _ in 0..8 {
        let pair = _mm256_or_si256(three(upper), _mm256_slli_epi16::<3>(three(lower)));
        let with_next_cell = |cells, table: &Quarters, third| {
            let found = (0..4).fold(_mm256_setzero_si256(), |found, quarter| {
                let index = _mm256_sub_epi8(pair, _mm256_set1_epi8(16 * quarter as i8));
                _mm256_xor_si256(found, _mm256_shuffle_epi8(table[quarter], index))
            });
            let bit = _mm256_shuffle_epi8(single_bits, three(third));
            // The mean shifts each byte down, and brings the new cell in at the top.
            _mm256_avg_epu8(cells, _mm256_cmpeq_epi8(_mm256_and_si256(found, bit), bit))
        };
        first = with_next_cell(first, third_above, above);
        second = with_next_cell(second, third_below, below);
        for row in [&mut above, &mut upper, &mut lower, &mut below] {
            *row = _mm256_srli_epi64::<1>(*row);
        }
    }
    // Each cell was found in the column of its western neighbour.
    [_mm256_slli_epi64::<1>(first), _mm256_slli_epi64::<1>(second)]
}
