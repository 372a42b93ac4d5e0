//! What a finished run reports, for people or as JSON.

use std::fmt;
use std::time::Duration;

use lidka::count::with_commas;
use lidka::{BigUint, EngineKind, Pattern, Rect, Rule, Universe};
use serde_json::{Value, json};

pub struct Summary {
    generation: BigUint,
    population: BigUint,
    bounds: Option<Rect>,
    rule: Rule,
    /// `None` if there was nothing to run.
    effort: Option<Effort>,
}

/// What ran the pattern, and for how long.
pub struct Effort {
    engine: EngineKind,
    gpu_name: Option<String>,
    time: Duration,
    /// The part of `time` that it took to start the engine, if one was named.
    start_up: Option<Duration>,
}

impl Effort {
    pub fn of(universe: &Universe, time: Duration, start_up: Option<Duration>) -> Self {
        let gpu_name = universe.gpu_name().map(String::from);
        Self { engine: universe.engine(), gpu_name, time, start_up }
    }
}

impl Summary {
    pub fn of_pattern(pattern: &Pattern, effort: Option<Effort>) -> Self {
        Self {
            generation: pattern.generation().clone(),
            population: pattern.population(),
            bounds: pattern.bounds(),
            rule: pattern.rule().clone(),
            effort,
        }
    }

    pub fn of_universe(universe: &mut Universe, effort: Effort) -> Self {
        Self {
            generation: universe.generation().clone(),
            population: universe.population(),
            bounds: universe.bounds(),
            rule: universe.rule().clone(),
            effort: Some(effort),
        }
    }

    /// Numbers that can pass 2^53 are strings, since JSON's readers would round them.
    pub fn to_json(&self) -> Value {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let effort = self.effort.as_ref();
        let mut summary = json!({
            "generation": self.generation.to_string(),
            "population": self.population.to_string(),
            "rule": self.rule.to_string(),
            "engine": effort.map_or("none", |effort| effort.engine.into()),
            "seconds": effort.map_or(0.0, |effort| seconds(effort.time)),
            "bounds": self.bounds.as_ref().map(bounds_as_json),
        });
        if let Some(Effort { gpu_name: Some(name), start_up, .. }) = effort {
            summary["gpu"] = json!({"adapter": name, "start_seconds": start_up.map(seconds)});
        }
        summary
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "Generation  {}", with_commas(&self.generation))?;
        writeln!(formatter, "Population  {}", with_commas(&self.population))?;
        if let Some(bounds) = &self.bounds {
            writeln!(formatter, "Bounds      {}", bounds_in_words(bounds))?;
        }
        write!(formatter, "Rule        {}", self.rule)?;
        if let Some(Effort { engine, gpu_name, time, .. }) = &self.effort {
            let place = gpu_name.as_ref().map_or(String::new(), |name| format!(" on {name}"));
            write!(formatter, "\nEngine      {engine}{place}, {:.3} s", time.as_secs_f64())?;
        }
        Ok(())
    }
}

pub fn bounds_as_json(bounds: &Rect) -> Value {
    json!({
        "x": bounds.x.to_string(),
        "y": bounds.y.to_string(),
        "width": bounds.width.to_string(),
        "height": bounds.height.to_string(),
    })
}

pub fn bounds_in_words(Rect { x, y, width, height }: &Rect) -> String {
    format!("{} x {} at ({x}, {y})", with_commas(width), with_commas(height))
}
