//! Lidka for Kotlin and Swift: cells, boards and patterns.
//!
//! This crate only translates. Its integers are signed, as those languages expect, and its doc
//! comments become theirs.

mod board;
mod error;
mod numbers;
mod pattern;

uniffi::setup_scaffolding!("lidka");
