//! Counts what many soups leave behind.
//!
//! A [`Census`] is a plain value that depends only on which soups it holds: counts are sums, and
//! samples and [`records`] are the first few in a fixed order. So ranges can be searched anywhere,
//! in any order, and merged. A [`search`] follows a [`schedule`] to hand each thread a [`batch`] at
//! a time. Each [`soup`] runs on a [`field`], apart from its escaped [`ships`], and what it leaves
//! is looked up in what is [`known`]. The few that outgrow a field are [`classified`], and
//! [`growth`] takes apart those that never stop. The [`candidates`] for a record are measured last.
//! What was found is described in [`finds`], and shown in a [`report`].

mod batch;
mod candidates;
mod classified;
mod error;
mod field;
mod file;
mod finds;
mod given;
mod growth;
mod known;
mod ranges;
mod records;
mod report;
mod schedule;
mod search;
mod ships;
mod soup;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::batch::SoupCensus;
pub use self::error::CensusError;
use self::file::is_default;
use self::finds::Specimen;
pub use self::finds::{Find, FindKind};
use self::given::GivenPatterns;
use self::ranges::Ranges;
pub use self::records::LongLived;
use self::records::Records;
pub use self::search::Search;
use crate::count::with_commas;
use crate::pattern::{Pattern, Symmetry};
use crate::rule::Rule;

/// How many sample soups are kept for each object.
const SAMPLES: usize = 5;
/// A rule is explosive once `unsettled >= soups / EXPLOSIVE_ONE_IN + EXPLOSIVE_MARGIN`. The margin
/// allows for a run of bad luck.
const EXPLOSIVE_ONE_IN: u64 = 20;
const EXPLOSIVE_MARGIN: u64 = 8;
/// A rule is also explosive once `unsettled >= max(FEWEST_UNSETTLED, 3/4 of soups)`, so that one in
/// which nothing settles shows at once.
const FEWEST_UNSETTLED: u64 = 3;

/// The objects that some soups leave. A [`Search`] fills it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Census {
    #[serde(with = "file::spelling")]
    rule: Rule,
    #[serde(with = "file::spelling")]
    symmetry: Symmetry,
    ranges: Ranges,
    objects: BTreeMap<String, u64>,
    samples: BTreeMap<String, Vec<String>>,
    /// For each apgcode that holds no cells, the object in its first sample.
    #[serde(default)]
    specimens: BTreeMap<String, Specimen>,
    #[serde(flatten)]
    records: Records,
    growing: Vec<String>,
    unsettled: Vec<String>,
    /// Unsettled small soups, which are far too many to list.
    #[serde(default, skip_serializing_if = "is_default")]
    unsettled_unlisted: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    uncounted: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    given: Option<GivenPatterns>,
    #[serde(default, skip_serializing_if = "is_default")]
    abandoned: Option<Box<Self>>,
}

impl Census {
    /// A census of no soups.
    ///
    /// # Errors
    /// Unless the rule is a two-state, Generations or Larger than Life one, without edges or triangles.
    pub fn new(rule: &Rule, symmetry: Symmetry) -> Result<Self, CensusError> {
        if !rule.has_soups() {
            return Err(CensusError::UnsuitableRule(rule.to_string()));
        }
        Ok(Self::empty(rule, symmetry))
    }

    /// An empty census for a user's own patterns, which [`Search::of_patterns`] fills.
    ///
    /// # Errors
    /// As for [`Census::new`].
    pub fn of_patterns(rule: &Rule) -> Result<Self, CensusError> {
        Ok(Self { given: Some(GivenPatterns::default()), ..Self::new(rule, Symmetry::C1)? })
    }

    fn empty(rule: &Rule, symmetry: Symmetry) -> Self {
        Self {
            rule: rule.clone(),
            symmetry,
            ranges: Ranges::default(),
            objects: BTreeMap::new(),
            samples: BTreeMap::new(),
            specimens: BTreeMap::new(),
            records: Records::default(),
            growing: Vec::new(),
            unsettled: Vec::new(),
            unsettled_unlisted: 0,
            uncounted: Vec::new(),
            given: None,
            abandoned: None,
        }
    }

    /// A census of none of the same kind of soup.
    fn emptied(&self) -> Self {
        let given = self.given.as_ref().map(|_| GivenPatterns::default());
        Self { given, ..Self::empty(&self.rule, self.symmetry) }
    }

    /// An empty census of [small](Symmetry::Small) soups, which keeps this one as [abandoned](Self::abandoned).
    /// A [`Search`] turns to it by itself; whatever merges the work of many should, once their sum
    /// [is explosive](Self::is_explosive).
    pub fn with_small_soups(self) -> Self {
        let small = Self::empty(&self.rule, Symmetry::Small);
        Self { abandoned: Some(self.into()), ..small }
    }

