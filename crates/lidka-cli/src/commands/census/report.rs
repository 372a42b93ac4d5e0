//! What a finished census reports.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lidka::Census;
use lidka::analysis::{FindKind, LongLived};
use lidka::count::with_commas;

use crate::console;
use crate::failure::cannot_write;
use crate::table::Table;

/// How `census` and `merge` show their result.
#[derive(clap::Args)]
pub struct ReportArgs {
    /// Write a web page with a moving picture of each find; it works offline
    #[arg(long = "report", value_name = "FILE.html")]
    page: Option<PathBuf>,
    /// List only these, separated by commas: spaceship, oscillator, gun, puffer, growth or still-life
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', conflicts_with = "json")]
    kinds: Vec<FindKind>,
    /// Print the census as JSON, as it is saved
    #[arg(long)]
    pub json: bool,
}

impl ReportArgs {
    /// Confirms, before any work is done, that the page can be written, and not over the census.
    pub fn check(&self, output: Option<&PathBuf>) -> Result<()> {
        let Some(page) = &self.page else { return Ok(()) };
        let whole_path = |file: &PathBuf| std::path::absolute(file).ok();
        ensure!(
            output.and_then(whole_path) != whole_path(page),
            "-o and --report name the same file"
        );
        Census::check_report_path(page).with_context(|| cannot_write(page))
    }

    pub fn kinds(&self) -> &[FindKind] {
        if self.kinds.is_empty() { FindKind::ALL } else { &self.kinds }
    }

    pub fn write_page(&self, census: &Census) -> Result<()> {
        let Some(page) = &self.page else { return Ok(()) };
        census.save_report(page, self.kinds()).with_context(|| cannot_write(page))
    }

    pub fn print(&self, census: &Census) -> Result<()> {
        if self.json {
            return console::print(census.to_json());
        }
        let total: u64 = census.objects().values().sum();
        let mut sections =
            vec![format!("{}: {} objects", census.description(), with_commas(total))];
        sections.extend(objects(census, self.kinds()));
        if self.kinds.is_empty() {
            sections.extend(records(census, "Longest-lived", census.longest_lived()));
            sections.extend(records(census, "Longest to die out", census.diehards()));
            sections.extend(records(census, "Largest ashes", census.largest()));
        } else if sections.len() == 1 {
            sections.push("None is of that kind.".into());
        }
        sections.extend(census.remarks());
        console::print(sections.join("\n\n"))
    }
}

fn objects(census: &Census, kinds: &[FindKind]) -> Option<String> {
    let mut finds = census.finds();
    finds.retain(|find| kinds.contains(&find.kind));
    let mut table = Table::new([true, true, false, false, false, false]);
    table.extend([["Count", "Share", "Kind", "Name", "Sample", "Apgcode"].map(String::from)]);
    table.extend(finds.iter().map(|find| {
        [
            with_commas(find.count),
            percentage(find.share),
            find.summary(),
            find.name.unwrap_or_default().into(),
            find.sample.clone(),
            find.apgcode.clone(),
        ]
    }));
    (!finds.is_empty()).then(|| table.to_string())
}

fn records(census: &Census, title: &str, soups: &[LongLived]) -> Option<String> {
    let mut table = Table::new([false, true, true]);
    table.extend([[title, "Lifespan", "Final population"].map(String::from)]);
    table.extend(soups.iter().map(|soup| {
        [census.full_id(&soup.id), with_commas(soup.lifespan), with_commas(soup.final_population)]
    }));
    (!soups.is_empty()).then(|| table.to_string())
}

/// Four decimals, or as many as show two digits of a tiny share.
fn percentage(share: f64) -> String {
    let decimals = (-1.0 - share.log10().floor()).clamp(4.0, 20.0) as usize;
    format!("{:.decimals$}%", share * 100.0)
}
