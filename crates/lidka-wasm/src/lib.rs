//! Lidka for JavaScript: boards, patterns and universes for scripts, and the game for the page.
//!
//! This crate only translates. Counts go out as `bigint`, and errors are thrown as `Error`. Off
//! WebAssembly it is empty, so that the workspace builds with plain Rust.

#![cfg(target_family = "wasm")]

#[cfg(feature = "full")]
mod board;
#[cfg(feature = "full")]
mod catalogue;
mod commands;
#[cfg(feature = "full")]
mod edits;
mod frame;
mod game;
#[cfg(feature = "full")]
mod identity;
mod labels;
mod numbers;
mod pattern;
#[cfg(feature = "full")]
mod pictures;
mod rules;
mod saves;
mod search;
#[cfg(feature = "full")]
mod universe;

use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// A panic reaches JavaScript as a bare trap, so its message goes to the console first.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// The options that a caller gave, or else the defaults.
fn or_default<T>(options: Option<Ts<T>>) -> Result<T>
where
    T: Tsify<JsType: Clone> + DeserializeOwned + Default,
{
    Ok(options.map(|options| options.to_rust()).transpose()?.unwrap_or_default())
}
