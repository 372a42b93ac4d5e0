//! The cells, a byte each, in tiles that exist only near something alive.
//!
//! A tile is 64x64: the 62x62 cells that it owns, in a ring of copies of its neighbours' cells. Past
//! the joined edge of a grid lie copies too. So a cell's neighbours are always at the same distances
//! from it in memory.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::RunError;
use crate::kernel::bytes::{chunk, pack};
use crate::pattern::builder::Builder;
use crate::pattern::quadtree::Quadtree;
use crate::rule::Grid;

pub(super) const SIDE: usize = 64;
const OWNED: i64 = SIDE as i64 - 2;
const TILE: usize = SIDE * SIDE;
/// Cells and flags, and the pattern that the cells will become.
pub(super) const BYTES_PER_TILE: usize = 3 * TILE;

/// A flag for a cell that must not be listed as due: it already is, or it cannot change by itself.
pub(super) const LISTED: u8 = 1;
/// A flag for a cell that has copies.
pub(super) const COPIED: u8 = 2;

/// A tile's column and row, counted in tiles.
type Position = (i64, i64);

pub(super) struct CellTiles {
    grid: Grid,
    /// Tile after tile. The first and the last are only padding.
    pub cells: Vec<u8>,
    pub flags: Vec<u8>,
    /// By tile, the first included.
    positions: Vec<Position>,
    tiles: FxHashMap<Position, usize>,
    free: Vec<usize>,
    pub most_tiles: usize,
}

impl CellTiles {
    pub fn new(grid: Grid, memory: usize) -> Self {
        Self {
            grid,
            cells: vec![0; 2 * TILE],
            flags: vec![LISTED; 2 * TILE],
            positions: vec![(0, 0)],
            tiles: FxHashMap::default(),
            free: Vec::new(),
            most_tiles: (memory / BYTES_PER_TILE).min(u32::MAX as usize / TILE - 2),
        }
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// Whether the grid has all the cells that a tile owns.
    #[inline(always)]
    pub fn is_inside_grid(&self, tile: usize) -> bool {
        let (x, y) = (self.positions[tile].0 * OWNED, self.positions[tile].1 * OWNED);
        !self.grid.is_bounded()
            || (self.grid.contains(x, y) && self.grid.contains(x + OWNED - 1, y + OWNED - 1))
    }

    /// The index of the cell at a position, in the tile that owns it.
    pub fn index_of(&mut self, x: i64, y: i64) -> Result<u32, RunError> {
        self.index_in((x.div_euclid(OWNED), y.div_euclid(OWNED)), x, y)
    }

    fn index_in(&mut self, position: Position, x: i64, y: i64) -> Result<u32, RunError> {
        let tile = self.tiles.get(&position).copied().map_or_else(|| self.add(position), Ok)?;
        let (column, row) = (x + 1 - position.0 * OWNED, y + 1 - position.1 * OWNED);
        Ok((tile * TILE + row as usize * SIDE + column as usize) as u32)
    }

    /// Hands over the index of each copy of a cell.
    pub fn find_copies(&mut self, index: u32, mut found: impl FnMut(u32)) -> Result<(), RunError> {
        let ((column, row), within) =
            (self.positions[index as usize / TILE], index as usize % TILE);
        let x = column * OWNED + (within % SIDE) as i64 - 1;
        let y = row * OWNED + (within / SIDE) as i64 - 1;
        let ghosts = self.grid.is_bounded().then(|| self.grid.ghosts_of(x, y));
        let tiles_over =
            |place: i64| (place - 1).div_euclid(OWNED)..(place + 1).div_euclid(OWNED) + 1;
        for (x, y) in [(x, y)].into_iter().chain(ghosts.into_iter().flatten()) {
            for row in tiles_over(y) {
                for column in tiles_over(x) {
                    let copy = self.index_in((column, row), x, y)?;
                    if copy != index {
                        found(copy);
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds a blank tile.
    #[cold]
    fn add(&mut self, position: Position) -> Result<usize, RunError> {
        let tile = self.free.pop().unwrap_or(self.positions.len());
        if tile > self.most_tiles {
            return Err(RunError::OutOfMemory);
        } else if tile == self.positions.len() {
            self.positions.push(position);
            self.cells.resize((tile + 2) * TILE, 0);
            self.flags.resize((tile + 2) * TILE, LISTED);
        }
        self.positions[tile] = position;
        self.tiles.insert(position, tile);
        let across = flags_along(position.0, self.grid.columns());
        let rows = self.flags[tile * TILE..].as_chunks_mut::<SIDE>().0;
        for (row, down) in rows.iter_mut().zip(flags_along(position.1, self.grid.rows())) {
            *row = across.map(|across| across | down);
        }
        Ok(tile)
    }

    /// Frees the tiles that are blank, and in which no cell is due.
    pub fn free_blank_tiles(&mut self, due: &[u32]) {
        let mut is_due = vec![false; self.positions.len()];
        due.iter().for_each(|&index| is_due[index as usize / TILE] = true);
        let is_blank = |cells: &[u8]| cells.iter().fold(0, |any, state| any | state) == 0;
        let is_idle = |tile: usize| !is_due[tile] && is_blank(&self.cells[tile * TILE..][..TILE]);
        self.free.extend(self.tiles.extract_if(|_, tile| is_idle(*tile)).map(|(_, tile)| tile));
    }

    pub fn to_tree(&self, planes: usize) -> Quadtree {
        let mut builder = Builder::default();
        for (&(column, row), &tile) in &self.tiles {
            let owned = |flags: [u8; SIDE]| pack(&flags, LISTED.ilog2() as usize) ^ u64::MAX;
            let columns = owned(flags_along(column, self.grid.columns()));
            for y in crate::pattern::block::set_bits(owned(flags_along(row, self.grid.rows()))) {
                let states = chunk(&self.cells, tile * TILE + y * SIDE);
                for bit in (0..planes).filter(|_| *states != [0; SIDE]) {
                    let start = (column * OWNED - 1, row * OWNED + y as i64 - 1);
                    builder.add_row(start, bit, pack(states, bit) & columns);
                }
            }
        }
        builder.finish()
    }
}

/// The flags that each column of a tile gives its cells, or each row.
fn flags_along(tile: i64, side: Option<Range<i64>>) -> [u8; SIDE] {
    let side = side.unwrap_or(i64::MIN..i64::MAX);
    let owned = side.start.max(tile * OWNED)..side.end.min((tile + 1) * OWNED);
    std::array::from_fn(|index| match tile * OWNED + index as i64 - 1 {
        place if !owned.contains(&place) => LISTED,
        place if place == owned.start || place == owned.end - 1 => COPIED,
        _ => 0,
    })
}
