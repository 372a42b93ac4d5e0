//! A tree cut into overlapping windows, for work that looks only a short way around each cell.
//!
//! A window is two by two squares of the tree. Its results count only for the square in its middle,
//! and the middles tile the plane. Windows made of the same squares are kept once, however often
//! they occur.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::quadtree::{Quadtree, half_side};
use super::rect::Rect;
use super::square::Square;

/// The cells in one window, with its centre at the origin.
pub(crate) struct Window {
    pub cells: Quadtree,
    /// Those of the cells that were asked about. The others are only their surroundings.
    pub chosen: Quadtree,
    /// The middle spans `-half_middle..half_middle` on both axes, and the whole window twice as
    /// far.
    pub half_middle: i64,
}

/// Two by two squares of all the cells, and the same of the chosen ones.
type Squares<'a> = [[&'a Square; 4]; 2];

/// An index into [`Windows::nodes`].
type NodeId = u32;

/// A window of the chosen level, or a larger one and the four that start in its north-west square.
#[derive(Clone, Copy)]
enum Node {
    Window(usize),
    Branch([Option<NodeId>; 4]),
}

/// The distinct windows that have a chosen cell in their middle, and where they occur.
#[derive(Clone)]
pub(crate) struct Windows {
    /// The level of each of a window's four squares, and so of its middle.
    level: u32,
    distinct: Vec<[[Square; 4]; 2]>,
    /// Children come before their parents, and the root is last.
    nodes: Vec<Node>,
    root_level: u32,
}

impl Windows {
    /// The memory that a node takes, with its entry in the index that finds it again.
    const BYTES_PER_NODE: u64 = 320;

    /// `spend` is told the bytes that each new window takes, and may refuse them.
    pub fn new<Error>(
        cells: &Quadtree,
        chosen: &Quadtree,
        level: u32,
        mut spend: impl FnMut(u64) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        // Empty space all round, since a window may start a whole square before its first cell.
        let root_level = (cells.level().max(chosen.level()) + 1).max(level + 2);
        let roots = [cells, chosen].map(|tree| tree.root_at(root_level));
        let nothing = &Square::Empty;
        let squares = roots.each_ref().map(|root| [root, nothing, nothing, nothing]);
        let mut windows = Self { level, distinct: Vec::new(), nodes: Vec::new(), root_level };
        windows.add(squares, root_level, &mut FxHashMap::default(), &mut spend)?;
        Ok(windows)
    }

    fn add<Error>(
        &mut self,
        squares: Squares<'_>,
        level: u32,
        known: &mut FxHashMap<[[usize; 4]; 2], Option<NodeId>>,
        spend: &mut impl FnMut(u64) -> Result<(), Error>,
    ) -> Result<Option<NodeId>, Error> {
        let is_blank = |index: usize| match squares[1][index] {
            square if level == self.level => square.quadrants()[3 - index].is_empty(),
            square => square.is_empty(),
        };
        if (0..4).all(is_blank) {
            return Ok(None);
        }
        let key = squares.map(|four| four.map(Square::address));
        if let Some(&id) = known.get(&key) {
            return Ok(id);
        }
        spend(Self::BYTES_PER_NODE)?;
        let node = if level == self.level {
            self.distinct.push(squares.map(|four| four.map(Square::clone)));
            Some(Node::Window(self.distinct.len() - 1))
        } else {
            let mut children = [None; 4];
            for (quadrant, child) in children.iter_mut().enumerate() {
                let smaller = squares.map(|four| {
                    std::array::from_fn(|part| {
                        let (x, y) = ((quadrant & 1) + (part & 1), (quadrant >> 1) + (part >> 1));
                        &four[y / 2 * 2 + x / 2].quadrants()[y % 2 * 2 + x % 2]
                    })
                });
                *child = self.add(smaller, level - 1, known, spend)?;
            }
            (children != [None; 4]).then_some(Node::Branch(children))
        };
        let id = node.map(|_| self.nodes.len() as NodeId);
        self.nodes.extend(node);
        known.insert(key, id);
        Ok(id)
    }

    /// The level of a window's middle.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// The number of distinct windows.
    pub fn count(&self) -> usize {
        self.distinct.len()
    }

