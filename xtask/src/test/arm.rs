//! 64-bit ARM Linux: the scenarios, and the kernel and the engines against the reference on NEON.

use std::env::consts::{ARCH, OS};

use anyhow::Result;

use super::Outcome;
use crate::process::cargo;
use crate::tools;

const TARGET: &str = "aarch64-unknown-linux-gnu";
const LINKER: &str = "aarch64-linux-gnu-gcc";
const EMULATOR: &str = "qemu-aarch64";
const INSTALL: &str = "apt install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross";

pub fn test(outcome: &mut Outcome) -> Result<()> {
    tools::require_target(TARGET)?;
    let mut tests = cargo(&format!(
        "test --locked --no-fail-fast --target {TARGET} --package lidka --package lidka-features \
         --lib --test features -- kernel:: engine:: specifications"
    ));
    if (ARCH, OS) != ("aarch64", "linux") {
        tools::require(LINKER, INSTALL)?;
        tools::require(EMULATOR, INSTALL)?;
        tests.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", LINKER).env(
            "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER",
            format!("{EMULATOR} -L /usr/aarch64-linux-gnu"),
        );
    }
    outcome
        .with_cucumber_json(|outcome, report| outcome.run_tests(tests.env("CUCUMBER_JSON", report)))
}
