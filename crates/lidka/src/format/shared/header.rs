//! RLE's header, `x = 3, y = 3, rule = B3/S23`, which a paste may have joined to the cells.

use super::lines::{after, is_blank};
use super::symbols::{split_at_end, starts_data, stray_symbol};

pub struct Header<'a> {
    pub width: u64,
    pub height: u64,
    /// Empty if there is none.
    pub rule: &'a str,
    /// Cells or a comment on the same line.
    pub rest: &'a str,
}

impl<'a> Header<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (width, rest) = number(value_of("x", text)?)?;
        let (height, rest) = number(value_of("y", rest)?)?;
        let rest = skip_other_fields(rest);
        let (rule, rest) = rule_clause(rest).unwrap_or(("", skip_separators(rest)));
        let is_header = rest.starts_with('#') || stray_symbol(split_at_end(rest).0).is_none();
        (is_header || !rule.is_empty()).then_some(Self { width, height, rule, rest })
    }
}

pub fn is_header(text: &str) -> bool {
    Header::parse(text).is_some()
}

/// Whether a line that is not a header was surely meant as one.
pub fn resembles_header(text: &str) -> bool {
    value_of("x", text).is_some()
        || text.match_indices(['r', 'R']).any(|(start, _)| {
            after(&text[start..], "rule").is_some_and(|rest| rest.trim_start().starts_with('='))
        })
}

/// The rest of a line from a header in the middle of it. Prose can speak of `x = 3, y = 4`, so
/// only a header with a rule counts.
pub fn header_within(text: &str) -> Option<&str> {
    let mut starts = text.match_indices(['x', 'X']).map(|(start, _)| &text[start..]);
    let first = starts.find(|text| {
        value_of("x", text).and_then(number).is_some_and(|(_, rest)| value_of("y", rest).is_some())
    })?;
    Header::parse(first).is_some_and(|header| !header.rule.is_empty()).then_some(first)
}

/// Splits `rule = R` from any cells or comment after it.
pub fn rule_clause(text: &str) -> Option<(&str, &str)> {
    value_of("rule", text).map(split_rule)
}

/// Splits a line that is surely a rule, wrapped away from its `rule =`, as [`rule_clause`] does.
pub fn wrapped_rule(text: &str) -> Option<(&str, &str)> {
    let word = text.split(is_blank).next()?;
    (!word.contains(['$', '!']) && stray_symbol(word).is_some()).then(|| split_rule(text))
}

/// A rule can hold blanks and commas. Further fields and a remark in brackets are passed over.
fn split_rule(value: &str) -> (&str, &str) {
    let mut end = 0;
    for word in value.split_inclusive(is_blank) {
        let symbols = word.trim_end_matches(is_blank);
        if end > 0 && symbols.contains(|symbol| symbol != ',') {
            let is_complete = !value[..end].trim_end().ends_with([',', '/', ':']);
            let is_aside = symbols.starts_with(['#', '(']) || other_field(&value[end..]).is_some();
            if is_aside || starts_data(symbols, is_complete) {
                break;
            }
        }
        end += word.len();
    }
    let rule = value[..end].trim_end_matches(|symbol| symbol == ',' || is_blank(symbol));
    let rest = skip_separators(skip_other_fields(&value[end..]));
    let remark = rest.strip_prefix('(').and_then(|remark| remark.split_once(')'));
    (rule, remark.map_or(rest, |(_, rest)| rest))
}

/// Old programs add fields such as `h = -12` and `fps = 10`.
fn skip_other_fields(mut text: &str) -> &str {
    while let Some((_, rest)) = other_field(text).and_then(number) {
        text = rest;
    }
    text
}

fn skip_separators(text: &str) -> &str {
    text.trim_start_matches(|symbol| symbol == ',' || is_blank(symbol))
}

/// What follows `key =`.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let rest = after(skip_separators(text), key)?.trim_start_matches(is_blank);
    Some(rest.strip_prefix('=')?.trim_start_matches(is_blank))
}

fn other_field(text: &str) -> Option<&str> {
    let text = skip_separators(text);
    let key = &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()];
    value_of(key, text).filter(|_| !key.is_empty() && !key.eq_ignore_ascii_case("rule"))
}

/// A size and the text after it. A size that is negative or too large is read as 0, meaning
/// unknown.
fn number(text: &str) -> Option<(u64, &str)> {
    let sign = usize::from(text.starts_with('-'));
    let digits = text[sign..].bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = text.split_at(sign + digits);
    (digits > 0).then(|| (number.parse().unwrap_or(0), rest))
}
