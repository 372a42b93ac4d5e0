//! The arguments that say which rule is meant, and how to read a pattern.

use std::path::PathBuf;

use lidka::format::Loaded;
use lidka::{ReadError, ReadOptions, Rule, RuleLibrary};
use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::{Error, Result};
use crate::keywords::{Given, Keywords, Size, memory_cap};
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

/// The text of a pattern, or its name.
pub struct Text<'a>(pub &'a str);

impl<'a> FromPyObject<'a, '_> for Text<'a> {
    type Error = PyErr;

    fn extract(value: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        if !value.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err(
                "Pattern takes a str; for anything else use Pattern.load, read, from_array or from_cells",
            ));
        }
        value.extract().map(Self)
    }
}

/// A pattern to find or to put in its place, or its text or name.
#[derive(FromPyObject)]
pub enum Piece {
    #[pyo3(annotation = "Pattern")]
    Pattern(Py<crate::pattern::Pattern>),
    #[pyo3(annotation = "str")]
    Text(String),
}

impl Piece {
    /// The pattern. Text that fails in its own rule is read in that of `searched`.
    pub fn resolve(&self, py: Python<'_>, searched: &lidka::Pattern) -> Result<lidka::Pattern> {
        match self {
            Self::Pattern(pattern) => Ok(pattern.get().0.clone()),
            Self::Text(text) => {
                let options = read_options(py, None, None, None)?;
                first_pattern(py, || {
                    options.or_in_rule(searched.rule(), |options| options.resolve_text(text))
                })
            }
        }
    }
}

/// One folder of `.rule` files, or several.
#[derive(Default)]
pub struct Folders(Vec<PathBuf>);

impl FromPyObject<'_, '_> for Folders {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        value.extract().or_else(|_| Ok(vec![value.extract()?])).map(Self)
    }
}

fn library(rule: Option<&RuleText>, folders: Option<Folders>) -> Result<RuleLibrary> {
    let mut library = RuleLibrary::standard();
    for folder in folders.unwrap_or_default().0 {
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

/// The rule that a pattern in `current` is to be converted to.
pub fn parse_conversion(
    py: Python<'_>,
    rule: &RuleText,
    folders: Option<Folders>,
    current: &Rule,
) -> Result<Rule> {
    let library = library(Some(rule), folders)?;
    Ok(py.detach(|| library.parse_conversion(&rule.text, current))?)
}

pub fn read_options(
    py: Python<'_>,
    rule: Option<RuleText>,
    folders: Option<Folders>,
    memory: Option<Size>,
) -> Result<ReadOptions> {
    let library = library(rule.as_ref(), folders)?;
    let (rule, memory) = (rule.map(|rule| rule.text), memory_cap(py, memory)?);
    Ok(ReadOptions { library, rule, memory, ..ReadOptions::default() })
}

/// Adds the `seed` and `density` of `random:WxH`, and the `symmetry` of `soup:ID`.
pub fn with_soup_options(usual: ReadOptions, given: Option<&Given>) -> Result<ReadOptions> {
    Keywords::read(given, |keywords| {
        let symmetry = keywords.take::<String>("symmetry")?;
        Ok(ReadOptions {
            seed: keywords.take("seed")?.map(seed).transpose()?,
            density: keywords.take("density")?.unwrap_or(usual.density),
            symmetry: symmetry
                .map_or(Ok(usual.symmetry), |name| name.parse().map_err(Error::value))?,
            ..usual
        })
    })
}

pub fn seed(count: Count) -> Result<u64> {
    count.within("seed", 0..=u64::MAX)
}

/// Reads a pattern, and warns of whatever was left out.
pub fn first_pattern(
    py: Python<'_>,
    read: impl FnOnce() -> std::result::Result<Loaded, ReadError> + Send,
) -> Result<lidka::Pattern> {
    let loaded = py.detach(read)?;
    warn(py, loaded.notices)?;
    Ok(loaded.pattern)
}

pub fn warn(py: Python<'_>, notices: Vec<String>) -> PyResult<()> {
    notices.into_iter().try_for_each(|notice| {
        let warning = std::ffi::CString::new(notice).unwrap_or_default();
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &warning, 1)
    })
}
