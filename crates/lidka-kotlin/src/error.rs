//! The library's errors, sorted by what a caller can do about them.

use std::io;

use lidka::count::CountError;
use lidka::format::WriteError;
use lidka::pattern::PatternError;
use lidka::picture::PictureError;
use lidka::universe::OptionError;
use lidka::{BoardError, ReadError, RuleError, RunError};

pub type Result<T, Error = LidkaError> = std::result::Result<T, Error>;

/// Why a call failed. Its message names the cause.
#[derive(Debug, thiserror::Error, uniffi::Error)]
#[uniffi(flat_error)]
pub enum LidkaError {
    /// A size, position, state, count, option or picture is not one that the call can take.
    #[error("{0}")]
    Argument(String),
    /// A pattern or its rule could not be found or read.
    #[error("{0}")]
    Read(String),
    /// The format cannot hold the pattern, or the file could not be written.
    #[error("{0}")]
    Write(String),
    /// A run went past the limit on memory or on generations.
    #[error("{0}")]
    Run(String),
    /// The call's `Cancellation` was cancelled.
    #[error("the call was cancelled")]
    Cancelled,
}

macro_rules! report_as {
    ($($kind:ident: $($cause:ty),+;)+) => {$($(
        impl From<$cause> for LidkaError {
            fn from(error: $cause) -> Self {
                Self::$kind(error.to_string())
            }
        }
    )+)+};
}

report_as! {
    Argument: BoardError, CountError, OptionError, PatternError, PictureError;
    Read: ReadError, RuleError;
    Write: WriteError, io::Error;
    Run: RunError;
}
