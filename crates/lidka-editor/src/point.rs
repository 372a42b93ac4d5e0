//! The position of a cell.

use std::fmt;
use std::str::FromStr;

use lidka::count::{CountError, parse_coordinate};
use lidka::picture::abbreviate;
use lidka::{BigInt, Rect};

/// A longer coordinate is shown as three digits and a power of ten.
const MOST_DIGITS: usize = 12;

/// A cell's column and row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Point {
    /// Grows to the right.
    pub x: BigInt,
    /// Grows downward.
    pub y: BigInt,
}

impl Point {
    /// The rectangle of this cell alone.
    pub fn rect(&self) -> Rect {
        Rect::new(self.x.clone(), self.y.clone(), 1_u8, 1_u8)
    }

    /// The cells of a straight line from here to `end`, with no gap and both ends included.
    pub(crate) fn line_to(&self, end: &Self) -> impl Iterator<Item = Self> {
        // A stroke spans a window at most; anything longer is a jump of the camera, not a line.
        let span = |from: &BigInt, to: &BigInt| i16::try_from(from - to).ok().map(f64::from);
        let (dx, dy) = span(&self.x, &end.x).zip(span(&self.y, &end.y)).unwrap_or_default();
        let steps = dx.abs().max(dy.abs());
        (0..=steps as u32).map(move |step| {
            let along = |span: f64| (span * f64::from(step) / steps.max(1.0)).round() as i32;
            Self { x: &end.x + along(dx), y: &end.y + along(dy) }
        })
    }
}

impl From<(BigInt, BigInt)> for Point {
    fn from((x, y): (BigInt, BigInt)) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Point {
    /// As in `(12, -40)`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = [&self.x, &self.y].map(|place| {
            let sign = if *place < BigInt::ZERO { "-" } else { "" };
            format!("{sign}{}", abbreviate(place.magnitude(), MOST_DIGITS).replace(',', ""))
        });
        write!(formatter, "({x}, {y})")
    }
}

/// Why some text is not the position of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PointError {
    /// It is not two words.
    #[error("expected a column and a row, such as 12, -40")]
    Malformed,
    /// One of them is not a coordinate.
    #[error(transparent)]
    Coordinate(#[from] CountError),
}

impl FromStr for Point {
    type Err = PointError;

    /// Reads `12, -40`, `(12 -40)` or `-1e9, 2^40`.
    fn from_str(text: &str) -> Result<Self, PointError> {
        let words = text.split(|symbol: char| symbol.is_whitespace() || ",()".contains(symbol));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).take(3).collect();
        let [x, y] = words[..] else { return Err(PointError::Malformed) };
        Ok(Self { x: parse_coordinate(x)?, y: parse_coordinate(y)? })
    }
}
