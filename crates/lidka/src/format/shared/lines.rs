//! A text as lines, without what pasting wraps around them.
//!
//! Any line end counts, and blank lines are passed over. Indentation, quotation marks (`>`) and
//! invisible characters are dropped, and a closing code tag is split off as a line of its own, so
//! no format has to know of them.

use std::ops::Range;

use super::error::ReadError;
use crate::text::quoted;

/// How a block of code starts in a post, a page or a message, and in what phpBB shows of one:
/// the start of each tag, and its end.
const OPENING_TAGS: [(&str, &str); 5] =
    [("[code", "]"), ("<code", ">"), ("<pre", ">"), ("select all", ""), ("`", "")];
pub const CLOSING_TAGS: [&str; 3] = ["[/", "</", "`"];
/// The tags that close a block even with prose after them, since they cannot be mistaken for
/// damaged cells.
const ENDS_OF_CODE: [&str; 4] = ["[/code]", "</code>", "</pre>", "```"];

#[derive(Clone, Copy)]
pub struct TextLine<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
    /// How many characters were dropped before the text.
    pub indent: usize,
}

impl TextLine<'_> {
    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::invalid(cause).at_line(self.number)
    }

    /// An error that shows the line.
    pub fn quoted_error(&self, cause: &str) -> ReadError {
        self.error(format!("{cause}: {}", quoted(self.text)))
    }

    pub fn is_closing_tag(&self) -> bool {
        CLOSING_TAGS.iter().any(|tag| self.text.starts_with(tag))
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with(['#', '!'])
    }
}

/// A place in a text, as offsets.
#[derive(Clone, Default)]
pub struct Position {
    /// The last line that was started.
    number: usize,
    /// The parts of that line that are still to come: some text, then a closing tag.
    unread: Range<usize>,
    tag: Range<usize>,
    next_line: usize,
}

/// The lines of a text from some position on. Cloning it is how a reader looks ahead.
#[derive(Clone)]
pub struct TextLines<'a> {
    text: &'a str,
    pub position: Position,
    splits_tags: bool,
}

impl<'a> TextLines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::at(text, Position::default())
    }

    pub fn at(text: &'a str, position: Position) -> Self {
        Self { text, position, splits_tags: true }
    }

    /// The same place, for reading prose, in which a tag is just text.
    pub fn keeping_tags(self) -> Self {
        Self { splits_tags: false, ..self }
    }

    pub fn peek(&self) -> Option<TextLine<'a>> {
        self.clone().next()
    }

    /// Puts back the line just read, or the end of it.
    pub fn unread(&mut self, part: &'a str) {
        self.position.unread = self.range_of(part);
    }

    /// The text from the next whole line on, as it was written.
    pub fn rest(&self) -> &'a str {
        &self.text[self.position.next_line..]
    }

    /// The text from the start of `part` on, as it was written.
    pub fn onward_from(&self, part: &'a str) -> &'a str {
        &self.text[self.range_of(part).start..]
    }

    /// The text before the next line.
    pub fn passed(&self) -> &'a str {
        &self.text[..self.peek().map_or(self.text.len(), |line| self.range_of(line.text).start)]
    }

    /// How many bytes have been read, and what the position becomes once they are dropped.
    pub fn rebased(&self) -> (usize, Position) {
        let Position { number, next_line, .. } = self.position;
        // The text ended within a very long line, whose next part has the same number.
        let is_cut = next_line > 0 && !self.text[..next_line].ends_with(['\n', '\r']);
        (next_line, Position { number: number - usize::from(is_cut), ..Position::default() })
    }

    /// The next line, if it is the first `length` bytes of [`TextLines::rest`], which need no cleaning.
    #[inline]
    pub fn next_of_length(&mut self, length: usize) -> Option<TextLine<'a>> {
        let (text, rest) = self.rest().split_at_checked(length)?;
        let rest = rest.strip_prefix('\n').or_else(|| rest.strip_prefix("\r\n"))?;
        let Position { number, unread, tag, next_line } = &mut self.position;
        if unread.start < unread.end || tag.start < tag.end {
            return None;
        }
        (*number, *next_line) = (*number + 1, self.text.len() - rest.len());
        Some(TextLine { number: *number, text, indent: 0 })
    }

    /// The next line, unless it starts in the last `reserve` bytes of the text.
    pub fn next_before(&mut self, reserve: usize) -> Option<TextLine<'a>> {
        loop {
            let whole = if !self.position.unread.is_empty() {
                &self.text[std::mem::take(&mut self.position.unread)]
            } else if !self.position.tag.is_empty() {
                let text = &self.text[std::mem::take(&mut self.position.tag)];
                return Some(TextLine { number: self.position.number, text, indent: 0 });
            } else if self.rest().len() > reserve {
                self.next_whole_line()
            } else {
                return None;
            };
            let text = whole.trim_start_matches(|symbol| symbol == '>' || is_blank(symbol));
            if text.is_empty() {
                continue;
            }
            let indent = whole[..whole.len() - text.len()].chars().count();
            let number = self.position.number;
            let mut line = TextLine { number, text: text.trim_end_matches(is_blank), indent };
            // A comment may quote a tag. MCell's `#L` is no comment: it holds cells.
            if self.splits_tags
                && (!line.is_comment() || text.starts_with("#L"))
                && let Some(start @ 1..) = find_closing_tag(line.text)
            {
                self.position.tag = self.range_of(&line.text[start..]);
                line.text = line.text[..start].trim_end_matches(is_blank);
            }
            return Some(line);
        }
    }

    /// The next line as it was written. Many blank lines come as one.
    fn next_whole_line(&mut self) -> &'a str {
        let rest = self.rest();
        let blanks = &rest.as_bytes()[..blank_length(rest)];
        if blanks.len() > 1
            && let Some(last) = memchr::memrchr(b'\n', blanks)
        {
            self.position.number += memchr::memchr_iter(b'\n', blanks).count();
            self.position.next_line += last + 1;
            return "";
        }
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        // Windows doubles the carriage return when it converts a text that has them already.
        let (length, count) = match &rest.as_bytes()[end..] {
            [] => (end, 1),
            [b'\r', b'\n', ..] => (end + 2, 1),
            [b'\r', b'\r', b'\n', ..] => (end + 3, 1),
            _ if end < blanks.len() => {
                let last = memchr::memrchr(b'\r', blanks).unwrap_or(end);
                (last + 1, memchr::memchr_iter(b'\r', blanks).count().max(1))
            }
            _ => (end + 1, 1),
        };
        self.position.number += count;
        self.position.next_line += length;
        &rest[..end]
    }

    /// Where a part of the text lies in it.
    fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if part.is_empty() { 0..0 } else { start..start + part.len() }
    }
}

