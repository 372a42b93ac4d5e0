//! What patterns are, and what soups leave behind.
//!
//! [`Pattern::identify`](crate::Pattern::identify) gives an [`Identity`], and a `Search` makes a `Census`.

// `cells` holds a pattern as rows of bits, which a `stepper` runs through the kernel within a `budget`.
// `objects` splits such cells into objects and names them. On those stand `identify`, for any pattern,
// and the `census`, for small soups in great numbers.

mod budget;
mod cells;
#[cfg(feature = "census")]
mod census;
mod geometry;
mod identify;
mod objects;
mod scan;
mod stack;
mod stepper;
#[cfg(test)]
mod tests;

pub use self::budget::Limit;
#[cfg(feature = "census")]
pub use self::census::{Census, CensusError, Find, FindKind, LongLived, Search, SoupCensus};
pub use self::identify::{Growth, Identifier, Identity, Limits, Periodic, Settling, Source};
pub use self::objects::{Tally, common_name};
pub use self::scan::{Kind, Match, Matches, Object, Objects, Query, Scan, ScanError};
