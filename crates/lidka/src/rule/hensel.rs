//! The conditions after a `B` or an `S`: neighbour counts, narrowed by Alan Hensel's letters.
//!
//! A letter names one arrangement of that many neighbours, up to rotation and reflection.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use super::{Neighbourhood, TruthTable};

/// The neighbours' bits in a [`TruthTable`] index, clockwise from north.
const RING: [usize; 8] = [N, NE, E, SE, S, SW, W, NW];
const NW: usize = 0b100_000_000;
const N: usize = 0b010_000_000;
const NE: usize = 0b001_000_000;
const W: usize = 0b000_100_000;
const E: usize = 0b000_001_000;
const SW: usize = 0b000_000_100;
const S: usize = 0b000_000_010;
const SE: usize = 0b000_000_001;

/// One member of each class of up to four neighbours. Five, six and seven neighbours take the
/// letter of the dead ones.
#[rustfmt::skip]
const CLASSES: [(char, usize); 31] = [
    ('c', NE), ('e', N),
    ('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW),
    ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', N | NE | NW),
    ('j', N | NE | W), ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW),
    ('r', N | NE | S), ('y', N | SE | SW),
    ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W),
    ('i', N | NE | SE | S), ('j', N | NE | S | W), ('k', N | NE | SE | W),
    ('n', N | NE | SE | NW), ('q', N | NE | E | SW), ('r', N | NE | E | S),
    ('t', N | NE | S | NW), ('w', N | NE | SW | W), ('y', N | NE | SE | SW),
    ('z', N | NE | S | SW),
];

/// Stands for the only arrangement of no neighbours, or of all eight.
const NO_LETTER: char = ' ';

/// The letter of each arrangement of neighbours.
static LETTERS: LazyLock<[char; TruthTable::SIZE]> = LazyLock::new(|| {
    let mut letters = [NO_LETTER; TruthTable::SIZE];
    for (letter, member) in CLASSES {
        for turn in [0, 2, 4, 6] {
            for direction in [1, 7] {
                let image: usize = (0..8)
                    .filter(|&place| member & RING[place] != 0)
                    .map(|place| RING[(place * direction + turn) % 8])
                    .sum();
                letters[image] = letter;
                if image.count_ones() < 4 {
                    letters[image ^ Neighbourhood::Moore.mask()] = letter;
                }
            }
        }
    }
    letters
});

fn letters_of(count: usize) -> BTreeSet<char> {
    match count.min(8 - count) {
        0 => [NO_LETTER].into(),
        fewer => CLASSES
            .iter()
            .filter(|(_, member)| member.count_ones() as usize == fewer)
            .map(|&(letter, _)| letter)
            .collect(),
    }
}

/// The arrangements on which a cell is born, or survives: the chosen letters of each count.
#[derive(Default)]
pub(super) struct Arrangements([BTreeSet<char>; 9]);

impl Arrangements {
    /// Parses lower-case text such as `2-i34q`.
    pub(super) fn parse(text: &str, neighbourhood: Neighbourhood) -> Result<Self, String> {
        let mut conditions = Self::default();
        let mut symbols = text.chars().peekable();
        while let Some(symbol) = symbols.next() {
            let Some(count) = symbol.to_digit(10) else {
                return Err(format!("{symbol:?} where a neighbour count should be"));
            };
            if count > neighbourhood.size() {
                return Err(format!(
                    "neighbour count {count} (the most is {})",
                    neighbourhood.size()
                ));
            }
            let all = letters_of(count as usize);
            let negated = symbols.next_if_eq(&'-').is_some();
            let mut listed = BTreeSet::new();
            while let Some(letter) = symbols.next_if(char::is_ascii_lowercase) {
                if neighbourhood != Neighbourhood::Moore {
                    return Err(format!("letter {letter} outside the Moore neighbourhood"));
                }
                if !all.contains(&letter) {
                    return Err(format!("letter {letter} after {count}"));
                }
                listed.insert(letter);
            }
            if negated && listed.is_empty() {
                return Err(format!("no letters after {count}-"));
            }
            let chosen = if negated || listed.is_empty() { &all - &listed } else { listed };
            conditions.0[count as usize].extend(chosen);
        }
        Ok(conditions)
    }

    /// The arrangements of the neighbours in some [`TruthTable`] indices.
    pub(super) fn of(indices: impl Iterator<Item = usize>) -> Self {
        let mut conditions = Self::default();
        for neighbours in indices.map(|index| index & !TruthTable::CENTRE) {
            conditions.0[neighbours.count_ones() as usize].insert(LETTERS[neighbours]);
        }
        conditions
    }

    /// Every arrangement but these.
    pub(super) fn others(self) -> Self {
        Self(std::array::from_fn(|count| &letters_of(count) - &self.0[count]))
    }

    /// Whether the conditions hold for the neighbours in a [`TruthTable`] index.
    pub(super) fn hold(&self, index: usize) -> bool {
        let neighbours = index & !TruthTable::CENTRE;
        self.0[neighbours.count_ones() as usize].contains(&LETTERS[neighbours])
    }
}

impl fmt::Display for Arrangements {
    /// Each count in the shorter of its plain and `-` spellings, plain on a tie.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (count, chosen) in self.0.iter().enumerate().filter(|(_, chosen)| !chosen.is_empty()) {
            let others = &letters_of(count) - chosen;
            if others.is_empty() {
                write!(formatter, "{count}")?;
            } else if others.len() + 1 < chosen.len() {
                write!(formatter, "{count}-{}", String::from_iter(others))?;
            } else {
                write!(formatter, "{count}{}", String::from_iter(chosen))?;
            }
        }
        Ok(())
    }
}
