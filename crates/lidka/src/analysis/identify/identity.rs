//! What a pattern turns out to be, in words and as JSON.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_integer::Integer;
use serde_json::json;

use crate::analysis::budget::Limit;
use crate::count::with_commas;

/// The answer of [`Pattern::identify`](crate::Pattern::identify).
#[derive(Clone, Debug, PartialEq)]
pub enum Identity {
    /// A still life, an oscillator or a spaceship.
    Periodic(Periodic),
    /// It dies, or becomes periodic objects and spaceships that never meet.
    Settles(Settling),
    /// It gains cells at a steady rate for ever.
    Grows(Growth),
    /// None of those could be shown.
    Unsettled {
        /// How many generations were examined.
        generations: u64,
        /// Why no more were.
        limit: Limit,
    },
}

/// A pattern that comes back to the very shape that it started in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Periodic {
    /// The generations that it takes to come back.
    pub period: u64,
    /// How far it moves to the right in that time.
    pub dx: i64,
    /// How far it moves down.
    pub dy: i64,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// Its canonical apgcode, in a two-state, Generations or Larger than Life rule.
    pub apgcode: Option<String>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// Its least and greatest populations.
    pub population: Option<RangeInclusive<u64>>,
    /// The objects that it is made of, by apgcode: just itself, unless it is several side by side.
    pub census: Option<BTreeMap<String, u64>>,
    /// The limit that some details were left out at, if any were.
    pub limit: Option<Limit>,
}

/// The end of a pattern that settles or dies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settling {
    /// The first generation from which only periodic objects and escaping spaceships remain.
    pub lifespan: u64,
    /// The population at that generation.
    pub final_population: BigUint,
    /// The period of what is left, if it repeats as a whole.
    pub period: Option<u64>,
    /// What is left, by apgcode, if all of it has one.
    pub census: Option<BTreeMap<String, u64>>,
    /// The limit that some details were left out at, if any were.
    pub limit: Option<Limit>,
}

/// Steady growth that never ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// What makes the new cells.
    pub source: Source,
    /// The period of the source, or of the population's gain if the source is unknown.
    pub period: u64,
    /// The mean gain in one period.
    pub cells_per_period: f64,
    /// The limit that ended the search for the source, if one did.
    pub limit: Option<Limit>,
}

/// What makes a pattern grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Something that stays where it is.
    Gun,
    /// Something that moves, a rake included.
    Puffer {
        /// How far it moves to the right in a period.
        dx: i64,
        /// How far it moves down.
        dy: i64,
    },
    /// Something that cannot be told apart from what it makes, such as a wickstretcher.
    Unknown,
}

