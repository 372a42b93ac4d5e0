//! Pictures as PNG, written a row at a time.

use std::io::{self, Write};

use super::{Picture, Rgb, label};

impl Picture {
    /// Writes the picture as a PNG.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_png(&self, writer: impl Write) -> io::Result<()> {
        write(writer, [self.viewport.width, self.viewport.height], |y| {
            let mut row = Vec::from_iter(self.row(y));
            label::draw_row(&self.labels, self.palette.state(0), y, &mut row);
            row
        })
    }
}

pub(super) fn write(
    writer: impl Write,
    [width, height]: [u32; 2],
    row: impl Fn(u32) -> Vec<Rgb>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(writer, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::Up);
    let mut image = encoder.write_header()?;
    let mut rows = image.stream_writer()?;
    for y in 0..height {
        rows.write_all(row(y).as_flattened())?;
    }
    rows.finish()?;
    Ok(image.finish()?)
}
