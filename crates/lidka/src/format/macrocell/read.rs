//! Reads the lines of a macrocell file.

use std::ops::ControlFlow::Continue;

use super::nodes::{BadChild, Nodes};
use super::{DEFINITION_CONTINUED, DEFINITION_LINE, LEAF_SIDE, SECTION_LINE};
use crate::format::shared::boundary::{end_at, is_new_start};
use crate::format::shared::lines::is_blank;
use crate::format::shared::notes::Labels;
use crate::format::shared::{Document, Placement, ReadError, Stream, TextLine, TextLines};
use crate::pattern::quadtree::Quadtree;

pub(in crate::format) fn read(
    stream: &mut Stream<'_>,
    document: &mut Document,
) -> Result<(), ReadError> {
    let mut nodes = Nodes::new(stream.allowance);
    let (mut has_timeline, mut last_line) = (false, 0);
    stream.for_each_line(|line, lines| {
        match line.text.as_bytes() {
            [b'0'..=b'9', ..] => push_branch(branch(line)?, line, &mut nodes, document)?,
            [b'.' | b'*' | b'$', ..] => {
                let (cells, _) = (leaf(line.text).filter(|&(_, length)| length == line.text.len()))
                    .ok_or_else(|| {
                        line.quoted_error("malformed macrocell leaf, which holds 8x8 cells")
                    })?;
                nodes.push_leaf(cells);
            }
            _ if line.text == SECTION_LINE => {
                return nodes.end_section().map(Continue).map_err(Into::into);
            }
            [b'#', ..] if !is_new_start(line.text) => {
                has_timeline |= line.text.starts_with("#FRAME");
                return read_comment(line, lines.onward_from(line.text), document).map(Continue);
            }
            _ => return end_at(line, lines, |text| branch(TextLine { text, ..line }).is_ok()),
        }
        last_line = line.number + read_tidy_nodes(lines, &mut nodes, document)?;
        Ok(Continue(nodes.check_memory()?))
    })?;
    if let Some(unused) = nodes.first_unused().filter(|_| !has_timeline) {
        let cause =
            format!("the macrocell file is cut short: node {unused} is not part of the last one");
        return Err(ReadError::invalid(cause).at_line(last_line));
    }
    (document.tree, document.placement) = (nodes.into_tree()?, Placement::Stated);
    Ok(())
}

/// The fast path: reads nodes for as long as they are written as programs write them, and counts them.
fn read_tidy_nodes(
    lines: &mut TextLines<'_>,
    nodes: &mut Nodes,
    document: &mut Document,
) -> Result<usize, ReadError> {
    let mut count = 0;
    loop {
        let text = lines.rest();
        if let Some((numbers, length)) = tidy_branch(text.as_bytes())
            && let Some(line) = lines.next_of_length(length)
        {
            push_branch(numbers, line, nodes, document)?;
        } else if let Some((cells, length @ 1..)) = leaf(text)
            && lines.next_of_length(length).is_some()
        {
            nodes.push_leaf(cells);
        } else {
            return Ok(count);
        }
        count += 1;
    }
}

fn read_comment(
    line: TextLine<'_>,
    as_written: &str,
    document: &mut Document,
) -> Result<(), ReadError> {
    match line.text.split_at_checked(2) {
        Some(("#R", rule)) => document.set_rule(rule, line),
        Some(("#G", generation)) => document.set_generation(generation, line)?,
        Some(("#F", _)) if line.text.starts_with("#FRAME") => {}
        Some(("#@", _)) => {
            // Blanks at the end of a piece count.
            let whole = as_written.split(['\r', '\n']).next().unwrap_or("");
            document.allowance.spend(whole.len() as u64)?;
            let definition = document.definition.get_or_insert_default();
            if !whole.starts_with(DEFINITION_CONTINUED) {
                definition.push('\n');
            }
            definition.push_str(whole.get(DEFINITION_LINE.len()..).unwrap_or(""));
        }
        _ => Labels::LETTERS.read(line.text, document)?,
    }
    Ok(())
}

