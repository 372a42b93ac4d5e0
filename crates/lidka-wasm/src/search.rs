//! The editor's searches, as plain values that can pass to another worker.
//!
//! The game asks for them and takes their findings in either module. Only the full one runs them.

use lidka::{BigInt, Format, Rect};
use lidka_editor as editor;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::game::Game;

/// Something that a game wants looked for, by `runSearch`.
#[derive(Debug, Serialize, Tsify)]
#[cfg_attr(feature = "full", derive(Deserialize))]
pub struct Search {
    /// As a macrocell file.
    board: String,
    target: Target,
    region: Option<DecimalRect>,
}

/// What a search looks for: the object at a cell, all of them, or the copies of a macrocell file.
#[derive(Debug, Serialize, Tsify)]
#[cfg_attr(feature = "full", derive(Deserialize))]
#[serde(rename_all = "camelCase")]
pub enum Target {
    ObjectAt(DecimalRect),
    Objects,
    CopiesOf(String),
}

/// Left, top, width and height, in cells and in decimal.
#[derive(Debug, Deserialize, Serialize, Tsify)]
pub struct DecimalRect(String, String, String, String);

/// What a search found, for `Game.acceptFindings`.
#[derive(Debug, Deserialize, Serialize, Tsify)]
pub struct Findings {
    summary: String,
    /// The box, label and colour of each thing, unless there are too many.
    outlines: Option<Vec<(DecimalRect, String, [u8; 3])>>,
}

impl From<&Rect> for DecimalRect {
    fn from(Rect { x, y, width, height }: &Rect) -> Self {
        Self(x.to_string(), y.to_string(), width.to_string(), height.to_string())
    }
}

impl DecimalRect {
    fn parse(&self) -> Result<Rect> {
        let (x, y): (BigInt, BigInt) = (self.0.parse()?, self.1.parse()?);
        Ok(Rect { x, y, width: self.2.parse()?, height: self.3.parse()? })
    }
}

#[wasm_bindgen]
impl Game {
    /// A number for the search that the game is waiting for. When it changes, stop the last one.
    #[wasm_bindgen(getter = searchId)]
    pub fn search_id(&mut self) -> Option<u32> {
        let (id, known) = &mut self.search;
        let wanted = self.editor.search();
        if wanted != *known {
            (*id, *known) = (*id + 1, wanted);
        }
        known.is_some().then_some(*id)
    }

    /// The search of that number, unless it is no longer wanted.
    pub fn search(&mut self, id: u32) -> Result<Option<Ts<Search>>> {
        let Some(search) = self.wanted_search(id) else { return Ok(None) };
        let target = match &search.target {
            editor::Target::ObjectAt(cell) => Target::ObjectAt((&cell.rect()).into()),
            editor::Target::Objects => Target::Objects,
            editor::Target::CopiesOf(cells) => Target::CopiesOf(Format::Macrocell.text(cells)?),
        };
        let board = Format::Macrocell.text(&search.cells())?;
        Ok(Some(
            Search { board, target, region: search.region.as_ref().map(Into::into) }.into_ts()?,
        ))
    }

    /// Takes in what a search found, and returns anything to tell the user.
    #[wasm_bindgen(js_name = acceptFindings)]
    pub fn accept_findings(&mut self, id: u32, findings: Ts<Findings>) -> Result<Option<String>> {
        let Some(search) = self.wanted_search(id) else { return Ok(None) };
        let Findings { summary, outlines } = findings.to_rust()?;
        let outline = |(bounds, label, colour): (DecimalRect, _, _)| {
            Ok(editor::Outline { bounds: bounds.parse()?, label, colour })
        };
        let outlines = outlines.map(|all| all.into_iter().map(outline).collect::<Result<_>>());
        let findings = editor::Findings { summary, outlines: outlines.transpose()? };
        Ok(self.editor.accept_findings(search, findings))
    }

    /// Gives up a search, because it failed or the user will not wait for it.
    #[wasm_bindgen(js_name = stopSearch)]
    pub fn stop_search(&mut self, id: u32) {
        if self.search_id() == Some(id) {
            self.editor.stop_searching();
        }
    }

    fn wanted_search(&mut self, id: u32) -> Option<editor::Search> {
        self.search_id().filter(|&wanted| wanted == id).and(self.search.1.clone())
    }
}

/// Runs a game's search. It cannot be interrupted, so give it a worker that can be ended.
#[cfg(feature = "full")]
#[wasm_bindgen(js_name = runSearch)]
pub fn run_search(search: Ts<Search>) -> Result<Ts<Findings>> {
    let read = |text: &str| lidka::ReadOptions::default().read(text.as_bytes());
    let Search { board, target, region } = search.to_rust()?;
    let target = match target {
        Target::ObjectAt(cell) => {
            editor::Target::ObjectAt(cell.parse().map(|Rect { x, y, .. }| (x, y))?.into())
        }
        Target::Objects => editor::Target::Objects,
        Target::CopiesOf(cells) => editor::Target::CopiesOf(read(&cells)?.pattern),
    };
    let region = region.as_ref().map(DecimalRect::parse).transpose()?;
    let search = editor::Search { pattern: read(&board)?.pattern, target, region };
    let editor::Findings { summary, outlines } = search.run(&Default::default())?;
    let plain = |editor::Outline { bounds, label, colour }| ((&bounds).into(), label, colour);
    let outlines = outlines.map(|all| all.into_iter().map(plain).collect());
    Ok(Findings { summary, outlines }.into_ts()?)
}
