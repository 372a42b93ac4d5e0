//! A small plane for one soup, updated only where it changes.
//!
//! A soup's activity is a few blobs some twenty cells across, so the field's patches are much
//! smaller than an engine's tiles, and lie in a flat array with no map to consult. A slice of a
//! patch sleeps once it looks as it did one pass earlier. Invariant: a sleeping slice is the same in
//! both copies.
//!
//! Several fields advance together, so that the processor has other patches to work on while one
//! soup waits for its last pass.

mod clusters;
mod pass;
mod patches;
mod slices;
mod visits;

pub(crate) use self::clusters::Shape;
use self::pass::Passes;
pub(crate) use self::patches::{Patch, Patches};
use self::slices::Slices;
pub(crate) use self::visits::Visits;
use crate::kernel::Kernel;
use crate::pattern::block::set_bits;

/// The generations in a pass, and so the width of the halo around a patch.
pub(crate) const PASS: usize = 4;
/// The side of a patch, which with its halo is 32x32 cells and fills two vectors.
pub(crate) const SIDE: usize = 32 - 2 * PASS;
/// The patches along each side of the field.
pub(crate) const PATCHES: usize = 64;
/// The columns and rows of patches that stay empty, so that reading around the others is in bounds.
const MARGIN: u64 = 0b11 | 0b11 << (PATCHES - 2);
/// The bits of a word that hold a patch's own cells.
const CORE: u32 = ((1 << SIDE) - 1) << PASS;
/// The words for every other row of a column of patches, and a cache line to stagger the columns.
const HALF_STRIP: usize = PATCHES * SIDE / 2 + 16;
const STRIP: usize = 2 * HALF_STRIP;

/// The fields that advance together. More hide more waiting, until they crowd the cache.
pub(crate) const FIELDS: usize = 8;

/// The cells no longer fit the field, or a cluster of them its frame.
pub(crate) struct TooLarge;

/// The even rows of a patch, then the odd.
pub(crate) type Contents = [[u32; SIDE / 2]; 2];

/// The words at which a patch's halo can start, rounded up to a power of two so that they need no check.
const CORNERS: usize = (PATCHES * STRIP).next_power_of_two();
const PLANE: usize = CORNERS + 3 * STRIP;
/// Every soup starts in the same place, so planes start at different offsets within this many words,
/// or they would all compete for the same few sets of the cache.
const STAGGER: usize = 1 << 10;

#[inline(always)]
fn union(mut first: Contents, second: Contents) -> Contents {
    first
        .as_flattened_mut()
        .iter_mut()
        .zip(second.as_flattened())
        .for_each(|(all, new)| *all |= new);
    first
}

/// A word for each row of each patch. Down a column of patches the even rows come first and then
/// the odd, so a patch with the halo above and below it is two plain loads. There is a spare
/// column to the west and a spare halo on top.
struct Plane {
    padded: Box<[u32; PLANE + STAGGER]>,
    start: u8,
}

impl Plane {
    /// The `number` tells it apart from the other planes that a thread uses.
    fn new(number: usize) -> Self {
        Self { padded: bytemuck::zeroed_box(), start: (number * 80) as u8 }
    }

    #[inline(always)]
    fn words(&self) -> &[u32; PLANE] {
        self.padded[usize::from(self.start) * (STAGGER >> u8::BITS)..]
            .first_chunk()
            .expect("it is padded")
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u32; PLANE] {
        self.padded[usize::from(self.start) * (STAGGER >> u8::BITS)..]
            .first_chunk_mut()
            .expect("it is padded")
    }

    #[inline(always)]
    fn index(column: usize, y: usize) -> usize {
        (column + 1) * STRIP + y % 2 * HALF_STRIP + (y + PASS) / 2
    }

    #[inline(always)]
    fn get(&self, (column, row): Patch) -> Contents {
        let words = &self.words()[Self::index(column, row * SIDE)..][..HALF_STRIP + SIDE / 2];
        let mut contents = Contents::default();
        contents[0].copy_from_slice(&words[..SIDE / 2]);
        contents[1].copy_from_slice(&words[HALF_STRIP..]);
        contents
    }

