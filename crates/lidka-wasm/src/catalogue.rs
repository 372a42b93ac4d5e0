//! The catalogue of some 2,300 patterns, which `Pattern.parse` knows by name.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;

/// A pattern in the catalogue.
#[derive(Debug, Serialize, Tsify)]
pub struct CatalogueEntry {
    name: &'static str,
    kind: Option<&'static str>,
    description: String,
    credit: Option<String>,
}

/// A kind of pattern, and how many the catalogue has of it.
#[derive(Debug, Serialize, Tsify)]
pub struct CatalogueKind {
    kind: &'static str,
    count: usize,
}

/// The patterns that match every word of a query, best first, of one kind or of all.
#[wasm_bindgen(js_name = searchCatalogue)]
pub fn search_catalogue(query: &str, kind: Option<String>) -> Result<Vec<Ts<CatalogueEntry>>> {
    let describe = |found: lidka_editor::LibraryEntry| {
        let (description, credit) = (found.description(), found.credit());
        Ok(CatalogueEntry { name: found.name(), kind: found.kind(), description, credit }
            .into_ts()?)
    };
    lidka_editor::search_library(query, kind.as_deref()).into_iter().map(describe).collect()
}

/// The kinds of pattern, the everyday ones first.
#[wasm_bindgen(js_name = catalogueKinds)]
pub fn catalogue_kinds() -> Result<Vec<Ts<CatalogueKind>>> {
    let kinds = lidka_editor::library_kinds().into_iter();
    kinds.map(|(kind, count)| Ok(CatalogueKind { kind, count }.into_ts()?)).collect()
}
