//! StreamLife: a second recursion over HashLife's store, for streams that pass each other.
//!
//! The algorithm is Adam P. Goucher's. Two streams of gliders in opposite directions meet in ever new
//! combinations, so HashLife finds nothing to reuse. Here a square is a pair of layers, one for ships
//! flying forward and one for everything else. Wherever the layers provably cannot touch, each is
//! left to plain HashLife. Any split of the cells gives the right answer; a good one gives it fast.
//!
//! A pair is stored as a branch whose first two quadrants are the layers.

use super::convert::window_of;
use super::descent::{Descent, Frame, Parts, scratch};
use super::drift::{Drift, moving_cells};
use super::node::{Id, Quad};
use super::plan::{Question, Step, Topic};
use super::store::{Stop, Store};
use crate::kernel::Kernel;
use crate::kernel::leaf::{Leaves, PLANE_WORDS};
use crate::pattern::block::{Block, Plane};

pub(super) fn pair([rest, forward]: [Id; 2]) -> Quad {
    Quad::new([rest, forward, Id::EMPTY, Id::EMPTY])
}

pub(super) fn layers_of(pair: Quad) -> [Id; 2] {
    let [rest, forward, ..] = pair.ids();
    [rest, forward]
}

impl<'a> Descent<'a> {
    /// A square of four pairs, as a square in each layer.
    #[inline(always)]
    fn separate(&self, pairs: Quad) -> [Quad; 2] {
        let [nw, ne, sw, se] = self.session.quadrants(pairs);
        let (nw, ne, sw, se) = (layers_of(nw), layers_of(ne), layers_of(sw), layers_of(se));
        [Quad::new([nw[0], ne[0], sw[0], se[0]]), Quad::new([nw[1], ne[1], sw[1], se[1]])]
    }

