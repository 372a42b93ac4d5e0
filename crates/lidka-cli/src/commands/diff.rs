//! `lidka diff`: what changed between two patterns.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use lidka::Options;
use lidka::count::with_commas;
use lidka::pattern::Changes;
use serde_json::json;

use crate::args::ReadArgs;
use crate::commands::run::{bounds_as_json, bounds_in_words};
use crate::console;
use crate::destination::{Destination, refuse_inputs};
use crate::signals::Signals;
use crate::table::Table;

const EXAMPLES: &str = "\
Examples:
  lidka diff old.rle new.rle
  lidka diff old.mc new.mc -o changes.mc";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    /// The earlier pattern: a file, - for standard input, a name from `lidka list` or an apgcode
    #[arg(value_name = "PATTERN")]
    before: OsString,
    /// The later pattern
    #[arg(value_name = "PATTERN")]
    after: OsString,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// Save the cells that differ, as a pattern; - prints them as RLE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The memory cap for each pattern, such as 512MiB or 8GiB [default: three fifths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = Options::parse_memory)]
    memory: Option<u64>,
    #[command(flatten)]
    reading: ReadArgs,
}

impl Diff {
    pub fn execute(&self) -> Result<()> {
        let destination = self.output.as_deref().map(Destination::of);
        Destination::refuse_to_share(destination, self.json, "--json")?;
        if let Some(file) = &self.output {
            refuse_inputs(file, [&self.before, &self.after])?;
        }
        let signals = Signals::catch()?;
        let load = |pattern: &OsString| self.reading.load(Path::new(pattern), self.memory);
        let (before, after) = (load(&self.before)?, load(&self.after)?);
        if before.rule() != after.rule() {
            let (before, after) = (before.rule(), after.rule());
            console::message(format_args!(
                "The rules differ, so states are compared by number: {before} and {after}"
            ));
        }
        let changes = before.changes_to(&after);
        if let Some(destination) = destination {
            destination.write_whole(&changes.cells, self.memory, &signals)?;
        }
        if !self.json {
            return Destination::report(destination, report(&changes));
        }
        console::print(json!({
            "changed": changes.cells.population().to_string(),
            "bounds": changes.cells.bounds().as_ref().map(bounds_as_json),
            "added": changes.added.to_string(),
            "removed": changes.removed.to_string(),
            "shift": changes.shift.map(|(dx, dy)| json!({ "dx": dx.to_string(), "dy": dy.to_string() })),
        }))
    }
}

fn report(Changes { cells, added, removed, shift, .. }: &Changes) -> String {
    let Some(bounds) = cells.bounds() else { return "The cells are the same".into() };
    let rows = [
        ("Changed", with_commas(cells.population())),
        ("Added", with_commas(added)),
        ("Removed", with_commas(removed)),
        ("Bounds", bounds_in_words(&bounds)),
    ];
    let moved =
        shift.as_ref().map(|(dx, dy)| ("Moved", format!("the whole pattern, by ({dx}, {dy})")));
    let mut table = Table::new([false; 2]);
    table.extend(rows.into_iter().chain(moved).map(|(label, value)| [label.into(), value]));
    table.to_string()
}
