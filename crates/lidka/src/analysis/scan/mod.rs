//! Lists, finds, replaces and rewinds the objects in a pattern of any size.
//!
//! Whether an object lies somewhere depends only on the cells nearby. So the pattern is cut into
//! overlapping windows, each distinct window is examined once, on any thread, and what it holds is
//! kept as [`marks`]. Counts, lists and new patterns are all made from those.

mod components;
mod cycle;
mod error;
mod find;
mod marks;
mod objects;
mod rewind;
#[cfg(test)]
mod tests;
mod trace;
mod work;

use std::fmt;

pub use self::error::ScanError;
pub use self::find::{Match, Matches, Query};
pub use self::objects::{Kind, Object, Objects};
use crate::engine::Options;
use crate::pattern::Rect;

/// How to look through a pattern. The defaults cover all of it, on every core.
#[derive(Clone)]
pub struct Scan<'a> {
    /// Leaves out whatever has its first cell, in reading order, outside this rectangle.
    pub region: Option<Rect>,
    /// The longest period that is looked for, up to [`Scan::MAX_PERIOD`]. By default, 1,024.
    pub longest_period: u64,
    /// The threads, the memory cap, and the engine for any run.
    pub options: Options,
    /// Is called very often and on any thread, with the share of the present stage that is done.
    /// If it returns false, the result is [`ScanError::Cancelled`].
    pub keep_going: &'a (dyn Fn(f64) -> bool + Sync),
}

impl Scan<'_> {
    /// The most that [`Scan::longest_period`] counts as.
    pub const MAX_PERIOD: u64 = 1 << 20;
}

impl Default for Scan<'_> {
    fn default() -> Self {
        Self {
            region: None,
            longest_period: 1024,
            options: Options::default(),
            keep_going: &|_| true,
        }
    }
}

impl fmt::Debug for Scan<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Scan"))
            .field("region", &self.region)
            .field("longest_period", &self.longest_period)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