/// The five numbers of a node that is not a two-state leaf.
fn branch(line: TextLine<'_>) -> Result<[u32; 5], ReadError> {
    let mut words = line.text.split(is_blank).filter(|word| !word.is_empty());
    let mut numbers = [0; 5];
    for number in &mut numbers {
        let word = words.next().ok_or_else(|| line.quoted_error("incomplete macrocell node"))?;
        *number = word.parse().map_err(|_| line.quoted_error("malformed macrocell node"))?;
    }
    words.next().map_or(Ok(numbers), |_| Err(line.quoted_error("malformed macrocell node")))
}

/// The fast path of [`branch`], for a text that starts as programs write a node: five numbers of up
/// to seven digits with single spaces. Gives their length too. Each is converted as one word.
fn tidy_branch(text: &[u8]) -> Option<([u32; 5], usize)> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let text: &[u8; 40] = text.first_chunk()?;
    let (mut numbers, mut start, mut is_tidy) = ([0; 5], 0, true);
    for (index, number) in numbers.iter_mut().enumerate() {
        let digits = u64::from_le_bytes(*text.get(start..)?.first_chunk()?) ^ (EACH_BYTE * 0x30);
        let others = (digits | digits.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0);
        let length = (others.trailing_zeros() as usize / 8).min(7);
        is_tidy &= (length > 0) & ((text[start + length] == b' ') | (index == 4));
        start += length + 1;
        // With the last digit in the top byte, neighbours combine into pairs, fours, then all eight.
        let digits = digits << 8 << (56 - 8 * length);
        let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        *number = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32;
    }
    is_tidy.then_some((numbers, start - 1))
}

#[inline]
fn push_branch(
    [level, parts @ ..]: [u32; 5],
    line: TextLine<'_>,
    nodes: &mut Nodes,
    document: &mut Document,
) -> Result<(), ReadError> {
    // A tree at the limit needs one more level here if its top row is in use.
    const DEEPEST: u32 = Quadtree::MAX_LEVEL + 1;
    match level {
        0 => Err(line.quoted_error("malformed macrocell node")),
        1 => {
            let highest = u8::try_from(parts.into_iter().fold(0, u32::max));
            let highest =
                highest.map_err(|_| line.error("cell state out of range: the highest is 255"))?;
            document.saw_state(highest, line);
            nodes.push_states(parts.map(|state| state as u8));
            Ok(())
        }
        2..=DEEPEST => nodes.push_branch(level, parts).map_err(|child| {
            line.error(match child {
                BadChild::Undefined(id) => format!("macrocell node not yet defined: {id}"),
                BadChild::WrongLevel(id, found) => format!(
                    "macrocell child has wrong level: node {id} is of level {found}, not {}",
                    level - 1
                ),
            })
        }),
        _ => Err(line.error(format!(
            "the macrocell tree's depth is over the limit of {} levels",
            Quadtree::MAX_LEVEL
        ))),
    }
}

/// The cells of the leaf that a text starts with, and its length, if they lie within 8x8.
#[inline]
fn leaf(text: &str) -> Option<(u64, usize)> {
    let (mut cells, mut x, mut y, mut length, mut is_sound) = (0_u64, 0, 0, 0, true);
    // The only branch is the one that ends the loop, since the processor cannot predict the
    // symbols.
    for symbol in text.bytes() {
        let (is_alive, is_row_end) = (symbol == b'*', symbol == b'$');
        if symbol > b'.' || 1_u64 << symbol & (1 << b'.' | 1 << b'*' | 1 << b'$') == 0 {
            break;
        }
        is_sound &= !is_alive | ((x | y) < LEAF_SIDE);
        cells |= u64::from(is_alive) << (y.wrapping_mul(LEAF_SIDE).wrapping_add(x) % 64);
        x = std::hint::select_unpredictable(is_row_end, 0, x + 1);
        y += usize::from(is_row_end);
        length += 1;
    }
    is_sound.then_some((cells, length))
}
