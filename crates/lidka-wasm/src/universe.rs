//! A running pattern, whose engines keep their caches between calls.

use lidka::Options;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::{Bounds, Count, Exact, bounds, duration, exact};
use crate::pattern::Pattern;

/// A running pattern. After an error it still holds the last whole generation that it reached.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Universe(lidka::Universe);

/// How to run a pattern. None of it changes the result.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Running {
    /// A name that `lidka run --engine` takes. By default, the fastest is found as the run goes.
    engine: Option<String>,
    /// The most memory that the engines may hold, in bytes.
    memory: Option<u64>,
}

impl Running {
    pub fn options(self) -> Result<Options> {
        let engine = Options::parse_engine(self.engine.as_deref().unwrap_or(Options::AUTO))?;
        Ok(Options { engine, memory: self.memory, ..Options::default() })
    }
}

#[wasm_bindgen]
impl Universe {
    /// Starts a pattern.
    #[wasm_bindgen(constructor)]
    pub fn new(pattern: &Pattern, running: Option<Ts<Running>>) -> Result<Universe> {
        let options = crate::or_default::<Running>(running)?.options()?;
        Ok(Self(lidka::Universe::with_options(&pattern.inner, &options)?))
    }

    /// Runs one more generation.
    pub fn step(&mut self) -> Result<()> {
        Ok(self.0.advance(1_u8)?)
    }

    /// Runs some more generations.
    pub fn advance(&mut self, generations: &Count) -> Result<()> {
        Ok(self.0.advance(generations.parse()?)?)
    }

    /// Works toward a generation for about this long, and says whether it is there.
    #[wasm_bindgen(js_name = runToward)]
    pub fn run_toward(&mut self, generation: &Count, milliseconds: f64) -> Result<bool> {
        Ok(self.0.run_toward(&generation.parse()?, duration(milliseconds)?)?)
    }

    /// The generation reached.
    #[wasm_bindgen(getter)]
    pub fn generation(&self) -> Exact {
        exact(self.0.generation())
    }

    /// The number of cells in any state but 0.
    #[wasm_bindgen(getter)]
    pub fn population(&mut self) -> Exact {
        exact(self.0.population())
    }

    /// The box around the live cells, if there are any.
    #[wasm_bindgen(getter)]
    pub fn bounds(&mut self) -> Result<Option<Ts<Bounds>>> {
        bounds(self.0.bounds())
    }

    /// The rule in its canonical spelling, with any grid.
    #[wasm_bindgen(getter)]
    pub fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// The engine that is running the pattern now.
    #[wasm_bindgen(getter)]
    pub fn engine(&self) -> String {
        self.0.engine().to_string()
    }

    /// Carries on from another pattern, such as an edit of this one, keeping what caches apply.
    pub fn replace(&mut self, pattern: &Pattern) -> Result<()> {
        Ok(self.0.replace(&pattern.inner)?)
    }

    /// The pattern as it stands now.
    pub fn pattern(&mut self) -> Pattern {
        self.0.pattern().into()
    }
}
