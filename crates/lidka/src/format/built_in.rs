//! The classic patterns that come with the library.

use super::rle;
use super::shared::{Document, Stream};
use crate::pattern::allowance::Allowance;
use crate::pattern::{Notes, Pattern};
use crate::rule::Rule;

/// A classic pattern of Conway's Life that needs no file.
///
/// ```
/// let acorn = lidka::BuiltIn::named("acorn").unwrap();
/// assert_eq!(acorn.pattern().population(), 7_u8.into());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltIn {
    /// The name to ask for it by, such as `gosper-gun`.
    pub name: &'static str,
    /// Who found or built it, and in which year, if that is known.
    pub discovery: Option<(&'static str, u16)>,
    /// What it does, in one line.
    pub description: &'static str,
    cells: &'static str,
}

const fn entry(
    name: &'static str,
    discoverer: &'static str,
    year: u16,
    description: &'static str,
    cells: &'static str,
) -> BuiltIn {
    BuiltIn { name, discovery: Some((discoverer, year)), description, cells }
}

impl BuiltIn {
    /// Every built-in pattern: still lifes, oscillators, spaceships, methuselahs, then those that grow.
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        entry("block", "John Conway", 1970, "Still life: the most common object", "2o$2o!"),
        entry("beehive", "John Conway's group", 1970, "Still life: the second most common", "b2o$o2bo$b2o!"),
        entry("loaf", "John Conway's group", 1970, "Still life of seven cells", "b2o$o2bo$bobo$2bo!"),
        entry("boat", "John Conway's group", 1970, "Still life: the only one of five cells", "2o$obo$bo!"),
        entry("eater", "Bill Gosper's group", 1971, "Still life that swallows gliders", "2o$obo$2bo$2b2o!"),
        entry("blinker", "John Conway", 1970, "Oscillator of period 2: the smallest", "3o!"),
        entry("toad", "Simon Norton", 1970, "Oscillator of period 2", "b3o$3o!"),
        entry("beacon", "John Conway", 1970, "Oscillator of period 2: two blocks that touch", "2o$o$3bo$2b2o!"),
        entry("pulsar", "John Conway", 1970, "Oscillator of period 3, large yet common",
            "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
        entry("figure-eight", "Simon Norton", 1970, "Oscillator of period 8", "3o$3o$3o$3b3o$3b3o$3b3o!"),
        entry("galaxy", "Jan Kok", 1971, "Oscillator of period 8 with spiral arms",
            "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
        entry("pentadecathlon", "John Conway", 1970, "Oscillator of period 15", "2bo4bo$2ob4ob2o$2bo4bo!"),
        entry("queen-bee-shuttle", "Bill Gosper", 1970, "Oscillator of period 30, and half of the first gun",
            "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
        entry("glider", "Richard Guy", 1970, "Spaceship of period 4 that moves diagonally at c/4", "bo$2bo$3o!"),
        entry("lwss", "John Conway", 1970, "Spaceship of period 4 at c/2: the lightweight one", "o2bo$4bo$o3bo$b4o!"),
        entry("mwss", "John Conway", 1970, "Spaceship of period 4 at c/2: the middleweight one",
            "2bo$o3bo$5bo$o4bo$b5o!"),
        entry("hwss", "John Conway", 1970, "Spaceship of period 4 at c/2: the heavyweight one",
            "2b2o$o4bo$6bo$o5bo$b6o!"),
        entry("weekender", "David Eppstein", 2000, "Spaceship of period 7 at 2c/7",
            "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!"),
        entry("loafer", "Josh Ball", 2013, "Spaceship of period 7 at c/7 that pushes a loaf",
            "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
        entry("copperhead", "zdr", 2016, "Spaceship of period 10 at c/10",
            "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
        BuiltIn { name: "diehard", discovery: None,
            description: "Seven cells that vanish after 130 generations", cells: "6bo$2o$bo3b3o!" },
        entry("b-heptomino", "John Conway", 1970, "Settles after 148 generations", "ob2o$3o$bo!"),
        entry("pi-heptomino", "John Conway", 1970, "Settles after 173 generations", "3o$obo$obo!"),
        entry("r-pentomino", "John Conway", 1970, "Five cells that settle after 1,103 generations", "b2o$2o$bo!"),
        entry("acorn", "Charles Corderman", 1971, "Seven cells that settle after 5,206 generations", "bo$3bo$2o2b3o!"),
        entry("rabbits", "Andrew Trevorrow", 1986, "Nine cells that settle after 17,331 generations",
            "o3b3o$3o2bo$bo!"),
        entry("lidka", "Andrzej Okrasinski and David Bell", 2005, "Thirteen cells that settle after 29,055 generations",
            "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"),
        entry("gosper-gun", "Bill Gosper", 1970, "Gun of period 30: the first pattern known to grow for ever",
            "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
        entry("simkin-gun", "Michael Simkin", 2015, "Gun of period 120, made of 36 cells",
            "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!"),
        entry("puffer-train", "Bill Gosper", 1971, "Puffer that moves at c/2 and leaves a wide trail",
            "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!"),
        entry("switch-engine", "Paul Callahan", 1997, "Ten cells that become a puffer of period 288, laying blocks",
            "6bo$4bob2o$4bobo$4bo$2bo$obo!"),
    ];

    /// The pattern of this name, in either case, with blanks or underscores for its hyphens.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = normalised(name);
        Self::ALL.iter().find(|built_in| built_in.name == name)
    }

    /// Its discovery in words, such as "Bill Gosper, 1970".
    pub fn credit(&self) -> Option<String> {
        self.discovery.map(|(discoverer, year)| format!("{discoverer}, {year}"))
    }

    /// Its cells, with their top-left corner at (0, 0), and its credits as notes.
    pub fn pattern(&self) -> Pattern {
        let document = self.document();
        Pattern::from_tree(document.tree, Rule::default()).with_notes(document.notes)
    }

    pub(super) fn document(&self) -> Document {
        let notes = Notes {
            name: Some(self.name.into()),
            author: self.credit(),
            comments: vec![self.description.into()],
        };
        let mut document = Document { notes, ..Document::default() };
        Stream::new(self.cells.as_bytes(), 0, Allowance::default())
            .and_then(|mut stream| rle::read(&mut stream, &mut document))
            .expect("built-in patterns are well formed");
        document
    }

    /// The pattern that someone who typed `name` most likely meant, if any is close.
    pub(super) fn spelled_like(name: &str) -> Option<&'static Self> {
        /// The Jaro-Winkler similarity that a suggestion needs. With less, names that share only a
        /// few letters would match.
        const LEAST_SIMILARITY: f64 = 0.85;
        let name = normalised(&name.chars().take(64).collect::<String>());
        let scored =
            Self::ALL.iter().map(|built_in| (strsim::jaro_winkler(&name, built_in.name), built_in));
        let (similarity, nearest) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (similarity >= LEAST_SIMILARITY).then_some(nearest)
    }
}

fn normalised(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace([' ', '_'], "-")
}
