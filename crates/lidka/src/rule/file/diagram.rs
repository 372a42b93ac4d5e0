//! Turns a list of transitions into a decision tree.
//!
//! Each transition is a decision diagram that answers for some neighbourhoods and not for
//! others. Laying one diagram over another keeps the first answer, so laying them all in order
//! gives "first match wins". Equal nodes are shared and each pair is overlaid once, so neither
//! wildcards nor permutations are ever listed out.
//!
//! A few tables of hundreds of states multiply out to millions of nodes. Layers that would grow
//! that much are left apart, for the tree to consult in turn.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::FileError;
use crate::rule::RuleTree;

/// Limits the time and memory of compiling, counted in [`ChildRun`]s.
const MAX_WORK: usize = MAX_ENTRIES;
/// Limits the finished tree to 128 MiB.
const MAX_ENTRIES: usize = 1 << 25;

/// The most entries that overlaying two layers may add. Golly's own tables stay far below it.
const MAX_GROWTH: usize = 1 << 20;

/// The table's decision tree is past the limit.
pub(super) struct TooLarge;

impl From<TooLarge> for FileError {
    fn from(_: TooLarge) -> Self {
        format!("the table is past the limit of {MAX_ENTRIES} entries or steps to compile").into()
    }
}

/// A set of states, one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct StateSet([u64; 4]);

impl StateSet {
    pub(super) fn only(state: u8) -> Self {
        [state].into_iter().collect()
    }

    /// Adds a state, and tells whether it is new.
    pub(super) fn insert(&mut self, state: u8) -> bool {
        let new = !self.contains(state);
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
        new
    }

    /// The lowest member of a set that has one.
    pub(super) fn first(&self) -> u8 {
        (0..=u8::MAX).find(|&state| self.contains(state)).unwrap_or_default()
    }

    fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut set = Self::default();
        for state in states {
            set.insert(state);
        }
        set
    }
}

/// A state for the first 256 values, and a node after them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Id(u32);

impl Id {
    /// Answers for no neighbourhood, at any level.
    const NO_MATCH: Self = Self(RuleTree::NO_MATCH);

    fn answer(state: u8) -> Self {
        Self(state.into())
    }
}

/// The child for the states after the previous run, up to `last`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ChildRun {
    last: u8,
    child: Id,
}

impl Hash for ChildRun {
    /// As one word, which takes half the time of two.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.child.0) << 8 | u64::from(self.last));
    }
}

#[derive(Clone)]
struct Node {
    /// Where its runs lie in [`Diagram::runs`]. A state has none.
    runs: Range<u32>,
    /// Whether it answers for every neighbourhood.
    complete: bool,
}

/// The transitions added so far. The first level looks at the centre.
pub(super) struct Diagram {
    last_state: u8,
    order: &'static [u8],
    nodes: Vec<Node>,
    runs: Vec<ChildRun>,
    /// Every node, with the hash of its runs.
    ids: HashTable<(u64, Id)>,
    /// The runs of the nodes being made, as a stack with the deepest on top.
    unfinished: Vec<ChildRun>,
    tests: FxHashMap<(StateSet, Id), Id>,
    overlays: FxHashMap<(Id, Id), Id>,
    /// Diagrams, earliest first, each with how many transitions it holds. Only layers with equal
    /// counts are overlaid, which keeps the work down as in a merge sort.
    layers: Vec<(Id, usize)>,
    /// The number of nodes at which the overlay under way is given up.
    most_nodes: usize,
    work: usize,
}

impl Diagram {
    /// `order` has the place of the cell that each level looks at.
    pub(super) fn new(states: u16, order: &'static [u8]) -> Self {
        let mut nodes = vec![Node { runs: 0..0, complete: true }; 256];
        nodes.push(Node { runs: 0..0, complete: false });
        Self {
            last_state: (states - 1) as u8,
            order,
            nodes,
            runs: Vec::new(),
            ids: HashTable::new(),
            unfinished: Vec::new(),
            tests: FxHashMap::default(),
            overlays: FxHashMap::default(),
            layers: Vec::new(),
            most_nodes: usize::MAX,
            work: 0,
        }
    }

