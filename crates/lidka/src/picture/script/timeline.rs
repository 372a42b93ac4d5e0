//! What a script shows at each time, and what comes next.
//!
//! A waypoint is a time, with the view that the camera has by then. Its pace, colours and message
//! apply from the waypoint before it, and those of the last one stay for ever.

use std::time::Duration;

use num_bigint::BigUint;

use super::look::Preset;
use super::view::{corner_and_sides, fitting_zoom};
use super::{Framing, Look, Script, View};
use crate::pattern::Pattern;
use crate::picture::whole_region;

/// A pause passes in ticks of this length, so that the camera can move during it.
pub const PAUSE_TICK: Duration = Duration::from_millis(40);

/// How far a script has played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Time {
    /// The generation on show.
    pub generation: BigUint,
    /// How many [`PAUSE_TICK`]s it has been held for.
    pub held: u32,
}

impl Time {
    /// The moment at which a generation is reached.
    pub fn at(generation: BigUint) -> Self {
        Self { generation, held: 0 }
    }
}

/// How fast a script runs its pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pace {
    /// The generations in a step; at least 1.
    pub step: u32,
    /// From 1 to 60.
    pub steps_a_second: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { step: 1, steps_a_second: 60 }
    }
}

/// What is on show at one time.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    /// Where to look, unless the camera is to stay as it is.
    pub framing: Option<Framing>,
    /// The colours and the grid.
    pub look: Look,
    /// Plain text to show with the pattern.
    pub message: Option<String>,
}

/// What a running pattern does next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// It is held for one more [`PAUSE_TICK`].
    Hold(Time),
    /// It goes to the start of this generation, which is an earlier one at the end of a loop.
    Go(BigUint),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Waypoint {
    /// The generations since the start, and then the ticks for which the last has been held.
    pub time: (u64, u32),
    /// Across, down and zoom. What is left out is that of the fitted view.
    pub view: [Option<f64>; 3],
    /// Whether each of those changes evenly, rather than gently at each end.
    pub is_linear: [bool; 3],
    pub fits: bool,
    pub pace: Pace,
    pub theme: Option<Preset>,
    pub has_grid: bool,
    pub message: Option<String>,
}

/// How fast the sides of a box around the pattern move, across and down, in cells a generation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    pub top_left: [f64; 2],
    pub bottom_right: [f64; 2],
}

impl Script {
    /// What is on show at a time, at which the pattern has become `cells`.
    pub fn cue(&self, time: &Time, cells: &Pattern) -> Cue {
        let now = (self.elapsed(&time.generation), time.held);
        let index = self.waypoints.partition_point(|waypoint| waypoint.time < now);
        let index = index.min(self.waypoints.len() - 1);
        let (from, to) = (&self.waypoints[index.saturating_sub(1)], &self.waypoints[index]);
        Cue {
            framing: self.framing(from, to, now, cells),
            look: Look { preset: to.theme, colours: self.colours.clone(), has_grid: to.has_grid },
            message: to.message.as_deref().map(|text| super::labels::filled_in(text, cells, now.0)),
        }
    }

    /// The pace from a time onward.
    pub fn pace(&self, time: &Time) -> Pace {
        self.waypoint_after(time).unwrap_or(&self.waypoints[self.waypoints.len() - 1]).pace
    }

    /// What follows a time, for a player that takes steps of `step` generations. A step is cut short
    /// at a waypoint, a stop or the end of a loop.
    pub fn next(&self, time: &Time, step: &BigUint) -> Next {
        let elapsed = self.elapsed(&time.generation);
        let waypoint = self.waypoint_after(time).map(|waypoint| waypoint.time.0);
        if waypoint == Some(elapsed) {
            return Next::Hold(Time { held: time.held + 1, ..time.clone() });
        }
        let events = [waypoint, self.stop, self.loop_length].into_iter().flatten();
        match events.filter(|&event| event > elapsed).min() {
            Some(event) if *step < (event - elapsed).into() => Next::Go(&time.generation + step),
            Some(event) if Some(event) == self.loop_length => {
                Next::Go(self.first_generation.clone())
            }
            Some(event) => Next::Go(&self.first_generation + event),
            None => Next::Go(&time.generation + step),
        }
    }

    /// Whether a running pattern stops when it reaches a generation.
    pub fn stops_at(&self, generation: &BigUint) -> bool {
        self.stop == Some(self.elapsed(generation))
    }

    pub(super) fn waypoint_after(&self, time: &Time) -> Option<&Waypoint> {
        let now = (self.elapsed(&time.generation), time.held);
        self.waypoints.get(self.waypoints.partition_point(|waypoint| waypoint.time <= now))
    }

    fn framing(
        &self,
        from: &Waypoint,
        to: &Waypoint,
        now: (u64, u32),
        cells: &Pattern,
    ) -> Option<Framing> {
        if to.fits {
            // The origin, where an empty pattern is framed, may be far from where the last cell died.
            let region = (!cells.is_empty()).then(|| whole_region(cells))?;
            return Some(Framing::Fit(match self.fits_history {
                true => region.union(&self.first_region),
                false => region,
            }));
        } else if !self.moves_camera || to.view == [None; 3] {
            return None;
        }
        let [start, end] = [from, to].map(|waypoint| {
            let fitted = || View::fitting(&whole_region(cells), self.stage);
            let [x, y, zoom] = waypoint.view;
            let or_fitted =
                |given: Option<f64>, axis: usize| given.unwrap_or_else(|| fitted().centre[axis]);
            View {
                centre: [or_fitted(x, 0), or_fitted(y, 1)],
                zoom: zoom.unwrap_or_else(|| fitted().zoom),
            }
        });
        let share = if now >= to.time {
            1.0
        } else if from.time.0 == to.time.0 {
            f64::from(now.1 - from.time.1) / f64::from(to.time.1 - from.time.1)
        } else {
            (now.0 - from.time.0) as f64 / (to.time.0 - from.time.0) as f64
        };
        let gentle = share * share * (3.0 - 2.0 * share);
        let view =
            start.toward(end, to.is_linear.map(|is_linear| if is_linear { share } else { gentle }));
        let moved = self.tracked_distance(now.0);
        let centre = [0, 1].map(|axis| view.centre[axis] + moved[axis]);
        Some(Framing::At(View { centre, zoom: view.zoom * self.tracked_zoom(now.0) }))
    }

    /// How far the middle of the tracked box has moved.
    pub(super) fn tracked_distance(&self, elapsed: u64) -> [f64; 2] {
        self.track.map_or([0.0; 2], |Track { top_left, bottom_right }| {
            [0, 1].map(|axis| (top_left[axis] + bottom_right[axis]) / 2.0 * elapsed as f64)
        })
    }

    /// The factor by which the zoom keeps up with the growth of the tracked box.
    fn tracked_zoom(&self, elapsed: u64) -> f64 {
        let Some(Track { top_left, bottom_right }) = self.track else { return 1.0 };
        let (_, sides) = corner_and_sides(&self.first_region);
        let grown =
            [0, 1].map(|axis| sides[axis] + (bottom_right[axis] - top_left[axis]) * elapsed as f64);
        fitting_zoom(grown, self.stage) / fitting_zoom(sides, self.stage)
    }
}
