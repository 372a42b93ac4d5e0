//! An [`Identity`] in words and as JSON, for every front end.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::json;

use super::identity::{Growth, Identity, Periodic, Settling, Source};
use crate::analysis::budget::Limit;
use crate::count::with_commas;
use crate::pattern::Rect;
use crate::rule::Rule;

fn to_two_places(number: f64) -> String {
    ((number * 100.0).round() / 100.0).to_string()
}

/// A share to two places, which is 0 or 1 only if it is exactly so.
fn share(share: f64) -> String {
    match to_two_places(share).as_str() {
        "0" if share > 0.0 => "under 0.01".into(),
        "1" if share < 1.0 => "over 0.99".into(),
        text => text.into(),
    }
}

impl Identity {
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
            fact("Heat", periodic.heat.map(to_two_places));
            if periodic.period > 1 {
                fact("Mod", periodic.mod_period.map(with_commas));
                fact("Rotor", periodic.rotor.map(with_commas));
                fact("Stator", periodic.stator.map(with_commas));
                fact("Volatility", periodic.volatility.map(share));
                fact("Strict volatility", periodic.strict_volatility.map(share));
            }
            fact("Symmetry", periodic.symmetry.map(|symmetry| symmetry.to_string()));
            let in_words = |Rect { x, y, width, height }: &Rect| {
                format!("{} x {} at ({x}, {y})", with_commas(width), with_commas(height))
            };
            fact("Bounds", periodic.bounds.as_ref().map(in_words));
            fact("Minimum rule", periodic.min_rule.as_ref().map(Rule::to_string));
            fact("Maximum rule", periodic.max_rule.as_ref().map(Rule::to_string));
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
        let name = self.name().map(|name| format!("{name}: ")).unwrap_or_default();
        name + &self.summary()
    }

    fn summary(&self) -> String {
        let kind = self.kind();
        let speed = self.speed().map(|speed| format!(", {speed}")).unwrap_or_default();
        let after = |count: u64| {
            format!("after {} generation{}", with_commas(count), if count == 1 { "" } else { "s" })
        };
        match self {
            Self::Periodic(Periodic { period: 1, .. }) if speed.is_empty() => kind.into(),
            Self::Periodic(Periodic { period, .. }) => {
                format!("{kind} of period {}{speed}", with_commas(period))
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
                let gain = to_two_places(*cells_per_period);
                let cells = if gain == "1" { "cell" } else { "cells" };
                format!(
                    "{kind} of period {}{speed}, gaining {gain} {cells} a period",
                    with_commas(period)
                )
            }
            Self::Unsettled { generations, limit: Limit::Generations } => {
                format!("not settled {}", after(*generations))
            }
            Self::Unsettled { generations, limit: Limit::Period } => {
                format!("not back {}", after(*generations))
            }
            Self::Unsettled { generations: 0, limit } => format!("not identified: {limit}"),
            Self::Unsettled { generations, limit } => {
                format!("not identified {}: {limit}", after(*generations))
            }
        }
    }

    /// The answer as one JSON object, in which numbers that can pass 2^53 are strings.
    pub fn to_json(&self) -> String {
        let (kind, name, speed) = (self.kind(), self.name(), self.speed());
        let (dx, dy) = self.displacement().unwrap_or_default();
        let exact = |Rect { x, y, width, height }: &Rect| {
            json!({
                "x": x.to_string(), "y": y.to_string(),
                "width": width.to_string(), "height": height.to_string(),
            })
        };
        let mut value = match self {
            Self::Periodic(it) => json!({
                "kind": kind, "name": name, "apgcode": it.apgcode, "period": it.period, "dx": dx, "dy": dy,
                "speed": speed, "heat": it.heat,
                "min_population": it.population.as_ref().map(RangeInclusive::start),
                "max_population": it.population.as_ref().map(RangeInclusive::end),
                "mod": it.mod_period, "volatility": it.volatility, "strict_volatility": it.strict_volatility,
                "rotor": it.rotor, "stator": it.stator, "symmetry": it.symmetry.map(|symmetry| symmetry.to_string()),
                "bounds": it.bounds.as_ref().map(exact),
                "min_rule": it.min_rule.as_ref().map(Rule::to_string),
                "max_rule": it.max_rule.as_ref().map(Rule::to_string),
                "census": it.census,
            }),
            Self::Settles(Settling { lifespan, final_population, period, census, .. }) => json!({
                "kind": kind, "name": name, "lifespan": lifespan,
                "final_population": final_population.to_string(), "period": period, "census": census,
            }),
            Self::Grows(Growth { source: Source::Unknown, period, cells_per_period, .. }) => {
                json!({ "kind": kind, "name": name, "period": period, "growth": cells_per_period })
            }
            Self::Grows(Growth { period, cells_per_period, .. }) => json!({
                "kind": kind, "name": name, "period": period, "dx": dx, "dy": dy, "speed": speed,
                "growth": cells_per_period,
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
