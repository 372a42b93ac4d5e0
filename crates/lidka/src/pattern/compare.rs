//! What changed between two patterns, and digests that tell whether two have one shape.

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::quadtree::Quadtree;
use super::square::Square;
use super::{Notes, Pattern, Transform};

/// What changed from one pattern to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Changes {
    /// The cells whose states differ, each in its later state unless that is 0.
    pub cells: Pattern,
    /// How many of them only the later pattern has.
    pub added: BigUint,
    /// How many of them only the earlier pattern has. The rest went from one live state to another.
    pub removed: BigUint,
    /// How far right and down the pattern has moved, if that is the whole of a change.
    pub shift: Option<(BigInt, BigInt)>,
}

impl Pattern {
    /// What changed from this pattern to a later one. States are compared by number, whatever the rules.
    ///
    /// ```
    /// let glider: lidka::Pattern = "bo$2bo$3o!".parse()?;
    /// let changes = glider.changes_to(&glider.advance(4_u8)?);
    /// assert_eq!(changes.cells.population(), 8_u8.into());
    /// assert_eq!(changes.shift, Some((1.into(), 1.into())));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn changes_to(&self, later: &Self) -> Changes {
        let changed = self.symmetric_difference(later);
        let (before, after) = (self.population(), later.population());
        let is_two_state = self.highest_state().max(later.highest_state()) <= 1;
        let in_either = if is_two_state {
            (&before + &after + changed.population()) / 2_u8
        } else {
            self.union(later).population()
        };
        let may_have_moved = before == after && !changed.is_empty();
        // The cells must suit their rule, and lie on any grid of either.
        let wider = if later.rule.states() > self.rule.states() { later } else { self };
        let is_on_one_grid = self.rule.grid() == later.rule.grid();
        let rule = wider.rule.without_grid().filter(|_| !is_on_one_grid);
        Changes {
            cells: Self {
                rule: rule.unwrap_or_else(|| wider.rule.clone()),
                ..changed.with_notes(Notes::default())
            },
            added: &in_either - before,
            removed: in_either - after,
            shift: may_have_moved.then(|| self.shift_to(later)).flatten(),
        }
    }

    /// The move that turns these cells into those of `later`, if there is one.
    pub(crate) fn shift_to(&self, later: &Self) -> Option<(BigInt, BigInt)> {
        let (from, to) = (self.bounds()?, later.bounds()?);
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let is_same_size = (from.width, from.height) == (to.width, to.height);
        (is_same_size && self.tree.translated(&dx, &dy) == later.tree).then_some((dx, dy))
    }

    /// A number for the cells and their states, wherever they lie. It is the same on every platform
    /// and in every version of Lidka.
    pub fn digest(&self) -> u64 {
        digest_of(&self.tree)
    }

    /// A [digest](Self::digest) that is also the same however the pattern is turned or mirrored.
    pub fn octodigest(&self) -> u64 {
        let tree = self.tree.at_origin();
        let digests = Transform::ALL.map(|transform| digest_of(&tree.transformed(transform)));
        digests.into_iter().fold(u64::MAX, u64::min)
    }
}

/// The first bytes of a Merkle tree's root. Users store these, so the recipe must never change.
fn digest_of(tree: &Quadtree) -> u64 {
    let hash = hash_of(tree.at_origin().root(), &mut FxHashMap::default());
    u64::from_be_bytes(hash.as_chunks().0[0])
}

fn hash_of(square: &Square, known: &mut FxHashMap<usize, [u8; 32]>) -> [u8; 32] {
    if square.is_empty() {
        return [0; 32];
    } else if let Some(&hash) = known.get(&square.address()) {
        return hash;
    }
    let hash = match square.block() {
        Some(block) => {
            let rows = block.planes().as_flattened().iter();
            sha256(&rows.flat_map(|row| row.to_le_bytes()).collect::<Vec<_>>())
        }
        None => {
            sha256(square.quadrants().each_ref().map(|part| hash_of(part, known)).as_flattened())
        }
    };
    known.insert(square.address(), hash);
    hash
}

// Inlined, its state would enlarge every frame of a deep recursion.
#[inline(never)]
fn sha256(bytes: &[u8]) -> [u8; 32] {
    Sha256::digest(bytes).into()
}
