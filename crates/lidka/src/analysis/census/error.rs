//! Why a census was refused, or stopped.

use std::io;

use super::{classified, file, given};
use crate::count::with_commas;
use crate::engine::RunError;

/// Why a census cannot be taken, merged, read or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CensusError {
    /// Soups are not searched in this rule.
    #[error(
        "a census needs a two-state, Generations or Larger than Life rule on the open plane of squares \
         or hexagons, such as B36/S23, and {0} is not one"
    )]
    UnsuitableRule(String),
    /// The root could not be printed or typed.
    #[error("a root cannot hold tabs, line ends or other control characters")]
    UnprintableRoot,
    /// A given pattern is past what a soup may grow to.
    #[error(
        "pattern {0} is too large for a census: the limits are {cells} cells and {side} across",
        cells = with_commas(classified::MOST_CELLS),
        side = with_commas(given::LONGEST_SIDE)
    )]
    LargePattern(u64),
    /// A given pattern is in another rule than the census.
    #[error("pattern {number} is in {found}, and the census is of {expected}")]
    OtherRule {
        /// Its place among the patterns, from 1.
        number: u64,
        /// Its rule.
        found: String,
        /// That of the census.
        expected: String,
    },
    /// Two censuses differ in rule or symmetry.
    #[error("a census of {found} cannot be added to one of {expected}")]
    Unlike {
        /// The rule and symmetry of the census that was to grow.
        expected: String,
        /// Those of the other.
        found: String,
    },
    /// A soup would be counted twice.
    #[error("the ranges overlap: soup {id} would be counted twice")]
    Overlap {
        /// One such soup.
        id: String,
    },
    /// A count passes 64 bits.
    #[error("a count is over the limit of 2^64")]
    TooMany,
    /// A file holds results that would be lost.
    #[error("the file holds a different search: {found}")]
    DifferentSearch {
        /// What it holds.
        found: String,
    },
    /// The text is not a census, or is damaged.
    #[error("not a census file: {0}")]
    Malformed(String),
    /// The file is in another version of the format.
    #[error("the census is in version {0} of the format, and only versions up to {known} can be read", known = file::VERSION)]
    Version(u64),
    /// A report was to be saved under another extension.
    #[error("a report's name must end in .html")]
    ReportName,
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A soup could not be run.
    #[error(transparent)]
    Run(#[from] RunError),
}
