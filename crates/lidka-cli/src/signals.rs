//! Ctrl-C, `SIGTERM`, the end of the CPU time allowed, and the loss of the terminal. They end the
//! process at once, except while there is work to lose.

use std::ffi::c_int;
use std::fmt;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// By the shells' convention, a process that a signal stopped exits with this plus its number.
const SIGNAL_STATUS_BASE: c_int = 128;

/// The signals that ask the process to stop.
fn stop_signals() -> Vec<c_int> {
    let mut signals = vec![SIGINT, SIGTERM];
    #[cfg(unix)]
    {
        use std::io::{IsTerminal, stderr, stdout};
        signals.push(signal_hook::consts::SIGXCPU);
        // Catching this one would undo `nohup`, which leaves neither stream on the terminal.
        if stdout().is_terminal() || stderr().is_terminal() {
            signals.push(signal_hook::consts::SIGHUP);
        }
    }
    #[cfg(windows)]
    signals.push(signal_hook::consts::SIGBREAK);
    signals
}

/// Turns the closing of a Windows console into `SIGTERM`.
#[cfg(windows)]
#[allow(unsafe_code)]
fn catch_closed_console() -> std::io::Result<()> {
    use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};

    extern "system" fn on_event(event: u32) -> i32 {
        if event == CTRL_CLOSE_EVENT && signal_hook::low_level::raise(SIGTERM).is_ok() {
            // Windows ends the process when this returns, so it waits for the main thread to save.
            loop {
                std::thread::park();
            }
        }
        false.into()
    }
    // SAFETY: the handler has the signature that Windows calls, and lasts as long as the process.
    let is_set = unsafe { SetConsoleCtrlHandler(Some(on_event), true.into()) } != 0;
    if is_set { Ok(()) } else { Err(std::io::Error::last_os_error()) }
}

pub struct Signals {
    exit_at_once: Arc<AtomicBool>,
    /// The last signal's number, or 0.
    received: Arc<AtomicUsize>,
}

impl Signals {
    pub fn catch() -> Result<Self> {
        let signals = Self { exit_at_once: Arc::new(true.into()), received: Arc::default() };
        for signal in stop_signals() {
            let status = SIGNAL_STATUS_BASE + signal;
            flag::register_conditional_shutdown(signal, status, Arc::clone(&signals.exit_at_once))
                .and_then(|_| {
                    flag::register_usize(signal, Arc::clone(&signals.received), signal as usize)
                })
                .context("cannot catch signals")?;
        }
        // With this caught, a file that outgrows `ulimit -f` is an ordinary failed write.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        // Handlers are called newest first, so this one comes before the C runtime's for `SIGBREAK`.
        #[cfg(windows)]
        catch_closed_console().context("cannot catch signals")?;
        Ok(signals)
    }

    /// From now on a signal only makes [`Signals::check`] fail. A second one does no more than the
    /// first, since `timeout` sends two, and so do many users.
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
        formatter.write_str(match self.0 {
            SIGINT => "interrupted",
            #[cfg(unix)]
            signal_hook::consts::SIGXCPU => "the limit on CPU time was reached",
            _ => "terminated",
        })
    }
}

impl std::error::Error for Interrupted {}
