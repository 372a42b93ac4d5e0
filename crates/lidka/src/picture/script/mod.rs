//! The LifeViewer script in a pattern's comments, as in `[[ ZOOM 8 T 100 X 25 LOOP 200 ]]`.
//!
//! A [`Script`] is read once and never changes. A player keeps only a [`Time`], and asks what is on
//! show then ([`Script::cue`], [`Script::labels`]) and what comes next ([`Script::next`]). So a game
//! that jumps or steps back sees just what a film does.
//!
//! A script is written for a window of some size, its stage. Zooms are in that window's pixels to a
//! cell, and a player scales them so that the same cells show in its own.
//!
//! ```
//! use lidka::picture::script::{Framing, Script, Time};
//!
//! let glider: lidka::Pattern = "#C [[ ZOOM 8 TRACK 1/4 1/4 ]]\nbo$2bo$3o!".parse()?;
//! let script = Script::of(&glider).unwrap();
//! let cue = script.cue(&Time::at(40_u8.into()), &glider.advance(40_u8)?);
//! assert!(matches!(cue.framing, Some(Framing::At(view)) if view.centre == [11.5, 11.5]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arguments;
#[cfg(feature = "pictures")]
mod film;
mod labels;
mod look;
mod parse;
#[cfg(test)]
mod tests;
mod timeline;
mod view;

use std::num::NonZeroU32;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

#[cfg(feature = "pictures")]
pub use self::film::Frame;
use self::labels::ScriptLabel;
pub use self::labels::Window;
use self::look::Colours;
pub use self::look::Look;
pub use self::timeline::{Cue, Next, PAUSE_TICK, Pace, Time};
use self::timeline::{Track, Waypoint};
pub use self::view::{Framing, View};
use super::framing::within_limits;
use super::{Label, Picture, PictureError, PictureOptions, Viewport, whole_region};
use crate::pattern::{Pattern, Rect};

/// How a pattern asks to be shown.
#[derive(Clone, Debug)]
pub struct Script {
    /// The pattern's own generation, from which the script counts.
    first_generation: BigUint,
    first_region: Rect,
    stage: [u32; 2],
    /// In order of time. The first is at the start.
    waypoints: Vec<Waypoint>,
    track: Option<Track>,
    labels: Vec<ScriptLabel>,
    colours: Colours,
    starts_running: bool,
    start: u64,
    stop: Option<u64>,
    loop_length: Option<u64>,
    fits_history: bool,
    moves_camera: bool,
    unfollowed: Vec<String>,
    unusable: Vec<String>,
    is_cut_short: bool,
}

impl Script {
    /// Reads the script in a pattern's comments, if they have one. What cannot be followed is left
    /// out, and named by [`Script::notice`].
    pub fn of(pattern: &Pattern) -> Option<Self> {
        parse::parse(pattern)
    }

    /// Whether the pattern should run as soon as it is opened.
    pub fn starts_running(&self) -> bool {
        self.starts_running
    }

    /// The generation of the pattern that carried the script.
    pub fn first_generation(&self) -> &BigUint {
        &self.first_generation
    }

    /// The generation to show first.
    pub fn opening_generation(&self) -> BigUint {
        &self.first_generation + self.start
    }

    /// Whether the script says where to look. If not, a player frames the pattern in its usual way.
    pub fn moves_camera(&self) -> bool {
        self.moves_camera
    }

    /// How many times as large as the stage a window is.
    pub fn scale_in(&self, size: [u32; 2]) -> f64 {
        let [across, down] = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(self.stage[axis]));
        across.min(down)
    }

    /// The commands that are not followed, each once.
    pub fn unfollowed(&self) -> &[String] {
        &self.unfollowed
    }

    /// Sentences for the user on what was left out, if anything was.
    pub fn notice(&self) -> Option<String> {
        let naming = |names: &[String], sentence: &str| {
            (!names.is_empty()).then(|| format!("{sentence} {}.", names.join(", ")))
        };
        let sentences = [
            naming(&self.unfollowed, "The LifeViewer script is followed without"),
            naming(&self.unusable, "The script has a missing or unusable value for"),
            self.is_cut_short.then(parse::limits),
        ];
        let sentences = Vec::from_iter(sentences.into_iter().flatten());
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// The same script in the player's own colours.
    #[must_use]
    pub fn without_colours(mut self) -> Self {
        self.colours = Colours::default();
        self.waypoints.iter_mut().for_each(|waypoint| waypoint.theme = None);
        self.labels.iter_mut().for_each(ScriptLabel::forget_colour);
        self
    }

    /// What the script shows when `cells`, a generation of its pattern, are reached. Of the
    /// `options`, a region and a cell size count only if the script does not move the camera.
    ///
    /// # Errors
    /// If the picture would be past the limits.
    pub fn picture(
        &self,
        cells: &Pattern,
        options: &PictureOptions,
    ) -> Result<Picture, PictureError> {
        let cue = self.cue(&Time::at(cells.generation().clone()), cells);
        if !self.moves_camera {
            return cue.look.picture(cells, options.viewport(cells)?, options);
        }
        let (size, view) = (self.picture_size(options)?, self.view_of(&cue, cells));
        let viewport = view.scaled(self.scale_in(size)).viewport(size);
        let window = Window::of(&viewport, cells.rule().is_hexagonal(), view.zoom);
        let mut picture = cue.look.picture(cells, viewport, options)?;
        picture.labels = self.labels_and_message(&cue, cells, &window);
        Ok(picture)
    }

    fn view_of(&self, cue: &Cue, cells: &Pattern) -> View {
        match &cue.framing {
            Some(Framing::At(view)) => *view,
            Some(Framing::Fit(region)) => View::fitting(region, self.stage),
            None => View::fitting(&whole_region(cells), self.stage),
        }
    }

    /// A side that is left out keeps the stage's shape.
    fn picture_size(&self, options: &PictureOptions) -> Result<[u32; 2], PictureError> {
        let [stage_width, stage_height] = self.stage.map(u64::from);
        let side = |side: Option<NonZeroU32>| side.map(|side| u64::from(side.get()));
        let (width, height) = match (side(options.width), side(options.height)) {
            (Some(width), Some(height)) => (width, height),
            (Some(width), None) => (width, (width * stage_height).div_ceil(stage_width)),
            (None, Some(height)) => ((height * stage_width).div_ceil(stage_height), height),
            (None, None) => (stage_width, stage_height),
        };
        within_limits(width.into(), height.into())
    }

    fn labels_and_message(&self, cue: &Cue, cells: &Pattern, window: &Window) -> Vec<Label> {
        let mut labels = self.labels(cells, window);
        let caption = |text: &str| Label::caption(text, cue.look.colours.message, window.size);
        labels.extend(cue.message.as_deref().map(caption));
        labels
    }

    /// The generations since the start, or as many as can be counted.
    fn elapsed(&self, generation: &BigUint) -> u64 {
        let since = generation.max(&self.first_generation) - &self.first_generation;
        since.to_u64().unwrap_or(u64::MAX)
    }
}

impl Look {
    fn picture(
        &self,
        cells: &Pattern,
        viewport: Viewport,
        options: &PictureOptions,
    ) -> Result<Picture, PictureError> {
        let mut picture = Picture::within(cells, viewport, options)?;
        picture.palette = self.palette(cells.rule(), options.theme);
        picture.has_grid_lines &= self.has_grid;
        Ok(picture)
    }
}