    #[inline(always)]
    fn set(&mut self, (column, row): Patch, contents: &Contents) {
        let words =
            &mut self.words_mut()[Self::index(column, row * SIDE)..][..HALF_STRIP + SIDE / 2];
        words[..SIDE / 2].copy_from_slice(&contents[0]);
        words[HALF_STRIP..].copy_from_slice(&contents[1]);
    }

    #[inline(always)]
    fn erase(&mut self, patches: &Patches) {
        patches.iter().for_each(|patch| self.set(patch, &Contents::default()));
    }
}

/// One bit of each cell's state.
struct Layer {
    cells: Plane,
    /// The cells one pass ago, which the next pass overwrites.
    spare: Plane,
}

/// The cells of a two-state or Generations rule, at an even generation.
pub(crate) struct Field {
    lowest: Layer,
    /// The other bits of the states, if there are more than two.
    higher: Vec<Layer>,
    /// Marks on cells that have been alive, which join the live ones into clusters.
    envelope: Plane,
    awake: Slices,
    /// The slices with cells in any state but 0.
    live: Slices,
    marked: Patches,
    /// Set when cells reach the margin, after which the field stands still until it is cleared.
    has_overflowed: bool,
}

impl Field {
    /// The `number` tells it apart from the other fields that advance with it.
    pub fn new(planes: usize, number: usize) -> Self {
        let layer = |_| Layer { cells: Plane::new(2 * number), spare: Plane::new(2 * number + 1) };
        Self {
            lowest: layer(0),
            higher: (1..planes).map(layer).collect(),
            envelope: Plane::new(number),
            awake: Slices::default(),
            live: Slices::default(),
            marked: Patches::default(),
            has_overflowed: false,
        }
    }

    pub fn planes(&self) -> usize {
        1 + self.higher.len()
    }

    #[inline(always)]
    fn layers(&self) -> impl Iterator<Item = &Layer> {
        [&self.lowest].into_iter().chain(&self.higher)
    }

    #[inline(always)]
    fn layers_mut(&mut self) -> impl Iterator<Item = &mut Layer> {
        [&mut self.lowest].into_iter().chain(&mut self.higher)
    }

    pub fn clear(&mut self) {
        let mut used = self.occupied();
        self.awake.add_to(&mut used);
        for layer in self.layers_mut() {
            layer.cells.erase(&used);
            layer.spare.erase(&used);
        }
        self.awake.clear();
        self.live.clear();
        self.clear_envelope();
        self.has_overflowed = false;
    }

    /// Adds cells to one plane, given as rows with the leftmost cell in the lowest bit.
    pub fn draw(&mut self, plane: usize, [left, top]: [i64; 2], rows: &[u64]) {
        let Some(last) = rows.iter().fold(0, |all, row| all | row).checked_ilog2() else { return };
        let [right, bottom] = [left + i64::from(last), top + rows.len() as i64 - 1];
        let halo = PASS as i64;
        let woken = Patches::covering([left - halo, top - halo], [right + halo, bottom + halo]);
        if woken.iter().any(|&lines| lines == 0 || lines & MARGIN != 0) {
            self.has_overflowed = true;
            return;
        }
        self.awake.set(woken[0], (top - halo) as usize, (bottom + halo) as usize, true);
        let covered = Patches::covering([left, top], [right, bottom]);
        // Any of these that is in fact empty is awake, so the next pass puts it right.
        self.live.set(covered[0], top as usize, bottom as usize, true);
        let cells = &mut self.layers_mut().nth(plane).expect("the rule has this plane").cells;
        for column in set_bits(covered[0]) {
            let skipped = (column + 1) * SIDE - left as usize;
            for (y, &row) in (top as usize..).zip(rows) {
                let word = (u128::from(row) << (SIDE + PASS) >> skipped) as u32;
                cells.words_mut()[Plane::index(column, y)] |= word & CORE;
            }
        }
    }

    /// Empties some patches.
    pub fn erase(&mut self, patches: &Patches) {
        for layer in self.layers_mut() {
            layer.cells.erase(patches);
            layer.spare.erase(patches);
        }
        for (column, row) in patches.iter() {
            let (top, bottom) = (row * SIDE, (row + 1) * SIDE - 1);
            self.live.set(1 << column, top, bottom, false);
            self.awake.set(patches::widened(1 << column), top - PASS, bottom + PASS, true);
        }
        self.live.drop_empty_columns();
    }

