//! The arguments of the commands that look through a pattern for objects.

use std::sync::OnceLock;
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use lidka::analysis::{Scan, ScanError};
use lidka::count::{parse_count, with_commas};
use lidka::universe::Checkpoint;
use lidka::{BigUint, Pattern, Rect, RunError, Universe};

use super::{EngineArgs, PatternArgs, parse_region, parse_u64};
use crate::failure::Advice;
use crate::progress::{self, Progress, QUIET_TIME};
use crate::signals::Signals;

/// Which generation to look at, and which part of it.
#[derive(clap::Args)]
pub struct ViewArgs {
    /// Steps to take first, such as 1000, 1e12 or 2^40
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = parse_count, allow_negative_numbers = true)]
    generations: BigUint,
    /// Only what starts in these cells: left, top, width and height
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true)]
    pub region: Option<Rect>,
}

impl ViewArgs {
    /// Loads the pattern and runs it. A long run is saved as it goes.
    pub fn load(
        &self,
        pattern: &PatternArgs,
        scan: &ScanArgs,
        signals: &Signals,
    ) -> Result<Pattern> {
        let options = scan.engine.options();
        let pattern = pattern.load(options.memory)?;
        if self.generations == BigUint::ZERO {
            return Ok(pattern);
        }
        let (first, mut universe) =
            (pattern.generation().clone(), Universe::with_options(&pattern, &options)?);
        drop(pattern);
        let (target, mut checkpoint) = (&first + &self.generations, Checkpoint::new(None, &first));
        Progress::new(first, &target).run_before(
            "start from",
            &mut universe,
            &mut checkpoint,
            signals,
        )?;
        checkpoint.remove();
        Ok(universe.into_pattern())
    }
}

#[derive(clap::Args)]
pub struct ScanArgs {
    /// The longest period that an object may have
    #[arg(long, value_name = "N", default_value_t = Scan::default().longest_period, value_parser = parse_longest_period, help_heading = None)]
    max_period: u64,
    #[command(flatten)]
    pub engine: EngineArgs,
}

impl ScanArgs {
    /// Does some scanning under a progress bar, unless a signal comes first.
    pub fn run<T>(
        &self,
        activity: &'static str,
        region: Option<&Rect>,
        signals: &Signals,
        job: impl FnOnce(&Scan) -> Result<T, ScanError>,
    ) -> Result<T> {
        let (started, bar) = (Instant::now(), OnceLock::<ProgressBar>::new());
        let keep_going = |share: f64| {
            if started.elapsed() >= QUIET_TIME {
                let bar = bar.get_or_init(|| progress::bar(started).with_message(activity));
                bar.set_position((share * progress::STEPS as f64) as u64);
            }
            signals.check().is_ok()
        };
        let (region, options) = (region.cloned(), self.engine.options());
        signals.defer();
        let outcome = job(&Scan {
            region,
            longest_period: self.max_period,
            options,
            keep_going: &keep_going,
        });
        signals.stop_deferring();
        signals.check()?;
        outcome.map_err(|error| match advice(&error) {
            Some(advice) => anyhow::Error::new(error).context(Advice(advice.into())),
            None => error.into(),
        })
    }
}

fn advice(error: &ScanError) -> Option<&'static str> {
    Some(match error {
        ScanError::Run(RunError::OutOfMemory) => "For more, raise the cap with --memory",
        ScanError::TooManyToList(_) => "To list a part, add --region X,Y,W,H",
        ScanError::OtherCells { .. } => {
            "To see what does repeat, use lidka objects; --max-period admits slower objects"
        }
        _ => return None,
    })
}

fn parse_longest_period(text: &str) -> Result<u64> {
    let period = parse_u64(text)?;
    ensure!(
        (1..=Scan::MAX_PERIOD).contains(&period),
        "must be from 1 to {}",
        with_commas(Scan::MAX_PERIOD)
    );
    Ok(period)
}
