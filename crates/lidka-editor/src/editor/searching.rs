//! Selecting an object, and outlining the objects or the copies of the selection.
//!
//! Outlines belong to the cells that they were found in. They are hidden once those change, and
//! looked for again when the game is next at rest.

use lidka::Rect;
use lidka::picture::{Area, Viewport};

use super::{Editor, EditorError};
use crate::point::Point;
use crate::search::{Findings, Outline, Search, Target};

/// A click picks a live cell up to this many pixels away, since an object is mostly gaps.
const PICKING_PIXELS: u64 = 6;
/// The least and the most that this reach may be in cells, whatever the zoom.
const PICKING_CELLS: [u64; 2] = [2, 64];

#[derive(Clone, Debug, Default)]
pub(super) struct Searching {
    /// A live cell of the object that is to be selected.
    pub picked: Option<Point>,
    outlined: Option<Target>,
    /// The last search of the whole board.
    on_board: Option<(Search, Findings)>,
    /// The last search of the window, which is made if the board has too many to outline.
    in_view: Option<(Search, Findings)>,
}

impl Editor {
    /// The search that the editor is waiting for. A front end runs it, and stops it if this changes.
    pub fn search(&self) -> Option<Search> {
        if !self.is_at_rest() || self.drag.is_some() {
            return None;
        }
        let (target, region) = match (&self.searching.picked, self.findings_on_board()) {
            (Some(cell), _) => (Target::ObjectAt(cell.clone()), Some(cell.rect())),
            (None, None) => (self.searching.outlined.clone()?, None),
            (None, Some(Findings { outlines: Some(_), .. })) => return None,
            (None, Some(_)) => (self.searching.outlined.clone()?, Some(self.part_in_view()?)),
        };
        let search = Search { pattern: self.pattern().clone(), target, region };
        let is_done = self.searching.in_view.as_ref().is_some_and(|(done, _)| *done == search);
        (!is_done).then_some(search)
    }

    /// Takes in what a search found, unless it is no longer wanted. Returns anything to tell the user.
    pub fn accept_findings(&mut self, search: Search, findings: Findings) -> Option<String> {
        if self.search().as_ref() != Some(&search) {
            return None;
        }
        if self.searching.picked.take().is_some() {
            self.select(findings.outlines?.pop()?.bounds);
            return Some(findings.summary);
        }
        let Searching { on_board, in_view, .. } = &mut self.searching;
        let slot = if search.region.is_some() { in_view } else { on_board };
        *slot = Some((search, findings));
        None
    }

    /// Gives up the [`Editor::search`], because it failed or the user will not wait for it.
    pub fn stop_searching(&mut self) {
        if self.searching.picked.take().is_none() {
            self.searching = Searching::default();
        }
    }

    /// Whether the objects are outlined whenever the game is at rest.
    pub fn outlines_objects(&self) -> bool {
        self.searching.outlined == Some(Target::Objects)
    }

    /// Whether the copies of some cells are outlined whenever the game is at rest.
    pub fn outlines_copies(&self) -> bool {
        matches!(self.searching.outlined, Some(Target::CopiesOf(_)))
    }

    /// The outlines that a viewport shows, each with its pixels.
    pub fn outlines_in(&self, viewport: &Viewport) -> impl Iterator<Item = (Area, &Outline)> {
        let mut found = self.findings_on_board().into_iter().chain(self.findings_in_view());
        let outlines = found.find_map(|findings| findings.outlines.as_ref()).into_iter().flatten();
        let region = viewport.region();
        let shown = outlines.filter(move |outline| outline.bounds.overlaps(&region));
        shown.map(move |outline| (viewport.area_of(&outline.bounds), outline))
    }

    /// How many objects or copies the whole board has, once that is known.
    pub fn outline_summary(&self) -> Option<String> {
        let Findings { summary, outlines } = self.findings_on_board()?;
        let are_too_many = outlines.is_none()
            && (self.part_in_view().is_none()
                || self.findings_in_view().is_some_and(|found| found.outlines.is_none()));
        Some(format!("{summary}{}", if are_too_many { "; zoom in to outline them" } else { "" }))
    }

    /// The cells in the window, unless it shows the whole pattern, which has been searched already.
    fn part_in_view(&self) -> Option<Rect> {
        let shown = self.camera.viewport().region();
        (shown.union(&self.pattern().bounds()?) != shown).then_some(shown)
    }

    fn findings_on_board(&self) -> Option<&Findings> {
        self.still_true(self.searching.on_board.as_ref())
    }

    fn findings_in_view(&self) -> Option<&Findings> {
        self.still_true(self.searching.in_view.as_ref())
    }

    fn still_true<'a>(&self, done: Option<&'a (Search, Findings)>) -> Option<&'a Findings> {
        done.filter(|(search, _)| search.pattern == *self.pattern()).map(|(_, findings)| findings)
    }

    /// Sets out to select the object at a cell.
    pub(super) fn pick_object(&mut self, cell: &Point) -> Result<(), EditorError> {
        let (scale, [least, most]) = (self.camera.viewport().scale, PICKING_CELLS);
        let reach = (PICKING_PIXELS << scale.reduction_log2().min(most.ilog2()))
            / u64::from(scale.magnification());
        let near =
            self.pattern().cropped(&cell.rect().grown(reach.clamp(least, most))).without_marks();
        let near = near.bounds().map(|_| near.translated(-&cell.x, -&cell.y));
        let offsets = near.iter().filter_map(|near| near.cells()).flatten();
        let nearest = offsets.min_by_key(|&(x, y, _)| (x * x + y * y, y, x));
        let (x, y, _) = nearest.ok_or(EditorError::NoObject)?;
        self.pause();
        self.searching.picked = Some(Point { x: &cell.x + x, y: &cell.y + y });
        Ok(())
    }

    pub(super) fn select_object(&mut self) -> Result<(), EditorError> {
        if self.pointed_cell().is_none() {
            self.show_cursor();
        }
        self.pick_object(&self.pointed_cell().unwrap_or_else(|| self.cursor.clone()))
    }

    pub(super) fn toggle_object_outlines(&mut self) {
        self.outline((!self.outlines_objects()).then_some(Target::Objects));
    }

    /// Outlines the copies of the selection or, if they show already, stops.
    pub(super) fn toggle_copy_outlines(&mut self) -> Result<(), EditorError> {
        let target = match self.selection() {
            None if self.outlines_copies() => None,
            None => return Err(EditorError::NoSelection),
            Some(frame) => Some(self.copies_of(frame)?),
        };
        self.outline(target.filter(|target| Some(target) != self.searching.outlined.as_ref()));
        Ok(())
    }

    fn copies_of(&self, frame: &Rect) -> Result<Target, EditorError> {
        let cells = self.pattern().cropped(frame).without_marks();
        if cells.is_empty() { Err(EditorError::NoCells) } else { Ok(Target::CopiesOf(cells)) }
    }

    pub(super) fn outline(&mut self, outlined: Option<Target>) {
        if outlined.is_some() {
            self.pause();
        }
        self.searching = Searching { outlined, ..Searching::default() };
    }
}
