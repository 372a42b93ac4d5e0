//! The cells that a LifeViewer script adds to RLE, as in `[[ RLE eater 2o$obo$2bo$2b2o! PASTE eater 9 4 ]]`.
//!
//! Only `PASTE` at generation 0 in the default mode gives a pattern. A script that makes cells in
//! any other way is refused, and commands that only change the view are left to
//! [`picture::script`](crate::picture::script).

use std::iter::Peekable;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::script_tokens::tokens;
use super::shared::boundary::is_new_start;
use super::shared::notes::without_label;
use super::shared::symbols::{split_at_end, stray_symbol};
use super::shared::{Dialect, Document, Placement, ReadError, RunParser, TextLine, TextLines};
use crate::pattern::Transform;
use crate::pattern::allowance::Allowance;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::sets::Operation;
use crate::text::quoted;

/// The words for [`Transform::ALL`].
const TRANSFORMS: [&str; 8] =
    ["IDENTITY", "RCW", "FLIP", "RCCW", "FLIPX", "FLIPY", "SWAPXY", "SWAPXYFLIP"];

/// Runs the script in a document's comments and in the lines `after` its cells.
pub(super) fn paste_cells(after: TextLines<'_>, document: &mut Document) -> Result<(), ReadError> {
    let Some((x, y)) = &document.rle_corner else { return Ok(()) };
    let mut comments = document.notes.comments.as_slice();
    // A program that saves a pattern states its position, and copies any script to the top.
    if matches!(document.placement, Placement::Stated) {
        if script_words(comments.iter().map(String::as_str)).any(|word| word == "PASTE") {
            let notice = "The cells were read as they were saved, without the LifeViewer PASTE commands in their comments.";
            document.notices.push(notice.into());
        }
        comments = &[];
    }
    let lines = comments.iter().map(String::as_str).chain(in_same_block(after));
    let mut script = Script {
        words: script_words(lines).peekable(),
        named: FxHashMap::default(),
        allowance: document.allowance,
    };
    let pasted = script.run()?.translated(x, y);
    if !pasted.is_empty() {
        document.tree = document.tree.combined(&pasted, Operation::UNION);
    }
    Ok(())
}

/// Keeps a script that follows the cells in a post, whose other text is dropped.
pub(super) fn keep_script(after: TextLines<'_>, document: &mut Document) -> Result<(), ReadError> {
    let mut is_open = false;
    for line in in_same_block(after) {
        let is_mark = |word: &&str| *word == "[[" || word.starts_with("]]");
        let last_mark = line.split_whitespace().rfind(is_mark);
        if is_open || line.split_whitespace().any(|word| word == "[[") {
            document.add_comment(if line.starts_with('#') { without_label(line) } else { line })?;
        }
        is_open = last_mark.map_or(is_open, |mark| mark == "[[");
    }
    Ok(())
}

fn in_same_block(after: TextLines<'_>) -> impl Iterator<Item = &str> {
    after
        .take_while(|line| !line.is_closing_tag() && !is_new_start(line.text))
        .map(|line| line.text)
}

/// The words of a script, but for those in quotation marks.
fn script_words<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    tokens(lines).filter_map(|token| token.word())
}

struct Script<'a, Words: Iterator<Item = &'a str>> {
    words: Peekable<Words>,
    named: FxHashMap<&'a str, Quadtree>,
    allowance: Allowance,
}

impl<'a, Words: Iterator<Item = &'a str>> Script<'a, Words> {
    fn run(&mut self) -> Result<Quadtree, ReadError> {
        let (mut pasted, mut is_at_start, mut mode) = (Quadtree::default(), true, "OR");
        while let Some(command) = self.words.next() {
            match command {
                "RLE" => {
                    let name = self.word();
                    let cells = self.cells()?;
                    self.named.insert(name, cells);
                }
                "PASTE" if !is_at_start => return Err(unsupported("PASTET to add cells later")),
                "PASTE" if !["OR", "7"].contains(&mode) => {
                    return Err(unsupported(&format!("PASTEMODE {}", quoted(mode))));
                }
                "PASTE" => pasted = pasted.combined(&self.cells()?, Operation::UNION),
                "PASTET" => is_at_start = self.word() == "0" && !self.has_delays(),
                "PASTEMODE" => mode = self.word(),
                "RANDOMIZE" | "RANDOMISE" | "XT" | "YT" => return Err(unsupported(command)),
                // The next word names a colour, and may be `PASTE`.
                "COLOR" | "COLOUR" => _ = self.word(),
                _ => {}
            }
        }
        Ok(pasted)
    }

    fn word(&mut self) -> &'a str {
        self.words.next().unwrap_or("")
    }

    /// Whether numbers or the names of recipes come next, rather than a command.
    fn has_delays(&mut self) -> bool {
        self.words.peek().is_some_and(|word| !word.bytes().all(|byte| byte.is_ascii_uppercase()))
    }

    /// A name or some RLE, then a position and a transform if there are any.
    fn cells(&mut self) -> Result<Quadtree, ReadError> {
        let first = self.word();
        let cells = self.named.get(first).cloned().map_or_else(|| self.runs(first), Ok)?;
        let mut number = || self.words.next_if(|word| word.parse::<i64>().is_ok())?.parse().ok();
        let (x, y): (i64, i64) = (number().unwrap_or(0), number().unwrap_or(0));
        let name = self.words.next_if(|word| TRANSFORMS.contains(word));
        let index = TRANSFORMS.iter().position(|&known| Some(known) == name);
        let transform = Transform::ALL[index.unwrap_or(0)];
        // LifeViewer mirrors about the middle of the cell at the origin, and we about its corner.
        let (_, mirror_x, mirror_y) = transform.steps();
        let (dx, dy) = (BigInt::from(x) + u8::from(mirror_x), BigInt::from(y) + u8::from(mirror_y));
        let cells = cells.transformed(transform).translated(&dx, &dy);
        self.allowance.spend(cells.memory_beyond(&Quadtree::default()) as u64)?;
        Ok(cells)
    }

    /// RLE that starts with `word`, and may be wrapped over several.
    fn runs(&mut self, mut word: &'a str) -> Result<Quadtree, ReadError> {
        let is_runs = |word: &&str| {
            stray_symbol(split_at_end(word).0).is_none() && word.contains(['b', 'o', '.', '$', '!'])
        };
        if !is_runs(&word) {
            return Err(unsupported(&format!("{} for cells", quoted(word))));
        }
        let mut cells = RunParser::new(Dialect::Rle, &Default::default(), self.allowance);
        loop {
            let (text, end) = split_at_end(word);
            let line = TextLine { number: 0, text, indent: 0 };
            cells
                .read(line, false, &mut Document::default())
                .map_err(|error| error.at_line(None))?;
            if end.is_some_and(|rest| !rest.is_empty()) {
                return Err(unsupported(&quoted(word)));
            }
            match self.words.next_if(|next| end.is_none() && is_runs(next)) {
                Some(next) => word = next,
                None => return cells.finish().map_err(|error| error.at_line(None)),
            }
        }
    }
}

fn unsupported(what: &str) -> ReadError {
    ReadError::invalid(format!(
        "the LifeViewer script uses {what}, which Lidka does not run; remove the script to load the other cells"
    ))
}
