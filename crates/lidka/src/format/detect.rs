//! Finds a pattern in a text that may hold anything else too, and tells its format.
//!
//! A header or a magic line is proof wherever it stands. Bare RLE and bare pictures have neither,
//! and prose can look like both, so among other text they must be unmistakable. Each line is
//! looked at a bounded number of times, so a long text without a pattern is cheap to refuse.

use super::document::Document;
use super::lines::{Line, Lines, after, after_opening_tag};
use super::{
    ReadError, apgcode, embedded_rule, life105, life106, macrocell, mcell, plaintext, rle,
};
use crate::pattern::allowance::Allowance;

/// How many blocks of code are tried on one line.
const MOST_BLOCKS_IN_A_LINE: usize = 8;
/// How many lines are searched for the start of a pattern: more than its comments may take.
const MOST_LINES: usize = 5_000_000;

/// Reads one pattern, and leaves the lines just after it.
type Reader = fn(&mut Lines<'_>, Allowance) -> Result<Document, ReadError>;

pub(super) struct Found<'a> {
    pub read: Reader,
    /// The pattern's first line, comments included.
    pub lines: Lines<'a>,
    /// Whether other text came first.
    pub is_pasted: bool,
}

pub(super) fn first_pattern(text: &str) -> Result<Found<'_>, ReadError> {
    let mut opening = Lines::new(text).take(MOST_LINES);
    let first = opening.find(|line| !line.text.is_empty()).map_or("", |line| line.text);
    if ["<!doctype html", "<html", "<head", "<?xml"].iter().any(|tag| after(first, tag).is_some()) {
        return Err(ReadError::invalid("this is an HTML page, not a pattern"));
    }
    Search::default().run(Lines::new(text))?.ok_or_else(|| {
        if Lines::new(text).nth(MOST_LINES).is_some() {
            let limit = MOST_LINES / 1_000_000;
            return ReadError::invalid(format!(
                "no pattern starts in the first {limit} million lines"
            ));
        }
        ReadError::invalid(match first {
            "" => "there is no pattern: the text is empty",
            _ if embedded_rule::is_start(first) => "this is a rule file, not a pattern",
            _ => {
                "there is no pattern: the text is not RLE, macrocell, plaintext, Life 1.05, \
                 Life 1.06, MCell or an apgcode"
            }
        })
    })
}

/// Whether the lines that follow one pattern hold another, sound or not.
pub(super) fn has_pattern(lines: Lines<'_>) -> bool {
    !matches!(Search { is_pasted: true, ..Search::default() }.run(lines), Ok(None))
}

/// What has been passed on the way to a pattern.
#[derive(Default)]
struct Search<'a> {
    is_pasted: bool,
    /// The start of the comments just passed, which belong to whatever follows them.
    comments: Option<Lines<'a>>,
    /// The last line of other text, and how many times it has been entered at a block of code.
    prose: Option<(Line<'a>, usize)>,
    /// An apgcode counts only if there is nothing else: in a post it names the pattern that follows.
    mention: Option<Found<'a>>,
    /// Cells after a header that was not understood would run in the wrong rule.
    broken_header: Option<Line<'a>>,
    /// No bare cells start up to this line.
    surveyed: usize,
    has_no_more_rules: bool,
}

