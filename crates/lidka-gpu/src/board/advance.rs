//! Running a board: passes over every panel, with the margins refreshed every few passes.
//!
//! Passes go to the device in batches, and each batch is recorded while the one before it runs.

use std::time::{Duration, Instant};

use lidka::RunError;
use lidka::gpu::Task;
use wgpu::ComputePipeline;

use super::Board;
use crate::device::{Device, Dispatch};
use crate::layout::PanelId;
use crate::plan::Plan;
use crate::shader::{self, Helper};

/// Batches double while they take less than this. A batch is timed only while the next is recorded,
/// so they end up two to four times as long: short enough for Ctrl-C, and long enough to hide the
/// gaps between them.
const QUICK_BATCH: Duration = Duration::from_millis(4);
const MOST_PASSES_IN_A_BATCH: u32 = 1024;

/// All that one pass may differ in from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pass {
    front: usize,
    generations: u32,
    starts_odd: bool,
}

#[allow(unsafe_code)]
pub(super) fn compile_stepper(device: &Device, task: &Task<'_>, plan: Plan) -> ComputePipeline {
    // SAFETY: the stepper's one loop counts to a tile's depth at most. It clamps every column and
    // strip that it reads to the panel's shape, and writes only its own tile's core. `plan_pass`,
    // its only user, gives it buffers of that shape and a workgroup for each core.
    unsafe { device.unchecked_pipeline(shader::stepper(&task.gates, task.wraps, plan)) }
}

impl Board {
    /// Runs a pass of no generations, and says whether the lanes were as the plan supposes.
    pub(super) fn check_lanes(&mut self) -> Result<bool, RunError> {
        let pass = Pass { front: self.front, generations: 0, starts_odd: false };
        let commands = self.device.record(&[self.plan_pass([0, 0], pass)]);
        self.tiles_sent = self.layout.measure([0, 0], |_, piece| piece.tiles).iter().product();
        Ok(self.fetch_unless_alarmed(commands, 0, |_| ())?.is_some())
    }

    pub(super) fn run_batches(
        &mut self,
        wanted: u64,
        starts_odd: bool,
        slice: Duration,
    ) -> Result<u64, RunError> {
        let (started, mut done, mut passes) = (Instant::now(), 0, 1);
        // A watchdog times a whole submission, and one panel's pass may be all that it allows.
        let per_submission = if self.buffers.len() > 1 { 1 } else { usize::MAX };
        while done < wanted && (done == 0 || started.elapsed() < slice) {
            let (batch_started, mut batch) = (Instant::now(), Vec::new());
            for _ in 0..passes {
                let generations = (wanted - done).min(self.plan.tile.depth().into());
                if generations > 0 {
                    self.add_pass(&mut batch, generations as u32, starts_odd != (done % 2 == 1));
                }
                done += generations;
            }
            let submissions: Vec<_> = batch
                .chunks(per_submission)
                .map(|part| self.device.record(part).finish())
                .collect();
            self.device.wait()?;
            submissions.into_iter().for_each(|commands| self.device.submit(commands));
            if batch_started.elapsed() < QUICK_BATCH {
                passes = (2 * passes).min(MOST_PASSES_IN_A_BATCH);
            }
        }
        self.device.wait()?;
        Ok(done)
    }

    fn add_pass(&mut self, batch: &mut Vec<Dispatch>, generations: u32, starts_odd: bool) {
        if let Some(most) = self.layout.generations_per_refresh() {
            if self.generations_since_refresh + generations > most {
                batch.extend_from_slice(&self.refreshes[self.front]);
                self.generations_since_refresh = 0;
            }
            self.generations_since_refresh += generations;
        }
        let pass = Pass { front: self.front, generations, starts_odd };
        if !self.passes.contains_key(&pass) {
            let panels = self.layout.panels().map(|panel| self.plan_pass(panel, pass));
            self.passes.insert(pass, panels.collect());
        }
        batch.extend_from_slice(&self.passes[&pass]);
        self.tiles_sent = self.tiles_sent.wrapping_add(self.layout.tiles() as u32);
        self.front ^= 1;
    }

    /// Does what a driver does that drops a batch without a word.
    #[cfg(test)]
    pub fn lose_a_pass(&mut self) {
        self.add_pass(&mut Vec::new(), 2, false);
    }

    fn plan_pass(&self, panel: PanelId, pass: Pass) -> Dispatch {
        let stored = |edge: fn(u32) -> u32| {
            self.layout.measure(panel, |axis, piece| {
                let position = i64::from(edge(axis.length)) - axis.stored_start(piece);
                position.clamp(0, 1 << 30) as u32
            })
        };
        let parameters = [
            self.shape_of(panel),
            [pass.generations, pass.starts_odd.into()],
            stored(|_| 0),
            stored(|length| length),
            [u32::MAX; 2],
        ];
        let buffers =
            [self.cells_of(panel, pass.front), self.cells_of(panel, pass.front ^ 1), &self.status];
        let tiles = self.layout.measure(panel, |_, piece| piece.tiles);
        self.device.dispatch(&self.stepper, &parameters, &buffers, tiles)
    }

    pub(super) fn plan_refreshes(&self, front: usize) -> Vec<Dispatch> {
        let refreshes = self.layout.panels().flat_map(|panel| {
            let sources = self.layout.sources_of(panel).into_iter();
            sources.map(move |source| self.plan_refresh(panel, source, front))
        });
        refreshes.collect()
    }

    /// Copies into a panel's margin the cells of `source` that show there.
    fn plan_refresh(&self, panel: PanelId, source: PanelId, front: usize) -> Dispatch {
        let (layout, tile) = (&self.layout, self.plan.tile);
        let [columns, rows] = layout.measure(panel, |axis, piece| axis.stored_own(piece));
        // The rim is counted in tile columns across, and in rows down.
        let [width, _] = tile.core();
        let end = [(columns.end + columns.start).div_ceil(width), rows.end + rows.start];
        let inner_start = [columns.start.div_ceil(width), rows.start];
        let inner_end = [(columns.end / width).max(inner_start[0]), rows.end];
        let inner = [0, 1].map(|axis| inner_end[axis] - inner_start[axis]);
        let words = (end[0] * end[1] - inner[0] * inner[1]) * tile.words;

        let period = |length| if layout.wraps { length } else { u32::MAX };
        let parameters = [
            self.shape_of(panel),
            inner_start,
            inner,
            end,
            layout.measure(panel, |axis, piece| {
                axis.stored_start(piece).rem_euclid(period(axis.length).into()) as u32
            }),
            layout.measure(panel, |axis, _| period(axis.length)),
            self.shape_of(source),
            layout.measure(source, |_, piece| piece.own.start),
            layout.measure(source, |_, piece| piece.length()),
            layout.measure(source, |axis, _| axis.margin),
            [(source == panel).into(), words],
        ];
        // One buffer cannot be bound twice, so a panel that refreshes itself binds its spare, unread.
        let other = self.cells_of(source, if source == panel { front ^ 1 } else { front });
        self.helper(Helper::Margin, &parameters, &[other, self.cells_of(panel, front)], words)
    }
}