    /// Adds a transition below all the earlier ones.
    pub(super) fn add<'a>(
        &mut self,
        centre: &StateSet,
        ring: impl DoubleEndedIterator<Item = &'a StateSet>,
        output: u8,
    ) -> Result<(), TooLarge> {
        let ring = ring.rev().try_fold(Id::answer(output), |then, set| self.test(set, then))?;
        self.push(centre, ring)
    }

    /// Adds a transition whose neighbours may come in any order.
    pub(super) fn add_in_any_order(
        &mut self,
        centre: &StateSet,
        ring: &[StateSet],
        output: u8,
    ) -> Result<(), TooLarge> {
        // For each subset of the ring, the diagram that matches it against that many last cells.
        let mut matching = vec![Id::answer(output)];
        for subset in 1..1_usize << ring.len() {
            let mut either = Id::NO_MATCH;
            for (index, set) in
                ring.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1)
            {
                let taken_first = self.test(set, matching[subset ^ 1 << index])?;
                either = self.overlay(either, taken_first)?;
            }
            matching.push(either);
        }
        self.push(centre, matching[matching.len() - 1])
    }

    /// The tree for the transitions, in which a cell that matches none stays the same.
    pub(super) fn finish(mut self) -> Result<RuleTree, TooLarge> {
        let anything: StateSet = (0..=self.last_state).collect();
        for last in 0..=self.last_state {
            let child = (1..self.order.len())
                .try_fold(Id::answer(last), |then, _| self.test(&anything, then))?;
            self.append(0, ChildRun { last, child });
        }
        let mut layers = vec![self.intern(0)?];
        while let Some((upper, _)) = self.layers.pop() {
            match self.merge(upper, layers[0]) {
                Some(merged) => layers[0] = merged,
                None => layers.insert(0, upper),
            }
        }

        let states = u16::from(self.last_state) + 1;
        let (mut entries, mut starts) = (RuleTree::reserved_entries(), FxHashMap::default());
        let roots = layers.iter().map(|&layer| self.flatten(layer, &mut starts, &mut entries));
        let roots = roots.collect::<Result<_, _>>()?;
        Ok(RuleTree::new(states, self.order, entries, roots))
    }

    fn push(&mut self, centre: &StateSet, ring: Id) -> Result<(), TooLarge> {
        let (mut layer, mut transitions) = (self.test(centre, ring)?, 1);
        while let Some((upper, _)) = self.layers.pop_if(|(_, held)| *held == transitions) {
            let Some(merged) = self.merge(upper, layer) else {
                // No other layer has this count, so it is not tried again.
                self.layers.push((upper, usize::MAX));
                break;
            };
            (layer, transitions) = (merged, 2 * transitions);
        }
        self.layers.push((layer, transitions));
        Ok(())
    }

    /// Overlays two layers, unless that would grow the tree too much.
    fn merge(&mut self, upper: Id, lower: Id) -> Option<Id> {
        self.most_nodes = self.nodes.len() + MAX_GROWTH / (usize::from(self.last_state) + 1);
        let merged = self.overlay(upper, lower).ok();
        self.most_nodes = usize::MAX;
        self.unfinished.clear();
        merged
    }

    /// The node that goes on to `then` for the states in `set`.
    fn test(&mut self, set: &StateSet, then: Id) -> Result<Id, TooLarge> {
        if let Some(&known) = self.tests.get(&(*set, then)) {
            return Ok(known);
        }
        let start = self.unfinished.len();
        for last in 0..=self.last_state {
            let child = if set.contains(last) { then } else { Id::NO_MATCH };
            self.append(start, ChildRun { last, child });
        }
        let node = self.intern(start)?;
        self.tests.insert((*set, then), node);
        Ok(node)
    }

    /// The diagram that answers as `upper` where that has an answer, and elsewhere as `lower`.
    #[inline(always)]
    fn overlay(&mut self, upper: Id, lower: Id) -> Result<Id, TooLarge> {
        if upper == Id::NO_MATCH {
            Ok(lower)
        } else if lower == Id::NO_MATCH || upper == lower || self.node(upper).complete {
            Ok(upper)
        } else {
            self.overlay_children(upper, lower)
        }
    }

    fn overlay_children(&mut self, upper: Id, lower: Id) -> Result<Id, TooLarge> {
        if let Some(&known) = self.overlays.get(&(upper, lower)) {
            return Ok(known);
        }
        let start = self.unfinished.len();
        let (mut above, mut below) = (self.node(upper).runs.clone(), self.node(lower).runs.start);
        while !above.is_empty() {
            let (first, second) = (self.runs[above.start as usize], self.runs[below as usize]);
            let last = first.last.min(second.last);
            let child = self.overlay(first.child, second.child)?;
            self.append(start, ChildRun { last, child });
            above.start += u32::from(first.last == last);
            below += u32::from(second.last == last);
        }
        let node = self.intern(start)?;
        self.overlays.insert((upper, lower), node);
        Ok(node)
    }

    /// Adds a run to the unfinished node that begins at `start`.
    fn append(&mut self, start: usize, run: ChildRun) {
        match self.unfinished[start..].last_mut() {
            Some(previous) if previous.child == run.child => previous.last = run.last,
            _ => self.unfinished.push(run),
        }
    }

    /// Takes the node that begins at `start` off the unfinished ones, and shares any equal to it.
    fn intern(&mut self, start: usize) -> Result<Id, TooLarge> {
        // A node and its places in the maps take about as much memory as this many runs.
        const NODE_OVERHEAD: usize = 8;
        let runs = &self.unfinished[start..];
        self.work += runs.len() + NODE_OVERHEAD;
        if self.work > MAX_WORK || self.nodes.len() > self.most_nodes {
            return Err(TooLarge);
        }
        let hash = FxBuildHasher.hash_one(runs);
        let known = self.ids.find(hash, |&(other, id)| other == hash && self.runs_of(id) == runs);
        let id = known.map(|&(_, id)| id).unwrap_or_else(|| {
            let (id, first) = (Id(self.nodes.len() as u32), self.runs.len() as u32);
            let complete = runs.iter().all(|run| self.nodes[run.child.0 as usize].complete);
            self.runs.extend(runs);
            self.nodes.push(Node { runs: first..self.runs.len() as u32, complete });
            self.ids.insert_unique(hash, (hash, id), |&(hash, _)| hash);
            id
        });
        self.unfinished.truncate(start);
        Ok(id)
    }

    fn runs_of(&self, id: Id) -> &[ChildRun] {
        let Range { start, end } = self.node(id).runs;
        &self.runs[start as usize..end as usize]
    }

    fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }

    /// Appends a node after its children, and returns the entry that refers to it.
    fn flatten(
        &self,
        id: Id,
        starts: &mut FxHashMap<Id, u32>,
        entries: &mut Vec<u32>,
    ) -> Result<u32, TooLarge> {
        if id.0 <= Id::NO_MATCH.0 {
            return Ok(id.0);
        }
        if let Some(&start) = starts.get(&id) {
            return Ok(start);
        }
        let mut children = Vec::new();
        for run in self.runs_of(id) {
            children.resize(usize::from(run.last) + 1, self.flatten(run.child, starts, entries)?);
        }
        if entries.len() + children.len() > MAX_ENTRIES {
            return Err(TooLarge);
        }
        let start = entries.len() as u32;
        entries.extend(children);
        starts.insert(id, start);
        Ok(start)
    }
}
