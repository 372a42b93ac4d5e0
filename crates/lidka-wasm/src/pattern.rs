//! Patterns as values.

use lidka::{Format, ReadOptions, RuleLibrary};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::{Bounds, Coordinate, Count, Exact, bounds, exact, whole};

/// Cells, with their rule and generation. A pattern never changes.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Pattern {
    pub(crate) inner: lidka::Pattern,
    notices: Vec<String>,
}

/// How to read a pattern.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Reading {
    /// A rule to use in place of the source's own.
    rule: Option<String>,
    /// The texts of any `.rule` files that it needs.
    rule_files: Vec<String>,
    /// The seed for `random:WxH`.
    seed: Option<u64>,
    /// The share of live cells in `random:WxH`. By default, a half.
    density: Option<f64>,
}

/// A format that patterns can be written in, by its extension.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Extension {
    Rle,
    Mc,
    Cells,
    Lif,
}

/// What a pattern's file says about it. This is anyone's text: never treat it as HTML.
#[derive(Debug, Deserialize, Serialize, Tsify)]
pub struct Notes {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) comments: Vec<String>,
}

pub fn library_of(rule_files: &[String]) -> RuleLibrary {
    rule_files.iter().fold(RuleLibrary::new(), |library, text| library.with_text(text))
}

pub fn read_options(reading: Option<Ts<Reading>>) -> Result<ReadOptions> {
    let Reading { rule, rule_files, seed, density } = crate::or_default(reading)?;
    let usual = ReadOptions::default();
    let density = density.unwrap_or(usual.density);
    Ok(ReadOptions { library: library_of(&rule_files), rule, seed, density, ..usual })
}

impl From<lidka::Pattern> for Pattern {
    fn from(inner: lidka::Pattern) -> Self {
        Self { inner, notices: Vec::new() }
    }
}

impl From<lidka::format::Loaded> for Pattern {
    fn from(loaded: lidka::format::Loaded) -> Self {
        Self { inner: loaded.pattern, notices: loaded.notices }
    }
}

#[wasm_bindgen]
impl Pattern {
    /// Reads a built-in name such as `acorn`, an apgcode, `random:640x480`, or the first pattern in
    /// any text, a forum post included.
    pub fn parse(text: &str, reading: Option<Ts<Reading>>) -> Result<Pattern> {
        Ok(read_options(reading)?.resolve_text(text)?.into())
    }

    /// Reads the contents of a file of any format, plain or gzipped.
    pub fn read(bytes: &[u8], reading: Option<Ts<Reading>>) -> Result<Pattern> {
        Ok(read_options(reading)?.read(bytes)?.into())
    }

    /// A soup, whose seed and density are among the options.
    pub fn random(width: f64, height: f64, reading: Option<Ts<Reading>>) -> Result<Pattern> {
        Ok(read_options(reading)?
            .random(whole("a width", width)?, whole("a height", height)?)?
            .into())
    }

    /// A sentence on each thing that was left out when it was read, such as further patterns.
    #[wasm_bindgen(getter)]
    pub fn notices(&self) -> Vec<String> {
        self.notices.clone()
    }

    /// The same in one line, with any commands of its script that a `Game` will not follow.
    #[wasm_bindgen(getter)]
    pub fn notice(&self) -> Option<String> {
        lidka_editor::reading_notice(&self.inner, &self.notices)
    }

    /// The rule in its canonical spelling, with any grid.
    #[wasm_bindgen(getter)]
    pub fn rule(&self) -> String {
        self.inner.rule().to_string()
    }

    /// The generation that these cells are at.
    #[wasm_bindgen(getter)]
    pub fn generation(&self) -> Exact {
        exact(self.inner.generation())
    }

    /// The number of cells in any state but 0.
    #[wasm_bindgen(getter)]
    pub fn population(&self) -> Exact {
        exact(self.inner.population())
    }

    /// The box around the live cells, if there are any.
    #[wasm_bindgen(getter)]
    pub fn bounds(&self) -> Result<Option<Ts<Bounds>>> {
        bounds(self.inner.bounds())
    }

    /// Its name, author and comments.
    #[wasm_bindgen(getter)]
    pub fn notes(&self) -> Result<Ts<Notes>> {
        let lidka::pattern::Notes { name, author, comments } = self.inner.notes().clone();
        Ok(Notes { name, author, comments }.into_ts()?)
    }

    /// The state of one cell: 0 for dead and, in Life, 1 for alive.
    pub fn get(&self, x: &Coordinate, y: &Coordinate) -> Result<u8> {
        Ok(self.inner.get(x.parse()?, y.parse()?))
    }

    /// This pattern with one cell changed.
    #[wasm_bindgen(js_name = withCell)]
    pub fn with_cell(&self, x: &Coordinate, y: &Coordinate, state: f64) -> Result<Pattern> {
        let cell = lidka::Rect::new(x.parse()?, y.parse()?, 1_u8, 1_u8);
        Ok(self.inner.try_filled(&cell, whole("a state", state)?)?.as_edited().into())
    }

    /// This pattern under a name.
    #[wasm_bindgen(js_name = withName)]
    pub fn with_name(&self, name: String) -> Pattern {
        let notes = lidka::pattern::Notes { name: Some(name), ..self.inner.notes().clone() };
        self.inner.with_notes(notes).into()
    }

    /// The pattern some generations later. To step repeatedly, a `Universe` is faster.
    pub fn advance(&self, generations: &Count) -> Result<Pattern> {
        Ok(self.inner.advance(generations.parse()?)?.into())
    }

    /// Whether two patterns have the same rule, and the same cells in the same places.
    pub fn equals(&self, other: &Pattern) -> bool {
        self.inner == other.inner
    }

    /// The pattern as the text of a file.
    pub fn text(&self, format: Ts<Extension>) -> Result<String> {
        let format = match format.to_rust()? {
            Extension::Rle => Format::Rle,
            Extension::Mc => Format::Macrocell,
            Extension::Cells => Format::Plaintext,
            Extension::Lif => Format::Life106,
        };
        Ok(format.text(&self.inner)?)
    }
}
