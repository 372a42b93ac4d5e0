//! A run as a GIF: which generations are shown, and where the camera is for each.
//!
//! The frames are run twice, once to measure and once to draw, so memory stays flat however long
//! the film is. The caller does the running, and so can show progress and stop.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::framing::check_zoomable;
use super::zoom::ScaledView;
use super::{
    Animation, Motion, PeriodMap, Picture, PictureError, PictureOptions, Viewport, whole_region,
};
use crate::engine::RunError;
use crate::pattern::{Pattern, Rect};

/// A loop of a longer period skips generations, unless more frames are asked for.
const MOST_FRAMES_IN_A_LOOP: u32 = 360;
/// How many steps are tried for one that divides a period.
const MOST_STEPS_TRIED: usize = 100_000;

/// What a [`Film`] is taken of, such as a [`Universe`](crate::Universe).
pub trait Subject {
    /// The pattern as it stands.
    fn pattern(&mut self) -> Pattern;

    /// Goes back to an earlier pattern.
    ///
    /// # Errors
    /// If that cannot be run.
    fn rewind_to(&mut self, pattern: &Pattern) -> Result<(), RunError>;
}

/// The other end of a zoom, beside the view that [`PictureOptions`] give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Zoom {
    /// The film starts on these cells.
    From(Rect),
    /// It ends on them.
    To(Rect),
}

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
    /// The camera moves with this. Regions are then where they are in the first frame.
    pub follow: Option<Motion>,
    /// The view changes smoothly from the first frame to the last.
    pub zoom: Option<Zoom>,
    /// Live cells take their colours from this.
    pub periods: Option<PeriodMap>,
}

impl Default for Film {
    fn default() -> Self {
        let delay = Duration::from_millis(80);
        Self { frames: 60, step: BigUint::ONE, delay, follow: None, zoom: None, periods: None }
    }
}

impl Film {
    /// The most frames that a front end should allow.
    pub const MAX_FRAMES: u32 = 100_000;
    /// The delays that a GIF can have, in milliseconds. Browsers show any shorter one more slowly.
    pub const DELAYS: std::ops::RangeInclusive<u64> = 20..=600_000;

    /// The film with these frames and this step. If it follows a motion, whichever is left out is
    /// chosen so that it loops, in whole periods; `frames` alone is then the most that it has.
    #[must_use]
    pub fn timed(self, frames: Option<u32>, step: Option<BigUint>) -> Self {
        // A zoom needs its frames however short the period is.
        let frames = frames.or(self.zoom.as_ref().map(|_| self.frames));
        let period = self.follow.map(|motion| motion.period.get());
        let (frames, step) = match (period, frames, step) {
            (Some(period), frames, None) => {
                let most = u64::from(frames.unwrap_or(MOST_FRAMES_IN_A_LOOP).max(1));
                let least = period.div_ceil(most);
                let mut steps = (least..least.saturating_mul(2)).take(MOST_STEPS_TRIED);
                let step = steps.find(|&step| period.is_multiple_of(step)).unwrap_or(least);
                let laps = if frames.is_some() { (most / period).max(1) } else { 1 };
                ((period.div_ceil(step) * laps) as u32, step.into())
            }
            (Some(period), None, Some(step)) => {
                let period = BigUint::from(period);
                let exact = &period / period.gcd(&step);
                let is_short = exact <= MOST_FRAMES_IN_A_LOOP.into();
                let frames = if is_short { exact } else { period.div_ceil(&step) };
                (frames.to_u32().unwrap_or(u32::MAX).min(Self::MAX_FRAMES), step)
            }
            (_, frames, step) => (frames.unwrap_or(self.frames), step.unwrap_or(self.step.clone())),
        };
        Self { frames, step, ..self }
    }

    /// The generations from the first frame to the last.
    pub fn length(&self) -> BigUint {
        &self.step * self.frames.saturating_sub(1)
    }

    /// The region that holds every frame. `run_to` takes the universe to a generation; it is put
    /// back afterwards.
    ///
    /// # Errors
    /// Any of `run_to`.
    pub fn extent<S: Subject, Error: From<RunError>>(
        &self,
        universe: &mut S,
        run_to: impl FnMut(&mut S, &BigUint) -> Result<(), Error>,
    ) -> Result<Rect, Error> {
        let first = universe.pattern();
        let mut extent = whole_region(&first);
        self.each_frame(universe, run_to, |index, frame| {
            if !frame.is_empty() {
                let ([(dx, _), (dy, _)], region) = (self.travel(index, 1), whole_region(frame));
                extent = extent.union(&Rect { x: region.x - dx, y: region.y - dy, ..region });
            }
            Ok(())
        })?;
        universe.rewind_to(&first)?;
        Ok(extent)
    }

