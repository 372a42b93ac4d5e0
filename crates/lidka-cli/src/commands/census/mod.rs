//! `lidka census`: searches soups, and counts what they leave.

mod input;
pub mod progress;
pub mod report;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use lidka::analysis::Find;
use lidka::count::with_commas;
use lidka::universe::SaveSchedule;
use lidka::{CensusError, ReadOptions, RuleLibrary, Search, Symmetry};

use self::input::Input;
use self::progress::SearchProgress;
use self::report::ReportArgs;
use crate::args::{EngineArgs, parse_u64, symmetry_parser};
use crate::console;
use crate::failure::{Advice, cannot_write};
use crate::progress::SLICE;
use crate::signals::{Interrupted, Signals};

const EXAMPLES: &str = "\
Examples:
  lidka census --rule B36/S23 --report highlife.html
  lidka census --root mine_ --soups 1e9 --symmetry D8_1 -o mine.json
  lidka census --root mine_ --soups 1e6 --first 5e6 --rule 12/34/3 --kind spaceship
  my-search | lidka census --from - --rule B3/S23";
const DEFAULT_ROOT: &str = "lidka_";
const DEFAULT_SOUPS: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Census {
    /// Any two-state, Generations or Larger than Life rule [default: B3/S23, or that of the patterns]
    #[arg(long)]
    rule: Option<String>,
    /// The text that each soup's id starts with, before its number [default: lidka_]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,
    /// How many soups to search, such as 1e9 [default: 100,000, or all of the patterns]
    #[arg(long, value_name = "N", value_parser = parse_u64, allow_negative_numbers = true)]
    soups: Option<u64>,
    /// The number of the first soup
    #[arg(long, value_name = "K", default_value = "0", value_parser = parse_u64, allow_negative_numbers = true)]
    first: u64,
    /// The soups' symmetry or shape; an i in front, as in iC1, inflates each cell to four
    #[arg(long, value_name = "NAME", default_value = "C1", value_parser = symmetry_parser())]
    symmetry: Symmetry,
    /// Run your own patterns in place of soups: files that may each hold many, or - for standard input
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["symmetry", "first"])]
    from: Vec<PathBuf>,
    /// Save to this file as the search goes; the same command resumes from it
    #[arg(short, long, value_name = "FILE", value_parser = file_parser())]
    output: Option<PathBuf>,
    /// Print a line for each soup, in place of the table
    #[arg(long, conflicts_with_all = ["json", "kinds"])]
    per_soup: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn file_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|file| {
        Some(file).filter(|file| file.as_os_str() != "-").ok_or("use --json to print a census")
    })
}

impl Census {
    pub fn execute(&self) -> Result<()> {
        let signals = Signals::catch()?;
        self.report.check(self.output.as_ref())?;
        let (mut search, input) = if self.from.is_empty() {
            (self.search_of_soups()?, None)
        } else {
            self.search_of_patterns().map(|(search, input)| (search, Some(input)))?
        };
        if self.per_soup {
            search.record_soups();
        }
        let soups_before = search.soups();
        signals.defer();
        let step = self.step(&search, input, &signals);
        let outcome = SaveSchedule::for_search().run(&mut search, step, |search| self.save(search));
        signals.stop_deferring();
        // Whatever went wrong, the soups that were done are not thrown away.
        let has_results = outcome.is_ok() || search.soups() != soups_before;
        let reported = if has_results { self.show(search.census()?) } else { Ok(()) };
        match (outcome, &self.output) {
            (Err(cause), Some(file)) if cause.is::<Interrupted>() => Err(cause.context(Advice(
                format!("Saved to {}. The same command resumes.", file.display()),
            ))),
            (outcome, _) => outcome.and(reported),
        }
    }

