//! Carries a pattern's cells over to a rule whose states mean something else.

use rustc_hash::FxHashMap;

use super::block::{Block, Plane};
use super::quadtree::Quadtree;
use super::square::Square;
use super::{Pattern, PatternError};
use crate::rule::Rule;

impl Pattern {
    /// The pattern in another rule, with each cell in the state that means the same there.
    ///
    /// Between a rule and its History and Super forms, states change as they do in Golly. Otherwise
    /// a rule with fewer states gets just the live cells, and any other gets every cell as it is.
    ///
    /// ```
    /// let marked: lidka::Pattern = "x = 4, y = 1, rule = LifeHistory\nACEB!".parse()?;
    /// assert_eq!(marked.converted(lidka::Rule::default())?, "3o!".parse()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a live cell is outside the rule's grid.
    pub fn converted(&self, rule: Rule) -> Result<Self, PatternError> {
        self.converted_unchecked(rule).checked()
    }

    pub(crate) fn converted_unchecked(&self, rule: Rule) -> Self {
        let states = (0..=self.highest_state()).map(|state| self.rule.convert(state, &rule));
        let tree = self.tree.with_states(&Vec::from_iter(states));
        Self { rule, ..self.with_tree(tree) }
    }

    /// The live cells of a History or Super pattern, under their two-state rule. Any other pattern
    /// is left as it is.
    #[must_use]
    pub fn without_marks(&self) -> Self {
        self.rule
            .without_history()
            .map_or_else(|| self.clone(), |rule| self.converted_unchecked(rule))
    }
}

impl Quadtree {
    /// Gives each cell the state that `states` has at the index of its own. State 0 must stay 0.
    pub fn with_states(&self, states: &[u8]) -> Self {
        if states.iter().enumerate().all(|(old, &new)| old == usize::from(new)) {
            return self.clone();
        }
        Self::new(with_states(self.root(), states, &mut FxHashMap::default()), self.level())
    }
}

fn with_states(square: &Square, states: &[u8], known: &mut FxHashMap<usize, Square>) -> Square {
    if let Some(changed) = known.get(&square.address()) {
        return changed.clone();
    }
    let changed = match square {
        Square::Empty => Square::Empty,
        Square::Leaf(block) => block_with_states(block, states).into(),
        Square::Branch(branch) => {
            Square::branch(branch.quadrants.each_ref().map(|part| with_states(part, states, known)))
        }
    };
    known.insert(square.address(), changed.clone());
    changed
}

// Inlined, its planes would enlarge every frame of a deep recursion.
#[inline(never)]
fn block_with_states(block: &Block, states: &[u8]) -> Option<Block> {
    let mut planes = [Block::BLANK; u8::BITS as usize];
    for (old, &new) in (0..=block.highest_state()).zip(states).filter(|(_, new)| **new != 0) {
        let mut cells: Plane = [u64::MAX; Block::SIDE];
        for (bit, plane) in block.planes().iter().enumerate() {
            let flip = if old >> bit & 1 == 1 { 0 } else { u64::MAX };
            cells = std::array::from_fn(|y| cells[y] & (plane[y] ^ flip));
        }
        for (_, plane) in planes.iter_mut().enumerate().filter(|(bit, _)| new >> bit & 1 == 1) {
            *plane = std::array::from_fn(|y| plane[y] | cells[y]);
        }
    }
    Block::new(&planes)
}
