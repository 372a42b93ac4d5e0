//! Writes macrocell, with each distinct node once in each section. There is only one section unless
//! memory runs short.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};
use std::io::Write;

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::{
    DEFINITION_CONTINUED, DEFINITION_LINE, Id, LEAF_LEVEL, LEAF_SIDE, SECTION_LINE, transpose_bytes,
};
use crate::format::shared::notes::{Labels, pieces};
use crate::format::shared::stream::MACROCELL_MAGIC;
use crate::format::shared::{Format, Sink, WriteError};
use crate::memory;
use crate::pattern::Pattern;
use crate::pattern::block::{Block, set_bits};
use crate::pattern::quadtree::half_side;
use crate::pattern::square::Square;

/// The most memory that a node takes: in a writer's table that is growing, or with eight planes in a reader.
const BYTES_PER_NODE: u64 = 96;
/// A section may always have this many nodes, which take 2 MiB.
const SHORTEST_SECTION: u64 = (2 << 20) / BYTES_PER_NODE;

/// Each row of a leaf up to its last live cell, with its `$`, and the length of that.
static LEAF_ROWS: [([u8; LEAF_SIDE + 1], u8); 256] = {
    let mut rows = [([b'$'; LEAF_SIDE + 1], 1); 256];
    let mut cells = 1;
    while cells < rows.len() {
        let mut x = 0;
        while cells >> x != 0 {
            rows[cells].0[x] = if cells >> x & 1 == 1 { b'*' } else { b'.' };
            x += 1;
        }
        rows[cells].1 = x as u8 + 1;
        cells += 1;
    }
    rows
};

pub(in crate::format) fn write(pattern: &Pattern, text: &mut Sink<'_>) -> Result<(), WriteError> {
    let (rule, tree) = (pattern.rule(), pattern.tree());
    writeln!(text.pending, "{MACROCELL_MAGIC} (lidka {})\n#R {rule}", env!("CARGO_PKG_VERSION"))?;
    if !pattern.generation().is_zero() {
        writeln!(text.pending, "#G {}", pattern.generation())?;
    }
    Labels::LETTERS.write(pattern.notes(), &mut text.pending)?;
    for line in rule.definition().into_iter().flat_map(str::lines) {
        for (index, piece) in pieces(line).enumerate() {
            let label = if index == 0 { DEFINITION_LINE } else { DEFINITION_CONTINUED };
            writeln!(text.pending, "{label}{piece}")?;
        }
    }

    let Some(bounds) = tree.bounds() else { return Ok(()) };
    // Cells in our root's top row lie just outside a macrocell root of the same level.
    let level = tree.level() + u32::from(bounds.y == -half_side(tree.level()));
    let mut writer = Writer {
        pattern,
        section_start: 0,
        longest_section: None,
        text,
        has_word_leaves: rule.is_two_state_table(),
        count: 0,
        leaves: FxHashMap::default(),
        branches: vec![FxHashMap::default(); level as usize + 1],
        known: FxHashMap::default(),
    };
    writer.square(&tree.root_at(level), &Square::Empty, level)?;
    Ok(())
}

struct Writer<'a, 'b> {
    text: &'a mut Sink<'b>,
    pattern: &'a Pattern,
    section_start: Id,
    /// In nodes. Worked out only once it matters, since that takes a pass over the pattern.
    longest_section: Option<u64>,
    /// Golly reads 8x8 leaves only in its algorithms for two-state tables.
    has_word_leaves: bool,
    count: Id,
    /// The nodes written so far. Branches are kept by level, so that the busy levels stay in the cache.
    leaves: FxHashMap<u64, Id>,
    branches: Vec<FxHashMap<Children, Id>>,
    known: FxHashMap<(usize, usize), Id>,
}

/// A key that is hashed in two steps rather than as a slice.
#[derive(Clone, PartialEq, Eq)]
struct Children([Id; 4]);

impl Hash for Children {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [north, south]: [u64; 2] = bytemuck::cast(self.0);
        (north, south).hash(hasher);
    }
}

fn next_id(count: &mut Id) -> Result<Id, WriteError> {
    *count = count.checked_add(1).ok_or_else(|| Format::Macrocell.too_large("2^32 nodes"))?;
    Ok(*count)
}

/// The 64 leaves of a block, row by row.
type Leaves = [u64; LEAF_SIDE * LEAF_SIDE];

impl Writer<'_, '_> {
    /// The node for all but the first row of `square`, and under them the first row of `below`.
    fn square(&mut self, square: &Square, below: &Square, level: u32) -> Result<Id, WriteError> {
        let below = match below {
            Square::Leaf(block) if block.live_row(0) == 0 => &Square::Empty,
            _ => below,
        };
        let key = (square.address(), below.address());
        if key == (0, 0) {
            return Ok(0);
        } else if let Some(&id) = self.known.get(&key) {
            return Ok(id);
        }
        let id = if level == Block::LEVEL {
            self.end_section_if_full()?;
            self.block(square.block(), below.block())?
        } else {
            let [north_west, north_east, south_west, south_east] = square.quadrants();
            let [below_west, below_east, ..] = below.quadrants();
            let children = [
                self.square(north_west, south_west, level - 1)?,
                self.square(north_east, south_east, level - 1)?,
                self.square(south_west, below_west, level - 1)?,
                self.square(south_east, below_east, level - 1)?,
            ];
            self.branch(level, children)?
        };
        self.known.insert(key, id);
        Ok(id)
    }

