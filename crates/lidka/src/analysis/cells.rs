//! Cells as rows of bits, which suits small objects however far apart they are.
//!
//! The plane is cut into upright strips, each narrow enough that a row of it fits one word with its
//! neighbours at each end. Only rows with a live cell are kept.

use std::cmp::Ordering;

use num_integer::Integer;

use super::budget::{Budget, Limit};
use super::geometry::{Bounds, Point, around};
use crate::pattern::block::{Block, set_bits};
use crate::pattern::{Pattern, Transform};
use crate::rule::Rule;

/// The spare bits for each end of a row. Five is the range of Bosco's rule.
pub(crate) const MARGIN: i64 = 5;
/// The width of a strip.
pub(crate) const STRIP: i64 = 64 - 2 * MARGIN;
/// The bits of a row that hold cells.
pub(crate) const COLUMNS: u64 = (1 << STRIP) - 1;
/// Strip 0 starts at this column, so that a small object cropped to the origin lies within it.
const FIRST_COLUMN: i64 = -16;
/// A pattern that is centred on this column has the most room within one strip.
pub(crate) const MIDDLE_COLUMN: i64 = FIRST_COLUMN + STRIP / 2;
/// Within 2^40 of the origin, positions are exact as floating-point numbers with room for fractions.
const DEEPEST_TREE: u32 = 41;

/// One bit of the state of each cell in one row of a strip, with the westmost in the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub strip: i64,
    pub y: i64,
    pub plane: u8,
    pub bits: u64,
}

impl Row {
    pub fn key(&self) -> (i64, i64, u8) {
        (self.strip, self.y, self.plane)
    }

    fn place(&self) -> (i64, i64) {
        (self.strip, self.y)
    }

    /// The position of the lowest bit.
    pub fn start(&self) -> Point {
        [self.strip * STRIP + FIRST_COLUMN, self.y]
    }
}

/// Invariant: the rows are in order of strip, y and plane, and none is blank or repeated.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cells(pub Vec<Row>);

impl Cells {
    pub fn of(pattern: &Pattern, budget: &Budget) -> Result<Self, Limit> {
        let tree = pattern.tree();
        if tree.level() > DEEPEST_TREE {
            return Err(Limit::Size);
        }
        let mut rows = Vec::new();
        for ((column, row), block) in tree.blocks() {
            let [left, top] = [column, row].map(|at| at << Block::LEVEL);
            for (plane, words) in (0..).zip(block.planes()) {
                (top..).zip(words).for_each(|(y, &bits)| push(&mut rows, [left, y], plane, bits));
            }
            budget.check_room(rows.len())?;
        }
        Ok(Self::merged(rows))
    }

    pub fn to_pattern(&self, rule: &Rule) -> Pattern {
        let cells = self.positions().map(|at| (at[0], at[1], self.state(at)));
        Pattern::from_tree(cells.collect(), rule.clone())
    }

    /// The cells in some words, each given with the position of its lowest bit and with its plane.
    pub fn from_words(words: impl IntoIterator<Item = (Point, u8, u64)>) -> Self {
        let words = words.into_iter();
        let mut rows = Vec::with_capacity(words.size_hint().0);
        words.for_each(|(at, plane, bits)| push(&mut rows, at, plane, bits));
        Self::merged(rows)
    }

    fn merged(mut rows: Vec<Row>) -> Self {
        rows.sort_by_key(Row::key);
        rows.dedup_by(|later, kept| {
            let is_repeat = later.key() == kept.key();
            kept.bits |= if is_repeat { later.bits } else { 0 };
            is_repeat
        });
        Self(rows)
    }

    /// What [`Cells::from_words`] takes to make these cells in another place.
    pub fn words_moved(&self, [dx, dy]: Point) -> impl Iterator<Item = (Point, u8, u64)> {
        self.0.iter().map(move |row| ([row.start()[0] + dx, row.y + dy], row.plane, row.bits))
    }

    pub fn moved(&self, shift: Point) -> Self {
        Self::from_words(self.words_moved(shift))
    }

    /// The cells turned or mirrored about the one at the origin.
    pub fn transformed(&self, transform: Transform) -> Self {
        Self::from_words(self.words_moved([0, 0]).flat_map(|([x, y], plane, bits)| {
            set_bits(bits).map(move |bit| (transform.of_point([x + bit as i64, y]), plane, 1))
        }))
    }

