//! The visit to every awake patch.
//!
//! A patch and its halo are two vectors of sixteen 32-bit rows, the even rows in one and the odd in
//! the other. The first and last lanes are then exactly the halo above and below.

use std::mem::{swap, take};

use super::{
    CORE, Contents, FIELDS, Field, HALF_STRIP, MARGIN, PASS, PATCHES, Patch, Plane, SIDE, STRIP,
    union,
};
use crate::kernel::logic::{Line, Logic};
use crate::kernel::window::{Window, Words, line};
use crate::kernel::{Job, Kernel, Lanes, LogicJob, MAX_PLANES, Vector, marks};
use crate::pattern::block::set_bits;

const WEST_BORDER: u32 = ((1 << PASS) - 1) << PASS;
const EAST_BORDER: u32 = ((1 << PASS) - 1) << SIDE;
/// Patches that are run side by side. One alone leaves the processor waiting on its own last result, but
/// only AVX-512 has the registers for more.
const INTERLEAVED: usize = PASS;
const LISTED_AT_ONCE: usize = 4;

/// For the lanes of a patch that changed: whether the rows of patches above it, level with it and
/// below it are disturbed, in a byte each and again as three bits of the last byte.
const DISTURBED: [u32; 256] = {
    let (mut table, mut lanes) = ([0; 256], 1);
    while lanes < table.len() {
        let (above, below) = (lanes as u8 >> 1 & 1, lanes as u8 >> 6 & 1);
        table[lanes] = u32::from_le_bytes([above, 1, below, above | 1 << 1 | below << 2]);
        lanes += 1;
    }
    table
};

/// The column, row and field of a patch to visit. The last byte is padding.
type Visit = [u8; 4];

/// The patches that are being loaded, run and committed, rounded up to a power of two.
const IN_HAND: usize = 4 * INTERLEAVED;

/// Working space for a pass.
pub(crate) struct Visits {
    list: Box<[Visit; FIELDS * PATCHES * PATCHES + PATCHES]>,
    /// The patches in hand as they were before the pass, in a ring.
    before: Box<[[Lanes; 2]; IN_HAND]>,
}

impl Default for Visits {
    fn default() -> Self {
        Self { list: bytemuck::zeroed_box(), before: bytemuck::zeroed_box() }
    }
}

pub(super) struct Passes<'a, const TRACE: bool> {
    pub fields: &'a mut [Field],
    pub kernel: &'a Kernel,
    pub passes: usize,
    pub visits: &'a mut Visits,
}

impl<const TRACE: bool> Job for Passes<'_, TRACE> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.kernel.with_logic::<V>(self);
    }
}

impl<V: Vector, const TRACE: bool> LogicJob<V> for Passes<'_, TRACE> {
    #[inline(always)]
    fn run(self, mut logic: impl Logic<V>) {
        let Self { fields, kernel, passes, visits } = self;
        let states = kernel.rule().states();
        for _ in 0..passes {
            let mut count = 0_usize;
            for (index, field) in (0..).zip(&mut *fields) {
                count = list_awake(field, index, visits, count);
            }
            // Visiting a patch twice does no harm.
            let last = visits.list[count.saturating_sub(1)];
            visits.list[count..][..2 * INTERLEAVED].fill(last);
            let groups = visits.list[..count.next_multiple_of(INTERLEAVED)].as_chunks().0;
            if states > 2 {
                for group in groups {
                    visit_with_dying_cells::<V, TRACE>(&mut logic, fields, group, states);
                }
            } else if V::HAS_TERNARY && !TRACE {
                visit_in_groups::<V>(&mut logic, fields, visits, count);
            } else {
                for &one in &visits.list[..count] {
                    visit::<V, TRACE>(&mut logic, fields, one);
                }
            }
            for field in &mut *fields {
                swap(&mut field.lowest.cells, &mut field.lowest.spare);
                for layer in &mut field.higher {
                    swap(&mut layer.cells, &mut layer.spare);
                }
            }
        }
    }
}

