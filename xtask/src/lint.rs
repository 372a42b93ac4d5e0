//! The checks that need no test to run.

use anyhow::Result;

use crate::process::{self, cargo};

pub fn run() -> Result<()> {
    process::run(&mut cargo("fmt --all --check"))?;
    // It needs wgpu, so the `gpu` step of `.ci/run` checks it.
    let packages = "--locked --workspace --exclude lidka-gpu";
    process::run(&mut cargo(&format!("clippy {packages} --all-targets -- --deny warnings")))?;
    process::run(cargo(&format!("doc {packages} --no-deps")).env("RUSTDOCFLAGS", "--deny warnings"))
}
