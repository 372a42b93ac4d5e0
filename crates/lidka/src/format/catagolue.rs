//! The ways in which Catagolue points at a pattern, none of which needs its site.
//!
//! | Text | Pattern |
//! |---|---|
//! | `xq4_153/b3s23` | An apgcode in a rule |
//! | `https://catagolue.hatsya.com/object/xq4_153/b3s23` | The same |
//! | `https://catagolue.hatsya.com/hashsoup/C1/k_abc123/b3s23` | The soup of a symmetry and a seed |

use std::ops::ControlFlow::{Break, Continue};

use super::apgcode;
use super::shared::lines::after;
use super::shared::{Document, ReadError, Stream, TextLine};
use crate::pattern::Symmetry;

const HOSTS: [&str; 3] = ["catagolue.hatsya.com/", "catagolue.appspot.com/", "gol.hatsya.co.uk/"];

/// The part of an address after Catagolue's host, without any query or fragment.
fn path_of(text: &str) -> Option<&str> {
    let text = text.trim_start_matches('<').trim_end_matches('>');
    let text = after(text, "https://").or(after(text, "http://")).unwrap_or(text);
    let path = HOSTS.iter().find_map(|host| after(text, host))?;
    path.split(['?', '#']).next().filter(|_| !path.contains(char::is_whitespace))
}

/// Whether a line is an address at Catagolue, or an apgcode with its rule.
pub(super) fn is_reference(text: &str) -> bool {
    let has_rule = |(code, rule): (&str, &str)| {
        apgcode::is_code(code) && !rule.is_empty() && !rule.contains(char::is_whitespace)
    };
    path_of(text).is_some() || text.split_once('/').is_some_and(has_rule)
}

pub(super) fn read(stream: &mut Stream<'_>, document: &mut Document) -> Result<(), ReadError> {
    let mut code = None;
    stream.for_each_line(|line, _| {
        if !is_reference(line.text) {
            return Ok(Continue(()));
        }
        let (page, rest) = path_of(line.text).map_or(("object", line.text), split);
        let (first, rest) = split(rest.trim_end_matches('/'));
        let rule = match page {
            "object" if apgcode::is_code(first) => {
                code = Some(first.to_owned());
                rest
            }
            "hashsoup" => {
                let (seed, rule) = split(rest);
                read_soup(&unescaped(first), &unescaped(seed), line, document)?;
                rule
            }
            _ => return Err(line.quoted_error("this page of Catagolue is no object or soup")),
        };
        document.set_rule(&unescaped(rule), line);
        Ok(Break(()))
    })?;
    code.map_or(Ok(()), |code| {
        apgcode::read(&mut Stream::new(code.as_bytes(), 0, stream.allowance)?, document)
    })
}

fn split(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn read_soup(
    symmetry: &str,
    seed: &str,
    line: TextLine<'_>,
    document: &mut Document,
) -> Result<(), ReadError> {
    let Some(symmetry) = symmetry.parse::<Symmetry>().ok().filter(|_| !seed.is_empty()) else {
        return Err(
            line.quoted_error("a soup needs a seed, and one of the symmetries that a census has")
        );
    };
    document.tree = symmetry.soup(seed).tree().clone();
    document.add_comment(&format!("soup:{} with symmetry {symmetry}", seed.escape_debug()))
}

/// Undoes `%2B` and its like. A `+` stays, as it does in any path.
fn unescaped(part: &str) -> String {
    percent_encoding::percent_decode_str(part).decode_utf8_lossy().into()
}