/// Moves a field's awake patches to the list, after `listed` others, and returns the new length.
#[inline(always)]
fn list_awake(field: &mut Field, index: u8, visits: &mut Visits, listed: usize) -> usize {
    let (rows, mut count, mut reached) = (take(&mut field.awake.used), listed, 0);
    for row in set_bits(rows) {
        let mut columns = take(&mut field.awake.rows[row]);
        field.occupied.rows[row] &= !columns;
        reached |= columns;
        // Writing a few too many is cheaper than a loop whose length cannot be predicted.
        let mut written = count;
        count += columns.count_ones() as usize;
        let in_row = u32::from_le_bytes([0, row as u8, index, 0]);
        loop {
            for visit in &mut visits.list[written..][..LISTED_AT_ONCE] {
                *visit = (in_row | columns.trailing_zeros()).to_le_bytes();
                columns &= columns.wrapping_sub(1);
            }
            written += LISTED_AT_ONCE;
            if columns == 0 {
                break;
            }
        }
    }
    field.occupied.used |= rows;
    if (rows | reached) & MARGIN != 0 {
        overflow(field, &visits.list[listed..count]);
        return listed;
    }
    count
}

/// Stops a field, and counts the patches that were to be visited as occupied, so that they get cleared.
#[cold]
fn overflow(field: &mut Field, visits: &[Visit]) {
    visits.iter().for_each(|&[column, row, ..]| field.occupied.add([1 << column, 1 << row]));
    field.has_overflowed = true;
}

#[inline(always)]
fn place([column, row, field, _]: Visit) -> (usize, Patch) {
    (field.into(), (usize::from(column) % PATCHES, usize::from(row) % PATCHES))
}

/// Advances one patch of a two-state rule.
#[inline(always)]
fn visit<V: Vector, const TRACE: bool>(
    logic: &mut impl Logic<V>,
    fields: &mut [Field],
    visit: Visit,
) {
    let (field, patch) = place(visit);
    let field = &mut fields[field];
    let before = window(&field.lowest.cells, patch);
    let (mut after, mut envelope) = (before, before);
    for generation in 0..PASS {
        after = step(logic, after, generation % 2 == 1);
        envelope = either(envelope, after);
    }
    if TRACE {
        add_to_envelope(field, patch, envelope);
    }
    commit(field, patch, before, after);
}

/// Advances `count` patches of a two-state rule, a group at a time.
///
/// Loading and committing take as long as the logic, but need other parts of the processor. So
/// beside each generation of one group, a patch of the next is loaded and one of the last committed.
#[inline(always)]
fn visit_in_groups<V: Vector>(
    logic: &mut impl Logic<V>,
    fields: &mut [Field],
    visits: &mut Visits,
    count: usize,
) {
    let before: &mut [[V; 2]; IN_HAND] = bytemuck::cast_mut(&mut *visits.before);
    let mut finished = [[V::splat(0); 2]; INTERLEAVED];
    let visits = &visits.list[..count.next_multiple_of(INTERLEAVED) + INTERLEAVED];
    if count == 0 {
        return;
    }
    for index in 0..INTERLEAVED {
        let (field, patch) = place(visits[index]);
        before[index] = window(&fields[field].lowest.cells, patch);
    }
    for first in (0..count).step_by(INTERLEAVED) {
        let mut cells = before.as_chunks::<INTERLEAVED>().0[first % IN_HAND / INTERLEAVED];
        // Given the count, the compiler unrolls this loop and then runs the patches one after another.
        for generation in 0..std::hint::black_box(PASS) {
            for patch in &mut cells {
                *patch = step(logic, *patch, generation % 2 == 1);
            }
            let next = first + INTERLEAVED + generation;
            let (field, patch) = place(visits[next]);
            before[next % IN_HAND] = window(&fields[field].lowest.cells, patch);
            if let Some(last) = (first + generation).checked_sub(INTERLEAVED) {
                let (field, patch) = place(visits[last]);
                commit(
                    &mut fields[field],
                    patch,
                    before[last % IN_HAND],
                    finished[last % INTERLEAVED],
                );
            }
        }
        finished = cells;
    }
    for last in (count - 1) / INTERLEAVED * INTERLEAVED..count {
        let (field, patch) = place(visits[last]);
        commit(&mut fields[field], patch, before[last % IN_HAND], finished[last % INTERLEAVED]);
    }
}

