//! The window as a front end with real pixels draws it: a small image to enlarge, and boxes on it.

use lidka::picture::{Area, Label, Palette, Pixel, Raster, Rgb, Scale, Theme, Viewport};

use crate::editor::Editor;
use crate::point::Point;

/// What the window shows, as one sample for each cell, or for each pixel once cells are smaller.
///
/// The point (`column`, `row`) of the samples lies at `origin + pitch * (column, row)` in the
/// window, and for hexagons a further `pitch * row / 2` to the left. Areas are in samples.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The side of a sample in pixels.
    pub pitch: u32,
    /// Where the samples begin, in pixels from the window's top-left corner.
    pub origin: [f64; 2],
    /// Whether the cells are hexagons.
    pub is_hexagonal: bool,
    /// The red, green, blue and opacity of each sample, in reading order. Dead cells are clear.
    pub rgba: Vec<u8>,
    /// The colours that were used.
    pub palette: Palette,
    /// Whether large cells have lines between them.
    pub has_grid: bool,
    /// The labels of the pattern's script.
    pub labels: Vec<Label>,
    /// The script's message, and its colour.
    pub message: Option<(String, Rgb)>,
    /// The part that has cells: all of it, unless the grid is bounded.
    pub grid: Area,
    /// The selection.
    pub selection: Option<Area>,
    /// The frame of the stamp, whose cells are among the samples.
    pub stamp: Option<Area>,
    /// The cursor.
    pub cursor: Option<Area>,
    /// The part in view of each outline, with its label and colour.
    pub outlines: Vec<(Area, String, Rgb)>,
    samples: Viewport,
}

impl Scene {
    /// The number of columns and rows of samples.
    pub fn size(&self) -> [u32; 2] {
        [self.samples.width, self.samples.height]
    }

    /// The column and row of a cell's sample, if it is among them.
    pub fn sample_of(&self, cell: &Point) -> Option<[u32; 2]> {
        let Area { mut columns, mut rows } = self.samples.area_of(&cell.rect());
        Some([columns.next()?, rows.next()?])
    }

    fn paint(&mut self, raster: &Raster, colour: impl Fn(Pixel) -> Rgb) {
        let Area { columns, rows } = raster.grid().clone();
        for y in rows {
            for x in columns.clone() {
                if let pixel @ Pixel::Live { .. } = raster.get(x, y) {
                    let [red, green, blue] = colour(pixel);
                    let start = 4 * (y * self.samples.width + x) as usize;
                    self.rgba[start..start + 4].copy_from_slice(&[red, green, blue, u8::MAX]);
                }
            }
        }
    }
}

impl Editor {
    /// What the window shows now. The cells of a stamp are in `stamp_colour`.
    pub fn scene(&self, theme: Theme, stamp_colour: Rgb) -> Scene {
        let (camera, window) = (self.camera(), self.camera().viewport());
        let (pitch, is_hexagonal) = (window.scale.magnification(), camera.is_slanted());
        let cut_off = window.cut_off();
        // The slant brings more columns into the corners, and hexagons reach into the next row.
        let spare = if is_hexagonal { [window.height / 4 / pitch + 2, 1] } else { [0, 0] };
        let count = |pixels: u32, spare: u32| pixels.div_ceil(pitch) + 1 + 2 * spare;
        let samples = Viewport {
            left: (window.left >> pitch.ilog2()) - spare[0],
            top: (window.top >> pitch.ilog2()) - spare[1],
            width: count(window.width, spare[0]),
            height: count(window.height, spare[1]),
            scale: Scale::reduced(window.scale.reduction_log2()),
        };
        let mut origin = [0, 1].map(|axis| -f64::from(cut_off[axis] + spare[axis] * pitch));
        if is_hexagonal {
            origin[0] += (camera.middle()[1] as f64 - origin[1]) / 2.0;
        }

        let raster = Raster::new(self.pattern(), &samples);
        let palette = self.palette(theme);
        let mut scene = Scene {
            pitch,
            origin,
            is_hexagonal,
            rgba: vec![0; 4 * samples.width as usize * samples.height as usize],
            palette: palette.clone(),
            has_grid: self.has_grid(),
            labels: self.labels(),
            message: (self.message().zip(self.look()))
                .map(|(text, look)| (text.into(), look.message_colour(palette.state(0)))),
            grid: raster.grid().clone(),
            selection: self.selection().map(|selection| samples.area_of(selection)),
            stamp: self.stamp_frame().map(|frame| samples.area_of(&frame)),
            cursor: self.cursor().map(|cursor| samples.area_of(&cursor.rect())),
            outlines: (self.outlines_in(&samples))
                .map(|(area, outline)| (area, outline.label.clone(), outline.colour))
                .collect(),
            samples,
        };
        scene.paint(&raster, |pixel| palette.pixel(pixel));
        if let Some(raster) = self.stamp_raster(&scene.samples) {
            scene.paint(&raster, |_| stamp_colour);
        }
        scene
    }
}
