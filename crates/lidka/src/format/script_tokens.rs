//! The words and strings of a LifeViewer script, which lies between `[[` and `]]` among other text.

use std::iter::{self, Peekable};

use super::shared::lines::CLOSING_TAGS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    Word(&'a str),
    /// What stands between quotation marks, with one space between its words. Escapes are as typed.
    Text(String),
}

impl<'a> Token<'a> {
    pub(crate) fn word(&self) -> Option<&'a str> {
        match *self {
            Self::Word(word) => Some(word),
            Self::Text(_) => None,
        }
    }
}

/// The tokens of every script in some lines. A script or a string may go on over several.
pub(crate) fn tokens<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Token<'a>> {
    // A comment keeps the tag that closes its block of code.
    let ends_post = |rest: &str| CLOSING_TAGS.iter().any(|tag| rest.starts_with(tag));
    let mut words = (lines.skip_while(|line| !line.contains("[[")))
        .flat_map(str::split_whitespace)
        .take_while(move |word| !word.strip_prefix("]]").is_some_and(ends_post))
        .filter(|word| !matches!(*word, "#C" | "#c"))
        .peekable();
    let mut is_in_script = false;
    iter::from_fn(move || {
        loop {
            match words.next()? {
                "[[" => is_in_script = true,
                word if word.starts_with("]]") => is_in_script = false,
                _ if !is_in_script => {}
                word if word.starts_with('"') => return Some(string(&word[1..], &mut words)),
                word => return Some(Token::Word(word)),
            }
        }
    })
}

/// A string that is never closed ends with its script.
fn string<'a>(first: &str, words: &mut Peekable<impl Iterator<Item = &'a str>>) -> Token<'a> {
    let mut text = first.to_owned();
    while !text.ends_with('"') || text.ends_with("\\\"") {
        let Some(word) = words.next_if(|word| !word.starts_with("]]")) else {
            return Token::Text(text);
        };
        text.extend([" ", word]);
    }
    text.pop();
    Token::Text(text)
}
