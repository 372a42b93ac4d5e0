//! Opening and saving files, and pasting and copying text.

use std::io::stdout;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use crossterm::clipboard::CopyToClipboard;
use lidka::format::Loaded;
use lidka::picture::abbreviate;
use lidka::universe::rescue;
use lidka::{Format, Pattern, ReadError, ReadOptions};
use lidka_editor::{LibraryEntry, Pasted, reading_notice, rule_name};

use super::rule_files::{AwaitingRule, is_rule_file, missing_rule};
use super::{Game, Intent, Notice};
use crate::console::printable;
use crate::failure::{Advice, cannot_write};

/// Terminals refuse a longer text for the clipboard, or choke on it.
const MOST_CELLS_SHARED: u32 = 20_000;

/// The file that the pattern came from or went to.
#[derive(Default)]
pub struct Document {
    name: Option<String>,
    /// Only a file that this game wrote is replaced without asking.
    was_saved_here: bool,
}

impl Document {
    pub fn opened_from(source: Option<&str>) -> Self {
        let name = source.filter(|source| Format::of_path(source).is_ok());
        Self { name: name.map(Into::into), was_saved_here: false }
    }

    pub fn suggested_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| "pattern.rle".into())
    }

    pub fn would_replace_another(&self, name: &str) -> bool {
        path_of(name).exists() && !(self.was_saved_here && self.name.as_deref() == Some(name))
    }
}

/// A pattern that the user has asked for.
#[derive(Clone)]
pub enum Source {
    /// A file, or anything else that the command line takes, to be opened.
    Name(String),
    /// Pasted text, to be opened by itself in its own rule.
    Text(String),
    /// Pasted text or a dropped file, to be picked up.
    Stamp(String),
}

impl Source {
    fn name(&self) -> &str {
        match self {
            Self::Name(name) => name,
            Self::Text(_) | Self::Stamp(_) => "the pasted text",
        }
    }

    fn read(&self, reading: &ReadOptions) -> Result<Loaded, ReadError> {
        match self {
            Self::Name(name) => {
                reading.resolve(dropped_file(name).unwrap_or_else(|| path_of(name)))
            }
            Self::Text(text) | Self::Stamp(text) => match dropped_file(text) {
                Some(file) => reading.read_file(file),
                None => reading.resolve_text(text),
            },
        }
    }
}

/// A name with `.rle` added if it has no extension.
pub fn with_extension(name: String) -> String {
    if Path::new(&name).extension().is_some() { name } else { name + ".rle" }
}

/// No shell has seen a name typed into the game, so `~` is still to be expanded.
fn path_of(name: &str) -> PathBuf {
    shellexpand::tilde(name).as_ref().into()
}

impl Game {
    pub(super) fn open(&mut self, name: String) -> Result<()> {
        ensure!(name != "-", "standard input cannot be read from inside the game");
        match dropped_file(&name).unwrap_or_else(|| path_of(&name)) {
            path if is_rule_file(&path) => self.open_rule_file(&path),
            _ => self.read(Source::Name(name)),
        }
        Ok(())
    }

    /// Picks up pasted text as a stamp: a pattern, its name or apgcode, or a file dropped on the window.
    pub(super) fn paste_text(&mut self, text: String) {
        match dropped_file(&text) {
            Some(path) if is_rule_file(&path) => self.open_rule_file(&path),
            _ => self.read(Source::Stamp(text)),
        }
    }

    /// Reads a pattern on another thread, and then opens it or picks it up.
    pub(super) fn read(&mut self, source: Source) {
        let (reading, description) = (self.reading.clone(), format!("Reading {}", source.name()));
        let read = move || Ok((source.read(&reading), source));
        self.start_task(description, read, |game, (loaded, source)| {
            let (rule, revision) =
                (loaded.as_ref().err().and_then(missing_rule), game.editor.revision());
            game.awaiting_rule =
                rule.map(|rule| AwaitingRule { rule, source: source.clone(), revision });
            match source {
                Source::Stamp(_) => loaded
                    .map_err(Into::into)
                    .and_then(|loaded| game.hold(&loaded))
                    .context("cannot paste"),
                _ => {
                    loaded.map(|loaded| game.show_opened(source.name(), loaded)).map_err(Into::into)
                }
            }
        });
    }

    /// Reads a pattern of the library on another thread, since it may be a large file of the user's.
    pub(super) fn read_entry(
        &mut self,
        entry: LibraryEntry,
        then: fn(&mut Self, Pattern) -> Result<()>,
    ) {
        self.start_task(format!("Reading {}", entry.name()), move || Ok(entry.pattern()?), then);
    }