#[inline(always)]
fn commit<V: Vector>(field: &mut Field, patch: Patch, before: [V; 2], after: [V; 2]) {
    store(&mut field.lowest.spare, patch, after);
    wake_around(field, patch, after, difference(before, after));
}

/// The same for a Generations rule. The patches side by side are as large as one of the kernel's
/// windows, in which it ages the cells.
#[inline(always)]
fn visit_with_dying_cells<V: Vector, const TRACE: bool>(
    logic: &mut impl Logic<V>,
    fields: &mut [Field],
    group: &[Visit; INTERLEAVED],
    states: u16,
) {
    type Group<V> = [[V; 2]; INTERLEAVED];
    let planes = &mut [Window::default(); MAX_PLANES][..=fields[0].higher.len()];
    let planes: &mut [Group<V>] = bytemuck::cast_slice_mut(planes);
    for index in 0..INTERLEAVED {
        let (field, patch) = place(group[index]);
        for (plane, layer) in planes.iter_mut().zip(fields[field].layers()) {
            plane[index] = window(&layer.cells, patch);
        }
    }
    let mut envelopes: Group<V> = bytemuck::Zeroable::zeroed();
    for _ in 0..PASS {
        let dying: Group<V> = bytemuck::cast(marks::union(bytemuck::cast_slice(&planes[1..])));
        let mut lives = planes[0];
        for index in 0..INTERLEAVED {
            let ([even, odd], dying) = (lives[index], dying[index]);
            envelopes[index] = either(envelopes[index], either(lives[index], dying));
            lives[index] = step(logic, [even.and_not(dying[0]), odd.and_not(dying[1])], false);
        }
        let lives: &mut Words = bytemuck::cast_mut(&mut lives);
        marks::decay(bytemuck::cast_slice_mut(planes), lives, states);
    }
    for index in 0..INTERLEAVED {
        let (field, patch) = place(group[index]);
        let field = &mut fields[field];
        if TRACE {
            add_to_envelope(field, patch, envelopes[index]);
        }
        let (mut live, mut changed) = ([V::splat(0); 2], V::splat(0));
        for (plane, layer) in planes.iter().zip(field.layers_mut()) {
            store(&mut layer.spare, patch, plane[index]);
            live = either(live, plane[index]);
            changed = changed.or(difference(window(&layer.cells, patch), plane[index]));
        }
        wake_around(field, patch, live, changed);
    }
}

#[inline(always)]
fn either<V: Vector>(first: [V; 2], second: [V; 2]) -> [V; 2] {
    [first[0].or(second[0]), first[1].or(second[1])]
}

/// The columns that differ in each pair of rows.
#[inline(always)]
fn difference<V: Vector>(first: [V; 2], second: [V; 2]) -> V {
    first[0].xor(second[0]).or(first[1].xor(second[1]))
}

/// Notes whether a patch has live cells, and wakes every patch that can see one that changed.
#[inline(always)]
fn wake_around<V: Vector>(field: &mut Field, (column, row): Patch, live: [V; 2], changed: V) {
    let core = inner_rows::<V>(CORE);
    field.occupied.rows[row] |= u64::from(live[0].or(live[1]).and(core).any()) << column;

    let anywhere = usize::from(changed.and(core).occupied_lanes());
    let west = usize::from(changed.and(inner_rows(WEST_BORDER)).occupied_lanes());
    let east = usize::from(changed.and(inner_rows(EAST_BORDER)).occupied_lanes());
    let woken = DISTURBED[west] | DISTURBED[anywhere] << 1 | DISTURBED[east] << 2;
    let [above, level, below, _] = woken.to_le_bytes().map(u64::from);
    // Indices that wrap need no check, and keep the compiler from merging these into one wide
    // store, which the next patch's load would have to wait for.
    let (west, north, south) =
        ((column + PATCHES - 1) % PATCHES, (row + PATCHES - 1) % PATCHES, (row + 1) % PATCHES);
    field.awake.rows[north] |= above << west;
    field.awake.rows[row] |= level << west;
    field.awake.rows[south] |= below << west;
    field.awake.used |= u64::from(DISTURBED[anywhere] >> 24) << north;
}

