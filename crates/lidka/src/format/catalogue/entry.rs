//! One row of the catalogue.

use std::path::Path;

use serde_json::json;

use super::search::key;
use super::{SHAPE_PREFIX, home_rule};
use crate::count::with_commas;
use crate::format::shared::{Document, ReadError, Stream};
use crate::format::{BuiltIn, ReadOptions, apgcode};
use crate::pattern::allowance::Allowance;
use crate::pattern::{Notes, Pattern};
use crate::rule::Rule;

pub(super) const LIFE: &str = "B3/S23";
/// Separates the names in a row.
pub(super) const NAME_SEPARATOR: char = ';';

/// The columns of a row, in order. Any after the last that is filled are left out.
#[derive(Clone, Copy)]
enum Column {
    Code,
    Names,
    Discoverer,
    Year,
    Kind,
    /// The period, or the lifespan of a pattern that settles.
    Time,
    Rule,
}

/// A pattern in the [`Catalogue`](super::Catalogue).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    row: &'a str,
    file: Option<&'a Path>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(row: &'a str, file: Option<&'a Path>) -> Self {
        Self { row, file }
    }

    fn column(&self, column: Column) -> Option<&'a str> {
        self.row.split('\t').nth(column as usize).filter(|text| !text.is_empty())
    }

    /// Its apgcode, or else its [shape](super::shape_of).
    pub(crate) fn code(&self) -> &'a str {
        self.column(Column::Code).unwrap_or_default()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.column(Column::Names).unwrap_or_default().split(NAME_SEPARATOR)
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.names().any(|own| key(own).eq(key(name)))
    }

    /// Whether it belongs to this rule, on whatever grid and with or without a history.
    pub(crate) fn is_in(&self, rule: &Rule) -> bool {
        home_rule(rule).is_some_and(|rule| rule.to_string() == self.rule())
    }

    /// The classic that it is, if any. Its credits and usual orientation are there, not in the table.
    pub fn built_in(&self) -> Option<&'static BuiltIn> {
        self.names().filter(|_| self.file.is_none()).find_map(BuiltIn::named)
    }

    /// Its usual name.
    pub fn name(&self) -> &'a str {
        self.names().next().unwrap_or_default()
    }

    /// The other names that it opens by.
    pub fn other_names(&self) -> Vec<&'a str> {
        self.names().skip(1).collect()
    }

    /// Its apgcode, if it is a periodic object that is small enough to have one.
    pub fn apgcode(&self) -> Option<&'a str> {
        self.column(Column::Code).filter(|code| !code.starts_with(SHAPE_PREFIX))
    }

    /// What it is: `still life`, `oscillator`, `spaceship`, `gun`, `puffer`, `linear growth`,
    /// `methuselah`, `unstable` (it settles within 100 generations), `reflector`, `conduit`,
    /// `breeder`, `sawtooth` or `spacefiller`. The kind of a user's own pattern is not known.
    pub fn kind(&self) -> Option<&'a str> {
        match self.apgcode().and_then(|code| code.get(..2)) {
            Some("xs") => Some("still life"),
            Some("xp") => Some("oscillator"),
            Some("xq") => Some("spaceship"),
            _ => self.column(Column::Kind),
        }
    }

    fn settles(&self) -> bool {
        matches!(self.kind(), Some("methuselah" | "unstable"))
    }

    /// The period of an object, or of the source of steady growth.
    pub fn period(&self) -> Option<u64> {
        match self.apgcode().and_then(|code| code.split_once('_')?.0.split_at_checked(2)) {
            Some(("xs", _)) => Some(1),
            Some((_, period)) => period.parse().ok(),
            None => self.column(Column::Time).filter(|_| !self.settles())?.parse().ok(),
        }
    }

    /// The generations that it takes to settle, if it is a methuselah or unstable.
    pub fn lifespan(&self) -> Option<u64> {
        self.column(Column::Time).filter(|_| self.settles())?.parse().ok()
    }

    /// Who found or built it.
    pub fn discoverer(&self) -> Option<&'a str> {
        self.column(Column::Discoverer).or_else(|| Some(self.built_in()?.discovery?.0))
    }

    /// The year in which it was found.
    pub fn year(&self) -> Option<u16> {
        let stated = self.column(Column::Year).and_then(|year| year.parse().ok());
        stated.or_else(|| Some(self.built_in()?.discovery?.1))
    }

    /// Its discovery in words, such as "Bill Gosper, 1970".
    pub fn credit(&self) -> Option<String> {
        let year = self.year().map(|year| format!(", {year}")).unwrap_or_default();
        self.discoverer().map(|discoverer| format!("{discoverer}{year}"))
    }

    /// The rule that it is known in.
    pub fn rule(&self) -> &'a str {
        self.column(Column::Rule).unwrap_or(LIFE)
    }

    /// Its file, if it is one of the user's own.
    pub fn file(&self) -> Option<&'a Path> {
        self.file
    }

    /// What it is in a few words, such as "gun of period 30".
    pub fn description(&self) -> String {
        let mut text = self.kind().unwrap_or("pattern").to_owned();
        match (self.period(), self.lifespan()) {
            (Some(period @ 2..), _) => text += &format!(" of period {}", with_commas(period)),
            (_, Some(lifespan)) => text += &format!(", lifespan {}", with_commas(lifespan)),
            _ => {}
        }
        if self.rule() != LIFE {
            text += &format!(" in {}", self.rule());
        }
        text
    }

    /// All of the above as one JSON object.
    pub fn to_json(&self) -> String {
        json!({
            "name": self.name(), "other_names": self.other_names(), "kind": self.kind(),
            "period": self.period(), "lifespan": self.lifespan(), "apgcode": self.apgcode(),
            "discoverer": self.discoverer(), "year": self.year(), "rule": self.rule(),
            "file": self.file.map(Path::to_string_lossy),
        })
        .to_string()
    }

    /// Its cells, with its name and credits as notes.
    ///
    /// # Errors
    /// If it is one of the user's own, and its file can no longer be read.
    pub fn pattern(&self) -> Result<Pattern, ReadError> {
        let options = ReadOptions::default();
        let loaded = match self.file {
            Some(file) => options.read_file(file)?,
            None => options.pattern_of(self.document()?)?,
        };
        Ok(loaded.pattern)
    }

    /// The cells and credits of an entry of the table.
    pub(in crate::format) fn document(&self) -> Result<Document, ReadError> {
        if let Some(built_in) = self.built_in() {
            return Ok(built_in.document());
        }
        let notes =
            Notes { name: Some(self.name().into()), author: self.credit(), comments: Vec::new() };
        let rule = self.column(Column::Rule).map(|rule| (rule.into(), 1));
        let mut document = Document { notes, rule, ..Document::default() };
        let mut stream = Stream::new(self.code().as_bytes(), 0, Allowance::default())?;
        apgcode::read(&mut stream, &mut document)?;
        Ok(document)
    }
}
