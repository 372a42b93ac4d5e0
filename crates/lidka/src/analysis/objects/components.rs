//! Connected components in space and time.
//!
//! Two cells of one generation are connected if they lie within a given distance, and every cell
//! is connected to the cells that it could see in the generation before. The work is done on runs
//! of live cells. A component is known by the index of its first run in the first generation.

use crate::analysis::budget::Result;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::Point;
use crate::analysis::stepper::{Evolution, Stepper};

/// Live cells side by side, from `left` to `right` inclusive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run {
    pub y: i64,
    pub left: i64,
    pub right: i64,
}

/// The runs of some cells, in reading order.
pub(crate) fn runs(cells: &Cells) -> Vec<Run> {
    let mut runs = Vec::with_capacity(cells.0.len());
    for ([x, y], mut live) in cells.live_words() {
        while live != 0 {
            let run = live & !(live + (1 << live.trailing_zeros()));
            let [left, right] = [run.trailing_zeros(), run.ilog2()].map(|bit| x + i64::from(bit));
            runs.push(Run { y, left, right });
            live ^= run;
        }
    }
    runs.sort_by_key(|run| run.y);
    runs
}

/// Calls `link` with the indices of every two runs, one from each list, at most `distance` apart.
/// If the lists are one and the same, a pair may be given in one order only.
pub(crate) fn links(
    first: &[Run],
    second: &[Run],
    distance: i64,
    mut link: impl FnMut(usize, usize),
) {
    for dy in if std::ptr::eq(first, second) { 0 } else { -distance }..=distance {
        let mut start = 0;
        for (index, run) in first.iter().enumerate() {
            let (from, to) =
                ((run.y + dy, run.left - distance), (run.y + dy, run.right + distance));
            while second.get(start).is_some_and(|other| (other.y, other.right) < from) {
                start += 1;
            }
            let near = second[start..].iter().take_while(|other| (other.y, other.left) <= to);
            (start..).zip(near).for_each(|(other, _)| link(index, other));
        }
    }
}

/// Numbers joined into sets, each known by its least member.
pub(crate) struct DisjointSets {
    parents: Vec<usize>,
    pub count: usize,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect(), count }
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, first: usize, second: usize) {
        if first == second {
            return;
        }
        let (first, second) = (self.find(first), self.find(second));
        self.parents[first.max(second)] = first.min(second);
        self.count -= usize::from(first != second);
    }
}

/// Cells that are being run, and the components that they have formed so far.
pub(super) struct Components<'a> {
    pub sets: DisjointSets,
    /// The runs of the latest generation, and the component of each.
    pub runs: Vec<Run>,
    pub labels: Vec<usize>,
    pub evolution: Evolution<'a>,
    first: (&'a Cells, Vec<Run>),
    distance: i64,
    stepper: &'a Stepper<'a>,
}

impl<'a> Components<'a> {
    pub fn new(cells: &'a Cells, distance: i64, stepper: &'a Stepper) -> Result<Self> {
        let runs = runs_within_budget(cells, stepper)?;
        let mut sets = DisjointSets::new(runs.len());
        links(&runs, &runs, distance, |a, b| sets.join(a, b));
        let labels = (0..runs.len()).map(|run| sets.find(run)).collect();
        let evolution = stepper.start(cells.clone(), 0);
        Ok(Self { sets, first: (cells, runs.clone()), runs, labels, evolution, distance, stepper })
    }

    pub fn step(&mut self) -> Result<()> {
        self.evolution.step()?;
        let runs = runs_within_budget(&self.evolution.cells, self.stepper)?;
        let (sets, mut labels) = (&mut self.sets, vec![usize::MAX; runs.len()]);
        links(&runs, &self.runs, self.stepper.reach, |child, parent| match labels[child] {
            usize::MAX => labels[child] = self.labels[parent],
            label => sets.join(label, self.labels[parent]),
        });
        links(&runs, &runs, self.distance, |a, b| sets.join(labels[a], labels[b]));
        labels.iter_mut().for_each(|label| *label = sets.find(*label));
        (self.runs, self.labels) = (runs, labels);
        Ok(())
    }

    /// Whether the latest generation lies in one component, so that no more will be joined.
    pub fn is_one_piece(&mut self) -> bool {
        let Self { sets, labels, .. } = self;
        labels.iter().all(|&label| sets.find(label) == sets.find(labels[0]))
    }

    /// Connects the latest generation to the first, of which it is a copy moved by `shift`.
    pub fn close_cycle(&mut self, [dx, dy]: Point) {
        for run in &mut self.runs {
            *run = Run { y: run.y - dy, left: run.left - dx, right: run.right - dx };
        }
        links(&self.first.1, &self.runs, 0, |first, last| self.sets.join(first, self.labels[last]));
    }

    /// The components, in order.
    pub fn roots(&mut self) -> Vec<usize> {
        (0..self.first.1.len()).filter(|&run| self.sets.find(run) == run).collect()
    }

    /// The first generation in parts, each with the key that `key` gives its components.
    pub fn parts(&mut self, mut key: impl FnMut(usize) -> usize) -> Vec<(usize, Cells)> {
        let (cells, runs) = &self.first;
        let mut keyed: Vec<_> =
            (0..runs.len()).map(|run| (key(self.sets.find(run)), run)).collect();
        keyed.sort_unstable();
        let words = |&(_, run): &(usize, usize)| {
            let Run { y, left, right } = runs[run];
            let mask = (2 << (right - left)) - 1;
            cells.planes_at([left, y]).map(move |(plane, bits)| ([left, y], plane, bits & mask))
        };
        let parts = keyed.chunk_by(|a, b| a.0 == b.0);
        parts.map(|part| (part[0].0, Cells::from_words(part.iter().flat_map(words)))).collect()
    }
}

fn runs_within_budget(cells: &Cells, stepper: &Stepper) -> Result<Vec<Run>> {
    let starts = cells.live_words().map(|(_, live)| (live & !(live << 1)).count_ones() as usize);
    stepper.budget.check_room(starts.sum())?;
    Ok(runs(cells))
}
