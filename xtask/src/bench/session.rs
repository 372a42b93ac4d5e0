//! What the parts of the benchmark share: the programs, their files, and the report so far.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::table::Report;
use super::workloads::{Source, Workload};
use super::{Args, gpu};
use crate::golly::{self, Algorithm};
use crate::lidka::{Lidka, Summary};
use crate::process::{self, Finished};

/// Every soup grows from this seed, so that runs can be compared.
pub const SEED: &str = "1";

pub struct Session<'a> {
    pub args: &'a Args,
    pub report: Report,
    pub failures: Vec<String>,
    pub lidka: Lidka,
    scratch: TempDir,
}

/// One program's result on one workload.
#[derive(Default)]
pub struct Timing {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub population: String,
    /// The engine that Lidka finished on, or the peer's name.
    pub engine: String,
    /// As Lidka spells it. Empty for a peer.
    pub rule: String,
}

impl Timing {
    pub fn new(finished: &Finished, population: String, engine: String) -> Self {
        Self {
            seconds: finished.seconds,
            peak_bytes: finished.peak_bytes,
            population,
            engine,
            rule: String::new(),
        }
    }

    pub fn ensure_agrees_with(&self, who: &str, population: &str) -> Result<()> {
        ensure!(
            self.population == population,
            "{} cells, but {who} has {population}",
            self.population
        );
        Ok(())
    }
}

impl<'a> Session<'a> {
    pub fn new(args: &'a Args) -> Result<Self> {
        Ok(Self {
            args,
            report: Report::default(),
            failures: Vec::new(),
            lidka: match &args.binary {
                None if gpu::is_wanted(args) => Lidka::built("--features lidka-cli/gpu")?,
                binary => Lidka::at_or_built(binary.as_deref())?,
            },
            scratch: tempfile::tempdir()?,
        })
    }

    /// Adds a row to the table, if the filter matches its name or `class`. `measure` gives the cells
    /// after the name, or `None` if the pattern's file is missing.
    pub fn row(
        &mut self,
        class: &str,
        name: &str,
        measure: impl FnOnce(&Self) -> Result<Option<Vec<String>>>,
    ) {
        let label = format!("{class} {name}").to_lowercase();
        let filter = &self.args.filter;
        if !filter.is_empty() && !filter.iter().any(|word| label.contains(&word.to_lowercase())) {
            return;
        }
        let cells = measure(self).unwrap_or_else(|error| {
            self.failures.push(format!("{name}: {error:#}"));
            Some(vec!["FAILED".into()])
        });
        self.report.row(name, cells.unwrap_or(vec!["skipped: no file".into()]));
    }

    /// A path for a file that is needed only during the run.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The file that every program loads, or `None` if it is not on this machine.
    pub fn file(&self, source: Source) -> Result<Option<PathBuf>> {
        let file = match source {
            Source::Collection(path) => Some(self.args.golly.pattern(path)),
            Source::Large(name) => self.args.patterns.as_ref().map(|folder| folder.join(name)),
            Source::Made(pattern, rule) => {
                let file = self.scratch("pattern.rle");
                let mut make = self.lidka.run(pattern);
                process::output(make.args(["--seed", SEED, "--rule", rule, "-o"]).arg(&file))?;
                Some(file)
            }
        };
        Ok(file.filter(|file| file.is_file()))
    }

    /// Writes `file` again as plain macrocell, which every peer reads.
    pub fn as_macrocell(&self, file: &Path) -> Result<PathBuf> {
        let macrocell = self.scratch("pattern.mc");
        process::output(self.lidka.run(file).arg("-o").arg(&macrocell))?;
        Ok(macrocell)
    }

    /// Times `lidka run`. An option in `options` outranks the same one from the command line.
    pub fn time_lidka(
        &self,
        pattern: impl AsRef<OsStr>,
        generations: u64,
        options: &[&str],
    ) -> Result<Timing> {
        self.time_lidka_within(self.args.limit, pattern, generations, options)?
            .with_context(|| format!("Lidka took over {} s", self.args.limit))
    }

