//! Patterns made from other patterns.

use lidka::Transform;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::{Coordinate, Count, Region, whole};
use crate::pattern::{Notes, Pattern, library_of};

fn edited(pattern: lidka::Pattern) -> Result<Pattern> {
    Ok(pattern.checked()?.as_edited().into())
}

#[wasm_bindgen]
impl Pattern {
    /// This pattern with every cell of a region in one state: by default 1, and 0 clears.
    pub fn filled(&self, region: Ts<Region>, state: Option<f64>) -> Result<Pattern> {
        let state = whole("a state", state.unwrap_or(1.0))?;
        edited(self.inner.try_filled(&region.to_rust()?.parse()?, state)?)
    }

    /// The cells inside a region, where they were.
    pub fn cropped(&self, region: Ts<Region>) -> Result<Pattern> {
        edited(self.inner.cropped(&region.to_rust()?.parse()?))
    }

    /// This pattern moved `dx` cells right and `dy` down.
    pub fn translated(&self, dx: &Coordinate, dy: &Coordinate) -> Result<Pattern> {
        edited(self.inner.try_translated(&dx.parse()?, &dy.parse()?)?)
    }

    /// This pattern turned or mirrored, with the top-left corner of its box where it was.
    /// `transform` is a name that `lidka edit --transform` takes, such as `rotate_clockwise`.
    pub fn transformed(&self, transform: &str) -> Result<Pattern> {
        let transform = Transform::named(transform).ok_or_else(|| {
            let names = Transform::ALL.map(Transform::name).join(", ");
            JsError::new(&format!("a transform must be one of {names}"))
        })?;
        edited(self.inner.transformed(transform))
    }

    /// The same cells under another rule. `ruleFiles` are the texts of any `.rule` files that it needs.
    #[wasm_bindgen(js_name = withRule)]
    pub fn with_rule(
        &self,
        rule: &str,
        #[wasm_bindgen(js_name = ruleFiles)] rule_files: Option<Vec<String>>,
    ) -> Result<Pattern> {
        Ok(self.inner.with_rule(library_of(&rule_files.unwrap_or_default()).parse(rule)?)?.into())
    }

    /// The pattern in another rule, with each cell in the state that means the same there. The rule
    /// may be `history`, `super` or `standard`, for that form of the pattern's own.
    pub fn converted(
        &self,
        rule: &str,
        #[wasm_bindgen(js_name = ruleFiles)] rule_files: Option<Vec<String>>,
    ) -> Result<Pattern> {
        let library = library_of(&rule_files.unwrap_or_default());
        edited(self.inner.converted(library.parse_conversion(rule, self.inner.rule())?)?)
    }

    /// The same cells, counted as another generation.
    #[wasm_bindgen(js_name = withGeneration)]
    pub fn with_generation(&self, generation: &Count) -> Result<Pattern> {
        Ok(self.inner.with_generation(generation.parse()?).into())
    }

    /// The same cells with another name, author and comments.
    #[wasm_bindgen(js_name = withNotes)]
    pub fn with_notes(&self, notes: Ts<Notes>) -> Result<Pattern> {
        let Notes { name, author, comments } = notes.to_rust()?;
        Ok(self.inner.with_notes(lidka::pattern::Notes { name, author, comments }).into())
    }

    /// The cells of either. Where both have one, the other's state wins.
    pub fn union(&self, other: &Pattern) -> Result<Pattern> {
        Ok(self.inner.union(&other.inner).checked()?.into())
    }

    /// The cells that both have in the same state.
    pub fn intersection(&self, other: &Pattern) -> Pattern {
        self.inner.intersection(&other.inner).into()
    }

    /// The cells that the other does not have in the same state.
    pub fn difference(&self, other: &Pattern) -> Pattern {
        self.inner.difference(&other.inner).into()
    }

    /// The cells that differ.
    #[wasm_bindgen(js_name = symmetricDifference)]
    pub fn symmetric_difference(&self, other: &Pattern) -> Result<Pattern> {
        Ok(self.inner.symmetric_difference(&other.inner).checked()?.into())
    }
}
