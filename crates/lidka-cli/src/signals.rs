//! Ctrl-C, `SIGTERM` and the loss of the terminal. They end the process at once, except while there
//! is work to lose.

use std::ffi::c_int;
use std::fmt;
use std::io::{IsTerminal, stderr, stdout};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// By the shells' convention, a process that a signal stopped exits with this plus its number.
const SIGNAL_STATUS_BASE: c_int = 128;

#[cfg(unix)]
const HANG_UP: Option<c_int> = Some(signal_hook::consts::SIGHUP);
#[cfg(not(unix))]
const HANG_UP: Option<c_int> = None;

pub struct Signals {
    exit_at_once: Arc<AtomicBool>,
    /// The last signal's number, or 0.
    received: Arc<AtomicUsize>,
}

impl Signals {
    pub fn catch() -> Result<Self> {
        let signals = Self { exit_at_once: Arc::new(true.into()), received: Arc::default() };
        // Catching this one would undo `nohup`, which leaves neither stream on the terminal.
        let hang_up = HANG_UP.filter(|_| stdout().is_terminal() || stderr().is_terminal());
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
            let status = SIGNAL_STATUS_BASE + signal;
            flag::register_conditional_shutdown(signal, status, Arc::clone(&signals.exit_at_once))
                .and_then(|_| {
                    flag::register_usize(signal, Arc::clone(&signals.received), signal as usize)
                })
                .context("cannot catch signals")?;
        }
        // Passing `ulimit -f` is then a failed write like any other.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(signals)
    }

    /// From now on a signal only makes [`Signals::check`] fail. A second one does no more than the
    /// first, since `timeout` and impatient fingers send two.
    pub fn defer(&self) {
        self.exit_at_once.store(false, Ordering::SeqCst);
    }

    /// From now on a signal ends the process again.
    pub fn stop_deferring(&self) {
        self.exit_at_once.store(true, Ordering::SeqCst);
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        match self.received.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => Err(Interrupted(signal as c_int)),
        }
    }
}

/// A signal asked the command to stop.
#[derive(Debug)]
pub struct Interrupted(c_int);

impl Interrupted {
    /// For a terminal in raw mode, where Ctrl-C is a key and not a signal.
    pub const BY_CONTROL_C: Self = Self(SIGINT);

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from((SIGNAL_STATUS_BASE + self.0) as u8)
    }
}

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.0 == SIGINT { "interrupted" } else { "terminated" })
    }
}

impl std::error::Error for Interrupted {}
