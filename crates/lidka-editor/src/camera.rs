//! Where the window looks, and how closely.
//!
//! The camera keeps its centre in fractions of a cell, not in pixels, so that zooming far out and
//! back in returns to the same place.

use std::num::NonZeroU32;

use lidka::picture::script::View;
use lidka::picture::{Area, HexLayout, Scale, Viewport};
use lidka::{BigInt, Rect, Rule};

use crate::point::Point;

/// The centre is kept in units of a cell halved this many times.
pub(crate) const FRACTION_BITS: i32 = 8;
/// Far enough out to see the largest pattern whole.
const FURTHEST_ZOOM: i32 = -1100;

/// What suits one kind of screen. A zoom is the side of a cell in pixels, as a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ZoomLimits {
    /// The closest that the user can zoom; 8 at most.
    pub closest_zoom: i32,
    /// The closest that fitting a small pattern zooms.
    pub closest_fit: i32,
    /// The furthest zoom at which a pointer can pick out a cell. Further out it pans instead.
    pub furthest_drawing: i32,
    /// Cells begin at multiples of this many pixels, or of their own side if that is less.
    /// It lines them up with a terminal's characters. A power of two.
    pub alignment: u32,
}

impl Default for ZoomLimits {
    /// For a screen of real pixels.
    fn default() -> Self {
        Self { closest_zoom: 6, closest_fit: 4, furthest_drawing: 0, alignment: 1 }
    }
}

/// A window's size, position and zoom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Camera {
    limits: ZoomLimits,
    size: [u32; 2],
    centre: [BigInt; 2],
    zoom: i32,
    can_slant: bool,
    is_slanted: bool,
}

impl Camera {
    /// A window of this many pixels, looking closely at the origin.
    pub fn new(limits: ZoomLimits, width: u32, height: u32) -> Self {
        let (size, centre, zoom) = ([width, height], Default::default(), limits.closest_fit);
        Self { limits, size, centre, zoom, can_slant: false, is_slanted: false }
    }

    /// The same camera, for a front end that draws hexagonal rules as hexagons from a
    /// [`Scene`](crate::Scene).
    #[must_use]
    pub fn with_hexagons(self) -> Self {
        Self { can_slant: true, ..self }
    }

    pub(crate) fn adapt_to(&mut self, rule: &Rule) {
        self.is_slanted = self.can_slant && rule.is_hexagonal();
    }

    pub(crate) fn is_slanted(&self) -> bool {
        self.is_slanted
    }

    /// The centre, in cells halved [`FRACTION_BITS`] times, and the zoom.
    pub(crate) fn view(&self) -> ([BigInt; 2], i32) {
        (self.centre.clone(), self.zoom)
    }

    pub(crate) fn set_view(&mut self, centre: [BigInt; 2], zoom: i32) {
        (self.centre, self.zoom) = (centre, zoom.clamp(FURTHEST_ZOOM, self.limits.closest_zoom));
    }

    /// Takes the nearest view to a script's.
    pub(crate) fn look_at(&mut self, view: View) {
        let fractions = |cells: f64| BigInt::from((cells * f64::from(1 << FRACTION_BITS)) as i128);
        self.set_view(view.centre.map(fractions), view.zoom_log2());
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.size
    }

    /// In pixels.
    pub(crate) fn cell_side(&self) -> f64 {
        2_f64.powi(self.zoom)
    }

    /// The smallest window with this centre and zoom that shows as much of a region as this one.
    pub(crate) fn size_around(&self, region: &Rect) -> [u32; 2] {
        let Area { columns, rows } = self.viewport().area_of(&self.on_screen(region));
        [(columns, self.size[0]), (rows, self.size[1])].map(|(pixels, side)| {
            let reach = pixels.start.abs_diff(side / 2).max(pixels.end.abs_diff(side / 2));
            side.min(2 * reach)
        })
    }

    /// Takes the closest zoom that shows all that a window of `size` would show at `zoom`.
    pub(crate) fn zoom_to_show(&mut self, size: [u32; 2], zoom: i32) {
        let halvings = [0, 1].map(|axis| {
            u64::from(size[axis].div_ceil(self.size[axis].max(1))).next_power_of_two().ilog2()
        });
        let zoom = zoom.saturating_sub_unsigned(halvings[0].max(halvings[1]));
        self.set_view(self.centre.clone(), zoom);
    }

    /// What the window shows, before any slant.
    pub fn viewport(&self) -> Viewport {
        let scale = match NonZeroU32::new(1 << self.zoom.max(0)) {
            Some(pixels) if self.zoom > 0 => Scale::magnified(pixels),
            _ => Scale::reduced(self.zoom.unsigned_abs()),
        };
        let alignment_log2 = self.limits.alignment.min(scale.magnification()).ilog2();
        let [left, top] = [0, 1].map(|axis| {
            let centre = shifted(&self.centre[axis], self.zoom - FRACTION_BITS);
            (centre - self.size[axis] / 2 + (1 << alignment_log2) / 2) >> alignment_log2
                << alignment_log2
        });
        Viewport { left, top, width: self.size[0], height: self.size[1], scale }
    }

