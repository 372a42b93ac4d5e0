//! Steps a decision tree, for a row of cells at once or for cells here and there.
//!
//! For rows, neighbouring levels are fused for as long as their table stays in the cache, since
//! vectors can combine the cells' states, and only the look-ups go one by one.

use rustc_hash::FxHashMap;

use crate::kernel::{Cpu, Kernel};
use crate::rule::RuleTree;

/// The most entries in a stage of several levels.
const MOST_FUSED_ENTRIES: usize = 1 << 14;

pub(in crate::kernel) enum TreeRule {
    Fused(Fused),
    #[cfg(target_arch = "x86_64")]
    Lookup(crate::kernel::lookup::TreeLookup),
}

pub(in crate::kernel) struct Fused {
    states: u16,
    /// Where each root starts in the first stage.
    roots: Vec<u32>,
    stages: Vec<Stage>,
}

/// One look-up on the way down.
struct Stage {
    /// The cells that it looks at, as places in rows from NW (0) to SE (8).
    places: &'static [u8],
    /// Nodes with an entry for each combination of those cells' states. An entry is where a node
    /// starts in the next stage or, in the last, the next state.
    entries: Vec<u32>,
}

impl TreeRule {
    pub fn new(tree: &RuleTree, cpu: Cpu) -> Self {
        #[cfg(target_arch = "x86_64")]
        if tree.roots().len() == 1 {
            let Fused { states, stages, .. } = Fused::new(tree, 1);
            let last = stages.len() - 1;
            let ranks = stages.iter().enumerate().map(|(depth, Stage { places, entries })| {
                let node_length = if depth == last { 1 } else { u32::from(states) };
                (places[0], entries.iter().map(|entry| entry / node_length).collect())
            });
            let levels: Vec<_> = ranks.collect();
            if let Some(lookup) =
                crate::kernel::lookup::TreeLookup::new(&levels, states.into(), cpu)
            {
                return Self::Lookup(lookup);
            }
        }
        let _ = cpu;
        Self::Fused(Fused::new(tree, MOST_FUSED_ENTRIES))
    }

    /// The next states of `N` cells in a row, 64 at most. `cells` begins at the first one's NW
    /// neighbour, and goes on for as long as 64 would need.
    #[inline(always)]
    pub fn next_states<const N: usize>(&self, cells: &[u8], stride: usize) -> [u8; N] {
        match self {
            Self::Fused(fused) => fused.next_states(cells, stride),
            #[cfg(target_arch = "x86_64")]
            Self::Lookup(lookup) => {
                *lookup.next_states(cells, stride).first_chunk().expect("there are 64")
            }
        }
    }
}

impl Fused {
    fn new(tree: &RuleTree, most_entries: usize) -> Self {
        let states = tree.states();
        // The roots and then each stage's entries: every list points into the one after it.
        let (mut lists, mut places_by_stage) = (Vec::new(), Vec::new());
        let (mut order, mut reached) = (tree.order(), tree.roots().to_vec());
        while !order.is_empty() {
            let (nodes, ranks) = distinct(&reached);
            let levels = (most_entries / nodes.len()).max(1).ilog(states.into()) as usize;
            let places = order.split_off(..levels.clamp(1, order.len())).expect("it is in range");
            let entries_per_node = u32::from(states).pow(places.len() as u32);
            lists.push(ranks.into_iter().map(|rank| rank * entries_per_node).collect());
            places_by_stage.push(places);
            reached = places.iter().fold(nodes, |nodes, _| {
                nodes.into_iter().flat_map(|node| tree.children(node)).copied().collect()
            });
        }
        lists.push(reached);
        let roots = lists.remove(0);
        let stages = places_by_stage.into_iter().zip(lists);
        let stages = stages.map(|(places, entries)| Stage { places, entries }).collect();
        Self { states, roots, stages }
    }

    /// Descending together lets the look-ups overlap, where one cell's would wait for each other.
    #[inline(always)]
    fn next_states<const N: usize>(&self, cells: &[u8], stride: usize) -> [u8; N] {
        let mut next = [0; N];
        for &root in self.roots.iter().rev() {
            let mut nodes = [root; N];
            for Stage { places, entries } in &self.stages {
                let mut cases = [0_u16; N];
                for &place in *places {
                    let start = usize::from(place / 3) * stride + usize::from(place % 3);
                    for (case, &state) in cases.iter_mut().zip(&cells[start..][..N]) {
                        *case = *case * self.states + u16::from(state);
                    }
                }
                for (node, &case) in nodes.iter_mut().zip(&cases) {
                    *node = entries[*node as usize + usize::from(case)];
                }
            }
            for (next, answer) in next.iter_mut().zip(nodes) {
                *next = if answer == RuleTree::NO_MATCH { *next } else { answer as u8 };
            }
        }
        next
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

impl Kernel {
    /// For each state: how it looks to a cell that has it at each of its other eight places, a byte for
    /// each in rows from NW. Two states look the same from a place if no next state depends on which is
    /// there. The rule must be one that [`Kernel::steps_single_cells`].
    pub fn appearances(&self) -> &[u64; 256] {
        self.appearances.get_or_init(|| {
            let tree = self.tree().expect("the rule is a tree");
            let (mut appearances, mut nodes) = ([0; 256], tree.roots().to_vec());
            for &place in tree.order() {
                let children: Vec<_> = nodes.iter().map(|&node| tree.children(node)).collect();
                let mut kinds = FxHashMap::<Vec<u32>, u64>::default();
                for state in (0..usize::from(tree.states())).filter(|_| place != 4) {
                    let (effect, count) =
                        (children.iter().map(|it| it[state]).collect(), kinds.len());
                    let kind = *kinds.entry(effect).or_insert(count as u64);
                    appearances[state] |= kind << (8 * (place - u8::from(place > 4)));
                }
                nodes = distinct(&children.concat()).0;
            }
            appearances
        })
    }

    /// Hands `receive` each of the cells at some indices, with its next state, if
    /// [`Kernel::steps_single_cells`]. Rows are 64 cells long, and 256 cells follow the last index.
    #[inline(always)]
    pub fn step_cells(&self, cells: &[u8], indices: &[u32], receive: impl FnMut(u32, u8)) {
        let tree = self.tree().expect("the rule is a tree");
        match tree.order().len() {
            5 => step_cells::<5>(tree, cells, indices, receive),
            9 => step_cells::<9>(tree, cells, indices, receive),
            7 => step_cells::<7>(tree, cells, indices, receive),
            _ => step_cells::<3>(tree, cells, indices, receive),
        }
    }
}

#[inline(always)]
fn step_cells<const LEVELS: usize>(
    tree: &RuleTree,
    cells: &[u8],
    indices: &[u32],
    mut receive: impl FnMut(u32, u8),
) {
    let order: [u8; LEVELS] = tree.order().try_into().expect("a tree has 3, 5, 7 or 9 levels");
    let offsets = order.map(|place| place / 3 * 64 + place % 3);
    for &index in indices {
        let around: &[u8; 256] = cells[index as usize - 65..].first_chunk().expect("cells follow");
        receive(index, tree.descend(offsets.iter().map(|&offset| around[usize::from(offset)])));
    }
}
