//! Running a pattern: the [`Universe`], its population over time, and the [`Checkpoint`] from which
//! a long run carries on.

mod checkpoint;
mod options;
mod population;
mod population_file;
mod schedule;

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;

pub use self::checkpoint::{Checkpoint, rescue};
pub use self::options::OptionError;
pub use self::population::{PopulationLog, SamplingError};
pub use self::population_file::{PopulationFile, PopulationFileError};
pub use self::schedule::SaveSchedule;
use crate::count::is_past_generation_limit;
use crate::engine::chooser::Chooser;
use crate::engine::{EngineKind, Options, RunError};
use crate::memory::CAP_PER_MARGIN;
use crate::pattern::{Pattern, Rect};
use crate::rule::Rule;

/// A running pattern. It keeps its engines and their caches warm from one call to the next.
///
/// After an error it still holds the last whole generation that it reached. When a graphics card
/// fails, that is the last one that came back from the card, so the generation may go down.
///
/// ```
/// use lidka::{Pattern, Universe};
///
/// let r_pentomino = Pattern::from_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
/// let mut universe = Universe::new(&r_pentomino)?;
/// universe.advance(1103_u32)?;
/// assert_eq!(universe.population(), 116_u32.into());
/// # Ok::<(), lidka::RunError>(())
/// ```
pub struct Universe {
    chooser: Chooser,
    cap: u64,
}

impl Universe {
    /// Starts a pattern with the default options.
    ///
    /// # Errors
    /// If the cells do not suit the rule.
    pub fn new(pattern: &Pattern) -> Result<Self, RunError> {
        Self::with_options(pattern, &Options::default())
    }

    /// Starts a pattern with a chosen engine, thread count, memory cap or instruction set.
    ///
    /// # Errors
    /// As for [`Universe::new`], and if the choices cannot be met.
    pub fn with_options(pattern: &Pattern, options: &Options) -> Result<Self, RunError> {
        let chooser =
            Chooser::new(pattern.clone().checked()?, options.engine, options.resources()?)?;
        Ok(Self { chooser, cap: options.memory.unwrap_or_else(Options::default_memory) })
    }

    /// Runs some more generations.
    ///
    /// # Errors
    /// If the pattern outgrows the memory cap, the generation would pass the limit, or a graphics
    /// card that was asked for fails.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), RunError> {
        let target = self.generation() + generations.into();
        while !self.run_toward(&target, Duration::from_secs(1))? {}
        Ok(())
    }

    /// Works toward generation `target` for about `slice`, and says whether it is there (or past it).
    ///
    /// Call it in a loop to show progress or to allow cancelling. No work is lost between calls,
    /// though HashLife may need several of them before the generation moves.
    ///
    /// # Errors
    /// As for [`Universe::advance`].
    pub fn run_toward(&mut self, target: &BigUint, slice: Duration) -> Result<bool, RunError> {
        if is_past_generation_limit(target) {
            return Err(RunError::TooManyGenerations);
        }
        if self.generation() < target {
            self.chooser.run(target, slice.min(Duration::from_secs(3600)))?;
        }
        Ok(self.generation() >= target)
    }

    /// Carries on from another pattern: an edit of this one, an earlier generation, or anything else.
    /// Caches are kept where they still apply.
    ///
    /// # Errors
    /// As for [`Universe::with_options`]; the universe is then unchanged.
    pub fn replace(&mut self, pattern: &Pattern) -> Result<(), RunError> {
        self.chooser.replace(pattern.clone().checked()?)
    }

    /// The pattern as it stands now.
    pub fn pattern(&mut self) -> Pattern {
        self.chooser.runner.pattern().clone()
    }

    /// The pattern, once the run is over. The caches are freed before it is built, so it takes less
    /// memory than [`Universe::pattern`].
    pub fn into_pattern(mut self) -> Pattern {
        self.chooser.runner.leave_engine(false)
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        self.chooser.runner.generation()
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        self.chooser.runner.rule()
    }

    /// The number of cells in any state but 0. Cheaper than asking [`Universe::pattern`].
    pub fn population(&mut self) -> BigUint {
        self.chooser.population()
    }

    /// The smallest box around the live cells, or `None` if there are none.
    pub fn bounds(&mut self) -> Option<Rect> {
        self.chooser.runner.bounds()
    }

    /// The memory cap, in bytes.
    pub fn memory_cap(&self) -> u64 {
        self.cap
    }

    /// The engine that is running the pattern now.
    pub fn engine(&self) -> EngineKind {
        self.chooser.engine()
    }

    /// The name of the graphics card that is running the pattern now, if one is.
    pub fn gpu_name(&self) -> Option<&str> {
        self.chooser.runner.device_name()
    }

    /// Lends the pattern in the middle of a run, with the memory that it and its use may take.
    ///
    /// An engine that has filled the cap is dropped to make room, and started again afterwards.
    fn lend_pattern<T>(&mut self, borrow: impl FnOnce(&Pattern, Option<u64>) -> T) -> T {
        if self.chooser.runner.memory() as u64 <= self.cap / 3 {
            return borrow(&self.pattern(), Some(self.cap / 2));
        } else if self.is_small_and_in_hashlife() || self.gpu_name().is_some() {
            return borrow(&self.pattern(), Some(self.cap / CAP_PER_MARGIN));
        }
        let engine = self.engine();
        let outcome = borrow(&self.chooser.runner.leave_engine(false), Some(self.cap));
        // If the engine no longer fits, the next step finds another or says so.
        _ = self.chooser.switch_to(engine);
        outcome
    }

    /// Whether HashLife is running, and two copies of the pattern (the last and the next) fit the
    /// cap's margin. It then keeps its table during a save, since that is slow to refill.
    fn is_small_and_in_hashlife(&self) -> bool {
        matches!(self.engine(), EngineKind::Hash | EngineKind::Stream)
            && 2 * self.chooser.runner.recent_pattern().memory() as u64 <= self.cap / CAP_PER_MARGIN
    }

    /// A recent pattern to judge the size by: the present one, for as long as that costs little.
    fn measure(&mut self) -> &Pattern {
        if self.is_small_and_in_hashlife() {
            self.pattern();
        }
        self.chooser.runner.recent_pattern()
    }
}

#[cfg(feature = "pictures")]
impl crate::picture::Subject for Universe {
    fn pattern(&mut self) -> Pattern {
        self.pattern()
    }

    fn rewind_to(&mut self, pattern: &Pattern) -> Result<(), RunError> {
        self.replace(pattern)
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Universe"))
            .field("rule", self.rule())
            .field("generation", self.generation())
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}

impl Pattern {
    /// The pattern some generations later. To step repeatedly, a [`Universe`] is faster.
    ///
    /// # Errors
    /// As for [`Universe::new`] and [`Universe::advance`].
    pub fn advance(&self, generations: impl Into<BigUint>) -> Result<Self, RunError> {
        let mut universe = Universe::new(self)?;
        universe.advance(generations)?;
        Ok(universe.into_pattern())
    }
}
