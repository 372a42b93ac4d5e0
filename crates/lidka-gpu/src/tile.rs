//! The piece of a board that one workgroup holds in its registers.
//!
//! A tile is a stack of strips, one for each lane. A row of a strip is a few words, with the columns
//! dealt out across them like cards: bit `j` of word `i` is column `j * words + i`. West and east
//! neighbours are then the adjacent words, and only the two words at a row's ends need a shift.
//!
//! Nothing enters a tile during a pass, so each generation spoils one more ring of its cells. A pass
//! is as many generations as a strip has rows. The halo that it spoils is then the first and the
//! last strip, and a few bits at both ends of every word; the core inside is kept.

use lidka::gpu::RuleGates;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// The words in a row: a multiple of four, since memory is moved four words at a time.
    pub words: u32,
    /// The rows in a strip: an even multiple of `words`, or equal to it.
    pub rows: u32,
    /// The strips, and so the invocations in a workgroup.
    pub lanes: u32,
}

impl Tile {
    /// 256x512 cells, in 128 of a lane's registers. A pass is long enough to hide the time that
    /// memory takes.
    pub const LARGE: Self = Self { words: 8, rows: 16, lanes: 32 };
    /// 128x256 cells, in 32 of a lane's registers. It keeps the same share of its cells.
    pub const SMALL: Self = Self { words: 4, rows: 8, lanes: 32 };

    /// The most generations in a pass.
    pub fn depth(self) -> u32 {
        self.rows
    }

    /// The bits at each end of a word that a pass spoils.
    pub fn halo_bits(self) -> u32 {
        self.depth() / self.words
    }

    /// The width and height of the core.
    pub fn core(self) -> [u32; 2] {
        [(u32::BITS - 2 * self.halo_bits()) * self.words, (self.lanes - 2) * self.rows]
    }

    pub fn words_per_lane(self) -> u32 {
        self.words * self.rows
    }

    /// What a tile takes in memory: every strip but the two of the halo.
    pub fn stored_bytes(self) -> u64 {
        u64::from(4 * self.words_per_lane() * (self.lanes - 2))
    }

    /// The gates and shifts that one lane does in a generation: an even or an odd one, whichever
    /// takes more.
    pub fn operations_per_lane(self, gates: &RuleGates) -> u32 {
        let [even, odd] = gates.next_pair.each_ref().map(|list| list.gates.len());
        let per_pair = (2 * gates.sum.gates.len() + even.max(odd)) as u32;
        self.words_per_lane() / 2 * per_pair + 2 * self.rows
    }
}
