//! Checks Lidka against Golly, on every file of Golly's collection.
//!
//! Each file is run and must give the population and box that a table lists. The result is then
//! saved, and `bgolly` loads it and saves it again: Golly's copy must hold the same cells as ours.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use crate::golly::{self, Algorithm, Golly};
use crate::lidka::{Lidka, Summary};
use crate::process::output;

/// What Golly 5.1b1 gives for each file of Debian's `golly` package, some generations after loading.
const TABLE: &str = include_str!("collection.tsv");
/// Golly loads RLE a cell at a time, so larger patterns go to it as macrocell alone.
const MOST_CELLS_AS_RLE: u64 = 10_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Check only the rows whose file or family contains this
    filter: Option<String>,
    /// Check this binary instead of building one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Force one of Lidka's engines
    #[arg(long, default_value = "auto")]
    engine: String,
    #[command(flatten)]
    golly: Golly,
}

struct Row<'a> {
    file: &'a str,
    family: &'a str,
    generations: &'a str,
    population: u64,
    size: String,
}

impl<'a> Row<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        let fields: Vec<&str> = line.split('\t').collect();
        let [file, family, generations, population, width, height] = fields[..] else {
            bail!("expected six fields in {line:?}");
        };
        let (population, size) = (population.parse()?, format!("{width}x{height}"));
        Ok(Self { file, family, generations, population, size })
    }

    /// The algorithm that Golly 3.3 needs for this row's rule.
    fn algorithm(&self, rule: &str) -> Algorithm {
        match self.family {
            "generations" => Algorithm::Generations,
            "von-neumann-29" => Algorithm::Jvn,
            "larger-than-life" => Algorithm::LargerThanLife,
            "history" | "rule-file" => Algorithm::RuleLoader,
            _ if rule.starts_with("B0") || rule.starts_with("MAP") => Algorithm::QuickLife,
            _ => Algorithm::HashLife,
        }
    }
}

pub fn check(args: &Args) -> Result<()> {
    let mut rows: Vec<Row> = TABLE.lines().skip(1).map(Row::parse).collect::<Result<_>>()?;
    let filter = args.filter.as_deref().unwrap_or_default();
    rows.retain(|row| row.file.contains(filter) || row.family.contains(filter));
    ensure!(!rows.is_empty(), "there are no rows to check");

    let checker = Checker { lidka: Lidka::at_or_built(args.binary.as_deref())?, args };
    let fails = |row: &&Row| {
        let report = |error: &_| println!("FAILED {} ({}): {error:#}", row.file, row.family);
        checker.check(row).inspect_err(report).is_err()
    };
    let failures = rows.par_iter().with_max_len(1).filter(fails).count();
    println!("{} of {} files agree with Golly.", rows.len() - failures, rows.len());
    ensure!(failures == 0, "{failures} files failed");
    Ok(())
}

struct Checker<'a> {
    lidka: Lidka,
    args: &'a Args,
}

impl Checker<'_> {
    fn check(&self, row: &Row) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let [macrocell, rle] = ["ours.mc", "ours.rle"].map(|name| folder.path().join(name));

        let mut run = self.convert(&self.args.golly.pattern(row.file), &macrocell);
        run.args(["-g", row.generations, "--engine", &self.args.engine]);
        let summary = Summary::parse(&output(&mut run)?)?;
        ensure!(
            summary.population == row.population.to_string() && summary.size == row.size,
            "expected {} cells in {}, but the {} engine gave {} in {}",
            row.population,
            row.size,
            summary.engine,
            summary.population,
            summary.size
        );

        let algorithm = row.algorithm(&summary.rule);
        if algorithm.hashes() {
            self.pass_through_golly(row, algorithm, &macrocell, &macrocell).context("macrocell")?;
        }
        if row.population <= MOST_CELLS_AS_RLE {
            output(&mut self.convert(&macrocell, &rle))?;
            let expected = if algorithm.hashes() { &macrocell } else { &rle };
            self.pass_through_golly(row, algorithm, &rle, expected).context("RLE")?;
        }
        Ok(())
    }

    /// Has Golly load `ours` and save it in the format of `expected`, then compares the two.
    /// As macrocell that covers the position and generation too; Golly's RLE leaves them out.
    fn pass_through_golly(
        &self,
        row: &Row,
        algorithm: Algorithm,
        ours: &Path,
        expected: &Path,
    ) -> Result<()> {
        let extension = expected.extension().unwrap_or_default();
        let [theirs, respelt] =
            ["theirs", "respelt"].map(|name| ours.with_file_name(name).with_extension(extension));
        let mut resave =
            self.args.golly.run(algorithm, &["-o", &theirs.to_string_lossy()], ours, 0);
        let population = golly::last_population(&output(&mut resave)?)?;
        ensure!(population == row.population.to_string(), "Golly read {population} cells");
        output(&mut self.convert(&theirs, &respelt))?;
        ensure!(
            lines_without_comments(&respelt)? == lines_without_comments(expected)?,
            "Golly read other cells"
        );
        Ok(())
    }

    fn convert(&self, from: &Path, to: &Path) -> Command {
        let mut command = self.lidka.run(from);
        command.arg("--rules").arg(self.args.golly.rules()).arg("-o").arg(to);
        command
    }
}

/// The lines of a file that Lidka wrote, less the comments. Equal patterns give equal lines.
fn lines_without_comments(file: &Path) -> Result<Vec<String>> {
    let matters =
        |line: &&str| !line.starts_with('#') || line.starts_with("#R") || line.starts_with("#G");
    Ok(fs::read_to_string(file)?.lines().filter(matters).map(String::from).collect())
}
