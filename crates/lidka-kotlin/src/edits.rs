//! Patterns made from other patterns.

use lidka::Rect;

use crate::error::Result;
use crate::numbers::{Bounds, Exact, unsigned};
use crate::pattern::{Notes, Pattern, library};

type Transform = lidka::Transform;

/// One of the eight symmetries of a square.
#[uniffi::remote(Enum)]
pub enum Transform {
    Identity,
    RotateClockwise,
    RotateHalf,
    RotateAnticlockwise,
    /// Swaps left with right.
    FlipHorizontal,
    /// Swaps top with bottom.
    FlipVertical,
    /// Mirrors in the diagonal from the top left.
    Transpose,
    /// Mirrors in the diagonal from the top right.
    AntiTranspose,
}

fn edited(pattern: lidka::Pattern) -> Result<Pattern> {
    Ok(pattern.checked()?.as_edited().into())
}

#[uniffi::export]
impl Pattern {
    /// This pattern with one cell changed.
    pub fn with_cell(&self, x: Exact, y: Exact, state: i32) -> Result<Self> {
        let cell = Rect::new(x.coordinate()?, y.coordinate()?, 1_u8, 1_u8);
        edited(self.inner.try_filled(&cell, unsigned("a state", state)?)?)
    }

    /// This pattern with every cell of a region in one state. 0 clears it.
    #[uniffi::method(default(state = 1))]
    pub fn filled(&self, region: Bounds, state: i32) -> Result<Self> {
        edited(self.inner.try_filled(&region.rect()?, unsigned("a state", state)?)?)
    }

    /// The cells inside a region, where they were.
    pub fn cropped(&self, region: Bounds) -> Result<Self> {
        edited(self.inner.cropped(&region.rect()?))
    }

    /// This pattern moved `dx` cells right and `dy` down.
    pub fn translated(&self, dx: Exact, dy: Exact) -> Result<Self> {
        edited(self.inner.try_translated(&dx.coordinate()?, &dy.coordinate()?)?)
    }

    /// This pattern turned or mirrored, with the top-left corner of its box where it was.
    pub fn transformed(&self, transform: Transform) -> Result<Self> {
        edited(self.inner.transformed(transform))
    }

    /// The same cells under another rule. `rules` are folders of `.rule` files.
    #[uniffi::method(default(rules = []))]
    pub fn with_rule(&self, rule: &str, rules: Vec<String>) -> Result<Self> {
        Ok(self.inner.with_rule(library(rules).parse(rule)?)?.into())
    }

    /// The pattern in another rule, with each cell in the state that means the same there. The rule
    /// may be `history`, `super` or `standard`, for that form of the pattern's own.
    #[uniffi::method(default(rules = []))]
    pub fn converted(&self, rule: &str, rules: Vec<String>) -> Result<Self> {
        edited(self.inner.converted(library(rules).parse_conversion(rule, self.inner.rule())?)?)
    }

    /// The same cells, counted as another generation.
    pub fn with_generation(&self, generation: Exact) -> Result<Self> {
        Ok(self.inner.with_generation(generation.count()?).into())
    }

    /// The same cells with another name, author and comments.
    pub fn with_notes(&self, notes: Notes) -> Self {
        let Notes { name, author, comments } = notes;
        self.inner.with_notes(lidka::pattern::Notes { name, author, comments }).into()
    }

    /// The cells of either. Where both have one, the other's state wins.
    pub fn union(&self, other: &Pattern) -> Result<Self> {
        Ok(self.inner.union(&other.inner).checked()?.into())
    }

    /// The cells that both have in the same state.
    pub fn intersection(&self, other: &Pattern) -> Self {
        self.inner.intersection(&other.inner).into()
    }

    /// The cells that the other does not have in the same state.
    pub fn difference(&self, other: &Pattern) -> Self {
        self.inner.difference(&other.inner).into()
    }

    /// The cells that differ.
    pub fn symmetric_difference(&self, other: &Pattern) -> Result<Self> {
        Ok(self.inner.symmetric_difference(&other.inner).checked()?.into())
    }
}
