//! Plaintext: `!` comments, then a picture in which `.` is dead and `O` alive.
//!
//! In a picture with no `.` at all, blanks are the dead cells, but for the margin that all rows share.
//! David Bell's dblife is the same, with a count before any symbol that repeats.

use std::ops::ControlFlow::{Break, Continue};

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::shared::boundary::{Extent, end_at, end_picture_at, is_new_start};
use super::shared::lines::is_blank;
use super::shared::notes::{self, Labels};
use super::shared::symbols::{ALIVE, is_alive, is_any_row, is_counted_row, is_surely_row};
use super::shared::{
    Document, Format, Placement, ReadError, Run, Runs, Sink, Stream, TextLine, TextLines,
    WriteError,
};
use crate::pattern::Pattern;
use crate::pattern::rows::Rows;

const LABELS: Labels = Labels { name: "!Name:", author: "!Author:", comment: "!" };

/// Whether a line is a row of a picture that has blanks for its dead cells.
fn is_spaced_row(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|symbol| is_blank(symbol) || ALIVE.contains(&symbol))
}

/// Whether the picture that starts here has blanks for its dead cells.
fn is_spaced_picture(lines: TextLines<'_>) -> bool {
    let mut style = RowStyle::default();
    let rows = lines.filter(|line| !line.is_comment() && !is_cursor_move(line.text));
    rows.take_while(|&line| {
        (is_any_row(line.text) || is_spaced_row(line.text)) && style.admits(line)
    })
    .all(|row| is_spaced_row(row.text))
}

/// Whether a line is the commands, such as `2k11h@!`, that move dblife's cursor to the first row.
fn is_cursor_move(text: &str) -> bool {
    let is_move = |symbol: u8| symbol.is_ascii_digit() || b"hjkl".contains(&symbol);
    text.strip_suffix("@!").is_some_and(|moves| moves.bytes().all(is_move))
}

/// How far the lines read as a picture.
pub(super) fn survey(lines: TextLines<'_>) -> Extent {
    let mut extent = Extent { reaches_end: true, ..Extent::default() };
    let mut style = RowStyle::default();
    for line in lines.filter(|line| !line.is_comment() && !is_cursor_move(line.text)) {
        let fits = is_any_row(line.text) || (!style.has_dead_cells && is_spaced_row(line.text));
        if !fits || !style.admits(line) {
            extent.reaches_end = false;
            break;
        }
        extent.rows += 1;
        extent.last_line = line.number;
    }
    extent.has_live_cells = style.live_symbol.is_some();
    // Prose has lines of asterisks, and lines of dots.
    extent.is_typical = style.has_dead_cells || style.live_symbol == Some('O');
    extent
}

/// How the rows so far are drawn, which tells them from a line of asterisks above or below.
#[derive(Default)]
struct RowStyle {
    live_symbol: Option<char>,
    has_dead_cells: bool,
    last_line: usize,
}

impl RowStyle {
    fn admits(&mut self, row: TextLine<'_>) -> bool {
        let live_symbol = row.text.chars().find(|&symbol| is_alive(symbol));
        let has_dead_cells = row.text.contains('.');
        let differs = self.live_symbol.zip(live_symbol).is_some_and(|(old, new)| old != new);
        if differs && row.number > self.last_line + 1 && !(self.has_dead_cells && has_dead_cells) {
            return false;
        }
        self.live_symbol = self.live_symbol.or(live_symbol);
        self.has_dead_cells |= has_dead_cells;
        self.last_line = row.number;
        true
    }
}