    /// Writes the GIF. If `options` name no region, it shows the [extent](Film::extent).
    ///
    /// # Errors
    /// If the picture is past the limits, and any of `run_to` or `output`.
    pub fn write<S: Subject, Error: From<RunError> + From<PictureError> + From<io::Error>>(
        &self,
        universe: &mut S,
        options: &PictureOptions,
        output: impl Write,
        mut run_to: impl FnMut(&mut S, &BigUint) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut options = options.clone();
        if options.region.is_none() {
            options.region = Some(self.extent(universe, &mut run_to)?);
        }
        let [from, to] = self.ends(&universe.pattern(), &options)?;
        let mut animation = Animation::blank(output, &from, self.delay)?;
        self.each_frame(universe, run_to, |index, frame| {
            let progress = f64::from(index) / f64::from(self.frames.max(2) - 1);
            let scaled_view = self.zoom.as_ref().map(|_| ScaledView::between(&from, &to, progress));
            let viewport = scaled_view.as_ref().map_or(&from, |scaled_view| &scaled_view.source);
            let picture = self.picture(index, frame, viewport.clone(), &options)?;
            Ok(match scaled_view {
                Some(scaled_view) => animation.add_pixels(scaled_view.pixels(&picture)),
                None => animation.add(&picture),
            }?)
        })?;
        animation.finish()?;
        Ok(())
    }

    /// The viewports of the first frame and the last.
    ///
    /// # Errors
    /// If a region is empty, or the picture is past the limits.
    pub fn ends(
        &self,
        pattern: &Pattern,
        options: &PictureOptions,
    ) -> Result<[Viewport; 2], PictureError> {
        let usual = options.viewport(pattern)?;
        let Some(Zoom::From(region) | Zoom::To(region)) = &self.zoom else {
            return Ok([usual.clone(), usual]);
        };
        check_zoomable([usual.width, usual.height])?;
        let [width, height] = [usual.width, usual.height].map(NonZeroU32::new);
        let other =
            PictureOptions { region: Some(region.clone()), width, height, ..Default::default() };
        let other = other.viewport(pattern)?;
        Ok(if matches!(self.zoom, Some(Zoom::To(_))) { [usual, other] } else { [other, usual] })
    }

    /// How far the camera has gone by a frame, across and down: in whole cells, and then in pixels
    /// of cells of `cell_size`.
    fn travel(&self, index: u32, cell_size: u32) -> [(BigInt, BigInt); 2] {
        let Some(Motion { period, dx, dy }) = self.follow else { return Default::default() };
        let (time, period) = (BigInt::from(&self.step * index), BigInt::from(period.get()));
        [dx, dy].map(|shift| {
            let (cells, rest) = (&time * shift).div_mod_floor(&period);
            (cells, rest * cell_size / &period)
        })
    }

    fn picture(
        &self,
        index: u32,
        frame: &Pattern,
        mut viewport: Viewport,
        options: &PictureOptions,
    ) -> Result<Picture, PictureError> {
        // The cells are moved rather than the view, so that in a reduced view the same cells share
        // a pixel in every period.
        let [(dx, across), (dy, down)] = self.travel(index, viewport.scale.magnification());
        let frame = frame.try_translated(&-dx, &-dy).or(Err(PictureError::CannotFollow))?;
        viewport.left += across;
        viewport.top += down;
        let Some(map) = &self.periods else { return Picture::within(&frame, viewport, options) };
        Ok(map
            .recoloured(Picture::within(&map.cells_of(&frame), viewport, options)?, options.theme))
    }

    fn each_frame<S: Subject, Error>(
        &self,
        universe: &mut S,
        mut run_to: impl FnMut(&mut S, &BigUint) -> Result<(), Error>,
        mut visit: impl FnMut(u32, &Pattern) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let first = universe.pattern();
        visit(0, &first)?;
        (1..self.frames).try_for_each(|index| {
            run_to(universe, &(first.generation() + &self.step * index))?;
            visit(index, &universe.pattern())
        })
    }
}
