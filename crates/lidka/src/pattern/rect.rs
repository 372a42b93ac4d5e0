//! Rectangles of cells, exact at any size.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::count::{CountError, parse_coordinate};

/// A rectangle of cells. `x` grows to the right and `y` downward.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Rect {
    /// The rectangle with its top-left cell at (`x`, `y`).
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// Reads the left, top, width and height, each in [any spelling](parse_coordinate).
    ///
    /// # Errors
    /// If one is no such number, or a side is negative.
    pub fn parse([x, y, width, height]: [&str; 4]) -> Result<Self, CountError> {
        let side = |text| parse_coordinate(text)?.to_biguint().ok_or(CountError::Negative);
        Ok(Self::new(parse_coordinate(x)?, parse_coordinate(y)?, side(width)?, side(height)?))
    }

    /// The rectangle from (`left`, `top`) up to, but not including, (`right`, `bottom`).
    pub fn between(left: BigInt, top: BigInt, right: BigInt, bottom: BigInt) -> Self {
        let width = (right - &left).to_biguint().unwrap_or_default();
        let height = (bottom - &top).to_biguint().unwrap_or_default();
        Self { x: left, y: top, width, height }
    }

    /// The first column past the right edge.
    pub fn right(&self) -> BigInt {
        &self.x + BigInt::from(self.width.clone())
    }

    /// The first row past the bottom edge.
    pub fn bottom(&self) -> BigInt {
        &self.y + BigInt::from(self.height.clone())
    }

    /// Whether the rectangle holds no cells.
    pub fn is_empty(&self) -> bool {
        self.width.is_zero() || self.height.is_zero()
    }

    /// The rectangle with `margin` more cells on every side.
    #[must_use]
    pub fn grown(&self, margin: u64) -> Self {
        let (right, bottom) = (self.right() + margin, self.bottom() + margin);
        Self::between(&self.x - margin, &self.y - margin, right, bottom)
    }

    /// Whether the two have a cell in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        (&self.x).max(&other.x) < &self.right().min(other.right())
            && (&self.y).max(&other.y) < &self.bottom().min(other.bottom())
    }

    /// The smallest rectangle that covers both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let (left, top) = ((&self.x).min(&other.x), (&self.y).min(&other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::between(left.clone(), top.clone(), right, bottom)
    }
}
