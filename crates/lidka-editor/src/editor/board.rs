//! The board as a whole: its rule and edges, and filling or clearing it.

use std::ops::Range;

use lidka::count::with_commas;
use lidka::pattern::PatternError;
use lidka::{BigInt, BigUint, Grid, Pattern, Rect, Rule, RuleLibrary};

use super::{Editor, EditorError};
use crate::point::Point;

/// A longer side would keep the user waiting for a new random board.
const LONGEST_RANDOM_SIDE: u32 = 8192;

impl Editor {
    /// Starts again from random cells under `rule`, of which `density` is the live share. They fill
    /// its grid or, where that is endless or vast, a patch that suits the window whatever its zoom.
    /// A running game runs on. Returns a notice if a board with edges was not filled.
    ///
    /// # Errors
    /// If the density is not from 0 to 1.
    pub fn load_random(
        &mut self,
        rule: &Rule,
        density: f64,
        seed: u64,
    ) -> Result<Option<String>, EditorError> {
        let (sides, window) =
            ([rule.grid().width(), rule.grid().height()], self.camera.cells_at_drawing_zoom());
        let is_vast = |side: &u32| *side > LONGEST_RANDOM_SIDE;
        let [width, height] = [0, 1].map(|axis| {
            // The rest of the window is for the margin of a fit, and for the soup to spread into.
            let patch = (window[axis] - window[axis] / 4).clamp(1, LONGEST_RANDOM_SIDE);
            sides[axis].filter(|side| !is_vast(side)).unwrap_or(patch)
        });
        let soup = Pattern::random(width, height, density, seed)?;
        let centred = soup.translated(-i64::from(width / 2), -i64::from(height / 2));
        let was_running = self.is_running();
        self.load(centred.with_rule(rule.clone())?);
        if was_running {
            self.run();
        }
        Ok(sides.iter().flatten().any(is_vast).then(|| {
            let longest = with_commas(LONGEST_RANDOM_SIDE);
            format!("Only a {width}×{height} patch was filled, as a side is over {longest} cells.")
        }))
    }

    pub(super) fn clear(&mut self) {
        self.start_from(Pattern::empty(self.pattern().rule().clone()));
        if !self.camera.is_close_enough_to_draw() {
            self.camera_mut().fit(&Point::default().rect());
        }
    }

    /// Carries on from the present cells under another rule, [converted](Pattern::converted) to its
    /// states. They are centred on a grid that gains edges, or that is too small for where they
    /// are. A running game runs on. Returns a notice if any cells were dropped.
    ///
    /// # Errors
    /// If the cells are wider or higher than the rule's grid.
    pub fn set_rule(&mut self, rule: Rule) -> Result<Option<String>, EditorError> {
        let (before, was_running) = (self.pattern().clone(), self.is_running());
        let is_new_grid = rule.grid() != before.rule().grid();
        let pattern = if is_new_grid { on_grid(&before, rule)? } else { before.converted(rule)? };
        let has_lost_cells = pattern.population() < before.population();
        self.undo.record(&self.present);
        let (timeline, drawing) = (self.new_timeline(), self.present.origin.drawing);
        let bytes = pattern.memory_beyond(&before);
        self.branch(pattern, timeline, drawing, bytes);
        if is_new_grid {
            self.drop_selection();
            self.fit();
        }
        if was_running {
            self.run();
        }
        Ok(has_lost_cells
            .then(|| "Only the live cells were kept. Undo brings back the rest.".into()))
    }

    /// The number of live cells and, in a History or Super rule, that of the trails and marks, which
    /// [`Pattern::population`] counts too.
    pub fn live_cells_and_trails(&self) -> (BigUint, Option<BigUint>) {
        let all = self.pattern().population();
        if !self.keeps_trails() {
            return (all, None);
        }
        let live = self.pattern().without_marks().population();
        (live.clone(), Some(all - live))
    }

    fn keeps_trails(&self) -> bool {
        self.pattern().rule().without_history().is_some()
    }

    pub(super) fn toggle_history(&mut self) -> Result<(), EditorError> {
        let form = if self.keeps_trails() { "standard" } else { "history" };
        let rule = RuleLibrary::new().parse_conversion(form, self.pattern().rule());
        self.set_rule(rule.or(Err(EditorError::NoHistory))?).map(drop)
    }
}

/// A pattern converted to a rule that has another grid.
fn on_grid(pattern: &Pattern, rule: Rule) -> Result<Pattern, EditorError> {
    // Trails that the rule drops have no say in where the cells go.
    let unmoved = rule.without_grid().map(|endless| pattern.converted(endless)).transpose()?;
    let cells = unmoved.as_ref().unwrap_or(pattern);
    let Some(bounds) = cells.bounds() else { return Ok(cells.converted(rule)?) };
    let [dx, dy] = move_onto(&bounds, pattern.rule().grid(), rule.grid());
    cells.translated(dx, dy).converted(rule).map_err(|error| match error {
        PatternError::OutsideGrid { .. } => EditorError::BoardTooSmall(bounds.width, bounds.height),
        error => error.into(),
    })
}

/// How far cells move as their grid changes.
fn move_onto(cells: &Rect, old: Grid, new: Grid) -> [BigInt; 2] {
    let shift = |first: &BigInt, past: BigInt, old: Option<u32>, new: Option<Range<i64>>| {
        let Some(Range { start, end }) = new else { return BigInt::ZERO };
        let can_stay = old.is_some() && *first >= start.into() && past <= end.into();
        if can_stay { BigInt::ZERO } else { (start + end - first - past) >> 1 }
    };
    [
        shift(&cells.x, cells.right(), old.width(), new.columns()),
        shift(&cells.y, cells.bottom(), old.height(), new.rows()),
    ]
}