    /// As [`Session::time_lidka`], or `None` if it took more than `limit` seconds.
    pub fn time_lidka_within(
        &self,
        limit: u64,
        pattern: impl AsRef<OsStr>,
        generations: u64,
        options: &[&str],
    ) -> Result<Option<Timing>> {
        let mut command = self.lidka.run(pattern);
        command.args(["--until", &generations.to_string(), "--rules"]).arg(self.args.golly.rules());
        let threads = self.args.threads.map(|threads| threads.to_string());
        for (option, value) in
            [("--engine", &self.args.engine), ("--threads", &threads), ("--cpu", &self.args.cpu)]
        {
            if let Some(value) = value.as_deref().filter(|_| !options.contains(&option)) {
                command.args([option, value]);
            }
        }
        self.fastest_within(limit, command.args(options), |finished| {
            let summary = Summary::parse(&finished.stdout)?;
            Ok(Timing {
                rule: summary.rule,
                ..Timing::new(finished, summary.population, summary.engine)
            })
        })
    }

    /// Times `bgolly`, or returns `None` if it ran out of time. An algorithm without a quadtree
    /// advances `step` generations at a time.
    pub fn time_golly(
        &self,
        workload: &Workload,
        file: &Path,
        step: u64,
    ) -> Result<Option<Timing>> {
        let step = step.to_string();
        let options = if workload.algorithm.hashes() { ["-M", "8000"] } else { ["-i", &step] };
        self.time_golly_with(workload.algorithm, &options, file, workload.generations)
    }

    /// The same with options of the caller's own.
    pub fn time_golly_with(
        &self,
        algorithm: Algorithm,
        options: &[&str],
        file: &Path,
        until: u64,
    ) -> Result<Option<Timing>> {
        let mut command = self.args.golly.run(algorithm, options, file, until);
        self.fastest(&mut command, |finished| {
            Ok(Timing::new(finished, golly::last_population(&finished.stdout)?, "bgolly".into()))
        })
    }

    /// Runs a workload on `bgolly`, unless peers are off, and checks Lidka's population against it.
    pub fn race_golly(
        &self,
        workload: &Workload,
        file: &Path,
        lidka: &Timing,
    ) -> Result<GollyTime> {
        if self.args.no_peers {
            return Ok(workload.golly_seconds.map_or(GollyTime::Over(60), GollyTime::Published));
        }
        let Some(timing) = self.time_golly(workload, file, workload.generations)? else {
            return Ok(GollyTime::Over(self.args.limit));
        };
        lidka.ensure_agrees_with("bgolly", &timing.population)?;
        Ok(GollyTime::Measured(timing))
    }

    /// The best of the repeats, or `None` if one ran out of time.
    pub fn fastest(
        &self,
        command: &mut Command,
        read: impl Fn(&Finished) -> Result<Timing>,
    ) -> Result<Option<Timing>> {
        self.fastest_within(self.args.limit, command, read)
    }

    /// As [`Session::fastest`], with a limit of its own in seconds.
    pub fn fastest_within(
        &self,
        limit: u64,
        command: &mut Command,
        read: impl Fn(&Finished) -> Result<Timing>,
    ) -> Result<Option<Timing>> {
        let mut timings = Vec::new();
        for _ in 0..self.args.repeat.get() {
            match process::measure(command, Duration::from_secs(limit))? {
                Some(finished) => timings.push(read(&finished)?),
                None => return Ok(None),
            }
        }
        for timing in &timings {
            timing.ensure_agrees_with("an earlier repeat", &timings[0].population)?;
        }
        Ok(timings.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)))
    }
}

/// What is known of `bgolly`'s time on a workload.
pub enum GollyTime {
    Measured(Timing),
    Published(f64),
    /// It was stopped after this many seconds.
    Over(u64),
}

impl GollyTime {
    /// The time, or the least that it can be.
    pub fn seconds(&self) -> f64 {
        match *self {
            Self::Measured(Timing { seconds, .. }) | Self::Published(seconds) => seconds,
            Self::Over(seconds) => seconds as f64,
        }
    }

    /// A figure derived from [`GollyTime::seconds`], marked if it is only a lower bound.
    pub fn qualify(&self, figure: String) -> String {
        if matches!(self, Self::Over(_)) { format!("over {figure}") } else { figure }
    }
}