    /// The rule that the soups ran in.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The soups' symmetry.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The id that opens one of this census's soups anywhere, after `soup:`. The census's own lists
    /// leave out the symmetry and the rule, which this adds unless they are C1 and B3/S23. The id of a
    /// given pattern stays as it is, and only [`Census::soup`] opens it.
    pub fn full_id(&self, id: &str) -> String {
        if self.given.is_some() { id.into() } else { self.symmetry.soup_id(&self.rule, id) }
    }

    /// The soup with an id from this census's own lists. Of given patterns, no others are kept.
    pub fn soup(&self, id: &str) -> Option<Pattern> {
        match &self.given {
            Some(given) => given.pattern(id),
            None => self.symmetry.soup(id).with_rule(self.rule.clone()).ok(),
        }
    }

    /// Whether the soups were a user's own patterns.
    pub fn is_of_patterns(&self) -> bool {
        self.given.is_some()
    }

    /// How many soups were searched, counting those that grow or did not settle.
    pub fn soups(&self) -> u64 {
        self.ranges.count()
    }

    /// The soups that were searched, as roots with ranges of numbers.
    pub fn ranges(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.ranges.iter()
    }

    /// The parts of `numbers` that have not been searched with this root, in order.
    pub fn missing(&self, root: &str, numbers: Range<u64>) -> Vec<Range<u64>> {
        self.ranges.missing(root, numbers)
    }

    /// The count of each object, by apgcode.
    pub fn objects(&self) -> &BTreeMap<String, u64> {
        &self.objects
    }

    /// The ids of the first few soups that leave an object.
    pub fn samples(&self, apgcode: &str) -> &[String] {
        self.samples.get(apgcode).map_or(&[], Vec::as_slice)
    }

    /// The ten soups that took longest to settle, longest first.
    pub fn longest_lived(&self) -> &[LongLived] {
        &self.records.longest_lived
    }

    /// The ten soups that took longest to die out, longest first.
    pub fn diehards(&self) -> &[LongLived] {
        &self.records.diehards
    }

    /// The ten soups that settled with the most cells, largest first.
    pub fn largest(&self) -> &[LongLived] {
        &self.records.largest
    }

    /// The ids of the soups that grow for ever. Their guns, puffers and ash are counted, but not their trails.
    pub fn growing(&self) -> &[String] {
        &self.growing
    }

    /// The growing soups of which a file of version 1 counted nothing. Any [`Search`] counts them first.
    pub fn uncounted(&self) -> &[String] {
        &self.uncounted
    }

    /// The ids of the soups that were given up on, unless they are small. Nothing in them is counted.
    pub fn unsettled(&self) -> &[String] {
        &self.unsettled
    }

    /// The search that showed the rule to be explosive, if this one of small soups took its place.
    pub fn abandoned(&self) -> Option<&Self> {
        self.abandoned.as_deref()
    }

    /// Whether so many soups did not settle that more of their kind are not worth searching.
    pub fn is_explosive(&self) -> bool {
        self.is_explosive_with(0, 0)
    }

    /// The same, after some more soups of which some are unsettled.
    fn is_explosive_with(&self, soups: u64, unsettled: u64) -> bool {
        let (soups, unsettled) = (self.soups() + soups, self.unsettled.len() as u64 + unsettled);
        let most = (soups / EXPLOSIVE_ONE_IN + EXPLOSIVE_MARGIN)
            .min((soups - soups / 4).max(FEWEST_UNSETTLED));
        unsettled >= most && self.given.is_none() && !self.symmetry.is_small()
    }

    /// The rule, the symmetry and the first few ranges, in words.
    pub fn description(&self) -> String {
        const LISTED: usize = 3;
        let span = |(root, range): (&str, Range<u64>)| {
            format!(", {root}{} to {root}{}", range.start, range.end - 1)
        };
        let spans: String = self.ranges().take(LISTED).map(span).collect();
        let more = if self.ranges().nth(LISTED).is_some() { " and more" } else { "" };
        let (soups, plural) = (with_commas(self.soups()), if self.soups() == 1 { "" } else { "s" });
        match self.given {
            Some(_) => format!("{soups} pattern{plural} in {}{spans}{more}", self.rule),
            None => format!("{soups} soup{plural} of {}{spans}{more}", self.kind()),
        }
    }

