//! Keyword arguments that several methods share.

use std::sync::LazyLock;
use std::thread;

use lidka::{Options, Transform};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{Error, Result};
use crate::numbers::Count;
use crate::values::Callable;

/// What a method was given as `**keywords`.
pub type Given<'py> = Bound<'py, PyDict>;

/// The keywords that have not been read yet.
pub struct Keywords<'py>(Option<Bound<'py, PyDict>>);

impl<'py> Keywords<'py> {
    /// Reads the keywords, and refuses any that `read` leaves.
    pub fn read<T>(given: Option<&Given<'py>>, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let keywords = Self(given.map(|given| given.copy()).transpose()?);
        let value = read(&keywords)?;
        match keywords.0.and_then(|left| left.keys().into_iter().next()) {
            Some(name) => {
                Err(PyTypeError::new_err(format!("unexpected keyword argument {name:?}")).into())
            }
            None => Ok(value),
        }
    }

    /// One argument, unless it was left out or is `None`.
    pub fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> Result<Option<T>> {
        let Some(left) = &self.0 else { return Ok(None) };
        let value = left.call_method1("pop", (name, None::<()>))?;
        Ok(value.extract::<Option<T>>().map_err(Into::into).inspect_err(|error: &PyErr| {
            let _ = error.add_note(left.py(), format!("while processing '{name}'"));
        })?)
    }

    pub fn choice<T: Copy + Into<&'static str>>(&self, name: &str, all: &[T]) -> Result<Option<T>> {
        self.take::<String>(name)?.map(|given| choose(name, &given, all)).transpose()
    }

    /// `engine`, `threads`, `memory` and `cpu`.
    pub fn running(&self) -> Result<Options> {
        let name = |keyword| {
            Ok::<_, Error>(self.take(keyword)?.unwrap_or_else(|| Options::AUTO.to_owned()))
        };
        let threads = self.take::<Count>("threads")?;
        Ok(Options {
            engine: Options::parse_engine(&name("engine")?)?,
            threads: threads
                .map(|count| Options::parse_threads(&count.0.to_string()))
                .transpose()?,
            memory: Python::attach(|py| memory_cap(py, self.take("memory")?))?,
            cpu: Options::parse_cpu(&name("cpu")?)?,
        })
    }
}

/// The cap that was given, or else a task's share of the default if it is one of a pool.
pub fn memory_cap(py: Python<'_>, given: Option<Size>) -> Result<Option<u64>> {
    static DEFAULT_MEMORY: Callable = Callable::new("lidka._pools", "default_memory");
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    match given {
        Some(size) => Ok(Some(size.0)),
        None => Ok(DEFAULT_MEMORY.call(py, (Options::default_memory(), *CORES))?.extract()?),
    }
}

/// The one of `all` that has the name `given`.
pub fn choose<T: Copy + Into<&'static str>>(argument: &str, given: &str, all: &[T]) -> Result<T> {
    all.iter().copied().find(|&choice| choice.into().eq_ignore_ascii_case(given)).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|&choice| choice.into()).collect();
        Error::value(format_args!("{argument} must be one of {}, not {given:?}", names.join(", ")))
    })
}

/// A transform by any of its names.
pub fn transform_named(name: &str) -> Result<Transform> {
    Transform::named(name).map_or_else(|| choose("transform", name, &Transform::ALL), Ok)
}

/// A number of bytes, or text such as `512MiB`.
pub struct Size(u64);

impl FromPyObject<'_, '_> for Size {
    type Error = Error;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        Ok(Self(match value.extract::<&str>() {
            Ok(text) => Options::parse_memory(text)?,
            Err(_) => value.extract::<Count>()?.within("memory", 0..=u64::MAX)?,
        }))
    }
}
