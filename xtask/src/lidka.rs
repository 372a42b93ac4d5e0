//! The `lidka` binary under test.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{self, cargo};

pub struct Lidka(PathBuf);

impl Lidka {
    /// The binary that was given, or else a fresh release build.
    pub fn at_or_built(binary: Option<&Path>) -> Result<Self> {
        if let Some(binary) = binary {
            return Ok(Self(std::path::absolute(binary)?));
        }
        Self::built("")
    }

    /// A fresh release build, with more of cargo's options.
    pub fn built(options: &str) -> Result<Self> {
        let mut build = cargo(&format!("build --release --bin lidka {options}"));
        process::build(&mut build, &format!("lidka{EXE_SUFFIX}")).map(Self)
    }

    /// `lidka run PATTERN --json`, to which more options can be added.
    pub fn run(&self, pattern: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(&self.0);
        command.arg("run").arg(pattern).arg("--json");
        command
    }

    /// `lidka census --json` on the first soups of a fixed root.
    pub fn census(&self, soups: u64) -> Command {
        let mut command = Command::new(&self.0);
        command.args(["census", "--root", "lidka_", "--json", "--soups", &soups.to_string()]);
        command
    }
}

/// What `lidka run --json` printed.
pub struct Summary {
    pub population: String,
    /// The box around the live cells, as `WIDTHxHEIGHT`.
    pub size: String,
    pub engine: String,
    pub rule: String,
}

impl Summary {
    pub fn parse(json: &str) -> Result<Self> {
        let value: Value = serde_json::from_str(json)?;
        let text = |key| value[key].as_str().map(String::from).context("a field is missing");
        let side = |key| value["bounds"][key].as_str().unwrap_or("0");
        Ok(Self {
            population: text("population")?,
            size: format!("{}x{}", side("width"), side("height")),
            engine: text("engine")?,
            rule: text("rule")?,
        })
    }
}
