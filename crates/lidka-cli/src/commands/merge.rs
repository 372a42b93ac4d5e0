//! `lidka merge`: adds census files together.

use std::path::PathBuf;

use anyhow::{Context, Result};
use lidka::count::with_commas;
use lidka::{Census, Options, Search};

use super::census::file_parser;
use super::census::progress::SearchProgress;
use super::census::report::ReportArgs;
use crate::console;
use crate::failure::cannot_write;
use crate::progress::SLICE;
use crate::signals::Signals;

#[derive(clap::Args)]
pub struct Merge {
    /// Files from `lidka census -o`, of one rule and symmetry, that share no soup
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Save the sum; the file may be new, or hold a part of the sum
    #[arg(short, long, value_name = "FILE", value_parser = file_parser())]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

impl Merge {
    pub fn execute(&self) -> Result<()> {
        self.report.check(self.output.as_ref())?;
        let name = |file: &PathBuf| file.display().to_string();
        let (first, others) = self.files.split_first().context("there are no files")?;
        let mut sum = Census::load(first).with_context(|| name(first))?;
        for file in others {
            Census::load(file).and_then(|census| sum.merge(&census)).with_context(|| name(file))?;
        }
        let sum = with_growth_counted(sum)?;
        if let Some(file) = &self.output {
            let signals = Signals::catch()?;
            signals.defer();
            sum.save(file).with_context(|| cannot_write(file))?;
            signals.stop_deferring();
        }
        self.report.write_page(&sum)?;
        self.report.print(&sum)
    }
}

/// Runs again the growing soups of files of version 1, which counted nothing in them.
fn with_growth_counted(census: Census) -> Result<Census> {
    let soups = census.uncounted().len() as u64;
    if soups == 0 {
        return Ok(census);
    }
    console::message(format_args!(
        "Counting the growing soups that an earlier Lidka left out: {}",
        with_commas(soups)
    ));
    let mut search = Search::of_uncounted(census, &Options::default())?;
    let mut progress = SearchProgress::new(&search, Some(soups));
    while !search.run_for(SLICE)? {
        progress.show(&search);
    }
    Ok(search.finish()?)
}
