//! The time and memory that an analysis may take, and why it gave up.

use std::time::Duration;

use num_bigint::BigUint;

use crate::engine::{Options, RunError};
use crate::kernel::Cpu;
use crate::pattern::Pattern;
use crate::universe::Universe;

/// How long an engine runs before the time is checked again.
const SLICE: Duration = Duration::from_millis(20);
/// The most rows, or runs of live cells, in one list.
const MOST_ITEMS: usize = 1 << 23;
/// An item takes up to 32 bytes, and stepping or splitting a list needs up to eight times its size.
const BYTES_PER_ITEM: usize = 8 * 32;

/// What kept an answer, or a part of one, from being found. It prints as a clause for a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// The last generation to examine.
    #[error("the last generation was reached")]
    Generations,
    /// The time allowed.
    #[error("the time ran out")]
    Time,
    /// The memory cap.
    #[error("the memory cap was reached")]
    Memory,
    /// The number of cells that can be taken apart, whatever the time and the memory.
    #[error("the pattern is too large to take apart")]
    Size,
    /// The caller asked to stop.
    #[error("it was cancelled")]
    Cancelled,
    /// The period that was claimed, after which the pattern is not back.
    #[error("it does not repeat with that period")]
    Period,
}

impl Limit {
    /// `generations`, `time`, `memory`, `size`, `cancelled` or `period`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug)]
pub(crate) enum GaveUp {
    At(Limit),
    Failed(RunError),
}

pub(crate) type Result<T, Error = GaveUp> = std::result::Result<T, Error>;

impl From<Limit> for GaveUp {
    fn from(limit: Limit) -> Self {
        Self::At(limit)
    }
}

impl From<RunError> for GaveUp {
    fn from(error: RunError) -> Self {
        if error == RunError::OutOfMemory { Limit::Memory.into() } else { Self::Failed(error) }
    }
}

/// Says between small pieces of work whether to stop, and why.
pub(crate) type Interrupt<'a> = &'a (dyn Fn() -> Option<Limit> + Sync);

/// Invariant: at most two universes and one piece of work on lists exist at a time, so each of them
/// gets a third of the memory cap.
#[derive(Clone)]
pub(crate) struct Budget<'a> {
    /// For each universe.
    pub options: Options,
    pub cpu: Cpu,
    bytes: usize,
    interrupt: Interrupt<'a>,
}

impl<'a> Budget<'a> {
    pub fn new(options: &Options, interrupt: Interrupt<'a>) -> Result<Self, RunError> {
        let resources = options.resources()?;
        let bytes = resources.memory / 3;
        let options = Options { memory: Some(bytes as u64), ..options.clone() };
        Ok(Self { options, cpu: resources.cpu, bytes, interrupt })
    }

    pub fn check_time(&self) -> Result<(), Limit> {
        (self.interrupt)().map_or(Ok(()), Err)
    }

    /// Confirms that there is room to work on so many rows or runs, before they are allocated.
    pub fn check_room(&self, items: usize) -> Result<(), Limit> {
        match items {
            MOST_ITEMS.. => Err(Limit::Size),
            _ if items * BYTES_PER_ITEM > self.bytes => Err(Limit::Memory),
            _ => Ok(()),
        }
    }

    pub fn universe(&self, pattern: &Pattern) -> Result<Universe> {
        Ok(Universe::with_options(pattern, &self.options)?)
    }

    pub fn run_to(&self, universe: &mut Universe, generation: &BigUint) -> Result<()> {
        loop {
            self.check_time()?;
            if universe.run_toward(generation, SLICE)? {
                return Ok(());
            }
        }
    }

    pub fn advance(&self, pattern: &Pattern, generations: u64) -> Result<Pattern> {
        let mut universe = self.universe(pattern)?;
        self.run_to(&mut universe, &(pattern.generation() + generations))?;
        Ok(universe.into_pattern())
    }
}
