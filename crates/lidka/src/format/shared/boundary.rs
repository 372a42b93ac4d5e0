//! Where one pattern ends and the next starts, in a text that may hold anything else too.

use std::ops::ControlFlow;

use super::header::{header_within, is_header};
use super::lines::{TextLine, TextLines, after, after_opening_tag};
use super::stream::{Flow, MACROCELL_MAGIC};
use super::symbols::{is_damaged_row, is_surely_row};

pub const RULE_HEADING: &str = "@RULE";

/// How much of a text reads as cells of some format that have no header.
#[derive(Default)]
pub struct Extent {
    pub rows: usize,
    pub has_live_cells: bool,
    /// Whether the cells have a mark that prose would lack, such as RLE's closing `!`.
    pub is_typical: bool,
    pub last_line: usize,
    /// Whether only comments follow.
    pub reaches_end: bool,
}

/// The name on the first line of a rule file, if this is one.
pub fn rule_name(text: &str) -> Option<&str> {
    Some(text.strip_prefix(RULE_HEADING)?.strip_prefix(char::is_whitespace)?.trim_start())
}

/// Whether this is the line by which a format names itself.
pub fn is_magic(text: &str) -> bool {
    after(text, "#Life").is_some_and(|version| version.trim_start().starts_with("1.0"))
        || [MACROCELL_MAGIC, "#MCell"].iter().any(|magic| after(text, magic).is_some())
}

/// Whether a pattern of any format, or a rule file, surely starts at this line.
pub fn is_new_start(text: &str) -> bool {
    is_magic(text) || rule_name(text).is_some() || is_header(text)
}

/// Whether this line surely belongs to none of what comes before it.
pub fn is_boundary(line: &TextLine<'_>) -> bool {
    line.is_closing_tag() || is_new_start(line.text) || after_opening_tag(line.text).is_some()
}

/// The header in a line such as `#C Glider x = 3, y = 3, rule = Life`, where a paste lost the line
/// end. If a comment, a picture or another header comes next, the comment only quotes a header.
pub fn joined_header<'a>(comment: TextLine<'a>, following: &TextLines<'_>) -> Option<&'a str> {
    let header = header_within(comment.text.strip_prefix('#')?)?;
    let is_example = following.peek().is_some_and(|next| {
        next.is_comment() || is_new_start(next.text) || is_surely_row(next.text)
    });
    (!is_example).then_some(header)
}

/// Ends a pattern before `line`, which is not data. If more data follows it, that is an error.
pub fn end_at<'a>(
    line: TextLine<'a>,
    lines: &mut TextLines<'a>,
    is_data: impl Fn(&str) -> bool,
) -> Flow {
    let mut following = lines.clone().take_while(|line| !is_boundary(line));
    if !is_boundary(&line) && following.any(|line| is_data(line.text)) {
        return Err(line.quoted_error("unexpected text among the cells"));
    }
    lines.unread(line.text);
    Ok(ControlFlow::Break(()))
}

/// As [`end_at`], after rows of a picture.
pub fn end_picture_at<'a>(line: TextLine<'a>, lines: &mut TextLines<'a>) -> Flow {
    if is_damaged_row(line.text) {
        return Err(line.quoted_error("unexpected character in a row of cells"));
    }
    end_at(line, lines, is_surely_row)
}
