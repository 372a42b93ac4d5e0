//! Whole numbers of any size, to and from JavaScript.

use std::fmt::Display;
use std::time::Duration;

use lidka::{BigInt, BigUint, Rect};
use serde::{Deserialize, Serialize, Serializer};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;

#[wasm_bindgen]
extern "C" {
    /// A count of generations. A string may be written as `1e12` or `2^40`.
    #[wasm_bindgen(typescript_type = "number | bigint | string")]
    pub type Count;

    /// A column or a row.
    #[wasm_bindgen(typescript_type = "number | bigint")]
    pub type Coordinate;

    /// A result, which is always exact.
    #[wasm_bindgen(typescript_type = "bigint")]
    pub type Exact;

    #[wasm_bindgen(js_name = String)]
    fn text_of(value: &JsValue) -> String;
}

/// The digits of a value, unless it is a `number` that may already have been rounded.
fn digits(value: &JsValue) -> Result<String> {
    const SAFE_LIMIT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    if value.as_f64().is_some_and(|number| number.abs() >= SAFE_LIMIT) {
        return Err(JsError::new("a number from 2^53 up is not exact; pass a bigint"));
    }
    Ok(text_of(value))
}

impl Count {
    pub fn parse(&self) -> Result<BigUint> {
        Ok(lidka::count::parse_count(&digits(self)?)?)
    }
}

impl Coordinate {
    pub fn parse(&self) -> Result<BigInt> {
        Ok(lidka::count::parse_coordinate(&digits(self)?)?)
    }
}

/// A whole number in a result, which is read from decimal digits and goes out as a `bigint`.
#[derive(Debug, Deserialize)]
pub struct Digits(String);

impl Serialize for Digits {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serde_wasm_bindgen::preserve::serialize(&bigint(&self.0), serializer)
    }
}

/// A rectangle of cells, from its top-left one.
#[derive(Debug, Deserialize, Serialize, Tsify)]
pub struct Bounds {
    #[tsify(type = "bigint")]
    x: Digits,
    #[tsify(type = "bigint")]
    y: Digits,
    #[tsify(type = "bigint")]
    width: Digits,
    #[tsify(type = "bigint")]
    height: Digits,
}

impl From<Rect> for Bounds {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        let digits = |number: &dyn Display| Digits(number.to_string());
        Self { x: digits(&x), y: digits(&y), width: digits(&width), height: digits(&height) }
    }
}

pub fn bounds(rect: Option<Rect>) -> Result<Option<Ts<Bounds>>> {
    Ok(rect.map(|rect| Bounds::from(rect).into_ts()).transpose()?)
}

/// A [`Coordinate`] in an argument's field.
#[cfg(feature = "full")]
#[derive(Debug, Deserialize)]
#[serde(transparent)]
struct Whole(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

/// A rectangle as an argument. Any `Bounds` will do.
#[cfg(feature = "full")]
#[derive(Debug, Deserialize, Tsify)]
pub struct Region {
    #[tsify(type = "number | bigint")]
    x: Whole,
    #[tsify(type = "number | bigint")]
    y: Whole,
    #[tsify(type = "number | bigint")]
    width: Whole,
    #[tsify(type = "number | bigint")]
    height: Whole,
}

#[cfg(feature = "full")]
impl Region {
    pub fn parse(&self) -> Result<Rect> {
        let [x, y, width, height] =
            [&self.x, &self.y, &self.width, &self.height].map(|number| digits(&number.0));
        Ok(Rect::parse([&x?, &y?, &width?, &height?])?)
    }
}

/// Refuses a `number` that is not a whole one in range. As an integer argument, -1 would silently
/// wrap and 1.5 would round.
pub fn whole<T: TryFrom<u64>>(name: &str, number: f64) -> Result<T> {
    let whole = (number as u64 as f64 == number).then(|| T::try_from(number as u64).ok());
    whole.flatten().ok_or_else(|| {
        JsError::new(&format!(
            "{name} must be a whole number in range, not {}",
            text_of(&number.into())
        ))
    })
}

pub fn bigint(number: impl Display) -> JsValue {
    JsValue::bigint_from_str(&number.to_string())
}

pub fn exact(number: impl Display) -> Exact {
    bigint(number).unchecked_into()
}

pub fn duration(milliseconds: f64) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(milliseconds / 1000.0)?)
}
