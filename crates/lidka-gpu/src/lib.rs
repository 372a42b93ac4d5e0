//! Lidka's engine for graphics cards, on Vulkan, Metal and DirectX 12.
//!
//! ```
//! use lidka::Pattern;
//!
//! lidka_gpu::install();
//! // From here on, a run that is large enough to gain goes to the card. This one is not.
//! let acorn: Pattern = "bo$3bo$2o2b3o!".parse()?;
//! assert_eq!(acorn.advance(5206_u32)?.population(), 633_u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It runs finite planes and tori in any two-state rule on the nearest neighbours. To insist on it,
//! set [`Options::engine`](lidka::Options::engine) to [`EngineKind::Gpu`](lidka::EngineKind::Gpu).

mod board;
mod device;
mod layout;
mod plan;
mod shader;
#[cfg(test)]
mod tests;
mod tile;

use std::sync::{Arc, Mutex, PoisonError};

use lidka::RunError;
use lidka::gpu::{DeviceBoard, Driver, Task};

use self::board::Board;
use self::device::{Adapter, Device};
use self::plan::Plan;

/// Lets every [`Universe`](lidka::Universe) that is made from now on use the machine's graphics
/// card. This costs nothing: the card is started by the first run that needs it.
pub fn install() {
    lidka::gpu::install(Arc::new(Wgpu::default()));
}

/// The best adapter, looked for once, and its device, which all boards share.
#[derive(Default)]
struct Wgpu {
    adapter: std::sync::OnceLock<Option<Adapter>>,
    device: Mutex<Option<Arc<Device>>>,
}

impl Wgpu {
    fn adapter(&self) -> Option<&Adapter> {
        self.adapter.get_or_init(|| Adapter::best(wgpu::Backends::PRIMARY.with_env())).as_ref()
    }

    /// The device, opened anew if it has failed.
    fn device(&self) -> Result<Arc<Device>, RunError> {
        let missing =
            "no graphics adapter was found; it takes a Vulkan, Metal or DirectX 12 driver";
        let adapter = self.adapter().ok_or_else(|| RunError::Gpu(missing.into()))?;
        adapter.owner.check()?;
        let mut shared = self.device.lock().unwrap_or_else(PoisonError::into_inner);
        let working = shared.take().filter(|device| device.check().is_ok());
        let device = working.map_or_else(|| Device::open(adapter).map(Arc::new), Ok)?;
        Ok(Arc::clone(shared.insert(device)))
    }
}

impl Driver for Wgpu {
    fn has_hardware(&self) -> bool {
        self.adapter().is_some_and(Adapter::is_hardware)
    }

    fn load(&self, task: &Task<'_>) -> Result<Box<dyn DeviceBoard>, RunError> {
        let device = self.device()?;
        let plan = Plan::new(&device.abilities, task);
        Ok(Box::new(Board::new(device, task, plan)?))
    }
}
