//! The beginner's view: a rectangle of cells that can be read, set and stepped.

use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::{Count, Exact, exact};
use crate::pattern::Pattern;

/// One square of a board.
#[wasm_bindgen]
#[derive(Clone, Copy, Debug)]
pub enum Cell {
    Dead,
    Alive,
}

/// What lies past the edges of a board: nothing, or the opposite edge.
#[wasm_bindgen]
#[derive(Clone, Copy, Debug)]
pub enum Edges {
    Dead,
    Wrapped,
}

/// A game of Conway's Life on a rectangle of cells, with (0, 0) at the top left.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Board(lidka::Board);

#[wasm_bindgen]
extern "C" {
    /// The column and row of each of some cells.
    #[wasm_bindgen(typescript_type = "[x: number, y: number][]")]
    pub type Positions;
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

fn whole(number: f64) -> Result<usize> {
    crate::numbers::whole("a size, position or count", number)
}

fn within_64_bits(count: &Count) -> Result<u64> {
    count.parse()?.try_into().map_err(|_| JsError::new("a board's counts must be under 2^64"))
}

/// What a cell becomes when that many of its eight neighbours are alive.
#[wasm_bindgen(js_name = nextCell)]
pub fn next_cell(
    cell: Cell,
    #[wasm_bindgen(js_name = livingNeighbours)] living_neighbours: f64,
) -> Result<Cell> {
    Ok(lidka::Cell::from(cell).next(whole(living_neighbours)?).into())
}

#[wasm_bindgen]
impl Board {
    /// A board of dead cells, with dead edges.
    #[wasm_bindgen(constructor)]
    pub fn new(width: f64, height: f64) -> Result<Board> {
        Ok(Self(lidka::Board::new(whole(width)?, whole(height)?)?))
    }

    /// A board on which about half of the cells are alive. A seed always gives the same cells.
    pub fn random(width: f64, height: f64, seed: &Count) -> Result<Board> {
        Ok(Self(lidka::Board::random(whole(width)?, whole(height)?, within_64_bits(seed)?)?))
    }

    /// A board with a pattern in its middle.
    #[wasm_bindgen(js_name = fromPattern)]
    pub fn from_pattern(width: f64, height: f64, pattern: &Pattern) -> Result<Board> {
        Ok(Self(lidka::Board::from_pattern(whole(width)?, whole(height)?, &pattern.inner)?))
    }

    /// Reads a picture with a line for each row: `O` for a living cell and `.` for a dead one.
    pub fn parse(picture: &str) -> Result<Board> {
        Ok(Self(picture.parse()?))
    }

    /// A copy of this board with other edges.
    #[wasm_bindgen(js_name = withEdges)]
    pub fn with_edges(&self, edges: Edges) -> Board {
        Self(self.0.clone().with_edges(match edges {
            Edges::Dead => lidka::Edges::Dead,
            Edges::Wrapped => lidka::Edges::Wrapped,
        }))
    }

    /// The number of columns.
    #[wasm_bindgen(getter)]
    pub fn width(&self) -> usize {
        self.0.width()
    }

    /// The number of rows.
    #[wasm_bindgen(getter)]
    pub fn height(&self) -> usize {
        self.0.height()
    }

    /// What lies past the edges.
    #[wasm_bindgen(getter)]
    pub fn edges(&self) -> Edges {
        match self.0.edges() {
            lidka::Edges::Dead => Edges::Dead,
            lidka::Edges::Wrapped => Edges::Wrapped,
        }
    }

    /// How many steps the board has taken.
    #[wasm_bindgen(getter)]
    pub fn generation(&self) -> Exact {
        exact(self.0.generation())
    }

    /// How many cells are alive.
    #[wasm_bindgen(getter)]
    pub fn population(&self) -> Exact {
        exact(self.0.population())
    }

    /// The cell in column `x` of row `y`.
    pub fn get(&self, x: f64, y: f64) -> Result<Cell> {
        let (x, y) = (whole(x)?, whole(y)?);
        Ok(self.0.get(x, y).ok_or(lidka::BoardError::OffTheBoard(x, y))?.into())
    }

    /// Changes the cell in column `x` of row `y`.
    pub fn set(&mut self, x: f64, y: f64, cell: Cell) -> Result<()> {
        Ok(self.0.set(whole(x)?, whole(y)?, cell.into())?)
    }

    /// Each of a cell's neighbours, in reading order.
    pub fn neighbours(&self, x: f64, y: f64) -> Result<Positions> {
        let neighbours = self.0.neighbours(whole(x)?, whole(y)?);
        let pairs: Vec<_> = neighbours.into_iter().map(|(x, y)| (x as u32, y as u32)).collect();
        Ok(serde_wasm_bindgen::to_value(&pairs)?.unchecked_into())
    }

    /// How many of a cell's neighbours are alive.
    #[wasm_bindgen(js_name = livingNeighbours)]
    pub fn living_neighbours(&self, x: f64, y: f64) -> Result<usize> {
        Ok(self.0.living_neighbours(whole(x)?, whole(y)?))
    }

    /// Moves on one generation.
    pub fn step(&mut self) {
        self.0.step();
    }

    /// Moves on many generations, much faster than as many steps.
    pub fn advance(&mut self, generations: &Count) -> Result<()> {
        self.0.advance(within_64_bits(generations)?);
        Ok(())
    }

    /// The board one generation later. This one stays as it is.
    #[wasm_bindgen(js_name = nextGeneration)]
    pub fn next_generation(&self) -> Board {
        Self(self.0.next_generation())
    }

    /// The board as a pattern, to save, draw or identify. Its rule carries the size and the edges.
    #[wasm_bindgen(js_name = toPattern)]
    pub fn to_pattern(&self) -> Pattern {
        self.0.to_pattern().into()
    }

    /// Whether two boards have the same size, edges and cells.
    pub fn equals(&self, other: &Board) -> bool {
        self.0 == other.0
    }

    /// The picture that `parse` reads.
    #[wasm_bindgen(js_name = toString)]
    pub fn picture(&self) -> String {
        self.0.to_string()
    }
}
