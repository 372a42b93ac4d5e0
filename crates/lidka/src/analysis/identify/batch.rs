//! Identifies many patterns at once, one to a thread.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use super::{Identifier, Identity};
use crate::analysis::budget::Limit;
use crate::engine::workers::Workers;
use crate::engine::{Options, RunError};
use crate::pattern::Pattern;

/// The longest time between two calls of `deliver`.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// Enough for the deepest tree.
const STACK_BYTES: usize = 16 << 20;

impl Identifier {
    /// Identifies the pattern that `load` makes of each item, under the memory cap that it is given.
    ///
    /// `deliver` is called on this thread, with each answer in the order of the items, and with
    /// `None` every so often in between. If it breaks, the work stops.
    ///
    /// The threads share the cap. An item that fails or falls short of memory with its share is
    /// loaded again and run alone with the whole cap, so sharing never costs an answer.
    pub fn identify_all<Item: Sync, Error: From<RunError> + Send, Stop>(
        &self,
        items: &[Item],
        load: impl Fn(&Item, u64) -> Result<Pattern, Error> + Sync,
        mut deliver: impl FnMut(Option<(&Item, Result<Identity, Error>)>) -> ControlFlow<Stop>,
    ) -> ControlFlow<Stop> {
        let cores = Workers::new(self.options.threads).count();
        let threads = cores.min(items.len());
        let cap = self.options.memory.unwrap_or_else(Options::default_memory);
        let (next, is_stopped, turn) =
            (AtomicUsize::new(0), AtomicBool::new(false), RwLock::new(()));
        let attempt = |item: &Item, sharers: usize| {
            let (memory, threads) = (cap / sharers as u64, NonZeroUsize::new(cores / sharers));
            let options = Options { memory: Some(memory), threads, ..self.options.clone() };
            let keep_going = |_| !is_stopped.load(Ordering::Relaxed);
            Ok(Self { options, ..*self }.identify(&load(item, memory)?, keep_going)?)
        };
        let answer = |item: &Item| {
            let shared = turn.read().unwrap_or_else(PoisonError::into_inner);
            let answer: Result<Identity, Error> = attempt(item, threads);
            drop(shared);
            if threads == 1 || answer.as_ref().is_ok_and(|it| it.limit() != Some(Limit::Memory)) {
                return answer;
            }
            let _alone = turn.write().unwrap_or_else(PoisonError::into_inner);
            attempt(item, 1)
        };
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; threads] {
                let (next, is_stopped, answer) = (&next, &is_stopped, &answer);
                let work = move || {
                    while !is_stopped.load(Ordering::Relaxed)
                        && let index = next.fetch_add(1, Ordering::Relaxed)
                        && let Some(item) = items.get(index)
                        && sender.send((index, answer(item))).is_ok()
                    {}
                };
                let spawned =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
                spawned.expect("a thread can be started");
            }
            let (mut waiting, mut due) = (BTreeMap::new(), 0);
            let mut deliver_all = || loop {
                match receiver.recv_timeout(REPORT_INTERVAL) {
                    Ok((index, answer)) => _ = waiting.insert(index, answer),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return ControlFlow::Continue(()),
                }
                while let Some(answer) = waiting.remove(&due) {
                    deliver(Some((&items[due], answer)))?;
                    due += 1;
                }
                deliver(None)?;
            };
            let outcome = deliver_all();
            is_stopped.store(true, Ordering::Relaxed);
            outcome
        })
    }
}
