//! Cutting long work short.

use std::time::Duration;

use num_bigint::BigUint;

use crate::engine::RunError;
use crate::universe::Universe;

const SLICE: Duration = Duration::from_millis(20);

/// Why some work ended without an answer.
#[derive(Debug)]
pub(super) enum Stop {
    /// It reached a limit, or the caller lost interest.
    Limit,
    Failed(RunError),
}

impl From<RunError> for Stop {
    fn from(error: RunError) -> Self {
        Self::Failed(error)
    }
}

/// The answer, or `None` if a limit came first. A lack of memory stays an error.
pub(super) fn unless_limited<T>(result: Result<T, Stop>) -> Result<Option<T>, RunError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Limit) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// Asked between small pieces of work whether to go on.
#[derive(Clone, Copy)]
pub(super) struct KeepGoing<'a>(pub &'a (dyn Fn() -> bool + Sync));

impl KeepGoing<'_> {
    pub const ALWAYS: KeepGoing<'static> = KeepGoing(&|| true);

    pub fn check(self) -> Result<(), Stop> {
        if self.0() { Ok(()) } else { Err(Stop::Limit) }
    }

    pub fn run_to(self, universe: &mut Universe, generation: &BigUint) -> Result<(), Stop> {
        loop {
            self.check()?;
            if universe.run_toward(generation, SLICE)? {
                return Ok(());
            }
        }
    }
}
