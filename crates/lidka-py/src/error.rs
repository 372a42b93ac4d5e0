//! The library's errors as Python's ordinary exceptions.

use std::fmt::Display;
use std::io;
use std::path::Path;

use lidka::analysis::ScanError;
use lidka::count::CountError;
use lidka::format::{ReadCause, WriteError};
use lidka::pattern::{PatternError, SoupError};
use lidka::picture::PictureError;
use lidka::universe::OptionError;
use lidka::universe::SamplingError;
use lidka::{ArrayError, BoardError, CensusError, ReadError, RuleError, RunError};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;

pub type Result<T> = std::result::Result<T, Error>;

/// An exception, in a type of this crate's own so that `?` can make one from the library's errors.
pub struct Error(PyErr);

impl Error {
    pub fn value(message: impl Display) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }

    fn memory_or_value(is_memory: bool, message: impl Display) -> Self {
        if is_memory {
            Self(PyMemoryError::new_err(message.to_string()))
        } else {
            Self::value(message)
        }
    }

    /// The exception that `open` would raise, with its `errno` and `filename`.
    pub fn of_file(error: &io::Error, file: &Path) -> Self {
        let Some(code) = error.raw_os_error() else {
            return io::Error::new(error.kind(), format!("{}: {error}", file.display())).into();
        };
        let message = error.to_string().replace(&format!(" (os error {code})"), "");
        let file = file.as_os_str().to_owned();
        // On Windows the code is not an `errno`, and goes last.
        Self(PyOSError::new_err((code, message, file, cfg!(windows).then_some(code))))
    }

    pub fn of_pattern_file(error: WriteError, file: &Path) -> Self {
        match error {
            WriteError::Io(error) => Self::of_file(&error, file),
            error => Self::value(format_args!("{}: {error}", file.display())),
        }
    }

    pub fn of_census_file(error: CensusError, file: &Path) -> Self {
        match error {
            CensusError::Io(error) => Self::of_file(&error, file),
            error => Self::value(format_args!("{}: {error}", file.display())),
        }
    }

    fn of_cells(cause: &PatternError, message: impl Display) -> Self {
        let PatternError::StateOutOfRange { rule, .. } = cause else { return Self::value(message) };
        let rule = rule.to_string();
        Self::value(format_args!(
            "{message}; to keep just the live cells, make the pattern in its own rule and call converted({rule:?})"
        ))
    }

    /// Adds a line to what a traceback shows.
    pub fn with_note(self, note: String) -> Self {
        _ = Python::attach(|py| self.0.add_note(py, note));
        self
    }

    /// Hands over the work that was done before this exception, as its `partial`.
    pub fn with_partial<'py>(self, py: Python<'py>, partial: impl IntoPyObject<'py>) -> Self {
        // Whatever goes wrong here matters less than the exception itself.
        let _ = self.0.value(py).setattr("partial", partial);
        self
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(error.into())
    }
}

impl From<PatternError> for Error {
    fn from(error: PatternError) -> Self {
        Self::of_cells(&error, &error)
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        match (error.cause(), error.file()) {
            (ReadCause::Io(cause), Some(file)) => Self::of_file(cause, file),
            (ReadCause::NotFound { name, suggestion }, _) => {
                let advice = suggestion.map_or("to read a file, use Pattern.load".into(), |name| {
                    format!("did you mean {name}?")
                });
                Self::value(format_args!("no built-in pattern is called {name:?}; {advice}"))
            }
            (ReadCause::Pattern(cause), _) => Self::of_cells(cause, &error),
            (cause, _) => Self::memory_or_value(
                matches!(cause, ReadCause::Memory(_) | ReadCause::Soup(SoupError::TooLarge(_))),
                &error,
            ),
        }
    }
}

/// Each error is a `ValueError`, or a `MemoryError` if it matches the pattern given.
macro_rules! translate {
    ($($source:ty $(: $memory:pat)?,)*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::memory_or_value(false $(|| matches!(error, $memory))?, error)
            }
        }
    )*};
}

translate! {
    ArrayError: ArrayError::Memory(_) | ArrayError::TooLarge { .. },
    BoardError: BoardError::Soup(SoupError::TooLarge(_)),
    CensusError: CensusError::Run(RunError::OutOfMemory),
    CountError,
    OptionError,
    PictureError,
    RuleError,
    RunError: RunError::OutOfMemory,
    SamplingError,
    ScanError: ScanError::Run(RunError::OutOfMemory) | ScanError::TooManyToList(_),
    WriteError,
}
