//! Works out which soups hold the [records](super::records).
//!
//! A search knows only bounds on a soup's lifespan and final population. Exact figures cost as much
//! as hundreds of soups, so they are found last, and only while a bound could make a list.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::records::{List, LongLived, RECORDS};
use super::soup::Soup;
use super::{Census, classified};
use crate::analysis::cells::Cells;
use crate::analysis::stepper::Stepper;
use crate::engine::RunError;
use crate::engine::workers::Workers;

/// A soup that may hold a record, with bounds on its lifespan and its final population.
pub(super) struct Candidate {
    pub number: u64,
    pub settled_by: u64,
    pub most_cells: u64,
    pub given: Option<Arc<Cells>>,
}

impl Candidate {
    fn best_score(&self, list: List) -> Option<u64> {
        list.score(self.settled_by, self.most_cells)
    }
}

/// Measures candidates, likeliest first, until no other could make any of the census's lists, and
/// then drops them all.
pub(super) fn rank(
    candidates: &mut Vec<Candidate>,
    census: &mut Census,
    root: &str,
    stepper: &Stepper,
    workers: &Workers,
) -> Result<(), RunError> {
    let mut is_measured = vec![false; candidates.len()];
    let id = |soup: &Candidate| format!("{root}{}", soup.number);
    for list in List::ALL {
        let key = |(index, soup): (usize, &Candidate)| {
            Some((soup.best_score(list)?, Reverse(soup.number), index))
        };
        let mut likeliest: BinaryHeap<_> = candidates.iter().enumerate().filter_map(key).collect();
        loop {
            let mut jobs = Vec::new();
            while jobs.len() < workers.count().min(RECORDS)
                && let Some((score, _, index)) = likeliest.pop()
                && census.records.admits(list, score, &id(&candidates[index]))
            {
                if !std::mem::replace(&mut is_measured[index], true) {
                    jobs.push((&candidates[index], Ok(None)));
                }
            }
            if jobs.is_empty() {
                break;
            }
            workers.each(&mut jobs, |_, (candidate, end)| {
                let hashed = || Soup::Hashed(census.symmetry, id(candidate));
                let soup =
                    candidate.given.clone().map_or_else(hashed, Soup::Given).pattern(stepper);
                let (bound, dies) = (candidate.settled_by, candidate.most_cells == 0);
                *end = soup.and_then(|soup| classified::lifespan(&soup, bound, dies, stepper));
            });
            for (candidate, end) in jobs {
                let Some((lifespan, final_population)) = end? else { continue };
                census.records.offer(&LongLived { id: id(candidate), lifespan, final_population });
                if let Some((given, cells)) = census.given.as_mut().zip(candidate.given.as_ref()) {
                    given.keep(&id(candidate), cells, &census.rule);
                }
            }
        }
    }
    candidates.clear();
    census.drop_unlisted_patterns();
    Ok(())
}
