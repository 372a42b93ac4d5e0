//! What a source states about its pattern, before the rule and the position are decided.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use super::error::ReadError;
use super::lines::TextLine;
use crate::count::{MAX_GENERATION_LOG2, is_past_generation_limit};
use crate::pattern::allowance::Allowance;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::{Notes, Rect};
use crate::rule::Grid;
use crate::text::quoted;

/// More digits than any number within the limits has. Converting digits takes quadratic time.
const MAX_DIGITS: usize = 400;
const MAX_COMMENT_LINES: usize = 4_000_000;
/// The memory that a comment takes besides its text.
const COMMENT_OVERHEAD: usize = 48;

#[derive(Default)]
pub struct Document {
    pub tree: Quadtree,
    /// The layers of an apgcode's dying cells, which join the tree once the rule is known.
    pub dying_cells: BTreeMap<(i64, i64), u16>,
    pub placement: Placement,
    /// The rule as written, and its line.
    pub rule: Option<(String, usize)>,
    /// Why the source's rule cannot be run, which matters only if no other is given.
    pub rule_refusal: Option<ReadError>,
    /// The text of a rule file that came with the pattern.
    pub definition: Option<String>,
    pub generation: BigUint,
    pub notes: Notes,
    /// The highest cell state, and the line where it first occurs.
    pub highest_state: (u8, Option<usize>),
    /// Where the first row starts, if the cells came as RLE.
    pub rle_corner: Option<(BigInt, BigInt)>,
    pub more_patterns: bool,
    pub notices: Vec<String>,
    /// What is left for the comments.
    pub allowance: Allowance,
}

/// Where the cells belong on a bounded grid.
#[derive(Clone, Copy, Default)]
pub enum Placement {
    /// Where they are.
    Stated,
    /// Anywhere, so in the middle.
    #[default]
    Free,
    /// They were drawn from (0, 0) in a frame of this size, which may be wrong or zero.
    Framed { width: u64, height: u64 },
    /// In the middle of an MCell board.
    Board,
}

impl Document {
    pub fn add_comment(&mut self, text: &str) -> Result<(), ReadError> {
        if self.notes.comments.len() == MAX_COMMENT_LINES {
            let limit = MAX_COMMENT_LINES / 1_000_000;
            let cause = format!("the comments are over the limit of {limit} million lines");
            return Err(ReadError::invalid(cause));
        }
        self.allowance.spend((text.len() + COMMENT_OVERHEAD) as u64)?;
        self.notes.comments.push(text.to_owned());
        Ok(())
    }

    /// The name of the rule that will be used, without its grid.
    pub fn rule_name<'a>(&'a self, replacement: Option<&'a str>) -> Option<&'a str> {
        let rule = replacement.or(self.rule.as_ref().map(|(rule, _)| rule.as_str()))?;
        rule.split(':').next().map(str::trim)
    }

    pub fn set_rule(&mut self, rule: &str, line: TextLine<'_>) {
        if !rule.trim().is_empty() {
            self.rule = Some((rule.trim().to_owned(), line.number));
        }
    }

    pub fn set_generation(&mut self, text: &str, line: TextLine<'_>) -> Result<(), ReadError> {
        let generation = integer(text, line)?.to_biguint();
        self.generation = generation.ok_or_else(|| line.error("the generation is negative"))?;
        if is_past_generation_limit(&self.generation) {
            return Err(
                line.error(format!("the generation is over the limit of 2^{MAX_GENERATION_LOG2}"))
            );
        }
        Ok(())
    }

    pub fn saw_state(&mut self, state: u8, line: TextLine<'_>) {
        if state > self.highest_state.0 {
            self.highest_state = (state, Some(line.number));
        }
    }

    /// How far to move the cells on `grid`, which is the source's own unless `is_replaced`.
    pub fn shift_onto(&self, grid: Grid, is_replaced: bool) -> Option<(BigInt, BigInt)> {
        if !grid.is_bounded() || matches!(self.placement, Placement::Stated) {
            return None;
        }
        let bounds = self.tree.bounds()?;
        let sides = [grid.width(), grid.height()].map(|side| side.map(u64::from));
        let corner = sides.map(|side| -BigInt::from(side.unwrap_or(0) / 2));
        let [x, y] = match self.placement {
            Placement::Framed { width, height } => {
                let frame = [width, height];
                let is_usable = (frame.iter().zip(sides))
                    .all(|(&length, side)| (1..=side.unwrap_or(u64::MAX)).contains(&length));
                let holds_cells =
                    bounds.right() <= width.into() && bounds.bottom() <= height.into();
                match (is_usable, is_replaced) {
                    (true, _) if holds_cells || !is_replaced => {
                        frame.map(|length| -BigInt::from(length / 2))
                    }
                    (_, false) => corner,
                    (_, true) => centring(&bounds),
                }
            }
            Placement::Board if !is_replaced => {
                let lengths = [&bounds.width, &bounds.height];
                std::array::from_fn(|axis| {
                    let spare = BigInt::from(sides[axis].unwrap_or(0) + 1)
                        - BigInt::from(lengths[axis].clone());
                    &corner[axis] + spare / 2 - [&bounds.x, &bounds.y][axis]
                })
            }
            _ => centring(&bounds),
        };
        Some((x, y))
    }
}

/// The shift that puts a box in the middle of every grid that can hold it.
fn centring(bounds: &Rect) -> [BigInt; 2] {
    [(&bounds.x, &bounds.width), (&bounds.y, &bounds.height)]
        .map(|(start, length)| -(start + BigInt::from(length / 2_u8)))
}

/// A whole number of any size that the limits allow. Golly may group its digits with commas.
pub fn integer(text: &str, line: TextLine<'_>) -> Result<BigInt, ReadError> {
    let digits = text.trim().replace(',', "");
    if digits.len() > MAX_DIGITS {
        return Err(line.error(format!("a number is over the limit of {MAX_DIGITS} digits")));
    }
    digits.parse().map_err(|_| line.error(format!("{} is not a whole number", quoted(text.trim()))))
}
