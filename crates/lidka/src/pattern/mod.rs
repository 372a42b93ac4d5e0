//! Patterns as cheap, immutable values.
//!
//! The cells live in a quadtree whose squares are shared between patterns, so a copy costs nothing,
//! an edit costs the depth of the tree, and a regular pattern of any size takes little memory.

pub(crate) mod allowance;
mod array;
pub(crate) mod block;
pub(crate) mod builder;
mod compare;
mod convert;
pub(crate) mod measure;
pub(crate) mod quadtree;
pub(crate) mod random;
mod rect;
pub(crate) mod rows;
pub(crate) mod sets;
mod sharing;
pub(crate) mod square;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;
mod torus;
mod transform;
pub(crate) mod windows;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

pub use self::allowance::OverMemoryCap;
pub use self::array::{ArrayError, Lines};
pub use self::compare::Changes;
use self::quadtree::Quadtree;
pub use self::random::SoupError;
pub use self::rect::Rect;
use self::sets::Operation;
pub use self::symmetry::{Symmetry, UnknownSymmetry};
pub use self::transform::Transform;
use crate::rule::{Grid, Rule};

/// Cells of up to 256 states, with their rule and generation.
///
/// Two patterns are equal when they have the same rule and the same cells in the same places.
/// Methods that change a pattern return a new one and leave the old one as it was.
///
/// ```
/// use lidka::{Pattern, Transform};
///
/// let row = Pattern::from_cells([(0, 0), (1, 0), (2, 0)]);
/// let column = row.transformed(Transform::RotateClockwise);
/// assert_eq!(row.union(&column).population(), 5_u32.into());
/// ```
#[derive(Clone, Default)]
pub struct Pattern {
    tree: Quadtree,
    rule: Rule,
    generation: BigUint,
    notes: Arc<Notes>,
}

/// What a file says about its pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Any other text, line by line.
    pub comments: Vec<String>,
}

/// Why some cells and a rule do not go together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PatternError {
    /// A cell is in a state that the rule lacks.
    #[error("cell state out of range: {rule} has states 0 to {}, not {state}", rule.states() - 1)]
    StateOutOfRange {
        /// The highest state in the pattern.
        state: u8,
        /// The rule that lacks it.
        rule: Rule,
    },
    /// A live cell lies past the edge of a bounded grid.
    #[error("live cells lie outside the grid: the pattern is {}x{} at ({}, {}), and the grid is {}", bounds.width, bounds.height, bounds.x, bounds.y, describe(grid))]
    OutsideGrid {
        /// The box around the live cells.
        bounds: Box<Rect>,
        /// The grid that is too small for them.
        grid: Grid,
    },
    /// A live cell lies too far from the origin.
    #[error("cells lie past the limit of 2^{} from the origin", Pattern::MAX_COORDINATE_LOG2)]
    TooFarOut,
}

fn describe(grid: &Grid) -> String {
    let [width, height] = [grid.width(), grid.height()]
        .map(|side| side.map_or("∞".into(), |side| side.to_string()));
    let [x, y] = [grid.columns(), grid.rows()]
        .map(|side| side.map_or("-∞".into(), |side| side.start.to_string()));
    format!("{width}x{height} at ({x}, {y})")
}

impl Pattern {
    /// No pattern is read, run or saved with cells further from the origin than 2 to this power.
    pub const MAX_COORDINATE_LOG2: u32 = crate::count::MAX_COORDINATE_LOG2;

    /// A pattern with no live cells.
    pub fn empty(rule: Rule) -> Self {
        Self::from_tree(Quadtree::default(), rule)
    }

