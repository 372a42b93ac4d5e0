//! From bytes to a document: the first pattern, with what the text around it adds.

use std::io::Read;

use super::detect::{self, PatternStart};
use super::shared::boundary::rule_name;
use super::shared::notes::without_label;
use super::shared::{Document, ReadError, Stream, TextLines};
use super::{embedded_rule, lifeviewer};
use crate::pattern::allowance::Allowance;

/// `size` is that of the input if it is known, and `rule` replaces the pattern's own.
pub(super) fn document(
    input: impl Read,
    size: u64,
    rule: Option<&str>,
    allowance: Allowance,
) -> Result<Document, ReadError> {
    let mut stream = Stream::new(input, size, allowance)?;
    let PatternStart { read, start, is_pasted } =
        detect::first_pattern(&mut stream, rule.is_some())?;
    stream.position = start;
    let before = if is_pasted { stream.lines().passed().to_owned() } else { String::new() };
    let mut document = Document { allowance, ..Document::default() };
    read(&mut stream, &mut document)?;

    while !stream.is_at_end {
        stream.widen()?;
    }
    let after = stream.lines();
    // A rule file that ends a clean file may hold anything, examples included.
    let has_appendix =
        !is_pasted && after.peek().is_some_and(|line| rule_name(line.text).is_some());
    if !has_appendix && detect::has_pattern(after.clone()) {
        document.more_patterns = true;
        let notice = "The input holds more than one pattern; only the first was read.";
        document.notices.push(notice.into());
    }
    lifeviewer::paste_cells(after.clone(), &mut document)?;
    if is_pasted {
        lifeviewer::keep_script(after.clone(), &mut document)?;
    } else {
        keep_as_comments(after.clone(), &mut document)?;
    }
    if let Some(name) = document.rule_name(rule).filter(|_| document.definition.is_none()) {
        let definition = embedded_rule::find(TextLines::new(&before), name, false)
            .or_else(|| embedded_rule::find(after, name, has_appendix));
        document.definition = definition.map(str::to_owned);
    }
    Ok(document)
}

/// Keeps the text between a file's cells and any rule file, so that saving the pattern loses none
/// of it. If a block of code ends just after the cells, the text is a post and is not kept.
fn keep_as_comments(lines: TextLines<'_>, document: &mut Document) -> Result<(), ReadError> {
    let Some(mut last) = lines.peek().filter(|line| !line.is_closing_tag()) else { return Ok(()) };
    for line in lines.keeping_tags().take_while(|line| rule_name(line.text).is_none()) {
        (last.number + 1..line.number).try_for_each(|_| document.add_comment(""))?;
        let is_marked = line.text.starts_with('#');
        document.add_comment(if is_marked { without_label(line.text) } else { line.text })?;
        last = line;
    }
    Ok(())
}
