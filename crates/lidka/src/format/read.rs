//! From bytes to a pattern: parses them, then decides the rule and the position.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use super::shared::{Document, ReadError};
use super::{apgcode, parse};
#[cfg(feature = "zip")]
use super::{bundle, shared::stream};
use crate::pattern::allowance::Allowance;
use crate::pattern::{Pattern, PatternError, Symmetry};
use crate::rule::{Rule, RuleLibrary};

/// How to read a pattern. Its format is always told from its content.
///
/// ```
/// let on_a_torus = lidka::ReadOptions { rule: Some("B3/S23:T9,9".into()), ..Default::default() };
/// let glider = on_a_torus.read(b"x = 3, y = 3\nbo$2bo$3o!")?.pattern;
/// assert_eq!(glider.bounds(), Some(lidka::Rect::new(-1, -1, 3_u8, 3_u8)));
/// # Ok::<(), lidka::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// Where to find `.rule` files that are neither inside the pattern's file nor beside it.
    /// By default, [`RuleLibrary::standard`].
    pub library: RuleLibrary,
    /// A rule to use in place of the source's own, which then need not be known. If it has a
    /// bounded grid, a pattern whose source states no position is centred on it.
    pub rule: Option<String>,
    /// The seed for `random:WxH`. By default one is chosen, and given in [`Loaded::seed`].
    pub seed: Option<u64>,
    /// The share of live cells in `random:WxH`. By default, a half.
    pub density: f64,
    /// The symmetry of `soup:ID`. By default, none.
    pub symmetry: Symmetry,
    /// The most memory that reading a large pattern may take, in bytes. By default,
    /// [`Options::default_memory`](crate::Options::default_memory).
    pub memory: Option<u64>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            library: RuleLibrary::standard(),
            rule: None,
            seed: None,
            density: 0.5,
            symmetry: Symmetry::default(),
            memory: None,
        }
    }
}

/// A pattern, and what its reader should be told about how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The first pattern in the source.
    pub pattern: Pattern,
    /// Whether other patterns followed it, and were left out.
    pub more_patterns: bool,
    /// A sentence for the user on each thing that was left out: further patterns, or scripts.
    pub notices: Vec<String>,
    /// The seed, if the pattern is a random soup.
    pub seed: Option<u64>,
}

impl ReadOptions {
    /// Reads the contents of a pattern file, plain, gzipped or zipped, or a pasted text.
    ///
    /// # Errors
    /// If they hold no pattern, a malformed one, or one past the limits, or its rule is unusable.
    pub fn read(&self, bytes: &[u8]) -> Result<Loaded, ReadError> {
        self.read_with(bytes, bytes.len() as u64)
    }

    /// Reads all that `input` has, as [`ReadOptions::read`] does.
    ///
    /// # Errors
    /// Those of [`ReadOptions::read`], and any of `input`.
    pub fn read_from(&self, input: impl Read) -> Result<Loaded, ReadError> {
        self.read_with(input, 0)
    }

    /// Reads a file, looking for its rule beside it too.
    ///
    /// # Errors
    /// Those of [`ReadOptions::read`], and any of the file system.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<Loaded, ReadError> {
        let path = path.as_ref();
        let read = || {
            let file = File::open(path)?;
            let library = self.library.clone().with_first_folder(path.parent().unwrap_or(path));
            Self { library, ..self.clone() }.read_with(&file, file.metadata()?.len())
        };
        read().map_err(|error| error.in_file(path))
    }

    /// Does some reading in the source's own rule or, if that fails, in `rule` without its grid. It is
    /// for a piece of another pattern, whose text may leave the rule out.
    ///
    /// # Errors
    /// Those of the first attempt, if both fail.
    pub fn or_in_rule(
        &self,
        rule: &Rule,
        read: impl Fn(&Self) -> Result<Loaded, ReadError>,
    ) -> Result<Loaded, ReadError> {
        let library =
            rule.definition().into_iter().fold(self.library.clone(), RuleLibrary::with_text);
        let own = Self { library, rule: None, ..self.clone() };
        read(&own).or_else(|error| {
            read(&Self { rule: rule.without_grid().map(|rule| rule.to_string()), ..own })
                .or(Err(error))
        })
    }

    /// `size` is that of the input, or 0 if it is not known.
    fn read_with(&self, mut input: impl Read, size: u64) -> Result<Loaded, ReadError> {
        let (input, rule) = (&mut input as &mut dyn Read, self.rule.as_deref());
        #[cfg(feature = "zip")]
        let input = match stream::peek(input)? {
            (start, input) if start == stream::ZIP_MAGIC.as_bytes() => {
                return self.pattern_of(bundle::document(input, size, rule, self.allowance())?);
            }
            (_, input) => input,
        };
        self.pattern_of(parse::document(input, size, rule, self.allowance())?)
    }

    pub(super) fn allowance(&self) -> Allowance {
        Allowance::new(self.memory)
    }

    /// Gives the cells their rule and their place on its grid.
    pub(super) fn pattern_of(&self, mut document: Document) -> Result<Loaded, ReadError> {
        if let (None, Some(refusal)) = (&self.rule, document.rule_refusal.take()) {
            return Err(refusal);
        }
        let library = document
            .definition
            .iter()
            .fold(self.library.clone(), |library, text| library.with_text(text));
        let rule = match (&self.rule, &document.rule) {
            (Some(rule), _) => library.parse(rule)?,
            (None, Some((rule, line))) => {
                library.parse(rule).map_err(|error| ReadError::from(error).at_line(*line))?
            }
            (None, None) => Rule::default(),
        };
        if !document.dying_cells.is_empty() {
            document.tree =
                apgcode::with_dying_cells(&document.tree, &document.dying_cells, &rule)?;
        }
        let tree = match document.shift_onto(rule.grid(), self.rule.is_some()) {
            Some((dx, dy)) => document.tree.translated(&dx, &dy),
            None => document.tree,
        };
        let pattern = Pattern::from_tree(tree, rule).checked().map_err(|error| match error {
            PatternError::StateOutOfRange { .. } => {
                ReadError::from(error).at_line(document.highest_state.1)
            }
            _ => error.into(),
        })?;
        let Document { generation, notes, more_patterns, notices, .. } = document;
        let pattern = pattern.with_generation(generation).with_notes(notes);
        Ok(Loaded { pattern, more_patterns, notices, seed: None })
    }
}

impl Pattern {
    /// Reads a pattern file of any format, plain or gzipped. [`ReadOptions`] offers more.
    ///
    /// # Errors
    /// If the file cannot be read, holds no pattern or a malformed one, or its rule is unusable.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Ok(ReadOptions::default().read_file(path)?.pattern)
    }
}

impl FromStr for Pattern {
    type Err = ReadError;

    /// Reads the first pattern in a text of any format.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        Ok(ReadOptions::default().read(text.as_bytes())?.pattern)
    }
}
