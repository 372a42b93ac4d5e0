//! The game's own colours, and how many the terminal can show.

use std::env;

use anstyle::RgbColor;
use lidka::picture::Rgb;
use ratatui::style::{Color, Style};

pub const PANEL: Rgb = [30, 36, 50];
pub const BAR: Rgb = [44, 52, 70];
pub const TEXT: Rgb = [228, 233, 242];
pub const MUTED: Rgb = [152, 156, 168];
pub const ALIVE: Rgb = [94, 234, 190];
/// The cursor, the stamp, and keys.
pub const ACCENT: Rgb = [255, 200, 87];
pub const SELECTION: Rgb = [90, 124, 255];
pub const ALARM: Rgb = [255, 128, 128];

#[derive(Clone, Copy, PartialEq)]
pub enum Colours {
    /// Shapes alone must tell things apart.
    None,
    Indexed,
    True,
}

impl Colours {
    pub fn from_environment() -> Self {
        if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            Self::None
        } else if env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit")
        {
            Self::True
        } else {
            Self::Indexed
        }
    }

    pub fn colour(self, [red, green, blue]: Rgb) -> Color {
        match self {
            Self::None => Color::Reset,
            Self::Indexed => {
                Color::Indexed(anstyle_lossy::rgb_to_xterm(RgbColor(red, green, blue)).0)
            }
            Self::True => Color::Rgb(red, green, blue),
        }
    }

    pub fn text(self, colour: Rgb) -> Style {
        Style::new().fg(self.colour(colour))
    }

    pub fn fill(self, colour: Rgb) -> Style {
        self.text(TEXT).bg(self.colour(colour))
    }

    pub fn key(self) -> Style {
        self.text(ACCENT).bold()
    }

    /// Dark text on a bright background.
    pub fn highlight(self, colour: Rgb) -> Style {
        self.text(colour).bg(self.colour(PANEL)).reversed().bold()
    }
}
