//! Patterns as values.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::PathBuf;

use lidka::count::with_commas;
use lidka::pattern::Changes;
use lidka::{Format, ReadOptions, Universe};
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::keywords::{Given, Keywords, Size, choose, memory_cap};
use crate::numbers::{Coordinate, Count, Exact, Region, exact};
use crate::pickling::{self, Reduced};
use crate::reading::{self, Folders, RuleText, Text, first_pattern, parse_rule, read_options};
use crate::running::{self, Run};
use crate::shared::Shared;
use crate::values::{self, Callable, Object};
use crate::watch::watched;
use crate::{arrays, identify, pictures};

/// Cells, with their rule and generation. A pattern never changes: methods return new ones.
///
/// `text` is a name from catalogue() such as "acorn", an apgcode such as "xq4_153", "soup:ID",
/// "random:640x480", or a pattern in any format. Without it the pattern is empty.
/// `rule` replaces the text's own rule, and may carry a grid, as in "B3/S23:T100,100".
/// `rules` is a folder of .rule files, or a list of folders. The other keywords are `seed` and
/// `density` for "random:WxH", and `symmetry` for "soup:ID".
///
/// x grows to the right and y downward. Two patterns are equal when they have the same rule and
/// the same cells in the same places. `|`, `&`, `-` and `^` treat patterns as sets of cells.
///
/// >>> Pattern("acorn").advance(5206).population
/// 633
#[pyclass(frozen, mapping, module = "lidka")]
pub struct Pattern(pub lidka::Pattern);

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (text=None, rule=None, *, rules=None, **soup))]
    fn new(
        py: Python<'_>,
        text: Option<Text<'_>>,
        rule: Option<RuleText>,
        rules: Option<Folders>,
        soup: Option<&Given>,
    ) -> Result<Self> {
        let options = reading::with_soup_options(read_options(py, rule, rules, None)?, soup)?;
        let text = text.map_or("x = 0, y = 0\n!", |text| text.0);
        first_pattern(py, || options.resolve_text(text)).map(Self)
    }

    /// Reads a pattern file of any format, plain or gzipped. Its .rule file may lie beside it.
    #[staticmethod]
    #[pyo3(signature = (path, rule=None, *, rules=None, memory=None))]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        rule: Option<RuleText>,
        rules: Option<Folders>,
        memory: Option<Size>,
    ) -> Result<Self> {
        let options = read_options(py, rule, rules, memory)?;
        first_pattern(py, || options.read_file(path)).map(Self)
    }

    /// Reads the bytes of a pattern file of any format, plain or gzipped.
    #[staticmethod]
    #[pyo3(signature = (contents, rule=None, *, rules=None, memory=None))]
    fn read(
        py: Python<'_>,
        contents: &[u8],
        rule: Option<RuleText>,
        rules: Option<Folders>,
        memory: Option<Size>,
    ) -> Result<Self> {
        let options = read_options(py, rule, rules, memory)?;
        first_pattern(py, || options.read(contents)).map(Self)
    }

    /// A soup in which each cell is alive with probability `density`.
    ///
    /// Its top-left cell is at (0, 0), or it is in the middle of a bounded grid. A seed always
    /// gives the same cells. Without one, a seed is chosen and put in the pattern's notes.
    #[staticmethod]
    #[pyo3(signature = (width, height, density=0.5, seed=None, *, rule=None, rules=None))]
    fn random(
        py: Python<'_>,
        width: Count,
        height: Count,
        density: f64,
        seed: Option<Count>,
        rule: Option<RuleText>,
        rules: Option<Folders>,
    ) -> Result<Self> {
        let mut options = read_options(py, rule, rules, None)?;
        (options.density, options.seed) = (density, seed.map(reading::seed).transpose()?);
        let (width, height) =
            (width.within("width", 1..=u32::MAX)?, height.within("height", 1..=u32::MAX)?);
        first_pattern(py, || options.random(width, height)).map(Self)
    }

    /// The pattern of an array of integer or boolean states, indexed [y, x].
    ///
    /// On the open plane cells[0, 0] is at (0, 0). On a bounded grid the array is the whole grid,
    /// or lies in its middle if it is smaller.
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None, *, rules=None))]
    fn from_array(cells: &Object, rule: Option<RuleText>, rules: Option<Folders>) -> Result<Self> {
        arrays::read_states(cells, &parse_rule(cells.py(), rule, rules)?).map(Self)
    }

    /// The pattern of an array, or any collection, of (x, y) or of (x, y, state).
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None, *, rules=None, memory=None))]
    fn from_cells(
        cells: &Object,
        rule: Option<RuleText>,
        rules: Option<Folders>,
        memory: Option<Size>,
    ) -> Result<Self> {
        let py = cells.py();
        arrays::read_cells(cells, parse_rule(py, rule, rules)?, memory_cap(py, memory)?).map(Self)
    }

    /// The rule in its canonical spelling, with any grid.
    #[getter]
    fn rule<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::rule(py, self.0.rule())
    }

    /// How many generations lie behind the pattern.
    #[getter]
    fn generation(&self) -> Exact {
        exact(self.0.generation().clone())
    }

    /// The number of cells in any state but 0.
    #[getter]
    fn population(&self, py: Python<'_>) -> Exact {
        exact(py.detach(|| self.0.population()))
    }

    /// The smallest box around the live cells, or None if there are none.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        values::bounds(py, py.detach(|| self.0.bounds()))
    }

    /// The pattern's name, author and comments.
    #[getter]
    fn notes<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::notes(py, self.0.notes())
    }

    /// The state of one cell: 0 for dead and, in Life, 1 for alive.
    fn get(&self, x: Coordinate, y: Coordinate) -> u8 {
        self.0.get(x.0, y.0)
    }

    /// The states as a uint8 array, indexed [y, x].
    ///
    /// It covers `region`, which is (x, y, width, height). By default that is the whole of a
    /// bounded grid, and on the open plane the pattern's bounds.
    #[pyo3(signature = (region=None))]
    fn to_array<'py>(&self, py: Python<'py>, region: Option<Region>) -> Result<Object<'py>> {
        arrays::states(py, &self.0, region.map(|region| region.0))
    }

    /// The live cells in reading order, as an int64 array of (x, y), or of (x, y, state).
    #[pyo3(signature = (*, states=false))]
    fn cells<'py>(&self, py: Python<'py>, states: bool) -> Result<Object<'py>> {
        arrays::coordinates(py, &self.0, states)
    }

    /// The pattern some generations later. To step repeatedly, a Universe is faster.
    ///
    /// `output` is a file to save it in. For "out.mc", a run that is stopped or lasts over a minute
    /// keeps "out.unfinished.mc" until then; see Pattern.resume. The options are those of Universe.
    ///
    /// If the run is interrupted or fails, the exception's `partial` is the pattern at the last
    /// generation reached.
    #[pyo3(signature = (generations, *, output=None, **options))]
    pub fn advance(
        &self,
        py: Python<'_>,
        generations: Count,
        output: Option<PathBuf>,
        options: Option<&Given>,
    ) -> Result<Self> {
        let options = Keywords::read(options, Keywords::running)?;
        let target = self.0.generation() + generations.0;
        Self::result_of(
            py,
            &Run { target, options, source: None, output: output.as_deref() },
            self.0.clone(),
        )
    }

    /// Carries a run on to generation `until`, from the file that it left when it was stopped or killed.
    ///
    /// The other arguments are those of advance. Given the run's own `output`, the file is kept up
    /// to date, and removed at the end.
    #[staticmethod]
    #[pyo3(signature = (path, until, *, output=None, **options))]
    fn resume(
        py: Python<'_>,
        path: PathBuf,
        until: Count,
        output: Option<PathBuf>,
        options: Option<&Given>,
    ) -> Result<Self> {
        let options = Keywords::read(options, Keywords::running)?;
        let reading = ReadOptions { memory: options.memory, ..ReadOptions::default() };
        let pattern = first_pattern(py, || reading.read_file(&path))?;
        if until.0 < *pattern.generation() {
            let reached = with_commas(pattern.generation());
            return Err(Error::value(format_args!(
                "the pattern is already at generation {reached}"
            )));
        }
        let run = Run { target: until.0, options, source: Some(&path), output: output.as_deref() };
        Self::result_of(py, &run, pattern)
    }

    /// The population now and after each `every` generations. See Universe.population_series.
    #[pyo3(signature = (generations, every=None, **options))]
    fn population_series<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        every: Option<Count>,
        options: Option<&Given>,
    ) -> Result<Object<'py>> {
        let options = Keywords::read(options, Keywords::running)?;
        let universe = py.detach(|| Universe::with_options(&self.0, &options))?;
        running::population_series(py, &Shared::new(universe), generations, every)
    }

    /// What the pattern is or becomes.
    ///
    /// It gives up after a million generations or ten seconds or, if `generations` or `seconds`
    /// is given, only after that. `period` checks in one run that the pattern is back after so many
    /// generations. The other options are those of Universe.
    ///
    /// >>> print(Pattern("glider").identify())
    /// glider: spaceship of period 4, c/4 diagonal
    #[pyo3(signature = (generations=None, **options))]
    fn identify<'py>(
        &self,
        py: Python<'py>,
        generations: Option<Count>,
        options: Option<&Given>,
    ) -> Result<Object<'py>> {
        let identity = identify::one(py, &self.0, &identify::identifier(generations, options)?)?;
        Ok(values::identity(py, &identity)?)
    }

    /// What changed from this pattern to a later one.
    fn diff<'py>(&self, py: Python<'py>, later: &Self) -> PyResult<Object<'py>> {
        static CHANGES: Callable = Callable::new("lidka", "Changes");
        let Changes { cells, added, removed, shift, .. } =
            py.detach(|| self.0.changes_to(&later.0));
        let (changed, bounds) = (exact(cells.population()), values::bounds(py, cells.bounds())?);
        let shift = shift.map(|(dx, dy)| (exact(dx), exact(dy)));
        CHANGES.call(py, (changed, bounds, exact(added), exact(removed), shift, Self(cells)))
    }

    /// Saves the pattern, whole or not at all, as .rle, .mc, .cells or .lif, with or without .gz.
    ///
    /// `memory` is a cap, as for Universe. A macrocell file comes out longer if memory is short.
    #[pyo3(signature = (path, *, memory=None))]
    fn save(&self, py: Python<'_>, path: PathBuf, memory: Option<Size>) -> Result<()> {
        let memory = memory_cap(py, memory)?;
        py.detach(|| self.0.save_within(&path, memory))
            .map_err(|error| Error::of_pattern_file(error, &path))
    }

    /// The pattern as the text of a file: "rle", "mc", "cells" or "lif".
    #[pyo3(signature = (format="rle"))]
    fn text(&self, py: Python<'_>, format: &str) -> Result<String> {
        let extension = choose("format", format, &Format::ALL.map(Format::extension))?;
        let format = Format::of_path(format!("pattern.{extension}"))?;
        Ok(py.detach(|| format.text(&self.0))?)
    }

    /// The pattern as RLE for a forum post: the header and the cells, with no notes.
    fn bare_rle(&self, py: Python<'_>) -> Result<String> {
        Ok(py.detach(|| self.0.bare_rle())?)
    }

    /// The pattern as a PNG, which a notebook shows.
    ///
    /// The keywords are `region`, which is (x, y, width, height) in cells; `width`, `height` and
    /// `cell_size` in pixels; `theme`, which is "dark", "light" or "mono"; and `hide_grid`.
    /// `cell_periods=True` colours each cell of an oscillator by its own period.
    #[pyo3(signature = (**look))]
    fn png<'py>(&self, py: Python<'py>, look: Option<&Given>) -> Result<Object<'py>> {
        pictures::png(py, &self.0, look)
    }

    /// The pattern as an SVG, which a notebook shows. The keywords are those of png.
    #[pyo3(signature = (**look))]
    fn svg<'py>(&self, py: Python<'py>, look: Option<&Given>) -> Result<Object<'py>> {
        pictures::svg(py, &self.0, look)
    }

    /// The pattern's run as a looping GIF, which a notebook plays.
    ///
    /// It has `frames` frames (60), `step` generations apart (1), that each show for `delay`
    /// milliseconds (80). With `follow=True` it moves with a spaceship and loops over whole periods.
    /// `zoom_from` or `zoom_to` is a region to start or end on. The other keywords are those of png and of Universe.
    #[pyo3(signature = (frames=None, step=None, delay=None, **options))]
    fn gif<'py>(
        &self,
        py: Python<'py>,
        frames: Option<Count>,
        step: Option<Count>,
        delay: Option<Count>,
        options: Option<&Given>,
    ) -> Result<Object<'py>> {
        pictures::gif(py, &self.0, frames, step, delay, options)
    }

    fn __bool__(&self) -> bool {
        !self.0.is_empty()
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> bool {
        py.detach(|| self.0 == other.0)
    }

    fn __hash__(&self, py: Python<'_>) -> u64 {
        py.detach(|| hash_of(&self.0))
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Object>,
        copy: Option<bool>,
    ) -> Result<Object<'py>> {
        let _ = dtype;
        arrays::for_numpy(py, &self.0, copy)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        pickling::reduce(py, "restore_pattern", &self.0)
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(this: Py<Self>, _memo: &Object) -> Py<Self> {
        this
    }

    fn __repr__(&self) -> String {
        format!("<Pattern {}>", self.summary())
    }

    #[pyo3(signature = (**_filters))]
    pub fn _repr_mimebundle_<'py>(
        &self,
        py: Python<'py>,
        _filters: Option<&Given>,
    ) -> Result<Object<'py>> {
        pictures::bundle(py, &self.0, &self.summary())
    }
}

impl Pattern {
    fn result_of(py: Python<'_>, run: &Run, start: lidka::Pattern) -> Result<Self> {
        let (reached, outcome) = watched(py, |watch| run.execute(start, watch))?;
        outcome.map_err(|error| error.with_partial(py, Self(reached.clone())))?;
        Ok(Self(reached))
    }

    pub fn summary(&self) -> String {
        // A name is anyone's text, and must not reach a terminal raw.
        let name = self.0.notes().name.as_ref().map(|name| format!("{name:?}: "));
        let rule = self.0.rule().to_string();
        format!(
            "{}population {} at generation {} of {}",
            name.unwrap_or_default(),
            with_commas(self.0.population()),
            with_commas(self.0.generation()),
            rule.escape_debug()
        )
    }
}

/// Unpickles a Pattern.
#[pyfunction]
pub fn restore_pattern(version: u32, state: &Object) -> Result<Pattern> {
    pickling::restore(version, state).map(Pattern)
}

pub fn hash_of(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
