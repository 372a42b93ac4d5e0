//! A census as JSON, and the file that a search is saved in and resumed from.
//!
//! Version 1 counted nothing in a soup that grows, and kept only the longest-lived as records.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Census, CensusError, given};
use crate::file::write_atomically;
use crate::format::MAX_TEXT_BYTES;
use crate::pattern::Symmetry;
use crate::rule::Rule;
use crate::text::text_of;

const FORMAT: &str = "lidka-census";
pub(super) const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
struct File<Body> {
    format: String,
    version: u64,
    #[serde(default)]
    soups: u64,
    #[serde(flatten)]
    body: Body,
}

impl Census {
    /// The census as JSON, just as it is saved.
    pub fn to_json(&self) -> String {
        let file =
            File { format: FORMAT.into(), version: VERSION, soups: self.soups(), body: self };
        serde_json::to_string_pretty(&file).expect("every key is a string")
    }

    /// Reads what [`Census::to_json`] wrote, in this version of Lidka or an earlier one.
    ///
    /// # Errors
    /// If the text is no census, is damaged, or is of a later version.
    pub fn from_json(text: &str) -> Result<Self, CensusError> {
        let malformed = |error: serde_json::Error| CensusError::Malformed(error.to_string());
        let file: File<serde_json::Value> = serde_json::from_str(text).map_err(malformed)?;
        if file.format != FORMAT {
            return Err(CensusError::Malformed(format!("its format is not {FORMAT}")));
        } else if !(1..=VERSION).contains(&file.version) {
            return Err(CensusError::Version(file.version));
        }
        let mut stated = Self::deserialize(file.body).map_err(malformed)?;
        if file.version == 1 {
            stated.uncounted.clone_from(&stated.growing);
            stated.records.complete_from_version_1(file.soups);
        }
        let census = stated.checked()?;
        if census.soups() != file.soups {
            return Err(CensusError::Malformed(
                "its ranges do not add up to its count of soups".into(),
            ));
        }
        Ok(census)
    }

    /// The same census, built afresh by adding, which checks what the types do not.
    fn checked(&self) -> Result<Self, CensusError> {
        let is_an_id = |id: &String| id.ends_with(|last: char| last.is_ascii_digit());
        if !self.uncounted.iter().all(is_an_id)
            || (self.given.is_some() && !self.uncounted.is_empty())
        {
            return Err(CensusError::Malformed("it lists a soup that it cannot hold".into()));
        }
        let mut census = Self::new(&self.rule, self.symmetry)?;
        census.given = self.given.as_ref().map(|_| Default::default());
        census.add(self)?;
        if let Some(abandoned) = &self.abandoned {
            census.check_alike(&abandoned.emptied().with_small_soups())?;
            census.abandoned = Some(Self { abandoned: None, ..abandoned.checked()? }.into());
        }
        Ok(census)
    }

    /// Reads a census file.
    ///
    /// # Errors
    /// As for [`Census::from_json`], and if the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, CensusError> {
        // No census is as long as the limit, so what is cut off there is refused as malformed.
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
        Self::from_json(&text_of(&bytes))
    }

    /// The census to carry on with: what `path` holds of this search, or an empty one if nothing.
    ///
    /// # Errors
    /// If the file holds anything but soups of this search.
    pub fn resume(
        path: impl AsRef<Path>,
        rule: &Rule,
        symmetry: Symmetry,
        root: &str,
        numbers: Range<u64>,
    ) -> Result<Self, CensusError> {
        Self::new(rule, symmetry)?.resumed(path.as_ref(), root, numbers)
    }

    /// The same for a census of given patterns, which [`Search::add_pattern`](super::Search::add_pattern)
    /// compares with those that it is given again.
    ///
    /// # Errors
    /// If the file holds anything but a census of patterns under this root and rule.
    pub fn resume_patterns(
        path: impl AsRef<Path>,
        rule: &Rule,
        root: &str,
    ) -> Result<Self, CensusError> {
        Self::of_patterns(rule)?.resumed(path.as_ref(), root, given::FIRST..u64::MAX)
    }

    fn resumed(self, path: &Path, root: &str, numbers: Range<u64>) -> Result<Self, CensusError> {
        let mut whole = self.clone();
        whole.ranges.add(root, numbers)?;
        let Some(saved) = Self::in_file(path)? else { return Ok(self) };
        if saved.abandoned.is_some() {
            let ranges = whole.ranges.clone();
            whole = Self { ranges, ..whole.with_small_soups() };
        }
        whole.check_holds(&saved)?;
        Ok(saved)
    }

    /// Writes the census whole, or not at all.
    ///
    /// # Errors
    /// If the file cannot be written, or holds anything that this census does not.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), CensusError> {
        Self::in_file(path.as_ref())?.map_or(Ok(()), |saved| self.check_holds(&saved))?;
        Ok(write_atomically(path, |file| writeln!(file, "{}", self.to_json()))?)
    }

    /// The census in a file, or `None` if there is nothing there.
    fn in_file(path: &Path) -> Result<Option<Self>, CensusError> {
        match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Ok(metadata) if metadata.len() == 0 && !metadata.is_dir() => Ok(None),
            _ => Self::load(path).map(Some),
        }
    }

    /// Confirms that every soup of a saved census is in this one too.
    fn check_holds(&self, saved: &Self) -> Result<(), CensusError> {
        let holds = |whole: &Self, part: &Self| {
            let is_same_size = whole.soups() == part.soups();
            let mut given = whole.given.iter().zip(&part.given);
            whole.check_alike(part).is_ok()
                && part.ranges.is_within(&whole.ranges)
                && given.all(|(whole, part)| whole.may_hold(part, is_same_size))
        };
        if saved.parts().all(|part| self.parts().any(|whole| holds(whole, part))) {
            return Ok(());
        }
        Err(CensusError::DifferentSearch { found: saved.description() })
    }
}

/// Says which fields a file leaves out.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A rule or a symmetry as its canonical spelling.
pub(super) mod spelling {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(
        value: &impl Display,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}
