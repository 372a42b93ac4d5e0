//! What a pattern turns out to be.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};

use crate::analysis::budget::Limit;
use crate::analysis::cells::Cells;
use crate::analysis::stepper::Cycle;
use crate::pattern::{Pattern, Rect, Symmetry};
use crate::rule::Rule;

/// The answer of [`Pattern::identify`](crate::Pattern::identify).
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "the large one is the usual answer")]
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
    /// Its mod: the least time after which it is itself again, perhaps moved, turned or mirrored.
    pub mod_period: Option<u64>,
    /// How many cells change, if it stays where it is.
    pub rotor: Option<u64>,
    /// How many are always alive.
    pub stator: Option<u64>,
    /// The rotor's share of the rotor and the stator.
    pub volatility: Option<f64>,
    /// The share of the rotor and the stator that oscillates with the full period.
    pub strict_volatility: Option<f64>,
    /// The symmetry that it has as it stands.
    pub symmetry: Option<Symmetry>,
    /// The box around all the phases of one period.
    pub bounds: Option<Rect>,
    /// The isotropic rule with the fewest transitions in which every phase evolves as it does here.
    pub min_rule: Option<Rule>,
    /// That with the most.
    pub max_rule: Option<Rule>,
    /// The limit that some details were left out at, if any were.
    pub limit: Option<Limit>,
    pub(super) by_period: Option<CellsByPeriod>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct CellsByPeriod {
    pub cells: BTreeMap<u64, Cells>,
    /// The move that takes them to where the pattern is.
    pub offset: [BigInt; 2],
}

impl Periodic {
    /// The rotor and the stator, by the period of each cell. The stator's is 1.
    pub fn cells_by_period(&self) -> Option<BTreeMap<u64, Pattern>> {
        let CellsByPeriod { cells, offset: [dx, dy] } = self.by_period.as_ref()?;
        let placed =
            |cells: &Cells| cells.to_pattern(&Rule::default()).translated(dx.clone(), dy.clone());
        Some(cells.iter().map(|(&period, cells)| (period, placed(cells))).collect())
    }
}

/// The end of a pattern that settles or dies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settling {
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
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
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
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

impl Source {
    pub(super) fn kind(self) -> &'static str {
        match self {
            Self::Gun => "gun",
            Self::Puffer { .. } => "puffer",
            Self::Unknown => "linear growth",
        }
    }
}

impl Identity {
    /// `still life`, `oscillator`, `spaceship`, `settles`, `gun`, `puffer`, `linear growth` or `unsettled`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Periodic(Periodic { period: 1, dx: 0, dy: 0, .. }) => "still life",
            Self::Periodic(Periodic { dx: 0, dy: 0, .. }) => "oscillator",
            Self::Periodic(_) => "spaceship",
            Self::Settles(_) => "settles",
            Self::Grows(growth) => growth.source.kind(),
            Self::Unsettled { .. } => "unsettled",
        }
    }

    /// Its common name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        match *self {
            Self::Periodic(Periodic { name, .. })
            | Self::Settles(Settling { name, .. })
            | Self::Grows(Growth { name, .. }) => name,
            Self::Unsettled { .. } => None,
        }
    }

    /// The period of a pattern that repeats or grows.
    pub fn period(&self) -> Option<u64> {
        match *self {
            Self::Periodic(Periodic { period, .. }) | Self::Grows(Growth { period, .. }) => {
                Some(period)
            }
            _ => None,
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
        self.travel().map(|(dx, dy, _)| (dx, dy))
    }

    /// The speed of a spaceship or a puffer, such as `c/4 diagonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let (dx, dy, period) = self.travel()?;
        Cycle { period, shift: [dx, dy] }.speed()
    }

    fn travel(&self) -> Option<(i64, i64, u64)> {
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
}
