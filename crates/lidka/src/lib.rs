//! Conway's Game of Life and its relatives, on very fast engines.
//!
//! ```
//! use lidka::Pattern;
//!
//! let acorn: Pattern = "bo$3bo$2o2b3o!".parse()?;
//! assert_eq!(acorn.advance(5206_u32)?.population(), 633_u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Learn the rules on a small board | [`Board`] and [`Cell`] |
//! | Load, save, edit and compare cells | [`Pattern`], with [`ReadOptions`] |
//! | Find a pattern by name | [`Catalogue`], or [`BuiltIn`] for the classics alone |
//! | Run for a long time, or step by step | [`Universe`], with [`Options`] |
//! | Change the rule or the grid | [`Rule`] and [`Grid`] |
//! | Say what a pattern is, list or find its objects, or search soups | [`analysis`] |
//! | Draw | [`picture`] |
//!
//! Generations, populations and positions are exact at any size. The engine and the vector
//! instructions are chosen as the program runs, and never change a result.

#![warn(missing_debug_implementations)]
// Some helpers serve only the census. A default build still finds code that nothing uses.
#![cfg_attr(not(feature = "census"), allow(dead_code))]

pub mod analysis;
mod board;
mod cell;
pub mod count;
mod engine;
pub mod fate;
pub mod file;
pub mod format;
mod kernel;
mod memory;
pub mod pattern;
pub mod picture;
#[cfg(test)]
mod reference;
pub mod rule;
mod text;
pub mod universe;

pub use num_bigint::{BigInt, BigUint};

#[cfg(feature = "census")]
#[doc(no_inline)]
pub use self::analysis::{Census, CensusError, Search};
pub use self::board::{Board, BoardError, Edges};
pub use self::cell::Cell;
pub use self::engine::{EngineKind, Options, RunError, gpu};
pub use self::kernel::CpuLevel;
#[doc(inline)]
pub use self::{pattern::Pattern, rule::Rule, universe::Universe};
// The names that most programs need beside those.
#[doc(no_inline)]
pub use self::{
    analysis::Identity,
    fate::Law,
    format::{BuiltIn, Catalogue, Format, ReadError, ReadOptions},
    pattern::{ArrayError, Lines, Rect, Symmetry, Transform},
    rule::{Grid, RuleError, RuleLibrary},
    universe::PopulationLog,
};
