//! Counts as people write them. No floating point is involved, so every spelling is exact.

use std::fmt::Display;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

/// No pattern is run past generation 2 to this power.
pub const MAX_GENERATION_LOG2: u32 = 1024;

/// Every cell is nearer to the origin than 2 to this power.
pub(crate) const MAX_COORDINATE_LOG2: u32 = 1099;

/// Longer text is refused unread, since converting digits takes quadratic time.
const MAX_LENGTH: usize = 4096;

/// Why some text is not a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// The text is in none of the forms that [`parse_count`] reads.
    #[error("expected a whole number such as 1000000, 1,000,000, 1e12 or 2^40")]
    Malformed,
    /// The number is below zero.
    #[error("a count cannot be negative")]
    Negative,
    /// The number has a fractional part.
    #[error("a count must be a whole number")]
    Fractional,
    /// The number is past 2 to the power [`MAX_GENERATION_LOG2`].
    #[error("counts past 2^{MAX_GENERATION_LOG2} are beyond the limit")]
    TooLarge,
    /// A column or a row is further out than any cell can be.
    #[error("coordinates from 2^{MAX_COORDINATE_LOG2} are past the limit")]
    TooFarOut,
}

/// Reads a count written as `1000000`, `1,000,000`, `1_000_000`, `1e12`, `2.5e9` or `2^40`.
///
/// ```
/// assert_eq!(lidka::count::parse_count("2^10")?, lidka::count::parse_count("1,024")?);
/// # Ok::<(), lidka::count::CountError>(())
/// ```
///
/// # Errors
/// If the text is not a whole number from 0 up to 2 to the power [`MAX_GENERATION_LOG2`].
/// `1,5` and `1.000` are refused, since they mean different things in different countries.
pub fn parse_count(text: &str) -> Result<BigUint, CountError> {
    let count = magnitude(text)?;
    if is_past_generation_limit(&count) { Err(CountError::TooLarge) } else { Ok(count) }
}

/// Reads a column or a row, written as a count with or without a minus sign.
///
/// # Errors
/// If the text is not a whole number, or no cell can be that far out.
pub fn parse_coordinate(text: &str) -> Result<BigInt, CountError> {
    let (sign, distance) = text.trim().strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    match magnitude(distance) {
        Ok(distance) if distance.bits() <= MAX_COORDINATE_LOG2.into() => {
            Ok(BigInt::from(distance) * sign)
        }
        Ok(_) | Err(CountError::TooLarge) => Err(CountError::TooFarOut),
        Err(CountError::Negative) => Err(CountError::Malformed),
        Err(error) => Err(error),
    }
}

fn magnitude(text: &str) -> Result<BigUint, CountError> {
    let text = text.trim();
    if text.starts_with('-') {
        return Err(CountError::Negative);
    }
    if text.len() > MAX_LENGTH {
        return Err(CountError::TooLarge);
    }
    if let Some((base, exponent)) = text.split_once('^').or(text.split_once("**")) {
        power(integer(base)?, &integer(exponent)?)
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        scientific(mantissa, exponent)
    } else {
        integer(text)
    }
}

pub(crate) fn is_past_generation_limit(generation: &BigUint) -> bool {
    // Testing the length first avoids an allocation on each step of a run.
    generation.bits() > MAX_GENERATION_LOG2.into()
        && *generation != BigUint::ONE << MAX_GENERATION_LOG2
}

/// Writes a whole number with a comma between each group of three digits.
///
/// ```
/// assert_eq!(lidka::count::with_commas(-1234567), "-1,234,567");
/// ```
pub fn with_commas(number: impl Display) -> String {
    let plain = number.to_string();
    let mut grouped = String::new();
    for (index, character) in plain.char_indices() {
        grouped.push(character);
        let remaining = plain.len() - index - 1;
        if character.is_ascii_digit() && remaining > 0 && remaining.is_multiple_of(3) {
            grouped.push(',');
        }
    }
    grouped
}

/// Digits, either all together or in groups of three.
fn integer(text: &str) -> Result<BigUint, CountError> {
    let groups: Vec<&str> = text.trim().split([',', '_', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_well_grouped = groups.len() == 1
        || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|_| is_well_grouped).ok_or(CountError::Malformed)
}

fn scientific(mantissa: &str, exponent: &str) -> Result<BigUint, CountError> {
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: BigUint = format!("{whole}{fraction}").parse().or(Err(CountError::Malformed))?;
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(CountError::Malformed);
    }
    let ten = BigUint::from(10_u8);
    let scaled = digits * power(ten.clone(), &integer(exponent)?)?;
    let (count, remainder) = scaled.div_rem(&ten.pow(fraction.len() as u32));
    if remainder.is_zero() { Ok(count) } else { Err(CountError::Fractional) }
}

/// Refuses a power that is plainly past the limit before spending time on it.
fn power(base: BigUint, exponent: &BigUint) -> Result<BigUint, CountError> {
    let least_log2 = exponent * base.bits().saturating_sub(1);
    match u32::try_from(exponent) {
        Ok(exponent) if least_log2 <= MAX_COORDINATE_LOG2.into() => Ok(base.pow(exponent)),
        _ => Err(CountError::TooLarge),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        for (text, digits) in [
            ("0", "0"),
            (" 1,000,003 ", "1000003"),
            ("1_000 000", "1000000"),
            ("1e23", "100000000000000000000000"),
            ("1E+3", "1000"),
            ("2.50e1", "25"),
            ("2^64", "18446744073709551616"),
            ("10**3", "1000"),
            ("7^0", "1"),
        ] {
            assert_eq!(parse_count(text).unwrap().to_string(), digits, "{text}");
        }
    }

    #[test]
    fn a_coordinate_has_a_sign_and_a_limit_of_its_own() {
        assert_eq!(parse_coordinate(" -1,000"), Ok((-1000).into()));
        assert_eq!(parse_coordinate("2^1098"), Ok(BigInt::from(1) << 1098));
        assert_eq!(parse_coordinate("-2^1099"), Err(CountError::TooFarOut));
        assert_eq!(parse_coordinate("--1"), Err(CountError::Malformed));
    }

    #[test]
    fn unclear_spellings_are_refused() {
        for text in ["", "ten", "1,5", "1.000", "1000,000", ",100", "1e", "e5", "1e-3", "2^2^2"] {
            assert_eq!(parse_count(text), Err(CountError::Malformed), "{text}");
        }
        assert_eq!(parse_count("-1"), Err(CountError::Negative));
        assert_eq!(parse_count("1.25e1"), Err(CountError::Fractional));
    }

    #[test]
    fn the_limit_is_the_last_count_accepted() {
        let limit = parse_count("2^1024").unwrap();
        let next = (limit + 1_u8).to_string();
        for text in [&next, "1e309", "9^999999999", "1e99999999999999999999", &"9".repeat(1 << 20)]
        {
            assert_eq!(parse_count(text), Err(CountError::TooLarge));
        }
    }

    #[test]
    fn commas_fall_between_groups_of_three() {
        assert_eq!([0, -123, 1000, -123_456].map(with_commas), ["0", "-123", "1,000", "-123,456"]);
    }
}
