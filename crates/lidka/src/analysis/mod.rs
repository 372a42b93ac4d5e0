//! What patterns are, and what soups leave behind.
//!
//! An [`inquiry`] runs any pattern until its future is certain. It rests on [`ash`], which shows
//! that a pattern is a set of periodic groups that will never meet, and [`separate`] cuts those
//! groups into objects. A [`census`] does the same for small soups far faster, and falls back on an
//! inquiry for the few that it cannot finish.

mod ash;
mod cells;
mod census;
mod growth;
mod identify;
mod identity;
mod inquiry;
mod names;
mod orbit;
mod physics;
mod separate;
#[cfg(test)]
mod tests;

pub use self::census::{Census, CensusError, Checkpoints, LongLived, Search, SoupCensus, Tally};
pub use self::identify::Limits;
pub use self::identity::{Growth, Identity, Periodic, Settling, Source};
pub use self::names::common_name;
use crate::engine::RunError;

/// Why some work ended without an answer.
#[derive(Debug)]
enum Stop {
    /// It reached a limit, or the caller lost interest.
    Limit,
    Failed(RunError),
}

impl From<RunError> for Stop {
    fn from(error: RunError) -> Self {
        Self::Failed(error)
    }
}

/// Asked between small pieces of work whether to go on.
#[derive(Clone, Copy)]
struct Watch<'a>(&'a (dyn Fn() -> bool + Sync));

impl Watch<'_> {
    const PATIENT: Watch<'static> = Watch(&|| true);

    fn check(self) -> Result<(), Stop> {
        if self.0() { Ok(()) } else { Err(Stop::Limit) }
    }
}
