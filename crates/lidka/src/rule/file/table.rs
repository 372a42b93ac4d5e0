//! The `@TABLE` section: transitions with variables and symmetries, of which the first to match wins.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, StateSet, TooLarge};
use super::{FileError, RuleLine, parse_state_count};
use crate::rule::RuleTree;
use crate::text::quoted;

/// The most transitions that a table may stand for once its bound variables are given values.
const MAX_EXPANDED_TRANSITIONS: u64 = 1 << 22;

/// Compiles a table, and tells whether it is hexagonal.
pub(super) fn compile(lines: &[RuleLine]) -> Result<(RuleTree, bool), FileError> {
    let (descriptors, body): (Vec<RuleLine>, Vec<RuleLine>) =
        lines.iter().partition(|line| is_descriptor(line.text));
    let header = TableHeader::parse(&descriptors)?;
    let mut variables = Variables { states: header.states, by_name: FxHashMap::default() };
    let mut diagram = Diagram::new(header.states, header.neighbourhood.places);
    let mut expanded = 0_u64;
    for line in body {
        let words: Vec<&str> = line
            .text
            .split([' ', '\t', ',', '=', '{', '}'])
            .filter(|word| !word.is_empty())
            .collect();
        if words.first().is_some_and(|word| word.eq_ignore_ascii_case("var")) {
            variables.define(&words[1..]).map_err(|cause| line.error(cause))?;
            continue;
        }
        let transition = Transition::parse(line.text, words, &header, &variables)
            .map_err(|cause| line.error(cause))?;
        expanded = expanded.saturating_add(transition.assignments());
        if expanded > MAX_EXPANDED_TRANSITIONS {
            return Err(line.error(format!(
                "bound variables expand the table past the limit of {MAX_EXPANDED_TRANSITIONS} transitions"
            )));
        }
        transition.add_to(&mut diagram, &header.symmetry)?;
    }
    Ok((diagram.finish()?, header.neighbourhood.name == "hexagonal"))
}

/// Whether a line starts with one word and a colon. A remark after a transition may hold a colon too.
fn is_descriptor(text: &str) -> bool {
    text.split_once(':').is_some_and(|(key, _)| !key.trim_end().contains([' ', '\t', ',']))
}

/// A neighbourhood that a table can have.
struct TableNeighbourhood {
    name: &'static str,
    /// The centre and then the ring of neighbours, each as its place in rows from NW.
    places: &'static [u8],
    /// Besides `none` and `permute`: a name, the number of rotations, and whether it has mirrors.
    symmetries: &'static [(&'static str, usize, bool)],
}

#[rustfmt::skip]
const NEIGHBOURHOODS: [TableNeighbourhood; 4] = [
    TableNeighbourhood {
        name: "vonNeumann",
        places: &[4, 1, 5, 7, 3],
        symmetries: &[("reflect_horizontal", 1, true), ("rotate4", 4, false), ("rotate4reflect", 4, true)],
    },
    TableNeighbourhood {
        name: "Moore",
        places: &[4, 1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &[
            ("reflect_horizontal", 1, true), ("rotate4", 4, false), ("rotate4reflect", 4, true),
            ("rotate8", 8, false), ("rotate8reflect", 8, true),
        ],
    },
    TableNeighbourhood {
        name: "hexagonal",
        places: &[4, 1, 5, 8, 7, 3, 0],
        symmetries: &[
            ("rotate2", 2, false), ("rotate3", 3, false), ("rotate6", 6, false), ("rotate6reflect", 6, true),
        ],
    },
    // Swapping a ring of two is half a turn.
    TableNeighbourhood { name: "oneDimensional", places: &[4, 3, 5], symmetries: &[("reflect", 2, false)] },
];

enum RingSymmetry {
    /// The orders in which the ring of neighbours may be read.
    Orders(Vec<Vec<usize>>),
    Permute,
}

impl RingSymmetry {
    fn parse(name: &str, neighbourhood: &TableNeighbourhood) -> Option<Self> {
        let (_, rotations, mirrors) = match name {
            "permute" => return Some(Self::Permute),
            "none" => (name, 1, false),
            _ => *neighbourhood.symmetries.iter().find(|(known, ..)| *known == name)?,
        };
        let ring = neighbourhood.places.len() - 1;
        let directions = if mirrors { vec![1, ring - 1] } else { vec![1] };
        let orders = directions.into_iter().flat_map(|direction| {
            let order =
                move |turn| (0..ring).map(|place| (place * direction + turn) % ring).collect();
            (0..ring).step_by(ring / rotations).map(order)
        });
        Some(Self::Orders(orders.collect()))
    }
}

struct TableHeader {
    states: u16,
    neighbourhood: &'static TableNeighbourhood,
    symmetry: RingSymmetry,
}

impl TableHeader {
    fn parse(descriptors: &[RuleLine]) -> Result<Self, FileError> {
        let mut values = FxHashMap::default();
        for line in descriptors {
            let (key, value) = line.text.split_once(':').unwrap_or_default();
            let key = key.trim().to_ascii_lowercase();
            if !["n_states", "neighborhood", "symmetries"].contains(&key.as_str()) {
                return Err(line.error(format!("unknown descriptor {}", quoted(&key))));
            }
            let value = value.split_whitespace().next().unwrap_or("").trim_end_matches(',');
            values.insert(key, (line, value));
        }
        let value =
            |key: &str| values.get(key).copied().ok_or(format!("the table has no {key} line"));

        let (line, states) = value("n_states")?;
        let states = parse_state_count(line, states)?;
        let (line, name) = value("neighborhood")?;
        let neighbourhood =
            NEIGHBOURHOODS.iter().find(|known| known.name == name).ok_or_else(|| {
                let known = NEIGHBOURHOODS.map(|known| known.name).join(", ");
                line.error(format!("unknown neighborhood {} (there are {known})", quoted(name)))
            })?;
        let (line, name) = value("symmetries")?;
        let symmetry = RingSymmetry::parse(name, neighbourhood).ok_or_else(|| {
            line.error(format!(
                "the {} neighborhood has no symmetry {}",
                neighbourhood.name,
                quoted(name)
            ))
        })?;
        Ok(Self { states, neighbourhood, symmetry })
    }
}

/// The variables defined so far, each with its states in the order listed.
struct Variables<'a> {
    states: u16,
    by_name: FxHashMap<&'a str, Rc<[u8]>>,
}

