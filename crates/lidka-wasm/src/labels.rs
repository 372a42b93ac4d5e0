//! A script's labels and its message, for a page to show as text over the board.

use lidka::picture::Rgb;
use serde::Serialize;
use tsify::Tsify;

use crate::frame::css;

/// Plain text at a place in the window. Lengths are in pixels.
#[derive(Debug, Serialize, Tsify)]
pub struct Label {
    text: String,
    /// The first line's middle is at this height.
    position: [f64; 2],
    size: f64,
    colour: String,
    opacity: f64,
    /// In degrees clockwise.
    angle: f64,
    #[tsify(type = r#""left" | "center" | "right""#)]
    alignment: &'static str,
    /// The colour of the letters' edge, if they have one.
    shadow: Option<String>,
}

impl Label {
    pub fn new(label: lidka::picture::Label, ground: Rgb) -> Self {
        Self {
            colour: css(label.colour_on(ground)),
            shadow: label.has_shadow.then(|| css(label.shadow_on(ground))),
            text: label.text,
            position: label.position,
            size: label.size,
            opacity: label.opacity,
            angle: label.angle,
            alignment: label.alignment.into(),
        }
    }
}

/// Plain text to show with the pattern.
#[derive(Debug, Serialize, Tsify)]
pub struct Message {
    text: String,
    colour: String,
}

impl From<(String, Rgb)> for Message {
    fn from((text, colour): (String, Rgb)) -> Self {
        Self { text, colour: css(colour) }
    }
}
