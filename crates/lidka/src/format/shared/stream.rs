//! Reads a text through a sliding window, so that a long one takes little memory.
//!
//! Invariant: a reader that is given a line can look [`LOOKAHEAD`] bytes past its start, or to the
//! end of the text.

use std::io::{self, BufReader, Read};
use std::ops::ControlFlow;

use flate2::bufread::MultiGzDecoder;

use super::error::ReadError;
use super::lines::{Position, TextLine, TextLines, blank_length};
use crate::pattern::allowance::Allowance;
use crate::text::text_of;

/// The longest text that is read or written, after decompression. A plain macrocell file may be
/// longer, so that there is a way to save any pattern.
pub const MAX_TEXT_GIBIBYTES: u64 = 1;
pub const MAX_TEXT_BYTES: u64 = MAX_TEXT_GIBIBYTES << 30;
pub const MACROCELL_MAGIC: &str = "[M2]";
pub const ZIP_MAGIC: &str = "PK\x03\x04";

const PIECE: usize = 64 << 10;
pub const LOOKAHEAD: usize = 2 * PIECE;
const WINDOW: usize = 4 * LOOKAHEAD;

/// How files start that are often mistaken for ones that Lidka reads.
const FOREIGN_FORMATS: [(&[u8], &str); 10] = [
    (b"3D version", "a three-dimensional pattern (RLE3), which Lidka does not run"),
    (b"\x89PNG", "a PNG image: a binary file, not a pattern"),
    (b"GIF8", "a GIF image: a binary file, not a pattern"),
    (b"\xff\xd8\xff", "a JPEG image: a binary file, not a pattern"),
    (b"%PDF-", "a PDF document, not a pattern"),
    (b"{\\rtf", "rich text (RTF): save it as plain text"),
    (ZIP_MAGIC.as_bytes(), "a zip archive, not a pattern: unpack it first"),
    (b"7z\xbc\xaf", "a 7z archive, not a pattern: unpack it first"),
    (b"\xfd7zXZ", "compressed with xz: unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard: unpack it first"),
];

/// Whether a reader wants another line.
pub type Flow = Result<ControlFlow<()>, ReadError>;

pub struct Stream<'a> {
    input: Box<dyn Read + 'a>,
    is_compressed: bool,
    /// The bytes read so far, and how many may be.
    length: u64,
    limit: u64,
    /// The start of the line that follows the window.
    undecoded: Vec<u8>,
    window: String,
    pub position: Position,
    /// Whether the window reaches the end of the text.
    pub is_at_end: bool,
    pub allowance: Allowance,
}

impl<'a> Stream<'a> {
    /// Opens a text, plain or gzipped. If its `size` is known, one past the limit is refused at once.
    pub fn new(input: impl Read + 'a, size: u64, allowance: Allowance) -> Result<Self, ReadError> {
        let (start, input) = peek(input)?;
        let is_compressed = is_gzip(&start);
        let is_unlimited = start == MACROCELL_MAGIC.as_bytes();
        let mut stream = Self {
            input: match is_compressed {
                true => Box::new(MultiGzDecoder::new(BufReader::with_capacity(PIECE, input))),
                false => Box::new(input),
            },
            is_compressed,
            length: 0,
            limit: if is_unlimited { u64::MAX } else { MAX_TEXT_BYTES },
            undecoded: Vec::with_capacity(PIECE),
            window: String::new(),
            position: Position::default(),
            is_at_end: false,
            allowance,
        };
        check_size(size, stream.limit, false)?;
        stream.slide()?;
        Ok(stream)
    }

