//! Patterns as PNG, SVG and GIF files.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use lidka::picture::{self, Film, MAX_SIDE, Picture, PictureOptions};

use crate::error::Result;
use crate::numbers::{Bounds, within};
use crate::pattern::Pattern;
use crate::running::{Cancellation, Options, run_to};

/// A choice of colours.
#[derive(uniffi::Enum)]
pub enum Theme {
    /// Bright cells on a dark background.
    Dark,
    /// Deep colours on white.
    Light,
    /// Black and greys on white, for print.
    Mono,
}

/// How a picture looks. By default it shows the whole pattern, at a size that suits a screen.
#[derive(Default, uniffi::Record)]
pub struct Look {
    /// The cells to show.
    #[uniffi(default = None)]
    region: Option<Bounds>,
    /// In pixels.
    #[uniffi(default = None)]
    width: Option<i32>,
    /// In pixels.
    #[uniffi(default = None)]
    height: Option<i32>,
    /// The side of a cell, in pixels.
    #[uniffi(default = None)]
    cell_size: Option<i32>,
    /// By default, dark.
    #[uniffi(default = None)]
    theme: Option<Theme>,
    /// Leaves out the lines between large cells.
    #[uniffi(default = false)]
    hide_grid: bool,
}

fn picture_options(look: Option<Look>) -> Result<PictureOptions> {
    let Look { region, width, height, cell_size, theme, hide_grid } = look.unwrap_or_default();
    let pixels = |name, count: Option<i32>| -> Result<_> {
        let count = count.map(|count| within(name, count, 1..=MAX_SIDE));
        Ok(count.transpose()?.and_then(NonZeroU32::new))
    };
    Ok(PictureOptions {
        region: region.map(|region| region.rect()).transpose()?,
        width: pixels("width", width)?,
        height: pixels("height", height)?,
        cell_size: pixels("cellSize", cell_size)?,
        theme: match theme {
            None | Some(Theme::Dark) => picture::Theme::Dark,
            Some(Theme::Light) => picture::Theme::Light,
            Some(Theme::Mono) => picture::Theme::Mono,
        },
        hide_grid,
    })
}

#[uniffi::export]
impl Pattern {
    /// The pattern as a PNG file.
    #[uniffi::method(default(look = None))]
    pub fn png(&self, look: Option<Look>) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        Picture::new(&self.inner, &picture_options(look)?)?.write_png(&mut file)?;
        Ok(file)
    }

    /// The pattern as an SVG file.
    #[uniffi::method(default(look = None))]
    pub fn svg(&self, look: Option<Look>) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        Picture::new(&self.inner, &picture_options(look)?)?.write_svg(&mut file)?;
        Ok(file)
    }

    /// The pattern as a looping GIF file, whose frames are `step` generations apart and each show
    /// for `delay` milliseconds.
    #[uniffi::method(default(
        frames = 60, step = 1, delay = 80, look = None, options = None, cancellation = None
    ))]
    pub fn gif(
        &self,
        frames: i32,
        step: i64,
        delay: i32,
        look: Option<Look>,
        options: Option<Options>,
        cancellation: Option<Arc<Cancellation>>,
    ) -> Result<Vec<u8>> {
        let film = Film {
            frames: within("frames", frames, 1..=Film::MAX_FRAMES)?,
            step: within("step", step, 1..=i64::MAX as u64)?.into(),
            delay: Duration::from_millis(within("delay", delay, Film::DELAYS)?),
            ..Film::default()
        };
        let mut universe =
            lidka::Universe::with_options(&self.inner, &Options::or_default(options)?)?;
        let mut file = Vec::new();
        film.write(&mut universe, &picture_options(look)?, &mut file, |universe, generation| {
            run_to(universe, generation, cancellation.as_deref())
        })?;
        Ok(file)
    }
}
