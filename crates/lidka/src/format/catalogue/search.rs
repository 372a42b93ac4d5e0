//! Finds patterns from what people type.

use super::entry::Entry;

/// No name is longer, and comparing spellings takes quadratic time.
const LONGEST_KEY: usize = 100;
/// One typo is forgiven for every five letters typed.
const LETTERS_PER_TYPO: usize = 5;

/// The part of a name that tells it from others: its letters in lower case, its digits, and the
/// point in a number such as 12.65.
pub(super) fn key(name: &str) -> impl Iterator<Item = char> {
    let is_digit_at = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let counts = move |&(at, symbol): &(usize, char)| match symbol {
        '.' => is_digit_at(at.wrapping_sub(1)) && is_digit_at(at + 1),
        _ => symbol.is_alphanumeric(),
    };
    name.char_indices().filter(counts).flat_map(|(_, symbol)| symbol.to_lowercase())
}

fn short_key(name: &str) -> String {
    key(name).take(LONGEST_KEY).collect()
}

/// The edits that turn what was typed into a key, if they are few enough to be typos.
fn typos(typed: &str, key: &str) -> Option<usize> {
    let most = typed.len() / LETTERS_PER_TYPO;
    let is_near = typed.len().abs_diff(key.len()) <= most;
    is_near.then(|| strsim::osa_distance(typed, key)).filter(|&typos| typos <= most)
}

/// The name that is spelled most like `typed`, if any is close.
pub(super) fn suggestion<'a>(names: impl Iterator<Item = &'a str>, typed: &str) -> Option<&'a str> {
    let typed = short_key(typed);
    let scored = names.filter_map(|name| Some((typos(&typed, &short_key(name))?, name)));
    scored.min_by_key(|&(typos, _)| typos).map(|(_, name)| name)
}

/// How well a word suits an entry, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    /// It is the whole of a name.
    Name,
    /// It is a word of a name or of the discoverer, or a fact such as the kind.
    Word,
    /// It is part of one.
    Part,
    /// It is nearly one.
    Typo,
}

/// The keys that an entry can be found by.
struct Keys {
    names: Vec<String>,
    words: Vec<String>,
    /// What must be typed in full, since `p3` is no part of `p30`.
    whole_words: Vec<String>,
}

impl Keys {
    fn of(entry: &Entry) -> Self {
        let phrases = entry.names().chain(entry.kind()).chain(entry.discoverer());
        let words = phrases.flat_map(|phrase| phrase.split([' ', '-']).chain([phrase]));
        let whole_words = [
            entry.period().map(|period| format!("p{period}")),
            entry.year().map(|year| year.to_string()),
            entry.apgcode().map(short_key),
            Some(short_key(entry.rule())),
        ];
        Self {
            names: entry.names().map(short_key).collect(),
            words: words.map(short_key).collect(),
            whole_words: whole_words.into_iter().flatten().collect(),
        }
    }

    fn matches(&self, word: &str) -> Option<Match> {
        let singular = word.strip_suffix('s').unwrap_or(word);
        let is_word = |own: &String| own == word || own == singular;
        let holds = |own: &String| {
            let mut places = own.match_indices(word).map(|(at, _)| &own[at + word.len()..]);
            let is_digit = |symbol: char| symbol.is_ascii_digit();
            places.any(|rest| !(word.ends_with(is_digit) && rest.starts_with(is_digit)))
        };
        if self.words.iter().chain(&self.whole_words).any(is_word) {
            Some(Match::Word)
        } else if self.words.iter().any(holds) {
            Some(Match::Part)
        } else {
            self.words.iter().any(|own| typos(word, own).is_some()).then_some(Match::Typo)
        }
    }
}

/// The entries that match every word, best first, and among equals those with the shortest names.
pub(super) fn ranked<'a>(entries: Vec<Entry<'a>>, query: &str) -> Vec<Entry<'a>> {
    let whole = short_key(query);
    let words = query.split_whitespace().map(short_key).filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    if words.is_empty() {
        return entries;
    }
    let rank = |entry: Entry<'a>| {
        let keys = Keys::of(&entry);
        let worst = match keys.names.contains(&whole) {
            true => Match::Name,
            false => (words.iter())
                .try_fold(Match::Word, |worst, word| Some(worst.max(keys.matches(word)?)))?,
        };
        let is_in_name = |word: &&String| {
            keys.names.iter().any(|name| name.contains(*word) || typos(word, name).is_some())
        };
        let elsewhere = words.len() - words.iter().filter(is_in_name).count();
        Some(((worst, elsewhere, entry.name().len()), entry))
    };
    let mut found: Vec<_> = entries.into_iter().filter_map(rank).collect();
    if found.iter().any(|&((worst, ..), _)| worst != Match::Typo) {
        found.retain(|&((worst, ..), _)| worst != Match::Typo);
    }
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, entry)| entry).collect()
}
