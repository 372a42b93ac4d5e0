//! Reads what follows a command. A token is taken only if it is of the kind that was asked for, so
//! a value that is missing never costs the next command.

use std::iter::Peekable;
use std::ops::RangeInclusive;

use super::look::named_colour;
use crate::format::script_tokens::Token;
use crate::picture::Rgb;

/// Words in capitals that are never commands.
const VALUES: [&str; 16] = [
    "OFF",
    "FIXED",
    "INITIAL",
    "ALL",
    "EVERY",
    "IDENTITY",
    "FLIP",
    "FLIPX",
    "FLIPY",
    "SWAPXY",
    "SWAPXYFLIP",
    "RCW",
    "RCCW",
    "LEFT",
    "RIGHT",
    "CENTER",
];
const ZOOMS: RangeInclusive<f64> = 1.0 / 2048.0..=2048.0;

pub(super) struct Arguments<'a>(Peekable<Box<dyn Iterator<Item = Token<'a>> + 'a>>);

impl<'a> Arguments<'a> {
    /// `None` if there are no tokens.
    pub fn new(tokens: impl Iterator<Item = Token<'a>> + 'a) -> Option<Self> {
        let mut arguments = Self((Box::new(tokens) as Box<dyn Iterator<Item = _>>).peekable());
        arguments.0.peek()?;
        Some(arguments)
    }

    pub fn token(&mut self) -> Option<Token<'a>> {
        self.0.next()
    }

    pub fn word_as<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.0.peek()?.word()?)?;
        self.0.next();
        Some(value)
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.word_as(Some)
    }

    /// Takes a word if it comes next, and says whether it did.
    pub fn has(&mut self, word: &str) -> bool {
        self.word_as(|next| (next == word).then_some(())).is_some()
    }

    pub fn text(&mut self) -> Option<String> {
        match self.0.next_if(|token| token.word().is_none())? {
            Token::Text(text) => Some(text),
            Token::Word(_) => None,
        }
    }

    /// Passes over the words up to the next command.
    pub fn skip_values(&mut self) {
        while self.word_as(|word| (!is_command(word)).then_some(())).is_some() {}
    }

    /// The same, after some words of any kind.
    pub fn skip_words_and_values(&mut self, words: usize) {
        (0..words).for_each(|_| _ = self.word());
        self.skip_values();
    }

    /// A decimal or a fraction. One that is out of range is taken, and gives `None`.
    pub fn number(&mut self, range: RangeInclusive<f64>) -> Option<f64> {
        let fraction = |word: &str| match word.split_once('/') {
            Some((above, below)) => Some(decimal(above)? / decimal(below)?),
            None => decimal(word),
        };
        self.word_as(fraction).filter(|number| range.contains(number))
    }

    pub fn whole(&mut self, range: RangeInclusive<u32>) -> Option<u32> {
        Some(self.number(f64::from(*range.start())..=f64::from(*range.end()))? as u32)
    }

    pub fn generation(&mut self) -> Option<u64> {
        Some(self.number(0.0..=1e15)? as u64)
    }

    /// In cells.
    pub fn coordinate(&mut self) -> Option<f64> {
        self.number(-1e12..=1e12)
    }

    /// In cells a generation, across and down.
    pub fn velocity(&mut self) -> Option<[f64; 2]> {
        Some([self.number(-500.0..=500.0)?, self.number(-500.0..=500.0)?])
    }

    /// Pixels to a cell, which are written as cells to a pixel if they are negative.
    pub fn zoom(&mut self) -> Option<f64> {
        let number = self.number(-ZOOMS.end()..=*ZOOMS.end())?;
        Some(if number < 0.0 { -1.0 / number } else { number }).filter(|zoom| ZOOMS.contains(zoom))
    }

    /// A name, `#RRGGBB`, or three numbers.
    pub fn colour(&mut self) -> Option<Rgb> {
        let hexadecimal = |word: &str| {
            let digits = word.strip_prefix('#').filter(|digits| digits.len() == 6)?;
            let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            Some(rgb)
        };
        self.word_as(|word| named_colour(word).or_else(|| hexadecimal(word))).or_else(|| {
            let mut channel = || Some(self.whole(0..=255)? as u8);
            Some([channel()?, channel()?, channel()?])
        })
    }
}

fn is_command(word: &str) -> bool {
    // Only two commands have a digit, and RLE of many states is written in capitals and digits too.
    let is_in_capitals = word.bytes().all(|byte| byte.is_ascii_uppercase());
    (is_in_capitals || ["STATE1FIT", "RANDOMIZE2"].contains(&word)) && !VALUES.contains(&word)
}

/// The standard parser of floats takes `inf` and `NaN`, and its tables would add to a page's download.
fn decimal(word: &str) -> Option<f64> {
    let (whole, decimals) = word.split_once('.').unwrap_or((word, ""));
    let decimals = decimals.get(..decimals.len().min(12))?;
    let digits: i128 = format!("{whole}{decimals}").parse().ok()?;
    Some(digits as f64 / 10_f64.powi(decimals.len() as i32))
}
