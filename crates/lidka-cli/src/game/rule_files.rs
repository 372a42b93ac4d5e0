//! A `.rule` file that is opened, or dropped on the window.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lidka::format::ReadCause;
use lidka::{ReadError, RuleError};
use lidka_editor::{Revision, rule_name};

use super::files::Source;
use super::{Game, Notice};
use crate::console::printable;

/// The same limit as for a file that the library finds by its name.
const MOST_MEBIBYTES: u64 = 256;

/// A pattern that could not be read for want of its rule file.
pub struct AwaitingRule {
    pub rule: String,
    pub source: Source,
    /// The state of the drawing when the pattern was asked for.
    pub revision: Revision,
}

pub fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rule"))
}

/// The name of the rule, if a pattern could not be read only because nothing defines it.
pub fn missing_rule(error: &ReadError) -> Option<String> {
    match error.cause() {
        ReadCause::Rule(RuleError::Unknown { name, .. }) => Some(name.clone()),
        _ => None,
    }
}

impl Game {
    /// Learns the rule on a file's `@RULE` line. Then it tries again the pattern that lacked that
    /// rule, or else gives the rule to the board.
    pub(super) fn open_rule_file(&mut self, path: &Path) {
        let (mut library, path) = (self.reading.library.clone(), path.to_owned());
        let read = move || {
            let name = read_text(&path).and_then(|text| Ok(library.add_checked(&text)?));
            Ok((name.with_context(|| format!("cannot open {}", path.display()))?, library))
        };
        self.start_task("Reading the rule".into(), read, |game, (name, library)| {
            (game.reading.library, game.dialog) = (library, None);
            // Drawing that was done since the pattern was asked for must not be dropped for it.
            let revision = game.editor.revision();
            let is_due =
                |waiting: &mut AwaitingRule| waiting.rule == name && waiting.revision == revision;
            if let Some(waiting) = game.awaiting_rule.take_if(is_due) {
                game.read(waiting.source);
                return Ok(());
            }
            let grid = game.editor.pattern().rule().grid();
            let rule = game.reading.library.parse(&format!("{name}{grid}"))?;
            let notice = format!("The board now runs {}.", rule_name(&rule));
            let loss = game.editor.set_rule(rule)?.unwrap_or_default();
            game.notice = Some(Notice::Note(printable(format!("{notice} {loss}").trim_end())));
            Ok(())
        });
    }
}

fn read_text(path: &Path) -> Result<String> {
    let size = path.metadata()?.len();
    ensure!(size <= MOST_MEBIBYTES << 20, "the file is over the limit of {MOST_MEBIBYTES} MiB");
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}
