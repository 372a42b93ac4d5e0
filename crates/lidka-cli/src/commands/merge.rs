//! `lidka merge`: adds census files together.

use std::path::PathBuf;

use anyhow::{Context, Result};
use lidka::Census;

use super::census::{file_parser, report};
use crate::failure::cannot_write;
use crate::signals::Signals;

#[derive(clap::Args)]
pub struct Merge {
    /// Files from `lidka census -o`, of one rule and symmetry, that share no soup
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Save the sum; the file may be new, or hold a part of the sum
    #[arg(short, long, value_name = "FILE", value_parser = file_parser())]
    output: Option<PathBuf>,
    /// Print the sum as JSON, as it is saved
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn execute(&self) -> Result<()> {
        let name = |file: &PathBuf| file.display().to_string();
        let (first, others) = self.files.split_first().context("there are no files")?;
        let mut sum = Census::load(first).with_context(|| name(first))?;
        for file in others {
            Census::load(file).and_then(|census| sum.merge(&census)).with_context(|| name(file))?;
        }
        if let Some(file) = &self.output {
            let signals = Signals::catch()?;
            signals.defer();
            sum.save(file).with_context(|| cannot_write(file))?;
            signals.stop_deferring();
        }
        report::print(&sum, self.json)
    }
}
