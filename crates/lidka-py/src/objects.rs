//! The objects in a pattern, and the copies of one pattern in another.

use lidka::analysis::{self, Query, Scan, ScanError};
use lidka::count::with_commas;
use lidka::{BigUint, Options, Rect};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList};

use crate::error::Result;
use crate::keywords::{Given, Keywords};
use crate::numbers::{Coordinate, Count, Exact, Region, exact};
use crate::pattern::Pattern;
use crate::pictures;
use crate::reading::Piece;
use crate::values::{self, Callable};
use crate::watch::in_background;

/// What a method's keywords say about a scan.
#[derive(Clone)]
pub struct Scanning {
    region: Option<Rect>,
    longest_period: u64,
    options: Options,
}

impl Scanning {
    /// `max_period`, and the options of a run.
    pub fn read(keywords: &Keywords) -> Result<Self> {
        let period = keywords
            .take::<Count>("max_period")?
            .map(|count| count.within("max_period", 1..=Scan::MAX_PERIOD));
        let longest_period = period.transpose()?.unwrap_or(Scan::default().longest_period);
        Ok(Self { region: None, longest_period, options: keywords.running()? })
    }

    /// The same, and `region`.
    fn read_with_region(keywords: &Keywords) -> Result<Self> {
        Ok(Self {
            region: keywords.take::<Region>("region")?.map(|region| region.0),
            ..Self::read(keywords)?
        })
    }

    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Scan) -> std::result::Result<T, ScanError> + Send,
    ) -> Result<T> {
        let Self { region, longest_period, options } = self.clone();
        Ok(in_background(py, |is_wanted| {
            job(&Scan { region, longest_period, options, keep_going: &|_| is_wanted() })
        })??)
    }
}

#[pymethods]
impl Pattern {
    /// The still lifes, oscillators and spaceships in the pattern, whether or not it has settled.
    ///
    /// `region` leaves out those that start outside (x, y, width, height). `max_period` is the longest
    /// period that is looked for (1,024). The other keywords are those of Universe.
    ///
    /// >>> Pattern("gosper-gun").advance(300).objects().census["xq4_153"]
    /// 10
    #[pyo3(signature = (**options))]
    fn objects(&self, py: Python<'_>, options: Option<&Given>) -> Result<Objects> {
        let scanning = Keywords::read(options, Scanning::read_with_region)?;
        Ok(Objects { found: scanning.run(py, |scan| self.0.objects(scan))?, scanning })
    }

    /// The object that the live cell at (x, y) belongs to, or None.
    #[pyo3(signature = (x, y, **options))]
    fn object_at(
        &self,
        py: Python<'_>,
        x: Coordinate,
        y: Coordinate,
        options: Option<&Given>,
    ) -> Result<Option<Object>> {
        let scanning = Keywords::read(options, Scanning::read)?;
        Ok(scanning.run(py, |scan| self.0.object_at(&x.0, &y.0, scan))?.map(Object))
    }

    /// Every copy of `what`, which is a Pattern or the text or name of one.
    ///
    /// A copy may be in any orientation and phase, unless `any_orientation` or `any_phase` is False.
    /// The cells within `border` (1) of its own must be dead, and so must those of the pattern `dead`.
    /// Those of the pattern `ignore` do not matter. The other keywords are those of objects.
    ///
    /// >>> Pattern("gosper-gun").advance(300).find("glider").count
    /// 10
    #[pyo3(signature = (what, **options))]
    fn find(&self, py: Python<'_>, what: Piece, options: Option<&Given>) -> Result<Matches> {
        let (query, scanning) = Keywords::read(options, |keywords| {
            let mask = |name| {
                keywords.take::<Piece>(name)?.map(|mask| mask.resolve(py, &self.0)).transpose()
            };
            let border = keywords
                .take::<Count>("border")?
                .map(|count| count.within("border", 0..=Query::MAX_BORDER));
            let usual = Query::new(what.resolve(py, &self.0)?);
            let query = Query {
                border: border.transpose()?.unwrap_or(usual.border),
                dead: mask("dead")?,
                ignore: mask("ignore")?,
                any_orientation: keywords.take("any_orientation")?.unwrap_or(usual.any_orientation),
                any_phase: keywords.take("any_phase")?.unwrap_or(usual.any_phase),
                ..usual
            };
            Ok((query, Scanning::read_with_region(keywords)?))
        })?;
        let found = scanning.run(py, |scan| self.0.find(&query, scan))?;
        Ok(Matches { found, searched: self.0.clone(), scanning })
    }