impl Identity {
    /// `still life`, `oscillator`, `spaceship`, `settles`, `gun`, `puffer`, `linear growth` or `unsettled`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Periodic(Periodic { period: 1, dx: 0, dy: 0, .. }) => "still life",
            Self::Periodic(Periodic { dx: 0, dy: 0, .. }) => "oscillator",
            Self::Periodic(_) => "spaceship",
            Self::Settles(_) => "settles",
            Self::Grows(Growth { source: Source::Gun, .. }) => "gun",
            Self::Grows(Growth { source: Source::Puffer { .. }, .. }) => "puffer",
            Self::Grows(_) => "linear growth",
            Self::Unsettled { .. } => "unsettled",
        }
    }

    /// Why the pattern is unsettled, or why some details of any other answer are missing.
    pub fn limit(&self) -> Option<Limit> {
        match *self {
            Self::Periodic(Periodic { limit, .. })
            | Self::Settles(Settling { limit, .. })
            | Self::Grows(Growth { limit, .. }) => limit,
            Self::Unsettled { limit, .. } => Some(limit),
        }
    }

    /// How far a spaceship or a puffer moves to the right and down in one period.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        self.motion().map(|(dx, dy, _)| (dx, dy))
    }

    /// The speed of a spaceship or a puffer, such as `c/4 diagonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let (dx, dy, period) = self.motion()?;
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        let common = dx.gcd(&dy).gcd(&period);
        let (far, near, period) = (dx.max(dy) / common, dx.min(dy) / common, period / common);
        let distance = if far == 1 { String::new() } else { far.to_string() };
        let time = if period == 1 { String::new() } else { format!("/{period}") };
        Some(match near {
            0 => format!("{distance}c{time} orthogonal"),
            _ if near == far => format!("{distance}c{time} diagonal"),
            _ => format!("({far},{near})c{time} oblique"),
        })
    }

    fn motion(&self) -> Option<(i64, i64, u64)> {
        match *self {
            Self::Periodic(Periodic { dx, dy, period, .. })
            | Self::Grows(Growth { source: Source::Puffer { dx, dy }, period, .. }) => {
                ((dx, dy) != (0, 0)).then_some((dx, dy, period))
            }
            _ => None,
        }
    }

    /// The objects that the pattern is or becomes, by apgcode.
    pub fn census(&self) -> Option<&BTreeMap<String, u64>> {
        match self {
            Self::Periodic(Periodic { census, .. }) | Self::Settles(Settling { census, .. }) => {
                census.as_ref()
            }
            _ => None,
        }
    }

    /// The [census](Self::census), unless it is empty or holds only the pattern itself.
    pub fn objects_worth_listing(&self) -> Option<&BTreeMap<String, u64>> {
        let fewest = if matches!(self, Self::Periodic(_)) { 2 } else { 1 };
        self.census().filter(|census| census.values().sum::<u64>() >= fewest)
    }

    /// The figures that the [headline](Self::headline) leaves out, each after its label.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = Vec::new();
        let mut fact =
            |label, value: Option<String>| facts.extend(value.map(|value| (label, value)));
        if let Self::Periodic(periodic) = self {
            fact("Apgcode", periodic.apgcode.clone());
            fact(
                "Population",
                periodic.population.clone().map(|range| match range.into_inner() {
                    (least, most) if least == most => with_commas(least),
                    (least, most) => format!("{} to {}", with_commas(least), with_commas(most)),
                }),
            );
            fact("Heat", periodic.heat.map(|heat| ((heat * 100.0).round() / 100.0).to_string()));
        }
        if let Self::Settles(settling) = self {
            fact("Final period", settling.period.map(with_commas));
        }
        fact("Displacement", self.displacement().map(|(dx, dy)| format!("({dx}, {dy})")));
        if !matches!(self, Self::Unsettled { .. }) {
            fact("Incomplete", self.limit().map(|limit| limit.to_string()));
        }
        facts
    }

    /// The answer in one line.
    pub fn headline(&self) -> String {
        let kind = self.kind();
        let speed = self.speed().map(|speed| format!(", {speed}")).unwrap_or_default();
        let after = |count: u64| {
            format!("after {} generation{}", with_commas(count), if count == 1 { "" } else { "s" })
        };
        match self {
            Self::Periodic(periodic) => {
                let name = periodic.name.map(|name| format!("{name}: ")).unwrap_or_default();
                match (periodic.period, speed.is_empty()) {
                    (1, true) => format!("{name}{kind}"),
                    (period, _) => format!("{name}{kind} of period {}{speed}", with_commas(period)),
                }
            }
            Self::Settles(Settling { lifespan, final_population, .. }) => {
                match (lifespan, final_population.bits()) {
                    (0, 0) => "no live cells".into(),
                    (_, 0) => format!("dies out {}", after(*lifespan)),
                    (0, _) => {
                        format!("already settled, with {} cells", with_commas(final_population))
                    }
                    (_, 1) => format!("settles {} with 1 cell", after(*lifespan)),
                    _ => format!(
                        "settles {} with {} cells",
                        after(*lifespan),
                        with_commas(final_population)
                    ),
                }
            }
            Self::Grows(Growth { period, cells_per_period, .. }) => {
                let gain = (cells_per_period * 100.0).round() / 100.0;
                let cells = if gain == 1.0 { "cell" } else { "cells" };
                format!(
                    "{kind} of period {}{speed}, gaining {gain} {cells} a period",
                    with_commas(period)
                )
            }
            Self::Unsettled { generations, limit: Limit::Generations } => {
                format!("not settled {}", after(*generations))
            }
            Self::Unsettled { generations: 0, limit } => format!("not identified: {limit}"),
            Self::Unsettled { generations, limit } => {
                format!("not identified {}: {limit}", after(*generations))
            }
        }
    }

    /// The answer as one JSON object, in which numbers that can pass 2^53 are strings.
    pub fn to_json(&self) -> String {
        let (kind, speed) = (self.kind(), self.speed());
        let (dx, dy) = self.displacement().unwrap_or_default();
        let mut value = match self {
            Self::Periodic(Periodic {
                period, name, apgcode, heat, population, census, ..
            }) => json!({
                "kind": kind, "name": name, "apgcode": apgcode, "period": period, "dx": dx, "dy": dy,
                "speed": speed, "heat": heat,
                "min_population": population.as_ref().map(RangeInclusive::start),
                "max_population": population.as_ref().map(RangeInclusive::end),
                "census": census,
            }),
            Self::Settles(Settling { lifespan, final_population, period, census, .. }) => json!({
                "kind": kind, "lifespan": lifespan, "final_population": final_population.to_string(),
                "period": period, "census": census,
            }),
            Self::Grows(Growth { source: Source::Unknown, period, cells_per_period, .. }) => {
                json!({ "kind": kind, "period": period, "growth": cells_per_period })
            }
            Self::Grows(Growth { period, cells_per_period, .. }) => json!({
                "kind": kind, "period": period, "dx": dx, "dy": dy, "speed": speed, "growth": cells_per_period,
            }),
            Self::Unsettled { generations, .. } => {
                json!({ "kind": kind, "generations": generations.to_string() })
            }
        };
        if let Some(limit) = self.limit() {
            value["limit"] = limit.name().into();
        }
        value.to_string()
    }
}