impl<'a> Variables<'a> {
    fn define(&mut self, words: &[&'a str]) -> Result<(), String> {
        let [name, members @ ..] = words else { return Err("a variable has no name".into()) };
        if members.is_empty() {
            return Err(format!("variable {} has no states", quoted(name)));
        }
        let (mut states, mut seen) = (Vec::new(), StateSet::default());
        for member in members {
            states.extend(self.states_of(member)?.iter().filter(|&&state| seen.insert(state)));
        }
        self.by_name.insert(name, states.into());
        Ok(())
    }

    fn states_of(&self, word: &str) -> Result<Rc<[u8]>, String> {
        match (self.by_name.get(word), word.parse::<u64>()) {
            (Some(states), _) => Ok(Rc::clone(states)),
            (None, Ok(state)) if state < self.states.into() => Ok([state as u8].into()),
            (None, Ok(state)) => Err(format!("state {state} is out of range")),
            (None, Err(_)) => Err(format!("{} is not a state or a variable", quoted(word))),
        }
    }
}

struct Transition {
    /// The states allowed at the centre, at each neighbour, and last as the output.
    entries: Vec<StateSet>,
    /// The values of each bound variable and the entries where it stands, in ASCII order of name.
    bound: Vec<(Rc<[u8]>, Vec<usize>)>,
}

impl Transition {
    fn parse<'a>(
        text: &'a str,
        mut words: Vec<&'a str>,
        header: &TableHeader,
        variables: &Variables,
    ) -> Result<Self, String> {
        if text.contains(['{', '}']) {
            return Err("a set in a transition must first be named in a var line".into());
        }
        if header.states <= 10 && text.bytes().all(|byte| byte.is_ascii_digit()) {
            words = (0..text.len()).map(|index| &text[index..=index]).collect();
        }
        let output = header.neighbourhood.places.len();
        let Some(words) = words.get(..=output) else {
            return Err(format!("a transition has {} entries of {}", words.len(), output + 1));
        };

        let mut entries = Vec::new();
        let mut uses = BTreeMap::new();
        for (index, &word) in words.iter().enumerate() {
            let states = variables.states_of(word)?;
            entries.push(states.iter().copied().collect());
            if states.len() > 1 {
                uses.entry(word).or_insert((states, Vec::new())).1.push(index);
            }
        }
        if uses.get(words[output]).is_some_and(|(_, places)| places.len() == 1) {
            return Err(format!("the output {} is not among the inputs", quoted(words[output])));
        }
        Ok(Self {
            entries,
            bound: uses.into_values().filter(|(_, places)| places.len() > 1).collect(),
        })
    }

    /// The number of ways to give values to the bound variables.
    fn assignments(&self) -> u64 {
        self.bound.iter().map(|(values, _)| values.len() as u64).product()
    }

    fn add_to(mut self, diagram: &mut Diagram, symmetry: &RingSymmetry) -> Result<(), TooLarge> {
        for assignment in 0..self.assignments() as usize {
            let mut digits = assignment;
            for (values, places) in &self.bound {
                for &place in places {
                    self.entries[place] = StateSet::only(values[digits % values.len()]);
                }
                digits /= values.len();
            }
            let [centre, ring @ .., output] = &self.entries[..] else {
                unreachable!("a transition has a centre and an output")
            };
            let output = output.first();
            match symmetry {
                RingSymmetry::Permute => diagram.add_in_any_order(centre, ring, output)?,
                RingSymmetry::Orders(orders) => {
                    for order in orders {
                        diagram.add(centre, order.iter().map(|&place| &ring[place]), output)?;
                    }
                }
            }
        }
        Ok(())
    }
}
