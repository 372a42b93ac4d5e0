//! Running other programs, and measuring them from outside.

use std::env;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// A cargo command that runs in the root of the repository.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root()).args(arguments.split_whitespace());
    remove_package_variables(&mut command);
    command
}

/// Removes the variables in which `cargo run` describes xtask, or build scripts that watch them
/// would run again.
pub fn remove_package_variables(command: &mut Command) {
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
}

pub fn spawn(command: &mut Command) -> Result<Child> {
    command.spawn().with_context(|| cannot_start(command))
}

/// Runs a command with its output shown.
pub fn run(command: &mut Command) -> Result<()> {
    let status = spawn(command)?.wait()?;
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

/// Runs a `cargo build`, and returns the last file that it made whose name has this ending.
pub fn build(command: &mut Command, ending: &str) -> Result<PathBuf> {
    command.args(["--message-format", "json-render-diagnostics"]).stderr(Stdio::inherit());
    let build = command.output()?;
    ensure!(build.status.success(), "the build failed");
    let messages: Vec<Value> = serde_json::Deserializer::from_slice(&build.stdout)
        .into_iter()
        .collect::<Result<_, _>>()?;
    let files = messages.iter().filter_map(|message| message["filenames"].as_array()).flatten();
    let file = files.filter_map(Value::as_str).rfind(|file| file.ends_with(ending)).map(Into::into);
    file.context("cargo did not build what was asked for")
}

/// A process that ran to its end.
pub struct Finished {
    pub stdout: String,
    /// From before the process started until after it was gone.
    pub seconds: f64,
    pub peak_bytes: u64,
}

/// Runs a command for its output, or returns `None` if it had to be stopped at `limit`.
pub fn measure(command: &mut Command, limit: Duration) -> Result<Option<Finished>> {
    // Files rather than pipes, so that no reader competes with the process for a core.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);

    let start = Instant::now();
    let mut child = spawn(command)?;
    let (finished, watch) = mpsc::channel::<()>();
    let id = child.id().to_string();
    let watchdog = thread::spawn(move || {
        watch.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)
            && Command::new("sh").args(["-c", "kill -KILL $0", &id]).status().is_ok()
    });
    let usage = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    drop(finished);
    if watchdog.join().expect("the watchdog does not panic") {
        return Ok(None);
    }

    let stdout = text_of(stdout)?;
    ensure!(
        usage.status.success(),
        "`{}` failed ({}): {}",
        describe(command),
        usage.status,
        (stdout + &text_of(stderr)?).trim()
    );
    Ok(Some(Finished { stdout, seconds, peak_bytes: usage.rusage.maxrss }))
}

/// Runs a command that should be quick, and returns its output.
pub fn output(command: &mut Command) -> Result<String> {
    const LIMIT: Duration = Duration::from_secs(600);
    let finished = measure(command, LIMIT)?;
    Ok(finished.with_context(|| format!("`{}` took over {LIMIT:?}", describe(command)))?.stdout)
}

fn text_of(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn cannot_start(command: &Command) -> String {
    let program = command.get_program().display();
    format!("cannot start {program}; docs/development.md says how to install it")
}

pub fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
