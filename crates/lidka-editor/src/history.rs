//! What the editor remembers of the past, in bounded memory.
//!
//! Undo keeps whole moments, which is cheap since patterns share their unchanged squares. Stepping
//! back needs no record at all: any generation since the last edit can be run again from that
//! edit. Recent generations are kept only to make that quick.

use std::collections::VecDeque;

use lidka::{BigUint, Pattern, Rect};

/// A pattern that was loaded or drawn, from which later generations follow.
#[derive(Clone, Debug)]
pub(crate) struct Version {
    pub pattern: Pattern,
    /// Equal for all generations that follow from this version, and for no others.
    pub timeline: u64,
    /// The timeline that began with the last change by hand, if there has been one.
    pub drawing: Option<u64>,
    /// See [`Editor::series`](crate::Editor::series).
    pub series: u64,
}

impl Version {
    pub fn loaded(pattern: Pattern, timeline: u64) -> Self {
        Self { pattern, timeline, drawing: None, series: timeline }
    }
}

/// Everything that undo restores.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    /// What the user sees.
    pub pattern: Pattern,
    /// The last edit or change of rule, or else what was loaded. A reset returns to it.
    pub origin: Version,
    pub selection: Option<Rect>,
    /// The memory that this moment adds to the one before it.
    pub bytes: usize,
}

impl Moment {
    pub fn starting_at(version: Version, bytes: usize) -> Self {
        Self { pattern: version.pattern.clone(), origin: version, selection: None, bytes }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.origin.timeline == other.origin.timeline
            && self.pattern.generation() == other.pattern.generation()
    }
}

/// A stack that forgets its oldest items once there are too many, or they take too much memory.
#[derive(Clone, Debug)]
struct Recent<T> {
    items: VecDeque<(T, usize)>,
    bytes: usize,
    budget: usize,
}

impl<T> Recent<T> {
    const MOST_ITEMS: usize = 1000;
    /// So that even a pattern larger than the budget can have an edit and a run undone.
    const FEWEST_ITEMS: usize = 2;

    fn new(budget: usize) -> Self {
        Self { items: VecDeque::new(), bytes: 0, budget }
    }

    fn push(&mut self, item: T, bytes: usize) {
        self.items.push_back((item, bytes));
        self.bytes += bytes;
        while self.items.len() > Self::MOST_ITEMS
            || (self.bytes > self.budget && self.items.len() > Self::FEWEST_ITEMS)
        {
            self.bytes -= self.items.pop_front().map_or(0, |(_, bytes)| bytes);
        }
    }

    fn pop(&mut self) -> Option<T> {
        let (item, bytes) = self.items.pop_back()?;
        self.bytes -= bytes;
        Some(item)
    }

    fn clear(&mut self) {
        *self = Self::new(self.budget);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Undo {
    past: Recent<Moment>,
    /// Only ever holds what was in `past`, so it needs no bound of its own.
    future: Vec<Moment>,
}

impl Undo {
    const BUDGET: usize = 64 << 20;

    pub fn new() -> Self {
        Self { past: Recent::new(Self::BUDGET), future: Vec::new() }
    }

    /// Notes the moment before a change.
    pub fn record(&mut self, moment: &Moment) {
        self.past.push(moment.clone(), moment.bytes);
        self.future.clear();
    }

    /// The moment before `present`, passing over a run that was stepped all the way back.
    pub fn undo(&mut self, present: &Moment) -> Option<Moment> {
        let earlier =
            std::iter::from_fn(|| self.past.pop()).find(|past| !past.is_same_as(present))?;
        self.future.push(present.clone());
        Some(earlier)
    }

    /// Whether undo can reach a generation before this one.
    pub fn goes_back_before(&self, generation: &BigUint) -> bool {
        self.past.items.iter().any(|(past, _)| past.pattern.generation() < generation)
    }

    pub fn redo(&mut self, present: &Moment) -> Option<Moment> {
        let later = self.future.pop()?;
        self.past.push(present.clone(), present.bytes);
        Some(later)
    }
}

/// Recent generations of one timeline.
#[derive(Clone, Debug)]
pub(crate) struct Snapshots(Recent<Pattern>);

impl Snapshots {
    const BUDGET: usize = 32 << 20;

    pub fn new() -> Self {
        Self(Recent::new(Self::BUDGET))
    }

    pub fn add(&mut self, pattern: &Pattern, bytes: usize) {
        self.0.push(pattern.clone(), bytes);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The latest pattern that is not past `generation`, with its size.
    pub fn up_to(&self, generation: &BigUint) -> Option<&(Pattern, usize)> {
        let earlier = self.0.items.iter().filter(|(pattern, _)| pattern.generation() <= generation);
        earlier.max_by_key(|(pattern, _)| pattern.generation())
    }
}

#[cfg(test)]
mod tests {
    use super::Recent;

    fn kept(budget: usize, sizes: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut recent = Recent::new(budget);
        sizes.enumerate().for_each(|(index, bytes)| recent.push(index, bytes));
        std::iter::from_fn(|| recent.pop()).collect()
    }

    #[test]
    fn the_oldest_items_make_way_for_the_newest() {
        assert_eq!(kept(100, [30; 9].into_iter()), [8, 7, 6]);
        assert_eq!(kept(100, [0; 5000].into_iter()).len(), 1000);
    }

    #[test]
    fn the_last_two_items_are_kept_whatever_their_size() {
        assert_eq!(kept(100, [999; 9].into_iter()), [8, 7]);
    }
}
