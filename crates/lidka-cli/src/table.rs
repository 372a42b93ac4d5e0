//! Text in columns.

use std::fmt;

pub struct Table<const COLUMNS: usize> {
    is_right_aligned: [bool; COLUMNS],
    rows: Vec<[String; COLUMNS]>,
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub fn new(is_right_aligned: [bool; COLUMNS]) -> Self {
        Self { is_right_aligned, rows: Vec::new() }
    }

    pub fn extend(&mut self, rows: impl IntoIterator<Item = [String; COLUMNS]>) {
        self.rows.extend(rows);
    }
}

impl<const COLUMNS: usize> fmt::Display for Table<COLUMNS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = Layout::fitting(self.is_right_aligned, &self.rows);
        formatter
            .write_str(&Vec::from_iter(self.rows.iter().map(|row| layout.line(row))).join("\n"))
    }
}

/// The width and the alignment of each column.
pub struct Layout<const COLUMNS: usize>([(usize, bool); COLUMNS]);

impl<const COLUMNS: usize> Layout<COLUMNS> {
    pub fn fitting(
        is_right_aligned: [bool; COLUMNS],
        rows: impl IntoIterator<Item: AsRef<[String]>>,
    ) -> Self {
        let mut columns = is_right_aligned.map(|is_right_aligned| (0, is_right_aligned));
        for row in rows {
            for ((width, _), cell) in columns.iter_mut().zip(row.as_ref()) {
                *width = cell.chars().count().max(*width);
            }
        }
        Self(columns)
    }

    pub fn line(&self, row: &[String; COLUMNS]) -> String {
        let mut line = String::new();
        for (cell, (width, is_right_aligned)) in row.iter().zip(self.0) {
            let padding = " ".repeat(width - cell.chars().count());
            line.extend(if is_right_aligned {
                [&padding, cell, "  "]
            } else {
                [cell, &padding, "  "]
            });
        }
        line.truncate(line.trim_end_matches(' ').len());
        line
    }
}