    /// The pattern with each copy of `what` replaced. It is find(what, **options).replaced(replacement).
    #[pyo3(signature = (what, replacement, **options))]
    fn replaced(
        &self,
        py: Python<'_>,
        what: Piece,
        replacement: Piece,
        options: Option<&Given>,
    ) -> Result<Self> {
        self.find(py, what, options)?.replaced(py, replacement)
    }

    /// The pattern some generations earlier, with its spaceships moved back and its oscillators
    /// stepped back. The result has been run forward, and comes to this pattern.
    ///
    /// Otherwise a ValueError says which objects or cells prevent it.
    #[pyo3(signature = (generations, **options))]
    pub fn rewound(
        &self,
        py: Python<'_>,
        generations: Count,
        options: Option<&Given>,
    ) -> Result<Self> {
        let scanning = Keywords::read(options, Scanning::read)?;
        scanning.run(py, |scan| self.0.rewound(generations.0, scan)).map(Self)
    }

    /// The sets of cells that touch, corners included, or that steps of up to `distance` cells join.
    #[pyo3(signature = (distance=None, **options))]
    fn components(
        &self,
        py: Python<'_>,
        distance: Option<Count>,
        options: Option<&Given>,
    ) -> Result<Vec<Self>> {
        let longest = lidka::Pattern::MAX_COMPONENT_DISTANCE;
        let distance = distance.map_or(Ok(1), |count| count.within("distance", 1..=longest))?;
        let parts = Keywords::read(options, Scanning::read)?
            .run(py, |scan| self.0.components(distance, scan))?;
        Ok(parts.into_iter().map(Self).collect())
    }
}

/// The objects in a pattern. Iterating gives each Object, in reading order.
#[pyclass(frozen, module = "lidka")]
pub struct Objects {
    found: analysis::Objects,
    scanning: Scanning,
}

#[pymethods]
impl Objects {
    /// How many there are, which unlike len() has no limit.
    #[getter]
    fn count(&self) -> Exact {
        exact(self.found.total())
    }

    /// How many there are of each apgcode, commonest first.
    #[getter]
    fn census<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let census = PyDict::new(py);
        self.found
            .kinds()
            .iter()
            .try_for_each(|kind| census.set_item(&kind.apgcode, exact(kind.count.clone())))?;
        Ok(census)
    }

    /// How many live cells belong to nothing that repeats by itself.
    #[getter]
    fn other_cells(&self) -> Exact {
        exact(self.found.other_cells().clone())
    }

    /// Those cells, where they are.
    fn other(&self, py: Python<'_>) -> Result<Pattern> {
        self.scanning.run(py, |scan| self.found.other(scan)).map(Pattern)
    }

    /// The census with names and shares, commonest first.
    fn table<'py>(&self, py: Python<'py>) -> PyResult<Vec<values::Object<'py>>> {
        static TALLY: Callable = Callable::new("lidka", "Tally");
        let total = exact(self.found.total()).into_pyobject(py)?;
        let row = |kind: &analysis::Kind| {
            let count = exact(kind.count.clone()).into_pyobject(py)?;
            TALLY.call(py, (&kind.apgcode, kind.name, &count, count.div(&total)?))
        };
        self.found.kinds().iter().map(row).collect()
    }

    /// A PNG with each kind outlined and named. The keywords are those of Pattern.png.
    #[pyo3(signature = (**look))]
    fn png<'py>(&self, py: Python<'py>, look: Option<&Given>) -> Result<values::Object<'py>> {
        pictures::labelled(py, &self.found, look, "image/png", |picture, file| {
            picture.write_png(file)
        })
    }

    /// The same as an SVG.
    #[pyo3(signature = (**look))]
    fn svg<'py>(&self, py: Python<'py>, look: Option<&Given>) -> Result<values::Object<'py>> {
        pictures::labelled(py, &self.found, look, "image/svg+xml", |picture, file| {
            picture.write_svg(file)
        })
    }

    fn __len__(&self) -> PyResult<usize> {
        length(&self.found.total())
    }

    fn __bool__(&self) -> bool {
        !self.found.kinds().is_empty()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyIterator>> {
        let list = self.scanning.run(py, |scan| self.found.list(scan))?;
        Ok(PyList::new(py, list.into_iter().map(Object))?.try_iter()?)
    }

    fn __repr__(&self) -> String {
        format!("<Objects {}>", self.found)
    }

    #[pyo3(signature = (**_filters))]
    fn _repr_mimebundle_<'py>(
        &self,
        py: Python<'py>,
        _filters: Option<&Given>,
    ) -> Result<values::Object<'py>> {
        pictures::figure(self.png(py, None)?, &self.found.to_string())
    }
}

