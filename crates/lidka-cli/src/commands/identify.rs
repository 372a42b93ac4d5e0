//! `lidka identify`: says what a pattern is, or what it becomes.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use lidka::analysis::{Identifier, Limit, Limits, Tally};
use lidka::count::with_commas;
use lidka::{Identity, ReadOptions, Rule};
use serde_json::{Value, json};

use crate::args::{EngineArgs, ReadArgs, parse_period, parse_u64};
use crate::console;
use crate::progress::QUIET_TIME;
use crate::table::Table;

const EXAMPLES: &str = "\
Examples:
  lidka identify acorn
  lidka identify finds/*.rle --seconds 2 --json
  lidka identify xq4_153/b3s23
  lidka identify ark.rle -g 1e8
  lidka identify demonoid.mc --period 438852";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    /// Files, - for standard input, names from `lidka list`, apgcodes, 5S lines or Catagolue addresses
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<OsString>,
    /// Look this far [default: 1,000,000 generations or 10 seconds]
    #[arg(short, long, value_name = "N", value_parser = parse_u64, allow_negative_numbers = true)]
    generations: Option<u64>,
    /// Look this long at each pattern
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Check in one run that the pattern is back after so many generations, in place of a search
    #[arg(long, value_name = "N", value_parser = parse_period, allow_negative_numbers = true, conflicts_with = "generations")]
    period: Option<NonZeroU64>,
    /// Print each answer as JSON, one to a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Identify {
    pub fn execute(&self) -> Result<()> {
        let options = self.engine.options();
        let identifier = Identifier::new(self.generations, self.seconds, self.period, options);
        let mut patterns = Vec::new();
        for argument in &self.patterns {
            patterns.extend(lidka::format::listed_patterns(argument)?);
        }
        match &patterns[..] {
            [pattern] => self.describe(Path::new(pattern), &identifier),
            _ => self.tabulate(&patterns, &identifier),
        }
    }

    fn describe(&self, pattern: &Path, identifier: &Identifier) -> Result<()> {
        let pattern = self.reading.load(pattern, identifier.options.memory)?;
        let identity = identifier.identify(&pattern, spinner())?;
        if self.json {
            console::print(identity.to_json())?;
        } else {
            console::print(report(&identity, pattern.rule()))?;
            advice(&identity, identifier).into_iter().for_each(console::message);
        }
        ensure!(identity.limit() != Some(Limit::Period), Limit::Period);
        Ok(())
    }

    /// A line for each pattern. One that fails does not stop the rest.
    fn tabulate(&self, patterns: &[OsString], identifier: &Identifier) -> Result<()> {
        let reading = self.reading.options(identifier.options.memory)?;
        // Standard input can be read only once, and a pattern may be loaded twice.
        let input = patterns.iter().any(|pattern| pattern == "-").then(|| reading.resolve("-"));
        let input = input.transpose()?.map(|loaded| self.reading.announce(loaded));
        let (spinner, mut done, mut failed) = (Spinner::new(), 0, 0);
        let load = |name: &OsString, memory| match input.as_ref().filter(|_| name == "-") {
            Some(pattern) => anyhow::Ok(pattern.clone()),
            None => {
                let loaded =
                    ReadOptions { memory: Some(memory), ..reading.clone() }.resolve(name)?;
                Ok(spinner.suspend(|| self.reading.announce_from(name, loaded)))
            }
        };
        let outcome = identifier.identify_all(patterns, load, |answer| {
            let Some((name, answer)) = answer else {
                spinner.show(done, |done| format!("{done} of {} patterns", patterns.len()));
                return Continue(());
            };
            done += 1;
            failed +=
                usize::from(!answer.as_ref().is_ok_and(|it| it.limit() != Some(Limit::Period)));
            let printed = spinner.suspend(|| self.print_line(&name.to_string_lossy(), answer));
            printed.map_or_else(Break, Continue)
        });
        outcome.break_value().map_or(Ok(()), Err)?;
        ensure!(failed == 0, "{failed} of {} patterns failed", patterns.len());
        Ok(())
    }

    fn print_line(&self, name: &str, answer: Result<Identity>) -> Result<()> {
        let (name_on_a_line, mut line) = (name.replace('\n', " "), json!({ "pattern": name }));
        match answer {
            Ok(identity) if self.json => {
                let Value::Object(fields) = serde_json::from_str(&identity.to_json())? else {
                    unreachable!("an identity is an object")
                };
                fields.into_iter().for_each(|(key, value)| line[key] = value);
            }
            Ok(identity) => {
                return console::print(format!("{name_on_a_line}: {}", identity.headline()));
            }
            Err(error) => {
                let error = format!("{error:#}");
                let cause =
                    error.strip_prefix(name).unwrap_or(&error).trim_start_matches([':', ',', ' ']);
                console::message(format_args!("lidka: {name_on_a_line}: {cause}"));
                line["error"] = cause.into();
            }
        }
        if self.json { console::print(line) } else { Ok(()) }
    }
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|time| !time.is_zero()).context("expected a number above 0, such as 60 or 0.5")
}

/// The option that would lift the limit that was met.
fn advice(identity: &Identity, identifier: &Identifier) -> Option<String> {
    let Limits { generations, time } = identifier.limits;
    match identity.limit()? {
        Limit::Generations => {
            let further = generations.max(1000).saturating_mul(10);
            Some(format!("To look further, add --generations {further}"))
        }
        Limit::Time => {
            let longer = time?.as_secs().max(1).saturating_mul(10);
            Some(format!("To look longer, add --seconds {longer}, or --period N if you know it"))
        }
        Limit::Memory => Some("For more, raise the cap with --memory".into()),
        _ => None,
    }
}

/// Shows a count on a terminal once the work is slow, and is cleared when dropped.
struct Spinner {
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Spinner {
    fn new() -> Self {
        Self { started: Instant::now(), bar: OnceLock::new() }
    }

    fn show(&self, count: u64, message: impl Fn(String) -> String) {
        if self.bar.get().is_none() && self.started.elapsed() < QUIET_TIME {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            bar.set_message(message(with_commas(count)));
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        if bar.position() != count {
            bar.set_position(count);
            bar.set_message(message(with_commas(count)));
        }
    }

    /// Takes the spinner off the screen while something is printed.
    fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// Shows how far one pattern has been examined.
pub fn spinner() -> impl Fn(u64) -> bool + Sync {
    let spinner = Spinner::new();
    move |generation| {
        spinner.show(generation, |generation| format!("{generation} generations examined"));
        true
    }
}

/// The headline, the figures, and any objects.
pub fn report(identity: &Identity, rule: &Rule) -> String {
    let mut facts = Table::new([false; 2]);
    facts.extend(identity.facts().into_iter().map(|(label, value)| [label.into(), value]));
    facts.extend([["Rule".into(), rule.to_string()]]);

    let mut text = format!("{}\n\n{facts}", identity.headline());
    if let Some(census) = identity.objects_worth_listing() {
        let mut objects = Table::new([true, false, false]);
        objects.extend(Tally::table(census, rule).iter().map(|row| {
            [with_commas(row.count), row.name.unwrap_or_default().into(), row.apgcode.into()]
        }));
        text += &format!("\n\n{objects}");
    }
    text
}
