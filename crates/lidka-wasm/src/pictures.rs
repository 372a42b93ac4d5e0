//! Patterns as PNG, SVG and GIF files.

use std::num::NonZeroU32;

use lidka::picture::{Film, Picture, PictureOptions};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::frame::Theme;
use crate::numbers::{Count, Region, duration};
use crate::pattern::Pattern;

/// How a picture looks. By default it shows the whole pattern at a size that suits a screen.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Look {
    /// The cells to show.
    region: Option<Region>,
    #[tsify(type = "number")]
    width: Option<NonZeroU32>,
    #[tsify(type = "number")]
    height: Option<NonZeroU32>,
    /// The side of a cell, in pixels.
    #[tsify(type = "number")]
    cell_size: Option<NonZeroU32>,
    theme: Theme,
    /// Leaves out the lines between large cells.
    hide_grid: bool,
}

#[wasm_bindgen]
extern "C" {
    /// A function that is told how much of some work is done, from 0 to 1.
    #[wasm_bindgen(typescript_type = "(share: number) => void")]
    pub type OnProgress;

    #[wasm_bindgen(method, catch)]
    fn call(this: &OnProgress, receiver: JsValue, share: f64) -> std::result::Result<(), JsValue>;
}

fn picture_options(look: Option<Ts<Look>>) -> Result<PictureOptions> {
    let Look { region, width, height, cell_size, theme, hide_grid } = crate::or_default(look)?;
    let region = region.as_ref().map(Region::parse).transpose()?;
    Ok(PictureOptions { region, width, height, cell_size, theme: theme.into(), hide_grid })
}

#[wasm_bindgen]
impl Pattern {
    /// The pattern as a PNG file.
    pub fn png(&self, look: Option<Ts<Look>>) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        Picture::new(&self.inner, &picture_options(look)?)?.write_png(&mut file)?;
        Ok(file)
    }

    /// The pattern as an SVG file.
    pub fn svg(&self, look: Option<Ts<Look>>) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        Picture::new(&self.inner, &picture_options(look)?)?.write_svg(&mut file)?;
        Ok(file)
    }

    /// The pattern as a looping GIF file, whose frames are `step` generations apart.
    pub fn gif(
        &self,
        frames: u32,
        step: &Count,
        milliseconds_a_frame: f64,
        look: Option<Ts<Look>>,
        on_progress: Option<OnProgress>,
    ) -> Result<Vec<u8>> {
        if !(1..=Film::MAX_FRAMES).contains(&frames) {
            return Err(JsError::new(&format!("frames must be from 1 to {}", Film::MAX_FRAMES)));
        }
        let (step, delay) = (step.parse()?, duration(milliseconds_a_frame)?);
        let film = Film { frames, step, delay, ..Film::default() };
        let (mut universe, mut file) = (lidka::Universe::new(&self.inner)?, Vec::new());
        let mut frames_run = 0.0;
        film.write(&mut universe, &picture_options(look)?, &mut file, |universe, generation| {
            // A film is run twice: to measure it, and to draw it.
            let share = frames_run / (2.0 * f64::from(frames));
            frames_run += 1.0;
            if on_progress.as_ref().is_some_and(|it| it.call(JsValue::NULL, share).is_err()) {
                return Err(JsError::new("the GIF was stopped by an error in onProgress"));
            }
            Ok::<_, JsError>(universe.advance(generation - universe.generation())?)
        })?;
        Ok(file)
    }
}
