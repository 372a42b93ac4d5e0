//! A board in a device's memory. Each panel has two buffers, and a pass reads one and writes the other.

mod advance;
mod transfer;

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use lidka::gpu::{Block, DeviceBoard, Task};
use lidka::{Rect, RunError};
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePipeline, DeviceType};

use self::advance::Pass;
use crate::device::{Device, Dispatch};
use crate::layout::{Layout, PanelId};
use crate::plan::{Exchange, Plan};
use crate::shader::{self, Helper};

/// The most that goes to or from the host at a time.
const STAGING_BYTES: u64 = 16 << 20;
/// What comes back begins with the stepper's `Status`: a word for the alarm, one for the number of
/// the fetch, and then counts of finished tiles. There are many counts so that no one is contended.
const STATUS_BYTES: u64 = 1024;

pub struct Board {
    device: Arc<Device>,
    plan: Plan,
    layout: Layout,
    /// For each panel.
    buffers: Vec<[Buffer; 2]>,
    /// Which buffer of each pair holds the cells.
    front: usize,
    /// Cells or figures on their way to or from the host.
    staging: Buffer,
    /// The only buffer that the host can read.
    readback: Buffer,
    status: Buffer,
    /// What the status must show: the fetches so far, and the tiles of every pass. Both wrap around.
    /// A driver may cut work short and still report success, as Metal does after a timeout.
    fetches: Cell<u32>,
    tiles_sent: u32,
    stepper: ComputePipeline,
    passes: HashMap<Pass, Vec<Dispatch>>,
    /// For each choice of front buffer.
    refreshes: [Vec<Dispatch>; 2],
    generations_since_refresh: u32,
}

impl Board {
    pub fn new(device: Arc<Device>, task: &Task<'_>, plan: Plan) -> Result<Self, RunError> {
        let mut board = Self::empty(device, task, plan)?;
        if !board.check_lanes()? {
            let plan = Plan { exchange: Exchange::WorkgroupMemory, ..plan };
            let device = Arc::clone(&board.device);
            drop(board);
            return Self::new(device, task, plan);
        }
        board.upload(&task.blocks)?;
        board.refreshes = [0, 1].map(|front| board.plan_refreshes(front));
        board.device.submit(board.device.record(&board.refreshes[board.front]).finish());
        board.device.wait()?;
        Ok(board)
    }

    fn empty(device: Arc<Device>, task: &Task<'_>, plan: Plan) -> Result<Self, RunError> {
        let abilities = &device.abilities;
        let layout = Layout::new(&task.extent, task.wraps, plan, abilities.workgroups_in_a_line)?;
        let copy_bytes = layout.tiles() * plan.tile.stored_bytes();
        let staging_bytes = copy_bytes.min(STAGING_BYTES).min(abilities.binding_bytes);
        let bytes = 2 * (copy_bytes + staging_bytes);
        if abilities.kind != DeviceType::DiscreteGpu && bytes > task.memory {
            return Err(RunError::OutOfMemory);
        }

        let allocate = |size, usage| {
            device.buffer(size, usage).ok_or_else(|| {
                let needed = bytes.div_ceil(1 << 20);
                device.error(format!("has too little memory: the board needs {needed} MiB"))
            })
        };
        let pair = |panel| {
            let [across, down] = layout.measure(panel, |_, piece| u64::from(piece.tiles));
            let cells =
                || allocate(across * down * plan.tile.stored_bytes(), BufferUsages::STORAGE);
            Ok([cells()?, cells()?])
        };
        let shared = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let readable = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        Ok(Self {
            buffers: layout.panels().map(pair).collect::<Result<_, RunError>>()?,
            front: 0,
            staging: allocate(staging_bytes, shared)?,
            readback: allocate(STATUS_BYTES + staging_bytes, readable)?,
            status: allocate(STATUS_BYTES, shared)?,
            fetches: Cell::new(0),
            tiles_sent: 0,
            stepper: advance::compile_stepper(&device, task, plan),
            passes: HashMap::new(),
            refreshes: Default::default(),
            generations_since_refresh: 0,
            device,
            plan,
            layout,
        })
    }

