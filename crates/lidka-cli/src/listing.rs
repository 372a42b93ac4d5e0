//! Lists that may have millions of rows, which are written as they are made.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use serde_json::Value;

use crate::console;
use crate::table::Layout;

/// Prints a JSON object, with one more field for a list if there is one. `write` writes one item.
pub fn print_json<T>(
    object: &Value,
    list: Option<(&str, &[T])>,
    write: impl Fn(&mut dyn Write, &T) -> io::Result<()>,
) -> Result<()> {
    let Some((field, items)) = list else { return console::print(object) };
    let object = object.to_string();
    console::output(|output| {
        write!(output, r#"{},"{field}":["#, &object[..object.len() - 1])?;
        for (index, item) in items.iter().enumerate() {
            output.write_all(if index == 0 { b"" } else { b"," })?;
            write(output, item)?;
        }
        writeln!(output, "]}}")
    })
}

/// Prints items in columns under headings, each of which says whether its column is aligned right.
/// Rows are made twice, first to measure them, and so never all held at once.
pub fn print_table<T, const COLUMNS: usize>(
    headings: [(&str, bool); COLUMNS],
    items: &[T],
    row: impl Fn(&T) -> [String; COLUMNS],
) -> Result<()> {
    let rows =
        || [headings.map(|(heading, _)| heading.into())].into_iter().chain(items.iter().map(&row));
    let layout = Layout::fitting(headings.map(|(_, is_right_aligned)| is_right_aligned), rows());
    console::output(|output| {
        rows().try_for_each(|row| writeln!(output, "{}", console::printable(&layout.line(&row))))
    })
}

/// A number that may pass 2^53, or `null`.
pub fn decimal(number: Option<impl Display>) -> String {
    number.map_or("null".into(), |number| format!("\"{number}\""))
}
