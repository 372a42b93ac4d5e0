//! Checks for the programs that a task needs, so that it can say what to install before it starts.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;

/// A command for a program on `PATH`, or an error that gives the command to `install` it.
pub fn require(program: &str, install: &str) -> Result<Command> {
    let path = which::which(program).ok().with_context(|| missing(program, install))?;
    Ok(Command::new(path))
}

pub fn require_target(target: &str) -> Result<()> {
    let mut ask = Command::new("rustc");
    let libraries = process::output(ask.args(["--print", "target-libdir", "--target", target]))?;
    ensure!(
        Path::new(libraries.trim()).is_dir(),
        missing(&format!("Rust's {target} target"), &format!("rustup target add {target}"))
    );
    Ok(())
}

pub fn missing(tool: &str, install: &str) -> String {
    format!("{tool} is missing. To get it:\n\n    {install}")
}
