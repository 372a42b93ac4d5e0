//! How to run a task on a device: the tile, the way that lanes talk, and the size of a dispatch.

use lidka::gpu::Task;
use wgpu::DeviceType;

use crate::device::Abilities;
use crate::tile::Tile;

/// With fewer large tiles, a card of some 130 multiprocessors would not get two rounds of eight
/// each, and would idle for much of a pass. Small ones are four times as many.
const FEWEST_LARGE_TILES: u64 = 2048;
/// At 16 bytes an instruction, a longer loop outgrows a 32 KiB instruction cache.
const LONGEST_LOOP: u32 = 2048;

/// How a lane gets the lines above and below its strip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exchange {
    /// Right only if the workgroup is one subgroup with its lanes in order, which the shader checks.
    Shuffles,
    WorkgroupMemory,
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub tile: Tile,
    pub exchange: Exchange,
    /// The most tiles in one buffer binding, and so in one dispatch.
    pub most_tiles: u64,
}

impl Plan {
    pub fn new(abilities: &Abilities, task: &Task<'_>) -> Self {
        let large_tiles: u64 = (task.extent.iter().zip(Tile::LARGE.core()))
            .map(|(side, core)| side.start.abs_diff(side.end).div_ceil(core.into()))
            .product();
        let [even, odd] = &task.gates.next_pair;
        let copies_of_rule = if even == odd { 1 } else { 2 };
        // No API tells how many registers a lane may have. Discrete cards give about 256.
        let is_large = abilities.kind == DeviceType::DiscreteGpu
            && large_tiles >= FEWEST_LARGE_TILES
            && copies_of_rule * Tile::LARGE.operations_per_lane(&task.gates) <= LONGEST_LOOP;
        let tile = if is_large { Tile::LARGE } else { Tile::SMALL };

        // Operations on a word that the slowest device of each kind does in about a third of a
        // second. A desktop's watchdog allows two.
        let budget: u64 = match abilities.kind {
            DeviceType::DiscreteGpu => 1 << 36,
            DeviceType::IntegratedGpu => 1 << 33,
            _ => 1 << 30,
        };
        let work = tile.operations_per_lane(&task.gates) * tile.lanes * tile.depth();
        let fits_a_subgroup = abilities.widest_subgroup >= tile.lanes;
        Self {
            tile,
            exchange: if fits_a_subgroup { Exchange::Shuffles } else { Exchange::WorkgroupMemory },
            most_tiles: (budget / u64::from(work))
                .min(abilities.binding_bytes / tile.stored_bytes()),
        }
    }
}
