//! A script's colours. LifeViewer also shades cells by age and leaves trails; here a theme is a
//! ground and a live colour.

use crate::picture::label::text_colour;
use crate::picture::{Palette, Rgb, Theme, mix};
use crate::rule::Rule;

const BLACK: Rgb = [0, 0, 0];
const WHITE: Rgb = [255, 255, 255];

/// The name, the ground and the live colour of each theme, in the order of their numbers.
const THEMES: [(&str, Rgb, Rgb); 20] = [
    ("Mono", BLACK, WHITE),
    ("Blues", BLACK, [110, 240, 255]),
    ("Fire", BLACK, [255, 180, 20]),
    ("Poison", [0, 14, 0], [130, 255, 230]),
    ("Yellow", [0, 32, 128], [255, 255, 70]),
    ("Gray", BLACK, [205, 205, 205]),
    ("Inverse", WHITE, BLACK),
    ("Day", WHITE, [0, 0, 170]),
    ("Occupied", BLACK, [240, 240, 240]),
    ("Red", [26, 0, 0], [240, 240, 240]),
    ("LifeHistory", BLACK, [0, 245, 0]),
    ("Generations", BLACK, [255, 255, 70]),
    ("Golly", [48, 48, 48], WHITE),
    ("MCell", BLACK, [255, 255, 0]),
    ("Catagolue", [192, 255, 238], BLACK),
    ("Caterer", [54, 57, 62], WHITE),
    ("Life32", WHITE, [0, 0, 128]),
    ("Margolus", BLACK, [255, 255, 70]),
    ("PCA", BLACK, [205, 205, 205]),
    ("Book", WHITE, BLACK),
];

/// One of LifeViewer's themes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Preset {
    ground: Rgb,
    alive: Rgb,
}

impl Preset {
    /// By its name or its number.
    pub fn named(word: &str) -> Option<Self> {
        let by_name = || THEMES.iter().position(|(name, ..)| name.eq_ignore_ascii_case(word));
        let &(_, ground, alive) = THEMES.get(word.parse().ok().or_else(by_name)?)?;
        Some(Self { ground, alive })
    }
}

/// What `COLOR` sets for the whole of a script.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Colours {
    /// From state 0, as far as any is given.
    pub states: Vec<Option<Rgb>>,
    pub message: Option<Rgb>,
    /// Whether any colour was chosen, a label's included. If so, it was chosen against black.
    pub are_chosen: bool,
}

/// The colours and the grid at one time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Look {
    pub(super) preset: Option<Preset>,
    pub(super) colours: Colours,
    /// Whether large cells have lines between them.
    pub has_grid: bool,
}

impl Look {
    /// The colours of a rule's states. Where the script says nothing, they are those of `theme`.
    pub fn palette(&self, rule: &Rule, theme: Theme) -> Palette {
        let usual = Palette::new(rule, if self.colours.are_chosen { Theme::Dark } else { theme });
        let preset = self.preset.filter(|_| rule.colours().is_empty());
        let colour = |state: u8| {
            let chosen = self.colours.states.get(usize::from(state)).copied().flatten();
            chosen.unwrap_or_else(|| match (preset, state) {
                (None, _) => usual.state(state),
                (Some(Preset { ground, .. }), 0) => ground,
                (Some(Preset { alive, .. }), 1) => alive,
                (Some(Preset { ground, alive }), _) => {
                    mix(alive, ground, 0.3 + 0.5 * f32::from(state) / f32::from(rule.states()))
                }
            })
        };
        Palette::of((0..=u8::MAX).take(rule.states().into()).map(colour).collect())
    }

    /// The colour of the message on a ground.
    pub fn message_colour(&self, ground: Rgb) -> Rgb {
        self.colours.message.unwrap_or(text_colour(ground))
    }
}

/// A colour by its name in CSS.
pub(super) fn named_colour(name: &str) -> Option<Rgb> {
    csscolorparser::NAMED_COLORS.entries().find(|(known, _)| **known == name).map(|(_, &rgb)| rgb)
}
