//! Where a script points the camera.

use std::num::NonZeroU32;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::pattern::Rect;
use crate::picture::{Scale, Viewport};

/// A small pattern is fitted no closer than this, as in LifeViewer.
const CLOSEST_FIT: f64 = 32.0;

/// What a script wants in view.
#[derive(Clone, Debug, PartialEq)]
pub enum Framing {
    /// This view, on its stage.
    At(View),
    /// All of these cells.
    Fit(Rect),
}

/// A view at any scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The point in the middle, in cells.
    pub centre: [f64; 2],
    /// The side of a cell in pixels.
    pub zoom: f64,
}

impl View {
    pub(super) fn fitting(region: &Rect, size: [u32; 2]) -> Self {
        let (corner, sides) = corner_and_sides(region);
        Self {
            centre: [0, 1].map(|axis| corner[axis] + sides[axis] / 2.0),
            zoom: fitting_zoom(sides, size).min(CLOSEST_FIT),
        }
    }

    pub(super) fn of(viewport: &Viewport) -> Self {
        let Viewport { left, top, width, height, scale } = viewport;
        let zoom = zoom_of(*scale);
        let middle = |edge: &BigInt, side: &u32| (float(edge) + f64::from(*side) / 2.0) / zoom;
        Self { centre: [middle(left, width), middle(top, height)], zoom }
    }

    /// The same cells in a window that is `factor` times as large.
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        Self { zoom: self.zoom * factor, ..self }
    }

    /// The zoom as a power of two, `floor(log2(zoom) + 0.25)`. That mostly rounds down, which shows
    /// more cells; where it rounds up, at most 16% of a side is lost.
    pub fn zoom_log2(self) -> i32 {
        (self.zoom.ln() / std::f64::consts::LN_2 + 0.25).floor() as i32
    }

    /// The nearest view that has sharp cells.
    pub(super) fn viewport(self, [width, height]: [u32; 2]) -> Viewport {
        let scale = NonZeroU32::new((self.zoom + 0.2) as u32).map_or_else(
            || Scale::reduced(self.zoom_log2().clamp(-1000, 0).unsigned_abs()),
            Scale::magnified,
        );
        let edge = |axis: usize, side: u32| {
            BigInt::from((self.centre[axis] * zoom_of(scale)).round() as i128) - side / 2
        };
        Viewport { left: edge(0, width), top: edge(1, height), width, height, scale }
    }

    /// The view that lies some shares of the way to another: across, down and in zoom.
    pub(super) fn toward(self, to: Self, shares: [f64; 3]) -> Self {
        let along =
            |axis: usize| self.centre[axis] + (to.centre[axis] - self.centre[axis]) * shares[axis];
        let factor = ((self.zoom / to.zoom).ln() * (1.0 - shares[2])).exp();
        Self { centre: [along(0), along(1)], zoom: to.zoom * factor }
    }
}

fn zoom_of(scale: Scale) -> f64 {
    f64::from(scale.magnification()) * 0.5_f64.powi(scale.reduction_log2() as i32)
}

pub(super) fn fitting_zoom(sides: [f64; 2], size: [u32; 2]) -> f64 {
    (f64::from(size[0]) / sides[0].max(1.0)).min(f64::from(size[1]) / sides[1].max(1.0))
}

pub(super) fn corner_and_sides(region: &Rect) -> ([f64; 2], [f64; 2]) {
    ([&region.x, &region.y].map(float), [&region.width, &region.height].map(float))
}

fn float(number: &impl ToPrimitive) -> f64 {
    number.to_f64().unwrap_or(f64::MAX)
}
