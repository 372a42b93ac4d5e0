//! The beginner's view of Life.

use lidka::count::with_commas;
use lidka::{BigUint, Cell, Edges};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::keywords::{Given, choose};
use crate::numbers::{Coordinate, Count};
use crate::pattern::Pattern;
use crate::pickling::{self, Reduced};
use crate::shared::Shared;
use crate::values::{self, Object};
use crate::{arrays, pictures, reading};

/// A game of Conway's Life on a rectangle of cells, which starts with them all dead.
///
/// `board[x, y]` is the Cell in column x of row y, counted from (0, 0) at the top left. Past
/// "dead" edges there is nothing; past "wrapped" ones lies the opposite edge. Two boards are equal
/// when they have the same size, edges and cells.
///
/// >>> board = Board(3, 3)
/// >>> for x in range(3):
/// ...     board[x, 1] = Cell.ALIVE
/// >>> board.step()
/// >>> print(board)
/// .O.
/// .O.
/// .O.
#[pyclass(frozen, mapping, module = "lidka")]
pub struct Board {
    /// The number of columns.
    #[pyo3(get)]
    width: usize,
    /// The number of rows.
    #[pyo3(get)]
    height: usize,
    /// What lies past the edges: "dead" or "wrapped".
    #[pyo3(get)]
    edges: &'static str,
    board: Shared<lidka::Board>,
}

impl From<lidka::Board> for Board {
    fn from(board: lidka::Board) -> Self {
        let (width, height, edges) = (board.width(), board.height(), board.edges().into());
        Self { width, height, edges, board: Shared::new(board) }
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (width, height, *, edges="dead"))]
    fn new(py: Python<'_>, width: Count, height: Count, edges: &str) -> Result<Self> {
        let (width, height) = size(width, height)?;
        Self::made(py, edges, || Ok(lidka::Board::new(width, height)?))
    }

    /// A board on which about half of the cells are alive. A seed always gives the same cells.
    #[staticmethod]
    #[pyo3(signature = (width, height, seed=None, *, edges="dead"))]
    fn random(
        py: Python<'_>,
        width: Count,
        height: Count,
        seed: Option<Count>,
        edges: &str,
    ) -> Result<Self> {
        let (width, height) = size(width, height)?;
        let seed = seed.map_or_else(|| Ok(lidka::format::fresh_seed()), reading::seed)?;
        Self::made(py, edges, || Ok(lidka::Board::random(width, height, seed)?))
    }

    /// A board with a pattern of Conway's Life in its middle.
    #[staticmethod]
    #[pyo3(signature = (width, height, pattern, *, edges="dead"))]
    fn from_pattern(
        py: Python<'_>,
        width: Count,
        height: Count,
        pattern: &Pattern,
        edges: &str,
    ) -> Result<Self> {
        let (width, height) = size(width, height)?;
        Self::made(py, edges, || Ok(lidka::Board::from_pattern(width, height, &pattern.0)?))
    }

    /// The board in a picture, with O or * for each living cell and a dot for each dead one.
    #[staticmethod]
    #[pyo3(signature = (picture, *, edges="dead"))]
    fn parse(py: Python<'_>, picture: &str, edges: &str) -> Result<Self> {
        Self::made(py, edges, || Ok(picture.parse()?))
    }

    /// How many steps the board has taken.
    #[getter]
    fn generation(&self, py: Python<'_>) -> u64 {
        self.board.look(py, |board| board.generation())
    }

    /// How many cells are alive.
    #[getter]
    fn population(&self, py: Python<'_>) -> u64 {
        self.board.look(py, |board| board.population())
    }

    /// A copy of the board with other edges.
    fn with_edges(&self, py: Python<'_>, edges: &str) -> Result<Self> {
        let board = self.snapshot(py);
        Self::made(py, edges, || Ok(board))
    }

    /// The (x, y) of each of a cell's neighbours, in reading order.
    fn neighbours(
        &self,
        py: Python<'_>,
        x: Coordinate,
        y: Coordinate,
    ) -> Result<Vec<(usize, usize)>> {
        let (x, y) = self.place((x, y))?;
        Ok(self.board.look(py, |board| board.neighbours(x, y)))
    }

    /// How many of a cell's neighbours are alive.
    fn living_neighbours(&self, py: Python<'_>, x: Coordinate, y: Coordinate) -> Result<usize> {
        let (x, y) = self.place((x, y))?;
        Ok(self.board.look(py, |board| board.living_neighbours(x, y)))
    }

    /// Moves on one generation: every cell becomes its Cell.next, all at once.
    fn step(&self, py: Python<'_>) -> Result<()> {
        self.advance(py, Count(BigUint::ONE))
    }

    /// Moves on many generations, much faster than as many steps. Ctrl-C leaves it part of the way.
    fn advance(&self, py: Python<'_>, generations: Count) -> Result<()> {
        self.board.change(py, |board, watch| {
            let start = board.lock().generation();
            let target = start + generations.within("generations", 0..=u64::MAX - start)?;
            watch.drive(|slice| Ok(board.lock().run_toward(target, slice)?))
        })
    }

    /// The board one generation later. This one stays as it is.
    fn next_generation(&self, py: Python<'_>) -> Self {
        self.board.look(py, |board| board.next_generation()).into()
    }

    /// The board as a pattern, to save, draw or analyse.
    ///
    /// Its rule carries the board's size and edges, and the board's middle cell is at (0, 0).
    fn to_pattern(&self, py: Python<'_>) -> Pattern {
        Pattern(self.board.look(py, |board| board.to_pattern()))
    }

    /// The cells as a uint8 array, indexed [y, x].
    fn to_array<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        arrays::states(py, &self.to_pattern(py).0, None)
    }

    fn __getitem__<'py>(
        &self,
        py: Python<'py>,
        place: (Coordinate, Coordinate),
    ) -> Result<Object<'py>> {
        let place = self.place(place)?;
        Ok(values::cell(py, self.board.look(py, |board| board[place]))?)
    }

    fn __setitem__(
        &self,
        py: Python<'_>,
        place: (Coordinate, Coordinate),
        cell: &Object,
    ) -> Result<()> {
        let ((x, y), cell) = (self.place(place)?, cell_of(cell)?);
        self.board.change(py, |board, _| Ok(board.lock().set(x, y, cell)?))
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> bool {
        // Locking both at once could deadlock with a thread that compares them the other way round.
        let other = other.snapshot(py);
        self.board.look(py, |board| *board == other)
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Object>,
        copy: Option<bool>,
    ) -> Result<Object<'py>> {
        let _ = dtype;
        arrays::for_numpy(py, &self.to_pattern(py).0, copy)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        pickling::reduce(py, "restore_board", &self.to_pattern(py).0)
    }

    fn __copy__(&self, py: Python<'_>) -> Self {
        self.snapshot(py).into()
    }

    fn __str__(&self, py: Python<'_>) -> String {
        self.board.look(py, |board| board.to_string())
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<Board {}>", self.summary(py))
    }

    #[pyo3(signature = (**_filters))]
    fn _repr_mimebundle_<'py>(
        &self,
        py: Python<'py>,
        _filters: Option<&Given>,
    ) -> Result<Object<'py>> {
        pictures::bundle(py, &self.to_pattern(py).0, &self.summary(py))
    }
}

