//! Apgcodes, the names that Catagolue gives objects: `xs4_33` is the block and `xq4_153` the glider.
//!
//! After the prefix come strips five rows high, separated by `z`. Each symbol is a column in base
//! 32 with its lowest bit on top, or `w`, `x` or `y` for a run of empty columns.
//!
//! Where cells die slowly, as in Generations, further layers follow, each after a `_`. The first
//! holds the dying cells. The rest are the bits, lowest first, of how many states each has to go.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use super::shared::notes::Labels;
use super::shared::{Document, ReadError, Stream, TextLine};
use crate::pattern::Transform;
use crate::pattern::block::set_bits;
use crate::pattern::builder::Builder;
use crate::pattern::quadtree::Quadtree;
use crate::rule::Rule;

const STRIP_HEIGHT: usize = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The empty columns that `y0` stands for; each further digit adds one.
const SHORTEST_Y_GAP: usize = 4;
/// One layer of live cells, one of dying cells, and eight bits for the states still to go.
const MOST_LAYERS: usize = 10;
/// The memory that a dying cell takes until its rule is known.
const BYTES_PER_DYING_CELL: u64 = 64;

/// A set of layers, a bit for each.
pub(crate) type Layers = u16;

/// The layers that hold a cell, in a rule of so many states.
pub(crate) fn layers_of(state: u8, states: u16) -> Layers {
    if state < 2 { state.into() } else { 0b10 | (states - 1 - u16::from(state)) << 2 }
}

/// Whether a word has the shape of an apgcode, with cells or without.
pub(super) fn is_code(text: &str) -> bool {
    let Some((prefix, rest)) = text.split_once('_') else { return false };
    let is_numbered = |number: &str| number.bytes().all(|digit| digit.is_ascii_digit());
    let has_prefix = match prefix.split_at_checked(2) {
        Some(("xs" | "xp" | "xq" | "yl", number)) => !number.is_empty() && is_numbered(number),
        Some(("zz" | "ov", "")) => true,
        _ => false,
    };
    has_prefix && rest.bytes().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == b'_')
}

pub(super) fn read(stream: &mut Stream<'_>, document: &mut Document) -> Result<(), ReadError> {
    let (mut builder, allowance) = (Builder::default(), stream.allowance);
    stream.for_each_line(|line, _| {
        if line.is_comment() {
            Labels::LETTERS.read(line.text, document)?;
        }
        let Some((prefix, body)) = line.text.split_once('_').filter(|_| is_code(line.text)) else {
            return Ok(Continue(()));
        };
        if !prefix.starts_with('x') {
            return Err(
                line.quoted_error("this apgcode names a class of patterns and holds no cells")
            );
        }
        let mut population = 0_u64;
        for (layer, symbols) in body.split('_').enumerate() {
            if symbols.is_empty() || layer == MOST_LAYERS {
                return Err(malformed(line));
            }
            decode(symbols, line, |x, y| {
                if layer == 0 {
                    population += 1;
                    builder.set(x, y, 1);
                    return Ok(builder.check(allowance)?);
                }
                *document.dying_cells.entry((x, y)).or_default() |= 1 << layer;
                Ok(document.allowance.spend(BYTES_PER_DYING_CELL)?)
            })?;
        }
        if prefix.strip_prefix("xs").is_some_and(|stated| stated.parse() != Ok(population)) {
            return Err(line.quoted_error(&format!(
                "this apgcode's prefix does not match its {population} cells"
            )));
        } else if population == 0 && prefix != "xs0" {
            return Err(malformed(line));
        }
        document.notes.name.get_or_insert_with(|| line.text.to_owned());
        Ok(Break(()))
    })?;
    document.tree = builder.finish_within(allowance)?;
    Ok(())
}

fn malformed(line: TextLine<'_>) -> ReadError {
    line.quoted_error("malformed apgcode")
}

/// Gives `set` the position of each cell in one layer.
fn decode(
    symbols: &str,
    line: TextLine<'_>,
    mut set: impl FnMut(i64, i64) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let digit = |symbol: Option<u8>| {
        DIGITS.iter().position(|&digit| Some(digit) == symbol).ok_or_else(|| malformed(line))
    };
    let (mut symbols, mut x, mut top) = (symbols.bytes(), 0, 0);
    while let Some(symbol) = symbols.next() {
        match symbol {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => x += SHORTEST_Y_GAP + digit(symbols.next())?,
            b'z' => (x, top) = (0, top + STRIP_HEIGHT),
            _ => {
                set_bits(digit(Some(symbol))? as u64)
                    .try_for_each(|row| set(x as i64, (top + row) as i64))?;
                x += 1;
            }
        }
    }
    Ok(())
}