    pub fn union<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::from_words(parts.into_iter().flat_map(|part| part.words_moved([0, 0])))
    }

    /// The cells in any state but 0, a word at a time, with the position of its lowest bit.
    pub fn live_words(&self) -> impl Iterator<Item = (Point, u64)> {
        self.0.chunk_by(|a, b| a.place() == b.place()).map(|planes| {
            let live = planes.iter().fold(0, |live, row| live | row.bits);
            (planes[0].start(), live)
        })
    }

    pub fn positions(&self) -> impl Iterator<Item = Point> {
        (self.live_words())
            .flat_map(|([left, y], live)| set_bits(live).map(move |x| [left + x as i64, y]))
    }

    /// The first in reading order, or the origin if there are none.
    pub fn first_cell(&self) -> Point {
        let firsts =
            self.live_words().map(|([x, y], live)| (y, x + i64::from(live.trailing_zeros())));
        firsts.min().map_or([0, 0], |(y, x)| [x, y])
    }

    /// Each plane of the row that holds a position, with that position in the lowest bit.
    pub fn planes_at(&self, [x, y]: Point) -> impl Iterator<Item = (u8, u64)> {
        let (strip, bit) = strip_and_bit(x);
        let place = (strip, y);
        let rows = self.0[self.0.partition_point(|row| row.place() < place)..].iter();
        rows.take_while(move |row| row.place() == place)
            .map(move |row| (row.plane, row.bits >> bit))
    }

    pub fn state(&self, at: Point) -> u8 {
        self.planes_at(at).map(|(plane, bits)| (bits as u8 & 1) << plane).sum()
    }

    /// Whether every cell of `part`, once moved, is among these.
    pub fn contains(&self, part: &Self, [dx, dy]: Point) -> bool {
        part.positions().all(|[x, y]| self.state([x + dx, y + dy]) == part.state([x, y]))
    }

    /// The shortest move, of up to `farthest` along each axis, that puts `part` among these cells.
    pub fn nearest_copy(&self, part: &Self, farthest: i64) -> Option<Point> {
        let [x, y] = part.positions().next()?;
        let shifts = self.positions().map(|at| [at[0] - x, at[1] - y]);
        shifts
            .filter(|&[dx, dy]| dx.abs().max(dy.abs()) <= farthest && self.contains(part, [dx, dy]))
            .min_by_key(|&[dx, dy]| (dx.abs() + dy.abs(), dy, dx))
    }

    pub fn population(&self) -> u64 {
        if self.0.iter().all(|row| row.plane == 0) {
            return self.0.iter().map(|row| u64::from(row.bits.count_ones())).sum();
        }
        self.live_words().map(|(_, live)| u64::from(live.count_ones())).sum()
    }

    /// Becomes the bits that are in just one of two sets of cells.
    pub fn set_to_xor(&mut self, first: &Self, second: &Self) {
        self.0.clear();
        let (mut first, mut second) = (&first.0[..], &second.0[..]);
        while let ([one, later_ones @ ..], [other, later_others @ ..]) = (first, second) {
            match one.key().cmp(&other.key()) {
                Ordering::Less => {
                    self.0.push(*one);
                    first = later_ones;
                }
                Ordering::Greater => {
                    self.0.push(*other);
                    second = later_others;
                }
                Ordering::Equal => {
                    if one.bits != other.bits {
                        self.0.push(Row { bits: one.bits ^ other.bits, ..*one });
                    }
                    (first, second) = (later_ones, later_others);
                }
            }
        }
        self.0.extend(first.iter().chain(second));
    }

    /// The least and the greatest `[x, y]`.
    pub fn bounds(&self) -> Bounds {
        let boxes = self.words_moved([0, 0]).map(|([left, y], _, bits)| {
            [bits.trailing_zeros(), bits.ilog2()].map(|x| [left + i64::from(x), y])
        });
        boxes.reduce(around).unwrap_or_default()
    }

    /// The width and the height.
    pub fn size(&self) -> Point {
        let [low, high] = self.bounds();
        [0, 1].map(|axis| high[axis] - low[axis] + 1)
    }

    /// The cells with the corner of their box at the origin.
    pub fn cropped(&self) -> Self {
        self.moved(self.bounds()[0].map(|at| -at))
    }

    /// The move that turns these cells into `later`, if there is one.
    pub fn shift_to(&self, later: &Self) -> Option<Point> {
        if self.population() != later.population() || self.size() != later.size() {
            return None;
        }
        let ([from, _], [to, _]) = (self.bounds(), later.bounds());
        Some([to[0] - from[0], to[1] - from[1]]).filter(|&shift| self.moved(shift) == *later)
    }
}

fn strip_and_bit(x: i64) -> (i64, i64) {
    (x - FIRST_COLUMN).div_mod_floor(&STRIP)
}

/// Adds a word that may start anywhere, and so lie across strips.
fn push(rows: &mut Vec<Row>, [x, y]: Point, plane: u8, bits: u64) {
    let (mut strip, bit) = strip_and_bit(x);
    let mut rest = u128::from(bits) << bit;
    while rest != 0 {
        if let bits @ 1.. = rest as u64 & COLUMNS {
            rows.push(Row { strip, y, plane, bits });
        }
        (strip, rest) = (strip + 1, rest >> STRIP);
    }
}