    /// Forgets the small nodes if memory is short. That only makes the file longer, and a run that
    /// has filled its memory must still be saved.
    fn end_section_if_full(&mut self) -> Result<(), WriteError> {
        let length = u64::from(self.count - self.section_start);
        // A quarter of the cap is left for the program, and the pattern counts at 5/4 of its size
        // to allow for the tables of large nodes.
        let longest = || {
            let cap = self.text.memory.unwrap_or_else(memory::safe_share);
            (cap / 4 * 3).saturating_sub(self.pattern.memory() as u64 / 4 * 5) / BYTES_PER_NODE
        };
        if length > SHORTEST_SECTION && length > *self.longest_section.get_or_insert_with(longest) {
            self.leaves.clear();
            self.branches[..=Block::LEVEL as usize].iter_mut().for_each(FxHashMap::clear);
            self.section_start = self.count;
            writeln!(self.text.pending, "{SECTION_LINE}")?;
        }
        Ok(())
    }

    // Inlined, its planes would enlarge every frame of a deep recursion.
    #[inline(never)]
    fn block(&mut self, block: Option<&Block>, below: Option<&Block>) -> Result<Id, WriteError> {
        let count = [block, below].iter().flatten().map(|block| block.planes().len()).max();
        let leaves_in = |bit| {
            let [own, below] =
                [block, below].map(|block| block.map_or(&Block::BLANK, |block| block.plane(bit)));
            let mut words: Leaves = [below[0]; _];
            words[..Block::SIDE - 1].copy_from_slice(&own[1..]);
            for rows in words.as_chunks_mut().0 {
                *rows = transpose_bytes(*rows);
            }
            words
        };
        let planes: &[Leaves] = match count {
            Some(count @ 2..) => &(0..count).map(leaves_in).collect::<Vec<_>>(),
            _ => &[leaves_in(0)],
        };

        // Level by level, visiting only the squares that a mask shows to be occupied.
        let mut occupied = planes.iter().fold(0, |occupied, leaves| {
            occupied | leaves.iter().rfold(0, |mask, &cells| mask << 1 | u64::from(cells != 0))
        });
        let mut ids = [0; LEAF_SIDE * LEAF_SIDE];
        for index in set_bits(occupied) {
            ids[index] = match self.has_word_leaves {
                true => self.leaf(planes[0][index])?,
                false => self.states(planes, index, 0, LEAF_LEVEL)?,
            };
        }
        for (level, corners) in (LEAF_LEVEL + 1..).zip([0x0055_0055_0055_0055, 0x11_0000_0011, 1]) {
            let (east, south) = (1 << (level - 1 - LEAF_LEVEL), 1 << (level - 1));
            occupied |= occupied >> east;
            occupied = (occupied | occupied >> south) & corners;
            for index in set_bits(occupied) {
                let children = [0, east, south, south + east].map(|step| ids[index + step]);
                ids[index] = self.branch(level, children)?;
            }
        }
        Ok(ids[0])
    }

    /// The node for a square that starts at bit `corner` of a leaf, or at level 0 the cell's state.
    fn states(
        &mut self,
        planes: &[Leaves],
        leaf: usize,
        corner: usize,
        level: u32,
    ) -> Result<Id, WriteError> {
        if level == 0 {
            let bits = planes.iter().rev().map(|leaves| (leaves[leaf] >> corner & 1) as Id);
            return Ok(bits.fold(0, |state, bit| state << 1 | bit));
        }
        let (east, south) = (1 << (level - 1), LEAF_SIDE << (level - 1));
        let mut children = [0; 4];
        for (child, step) in children.iter_mut().zip([0, east, south, south + east]) {
            *child = self.states(planes, leaf, corner + step, level - 1)?;
        }
        self.branch(level, children)
    }

    fn leaf(&mut self, cells: u64) -> Result<Id, WriteError> {
        let entry = match self.leaves.entry(cells) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(entry) => entry,
        };
        for &row in &cells.to_le_bytes()[..=cells.ilog2() as usize / LEAF_SIDE] {
            let (symbols, length) = &LEAF_ROWS[usize::from(row)];
            let end = self.text.pending.len() + usize::from(*length);
            self.text.pending.extend_from_slice(symbols);
            self.text.pending.truncate(end);
        }
        self.text.end_line()?;
        Ok(*entry.insert(next_id(&mut self.count)?))
    }

    fn branch(&mut self, level: u32, children: [Id; 4]) -> Result<Id, WriteError> {
        if children == [0; 4] {
            return Ok(0);
        }
        let entry = match self.branches[level as usize].entry(Children(children)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(entry) => entry,
        };
        self.text.number(level);
        for child in children {
            self.text.pending.push(b' ');
            self.text.number(child);
        }
        self.text.end_line()?;
        Ok(*entry.insert(next_id(&mut self.count)?))
    }
}
