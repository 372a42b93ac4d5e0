//! The colours of states and of the space between them.

use super::raster::Pixel;
use crate::rule::Rule;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A choice of colours. A rule that has colours of its own keeps them, except in [`Theme::Mono`].
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Theme {
    /// Bright cells on a dark background.
    #[default]
    Dark,
    /// Deep colours on white.
    Light,
    /// Black and greys on white, for print.
    Mono,
}

impl Theme {
    /// Every theme.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub(super) fn background(self) -> Rgb {
        match self {
            Self::Dark => [15, 19, 28],
            Self::Light | Self::Mono => [255, 255, 255],
        }
    }

    /// The colour of state 1.
    pub(super) fn alive(self) -> Rgb {
        match self {
            Self::Dark => [94, 234, 190],
            Self::Light => [11, 110, 100],
            Self::Mono => [0, 0, 0],
        }
    }

    /// The colours that the states from 2 up pass through, fading as cells of Generations do.
    fn fading(self) -> [Rgb; 3] {
        match self {
            Self::Dark => [[66, 140, 245], [150, 84, 226], [140, 48, 104]],
            Self::Light => [[66, 140, 235], [176, 130, 236], [246, 182, 208]],
            Self::Mono => [[120; 3], [165; 3], [210; 3]],
        }
    }
}

/// The least share of its state's colour that a live pixel gets, so that a lone cell still shows.
const FAINTEST: f32 = 0.4;

/// The colours of one rule in one theme.
#[derive(Clone, Debug)]
pub struct Palette {
    states: Vec<Rgb>,
}

impl Palette {
    /// Chooses a colour for each of the rule's states.
    pub fn new(rule: &Rule, theme: Theme) -> Self {
        let own = if theme == Theme::Mono { &[] } else { rule.colours() };
        // A rule's own colours were chosen against Golly's dark background, and often include white.
        let theme = if own.is_empty() { theme } else { Theme::Dark };
        let [first, middle, last] = theme.fading();
        let themed = |state: u16| match state {
            0 => theme.background(),
            1 => theme.alive(),
            _ => match 2.0 * f32::from(state - 2) / f32::from(rule.states().max(4) - 3) {
                along @ ..1.0 => mix(first, middle, along),
                along => mix(middle, last, along - 1.0),
            },
        };
        let colour =
            |state| own.get(usize::from(state)).copied().flatten().unwrap_or(themed(state));
        Self { states: (0..rule.states()).map(colour).collect() }
    }

    /// The colour of each state, from 0.
    pub(super) fn of(states: Vec<Rgb>) -> Self {
        Self { states }
    }

    /// The colour of a cell. A state that the rule lacks is drawn as its last.
    pub fn state(&self, state: u8) -> Rgb {
        self.states[usize::from(state).min(self.states.len() - 1)]
    }

    /// The colour of a pixel.
    pub fn pixel(&self, pixel: Pixel) -> Rgb {
        match pixel {
            Pixel::Outside => mix(self.state(0), [128; 3], 0.22),
            Pixel::Dead => self.state(0),
            Pixel::Live { state, shade } => {
                let share = f32::from(shade) / f32::from(Pixel::FULL_SHADE);
                mix(self.state(0), self.state(state), FAINTEST + (1.0 - FAINTEST) * share)
            }
        }
    }

    /// The colour of the lines between large cells.
    pub fn grid_line(&self) -> Rgb {
        mix(self.state(0), [128; 3], 0.14)
    }
}

/// The colour that lies `share` of the way from one colour to another.
pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|channel| {
        let (from, to) = (f32::from(from[channel]), f32::from(to[channel]));
        (from + (to - from) * share + 0.5) as u8
    })
}
