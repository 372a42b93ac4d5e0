//! The patterns of `--from`, which a thread of their own reads, so that a quiet pipe holds up neither
//! the search nor Ctrl-C.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};
use lidka::{CensusError, Pattern, ReadOptions, Rule, Search};

use crate::failure::Advice;
use crate::progress::SLICE;

/// The patterns that may wait between the two threads.
const READ_AHEAD: usize = 1 << 10;

pub struct Input {
    /// The first pattern's rule.
    pub rule: Rule,
    first: Option<Pattern>,
    /// `None` once they have all come.
    others: Option<Receiver<Result<Pattern>>>,
    /// Why they ended early, if they did.
    failure: Option<anyhow::Error>,
}

/// What each pattern's id starts with unless `--root` is given: the name of the only file, or `pattern#`.
pub fn default_root(files: &[PathBuf]) -> String {
    match files {
        [file] if file != Path::new("-") => {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            format!("{}#", name.replace(char::is_control, " "))
        }
        _ => "pattern#".into(),
    }
}

impl Input {
    /// Starts to read up to `most` patterns, and waits for the first.
    pub fn open(files: &[PathBuf], options: ReadOptions, most: u64) -> Result<Self> {
        let (sender, others) = mpsc::sync_channel(READ_AHEAD);
        let files = files.to_vec();
        thread::spawn(move || {
            let mut wanted = most;
            for file in files {
                let name = if file == Path::new("-") { Path::new("standard input") } else { &file };
                if let Err(error) = send_each(&file, &options, &mut wanted, &sender) {
                    return drop(sender.send(Err(error.context(name.display().to_string()))));
                }
            }
        });
        let first = others.recv().context("there are no patterns")??;
        Ok(Self {
            rule: first.rule().clone(),
            first: Some(first),
            others: Some(others),
            failure: None,
        })
    }

    /// Gives the search the patterns that it wants, waiting at most one slice. Says whether the input has ended.
    pub fn feed(&mut self, search: &mut Search) -> bool {
        let started = Instant::now();
        while let Some(others) = self.others.as_ref().filter(|_| search.wants_patterns())
            && let Some(time_left) = SLICE.checked_sub(started.elapsed())
        {
            let next = self
                .first
                .take()
                .map_or_else(|| others.recv_timeout(time_left), |first| Ok(Ok(first)));
            let outcome = match next {
                Ok(pattern) => {
                    pattern.and_then(|pattern| search.add_pattern(&pattern).map_err(advised))
                }
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => {
                    self.others = None;
                    search.check_input_is_whole().map_err(advised)
                }
            };
            if let Err(error) = outcome {
                (self.others, self.failure) = (None, Some(error));
            }
        }
        self.others.is_none()
    }

    /// Fails if the patterns ended early. Those before the fault are searched first.
    pub fn finish(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }
}

fn send_each(
    file: &Path,
    options: &ReadOptions,
    wanted: &mut u64,
    sender: &SyncSender<Result<Pattern>>,
) -> Result<()> {
    let input: Box<dyn Read + Send> =
        if file == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    for pattern in options.read_each(input)?.take((*wanted).try_into().unwrap_or(usize::MAX)) {
        *wanted -= 1;
        if sender.send(Ok(pattern?)).is_err() {
            break;
        }
    }
    Ok(())
}

fn advised(error: CensusError) -> anyhow::Error {
    let advice = match error {
        CensusError::OtherRule { .. } => "Give --rule to run them all in one rule.",
        CensusError::DifferentSearch { .. } => {
            "These are other patterns. Choose another file for -o."
        }
        _ => return error.into(),
    };
    anyhow::Error::new(error).context(Advice(advice.into()))
}