    fn show_opened(&mut self, name: &str, loaded: Loaded) {
        let read = reading_notice(&loaded.pattern, &loaded.notices).unwrap_or_default();
        let notice = format!("Opened {name}. {read}");
        self.notice = Some(Notice::Note(printable(notice.trim_end())));
        self.editor.load(loaded.pattern);
        (self.document, self.dialog) = (Document::opened_from(Some(name)), None);
    }

    fn hold(&mut self, loaded: &Loaded) -> Result<()> {
        self.pick_up(&loaded.pattern, "press o and paste again")?;
        if let Some(read) = reading_notice(&loaded.pattern, &loaded.notices) {
            let read = printable(&read);
            self.notice = Some(Notice::Note(match self.notice.take() {
                Some(Notice::Note(rest)) => format!("{read} {rest}"),
                _ => read,
            }));
        }
        Ok(())
    }

    /// Saves the pattern on show or, before a command that would drop it, the drawing itself.
    pub(super) fn save(&mut self, name: String, then: Option<Intent>) {
        let editor = &self.editor;
        let pattern =
            if then.is_some() { editor.drawing_to_save() } else { editor.pattern_to_save() };
        let generation = abbreviate(pattern.generation(), 18);
        let is_drawing = pattern.generation() == self.editor.drawing().generation();
        let (pattern, revision, path) = (pattern.clone(), self.editor.revision(), path_of(&name));
        let memory = self.options.memory;
        let write = move || pattern.save_within(&path, memory).with_context(|| cannot_write(&path));
        self.start_task(format!("Saving {name}"), write, move |game, ()| {
            // The cells as they were drawn cannot be had back from a later generation.
            if is_drawing {
                game.editor.mark_saved(revision);
            }
            // If they are still to be saved, they must not replace this file unasked.
            let was_saved_here = is_drawing || !game.editor.has_unsaved_drawing();
            game.notice = Some(Notice::Note(format!("Saved {name} at generation {generation}")));
            (game.document, game.dialog) = (Document { name: Some(name), was_saved_here }, None);
            then.map_or(Ok(()), |intent| game.confirm_then_do(intent))
        });
    }

    /// Hands a pattern to the editor as a stamp, and says what the user may not expect.
    pub(super) fn pick_up(&mut self, pattern: &Pattern, how_to_open: &str) -> Result<()> {
        let pasted = self.editor.pick_up(pattern)?;
        if matches!(pasted, Pasted::Opened(_)) {
            self.document = Document::default();
        }
        let notice = match pasted {
            Pasted::HeldUnderAnotherRule { made_for, .. } => {
                let made_for = rule_name(&made_for);
                Some(format!("Enter places it; to open it in its rule, {made_for}, {how_to_open}"))
            }
            pasted => pasted.notice(),
        };
        self.notice = notice.map(|notice| Notice::Note(printable(&notice)));
        Ok(())
    }

    /// Offers what was copied to other programs, through the terminal's own clipboard.
    pub(super) fn share_clipboard(&mut self, done: &str) -> Result<()> {
        let Some(cells) = self.editor.clipboard() else { return Ok(()) };
        if cells.population() <= MOST_CELLS_SHARED.into() {
            let text = Format::Rle.text(cells)?;
            crossterm::execute!(stdout(), CopyToClipboard::to_clipboard_from(text))?;
        }
        let count = abbreviate(&cells.population(), 18);
        self.notice = Some(Notice::Note(format!("{done}, with a population of {count}; v pastes")));
        Ok(())
    }

    /// Saves unsaved drawing when there is no chance to ask, and adds to `cause` where it went.
    pub(super) fn rescue_drawing(&self, cause: anyhow::Error) -> anyhow::Error {
        if !self.editor.has_unsaved_drawing() {
            return cause;
        }
        let drawing = self.editor.drawing_to_save();
        cause.context(Advice(match rescue(drawing, None, "drawing", self.options.memory) {
            Ok(file) => format!("Your drawing is saved as {}.", file.display()),
            Err(error) => format!("Your drawing could not be saved: {error:#}"),
        }))
    }
}

/// The file that a text names, quoted as a terminal quotes the path of one dropped on its window.
fn dropped_file(text: &str) -> Option<PathBuf> {
    match &shlex::split(text)?[..] {
        [file] if Path::new(file).is_file() => Some(file.into()),
        _ => None,
    }
}
