//! The user's own patterns: the files in some folders, each known by its file's name and its own.

use std::env;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::entry::{Entry, NAME_SEPARATOR};
use super::search::key;
use super::shape_of;
use crate::format::write::has_extension;
use crate::format::{Format, ReadOptions};
use crate::pattern::Pattern;

/// A larger file is known by its file's name alone, so that it never slows a look-up.
const LARGEST_FILE_READ: u64 = 64 << 10;
/// What reading one may take, since a small gzipped file can hold a huge pattern.
const MEMORY_FOR_A_FILE: u64 = 16 << 20;

pub(super) fn standard() -> Vec<PathBuf> {
    match env::var_os("LIDKA_PATTERNS") {
        Some(folders) => env::split_paths(&folders).collect(),
        None => Vec::from_iter(dirs::data_dir().map(|data| data.join("lidka").join("patterns"))),
    }
}

/// A file's name without its extensions, if they are those of a pattern.
pub(super) fn stem(file: &Path) -> Option<String> {
    Format::of_path(file).ok()?;
    let file = if has_extension(file, "gz") { Path::new(file.file_stem()?) } else { file };
    Some(file.file_stem()?.to_string_lossy().into())
}

/// The pattern files in the folders and below them, in a fixed order. Links to folders are not followed.
pub(super) fn files(folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for folder in folders {
        let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
        entries.sort_by_cached_key(|entry| entry.file_name());
        let mut below = Vec::new();
        for entry in entries {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                below.push(entry.path());
            } else if stem(&entry.path()).is_some() && entry.path().is_file() {
                found.push(entry.path());
            }
        }
        found.extend(files(&below));
    }
    found
}

/// The files, each with what it says as a row of the table.
#[derive(Debug, Default)]
pub(super) struct OwnFiles {
    rows: Vec<(PathBuf, String)>,
    /// The indices of the rows of each population.
    by_population: FxHashMap<BigUint, Vec<usize>>,
}

impl OwnFiles {
    /// A file that cannot be read is listed all the same, so that opening it says what is wrong.
    pub fn read(folders: &[PathBuf]) -> Self {
        let mut own = Self::default();
        for file in files(folders) {
            let options = ReadOptions { memory: Some(MEMORY_FOR_A_FILE), ..Default::default() };
            let is_small = file.metadata().is_ok_and(|found| found.len() <= LARGEST_FILE_READ);
            let loaded = is_small.then(|| options.read_file(&file).ok()).flatten();
            let pattern = loaded.map(|loaded| loaded.pattern).unwrap_or_default();
            own.by_population.entry(pattern.population()).or_default().push(own.rows.len());
            let row = row(&stem(&file).unwrap_or_default(), &pattern);
            own.rows.push((file, row));
        }
        own
    }

    fn entry(&self, index: usize) -> Entry<'_> {
        let (file, row) = &self.rows[index];
        Entry::new(row, Some(file))
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        (0..self.rows.len()).map(|index| self.entry(index))
    }

    pub fn with_shape(&self, pattern: &Pattern) -> Option<Entry<'_>> {
        let mut entries =
            self.by_population.get(&pattern.population())?.iter().map(|&index| self.entry(index));
        let shape = shape_of(pattern)?;
        entries.find(|entry| entry.code() == shape && entry.is_in(pattern.rule()))
    }
}

fn row(file_stem: &str, pattern: &Pattern) -> String {
    let in_column = |text: &str| text.replace(['\t', NAME_SEPARATOR], " ").trim().to_owned();
    let (file_stem, notes) = (in_column(file_stem), pattern.notes());
    // Many files give their own file's name as the pattern's.
    let title = notes.name.as_deref().filter(|name| stem(Path::new(name)).is_none());
    let names = match title.map(in_column).filter(|title| !title.is_empty()) {
        Some(title) if key(&title).eq(key(&file_stem)) => title,
        Some(title) => format!("{title}{NAME_SEPARATOR}{file_stem}"),
        None => file_stem,
    };
    let shape = shape_of(pattern).unwrap_or_default();
    let author = notes.author.as_deref().map(in_column).unwrap_or_default();
    format!("{shape}\t{names}\t{author}\t\t\t\t{}", pattern.rule())
}
