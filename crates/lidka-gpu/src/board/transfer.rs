//! What passes between the host and the board. The host only copies whole blocks; dealing their
//! columns out, gathering them again and counting them are the device's work.

use std::ops::Range;

use lidka::gpu::Block;
use lidka::{Rect, RunError};

use super::Board;
use crate::device::Dispatch;
use crate::layout::{BLOCK, PanelId};
use crate::shader::Helper;

const BLOCK_BYTES: usize = size_of::<Block>();

/// A rectangle of blocks in one panel, which the staging buffer holds in reading order.
struct Region {
    panel: PanelId,
    blocks: [Range<i64>; 2],
}

impl Region {
    fn positions(&self) -> impl Iterator<Item = [i64; 2]> {
        let [columns, rows] = &self.blocks;
        rows.clone().flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }

    fn size(&self) -> [u32; 2] {
        self.blocks.each_ref().map(|side| (side.end - side.start) as u32)
    }

    fn bytes(&self) -> u64 {
        self.size().iter().map(|&side| u64::from(side)).product::<u64>() * BLOCK_BYTES as u64
    }
}

fn chunks(all: Range<i64>, length: i64) -> impl Iterator<Item = Range<i64>> {
    all.clone().step_by(length as usize).map(move |start| start..(start + length).min(all.end))
}

impl Board {
    /// The whole grid, in regions that fit the staging buffer.
    fn regions(&self) -> impl Iterator<Item = Region> {
        let room = (self.staging.size() / BLOCK_BYTES as u64) as i64;
        self.layout.panels().flat_map(move |panel| {
            let [columns, rows] = self.layout.measure(panel, |axis, piece| {
                let block = |position| (axis.origin + i64::from(position)).div_euclid(BLOCK);
                block(piece.own.start)..block(piece.own.end - 1) + 1
            });
            let width = room.min(columns.end - columns.start);
            chunks(rows, room / width).flat_map(move |rows| {
                chunks(columns.clone(), width)
                    .map(move |columns| Region { panel, blocks: [columns, rows.clone()] })
            })
        })
    }

    /// Moves a region's cells from the staging buffer to its panel, or the other way.
    fn copy_region(&self, helper: Helper, region: &Region) -> Dispatch {
        let (layout, tile, size) = (&self.layout, self.plan.tile, region.size());
        let own = layout.measure(region.panel, |axis, piece| axis.stored_own(piece));
        let first =
            layout.measure(region.panel, |axis, piece| axis.origin + axis.stored_start(piece));
        // The stored position of the region's corner, which may lie before the panel's.
        let corner = [0, 1].map(|axis| BLOCK * region.blocks[axis].start - first[axis]);
        let start = [0, 1].map(|axis| corner[axis].max(own[axis].start.into()) as u32);
        let end = [0, 1].map(|axis| {
            (corner[axis] + BLOCK * i64::from(size[axis])).min(own[axis].end.into()) as u32
        });

        let cells = self.cells_of(region.panel, self.front);
        let (buffers, words) = if helper == Helper::Scatter {
            let tile_columns = end[0].div_ceil(tile.core()[0]) - start[0] / tile.core()[0];
            ([&self.staging, cells], tile_columns * tile.words * (end[1] - start[1]))
        } else {
            ([cells, &self.staging], (region.bytes() / 4) as u32)
        };
        let (shape, corner) = (self.shape_of(region.panel), corner.map(|position| position as u32));
        self.helper(helper, &[shape, corner, start, end, [size[0], words]], &buffers, words)
    }

    /// Fills an empty board from blocks in reading order.
    pub(super) fn upload(&self, blocks: &[([i64; 2], &Block)]) -> Result<(), RunError> {
        let before = |x, y| blocks.partition_point(|&([column, row], _)| (row, column) < (y, x));
        for region in self.regions() {
            let [columns, rows] = &region.blocks;
            let in_row = |y| &blocks[before(columns.start, y)..before(columns.end, y)];
            let mut live = rows.clone().flat_map(in_row).peekable();
            if live.peek().is_none() {
                continue;
            }
            let bytes = region.bytes().try_into().expect("a region has a block");
            let Some(mut staged) = self.device.queue.write_buffer_with(&self.staging, 0, bytes)
            else {
                self.device.wait()?;
                return Err(self.device.error("would not take the cells"));
            };
            for (index, position) in region.positions().enumerate() {
                let block = live.next_if(|(at, _)| *at == position).map_or(&[0; 64], |live| live.1);
                let mut place = staged.slice(index * BLOCK_BYTES..(index + 1) * BLOCK_BYTES);
                place.copy_from_slice(bytemuck::bytes_of(block));
            }
            // The region before this one was being copied meanwhile. Waiting for it frees its
            // staging memory.
            self.device.wait()?;
            drop(staged);
            self.device
                .submit(self.device.record(&[self.copy_region(Helper::Scatter, &region)]).finish());
        }
        Ok(())
    }

    pub(super) fn download(
        &self,
        receive: &mut dyn FnMut([i64; 2], &Block),
    ) -> Result<(), RunError> {
        self.regions().try_for_each(|region| {
            let commands = self.device.record(&[self.copy_region(Helper::Gather, &region)]);
            self.fetch(commands, region.bytes(), |staging| {
                let blocks = region.positions().zip(bytemuck::cast_slice(staging));
                blocks.for_each(|(position, block)| receive(position, block));
            })
        })
    }

    pub(super) fn count_and_bound(&self) -> Result<(u64, Option<Rect>), RunError> {
        type Figures = [u32; 6];
        let survey = |panel| {
            let shape = self.shape_of(panel);
            let parameters = [
                shape,
                self.layout.measure(panel, |axis, piece| axis.stored_own(piece).start),
                self.layout.measure(panel, |axis, piece| axis.stored_own(piece).end),
                self.layout.measure(panel, |axis, piece| axis.stored_start(piece) as u32),
            ];
            let buffers = [self.cells_of(panel, self.front), &self.staging];
            self.helper(Helper::Survey, &parameters, &buffers, shape[0] * shape[1])
        };
        self.device.queue.write_buffer(&self.staging, 0, bytemuck::bytes_of(&Figures::default()));
        let commands = self.device.record(&self.layout.panels().map(survey).collect::<Vec<_>>());
        let [low, high, not_left, not_top, right, bottom]: Figures =
            self.fetch(commands, size_of::<Figures>() as u64, bytemuck::pod_read_unaligned)?;

        let population = u64::from(high) << u32::BITS | u64::from(low);
        let ([across, down], left, top) = (&self.layout.axes, !not_left, !not_top);
        let bounds = (population > 0).then(|| {
            let (x, y) = (across.origin + i64::from(left), down.origin + i64::from(top));
            Rect::new(x, y, right - left + 1, bottom - top + 1)
        });
        Ok((population, bounds))
    }
}
