//! What a finished run reports, for people or as JSON.

use std::fmt;
use std::time::Duration;

use lidka::{BigUint, EngineKind, Pattern, Rect, Rule, Universe, with_commas};
use serde_json::{Value, json};

pub struct Summary {
    generation: BigUint,
    population: BigUint,
    bounds: Option<Rect>,
    rule: Rule,
    /// `None` if there was nothing to run.
    engine: Option<EngineKind>,
    gpu_name: Option<String>,
    time: Duration,
    /// The part of `time` that it took to start the engine, if one was named.
    start_up: Option<Duration>,
}

impl Summary {
    pub fn of_pattern(pattern: &Pattern) -> Self {
        Self {
            generation: pattern.generation().clone(),
            population: pattern.population(),
            bounds: pattern.bounds(),
            rule: pattern.rule().clone(),
            engine: None,
            gpu_name: None,
            time: Duration::ZERO,
            start_up: None,
        }
    }

    /// Asks only for figures, which an engine has without building the pattern.
    pub fn of_run(universe: &mut Universe, time: Duration, start_up: Option<Duration>) -> Self {
        Self {
            generation: universe.generation().clone(),
            population: universe.population(),
            bounds: universe.bounds(),
            rule: universe.rule().clone(),
            engine: Some(universe.engine()),
            gpu_name: universe.gpu_name().map(String::from),
            time,
            start_up,
        }
    }

    /// Numbers that can pass 2^53 are strings, since JSON's readers would round them.
    pub fn to_json(&self) -> Value {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let mut summary = json!({
            "generation": self.generation.to_string(),
            "population": self.population.to_string(),
            "rule": self.rule.to_string(),
            "engine": self.engine.map_or("none", Into::into),
            "seconds": seconds(self.time),
            "bounds": self.bounds.as_ref().map(|bounds| json!({
                "x": bounds.x.to_string(),
                "y": bounds.y.to_string(),
                "width": bounds.width.to_string(),
                "height": bounds.height.to_string(),
            })),
        });
        if let Some(name) = &self.gpu_name {
            summary["gpu"] = json!({"adapter": name, "start_seconds": self.start_up.map(seconds)});
        }
        summary
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "Generation  {}", with_commas(&self.generation))?;
        writeln!(formatter, "Population  {}", with_commas(&self.population))?;
        if let Some(bounds) = &self.bounds {
            let [width, height] = [&bounds.width, &bounds.height].map(with_commas);
            writeln!(formatter, "Bounds      {width} x {height} at ({}, {})", bounds.x, bounds.y)?;
        }
        write!(formatter, "Rule        {}", self.rule)?;
        if let Some(engine) = self.engine {
            let place = self.gpu_name.as_ref().map_or(String::new(), |name| format!(" on {name}"));
            write!(formatter, "\nEngine      {engine}{place}, {:.3} s", self.time.as_secs_f64())?;
        }
        Ok(())
    }
}
