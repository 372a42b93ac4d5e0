//! Why a board was refused.

use super::Board;
use crate::pattern::{PatternError, SoupError};
use crate::rule::Rule;

/// Why a board cannot be made or changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is 0 or over [`Board::MAX_SIDE`].
    #[error("a board cannot be {0}x{1}: each side must be from 1 to {max}", max = Board::MAX_SIDE)]
    BadSize(usize, usize),
    /// The board has no cell at this `x` and `y`.
    #[error("({0}, {1}) is not on the board")]
    OffTheBoard(usize, usize),
    /// The pattern is wider or higher than the board.
    #[error(transparent)]
    DoesNotFit(#[from] PatternError),
    /// The random cells could not be made.
    #[error(transparent)]
    Soup(#[from] SoupError),
    /// The pattern belongs to another rule.
    #[error("a board plays Conway's Life, but the pattern's rule is {0}; run it in a Universe")]
    NotLife(Rule),
    /// A picture holds a character that is neither a living nor a dead cell.
    #[error("{0:?} is not a cell: draw living cells as O and dead ones as a dot")]
    NotACell(char),
    /// A picture's rows are not all the same length.
    #[error("row {y} of the picture has {cells} cells, but the first has {width}")]
    UnevenRow {
        /// The row, counted from 0.
        y: usize,
        /// Its length.
        cells: usize,
        /// The length of the first row.
        width: usize,
    },
}
