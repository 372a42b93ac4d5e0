//! A rule file's rule as a flat decision tree.
//!
//! Readers build a tree that looks at one cell per level. Here neighbouring levels are fused for as
//! long as their table stays in the cache, since vectors can combine the cells of a whole row at
//! once, and only the look-ups go one by one.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

/// The most entries in a stage of several levels.
const MOST_FUSED_ENTRIES: usize = 1 << 14;
const CENTRE: u8 = 4;

/// A transition function of up to 256 states on the nearest neighbours.
pub(crate) struct RuleTree {
    states: u16,
    stages: Vec<Stage>,
    /// Where each starts in the first stage. There is nearly always one. The first that has an
    /// answer gives it, and the last always has one.
    roots: Vec<u32>,
    has_births: bool,
}

/// One look-up on the way down.
struct Stage {
    /// The cells that it looks at, as places in rows from NW (0) to SE (8).
    places: &'static [u8],
    /// Nodes with an entry for each combination of those cells' states. An entry is where a node
    /// starts in the next stage or, in the last, the next state.
    entries: Vec<u32>,
}

impl RuleTree {
    /// The entry for no answer. It is no state, and as a node it leads only to itself.
    pub(super) const NO_MATCH: u32 = 256;
    /// Where the other nodes start.
    pub(super) const FIRST_NODE: u32 = 2 * Self::NO_MATCH;

    /// The entries that come before [`RuleTree::FIRST_NODE`].
    pub(super) fn reserved_entries() -> Vec<u32> {
        vec![Self::NO_MATCH; Self::FIRST_NODE as usize]
    }

    /// Takes nodes of `states` entries each, and the place of the cell that each level looks at. An
    /// entry is where a child node starts or, at the last level, the next state.
    pub(super) fn new(
        states: u16,
        order: &'static [u8],
        entries: Vec<u32>,
        roots: Vec<u32>,
    ) -> Self {
        let children = |node: u32| &entries[node as usize..][..states.into()];
        // The roots and then each stage's entries: every list points into the one after it.
        let (mut lists, mut places_by_stage) = (Vec::new(), Vec::new());
        let (mut order, mut reached) = (order, roots);
        while !order.is_empty() {
            let (nodes, ranks) = distinct(&reached);
            let levels = (MOST_FUSED_ENTRIES / nodes.len()).max(1).ilog(states.into()) as usize;
            let places = order.split_off(..levels.clamp(1, order.len())).expect("it is in range");
            let entries_per_node = u32::from(states).pow(places.len() as u32);
            lists.push(ranks.into_iter().map(|rank| rank * entries_per_node).collect());
            places_by_stage.push(places);
            reached = places
                .iter()
                .fold(nodes, |nodes, _| nodes.into_iter().flat_map(children).copied().collect());
        }
        lists.push(reached);
        let roots = lists.remove(0);
        let stages = places_by_stage.into_iter().zip(lists);
        let stages = stages.map(|(places, entries)| Stage { places, entries }).collect();
        let mut tree = Self { states, stages, roots, has_births: true };
        tree.has_births = tree.can_fill_an_empty_cell();
        tree
    }

    /// Follows every path on which the centre is empty.
    fn can_fill_an_empty_cell(&self) -> bool {
        let states = u32::from(self.states);
        let outcomes =
            self.stages.iter().fold(self.roots.clone(), |nodes, Stage { places, entries }| {
                let centre_digit = places.iter().rev().position(|&place| place == CENTRE);
                let cases = (0..states.pow(places.len() as u32)).filter(|case| {
                    centre_digit.is_none_or(|digit| {
                        (case / states.pow(digit as u32)).is_multiple_of(states)
                    })
                });
                let below: FxHashSet<_> = cases
                    .flat_map(|case| nodes.iter().map(move |node| entries[(node + case) as usize]))
                    .collect();
                below.into_iter().collect()
            });
        outcomes.iter().any(|&state| state != 0 && state != Self::NO_MATCH)
    }

    pub(crate) fn states(&self) -> u16 {
        self.states
    }

    /// The next state of the middle one of nine cells, given in rows from NW to SE.
    #[inline(always)]
    pub(crate) fn next_state(&self, cells: &[u8; 9]) -> u8 {
        self.next_states(&cells.each_ref().map(std::array::from_ref))[0]
    }

    /// [`RuleTree::next_state`] for many cells, given the same nine places around each. Descending
    /// together lets the look-ups overlap, where one cell's would wait for each other.
    #[inline(always)]
    pub(crate) fn next_states<const N: usize>(&self, cells: &[&[u8; N]; 9]) -> [u8; N] {
        let mut next = [0; N];
        for &root in self.roots.iter().rev() {
            let mut nodes = [root; N];
            for Stage { places, entries } in &self.stages {
                let mut cases = [0_u16; N];
                for &place in *places {
                    for (case, &state) in cases.iter_mut().zip(cells[usize::from(place)]) {
                        *case = *case * self.states + u16::from(state);
                    }
                }
                for (node, &case) in nodes.iter_mut().zip(&cases) {
                    *node = entries[*node as usize + usize::from(case)];
                }
            }
            for (next, answer) in next.iter_mut().zip(nodes) {
                *next = if answer == Self::NO_MATCH { *next } else { answer as u8 };
            }
        }
        next
    }

    /// Whether an all-zero neighbourhood changes. Such a rule is only ever on a finite grid.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.next_state(&[0; 9]) != 0
    }

    /// Whether a cell in state 0 can ever leave it. In WireWorld, none can.
    pub(crate) fn has_births(&self) -> bool {
        self.has_births
    }
}

/// Each different node, in the order met, and the place among those of every one given.
fn distinct(given: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let (mut nodes, mut known) = (Vec::new(), FxHashMap::default());
    let rank = |&node: &u32| {
        *known.entry(node).or_insert_with(|| {
            nodes.push(node);
            nodes.len() as u32 - 1
        })
    };
    let ranks = given.iter().map(rank).collect();
    (nodes, ranks)
}

impl fmt::Debug for RuleTree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (stages, roots) = (self.stages.len(), self.roots.len());
        write!(formatter, "RuleTree({} states, {stages} stages, {roots} roots)", self.states)
    }
}
