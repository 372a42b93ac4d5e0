//! A census as a value, and the pieces that `lidka.census` drives.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use lidka::analysis::{FindKind, LongLived, Tally};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::error::{Error, Result};
use crate::keywords::{Given, Keywords};
use crate::numbers::Count;
use crate::pattern::Pattern;
use crate::reading::{RuleText, parse_rule};
use crate::values::{self, Callable, Object};
use crate::watch::SLICE;

/// The objects that some soups leave, as lidka.census returns it. A census never changes.
///
/// It depends only on which soups it holds, so ranges can be searched anywhere and merged.
/// Census(rule, symmetry) is one of no soups.
#[pyclass(frozen, eq, module = "lidka")]
#[derive(PartialEq)]
pub struct Census(lidka::Census);

#[pymethods]
impl Census {
    #[new]
    #[pyo3(signature = (rule=None, symmetry="C1"))]
    fn new(py: Python<'_>, rule: Option<RuleText>, symmetry: &str) -> Result<Self> {
        let symmetry = symmetry.parse().map_err(Error::value)?;
        Ok(Self(lidka::Census::new(&parse_rule(py, rule, None)?, symmetry)?))
    }

    /// Reads a census file, from Python or from the command line.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        let census = py.detach(|| lidka::Census::load(&path));
        census.map(Self).map_err(|error| Error::of_census_file(error, &path))
    }

    /// Reads what to_json wrote.
    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> Result<Self> {
        Ok(Self(py.detach(|| lidka::Census::from_json(text))?))
    }

    /// The rule that the soups ran in.
    #[getter]
    fn rule<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::rule(py, self.0.rule())
    }

    /// The soups' symmetry.
    #[getter]
    fn symmetry(&self) -> String {
        self.0.symmetry().to_string()
    }

    /// How many soups were searched, counting those that grow or did not settle.
    #[getter]
    fn soups(&self) -> u64 {
        self.0.soups()
    }

    /// The soups that were searched, as (root, range of numbers).
    #[getter]
    fn ranges<'py>(&self, py: Python<'py>) -> PyResult<Vec<(&str, Object<'py>)>> {
        self.0.ranges().map(|(root, numbers)| Ok((root, range(py, numbers)?))).collect()
    }

    /// The count of each object by apgcode, commonest first.
    #[getter]
    fn objects<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.tallies().iter().map(|row| (row.apgcode, row.count)).into_py_dict(py)
    }

    /// For each apgcode, the ids of the first five soups that leave it.
    #[getter]
    fn samples(&self) -> BTreeMap<&String, Vec<String>> {
        let apgcodes = self.0.objects().keys();
        apgcodes.map(|apgcode| (apgcode, self.full_ids(self.0.samples(apgcode)))).collect()
    }

    /// The ten soups that took longest to settle, longest first.
    #[getter]
    fn longest_lived<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.records(py, self.0.longest_lived())
    }

    /// The ten soups that took longest to die out, longest first.
    #[getter]
    fn diehards<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.records(py, self.0.diehards())
    }

    /// The ten soups that settled with the most cells, largest first.
    #[getter]
    fn largest<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.records(py, self.0.largest())
    }

    /// The ids of the soups that grow for ever. Their guns, puffers and ash are counted, but not
    /// their trails.
    #[getter]
    fn growing(&self) -> Vec<String> {
        self.full_ids(self.0.growing())
    }

    /// The growing soups of which a file of version 1 counted nothing. lidka.merge counts them, and so
    /// does a search that resumes from the file.
    #[getter]
    fn uncounted(&self) -> Vec<String> {
        self.full_ids(self.0.uncounted())
    }

    /// The ids of the soups that were given up on, unless they are small. Nothing in them is counted.
    #[getter]
    fn unsettled(&self) -> Vec<String> {
        self.full_ids(self.0.unsettled())
    }

    /// The search that showed the rule to be explosive, if this one of small soups took its place.
    #[getter]
    fn abandoned(&self) -> Option<Self> {
        self.0.abandoned().cloned().map(Self)
    }

    /// A sentence on each thing that the counts leave out, or that must be known to read them.
    #[getter]
    fn remarks(&self) -> Vec<String> {
        self.0.remarks()
    }

    /// A Tally for each object, commonest first, such as pandas.DataFrame takes.
    fn table<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        static TALLY: Callable = Callable::new("lidka", "Tally");
        (self.tallies().iter())
            .map(|row| TALLY.call(py, (row.apgcode, row.name, row.count, row.share)))
            .collect()
    }

    /// A Find for each object, commonest first, with its kind, period and speed.
    ///
    /// Kinds such as "spaceship", "oscillator", "gun", "puffer" or "still life" leave out the others.
    #[pyo3(signature = (*kinds))]
    fn finds<'py>(&self, py: Python<'py>, kinds: Vec<String>) -> Result<Vec<Object<'py>>> {
        static FIND: Callable = Callable::new("lidka", "Find");
        let (kinds, finds) = (parse_kinds(&kinds)?, py.detach(|| self.0.finds()));
        let row = |find: &lidka::analysis::Find| {
            let (kind, (dx, dy)) = (<&str>::from(find.kind), find.displacement.unwrap_or_default());
            let (apgcode, sample) = (&find.apgcode, &find.sample);
            let fields = (
                apgcode,
                find.name,
                find.count,
                find.share,
                kind,
                find.period,
                dx,
                dy,
                find.speed(),
                sample,
                find.is_rare,
            );
            Ok(FIND.call(py, fields)?)
        };
        finds.iter().filter(|find| kinds.contains(&find.kind)).map(row).collect()
    }

    /// The cells of an object in this census. For a gun or a puffer they are those in its first sample.
    fn pattern(&self, py: Python<'_>, apgcode: &str) -> Result<Pattern> {
        let object =
            self.0.objects().contains_key(apgcode).then(|| py.detach(|| self.0.object(apgcode)));
        let missing = || Error::value(format_args!("this census has no cells for {apgcode:?}"));
        object.flatten().map(Pattern).ok_or_else(missing)
    }

    /// The soup with an id from this census's samples or records, which may be a given pattern.
    fn soup(&self, id: &str) -> Result<Pattern> {
        if !self.0.is_of_patterns() {
            return Ok(Pattern(
                lidka::ReadOptions::default().resolve_name(&format!("soup:{id}"))?.pattern,
            ));
        }
        let missing = || Error::value(format_args!("this census has not kept the pattern {id:?}"));
        self.0.soup(id).map(Pattern).ok_or_else(missing)
    }

    /// Writes a web page with a moving picture of each find, or of those of some kinds. It works offline.
    #[pyo3(signature = (path, *kinds))]
    fn save_report(&self, py: Python<'_>, path: PathBuf, kinds: Vec<String>) -> Result<()> {
        let kinds = parse_kinds(&kinds)?;
        py.detach(|| self.0.save_report(&path, &kinds))
            .map_err(|error| Error::of_census_file(error, &path))
    }

    /// The ranges of numbers that are still to do, of `soups` soups from `first` with this root.
    #[pyo3(signature = (root, soups, first=None))]
    fn missing<'py>(
        &self,
        py: Python<'py>,
        root: &str,
        soups: Count,
        first: Option<Count>,
    ) -> Result<Vec<Object<'py>>> {
        let missing = self.0.missing(root, numbers(soups, first)?).into_iter();
        Ok(missing.map(|numbers| range(py, numbers)).collect::<PyResult<_>>()?)
    }

    /// The sum of two censuses, which must agree in rule and symmetry and share no soup.
    fn merge(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        py.detach(|| {
            let mut sum = self.0.clone();
            sum.merge(&other.0)?;
            Ok(Self(sum))
        })
    }

    /// Saves the census, whole or not at all. A file that holds anything else is refused.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| self.0.save(&path)).map_err(|error| Error::of_census_file(error, &path))
    }

    /// The census as JSON, just as it is saved.
    fn to_json(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_json())
    }

    /// What a file holds of a search in this rule and symmetry, if anything.
    fn _resume(
        &self,
        py: Python<'_>,
        path: PathBuf,
        root: &str,
        soups: Count,
        first: Count,
    ) -> Result<Self> {
        let (rule, symmetry, numbers) =
            (self.0.rule(), self.0.symmetry(), numbers(soups, Some(first))?);
        let census = py.detach(|| lidka::Census::resume(&path, rule, symmetry, root, numbers));
        census.map(Self).map_err(|error| Error::of_census_file(error, &path))
    }

    /// What a file holds of a search of patterns, or an empty census of them.
    #[staticmethod]
    fn _of_patterns(
        py: Python<'_>,
        rule: RuleText,
        path: Option<PathBuf>,
        root: &str,
    ) -> Result<Self> {
        let rule = parse_rule(py, Some(rule), None)?;
        let empty = lidka::Census::of_patterns(&rule)?;
        let Some(path) = path else { return Ok(Self(empty)) };
        let census = py.detach(|| lidka::Census::resume_patterns(&path, &rule, root));
        census.map(Self).map_err(|error| Error::of_census_file(error, &path))
    }

    /// The census of small soups that takes this one's place, if it is explosive.
    fn _with_small_soups_if_explosive(&self) -> Option<Self> {
        self.0.is_explosive().then(|| Self(self.0.clone().with_small_soups()))
    }

    /// The JSON carries its format's version.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.to_json(py),)))
    }

    fn __repr__(&self) -> String {
        format!("<Census {}>", self.0.description().escape_debug())
    }

    fn _repr_html_(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.report_excerpt())
    }
}

