//! What a platform's suites came to, as their own runners counted it.

use std::fmt;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process;

/// A suite that fails is noted rather than returned as an error, so that the next one still runs.
#[derive(Default)]
pub struct Outcome {
    pub scenarios: Tally,
    pub tests: Tally,
    failed_commands: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    passed: usize,
    failed: usize,
}

impl Outcome {
    /// Runs tests, and counts them from cargo's `test result:` lines, or else from a last line such
    /// as `12 passed, 1 failed`.
    pub fn run_tests(&mut self, command: &mut Command) -> Result<()> {
        let output = self.run(command)?;
        self.tests.add_summary(&output);
        Ok(())
    }

    /// Runs scenarios, and counts them from a last line such as `12 passed, 1 failed`.
    pub fn run_scenarios(&mut self, command: &mut Command) -> Result<()> {
        let output = self.run(command)?;
        self.scenarios.add_summary(&output);
        Ok(())
    }

    /// Counts the scenarios in the Cucumber JSON that `run` has written to the path it is given.
    pub fn with_cucumber_json(
        &mut self,
        run: impl FnOnce(&mut Self, &Path) -> Result<()>,
    ) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let report = scratch.path().join("cucumber.json");
        run(self, &report)?;
        let report = fs::read(report).context("the scenarios did not run")?;
        self.scenarios.add_cucumber(&serde_json::from_slice(&report)?);
        Ok(())
    }

    /// Runs a check with its output shown, and returns that output.
    pub fn run(&mut self, command: &mut Command) -> Result<String> {
        let mut child = process::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
        let mut output = String::new();
        for line in BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n') {
            let line = format!("{}\n", String::from_utf8_lossy(&line?));
            print!("{line}");
            output += &line;
        }
        if !child.wait()?.success() {
            self.failed_commands.push(format!("`{}` failed", process::describe(command)));
        }
        Ok(output)
    }

    pub(super) fn verdict(&self, scenarios: usize) -> Result<()> {
        ensure!(self.failed_commands.is_empty(), "{}", self.failed_commands.join("\n"));
        ensure!(
            self.scenarios == Tally { passed: scenarios, failed: 0 },
            "features/ has {scenarios} scenarios, but {}",
            self.scenarios
        );
        ensure!(self.tests.passed > 0 && self.tests.failed == 0, "of its tests, {}", self.tests);
        Ok(())
    }
}

impl Tally {
    fn add_summary(&mut self, output: &str) {
        let mut lines: Vec<_> =
            output.lines().filter(|line| line.starts_with("test result:")).collect();
        if lines.is_empty() {
            lines.extend(output.trim_end().lines().last());
        }
        let words: Vec<_> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
        for pair in words.windows(2) {
            match (pair[0].parse::<usize>(), pair[1].trim_end_matches([',', ';'])) {
                (Ok(count), "passed") => self.passed += count,
                (Ok(count), "failed") => self.failed += count,
                _ => {}
            }
        }
    }

    fn add_cucumber(&mut self, features: &Value) {
        let scenarios = items(features).flat_map(|feature| items(&feature["elements"]));
        for scenario in scenarios.filter(|element| element["type"] != "background") {
            if items(&scenario["steps"]).all(|step| step["result"]["status"] == "passed") {
                self.passed += 1;
            } else {
                self.failed += 1;
            }
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { passed: 0, failed: 0 } => write!(formatter, "none ran"),
            Self { passed, failed: 0 } => write!(formatter, "{passed} passed"),
            Self { passed, failed } => write!(formatter, "{passed} passed, {failed} failed"),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_closing_lines_are_counted() {
        let cargo = "3 scenarios (1 passed, 2 failed)\n\
            test result: ok. 5 passed; 0 failed; 9 ignored\n\
            test result: FAILED. 2 passed; 1 failed; 0 ignored\n";
        for output in [cargo, "4 passed before\n== 1 failed, 7 passed in 0.3s ==\n\n"] {
            let mut tally = Tally::default();
            tally.add_summary(output);
            assert_eq!(tally, Tally { passed: 7, failed: 1 });
        }
    }

    #[test]
    fn a_scenario_with_a_step_that_did_not_pass_has_failed() {
        let scenario = |last| json!({"steps": [{"result": {"status": "passed"}}, {"result": {"status": last}}]});
        let elements = ["passed", "failed", "skipped", "undefined"].map(scenario);
        let mut tally = Tally::default();
        tally.add_cucumber(&json!([{ "elements": elements }]));
        assert_eq!(tally, Tally { passed: 1, failed: 3 });
    }

    #[test]
    fn a_platform_must_run_every_scenario_and_some_test() {
        let passes = |scenarios, tests| {
            let [scenarios, tests] = [scenarios, tests].map(|passed| Tally { passed, failed: 0 });
            Outcome { scenarios, tests, ..Outcome::default() }.verdict(5).is_ok()
        };
        assert_eq!([passes(5, 1), passes(4, 1), passes(5, 0)], [true, false, false]);
    }
}
