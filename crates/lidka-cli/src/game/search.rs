//! Runs the search that the editor wants on a thread of its own, while the game goes on.

use std::sync::Arc;

use anyhow::Result;
use lidka::analysis::{Scan, ScanError};
use lidka_editor::{Findings, Search};

use super::threads::{self, Message};
use super::{Game, Notice};
use crate::console::printable;

impl Game {
    /// Starts the search that is wanted, and stops any other. A thread stops once the game lets go
    /// of its search.
    pub(super) fn keep_searching(&mut self) {
        let wanted = self.editor.search();
        if wanted.as_ref() == self.search.as_deref() {
            return;
        }
        self.search = wanted.clone().map(Arc::new);
        let Some((search, held)) = wanted.zip(self.search.as_ref().map(Arc::downgrade)) else {
            return;
        };
        let options = self.options.clone();
        threads::spawn(&self.messages, move |game| {
            let keep_going = |_| held.strong_count() > 0;
            let outcome = search.run(&Scan { options, keep_going: &keep_going, ..Scan::default() });
            if keep_going(1.0) {
                _ = game.send(Message::Searched(Box::new(search), outcome));
            }
        });
    }

    pub(super) fn finish_search(
        &mut self,
        search: Search,
        outcome: Result<Findings, ScanError>,
    ) -> Result<()> {
        self.search.take_if(|running| **running == search);
        if self.editor.search().as_ref() != Some(&search) {
            return Ok(());
        }
        let findings = outcome.inspect_err(|_| self.editor.stop_searching())?;
        if let Some(name) = self.editor.accept_findings(search, findings) {
            self.notice = Some(Notice::Note(printable(&name)));
        }
        Ok(())
    }
}
