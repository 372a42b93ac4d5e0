//! The arguments that say which rule is meant, and how to read a pattern.

use std::path::PathBuf;

use lidka::{Loaded, ReadError, ReadOptions, Rule, RuleLibrary, Symmetry};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::keywords::{Given, Keywords};
use crate::numbers::Count;

/// A rule string, or a `lidka.Rule`, which may bring its own `.rule` file.
pub struct RuleText {
    text: String,
    definition: Option<String>,
}

impl FromPyObject<'_, '_> for RuleText {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let definition = value.getattr_opt("definition")?.map(|text| text.extract()).transpose()?;
        Ok(Self { text: value.extract()?, definition: definition.flatten() })
    }
}

/// One folder of `.rule` files, or several.
#[derive(FromPyObject)]
pub enum Folders {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

fn library(rule: Option<&RuleText>, folders: Option<Folders>) -> Result<RuleLibrary> {
    let folders = match folders {
        Some(Folders::One(folder)) => vec![folder],
        Some(Folders::Several(folders)) => folders,
        None => Vec::new(),
    };
    let mut library = RuleLibrary::standard();
    for folder in folders {
        folder.read_dir().map_err(|error| Error::of_file(&error, &folder))?;
        library = library.with_folder(folder);
    }
    let definition = rule.and_then(|rule| rule.definition.as_deref());
    Ok(definition.into_iter().fold(library, RuleLibrary::with_text))
}

/// The rule that was named, or else Conway's Life.
pub fn parse_rule(
    py: Python<'_>,
    rule: Option<RuleText>,
    folders: Option<Folders>,
) -> Result<Rule> {
    let library = library(rule.as_ref(), folders)?;
    Ok(py.detach(|| rule.map(|rule| library.parse(&rule.text)).transpose())?.unwrap_or_default())
}

pub fn read_options(rule: Option<RuleText>, folders: Option<Folders>) -> Result<ReadOptions> {
    let library = library(rule.as_ref(), folders)?;
    Ok(ReadOptions { library, rule: rule.map(|rule| rule.text), ..ReadOptions::default() })
}

/// Adds the `seed` and `density` of `random:WxH`, and the `symmetry` of `soup:ID`.
pub fn with_soup_options(usual: ReadOptions, given: Option<&Given>) -> Result<ReadOptions> {
    Keywords::read(given, |keywords| {
        Ok(ReadOptions {
            seed: keywords.take("seed")?.map(seed).transpose()?,
            density: keywords.take("density")?.unwrap_or(usual.density),
            symmetry: keywords.choice("symmetry", Symmetry::ALL)?.unwrap_or(usual.symmetry),
            ..usual
        })
    })
}

pub fn seed(count: Count) -> Result<u64> {
    count.within("seed", 0..=u64::MAX)
}

/// Reads a pattern, and warns of any that were left out.
pub fn first_pattern(
    py: Python<'_>,
    read: impl FnOnce() -> std::result::Result<Loaded, ReadError> + Send,
) -> Result<lidka::Pattern> {
    let loaded = py.detach(read)?;
    if loaded.more_patterns {
        let warning = c"the input holds more than one pattern; only the first was read";
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), warning, 1)?;
    }
    Ok(loaded.pattern)
}
