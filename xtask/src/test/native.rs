//! This machine: all that `cargo test` runs, and the tests of these tasks.

use anyhow::Result;

use super::Outcome;
use crate::process::cargo;

pub fn test(outcome: &mut Outcome) -> Result<()> {
    outcome.with_cucumber_json(|outcome, report| {
        outcome.run_tests(cargo("test --locked --no-fail-fast").env("CUCUMBER_JSON", report))
    })?;
    outcome.run_tests(&mut cargo("test --locked --package xtask"))
}
