//! The rules that are known by name, and those that files define.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;

/// A rule's common name, and its rule string.
#[derive(Debug, Serialize, Tsify)]
pub struct NamedRule {
    name: &'static str,
    rule: &'static str,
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
