//! Many patterns in one text, read one at a time, as a search program writes them down a pipe.
//!
//! The text is cut after each line that ends an RLE or is an apgcode, and before each new heading of a
//! format that has no end mark. Each piece is then read as a text of its own.

use std::io::{self, BufRead, BufReader, Read};
use std::{fmt, mem};

use flate2::bufread::MultiGzDecoder;

use super::read::ReadOptions;
use super::shared::lines::after;
use super::shared::stream::{self, MAX_TEXT_BYTES};
use super::shared::{ReadCause, ReadError};
use super::{apgcode, catagolue};
use crate::pattern::Pattern;
use crate::text::text_of;

/// How a pattern starts in the formats that have no end mark.
const HEADINGS: [&str; 4] = ["!Name", "#Life", "[M2]", "#MCell"];

/// The patterns in a text, from [`ReadOptions::read_each`]. It ends after its first error.
pub struct Patterns<'a> {
    options: ReadOptions,
    /// `None` once it has ended.
    input: Option<Box<dyn BufRead + Send + 'a>>,
    /// The text since the last pattern, and the number of lines before it.
    piece: Vec<u8>,
    lines_passed: usize,
    has_found_any: bool,
}

impl ReadOptions {
    /// Every pattern in a text, plain or gzipped, each as soon as it has come whole.
    ///
    /// ```
    /// let patterns = lidka::ReadOptions::default().read_each(&b"3o!\nxq4_153\n"[..])?;
    /// assert_eq!(patterns.collect::<Result<Vec<_>, _>>()?.len(), 2);
    /// # Ok::<(), lidka::ReadError>(())
    /// ```
    ///
    /// # Errors
    /// Any of `input`.
    pub fn read_each<'a>(&self, input: impl Read + Send + 'a) -> Result<Patterns<'a>, ReadError> {
        let mut input = BufReader::new(input);
        let input: Box<dyn BufRead + Send> = match input.fill_buf()? {
            start if stream::is_gzip(start) => Box::new(BufReader::new(MultiGzDecoder::new(input))),
            start if stream::is_utf16(start) => {
                let mut utf16 = Vec::new();
                input.take(MAX_TEXT_BYTES + 1).read_to_end(&mut utf16)?;
                stream::check_size(utf16.len() as u64, MAX_TEXT_BYTES, false)?;
                Box::new(io::Cursor::new(text_of(&utf16).into_owned()))
            }
            _ => Box::new(input),
        };
        // Finding the default cap takes longer than reading a small pattern.
        let memory = Some(self.memory.unwrap_or_else(crate::Options::default_memory));
        let (options, input) = (Self { memory, ..self.clone() }, Some(input));
        Ok(Patterns { options, input, piece: Vec::new(), lines_passed: 0, has_found_any: false })
    }
}

impl Patterns<'_> {
    /// The next stretch of text that may be a pattern.
    fn next_piece(&mut self) -> Result<Vec<u8>, ReadError> {
        while let Some(input) = &mut self.input {
            let start = self.piece.len();
            let room = MAX_TEXT_BYTES + 1 - start as u64;
            if input.take(room).read_until(b'\n', &mut self.piece)? == 0 {
                self.input = None;
            }
            stream::check_size(self.piece.len() as u64, MAX_TEXT_BYTES, false)?;
            let line = text_of(&self.piece[start..]);
            let line = line.trim();
            if start > 0 && HEADINGS.iter().any(|heading| after(line, heading).is_some()) {
                let heading = self.piece.split_off(start);
                return Ok(mem::replace(&mut self.piece, heading));
            }
            let is_comment =
                line.starts_with('#') || (line.starts_with('!') && !self.is_within_rle(start));
            if (line.contains('!') && !is_comment)
                || apgcode::is_code(line)
                || catagolue::is_reference(line)
            {
                break;
            }
        }
        Ok(mem::take(&mut self.piece))
    }

    /// Whether a `!` at the start of a line ends cells. Otherwise it starts a comment of plaintext.
    fn is_within_rle(&self, start: usize) -> bool {
        let before = self.piece[..start].trim_ascii_end();
        let last_line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        !matches!(last_line, [] | [b'!' | b'#', ..])
            && !last_line.iter().all(|byte| b".O*".contains(byte))
    }

    fn next_pattern(&mut self) -> Result<Option<Pattern>, ReadError> {
        while self.input.is_some() {
            let (piece, lines_before) = (self.next_piece()?, self.lines_passed);
            self.lines_passed += memchr::memchr_iter(b'\n', &piece).count();
            match self.options.read(&piece) {
                Ok(loaded) if loaded.more_patterns => {
                    let cause =
                        "these patterns cannot be told apart: end each RLE with a ! and a new line";
                    return Err(ReadError::invalid(cause).at_line(lines_before + 1));
                }
                Ok(loaded) => {
                    self.has_found_any = true;
                    return Ok(Some(loaded.pattern));
                }
                // Words may lie between patterns, but a text of nothing else is a mistake.
                Err(error) if matches!(error.cause(), ReadCause::NoPattern(_)) => {
                    if !self.has_found_any && (self.input.is_none() || piece.contains(&0)) {
                        return Err(error);
                    }
                }
                Err(error) => {
                    let line = lines_before + error.line().unwrap_or(1);
                    return Err(error.at_line(line));
                }
            }
        }
        Ok(None)
    }
}

impl Iterator for Patterns<'_> {
    type Item = Result<Pattern, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_pattern().inspect_err(|_| self.input = None).transpose()
    }
}

impl fmt::Debug for Patterns<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Patterns")
            .field("lines_passed", &self.lines_passed)
            .finish_non_exhaustive()
    }
}
