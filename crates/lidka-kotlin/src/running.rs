//! Long runs: their options, the universe that keeps its engines warm, and cancelling.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use lidka::{BigUint, RunError};

use crate::error::{LidkaError, Result};
use crate::lock;
use crate::numbers::{Bounds, Exact, unsigned};
use crate::pattern::Pattern;

/// How often a run looks at its cancellation.
const SLICE: Duration = Duration::from_millis(20);

/// How to run a pattern. None of it changes the result.
#[derive(Default, uniffi::Record)]
pub struct Options {
    /// A name that `lidka run --engine` takes. By default, the fastest is found as the run goes.
    #[uniffi(default = None)]
    engine: Option<String>,
    /// By default, one for each core.
    #[uniffi(default = None)]
    threads: Option<i32>,
    /// A cap in bytes. By default, three fifths of what is free.
    #[uniffi(default = None)]
    memory: Option<i64>,
    /// A name that `lidka run --cpu` takes. By default, the best that the processor has.
    #[uniffi(default = None)]
    cpu: Option<String>,
}

impl Options {
    pub fn or_default(options: Option<Self>) -> Result<lidka::Options> {
        let Self { engine, threads, memory, cpu } = options.unwrap_or_default();
        let threads = threads.map(|count| lidka::Options::parse_threads(&count.to_string()));
        Ok(lidka::Options {
            engine: lidka::Options::parse_engine(
                engine.as_deref().unwrap_or(lidka::Options::AUTO),
            )?,
            threads: threads.transpose()?,
            memory: memory.map(|bytes| unsigned("memory", bytes)).transpose()?,
            cpu: lidka::Options::parse_cpu(cpu.as_deref().unwrap_or(lidka::Options::AUTO))?,
        })
    }
}

/// A way for any thread to stop the calls that were given it.
#[derive(Default, uniffi::Object)]
pub struct Cancellation(AtomicBool);

#[uniffi::export]
impl Cancellation {
    /// One that is not yet cancelled.
    #[uniffi::constructor]
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes each call that has this, now or later, fail as cancelled.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether `cancel` has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub fn check(cancellation: Option<&Cancellation>) -> Result<()> {
    if cancellation.is_some_and(Cancellation::is_cancelled) {
        return Err(LidkaError::Cancelled);
    }
    Ok(())
}

/// Gives `run` slices of time until it says that it is done.
pub fn in_slices(
    cancellation: Option<&Cancellation>,
    mut run: impl FnMut(Duration) -> Result<bool, RunError>,
) -> Result<()> {
    loop {
        check(cancellation)?;
        if run(SLICE)? {
            return Ok(());
        }
    }
}

pub fn run_to(
    universe: &mut lidka::Universe,
    generation: &BigUint,
    cancellation: Option<&Cancellation>,
) -> Result<()> {
    in_slices(cancellation, |slice| universe.run_toward(generation, slice))
}

/// A running pattern. It keeps its engines and their caches warm from one call to the next.
///
/// After a cancellation or an error, it still holds the last generation that it reached. Threads
/// may share one, and their calls take turns.
#[derive(uniffi::Object)]
pub struct Universe(Mutex<lidka::Universe>);

#[uniffi::export]
impl Universe {
    /// Starts a pattern.
    #[uniffi::constructor(default(options = None))]
    pub fn new(pattern: &Pattern, options: Option<Options>) -> Result<Self> {
        let options = Options::or_default(options)?;
        Ok(Self(Mutex::new(lidka::Universe::with_options(&pattern.inner, &options)?)))
    }

    /// Runs one more generation.
    pub fn step(&self) -> Result<()> {
        Ok(lock(&self.0).advance(1_u8)?)
    }

    /// Runs some more generations.
    #[uniffi::method(default(cancellation = None))]
    pub fn advance(
        &self,
        generations: Exact,
        cancellation: Option<Arc<Cancellation>>,
    ) -> Result<()> {
        let mut universe = lock(&self.0);
        let target = universe.generation() + generations.count()?;
        run_to(&mut universe, &target, cancellation.as_deref())
    }

    /// Works toward a generation for about this long, and says whether it is there.
    pub fn run_toward(&self, generation: Exact, time: Duration) -> Result<bool> {
        Ok(lock(&self.0).run_toward(&generation.count()?, time)?)
    }

    /// Carries on from another pattern, such as an edit of this one, keeping what caches apply.
    pub fn replace(&self, pattern: &Pattern) -> Result<()> {
        Ok(lock(&self.0).replace(&pattern.inner)?)
    }

    /// The pattern as it stands now.
    pub fn pattern(&self) -> Pattern {
        lock(&self.0).pattern().into()
    }

    /// The generation reached.
    pub fn generation(&self) -> Exact {
        Exact::of(lock(&self.0).generation())
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> Exact {
        Exact::of(lock(&self.0).population())
    }

    /// The box around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        lock(&self.0).bounds().map(Bounds::from)
    }

    /// The rule in its canonical spelling, with any grid.
    pub fn rule(&self) -> String {
        lock(&self.0).rule().to_string()
    }

    /// The engine that is running the pattern now.
    pub fn engine(&self) -> String {
        lock(&self.0).engine().to_string()
    }
}

#[uniffi::export]
impl Pattern {
    /// The pattern some generations later. To step repeatedly, a `Universe` is faster.
    #[uniffi::method(default(options = None, cancellation = None))]
    pub fn advance(
        &self,
        generations: Exact,
        options: Option<Options>,
        cancellation: Option<Arc<Cancellation>>,
    ) -> Result<Self> {
        let target = self.inner.generation() + generations.count()?;
        let mut universe =
            lidka::Universe::with_options(&self.inner, &Options::or_default(options)?)?;
        run_to(&mut universe, &target, cancellation.as_deref())?;
        Ok(universe.into_pattern().into())
    }
}