pub(super) fn read(stream: &mut Stream<'_>, document: &mut Document) -> Result<(), ReadError> {
    let (mut corner, mut rows, mut style) = (Default::default(), None, RowStyle::default());
    let (allowance, is_spaced) = (stream.allowance, is_spaced_picture(stream.lines()));
    let (mut margin, mut width, mut height, mut last_line) = (u64::MAX, 0, 0, 0);
    // Blank lines are empty rows, but only between other rows.
    let mut blank_rows = 0;
    stream.for_each_line(|line, lines| {
        if rows.is_some() {
            blank_rows += line.number.saturating_sub(last_line + 1) as u64;
        }
        last_line = line.number;
        if is_any_row(line.text) || (is_spaced && is_spaced_row(line.text)) {
            if !style.admits(line) {
                return end_at(line, lines, is_surely_row);
            }
            let rows = rows.get_or_insert_with(|| Rows::new(&corner, allowance));
            let indent = if is_spaced { line.indent as u64 } else { 0 };
            rows.down(blank_rows)?;
            rows.run(indent, 0)?;
            width = width.max(draw_row(line, rows)?.saturating_add(indent));
            rows.down(1)?;
            (margin, height, blank_rows) = (margin.min(indent), height + blank_rows + 1, 0);
        } else if rows.is_some() && (line.text.starts_with(LABELS.name) || is_new_start(line.text))
        {
            lines.unread(line.text);
            return Ok(Break(()));
        } else if let Some(fields) =
            notes::extension(line).filter(|_| line.is_comment() && rows.is_none())
        {
            if let Some(stated) = notes::read_extension(fields, line, document)? {
                (corner, document.placement) = (stated, Placement::Stated);
            }
        } else if line.is_comment() {
            LABELS.read(line.text, document)?;
        } else if rows.is_some() || !is_cursor_move(line.text) {
            return end_picture_at(line, lines);
        }
        Ok(Continue(()))
    })?;
    if !matches!(document.placement, Placement::Stated) {
        document.placement = Placement::Framed { width: width.saturating_sub(margin), height };
    }
    let tree = rows.map(Rows::finish).transpose()?.unwrap_or_default();
    document.tree = tree.translated(&-BigInt::from(margin), &BigInt::ZERO);
    Ok(())
}

/// Returns the row's width.
fn draw_row(line: TextLine<'_>, rows: &mut Rows) -> Result<u64, ReadError> {
    if !is_counted_row(line.text) {
        let cells: Vec<bool> = line.text.chars().map(is_alive).collect();
        rows.cells(&cells)?;
        return Ok(cells.len() as u64);
    }
    line.text.split_inclusive(['.', 'O']).try_fold(0_u64, |width, run| {
        let (count, symbol) = run.split_at(run.len() - 1);
        let length = if count.is_empty() { Ok(1) } else { count.parse() };
        let length = length.map_err(|_| line.error("run count too large: the limit is 64 bits"))?;
        rows.run(length, u8::from(symbol == "O"))?;
        Ok(width.saturating_add(length))
    })
}

/// Golly splits longer rows in two.
const MAX_WIDTH: usize = 19_999;

pub(super) fn write(pattern: &Pattern, text: &mut Sink<'_>) -> Result<(), WriteError> {
    let runs = Runs::new(pattern, Format::Plaintext)?;
    let bounds = &runs.bounds;
    let width = bounds.width.to_usize().filter(|&width| width <= MAX_WIDTH);
    let width =
        width.ok_or_else(|| Format::Plaintext.too_large(format!("a width of {MAX_WIDTH}")))?;
    text.check_length((width + 1) as f64 * bounds.height.to_f64().unwrap_or(f64::INFINITY))?;

    LABELS.write(pattern.notes(), &mut text.pending)?;
    // A picture that has no live cell is known as one only by having a comment.
    let is_implied = bounds.x.is_zero() && bounds.y.is_zero() && !pattern.is_empty();
    let corner = (!is_implied).then_some((&bounds.x, &bounds.y));
    notes::write_extension('!', corner, pattern.generation(), &mut text.pending)?;

    let mut row = vec![b'.'; width.max(1)];
    let mut end_row = |row: &mut [u8]| {
        text.pending.extend_from_slice(row);
        row.fill(b'.');
        text.end_line()
    };
    let mut rows_written = 0;
    runs.try_for_each(|Run { x, y, length, .. }| {
        while rows_written < y {
            end_row(&mut row)?;
            rows_written += 1;
        }
        row[x as usize..(x + length) as usize].fill(b'O');
        Ok(())
    })?;
    end_row(&mut row)
}
