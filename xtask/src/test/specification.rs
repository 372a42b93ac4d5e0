//! The scenarios in `features/`, with one for each row of an outline's examples.

use std::fs;

use anyhow::Result;
use gherkin::{Feature, GherkinEnv, Step};

use crate::process::root;

pub struct Scenario {
    pub name: String,
    /// Each step's words without the keyword, and its picture, if any, on the following lines.
    pub steps: Vec<String>,
}

pub fn scenarios() -> Result<Vec<Scenario>> {
    let mut scenarios = Vec::new();
    for entry in fs::read_dir(root().join("features"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "feature") {
            let feature = Feature::parse_path(path, GherkinEnv::default())?;
            scenarios.extend(feature.scenarios.iter().flat_map(expanded));
        }
    }
    Ok(scenarios)
}

fn expanded(outline: &gherkin::Scenario) -> Vec<Scenario> {
    let example = |names: &[String], values: &[String]| {
        let fill = |text| {
            let pairs = names.iter().zip(values);
            pairs
                .fold(text, |text: String, (name, value)| text.replace(&format!("<{name}>"), value))
        };
        let steps = outline.steps.iter().map(text_of).map(fill).collect();
        Scenario { name: fill(outline.name.clone()), steps }
    };
    if outline.examples.is_empty() {
        return vec![example(&[], &[])];
    }
    let tables =
        outline.examples.iter().filter_map(|table| table.table.as_ref()?.rows.split_first());
    tables.flat_map(|(names, rows)| rows.iter().map(|values| example(names, values))).collect()
}

fn text_of(step: &Step) -> String {
    match &step.docstring {
        Some(picture) => format!("{}\n{}", step.value, picture.trim()),
        None => step.value.clone(),
    }
}
