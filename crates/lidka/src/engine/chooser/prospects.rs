//! What can be guessed about the engines without running them. The guesses only save time: they pick
//! the engine to start with, and rule out trials that could not be won.

use std::time::Duration;

use num_bigint::BigInt;

use crate::engine::EngineKind::{self, Dense, Hash, Tiles};
use crate::kernel::needs_a_table;
use crate::pattern::Pattern;
use crate::rule::{Family, Rule};

/// Cell updates a second on one thread, at the very best.
const DENSE_RATE: f64 = 5e11;
/// Generations of a block a second on one thread, supposing that most tiles are asleep.
const TILES_RATE: f64 = 1.5e8;

/// The same for a rule file, which goes cell by cell.
const TABLE_RATE: f64 = 1e6;
/// Shorter runs end before HashLife has anything to reuse.
const FEWEST_GENERATIONS_TO_HASH: f64 = 256.0;

/// The engines that can run a rule, StreamLife and the graphics card aside.
pub(super) fn candidates(rule: &Rule) -> &'static [EngineKind] {
    match rule.family() {
        Family::LargerThanLife(_) => &[Dense],
        Family::Tree(tree) if tree.fills_empty_space() => &[Dense],
        Family::Tree(_) => &[Dense, Hash],
        Family::TwoState(_) if !rule.grid().is_finite() => &[Tiles, Hash],
        _ if rule.grid().is_bounded() => &[Tiles, Dense, Hash],
        _ => &[Hash, Tiles],
    }
}

/// The engine most likely to be fastest over the next `generations`.
pub(super) fn favourite(pattern: &Pattern, generations: f64) -> EngineKind {
    let (rule, blocks) = (pattern.rule(), pattern.tree().block_count());
    let is_table = matches!(rule.family(), Family::Tree(_));
    let is_repetitive = || blocks > 1e4 && (pattern.memory() as f64) < 64.0 * blocks;
    let is_soup =
        blocks >= 8.0 && pattern.tree().root().rough_population() > 0.12 * 4096.0 * blocks;
    // Even a soup repeats itself enough to pay, when each generation is dear.
    let will_repeat =
        || !is_soup || (generations >= 16.0 * FEWEST_GENERATIONS_TO_HASH && needs_a_table(rule));
    match candidates(rule) {
        [only] => *only,
        _ if is_table && !rule.feels_edges() => Hash,
        _ if rule.states() == 2
            && area(rule).is_some_and(|area| area < 4096.0 * (8.0 * blocks + 16.0)) =>
        {
            Dense
        }
        _ if area(rule).is_some_and(|area| area < 16.0 * 4096.0) => Dense,
        _ if rule.grid().is_bounded() => {
            if is_table {
                Dense
            } else {
                Tiles
            }
        }
        _ if (generations >= FEWEST_GENERATIONS_TO_HASH && will_repeat()) || is_repetitive() => {
            Hash
        }
        _ => Tiles,
    }
}

pub(super) fn area(rule: &Rule) -> Option<f64> {
    Some(f64::from(rule.grid().width()?) * f64::from(rule.grid().height()?))
}

/// The most generations a second that an engine could reach on this pattern.
pub(super) fn best_pace(kind: EngineKind, pattern: &Pattern, threads: usize) -> f64 {
    let (blocks, threads) = (pattern.tree().block_count().max(1.0), threads as f64);
    let with_threads = |rate: f64, work: f64, work_per_thread: f64| {
        rate / work * (work / work_per_thread).clamp(1.0, threads)
    };
    match (kind, pattern.rule().family(), area(pattern.rule())) {
        (Dense, Family::TwoState(_), Some(area)) => with_threads(DENSE_RATE, area, 5e5),
        (Dense, Family::Tree(_), _) => with_threads(TABLE_RATE, blocks, 4.0),
        (Dense | Tiles, ..) => with_threads(TILES_RATE, blocks, 200.0),
        _ if is_near_an_edge(pattern) => 0.0,
        _ => f64::INFINITY,
    }
}

/// HashLife knows no edges, so it can run a bounded grid only while nothing is near them.
fn is_near_an_edge(pattern: &Pattern) -> bool {
    pattern
        .distance_to_edge()
        .is_some_and(|distance| distance < BigInt::from(FEWEST_GENERATIONS_TO_HASH as u32))
}

/// The shortest trial that could show what an engine can do, with the time to change engines.
pub(super) fn shortest_trial(kind: EngineKind, pattern: &Pattern) -> Duration {
    let seconds_per_block = if matches!(kind, Dense | Tiles) { 1e-6 } else { 8e-6 };
    Duration::try_from_secs_f64(pattern.tree().block_count() * seconds_per_block)
        .unwrap_or(Duration::MAX)
}