    /// The lines from the position to the end of the window.
    pub fn lines(&self) -> TextLines<'_> {
        TextLines::at(&self.window, self.position.clone())
    }

    /// Gives `read` each line that is not blank, with those that follow it, until it breaks.
    pub fn for_each_line(
        &mut self,
        mut read: impl for<'t> FnMut(TextLine<'t>, &mut TextLines<'t>) -> Flow,
    ) -> Result<(), ReadError> {
        loop {
            let (mut lines, mut is_done) = (self.lines(), false);
            let reserve = if self.is_at_end { 0 } else { LOOKAHEAD };
            while !is_done && let Some(line) = lines.next_before(reserve) {
                is_done = read(line, &mut lines)?.is_break();
            }
            self.position = lines.position;
            if is_done || self.is_at_end {
                return Ok(());
            }
            self.slide()?;
        }
    }

    /// Makes the window twice as long, dropping nothing from it. Long stretches of blanks are left out.
    pub fn widen(&mut self) -> Result<(), ReadError> {
        let wanted = 2 * self.window.len();
        while !self.is_at_end && self.window.len() < wanted {
            let length = self.window.len();
            self.extend()?;
            if blank_length(&self.window[length..]) == self.window.len() - length {
                self.window.truncate(length);
            }
        }
        Ok(())
    }

    /// Drops the text before the position, and fills the window again.
    fn slide(&mut self) -> Result<(), ReadError> {
        let (passed, position) = self.lines().rebased();
        self.position = position;
        self.window.drain(..passed);
        while !self.is_at_end && self.window.len() < WINDOW {
            self.extend()?;
        }
        Ok(())
    }

    /// Adds some whole lines to the window.
    fn extend(&mut self) -> Result<(), ReadError> {
        let end = loop {
            let start = self.undecoded.len();
            self.allowance.check((self.window.len() + 2 * start) as u64)?;
            let count = (&mut self.input).take(PIECE as u64).read_to_end(&mut self.undecoded);
            let count = count.map_err(|error| self.explain(error))?;
            if self.length == 0 {
                check_format(&self.undecoded)?;
            }
            self.length += count as u64;
            check_size(self.length, self.limit, self.is_compressed)?;
            self.is_at_end = count < PIECE;
            if self.is_at_end {
                break self.undecoded.len();
            } else if let Some(end) = last_break(&self.undecoded, start) {
                break end;
            }
        };
        let text = text_of(&self.undecoded[..end]);
        if memchr::memchr(0, text.as_bytes()).is_some() {
            return Err(ReadError::invalid("the text is damaged: it holds binary data"));
        }
        self.window.try_reserve(text.len()).map_err(io::Error::from)?;
        self.window.push_str(&text);
        self.undecoded.drain(..end);
        Ok(())
    }

    fn explain(&self, error: io::Error) -> ReadError {
        match error.kind() {
            _ if !self.is_compressed || error.raw_os_error().is_some() => error.into(),
            io::ErrorKind::UnexpectedEof => {
                ReadError::invalid("truncated gzip: the file ends too soon")
            }
            _ => ReadError::invalid(format!("damaged or truncated gzip: {error}")),
        }
    }
}

/// The first four bytes of `input`, and all of it again.
pub fn peek<'a>(mut input: impl Read + 'a) -> io::Result<(Vec<u8>, impl Read + 'a)> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    Ok((start.clone(), io::Cursor::new(start).chain(input)))
}

pub fn check_size(size: u64, limit: u64, is_decompressed: bool) -> Result<(), ReadError> {
    if size <= limit {
        return Ok(());
    }
    let what = if is_decompressed { "decompressed size" } else { "size" };
    Err(ReadError::invalid(format!("the {what} is over the limit of {MAX_TEXT_GIBIBYTES} GiB")))
}

fn check_format(start: &[u8]) -> Result<(), ReadError> {
    let foreign = FOREIGN_FORMATS.iter().find(|(magic, _)| start.starts_with(magic));
    let is_binary = !is_utf16(start) && start.contains(&0);
    let name =
        foreign.map(|(_, name)| *name).or(is_binary.then_some("a binary file, not a pattern"));
    name.map_or(Ok(()), |name| Err(ReadError::no_pattern(format!("this is {name}"))))
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// The last place past `start` where the window may end. That is after a line end or, in a very
/// long line that is not a comment, after a `$` or a long stretch of blanks.
fn last_break(bytes: &[u8], start: usize) -> Option<usize> {
    // UTF-16 is decoded in one piece, since only the first has the byte-order mark.
    if is_utf16(bytes) {
        return None;
    }
    let piece = &bytes[start..];
    // A carriage return at the very end may be half of a line end.
    let line_end =
        memchr::memrchr(b'\n', piece).or_else(|| memchr::memrchr(b'\r', &piece[..piece.len() - 2]));
    let within_line = || {
        let is_comment = matches!(bytes[..PIECE].trim_ascii_start(), [b'#' | b'!', ..]);
        let blanks = || piece.trim_ascii_start().is_empty().then_some(piece.len() - 1);
        (start >= WINDOW && !is_comment).then(|| memchr::memrchr(b'$', piece).or_else(blanks))?
    };
    Some(start + line_end.or_else(within_line)? + 1)
}
