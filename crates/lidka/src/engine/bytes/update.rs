//! One generation of one tile.

use super::area::Area;
use super::board::{Board, Tile, TilePosition};
use super::counting::Counting;
use super::lookup::{CYCLES_PER_LOOKUP_CHUNK, Lookup};
use crate::kernel::{Cpu, Job, Lanes, Vector};
use crate::rule::Rule;

/// The cells that inner loops take at a time: a vector of bytes. Tiles are whole chunks wide.
pub(super) const CHUNK: usize = size_of::<Lanes>();

/// The chunk that begins at `start`.
#[inline(always)]
pub(super) fn chunk<T>(values: &[T], start: usize) -> &[T; CHUNK] {
    values[start..start + CHUNK].try_into().expect("the slice is one chunk long")
}

/// How a rule is applied to a window.
pub(super) enum Stepper {
    /// For rules that depend only on a count of neighbours.
    Counting(Box<Counting>),
    /// For any other rule of the nearest neighbours.
    Lookup(Rule),
}

impl Stepper {
    pub fn new(rule: &Rule) -> Self {
        Counting::new(rule).map(Box::new).map_or_else(|| Self::Lookup(rule.clone()), Self::Counting)
    }

    /// How far a cell looks, across and down.
    pub fn reach(&self) -> (usize, usize) {
        match self {
            Self::Counting(counting) => counting.reach(),
            Self::Lookup(_) => (1, 1),
        }
    }

    /// Roughly the cycles that it takes to step an area.
    pub fn cost(&self, area: Area) -> usize {
        let cycles_per_chunk = match self {
            Self::Counting(counting) => counting.cycles_per_chunk(),
            Self::Lookup(_) => CYCLES_PER_LOOKUP_CHUNK,
        };
        (area.width().div_ceil(CHUNK) * area.height()).saturating_mul(cycles_per_chunk)
    }

    /// The most that a [`Scratch`] grows to.
    pub fn scratch_bytes(&self, tile_size: (usize, usize)) -> usize {
        let window = Area::new((0, 0), tile_size).grown(self.reach());
        let stride = window.width().next_multiple_of(CHUNK);
        let sums = match self {
            Self::Counting(counting) => counting.bytes_of_sums(stride, window.height()),
            Self::Lookup(_) => 0,
        };
        stride * window.height() + sums
    }

    /// Whether even and odd generations step differently, so that an unchanged neighbourhood
    /// does not mean an unchanged cell.
    fn alternates(&self) -> bool {
        match self {
            Self::Counting(counting) => counting.alternates(),
            Self::Lookup(rule) => rule.alternates(),
        }
    }
}

/// A thread's working space.
#[derive(Default)]
pub(super) struct Scratch {
    window: Vec<Lanes>,
    sums: Vec<Lanes>,
}

/// The present cells of an area of whole chunks, and of everything within reach of it.
pub(super) struct Window<'a> {
    pub area: Area,
    /// Rows of whole chunks, starting a reach above and to the left of the area.
    pub cells: &'a [u8],
    pub stride: usize,
    pub odd_generation: bool,
}

/// A tile's next generation.
pub(super) struct Update {
    pub position: TilePosition,
    /// The cells that may change.
    pub area: Area,
    pub cells: Tile,
    /// The cells whose neighbours must be looked at again in the generation after.
    pub restless: Option<Area>,
    pub empty: bool,
}

impl Update {
    /// An update that is yet to be worked out, into `cells`.
    pub fn new(position: TilePosition, area: Area, cells: Tile) -> Self {
        Self { position, area, cells, restless: None, empty: false }
    }

    pub fn work_out(
        &mut self,
        cpu: Cpu,
        stepper: &Stepper,
        board: &Board,
        odd_generation: bool,
        scratch: &mut Scratch,
    ) {
        let tile = board.tile_area(self.position);
        let area = Area {
            left: self.area.left & -(CHUNK as i64),
            right: (self.area.right + CHUNK as i64 - 1) & -(CHUNK as i64),
            ..self.area
        };
        let on_grid = area.intersection(board.extent());

        let seen = area.grown(stepper.reach());
        let stride = seen.width().next_multiple_of(CHUNK);
        scratch.window.clear();
        scratch.window.reserve_exact(stride / CHUNK * seen.height());
        scratch.window.resize(stride / CHUNK * seen.height(), Lanes::default());
        let cells = bytemuck::cast_slice_mut(&mut scratch.window);
        board.copy_out(on_grid.grown(stepper.reach()), cells, stride);
        let window = Window { area, cells, stride, odd_generation };

        let present = board.tile(self.position);
        match present {
            Some(present) => self.cells.copy_from_slice(present),
            None => self.cells.fill(0),
        }
        let next = &mut self.cells[tile.index_of(area.corner(), tile.width())..];
        match stepper {
            Stepper::Counting(counting) => {
                counting.step(cpu, &window, &mut scratch.sums, next, tile.width())
            }
            Stepper::Lookup(rule) => {
                cpu.run(Lookup { rule, window: &window, next, next_stride: tile.width() })
            }
        }
        if on_grid != area {
            for row in next.chunks_mut(tile.width()).take(area.height()) {
                row[on_grid.width()..area.width()].fill(0);
            }
        }

        let before = present.filter(|_| !stepper.alternates());
        self.restless = cpu.run(Differences { before, after: &self.cells, tile, within: area });
        self.empty = cpu.run(IsBlank(&self.cells));
    }
}

/// Finds the smallest area outside which a tile is as it was before, or blank if there is no before.
struct Differences<'a> {
    before: Option<&'a [u8]>,
    after: &'a [u8],
    tile: Area,
    /// Whole chunks that hold all the differences.
    within: Area,
}

impl Job for Differences<'_> {
    type Output = Option<Area>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<Area> {
        let mut found: Option<Area> = None;
        for x in (self.within.left..self.within.right).step_by(CHUNK) {
            let (mut columns, mut top, mut bottom) = (V::splat(0), i64::MAX, i64::MIN);
            for y in self.within.top..self.within.bottom {
                let start = self.tile.index_of((x, y), self.tile.width());
                let mut difference = load::<V>(&self.after[start..]);
                if let Some(before) = self.before {
                    difference = difference.xor(load(&before[start..]));
                }
                if difference.any() {
                    (columns, top, bottom) = (columns.or(difference), top.min(y), y + 1);
                }
            }
            if let Some((first, last)) = ends(bytemuck::bytes_of(&columns)) {
                let area = Area { left: x + first, top, right: x + last + 1, bottom };
                found = Some(found.map_or(area, |found| found.union(area)));
            }
        }
        found
    }
}

/// Where the first and the last bytes other than 0 are.
fn ends(bytes: &[u8]) -> Option<(i64, i64)> {
    let first = bytes.iter().position(|&byte| byte != 0)?;
    let last = bytes.iter().rposition(|&byte| byte != 0)?;
    Some((first as i64, last as i64))
}

struct IsBlank<'a>(&'a [u8]);

impl Job for IsBlank<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Vector>(self) -> bool {
        for chunk in self.0.chunks_exact(CHUNK) {
            if load::<V>(chunk).any() {
                return false;
            }
        }
        true
    }
}

#[inline(always)]
fn load<V: Vector>(cells: &[u8]) -> V {
    bytemuck::pod_read_unaligned(&cells[..CHUNK])
}
