//! The range of isotropic rules in which a pattern runs the same: those that agree on every
//! transition that it uses.

use super::hensel::Arrangements;
use super::{Automaton, Family, Grid, Rule, TruthTable, notation};

/// For each index of a [`TruthTable`], in even and in odd generations, whether it was used.
/// Any turn or mirror of an index serves as well.
pub(crate) type Used = [[bool; TruthTable::SIZE]; 2];

impl Rule {
    /// The table of live cells as it was written, B0 and all, if it treats all directions alike.
    pub(crate) fn isotropic_table(&self) -> Option<TruthTable> {
        if !matches!(self.family(), Family::TwoState(_) | Family::Generations { .. }) {
            return None;
        }
        let table = notation::written_table(&self.automaton.name)?;
        let arrangements = birth_and_survival(|index| table.get(index));
        (0..TruthTable::SIZE)
            .all(|index| holds(&arrangements, index) == table.get(index))
            .then_some(table)
    }

    /// The two-state rule in which a cell lives just where it meets a transition that has not been `used`.
    pub(crate) fn of_unused(used: &Used) -> Self {
        let tables = used.each_ref().map(|used| {
            let known = birth_and_survival(|index| index == 0 || used[index]);
            TruthTable::from_fn(|index| !holds(&known, index))
        });
        let automaton = Automaton::new(String::new(), Family::TwoState(tables), false);
        Self { automaton: automaton.into(), grid: Grid::default() }
    }

    /// The rules with the fewest and with the most transitions that do as this one does on the
    /// stored cells' neighbourhoods that were `used`, and on empty space. `None` unless it is isotropic.
    pub(crate) fn isotropic_range(&self, used: &Used) -> Option<[Self; 2]> {
        let table = self.isotropic_table()?;
        // With B0, the stored cells are those that differ from a background that is alive.
        let is_background_alive = [table.get(0) && !table.blinks(), table.get(0)];
        let is_used = |index: usize| {
            let is_used_in = |(used, is_inverted): (&[bool; TruthTable::SIZE], bool)| {
                let stored = if is_inverted { index ^ TruthTable::FULL } else { index };
                stored == 0 || used[stored]
            };
            // B0 always matters, since it decides what the background is.
            index == 0 || used.iter().zip(is_background_alive).any(is_used_in)
        };
        let needed = birth_and_survival(|index| is_used(index) && table.get(index));
        let allowed = birth_and_survival(|index| is_used(index) && !table.get(index))
            .map(Arrangements::others);
        let rule = |[birth, survival]: [Arrangements; 2]| {
            format!("B{birth}/S{survival}/C{}", self.states()).parse().ok()
        };
        Some([rule(needed)?, rule(allowed)?])
    }
}

/// The arrangements around a dead cell, and around a live one, that have a `chosen` index in any
/// orientation.
fn birth_and_survival(chosen: impl Fn(usize) -> bool) -> [Arrangements; 2] {
    [0, TruthTable::CENTRE].map(|centre| {
        let indices = (0..TruthTable::SIZE).filter(|index| index & TruthTable::CENTRE == centre);
        Arrangements::of(indices.filter(|&index| chosen(index)))
    })
}

fn holds(arrangements: &[Arrangements; 2], index: usize) -> bool {
    arrangements[usize::from(index & TruthTable::CENTRE != 0)].hold(index)
}
