//! Picks a pattern's writer, after the checks that make sure its file will load again.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::shared::{Format, Sink, WriteError};
use super::{life, macrocell, plaintext, rle};
use crate::count::{MAX_GENERATION_LOG2, is_past_generation_limit};
use crate::file::{check_writable, write_atomically};
use crate::pattern::quadtree::Quadtree;
use crate::pattern::{Notes, Pattern};
use crate::rule::Rule;

/// Within a few per cent of the default level's size on patterns, in a fraction of its time.
const COMPRESSION: Compression = Compression::new(3);

impl Format {
    /// The format that a file's extension names, before any `.gz`.
    ///
    /// # Errors
    /// If it names none.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let path = path.as_ref();
        let path = if has_extension(path, "gz") { &path.with_extension("") } else { path };
        let named = Self::ALL.into_iter().find(|format| has_extension(path, format.extension()));
        named
            .or(has_extension(path, "life").then_some(Self::Life106))
            .ok_or(WriteError::UnknownExtension)
    }

    /// Checks, before a long run, that [`Pattern::save`] will take this path and this rule.
    ///
    /// # Errors
    /// If the extension names no format, the format cannot hold the rule, or the file cannot be written.
    pub fn check_destination(path: impl AsRef<Path>, rule: &Rule) -> Result<Self, WriteError> {
        let format = Self::of_path(&path)?;
        format.check_rule(rule)?;
        check_writable(path)?;
        Ok(format)
    }

    /// Writes a pattern, in large pieces, so `output` needs no buffer.
    ///
    /// # Errors
    /// If the format cannot hold the pattern or its rule, or `output` fails.
    pub fn write(self, pattern: &Pattern, mut output: impl Write) -> Result<(), WriteError> {
        self.write_text(pattern, Sink::new(self, &mut output, None))
    }

    fn write_text(self, pattern: &Pattern, mut text: Sink<'_>) -> Result<(), WriteError> {
        self.check_rule(pattern.rule())?;
        if pattern.tree().level() > Quadtree::MAX_LEVEL {
            return Err(Self::Macrocell.too_large(format!("{} levels", Quadtree::MAX_LEVEL)));
        } else if is_past_generation_limit(pattern.generation()) {
            return Err(Self::Macrocell.too_large(format!("generation 2^{MAX_GENERATION_LOG2}")));
        }
        let pattern = &pattern.clone().checked()?;
        match self {
            Self::Rle => rle::write(pattern, &mut text),
            Self::Macrocell => macrocell::write(pattern, &mut text),
            Self::Plaintext => plaintext::write(pattern, &mut text),
            Self::Life106 => life::write(pattern, &mut text),
        }?;
        text.finish()
    }

    /// A pattern as text.
    ///
    /// # Errors
    /// If the format cannot hold the pattern or its rule.
    pub fn text(self, pattern: &Pattern) -> Result<String, WriteError> {
        let mut bytes = Vec::new();
        self.write(pattern, &mut bytes)?;
        Ok(String::from_utf8(bytes).map_err(io::Error::other)?)
    }

    fn check_rule(self, rule: &Rule) -> Result<(), WriteError> {
        if matches!(self, Self::Plaintext | Self::Life106) && *rule != Rule::default() {
            return Err(WriteError::UnsuitableRule { format: self, rule: rule.to_string() });
        }
        Ok(())
    }
}

/// Whether a path has this extension, in either case.
pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

impl Pattern {
    /// The pattern as RLE for a forum post: the header and the cells, with no notes. Its position and
    /// generation are kept only where they change how it runs, as on a bounded grid.
    ///
    /// # Errors
    /// If the pattern is too large for RLE.
    pub fn bare_rle(&self) -> Result<String, WriteError> {
        let mut text = Format::Rle.text(&self.with_notes(Notes::default()))?;
        if !self.rule().depends_on_place_or_time(self.generation().bit(0)) {
            text.drain(..text.find("\nx = ").map_or(0, |end| end + 1));
        }
        Ok(text)
    }

    /// Saves the pattern in the format that the extension names, gzipped if `.gz` follows it.
    /// The file is written whole or not at all.
    ///
    /// # Errors
    /// If the extension names no format, the format cannot hold the pattern or its rule, or the
    /// file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        self.save_within(path, None)
    }

    /// As [`Pattern::save`], under a cap like [`Options::memory`](crate::Options::memory) that covers
    /// the pattern too. A macrocell file comes out longer if memory is short.
    ///
    /// # Errors
    /// As for [`Pattern::save`].
    pub fn save_within(
        &self,
        path: impl AsRef<Path>,
        memory: Option<u64>,
    ) -> Result<(), WriteError> {
        let path = path.as_ref();
        let format = Format::of_path(path)?;
        write_atomically(path, |output| {
            if !has_extension(path, "gz") {
                return format.write_text(self, Sink::for_plain_file(format, output, memory));
            }
            let mut encoder = GzEncoder::new(output, COMPRESSION);
            format.write_text(self, Sink::new(format, &mut encoder, memory))?;
            Ok(encoder.try_finish()?)
        })
    }
}
