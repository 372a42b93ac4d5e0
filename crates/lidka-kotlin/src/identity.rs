//! What a pattern is or becomes.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use lidka::analysis::Identifier;
use serde::Deserialize;

use crate::error::{LidkaError, Result};
use crate::numbers::{Bounds, Exact, unsigned, within};
use crate::pattern::Pattern;
use crate::running::{self, Cancellation, Options};

/// What a pattern is or becomes. It has the fields of `lidka identify --json`, where they apply.
#[derive(Deserialize, uniffi::Record)]
pub struct Identity {
    /// Still life, oscillator, spaceship, settles, gun, puffer, linear growth or unsettled.
    kind: String,
    /// The answer in one line.
    #[serde(skip)]
    headline: String,
    /// The objects that it is made of or leaves, by apgcode.
    census: Option<HashMap<String, i64>>,
    name: Option<String>,
    apgcode: Option<String>,
    period: Option<i64>,
    /// How far it moves to the right in a period.
    dx: Option<i64>,
    /// How far it moves down in a period.
    dy: Option<i64>,
    speed: Option<String>,
    /// The mean number of cells that change in a generation.
    heat: Option<f64>,
    min_population: Option<i64>,
    max_population: Option<i64>,
    /// The least time after which it is itself again, perhaps moved, turned or mirrored.
    r#mod: Option<i64>,
    rotor: Option<i64>,
    stator: Option<i64>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
    symmetry: Option<String>,
    /// The box around all the phases of one period.
    bounds: Option<Bounds>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    /// The first generation from which only periodic objects and escaping spaceships remain.
    lifespan: Option<i64>,
    final_population: Option<Exact>,
    /// The mean gain of cells in a period.
    growth: Option<f64>,
    /// How far an unsettled pattern was examined.
    generations: Option<Exact>,
    /// Why it is unsettled or lacks details: generations, time, memory, size or period.
    limit: Option<String>,
}

#[uniffi::export]
impl Pattern {
    /// What this pattern is or becomes.
    ///
    /// It gives up after a million generations or ten seconds or, if `generations` or `seconds` is
    /// given, only after that. `period` checks in one run that the pattern is back after so long.
    #[uniffi::method(default(
        generations = None, seconds = None, period = None, options = None, cancellation = None
    ))]
    pub fn identify(
        &self,
        generations: Option<i64>,
        seconds: Option<f64>,
        period: Option<i64>,
        options: Option<Options>,
        cancellation: Option<Arc<Cancellation>>,
    ) -> Result<Identity> {
        let period = period.map(|period| within("period", period, 1..=i64::MAX as u64));
        let time = seconds.map(|seconds| {
            (Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero()))
                .ok_or_else(|| LidkaError::Argument("seconds must be a number above 0".into()))
        });
        let identifier = Identifier::new(
            generations.map(|count| unsigned("a number of generations", count)).transpose()?,
            time.transpose()?,
            period.transpose()?.and_then(NonZeroU64::new),
            Options::or_default(options)?,
        );
        let cancellation = cancellation.as_deref();
        let identity =
            identifier.identify(&self.inner, |_| running::check(cancellation).is_ok())?;
        running::check(cancellation)?;
        let fields = serde_json::from_str(&identity.to_json());
        Ok(Identity { headline: identity.headline(), ..fields.expect("it has the JSON's fields") })
    }
}
