//! Why objects could not be listed, found, replaced or rewound.

use num_bigint::{BigInt, BigUint};

use super::Object;
use crate::analysis::budget::{GaveUp, Limit};
use crate::count::with_commas;
use crate::engine::RunError;
use crate::pattern::PatternError;
use crate::rule::Rule;

pub(super) type Result<T> = std::result::Result<T, ScanError>;

/// Why objects could not be listed, found, replaced or rewound.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScanError {
    /// The cells do not suit their rule, the options cannot be met, or the memory cap was reached.
    #[error(transparent)]
    Run(#[from] RunError),
    /// [`Scan::keep_going`](super::Scan::keep_going) returned false.
    #[error("{}", Limit::Cancelled)]
    Cancelled,
    /// There are too many cells to work on one by one.
    #[error("{}", Limit::Size)]
    TooLarge,
    /// The rule has no apgcodes.
    #[error("objects have no apgcodes in {0}, so they can be found but not listed or rewound")]
    NoApgcodes(Rule),
    /// Apgcodes describe the generations in which the background is dead.
    #[error("the background of {0} is alive in odd generations; run the pattern for one more")]
    LiveBackground(Rule),
    /// Objects are followed across the edges of a plain torus only.
    #[error("cells lie at a twisted or shifted edge of {0}; give the rule without its grid")]
    AtTwistedEdge(Rule),
    /// What is to be found has no live cell that matters.
    #[error("the pattern to find has no live cells")]
    NothingToFind,
    /// What is to be found, or put in its place, is past [`Query::MAX_EXTENT`](super::Query::MAX_EXTENT).
    #[error(
        "the pattern to find, its masks and its replacement must lie within 2^30 cells of each other"
    )]
    QueryTooLarge,
    /// A list would not fit the memory cap.
    #[error("a list of {} does not fit the memory cap; choose a region", with_commas(.0))]
    TooManyToList(BigUint),
    /// Some cells have no known past.
    #[error(
        "cannot rewind: {} of the cells belong to nothing that repeats by itself, the first at ({x}, {y})",
        with_commas(cells)
    )]
    OtherCells {
        /// How many there are.
        cells: BigUint,
        /// The column of the first, in reading order.
        x: BigInt,
        /// Its row.
        y: BigInt,
    },
    /// Some objects would have disturbed each other on their way.
    #[error("cannot rewind by more than {}: {}", with_commas(generations), meeting(objects))]
    Collision {
        /// A number of generations that the pattern can be rewound by, though not by one more.
        generations: BigUint,
        /// The objects that meet, as they are in the pattern given.
        objects: Vec<Object>,
    },
}

fn meeting(objects: &[Object]) -> String {
    let names: Vec<_> = objects.iter().map(Object::to_string).collect();
    match &names[..] {
        [] => "the objects would have met".into(),
        [only] => format!("{only} would have met an edge or a boundary cell"),
        [others @ .., last] => format!("{} and {last} would have met", others.join(", ")),
    }
}

impl From<PatternError> for ScanError {
    fn from(error: PatternError) -> Self {
        Self::Run(error.into())
    }
}

impl From<Limit> for ScanError {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Memory => Self::Run(RunError::OutOfMemory),
            Limit::Size => Self::TooLarge,
            // A scan sets no other limit.
            _ => Self::Cancelled,
        }
    }
}

impl From<GaveUp> for ScanError {
    fn from(cause: GaveUp) -> Self {
        match cause {
            GaveUp::At(limit) => limit.into(),
            GaveUp::Failed(error) => error.into(),
        }
    }
}
