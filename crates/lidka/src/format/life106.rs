//! Life 1.06: a line of `x y` for each live cell. Its `#` lines are those of Life 1.05.

use std::io::Write;

use num_traits::ToPrimitive;

use super::document::{Document, Placement};
use super::life105::{LABELS, coordinates, is_block_start, read_comment};
use super::lines::Lines;
use super::runs::{Run, Runs};
use super::write::Text;
use super::{Format, ReadError, WriteError, detect, notes, plaintext};
use crate::pattern::Pattern;
use crate::pattern::allowance::Allowance;
use crate::pattern::builder::Builder;

pub(super) fn read(lines: &mut Lines<'_>, allowance: Allowance) -> Result<Document, ReadError> {
    let mut document = Document { placement: Placement::Stated, ..Document::default() };
    let mut builder = Builder::default();
    let is_data = |text: &str| {
        text.trim_start_matches(['-', '+']).starts_with(|symbol: char| symbol.is_ascii_digit())
    };
    lines.next();
    while let Some(line) = lines.next() {
        if is_data(line.text) {
            let (x, y) = coordinates(line.text, line)?;
            builder.set(x, y, 1);
            builder.check(allowance)?;
        } else if line.text.starts_with('#') && !detect::is_new_start(line.text) {
            read_comment(line, &mut document)?;
        } else if !line.text.is_empty() {
            // Stray text before the first row of Life 1.05 brings that format here too.
            detect::end_at(line, lines, |text| {
                coordinates(text, line).is_ok()
                    || plaintext::is_surely_row(text)
                    || is_block_start(text)
            })?;
            break;
        }
    }
    document.tree = builder.finish_within(allowance)?;
    Ok(document)
}

pub(super) fn write(pattern: &Pattern, text: &mut Text<'_>) -> Result<(), WriteError> {
    let runs = Runs::new(pattern, Format::Life106)?;
    let corner = runs.bounds.x.to_i64().zip(runs.bounds.y.to_i64());
    let (left, top) = (corner.filter(|_| pattern.tree().level() <= i64::BITS))
        .ok_or_else(|| Format::Life106.too_large("coordinates of 64 bits"))?;
    let shortest_line = "1000 1000\n".len() as f64;
    text.expect(pattern.tree().root().rough_population() * shortest_line)?;

    writeln!(text.pending, "#Life 1.06")?;
    notes::write_extension('#', None, pattern.generation(), &mut text.pending)?;
    LABELS.write(pattern.notes(), &mut text.pending)?;
    runs.try_for_each(|Run { x, y, length, .. }| {
        (x..x + length).try_for_each(|x| {
            text.number(left.wrapping_add_unsigned(x));
            text.pending.push(b' ');
            text.number(top.wrapping_add_unsigned(y));
            text.end_line()
        })
    })
}
