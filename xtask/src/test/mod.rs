//! One specification everywhere: runs each platform's tests, and prints one table of results.
//!
//! A platform is a file with a `test` function, which checks for its tools, builds, and hands each
//! suite's command to an [`Outcome`]. Counts come from the runners' own reports. A platform passes
//! only if it ran some tests and every scenario in `features/`, so nothing can be skipped unseen.

mod arm;
mod kotlin;
mod native;
mod outcome;
mod python;
mod specification;
mod wasm;

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use self::outcome::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// The platforms to test [default: all]
    platforms: Vec<Platform>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Platform {
    /// This machine
    Native,
    /// 64-bit ARM Linux, under qemu
    Arm,
    /// WebAssembly, in Node.js
    Wasm,
    /// The Python package, as an installed wheel
    Python,
    /// The jar, on the JVM
    Kotlin,
}

impl Platform {
    fn test(self, outcome: &mut Outcome) -> Result<()> {
        match self {
            Self::Native => native::test(outcome),
            Self::Arm => arm::test(outcome),
            Self::Wasm => wasm::test(outcome),
            Self::Python => python::test(outcome),
            Self::Kotlin => kotlin::test(outcome),
        }
    }

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let platforms =
        if args.platforms.is_empty() { Platform::value_variants() } else { &args.platforms };
    let scenarios = specification::scenarios()?.len();

    let mut table = vec![
        row(["Platform", "Scenarios", "Tests", "Time", "Result"]),
        row(["--------", "---------------------:", "---------------------:", "-----:", "------"]),
    ];
    let mut failures = Vec::new();
    for platform in platforms {
        let (name, start) = (platform.name(), Instant::now());
        println!("--- {name}");
        let mut outcome = Outcome::default();
        let result = platform.test(&mut outcome).and_then(|()| outcome.verdict(scenarios));
        table.push(row([
            &name,
            &outcome.scenarios.to_string(),
            &outcome.tests.to_string(),
            &format!("{} s", start.elapsed().as_secs()),
            if result.is_ok() { "passed" } else { "FAILED" },
        ]));
        failures.extend(result.err().map(|error| format!("{name}: {error:#}")));
    }

    println!("\n{}\n", table.join("\n"));
    ensure!(failures.is_empty(), "not every platform passed\n\n{}", failures.join("\n\n"));
    Ok(())
}

fn row([platform, scenarios, tests, time, result]: [&str; 5]) -> String {
    format!("| {platform:8} | {scenarios:>22} | {tests:>22} | {time:>6} | {result} |")
}