    fn search_of_soups(&self) -> Result<Search> {
        let rule =
            self.rule.as_ref().map(|rule| RuleLibrary::standard().parse(rule)).transpose()?;
        let (rule, root) = (rule.unwrap_or_default(), self.root.as_deref().unwrap_or(DEFAULT_ROOT));
        let end = self.first.checked_add(self.soups.unwrap_or(DEFAULT_SOUPS));
        let numbers = self.first..end.context("soups are numbered below 2^64")?;
        let census = self.resumed_or(lidka::Census::new(&rule, self.symmetry)?, |file| {
            lidka::Census::resume(file, &rule, self.symmetry, root, numbers.clone())
        })?;
        Ok(Search::new(census, root, numbers, &self.engine.options())?)
    }

    fn search_of_patterns(&self) -> Result<(Search, Input)> {
        let options = self.engine.options();
        let reading =
            ReadOptions { rule: self.rule.clone(), memory: options.memory, ..Default::default() };
        let input = Input::open(&self.from, reading, self.soups.unwrap_or(u64::MAX))?;
        let root = self.root.clone().unwrap_or_else(|| input::default_root(&self.from));
        let census = self.resumed_or(lidka::Census::of_patterns(&input.rule)?, |file| {
            lidka::Census::resume_patterns(file, &input.rule, &root)
        })?;
        Ok((Search::of_patterns(census, &root, &options)?, input))
    }

    fn resumed_or(
        &self,
        empty: lidka::Census,
        resume: impl FnOnce(&PathBuf) -> Result<lidka::Census, CensusError>,
    ) -> Result<lidka::Census> {
        let Some(file) = &self.output else { return Ok(empty) };
        let census = resume(file)
            .with_context(|| file.display().to_string())
            .context(Advice("It was left as it is. Choose another file for -o.".into()))?;
        if census.soups() > 0 {
            console::message(format_args!("Resuming after {} soups", with_commas(census.soups())));
        }
        Ok(census)
    }

    /// Searches for a moment, shows what is new, and says whether every soup is done.
    fn step<'a>(
        &'a self,
        search: &Search,
        mut input: Option<Input>,
        signals: &'a Signals,
    ) -> impl FnMut(&mut Search) -> Result<bool> + use<'a> {
        let total = input.is_none().then(|| self.soups.unwrap_or(DEFAULT_SOUPS));
        let (mut progress, mut has_warned) = (SearchProgress::new(search, total), false);
        let mut summaries = HashSet::new();
        move |search| {
            let has_all = input.as_mut().is_none_or(|input| input.feed(search));
            let outcome = search.run_for(SLICE);
            let mut messages = Vec::new();
            if search.has_turned_to_small_soups() && !std::mem::replace(&mut has_warned, true) {
                messages.push(
                    "This rule is explosive, so small and sparse soups are searched instead."
                        .into(),
                );
            }
            // Some rules have thousands of ships of one speed, and only the first is announced.
            let mut is_new = |find: &Find| summaries.insert(find.summary()) || find.is_rare;
            let finds =
                search.take_finds().into_iter().filter(|find| self.announces(find) && is_new(find));
            messages.extend(finds.map(|find| self.announcement(&find)));
            progress.print(&messages, &search.take_soups())?;
            if outcome? && has_all {
                return input.as_mut().map_or(Ok(()), Input::finish).map(|()| true);
            }
            signals.check()?;
            progress.show(search);
            Ok(false)
        }
    }

    fn announces(&self, find: &Find) -> bool {
        self.report.kinds().contains(&find.kind) && !self.per_soup && !self.report.json
    }

    fn announcement(&self, find: &Find) -> String {
        let name = find.name.map(|name| format!("{name}, ")).unwrap_or_default();
        let prefix = if self.from.is_empty() { "soup:" } else { "" };
        format!("Found {} ({name}{}) in {prefix}{}", find.apgcode, find.summary(), find.sample)
    }

    fn show(&self, census: &lidka::Census) -> Result<()> {
        let written = self.report.write_page(census);
        let printed = if self.per_soup { Ok(()) } else { self.report.print(census) };
        written.and(printed)
    }

    fn save(&self, search: &mut Search) -> Result<()> {
        let Some(file) = &self.output else { return Ok(()) };
        search.census()?.save(file).with_context(|| cannot_write(file))
    }
}
