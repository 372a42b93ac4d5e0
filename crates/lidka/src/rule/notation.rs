//! Rule strings for the nearest neighbours: B/S, MAP and Wolfram, with a number of states for
//! Generations or a suffix such as `History`.

use super::hensel::Arrangements;
use super::{
    Automaton, Family, Neighbourhood, TruthTable, history, investigator, larger_than_life, map,
};

/// The endings that add further states to a two-state rule.
pub(super) const SUFFIXES: [&str; 3] = ["History", "Super", "Investigator"];

/// Parses a rule, without its grid, in any notation. The error is the cause.
pub(super) fn parse(text: &str) -> Result<Automaton, String> {
    let text: String = text.split_whitespace().collect();
    if let Some(rule) = larger_than_life::parse(&text) {
        return rule;
    }
    match split_suffix(&text) {
        (base, "History") => suffixed(base, "History", Family::History, &history::COLOURS[..6]),
        (base, "Super") => suffixed(base, "Super", Family::Super, &history::COLOURS),
        (base, suffix @ "Investigator") => {
            let family = |table| Family::Tree(investigator::compile(table));
            suffixed(base, suffix, family, &investigator::COLOURS)
        }
        _ => wolfram_number(&text).map_or_else(|| plain(&text), wolfram),
    }
}

/// Whether text that does not parse was meant as a rule string rather than a rule file's name.
pub(super) fn resembles(text: &str) -> bool {
    let digit_at = |index| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    text.contains(['/', ','])
        || text.starts_with("MAP")
        || digit_at(0)
        || digit_at(1) && text.starts_with(['B', 'b', 'S', 's', 'W', 'w', 'g', 'r'])
}

/// The text before `History`, `Super` or `Investigator`, and that word or else `""`.
pub(super) fn split_suffix(text: &str) -> (&str, &'static str) {
    let split = |suffix: &'static str| {
        let (start, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some((start, suffix))
    };
    SUFFIXES.into_iter().find_map(split).unwrap_or((text, ""))
}

/// A truth table as it was written.
struct WrittenTable {
    table: TruthTable,
    /// The canonical spelling with two states.
    name: String,
    /// The number of states, with the canonical spelling that includes it.
    generations: Option<(u16, String)>,
}

impl WrittenTable {
    fn parse(text: &str, suffixed: bool) -> Result<Self, String> {
        match text.split_at_checked(3) {
            Some((start, rest)) if start.eq_ignore_ascii_case("MAP") => Self::map(rest, suffixed),
            _ if text.eq_ignore_ascii_case("Life") => Self::counts("b3/s23"),
            _ => Self::counts(&text.to_ascii_lowercase()),
        }
    }

    fn map(text: &str, suffixed: bool) -> Result<Self, String> {
        let (table, name, rest) = map::parse(text, suffixed)?;
        let states = rest.strip_prefix('/').map(parse_states).transpose()?;
        let generations = states.map(|states| (states, format!("{name}/{states}")));
        Ok(Self { table, name, generations })
    }

    fn counts(text: &str) -> Result<Self, String> {
        let (text, neighbourhood) = take_neighbourhood(text)?;
        let (text, states) = take_states(&text)?;
        let (birth, survival) = split_conditions(text)?;
        let birth = Arrangements::parse(birth, neighbourhood)?;
        let survival = Arrangements::parse(survival, neighbourhood)?;
        let table = TruthTable::over(neighbourhood, |index| {
            if index & TruthTable::CENTRE == 0 { birth.hold(index) } else { survival.hold(index) }
        });
        let suffix = neighbourhood.suffix();
        let generations = states
            .filter(|&states| states > 2)
            .map(|states| (states, format!("{survival}/{birth}/{states}{suffix}")));
        Ok(Self { table, name: format!("B{birth}/S{survival}{suffix}"), generations })
    }

    fn is_hexagonal(&self) -> bool {
        self.table.neighbourhood() == Neighbourhood::Hexagonal
    }
}

/// The table that a B/S, Generations or MAP rule string spells out.
pub(super) fn written_table(text: &str) -> Option<TruthTable> {
    WrittenTable::parse(text, false).ok().map(|written| written.table)
}

