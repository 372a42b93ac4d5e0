//! The beginner's view of Life: a rectangle of cells that can be read, set and stepped.
//!
//! The cells are kept in a bitmap, so reading or setting one is a few instructions. A step runs on
//! the dense engine, which is kept from one step to the next and started again after an edit.

mod bitmap;
mod error;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::ops::Index;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use num_bigint::BigInt;

use self::bitmap::Bitmap;
pub use self::error::BoardError;
use crate::cell::Cell;
use crate::engine::{EngineKind, Options, RunError};
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule};
use crate::universe::Universe;

/// A game of Conway's Life on a rectangle of cells.
///
/// The top-left cell is (0, 0); `x` grows to the right and `y` downward. Two boards are equal when
/// they have the same size, edges and cells. For other rules or endless space, see [`Universe`].
///
/// ```
/// use lidka::{Board, Cell};
///
/// let mut board = Board::new(3, 3)?;
/// for x in 0..3 {
///     board.set(x, 1, Cell::Alive)?;
/// }
/// board.step();
/// assert_eq!(board.to_string(), ".O.\n.O.\n.O.");
/// assert_eq!(board.next_generation(), "...\nOOO\n...".parse()?);
/// # Ok::<(), lidka::BoardError>(())
/// ```
pub struct Board {
    width: usize,
    height: usize,
    edges: Edges,
    generation: u64,
    cells: Bitmap,
    /// The engine from the last step, until a cell is edited. The lock is never taken: it is there
    /// to make a board `Sync`.
    universe: Mutex<Option<Universe>>,
}

/// What lies past the edges of a [`Board`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Edges {
    /// Nothing: a cell on an edge has fewer neighbours.
    #[default]
    Dead,
    /// The opposite edge: what leaves on the right comes back on the left.
    Wrapped,
}

impl Board {
    /// The greatest width or height.
    pub const MAX_SIDE: usize = 65_536;

