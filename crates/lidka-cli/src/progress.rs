//! A progress bar on standard error, for long runs on a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lidka::count::with_commas;
use lidka::picture::abbreviate;
use lidka::universe::{Checkpoint, PopulationFile};
use lidka::{BigUint, Universe};

use crate::console;
use crate::failure::Advice;
use crate::signals::Signals;

/// How long the engines work between looks at the signals and the bar.
pub const SLICE: Duration = Duration::from_millis(100);
/// A quicker run shows nothing.
pub const QUIET_TIME: Duration = Duration::from_millis(500);
pub const STEPS: u64 = 1000;
/// No estimate of the time left: HashLife's speed changes by orders of magnitude within a run.
/// The line stops short of 80 columns, or the `^C` that a terminal echoes would wrap and strand it.
const TEMPLATE: &str = "{elapsed_precise} {bar:16} {percent:>3}% {msg}";
const MOST_DIGITS: usize = 12;

/// The bar is cleared when this is dropped.
pub struct Progress<'a> {
    first: BigUint,
    last: &'a BigUint,
    started: Instant,
    bar: Option<ProgressBar>,
}

impl<'a> Progress<'a> {
    /// For a run between two generations.
    pub fn new(first: BigUint, last: &'a BigUint) -> Self {
        Self { first, last, started: Instant::now(), bar: None }
    }

    /// Runs to `target`, which may be one stage of the whole, unless a signal comes first.
    pub fn run_to(
        &mut self,
        universe: &mut Universe,
        target: &BigUint,
        signals: &Signals,
    ) -> Result<()> {
        while !universe.run_toward(target, SLICE)? {
            signals.check()?;
            self.show(universe.generation());
        }
        Ok(())
    }

    /// Runs the whole way, with any samples, and keeps a checkpoint, unless a signal comes first.
    pub fn run_with_checkpoint(
        mut self,
        universe: &mut Universe,
        checkpoint: &mut Checkpoint,
        mut samples: Option<&mut PopulationFile>,
        signals: &Signals,
    ) -> Result<()> {
        while !match &mut samples {
            Some(samples) => samples.run_for(universe, SLICE)?,
            None => universe.run_toward(self.last, SLICE)?,
        } {
            signals.check()?;
            self.show(universe.generation());
            if let Err(error) = checkpoint.save_if_due(universe, samples.as_deref()) {
                self.bar = None;
                console::message(format_args!("The run goes on, but could not be saved: {error}"));
            }
        }
        Ok(())
    }

    /// Runs to the generation that a command is to work on. A long run is saved as it goes, and if it
    /// is stopped, the user is told to `resume` with that file.
    pub fn run_before(
        self,
        resume: &str,
        universe: &mut Universe,
        checkpoint: &mut Checkpoint,
        signals: &Signals,
    ) -> Result<()> {
        let target = self.last;
        signals.defer();
        let outcome = self.run_with_checkpoint(universe, checkpoint, None, signals);
        signals.stop_deferring();
        outcome.map_err(|cause| match checkpoint.saved() {
            Some((file, generation)) => cause.context(Advice(format!(
                "Generation {} is saved as {}. To carry on, {resume} that file with -g {}.",
                with_commas(generation),
                file.display(),
                target - generation
            ))),
            None => cause,
        })
    }

    /// Shows a generation, which must be before the last.
    pub fn show(&mut self, generation: &BigUint) {
        if self.started.elapsed() < QUIET_TIME || !io::stderr().is_terminal() {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| bar(self.started));
        let done = (generation - &self.first) * STEPS / (self.last - &self.first);
        bar.set_position(done.try_into().unwrap_or(STEPS));
        bar.set_message(format!(
            "generation {} of {}",
            abbreviate(generation, MOST_DIGITS),
            abbreviate(self.last, MOST_DIGITS)
        ));
    }
}

/// A bar of [`STEPS`] steps, which shows only on a terminal and is cleared when it is dropped.
pub fn bar(started: Instant) -> ProgressBar {
    ProgressBar::new(STEPS)
        .with_style(ProgressStyle::with_template(TEMPLATE).expect("the template is valid"))
        .with_elapsed(started.elapsed())
        .with_finish(ProgressFinish::AndClear)
}
