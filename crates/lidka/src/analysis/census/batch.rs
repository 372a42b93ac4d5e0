//! The share of a search that one thread does at a go.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::candidates::Candidate;
use super::finds::Specimen;
use super::known::KnownObjects;
use super::records::List;
use super::soup::{Outcome, Remains, Soup, SoupRunner};
use super::{Census, CensusError, SAMPLES, given};
use crate::analysis::cells::Cells;

/// After this long a task starts no more soups, so that other threads can share the rest.
const LONGEST_TASK: Duration = Duration::from_millis(150);

/// What one soup left. It prints as its id, a tab, and `apgcode:count` for each object or else `-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoupCensus {
    /// The soup's id.
    pub id: String,
    /// Its objects by apgcode, or `None` if it did not settle or grow steadily.
    pub objects: Option<BTreeMap<String, u64>>,
}

impl fmt::Display for SoupCensus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(objects) = &self.objects else { return write!(formatter, "{}\t-", self.id) };
        let counts: Vec<_> =
            objects.iter().map(|(apgcode, count)| format!("{apgcode}:{count}")).collect();
        write!(formatter, "{}\t{}", self.id, counts.join(" "))
    }
}

/// Consecutive soups to search.
pub(super) struct Task {
    /// A census of no soups.
    pub empty: Census,
    pub root: String,
    pub numbers: Range<u64>,
    /// The pattern for each number, if they are a user's own.
    pub given: Vec<Arc<Cells>>,
    /// The least score that could make each list of records, if they are kept.
    pub least_scores: Option<[u64; 3]>,
    pub records_soups: bool,
}

/// What came of a task. The census still lacks its records.
pub(super) struct Batch {
    pub census: Census,
    /// As many of the task's numbers as there was time for.
    pub numbers: Range<u64>,
    /// The numbers of the unsettled soups that are listed, in order.
    pub unsettled: Vec<u64>,
    pub candidates: Vec<Candidate>,
    pub soups: Vec<SoupCensus>,
}

/// An object's count, and the least few numbers of the soups that held it.
#[derive(Default)]
struct Occurrences {
    count: u64,
    samples: Vec<u64>,
}

/// The results of soups that come in any order.
#[derive(Default)]
struct Results {
    occurrences: Vec<Occurrences>,
    specimens: BTreeMap<String, (u64, Specimen)>,
    growing: Vec<u64>,
    unsettled: Vec<u64>,
    candidates: Vec<Candidate>,
    soups: BTreeMap<u64, Option<BTreeMap<String, u64>>>,
}

impl Task {
    pub fn run(self, runner: &mut SoupRunner) -> Result<Batch, CensusError> {
        runner.known.forget_if_full();
        let (started, first) = (Instant::now(), self.numbers.start);
        let (mut results, mut end) = (Results::default(), first);
        let numbers = self.numbers.clone();
        let in_time =
            numbers.take_while(|&number| number == first || started.elapsed() < LONGEST_TASK);
        runner.run(
            in_time.map(|number| (number, self.soup(number))),
            |number, outcome, remains, known| {
                end = end.max(number + 1);
                self.note(number, outcome, remains, known, &mut results);
            },
        )?;
        self.batch(first..end, results, &runner.known)
    }

    fn id(&self, number: u64) -> String {
        [&self.root, itoa::Buffer::new().format(number)].concat()
    }

    fn given(&self, number: u64) -> Option<&Arc<Cells>> {
        self.given.get((number - self.numbers.start) as usize)
    }

    fn soup(&self, number: u64) -> Soup {
        match self.given(number) {
            Some(cells) => Soup::Given(cells.clone()),
            None => Soup::Hashed(self.empty.symmetry, self.id(number)),
        }
    }

    fn note(
        &self,
        number: u64,
        outcome: Outcome,
        remains: &Remains,
        known: &KnownObjects,
        results: &mut Results,
    ) {
        match outcome {
            Outcome::Settled(settled_by) => {
                let most_cells = remains.objects.most_cells;
                let mut lists =
                    self.least_scores.iter().flat_map(|&all| List::ALL.into_iter().zip(all));
                if lists.any(|(list, least)| list.score(settled_by, most_cells) >= Some(least)) {
                    let given = self.given(number).cloned();
                    results.candidates.push(Candidate { number, settled_by, most_cells, given });
                }
            }
            Outcome::Grows => results.growing.push(number),
            Outcome::Unsettled => results.unsettled.push(number),
        }
        for &object in &remains.objects.numbers {
            if object >= results.occurrences.len() {
                results.occurrences.resize_with(object + 1, Occurrences::default);
            }
            let Occurrences { count, samples } = &mut results.occurrences[object];
            *count += 1;
            if samples.get(SAMPLES - 1).is_none_or(|&last| number < last)
                && let Err(place) = samples.binary_search(&number)
            {
                samples.insert(place, number);
                samples.truncate(SAMPLES);
            }
        }
        for (apgcode, specimen) in &remains.specimens {
            if results.specimens.get(apgcode).is_none_or(|&(first, _)| number < first) {
                results.specimens.insert(apgcode.clone(), (number, specimen.clone()));
            }
        }
        if self.records_soups {
            let mut objects = BTreeMap::new();
            for &object in &remains.objects.numbers {
                *objects.entry(known.apgcode(object).to_owned()).or_default() += 1;
            }
            results.soups.insert(number, (outcome != Outcome::Unsettled).then_some(objects));
        }
    }

    fn batch(
        &self,
        numbers: Range<u64>,
        results: Results,
        known: &KnownObjects,
    ) -> Result<Batch, CensusError> {
        let Results { occurrences, specimens, mut growing, mut unsettled, candidates, soups } =
            results;
        let ids = |numbers: &[u64]| Vec::from_iter(numbers.iter().map(|&number| self.id(number)));
        let mut census = self.empty.clone();
        census.ranges.add(&self.root, numbers.clone())?;
        for (object, Occurrences { count, samples }) in
            (0..).zip(occurrences).filter(|(_, seen)| seen.count > 0)
        {
            census.objects.insert(known.apgcode(object).into(), count);
            census.samples.insert(known.apgcode(object).into(), ids(&samples));
            if let Some(given) = &mut census.given {
                let cells =
                    samples.iter().filter_map(|&number| Some((number, self.given(number)?)));
                cells.for_each(|(number, cells)| given.keep(&self.id(number), cells, &census.rule));
            }
        }
        if let Some(given) = &mut census.given {
            let checksums = numbers
                .clone()
                .zip(&self.given)
                .map(|(number, cells)| given::checksum(number, cells));
            given.checksum = checksums.fold(0, u32::wrapping_add);
        }
        census.specimens =
            specimens.into_iter().map(|(apgcode, (_, first))| (apgcode, first)).collect();
        if census.symmetry.is_small() {
            census.unsettled_unlisted = std::mem::take(&mut unsettled).len() as u64;
        }
        growing.sort_unstable();
        unsettled.sort_unstable();
        (census.growing, census.unsettled) = (ids(&growing), ids(&unsettled));
        let soups =
            soups.into_iter().map(|(number, objects)| SoupCensus { id: self.id(number), objects });
        Ok(Batch { census, numbers, unsettled, candidates, soups: soups.collect() })
    }
}
