//! `lidka run`: loads a pattern, advances it, and reports or saves the result.
//!
//! Once it has begun to compute, no way of stopping short throws much work away: see [`Checkpoint`].

mod population;
mod stopped;
mod summary;

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use lidka::count::{parse_count, with_commas};
use lidka::universe::Checkpoint;
use lidka::{BigUint, Pattern, Universe};

use self::population::PopulationArgs;
use self::summary::Effort;
pub(super) use self::summary::{Summary, bounds_as_json, bounds_in_words};
use crate::args::{EngineArgs, PatternArgs};
use crate::console;
use crate::destination::Destination;
use crate::progress::Progress;
use crate::signals::Signals;

const EXAMPLES: &str = "\
Examples:
  lidka run acorn -g 5206
  lidka run gosper-gun -g 1e12 --json
  lidka run breeder.rle -g 2^30 -o later.mc
  lidka run random:4096x4096 --rule B3/S23:T4096,4096 -g 10,000";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// Steps to take, such as 1000, 1,000,000, 1e12 or 2^40
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = parse_count, allow_negative_numbers = true)]
    generations: BigUint,
    /// The generation to stop at, counting those that the file has behind it
    #[arg(long, value_name = "GENERATION", value_parser = parse_count, allow_negative_numbers = true, conflicts_with = "generations")]
    until: Option<BigUint>,
    /// Save the result as .rle, .mc, .cells or .lif, with or without .gz; - prints it as RLE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    population: PopulationArgs,
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Run {
    pub fn execute(&self) -> Result<()> {
        Destination::refuse_to_share(self.destination(), self.json, "--json")?;
        let signals = Signals::catch()?;
        let options = self.engine.options();
        // Nothing large is dropped: the system takes memory back far faster when the process ends.
        let pattern = ManuallyDrop::new(self.pattern.load(options.memory)?);
        let target = self.target(&pattern)?;
        if let Some(destination) = self.destination() {
            destination.check(pattern.rule())?;
        }
        if target == *pattern.generation()
            && options.engine.is_none()
            && self.population.file.is_none()
        {
            self.write(&pattern, Duration::ZERO, &signals)?;
            return self.report(&Summary::of_pattern(&pattern, None));
        }

        let started = Instant::now();
        let mut universe = Universe::with_options(&pattern, &options)?;
        let start_up = started.elapsed();
        let (first, notes) = (pattern.generation().clone(), pattern.notes().clone());
        // Only the universe keeps the cells, so that the result can take their place in memory.
        drop(ManuallyDrop::into_inner(pattern));
        let source = Path::new(&self.pattern.pattern);
        let mut samples = self.population.plan(&universe, &target, source)?;
        let mut checkpoint = Checkpoint::new(self.output_file(), &first);
        if self.until.is_some() && self.pattern.reading.rule.is_none() {
            checkpoint.adopt(source, samples.is_some());
        }
        signals.defer();
        let outcome = Progress::new(first, &target).run_with_checkpoint(
            &mut universe,
            &mut checkpoint,
            samples.as_mut(),
            &signals,
        );
        let time = started.elapsed();
        // The samples so far are written whatever happened, and their failure costs no other result.
        let sampled = self.population.write(samples.as_ref(), &notes);
        if let Err(cause) = outcome {
            return Err(self.stopped_short(cause, universe, checkpoint, samples.as_ref(), &target));
        }
        let effort = Effort::of(&universe, time, options.engine.map(|_| start_up));
        // An engine can measure its cells without building the pattern.
        let summary = if self.output.is_some() {
            let result = ManuallyDrop::new(universe.into_pattern());
            self.write(&result, time, &signals)?;
            Summary::of_pattern(&result, Some(effort))
        } else {
            Summary::of_universe(&mut ManuallyDrop::new(universe), effort)
        };
        sampled?;
        checkpoint.remove();
        signals.stop_deferring();
        self.report(&summary)
    }

    fn destination(&self) -> Option<Destination<'_>> {
        self.output.as_deref().map(Destination::of)
    }

    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|_| self.destination() != Some(Destination::StandardOutput))
    }

    fn target(&self, pattern: &Pattern) -> Result<BigUint> {
        let first = pattern.generation();
        let target = self.until.clone().unwrap_or_else(|| first + &self.generations);
        ensure!(
            target >= *first,
            "cannot run until generation {}: the pattern is already at generation {}",
            with_commas(&target),
            with_commas(first)
        );
        Ok(target)
    }

    /// Writes the result of a run that took `time`, if it is wanted.
    fn write(&self, result: &Pattern, time: Duration, signals: &Signals) -> Result<()> {
        let Some(destination) = self.destination() else { return Ok(()) };
        if destination.may_block() {
            signals.stop_deferring();
        } else {
            signals.defer();
        }
        let written = destination.write(result, self.engine.options().memory);
        written.map_err(|cause| self.not_written(cause, result, time))
    }

    fn report(&self, summary: &Summary) -> Result<()> {
        if self.json {
            console::print(summary.to_json())
        } else {
            Destination::report(self.destination(), summary)
        }
    }
}
