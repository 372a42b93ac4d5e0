//! Everything that can block has a thread of its own, and speaks to the game through one channel.
//! The game's own thread then only ever waits on that channel, which is why keys answer at once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use crossterm::event::Event;
use lidka::Options;
use lidka::analysis::ScanError;
use lidka_editor::{Findings, Order, Report, Runner, Search};

use super::{Game, paste};

/// How long the runner works before it looks for a new order.
const SLICE: Duration = Duration::from_millis(20);
/// Enough for the deepest tree, which a thread's usual 2 MiB is not.
const STACK_BYTES: usize = 16 << 20;

/// What is left to do on the game's thread when a task is done.
pub(super) type Continuation = Box<dyn FnOnce(&mut Game) -> Result<()> + Send>;

pub enum Message {
    Input(Event),
    Report(Report),
    Searched(Box<Search>, Result<Findings, ScanError>),
    TaskDone {
        id: u64,
        continuation: Result<Continuation>,
    },
    /// Something on the screen has changed.
    Redraw,
    /// The game cannot go on.
    Fault(anyhow::Error),
}

/// Turns a panic into an error, so that the user's drawing can still be rescued.
pub fn without_unwinding<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| anyhow!("the game stopped after an internal error"))
}

/// Runs `work` on a new thread. If it panics, the game ends.
pub fn spawn(game: &Sender<Message>, work: impl FnOnce(&Sender<Message>) + Send + 'static) {
    let reporter = game.clone();
    let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        if let Err(fault) = without_unwinding(|| work(&reporter)) {
            _ = reporter.send(Message::Fault(fault));
        }
    });
    if let Err(error) = started {
        _ = game.send(Message::Fault(anyhow!(error).context("cannot start a thread")));
    }
}

pub fn forward_input(game: &Sender<Message>) {
    spawn(game, |game| {
        if let Err(error) = paste::forward_events(|event| game.send(Message::Input(event)).is_ok())
        {
            _ = game.send(Message::Fault(anyhow!(error).context("cannot read the keyboard")));
        }
    });
}

/// Starts the runner, and returns the way to give it orders.
pub fn start_runner(game: &Sender<Message>, options: Options) -> Sender<Order> {
    let (orders, inbox) = mpsc::channel();
    spawn(game, move |game| _ = serve(Runner::new(options), &inbox, game));
    orders
}

/// Returns when the game has ended.
fn serve(mut runner: Runner, orders: &Receiver<Order>, game: &Sender<Message>) -> Option<()> {
    loop {
        if !runner.is_busy() {
            runner.take(orders.recv().ok()?);
        }
        orders.try_iter().for_each(|order| runner.take(order));
        if let Some(report) = runner.work(SLICE) {
            game.send(Message::Report(report)).ok()?;
        }
    }
}
