//! Look-ups of 64 bytes at once, with AVX-512 VBMI.

use std::arch::x86_64::*;

use super::PairTables;
use crate::kernel::planes::AfterEach;
use crate::kernel::vector::{Cpu, CpuLevel};
use crate::kernel::window::{Span, Window, words_mut};

fn is_available(cpu: Cpu) -> bool {
    cpu.level() == CpuLevel::Avx512 && is_x86_feature_detected!("avx512vbmi")
}

fn from_bytes(byte: impl FnMut(usize) -> u8) -> __m512i {
    bytemuck::cast::<[u8; 64], _>(std::array::from_fn(byte))
}

/// Each cell of a row becomes a byte that holds it and its two neighbours.
pub(in crate::kernel) struct TableLookup {
    /// By odd generation.
    tables: [[__m512i; 2]; 2],
    /// For each cell, the column where its byte begins.
    from_west_neighbour: __m512i,
}

impl TableLookup {
    pub fn new(tables: [PairTables; 2], cpu: Cpu) -> Option<Self> {
        is_available(cpu).then(|| Self {
            tables: bytemuck::cast(tables),
            from_west_neighbour: from_bytes(|x| (x as u8).wrapping_sub(1)),
        })
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vbmi,bmi2")]
    pub fn advance(&self, window: &mut Window, span: Span, mut after_each: Option<AfterEach>) {
        /// Which of a window's words holds each row.
        const WORD: [u8; 128] = {
            let (mut words, mut y) = ([0; 128], 0);
            while y < 64 {
                words[y] = (y % 8 * 8 + y / 8) as u8;
                y += 1;
            }
            words
        };
        let word = |y: usize| usize::from(WORD[y]) % 64;
        let single_bits = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
        let spread = |row: u64| {
            _mm512_multishift_epi64_epi8(self.from_west_neighbour, _mm512_set1_epi64(row as i64))
        };
        let (top, bottom) = occupied_rows(window);
        for generation in 0..span.generations {
            let [third_above, third_below] =
                self.tables[usize::from(span.is_odd_after(generation))];
            // Leave out the rows that are spoiled, and those that life cannot have reached.
            let ring = (generation as usize + 1).min(32);
            let (first, end) = (top.saturating_sub(ring).max(ring), (bottom + ring).min(64 - ring));
            let rows = words_mut(window);
            let (mut above, mut upper) = (spread(rows[word(first - 1)]), spread(rows[word(first)]));
            let mut y = first;
            while y < end {
                let (lower, below) = (spread(rows[word(y + 1)]), spread(rows[word(y + 2)]));
                let pair = _mm512_ternarylogic_epi64::<0xca>(
                    _mm512_set1_epi8(7),
                    upper,
                    _mm512_slli_epi16::<3>(lower),
                );
                let next = |table, third| {
                    _mm512_test_epi8_mask(
                        _mm512_permutexvar_epi8(pair, table),
                        _mm512_permutexvar_epi8(third, single_bits),
                    )
                };
                rows[word(y)] = next(third_above, above);
                rows[word(y + 1)] = next(third_below, below);
                (above, upper, y) = (lower, below, y + 2);
            }
            if let Some(after_each) = &mut after_each {
                after_each(window);
            }
        }
    }
}

/// The first row with a live cell, and the one past the last.
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vbmi,bmi2")]
fn occupied_rows(window: &Window) -> (usize, usize) {
    let mut rows = 0;
    for (index, lanes) in window.iter().enumerate() {
        let lanes: __m512i = bytemuck::cast(*lanes);
        rows |=
            _pdep_u64(_mm512_test_epi64_mask(lanes, lanes).into(), 0x0101_0101_0101_0101 << index);
    }
    ((rows.trailing_zeros() as usize).min(64), 64 - rows.leading_zeros() as usize)
}

/// A small decision tree. Each level is a few tables of 128 bytes, of which a cell's node picks one.
///
/// A node is a byte. The bits of the mask `in_table` join with a state to index a table, and the
/// others name the table.
pub(in crate::kernel) struct TreeLookup {
    levels: Vec<Level>,
    in_table: u8,
}

struct Level {
    place: usize,
    /// The halves of each table, and its name in every byte.
    tables: Vec<[__m512i; 3]>,
}

impl TreeLookup {
    /// With more tables than this, looking cells up one by one is as fast.
    const MOST_TABLES: usize = 256;

    /// Takes each level's place and entries. An entry is the rank of a node on the next level or,
    /// on the last, a state.
    pub fn new(levels: &[(u8, Vec<u32>)], states: usize, cpu: Cpu) -> Option<Self> {
        let state_bits = states.next_power_of_two().ilog2();
        let nodes_per_table = 128 >> state_bits;
        let tables = |entries: &[u32]| entries.len().div_ceil(states * nodes_per_table);
        let is_small = nodes_per_table > 0
            && levels.iter().all(|(_, entries)| entries.len() <= 256 * states)
            && levels.iter().map(|(_, entries)| tables(entries)).sum::<usize>()
                <= Self::MOST_TABLES;
        let node = |rank: usize| (rank as u8).rotate_left(state_bits);
        let level = |(depth, (place, entries)): (usize, &(u8, Vec<u32>))| {
            let table = |(number, entries): (usize, &[u32])| {
                let byte = |index: usize| {
                    let (rank, state) = (index >> state_bits, index % (1 << state_bits));
                    let entry = entries.get(rank * states + state).map_or(0, |&entry| entry as u8);
                    if depth + 1 == levels.len() { entry } else { node(entry.into()) }
                };
                let name = from_bytes(|_| node(number * nodes_per_table));
                [from_bytes(byte), from_bytes(|index| byte(index + 64)), name]
            };
            let tables = entries.chunks(states * nodes_per_table).enumerate().map(table).collect();
            Level { place: usize::from(*place), tables }
        };
        (is_small && is_available(cpu)).then(|| Self {
            levels: levels.iter().enumerate().map(level).collect(),
            in_table: node(nodes_per_table - 1),
        })
    }

    /// The next states of 64 cells in a row. `cells` begins at the first one's NW neighbour.
    pub fn next_states(&self, cells: &[u8], stride: usize) -> [u8; 64] {
        // SAFETY: `new` found these instructions.
        unsafe { self.next_states_with_vbmi(cells, stride) }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    fn next_states_with_vbmi(&self, cells: &[u8], stride: usize) -> [u8; 64] {
        let (in_table, mut nodes) = (_mm512_set1_epi8(self.in_table as i8), _mm512_setzero_si512());
        for Level { place, tables } in &self.levels {
            let states =
                bytemuck::pod_read_unaligned(&cells[place / 3 * stride + place % 3..][..64]);
            let index = _mm512_ternarylogic_epi64::<0xca>(in_table, nodes, states);
            let names = _mm512_andnot_si512(in_table, nodes);
            nodes = _mm512_setzero_si512();
            for &[low, high, name] in tables {
                let is_here = _mm512_cmpeq_epi8_mask(names, name);
                nodes = _mm512_mask_mov_epi8(
                    nodes,
                    is_here,
                    _mm512_permutex2var_epi8(low, index, high),
                );
            }
        }
        bytemuck::cast(nodes)
    }
}
