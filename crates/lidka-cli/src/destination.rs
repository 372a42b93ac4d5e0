//! Where `-o` sends the result.

use std::ffi::OsString;
use std::fmt::Display;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::error::ErrorKind;
use lidka::format::WriteError;
use lidka::{Format, Pattern, Rule};

use crate::console;
use crate::failure::cannot_write;
use crate::signals::Signals;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination<'a> {
    StandardOutput,
    File(&'a Path),
}

impl<'a> Destination<'a> {
    pub fn of(argument: &'a Path) -> Self {
        if argument.as_os_str() == "-" { Self::StandardOutput } else { Self::File(argument) }
    }

    /// Refuses to mix a pattern with the output of some options, if those `are_given`.
    pub fn refuse_to_share(
        destination: Option<Self>,
        are_given: bool,
        options: &str,
    ) -> Result<()> {
        if are_given && destination == Some(Self::StandardOutput) {
            let complaint = format!("{options} and -o - cannot both have standard output");
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, complaint).into());
        }
        Ok(())
    }

    /// Prints a summary, on standard error if a pattern has taken standard output.
    pub fn report(destination: Option<Self>, summary: impl Display) -> Result<()> {
        if destination == Some(Self::StandardOutput) {
            console::message(summary);
            return Ok(());
        }
        console::print(summary)
    }

    /// Fails now, rather than after a long run, if nothing could be written here.
    pub fn check(self, rule: &Rule) -> Result<()> {
        if let Self::File(file) = self {
            Format::check_destination(file, rule).with_context(|| cannot_write(file))?;
        }
        Ok(())
    }

    /// Whether it may be a pipe, whose reader can keep a write waiting for ever.
    pub fn may_block(self) -> bool {
        !matches!(self, Self::File(file) if file.is_file() || !file.exists())
    }

    /// Calls `write` with signals deferred, unless the write may block and so must be interruptible.
    pub fn guarded(self, signals: &Signals, write: impl FnOnce() -> Result<()>) -> Result<()> {
        if !self.may_block() {
            signals.defer();
        }
        let outcome = write();
        signals.stop_deferring();
        outcome
    }

    pub fn write_whole(
        self,
        pattern: &Pattern,
        memory: Option<u64>,
        signals: &Signals,
    ) -> Result<()> {
        self.guarded(signals, || self.write(pattern, memory))
    }

    pub fn write(self, pattern: &Pattern, memory: Option<u64>) -> Result<()> {
        match self {
            Self::File(file) => {
                pattern.save_within(file, memory).with_context(|| cannot_write(file))
            }
            Self::StandardOutput => console::output(|stdout| {
                Format::Rle.write(pattern, stdout).map_err(|error| match error {
                    WriteError::Io(error) => error,
                    other => io::Error::other(other),
                })
            }),
        }
    }
}

/// Refuses an output that is one of these inputs, since writing it would destroy that input.
pub fn refuse_inputs<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a OsString>,
) -> Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let is_input = inputs
        .into_iter()
        .any(|input| Path::new(input).canonicalize().is_ok_and(|input| input == target));
    ensure!(!is_input, "{}: it is one of the inputs", cannot_write(output));
    Ok(())
}
