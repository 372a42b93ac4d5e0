//! A value that several Python threads may use at once.
//!
//! Changes take turns, each whole, so two runs add up. A run holds the value itself only for a
//! slice at a time, so another thread can look at it meanwhile. Invariant: no thread waits for
//! either lock while it holds the interpreter's, or for the interpreter's while it holds the value.

use parking_lot::{Mutex, ReentrantMutex};
use pyo3::prelude::*;

use crate::error::Result;
use crate::watch::{Watch, watched};

pub struct Shared<T> {
    /// Reentrant, since a signal handler runs in the middle of its own thread's turn.
    turn: ReentrantMutex<()>,
    value: Mutex<T>,
}

impl<T: Send> Shared<T> {
    pub fn new(value: T) -> Self {
        Self { turn: ReentrantMutex::new(()), value: Mutex::new(value) }
    }

    pub fn look<R: Send>(&self, py: Python<'_>, look: impl FnOnce(&mut T) -> R + Send) -> R {
        py.detach(|| look(&mut self.value.lock()))
    }

    /// Waits for its turn, and then calls `change`, which locks the value for each slice of its work.
    pub fn change<R: Send>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&Mutex<T>, &Watch) -> Result<R> + Send,
    ) -> Result<R> {
        watched(py, |watch| {
            let mut turn = None;
            watch.drive(|slice| {
                turn = self.turn.try_lock_for(slice);
                Ok(turn.is_some())
            })?;
            change(&self.value, watch)
        })
    }
}
