//! What was found in each distinct window of a pattern, and so everywhere in it.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::error::Result;
use super::work::Work;
use crate::analysis::budget::Limit;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::Point;
use crate::pattern::Rect;
use crate::pattern::allowance::Allowance;
use crate::pattern::block::Plane;
use crate::pattern::builder::Builder;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::windows::Windows;

/// Something, and a position that belongs to it.
#[derive(Clone)]
pub(super) struct Mark<T> {
    pub at: Point,
    pub what: T,
}

#[derive(Clone)]
pub(super) struct Marks<T> {
    pub windows: Arc<Windows>,
    /// For each distinct window, from its centre.
    pub found: Vec<Vec<Mark<T>>>,
}

impl<T: Sync> Marks<T> {
    /// Each distinct window's marks, with the number of times that it occurs.
    pub fn with_occurrences(&self) -> impl Iterator<Item = (&[Mark<T>], BigUint)> {
        self.found.iter().map(Vec::as_slice).zip(self.windows.occurrences())
    }

    /// Every occurrence of the wanted marks, with its position. With a region, most of those that
    /// are far outside it are left out.
    pub fn places<Wanted: Fn(&T) -> bool + Copy>(
        &self,
        is_wanted: Wanted,
        region: Option<Rect>,
    ) -> impl Iterator<Item = ([BigInt; 2], &T)> {
        let wanted = move |window: usize| {
            self.found[window].iter().filter(move |mark| is_wanted(&mark.what))
        };
        let windows = self.windows.places(move |window| wanted(window).next().is_some(), region);
        windows.flat_map(move |(window, [x, y])| {
            wanted(window).map(move |Mark { at, what }| ([&x + at[0], &y + at[1]], what))
        })
    }

    /// All `count` occurrences in reading order, each moved by its `offset`.
    pub fn sorted(
        &self,
        count: &BigUint,
        offset: impl Fn(&T) -> Point,
        work: &Work,
    ) -> Result<Vec<([BigInt; 2], &T)>> {
        /// This list, and the one that the caller makes from it.
        const BYTES_PER_ITEM: usize = 256;
        let mut list = Vec::with_capacity(work.spend_on_list(count, BYTES_PER_ITEM)?);
        for ([x, y], what) in self.places(|_| true, None) {
            work.check_time_at(list.len())?;
            let [dx, dy] = offset(what);
            list.push(([x + dx, y + dy], what));
        }
        list.sort_by(|([x, y], _), ([other_x, other_y], _)| (y, x).cmp(&(other_y, other_x)));
        Ok(list)
    }

    /// The union of some cells for each mark, with their origin at its position.
    pub fn draw<'a>(
        &'a self,
        cells_for: impl Fn(&'a T) -> Option<&'a Cells> + Sync,
        work: &Work,
    ) -> Result<Quadtree> {
        /// A block, with its share of the branches above it and of a copy that a union makes.
        const BYTES_PER_BLOCK: f64 = 3.0 * size_of::<Plane>() as f64;
        let worth_sharing = 1 << 12_u32.saturating_sub(self.windows.level());
        let allowance = Allowance::new(Some(work.bytes_per_thread()));
        let drawings = work.map(
            self.found.len(),
            worth_sharing,
            || (),
            |(), window| {
                let mut canvas = Builder::default();
                for Mark { at, what } in &self.found[window] {
                    let Some(cells) = cells_for(what) else { continue };
                    draw(cells, *at, work.is_two_state, &mut canvas);
                    canvas.check(allowance).or(Err(Limit::Memory))?;
                }
                let drawing = canvas.finish();
                work.spend((drawing.block_count() * BYTES_PER_BLOCK) as u64)?;
                Ok(drawing)
            },
        )?;
        Ok(self.windows.assemble(&drawings))
    }
}

fn draw(cells: &Cells, shift: Point, is_two_state: bool, canvas: &mut Builder) {
    if is_two_state {
        return cells
            .words_moved(shift)
            .for_each(|(at, _, bits)| canvas.add_row(at.into(), 0, bits));
    }
    // Cell by cell, since the states of two cells in one place must not be mixed.
    cells
        .positions()
        .for_each(|at| canvas.set(at[0] + shift[0], at[1] + shift[1], cells.state(at)));
}