impl<'a> Iterator for TextLines<'a> {
    type Item = TextLine<'a>;

    fn next(&mut self) -> Option<TextLine<'a>> {
        self.next_before(0)
    }
}

/// The length of the ASCII white space that a text starts with.
#[inline]
pub fn blank_length(text: &str) -> usize {
    if !text.starts_with(|symbol: char| symbol.is_ascii_whitespace()) {
        return 0;
    }
    // Whole chunks first, in a loop that never stops early, so that it vectorises.
    let is_space = |byte: u8| (byte == b' ') | (byte == b'\n') | (byte == b'\r') | (byte == b'\t');
    let chunks = text.as_bytes().as_chunks::<64>().0.iter();
    let chunks =
        chunks.take_while(|chunk| chunk.iter().fold(true, |all, &byte| all & is_space(byte)));
    text.len() - text[64 * chunks.count()..].trim_ascii_start().len()
}

fn find_closing_tag(text: &str) -> Option<usize> {
    let tags: &[&str] = if text.ends_with([']', '>', '`']) { &CLOSING_TAGS } else { &ENDS_OF_CODE };
    memchr::memchr3_iter(b'[', b'<', b'`', text.as_bytes())
        .find(|&start| tags.iter().any(|tag| after(&text[start..], tag).is_some()))
}

/// White space, the invisible marks that web pages add, and the end-of-file mark of DOS.
pub fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{1a}' | '\u{ad}' | '\u{200b}' | '\u{feff}')
}

/// The rest of `text` if it starts with `prefix`, in either case.
pub fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The rest of a line after the tags that open its first block of code.
pub fn after_opening_tag(text: &str) -> Option<&str> {
    let skip_tag = |text| {
        OPENING_TAGS.iter().find_map(|(start, end)| Some(after(text, start)?.split_once(end)?.1))
    };
    let is_tag = |text| OPENING_TAGS.iter().any(|(start, _)| after(text, start).is_some());
    let candidates = text.match_indices(['[', '<', 's', 'S', '`']);
    let mut rest =
        skip_tag(candidates.map(|(start, _)| &text[start..]).find(|&text| is_tag(text))?)?;
    while let Some(inner) = skip_tag(rest.trim_start_matches(is_blank)) {
        rest = inner;
    }
    Some(rest)
}
