//! A run as a GIF: which generations are shown, and the region that holds them all.
//!
//! The frames are run twice, once to measure and once to draw, so memory stays flat however long
//! the film is. The caller does the running, and so can show progress and stop.

use std::io::{self, Write};
use std::time::Duration;

use num_bigint::BigUint;

use super::{Animation, Picture, PictureError, PictureOptions, whole_region};
use crate::engine::RunError;
use crate::pattern::{Pattern, Rect};
use crate::universe::Universe;

/// The frames of an animation, of which the first is a universe as it stands.
///
/// ```
/// use lidka::picture::{Film, PictureOptions};
///
/// let mut universe = lidka::Universe::new(&"bo$2bo$3o!".parse()?)?;
/// let (film, mut gif) = (Film { frames: 4, ..Film::default() }, Vec::new());
/// film.write(&mut universe, &PictureOptions::default(), &mut gif, |universe, generation| {
///     Ok::<_, Box<dyn std::error::Error>>(universe.advance(generation - universe.generation())?)
/// })?;
/// assert!(gif.starts_with(b"GIF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Film {
    /// How many frames there are. By default, 60.
    pub frames: u32,
    /// The generations from one frame to the next. By default, 1.
    pub step: BigUint,
    /// How long each frame shows. By default, 80 milliseconds.
    pub delay: Duration,
}

impl Default for Film {
    fn default() -> Self {
        Self { frames: 60, step: BigUint::ONE, delay: Duration::from_millis(80) }
    }
}

impl Film {
    /// The most frames that a front end should allow.
    pub const MAX_FRAMES: u32 = 100_000;

    /// The generations from the first frame to the last.
    pub fn length(&self) -> BigUint {
        &self.step * self.frames.saturating_sub(1)
    }

    /// The region that holds every frame. `run_to` takes the universe to a generation; it is put
    /// back afterwards.
    ///
    /// # Errors
    /// Any of `run_to`.
    pub fn extent<Error: From<RunError>>(
        &self,
        universe: &mut Universe,
        run_to: impl FnMut(&mut Universe, &BigUint) -> Result<(), Error>,
    ) -> Result<Rect, Error> {
        let first = universe.pattern();
        let mut extent = whole_region(&first);
        self.each_later_frame(universe, run_to, |frame| {
            if !frame.is_empty() {
                extent = extent.union(&whole_region(frame));
            }
            Ok(())
        })?;
        universe.replace(&first)?;
        Ok(extent)
    }

    /// Writes the GIF. If `options` name no region, it shows the [extent](Film::extent).
    ///
    /// # Errors
    /// If the picture is past the limits, and any of `run_to` or `output`.
    pub fn write<Error: From<RunError> + From<PictureError> + From<io::Error>>(
        &self,
        universe: &mut Universe,
        options: &PictureOptions,
        output: impl Write,
        mut run_to: impl FnMut(&mut Universe, &BigUint) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut options = options.clone();
        if options.region.is_none() {
            options.region = Some(self.extent(universe, &mut run_to)?);
        }
        let first = Picture::new(&universe.pattern(), &options)?;
        let mut animation = Animation::new(output, &first, self.delay)?;
        self.each_later_frame(universe, run_to, |frame| {
            Ok(animation.add(&Picture::new(frame, &options)?)?)
        })?;
        animation.finish()?;
        Ok(())
    }

    fn each_later_frame<Error>(
        &self,
        universe: &mut Universe,
        mut run_to: impl FnMut(&mut Universe, &BigUint) -> Result<(), Error>,
        mut visit: impl FnMut(&Pattern) -> Result<(), Error>,
    ) -> Result<(), Error> {
        (1..self.frames).try_for_each(|_| {
            let next = universe.generation() + &self.step;
            run_to(universe, &next)?;
            visit(&universe.pattern())
        })
    }
}
