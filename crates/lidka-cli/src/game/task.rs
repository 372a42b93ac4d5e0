//! Work that may take long and is not stepping, such as opening a file.
//!
//! While a task runs, the screen stays alive and input waits its turn, so that nothing changes
//! under the task and no typed-ahead key is lost.

use std::time::Instant;

use anyhow::Result;
use crossterm::event::Event;
use lidka_editor::Key;

use super::Game;
use super::threads::{self, Continuation, Message};

pub struct Task {
    pub description: String,
    pub started: Instant,
    id: u64,
    waiting_input: Vec<Event>,
}

impl Game {
    /// Runs `work` on another thread, and then `finish` here with its result.
    pub(super) fn start_task<T: Send + 'static>(
        &mut self,
        description: String,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) {
        self.tasks_started += 1;
        let id = self.tasks_started;
        self.task = Some(Task { description, started: Instant::now(), id, waiting_input: vec![] });
        threads::spawn(&self.messages, move |game| {
            let continuation =
                work().map(|value| Box::new(|game: &mut Self| finish(game, value)) as Continuation);
            _ = game.send(Message::TaskDone { id, continuation });
        });
    }

    /// Takes input during a task. Giving up only stops the waiting: the thread ends in its own time.
    pub(super) fn wait_or_give_up(&mut self, event: Event, key: Option<Key>) {
        match &mut self.task {
            Some(task) if !matches!(key, Some(Key::Escape | Key::Control('c'))) => {
                task.waiting_input.push(event);
            }
            _ => self.task = None,
        }
    }

    pub(super) fn finish_task(&mut self, id: u64, continuation: Result<Continuation>) {
        let Some(task) = self.task.take_if(|task| task.id == id) else { return };
        let outcome = continuation.and_then(|continuation| continuation(self));
        // Keys that were typed ahead assumed that the task would succeed.
        let waiting_input = if outcome.is_ok() { task.waiting_input } else { Vec::new() };
        self.show_any_error(outcome);
        waiting_input.into_iter().for_each(|event| self.take_input(event));
    }
}
