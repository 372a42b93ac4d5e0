//! These run on the best adapter that the machine has, and fail if it has none. Mesa's software
//! Vulkan will do.

mod agreement;
mod failures;
mod planning;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use lidka::gpu::{DeviceBoard, Driver, Task};
use lidka::{EngineKind, Options, Pattern, RunError, Universe};

use crate::Wgpu;

static SHARED: LazyLock<Wgpu> = LazyLock::new(Wgpu::default);

type Loaded = Result<Box<dyn DeviceBoard>, RunError>;

/// A driver that claims to have hardware, and loads a board however the test likes.
struct Rig<F>(F);

impl<F: Fn(&Task<'_>) -> Loaded + Send + Sync> Driver for Rig<F> {
    fn has_hardware(&self) -> bool {
        true
    }

    fn load(&self, task: &Task<'_>) -> Loaded {
        self.0(task)
    }
}

fn rig(load: impl Fn(&Task<'_>) -> Loaded + Send + Sync + 'static) -> Arc<dyn Driver> {
    Arc::new(Rig(load))
}

fn on(engine: EngineKind) -> Options {
    Options { engine: Some(engine), ..Options::default() }
}

fn start(
    driver: Arc<dyn Driver>,
    pattern: &Pattern,
    options: &Options,
) -> Result<Universe, RunError> {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _turn = INSTALLING.lock().unwrap_or_else(PoisonError::into_inner);
    lidka::gpu::install(driver);
    Universe::with_options(pattern, options)
}

/// A random board that fills a grid such as `T100,50`.
fn soup(rule: &str, grid: &str, seed: u64) -> Pattern {
    let rule: lidka::Rule = format!("{rule}:{grid}").parse().unwrap();
    let [width, height] = [rule.grid().width(), rule.grid().height()].map(Option::unwrap);
    let cells = Pattern::random(width, height, 0.4, seed).unwrap();
    cells.translated(-i64::from(width / 2), -i64::from(height / 2)).with_rule(rule).unwrap()
}

fn on_the_processor(pattern: &Pattern, generations: impl Into<lidka::BigUint>) -> Pattern {
    let mut universe = Universe::with_options(pattern, &on(EngineKind::Dense)).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern()
}
