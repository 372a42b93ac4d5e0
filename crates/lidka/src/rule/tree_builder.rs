//! Compiles a transition written in Rust to a [`RuleTree`], so that a family needs no kernel.
//!
//! Calling it on every neighbourhood would take too long: Investigator has 21^9. So it comes in
//! two parts. The first reduces a neighbour to its [`Role`], and the second goes from roles to the
//! next state. Only combinations of roles are tried, so the time is in proportion to their number.

use rustc_hash::FxHashMap;

use super::RuleTree;

/// What matters about a neighbour's state. States with the same role have the same effect.
pub(super) trait Role: Copy + PartialEq {
    /// Whether it settles the next state alone, so that the other neighbours need not be tried.
    fn overrides(self) -> bool {
        false
    }
}

/// Builds the tree of a rule.
///
/// - `places` has the centre and then its neighbours, each as a place in rows from NW (0) to SE (8).
/// - `role(centre, index, state)` is the role of the neighbour at `places[1 + index]`.
/// - `next(centre, roles)` is the next state.
pub(super) fn build<R: Role>(
    states: u8,
    places: &'static [u8],
    role: impl Fn(u8, usize, u8) -> R,
    next: impl Fn(u8, &[R]) -> u8,
) -> RuleTree {
    let mut nodes = Nodes { entries: RuleTree::reserved_entries(), ..Nodes::default() };
    let below_root = (0..states).map(|centre| {
        let level = |index| Level::new((0..states).map(|state| role(centre, index, state)));
        let levels: Vec<_> = (0..places.len() - 1).map(level).collect();
        nodes.subtree(&levels, &mut Vec::new(), &|roles| next(centre, roles))
    });
    let below_root: Vec<u32> = below_root.collect();
    let root = nodes.add(below_root);
    RuleTree::new(states.into(), places, nodes.entries, vec![root])
}

/// The roles that one neighbour can have.
struct Level<R> {
    roles: Vec<R>,
    /// For each state, its index in `roles`.
    indices: Vec<usize>,
}

impl<R: Role> Level<R> {
    fn new(role_of_each_state: impl Iterator<Item = R>) -> Self {
        let mut roles = Vec::new();
        let index = |role| {
            roles.iter().position(|&known| known == role).unwrap_or_else(|| {
                roles.push(role);
                roles.len() - 1
            })
        };
        let indices = role_of_each_state.map(index).collect();
        Self { roles, indices }
    }
}

/// The nodes made so far, as [`RuleTree::new`] takes them. No two are equal.
#[derive(Default)]
struct Nodes {
    entries: Vec<u32>,
    starts: FxHashMap<Vec<u32>, u32>,
}

impl Nodes {
    /// The entry that decides between the roles of `levels`, given those `chosen` above them.
    fn subtree<R: Role>(
        &mut self,
        levels: &[Level<R>],
        chosen: &mut Vec<R>,
        next: &impl Fn(&[R]) -> u8,
    ) -> u32 {
        let [level, below @ ..] = levels else { return next(chosen).into() };
        let is_settled = chosen.iter().any(|role| role.overrides());
        let mut by_role = Vec::with_capacity(level.roles.len());
        for &role in &level.roles {
            chosen.push(role);
            let same = by_role.first().copied().filter(|_| is_settled);
            by_role.push(same.unwrap_or_else(|| self.subtree(below, chosen, next)));
            chosen.pop();
        }
        self.add(level.indices.iter().map(|&index| by_role[index]).collect())
    }

    /// Where the node with these children starts.
    fn add(&mut self, children: Vec<u32>) -> u32 {
        *self.starts.entry(children).or_insert_with_key(|children| {
            self.entries.extend(children);
            (self.entries.len() - children.len()) as u32
        })
    }
}
