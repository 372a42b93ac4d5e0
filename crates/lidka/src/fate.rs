//! Why one cell lives or dies: its neighbours, and the part of the rule that applies.

use std::fmt;

use num_bigint::BigInt;

use crate::kernel::{Cpu, Kernel};
use crate::pattern::Pattern;

/// What the next generation holds for one cell, and why. It prints as a sentence.
///
/// ```
/// let blinker = lidka::Pattern::from_cells([(-1, 0), (0, 0), (1, 0)]);
/// let fate = blinker.fate(0, 1).unwrap();
/// assert_eq!(fate.law, Some(lidka::Law::Reproduction));
/// assert_eq!(fate.to_string(), "This dead cell has 3 live neighbours, so it comes to life.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fate {
    /// The cell's state now.
    pub state: u8,
    /// Its state in the next generation.
    pub next: u8,
    /// The other cells that its next state depends on.
    pub neighbours: Vec<Neighbour>,
    /// Which of Conway's four rules applies. None does to a cell that stays dead, or in another game.
    pub law: Option<Law>,
    has_two_states: bool,
}

/// A cell that another's [`Fate`] depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neighbour {
    /// How far right and down it lies. Past a joined edge, it is the cell on the other side.
    pub offset: (i32, i32),
    /// Whether the rule counts it as alive.
    pub is_alive: bool,
}

/// One of the four rules of Conway's Life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Law {
    /// A live cell with fewer than two live neighbours dies.
    UnderPopulation,
    /// A live cell with two or three lives on.
    Survival,
    /// A live cell with more than three dies.
    Overcrowding,
    /// A dead cell with exactly three comes to life.
    Reproduction,
}

impl Pattern {
    /// The fate of one cell, or `None` if it lies past the edge of the grid.
    pub fn fate(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Option<Fate> {
        let (x, y, rule) = (x.into(), y.into(), self.rule());
        let (state, grid) = (self.state_seen_at(&x, &y), rule.grid());
        let [column, row] = [&x, &y].map(grid_coordinate);
        if !grid.contains(column, row) {
            return None;
        }
        let state_at = |(dx, dy): (i32, i32)| self.state_seen_at(&(&x + dx), &(&y + dy));
        let left = grid.columns().map_or(0, |columns| columns.start);
        let top = grid.rows().map_or(0, |rows| rows.start);
        let is_odd_cell = (&x - left + &y - top).bit(0);
        let offsets = rule.neighbours(is_odd_cell).into_iter();
        let seen: Vec<_> = offsets.map(|offset| (offset, state_at(offset))).collect();
        let cells = seen.iter().copied().chain([((0, 0), state)]);
        let next = Kernel::new(rule, Cpu::best()).step_one_cell(
            cells,
            self.generation().bit(0),
            is_odd_cell,
        );
        let neighbour =
            |(offset, state)| Neighbour { offset, is_alive: rule.counts_as_alive(state) };
        let neighbours = seen.into_iter().map(neighbour).collect();
        let has_two_states = rule.states() == 2;
        let mut fate = Fate { state, next, neighbours, law: None, has_two_states };
        if rule.is_life() {
            fate.law = fate.conways_law();
        }
        Some(fate)
    }

    /// The state at a position, looking across any joined edge.
    fn state_seen_at(&self, x: &BigInt, y: &BigInt) -> u8 {
        let (column, row) = (grid_coordinate(x), grid_coordinate(y));
        self.rule().grid().source_of(column, row).map_or(0, |(source_column, source_row)| {
            self.get(x + (source_column - column), y + (source_row - row))
        })
    }
}

impl Fate {
    /// How many of the neighbours are alive.
    pub fn live_neighbours(&self) -> usize {
        self.neighbours.iter().filter(|neighbour| neighbour.is_alive).count()
    }

    fn conways_law(&self) -> Option<Law> {
        match (self.state, self.next) {
            (0, 0) => None,
            (0, _) => Some(Law::Reproduction),
            (_, 0) if self.live_neighbours() < 2 => Some(Law::UnderPopulation),
            (_, 0) => Some(Law::Overcrowding),
            _ => Some(Law::Survival),
        }
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let neighbours = match self.live_neighbours() {
            0 => "no live neighbours".into(),
            1 => "1 live neighbour".into(),
            count => format!("{count} live neighbours"),
        };
        let Self { state, next, .. } = self;
        if !self.has_two_states {
            let verb = if state == next { "keeps it in" } else { "moves it to" };
            let start = format!("This cell is in state {state} and has {neighbours}.");
            return write!(formatter, "{start} The rule {verb} state {next}.");
        }
        let (kind, outcome) = match (state, next) {
            (0, 0) => ("dead", "stays dead"),
            (0, _) => ("dead", "comes to life"),
            (_, 0) => ("live", "dies"),
            _ => ("live", "lives on"),
        };
        write!(formatter, "This {kind} cell has {neighbours}, so it {outcome}.")
    }
}

/// A coordinate in 64 bits. One that needs more than 32 becomes 2^40, which is past the edge of
/// every finite grid.
fn grid_coordinate(coordinate: &BigInt) -> i64 {
    i32::try_from(coordinate).map_or(1 << 40, i64::from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::{self, GridKind, Rng, RuleKind};

    #[test]
    fn each_of_the_four_laws_is_named() {
        let cross = Pattern::from_cells([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (9, 9)]);
        let law = |x, y| cross.fate(x, y).unwrap().law;
        assert_eq!(law(9, 9), Some(Law::UnderPopulation));
        assert_eq!(law(1, 0), Some(Law::Survival));
        assert_eq!(law(0, 0), Some(Law::Overcrowding));
        assert_eq!(law(1, 1), Some(Law::Reproduction));
        assert_eq!(law(2, 0), None);
    }

    #[test]
    fn a_cell_far_out_has_the_same_fate_as_one_at_the_origin() {
        let (blinker, far) = (Pattern::from_cells([(-1, 0), (0, 0), (1, 0)]), BigInt::ONE << 99_u8);
        assert_eq!(blinker.translated(far.clone(), 0).fate(far, 1), blinker.fate(0, 1));
    }

    #[test]
    fn fates_agree_with_the_reference_in_every_family_and_on_every_grid() {
        let mut rng = Rng::with_seed(7);
        for (rule_kind, grid_kind) in
            RuleKind::all().flat_map(|rule| GridKind::all().map(move |grid| (rule, grid)))
        {
            let grid = reference::random_grid(&mut rng, grid_kind, 8);
            let Ok(rule) = reference::random_rule(&mut rng, rule_kind).with_grid(grid) else {
                continue;
            };
            let (cells, generation) = (reference::random_cells(&mut rng, &rule, 5), rng.u64(0..2));
            let next = reference::step(&rule, &cells, generation);
            let states = cells.iter().map(|(&(x, y), &state)| (x, y, state));
            let pattern = Pattern::from_states(states, rule.clone()).unwrap();
            let pattern = pattern.with_generation(generation);
            for &(x, y) in cells.keys().chain(next.keys()).take(60) {
                let expected = next.get(&(x, y)).copied().unwrap_or(0);
                assert_eq!(pattern.fate(x, y).unwrap().next, expected, "{rule} at {x}, {y}");
            }
        }
    }
}
