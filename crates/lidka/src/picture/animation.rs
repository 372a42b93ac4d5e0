//! Animated GIFs, written a frame at a time.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use super::{Picture, Rgb, Viewport};

/// NeuQuant's own middle setting. It is used only for a frame of more than 256 colours.
const QUANTISER_SPEED: i32 = 10;
/// In hundredths of a second. Browsers slow any shorter delay to ten.
const SHORTEST_DELAY: u16 = 2;

/// A GIF that loops for ever. Each frame after the first holds only the pixels that changed.
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    size: (u16, u16),
    delay: u16,
    /// What the frames so far leave on the screen.
    shown: Vec<[u8; 4]>,
}

impl<W: Write> Animation<W> {
    /// Starts an animation with its first frame. Each frame shows for `delay`, to the nearest
    /// hundredth of a second and for two at least.
    ///
    /// # Errors
    /// If the writer fails, or the picture is too large for a GIF or for memory.
    pub fn new(writer: W, first: &Picture, delay: Duration) -> io::Result<Self> {
        let mut animation = Self::blank(writer, &first.viewport, delay)?;
        animation.add(first)?;
        Ok(animation)
    }

    /// The same with no frame yet.
    pub(super) fn blank(writer: W, viewport: &Viewport, delay: Duration) -> io::Result<Self> {
        let size = size_of(viewport)?;
        let mut encoder =
            gif::Encoder::new(writer, size.0, size.1, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, delay: hundredths(delay), shown: transparent_pixels(size)? })
    }

    /// Sets how long the next frames show.
    pub(super) fn set_delay(&mut self, delay: Duration) {
        self.delay = hundredths(delay);
    }

    /// Adds a frame.
    ///
    /// # Errors
    /// If the writer fails, or the picture's size is not the first frame's.
    pub fn add(&mut self, picture: &Picture) -> io::Result<()> {
        if size_of(&picture.viewport)? != self.size {
            return Err(io::Error::other("every frame of an animation must have the same size"));
        }
        self.add_pixels((0..picture.viewport.height).flat_map(|y| picture.row(y)))
    }

    /// Adds a frame from its pixels in reading order.
    pub(super) fn add_pixels(&mut self, pixels: impl IntoIterator<Item = Rgb>) -> io::Result<()> {
        let ((width, height), pixels) = (self.size, pixels.into_iter());
        let mut changes = transparent_pixels(self.size)?;
        for (([red, green, blue], shown), change) in pixels.zip(&mut self.shown).zip(&mut changes) {
            let pixel = [red, green, blue, u8::MAX];
            if pixel != *shown {
                (*shown, *change) = (pixel, pixel);
            }
        }
        let mut frame =
            gif::Frame::from_rgba_speed(width, height, changes.as_flattened_mut(), QUANTISER_SPEED);
        frame.delay = self.delay;
        frame.dispose = gif::DisposalMethod::Keep;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Ends the file and hands back the writer.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

impl<W: Write> fmt::Debug for Animation<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Animation").field("size", &self.size).finish_non_exhaustive()
    }
}

fn hundredths(delay: Duration) -> u16 {
    ((delay.as_secs_f64() * 100.0).round() as u16).max(SHORTEST_DELAY)
}

fn transparent_pixels((width, height): (u16, u16)) -> io::Result<Vec<[u8; 4]>> {
    let count = usize::from(width) * usize::from(height);
    let mut pixels = Vec::new();
    pixels.try_reserve_exact(count)?;
    pixels.resize(count, [0; 4]);
    Ok(pixels)
}

fn size_of(viewport: &Viewport) -> io::Result<(u16, u16)> {
    let side = |pixels| u16::try_from(pixels).map_err(|_| io::Error::other("too large for a GIF"));
    Ok((side(viewport.width)?, side(viewport.height)?))
}
