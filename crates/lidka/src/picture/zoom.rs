//! The views on the way from one viewport to another.
//!
//! The scale changes by a steady factor, and the middle moves in step with the view's width, so
//! that one point stays still on the screen. A [`Scale`] is a whole magnification or a power of two,
//! so a view between two of them is drawn at the finer and then shrunk, by a factor below 2.

use std::num::NonZeroU32;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, ToPrimitive};

use super::{Picture, Rgb, Scale, Viewport};

/// Positions, in cells or in pixels, are fixed-point numbers with this many bits after the point.
const FRACTION_BITS: u32 = 32;
/// A blend of colours is rounded to this, which keeps most frames within a GIF's 256.
const COLOUR_STEP: f32 = 6.0;

/// A view at any scale: part of a larger viewport, shrunk.
pub(super) struct ScaledView {
    pub source: Viewport,
    /// Where the view starts within the source's first pixel.
    start: [f64; 2],
    /// The source's pixels to one of the view's, each way.
    ratio: f64,
    size: [u32; 2],
}

/// The cells to a pixel, as a power of two.
fn cells_log2(scale: Scale) -> f64 {
    f64::from(scale.reduction_log2()) - f64::from(scale.magnification()).log2()
}

fn middle(viewport: &Viewport) -> [BigInt; 2] {
    let Viewport { left, top, width, height, scale } = viewport;
    [(left, width), (top, height)].map(|(edge, side)| {
        let half_pixels: BigInt = edge * 2 + side;
        (half_pixels << (FRACTION_BITS - 1 + scale.reduction_log2())) / scale.magnification()
    })
}

impl ScaledView {
    /// The view at `progress`, from 0 to 1, between two viewports of one size. It starts and ends gently.
    pub fn between(from: &Viewport, to: &Viewport, progress: f64) -> Self {
        let size = [from.width, from.height];
        if progress <= 0.0 || progress >= 1.0 {
            return Self::sharp(if progress <= 0.0 { from } else { to }.clone());
        }
        let eased = progress * progress * (3.0 - 2.0 * progress);
        let is_inward = cells_log2(to.scale) < cells_log2(from.scale);
        let (near, far, outward) =
            if is_inward { (to, from, 1.0 - eased) } else { (from, to, eased) };
        let span = cells_log2(far.scale) - cells_log2(near.scale);
        let log2 = cells_log2(near.scale) + span * outward;

        // The share of the way from the near middle to the far one is
        // (2^(span * outward) - 1) / (2^span - 1), whose parts may be too large for a float.
        let halvings = span * (1.0 - outward);
        let rest = |span: f64| 1.0 - (-span).exp2();
        let share = match span > 0.0 {
            true => rest(span * outward) / rest(span) * (-halvings.fract()).exp2(),
            false => outward,
        };
        let share = (share * f64::from(FRACTION_BITS).exp2()) as u64;

        let (near, far) = (middle(near), middle(far));
        let middle = [0, 1].map(|axis| {
            &near[axis]
                + (((&far[axis] - &near[axis]) * share) >> (FRACTION_BITS + halvings as u32))
        });
        Self::around(&middle, log2, size)
    }

    /// Just what a viewport shows.
    pub fn sharp(source: Viewport) -> Self {
        Self { start: [0.0; 2], ratio: 1.0, size: [source.width, source.height], source }
    }

    /// The view about a point, in cells, with `zoom` pixels to a cell.
    pub fn at(centre: [f64; 2], zoom: f64, size: [u32; 2]) -> Self {
        let fractions = |cells: f64| BigInt::from_f64(cells * f64::from(FRACTION_BITS).exp2());
        let middle = centre.map(|cells| fractions(cells).unwrap_or_default());
        Self::around(&middle, -zoom.max(f64::MIN_POSITIVE).log2(), size)
    }