    /// The cell under a pixel.
    pub fn cell_at(&self, [x, y]: [i64; 2]) -> Point {
        let viewport = self.viewport();
        let [x, y] =
            if self.is_slanted { HexLayout::new(&viewport).unslanted([x, y]) } else { [x, y] };
        viewport.cell_at(x, y).into()
    }

    /// Whether cells are large enough for a pointer to draw them.
    pub fn is_close_enough_to_draw(&self) -> bool {
        self.zoom >= self.limits.furthest_drawing
    }

    /// The columns and rows of cells in the window, one zoom closer than the furthest for drawing.
    pub(crate) fn cells_at_drawing_zoom(&self) -> [u32; 2] {
        self.size.map(|side| side >> (self.limits.furthest_drawing + 1).max(0))
    }

    pub(crate) fn middle(&self) -> [i64; 2] {
        self.size.map(|side| i64::from(side / 2))
    }

    pub(crate) fn resize(&mut self, width: u32, height: u32) {
        self.size = [width, height];
    }

    pub(crate) fn shows(&self, region: &Rect) -> bool {
        let shown = self.viewport().region();
        shown.union(&self.on_screen(region)) == shown
    }

    /// The box around a region as this window slants it.
    fn on_screen(&self, region: &Rect) -> Rect {
        let shown = self.viewport().region();
        self.slanted(region, &((&shown.y + shown.bottom()) / 2))
    }

    /// The box around a region once it is slanted about one row.
    fn slanted(&self, region: &Rect, row: &BigInt) -> Rect {
        if !self.is_slanted {
            return region.clone();
        }
        let left = &region.x - (region.bottom() - row) / 2;
        let right = region.right() - (&region.y - row) / 2;
        Rect::between(left, region.y.clone(), right, region.bottom())
    }

    /// Moves the window by some pixels.
    pub(crate) fn pan(&mut self, pixels: [i64; 2]) {
        let [across, down] =
            pixels.map(|pixels| shifted(&pixels.into(), FRACTION_BITS - self.zoom));
        self.centre[0] += if self.is_slanted { across + &down / 2 } else { across };
        self.centre[1] += down;
    }

    /// Moves the window by an eighth of its shorter side, in whole cells.
    pub(crate) fn nudge(&mut self, direction: [i64; 2]) {
        let cell = self.limits.alignment.max(1 << self.zoom.max(0));
        let stride = (self.size[0].min(self.size[1]) / 8).max(1).next_multiple_of(cell);
        self.pan(direction.map(|sign| sign * i64::from(stride)));
    }

    /// Zooms in by some doublings, or out, keeping what is at one pixel in its place.
    pub(crate) fn zoom_about(&mut self, pixel: [i64; 2], doublings: i32) {
        let offset = [0, 1].map(|axis| pixel[axis] - self.middle()[axis]);
        self.pan(offset);
        self.zoom =
            self.zoom.saturating_add(doublings).clamp(FURTHEST_ZOOM, self.limits.closest_zoom);
        self.pan(offset.map(|pixels| -pixels));
    }

    /// Puts a region in the middle of the window, at the present zoom.
    pub(crate) fn centre_on(&mut self, region: &Rect) {
        let middle = |first: &BigInt, past: BigInt| (first + past) << (FRACTION_BITS - 1);
        self.centre = [middle(&region.x, region.right()), middle(&region.y, region.bottom())];
    }

    /// Shows all of a region, as closely as its limits allow.
    pub(crate) fn fit(&mut self, region: &Rect) {
        self.centre_on(region);
        let on_screen = self.slanted(region, &((&region.y + region.bottom()) / 2));
        let scale = Scale::fitting(&on_screen, self.size[0], self.size[1]);
        let zoom = scale.magnification().ilog2() as i32 - scale.reduction_log2() as i32;
        self.zoom = zoom.clamp(FURTHEST_ZOOM, self.limits.closest_fit);
        // Rounding the centre to a pixel can push a region that only just fits over the edge.
        if !self.shows(region) {
            self.zoom -= 1;
        }
    }

    /// Fits a region only once it leaves the window or shrinks a lot, so that the view stays calm.
    pub(crate) fn follow(&mut self, region: &Rect) {
        let mut fitted = self.clone();
        fitted.fit(region);
        if !self.shows(region) || fitted.zoom > self.zoom + 1 {
            *self = fitted;
        }
    }

    /// How many cells a cursor should move at a time, to be seen moving.
    pub(crate) fn cursor_stride(&self) -> BigInt {
        if self.zoom >= 0 { BigInt::ONE } else { BigInt::from(self.limits.alignment) << -self.zoom }
    }
}

/// Multiplies by 2^`bits`, rounding down.
fn shifted(value: &BigInt, bits: i32) -> BigInt {
    if bits >= 0 { value << bits } else { value >> -bits }
}