    /// A pattern of Conway's Life with live cells at these `(x, y)` positions.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Self {
        Self::from_tree(cells.into_iter().map(|(x, y)| (x, y, 1)).collect(), Rule::default())
    }

    /// A pattern with cells in the given states, as `(x, y, state)`.
    ///
    /// # Errors
    /// If the rule lacks one of the states, or a live cell is outside its grid.
    pub fn from_states(
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
        rule: Rule,
    ) -> Result<Self, PatternError> {
        Self::from_tree(cells.into_iter().collect(), rule).checked()
    }

    pub(crate) fn from_tree(tree: Quadtree, rule: Rule) -> Self {
        Self { tree, rule, generation: BigUint::ZERO, notes: Arc::default() }
    }

    pub(crate) fn tree(&self) -> &Quadtree {
        &self.tree
    }

    pub(crate) fn with_tree(&self, tree: Quadtree) -> Self {
        Self { tree, ..self.clone() }
    }

    /// The rule that the pattern runs in, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// How many generations lie behind the pattern.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The pattern's name, author and comments.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The same cells under another rule.
    ///
    /// # Errors
    /// If the rule lacks one of their states, or a live cell is outside its grid.
    pub fn with_rule(&self, rule: Rule) -> Result<Self, PatternError> {
        Self { rule, ..self.clone() }.checked()
    }

    /// The same cells, counted as another generation.
    #[must_use]
    pub fn with_generation(&self, generation: impl Into<BigUint>) -> Self {
        Self { generation: generation.into(), ..self.clone() }
    }

    /// The same cells with another name, author and comments.
    #[must_use]
    pub fn with_notes(&self, notes: Notes) -> Self {
        Self { notes: Arc::new(notes), ..self.clone() }
    }

    /// The same cells, with the name and author moved into a comment that credits them as the source.
    /// It is for the result of an edit, which is no longer the pattern that they describe.
    #[must_use]
    pub fn as_edited(&self) -> Self {
        let source = match (&self.notes.name, &self.notes.author) {
            (None, None) => return self.clone(),
            (Some(name), None) => name.clone(),
            (name, Some(author)) => {
                format!("{} by {author}", name.as_deref().unwrap_or("a pattern"))
            }
        };
        let comments = self.notes.comments.iter().cloned();
        let comments = [format!("Edited from {source}")].into_iter().chain(comments).collect();
        self.with_notes(Notes { name: None, author: None, comments })
    }

    /// Confirms that the cells suit the rule, which edits and moves do not check.
    ///
    /// # Errors
    /// If the rule lacks one of their states, or a live cell is outside its grid or past
    /// [`Pattern::MAX_COORDINATE_LOG2`].
    pub fn checked(self) -> Result<Self, PatternError> {
        if self.tree.level() > Quadtree::MAX_LEVEL {
            return Err(PatternError::TooFarOut);
        }
        let state = self.highest_state();
        if u16::from(state) >= self.rule.states() {
            return Err(PatternError::StateOutOfRange { state, rule: self.rule });
        }
        let grid = self.rule.grid();
        if grid.is_bounded()
            && let Some(bounds) = self.bounds()
        {
            let allowed = self.grid_or(&bounds);
            if bounds.union(&allowed) != allowed {
                return Err(PatternError::OutsideGrid { bounds: Box::new(bounds), grid });
            }
        }
        Ok(self)
    }

    /// Drops any cells that lie outside the rule's grid.
    #[must_use]
    pub fn cropped_to_grid(&self) -> Self {
        if self.rule.grid().is_bounded() {
            self.cropped(&self.array_region())
        } else {
            self.clone()
        }
    }

    /// The grid, with the sides of `otherwise` where it has no end.
    pub(crate) fn grid_or(&self, otherwise: &Rect) -> Rect {
        let grid = self.rule.grid();
        let ends = |side: Range<i64>| (side.start.into(), side.end.into());
        let (left, right) = grid.columns().map_or((otherwise.x.clone(), otherwise.right()), ends);
        let (top, bottom) = grid.rows().map_or((otherwise.y.clone(), otherwise.bottom()), ends);
        Rect::between(left, top, right, bottom)
    }

    /// Whether every cell is in state 0.
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> BigUint {
        self.tree.population()
    }

    /// The smallest box around the live cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.tree.bounds()
    }

    /// The highest state that any cell is in.
    pub fn highest_state(&self) -> u8 {
        self.tree.root().highest_state()
    }

    /// About how many bytes of memory the cells take.
    pub fn memory(&self) -> usize {
        self.tree.memory_beyond(&Quadtree::default())
    }

    /// About how many bytes the cells take that are not shared with `earlier`, of which this pattern
    /// is an edit. It costs only as much time as the part that changed.
    pub fn memory_beyond(&self, earlier: &Self) -> usize {
        self.tree.memory_beyond(&earlier.tree)
    }

    /// The state of one cell.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        self.tree.get(&x.into(), &y.into())
    }

    /// Each live cell as `(x, y, state)`, in no particular order, or `None` if some lie beyond the
    /// range of `i64`. Crop and translate a pattern to list the cells of one part.
    pub fn cells(&self) -> Option<impl Iterator<Item = (i64, i64, u8)>> {
        (self.tree.level() <= i64::BITS).then(|| self.tree.cells())
    }

    /// The pattern with one cell set to `state`.
    ///
    /// # Panics
    /// As for [`Pattern::filled`].
    #[must_use]
    pub fn with_cell(&self, x: impl Into<BigInt>, y: impl Into<BigInt>, state: u8) -> Self {
        self.filled(&Rect::new(x, y, 1_u8, 1_u8), state)
    }

    /// The pattern with every cell in `rect` set to `state`; 0 clears it.
    ///
    /// # Panics
    /// If cells would be set past 2^1200. [`Pattern::try_filled`] never does.
    #[must_use]
    pub fn filled(&self, rect: &Rect, state: u8) -> Self {
        self.filled_unchecked(rect, state).expect("the cells are within reach")
    }

    /// [`Pattern::filled`] and then [`Pattern::checked`], for a rectangle that may be anywhere.
    ///
    /// # Errors
    /// As for [`Pattern::checked`].
    pub fn try_filled(&self, rect: &Rect, state: u8) -> Result<Self, PatternError> {
        self.filled_unchecked(rect, state)?.checked()
    }

    fn filled_unchecked(&self, rect: &Rect, state: u8) -> Result<Self, PatternError> {
        let cleared = self.tree.cleared(rect);
        if state == 0 || rect.is_empty() {
            return Ok(self.with_tree(cleared));
        }
        check_reach([&rect.x, &rect.y, &rect.right(), &rect.bottom()])?;
        Ok(self.with_tree(cleared.combined(&Quadtree::filled(rect, state), Operation::UNION)))
    }

    /// The cells inside `rect`, where they were.
    #[must_use]
    pub fn cropped(&self, rect: &Rect) -> Self {
        self.with_tree(self.tree.cropped(rect))
    }

    /// The pattern moved `dx` cells right and `dy` down.
    ///
    /// # Panics
    /// If it would move by more than 2^1200. [`Pattern::try_translated`] never does.
    #[must_use]
    pub fn translated(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        let (dx, dy) = (dx.into(), dy.into());
        check_reach([&dx, &dy]).expect("the move is within reach");
        self.with_tree(self.tree.translated(&dx, &dy))
    }

    /// [`Pattern::translated`] and then [`Pattern::checked`], for a move of any size.
    ///
    /// # Errors
    /// As for [`Pattern::checked`].
    pub fn try_translated(&self, dx: &BigInt, dy: &BigInt) -> Result<Self, PatternError> {
        check_reach([dx, dy])?;
        self.with_tree(self.tree.translated(dx, dy)).checked()
    }

    /// The pattern turned or mirrored, with the top-left corner of its box where it was.
    #[must_use]
    pub fn transformed(&self, transform: Transform) -> Self {
        let image = self.with_tree(self.tree.transformed(transform));
        match (self.bounds(), image.bounds()) {
            (Some(before), Some(after)) => image.translated(before.x - after.x, before.y - after.y),
            _ => image,
        }
    }

    /// The pattern turned or mirrored about the cell at (0, 0), which stays where it is.
    #[must_use]
    pub fn transformed_about_origin(&self, transform: Transform) -> Self {
        self.with_tree(self.tree.transformed_about_origin(transform))
    }

    /// The cells alive in either pattern; where both are, `other`'s state wins.
    /// Like the other set operations, it keeps this pattern's rule, generation and notes.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.with_tree(self.tree.combined(&other.tree, Operation::UNION))
    }

    /// The cells that are in the same state in both.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        self.with_tree(self.tree.combined(&other.tree, Operation::INTERSECTION))
    }

    /// This pattern's cells that are not in the same state in `other`.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        self.with_tree(self.tree.combined(&other.tree, Operation::DIFFERENCE))
    }

    /// The cells whose states differ, in `other`'s state where it has one. It is empty only if the
    /// two have the same cells.
    #[must_use]
    pub fn symmetric_difference(&self, other: &Self) -> Self {
        self.with_tree(self.tree.combined(&other.tree, Operation::SYMMETRIC_DIFFERENCE))
    }
}

