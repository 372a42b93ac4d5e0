//! Finds what a rule's name refers to: a notation, a rule file or a common name.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use super::file::{self, FileError, RuleFile};
use super::{Automaton, Grid, Rule, RuleError, jvn, names, notation, unsupported};
use crate::text::{quoted, text_of};

const MAX_FILE_MEBIBYTES: u64 = 256;
/// No common file system allows more.
const LONGEST_FILE_NAME: usize = 255;

/// The places where `.rule` files are looked for.
///
/// A rule string such as `B3/S23` always means itself. Any other name is looked up in the texts,
/// then in the folders, then among the [common names](Rule::named), then where Golly keeps its
/// rules, and last among the names used on the ConwayLife forums.
#[derive(Clone, Debug, Default)]
pub struct RuleLibrary {
    texts: Vec<RuleFile>,
    folders: Vec<PathBuf>,
    golly_folders: Vec<PathBuf>,
}

impl RuleLibrary {
    /// A library of the built-in rules alone, which reads no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// A library that also looks where Golly keeps the user's rules and installs its own.
    pub fn standard() -> Self {
        Self { golly_folders: golly_folders(), ..Self::default() }
    }

    /// Adds the text of a rule file, known by the name on its `@RULE` line.
    #[must_use]
    pub fn with_text(mut self, text: &str) -> Self {
        self.texts.push(RuleFile::new(text));
        self
    }

    /// Checks the text of a rule file, and adds it ahead of any other of the same name. Returns the
    /// name on its `@RULE` line.
    ///
    /// # Errors
    ///
    /// If it has no name or is unusable. The library is then as it was.
    pub fn add_checked(&mut self, text: &str) -> Result<String, RuleError> {
        let file = RuleFile::new(text);
        let name = file.name().filter(|name| !name.is_empty()).map(String::from);
        let name = name.ok_or_else(|| FileError::from("there is no name").in_file("@RULE"))?;
        file.compile(&name).map_err(|error| error.in_file(format!("@RULE {}", quoted(&name))))?;
        self.texts.insert(0, file);
        Ok(name)
    }

    /// Adds a folder of `.rule` files, to be searched after those already added.
    #[must_use]
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Adds a folder to be searched before the others: the one that a pattern's file is in.
    pub(crate) fn with_first_folder(mut self, folder: &Path) -> Self {
        self.folders.insert(0, folder.into());
        self
    }

    /// Parses a rule string or a rule's name, with an optional grid after a colon.
    ///
    /// # Errors
    ///
    /// If the rule or its grid is malformed, unknown or unsupported, or its file is unusable.
    pub fn parse(&self, text: &str) -> Result<Rule, RuleError> {
        let (name, grid) = text.split_once(':').unwrap_or((text, ""));
        let automaton = self.find(name.trim())?;
        Rule::on_grid(Arc::new(automaton), grid.parse::<Grid>()?)
    }

    fn find(&self, name: &str) -> Result<Automaton, RuleError> {
        let cause = match notation::parse(name) {
            Ok(automaton) => return Ok(automaton),
            Err(cause) => cause,
        };
        if let Some(file) = self.texts.iter().find(|file| file.name() == Some(name)) {
            return file
                .compile(name)
                .map_err(|error| error.in_file(format!("@RULE {}", quoted(name))));
        }
        let mut searched = Vec::new();
        if let Some(found) = search(&self.folders, name, &mut searched)
            .or_else(|| names::common(name).map(|rule| built_in(name, &rule)))
            .or_else(|| search(&self.golly_folders, name, &mut searched))
        {
            return found;
        }
        let is_rule_string =
            name.is_empty() || notation::resembles(name) || unsupported::family(name).is_some();
        match &names::forum(name)[..] {
            [rule] => built_in(name, rule),
            [] if is_rule_string => Err(refusal(name, name, cause)),
            [] => Err(RuleError::Unknown { name: name.into(), searched }),
            meanings => Err(RuleError::Ambiguous { name: name.into(), meanings: meanings.into() }),
        }
    }
}

/// The rule that `name` stands for, given its rule string.
fn built_in(name: &str, rule: &str) -> Result<Automaton, RuleError> {
    if rule == "WireWorld" {
        let automaton =
            RuleFile::new(file::WIREWORLD).compile(rule).map_err(|error| error.in_file(rule))?;
        return Ok(Automaton { definition: None, ..automaton });
    }
    if let Ok(variant) = rule.parse::<jvn::Variant>() {
        return Ok(variant.compile());
    }
    notation::parse(rule).map_err(|cause| refusal(name, rule, cause))
}

/// The error for a rule string that does not parse, which the user wrote as `name`.
fn refusal(name: &str, rule: &str, cause: String) -> RuleError {
    match unsupported::family(rule) {
        Some(family) => RuleError::Unsupported { name: name.into(), family },
        None => RuleError::Invalid { rule: name.into(), cause },
    }
}

/// Loads the rule from the first folder that has its file, noting each path tried.
fn search(
    folders: &[PathBuf],
    name: &str,
    searched: &mut Vec<PathBuf>,
) -> Option<Result<Automaton, RuleError>> {
    if name.len() > LONGEST_FILE_NAME || name.contains(char::is_control) {
        return None;
    }
    let file_name = format!("{}.rule", name.replace(['/', '\\'], "_"));
    let paths = folders.iter().map(|folder| folder.join(&file_name));
    let path = paths.inspect(|path| searched.push(path.clone())).find(|path| path.is_file())?;
    let automaton = read(&path).and_then(|file| file.compile(name));
    Some(automaton.map_err(|error| error.in_file(path.to_string_lossy())))
}

fn read(path: &Path) -> Result<RuleFile, FileError> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_MEBIBYTES << 20) {
        return Err(format!("the file is over the limit of {MAX_FILE_MEBIBYTES} MiB").into());
    }
    Ok(RuleFile::new(&text_of(&fs::read(path).map_err(|error| error.to_string())?)))
}

/// The user's own rules first, then those that come with Golly.
fn golly_folders() -> Vec<PathBuf> {
    let under = |variable, path: &str| Some(PathBuf::from(env::var_os(variable)?).join(path));
    let folders = if cfg!(windows) {
        vec![under("APPDATA", r"Golly\Rules"), under("ProgramFiles", r"Golly\Rules")]
    } else if cfg!(target_os = "macos") {
        vec![
            under("HOME", "Library/Application Support/Golly/Rules"),
            Some("/Applications/Golly/Rules".into()),
        ]
    } else if cfg!(unix) {
        vec![
            under("HOME", ".golly/Rules"),
            Some("/usr/local/share/golly/Rules".into()),
            Some("/usr/share/golly/Rules".into()),
        ]
    } else {
        Vec::new()
    };
    folders.into_iter().flatten().collect()
}
