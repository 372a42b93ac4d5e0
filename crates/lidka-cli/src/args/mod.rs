//! Groups of arguments that several commands share, to be used with `#[command(flatten)]`.

mod engine;
mod pattern;
mod scan;

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command};
use lidka::count::parse_count;
use lidka::picture::Theme;
use lidka::{Rect, Symmetry};

pub use engine::EngineArgs;
pub use pattern::{PatternArgs, ReadArgs};
pub use scan::{ScanArgs, ViewArgs};

pub fn theme_parser() -> impl TypedValueParser<Value = Theme> {
    let names = Theme::ALL.iter().map(<&str>::from);
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Theme>())
}

/// Takes any symmetry, and offers those that are not inflated to the help and to completions.
pub fn symmetry_parser() -> impl TypedValueParser<Value = Symmetry> {
    #[derive(Clone)]
    struct Parser;

    impl TypedValueParser for Parser {
        type Value = Symmetry;

        fn parse_ref(
            &self,
            command: &Command,
            argument: Option<&Arg>,
            text: &OsStr,
        ) -> Result<Symmetry, clap::Error> {
            str::parse::<Symmetry>.parse_ref(command, argument, text)
        }

        fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
            Some(Box::new(Symmetry::ALL.iter().map(|symmetry| symmetry.uninflated_name().into())))
        }
    }
    Parser
}

/// A count in any spelling, for what is counted one by one.
pub fn parse_u64(text: &str) -> anyhow::Result<u64> {
    u64::try_from(parse_count(text)?).or(Err(anyhow::anyhow!("the limit is 2^64 - 1")))
}

pub fn parse_region(text: &str) -> anyhow::Result<Rect> {
    let [x, y, width, height] = text.split(',').collect::<Vec<_>>()[..] else {
        anyhow::bail!("expected left, top, width and height, such as -20,-10,40,20");
    };
    Ok(Rect::parse([x, y, width, height])?)
}

pub fn parse_period(text: &str) -> anyhow::Result<std::num::NonZeroU64> {
    parse_u64(text)?.try_into().or(Err(anyhow::anyhow!("must be at least 1")))
}
