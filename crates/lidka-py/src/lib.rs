//! The native half of the Python package `lidka`. The other half is in `python/lidka`.
//!
//! This crate only translates. Work is done without the interpreter's lock, in slices between which
//! Ctrl-C is heard. A comment on anything that Python can see is its docstring.

mod arrays;
mod board;
mod catalogue;
mod census;
mod edits;
mod error;
mod identify;
mod keywords;
mod lifelib;
mod numbers;
mod objects;
mod pattern;
mod pickling;
mod pictures;
mod reading;
mod running;
mod shared;
mod universe;
mod values;
mod watch;

/// The compiled part of Lidka. Import from `lidka` itself.
#[pyo3::pymodule(name = "_native", module = "lidka")]
mod native {
    #[pymodule_export]
    use crate::{
        board::{Board, next_cell, restore_board},
        catalogue::{built_in_patterns, catalogue, named_rules},
        census::{Census, PatternFile, Search, search_and_save},
        identify::identify,
        numbers::count,
        objects::{Matches, Object, Objects},
        pattern::{Pattern, restore_pattern},
        pictures::write_file,
        universe::Universe,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn install_engines(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        #[cfg(feature = "gpu")]
        lidka_gpu::install();
        Ok(())
    }
}
