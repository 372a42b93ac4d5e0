//! The one way in which every front end turns what a user typed into a pattern.

use std::ffi::{OsStr, OsString};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;

use super::built_in::BuiltIn;
use super::catalogue::{Catalogue, Found};
use super::read::{Loaded, ReadOptions};
use super::shared::stream::{MAX_TEXT_BYTES, check_size};
use super::shared::{Document, Placement, ReadCause, ReadError};
use super::write::has_extension;
use super::{apgcode, catagolue, sss};
use crate::pattern::random::Soup;
use crate::pattern::symmetry::SoupId;
use crate::text::{quoted, text_of};

impl ReadOptions {
    /// The pattern that a command-line argument names: a file, `-` for standard input, or
    /// anything that [`ReadOptions::resolve_name`] takes. A file wins over a built-in name,
    /// unless it is something other than a pattern.
    ///
    /// # Errors
    /// If there is no such pattern, or it cannot be read.
    pub fn resolve(&self, argument: impl AsRef<OsStr>) -> Result<Loaded, ReadError> {
        let path = Path::new(argument.as_ref());
        if argument.as_ref() == "-" {
            let loaded = self.read_from(io::stdin().lock());
            return loaded.map_err(|error| error.in_file(Path::new("standard input")));
        }
        let (name, metadata) = (path.to_string_lossy(), path.metadata());
        if metadata.as_ref().is_ok_and(|metadata| !metadata.is_dir()) {
            let is_name = || BuiltIn::named(&name).is_some() || in_catalogue(&name).is_some();
            return match self.read_file(path) {
                Ok(mut loaded) if is_name() => {
                    loaded.notices.push(format!("Read the file {name}, not the built-in pattern."));
                    Ok(loaded)
                }
                Err(error) if matches!(error.cause(), ReadCause::NoPattern(_)) && is_name() => {
                    let mut loaded = self.resolve_name(&name)?;
                    let notice = format!("Read the built-in pattern, not the file {error}.");
                    loaded.notices.push(notice);
                    Ok(loaded)
                }
                result => result,
            };
        }
        self.resolve_name(&name).or_else(|error| {
            let is_missing = metadata.is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
            match error.cause() {
                // A folder, or a file that is out of reach: the system has the better message.
                ReadCause::NotFound { .. } if !is_missing => self.read_file(path),
                _ => Err(error),
            }
        })
    }

    /// The pattern that needs no file: a name from the [`Catalogue`] such as `acorn`, an apgcode
    /// such as `xq4_153` or `xq4_153/b3s23`, the address of an object or a soup at Catagolue, a soup
    /// such as `random:640x480` or `soup:lidka_0`, or the text of a pattern itself.
    ///
    /// # Errors
    /// If there is no such pattern, or it is malformed or does not suit [`ReadOptions::rule`].
    pub fn resolve_name(&self, name: &str) -> Result<Loaded, ReadError> {
        if let Some(size) = name.strip_prefix("random:") {
            let (width, height) = soup_size(size)?;
            self.random(width, height)
        } else if let Some(id) = name.strip_prefix("soup:") {
            self.census_soup(id)
        } else if let Some(built_in) = BuiltIn::named(name) {
            self.pattern_of(built_in.document())
        } else if is_text(name) {
            self.read(name.as_bytes())
        } else {
            match in_catalogue(name) {
                Some(Found::File(file)) => self.read_file(file),
                Some(Found::InTable(entry)) => self.pattern_of(entry.document()?),
                None => {
                    let suggestion = spelled_like(name);
                    Err(ReadCause::NotFound { name: name.into(), suggestion }.into())
                }
            }
        }
    }

    /// Anything that [`ReadOptions::resolve_name`] takes, or else the first pattern in a text.
    ///
    /// # Errors
    /// As for [`ReadOptions::resolve_name`].
    pub fn resolve_text(&self, text: &str) -> Result<Loaded, ReadError> {
        if text.trim().contains(['\n', '\r']) {
            // Untrimmed, since a picture's first row may start with blanks for its dead cells.
            return self.read(text.as_bytes());
        }
        // A line that is no name may still hold a pattern. If not, the first refusal says more.
        self.resolve_name(text.trim()).or_else(|refusal| match refusal.cause() {
            ReadCause::NotFound { .. } => self.read(text.as_bytes()).or(Err(refusal)),
            _ => Err(refusal),
        })
    }