fn plain(text: &str) -> Result<Automaton, String> {
    let written = WrittenTable::parse(text, false)?;
    let (table, hexagonal) = (written.table, written.is_hexagonal());
    let (states, name) = written.generations.unwrap_or((2, written.name));
    let family = match states {
        2 => Family::TwoState(table.on_stored_cells()),
        _ if table.get(0) => return Err("B0 with more than two states".into()),
        _ => Family::Generations { table, states },
    };
    Ok(Automaton { blinks: table.blinks(), ..Automaton::new(name, family, hexagonal) })
}

/// A two-state rule with a suffix, whose states from 1 on have these colours.
fn suffixed(
    base: &str,
    suffix: &str,
    family: fn(TruthTable) -> Family,
    colours: &[[u8; 3]],
) -> Result<Automaton, String> {
    let written = WrittenTable::parse(base, true)?;
    if written.generations.is_some() {
        return Err(format!("{suffix} after a Generations rule"));
    }
    let [even, odd] = written.table.on_stored_cells();
    if even != odd {
        return Err(format!("{suffix} with a background that blinks (B0 without S8)"));
    }
    let base = if written.name == "B3/S23" { "Life" } else { &written.name };
    Ok(Automaton {
        blinks: written.table.blinks(),
        colours: [None].into_iter().chain(colours.iter().copied().map(Some)).collect(),
        ..Automaton::new(format!("{base}{suffix}"), family(even), written.is_hexagonal())
    })
}

fn wolfram_number(text: &str) -> Option<&str> {
    text.strip_prefix(['W', 'w']).filter(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Each row is born from the one above it, and nothing dies.
fn wolfram(number: &str) -> Result<Automaton, String> {
    let number = (number.parse::<u8>().ok().filter(|number| number % 2 == 0))
        .ok_or("a Wolfram number that is not even and from 0 to 254")?;
    let table = TruthTable::from_fn(|index| {
        index & TruthTable::CENTRE != 0 || number >> (index >> 6) & 1 == 1
    });
    Ok(Automaton::new(format!("W{number}"), Family::TwoState([table; 2]), false))
}

/// Removes the `h` or `v` that ends the rule, or ends its conditions before a number of states.
fn take_neighbourhood(text: &str) -> Result<(String, Neighbourhood), String> {
    let Some((before, after)) = text.split_once(['h', 'v']) else {
        return Ok((text.to_owned(), Neighbourhood::Moore));
    };
    let hexagonal = text[before.len()..].starts_with('h');
    let neighbourhood =
        if hexagonal { Neighbourhood::Hexagonal } else { Neighbourhood::VonNeumann };
    if !after.is_empty() && after.strip_prefix('/').is_none_or(|last| parse_states(last).is_err()) {
        return Err(format!("text after the neighbourhood's {}", neighbourhood.suffix()));
    }
    Ok((format!("{before}{after}"), neighbourhood))
}

/// Removes the number of states from `345/2/4`, `b2/s345/c4`, `b2s345/4` or lifelib's `g4b2s345`.
fn take_states(text: &str) -> Result<(&str, Option<u16>), String> {
    let (conditions, states) = if text.starts_with('g') {
        let (states, conditions) = text.split_at(text.find(['b', 's']).unwrap_or(text.len()));
        (conditions, states.trim_end_matches('/'))
    } else {
        match text.rsplit_once('/') {
            Some((conditions, states))
                if conditions.contains('/')
                    || conditions.contains('b') && conditions.contains('s') =>
            {
                (conditions, states)
            }
            _ => return Ok((text, None)),
        }
    };
    Ok((conditions, Some(parse_states(states)?)))
}

fn parse_states(text: &str) -> Result<u16, String> {
    let number = text.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(text);
    (number.parse().ok().filter(|states| (2..=256).contains(states)))
        .ok_or_else(|| "a number of states that is not from 2 to 256".into())
}

/// Splits the text into birth and survival conditions. Without letters, survival comes first.
fn split_conditions(text: &str) -> Result<(&str, &str), String> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) if text.contains(['/', 'b', 's']) => halves,
        None if text.starts_with('b') => text.split_at(text.find('s').unwrap_or(text.len())),
        None if text.starts_with('s') => text.split_at(text.find('b').unwrap_or(text.len())),
        _ => return Err("no B, S or / to tell birth from survival".into()),
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}