    /// The view about a middle, with 2^`log2` cells to a pixel.
    fn around(middle: &[BigInt; 2], log2: f64, size: [u32; 2]) -> Self {
        let scale = match NonZeroU32::new((-log2).exp2().ceil() as u32).filter(|_| log2 < 0.0) {
            Some(pixels) => Scale::magnified(pixels),
            None => Scale::reduced(log2 as u32),
        };
        let ratio = (log2 - cells_log2(scale)).exp2();
        let pixel = BigInt::ONE << FRACTION_BITS;
        let [(left, across, width), (top, down, height)] = [0, 1].map(|axis| {
            let middle = (&middle[axis] * scale.magnification()) >> scale.reduction_log2();
            let side = f64::from(size[axis]) * ratio;
            let half_side = (side * f64::from(FRACTION_BITS - 1).exp2()) as u64;
            let (edge, part) = (middle - half_side).div_mod_floor(&pixel);
            let start = part.to_f64().unwrap_or(0.0) / f64::from(FRACTION_BITS).exp2();
            (edge, start, (start + side).ceil() as u32)
        });
        let source = Viewport { left, top, width, height, scale };
        Self { source, start: [across, down], ratio, size }
    }

    /// For each of the view's pixels along an axis, the source's pixels under it and their shares.
    fn taps(&self, axis: usize) -> Vec<[(usize, f32); 3]> {
        let last = [self.source.width, self.source.height][axis] as usize - 1;
        let taps_of = |pixel: u32| {
            let start = self.start[axis] + f64::from(pixel) * self.ratio;
            [0.0, 1.0, 2.0].map(|offset| {
                let tap = start.floor() + offset;
                let overlap = (start + self.ratio).min(tap + 1.0) - start.max(tap);
                ((tap as usize).min(last), (overlap.max(0.0) / self.ratio) as f32)
            })
        };
        (0..self.size[axis]).map(taps_of).collect()
    }

    /// The view's pixels in reading order, from a picture of its source.
    pub fn pixels(&self, picture: &Picture) -> Vec<Rgb> {
        let rows = Vec::from_iter((0..self.source.height).map(|y| Vec::from_iter(picture.row(y))));
        if (self.ratio, self.start) == (1.0, [0.0; 2]) {
            return rows.concat();
        }
        let across = self.taps(0);
        let pixel = |down: &[(usize, f32); 3], across: &[(usize, f32); 3]| {
            let first = rows[down[0].0][across[0].0];
            let (mut sum, mut is_plain) = ([0.0; 3], true);
            for &(y, height) in down.iter().filter(|tap| tap.1 > 0.0) {
                for &(x, width) in across.iter().filter(|tap| tap.1 > 0.0) {
                    let colour = rows[y][x];
                    is_plain &= colour == first;
                    sum = [0, 1, 2].map(|at| sum[at] + f32::from(colour[at]) * width * height);
                }
            }
            let rounded = |channel: f32| ((channel / COLOUR_STEP).round() * COLOUR_STEP) as u8;
            if is_plain { first } else { sum.map(rounded) }
        };
        let down = self.taps(1);
        down.iter().flat_map(|down| across.iter().map(|across| pixel(down, across))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Rect;

    #[test]
    fn a_zoom_narrows_steadily_and_never_loses_its_target() {
        let far_out: BigInt = BigInt::ONE << 1050;
        let whole = Rect::new(0, 0, (&far_out * 3_u8).into_parts().1, 9_u8);
        let target = Rect::new(far_out, 0, 20_u8, 10_u8);
        let [from, to] = [&whole, &target]
            .map(|region| Viewport::centred_on(region, Scale::fitting(region, 200, 100), 200, 100));
        let mut last = f64::INFINITY;
        for frame in 0..=500 {
            let scaled_view = ScaledView::between(&from, &to, f64::from(frame) / 500.0);
            let area = scaled_view.source.area_of(&target);
            assert!(!area.columns.is_empty() && !area.rows.is_empty(), "{frame}");
            let log2 = cells_log2(scaled_view.source.scale) + scaled_view.ratio.log2();
            assert!(log2 < last && (0.999..2.001).contains(&scaled_view.ratio), "{frame}");
            last = log2;
        }
        assert_eq!(last, cells_log2(to.scale));
    }
}