    fn census_soup(&self, id: &str) -> Result<Loaded, ReadError> {
        let SoupId { symmetry, rule, seed: id } = SoupId::parse(id);
        let symmetry = symmetry.unwrap_or(self.symmetry);
        if id.is_empty() {
            return Err(ReadError::invalid("a soup's id is missing: write it like soup:lidka_0"));
        }
        let mut document =
            Document { tree: symmetry.soup(id).tree().clone(), ..Document::default() };
        document.rule = rule.map(|rule| (rule.into(), 1));
        let recipe = format!("soup:{} with symmetry {symmetry}", id.escape_debug());
        document.notes.comments.push(recipe);
        self.pattern_of(document)
    }

    /// The soup that `random:WxH` names, with this seed, density and rule.
    ///
    /// # Errors
    /// If the density is not from 0 to 1, or the soup does not fit the memory cap or the rule's grid.
    pub fn random(&self, width: u32, height: u32) -> Result<Loaded, ReadError> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let tree = Soup { width, height, density: self.density, seed }.tree(self.allowance())?;
        let placement = Placement::Framed { width: width.into(), height: height.into() };
        let mut document = Document { tree, placement, ..Document::default() };
        let recipe =
            format!("random:{width}x{height} with seed {seed} and density {}", self.density);
        document.notes.comments.push(recipe);
        Ok(Loaded { seed: Some(seed), ..self.pattern_of(document)? })
    }
}

/// Whether a name is the pattern itself, spelled out.
fn is_text(name: &str) -> bool {
    apgcode::is_code(name)
        || catagolue::is_reference(name)
        || sss::is_line(name)
        || name.ends_with('!')
        || name.contains(['\n', '\r'])
}

fn in_catalogue(name: &str) -> Option<Found<'static>> {
    if cfg!(feature = "catalogue") { Catalogue::standard().find(name) } else { None }
}

fn spelled_like(name: &str) -> Option<&'static str> {
    let classic = BuiltIn::spelled_like(name).map(|built_in| built_in.name);
    if cfg!(feature = "catalogue") { Catalogue::spelled_like(name).or(classic) } else { classic }
}

fn soup_size(size: &str) -> Result<(u32, u32), ReadError> {
    let side = |text: &str| text.parse::<u32>().ok().filter(|&side| side > 0);
    let (width, height) = size.split_once(['x', 'X', '×']).unwrap_or((size, size));
    side(width).zip(side(height)).ok_or_else(|| {
        ReadError::invalid(format!(
            "a soup's size is written like random:640x480, with sides from 1 to {}, not {}",
            u32::MAX,
            quoted(size)
        ))
    })
}

/// A new seed for a soup, short enough to type.
pub fn fresh_seed() -> u64 {
    // The clock matters on wasm32, where `RandomState` is not random.
    RandomState::new().hash_one(web_time::SystemTime::now()) >> u32::BITS
}

/// The patterns that an argument stands for: each line of a 5S file (`.sss`), and otherwise just
/// itself. Each can be given to [`ReadOptions::resolve`].
///
/// Unlike [`ReadOptions::read_each`] it parses no cells, so one bad line need not stop the rest.
///
/// # Errors
/// If it is a 5S file that cannot be read.
pub fn listed_patterns(argument: &OsStr) -> Result<Vec<OsString>, ReadError> {
    let path = Path::new(argument);
    if !(has_extension(path, "sss") && path.is_file()) {
        return Ok(vec![argument.into()]);
    }
    let read = || {
        check_size(path.metadata()?.len(), MAX_TEXT_BYTES, false)?;
        let bytes = std::fs::read(path)?;
        let text = text_of(&bytes);
        let lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        match lines.clone().any(sss::is_line) {
            true => Ok(lines.map(OsString::from).collect()),
            false => Ok(vec![argument.into()]),
        }
    };
    read().map_err(|error: ReadError| error.in_file(path))
}
