//! Long work that lets other Python threads run, and stops for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use lidka::{BigUint, Universe};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::error::Result;

/// How long the engines work at a go, and so about the longest that Ctrl-C waits.
pub const SLICE: Duration = Duration::from_millis(100);

/// Listens for signals on behalf of a thread that has let go of the interpreter.
pub struct Watch {
    thread: ThreadId,
    checked: Mutex<Instant>,
}

/// Does `work` without the interpreter's lock.
pub fn watched<T: Send>(py: Python<'_>, work: impl FnOnce(&Watch) -> T + Send) -> T {
    py.detach(|| work(&Watch { thread: thread::current().id(), checked: Instant::now().into() }))
}

/// Does `work` on a thread of its own, so that this one can check for signals even while the work
/// waits on a thread pool. It is given a function that says whether its result is still wanted.
pub fn in_background<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> T + Send,
) -> Result<T> {
    /// As much as a main thread has, for the deepest trees.
    const STACK_BYTES: usize = 8 << 20;
    let is_wanted = &AtomicBool::new(true);
    watched(py, |watch| {
        thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    let _dropped_at_the_end = running;
                    work(&|| is_wanted.load(Ordering::Relaxed))
                })?;
            let waited = watch
                .drive(|slice| Ok(finished.recv_timeout(slice) != Err(RecvTimeoutError::Timeout)));
            is_wanted.store(false, Ordering::Relaxed);
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            waited.map(|()| result)
        })
    })
}

impl Watch {
    /// Runs Python's signal handlers, and passes on what they raise. It may be called very often:
    /// it takes the interpreter's lock only once or twice a slice.
    pub fn check(&self) -> Result<()> {
        if self.checked.lock().elapsed() >= SLICE / 2 && thread::current().id() == self.thread {
            Python::attach(|py| py.check_signals())?;
            *self.checked.lock() = Instant::now();
        }
        Ok(())
    }

    /// Gives `work` slices of time until it says that it is done.
    pub fn drive(&self, mut work: impl FnMut(Duration) -> Result<bool>) -> Result<()> {
        while !work(SLICE)? {
            self.check()?;
        }
        Ok(())
    }

    pub fn run_to(&self, universe: &mut Universe, generation: &BigUint) -> Result<()> {
        self.drive(|slice| Ok(universe.run_toward(generation, slice)?))
    }
}