    /// Runs each field for `passes` times [`PASS`] generations.
    pub fn advance(fields: &mut [Self], kernel: &Kernel, passes: usize, visits: &mut Visits) {
        kernel.cpu().run(Passes::<false> { fields, kernel, passes, visits });
    }

    /// Advances, and marks in the envelope every cell that is alive on the way.
    pub fn trace(&mut self, kernel: &Kernel, passes: usize, visits: &mut Visits) {
        self.awake.add_around(&self.live);
        let fields = std::slice::from_mut(self);
        kernel.cpu().run(Passes::<true> { fields, kernel, passes, visits });
    }

    /// Confirms that the cells have stayed within the field, and so are right.
    pub fn check_fit(&self) -> Result<(), TooLarge> {
        if self.has_overflowed { Err(TooLarge) } else { Ok(()) }
    }

    /// Marks the live cells of some patches in the envelope.
    pub fn mark(&mut self, patches: &Patches) {
        for patch @ (column, row) in patches.iter() {
            self.envelope.set(patch, &self.live_cells(patch));
            self.marked.add([1 << column, 1 << row]);
        }
    }

    pub fn clear_envelope(&mut self) {
        self.envelope.erase(&self.marked);
        self.marked.clear();
    }

    /// Whether the cells are as they were one pass ago, and so will be for ever.
    pub fn is_asleep(&self) -> bool {
        self.awake.bands == 0
    }

    /// A digest of where the cells are changing.
    #[inline]
    pub fn activity(&self) -> u64 {
        self.awake.digest()
    }

    /// The patches with live cells.
    #[inline]
    pub fn occupied(&self) -> Patches {
        let mut patches = Patches::default();
        self.live.add_to(&mut patches);
        patches
    }

    /// Whether there is a live cell in a rectangle of patches, given as masks of its columns and its rows.
    #[inline]
    pub fn meets(&self, rectangle: [u64; 2]) -> bool {
        self.live.meets(rectangle)
    }

    /// Whether any cell is changing outside a rectangle of patches.
    #[inline]
    pub fn is_awake_outside(&self, [columns, rows]: [u64; 2]) -> bool {
        let (above, below) = ((rows & rows.wrapping_neg()) - 1, !0 << rows.ilog2() << 1);
        self.awake.all_columns() & !columns != 0
            || self.awake.meets([columns, above])
            || self.awake.meets([columns, below])
    }

    /// The columns of patches that may have live cells.
    #[inline]
    pub fn live_columns(&self) -> u64 {
        self.live.all_columns()
    }

    /// The patches with marks in the envelope.
    pub fn marked(&self) -> &Patches {
        &self.marked
    }

    /// Each plane of a patch.
    #[inline]
    pub fn contents(&self, patch: Patch) -> impl Iterator<Item = Contents> {
        self.layers().map(move |layer| layer.cells.get(patch))
    }

    /// The cells of a patch that are in any state but 0.
    #[inline]
    fn live_cells(&self, patch: Patch) -> Contents {
        let planes = self.higher.iter().map(|layer| layer.cells.get(patch));
        planes.fold(self.lowest.cells.get(patch), union)
    }

    pub fn population(&self) -> u64 {
        let occupied = self.occupied();
        let words = occupied.iter().flat_map(|patch| self.live_cells(patch)).flatten();
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    /// Those of the `occupied` patches that no chain of others joins to a sleeping one, or to one in
    /// the columns and rows of `central`.
    pub fn detached(&self, occupied: &Patches, [columns, rows]: [u64; 2]) -> Patches {
        let (mut patches, mut loose) = (Patches::default(), 0);
        self.awake.add_to(&mut patches);
        patches.used |= occupied.used;
        for column in set_bits(patches.used) {
            let (occupied, awake) = (occupied.columns[column], patches.columns[column]);
            let central_rows = if columns >> column & 1 == 1 { rows } else { 0 };
            patches.columns[column] = occupied & (central_rows | !awake);
            loose |= patches.columns[column] ^ occupied;
        }
        if loose != 0 {
            patches.spread_over(occupied);
        }
        for column in set_bits(std::mem::take(&mut patches.used)) {
            patches.columns[column] ^= occupied.columns[column];
            patches.used |= u64::from(patches.columns[column] != 0) << column;
        }
        patches
    }
}
