//! A script as a GIF: a frame for each step, and for each tick of a pause.

use std::io::{self, Write};
use std::time::Duration;

use num_bigint::BigUint;

use super::{Framing, Next, PAUSE_TICK, Script, Time, View, Window};
use crate::engine::RunError;
use crate::picture::framing::check_zoomable;
use crate::picture::zoom::ScaledView;
use crate::picture::{Animation, Film, PictureError, PictureOptions, Subject, label, whole_region};

/// A script that neither stops nor loops is filmed for this many steps past its last waypoint.
const CLOSING_FRAMES: u32 = 120;
/// How long the generation at which a script stops is shown, before the GIF starts again.
const STOP_DELAY: Duration = Duration::from_secs(2);
/// The share of the way to a fitted view that the camera goes in a frame.
const FITTING_SHARE: f64 = 0.2;

/// One frame of a script's film.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// What it shows.
    pub time: Time,
    /// For how long.
    pub delay: Duration,
}

impl Script {
    /// The frames from a generation until the script stops or loops, and no more than `most`. If it
    /// does neither there are `most`, or else enough to go a little past its last waypoint.
    pub fn frames(&self, from: &BigUint, most: Option<u32>) -> Vec<Frame> {
        let is_ahead = |end: Option<u64>| end.is_some_and(|end| end > self.elapsed(from));
        let has_end = most.is_some() || is_ahead(self.stop) || is_ahead(self.loop_length);
        let (mut frames, mut time, mut closing) = (Vec::new(), Time::at(from.clone()), 0);
        while frames.len() < most.unwrap_or(Film::MAX_FRAMES) as usize && closing < CLOSING_FRAMES {
            if time.generation > *from && self.stops_at(&time.generation) {
                frames.push(Frame { time, delay: STOP_DELAY });
                break;
            }
            closing += u32::from(!has_end && self.waypoint_after(&time).is_none());
            let pace = self.pace(&time);
            let (next, delay) = match self.next(&time, &pace.step.into()) {
                Next::Hold(next) => (next, PAUSE_TICK),
                Next::Go(next) => (Time::at(next), Duration::from_secs(1) / pace.steps_a_second),
            };
            let loops = (&next.generation, next.held) <= (&time.generation, time.held);
            frames.push(Frame { time: std::mem::replace(&mut time, next), delay });
            if loops {
                break;
            }
        }
        frames
    }

    /// Writes some [frames](Script::frames) as a GIF, as [`Film::write`] does, and returns its size.
    /// If the script does not move the camera, the picture has room for every frame.
    ///
    /// # Errors
    /// If the picture is past the limits, and any of `run_to` or `output`.
    pub fn write_gif<S: Subject, Error: From<RunError> + From<PictureError> + From<io::Error>>(
        &self,
        frames: &[Frame],
        universe: &mut S,
        options: &PictureOptions,
        output: impl Write,
        mut run_to: impl FnMut(&mut S, &BigUint) -> Result<(), Error>,
    ) -> Result<[u32; 2], Error> {
        let (first, mut options) = (universe.pattern(), options.clone());
        let mut cells_of = |universe: &mut S, frame: &Frame| {
            run_to(universe, &frame.time.generation).map(|()| universe.pattern())
        };
        if !self.moves_camera && options.region.is_none() {
            let mut extent = whole_region(&first);
            for frame in frames {
                let cells = cells_of(universe, frame)?;
                extent =
                    if cells.is_empty() { extent } else { extent.union(&whole_region(&cells)) };
            }
            universe.rewind_to(&first)?;
            options.region = Some(extent);
        }
        let opening = self.picture(&first, &options)?.viewport;
        let (size, zooms) = ([opening.width, opening.height], self.zooms());
        if zooms {
            check_zoomable(size)?;
        }
        let mut animation = Animation::blank(output, &opening, Duration::ZERO)?;
        let mut last: Option<View> = None;
        for frame in frames {
            let cells = cells_of(universe, frame)?;
            let cue = self.cue(&frame.time, &cells);
            let view = *last.insert(match (&cue.framing, last) {
                (None, Some(last)) => last,
                (Some(Framing::Fit(_)), Some(last)) => {
                    smoothed(last, self.view_of(&cue, &cells), self.stage)
                }
                _ => self.view_of(&cue, &cells),
            });
            let (scaled, is_slanted) =
                (view.scaled(self.scale_in(size)), cells.rule().is_hexagonal());
            let sharp = if self.moves_camera { scaled.viewport(size) } else { opening.clone() };
            let mut window = Window::of(&sharp, is_slanted, view.zoom);
            let mut scaled_view = ScaledView::sharp(sharp);
            if zooms && (window.view.zoom / scaled.zoom - 1.0).abs() > 0.001 {
                (window.view, scaled_view) =
                    (scaled, ScaledView::at(scaled.centre, scaled.zoom, size));
            }
            let picture = cue.look.picture(&cells, scaled_view.source.clone(), &options)?;
            let (labels, mut pixels) =
                (self.labels_and_message(&cue, &cells, &window), scaled_view.pixels(&picture));
            for (y, row) in (0..).zip(pixels.chunks_mut(size[0] as usize)) {
                label::draw_row(&labels, picture.palette.state(0), y, row);
            }
            animation.set_delay(frame.delay);
            animation.add_pixels(pixels)?;
        }
        animation.finish()?;
        Ok(size)
    }

    /// Whether the zoom ever changes. If not, every frame can have sharp cells.
    fn zooms(&self) -> bool {
        let first = self.waypoints[0].view[2];
        self.track.is_some_and(|track| track.top_left != track.bottom_right)
            || self.waypoints.iter().any(|waypoint| waypoint.fits || waypoint.view[2] != first)
    }
}

/// A view part of the way from the last toward a fitted one, so that a flickering edge does not
/// shake the picture. It zooms out as far as it must to show all of the fitted view.
fn smoothed(last: View, fitted: View, stage: [u32; 2]) -> View {
    let view = last.toward(fitted, [FITTING_SHARE; 3]);
    let zooms = [0, 1].map(|axis| {
        let (side, lag) = (f64::from(stage[axis]), (view.centre[axis] - fitted.centre[axis]).abs());
        side / (side / fitted.zoom + 2.0 * lag)
    });
    View { zoom: view.zoom.min(zooms[0]).min(zooms[1]).max(f64::MIN_POSITIVE), ..view }
}
