//! Patterns made from other patterns.

use lidka::pattern::Notes;
use pyo3::prelude::*;

use crate::error::Result;
use crate::keywords::transform_named;
use crate::numbers::{Coordinate, Count, Region};
use crate::pattern::Pattern;
use crate::reading::{self, Folders, RuleText, parse_rule};

#[pymethods]
impl Pattern {
    /// The pattern with one cell in another state.
    #[pyo3(signature = (x, y, state=None))]
    fn with_cell(
        &self,
        py: Python<'_>,
        x: Coordinate,
        y: Coordinate,
        state: Option<Count>,
    ) -> Result<Self> {
        let state = state_or_alive(state)?;
        self.edited(py, |pattern| pattern.with_cell(x.0, y.0, state))
    }

    /// The pattern with every cell of (x, y, width, height) in one state: by default 1, and 0 clears.
    #[pyo3(signature = (region, state=None))]
    fn filled(&self, py: Python<'_>, region: Region, state: Option<Count>) -> Result<Self> {
        let state = state_or_alive(state)?;
        self.edited(py, |pattern| pattern.filled(&region.0, state))
    }

    /// The cells inside (x, y, width, height), where they were.
    fn cropped(&self, py: Python<'_>, region: Region) -> Result<Self> {
        self.edited(py, |pattern| pattern.cropped(&region.0))
    }

    /// The pattern moved `dx` cells right and `dy` down.
    fn translated(&self, py: Python<'_>, dx: Coordinate, dy: Coordinate) -> Result<Self> {
        self.edited(py, |pattern| pattern.translated(dx.0, dy.0))
    }

    /// The pattern turned or mirrored, with the top-left corner of its box where it was.
    ///
    /// `transform` is "rotate_clockwise", "rotate_half", "rotate_anticlockwise", "flip_horizontal",
    /// "flip_vertical", "transpose", "anti_transpose" or "identity", or lifelib's name for one.
    fn transformed(&self, py: Python<'_>, transform: &str) -> Result<Self> {
        let transform = transform_named(transform)?;
        self.edited(py, |pattern| pattern.transformed(transform))
    }

    /// The same cells, in the same places, under another rule.
    #[pyo3(signature = (rule, *, rules=None))]
    fn with_rule(&self, py: Python<'_>, rule: RuleText, rules: Option<Folders>) -> Result<Self> {
        Ok(Self(self.0.with_rule(parse_rule(py, Some(rule), rules)?)?))
    }

    /// The pattern in another rule, with each cell in the state that means the same there.
    ///
    /// `rule` may be "history", "super" or "standard", for that form of the pattern's own. A rule with
    /// fewer states gets just the live cells. The grid stays, unless `rule` has one.
    #[pyo3(signature = (rule, *, rules=None))]
    fn converted(&self, py: Python<'_>, rule: RuleText, rules: Option<Folders>) -> Result<Self> {
        let rule = reading::parse_conversion(py, &rule, rules, self.0.rule())?;
        Ok(Self(py.detach(|| self.0.converted(rule))?.as_edited()))
    }

    /// The same cells, counted as another generation.
    fn with_generation(&self, generation: Count) -> Self {
        Self(self.0.with_generation(generation.0))
    }

    /// The same cells with other notes, such as Notes(name="Mine").
    fn with_notes(&self, notes: (Option<String>, Option<String>, Vec<String>)) -> Self {
        let (name, author, comments) = notes;
        Self(self.0.with_notes(Notes { name, author, comments }))
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, lidka::Pattern::union)
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, lidka::Pattern::intersection)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, lidka::Pattern::difference)
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, lidka::Pattern::symmetric_difference)
    }
}

impl Pattern {
    /// Every pattern that Python holds suits its rule, so a mistake is reported where it is made.
    pub fn edited(
        &self,
        py: Python<'_>,
        edit: impl FnOnce(&lidka::Pattern) -> lidka::Pattern + Send,
    ) -> Result<Self> {
        Ok(Self(py.detach(|| edit(&self.0).checked())?.as_edited()))
    }

    pub fn combined(
        &self,
        py: Python<'_>,
        other: &Self,
        operation: fn(&lidka::Pattern, &lidka::Pattern) -> lidka::Pattern,
    ) -> Result<Self> {
        Ok(Self(py.detach(|| operation(&self.0, &other.0).checked())?))
    }
}

fn state_or_alive(state: Option<Count>) -> Result<u8> {
    state.map_or(Ok(1), |state| state.within("state", 0..=u8::MAX))
}
