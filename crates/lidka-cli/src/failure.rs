//! Turns an error into a message and an exit status.

use std::fmt;
use std::path::Path;
use std::process::ExitCode;

use lidka::ReadError;
use lidka::format::ReadCause;
use lidka::pattern::PatternError;

use crate::console::{self, OutputClosed};
use crate::signals::Interrupted;

const BAD_USAGE: u8 = 2;

/// Lines to print below an error, and not before it as other context is. It must be the outermost context.
#[derive(Debug)]
pub struct Advice(pub String);

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The context for any failure to write a file.
pub fn cannot_write(file: &Path) -> String {
    format!("cannot write {}", file.display())
}

pub fn report(error: &anyhow::Error) -> ExitCode {
    if error.is::<OutputClosed>() {
        return ExitCode::SUCCESS;
    }
    if let Some(complaint) = error.downcast_ref::<clap::Error>() {
        // It quotes the user's arguments, so clap does not get to print it.
        console::message(complaint.to_string().trim_end());
        return ExitCode::from(BAD_USAGE);
    }
    let advice = error.downcast_ref::<Advice>();
    let causes: Vec<_> = error.chain().skip(advice.iter().len()).map(ToString::to_string).collect();
    console::message(format_args!("lidka: {}", causes.join(": ")));
    if let Some(advice) = advice {
        console::message(advice);
    }
    if let Some(ReadCause::Pattern(PatternError::StateOutOfRange { rule, .. })) =
        error.downcast_ref().map(ReadError::cause)
    {
        console::message(format_args!(
            "To keep just the live cells: lidka edit PATTERN --convert {rule} -o FILE\n\
             If the pattern does not state its own rule, add it, as in --rule LifeHistory"
        ));
    }
    error.downcast_ref().map_or(ExitCode::FAILURE, Interrupted::exit_code)
}
