//! Between a pattern's blocks and a board's dealt-out rows.
//!
//! Read as a matrix with one line of `vectors` cells for each bit position, a row is the transpose
//! of its dealt-out form, so both directions are runs of 64x64 transposes.

use super::Dense;
use super::shape::Shape;
use crate::kernel::sweep::RowLayout;
use crate::kernel::{Job, Lanes, Vector};
use crate::pattern::Rect;
use crate::pattern::block::{Block, Plane, set_bits, transpose};
use crate::pattern::quadtree::{BlockPosition, Quadtree};

/// A row as plain words, in line with the pattern's blocks.
struct PlainRow {
    layout: RowLayout,
    words: Vec<u64>,
    /// The bit that holds the board's first column.
    start: usize,
}

impl PlainRow {
    fn new(shape: &Shape) -> Self {
        let layout = shape.layout;
        Self {
            layout,
            words: vec![0; layout.vectors * layout.lanes() + 3],
            start: shape.corner.0.rem_euclid(64) as usize,
        }
    }

    /// The word and bit where a position's cells begin, from the `first` vector on.
    #[inline(always)]
    fn place(&self, lane: usize, bit: usize, first: usize) -> (usize, usize) {
        let x = self.start + (lane * 64 + bit) * self.layout.vectors + first;
        (x / 64, x % 64)
    }

    #[inline(always)]
    fn deal(&self, row: &mut [Lanes], first_lane: usize) {
        for lane in 0..self.layout.lanes() {
            for (group, vectors) in row[1..=self.layout.vectors].chunks_mut(64).enumerate() {
                let mut matrix: Plane = [0; 64];
                for (bit, line) in matrix.iter_mut().enumerate() {
                    let (word, shift) = self.place(lane, bit, group * 64);
                    *line = ((u128::from(self.words[word + 1]) << 64
                        | u128::from(self.words[word]))
                        >> shift) as u64;
                }
                vectors
                    .iter_mut()
                    .zip(transpose(&matrix))
                    .for_each(|(vector, word)| vector.0[first_lane + lane] = word);
            }
        }
    }

    /// Takes in a dealt-out row, keeping only the cells in `mask`.
    #[inline(always)]
    fn gather(&mut self, row: &[Lanes], first_lane: usize, mask: &[Lanes]) {
        self.words.fill(0);
        for lane in 0..self.layout.lanes() {
            for (group, (vectors, mask)) in
                row[1..=self.layout.vectors].chunks(64).zip(mask[1..].chunks(64)).enumerate()
            {
                let mut matrix: Plane = [0; 64];
                for (line, (vector, mask)) in matrix.iter_mut().zip(vectors.iter().zip(mask)) {
                    *line = vector.0[first_lane + lane] & mask.0[first_lane + lane];
                }
                if matrix == Block::BLANK {
                    continue;
                }
                for (bit, line) in transpose(&matrix).into_iter().enumerate() {
                    let (word, shift) = self.place(lane, bit, group * 64);
                    let cells = u128::from(line) << shift;
                    self.words[word] |= cells as u64;
                    self.words[word + 1] |= (cells >> 64) as u64;
                }
            }
        }
    }
}

/// A row with a bit set in every column of the grid.
fn column_mask(shape: &Shape) -> Vec<Lanes> {
    let ([columns, _], layout) = (shape.grid(), shape.layout);
    let below = |edge: usize, vector: usize, lane: usize| {
        let positions = edge.saturating_sub(vector).div_ceil(layout.vectors);
        ((1_u128 << positions.saturating_sub(lane % layout.lanes() * 64).min(64)) - 1) as u64
    };
    let cells = (0..layout.vectors).map(|vector| {
        Lanes(std::array::from_fn(|lane| {
            below(columns.end, vector, lane) & !below(columns.start, vector, lane)
        }))
    });
    [Lanes::default()].into_iter().chain(cells).chain([Lanes::default()]).collect()
}

#[derive(Clone)]
pub(super) struct Survey {
    pub population: u64,
    /// The union of all rows.
    columns: Vec<Lanes>,
    rows: Option<(usize, usize)>,
}

impl Survey {
    fn include_rows(&mut self, (first, last): (usize, usize)) {
        self.rows = Some(
            self.rows.map_or((first, last), |(top, bottom)| (top.min(first), bottom.max(last))),
        );
    }

    pub fn bounds(&self, shape: &Shape) -> Option<Rect> {
        let (top, bottom) = self.rows?;
        let layout = shape.layout;
        let words = self.columns[1..].iter().enumerate().flat_map(|(vector, lanes)| {
            (0..8).map(move |lane| (vector, lane % layout.lanes(), lanes.0[lane]))
        });
        let columns = words.flat_map(|(vector, lane, word)| {
            set_bits(word).map(move |bit| (lane * 64 + bit) * layout.vectors + vector)
        });
        let (left, right) =
            columns.fold((usize::MAX, 0), |(left, right), x| (left.min(x), right.max(x)));
        Some(Rect::new(
            shape.corner.0 + left as i64,
            shape.corner.1 + top as i64,
            right - left + 1,
            bottom - top + 1,
        ))
    }
}

