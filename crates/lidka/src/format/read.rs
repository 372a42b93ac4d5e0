//! From bytes to a pattern: decodes the text, hands it to its format, and settles the rule.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::str::FromStr;

use super::detect::{self, Found};
use super::document::Document;
use super::{MAX_TEXT_BYTES, MAX_TEXT_GIBIBYTES, ReadError, embedded_rule, gzip, macrocell, notes};
use crate::pattern::allowance::Allowance;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::{Pattern, PatternError, Symmetry};
use crate::rule::{Rule, RuleLibrary};
use crate::text::text_of;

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
    /// The most memory that a large pattern may take, in bytes. By default,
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
    /// The seed, if the pattern is a random soup.
    pub seed: Option<u64>,
}

impl ReadOptions {
    /// Reads the contents of a pattern file, plain or gzipped, or a pasted text.
    ///
    /// # Errors
    /// If they hold no pattern, a malformed one, or one past the limits, or its rule is unusable.
    pub fn read(&self, bytes: &[u8]) -> Result<Loaded, ReadError> {
        check_length(bytes.len() as u64, MAX_TEXT_BYTES)?;
        self.read_with(bytes, self.library.clone())
    }

    /// Reads all that `input` has, as [`ReadOptions::read`] does.
    ///
    /// # Errors
    /// Those of [`ReadOptions::read`], and any of `input`.
    pub fn read_from(&self, input: impl Read) -> Result<Loaded, ReadError> {
        self.read(&read_all(input, 0, MAX_TEXT_BYTES)?)
    }

    /// Reads a file, looking for its rule beside it too.
    ///
    /// # Errors
    /// Those of [`ReadOptions::read`], and any of the file system.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<Loaded, ReadError> {
        let path = path.as_ref();
        let read = || {
            let bytes = self.contents(File::open(path)?)?;
            let folder = path.parent().unwrap_or(path);
            self.read_with(&bytes, self.library.clone().with_first_folder(folder))
        };
        read().map_err(|error| error.in_file(path))
    }

    fn contents(&self, file: File) -> Result<Vec<u8>, ReadError> {
        let (length, mut file) = (file.metadata()?.len(), BufReader::new(file));
        if length > MAX_TEXT_BYTES && file.fill_buf()?.starts_with(macrocell::MAGIC.as_bytes()) {
            // Its nodes take nearly as much again.
            self.allowance().spend(length.saturating_mul(2))?;
            return read_all(file, length, length);
        }
        read_all(file, length, MAX_TEXT_BYTES)
    }

    fn read_with(&self, bytes: &[u8], library: RuleLibrary) -> Result<Loaded, ReadError> {
        let bytes = gzip::unpacked(bytes)?;
        let text = decode(&bytes)?;
        let Found { read, mut lines, is_pasted } = detect::first_pattern(&text)?;
        let mut document = read(&mut lines, self.allowance())?;
        let is_followed_by_rule =
            lines.peek_text().is_some_and(|line| embedded_rule::is_start(line.text));
        let appendix = if is_followed_by_rule && !is_pasted { lines.rest() } else { "" };
        let more_patterns = appendix.is_empty() && detect::has_pattern(lines.clone());
        if !is_pasted {
            notes::read_trailing(lines, &mut document.notes)?;
        }
        let name = self.rule.as_ref().or(document.rule.as_ref().map(|(rule, _)| rule));
        let definition = (document.definition.take().map(Cow::from))
            .or_else(|| embedded_rule::find(&text, appendix, name?).map(Cow::from));
        let library = definition.iter().fold(library, |library, text| library.with_text(text));
        let pattern = self.settle(document, &library)?;
        Ok(Loaded { pattern, more_patterns, seed: None })
    }

    pub(super) fn allowance(&self) -> Allowance {
        Allowance::new(self.memory)
    }

    /// Gives the cells their rule and their place on its grid.
    pub(super) fn settle(
        &self,
        document: Document,
        library: &RuleLibrary,
    ) -> Result<Pattern, ReadError> {
        let rule = match (&self.rule, &document.rule) {
            (Some(rule), _) => library.parse(rule)?,
            (None, Some((rule, line))) => {
                library.parse(rule).map_err(|error| ReadError::from(error).at_line(*line))?
            }
            (None, None) => Rule::default(),
        };
        let tree = match document.shift_onto(rule.grid(), self.rule.is_some()) {
            Some((dx, dy)) => document.tree.translated(&dx, &dy),
            None => document.tree,
        };
        if tree.level() > Quadtree::MAX_LEVEL {
            let reach = Pattern::MAX_COORDINATE_LOG2;
            return Err(ReadError::invalid(format!(
                "cells lie past the limit of 2^{reach} from the origin"
            )));
        }
        let pattern = Pattern::from_tree(tree, rule).checked().map_err(|error| match error {
            PatternError::StateOutOfRange { .. } => {
                ReadError::from(error).at_line(document.highest_state.1)
            }
            _ => error.into(),
        })?;
        Ok(pattern.with_generation(document.generation).with_notes(document.notes))
    }
}

fn read_all(input: impl Read, expected_length: u64, limit: u64) -> Result<Vec<u8>, ReadError> {
    check_length(expected_length, limit)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_length as usize).map_err(io::Error::from)?;
    input.take(limit + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len() as u64, limit)?;
    Ok(bytes)
}

fn check_length(length: u64, limit: u64) -> Result<(), ReadError> {
    if length > limit {
        return Err(ReadError::invalid(format!(
            "the size is over the limit of {MAX_TEXT_GIBIBYTES} GiB"
        )));
    }
    Ok(())
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let text = text_of(bytes);
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(ReadError::invalid(match bytes {
            [b'P', b'K', 3, 4, ..] => "this is a zip archive, not a pattern: unpack it first",
            _ => "this is a binary file, not a pattern",
        }));
    }
    Ok(text)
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
