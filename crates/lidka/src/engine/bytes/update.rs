//! One generation of one tile.

use std::hint::select_unpredictable;

use super::area::Area;
use super::board::{ByteTiles, Tile, TilePosition};
use crate::kernel::bytes::{CHUNK, Patch, chunk};
use crate::kernel::{Job, Kernel, Vector};

/// A thread's working space.
#[derive(Default)]
pub(super) struct Scratch {
    patch: Patch,
    next: Vec<[u8; CHUNK]>,
}

/// A tile's next generation.
pub(super) struct Update {
    pub position: TilePosition,
    /// The cells that may change.
    pub area: Area,
    /// To begin with, either nothing or a copy of the tile that may be out of date within `area`.
    pub tile: Option<Tile>,
    /// The cells whose neighbours must be looked at again in the generation after.
    pub to_wake: Option<Area>,
}

impl Update {
    pub fn work_out(
        &mut self,
        kernel: &Kernel,
        board: &ByteTiles,
        odd: bool,
        scratch: &mut Scratch,
    ) {
        let (lattice, Scratch { patch, next }) = (kernel.lattice(), scratch);
        let mut area = self.area;
        if !kernel.fills_empty_space() {
            let Some(occupied) = board.occupied_part(area.grown(lattice.reach)) else { return };
            area = area.intersection(occupied.grown(kernel.birth_reach()));
        }
        if area.is_empty() {
            return;
        }
        kernel.clear_patch(patch, (area.width(), area.height()), (area.left ^ area.top) & 1 == 1);
        let (cells, stride) = patch.cells_mut();
        board.copy_out(area.grown(lattice.reach), cells, stride);
        next.resize(area.width().div_ceil(CHUNK) * area.height(), [0; CHUNK]);
        kernel.step_patch(patch, odd, next);

        let (present, bounds) = (board.tile(self.position), board.tile_area(self.position));
        let tile =
            self.tile.get_or_insert_with(|| present.cloned().unwrap_or_else(|| board.blank_tile()));
        [self.to_wake, tile.occupied] = kernel.cpu().run(WriteBack {
            area,
            before: (&patch.cells().0[lattice.reach.1 * stride + lattice.reach.0..], stride),
            next,
            tile: (
                &mut tile.cells[bounds.index_of(area.corner(), bounds.width())..],
                bounds.width(),
            ),
            alternates: lattice.alternates,
        });
        // Cells outside the area were not looked at, unless none inside it is alive any more.
        let is_blank = |row: &[u8]| row.iter().fold(0, |any, state| any | state) == 0;
        if let Some(before) = present.and_then(|tile| tile.occupied)
            && before.intersection(area) != before
            && let rest = &tile.cells[bounds.index_of(before.corner(), bounds.width())..]
            && (tile.occupied.is_some()
                || !rest.chunks(bounds.width()).take(before.height()).all(is_blank))
        {
            tile.occupied = before.added_to(tile.occupied);
        }
    }
}

/// Writes an area's next cells into its tile. Returns the boxes around the cells to wake, and
/// around the occupied ones.
struct WriteBack<'a> {
    area: Area,
    /// These two begin at the area's corner, and come with the length of their rows.
    before: (&'a [u8], usize),
    tile: (&'a mut [u8], usize),
    next: &'a [[u8; CHUNK]],
    /// If so, a cell that has stayed alive may yet change with the same neighbours.
    alternates: bool,
}

impl Job for WriteBack<'_> {
    type Output = [Option<Area>; 2];

    #[inline(always)]
    fn run<V: Vector>(self) -> [Option<Area>; 2] {
        const ONES_THEN_ZEROS: [[u8; CHUNK]; 2] = [[0xff; CHUNK], [0; CHUNK]];
        let Self { area, before: (before, stride), tile: (tile, tile_stride), next, .. } = self;
        let (mut changed, mut occupied, chunks) = (None, None, next.len() / area.height());
        for x in (0..area.width()).step_by(CHUNK) {
            let surplus = (x + CHUNK).saturating_sub(area.width());
            let inside = load::<V>(ONES_THEN_ZEROS.as_flattened(), surplus);
            let [mut changes, mut life] = [Extent::<V>::new(); 2];
            for y in 0..area.height() {
                let after = load::<V>(&next[y * chunks + x / CHUNK], 0).and(inside);
                let before = load::<V>(before, y * stride + x).and(inside);
                let stored = &mut tile[y * tile_stride + x..][..CHUNK];
                let merged = inside.select(after, load(stored, 0));
                stored.copy_from_slice(bytemuck::bytes_of(&merged));
                changes.add_row(y, after.xor(before));
                life.add_row(y, after.or(before));
            }
            changed = changes.added_to(changed, (area.left + x as i64, area.top));
            occupied = life.added_to(occupied, (area.left + x as i64, area.top));
        }
        [if self.alternates { occupied } else { changed }, occupied]
    }
}

/// The box around the bytes other than 0 in some rows, each one chunk long.
#[derive(Clone, Copy)]
struct Extent<V> {
    columns: V,
    top: usize,
    bottom: usize,
}

impl<V: Vector> Extent<V> {
    #[inline(always)]
    fn new() -> Self {
        Self { columns: V::splat(0), top: usize::MAX, bottom: 0 }
    }

    #[inline(always)]
    fn add_row(&mut self, y: usize, bytes: V) {
        let any = bytes.any();
        self.columns = self.columns.or(bytes);
        self.top = self.top.min(select_unpredictable(any, y, usize::MAX));
        self.bottom = select_unpredictable(any, y + 1, self.bottom);
    }

    #[inline(always)]
    fn added_to(self, others: Option<Area>, corner: (i64, i64)) -> Option<Area> {
        let (lanes, words) = (self.columns.occupied_lanes(), self.columns.lanes().0);
        let Some(last) = lanes.checked_ilog2() else { return others };
        let first = lanes.trailing_zeros();
        let left = 8 * first + words[first as usize].to_le().trailing_zeros() / 8;
        let right = 8 * last + words[last as usize].to_le().ilog2() / 8 + 1;
        let corner = (corner.0 + i64::from(left), corner.1 + self.top as i64);
        Area::new(corner, ((right - left) as usize, self.bottom - self.top)).added_to(others)
    }
}

#[inline(always)]
fn load<V: Vector>(cells: &[u8], start: usize) -> V {
    bytemuck::pod_read_unaligned(chunk(cells, start))
}
