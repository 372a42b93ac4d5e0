//! The patterns and rules that are known by name.

use std::collections::BTreeMap;

use lidka::{BuiltIn, Rule};
use pyo3::prelude::*;

use crate::values::{Callable, Object};

/// The classic patterns that Pattern knows by name.
#[pyfunction]
pub fn built_in_patterns(py: Python<'_>) -> PyResult<Vec<Object<'_>>> {
    static BUILT_IN: Callable = Callable::new("lidka", "BuiltIn");
    (BuiltIn::ALL.iter())
        .map(|pattern| BUILT_IN.call(py, (pattern.name, pattern.description, pattern.credit())))
        .collect()
}

/// The common names that are taken as rules, each with its rule string.
#[pyfunction]
pub fn named_rules() -> BTreeMap<&'static str, &'static str> {
    Rule::named().collect()
}
