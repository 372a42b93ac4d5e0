//! The patterns and rules that are known by name.

use std::collections::BTreeMap;

use lidka::{BuiltIn, Catalogue, Rule};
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

/// The patterns that Pattern knows by name, the user's own included: all, or the best first of those
/// that match every word of a query, by name, kind, discoverer, year, apgcode or a period such as p30.
///
/// >>> catalogue("gosper gun p30")[0].name
/// 'Gosper glider gun'
#[pyfunction]
#[pyo3(signature = (query=""))]
pub fn catalogue<'py>(py: Python<'py>, query: &str) -> PyResult<Vec<Object<'py>>> {
    static ENTRY: Callable = Callable::new("lidka._values", "entry_from_json");
    let entries = py.detach(|| Catalogue::standard().search(query));
    entries.iter().map(|entry| ENTRY.call(py, (entry.to_json(),))).collect()
}

/// The common names that are taken as rules, each with its rule string.
#[pyfunction]
pub fn named_rules() -> BTreeMap<&'static str, &'static str> {
    Rule::named().collect()
}
