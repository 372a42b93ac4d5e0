//! The spellings that lifelib's users type. Each means what it does there.

use lidka::analysis::Periodic;
use lidka::{BigInt, Format, Identity, Rect, Transform};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};

use crate::error::{Error, Result};
use crate::keywords::transform_named;
use crate::numbers::{Coordinate, Count, Exact, exact};
use crate::pattern::Pattern;
use crate::values::Object;
use crate::{arrays, identify};

#[pymethods]
impl Pattern {
    /// p[n] is the pattern n generations later, or earlier if n is negative. p[x, y] is the state of
    /// a cell, and p[left:right, top:bottom] the cells in a rectangle.
    fn __getitem__<'py>(&self, index: &Object<'py>) -> Result<Object<'py>> {
        let py = index.py();
        let Ok(pair) = index.cast::<PyTuple>() else {
            if index.is_instance_of::<PySlice>() {
                return Err(bad_index());
            }
            let generations = index.extract::<Coordinate>()?.0;
            let count = Count(generations.magnitude().clone());
            let pattern = match generations < BigInt::ZERO {
                true => self.rewound(py, count, None),
                false => self.advance(py, count, None, None),
            };
            return Ok(pattern?.into_bound_py_any(py)?);
        };
        let (x, y) = pair.extract::<(Object, Object)>().map_err(|_| bad_index())?;
        if !x.is_instance_of::<PySlice>() && !y.is_instance_of::<PySlice>() {
            let state = self.0.get(x.extract::<Coordinate>()?.0, y.extract::<Coordinate>()?.0);
            return Ok(state.into_bound_py_any(py)?);
        }
        let all = self.0.bounds().unwrap_or(Rect::new(0, 0, 0_u8, 0_u8));
        let [left, right] = span(&x, [all.x.clone(), all.right()])?;
        let [top, bottom] = span(&y, [all.y.clone(), all.bottom()])?;
        let part =
            self.edited(py, |pattern| pattern.cropped(&Rect::between(left, top, right, bottom)))?;
        Ok(part.into_bound_py_any(py)?)
    }

    /// p(dx, dy) is shift, p("rot90") is transform, and p("rot90", dx, dy) is one and then the other.
    #[pyo3(signature = (*arguments))]
    fn __call__(&self, py: Python<'_>, arguments: &Bound<'_, PyTuple>) -> Result<Self> {
        let (count, zero) = (arguments.len(), || Coordinate(BigInt::ZERO));
        if count > 3 {
            return Err(PyTypeError::new_err(
                r#"expected p(dx, dy), p("rot90") or p("rot90", dx, dy)"#,
            )
            .into());
        }
        let transform = match count % 2 {
            1 => transform_named(&arguments.get_item(0)?.extract::<String>()?)?,
            _ => Transform::Identity,
        };
        let (dx, dy) = if count < 2 {
            (zero(), zero())
        } else {
            arguments.get_slice(count - 2, count).extract()?
        };
        self.edited(py, |pattern| {
            pattern.transformed_about_origin(transform).translated(dx.0, dy.0)
        })
    }

    /// The pattern turned or mirrored about the cell at (0, 0), where transformed keeps the corner.
    fn transform(&self, py: Python<'_>, name: &str) -> Result<Self> {
        let transform = transform_named(name)?;
        self.edited(py, |pattern| pattern.transformed_about_origin(transform))
    }

    /// The same as translated.
    fn shift(&self, py: Python<'_>, dx: Coordinate, dy: Coordinate) -> Result<Self> {
        self.edited(py, |pattern| pattern.translated(dx.0, dy.0))
    }

    /// The pattern with the middle of its box at (0, 0).
    fn centre(&self, py: Python<'_>) -> Result<Self> {
        let shift = |start: BigInt, length| -(start + BigInt::from(length) / 2_u8);
        self.edited(py, |pattern| match pattern.bounds() {
            Some(Rect { x, y, width, height }) => {
                pattern.translated(shift(x, width), shift(y, height))
            }
            None => pattern.clone(),
        })
    }

    /// The apgcode of a pattern that repeats. Any other raises ValueError.
    #[getter]
    fn apgcode(&self, py: Python<'_>) -> Result<String> {
        if self.0.is_empty() {
            return Ok("xs0_0".into());
        }
        self.periodic(py)?.apgcode.ok_or_else(|| Error::value("the pattern has no apgcode"))
    }

    /// The period of a pattern that repeats. Any other raises ValueError.
    #[getter]
    fn period(&self, py: Python<'_>) -> Result<u64> {
        Ok(self.periodic(py)?.period)
    }

    /// How far a pattern that repeats moves in a period, as (dx, dy). Any other raises ValueError.
    #[getter]
    fn displacement(&self, py: Python<'_>) -> Result<(i64, i64)> {
        self.periodic(py).map(|periodic| (periodic.dx, periodic.dy))
    }

    /// The bounds as a list, or None.
    #[getter]
    fn bounding_box(&self, py: Python<'_>) -> Option<[Exact; 4]> {
        let Rect { x, y, width, height } = py.detach(|| self.0.bounds())?;
        Some([exact(x), exact(y), exact(width), exact(height)])
    }

    /// The same as cells.
    fn coords<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        arrays::coordinates(py, &self.0, false)
    }

    /// The same as text.
    fn rle_string(&self, py: Python<'_>) -> Result<String> {
        Ok(py.detach(|| Format::Rle.text(&self.0))?)
    }

    /// Whether there are no live cells.
    fn empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether there is a live cell.
    fn nonempty(&self) -> bool {
        !self.0.is_empty()
    }

    /// A number for the cells and their states, wherever they lie. It is the same in every version of
    /// Lidka, though not the same as lifelib's.
    fn digest(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.0.digest())
    }

    /// A digest that is also the same however the pattern is turned or mirrored.
    fn octodigest(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.0.octodigest())
    }

    fn __add__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, lidka::Pattern::union)
    }
}

impl Pattern {
    fn periodic(&self, py: Python<'_>) -> Result<Periodic> {
        match identify::one(py, &self.0, &identify::identifier(None, None)?)? {
            Identity::Periodic(periodic) => Ok(periodic),
            other => {
                Err(Error::value(format_args!("the pattern does not repeat: {}", other.headline())))
            }
        }
    }
}

/// The start and the end of a slice or of one line, with `all` where the slice has none.
fn span(index: &Object, all: [BigInt; 2]) -> Result<[BigInt; 2]> {
    if !index.is_instance_of::<PySlice>() {
        let line = index.extract::<Coordinate>()?.0;
        return Ok([line.clone(), line + 1]);
    }
    let part =
        |name| Ok::<_, Error>(index.getattr(name)?.extract::<Option<Coordinate>>()?.map(|it| it.0));
    if part("step")?.is_some() {
        return Err(Error::value("a slice of a pattern cannot have a step"));
    }
    let [start, end] = all;
    Ok([part("start")?.unwrap_or(start), part("stop")?.unwrap_or(end)])
}

fn bad_index() -> Error {
    PyTypeError::new_err("expected p[generations], p[x, y] or p[left:right, top:bottom]").into()
}
