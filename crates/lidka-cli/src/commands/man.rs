//! `lidka man`: the help of each command, as manual pages.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{CommandFactory, ValueHint};

use crate::Cli;
use crate::failure::cannot_write;

#[derive(clap::Args)]
pub struct Man {
    /// Where to write lidka.1 and a page for each command, such as ~/.local/share/man/man1
    #[arg(value_hint = ValueHint::DirPath)]
    folder: PathBuf,
}

impl Man {
    pub fn execute(self) -> Result<()> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &self.folder))
            .with_context(|| cannot_write(&self.folder))
    }
}
