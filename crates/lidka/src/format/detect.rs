//! Finds a pattern in a text that may hold anything else too, and tells its format.
//!
//! A header, or a magic line such as `[M2]`, marks a pattern wherever it stands. Bare RLE and bare
//! pictures have neither, and prose can look like both, so among other text they must be
//! unmistakable. Each line is looked at a bounded number of times, so a long text without a pattern
//! is cheap to refuse.

use super::shared::boundary::{Extent, is_magic, joined_header, rule_name};
use super::shared::header::{header_within, is_header, resembles_header};
use super::shared::lines::{Position, after, after_opening_tag};
use super::shared::stream::LOOKAHEAD;
use super::shared::symbols::{is_damaged_rle, is_damaged_row};
use super::shared::{Document, ReadError, Stream, TextLine, TextLines};
use super::{apgcode, catagolue, embedded_rule, life, macrocell, mcell, plaintext, rle, sss};

/// How many blocks of code are tried on one line.
const MOST_BLOCKS_IN_A_LINE: usize = 8;
/// How many lines are searched for the start of a pattern: more than its comments may take.
const MOST_LINES: usize = 5_000_000;

/// Reads one pattern, and leaves the stream just after it.
type Reader = fn(&mut Stream<'_>, &mut Document) -> Result<(), ReadError>;

pub(super) struct PatternStart {
    pub read: Reader,
    /// The pattern's first line, comments included, or the one after its magic line.
    pub start: Position,
    /// Whether other text came first.
    pub is_pasted: bool,
}

/// Widens the stream's window until a pattern starts in it. `has_rule` says that the user gave one.
pub(super) fn first_pattern(
    stream: &mut Stream<'_>,
    has_rule: bool,
) -> Result<PatternStart, ReadError> {
    let first = stream.lines().peek().map_or("", |line| line.text);
    if ["<!doctype html", "<html", "<head", "<?xml"].iter().any(|tag| after(first, tag).is_some()) {
        return Err(ReadError::no_pattern("this is an HTML page, not a pattern"));
    }
    loop {
        let reserve = if stream.is_at_end { 0 } else { LOOKAHEAD };
        if let Some(found) =
            (Scanner { has_rule, ..Scanner::default() }).run(stream.lines(), reserve)?
        {
            return Ok(found);
        } else if stream.is_at_end {
            break;
        }
        stream.widen()?;
    }
    let mut comments = stream.lines().take_while(TextLine::is_comment);
    comments.try_for_each(life::check_is_supported)?;
    Err(ReadError::no_pattern(match stream.lines().peek() {
        None => "there is no pattern: the text is empty",
        Some(first) if rule_name(first.text).is_some() => "this is a rule file, not a pattern",
        _ => {
            "there is no pattern: the text is not RLE, macrocell, plaintext, Life 1.05, \
             Life 1.06, Xlife, dblife, MCell, 5S or an apgcode"
        }
    }))
}

/// Whether the lines that follow one pattern hold another, sound or not.
pub(super) fn has_pattern(lines: TextLines<'_>) -> bool {
    !matches!(Scanner { is_pasted: true, ..Scanner::default() }.run(lines, 0), Ok(None))
}

/// What has been passed on the way to a pattern.
#[derive(Default)]
struct Scanner<'a> {
    has_rule: bool,
    is_pasted: bool,
    /// The start of the comments just passed, which belong to whatever follows them.
    comments: Option<TextLines<'a>>,
    /// The last line of other text, and how many times it has been entered at a block of code.
    prose: Option<(TextLine<'a>, usize)>,
    /// An apgcode or its address counts only if there is nothing else: in a post it names the
    /// pattern that follows.
    mention: Option<PatternStart>,
    /// Cells after a header that was not understood would run in the wrong rule.
    broken_header: Option<TextLine<'a>>,
    /// The last line that is known not to start cells without a header, so that none is tried
    /// twice.
    surveyed: usize,
    /// The same for RLE of more than two states.
    surveyed_for_states: usize,
    has_no_more_rules: bool,
}

impl<'a> Scanner<'a> {
    /// Finds no pattern that starts in the last `reserve` bytes, since more text may change its meaning.
    fn run(
        mut self,
        mut lines: TextLines<'a>,
        reserve: usize,
    ) -> Result<Option<PatternStart>, ReadError> {
        for _ in 0..MOST_LINES {
            let (here, is_pasted) = (lines.clone(), self.is_pasted);
            let found = |read, start: &TextLines<'_>| {
                Some(PatternStart { read, start: start.position.clone(), is_pasted })
            };
            let Some(line) = lines.next_before(reserve) else {
                return Ok(self.mention.filter(|_| reserve == 0));
            };
            if is_magic(line.text) {
                return Ok(found(reader_by_magic(line.text, lines.clone()), &lines));
            } else if line.is_comment() && joined_header(line, &lines).is_none() {
                self.comments.get_or_insert(here);
                continue;
            }
            let start = self.comments.take().unwrap_or_else(|| here.clone());
            if line.is_comment() || is_header(line.text) {
                return Ok(found(rle::read, &start));
            } else if sss::is_line(line.text) {
                return Ok(found(sss::read, &start));
            } else if let Some(read) = self.bare_reader(line, &start, &here) {
                self.check_not_after_damage(line)?;
                return Ok(found(read, &start));
            } else if self.mention.is_none() && apgcode::is_code(line.text) {
                self.mention = found(apgcode::read, &start);
            } else if self.mention.is_none() && catagolue::is_reference(line.text) {
                self.mention = found(catagolue::read, &start);
            }
            self.pass(line, &mut lines);
        }
        let limit = MOST_LINES / 1_000_000;
        Err(ReadError::no_pattern(format!("no pattern starts in the first {limit} million lines")))
    }

    /// Moves past a line of other text, or into the code or the header that starts within it.
    fn pass(&mut self, line: TextLine<'a>, lines: &mut TextLines<'a>) {
        let same_line = self.prose.filter(|(last, _)| last.number == line.number);
        let entries = same_line.map_or(0, |(_, entries)| entries + 1);
        (self.prose, self.is_pasted) = (Some((line, entries)), true);
        let starts = [after_opening_tag(line.text), header_within(line.text)];
        match starts.into_iter().flatten().max_by_key(|rest| rest.len()) {
            Some(rest) if entries < MOST_BLOCKS_IN_A_LINE => lines.unread(rest),
            _ if rule_name(line.text).is_some() && !self.has_no_more_rules => {
                self.has_no_more_rules = !embedded_rule::skip_description(lines);
            }
            _ if resembles_header(line.text) => self.broken_header = Some(line),
            _ => {}
        }
    }

    /// The reader for cells without a header that start at `line`, after any comments from `start`.
    fn bare_reader(
        &mut self,
        line: TextLine<'_>,
        start: &TextLines<'_>,
        cells: &TextLines<'_>,
    ) -> Option<Reader> {
        if line.number <= self.surveyed {
            return None;
        }
        let (picture, runs) = (plaintext::survey(cells.clone()), rle::survey(cells.clone()));
        let mut states = Extent::default();
        if line.number > self.surveyed_for_states {
            states = rle::survey_states(cells.clone());
            self.surveyed_for_states = states.last_line.saturating_sub(1);
        }
        let mut comments = start.clone().take_while(TextLine::is_comment).peekable();
        let has_comments = !self.is_pasted && comments.peek().is_some();
        let is_alone = |extent: &Extent| !self.is_pasted && extent.reaches_end;
        let is_picture = match picture.has_live_cells {
            true => {
                is_alone(&picture) || (picture.is_typical && (picture.rows > 1 || has_comments))
            }
            false => is_alone(&picture) && has_comments,
        };
        let is_rle = is_alone(&runs) || (runs.rows > 1 && (runs.is_typical || !self.is_pasted));
        // One row of capitals may be a word, unless it comes with a rule.
        let is_rle_of_states =
            states.is_typical && (states.rows > 1 || (self.has_rule && is_alone(&states)));
        if life::starts_at(line, comments) {
            Some(life::read)
        } else if is_picture {
            Some(plaintext::read)
        } else if (is_rle && runs.has_live_cells) || (is_rle_of_states && states.has_live_cells) {
            Some(rle::read)
        } else {
            self.surveyed = picture.last_line.max(runs.last_line).saturating_sub(1);
            None
        }
    }

    /// Refuses bare cells that follow a damaged header or row, since they are only part of a pattern.
    fn check_not_after_damage(&self, first: TextLine<'_>) -> Result<(), ReadError> {
        if let Some(header) = self.broken_header {
            return Err(header.quoted_error("malformed RLE header"));
        }
        match self.prose.filter(|(line, _)| line.number + 1 == first.number) {
            Some((line, _)) if is_damaged_row(line.text) || is_damaged_rle(line.text) => {
                Err(line.quoted_error("unexpected character in a row of cells"))
            }
            _ => Ok(()),
        }
    }
}

fn reader_by_magic(text: &str, mut following: TextLines<'_>) -> Reader {
    if text.starts_with('[') {
        macrocell::read
    } else if after(text, "#MCell").is_some() {
        mcell::read
    } else if following.find(|line| !line.is_comment()).is_some_and(|data| is_header(data.text)) {
        // Some programs put `#Life 1.05` on top of RLE.
        rle::read
    } else {
        life::read
    }
}