#[inline(always)]
fn add_to_envelope<V: Vector>(field: &mut Field, patch @ (column, row): Patch, envelope: [V; 2]) {
    if envelope[0].or(envelope[1]).and(inner_rows(CORE)).any() {
        field.envelope.set(patch, &union(field.envelope.get(patch), contents(envelope)));
        field.marked.add([1 << column, 1 << row]);
    }
}

#[inline(always)]
fn store<V: Vector>(plane: &mut Plane, (column, row): Patch, [even, odd]: [V; 2]) {
    let (corner, core) = ((column + 1) * STRIP + row * (SIDE / 2), V::splat(in_both_halves(CORE)));
    for (rows, start) in [(even, corner), (odd, corner + HALF_STRIP)] {
        rows.and(core)
            .store_inner_lanes(plane.0[start..].first_chunk_mut().expect("it is within the plane"));
    }
}

/// A patch with its halo.
#[inline(always)]
fn window<V: Vector>(plane: &Plane, (column, row): Patch) -> [V; 2] {
    let corner = column * STRIP + row * (SIDE / 2);
    let around = &plane.0[corner..][..2 * STRIP + HALF_STRIP + 16];
    [with_halo(around), with_halo(&around[HALF_STRIP..])]
}

#[inline(always)]
fn in_both_halves(columns: u32) -> u64 {
    u64::from(columns) << 32 | u64::from(columns)
}

/// Some columns of every row but the halo's.
#[inline(always)]
fn inner_rows<V: Vector>(columns: u32) -> V {
    let lane = in_both_halves(columns);
    V::load(&Lanes([0, lane, lane, lane, lane, lane, lane, 0]))
}

#[inline(always)]
fn load<V: Vector>(words: &[u32]) -> V {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..16]))
}

/// Every other row of a patch, given the words from those of its western neighbour on.
#[inline(always)]
fn with_halo<V: Vector>(words: &[u32]) -> V {
    let west =
        load::<V>(words).shift_down(SIDE as u32).and(V::splat(in_both_halves(EAST_BORDER >> SIDE)));
    let east = load::<V>(&words[2 * STRIP..])
        .shift_up(SIDE as u32)
        .and(V::splat(in_both_halves(WEST_BORDER << SIDE)));
    west.or(load(&words[STRIP..])).or(east)
}

#[inline(always)]
fn contents<V: Vector>([even, odd]: [V; 2]) -> Contents {
    let core = V::splat(in_both_halves(CORE));
    let ([_, even @ .., _], [_, odd @ .., _]) = (even.and(core).lanes().0, odd.and(core).lanes().0);
    bytemuck::cast([even, odd])
}

/// One generation. What a shift carries from one row into the next spoils only the halo.
#[inline(always)]
fn step<V: Vector>(logic: &mut impl Logic<V>, [even, odd]: [V; 2], is_odd: bool) -> [V; 2] {
    let (even, odd) = (line(even), line(odd));
    let above = Line {
        cells: [
            odd.cells[0].half_slide_up(),
            odd.cells[1].half_slide_up(),
            odd.cells[2].half_slide_up(),
        ],
        low: odd.low.half_slide_up(),
        high: odd.high.half_slide_up(),
    };
    let below = Line {
        cells: [
            even.cells[0].half_slide_down(),
            even.cells[1].half_slide_down(),
            even.cells[2].half_slide_down(),
        ],
        low: even.low.half_slide_down(),
        high: even.high.half_slide_down(),
    };
    logic.next_pair([above, even, odd, below], is_odd)
}
