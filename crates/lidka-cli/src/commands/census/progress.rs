//! What a search shows while it runs.

use std::time::Instant;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lidka::Search;
use lidka::count::with_commas;

use crate::console;
use crate::progress::QUIET_TIME;

const TEMPLATE: &str =
    "{spinner} {elapsed_precise} {bar:20} {percent:>3}% {human_pos} soups, {msg}, {eta} left";
const TEMPLATE_WITHOUT_END: &str = "{spinner} {elapsed_precise} {human_pos} patterns, {msg}";

/// A bar that appears after a moment. It draws only on a terminal, and is cleared when dropped.
pub struct SearchProgress {
    started: Instant,
    /// How many soups there are in all, if that is known, and how many were done at the start.
    total: Option<u64>,
    done_before: u64,
    bar: Option<ProgressBar>,
}

impl SearchProgress {
    pub fn new(search: &Search, total: Option<u64>) -> Self {
        Self { started: Instant::now(), total, done_before: done(search, total), bar: None }
    }

    pub fn show(&mut self, search: &Search) {
        let (elapsed, done) = (self.started.elapsed(), done(search, self.total));
        if elapsed < QUIET_TIME {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let template = if self.total.is_some() { TEMPLATE } else { TEMPLATE_WITHOUT_END };
            let bar = self
                .total
                .map_or_else(ProgressBar::no_length, ProgressBar::new)
                .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
                .with_elapsed(elapsed)
                .with_position(done)
                .with_finish(ProgressFinish::AndClear);
            bar.reset_eta();
            bar
        });
        let rate = done.saturating_sub(self.done_before) as f64 / elapsed.as_secs_f64();
        bar.set_message(format!("{} a second", with_commas(rate as u64)));
        bar.set_position(done);
    }

    /// Prints messages and lines of output, clear of the bar.
    pub fn print(&self, messages: &[String], lines: &[impl std::fmt::Display]) -> Result<()> {
        let print = || {
            messages.iter().for_each(console::message);
            console::output(|stdout| lines.iter().try_for_each(|line| writeln!(stdout, "{line}")))
        };
        match &self.bar {
            _ if messages.is_empty() && lines.is_empty() => Ok(()),
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

fn done(search: &Search, total: Option<u64>) -> u64 {
    total.map_or(search.soups(), |total| total.saturating_sub(search.remaining()))
}
