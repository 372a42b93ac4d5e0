//! Pickles, which outlive the program that made them.
//!
//! A pickle calls `restore_pattern` or `restore_board` with a version and a state. Version 1's state is
//! `(macrocell, name, author, comments)`: macrocell carries the position, the generation and any
//! rule file, but would rewrap the notes. Stored pickles name these functions, so they must stay.

use lidka::pattern::Notes;
use lidka::{Format, ReadOptions, RuleLibrary};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Error, Result};
use crate::values::Object;

const VERSION: u32 = 1;

type State<'py> = (Bound<'py, PyBytes>, Option<String>, Option<String>, Vec<String>);

/// What `__reduce__` returns.
pub type Reduced<'py> = (Object<'py>, (u32, State<'py>));

/// How to bring a pattern back through the function called `restore`.
pub fn reduce<'py>(
    py: Python<'py>,
    restore: &str,
    pattern: &lidka::Pattern,
) -> Result<Reduced<'py>> {
    let mut macrocell = Vec::new();
    py.detach(|| Format::Macrocell.write(&pattern.with_notes(Notes::default()), &mut macrocell))?;
    let Notes { name, author, comments } = pattern.notes().clone();
    let state = (PyBytes::new(py, &macrocell), name, author, comments);
    Ok((py.import("lidka._native")?.getattr(restore)?, (VERSION, state)))
}

pub fn restore(version: u32, state: &Object) -> Result<lidka::Pattern> {
    if version != VERSION {
        return Err(Error::value(format_args!(
            "the pickle is in version {version} of Lidka's format, and only version {VERSION} can be read"
        )));
    }
    let (macrocell, name, author, comments): State = state.extract()?;
    let macrocell = macrocell.as_bytes();
    let options = ReadOptions { library: RuleLibrary::new(), ..ReadOptions::default() };
    let pattern = state.py().detach(|| options.read(macrocell))?.pattern;
    Ok(pattern.with_notes(Notes { name, author, comments }))
}
