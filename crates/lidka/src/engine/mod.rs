//! The ways to run a pattern. Each suits another kind of pattern, and all give the same answer.

mod buffer;
mod bytes;
pub(crate) mod chooser;
mod dense;
pub mod gpu;
mod hash;
mod options;
mod origin;
#[cfg(test)]
mod tests;
mod tiles;
pub(crate) mod workers;

use num_bigint::BigUint;
use web_time::Instant;

pub use self::options::{EngineKind, Options};
use self::workers::Workers;
use crate::count::MAX_GENERATION_LOG2;
use crate::kernel::Cpu;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::{PatternError, Rect};

/// A pattern, held in the form that one algorithm runs best.
pub(crate) trait Engine: Send {
    /// Works toward generation `target`, and returns on reaching it or soon after `deadline`.
    /// Every call does some work, and none is lost between calls. After an error the engine still
    /// holds a whole generation.
    fn run(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError>;

    fn generation(&self) -> &BigUint;

    fn cells(&mut self) -> Quadtree;

    /// Frees what only running needs. Nothing but the cells may be asked for afterwards.
    fn retire(&mut self) {}

    fn population(&mut self) -> BigUint {
        self.cells().population()
    }

    fn bounds(&mut self) -> Option<Rect> {
        self.cells().bounds()
    }

    /// The graphics card that holds the cells, if one does.
    fn device_name(&self) -> Option<&str> {
        None
    }
}

/// What an engine may use.
#[derive(Clone)]
pub(crate) struct Resources {
    pub cpu: Cpu,
    pub workers: Workers,
    /// In bytes.
    pub memory: usize,
}

/// Why a pattern cannot be run, or run further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The pattern's cells do not suit its rule.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// The engine that was asked for cannot run this pattern.
    #[error("the {engine} engine cannot run this pattern: {reason}")]
    Unsupported {
        /// The engine.
        engine: EngineKind,
        /// What stands in its way.
        reason: &'static str,
    },
    /// The pattern needs more memory than the cap allows, or than the system will give.
    #[error("the pattern does not fit in the memory cap")]
    OutOfMemory,
    /// The generation asked for is past the limit.
    #[error("generations past 2^{MAX_GENERATION_LOG2} are beyond the limit")]
    TooManyGenerations,
    /// The pattern reaches too far from the origin.
    #[error("the pattern is beyond the limit of 2^{} cells across", Quadtree::MAX_LEVEL)]
    TooLarge,
    /// There is no graphics card, or it has too little memory, or it has failed.
    #[error("the gpu engine stopped: {0}")]
    Gpu(String),
    /// The processor lacks the instructions that were asked for.
    #[error("this processor does not have {0}")]
    MissingCpuLevel(crate::kernel::CpuLevel),
}