    /// A board of dead cells, with dead edges.
    ///
    /// # Errors
    /// If a side is 0 or over [`Board::MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Result<Self, BoardError> {
        let sides = 1..=Self::MAX_SIDE;
        let grid = Grid::plane(width as u32, height as u32);
        let (columns, rows) = (grid.columns().zip(grid.rows()))
            .filter(|_| sides.contains(&width) && sides.contains(&height))
            .ok_or(BoardError::BadSize(width, height))?;
        let cells = Bitmap::blank(columns, rows);
        Ok(Self {
            width,
            height,
            edges: Edges::Dead,
            generation: 0,
            cells,
            universe: Mutex::default(),
        })
    }

    /// A board on which about half of the cells are alive. A seed always gives the same cells: those
    /// of `lidka run random:WxH --seed SEED`.
    ///
    /// ```
    /// # use lidka::Board;
    /// assert_eq!(Board::random(60, 30, 7)?, Board::random(60, 30, 7)?);
    /// # Ok::<(), lidka::BoardError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Board::new`], and if the machine lacks the memory.
    pub fn random(width: usize, height: usize, seed: u64) -> Result<Self, BoardError> {
        let mut board = Self::new(width, height)?;
        let soup = Pattern::random(width as u32, height as u32, 0.5, seed)?;
        board.cells.copy_from(soup.translated(-(width as i64 / 2), -(height as i64 / 2)).tree());
        Ok(board)
    }

    /// A board with a pattern in its middle.
    ///
    /// ```
    /// use lidka::{Board, Pattern};
    ///
    /// let blinker = Pattern::from_cells([(0, 0), (1, 0), (2, 0)]);
    /// assert_eq!(Board::from_pattern(5, 3, &blinker)?.to_string(), ".....\n.OOO.\n.....");
    /// # Ok::<(), lidka::BoardError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Board::new`], and if the pattern does not fit or is not one of Conway's Life.
    pub fn from_pattern(
        width: usize,
        height: usize,
        pattern: &Pattern,
    ) -> Result<Self, BoardError> {
        let mut board = Self::new(width, height)?;
        if !pattern.rule().is_life() {
            return Err(BoardError::NotLife(pattern.rule().clone()));
        }
        if let Some(bounds) = pattern.bounds() {
            let [half_width, half_height] =
                [bounds.width, bounds.height].map(|side| BigInt::from(side / 2_u8));
            let centred = pattern.translated(-bounds.x - half_width, -bounds.y - half_height);
            board.cells.copy_from(centred.with_rule(board.rule())?.tree());
        }
        Ok(board)
    }

    /// The board that a pattern was made from: the reverse of [`Board::to_pattern`].
    ///
    /// # Errors
    /// Unless the pattern is of Conway's Life, on a finite plane or torus of a board's size.
    pub fn from_grid(pattern: &Pattern) -> Result<Self, BoardError> {
        let grid = pattern.rule().grid();
        let [width, height] = [grid.width(), grid.height()].map(|side| side.unwrap_or(0));
        let edges = if grid == Grid::torus(width, height) { Edges::Wrapped } else { Edges::Dead };
        let mut board = Self::new(width as usize, height as usize)?.with_edges(edges);
        if *pattern.rule() != board.rule() {
            return Err(BoardError::NotLife(pattern.rule().clone()));
        }
        board.cells.copy_from(pattern.clone().checked()?.tree());
        board.generation = pattern.generation().try_into().unwrap_or(u64::MAX);
        Ok(board)
    }

    /// The same board with other edges.
    #[must_use]
    pub fn with_edges(self, edges: Edges) -> Self {
        Self { edges, universe: Mutex::default(), ..self }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// What lies past the edges.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// How many steps the board has taken.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How many cells are alive.
    pub fn population(&self) -> u64 {
        self.cells.population()
    }

    /// The cell in column `x` of row `y`, or `None` if that is off the board.
    /// Where it is known to be on the board, `board[(x, y)]` is shorter.
    pub fn get(&self, x: usize, y: usize) -> Option<Cell> {
        (x < self.width && y < self.height).then(|| self.cells.get(x, y).into())
    }

    /// Changes the cell in column `x` of row `y`.
    ///
    /// # Errors
    /// If that is off the board.
    pub fn set(&mut self, x: usize, y: usize, cell: Cell) -> Result<(), BoardError> {
        if self.get(x, y).ok_or(BoardError::OffTheBoard(x, y))? != cell {
            self.cells.flip(x, y);
            *self.universe() = None;
        }
        Ok(())
    }

    /// The `(x, y)` of each of a cell's neighbours, in reading order.
    ///
    /// With dead edges a cell has 3 in a corner, 5 on an edge and 8 inside. With wrapped edges it
    /// always has 8, and on a board under 3 cells across some are the same. Off the board there are none.
    ///
    /// ```
    /// let board = lidka::Board::new(5, 5)?;
    /// assert_eq!(board.neighbours(0, 0), [(1, 0), (0, 1), (1, 1)]);
    /// # Ok::<(), lidka::BoardError>(())
    /// ```
    pub fn neighbours(&self, x: usize, y: usize) -> Vec<(usize, usize)> {
        self.around(x, y).collect()
    }

    /// How many of a cell's [neighbours](Board::neighbours) are alive.
    pub fn living_neighbours(&self, x: usize, y: usize) -> usize {
        self.around(x, y).filter(|&(x, y)| self.cells.get(x, y)).count()
    }

    /// Moves on one generation: every cell becomes its [`Cell::next`], all at once.
    pub fn step(&mut self) {
        self.advance(1);
    }

    /// Moves on many generations, much faster than as many calls of [`Board::step`].
    ///
    /// # Panics
    /// As a `Vec` does, if the system has no more memory to give.
    pub fn advance(&mut self, generations: u64) {
        let run = self.run(|universe| universe.advance(generations));
        run.expect("the system has the memory for a board");
    }

    /// Works toward a generation for about `slice`, and says whether it is there. See
    /// [`Universe::run_toward`].
    ///
    /// # Errors
    /// If the system has no more memory to give.
    pub fn run_toward(&mut self, generation: u64, slice: Duration) -> Result<bool, RunError> {
        self.run(|universe| universe.run_toward(&generation.into(), slice))
    }

    /// The board one generation later. This one stays as it is.
    #[must_use]
    pub fn next_generation(&self) -> Self {
        let mut next = self.clone();
        next.step();
        next
    }

    /// The board as a pattern, to save, draw or analyse. Its rule carries the board's size and edges,
    /// and the board's middle cell is at (0, 0).
    pub fn to_pattern(&self) -> Pattern {
        Pattern::from_tree(self.cells.to_tree(), self.rule()).with_generation(self.generation)
    }

    fn run<T>(
        &mut self,
        work: impl FnOnce(&mut Universe) -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        let mut universe = match self.universe().take() {
            Some(universe) => universe,
            None => {
                // The limit on a side bounds the memory already.
                let options = Options {
                    engine: Some(EngineKind::Dense),
                    memory: Some(u64::MAX),
                    ..Options::default()
                };
                Universe::with_options(&self.to_pattern(), &options)?
            }
        };
        let outcome = work(&mut universe)?;
        self.cells.copy_from(universe.pattern().tree());
        self.generation = universe.generation().try_into().unwrap_or(u64::MAX);
        *self.universe() = Some(universe);
        Ok(outcome)
    }

    fn universe(&mut self) -> &mut Option<Universe> {
        self.universe.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn rule(&self) -> Rule {
        let grid = match self.edges {
            Edges::Dead => Grid::plane(self.width as u32, self.height as u32),
            Edges::Wrapped => Grid::torus(self.width as u32, self.height as u32),
        };
        Rule::default().with_grid(grid).expect("Life runs on any grid of a board's size")
    }

    fn around(&self, x: usize, y: usize) -> impl Iterator<Item = (usize, usize)> {
        const DIRECTIONS: [(isize, isize); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let wraps = self.edges == Edges::Wrapped;
        let beside =
            move |position: usize, step, side: usize| match position.checked_add_signed(step) {
                Some(next) if next < side => Some(next),
                Some(_) => wraps.then_some(0),
                None => wraps.then_some(side - 1),
            };
        let directions = if self.get(x, y).is_some() { &DIRECTIONS[..] } else { &[] };
        directions
            .iter()
            .filter_map(move |&(dx, dy)| beside(x, dx, self.width).zip(beside(y, dy, self.height)))
    }
}

impl Index<(usize, usize)> for Board {
    type Output = Cell;

    /// The cell at `(x, y)`. As with a slice, it panics where [`Board::get`] returns `None`.
    fn index(&self, (x, y): (usize, usize)) -> &Cell {
        match self.get(x, y) {
            Some(Cell::Alive) => &Cell::Alive,
            Some(Cell::Dead) => &Cell::Dead,
            None => panic!("{}", BoardError::OffTheBoard(x, y)),
        }
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), universe: Mutex::default(), ..*self }
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.edges == other.edges && self.cells == other.cells
    }
}

impl Eq for Board {}

// The picture is what a failed comparison needs to show.
impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, edges, generation, .. } = self;
        write!(
            formatter,
            "{width}x{height} board, {edges:?} edges, generation {generation}:\n{self}"
        )
    }
}