    pub fn get(&self, index: usize) -> Window {
        let tree = |four: &[Square; 4]| Quadtree::new(Square::branch(four.clone()), self.level + 1);
        let [cells, chosen] = self.distinct[index].each_ref().map(tree);
        Window { cells, chosen, half_middle: 1 << (self.level - 1) }
    }

    /// The number of live cells in each distinct window.
    pub fn populations(&self) -> impl Iterator<Item = f64> {
        self.distinct.iter().map(|[cells, _]| cells.iter().map(Square::rough_population).sum())
    }

    /// How often each distinct window occurs.
    pub fn occurrences(&self) -> Vec<BigUint> {
        let mut of_windows = vec![BigUint::ZERO; self.count()];
        let mut of_nodes = vec![BigUint::ZERO; self.nodes.len()];
        if let Some(root) = of_nodes.last_mut() {
            *root = BigUint::ONE;
        }
        for (id, node) in self.nodes.iter().enumerate().rev() {
            let count = std::mem::take(&mut of_nodes[id]);
            match *node {
                Node::Window(index) => of_windows[index] = count,
                Node::Branch(children) => {
                    children.iter().flatten().for_each(|&id| of_nodes[id as usize] += &count);
                }
            }
        }
        of_windows
    }

    /// Each occurrence of the wanted windows, as its index and the position of its centre. With a
    /// region, those whose squares lie wholly outside it are left out.
    pub fn places(
        &self,
        is_wanted: impl Fn(usize) -> bool,
        region: Option<Rect>,
    ) -> impl Iterator<Item = (usize, [BigInt; 2])> {
        let mut has_wanted = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            has_wanted.push(match *node {
                Node::Window(index) => is_wanted(index),
                Node::Branch(ids) => ids.iter().flatten().any(|&id| has_wanted[id as usize]),
            });
        }
        let corner = [(); 2].map(|()| -half_side(self.root_level));
        let root = self.nodes.len().checked_sub(1);
        let mut pending = Vec::from_iter(root.map(|root| (root, corner, self.root_level)));
        std::iter::from_fn(move || {
            loop {
                let (id, [x, y], level) = pending.pop()?;
                let square = |side: BigUint| Rect::new(x.clone(), y.clone(), side.clone(), side);
                let is_near = |region: &Rect| region.overlaps(&square(BigUint::ONE << (level + 1)));
                if !has_wanted[id] || !region.as_ref().is_none_or(is_near) {
                    continue;
                }
                match self.nodes[id] {
                    Node::Window(index) => {
                        return Some((index, [x, y].map(|at| at + half_side(level + 1))));
                    }
                    Node::Branch(children) => {
                        let step = |from: &BigInt, far: usize| from + half_side(level) * far;
                        pending.extend((0..4).rev().filter_map(|quadrant| {
                            let corner = [step(&x, quadrant & 1), step(&y, quadrant >> 1)];
                            Some((children[quadrant]? as usize, corner, level - 1))
                        }));
                    }
                }
            }
        })
    }

    /// The union of some cells for each distinct window, about the centre of each of its occurrences.
    pub fn assemble(&self, drawings: &[Quadtree]) -> Quadtree {
        // Squares at one offset from their windows never overlap, so they make a tree directly.
        let mut layers = BTreeMap::<_, FxHashMap<usize, Square>>::new();
        for (index, drawing) in drawings.iter().enumerate() {
            for (offset, square) in drawing.squares_at(self.level) {
                layers.entry(offset).or_default().insert(index, square);
            }
        }
        let layers = layers.into_iter().map(|((column, row), mut squares)| {
            let mut built = Vec::<Square>::with_capacity(self.nodes.len());
            for node in &self.nodes {
                built.push(match *node {
                    Node::Window(index) => squares.remove(&index).unwrap_or_default(),
                    Node::Branch(children) => Square::branch(
                        children
                            .map(|id| id.map_or(Square::Empty, |id| built[id as usize].clone())),
                    ),
                });
            }
            // So far each square is in its window's north-west, where the offset is (-1, -1).
            let [dx, dy] = [column, row].map(|offset| BigInt::from(offset + 1) << self.level);
            Quadtree::new(built.pop().unwrap_or_default(), self.root_level).translated(&dx, &dy)
        });
        Quadtree::union(layers)
    }
}