impl<'a> Search<'a> {
    fn run(mut self, mut lines: Lines<'a>) -> Result<Option<Found<'a>>, ReadError> {
        for _ in 0..MOST_LINES {
            let (here, is_pasted) = (lines.clone(), self.is_pasted);
            let Some(line) = lines.next() else { break };
            if line.text.is_empty() {
                continue;
            } else if let Some(read) = reader_by_magic(line.text, &lines) {
                return Ok(Some(Found { read, lines: here, is_pasted }));
            } else if line.is_comment() && rle::joined_header(line, &lines).is_none() {
                self.comments.get_or_insert(here);
                continue;
            }
            let start = self.comments.take().unwrap_or_else(|| here.clone());
            if line.is_comment() || rle::is_header(line.text) {
                return Ok(Some(Found { read: rle::read, lines: start, is_pasted }));
            } else if let Some(read) = self.bare_reader(line, &start, &here) {
                self.check_nothing_was_lost(line)?;
                return Ok(Some(Found { read, lines: start, is_pasted }));
            } else if apgcode::is_code(line.text) {
                self.mention.get_or_insert(Found { read: apgcode::read, lines: start, is_pasted });
            }
            self.pass(line, &mut lines);
        }
        Ok(self.mention)
    }

    /// Moves past a line of other text, or into the code or the header that starts within it.
    fn pass(&mut self, line: Line<'a>, lines: &mut Lines<'a>) {
        let same_line = self.prose.filter(|(last, _)| last.number == line.number);
        let entries = same_line.map_or(0, |(_, entries)| entries + 1);
        (self.prose, self.is_pasted) = (Some((line, entries)), true);
        let starts = [after_opening_tag(line.text), rle::header_within(line.text)];
        match starts.into_iter().flatten().max_by_key(|rest| rest.len()) {
            Some(rest) if entries < MOST_BLOCKS_IN_A_LINE => lines.unread(rest),
            _ if embedded_rule::is_start(line.text) && !self.has_no_more_rules => {
                self.has_no_more_rules = !embedded_rule::skip_description(lines);
            }
            _ if rle::resembles_header(line.text) => self.broken_header = Some(line),
            _ => {}
        }
    }

    /// The reader for cells without a header that start at `line`, after any comments from `start`.
    fn bare_reader(
        &mut self,
        line: Line<'_>,
        start: &Lines<'_>,
        cells: &Lines<'_>,
    ) -> Option<Reader> {
        if line.number <= self.surveyed {
            return None;
        }
        let (picture, runs) = (plaintext::survey(cells.clone()), rle::survey(cells.clone()));
        let comments = start.clone().filter(|line| !line.text.is_empty());
        let mut comments = comments.take_while(Line::is_comment).peekable();
        let is_announced = !self.is_pasted && comments.peek().is_some();
        let is_alone = |extent: &Extent| !self.is_pasted && extent.reaches_end;
        let is_picture = match picture.has_live_cells {
            true => {
                is_alone(&picture) || (picture.is_typical && (picture.rows > 1 || is_announced))
            }
            false => is_alone(&picture) && is_announced,
        };
        let is_rle = is_alone(&runs) || (runs.rows > 1 && (runs.is_typical || !self.is_pasted));
        if picture.rows > 0 && comments.any(|line| life105::is_block_start(line.text)) {
            Some(life105::read)
        } else if is_picture {
            Some(plaintext::read)
        } else if is_rle && runs.has_live_cells {
            Some(rle::read)
        } else {
            self.surveyed = picture.last_line.max(runs.last_line).saturating_sub(1);
            None
        }
    }

    /// Bare cells from `first` on must not be the remains of a pattern whose start is damaged.
    fn check_nothing_was_lost(&self, first: Line<'_>) -> Result<(), ReadError> {
        if let Some(header) = self.broken_header {
            return Err(header.quoted_fault("malformed RLE header"));
        }
        match self.prose.filter(|(line, _)| line.number + 1 == first.number) {
            Some((line, _))
                if plaintext::is_damaged_row(line.text) || rle::is_damaged(line.text) =>
            {
                Err(line.quoted_fault("unexpected character in a row of cells"))
            }
            _ => Ok(()),
        }
    }
}

/// How much of a text reads as bare cells of some format.
#[derive(Default)]
pub(super) struct Extent {
    pub rows: usize,
    pub has_live_cells: bool,
    /// Whether the cells have the marks that prose made of the same symbols would lack.
    pub is_typical: bool,
    pub last_line: usize,
    /// Whether only comments follow.
    pub reaches_end: bool,
}

fn reader_by_magic(text: &str, following: &Lines<'_>) -> Option<Reader> {
    if !is_magic(text) {
        None
    } else if text.starts_with('[') {
        Some(macrocell::read)
    } else if after(text, "#MCell").is_some() {
        Some(mcell::read)
    } else {
        // The version is often wrong; the first line of data is not.
        match following.clone().find(|line| !line.text.is_empty() && !line.is_comment()) {
            Some(data) if rle::is_header(data.text) => Some(rle::read),
            Some(data) if plaintext::is_row(data.text) => Some(life105::read),
            _ => Some(life106::read),
        }
    }
}

pub(super) fn is_magic(text: &str) -> bool {
    after(text, "#Life").is_some_and(|version| version.trim_start().starts_with("1.0"))
        || [macrocell::MAGIC, "#MCell"].iter().any(|magic| after(text, magic).is_some())
}

/// Whether a pattern of any format, or a rule file, surely starts at this line.
pub(super) fn is_new_start(text: &str) -> bool {
    is_magic(text) || embedded_rule::is_start(text) || rle::is_header(text)
}

/// Confirms that `line`, which is not data, is where the pattern ends and not a damaged part of it.
/// It is left to be read again.
pub(super) fn end_at<'a>(
    line: Line<'a>,
    lines: &mut Lines<'a>,
    is_data: impl Fn(&str) -> bool,
) -> Result<(), ReadError> {
    let is_boundary = |line: &Line<'_>| {
        line.is_closing_tag() || is_new_start(line.text) || after_opening_tag(line.text).is_some()
    };
    let is_interruption = !is_boundary(&line)
        && lines.clone().take_while(|line| !is_boundary(line)).any(|line| is_data(line.text));
    if is_interruption {
        return Err(line.quoted_fault("unexpected text among the cells"));
    }
    lines.unread(line.text);
    Ok(())
}
