//! The library's panel: a search, a kind, and the patterns that match both.

use crossterm::event::Event;
use lidka::Pattern;
use lidka_editor::{LibraryEntry, library_kinds, search_library};
use ratatui::widgets::TableState;
use tui_input::Input;

use super::dialog::edit_text;

pub struct Library {
    pub search: Input,
    /// The only kind that is listed, if one is chosen.
    pub kind: Option<&'static str>,
    pub matches: Vec<LibraryEntry>,
    pub list: TableState,
    /// The cells of the chosen pattern.
    pub preview: Option<Pattern>,
}

impl Library {
    pub fn new() -> Self {
        let (search, list) = (Input::default(), TableState::new());
        let mut library = Self { search, kind: None, matches: Vec::new(), list, preview: None };
        library.search_again();
        library
    }

    pub fn chosen(&self) -> Option<LibraryEntry> {
        self.matches.get(self.list.selected()?).copied()
    }

    pub fn edit(&mut self, event: &Event) {
        if edit_text(&mut self.search, event) {
            self.search_again();
        }
    }

    fn search_again(&mut self) {
        self.matches = search_library(self.search.value(), self.kind);
        self.list = TableState::new();
        self.move_by(0);
    }

    pub fn move_by(&mut self, rows: isize) {
        let row = self.list.selected().unwrap_or(0).saturating_add_signed(rows);
        self.list.select(Some(row.min(self.matches.len().saturating_sub(1))));
        self.preview = self.chosen().and_then(|entry| entry.preview());
    }

    /// Goes to the next kind or the previous one, by way of all kinds at either end.
    pub fn change_kind(&mut self, step: isize) {
        let kinds = library_kinds().into_iter().map(|(kind, _)| Some(kind));
        let kinds: Vec<_> = [None].into_iter().chain(kinds).collect();
        let index = kinds.iter().position(|kind| *kind == self.kind).unwrap_or(0);
        self.kind = kinds[(index + kinds.len()).saturating_add_signed(step) % kinds.len()];
        self.search_again();
    }
}
