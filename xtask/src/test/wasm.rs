//! WebAssembly in Node.js: the scenarios on the JavaScript package, and the kernel against the
//! reference on simd128.

use anyhow::{Context, Result, ensure};

use super::Outcome;
use crate::process::{self, cargo};
use crate::{tools, web};

const RUNNER: &str = "wasm-bindgen-test-runner";

pub fn test(outcome: &mut Outcome) -> Result<()> {
    require_runner()?;
    web::build_package()?;
    outcome.with_cucumber_json(|outcome, report| {
        let format = format!("\"json\":\"{}\"", report.display());
        outcome.run(web::npm("run features -- --format")?.arg(format)).map(drop)
    })?;

    // As in the package, simd128 is the only instruction set, so no test can pass on another.
    let mut tests = web::wasm_cargo("test --locked --package lidka --lib --no-default-features");
    outcome.run_tests(tests.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", RUNNER))
}

/// The runner reads only modules that were built with its own version of wasm-bindgen.
fn require_runner() -> Result<()> {
    let id = process::output(&mut cargo("pkgid wasm-bindgen"))?;
    let (_, version) = id.trim().rsplit_once('@').context("cargo gave no version")?;
    let install = format!("cargo install --locked wasm-bindgen-cli@{version} --bin {RUNNER}");
    let installed = process::output(tools::require(RUNNER, &install)?.arg("--version"))?;
    ensure!(
        installed.trim().ends_with(version),
        tools::missing(&format!("{RUNNER} {version}"), &install)
    );
    Ok(())
}
