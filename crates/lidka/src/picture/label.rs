//! Text over a picture: as `<text>` in an SVG, and otherwise in a font of 8x8 dots.

use std::io::{self, Write};

use super::Rgb;
#[cfg(feature = "pictures")]
use super::mix;
use super::svg::{escape, hex};

/// A caption's letters are this high, and 8 pixels wide as dots.
const CAPTION_SIZE: f64 = 16.0;

/// Which part of each line lies at a label's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Alignment {
    /// Its start.
    Left,
    /// Its middle.
    #[strum(serialize = "center")]
    Centre,
    /// Its end.
    Right,
}

impl Alignment {
    /// The share of a line that lies before the position.
    pub fn share(self) -> f64 {
        match self {
            Self::Left => 0.0,
            Self::Centre => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// Text at a place in a window.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Plain text, with no control character but the line feed.
    pub text: String,
    /// In pixels from the top-left corner. The first line's middle is at this height.
    pub position: [f64; 2],
    /// The height of a line in pixels.
    pub size: f64,
    /// See [`Label::colour_on`].
    pub colour: Option<Rgb>,
    /// From 0 to 1.
    pub opacity: f64,
    /// In degrees clockwise, about the position.
    pub angle: f64,
    /// How the lines lie about the position.
    pub alignment: Alignment,
    /// Whether the letters have an [edge](Label::shadow_on), to stand out from the cells.
    pub has_shadow: bool,
}

impl Label {
    /// A text at the foot of a window, broken into lines that fit it.
    pub(super) fn caption(text: &str, colour: Option<Rgb>, [width, height]: [u32; 2]) -> Self {
        let longest = (width as usize / 9).max(1);
        let mut lines: Vec<String> = Vec::new();
        for paragraph in text.lines() {
            let first = lines.len();
            for word in paragraph.split(' ') {
                match lines[first..].last_mut() {
                    Some(line) if line.chars().count() + word.chars().count() < longest => {
                        line.extend([" ", word]);
                    }
                    _ => lines.push(word.into()),
                }
            }
        }
        Self {
            text: lines.join("\n"),
            position: [
                f64::from(width) / 2.0,
                f64::from(height) - CAPTION_SIZE * lines.len() as f64,
            ],
            size: CAPTION_SIZE,
            colour,
            opacity: 1.0,
            angle: 0.0,
            alignment: Alignment::Centre,
            has_shadow: true,
        }
    }

    /// Its own colour, or else one that stands out from a ground.
    pub fn colour_on(&self, ground: Rgb) -> Rgb {
        self.colour.unwrap_or(text_colour(ground))
    }

    /// The colour of the letters' edge: the ground's, unless they are too pale to show against it.
    pub fn shadow_on(&self, ground: Rgb) -> Rgb {
        if is_pale(ground) && is_pale(self.colour_on(ground)) { [0; 3] } else { ground }
    }

    pub(super) fn write_svg(&self, ground: Rgb, writer: &mut impl Write) -> io::Result<()> {
        let Self { position: [x, y], size, opacity, angle, .. } = self;
        let anchor = match self.alignment {
            Alignment::Left => "start",
            Alignment::Centre => "middle",
            Alignment::Right => "end",
        };
        let (fill, shadow) = (hex(self.colour_on(ground)), hex(self.shadow_on(ground)));
        let edge = if self.has_shadow { size / 6.0 } else { 0.0 };
        writeln!(
            writer,
            r#"<g transform="translate({x:.1} {y:.1}) rotate({angle})" font-family="sans-serif" font-size="{size:.1}" text-anchor="{anchor}" fill="{fill}" opacity="{opacity:.2}" stroke="{shadow}" stroke-width="{edge:.1}" paint-order="stroke">"#
        )?;
        for (index, line) in (0..).zip(self.text.lines()) {
            let baseline = size * (f64::from(index) + 0.35);
            writeln!(writer, r#"<text y="{baseline:.1}">{}</text>"#, escape(line))?;
        }
        writeln!(writer, "</g>")
    }

    #[cfg(feature = "pictures")]
    fn draw_row(&self, ground: Rgb, y: u32, row: &mut [Rgb]) {
        // Whole pixels to a dot keep the letters even, and about as wide as a sans-serif's.
        let dot = [self.size / 15.0, self.size / 10.0].map(|side| side.round().max(1.0));
        let line_height = self.size.round().max(9.0 * dot[1]);
        let (sine, cosine) = self.angle.to_radians().sin_cos();
        let down = f64::from(y) + 0.5 - self.position[1].round();
        let height = line_height * self.text.lines().count() as f64;
        let width = 8.0 * dot[0] * self.text.len() as f64;
        if down.abs() > height + width * sine.abs() {
            return;
        }
        let lines = Vec::from_iter(self.text.lines().map(|line| Vec::from_iter(line.chars())));
        let is_ink = |across: f64, down: f64| {
            let below_top = down * cosine - across * sine + 4.0 * dot[1];
            let line = lines.get(index(below_top / line_height)?)?;
            let before = 8.0 * line.len() as f64 * self.alignment.share();
            let column = index((across * cosine + down * sine) / dot[0] + before)?;
            let dots =
                *glyph(*line.get(column / 8)?).get(index(below_top % line_height / dot[1])?)?;
            (dots >> (column % 8) & 1 == 1).then_some(())
        };
        let (colour, shadow) = (self.colour_on(ground), self.shadow_on(ground));
        for (x, pixel) in (0..).zip(row) {
            let across = f64::from(x) + 0.5 - self.position[0].round();
            let mut beside = [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0)].into_iter();
            if across.abs() > width + height {
                continue;
            }
            if is_ink(across, down).is_some() {
                *pixel = mix(*pixel, colour, self.opacity as f32);
            } else if self.has_shadow
                && beside.any(|(dx, dy)| is_ink(across + dx, down + dy).is_some())
            {
                *pixel = mix(*pixel, shadow, self.opacity as f32);
            }
        }
    }
}

/// A colour that stands out from a ground.
pub(super) fn text_colour(ground: Rgb) -> Rgb {
    if is_pale(ground) { [20, 24, 32] } else { [240, 248, 255] }
}

fn is_pale([_, green, _]: Rgb) -> bool {
    green > 170
}

/// Draws some labels on row `y` of a picture.
#[cfg(feature = "pictures")]
pub(super) fn draw_row(labels: &[Label], ground: Rgb, y: u32, row: &mut [Rgb]) {
    labels.iter().for_each(|label| label.draw_row(ground, y, row));
}

#[cfg(feature = "pictures")]
fn index(place: f64) -> Option<usize> {
    (place >= 0.0).then_some(place as usize)
}

/// Eight rows, each with its leftmost dot in the lowest bit.
#[cfg(feature = "pictures")]
pub(super) fn glyph(letter: char) -> [u8; 8] {
    use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};
    match letter as usize {
        code @ ..0x80 => BASIC_LEGACY[code],
        code @ 0xa0..0x100 => LATIN_LEGACY[code - 0xa0],
        _ => BASIC_LEGACY[usize::from(b'?')],
    }
}
