//! The browsable reports: the specifications' results, and the lines that the tests reach.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{self, cargo, root};
use crate::web;

#[derive(clap::Args)]
pub struct Args {
    /// Write only this report
    only: Option<Report>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Report {
    Cucumber,
    Coverage,
}

pub fn write(args: &Args) -> Result<()> {
    if args.only != Some(Report::Coverage) {
        write_cucumber_report()?;
    }
    if args.only != Some(Report::Cucumber) {
        write_coverage_report()?;
    }
    Ok(())
}

/// The report is written even if a scenario fails, since that is when it is most wanted.
fn write_cucumber_report() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let results = scratch.path().join("results.json");
    // Naming the package would change the library's features, and so build it again.
    let outcome = process::run(cargo("test --test features").env("CUCUMBER_JSON", &results));
    if !results.exists() {
        return outcome;
    }

    for file in ["package.json", "report.js"] {
        fs::copy(root().join("xtask/cucumber-report").join(file), scratch.path().join(file))?;
    }
    let mut install = web::npm("install --prefer-offline --ignore-scripts --no-audit --no-fund")?;
    process::run(install.current_dir(&scratch))?;
    let report = root().join("cucumber_report.html");
    let mut convert = Command::new("node");
    process::run(convert.current_dir(&scratch).arg("report.js").args([
        &root().join("features"),
        &results,
        &report,
    ]))?;
    println!("Wrote {}", report.display());
    outcome
}

fn write_coverage_report() -> Result<()> {
    // Beside its destination, so that it can be renamed into place.
    let scratch = tempfile::tempdir_in(root())?;
    let mut measure =
        cargo("llvm-cov -p lidka -p lidka-editor -p lidka-features --html --output-dir");
    // Tests that run together fight over the same counters, and take many times as long.
    measure.env("RUST_TEST_THREADS", "1");
    process::run(measure.arg(scratch.path()))?;
    let folder = root().join("coverage");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::rename(scratch.path().join("html"), &folder)?;

    let summary =
        process::output(&mut cargo("llvm-cov report --package lidka --json --summary-only"))?;
    let summary: Value = serde_json::from_str(&summary)?;
    let percent = summary["data"][0]["totals"]["lines"]["percent"].as_f64().context("no total")?;
    println!(
        "Wrote {}: the tests run {percent:.1}% of the library's lines",
        folder.join("index.html").display()
    );
    Ok(())
}
