//! A text as lines, without what pasting wraps around them.
//!
//! Any line end counts. Indentation, quotation marks (`>`) and invisible characters are dropped,
//! and a closing code tag is split off as a line of its own, so no format has to know of them.

use super::ReadError;
use crate::text::quoted;

/// How a block of code starts in a post, a page or a message, and in what phpBB shows of one:
/// the start of each tag, and its end.
const OPENING_TAGS: [(&str, &str); 5] =
    [("[code", "]"), ("<code", ">"), ("<pre", ">"), ("select all", ""), ("`", "")];
const CLOSING_TAGS: [&str; 3] = ["[/", "</", "`"];
/// The closing tags that no damage looks like, and so count even with prose after them.
const ENDS_OF_CODE: [&str; 4] = ["[/code]", "</code>", "</pre>", "```"];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
    /// How many characters were dropped before the text.
    pub indent: usize,
}

impl Line<'_> {
    pub fn fault(&self, cause: impl Into<String>) -> ReadError {
        ReadError::invalid(cause).at_line(self.number)
    }

    /// A fault that shows the line.
    pub fn quoted_fault(&self, cause: &str) -> ReadError {
        self.fault(format!("{cause}: {}", quoted(self.text)))
    }

    pub fn is_closing_tag(&self) -> bool {
        CLOSING_TAGS.iter().any(|tag| self.text.starts_with(tag))
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with(['#', '!'])
    }
}

/// A place in a text. Cloning it is how a reader looks ahead.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    number: usize,
    /// The parts of line `number` that are still to come: some text, then a closing tag.
    unread: Option<&'a str>,
    tag: Option<&'a str>,
    rest: &'a str,
    splits_tags: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { number: 0, unread: None, tag: None, rest: text, splits_tags: true }
    }

    /// The same place, for reading prose, in which a tag is just text.
    pub fn keeping_tags(self) -> Self {
        Self { splits_tags: false, ..self }
    }

    /// The next line that is not blank, without moving.
    pub fn peek_text(&self) -> Option<Line<'a>> {
        self.clone().find(|line| !line.text.is_empty())
    }

    /// Puts back the line just read, or the end of it.
    pub fn unread(&mut self, text: &'a str) {
        self.unread = Some(text);
    }

    /// The text from the next whole line on, as it was written.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The next line, if it is the first `length` bytes of [`Lines::rest`], which need no cleaning.
    #[inline]
    pub fn next_of_length(&mut self, length: usize) -> Option<Line<'a>> {
        let (text, rest) = self.rest.split_at_checked(length)?;
        let rest = rest.strip_prefix('\n').or_else(|| rest.strip_prefix("\r\n"))?;
        if self.unread.or(self.tag).is_some() {
            return None;
        }
        (self.number, self.rest) = (self.number + 1, rest);
        Some(Line { number: self.number, text, indent: 0 })
    }

    fn next_whole_line(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(end);
        // Windows doubles the carriage return when it converts a text that has them already.
        let line_end = match rest.as_bytes() {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            [b'\r', b'\r', b'\n', ..] => 3,
            _ => 1,
        };
        self.rest = &rest[line_end..];
        self.number += 1;
        Some(line)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let number = self.number;
        let whole = match self.unread.take() {
            Some(text) => text,
            None if self.tag.is_some() => {
                return self.tag.take().map(|text| Line { number, text, indent: 0 });
            }
            None => self.next_whole_line()?,
        };
        let text = whole.trim_start_matches(|symbol| symbol == '>' || is_blank(symbol));
        let indent = whole[..whole.len() - text.len()].chars().count();
        let mut line = Line { number: self.number, text: text.trim_end_matches(is_blank), indent };
        // A comment may quote a tag. MCell's `#L` is no comment: it holds cells.
        if self.splits_tags
            && (!line.is_comment() || text.starts_with("#L"))
            && let Some(start @ 1..) = find_closing_tag(line.text)
        {
            self.tag = Some(&line.text[start..]);
            line.text = line.text[..start].trim_end_matches(is_blank);
        }
        Some(line)
    }
}

fn find_closing_tag(text: &str) -> Option<usize> {
    let tags: &[&str] = if text.ends_with([']', '>', '`']) { &CLOSING_TAGS } else { &ENDS_OF_CODE };
    memchr::memchr3_iter(b'[', b'<', b'`', text.as_bytes())
        .find(|&start| tags.iter().any(|tag| after(&text[start..], tag).is_some()))
}

/// White space, the invisible marks that web pages add, and the end-of-file mark of DOS.
pub(super) fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{1a}' | '\u{ad}' | '\u{200b}' | '\u{feff}')
}

/// The rest of `text` if it starts with `prefix`, in either case.
pub(super) fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The rest of a line after the tags that open its first block of code.
pub(super) fn after_opening_tag(text: &str) -> Option<&str> {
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