    fn drift(&self, id: Id) -> &'a Drift {
        bytemuck::from_bytes(bytemuck::cast_slice(&self.session.leaves.get(id)[..Drift::WORDS]))
    }

    /// The future of squares of pairs, as pairs.
    pub fn work_out_layers(
        &mut self,
        parts: &mut Parts,
        deeper: &mut [Frame<'a>],
        question: Question,
        quads: &[Quad],
        answers: &mut [Id],
    ) -> Result<(), Stop> {
        let layers: Vec<[Quad; 2]> = quads.iter().map(|&quad| self.separate(quad)).collect();
        let mut drifts = vec![[Id::EMPTY; 2]; quads.len()];
        if question.step != Step::None {
            let about_drift = Question { topic: Topic::Drift, step: Step::Full, ..question };
            self.ask(deeper, about_drift, layers.as_flattened(), drifts.as_flattened_mut())?;
        }
        let (apart, touching): (Vec<_>, Vec<_>) = (0..quads.len())
            .partition(|&index| self.drift(drifts[index][0]).passes(self.drift(drifts[index][1])));

        let select =
            |indices: &[usize]| indices.iter().map(|&index| layers[index]).collect::<Vec<_>>();
        let mut centres = vec![[Id::EMPTY; 2]; quads.len()];
        let (centres_apart, centres_touching) = centres.split_at_mut(apart.len());
        self.ask(
            deeper,
            Question { topic: Topic::Future, ..question },
            select(&apart).as_flattened(),
            centres_apart.as_flattened_mut(),
        )?;
        for (centre, &index) in centres_apart.iter_mut().zip(&apart) {
            // A stream that is alone may as well be in the right layer.
            if centre[1].is_empty()
                && !drifts[index][0].is_empty()
                && self.drift(drifts[index][0]).goes_forward()
            {
                centre.reverse();
            }
        }
        if question.level == self.task.plan.base_level {
            for (centre, &index) in centres_touching.iter_mut().zip(&touching) {
                *centre = self.advance_and_split(question.step, layers[index])?;
            }
        } else if !touching.is_empty() {
            self.recurse_on_pairs(parts, deeper, question, &select(&touching), centres_touching)?;
        }

        let pairs = scratch(&mut parts.quads, quads.len());
        apart
            .iter()
            .chain(&touching)
            .zip(centres)
            .for_each(|(&index, centre)| pairs[index] = pair(centre));
        self.intern(pairs, answers)
    }

    fn recurse_on_pairs(
        &mut self,
        parts: &mut Parts,
        deeper: &mut [Frame<'a>],
        question: Question,
        squares: &[[Quad; 2]],
        centres: &mut [[Id; 2]],
    ) -> Result<(), Stop> {
        let count = squares.len();
        let (pairs, ids) =
            (scratch(&mut parts.quads, 16 * count), scratch(&mut parts.ids, 16 * count));
        for (sixteen, &[rest, forward]) in pairs.as_chunks_mut::<16>().0.iter_mut().zip(squares) {
            let (rest, forward) = (self.session.quadrants(rest), self.session.quadrants(forward));
            for (place, small) in sixteen.iter_mut().enumerate() {
                *small =
                    pair([rest[place / 4].ids()[place % 4], forward[place / 4].ids()[place % 4]]);
            }
        }
        self.intern(pairs, ids)?;
        for (nine, four) in
            pairs.as_chunks_mut().0.iter_mut().zip(ids.as_chunks::<4>().0.as_chunks::<4>().0)
        {
            *nine = Quad::overlapping([
                Quad::new(four[0]),
                Quad::new(four[1]),
                Quad::new(four[2]),
                Quad::new(four[3]),
            ]);
        }
        self.take_both_halves(parts, deeper, question, count)?;
        let layers: Vec<_> =
            parts.quads[..count].iter().map(|&centre| self.separate(centre)).collect();
        self.intern(layers.as_flattened(), centres.as_flattened_mut())
    }

    /// The base case: runs both layers as one, and deals the cells out afresh.
    fn advance_and_split(&mut self, step: Step, layers: [Quad; 2]) -> Result<[Id; 2], Stop> {
        let (kernel, generations) = (self.task.kernel, self.task.plan.span(step).generations);
        let window = window_of(self.task.leaves, self.session.leaves, &layers);
        let all = kernel.advance_plane(&window, generations);
        let mut forward = moving_cells(kernel, &window, 0..4);
        if forward != Block::BLANK {
            forward = kernel.advance_plane(&forward, generations);
        }
        let mut centre = |invert: u64| {
            let (mut cells, mut leaf) = (all, [0; PLANE_WORDS]);
            cells.iter_mut().zip(&forward).for_each(|(cells, forward)| *cells &= forward ^ invert);
            self.task.leaves.cut(&[cells], 16, 16, &mut leaf);
            self.session.leaf(&leaf)
        };
        Ok([centre(u64::MAX)?, centre(0)?])
    }

    /// The drift of plain squares. Each is stored in the words of a leaf.
    pub fn work_out_drifts(
        &mut self,
        parts: &mut Parts,
        deeper: &mut [Frame<'a>],
        question: Question,
        quads: &[Quad],
        answers: &mut [Id],
    ) -> Result<(), Stop> {
        let (kernel, base_level) = (self.task.kernel, self.task.plan.base_level);
        let length = 9 * quads.len();
        if question.level > base_level {
            self.open_nine(parts, quads);
            self.ask(
                deeper,
                Question { level: question.level - 1, ..question },
                &parts.quads[..length],
                scratch(&mut parts.ids, length),
            )?;
        }
        let mut leaf = [0; PLANE_WORDS];
        for (index, answer) in answers.iter_mut().enumerate() {
            let drift = if question.level > base_level {
                let nine: &[Id; 9] = &parts.ids.as_chunks().0[index];
                if let Some(&not_drifting) =
                    nine.iter().find(|&&part| self.drift(part).never_drifts())
                {
                    *answer = not_drifting;
                    continue;
                }
                Drift::of_parts(nine.map(|part| self.drift(part)), question.level)
            } else {
                Drift::of_window(
                    kernel,
                    &window_of(self.task.leaves, self.session.leaves, &quads[index..=index]),
                )
            };
            leaf[..Drift::WORDS].copy_from_slice(bytemuck::cast_slice(&[drift]));
            *answer = self.session.leaf(&leaf)?;
        }
        Ok(())
    }
}

/// Judging by a sample of the futures in the store, the share of HashLife's work that has gone on
/// squares with ships flying both ways along one axis, and nothing else.
pub(super) fn share_of_passing_streams(store: &Store, kernel: &Kernel, leaves: &dyn Leaves) -> f64 {
    const SQUARES: usize = 48;
    const WINDOWS_EACH: u32 = 6;
    let holds_passing_streams = |square: &Quad| {
        let mut directions = 0_u32;
        for path in 0..WINDOWS_EACH {
            let window =
                window_of(leaves, store.leaves.records(), &[pick_window(store, *square, path)]);
            let moving_cells: [_; 8] = std::array::from_fn(|direction| {
                moving_cells(kernel, &window, direction..direction + 1)
            });
            let moving: Plane =
                std::array::from_fn(|y| moving_cells.iter().fold(0, |row, plane| row | plane[y]));
            if (12..52).any(|y| (window[y] & !moving[y]) << 12 >> 24 != 0) {
                return false;
            }
            directions |= (0..8)
                .map(|direction| u32::from(moving_cells[direction] != Block::BLANK) << direction)
                .sum::<u32>();
        }
        directions & directions >> 4 != 0
    };
    // The table's order is random, so its first entries are a fair sample.
    let squares = store
        .table
        .entries()
        .filter(|entry| entry.key.tag.is_plain_future())
        .map(|entry| entry.key.quad());
    squares.take(SQUARES).filter(holds_passing_streams).count() as f64 / SQUARES as f64
}

/// One of the occupied windows in a square; each `path` leads to another, as far as it can.
fn pick_window(store: &Store, mut square: Quad, path: u32) -> Quad {
    while !square.ids().iter().any(|id| id.is_leaf()) {
        let occupied: Vec<_> = square.ids().into_iter().filter(|id| !id.is_empty()).collect();
        let turn = square.ids()[0].index() % 12 * (path as usize / 2);
        square = store.quad(occupied[(path as usize + turn) % occupied.len()]);
    }
    square
}
