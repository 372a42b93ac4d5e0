//! Pictures as SVG: paths of one colour each, made of the runs in each row of cells.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::ops::Range;

use super::{Area, Picture, Pixel, Rgb, SMALLEST_OUTLINED_CELL};

/// A path is ended once it has this many bytes, which bounds memory and suits parsers' limits.
const LONGEST_PATH: usize = 1 << 16;

impl Picture {
    /// Writes the picture as an SVG.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_svg(&self, mut writer: impl Write) -> io::Result<()> {
        let (width, height) = (self.viewport.width, self.viewport.height);
        open(&mut writer, width, height, self.title.as_deref())?;
        let grid = self.raster.grid();
        let whole_grid = rectangle(&grid.columns, &grid.rows);
        if *grid != (Area { columns: 0..width, rows: 0..height }) {
            let outside = self.palette.pixel(Pixel::Outside);
            fill(&mut writer, outside, &rectangle(&(0..width), &(0..height)))?;
        }
        if let Some((_, [across, down])) = self.slant {
            let left = f64::from(down + height / 2) / 2.0 - f64::from(across);
            writeln!(writer, r#"<g transform="matrix(1 0 -.5 1 {left} -{down})">"#)?;
        } else {
            writeln!(writer, r#"<g shape-rendering="crispEdges">"#)?;
        }
        fill(&mut writer, self.palette.state(0), &whole_grid)?;

        let columns = cell_edges(&grid.columns, |x| self.raster.within_cell(x, 0).0);
        let rows = cell_edges(&grid.rows, |y| self.raster.within_cell(0, y).1);
        self.fill_live_cells(&columns, &rows, &mut writer)?;
        if self.has_grid_lines && self.slant.is_some() {
            self.outline_hexagons(&whole_grid, &mut writer)?;
        } else if self.has_grid_lines {
            let down = grid.columns.clone().filter(|&x| self.raster.within_cell(x, 0).0 == 0);
            let across = grid.rows.clone().filter(|&y| self.raster.within_cell(0, y).1 == 0);
            let lines = (down.map(|x| rectangle(&(x..x + 1), &grid.rows)))
                .chain(across.map(|y| rectangle(&grid.columns, &(y..y + 1))));
            fill(&mut writer, self.palette.grid_line(), &lines.collect::<String>())?;
        }
        writeln!(writer, "</g>")?;
        let ground = self.palette.state(0);
        self.labels.iter().try_for_each(|label| label.write_svg(ground, &mut writer))?;
        writeln!(writer, "</svg>")
    }

    fn fill_live_cells(
        &self,
        columns: &[Range<u32>],
        rows: &[Range<u32>],
        writer: &mut impl Write,
    ) -> io::Result<()> {
        let pitch = self.viewport.scale.magnification();
        let has_hexagons = self.slant.is_some() && pitch >= SMALLEST_OUTLINED_CELL;
        let mut paths = BTreeMap::<Rgb, String>::new();
        for row in rows {
            let pixel = |column: &Range<u32>| self.raster.get(column.start, row.start);
            for run in columns.chunk_by(|a, b| !has_hexagons && pixel(a) == pixel(b)) {
                if pixel(&run[0]).is_live() {
                    let colour = self.palette.pixel(pixel(&run[0]));
                    let path = paths.entry(colour).or_default();
                    *path += &if has_hexagons {
                        hexagon(run[0].start, row.start, pitch)
                    } else {
                        rectangle(&(run[0].start..run[run.len() - 1].end), row)
                    };
                    if path.len() >= LONGEST_PATH {
                        fill(writer, colour, &std::mem::take(path))?;
                    }
                }
            }
        }
        paths.iter().try_for_each(|(&colour, path)| fill(writer, colour, path))
    }

    /// Before the slant, the lines between hexagons repeat with every square.
    fn outline_hexagons(&self, area: &str, writer: &mut impl Write) -> io::Result<()> {
        let (pitch, (x, y)) = (self.viewport.scale.magnification(), self.raster.within_cell(0, 0));
        let (colour, thickness) = (hex(self.palette.grid_line()), 6.0 / f64::from(pitch));
        writeln!(
            writer,
            r#"<pattern id="lines" patternUnits="userSpaceOnUse" x="-{x}" y="-{y}" width="{pitch}" height="{pitch}" viewBox="0 0 6 6">
<path fill="none" stroke="{colour}" stroke-width="{thickness:.3}" d="M1-1l4 2 2 4M5 1l2-2M-1 1l2 4 4 2M1 5l-2 2"/></pattern>
<path fill="url(#lines)" d="{area}"/>"#
        )
    }
}

fn fill(writer: &mut impl Write, colour: Rgb, path: &str) -> io::Result<()> {
    match path {
        "" => Ok(()),
        _ => writeln!(writer, r#"<path fill="{}" d="{path}"/>"#, hex(colour)),
    }
}

/// The outline of the cell at (`left`, `top`), skewed so that the slant makes it a hexagon.
fn hexagon(left: u32, top: u32, pitch: u32) -> String {
    let sixth = f64::from(pitch) / 6.0;
    let (x, y) = (f64::from(left) + sixth, f64::from(top) - sixth);
    let (short, long) = (format!("{:.1}", 2.0 * sixth), format!("{:.1}", 4.0 * sixth));
    format!(
        "M{x:.1} {y:.1}l{long} {short} {short} {long}-{short} {short}-{long}-{short}-{short}-{long}z"
    )
}

/// Splits a range of pixels where cells begin.
fn cell_edges(pixels: &Range<u32>, within_cell: impl Fn(u32) -> u32) -> Vec<Range<u32>> {
    let pixels: Vec<u32> = pixels.clone().collect();
    let cells = pixels.chunk_by(|_, &next| within_cell(next) != 0);
    cells.map(|cell| cell[0]..cell[0] + cell.len() as u32).collect()
}

fn rectangle(columns: &Range<u32>, rows: &Range<u32>) -> String {
    let width = columns.len();
    format!("M{} {}h{width}v{}h-{width}z", columns.start, rows.start, rows.len())
}

/// Starts a document.
pub(super) fn open(
    writer: &mut impl Write,
    width: u32,
    height: u32,
    title: Option<&str>,
) -> io::Result<()> {
    writeln!(
        writer,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#
    )?;
    title.map_or(Ok(()), |title| writeln!(writer, "<title>{}</title>", escape(title)))
}

pub(super) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Text as the content of an element, without the characters that XML cannot hold at all.
pub(super) fn escape(text: &str) -> String {
    text.chars().fold(String::new(), |mut escaped, symbol| {
        match symbol {
            '&' | '<' | '>' => _ = write!(escaped, "&#{};", u32::from(symbol)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(symbol),
        }
        escaped
    })
}