impl Dense {
    pub(super) fn import(&mut self, cells: &Quadtree) {
        let (shape, cpu) = (&self.shape, self.kernel.cpu());
        self.workers.each(&mut self.slabs, |index, slab| {
            // Each block is read once and whole, since blocks lie far apart in memory.
            let mut band: Vec<_> =
                (0..Block::SIDE.min(shape.band_rows)).map(|_| PlainRow::new(shape)).collect();
            for lane in (0..8).step_by(shape.layout.lanes()) {
                let top = shape.corner.1 + shape.row_at(index, 0, lane) as i64;
                let bottom = top + shape.band_rows as i64;
                for block_row in top >> Block::LEVEL..=(bottom - 1) >> Block::LEVEL {
                    let blocks = cells.blocks_in_row(block_row);
                    if blocks.is_empty() {
                        continue;
                    }
                    let rows = (block_row << Block::LEVEL).max(top)
                        ..((block_row + 1) << Block::LEVEL).min(bottom);
                    band.iter_mut().for_each(|plain| plain.words.fill(0));
                    for (x, block) in blocks {
                        let column = (x - (shape.corner.0 >> Block::LEVEL)) as usize;
                        let words = &block.plane(0)[rows.start as usize % Block::SIDE..];
                        band.iter_mut()
                            .zip(words)
                            .for_each(|(plain, &word)| plain.words[column] = word);
                    }
                    for (y, plain) in rows.zip(&band) {
                        let row = slab.row_mut(shape, (y - top) as isize);
                        cpu.vectorised(
                            #[inline(always)]
                            || plain.deal(row, lane),
                        );
                    }
                }
            }
        });
    }

    pub(super) fn export(&self) -> Quadtree {
        let (shape, mask) = (&self.shape, column_mask(&self.shape));
        let [_, rows] = shape.grid();
        let (top, bottom) = (shape.corner.1 + rows.start as i64, shape.corner.1 + rows.end as i64);
        let mut shares: Vec<Vec<(BlockPosition, Block)>> = vec![Vec::new(); shape.slabs];
        self.workers.each(&mut shares, |share, blocks| {
            let mut plain = PlainRow::new(shape);
            let mut band = vec![Block::BLANK; plain.words.len()];
            for block_row in (top >> Block::LEVEL..=(bottom - 1) >> Block::LEVEL)
                .skip(share)
                .step_by(shape.slabs)
            {
                band.fill(Block::BLANK);
                for y in (block_row << Block::LEVEL).max(top)
                    ..((block_row + 1) << Block::LEVEL).min(bottom)
                {
                    let (slab, row, lane) = shape
                        .source_of_row((y - shape.corner.1) as isize)
                        .expect("the row is on the board");
                    self.kernel.cpu().vectorised(
                        #[inline(always)]
                        || plain.gather(self.slabs[slab].row(shape, row), lane, &mask),
                    );
                    band.iter_mut()
                        .zip(&plain.words)
                        .for_each(|(plane, &word)| plane[y as usize % Block::SIDE] = word);
                }
                let columns = shape.corner.0 >> Block::LEVEL..;
                blocks.extend(columns.zip(&band).filter_map(|(x, plane)| {
                    Some(((x, block_row), Block::new(std::slice::from_ref(plane))?))
                }));
            }
        });
        Quadtree::from_blocks(shares.into_iter().flatten().collect())
    }

    /// Counts and bounds the cells where they lie.
    pub(super) fn survey(&self) -> Survey {
        let (shape, mask) = (&self.shape, column_mask(&self.shape));
        let [_, rows] = shape.grid();
        let mut total =
            Survey { population: 0, columns: vec![Lanes::default(); mask.len()], rows: None };
        let mut shares = vec![total.clone(); shape.slabs];
        self.workers.each(&mut shares, |slab, survey| {
            for row in 0..shape.band_rows as isize {
                let ys: [usize; 8] =
                    std::array::from_fn(|lane| shape.row_at(slab, row, lane) as usize);
                let in_grid = Lanes(ys.map(|y| if rows.contains(&y) { u64::MAX } else { 0 }));
                let counts = self.kernel.cpu().run(CountRow {
                    row: self.slabs[slab].row(shape, row),
                    mask: &mask,
                    in_grid,
                    columns: &mut survey.columns,
                });
                survey.population += counts.iter().sum::<u64>();
                (0..8)
                    .filter(|&lane| counts[lane] > 0)
                    .for_each(|lane| survey.include_rows((ys[lane], ys[lane])));
            }
        });
        for share in shares {
            total.population += share.population;
            share.rows.into_iter().for_each(|rows| total.include_rows(rows));
            let (all, more) = (
                bytemuck::cast_slice_mut::<_, u64>(&mut total.columns),
                bytemuck::cast_slice::<_, u64>(&share.columns),
            );
            all.iter_mut().zip(more).for_each(|(all, more)| *all |= more);
        }
        total
    }
}

/// Counts the live cells in each lane of a row, and notes their columns.
struct CountRow<'a> {
    row: &'a [Lanes],
    mask: &'a [Lanes],
    in_grid: Lanes,
    columns: &'a mut [Lanes],
}

impl Job for CountRow<'_> {
    type Output = [u64; 8];

    #[inline(always)]
    fn run<V: Vector>(self) -> [u64; 8] {
        let mut counts = [0; 8];
        for ((vector, mask), columns) in self.row.iter().zip(self.mask).zip(self.columns) {
            let live = V::load(vector).and(V::load(mask)).and(V::load(&self.in_grid));
            *columns = V::load(columns).or(live).lanes();
            for (count, word) in counts.iter_mut().zip(live.lanes().0) {
                *count += u64::from(word.count_ones());
            }
        }
        counts
    }
}
