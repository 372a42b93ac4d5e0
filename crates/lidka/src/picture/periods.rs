//! An oscillator's cells, each in the colour of its own period.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Palette, Picture, PictureError, PictureOptions, Rgb, Theme, mix};
use crate::pattern::Pattern;

/// The cells of an oscillator that are ever alive, with their periods.
///
/// ```
/// let blinker: lidka::Pattern = "3o!".parse()?;
/// let map = blinker.identify()?.period_map(&blinker)?;
/// map.picture(&Default::default())?.write_svg(Vec::new())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PeriodMap {
    /// A cell's state is its period's place in `counts`, from 1.
    cells: Pattern,
    counts: Vec<(u64, BigUint)>,
}

impl PeriodMap {
    /// `oscillator` supplies the grid and the title.
    pub(crate) fn new(oscillator: &Pattern, by_period: BTreeMap<u64, Pattern>) -> Self {
        let blank =
            Pattern::empty(oscillator.rule().clone()).with_notes(oscillator.notes().clone());
        let mut map = Self { cells: blank.clone(), counts: Vec::new() };
        for (period, cells) in by_period {
            let Some(bounds) = cells.bounds() else { continue };
            map.counts.push((period, cells.population()));
            let state = u8::try_from(map.counts.len()).unwrap_or(u8::MAX);
            map.cells = map.cells.union(&within(&blank.filled(&bounds, state), &cells));
        }
        map
    }

    /// Each period from the shortest, with how many cells have it and their colour.
    pub fn legend(&self, theme: Theme) -> Vec<(u64, BigUint, Rgb)> {
        let palette = self.palette(theme);
        let states = (1..=u8::MAX).chain(std::iter::repeat(u8::MAX));
        let row = |((period, count), state): (&(u64, BigUint), u8)| {
            (*period, count.clone(), palette.state(state))
        };
        self.counts.iter().zip(states).map(row).collect()
    }

    /// Draws all the cells.
    ///
    /// # Errors
    /// As for [`Picture::new`].
    pub fn picture(&self, options: &PictureOptions) -> Result<Picture, PictureError> {
        Ok(self.recoloured(Picture::new(&self.cells, options)?, options.theme))
    }

    /// The cells that are alive in one phase, to be drawn and then [recoloured](Self::recoloured).
    #[cfg(feature = "pictures")]
    pub(super) fn cells_of(&self, phase: &Pattern) -> Pattern {
        // A History rule's trail is no part of the oscillator.
        let Some(cells) = phase.rule().without_history().and(phase.cells()) else {
            return within(&self.cells, phase);
        };
        let live = cells.filter(|&(.., state)| phase.rule().counts_as_alive(state));
        within(&self.cells, &Pattern::from_cells(live.map(|(x, y, _)| (x, y))))
    }

    pub(super) fn recoloured(&self, picture: Picture, theme: Theme) -> Picture {
        Picture { palette: self.palette(theme), ..picture }
    }

    /// The stator is grey and the longest period has the theme's own colour. The rest are spread over a ramp.
    fn palette(&self, theme: Theme) -> Palette {
        let ramp: [Rgb; 4] = match theme {
            Theme::Dark => [[245, 92, 92], [250, 204, 60], [200, 120, 250], [66, 140, 245]],
            Theme::Light => [[214, 48, 48], [232, 160, 0], [150, 70, 210], [40, 110, 230]],
            Theme::Mono => [[175; 3], [140; 3], [105; 3], [70; 3]],
        };
        let stator = if theme == Theme::Mono { [215; 3] } else { [128; 3] };
        let between =
            self.counts.iter().filter(|(period, _)| *period > 1).count().saturating_sub(1);
        let mut place = 0;
        let colours = self.counts.iter().take(u8::MAX.into()).map(|&(period, _)| {
            let along = (place * 3) as f32 / (between.max(ramp.len()) - 1) as f32;
            place += usize::from(period > 1);
            match (period, (along as usize).min(2)) {
                (1, _) => stator,
                _ if place > between => theme.alive(),
                (_, stop) => mix(ramp[stop], ramp[stop + 1], along - stop as f32),
            }
        });
        Palette::of([theme.background()].into_iter().chain(colours).collect())
    }
}

/// The cells of `pattern` at which `mask` has a cell in any state.
fn within(pattern: &Pattern, mask: &Pattern) -> Pattern {
    pattern.difference(&pattern.union(mask).difference(mask))
}