/// Keeps every tree shallow enough for recursion. It allows more than [`Pattern::checked`] does, so
/// that the steps of an edit may pass outside the limit and come back.
fn check_reach<const N: usize>(coordinates: [&BigInt; N]) -> Result<(), PatternError> {
    const MOST_BITS: u64 = 1200;
    let is_near = coordinates.iter().all(|coordinate| coordinate.bits() <= MOST_BITS);
    is_near.then_some(()).ok_or(PatternError::TooFarOut)
}

/// The fewest dead cells between a box and an edge of the rule's grid, if it has any.
pub(crate) fn distance_to_edge(rule: &Rule, bounds: &Rect) -> Option<BigInt> {
    let (columns, rows) = (rule.grid().columns(), rule.grid().rows());
    let across = columns.map(|side| (&bounds.x - side.start).min(side.end - bounds.right()));
    let down = rows.map(|side| (&bounds.y - side.start).min(side.end - bounds.bottom()));
    across.into_iter().chain(down).min()
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.rule == other.rule && self.tree == other.tree
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.rule, &self.tree).hash(hasher);
    }
}

// A summary, since a tree written out in full may never end.
impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Pattern")
            .field("rule", &format_args!("{}", self.rule))
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("bounds", &self.bounds())
            .finish()
    }
}
