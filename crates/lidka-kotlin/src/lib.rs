//! Lidka for Kotlin and Swift: cells, boards, patterns and universes.
//!
//! This crate only translates. Its integers are signed, as those languages expect, and its doc
//! comments become theirs.

mod board;
mod edits;
mod error;
mod identity;
mod numbers;
mod pattern;
mod pictures;
mod running;

use std::sync::{Mutex, MutexGuard, PoisonError};

uniffi::setup_scaffolding!("lidka");

/// UniFFI reports a panic to the one call that met it, so later calls carry on.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