impl Census {
    fn records<'py>(&self, py: Python<'py>, soups: &[LongLived]) -> PyResult<Vec<Object<'py>>> {
        static LONG_LIVED: Callable = Callable::new("lidka", "LongLived");
        let fields =
            |soup: &LongLived| (self.0.full_id(&soup.id), soup.lifespan, soup.final_population);
        soups.iter().map(|soup| LONG_LIVED.call(py, fields(soup))).collect()
    }

    fn full_ids(&self, ids: &[String]) -> Vec<String> {
        ids.iter().map(|id| self.0.full_id(id)).collect()
    }

    fn tallies(&self) -> Vec<Tally<'_>> {
        Tally::table(self.0.objects(), self.0.rule())
    }
}

/// An empty list means every kind.
fn parse_kinds(names: &[String]) -> Result<Vec<FindKind>> {
    if names.is_empty() {
        return Ok(FindKind::ALL.into());
    }
    names.iter().map(|name| name.parse().map_err(Error::value)).collect()
}

fn numbers(soups: Count, first: Option<Count>) -> Result<Range<u64>> {
    let first = first.map_or(Ok(0), |first| first.within("first", 0..=u64::MAX))?;
    Ok(first..first + soups.within("soups", 0..=u64::MAX - first)?)
}

fn range(py: Python<'_>, numbers: Range<u64>) -> PyResult<Object<'_>> {
    static RANGE: Callable = Callable::new("builtins", "range");
    RANGE.call(py, (numbers.start, numbers.end))
}

/// Adds to a census the soups that it lacks, of `soups` soups from `first`.
#[pyclass(frozen, module = "lidka._native")]
pub struct Search(Mutex<lidka::Search>);

#[pymethods]
impl Search {
    #[new]
    #[pyo3(signature = (census, root, soups, first, **options))]
    fn new(
        py: Python<'_>,
        census: &Census,
        root: &str,
        soups: Count,
        first: Count,
        options: Option<&Given>,
    ) -> Result<Self> {
        let numbers = numbers(soups, Some(first))?;
        let options = Keywords::read(options, Keywords::running)?;
        let search = py.detach(|| lidka::Search::new(census.0.clone(), root, numbers, &options))?;
        Ok(Self(search.into()))
    }

    /// A search of the patterns that it is given.
    #[staticmethod]
    #[pyo3(signature = (census, root, **options))]
    fn of_patterns(
        py: Python<'_>,
        census: &Census,
        root: &str,
        options: Option<&Given>,
    ) -> Result<Self> {
        let options = Keywords::read(options, Keywords::running)?;
        Ok(Self(py.detach(|| lidka::Search::of_patterns(census.0.clone(), root, &options))?.into()))
    }

    /// A search of only the soups that a file of version 1 left uncounted.
    #[staticmethod]
    #[pyo3(signature = (census, **options))]
    fn of_uncounted(py: Python<'_>, census: &Census, options: Option<&Given>) -> Result<Self> {
        let options = Keywords::read(options, Keywords::running)?;
        Ok(Self(py.detach(|| lidka::Search::of_uncounted(census.0.clone(), &options))?.into()))
    }

    fn add_pattern(&self, py: Python<'_>, pattern: &Pattern) -> Result<()> {
        Ok(py.detach(|| self.0.lock().add_pattern(&pattern.0))?)
    }

    fn wants_patterns(&self, py: Python<'_>) -> bool {
        py.detach(|| self.0.lock().wants_patterns())
    }

    fn check_input_is_whole(&self, py: Python<'_>) -> Result<()> {
        Ok(py.detach(|| self.0.lock().check_input_is_whole())?)
    }

    /// Searches for a moment, and says whether every soup is done.
    fn run_a_while(&self, py: Python<'_>) -> Result<bool> {
        Ok(py.detach(|| self.0.lock().run_for(SLICE))?)
    }

    fn has_turned_to_small_soups(&self, py: Python<'_>) -> bool {
        py.detach(|| self.0.lock().has_turned_to_small_soups())
    }

    /// How many soups the census holds so far.
    fn soups(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.0.lock().soups())
    }

    /// How many soups are still to do.
    fn remaining(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.0.lock().remaining())
    }

    /// The census of the soups done so far.
    fn census(&self, py: Python<'_>) -> Result<Census> {
        Ok(Census(py.detach(|| self.0.lock().census().cloned())?))
    }
}

/// The patterns in a file that may hold many, one at a time.
#[pyclass(frozen, module = "lidka._native")]
pub struct PatternFile(Mutex<lidka::format::Patterns<'static>>, PathBuf);

#[pymethods]
impl PatternFile {
    #[new]
    fn new(path: PathBuf, rule: Option<String>) -> Result<Self> {
        let file = std::fs::File::open(&path).map_err(|error| Error::of_file(&error, &path))?;
        let patterns = lidka::ReadOptions { rule, ..Default::default() }.read_each(file)?;
        Ok(Self(patterns.into(), path))
    }

    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> Result<Option<Pattern>> {
        let next = py.detach(|| self.0.lock().next().transpose());
        let named = |error| Error::value(format_args!("{}: {error}", self.1.display()));
        Ok(next.map_err(named)?.map(Pattern))
    }
}

/// Calls `step` until it returns true, and `save` before, after and on a search's schedule.
#[pyfunction]
pub fn search_and_save(step: &Object, save: &Object) -> PyResult<()> {
    let schedule = lidka::universe::SaveSchedule::for_search();
    schedule.run(&mut (), |()| step.call0()?.is_truthy(), |()| save.call0().map(drop))
}
