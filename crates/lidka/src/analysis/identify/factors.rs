//! The primes by which a period might be divided.

use crate::analysis::budget::{Budget, Limit};

/// The divisions between two looks at the clock.
const DIVISIONS_PER_CHECK: u64 = 1 << 16;

/// Each prime that divides a number, once, from the least.
pub(super) fn prime_factors(mut number: u64, budget: &Budget) -> Result<Vec<u64>, Limit> {
    let (mut primes, mut divisor) = (Vec::new(), 2);
    while divisor <= number / divisor {
        if number.is_multiple_of(divisor) {
            primes.push(divisor);
            while number.is_multiple_of(divisor) {
                number /= divisor;
            }
        } else if divisor.is_multiple_of(DIVISIONS_PER_CHECK) {
            budget.check_time()?;
        }
        divisor += 1;
    }
    primes.extend((number > 1).then_some(number));
    Ok(primes)
}
