//! The soups that lived longest, died last, or left the most.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::file::is_default;
use super::in_order;

/// The length of each list.
pub(super) const RECORDS: usize = 10;

/// A soup that holds a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LongLived {
    /// The soup's id.
    pub id: String,
    /// The first generation from which only periodic objects and escaping spaceships remain.
    pub lifespan: u64,
    /// The population at that generation.
    pub final_population: u64,
}

#[derive(Clone, Copy)]
pub(super) enum List {
    LongestLived,
    Diehards,
    Largest,
}

impl List {
    pub const ALL: [Self; 3] = [Self::LongestLived, Self::Diehards, Self::Largest];

    /// What a soup is ranked by, if it belongs in this list at all.
    pub fn score(self, lifespan: u64, final_population: u64) -> Option<u64> {
        match self {
            Self::LongestLived => Some(lifespan),
            Self::Diehards => (final_population == 0).then_some(lifespan),
            Self::Largest => (final_population > 0).then_some(final_population),
        }
    }

    fn score_of(self, soup: &LongLived) -> Option<u64> {
        self.score(soup.lifespan, soup.final_population)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Records {
    pub longest_lived: Vec<LongLived>,
    #[serde(default)]
    pub diehards: Vec<LongLived>,
    #[serde(default)]
    pub largest: Vec<LongLived>,
    /// How many soups were searched before the last two lists were kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub soups_from_version_1: u64,
}

impl Records {
    fn lists(&self) -> [&Vec<LongLived>; 3] {
        [&self.longest_lived, &self.diehards, &self.largest]
    }

    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.lists().into_iter().flatten().map(|soup| &soup.id)
    }

    /// Puts a soup in each list that it is good enough for.
    pub fn offer(&mut self, soup: &LongLived) {
        let lists = [&mut self.longest_lived, &mut self.diehards, &mut self.largest];
        for (list, soups) in List::ALL.into_iter().zip(lists) {
            if list.score_of(soup).is_some() && soups.iter().all(|other| other.id != soup.id) {
                soups.push(soup.clone());
                let score = |soup: &LongLived| Reverse(list.score_of(soup));
                soups.sort_by(|a, b| score(a).cmp(&score(b)).then_with(|| in_order(&a.id, &b.id)));
                soups.truncate(RECORDS);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        other.lists().into_iter().flatten().for_each(|soup| self.offer(soup));
        self.soups_from_version_1 =
            self.soups_from_version_1.saturating_add(other.soups_from_version_1);
    }

    /// Notes that the newer lists have seen none of so many soups, apart from the longest-lived.
    pub fn complete_from_version_1(&mut self, soups: u64) {
        self.soups_from_version_1 = if soups > RECORDS as u64 { soups } else { 0 };
    }

    /// The least score that could make each list.
    pub fn least_scores(&self) -> [u64; 3] {
        List::ALL.map(|list| self.last(list).and_then(|last| list.score_of(last)).unwrap_or(0))
    }

    /// Whether a soup with this score would make a list.
    pub fn admits(&self, list: List, score: u64, id: &str) -> bool {
        let order =
            |last: &LongLived| list.score_of(last).cmp(&Some(score)).then(in_order(id, &last.id));
        self.last(list).is_none_or(|last| order(last).is_lt())
    }

    fn last(&self, list: List) -> Option<&LongLived> {
        self.lists()[list as usize].get(RECORDS - 1)
    }
}
