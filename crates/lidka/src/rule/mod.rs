//! What a rule string means, and the grid it runs on.
//!
//! Every spelling is reduced to one of a few families, which only the kernel looks
//! into. Invariant: in every family but a rule file's, an empty neighbourhood stays empty.

mod convert;
mod error;
mod file;
mod grid;
mod hensel;
mod history;
mod investigator;
mod jvn;
mod larger_than_life;
mod library;
mod map;
mod names;
mod notation;
mod range;
mod table;
mod tree;
mod tree_builder;
mod unsupported;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

pub use error::RuleError;
pub use grid::{Axis, Grid, Topology};
pub(crate) use history::BOUNDARY;
pub(crate) use larger_than_life::{LargerThanLife, Totals};
pub use library::RuleLibrary;
pub(crate) use range::Used;
pub(crate) use table::{Neighbourhood, TruthTable};
pub(crate) use tree::RuleTree;

/// A cellular automaton and the grid it runs on.
///
/// A rule is parsed from any spelling, printed in the canonical one, and cheap to clone.
/// [`RuleLibrary`] also finds the rules that `.rule` files define.
///
/// ```
/// use lidka::{Grid, Rule};
///
/// let high_life: Rule = "23/36".parse()?;
/// assert_eq!(high_life, "HighLife".parse()?);
/// assert_eq!(high_life.with_grid(Grid::torus(30, 20))?.to_string(), "B36/S23:T30,20");
/// # Ok::<(), lidka::RuleError>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    automaton: Arc<Automaton>,
    grid: Grid,
}

/// A rule without its grid.
struct Automaton {
    /// The canonical spelling.
    name: String,
    family: Family,
    hexagonal: bool,
    /// Whether the background is alive in odd generations and dead in even ones.
    blinks: bool,
    colours: Vec<Option<[u8; 3]>>,
    /// The text of the rule file, unless the rule is built in.
    definition: Option<String>,
}

impl Automaton {
    fn new(name: String, family: Family, hexagonal: bool) -> Self {
        Self { name, family, hexagonal, blinks: false, colours: Vec::new(), definition: None }
    }
}

/// How a rule computes the next state.
#[derive(Debug)]
pub(crate) enum Family {
    /// The steps from even and from odd generations. They act on the stored cells, which under
    /// a B0 rule are those that differ from the background.
    TwoState([TruthTable; 2]),
    /// Only state 1 is alive; a cell that fails to survive counts up through the other states.
    Generations { table: TruthTable, states: u16 },
    /// Odd states are alive; the others record where life has been.
    History(TruthTable),
    /// History with 19 more states of markers and labels.
    Super(TruthTable),
    /// Any function of nine cells: a rule file's table or tree, or a built-in family's.
    Tree(RuleTree),
    /// A count over a neighbourhood of any range.
    LargerThanLife(LargerThanLife),
}

impl Rule {
    /// The number of cell states, from 2 to 256, the dead state included.
    pub fn states(&self) -> u16 {
        match self.family() {
            Family::TwoState(_) => 2,
            Family::Generations { states, .. } => *states,
            Family::History(_) => history::HISTORY_STATES,
            Family::Super(_) => history::SUPER_STATES,
            Family::Tree(tree) => tree.states(),
            Family::LargerThanLife(rule) => rule.states(),
        }
    }

    /// The grid that the rule runs on.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Whether the grid's edges can change a result. Dead edges cannot if the rule never fills an
    /// empty cell, as in WireWorld.
    pub(crate) fn feels_edges(&self) -> bool {
        let has_no_births = matches!(self.family(), Family::Tree(tree) if !tree.has_births());
        self.grid().is_bounded() && !(has_no_births && self.grid().topology() == Topology::Plane)
    }

    /// Whether even and odd generations follow different rules, as they do under most B0 rules.
    pub(crate) fn alternates(&self) -> bool {
        match self.family() {
            Family::TwoState([even, odd]) => even != odd,
            Family::LargerThanLife(rule) => rule.conditions(false) != rule.conditions(true),
            _ => false,
        }
    }

    /// Whether the background is alive in odd generations only, which makes every period even.
    /// The stored cells of such a rule need not alternate: those of B01368/S1346 do not.
    pub(crate) fn background_blinks(&self) -> bool {
        self.automaton.blinks
    }

    /// Whether the rule is a table over two states and the nearest neighbours.
    pub(crate) fn is_two_state_table(&self) -> bool {
        matches!(self.family(), Family::TwoState(_))
    }

    /// Whether soups can be searched: the plane is open, and an object has one apgcode wherever it lies.
    pub(crate) fn has_soups(&self) -> bool {
        !self.grid.is_bounded()
            && match self.family() {
                Family::TwoState(_) | Family::Generations { .. } => true,
                Family::LargerThanLife(rule) => !rule.is_triangular(),
                Family::History(_) | Family::Super(_) | Family::Tree(_) => false,
            }
    }

    /// Whether a cell that fails to survive counts up through further states, as in Generations.
    pub(crate) fn has_dying_states(&self) -> bool {
        self.states() > 2
            && matches!(self.family(), Family::Generations { .. } | Family::LargerThanLife(_))
    }

    /// Whether this is B3/S23, on whatever grid.
    pub(crate) fn is_life(&self) -> bool {
        *self == Self { grid: self.grid, ..Self::default() }
    }

