//! The arguments that say which pattern to load.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use lidka::format::Loaded;
use lidka::{Pattern, ReadOptions, RuleLibrary, Symmetry};

use crate::console;

/// A pattern that must be given.
#[derive(clap::Args)]
pub struct PatternArgs {
    /// A file, - for standard input, a name from `lidka list`, an apgcode, soup:ID or random:WxH
    pub pattern: OsString,
    #[command(flatten)]
    pub reading: ReadArgs,
}

/// How to read a pattern. A command whose pattern is optional takes these alone.
#[derive(clap::Args)]
#[command(next_help_heading = "Pattern")]
pub struct ReadArgs {
    /// Replaces the pattern's rule; it may carry a grid, as in B3/S23:T4096,4096
    #[arg(long)]
    pub rule: Option<String>,
    /// One more folder of .rule files; may be repeated
    #[arg(long = "rules", value_name = "DIR")]
    pub rule_folders: Vec<PathBuf>,
    /// The seed for random:WxH [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The share of live cells in random:WxH
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = parse_density, allow_negative_numbers = true)]
    pub density: f64,
    /// The symmetry of soup:ID
    #[arg(long, value_name = "NAME", default_value = "C1", value_parser = super::symmetry_parser(), ignore_case = true)]
    pub symmetry: Symmetry,
}

impl PatternArgs {
    /// See [`ReadArgs::load`].
    pub fn load(&self, memory: Option<u64>) -> Result<Pattern> {
        self.reading.load(Path::new(&self.pattern), memory)
    }
}

impl ReadArgs {
    /// The library's form of these arguments, under a memory cap.
    pub fn options(&self, memory: Option<u64>) -> Result<ReadOptions> {
        let mut library = RuleLibrary::standard();
        for folder in &self.rule_folders {
            ensure!(folder.is_dir(), "--rules: {} is not a folder", folder.display());
            library = library.with_folder(folder);
        }
        Ok(ReadOptions {
            library,
            rule: self.rule.clone(),
            seed: self.seed,
            density: self.density,
            symmetry: self.symmetry,
            memory,
        })
    }

    /// Loads and [announces](Self::announce) a pattern.
    pub fn load(&self, pattern: &Path, memory: Option<u64>) -> Result<Pattern> {
        Ok(self.announce(self.options(memory)?.resolve(pattern)?))
    }

    /// Tells the user of a seed that was chosen, and of whatever was left out.
    pub fn announce(&self, loaded: Loaded) -> Pattern {
        self.notices(&loaded).for_each(console::message);
        loaded.pattern
    }

    /// The same for one pattern among many.
    pub fn announce_from(&self, name: &OsStr, loaded: Loaded) -> Pattern {
        let name = name.display();
        self.notices(&loaded).for_each(|notice| console::message(format_args!("{name}: {notice}")));
        loaded.pattern
    }

    fn notices(&self, loaded: &Loaded) -> impl Iterator<Item = String> {
        let chosen = loaded.seed.filter(|_| self.seed.is_none());
        chosen.map(|seed| format!("Using --seed {seed}")).into_iter().chain(loaded.notices.clone())
    }
}

fn parse_density(text: &str) -> Result<f64, &'static str> {
    let density = text.parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.ok_or("expected a number from 0 to 1, such as 0.37")
}
