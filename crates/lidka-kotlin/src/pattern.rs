//! Patterns as values.

use std::hash::{Hash, Hasher};

use lidka::format::Loaded;
use lidka::{ReadOptions, RuleLibrary};

use crate::error::Result;
use crate::numbers::{Bounds, Exact, unsigned, within};

/// Cells of any rule in endless space, with their generation. A pattern never changes.
///
/// Two patterns are equal when they have the same rule, and the same cells in the same places.
#[derive(uniffi::Object)]
#[uniffi::export(Debug, Eq, Hash)]
pub struct Pattern {
    pub(crate) inner: lidka::Pattern,
    notices: Vec<String>,
}

/// What a pattern's file says about it.
#[derive(uniffi::Record)]
pub struct Notes {
    #[uniffi(default = None)]
    pub name: Option<String>,
    #[uniffi(default = None)]
    pub author: Option<String>,
    #[uniffi(default = [])]
    pub comments: Vec<String>,
}

/// A format that patterns can be written in.
#[derive(uniffi::Enum)]
pub enum Format {
    /// Run-length encoding, `.rle`: the usual way to share a pattern.
    Rle,
    /// A quadtree, `.mc`: the only format for huge patterns.
    Macrocell,
    /// A picture, `.cells`. Only for B3/S23 on the open plane.
    Plaintext,
    /// A list of coordinates, `.lif`. Only for B3/S23 on the open plane.
    Life106,
}

#[uniffi::export]
impl Pattern {
    /// Reads a name such as `acorn`, an apgcode, `soup:ID`, `random:640x480`, or the first pattern in
    /// any text. A `rule` takes the place of the text's own, and `rules` are folders of `.rule` files.
    #[uniffi::constructor(default(rule = None, rules = [], seed = None))]
    pub fn new(
        text: &str,
        rule: Option<String>,
        rules: Vec<String>,
        seed: Option<i64>,
    ) -> Result<Self> {
        let seed = seed.map(i64::cast_unsigned);
        Ok(ReadOptions { seed, ..read_options(rule, rules, None)? }.resolve_text(text)?.into())
    }

    /// Reads a file of any format, plain, gzipped or zipped. `memory` is a cap in bytes.
    #[uniffi::constructor(default(rule = None, rules = [], memory = None))]
    pub fn load(
        path: &str,
        rule: Option<String>,
        rules: Vec<String>,
        memory: Option<i64>,
    ) -> Result<Self> {
        Ok(read_options(rule, rules, memory)?.read_file(path)?.into())
    }

    /// Reads the contents of such a file.
    #[uniffi::constructor(default(rule = None, rules = [], memory = None))]
    pub fn read(
        contents: Vec<u8>,
        rule: Option<String>,
        rules: Vec<String>,
        memory: Option<i64>,
    ) -> Result<Self> {
        Ok(read_options(rule, rules, memory)?.read(&contents)?.into())
    }

    /// A soup in which each cell is alive with probability `density`. A seed always gives the same cells.
    #[uniffi::constructor(default(density = 0.5, seed = None, rule = None, rules = []))]
    pub fn random(
        width: i32,
        height: i32,
        density: f64,
        seed: Option<i64>,
        rule: Option<String>,
        rules: Vec<String>,
    ) -> Result<Self> {
        let side = |name, cells| within(name, cells, 1..=u32::MAX);
        let seed = seed.map(i64::cast_unsigned);
        let options = ReadOptions { density, seed, ..read_options(rule, rules, None)? };
        Ok(options.random(side("width", width)?, side("height", height)?)?.into())
    }

    /// A sentence on each thing that was left out when this pattern was read, such as further patterns.
    pub fn notices(&self) -> Vec<String> {
        self.notices.clone()
    }

    /// Writes a file in the format that its extension names. A failure leaves any old file whole.
    pub fn save(&self, path: &str) -> Result<()> {
        Ok(self.inner.save(path)?)
    }

    /// The pattern as the text of a file.
    pub fn text(&self, format: Format) -> Result<String> {
        let format = match format {
            Format::Rle => lidka::Format::Rle,
            Format::Macrocell => lidka::Format::Macrocell,
            Format::Plaintext => lidka::Format::Plaintext,
            Format::Life106 => lidka::Format::Life106,
        };
        Ok(format.text(&self.inner)?)
    }

    /// The rule in its canonical spelling, with any grid.
    pub fn rule(&self) -> String {
        self.inner.rule().to_string()
    }

    /// The generation that these cells are at.
    pub fn generation(&self) -> Exact {
        Exact::of(self.inner.generation())
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> Exact {
        Exact::of(self.inner.population())
    }

    /// The box around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.inner.bounds().map(Bounds::from)
    }

    /// Its name, author and comments.
    pub fn notes(&self) -> Notes {
        let lidka::pattern::Notes { name, author, comments } = self.inner.notes().clone();
        Notes { name, author, comments }
    }

    /// The state of one cell: 0 for dead and, in Life, 1 for alive.
    pub fn get(&self, x: Exact, y: Exact) -> Result<i32> {
        Ok(self.inner.get(x.coordinate()?, y.coordinate()?).into())
    }
}

/// The usual places for `.rule` files, and these folders.
pub fn library(folders: Vec<String>) -> RuleLibrary {
    folders.into_iter().fold(RuleLibrary::standard(), RuleLibrary::with_folder)
}

fn read_options(
    rule: Option<String>,
    folders: Vec<String>,
    memory: Option<i64>,
) -> Result<ReadOptions> {
    let memory = memory.map(|bytes| unsigned("memory", bytes)).transpose()?;
    Ok(ReadOptions { library: library(folders), rule, memory, ..ReadOptions::default() })
}

impl From<lidka::Pattern> for Pattern {
    fn from(inner: lidka::Pattern) -> Self {
        Self { inner, notices: Vec::new() }
    }
}

impl From<Loaded> for Pattern {
    fn from(loaded: Loaded) -> Self {
        Self { inner: loaded.pattern, notices: loaded.notices }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.inner.hash(hasher);
    }
}

impl std::fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (rule, generation, population) =
            (self.rule(), self.inner.generation(), self.inner.population());
        write!(formatter, "Pattern(rule={rule}, generation={generation}, population={population})")
    }
}
