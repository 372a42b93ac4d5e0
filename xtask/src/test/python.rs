//! Python: the scenarios and the tests on an installed wheel, and its type stubs against it.

use anyhow::Result;

use super::Outcome;
use crate::python::Environment;

const STEPS: &str = "tests/test_features.py";

pub fn test(outcome: &mut Outcome) -> Result<()> {
    let environment = Environment::with_package("dev")?;
    outcome.run_scenarios(environment.command("pytest").args(["--quiet", STEPS]))?;
    outcome.run_tests(environment.command("pytest").args(["--quiet", "--ignore", STEPS]))?;
    outcome.run(environment.command("stubtest").arg("lidka._native")).map(drop)
}
