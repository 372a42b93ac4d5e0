//! Development tasks, run as `cargo xtask TASK`.
//!
//! They drive the `lidka` binary rather than link the library, so they measure and check what users
//! run, and never need rebuilding when an engine changes.

mod bench;
mod collection;
mod golly;
mod jar;
mod lidka;
mod lint;
mod process;
mod python;
mod random_rules;
mod reports;
mod test;
mod tools;
mod web;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Time Lidka beside its peers
    Bench(Box<bench::Args>),
    /// Check Golly's pattern collection, and that Golly reads what Lidka writes
    Golly(collection::Args),
    /// Run random rules on every kind of grid in Lidka and in Golly, and compare the cells
    GollyRules(random_rules::Args),
    /// Build the jar for Kotlin and the JVM
    Jar(jar::Args),
    /// Run rustfmt, clippy and rustdoc, with warnings denied
    Lint,
    /// Write cucumber_report.html and coverage/index.html
    Reports(reports::Args),
    /// Run the specifications and the tests on each platform, and print a table of results
    Test(test::Args),
    /// Build the JavaScript package, and the page in web/dist
    Web(web::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::Golly(args) => collection::check(&args),
        Task::GollyRules(args) => random_rules::check(&args),
        Task::Jar(args) => jar::run(&args),
        Task::Lint => lint::run(),
        Task::Reports(args) => reports::write(&args),
        Task::Test(args) => test::run(&args),
        Task::Web(args) => web::run(&args),
    }
}