    fn cells_of(&self, panel: PanelId, side: usize) -> &Buffer {
        &self.buffers[self.layout.index_of(panel)][side]
    }

    /// A panel's tile columns and strips, from which the shaders find any word in its buffers.
    fn shape_of(&self, panel: PanelId) -> [u32; 2] {
        let [across, down] = self.layout.measure(panel, |_, piece| piece.tiles);
        [across, down * (self.plan.tile.lanes - 2)]
    }

    /// A dispatch of one of the small shaders, with an invocation for each of `items`.
    fn helper(
        &self,
        helper: Helper,
        parameters: &[[u32; 2]],
        buffers: &[&Buffer],
        items: u32,
    ) -> Dispatch {
        let pipeline = self.device.pipeline(shader::helper(helper, self.plan.tile));
        let workgroups = items.div_ceil(shader::HELPER_LANES).max(1);
        let down = workgroups.div_ceil(self.device.abilities.workgroups_in_a_line);
        self.device.dispatch(&pipeline, parameters, buffers, [workgroups.div_ceil(down), down])
    }

    /// Runs `commands`, and shows `look` what they left in the staging buffer; `None` if the alarm is raised.
    fn fetch_unless_alarmed<T>(
        &self,
        mut commands: CommandEncoder,
        bytes: u64,
        look: impl FnOnce(&[u8]) -> T,
    ) -> Result<Option<T>, RunError> {
        self.fetches.update(|count| count.wrapping_add(1));
        self.device.queue.write_buffer(&self.status, 4, &self.fetches.get().to_le_bytes());
        commands.copy_buffer_to_buffer(&self.status, 0, &self.readback, 0, STATUS_BYTES);
        commands.copy_buffer_to_buffer(&self.staging, 0, &self.readback, STATUS_BYTES, bytes);
        self.device.submit(commands.finish());
        self.device.inspect(&self.readback, STATUS_BYTES + bytes, |contents| {
            let (status, staging) = contents.split_at(STATUS_BYTES as usize);
            let (&[alarm, fetch], counts) = bytemuck::cast_slice::<_, u32>(status)
                .split_first_chunk()
                .expect("there are words");
            let tiles = counts.iter().fold(0, |total: u32, &count| total.wrapping_add(count));
            if (fetch, tiles) == (self.fetches.get(), self.tiles_sent) {
                Ok((alarm == 0).then(|| look(staging)))
            } else {
                Err(self.device.error("left some of its work undone"))
            }
        })?
    }

    /// Every result leaves the device through here, so one that follows a bad shuffle or unfinished
    /// work is always an error.
    fn fetch<T>(
        &self,
        commands: CommandEncoder,
        bytes: u64,
        look: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, RunError> {
        self.fetch_unless_alarmed(commands, bytes, look)?
            .ok_or_else(|| self.device.error("rearranged its subgroups in the middle of the run"))
    }

    #[cfg(test)]
    pub fn outline(&self) -> (Exchange, usize) {
        (self.plan.exchange, self.buffers.len())
    }
}

impl DeviceBoard for Board {
    fn device_name(&self) -> &str {
        &self.device.abilities.name
    }

    fn advance(
        &mut self,
        generations: u64,
        starts_odd: bool,
        slice: Duration,
    ) -> Result<u64, RunError> {
        self.device.check()?;
        self.run_batches(generations, starts_odd, slice)
    }

    fn survey(&mut self) -> Result<(u64, Option<Rect>), RunError> {
        self.device.check()?;
        self.count_and_bound()
    }

    fn read(&mut self, receive: &mut dyn FnMut([i64; 2], &Block)) -> Result<(), RunError> {
        self.device.check()?;
        self.download(receive)
    }
}