impl Board {
    fn made(
        py: Python<'_>,
        edges: &str,
        make: impl FnOnce() -> Result<lidka::Board> + Send,
    ) -> Result<Self> {
        let edges = choose("edges", edges, &[Edges::Dead, Edges::Wrapped])?;
        Ok(py.detach(make)?.with_edges(edges).into())
    }

    fn snapshot(&self, py: Python<'_>) -> lidka::Board {
        self.board.look(py, |board| board.clone())
    }

    fn place(
        &self,
        (Coordinate(x), Coordinate(y)): (Coordinate, Coordinate),
    ) -> Result<(usize, usize)> {
        let place = usize::try_from(&x).ok().zip(usize::try_from(&y).ok());
        (place.filter(|&(x, y)| x < self.width && y < self.height))
            .ok_or_else(|| PyIndexError::new_err(format!("({x}, {y}) is not on the board")).into())
    }

    fn summary(&self, py: Python<'_>) -> String {
        let Self { width, height, edges, .. } = self;
        let [population, generation] = [self.population(py), self.generation(py)].map(with_commas);
        format!(
            "{width}x{height} with {edges} edges: population {population} at generation {generation}"
        )
    }
}

fn size(width: Count, height: Count) -> Result<(usize, usize)> {
    let sides = 1..=lidka::Board::MAX_SIDE;
    Ok((width.within("width", sides.clone())?, height.within("height", sides)?))
}

/// A `Cell`, or anything that equals one, such as `True`.
fn cell_of(value: &Object) -> Result<Cell> {
    match (value.eq(0)?, value.eq(1)?) {
        (false, false) => Err(Error::value(format_args!("{value:?} is not a Cell"))),
        (_, is_alive) => Ok(is_alive.into()),
    }
}

/// What a cell becomes when that many of its neighbours are alive.
#[pyfunction]
pub fn next_cell<'py>(cell: &Object<'py>, living_neighbours: Count) -> Result<Object<'py>> {
    let next = cell_of(cell)?.next(living_neighbours.within("living_neighbours", 0..=8)?);
    Ok(values::cell(cell.py(), next)?)
}

/// Unpickles a Board.
#[pyfunction]
pub fn restore_board(version: u32, state: &Object) -> Result<Board> {
    Ok(lidka::Board::from_grid(&pickling::restore(version, state)?)?.into())
}
