//! A picture with boxes outlined in the colour of their kind, a label beside each that has room for
//! one, and a key below.

use std::io::{self, Write};

#[cfg(feature = "pictures")]
use super::label::glyph;
use super::svg::{escape, hex, open};
use super::{Area, Picture, PictureError, PictureOptions, Rgb, mix};
use crate::pattern::{Pattern, Rect};

/// The width of a letter, and the height of a line, in pixels.
const LETTER: u32 = 8;
const LINE: u32 = 14;
const LONGEST_TEXT: usize = 48;
/// More labels than this would hide the cells.
const MOST_LABELS: usize = 400;
/// Of the boxes of each kind, only so many are tried for a label.
const MOST_TRIES: usize = 100;
/// Far enough apart to tell on black and, once darkened, on white.
#[rustfmt::skip]
const COLOURS: [Rgb; 12] = [
    [255, 196, 61], [255, 110, 120], [110, 170, 255], [214, 140, 255], [255, 146, 66], [176, 224, 70],
    [255, 140, 208], [90, 214, 240], [224, 190, 150], [160, 150, 255], [240, 240, 130], [190, 200, 215],
];

/// One line of a picture's key, and the boxes that it stands for.
#[derive(Clone, Debug)]
pub(crate) struct Outlines {
    /// What goes beside a box.
    pub label: String,
    /// What goes in the key.
    pub caption: String,
    pub boxes: Vec<Rect>,
}

/// A pattern with its objects outlined and named, from [`Objects::picture`](crate::analysis::Objects::picture).
#[derive(Clone, Debug)]
pub struct LabelledPicture {
    picture: Picture,
    size: [u32; 2],
    /// Each is drawn along the inside of its edge.
    frames: Vec<(Area, Rgb)>,
    texts: Vec<Text>,
}

#[derive(Clone, Debug)]
struct Text {
    words: String,
    area: Area,
    colour: Rgb,
}

impl Text {
    fn new(words: &str, [left, top]: [u32; 2], colour: Rgb) -> Self {
        let mut words: Vec<char> = words.chars().collect();
        if words.len() > LONGEST_TEXT {
            words.splice(LONGEST_TEXT - 3.., ['.'; 3]);
        }
        let area =
            Area { columns: left..left + LETTER * words.len() as u32, rows: top..top + LINE };
        Self { words: words.into_iter().collect(), area, colour }
    }
}

impl LabelledPicture {
    /// `kinds` is given the region that the picture shows. Cells are drawn as squares in every rule.
    pub(crate) fn new(
        pattern: &Pattern,
        options: &PictureOptions,
        kinds: impl FnOnce(&Rect) -> Vec<Outlines>,
    ) -> Result<Self, PictureError> {
        let mut picture = Picture::through(pattern, options.viewport(pattern)?, options.theme);
        picture.has_grid_lines &= !options.hide_grid;
        let kinds = kinds(&picture.viewport.region());
        let is_light = picture.palette.state(0)[1] > 128;
        let colours =
            COLOURS.map(|colour| if is_light { mix(colour, [0; 3], 0.4) } else { colour });
        let kinds = Vec::from_iter(kinds.iter().zip(colours.into_iter().cycle()));
        let size = [picture.viewport.width, picture.viewport.height];
        let mut labelled = Self { picture, size, frames: Vec::new(), texts: Vec::new() };
        let frames = Vec::from_iter(kinds.iter().map(|(kind, _)| labelled.frames_of(&kind.boxes)));
        for (areas, &(_, colour)) in frames.iter().zip(&kinds) {
            labelled.frames.extend(areas.iter().map(|area| (area.clone(), colour)));
        }
        // Every kind gets its first label before any gets a second.
        for turn in 0..MOST_TRIES {
            for (areas, (kind, colour)) in frames.iter().zip(&kinds).rev() {
                if let Some(area) = areas.get(turn * areas.len().div_ceil(MOST_TRIES)) {
                    labelled.add_label(&kind.label, area, *colour);
                }
            }
        }
        labelled.add_key(&kinds);
        Ok(labelled)
    }

    /// The width and the height in pixels, with the key.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Frames that stand a little clear of the cells.
    fn frames_of(&self, boxes: &[Rect]) -> Vec<Area> {
        let widen = |side: std::ops::Range<u32>, limit: u32| {
            side.start.saturating_sub(3)..limit.min(side.end + 3)
        };
        let areas = boxes.iter().map(|cells| self.picture.viewport.area_of(cells));
        areas
            .map(|area| Area {
                columns: widen(area.columns, self.size[0]),
                rows: widen(area.rows, self.size[1]),
            })
            .collect()
    }

