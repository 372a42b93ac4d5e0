//! Patterns as pixels: for a screen, or as PNG, SVG and GIF.
//!
//! A [`Viewport`] says which cells each pixel covers, a [`Raster`] says what is there, and a
//! [`Palette`] colours it. A [`Picture`] is the three together. Writing PNG and GIF takes the
//! `pictures` feature, which is on by default.
//!
//! ```
//! use lidka::picture::{Picture, PictureOptions};
//!
//! let blinker = lidka::Pattern::from_cells([(0, 0), (1, 0), (2, 0)]);
//! let mut svg = Vec::new();
//! Picture::new(&blinker, &PictureOptions::default())?.write_svg(&mut svg)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "pictures")]
mod animation;
mod chart;
#[cfg(feature = "pictures")]
mod film;
mod framing;
mod hex_layout;
mod label;
mod labelled;
mod palette;
mod periods;
#[cfg(feature = "pictures")]
mod png;
mod raster;
pub mod script;
mod svg;
#[cfg(test)]
mod tests;
mod viewport;
#[cfg(feature = "pictures")]
mod zoom;

use std::num::NonZeroU64;

use num_bigint::BigUint;

#[cfg(feature = "pictures")]
pub use self::animation::Animation;
pub(crate) use self::chart::extremes;
pub use self::chart::{abbreviate, write_chart};
#[cfg(feature = "pictures")]
pub use self::film::{Film, Subject, Zoom};
pub use self::framing::{MAX_PIXELS, MAX_SIDE, PictureOptions, whole_region};
pub use self::hex_layout::HexLayout;
pub use self::label::{Alignment, Label};
pub use self::labelled::LabelledPicture;
pub(crate) use self::labelled::Outlines;
pub use self::palette::{Palette, Rgb, Theme, mix};
pub use self::periods::PeriodMap;
pub use self::raster::{Pixel, Raster};
pub use self::viewport::{Area, Scale, Viewport};
use crate::pattern::Pattern;

/// Smaller cells than this, in pixels, would be crowded by lines between them.
const SMALLEST_OUTLINED_CELL: u32 = 6;

/// Why a picture cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// The region has no width or no height.
    #[error("the region to draw has no width or no height")]
    EmptyRegion,
    /// The picture is past [`MAX_SIDE`] or [`MAX_PIXELS`].
    #[error(
        "a picture of {width}x{height} pixels is over the limit of {MAX_SIDE} a side and {MAX_PIXELS} in all"
    )]
    TooLarge {
        /// The width that was asked for.
        width: BigUint,
        /// The height that was asked for.
        height: BigUint,
    },
    /// A film was to follow a pattern that has no period or no one speed. This holds what it is.
    #[error("only a spaceship, oscillator, gun or puffer can be followed ({0})")]
    NothingToFollow(String),
    /// A film was to follow a pattern toward an edge.
    #[error("a moving pattern can be followed only on the open plane")]
    CannotFollow,
    /// The periods of the cells are not known. This holds why.
    #[error("only an oscillator whose every phase was examined can be coloured by period ({0})")]
    NoPeriods(String),
}

/// How far a pattern moves in one period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    /// In generations.
    pub period: NonZeroU64,
    /// To the right.
    pub dx: i64,
    /// Downward.
    pub dy: i64,
}

/// A view of a pattern, in colour.
#[derive(Clone, Debug)]
pub struct Picture {
    viewport: Viewport,
    raster: Raster,
    palette: Palette,
    has_grid_lines: bool,
    title: Option<String>,
    /// Drawn in PNG and SVG files.
    labels: Vec<Label>,
    /// For hexagons: where they lie, and how far the raster reaches past the viewport.
    slant: Option<(HexLayout, [u32; 2])>,
}

impl Picture {
    /// Frames a pattern and draws it, on hexagons if its rule is hexagonal.
    ///
    /// # Errors
    /// If the region is empty, or the picture would be past the limits.
    pub fn new(pattern: &Pattern, options: &PictureOptions) -> Result<Self, PictureError> {
        Self::within(pattern, options.viewport(pattern)?, options)
    }

    /// The same with the framing done.
    fn within(
        pattern: &Pattern,
        viewport: Viewport,
        options: &PictureOptions,
    ) -> Result<Self, PictureError> {
        let mut picture = if pattern.rule().is_hexagonal() {
            let (wider, margin) = framing::with_slant_margin(&viewport)?;
            let slant = Some((HexLayout::new(&viewport), margin));
            Self { viewport, slant, ..Self::through(pattern, wider, options.theme) }
        } else {
            Self::through(pattern, viewport, options.theme)
        };
        picture.has_grid_lines &= !options.hide_grid;
        Ok(picture)
    }

    /// Draws what a viewport shows of a pattern, on squares.
    pub fn through(pattern: &Pattern, viewport: Viewport, theme: Theme) -> Self {
        Self {
            raster: Raster::new(pattern, &viewport),
            palette: Palette::new(pattern.rule(), theme),
            has_grid_lines: viewport.scale.magnification() >= SMALLEST_OUTLINED_CELL,
            title: pattern.notes().name.clone(),
            labels: Vec::new(),
            slant: None,
            viewport,
        }
    }

    /// The picture's size, place and scale.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// The red, green, blue and opacity of each pixel, in reading order.
    pub fn rgba(&self) -> Vec<u8> {
        let colours = (0..self.viewport.height).flat_map(|y| self.row(y));
        colours.flat_map(|[red, green, blue]| [red, green, blue, u8::MAX]).collect()
    }

    fn row(&self, y: u32) -> impl Iterator<Item = Rgb> {
        let (line, background) = (self.palette.grid_line(), self.palette.state(0));
        (0..self.viewport.width).map(move |x| match self.pixel_at(x, y) {
            (Pixel::Dead | Pixel::Live { .. }, true) => line,
            (Pixel::Dead, _) => background,
            (pixel, _) => self.palette.pixel(pixel),
        })
    }

    /// What a pixel shows, and whether it is on a grid line.
    fn pixel_at(&self, x: u32, y: u32) -> (Pixel, bool) {
        let Some((layout, [across, down])) = &self.slant else {
            let is_on_line =
                self.has_grid_lines && matches!(self.raster.within_cell(x, y), (0, _) | (_, 0));
            return (self.raster.get(x, y), is_on_line);
        };
        let ([x, y], is_on_line) = layout.locate([x.into(), y.into()]);
        let (x, y) = (x + i64::from(*across), y + i64::from(*down));
        (self.raster.get(x as u32, y as u32), self.has_grid_lines && is_on_line)
    }
}