    /// The two-state rule that the live cells follow, if this is a History or Super rule.
    pub fn without_history(&self) -> Option<Self> {
        let (Family::History(table) | Family::Super(table)) = self.family() else { return None };
        let name = match self.automaton.name.trim_end_matches("History").trim_end_matches("Super") {
            "Life" => "B3/S23",
            name => name,
        };
        let automaton = Automaton {
            blinks: self.background_blinks(),
            ..Automaton::new(name.into(), Family::TwoState([*table; 2]), self.is_hexagonal())
        };
        Some(Self { automaton: Arc::new(automaton), grid: self.grid })
    }

    /// The same rule on another grid.
    ///
    /// As in Golly, Larger than Life raises a side to twice its neighbourhood's reach.
    ///
    /// # Errors
    ///
    /// If a side is over [`Grid::MAX_SIDE`], or the rule cannot run on such a grid.
    pub fn with_grid(&self, grid: Grid) -> Result<Self, RuleError> {
        Self::on_grid(Arc::clone(&self.automaton), grid)
    }

    /// The same rule on the infinite plane, or `None` for a rule file that would fill it at once.
    pub fn without_grid(&self) -> Option<Self> {
        self.with_grid(Grid::default()).ok()
    }

    fn on_grid(automaton: Arc<Automaton>, grid: Grid) -> Result<Self, RuleError> {
        let refuse = |cause: String| RuleError::UnsuitableGrid {
            rule: format!("{}{grid}", automaton.name),
            cause,
        };
        if grid.width().max(grid.height()) > Some(Grid::MAX_SIDE) {
            return Err(refuse(format!("a side is over the limit of {}", Grid::MAX_SIDE)));
        }
        let grid = match &automaton.family {
            Family::LargerThanLife(rule) => rule.fit(grid).map_err(refuse)?,
            Family::Tree(tree) if tree.fills_empty_space() && !grid.is_finite() => {
                return Err(refuse(
                    "the rule changes an all-zero neighbourhood, so it would fill an infinite \
                     grid at once; give it a finite one, such as :T100,100"
                        .into(),
                ));
            }
            _ => grid,
        };
        Ok(Self { automaton, grid })
    }

    /// Whether the cells are meant to be seen as hexagons, with NE and SW not adjacent.
    pub fn is_hexagonal(&self) -> bool {
        self.automaton.hexagonal
    }

    /// The red, green and blue that the rule itself gives each state, indexed by state.
    /// The slice is empty if the rule has no colours of its own.
    pub fn colours(&self) -> &[Option<[u8; 3]>] {
        &self.automaton.colours
    }

    /// The text of the `.rule` file that defines this rule, unless it is built in.
    pub fn definition(&self) -> Option<&str> {
        self.automaton.definition.as_deref()
    }

    /// The best-known names of rules, each with its rule string. Some 600 more parse too.
    pub fn named() -> impl Iterator<Item = (&'static str, &'static str)> {
        names::NAMED_RULES.iter().copied()
    }

    pub(crate) fn family(&self) -> &Family {
        &self.automaton.family
    }

    /// The offsets of the other cells that a cell's next state depends on, in reading order. Under
    /// a triangular rule they are upside down for a cell at which x + y is odd.
    pub(crate) fn neighbours(&self, odd_cell: bool) -> Vec<(i32, i32)> {
        let within = |(across, down): (i32, i32)| {
            let offsets = (-down..=down).flat_map(move |y| (-across..=across).map(move |x| (x, y)));
            offsets.filter(|&offset| offset != (0, 0))
        };
        let nearest = |is_seen: &dyn Fn(u8) -> bool| {
            within((1, 1)).filter(|(x, y)| is_seen((3 * y + x + 4) as u8)).collect()
        };
        match self.family() {
            Family::TwoState([table, _])
            | Family::Generations { table, .. }
            | Family::History(table)
            | Family::Super(table) => {
                nearest(&|place| table.neighbourhood().includes(place.into()))
            }
            Family::Tree(tree) => nearest(&|place| tree.order().contains(&place)),
            Family::LargerThanLife(wide) => {
                let down = if odd_cell && wide.is_triangular() { -1 } else { 1 };
                within(wide.reach()).filter(|&(x, y)| wide.weight(x, down * y) != 0).collect()
            }
        }
    }

    /// Whether a neighbour in this state counts as alive.
    pub(crate) fn counts_as_alive(&self, state: u8) -> bool {
        match self.family() {
            Family::TwoState(_) | Family::Generations { .. } => state == 1,
            Family::History(_) | Family::Super(_) => state % 2 == 1,
            Family::Tree(_) => state != 0,
            Family::LargerThanLife(wide) => wide.state_weights()[usize::from(state)] != 0,
        }
    }

    fn identity(&self) -> (&str, Grid, Option<&str>) {
        (&self.automaton.name, self.grid, self.definition())
    }
}

/// The next state where cells die by counting up through `states`, as in Generations.
/// `lives` is whether the neighbours allow a birth (for state 0) or survival (for state 1).
#[inline(always)]
pub(crate) fn next_decaying_state(state: u8, lives: bool, states: u16) -> u8 {
    let last = (states - 1) as u8;
    let decayed = if state == 0 || state == last { 0 } else { state.wrapping_add(1) };
    if lives && state <= 1 { 1 } else { decayed }
}

impl Default for Rule {
    /// Conway's Life, B3/S23, on the infinite plane.
    fn default() -> Self {
        static LIFE: LazyLock<Rule> = LazyLock::new(|| "B3/S23".parse().expect("B3/S23 is a rule"));
        LIFE.clone()
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    /// Parses any rule that needs no `.rule` file.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        RuleLibrary::new().parse(text)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{}{}", self.automaton.name, self.grid))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Rule({self})")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

#[cfg(test)]
mod tests;
