//! `lidka list`: the names that need no file.

use anyhow::{Result, ensure};
use lidka::count::with_commas;
use lidka::format::Entry;
use lidka::{BuiltIn, Catalogue, Rule};

use crate::console;
use crate::table::Table;

const EXAMPLES: &str = "\
Examples:
  lidka list
  lidka list gun p46
  lidka list hickerson spaceships
  lidka list --all --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// Search all patterns by name, kind, discoverer, year, apgcode or a period such as p30
    #[arg(conflicts_with = "all")]
    words: Vec<String>,
    /// List all patterns, and not only the classics
    #[arg(long)]
    all: bool,
    /// Print each pattern as JSON, one to a line; without words, all of them
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn execute(&self) -> Result<()> {
        let catalogue = Catalogue::standard();
        if self.words.is_empty() && !self.all && !self.json {
            return overview(catalogue);
        }
        let query = self.words.join(" ");
        let entries = catalogue.search(&query);
        ensure!(!entries.is_empty(), "no pattern matches {query:?}");
        if self.json {
            return entries.iter().try_for_each(|entry| console::print(entry.to_json()));
        }
        let mut table = Table::new([false; 4]);
        table.extend(entries.iter().map(row));
        console::print(table)
    }
}

fn row(entry: &Entry) -> [String; 4] {
    let others = Some(entry.other_names()).filter(|names| !names.is_empty());
    let remark = match entry.file() {
        Some(file) => Some(file.display().to_string()),
        None => others.map(|names| format!("also {}", names.join(", "))),
    };
    let [credit, remark] = [entry.credit(), remark].map(Option::unwrap_or_default);
    [entry.name().into(), entry.description(), credit, remark]
}

/// The classics and the rules.
fn overview(catalogue: &Catalogue) -> Result<()> {
    let pattern_names = BuiltIn::ALL.iter().map(|pattern| pattern.name);
    let names = pattern_names.chain(Rule::named().map(|(name, _)| name));
    let width = names.map(str::len).max().unwrap_or_default();
    let total = with_commas(catalogue.entries().count());
    let folder = catalogue.folders().first();
    console::output(|stdout| {
        writeln!(stdout, "Patterns, as in `lidka run acorn -g 5206`:\n")?;
        for built_in @ BuiltIn { name, description, .. } in BuiltIn::ALL {
            let credit = built_in.credit().unwrap_or_else(|| "discoverer unknown".into());
            writeln!(stdout, "  {name:width$}  {description} ({credit})")?;
        }
        writeln!(stdout, "\n`lidka list WORD...` searches all {total}.")?;
        if let Some(folder) = folder {
            let folder = console::printable(&folder.to_string_lossy());
            writeln!(stdout, "To add your own, put their files in {folder}.")?;
        }
        writeln!(stdout, "\nRules, as in `lidka run random:64x64 --rule HighLife -g 100`:\n")?;
        Rule::named().try_for_each(|(name, rule)| writeln!(stdout, "  {name:width$}  {rule}"))
    })
}