/// A still life, an oscillator or a spaceship, in its place.
///
/// Its cells are Pattern(apgcode).advance(phase).transformed(transform), with their corner at (x, y).
#[pyclass(frozen, eq, module = "lidka")]
#[derive(PartialEq)]
pub struct Object(analysis::Object);

#[pymethods]
impl Object {
    /// Its apgcode, such as "xq4_153".
    #[getter]
    fn apgcode(&self) -> &str {
        self.0.apgcode()
    }

    /// Its common name, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The leftmost column of its cells.
    #[getter]
    fn x(&self) -> Exact {
        exact(self.0.x().clone())
    }

    /// The top row of its cells.
    #[getter]
    fn y(&self) -> Exact {
        exact(self.0.y().clone())
    }

    /// The box around its cells.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Option<values::Object<'py>>> {
        values::bounds(py, Some(self.0.bounds()))
    }

    /// How it is turned or mirrored from the cells of its apgcode.
    #[getter]
    fn transform(&self) -> &'static str {
        self.0.transform().name()
    }

    /// How many generations it is ahead of the cells of its apgcode.
    #[getter]
    fn phase(&self) -> u64 {
        self.0.phase()
    }

    /// The generations that it takes to come back.
    #[getter]
    fn period(&self) -> u64 {
        self.0.period()
    }

    /// How far it moves to the right in a period.
    #[getter]
    fn dx(&self) -> i64 {
        self.0.displacement().0
    }

    /// How far it moves down in a period.
    #[getter]
    fn dy(&self) -> i64 {
        self.0.displacement().1
    }

    /// The line that a spaceship travels along, or None.
    #[getter]
    fn lane(&self) -> Option<Exact> {
        self.0.lane().map(exact)
    }

    /// How far a spaceship has come along its lane, which rises by one each generation, or None.
    #[getter]
    fn timing(&self) -> Option<Exact> {
        self.0.timing().map(exact)
    }

    /// Its cells, where they are.
    #[getter]
    fn pattern(&self) -> Pattern {
        Pattern(self.0.pattern())
    }

    fn __hash__(&self) -> u64 {
        crate::pattern::hash_of(&(self.0.apgcode(), self.0.x(), self.0.y()))
    }

    fn __repr__(&self) -> String {
        format!("<Object {}>", self.0.to_string().escape_debug())
    }
}

/// Every copy of something in a pattern. Iterating gives each Match, in reading order.
#[pyclass(frozen, module = "lidka")]
pub struct Matches {
    found: analysis::Matches,
    searched: lidka::Pattern,
    scanning: Scanning,
}

#[pymethods]
impl Matches {
    /// How many there are, which unlike len() has no limit.
    #[getter]
    fn count(&self) -> Exact {
        exact(self.found.count().clone())
    }

    /// The live cells of them all, where they are.
    fn cells(&self, py: Python<'_>) -> Result<Pattern> {
        self.scanning.run(py, |scan| self.found.cells(scan)).map(Pattern)
    }

    /// The pattern with each of them taken out, and `replacement` put in its place.
    ///
    /// The replacement lies in the same coordinates as what was found, and is turned and moved as that
    /// was. If it repeats, it is also advanced by the match's phase. Pattern() deletes the matches.
    fn replaced(&self, py: Python<'_>, replacement: Piece) -> Result<Pattern> {
        let replacement = replacement.resolve(py, &self.searched)?;
        self.scanning.run(py, |scan| self.found.replaced(&replacement, scan)).map(Pattern)
    }

    fn __len__(&self) -> PyResult<usize> {
        length(self.found.count())
    }

    fn __bool__(&self) -> bool {
        *self.found.count() != BigUint::ZERO
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyIterator>> {
        static MATCH: Callable = Callable::new("lidka", "Match");
        let list = PyList::empty(py);
        for found in self.scanning.run(py, |scan| self.found.list(scan))? {
            py.check_signals()?;
            let Rect { x, y, width, height } = found.bounds;
            let fields = (
                exact(x),
                exact(y),
                exact(width),
                exact(height),
                found.transform.name(),
                found.phase,
            );
            list.append(MATCH.call(py, fields)?)?;
        }
        Ok(list.try_iter()?)
    }

    fn __repr__(&self) -> String {
        format!("<Matches {}>", with_commas(self.found.count()))
    }
}

fn length(count: &BigUint) -> PyResult<usize> {
    let refusal =
        || pyo3::exceptions::PyOverflowError::new_err("there are too many for len(); use count");
    isize::try_from(count).map(isize::unsigned_abs).map_err(|_| refusal())
}
