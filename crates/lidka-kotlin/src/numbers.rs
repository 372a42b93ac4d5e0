//! Whole numbers and rectangles, to and from languages that lack Rust's kinds of numbers.

use std::fmt::Display;
use std::ops::RangeInclusive;

use lidka::count::{parse_coordinate, parse_count};
use lidka::{BigInt, BigUint, Rect};
use serde::Deserialize;

use crate::error::{LidkaError, Result};

/// A whole number of any size. It crosses as decimal digits, which Kotlin shows as a `BigInteger`.
#[derive(Deserialize)]
pub struct Exact(String);

uniffi::custom_newtype!(Exact, String);

impl Exact {
    pub fn of(number: impl Display) -> Self {
        Self(number.to_string())
    }

    pub fn count(&self) -> Result<BigUint> {
        Ok(parse_count(&self.0)?)
    }

    pub fn coordinate(&self) -> Result<BigInt> {
        Ok(parse_coordinate(&self.0)?)
    }
}

/// A rectangle of cells, from its top-left one.
#[derive(Deserialize, uniffi::Record)]
pub struct Bounds {
    /// The leftmost column.
    x: Exact,
    /// The top row.
    y: Exact,
    /// The number of columns.
    width: Exact,
    /// The number of rows.
    height: Exact,
}

impl Bounds {
    pub fn rect(&self) -> Result<Rect> {
        Ok(Rect::parse([&self.x, &self.y, &self.width, &self.height].map(|number| &*number.0))?)
    }
}

impl From<Rect> for Bounds {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        let (width, height) = (Exact::of(width), Exact::of(height));
        Self { x: Exact::of(x), y: Exact::of(y), width, height }
    }
}

/// A signed number as the unsigned type that the library takes.
pub fn unsigned<T: TryFrom<i64>>(name: &str, number: impl Into<i64>) -> Result<T> {
    let number = number.into();
    T::try_from(number).map_err(|_| LidkaError::Argument(format!("{name} cannot be {number}")))
}

/// As [`unsigned`], for a number that must lie in a range.
pub fn within<T: TryFrom<i64> + PartialOrd + Display>(
    name: &str,
    number: impl Into<i64>,
    range: RangeInclusive<T>,
) -> Result<T> {
    let (number, least, most) = (number.into(), range.start(), range.end());
    T::try_from(number).ok().filter(|number| range.contains(number)).ok_or_else(|| {
        LidkaError::Argument(format!("{name} must be from {least} to {most}, not {number}"))
    })
}
