//! One pass over some fields, which runs a patch wherever a slice is awake.
//!
//! A patch and its halo are two vectors of sixteen 32-bit rows, the even rows in one and the odd in
//! the other. The first and last lanes are then exactly the halo above and below.

use std::mem::swap;

use super::patches::widened;
use super::slices::{SLICES, Slices, height};
use super::visits::{GROUP, Visit, Visits, WHOLE_PATCH};
use super::{CORE, FIELDS, Field, HALF_STRIP, PASS, PATCHES, PLANE, SIDE, STRIP};
use crate::kernel::logic::{Line, Logic};
use crate::kernel::window::{Window, Words, line};
use crate::kernel::{Job, Kernel, Lanes, LogicJob, MAX_PLANES, Vector, marks};

const WEST_BORDER: u32 = ((1 << PASS) - 1) << PASS;
const EAST_BORDER: u32 = ((1 << PASS) - 1) << SIDE;

/// Some patches with their halos. One alone leaves the processor waiting on its own last result.
type Group<V> = [[V; 2]; GROUP];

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
        let mut in_hand = [[[V::splat(0); 2]; GROUP]; 3];
        for _ in 0..passes {
            let (groups, count) = visits.plan(fields);
            if states > 2 {
                for group in &groups[..count.div_ceil(GROUP)] {
                    visit_with_dying_cells::<V, TRACE>(&mut logic, fields, group, states);
                }
            // Only AVX-512 has the registers for a group.
            } else if let (true, Ok(fields)) = (V::HAS_TERNARY && !TRACE, fields.try_into()) {
                visit_in_groups::<V>(&mut logic, fields, groups, &mut in_hand);
            } else {
                for &patch in &groups.as_flattened()[..count] {
                    visit::<V, TRACE>(&mut logic, &mut fields[patch.field()], patch);
                }
            }
            for field in &mut *fields {
                field.awake.tidy::<V>();
                swap(&mut field.lowest.cells, &mut field.lowest.spare);
                for layer in &mut field.higher {
                    swap(&mut layer.cells, &mut layer.spare);
                }
            }
        }
    }
}

/// What a visit needs of a two-state field.
struct Target<'a> {
    cells: &'a [u32; PLANE],
    spare: &'a mut [u32; PLANE],
    awake: &'a mut Slices,
    live: &'a mut Slices,
}

impl<'a> Target<'a> {
    #[inline(always)]
    fn of(Field { lowest, awake, live, .. }: &'a mut Field) -> Self {
        Self { cells: lowest.cells.words(), spare: lowest.spare.words_mut(), awake, live }
    }

    #[inline(always)]
    fn commit<V: Vector>(&mut self, patch: Visit, before: [V; 2], after: [V; 2]) {
        store(self.spare, patch, after);
        wake_around(self.awake, self.live, patch, after, difference(before, after));
    }
}

/// Advances one patch of a two-state rule.
#[inline(always)]
fn visit<V: Vector, const TRACE: bool>(logic: &mut impl Logic<V>, field: &mut Field, patch: Visit) {
    let before = window(field.lowest.cells.words(), patch);
    let (mut after, mut envelope) = (before, before);
    for generation in 0..PASS {
        after = step(logic, after, generation % 2 == 1);
        envelope = either(envelope, after);
    }
    if TRACE {
        add_to_envelope(field, patch, envelope);
    }
    Target::of(field).commit(patch, before, after);
}

/// Advances all but the last of some groups, in a two-state rule.
///
/// Loading and committing take as long as the logic, but need other parts of the processor. So
/// beside each generation of one group, a patch of the next is loaded and one of the last committed.
#[inline(always)]
fn visit_in_groups<V: Vector>(
    logic: &mut impl Logic<V>,
    fields: &mut [Field; FIELDS],
    groups: &[[Visit; GROUP]],
    [earlier, current, finished]: &mut [Group<V>; 3],
) {
    let [first, later @ ..] = groups else { return };
    let mut targets = fields.each_mut().map(Target::of);
    for (cells, patch) in current.iter_mut().zip(first) {
        *cells = window(targets[patch.field()].cells, *patch);
    }
    // `earlier` is the last group as it was, each patch of which makes way for one of the next.
    let (mut earlier, mut current, mut last) = (earlier, current, None::<&[Visit; GROUP]>);
    for (group, next) in groups.iter().zip(later) {
        let mut cells = *current;
        // Given the count, the compiler unrolls this loop and then runs the patches one after another.
        for index in (0..std::hint::black_box(PASS)).map(|generation| generation % GROUP) {
            if let Some(last) = last {
                targets[last[index].field()].commit(last[index], earlier[index], finished[index]);
            }
            earlier[index] = window(targets[next[index].field()].cells, next[index]);
            for patch in &mut cells {
                *patch = step(logic, *patch, index % 2 == 1);
            }
        }
        (*finished, last) = (cells, Some(group));
        swap(&mut earlier, &mut current);
    }
    for (index, &patch) in last.into_iter().flatten().enumerate() {
        targets[patch.field()].commit(patch, earlier[index], finished[index]);
    }
}

