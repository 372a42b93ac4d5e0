//! The Python package, built as a wheel and installed in a virtual environment of its own.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{self, cargo, root};
use crate::tools;

const INSTALL: &str = "apt install python3-venv";

/// It lies in cargo's target folder, and so is kept from one run to the next.
pub struct Environment(PathBuf);

pub fn folder() -> PathBuf {
    root().join("crates/lidka-py")
}

impl Environment {
    /// The environment, with the tools for the checks and the package as cargo's `profile` builds it.
    pub fn with_package(profile: &str) -> Result<Self> {
        let metadata = process::output(&mut cargo("metadata --no-deps --format-version 1"))?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let target =
            metadata["target_directory"].as_str().context("cargo names no target folder")?;
        let environment = Self(PathBuf::from(target).join("python"));
        if !environment.program("pip").with_extension(std::env::consts::EXE_EXTENSION).exists() {
            let mut python = tools::require("python3", INSTALL)?;
            process::run(python.args(["-m", "venv"]).arg(&environment.0))
                .with_context(|| tools::missing("Python's venv module", INSTALL))?;
        }
        environment.install(["--requirement", "requirements-dev.txt"])?;

        let wheels = tempfile::tempdir()?;
        let mut build = environment.command("maturin");
        build.args(["build", "--locked", "--profile", profile, "--interpreter"]);
        process::run(build.arg(environment.program("python")).arg("--out").arg(wheels.path()))?;
        let wheel = fs::read_dir(&wheels)?.next().context("maturin built no wheel")??.path();
        environment.install([
            "--force-reinstall".as_ref(),
            "--no-deps".as_ref(),
            wheel.as_os_str(),
        ])?;
        Ok(environment)
    }

    /// A command for one of the environment's programs, which runs in the package's folder.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.program(program));
        process::remove_package_variables(command.current_dir(folder()));
        command
    }

    fn program(&self, name: &str) -> PathBuf {
        self.0.join(if cfg!(windows) { "Scripts" } else { "bin" }).join(name)
    }

    fn install(&self, what: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<()> {
        let quietly = ["install", "--quiet", "--disable-pip-version-check"];
        process::run(self.command("pip").args(quietly).args(what))
    }
}
