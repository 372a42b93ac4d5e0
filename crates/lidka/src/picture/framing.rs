//! Turns what a caller asks of a picture into a viewport.

use std::num::NonZeroU32;

use num_bigint::{BigInt, BigUint};

use super::{PictureError, Scale, Theme, Viewport};
use crate::pattern::{Pattern, Rect};

/// The most pixels in a picture.
pub const MAX_PIXELS: u64 = 1 << 27;
/// The longest side of a picture in pixels, which is the most that a GIF can have.
pub const MAX_SIDE: u32 = u16::MAX as u32;

/// A picture of no stated size fits in a square of this side.
const DEFAULT_SIDE: u32 = 1024;
/// The largest cells, in pixels, of a picture of no stated size.
const DEFAULT_CELL_SIZE: NonZeroU32 = NonZeroU32::new(24).unwrap();

/// What a picture shows, and how. The defaults show the whole pattern at a size that suits a screen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PictureOptions {
    /// The cells to show, in the middle of the picture. By default, [`whole_region`].
    pub region: Option<Rect>,
    /// The picture's width in pixels. By default, the region's.
    pub width: Option<NonZeroU32>,
    /// The picture's height in pixels. By default, the region's.
    pub height: Option<NonZeroU32>,
    /// The side of a cell in pixels. By default, the largest that fits.
    pub cell_size: Option<NonZeroU32>,
    /// The colours.
    pub theme: Theme,
    /// Leaves out the lines between large cells.
    pub hide_grid: bool,
}

impl PictureOptions {
    pub(super) fn viewport(&self, pattern: &Pattern) -> Result<Viewport, PictureError> {
        let mut region = self.region.clone().unwrap_or_else(|| whole_region(pattern));
        if region.is_empty() {
            return Err(PictureError::EmptyRegion);
        }
        if pattern.rule().is_hexagonal() {
            // Slanting moves the first and last rows sideways by a quarter of the height. The
            // points of their hexagons need one more row above and below.
            let reach = (&region.height + 3_u8) / 4_u8;
            region.x -= BigInt::from(reach.clone());
            region.width += reach * 2_u8;
            region.y -= 1;
            region.height += 2_u8;
        }
        let scale = self.scale(&region);
        let image = scale.image_of(&region);
        let width = self.width.map_or(image.width, |width| width.get().into());
        let height = self.height.map_or(image.height, |height| height.get().into());
        let [width, height] = within_limits(width, height)?;
        Ok(Viewport::centred_on(&region, scale, width, height))
    }

    fn scale(&self, region: &Rect) -> Scale {
        match (self.cell_size, self.width, self.height) {
            (Some(cell_size), ..) => Scale::magnified(cell_size),
            (None, None, None) => match Scale::fitting(region, DEFAULT_SIDE, DEFAULT_SIDE) {
                scale if scale.magnification() < DEFAULT_CELL_SIZE.get() => scale,
                _ => Scale::magnified(DEFAULT_CELL_SIZE),
            },
            (None, width, height) => {
                // A free side follows the region, as far as the limits allow.
                let limit = |side: Option<NonZeroU32>, other: Option<NonZeroU32>| {
                    let left_over = MAX_PIXELS / u64::from(other.map_or(1, NonZeroU32::get));
                    side.map_or(MAX_SIDE.min(left_over as u32), NonZeroU32::get)
                };
                Scale::fitting(region, limit(width, height), limit(height, width))
            }
        }
    }
}

pub(super) fn within_limits(width: BigUint, height: BigUint) -> Result<[u32; 2], PictureError> {
    match (u32::try_from(&width), u32::try_from(&height)) {
        (Ok(width @ ..=MAX_SIDE), Ok(height @ ..=MAX_SIDE))
            if u64::from(width) * u64::from(height) <= MAX_PIXELS =>
        {
            Ok([width, height])
        }
        _ => Err(PictureError::TooLarge { width, height }),
    }
}

/// Confirms that a picture of this size can be zoomed. A frame between two scales is first drawn at
/// up to twice the size, with a pixel more at each edge.
#[cfg(feature = "pictures")]
pub(super) fn check_zoomable([width, height]: [u32; 2]) -> Result<(), PictureError> {
    within_limits((2 * width + 2).into(), (2 * height + 2).into()).map(drop)
}

/// A viewport with a margin that holds every cell which a slant brings into view, and that margin.
pub(super) fn with_slant_margin(viewport: &Viewport) -> Result<(Viewport, [u32; 2]), PictureError> {
    let down = viewport.scale.magnification().min(MAX_SIDE) * 2;
    let across = viewport.height / 4 + down;
    let [width, height] =
        within_limits((viewport.width + 2 * across).into(), (viewport.height + 2 * down).into())?;
    let (left, top) = (&viewport.left - across, &viewport.top - down);
    Ok((Viewport { left, top, width, height, scale: viewport.scale }, [across, down]))
}

/// The region that shows a pattern whole: its live cells with a margin, or its grid if that is
/// bounded, unless the cells would be lost in a grid that is huge and mostly empty.
pub fn whole_region(pattern: &Pattern) -> Rect {
    let cells = pattern.bounds().unwrap_or_else(|| Rect::new(-4, -4, 8_u8, 8_u8));
    let longer_side = |rect: &Rect| (&rect.width).max(&rect.height).clone();
    let margin = BigInt::from(longer_side(&cells) / 40_u8 + 2_u8);
    let (right, bottom) = (cells.right() + &margin, cells.bottom() + &margin);
    let padded = Rect::between(&cells.x - &margin, &cells.y - &margin, right, bottom);
    let grid = pattern.grid_or(&padded);
    let longest_shown = BigUint::from(DEFAULT_SIDE).max(longer_side(&padded) * 4_u8);
    if longer_side(&grid) <= longest_shown { grid } else { padded }
}
