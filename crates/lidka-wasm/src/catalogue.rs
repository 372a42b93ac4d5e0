//! The patterns and rules that are known by name.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;

/// A classic pattern, which `Pattern.parse` knows by name.
#[derive(Debug, Serialize, Tsify)]
pub struct BuiltIn {
    name: &'static str,
    description: &'static str,
    credit: Option<String>,
}

/// A rule's common name, and its rule string.
#[derive(Debug, Serialize, Tsify)]
pub struct NamedRule {
    name: &'static str,
    rule: &'static str,
}

/// The built-in patterns that match every word of a query, best first.
#[wasm_bindgen(js_name = searchLibrary)]
pub fn search_library(query: &str) -> Result<Vec<Ts<BuiltIn>>> {
    let describe = |found: &lidka::BuiltIn| {
        let (name, description) = (found.name, found.description);
        Ok(BuiltIn { name, description, credit: found.credit() }.into_ts()?)
    };
    let query = query.to_lowercase();
    lidka::BuiltIn::ALL.iter().filter(|it| it.name.contains(&query)).map(describe).collect()
}

/// The rules that have common names.
#[wasm_bindgen(js_name = namedRules)]
pub fn named_rules() -> Result<Vec<Ts<NamedRule>>> {
    lidka::Rule::named().map(|(name, rule)| Ok(NamedRule { name, rule }.into_ts()?)).collect()
}

/// Checks the text of a `.rule` file, and returns the name on its `@RULE` line.
#[wasm_bindgen(js_name = checkRuleFile)]
pub fn check_rule_file(text: &str) -> Result<String> {
    Ok(lidka::RuleLibrary::new().add_checked(text)?)
}
