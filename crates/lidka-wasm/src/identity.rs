//! What a pattern is or becomes.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use lidka::Options;
use lidka::analysis::{Identifier, Tally};
use lidka::count::with_commas;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::{Bounds, Digits, duration};
use crate::pattern::Pattern;

/// What a pattern is or becomes. It has the fields of `lidka identify --json`, where they apply.
#[derive(Debug, Deserialize, Serialize, Tsify)]
#[serde(rename_all(serialize = "camelCase"))]
#[tsify(hashmap_as_object)]
pub struct Identity {
    /// Still life, oscillator, spaceship, settles, gun, puffer, linear growth or unsettled.
    kind: String,
    /// The answer in one line.
    headline: String,
    name: Option<String>,
    apgcode: Option<String>,
    period: Option<f64>,
    /// How far it moves to the right in a period.
    dx: Option<f64>,
    /// How far it moves down in a period.
    dy: Option<f64>,
    speed: Option<String>,
    /// The mean number of cells that change in a generation.
    heat: Option<f64>,
    min_population: Option<f64>,
    max_population: Option<f64>,
    /// The least time after which it is itself again, perhaps moved, turned or mirrored.
    r#mod: Option<f64>,
    rotor: Option<f64>,
    stator: Option<f64>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
    symmetry: Option<String>,
    /// The box around all the phases of one period.
    bounds: Option<Bounds>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    /// The first generation from which only periodic objects and escaping spaceships remain.
    lifespan: Option<f64>,
    #[tsify(type = "bigint | undefined")]
    final_population: Option<Digits>,
    /// The objects that it is made of or leaves, by apgcode.
    census: Option<BTreeMap<String, f64>>,
    /// The mean gain of cells in a period.
    growth: Option<f64>,
    /// How far an unsettled pattern was examined.
    #[tsify(type = "bigint | undefined")]
    generations: Option<Digits>,
    /// Why it is unsettled or lacks details: generations, time, memory, size or period.
    limit: Option<String>,
    /// For display: each figure that is known, after its label.
    facts: Vec<(String, String)>,
    /// For display: the count, common name and apgcode of each kind of object in the census.
    objects: Vec<(String, String, String)>,
}

/// When to give up. With none of these, after a million generations or ten seconds.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Identifying {
    generations: Option<u64>,
    seconds: Option<f64>,
    /// Checks in one run that the pattern is back after so many generations, in place of a search.
    #[tsify(type = "number")]
    period: Option<NonZeroU64>,
}

#[wasm_bindgen]
impl Pattern {
    /// What this pattern is or becomes.
    pub fn identify(&self, limits: Option<Ts<Identifying>>) -> Result<Ts<Identity>> {
        let Identifying { generations, seconds, period } = crate::or_default(limits)?;
        let time = seconds.map(|seconds| duration(seconds * 1000.0)).transpose()?;
        let identifier = Identifier::new(generations, time, period, Options::default());
        let identity = identifier.identify(&self.inner, |_| true)?;
        let rows =
            identity.objects_worth_listing().map(|census| Tally::table(census, self.inner.rule()));
        let objects = rows
            .iter()
            .flatten()
            .map(|row| json!([with_commas(row.count), row.name.unwrap_or_default(), row.apgcode]));
        let mut fields: Value = identity.to_json().parse()?;
        fields["headline"] = identity.headline().into();
        fields["facts"] = json!(identity.facts());
        fields["objects"] = objects.collect();
        Ok(serde_json::from_value::<Identity>(fields)?.into_ts()?)
    }
}