/// Advances a group in a Generations rule. The patches side by side are as large as one of the kernel's
/// windows, in which it ages the cells.
#[inline(always)]
fn visit_with_dying_cells<V: Vector, const TRACE: bool>(
    logic: &mut impl Logic<V>,
    fields: &mut [Field],
    group: &[Visit; GROUP],
    states: u16,
) {
    let planes = &mut [Window::default(); MAX_PLANES][..=fields[0].higher.len()];
    let planes: &mut [Group<V>] = bytemuck::cast_slice_mut(planes);
    for index in 0..GROUP {
        let patch = group[index];
        for (plane, layer) in planes.iter_mut().zip(fields[patch.field()].layers()) {
            plane[index] = window(layer.cells.words(), patch);
        }
    }
    let mut envelopes: Group<V> = bytemuck::Zeroable::zeroed();
    for _ in 0..PASS {
        let dying: Group<V> = bytemuck::cast(marks::union(bytemuck::cast_slice(&planes[1..])));
        let mut lives = planes[0];
        for index in 0..GROUP {
            let ([even, odd], dying) = (lives[index], dying[index]);
            envelopes[index] = either(envelopes[index], either(lives[index], dying));
            lives[index] = step(logic, [even.and_not(dying[0]), odd.and_not(dying[1])], false);
        }
        let lives: &mut Words = bytemuck::cast_mut(&mut lives);
        marks::decay(bytemuck::cast_slice_mut(planes), lives, states);
    }
    for index in 0..GROUP {
        let patch = group[index];
        let field = &mut fields[patch.field()];
        if TRACE {
            add_to_envelope(field, patch, envelopes[index]);
        }
        let (mut live, mut changed) = ([V::splat(0); 2], V::splat(0));
        for (plane, layer) in planes.iter().zip(field.layers_mut()) {
            store(layer.spare.words_mut(), patch, plane[index]);
            live = either(live, plane[index]);
            changed = changed.or(difference(window(layer.cells.words(), patch), plane[index]));
        }
        wake_around(&mut field.awake, &mut field.live, patch, live, changed);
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

/// Notes which of a patch's slices have live cells, and wakes every slice that can see one that changed.
#[inline(always)]
fn wake_around<V: Vector>(
    awake: &mut Slices,
    live: &mut Slices,
    patch: Visit,
    cells: [V; 2],
    changed: V,
) {
    let (core, halo) = (inner_rows::<V>(CORE), patch.halo());
    let slices = &mut live.words.as_flattened_mut()[patch.word()];
    let lanes = u64::from(cells[0].or(cells[1]).and(core).occupied_lanes());
    *slices = *slices & !(WHOLE_PATCH << 1 << halo) | lanes << halo;

    let west = u64::from(changed.and(inner_rows(WEST_BORDER)).occupied_lanes());
    let anywhere = u64::from(changed.and(core).occupied_lanes());
    let east = u64::from(changed.and(inner_rows(EAST_BORDER)).occupied_lanes());
    let woken = widened(west | anywhere << 8 | east << 16);
    awake.add_across(
        patch.word(),
        [(woken & 0xff) << halo, (woken >> 8 & 0xff) << halo, woken >> 16 << halo],
    );
}

#[inline(always)]
fn add_to_envelope<V: Vector>(field: &mut Field, patch: Visit, envelope: [V; 2]) {
    let lanes = envelope[0].or(envelope[1]).and(inner_rows(CORE)).occupied_lanes();
    if lanes != 0 {
        let marks = either(window(field.envelope.words(), patch), envelope);
        store(field.envelope.words_mut(), patch, marks);
        let (band, column) = (patch.word() / PATCHES, patch.word() % PATCHES);
        let row = |lane: u32| height(band, (patch.halo() + lane) as usize) / SLICES;
        field.marked.add([1 << column, 1 << row(lanes.trailing_zeros()) | 1 << row(lanes.ilog2())]);
    }
}

#[inline(always)]
fn store<V: Vector>(plane: &mut [u32; PLANE], patch: Visit, [even, odd]: [V; 2]) {
    let (corner, core) = (patch.corner() + STRIP, V::splat(in_both_halves(CORE)));
    for (rows, start) in [(even, corner), (odd, corner + HALF_STRIP)] {
        rows.and(core)
            .store_inner_lanes(plane[start..].first_chunk_mut().expect("it is within the plane"));
    }
}

/// A patch with its halo.
#[inline(always)]
fn window<V: Vector>(plane: &[u32; PLANE], patch: Visit) -> [V; 2] {
    let around = &plane[patch.corner()..][..2 * STRIP + HALF_STRIP + 16];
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