/// An apgcode's live cells with its dying ones, whose states depend on how many the rule has.
pub(super) fn with_dying_cells(
    live: &Quadtree,
    dying: &BTreeMap<(i64, i64), Layers>,
    rule: &Rule,
) -> Result<Quadtree, ReadError> {
    let cell = |(&(x, y), &layers): (&(i64, i64), &Layers)| {
        let state = (rule.states() - 1).checked_sub(layers >> 2).filter(|&state| state >= 2);
        match state.filter(|_| rule.has_dying_states()) {
            _ if layers & 0b10 == 0 => Err(ReadError::invalid("malformed apgcode")),
            Some(state) => Ok((x, y, state as u8)),
            None => Err(ReadError::invalid(format!(
                "this apgcode has dying cells that {rule} lacks: name the Generations or Larger \
                 than Life rule that it is from"
            ))),
        }
    };
    live.cells().map(Ok).chain(dying.iter().map(cell)).collect()
}

/// The part of an object's apgcode after the first `_`: the shortest encoding of any of its phases
/// in any of the orientations, and the first in ASCII order among those.
pub(crate) fn canonical<'a>(
    phases: impl IntoIterator<Item = &'a [(i64, i64, Layers)]>,
    orientations: &[Transform],
) -> String {
    let (mut best, mut code, mut columns) = (Vec::new(), Vec::new(), Vec::new());
    for cells in phases {
        let (xs, ys) = (cells.iter().map(|cell| cell.0), cells.iter().map(|cell| cell.1));
        let corners = xs.clone().min().zip(ys.clone().min()).zip(xs.max().zip(ys.max()));
        let Some((low, high)) = corners else { return "0".into() };
        let last_layer = cells.iter().fold(1, |all, cell| all | cell.2).ilog2();
        for transform in orientations {
            let (swap, mirror_x, mirror_y) = transform.steps();
            let from_corner = |(x, y): (i64, i64)| {
                let (x, y) = (x.abs_diff(low.0) as usize, y.abs_diff(low.1) as usize);
                if swap { (y, x) } else { (x, y) }
            };
            let (right, bottom) = from_corner(high);
            code.clear();
            for layer in 0..=last_layer {
                columns.clear();
                columns.resize((right + 1) * (bottom / STRIP_HEIGHT + 1), 0);
                for &(x, y, _) in cells.iter().filter(|cell| cell.2 >> layer & 1 == 1) {
                    let (x, y) = from_corner((x, y));
                    let x = if mirror_x { right - x } else { x };
                    let y = if mirror_y { bottom - y } else { y };
                    columns[y / STRIP_HEIGHT * (right + 1) + x] |= 1 << (y % STRIP_HEIGHT);
                }
                encode(&columns, right + 1, &mut code);
                code.push(b'_');
            }
            code.pop();
            if best.is_empty() || (code.len(), &code) < (best.len(), &best) {
                std::mem::swap(&mut best, &mut code);
            }
        }
    }
    String::from_utf8(best).expect("the symbols are ASCII")
}

/// Adds the code of one layer, given a byte for each column of each strip.
fn encode(columns: &[u8], width: usize, code: &mut Vec<u8>) {
    const LONGEST_Y_GAP: usize = SHORTEST_Y_GAP + DIGITS.len() - 1;
    let Some(last) = columns.iter().rposition(|&column| column != 0) else {
        return code.push(b'0');
    };
    for mut strip in columns[..=last].chunks(width) {
        while let Some(blanks) = strip.iter().position(|&column| column != 0) {
            let gap = blanks.min(LONGEST_Y_GAP);
            match gap {
                0 => code.push(DIGITS[usize::from(strip[0])]),
                1..SHORTEST_Y_GAP => code.push(b"0wx"[gap - 1]),
                _ => code.extend([b'y', DIGITS[gap - SHORTEST_Y_GAP]]),
            }
            strip = &strip[gap.max(1)..];
        }
        code.push(b'z');
    }
    code.pop();
}
