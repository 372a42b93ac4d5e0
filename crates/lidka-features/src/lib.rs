//! The manual's Rust examples, as doctests.

#![cfg(doctest)]
#![doc = include_str!("../../../docs/rust.md")]
