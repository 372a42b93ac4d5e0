//! Groups of arguments that several commands share, to be used with `#[command(flatten)]`.

mod engine;
mod pattern;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lidka::Symmetry;
use lidka::picture::Theme;

pub use engine::EngineArgs;
pub use pattern::{PatternArgs, ReadArgs};

pub fn theme_parser() -> impl TypedValueParser<Value = Theme> {
    let names = Theme::ALL.iter().map(<&str>::from);
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Theme>())
}

pub fn symmetry_parser() -> impl TypedValueParser<Value = Symmetry> {
    let names = Symmetry::ALL.iter().map(<&str>::from);
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Symmetry>())
}

/// A count in any spelling, for what is counted one by one.
pub fn parse_u64(text: &str) -> anyhow::Result<u64> {
    u64::try_from(lidka::count::parse_count(text)?)
        .or(Err(anyhow::anyhow!("the limit is 2^64 - 1")))
}

pub fn parse_period(text: &str) -> anyhow::Result<std::num::NonZeroU64> {
    parse_u64(text)?.try_into().or(Err(anyhow::anyhow!("must be at least 1")))
}
