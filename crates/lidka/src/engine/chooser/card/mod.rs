//! When a graphics card is worth using. Starting one takes about a second, so nothing asks the
//! driver anything until the job is known to be several times as long as that.

use std::time::Duration;

use super::prospects;
use super::runner::Runner;
use crate::engine::{EngineKind, gpu};

/// Long enough for a card to raise its clock.
pub(super) const TRIAL: Duration = Duration::from_millis(100);
/// A run that looks endless may be about to settle, so the leader gets a turn of this length first.
pub(super) const SHORTEST_TURN_BEFORE: Duration = Duration::from_millis(50);
/// The processor must need this long, beside the time to move the board there and back.
const SHORTEST_JOB: Duration = Duration::from_secs(3);
/// Cell updates a second to hope for, from a card that has not been timed.
const HOPED_RATE: f64 = 2e13;
/// Generations a second to hope for on any board, since a dispatch takes some microseconds.
const HOPED_PACE: f64 = 5e5;
/// A soup may have settled after this many generations, and the rest of its run be skipped.
const SURE_GENERATIONS: f64 = 20_000.0;

/// Whether to start on the card a job of `generations` that would otherwise go to the dense engine.
pub(super) fn should_start(runner: &Runner, generations: f64) -> bool {
    runner.gpu.is_some() && {
        let threads = runner.resources.workers.count();
        let pace = prospects::best_pace(EngineKind::Dense, runner.recent_pattern(), threads);
        should_try(runner, pace, generations.min(SURE_GENERATIONS) / pace, None)
    }
}

/// Whether the card would probably beat a leader that needs `seconds_left` at `pace`.
pub(super) fn should_try(
    runner: &Runner,
    pace: f64,
    seconds_left: f64,
    known_pace: Option<f64>,
) -> bool {
    let rule = runner.rule();
    let (Some(driver), Some(area)) = (&runner.gpu, prospects::area(rule)) else { return false };
    gpu::suits(rule)
        && known_pace.unwrap_or((HOPED_RATE / area).min(HOPED_PACE)) > 2.0 * pace
        && seconds_left > (SHORTEST_JOB + 4 * gpu::transfer_time(rule)).as_secs_f64()
        && driver.has_hardware()
}

#[cfg(test)]
mod tests;
