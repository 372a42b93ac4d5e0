//! The `lidka` command. It holds no Life logic: it reads arguments, calls the library and reports.

mod args;
mod commands;
mod console;
mod destination;
mod failure;
mod game;
mod listing;
mod progress;
mod signals;
mod table;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

/// Conway's Game of Life and its relatives, on very fast engines
#[derive(Parser)]
#[command(name = "lidka", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// `lidka` alone means `lidka play`.
fn arguments() -> impl Iterator<Item = OsString> {
    env::args_os().chain((env::args_os().len() == 1).then(|| "play".into()))
}

fn main() -> ExitCode {
    #[cfg(feature = "gpu")]
    lidka_gpu::install();
    let result = match Cli::try_parse_from(arguments()) {
        Ok(cli) => cli.command.execute(),
        Err(complaint) if complaint.use_stderr() => Err(complaint.into()),
        Err(help) => help.exit(),
    };
    result.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
