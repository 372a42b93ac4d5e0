//! A line of the 5S project, which collects the smallest spaceship of each speed:
//! `population, rule, dx, dy, period, RLE`. The rule may hold commas of its own.

use std::ops::ControlFlow::{Break, Continue};

use super::shared::symbols::stray_symbol;
use super::shared::{Dialect, Document, ReadError, RunParser, Stream, TextLine};

/// The rule and the cells on a line.
fn fields(text: &str) -> Option<(&str, &str)> {
    let is_number = |field: &str| field.trim().parse::<i64>().is_ok();
    let (_, rest) = text.split_once(',').filter(|(population, _)| is_number(population))?;
    let [cells, period, dy, dx, rule] = Vec::from_iter(rest.rsplitn(5, ',').map(str::trim))[..]
    else {
        return None;
    };
    let has_cells = cells.ends_with('!') || cells.starts_with("http");
    (has_cells && [period, dy, dx].into_iter().all(is_number)).then_some((rule, cells))
}

pub(super) fn is_line(text: &str) -> bool {
    fields(text).is_some()
}

pub(super) fn read(stream: &mut Stream<'_>, document: &mut Document) -> Result<(), ReadError> {
    let mut parser = RunParser::new(Dialect::Rle, &Default::default(), stream.allowance);
    stream.for_each_line(|line, _| {
        let Some((rule, cells)) = fields(line.text) else { return Ok(Continue(())) };
        let Some(text) = cells.strip_suffix('!') else {
            return Err(line.error("this 5S line has no cells, only the address of a file"));
        };
        if let Some(stray) = stray_symbol(text) {
            return Err(line.error(format!("unexpected character {stray:?} among the cells")));
        }
        document.set_rule(rule, line);
        parser.read(TextLine { text, ..line }, false, document)?;
        parser.close();
        Ok(Break(()))
    })?;
    document.tree = parser.finish()?;
    Ok(())
}
