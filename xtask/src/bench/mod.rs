//! The benchmark: whole processes timed from outside, each beside its peers in the same run.
//!
//! Machines are noisy, so only ratios within one run mean much. A row that misses its target is
//! marked and is no error; programs that disagree on a population are.

mod browser;
mod census;
mod chart;
mod chooser;
mod dense;
mod gpu;
mod long_runs;
mod open_plane;
mod other_rules;
mod peers;
mod python;
mod scaling;
mod session;
mod survey;
mod table;
mod ternary;
mod workloads;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::session::Session;
use crate::golly::Golly;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the rows whose name or class contains one of these. The classes are chaos,
    /// structure and streams (together, plane), dense, rules, scaling, survey, long-runs, chooser,
    /// census, gpu, browser and python
    filter: Vec<String>,
    /// Time this binary instead of building one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Passed to `lidka run`
    #[arg(long)]
    engine: Option<String>,
    /// Passed to `lidka run`
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Passed to `lidka run`
    #[arg(long, value_name = "LEVEL")]
    cpu: Option<String>,
    /// Run Lidka alone, and compare it with the peers' published times
    #[arg(long)]
    no_peers: bool,
    /// Leave out lifelib, gol_engines and apgsearch, even where they are installed
    #[arg(long, conflicts_with = "no_peers")]
    only_golly: bool,
    /// Run everything this many times, and keep the fastest
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Stop any one process after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    limit: u64,
    /// The folder of large patterns, such as the Caterpillar and Gemini
    #[arg(long, value_name = "DIR", env = "LIDKA_BENCH_PATTERNS")]
    patterns: Option<PathBuf>,
    /// A program that runs apgsearch's searcher, for the census rows; docs/development.md says what it must do
    #[arg(long, value_name = "FILE", env = "LIDKA_APGSEARCH")]
    apgsearch: Option<PathBuf>,
    /// Also write the tables to this file
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Draw the open-plane rows in this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    golly: Golly,
}

pub fn run(args: &Args) -> Result<()> {
    let mut session = Session::new(args)?;
    let speeds = open_plane::run(&mut session)?;
    dense::run(&mut session)?;
    other_rules::run(&mut session)?;
    scaling::run(&mut session)?;
    survey::run(&mut session);
    long_runs::run(&mut session);
    chooser::run(&mut session);
    census::run(&mut session);
    gpu::run(&mut session);
    browser::run(&mut session);
    python::run(&mut session);

    ensure!(!session.report.is_empty(), "no row's name or class contains {:?}", args.filter);
    if let Some(file) = &args.markdown {
        fs::write(file, session.report.text().trim_start())?;
    }
    if let Some(file) = &args.chart {
        fs::write(file, chart::draw(&speeds))?;
    }
    ensure!(session.failures.is_empty(), "some rows failed:\n{}", session.failures.join("\n"));
    Ok(())
}
