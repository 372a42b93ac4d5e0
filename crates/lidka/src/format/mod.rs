//! Pattern files, and the other ways to name a pattern: see [`ReadOptions`] and [`Format`].

// Each layer uses only those below it:
//
// 1. `resolve` turns a name into a pattern, perhaps from the `catalogue`, and `read` decides its
//    rule and position.
// 2. `parse` turns bytes into a document, which holds what they state and no more. `detect`
//    finds where the pattern starts and picks its reader; `write` picks a writer.
// 3. A module for each format.
// 4. `shared`, the pieces that several formats need.
//
// Invariant: whatever is written can be read back, under the same memory cap, and text that is not
// a pattern never becomes cells.

pub(crate) mod apgcode;
mod built_in;
#[cfg(feature = "zip")]
mod bundle;
mod catagolue;
pub(crate) mod catalogue;
mod detect;
mod embedded_rule;
mod life;
mod lifeviewer;
mod macrocell;
mod mcell;
mod parse;
mod plaintext;
mod read;
mod resolve;
mod rle;
pub(crate) mod script_tokens;
mod several;
mod shared;
mod sss;
#[cfg(test)]
mod tests;
mod write;

pub use built_in::BuiltIn;
pub use catalogue::{Catalogue, Entry};
pub use read::{Loaded, ReadOptions};
pub use resolve::{fresh_seed, listed_patterns};
pub use several::Patterns;
#[cfg(feature = "census")]
pub(crate) use shared::stream::MAX_TEXT_BYTES;
pub use shared::{Format, ReadCause, ReadError, WriteError};
