//! Macrocell: a quadtree as a numbered list of nodes, children first, with the root last.
//!
//! Its root is centred one row below ours, so no square of one tree is a square of the other.
//! Reading and writing both move the cells as they go, by pairing each square with the one beside
//! it vertically, and so build no tree but the one that they need.

mod nodes;
mod read;
mod write;

pub(super) use self::read::read;
pub(super) use self::write::write;

/// Starts a new section. Later nodes never refer to an earlier node that is smaller than a block,
/// so a reader or writer can forget those. In a chaotic pattern they would take several times the
/// memory of its blocks. Other programs ignore the line.
const SECTION_LINE: &str = "#SECTION";

/// A node's number. 0 is an empty square of any level.
type Id = u32;

/// A two-state leaf is 8x8 cells, which we hold in a word with a byte to each row.
const LEAF_LEVEL: u32 = 3;
const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// Golly ignores lines that start like these, which carry a rule file: the first piece of each of
/// its lines, and any further pieces.
const DEFINITION_LINE: &str = "#@ ";
const DEFINITION_CONTINUED: &str = "#@+";

/// Turns eight leaves that lie side by side into their eight rows of 64 cells, or back.
#[inline(always)]
fn transpose_bytes(mut words: [u64; LEAF_SIDE]) -> [u64; LEAF_SIDE] {
    for distance in [4, 2, 1] {
        let shift = LEAF_SIDE * distance;
        let low_halves = u64::MAX / ((1 << shift) + 1);
        for index in 0..LEAF_SIDE {
            if index & distance == 0 {
                let difference = (words[index] >> shift ^ words[index + distance]) & low_halves;
                words[index] ^= difference << shift;
                words[index + distance] ^= difference;
            }
        }
    }
    words
}