    /// Puts a label above a frame, or else below it, where it would cover no other label or frame.
    fn add_label(&mut self, label: &str, frame: &Area, colour: Rgb) {
        let length = Text::new(label, [0, 0], colour).area.columns.end;
        let Some(rightmost) = self.size[0].checked_sub(length) else { return };
        let tops = [frame.rows.start.checked_sub(LINE), Some(frame.rows.end)].into_iter().flatten();
        let mut places =
            tops.map(|top| Text::new(label, [frame.columns.start.min(rightmost), top], colour));
        let is_free = |text: &Text| {
            let taken = self.texts.iter().map(|other| &other.area);
            let mut taken = taken.chain(self.frames.iter().map(|(area, _)| area));
            text.area.rows.end <= self.size[1] && !taken.any(|area| overlap(area, &text.area))
        };
        if self.texts.len() < MOST_LABELS {
            self.texts.extend(places.find(is_free));
        }
    }

    fn add_key(&mut self, kinds: &[(&Outlines, Rgb)]) {
        let length = |(kind, colour): &(&Outlines, Rgb)| {
            Text::new(&kind.caption, [0, 0], *colour).area.columns.end
        };
        let column = kinds.iter().map(length).max().unwrap_or(0) + 2 * LINE;
        self.size[0] = self.size[0].max(column + LETTER);
        let rows = (kinds.len() as u32).div_ceil((self.size[0] - LETTER) / column);
        for (index, &(kind, colour)) in (0..).zip(kinds) {
            let (left, top) =
                (LETTER + index / rows * column, self.size[1] + LETTER + index % rows * LINE);
            self.frames.push((Area { columns: left..left + 10, rows: top + 2..top + 12 }, colour));
            self.texts.push(Text::new(&kind.caption, [left + LINE + 2, top], colour));
        }
        self.size[1] += rows * LINE + 2 * LETTER;
    }

    /// Writes the picture as an SVG.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_svg(&self, mut writer: impl Write) -> io::Result<()> {
        open(&mut writer, self.size[0], self.size[1], self.picture.title.as_deref())?;
        let background = hex(self.picture.palette.state(0));
        writeln!(writer, r#"<rect width="100%" height="100%" fill="{background}"/>"#)?;
        self.picture.write_svg(&mut writer)?;
        writeln!(writer, r#"<g fill="none" transform="translate(.5 .5)">"#)?;
        for (Area { columns, rows }, colour) in &self.frames {
            let (x, y, stroke) = (columns.start, rows.start, hex(*colour));
            let [width, height] = [columns, rows].map(|side| side.len().saturating_sub(1));
            writeln!(
                writer,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" stroke="{stroke}"/>"#
            )?;
        }
        writeln!(writer, r#"</g><g font-family="monospace" font-size="12">"#)?;
        for Text { words, area, colour } in &self.texts {
            let (x, y, fill) = (area.columns.start, area.rows.end - 3, hex(*colour));
            writeln!(writer, r#"<text x="{x}" y="{y}" fill="{fill}">{}</text>"#, escape(words))?;
        }
        writeln!(writer, "</g>\n</svg>")
    }

    /// Writes the picture as a PNG.
    ///
    /// # Errors
    /// If the writer fails.
    #[cfg(feature = "pictures")]
    pub fn write_png(&self, writer: impl Write) -> io::Result<()> {
        let (viewport, background) = (&self.picture.viewport, self.picture.palette.state(0));
        super::png::write(writer, self.size, |y| {
            let mut row = Vec::from_iter(
                (y < viewport.height).then(|| self.picture.row(y)).into_iter().flatten(),
            );
            row.resize(self.size[0] as usize, background);
            for (Area { columns, rows }, colour) in
                self.frames.iter().filter(|(area, _)| area.rows.contains(&y))
            {
                let is_edge = y == rows.start || y + 1 == rows.end;
                let step = if is_edge { 1 } else { columns.len().max(2) - 1 };
                columns.clone().step_by(step).for_each(|x| row[x as usize] = *colour);
            }
            for Text { words, area, colour } in
                self.texts.iter().filter(|text| text.area.rows.contains(&y))
            {
                let line = (y - area.rows.start).wrapping_sub((LINE - LETTER) / 2) as usize;
                let dots =
                    words.chars().map(|letter| glyph(letter).get(line).copied().unwrap_or(0));
                let dots = dots.flat_map(|dots| (0..LETTER).map(move |x| dots >> x & 1 == 1));
                let pixels = row[area.columns.start as usize..].iter_mut();
                pixels
                    .zip(dots)
                    .for_each(|(pixel, is_set)| *pixel = if is_set { *colour } else { background });
            }
            row
        })
    }
}

fn overlap(a: &Area, b: &Area) -> bool {
    [(&a.columns, &b.columns), (&a.rows, &b.rows)]
        .iter()
        .all(|(a, b)| a.start < b.end && b.start < a.end)
}