    /// A sentence on each thing that the counts and records leave out, or that must be known to read them.
    pub fn remarks(&self) -> Vec<String> {
        const LISTED: usize = 10;
        let listed = |census: &Self, ids: &[String]| {
            let first = Vec::from_iter(ids.iter().take(LISTED).map(|id| census.full_id(id)));
            let more = (ids.len() > LISTED)
                .then(|| format!(" and {} more", with_commas(ids.len() - LISTED)));
            first.join(", ") + &more.unwrap_or_default()
        };
        let mut remarks = Vec::new();
        if let Some(abandoned) = &self.abandoned {
            remarks.push(format!(
                "{} is explosive: {} of {} soups with symmetry {} did not settle{}. Small and sparse soups were searched instead.",
                self.rule,
                with_commas(abandoned.unsettled.len()),
                with_commas(abandoned.soups()),
                abandoned.symmetry,
                abandoned.unsettled.first().map(|id| format!(", such as {}", abandoned.full_id(id))).unwrap_or_default(),
            ));
        }
        if self.unsettled_unlisted > 0 {
            remarks.push(format!(
                "Not settled, and not counted: {} of the small soups",
                with_commas(self.unsettled_unlisted)
            ));
        }
        for (label, ids) in [
            ("Growing for ever, and counted without their trails", &self.growing),
            ("Growing, and not counted until this census is resumed or merged", &self.uncounted),
            ("Not settled, and not counted", &self.unsettled),
        ] {
            remarks.extend((!ids.is_empty()).then(|| format!("{label}: {}", listed(self, ids))));
        }
        if self.records.soups_from_version_1 > 0 {
            remarks.push(format!(
                "Of the {} soups from a file of version 1, only the longest-lived can be among the diehards and the largest ashes.",
                with_commas(self.records.soups_from_version_1)
            ));
        }
        remarks
    }

    /// Adds another census to this one. If either has turned to small soups, so does the sum.
    ///
    /// # Errors
    /// If they differ in rule or symmetry, or share a soup. This one is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<(), CensusError> {
        if self.abandoned.is_none() && other.abandoned.is_none() {
            return self.add(other);
        }
        let mut sum = Self::empty(&self.rule, Symmetry::Small);
        for part in self.parts().chain(other.parts()) {
            if part.symmetry == Symmetry::Small {
                sum.add(part)?;
            } else {
                sum.check_alike(&part.emptied().with_small_soups())?;
                sum.abandoned.get_or_insert_with(|| part.emptied().into()).add(part)?;
            }
        }
        *self = sum;
        Ok(())
    }

    fn parts(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.abandoned())
    }

    /// Adds all of another census but what it has abandoned.
    fn add(&mut self, other: &Self) -> Result<(), CensusError> {
        self.check_alike(other)?;
        let mut counts = self.objects.values().chain(other.objects.values());
        counts
            .try_fold(0_u64, |total, &count| total.checked_add(count))
            .ok_or(CensusError::TooMany)?;
        self.ranges.add_all(&other.ranges)?;
        for (apgcode, count) in &other.objects {
            *self.objects.entry(apgcode.clone()).or_default() += count;
            let samples = self.samples.entry(apgcode.clone()).or_default();
            add_in_order(samples, other.samples(apgcode));
            samples.truncate(SAMPLES);
            if let Some(specimen) = other.specimens.get(apgcode)
                && (samples.first() == other.samples(apgcode).first()
                    || !self.specimens.contains_key(apgcode))
            {
                self.specimens.insert(apgcode.clone(), specimen.clone());
            }
        }
        self.records.add(&other.records);
        add_in_order(&mut self.growing, &other.growing);
        add_in_order(&mut self.unsettled, &other.unsettled);
        add_in_order(&mut self.uncounted, &other.uncounted);
        self.unsettled_unlisted = self.unsettled_unlisted.saturating_add(other.unsettled_unlisted);
        if let Some((given, others)) = self.given.as_mut().zip(other.given.as_ref()) {
            given.add(others);
        }
        self.drop_unlisted_patterns();
        Ok(())
    }

    /// Only a given pattern that is a sample or a record is kept.
    fn drop_unlisted_patterns(&mut self) {
        let Self { given: Some(given), samples, records, .. } = self else { return };
        given.keep_only(samples.values().flatten().chain(records.ids()).collect());
    }

    fn kind(&self) -> String {
        match self.given {
            Some(_) => format!("given patterns in {}", self.rule),
            None => format!("{} with symmetry {}", self.rule, self.symmetry),
        }
    }

    fn check_alike(&self, other: &Self) -> Result<(), CensusError> {
        let kind = |census: &Self| (census.symmetry, census.given.is_some());
        if self.rule != other.rule || kind(self) != kind(other) {
            return Err(CensusError::Unlike { expected: self.kind(), found: other.kind() });
        }
        Ok(())
    }
}

fn add_in_order(ids: &mut Vec<String>, others: &[String]) {
    let unchanged =
        ids.partition_point(|id| others.iter().all(|other| in_order(id, other).is_lt()));
    ids.extend_from_slice(others);
    ids[unchanged..].sort_by(|a, b| in_order(a, b));
}

/// Shorter ids first, which for one root is the order of their numbers.
fn in_order(first: &str, second: &str) -> Ordering {
    (first.len(), first).cmp(&(second.len(), second))
}
