//! What becomes of a pattern that is pasted, or added from the library.

use lidka::picture::script::Script;
use lidka::{Pattern, Rule};

use super::{Editor, EditorError};
use crate::clip::Clip;
use crate::rules::rule_name;

/// What [`Editor::pick_up`] did with a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pasted {
    /// It is held as a stamp.
    Held,
    /// It is held as a stamp, though it may not work under the board's rule.
    HeldUnderAnotherRule {
        /// The pattern's rule.
        made_for: Rule,
        /// The board's rule.
        board: Rule,
    },
    /// It is held as a stamp, and the empty board has taken on this rule for it.
    HeldUnderItsRule(Rule),
    /// It has replaced the placeholder, under this rule.
    Opened(Rule),
}

impl Pasted {
    /// A sentence on what the user may not expect, if there is anything.
    pub fn notice(&self) -> Option<String> {
        Some(match self {
            Self::Held => return None,
            Self::HeldUnderAnotherRule { made_for, board } => {
                let [made_for, board] = [made_for, board].map(rule_name);
                format!("It was made for {made_for}, and this board runs {board}.")
            }
            Self::HeldUnderItsRule(rule) => {
                format!("The board now runs its rule, {}.", rule_name(rule))
            }
            Self::Opened(rule) => format!("Opened under its own rule, {}.", rule_name(rule)),
        })
    }
}

/// What the user should be told about a pattern, if anything, given the reader's `notices` on it.
pub fn reading_notice(pattern: &Pattern, notices: &[String]) -> Option<String> {
    let script = Script::of(pattern).and_then(|script| script.notice());
    notices.iter().cloned().chain(script).reduce(|first, second| format!("{first} {second}"))
}

impl Editor {
    /// Takes a pattern as the stamp, to be moved, turned and placed.
    ///
    /// If the pattern has another rule, an empty board takes on that rule, unless it is plain Life,
    /// which may only mean that the pattern names none. A [placeholder](Editor::mark_as_placeholder)
    /// is replaced by such a pattern, or by one that has a script.
    ///
    /// # Errors
    /// If it has no live cells, or states other than trails that the board's rule lacks.
    pub fn pick_up(&mut self, pattern: &Pattern) -> Result<Pasted, EditorError> {
        let clip = Clip::cut_from(pattern, &pattern.bounds().ok_or(EditorError::NoCells)?);
        let (own, board) = (pattern.rule(), self.pattern().rule().clone());
        let grid = if own.grid().is_bounded() { own.grid() } else { board.grid() };
        let wanted = own.with_grid(grid).unwrap_or_else(|_| own.clone());
        let needs_rule = wanted != board && *own != Rule::default();

        let is_placeholder = self.placeholder == Some(self.timeline());
        let pasted = if is_placeholder && (needs_rule || Script::of(pattern).is_some()) {
            self.load(pattern.clone());
            return Ok(Pasted::Opened(own.clone()));
        } else if needs_rule && self.pattern().is_empty() {
            self.set_rule(wanted.clone())?;
            Pasted::HeldUnderItsRule(wanted)
        } else {
            let [made_for, board] =
                [own, &board].map(|rule| rule.without_grid().unwrap_or_else(|| rule.clone()));
            let plain = |rule: &Rule| rule.without_history().unwrap_or_else(|| rule.clone());
            if plain(&made_for) == plain(&board) {
                Pasted::Held
            } else {
                Pasted::HeldUnderAnotherRule { made_for, board }
            }
        };
        self.hold(clip)?;
        Ok(pasted)
    }

    /// Notes that the user did not choose the present pattern: it is only there to start with.
    pub fn mark_as_placeholder(&mut self) {
        self.placeholder = Some(self.timeline());
    }
}
