//! Draws the cells.
//!
//! A character is two dots across and four down, which makes dots about square, and the camera
//! counts in dots. Where a cell is one dot or less, a character is braille. Where it is more, a
//! character is two half blocks, each in its own colour.

use std::collections::HashMap;

use lidka::Pattern;
use lidka::picture::{Area, Palette, Pixel, Raster, Rgb, Theme, Viewport, mix};
use lidka_editor::Editor;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Modifier;

use super::colours::{ACCENT, Colours, MUTED, SELECTION};
use super::outlines::Tints;
use super::{DOTS_ACROSS, DOTS_DOWN};

/// The place within a character of each bit of a braille code.
const BRAILLE_DOTS: [(u32, u32); 8] =
    [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
const BLANK_BRAILLE: u32 = 0x2800;

/// A pattern, and whatever the user holds over it.
pub struct BoardView {
    cells: Raster,
    palette: Palette,
    magnification: u32,
    /// The generation before, whose cells leave a glow that helps the eye follow a running pattern.
    before: Option<Raster>,
    stamp: Option<Raster>,
    /// The selection, or the stamp's frame.
    frame: Area,
    cursor: Area,
    tints: Tints,
    has_grid: bool,
    is_dimmed: bool,
    colours: Colours,
}

#[derive(Clone, Copy)]
struct Dot {
    pixel: Pixel,
    was_live: bool,
    is_stamp: bool,
    is_framed: bool,
    /// The colour of any outline that it is in.
    tint: Option<Rgb>,
    is_cursor: bool,
}

struct Glyph {
    symbol: char,
    foreground: Rgb,
    background: Rgb,
    is_reversed: bool,
}

impl BoardView {
    pub fn of_pattern(pattern: &Pattern, viewport: &Viewport, colours: Colours) -> Self {
        Self {
            cells: Raster::new(pattern, viewport),
            palette: Palette::new(pattern.rule(), Theme::Dark),
            magnification: viewport.scale.magnification(),
            before: None,
            stamp: None,
            frame: Area::default(),
            cursor: Area::default(),
            tints: Tints::default(),
            has_grid: true,
            is_dimmed: false,
            colours,
        }
    }

    pub fn of_editor(editor: &Editor, colours: Colours) -> Self {
        let viewport = editor.camera().viewport();
        let frame = editor.stamp_frame().or(editor.selection().cloned());
        let area = |cells: Option<lidka::Rect>| cells.map(|cells| viewport.area_of(&cells));
        let glows = editor.is_running()
            && editor.pattern().rule().states() == 2
            && viewport.scale.magnification() > 1;
        Self {
            before: editor
                .previous_generation()
                .filter(|_| glows)
                .map(|before| Raster::new(before, &viewport)),
            stamp: editor.stamp_raster(&viewport),
            tints: Tints::of(editor, &viewport),
            frame: area(frame).unwrap_or_default(),
            cursor: area(editor.cursor().map(|cell| cell.rect())).unwrap_or_default(),
            palette: editor.palette(Theme::Dark),
            has_grid: editor.has_grid(),
            ..Self::of_pattern(editor.pattern(), &viewport, colours)
        }
    }

    /// Fades the board, so that a panel stands out.
    pub fn dimmed(self, is_dimmed: bool) -> Self {
        Self { is_dimmed, ..self }
    }

    pub fn render(&self, area: Rect, buffer: &mut Buffer) {
        let mut colours = HashMap::new();
        let fade = if self.is_dimmed { 0.65 } else { 0.0 };
        let convert = |&rgb: &Rgb| self.colours.colour(mix(rgb, self.palette.state(0), fade));
        let mut colour = |rgb| *colours.entry(rgb).or_insert_with_key(convert);
        for position in area.positions() {
            let x = u32::from(position.x - area.x) * DOTS_ACROSS;
            let y = u32::from(position.y - area.y) * DOTS_DOWN;
            let glyph = match self.magnification {
                1 => self.braille(x, y),
                2 => self.half_blocks(x, y),
                _ => self.part_of_large_cell(x, y),
            };
            let cell = buffer[position].set_char(glyph.symbol);
            cell.set_fg(colour(glyph.foreground)).set_bg(colour(glyph.background));
            cell.modifier.set(Modifier::REVERSED, glyph.is_reversed);
        }
    }

    fn dot(&self, x: u32, y: u32) -> Dot {
        let stamped = self.stamp.as_ref().map(|stamp| stamp.get(x, y)).filter(|at| at.is_live());
        Dot {
            pixel: stamped.unwrap_or_else(|| self.cells.get(x, y)),
            was_live: self.before.as_ref().is_some_and(|before| before.get(x, y).is_live()),
            is_stamp: stamped.is_some(),
            is_framed: self.frame.contains(x, y),
            tint: self.tints.get(x, y),
            is_cursor: self.cursor.contains(x, y),
        }
    }

    fn colour(&self, dot: Dot) -> Rgb {
        let own = self.palette.pixel(dot.pixel);
        match dot {
            Dot { is_stamp: true, .. } => mix(own, ACCENT, 0.85),
            Dot { is_framed: true, .. } if self.stamp.is_some() => mix(own, ACCENT, 0.14),
            Dot { is_framed: true, .. } => mix(own, SELECTION, 0.33),
            Dot { tint: Some(tint), pixel: Pixel::Live { .. }, .. } => mix(own, tint, 0.75),
            Dot { tint: Some(tint), .. } => mix(own, tint, 0.25),
            Dot { was_live: true, pixel: Pixel::Dead, .. } => mix(own, SELECTION, 0.2),
            _ => own,
        }
    }

    /// What stands for a dot with no live cell.
    fn blank(&self, dot: Dot) -> char {
        match dot {
            _ if self.colours != Colours::None => ' ',
            Dot { is_framed: true, .. } => ':',
            Dot { tint: Some(_), .. } => '+',
            Dot { pixel: Pixel::Outside, .. } => '░',
            _ => ' ',
        }
    }

    fn part_of_large_cell(&self, x: u32, y: u32) -> Glyph {
        let dot = self.dot(x, y);
        let colour = self.colour(dot);
        let (across, down) = self.cells.within_cell(x, y);
        let is_plain = self.colours == Colours::None;
        let glyph = |symbol, foreground| Glyph::new(symbol, foreground, colour);
        let bracket = [(0, '['), (self.magnification - DOTS_ACROSS, ']')];
        let is_middle = |place: u32, step: u32| place == (self.magnification / 2 - 1) / step * step;
        match (dot.pixel, bracket.into_iter().find(|(at, _)| dot.is_cursor && *at == across)) {
            (Pixel::Live { .. }, Some((_, symbol))) => Glyph {
                is_reversed: true,
                ..Glyph::new(symbol, mix(colour, ACCENT, 0.7), self.palette.state(0))
            },
            (_, Some((_, symbol))) => Glyph::new(symbol, ACCENT, mix(colour, ACCENT, 0.2)),
            (Pixel::Live { .. }, _) if is_plain && dot.is_stamp => glyph('▓', colour),
            (Pixel::Live { state: 2.., .. }, _) if is_plain => glyph('▒', colour),
            (Pixel::Live { .. }, _) => glyph('█', colour),
            (Pixel::Dead, _) if is_middle(across, DOTS_ACROSS) && is_middle(down, DOTS_DOWN) => {
                let dot_of_grid = if self.has_grid { '·' } else { ' ' };
                let symbol =
                    Some(self.blank(dot)).filter(|&blank| blank != ' ').unwrap_or(dot_of_grid);
                glyph(symbol, mix(colour, MUTED, 0.3))
            }
            _ => glyph(self.blank(dot), colour),
        }
    }

    fn half_blocks(&self, x: u32, y: u32) -> Glyph {
        let halves = [y, y + DOTS_DOWN / 2].map(|y| self.dot(x, y));
        let [upper, lower] = halves.map(|dot| match dot.is_cursor {
            true => mix(self.colour(dot), ACCENT, 0.6),
            false => self.colour(dot),
        });
        let is_plain = self.colours == Colours::None;
        let is_lit = halves.map(|dot| dot.pixel.is_live() || dot.is_cursor);
        let glyph = match is_lit {
            [true, true] if is_plain || upper == lower => Glyph::new('█', upper, lower),
            [false, false] if is_plain || upper == lower => {
                Glyph::new(self.blank(halves[0]), upper, lower)
            }
            [false, true] => Glyph::new('▄', lower, upper),
            _ => Glyph::new('▀', upper, lower),
        };
        match halves {
            [Dot { is_cursor: true, .. }, _] if is_plain => Glyph { symbol: '°', ..glyph },
            [_, Dot { is_cursor: true, .. }] if is_plain => Glyph { symbol: 'o', ..glyph },
            _ => glyph,
        }
    }

    fn braille(&self, x: u32, y: u32) -> Glyph {
        let dots = BRAILLE_DOTS.map(|(across, down)| self.dot(x + across, y + down));
        let code = dots.iter().rfold(0, |code, dot| code << 1 | u32::from(dot.pixel.is_live()));
        let is_outside = dots.iter().all(|dot| dot.pixel == Pixel::Outside);
        let ground = Dot {
            pixel: if is_outside { Pixel::Outside } else { Pixel::Dead },
            was_live: false,
            is_stamp: false,
            is_framed: dots.iter().any(|dot| dot.is_framed),
            tint: dots.iter().find_map(|dot| dot.tint),
            is_cursor: dots.iter().any(|dot| dot.is_cursor),
        };
        // A character has one colour. A stamp's dot wins, then the lowest state, then the brightest shade.
        let prominence = |dot: &&Dot| match dot.pixel {
            Pixel::Live { state, shade } => Some((dot.is_stamp, u8::MAX - state, shade)),
            _ => None,
        };
        let foreground = self.colour(*dots.iter().max_by_key(prominence).unwrap_or(&ground));
        let braille = char::from_u32(BLANK_BRAILLE + code).filter(|_| code != 0);
        let glyph =
            Glyph::new(braille.unwrap_or(self.blank(ground)), foreground, self.colour(ground));
        if ground.is_cursor {
            Glyph { foreground: ACCENT, is_reversed: true, ..glyph }
        } else {
            glyph
        }
    }
}

impl Glyph {
    fn new(symbol: char, foreground: Rgb, background: Rgb) -> Self {
        Self { symbol, foreground, background, is_reversed: false }
    }
}
