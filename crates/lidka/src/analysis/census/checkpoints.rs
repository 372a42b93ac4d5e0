//! When a search is saved.

use std::time::Duration;

use web_time::Instant;

const FIRST_SAVE: Duration = Duration::from_millis(100);
const LONGEST_BETWEEN_SAVES: Duration = Duration::from_secs(10);

/// The times at which to save a search. They start close together, so that even a short search
/// survives a kill, and spread out to ten seconds apart.
#[derive(Clone, Debug)]
pub struct Checkpoints {
    started: Instant,
    next: Duration,
}

impl Checkpoints {
    /// For a search that starts now.
    pub fn start() -> Self {
        Self { started: Instant::now(), next: FIRST_SAVE }
    }

    /// Calls `save` if it is time to.
    ///
    /// # Errors
    /// Any of `save`.
    pub fn save_if_due<Error>(
        &mut self,
        save: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let elapsed = self.started.elapsed();
        if elapsed >= self.next {
            save()?;
            self.next = self.started.elapsed() + elapsed.min(LONGEST_BETWEEN_SAVES);
        }
        Ok(())
    }
}
