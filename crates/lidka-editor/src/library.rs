//! The catalogue as a game offers it: by kind, and with the classics first.

use std::path::Path;

use lidka::format::Entry;
use lidka::{BuiltIn, Catalogue, Pattern, ReadError};

/// The kinds that a beginner meets first, in the order that they are offered.
const EVERYDAY_KINDS: [&str; 6] =
    ["still life", "oscillator", "spaceship", "gun", "methuselah", "reflector"];

/// In bytes. Reading more would delay the next key.
const LARGEST_PREVIEW: u64 = 64 << 10;

/// A pattern in the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LibraryEntry {
    entry: Entry<'static>,
    /// Its place in [`BuiltIn::ALL`], if it is one of the classics.
    classic: Option<usize>,
}

impl LibraryEntry {
    fn new(entry: Entry<'static>) -> Self {
        let classic = entry.built_in().and_then(|own| BuiltIn::ALL.iter().position(|it| it == own));
        Self { entry, classic }
    }

    /// The pattern that has this among its names.
    pub fn named(name: &str) -> Option<Self> {
        Catalogue::standard().named(name).map(Self::new)
    }

    /// Its usual name.
    pub fn name(&self) -> &'static str {
        self.entry.name()
    }

    /// One of the [`library_kinds`], if its kind is known.
    pub fn kind(&self) -> Option<&'static str> {
        self.entry.kind()
    }

    /// What it does, in one line.
    pub fn description(&self) -> String {
        match self.classic {
            Some(index) => BuiltIn::ALL[index].description.into(),
            None => capitalised(&self.entry.description()),
        }
    }

    /// Its discovery in words, such as "Bill Gosper, 1970".
    pub fn credit(&self) -> Option<String> {
        self.entry.credit()
    }

    /// Its cells, if they can be had at once. A large file of the user's own is not read for this.
    pub fn preview(&self) -> Option<Pattern> {
        let is_small = |file: &Path| file.metadata().is_ok_and(|it| it.len() <= LARGEST_PREVIEW);
        self.entry.file().is_none_or(is_small).then(|| self.pattern().ok())?
    }

    /// Its cells, with its name and credit as notes.
    ///
    /// # Errors
    /// If it is one of the user's own, and its file can no longer be read.
    pub fn pattern(&self) -> Result<Pattern, ReadError> {
        self.entry.pattern()
    }
}

/// The patterns that match a query as in [`Catalogue::search`], of one kind or of all. One that has
/// the query as its name comes first, and then the classics.
pub fn search_library(query: &str, kind: Option<&str>) -> Vec<LibraryEntry> {
    let named = LibraryEntry::named(query);
    let found = Catalogue::standard().search(query).into_iter();
    let of_kind = found.filter(|entry| kind.is_none() || entry.kind() == kind);
    let mut found: Vec<_> = of_kind.map(LibraryEntry::new).collect();
    // The classics have an order of their own, which gives way to how well they match.
    let is_browsing = query.trim().is_empty();
    found.sort_by_key(|entry| {
        (Some(*entry) != named, entry.classic.is_none(), entry.classic.filter(|_| is_browsing))
    });
    found
}

/// Each kind of pattern in the library, with how many there are of it. The everyday kinds come first.
pub fn library_kinds() -> Vec<(&'static str, usize)> {
    let mut kinds = Vec::from(EVERYDAY_KINDS.map(|kind| (kind, 0)));
    for kind in Catalogue::standard().entries().filter_map(|entry| entry.kind()) {
        match kinds.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, count)) => *count += 1,
            None => kinds.push((kind, 1)),
        }
    }
    kinds
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
