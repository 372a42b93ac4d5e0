//! Identifying one pattern, or many on every core.

use std::num::NonZeroU64;
use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::time::Duration;

use lidka::analysis::Identifier;
use lidka::{Identity, ReadOptions};
use parking_lot::Mutex;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::{Error, Result};
use crate::keywords::{Given, Keywords};
use crate::numbers::Count;
use crate::pattern::Pattern;
use crate::reading::warn;
use crate::values::{self, Object};
use crate::watch::watched;

pub fn period(keywords: &Keywords) -> Result<Option<NonZeroU64>> {
    let period =
        keywords.take::<Count>("period")?.map(|count| count.within("period", 1..=u64::MAX));
    Ok(period.transpose()?.and_then(NonZeroU64::new))
}

/// Reads `seconds`, `period` and the options of a universe.
pub fn identifier(generations: Option<Count>, given: Option<&Given>) -> Result<Identifier> {
    let generations = generations.map(|count| count.within("generations", 0..=u64::MAX));
    Keywords::read(given, |keywords| {
        let time = keywords.take::<f64>("seconds")?.map(|seconds| {
            let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
            time.ok_or_else(|| Error::value("seconds must be a number above 0"))
        });
        let (generations, time) = (generations.transpose()?, time.transpose()?);
        Ok(Identifier::new(generations, time, period(keywords)?, keywords.running()?))
    })
}

pub fn one(py: Python<'_>, pattern: &lidka::Pattern, identifier: &Identifier) -> Result<Identity> {
    watched(py, |watch| {
        let interruption = Mutex::new(None);
        let identity = identifier.identify(pattern, |_| {
            if let Err(error) = watch.check() {
                *interruption.lock() = Some(error);
            }
            interruption.lock().is_none()
        });
        interruption.into_inner().map_or_else(|| Ok(identity?), Err)
    })
}

enum Source {
    Pattern(lidka::Pattern),
    Argument(PathBuf),
}

/// What each of many patterns is, in order, using every core.
///
/// Each is a Pattern, or a path or text as `lidka identify` takes. The other arguments are those of
/// Pattern.identify, and hold for each pattern.
///
/// >>> [identity.period for identity in identify(["pulsar", "xq4_153/b3s23"])]
/// [3, 4]
#[pyfunction]
#[pyo3(signature = (patterns, generations=None, **options))]
pub fn identify<'py>(
    patterns: &Object<'py>,
    generations: Option<Count>,
    options: Option<&Given>,
) -> Result<Vec<Object<'py>>> {
    let (py, identifier) = (patterns.py(), identifier(generations, options)?);
    if patterns.is_instance_of::<PyString>() || patterns.is_instance_of::<Pattern>() {
        let advice = "identify takes a list of patterns; for one, use Pattern.identify";
        return Err(PyTypeError::new_err(advice).into());
    }
    let source = |item: PyResult<Object<'_>>| {
        let item = item?;
        match item.cast::<Pattern>() {
            Ok(pattern) => Ok(Source::Pattern(pattern.get().0.clone())),
            Err(_) => item.extract().map(Source::Argument),
        }
    };
    let sources = patterns.try_iter()?.map(source).collect::<PyResult<Vec<_>>>()?;
    let (mut identities, notices) = (Vec::new(), Mutex::new(Vec::new()));
    let load = |source: &Source, memory| match source {
        Source::Pattern(pattern) => Ok::<_, Error>(pattern.clone()),
        Source::Argument(name) => {
            let loaded =
                ReadOptions { memory: Some(memory), ..Default::default() }.resolve(name)?;
            let about = |notice| format!("{}: {notice}", name.display());
            notices.lock().extend(loaded.notices.iter().map(about));
            Ok(loaded.pattern)
        }
    };
    let outcome = watched(py, |watch| {
        identifier.identify_all(&sources, load, |answer| {
            let kept = match answer {
                Some((_, answer)) => answer.map(|identity| identities.push(identity)),
                None => watch.check(),
            };
            kept.map_or_else(Break, Continue)
        })
    });
    outcome.break_value().map_or(Ok(()), Err)?;
    warn(py, notices.into_inner())?;
    Ok(identities.iter().map(|identity| values::identity(py, identity)).collect::<PyResult<_>>()?)
}
