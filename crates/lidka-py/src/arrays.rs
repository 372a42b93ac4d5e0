//! NumPy arrays, read where they lie and made without a copy.

use std::fmt::Display;

use lidka::{BigUint, Lines, Pattern, Rect, Rule};
use num_traits::{AsPrimitive, PrimInt};
use numpy::ndarray::{ArrayView1, Zip};
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::numbers::exact;
use crate::values::{Callable, Object};
use crate::watch::watched;

/// The pattern of anything that NumPy takes for a two-dimensional array of states.
pub fn read_states(cells: &Object, rule: &Rule) -> Result<Pattern> {
    static STATES: Callable = Callable::new("lidka._arrays", "states");
    let (array, is_boolean): (Object, bool) = STATES.call(cells.py(), (cells,))?.extract()?;
    macro_rules! try_each {
        ($($element:ty),*) => {$(
            if let Ok(array) = array.cast::<PyArray2<$element>>() {
                return read_typed(array, is_boolean, rule);
            }
        )*};
    }
    try_each!(u8, i64, i8, u16, i16, u32, i32, u64);
    Err(PyTypeError::new_err("the array's integers are of an unknown size").into())
}

fn read_typed<T>(array: &Bound<'_, PyArray2<T>>, is_boolean: bool, rule: &Rule) -> Result<Pattern>
where
    T: Element + PrimInt + AsPrimitive<u8> + Display,
{
    let borrowed = array.try_readonly().map_err(PyErr::from)?;
    let rows = borrowed.as_array();
    let (height, width) = rows.dim();
    let by_columns = width > 1 && rows.strides()[0].abs() < rows.strides()[1].abs();
    let (lines, array) = if by_columns { (Lines::Columns, rows.t()) } else { (Lines::Rows, rows) };
    watched(borrowed.py(), |watch| {
        Pattern::from_array(width, height, rule.clone(), lines, |index, states| {
            narrow(array.row(index), states).map_err(|state| {
                let last = rule.states() - 1;
                Error::value(format_args!(
                    "cell state out of range: {rule} has states 0 to {last}, not {state}"
                ))
            })?;
            // Some libraries, such as Pillow, store true as 255.
            if is_boolean {
                states.iter_mut().for_each(|state| *state = (*state).min(1));
            }
            watch.check()
        })
    })
}

/// Copies a line into bytes, or returns a number in it that is no byte.
fn narrow<T>(line: ArrayView1<'_, T>, states: &mut [u8]) -> std::result::Result<(), T>
where
    T: PrimInt + AsPrimitive<u8>,
{
    let mut all_bits = T::zero();
    Zip::from(states).and(line).for_each(|state, &number| {
        (*state, all_bits) = (number.as_(), all_bits | number);
    });
    let is_no_byte = |number: &T| number.to_u8().is_none();
    let culprit = is_no_byte(&all_bits).then(|| line.iter().copied().find(is_no_byte));
    culprit.flatten().map_or(Ok(()), Err)
}

/// The pattern of any collection of `(x, y)` or `(x, y, state)`.
pub fn read_cells(cells: &Object, rule: Rule, memory: Option<u64>) -> Result<Pattern> {
    static COORDINATES: Callable = Callable::new("lidka._arrays", "coordinates");
    let batches = COORDINATES.call(cells.py(), (cells,))?.try_iter()?.unbind();
    let next_batch = |py: Python<'_>| -> Result<Option<Vec<_>>> {
        let Some(batch) = batches.bind(py).clone().next() else { return Ok(None) };
        let batch: PyReadonlyArray2<i64> = batch?.extract()?;
        let cell = |record: ArrayView1<i64>| {
            (record[0], record[1], record.get(2).map_or(1, |&state| state as u8))
        };
        Ok(Some(batch.as_array().outer_iter().map(cell).collect()))
    };
    watched(cells.py(), |watch| {
        let mut failure = None;
        let batches = std::iter::from_fn(|| {
            let batch = watch.check().and_then(|()| Python::attach(next_batch));
            batch.map_err(|error| failure = Some(error)).ok()?
        });
        let pattern = Pattern::from_states_within(batches.flatten(), rule, memory);
        failure.map_or_else(|| Ok(pattern?), Err)
    })
}

/// The states in a region, by default the pattern's own.
pub fn states<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    region: Option<Rect>,
) -> Result<Object<'py>> {
    let (states, region) = py.detach(|| {
        let region = region.unwrap_or_else(|| pattern.array_region());
        pattern.to_array(&region).map(|states| (states, region))
    })?;
    let shape = (exact(region.height), exact(region.width));
    Ok(PyArray1::from_vec(py, states).call_method1("reshape", shape)?)
}

/// What `numpy.asarray` asks for. NumPy itself converts the result to any `dtype` that it wants.
pub fn for_numpy<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    copy: Option<bool>,
) -> Result<Object<'py>> {
    if copy == Some(false) {
        return Err(Error::value("cells cannot be seen as an array without a copy"));
    }
    states(py, pattern, None)
}

pub fn coordinates<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    with_states: bool,
) -> Result<Object<'py>> {
    let numbers = py.detach(|| pattern.coordinates(with_states))?;
    let fields = 2 + usize::from(with_states);
    let shape = (numbers.len() / fields, fields);
    Ok(PyArray1::from_vec(py, numbers).call_method1("reshape", shape)?)
}

/// Counts on their way into an array of `int64`, or of Python's own integers if any needs more.
#[derive(Default)]
pub struct Counts {
    small: Vec<i64>,
    /// Every count from the first that is not small.
    rest: Vec<BigUint>,
}

impl Counts {
    pub fn push(&mut self, count: BigUint) {
        match i64::try_from(&count) {
            Ok(small) if self.rest.is_empty() => self.small.push(small),
            _ => self.rest.push(count),
        }
    }

    pub fn into_array(self, py: Python<'_>) -> PyResult<Object<'_>> {
        if self.rest.is_empty() {
            return Ok(PyArray1::from_vec(py, self.small).into_any());
        }
        let counts = self.small.into_iter().map(exact).chain(self.rest.into_iter().map(exact));
        let objects = counts.map(|count| count.into_pyobject(py).map(Bound::unbind));
        Ok(PyArray1::from_vec(py, objects.collect::<PyResult<_>>()?).into_any())
    }
}
