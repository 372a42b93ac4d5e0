//! Plaintext: `!` comments, then a picture in which `.` is dead and `O` alive.
//!
//! In a picture with no `.` at all, blanks are the dead cells, but for the margin that all rows share.

use num_traits::{ToPrimitive, Zero};

use super::detect::{self, Extent};
use super::document::{Document, Placement};
use super::lines::{Line, Lines, is_blank};
use super::notes::{self, Labels};
use super::runs::{Run, Runs};
use super::write::Text;
use super::{Format, ReadError, WriteError};
use crate::pattern::Pattern;
use crate::pattern::allowance::Allowance;
use crate::pattern::block::Block;
use crate::pattern::rows::Rows;

const LABELS: Labels = Labels { name: "!Name:", author: "!Author:", comment: "!" };
const ALIVE: [char; 5] = ['O', '*', 'o', 'X', 'x'];

/// Whether a line is a row of a picture.
pub(super) fn is_row(text: &str) -> bool {
    let is_cell = |symbol: u8| (symbol == b'.') | is_alive(symbol.into());
    let are_cells =
        |symbols: &[u8]| symbols.iter().fold(true, |all, &symbol| all & is_cell(symbol));
    !text.is_empty() && text.as_bytes().chunks(Block::SIDE).all(are_cells)
}

/// Without branches, since cells come in no order that could be predicted.
fn is_alive(symbol: char) -> bool {
    ALIVE.iter().fold(false, |any, &alive| any | (symbol == alive))
}

/// Whether a line is a row of a picture that has blanks for its dead cells.
fn is_spaced_row(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|symbol| is_blank(symbol) || ALIVE.contains(&symbol))
}

/// The indent that all rows share, if the picture that starts here has blanks for its dead cells.
fn margin_of_spaced_picture(lines: Lines<'_>) -> Option<usize> {
    let mut style = Style::default();
    let rows = lines.filter(|line| !line.text.is_empty() && !line.is_comment());
    rows.take_while(|&line| (is_row(line.text) || is_spaced_row(line.text)) && style.admits(line))
        .try_fold(usize::MAX, |margin, row| is_spaced_row(row.text).then(|| margin.min(row.indent)))
}

/// Whether a line that is not a row is mostly like one. Word processors turn `...` into `…`.
pub(super) fn is_damaged_row(text: &str) -> bool {
    let fitting =
        text.matches(|symbol| matches!(symbol, '.' | '…') || ALIVE.contains(&symbol)).count();
    2 * fitting > text.chars().filter(|&symbol| !is_blank(symbol)).count()
}

/// Confirms that the picture ends before `line`.
pub(super) fn end_at<'a>(line: Line<'a>, lines: &mut Lines<'a>) -> Result<(), ReadError> {
    if is_damaged_row(line.text) {
        return Err(line.quoted_fault("unexpected character in a row of cells"));
    }
    detect::end_at(line, lines, is_surely_row)
}

pub(super) fn is_surely_row(text: &str) -> bool {
    is_row(text) && text.contains('.') && text.contains(ALIVE)
}

/// How far the lines read as a picture.
pub(super) fn survey(lines: Lines<'_>) -> Extent {
    let mut extent = Extent { reaches_end: true, ..Extent::default() };
    let mut style = Style::default();
    for line in lines.filter(|line| !line.text.is_empty() && !line.is_comment()) {
        let fits = is_row(line.text) || (!style.has_dead_cells && is_spaced_row(line.text));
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
struct Style {
    live_symbol: Option<char>,
    has_dead_cells: bool,
    last_line: usize,
}

impl Style {
    fn admits(&mut self, row: Line<'_>) -> bool {
        let live_symbol = row.text.chars().find(|&symbol| symbol != '.');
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

pub(super) fn read(lines: &mut Lines<'_>, allowance: Allowance) -> Result<Document, ReadError> {
    let mut document = Document::default();
    let mut corner = Default::default();
    let mut rows: Option<Rows> = None;
    let mut style = Style::default();
    let margin = margin_of_spaced_picture(lines.clone());
    let is_row = |text| is_row(text) || (margin.is_some() && is_spaced_row(text));
    // Blank lines are empty rows only between other rows.
    let (mut width, mut height, mut blank_rows) = (0, 0, 0);
    while let Some(line) = lines.next() {
        if line.text.is_empty() {
            blank_rows += u64::from(rows.is_some());
        } else if rows.is_some()
            && (line.text.starts_with(LABELS.name) || detect::is_new_start(line.text))
        {
            lines.unread(line.text);
            break;
        } else if let Some(fields) =
            notes::extension(line).filter(|_| line.is_comment() && rows.is_none())
        {
            if let Some(stated) = notes::read_extension(fields, line, &mut document)? {
                (corner, document.placement) = (stated, Placement::Stated);
            }
        } else if line.is_comment() {
            LABELS.read(line.text, &mut document.notes)?;
        } else if is_row(line.text) && !style.admits(line) {
            detect::end_at(line, lines, is_surely_row)?;
            break;
        } else if is_row(line.text) {
            let rows = rows.get_or_insert_with(|| Rows::new(&corner, allowance));
            rows.down(blank_rows)?;
            let indent = margin.map_or(0, |margin| line.indent.saturating_sub(margin));
            let cells = line.text.chars().map(is_alive);
            let row: Vec<bool> = std::iter::repeat_n(false, indent).chain(cells).collect();
            rows.cells(&row)?;
            rows.down(1)?;
            (width, height) = (width.max(row.len() as u64), height + blank_rows + 1);
            blank_rows = 0;
        } else {
            end_at(line, lines)?;
            break;
        }
    }
    if !matches!(document.placement, Placement::Stated) {
        document.placement = Placement::Framed { width, height };
    }
    document.tree = rows.map(Rows::finish).transpose()?.unwrap_or_default();
    Ok(document)
}

/// Golly splits longer rows in two.
const MAX_WIDTH: usize = 19_999;

pub(super) fn write(pattern: &Pattern, text: &mut Text<'_>) -> Result<(), WriteError> {
    let runs = Runs::new(pattern, Format::Plaintext)?;
    let bounds = &runs.bounds;
    let width = bounds.width.to_usize().filter(|&width| width <= MAX_WIDTH);
    let width =
        width.ok_or_else(|| Format::Plaintext.too_large(format!("a width of {MAX_WIDTH}")))?;
    text.expect((width + 1) as f64 * bounds.height.to_f64().unwrap_or(f64::INFINITY))?;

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
