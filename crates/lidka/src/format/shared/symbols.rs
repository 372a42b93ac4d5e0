//! What a line of RLE or a row of a picture looks like, and what only resembles one.

use super::lines::is_blank;
use crate::pattern::block::Block;

/// The symbols for a live cell in a picture.
pub const ALIVE: [char; 5] = ['O', '*', 'o', 'X', 'x'];

/// Whether a line is a row of a picture.
pub fn is_row(text: &str) -> bool {
    let is_cell = |symbol: u8| (symbol == b'.') | is_alive(symbol.into());
    let are_cells =
        |symbols: &[u8]| symbols.iter().fold(true, |all, &symbol| all & is_cell(symbol));
    !text.is_empty() && text.as_bytes().chunks(Block::SIDE).all(are_cells)
}

/// Whether a symbol is a live cell. It has no branches, since the processor cannot predict the
/// cells.
pub fn is_alive(symbol: char) -> bool {
    ALIVE.iter().fold(false, |any, &alive| any | (symbol == alive))
}

/// Whether a line that is not a row looks like a damaged one: over half of its characters are
/// cells. Word processors turn `...` into `…`, so that counts as a cell.
pub fn is_damaged_row(text: &str) -> bool {
    let fitting =
        text.matches(|symbol| matches!(symbol, '.' | '…') || ALIVE.contains(&symbol)).count();
    // Digits may be the counts of dblife.
    let may_have_counts = text.contains('O') && text.contains('.');
    let is_count = |symbol: char| may_have_counts && symbol.is_ascii_digit();
    2 * fitting > text.chars().filter(|&symbol| !is_blank(symbol) && !is_count(symbol)).count()
}

/// Whether a line is a row of dblife, such as `4O17.4O`, with at least one count.
pub fn is_counted_row(text: &str) -> bool {
    let is_run = |run: &str| {
        let count = run.strip_suffix(['.', 'O']).filter(|count| !count.starts_with('0'));
        count.is_some_and(|count| count.bytes().all(|digit| digit.is_ascii_digit()))
    };
    text.bytes().fold(false, |any, symbol| any | symbol.is_ascii_digit())
        && text.contains('O')
        && text.split_inclusive(['.', 'O']).all(is_run)
}

/// Whether a line is a row of a picture, with or without counts.
pub fn is_any_row(text: &str) -> bool {
    is_row(text) || is_counted_row(text)
}

/// Whether a line can only be a row of a picture, because it has both dead and live cells. One that
/// follows some prose shows that the prose interrupted the picture.
pub fn is_surely_row(text: &str) -> bool {
    is_any_row(text) && text.contains('.') && text.contains(ALIVE)
}

/// Whether a text has only digits, `b`, `o` and `$`. It never stops early, so that it vectorises.
pub fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, symbol| {
        is_plain
            & (symbol.is_ascii_digit() | (symbol == b'b') | (symbol == b'o') | (symbol == b'$'))
    })
}

/// A line up to its `!`, and what follows that if there is one.
pub fn split_at_end(text: &str) -> (&str, Option<&str>) {
    memchr::memchr(b'!', text.as_bytes())
        .map_or((text, None), |end| (&text[..end], Some(&text[end + 1..])))
}

/// The first character that has no place among RLE's cells.
pub fn stray_symbol(data: &str) -> Option<char> {
    // The usual line is passed in a loop that never stops early, so that it vectorises.
    let (are_symbols, has_counts) = data.bytes().fold((true, false), |(all, any), byte| {
        (all & is_symbol(byte), any | byte.is_ascii_digit() | (byte == b'$'))
    });
    if are_symbols && has_counts {
        return None;
    }
    let stray = |&symbol: &char| !u8::try_from(symbol).is_ok_and(is_symbol) && !is_blank(symbol);
    data.chars().find(stray).or_else(|| {
        // Words such as "you too" are made of symbols, but have no counts.
        let is_lone =
            |pair: &&[u8]| matches!(pair, [b'p'..=b'w', next] if !next.is_ascii_uppercase());
        let lone = data.as_bytes().windows(2).find(is_lone);
        lone.filter(|_| !has_counts).map(|pair| pair[0].into())
    })
}

fn is_symbol(byte: u8) -> bool {
    let is_within = |first: u8, last: u8| byte.wrapping_sub(first) <= last - first;
    let is_state = is_within(b'A', b'X') | is_within(b'o', b'z') | (byte == b'b') | (byte == b'.');
    is_state | byte.is_ascii_digit() | (byte == b'$')
}

/// Whether a line with a stray character is something else altogether, rather than damaged cells.
pub fn is_prose(text: &str) -> bool {
    let is_run = |pair: &[u8]| matches!(pair, [b'0'..=b'9', b'b' | b'o' | b'.' | b'A'..=b'X']);
    let first_word = text.split(is_blank).next().unwrap_or(text);
    let strays =
        text.chars().filter(|symbol| !matches!(symbol, '0'..='9' | 'b' | 'o' | 'A'..='X' | '.'));
    !first_word.as_bytes().windows(2).any(is_run)
        && (strays.count() > 1 || !text.contains(['b', 'o']))
}

/// Whether a line that is not valid RLE looks like damaged RLE: it has cells and a count or a `$`,
/// and at least three quarters of it is RLE's symbols.
pub fn is_damaged_rle(text: &str) -> bool {
    let has_states = text.contains('$') && text.contains('.');
    let is_state = |symbol| has_states && matches!(symbol, 'A'..='X' | '.');
    let fitting = text
        .matches(|symbol| matches!(symbol, '0'..='9' | 'b' | 'o' | '$') || is_state(symbol))
        .count();
    (has_states || text.contains(['b', 'o']))
        && text.contains(|symbol: char| symbol == '$' || symbol.is_ascii_digit())
        && 4 * fitting >= 3 * text.len()
}

/// Whether a line can only be RLE, because it has a `$` or ends in cells and a `!`. One that
/// follows some prose shows that the prose interrupted the cells.
pub fn is_surely_data(text: &str) -> bool {
    let (data, comment) = split_at_end(text);
    stray_symbol(data).is_none()
        && (data.contains('$') || (comment.is_some() && !data.is_empty() && is_plain(data)))
}

/// Whether a word on the header's line is the first of the cells, not a part of the rule.
pub fn starts_data(word: &str, is_rule_complete: bool) -> bool {
    let is_runs =
        (is_plain(word) && (word.contains('o') || word.ends_with('b'))) || word.contains('.');
    word.contains(['$', '!']) || (is_rule_complete && is_runs && stray_symbol(word).is_none())
}
