//! Life 1.05: pictures in `.` and `*`, each under a `#P x y` line that gives its top-left corner.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use super::document::{Document, Placement};
use super::lines::{Line, Lines, is_blank};
use super::notes::{self, Labels, is_word};
use super::{ReadError, detect, plaintext};
use crate::pattern::allowance::Allowance;
use crate::pattern::builder::Builder;

/// `#N` is taken: it asks for the normal rule.
pub(super) const LABELS: Labels = Labels { name: "#D Name:", author: "#D Author:", comment: "#C" };

pub(super) fn is_block_start(text: &str) -> bool {
    is_word(text, "#P")
}

pub(super) fn read(lines: &mut Lines<'_>, allowance: Allowance) -> Result<Document, ReadError> {
    let mut document = Document::default();
    let mut builder = Builder::default();
    let (mut left, mut y, mut has_rows) = (0_i64, Some(0_i64), false);
    while let Some(line) = lines.next() {
        if is_block_start(line.text) {
            let position = line.text[2..].trim_start();
            let corner = if position.is_empty() { (0, 0) } else { coordinates(position, line)? };
            (left, y, document.placement) = (corner.0, Some(corner.1), Placement::Stated);
        } else if plaintext::is_row(line.text) {
            for (column, _) in line.text.bytes().enumerate().filter(|(_, symbol)| *symbol != b'.') {
                let cell = left.checked_add(column as i64).zip(y);
                let (x, y) = cell.ok_or_else(|| line.fault(PAST_LIMIT))?;
                builder.set(x, y, 1);
                builder.check(allowance)?;
            }
            (y, has_rows) = (y.and_then(|y| y.checked_add(1)), true);
        } else if line.is_comment() && !(has_rows && detect::is_new_start(line.text)) {
            read_comment(line, &mut document)?;
        } else if !line.text.is_empty() {
            plaintext::end_at(line, lines)?;
            break;
        }
    }
    document.tree = builder.finish_within(allowance)?;
    Ok(document)
}

pub(super) fn read_comment(line: Line<'_>, document: &mut Document) -> Result<(), ReadError> {
    if let Some(fields) = notes::extension(line) {
        notes::read_extension(fields, line, document)?;
    } else if line.text == "#N" {
        document.rule = None;
    } else if is_word(line.text, "#R") {
        document.set_rule(&line.text[2..], line);
    } else if !detect::is_magic(line.text) {
        LABELS.read(line.text, &mut document.notes)?;
    }
    Ok(())
}

const PAST_LIMIT: &str = "a coordinate is over the limit of 64 bits";

/// The two numbers that make up `text`.
pub(super) fn coordinates(text: &str, line: Line<'_>) -> Result<(i64, i64), ReadError> {
    let mut numbers = text.split(is_blank).filter(|word| !word.is_empty()).map(|word| {
        word.parse::<i64>().map_err(|error| match error.kind() {
            PosOverflow | NegOverflow => line.fault(PAST_LIMIT),
            _ => line.quoted_fault("a coordinate is not a whole number"),
        })
    });
    match (numbers.next().transpose()?, numbers.next().transpose()?, numbers.next()) {
        (Some(x), Some(y), None) => Ok((x, y)),
        (_, None, _) => Err(line.quoted_fault("missing coordinate")),
        _ => Err(line.quoted_fault("more than two coordinates")),
    }
}
