//! The beginner's view: a rectangle of cells that can be read, set and stepped.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fmt, ptr};

use lidka::BoardError;

use crate::error::Result;
use crate::numbers::{Exact, unsigned};
use crate::pattern::Pattern;
use crate::running::{Cancellation, in_slices};

/// One square of a board.
#[derive(Clone, Copy, uniffi::Enum)]
pub enum Cell {
    /// An empty square, drawn as a dot.
    Dead,
    /// A living cell, drawn as `O`.
    Alive,
}

#[uniffi::export]
impl Cell {
    /// What this cell becomes when that many of its eight neighbours are alive.
    pub fn next(&self, living_neighbours: i32) -> Result<Self> {
        let count = unsigned("a number of neighbours", living_neighbours)?;
        Ok(lidka::Cell::from(*self).next(count).into())
    }
}

impl From<Cell> for lidka::Cell {
    fn from(cell: Cell) -> Self {
        matches!(cell, Cell::Alive).into()
    }
}

impl From<lidka::Cell> for Cell {
    fn from(cell: lidka::Cell) -> Self {
        if cell.is_alive() { Self::Alive } else { Self::Dead }
    }
}

type Edges = lidka::Edges;

/// What lies past the edges of a board.
#[uniffi::remote(Enum)]
pub enum Edges {
    /// Nothing: a cell on an edge has fewer neighbours.
    Dead,
    /// The opposite edge: what leaves on the right comes back on the left.
    Wrapped,
}

/// A place on a board.
#[derive(uniffi::Record)]
pub struct Position {
    /// The column, from 0 at the left.
    x: i32,
    /// The row, from 0 at the top.
    y: i32,
}

/// A game of Conway's Life on a rectangle of cells, with (0, 0) at the top left.
///
/// Two boards are equal when they have the same size, edges and cells. Threads may share one.
#[derive(uniffi::Object)]
#[uniffi::export(Display, Eq, Hash)]
pub struct Board(Mutex<lidka::Board>);

#[uniffi::export]
impl Board {
    /// A board of dead cells, with dead edges.
    #[uniffi::constructor]
    pub fn new(width: i32, height: i32) -> Result<Self> {
        let (width, height) = size(width, height)?;
        Ok(lidka::Board::new(width, height)?.into())
    }

    /// A board on which about half of the cells are alive. A seed always gives the same cells.
    #[uniffi::constructor]
    pub fn random(width: i32, height: i32, seed: i64) -> Result<Self> {
        let (width, height) = size(width, height)?;
        Ok(lidka::Board::random(width, height, seed.cast_unsigned())?.into())
    }

    /// A board with a pattern in its middle.
    #[uniffi::constructor]
    pub fn from_pattern(width: i32, height: i32, pattern: &Pattern) -> Result<Self> {
        let (width, height) = size(width, height)?;
        Ok(lidka::Board::from_pattern(width, height, &pattern.inner)?.into())
    }

    /// Reads a picture with a line for each row: `O` for a living cell and a dot for a dead one.
    #[uniffi::constructor]
    pub fn parse(picture: &str) -> Result<Self> {
        Ok(picture.parse::<lidka::Board>()?.into())
    }

    /// A copy of this board with other edges.
    pub fn with_edges(&self, edges: Edges) -> Self {
        self.lock().clone().with_edges(edges).into()
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.lock().width() as i32
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.lock().height() as i32
    }

    /// What lies past the edges.
    pub fn edges(&self) -> Edges {
        self.lock().edges()
    }

    /// How many steps the board has taken.
    pub fn generation(&self) -> Exact {
        Exact::of(self.lock().generation())
    }

    /// How many cells are alive.
    pub fn population(&self) -> i64 {
        self.lock().population().cast_signed()
    }

    /// The cell in column `x` of row `y`.
    pub fn get(&self, x: i32, y: i32) -> Result<Cell> {
        let (x, y) = position(x, y)?;
        Ok(self.lock().get(x, y).ok_or(BoardError::OffTheBoard(x, y))?.into())
    }

    /// Changes the cell in column `x` of row `y`.
    pub fn set(&self, x: i32, y: i32, cell: Cell) -> Result<()> {
        let (x, y) = position(x, y)?;
        Ok(self.lock().set(x, y, cell.into())?)
    }

    /// Each of a cell's neighbours, in reading order.
    pub fn neighbours(&self, x: i32, y: i32) -> Result<Vec<Position>> {
        let (x, y) = position(x, y)?;
        let neighbours = self.lock().neighbours(x, y).into_iter();
        Ok(neighbours.map(|(x, y)| Position { x: x as i32, y: y as i32 }).collect())
    }

    /// How many of a cell's neighbours are alive.
    pub fn living_neighbours(&self, x: i32, y: i32) -> Result<i32> {
        let (x, y) = position(x, y)?;
        Ok(self.lock().living_neighbours(x, y) as i32)
    }

    /// Moves on one generation.
    pub fn step(&self) {
        self.lock().step();
    }

    /// Moves on many generations, much faster than as many steps.
    #[uniffi::method(default(cancellation = None))]
    pub fn advance(&self, generations: i64, cancellation: Option<Arc<Cancellation>>) -> Result<()> {
        let mut board = self.lock();
        let generations = unsigned("a number of generations", generations)?;
        let target = board.generation().saturating_add(generations);
        in_slices(cancellation.as_deref(), |slice| board.run_toward(target, slice))
    }

    /// The board one generation later. This one stays as it is.
    pub fn next_generation(&self) -> Self {
        self.lock().next_generation().into()
    }

    /// The board as a pattern, to save or identify. Its rule carries the size and the edges.
    pub fn to_pattern(&self) -> Pattern {
        self.lock().to_pattern().into()
    }
}

impl Board {
    fn lock(&self) -> MutexGuard<'_, lidka::Board> {
        crate::lock(&self.0)
    }
}

fn size(width: i32, height: i32) -> Result<(usize, usize)> {
    Ok((unsigned("a width", width)?, unsigned("a height", height)?))
}

fn position(x: i32, y: i32) -> Result<(usize, usize)> {
    Ok((unsigned("a column", x)?, unsigned("a row", y)?))
}

impl From<lidka::Board> for Board {
    fn from(board: lidka::Board) -> Self {
        Self(Mutex::new(board))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lock().fmt(formatter)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        // Always in the same order, or `a == b` and `b == a` on two threads could deadlock.
        let [first, second] =
            if ptr::from_ref(self) < other { [self, other] } else { [other, self] };
        ptr::eq(first, second) || *first.lock() == *second.lock()
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.to_pattern().hash(hasher);
    }
}
