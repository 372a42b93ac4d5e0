//! Every pattern that is known by name: a table of some 2,300, and the files in the user's folders.
//!
//! Nothing is read or indexed until a name is asked for, and a program that never asks does not
//! link the table.

mod entry;
mod folder;
mod search;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

pub use self::entry::Entry;
use self::folder::OwnFiles;
use self::search::{key, suggestion};
use super::apgcode;
use crate::pattern::{Pattern, Transform};
use crate::rule::Rule;

/// A row for each [`Entry`]. The README beside it has the columns and the sources.
const TABLE: &str = include_str!("patterns.tsv");

/// The apgcode's prefix for cells that are not spelled out as a periodic object.
const SHAPE_PREFIX: &str = "xp0_";
/// No larger pattern is recognised by its shape.
const MOST_CELLS_IN_A_SHAPE: u32 = 10_000;
const LONGEST_SIDE_OF_A_SHAPE: u32 = 2048;

/// Patterns with their names, kinds and discoverers.
///
/// ```
/// let catalogue = lidka::Catalogue::standard();
/// let snark = catalogue.named("Snark").unwrap();
/// assert_eq!(snark.discoverer(), Some("Mike Playle"));
/// assert!(catalogue.search("gosper guns").iter().all(|entry| entry.kind() == Some("gun")));
/// ```
#[derive(Debug, Default)]
pub struct Catalogue {
    folders: Vec<PathBuf>,
    own_files: OnceLock<OwnFiles>,
}

impl Catalogue {
    /// The table, with the folders in `LIDKA_PATTERNS`, or else `lidka/patterns` in the user's data folder.
    pub fn standard() -> &'static Self {
        static STANDARD: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::with_folders(folder::standard()));
        &STANDARD
    }

    /// The table, and the pattern files in these folders, which are read once, when first needed.
    pub fn with_folders(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { folders: folders.into_iter().collect(), ..Self::default() }
    }

    /// Where the user's own patterns are looked for.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// The user's own patterns, then those of the table.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.own_entries().chain(TABLE.lines().map(|row| Entry::new(row, None)))
    }

    /// The pattern that has this among its names, whatever the case, blanks and punctuation.
    pub fn named(&self, name: &str) -> Option<Entry<'_>> {
        self.entries().find(|entry| entry.is_called(name))
    }

    /// The patterns that match every word of a query, best first. A word may be part of a name, a
    /// kind or a discoverer, or be an apgcode, a year or a period such as `p30`. If nothing
    /// matches, small misspellings are forgiven.
    pub fn search(&self, query: &str) -> Vec<Entry<'_>> {
        search::ranked(self.entries().collect(), query)
    }

    pub(crate) fn table() -> impl Iterator<Item = Entry<'static>> {
        TABLE.lines().map(|row| Entry::new(row, None))
    }

    /// The entries of the table that have no apgcode.
    pub(crate) fn shapes() -> impl Iterator<Item = Entry<'static>> {
        TABLE.lines().filter(|row| row.starts_with(SHAPE_PREFIX)).map(|row| Entry::new(row, None))
    }

    pub(crate) fn own_entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.own_files().entries()
    }

    fn own_files(&self) -> &OwnFiles {
        self.own_files.get_or_init(|| OwnFiles::read(&self.folders))
    }

    /// The user's own file of these cells in this rule, however they are placed and turned.
    pub(crate) fn own_with_shape(&self, pattern: &Pattern) -> Option<Entry<'_>> {
        self.own_files().with_shape(pattern)
    }

    /// The entry of the table with this apgcode or [shape](shape_of). One of Conway's Life keeps
    /// its name in any rule, if the code says that it has the same period there.
    pub(crate) fn with_code(code: &str, rule: &Rule) -> Option<Entry<'static>> {
        static BY_CODE: LazyLock<FxHashMap<&str, Entry>> =
            LazyLock::new(|| Catalogue::table().map(|entry| (entry.code(), entry)).collect());
        let applies = |entry: &Entry| match entry.rule() {
            entry::LIFE if !code.starts_with(SHAPE_PREFIX) => true,
            _ => entry.is_in(rule),
        };
        BY_CODE.get(code).copied().filter(applies)
    }

    /// As [`Catalogue::named`], but cheaper: it tries the names of the user's files, then the
    /// table, and only then reads those files. It lists the folders on each call, so it finds new
    /// files too.
    pub(super) fn find(&self, name: &str) -> Option<Found<'_>> {
        // Text that looks like a path, such as `./glider` or `glider.rle`, is a missing file and
        // not a name.
        if !name.trim().starts_with(char::is_alphanumeric)
            || folder::stem(Path::new(name)).is_some()
        {
            return None;
        }
        let has_name =
            |file: &PathBuf| folder::stem(file).is_some_and(|stem| key(&stem).eq(key(name)));
        if let Some(file) = folder::files(&self.folders).into_iter().find(has_name) {
            return Some(Found::File(file));
        }
        let entry =
            Self::table().find(|entry| entry.is_called(name)).or_else(|| self.named(name))?;
        Some(entry.file().map_or(Found::InTable(entry), |file| Found::File(file.into())))
    }

    /// The name in the table that someone who typed `name` most likely meant, if any is close.
    pub(super) fn spelled_like(name: &str) -> Option<&'static str> {
        let stem = folder::stem(Path::new(name));
        suggestion(Self::table().flat_map(|entry| entry.names()), stem.as_deref().unwrap_or(name))
    }
}

/// The form of a rule that the catalogue lists patterns under: on the open plane, and without a
/// history.
pub(crate) fn home_rule(rule: &Rule) -> Option<Rule> {
    let rule = rule.without_grid()?;
    Some(rule.without_history().unwrap_or(rule))
}

/// Where the pattern of some name is.
pub(super) enum Found<'a> {
    File(PathBuf),
    InTable(Entry<'a>),
}

/// A code for the cells of a small two-state pattern, which is the same however it is placed and turned.
pub(crate) fn shape_of(pattern: &Pattern) -> Option<String> {
    let bounds = pattern.bounds()?;
    if pattern.highest_state() > 1
        || pattern.population() > MOST_CELLS_IN_A_SHAPE.into()
        || bounds.width.max(bounds.height) > LONGEST_SIDE_OF_A_SHAPE.into()
    {
        return None;
    }
    let cells: Vec<_> = pattern.cells()?.map(|(x, y, _)| (x, y, 1)).collect();
    Some(format!("{SHAPE_PREFIX}{}", apgcode::canonical([&cells[..]], &Transform::ALL)))
}
