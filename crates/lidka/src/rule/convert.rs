//! A rule's History and Super forms, and what a state of one rule becomes in another.

use super::notation::SUFFIXES;
use super::{Family, Grid, Rule, RuleError, RuleLibrary};

impl RuleLibrary {
    /// The rule that a pattern in `current` should be converted to. `text` is `history`, `super` or
    /// `standard` for that form of the current rule, or else any rule. The grid stays unless it names one.
    ///
    /// # Errors
    /// As for [`RuleLibrary::parse`], and if the current rule has no such form.
    pub fn parse_conversion(&self, text: &str, current: &Rule) -> Result<Rule, RuleError> {
        let suffix = match text.trim().to_ascii_lowercase().as_str() {
            "history" => "History",
            "super" => "Super",
            "standard" => "",
            _ if text.contains(':') || current.grid() == Grid::default() => {
                return self.parse(text);
            }
            _ => return self.parse(&format!("{}{}", text.trim(), current.grid())),
        };
        if suffix.is_empty() && !current.has_marks() {
            return Ok(current.clone());
        }
        let name = &current.automaton.name;
        let base = SUFFIXES.iter().find_map(|form| name.strip_suffix(form)).unwrap_or(name);
        self.parse(&format!("{base}{suffix}{}", current.grid()))
    }
}

impl Rule {
    /// The state in `target` that means what `state` does here.
    pub(crate) fn convert(&self, state: u8, target: &Self) -> u8 {
        let is_live = if self.is_investigator() { state == 1 } else { self.counts_as_alive(state) };
        match (self.family(), target.family()) {
            _ if state == 0 => 0,
            (Family::History(_), Family::History(_) | Family::Super(_))
            | (Family::Super(_), Family::Super(_)) => state,
            // Golly's toHistory.lua keeps the marks, and the trails of the states that leave one.
            (Family::Super(_), Family::History(_)) => match state {
                ..=6 => state,
                7 | 8 => state - 4,
                10 | 12 => 2,
                _ => is_live.into(),
            },
            _ if self.is_investigator() && target.is_investigator() => state,
            _ if self.has_marks() || target.has_marks() || target.states() < self.states() => {
                is_live.into()
            }
            _ => state,
        }
    }

    /// Whether the same cells could run differently from another position, or from generation 0.
    pub(crate) fn depends_on_place_or_time(&self, is_odd_generation: bool) -> bool {
        let is_triangular =
            matches!(self.family(), Family::LargerThanLife(wide) if wide.is_triangular());
        self.grid().is_bounded() || is_triangular || (is_odd_generation && self.alternates())
    }

    fn has_marks(&self) -> bool {
        matches!(self.family(), Family::History(_) | Family::Super(_)) || self.is_investigator()
    }

    fn is_investigator(&self) -> bool {
        self.definition().is_none() && self.automaton.name.ends_with("Investigator")
    }
}
