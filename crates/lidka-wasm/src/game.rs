//! The editor and its runner, together on the caller's thread.

use lidka::picture::Rgb;
use lidka::{Format, Options, ReadOptions};
use lidka_editor::{Camera, Editor, Link, Pasted, Runner, SaveQueue, Search, ZoomLimits};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::Result;
use crate::commands::Action;
use crate::frame::{Graph, Scene, Status, Theme, css};
use crate::numbers::{Count, duration};
use crate::pattern::{Pattern, library_of};
use crate::saves::Save;

const ZOOM_LIMITS: ZoomLimits =
    ZoomLimits { closest_zoom: 6, closest_fit: 5, furthest_drawing: 1, alignment: 1 };
/// About the width of the graph in pixels.
const GRAPH_COLUMNS: usize = 300;
/// An amber that stands out on both grounds.
const STAMP_COLOUR: Rgb = [240, 150, 30];

/// A game in progress. Positions are pixels from the window's top-left corner.
///
/// Only `work` runs generations. A method that throws leaves the pattern as it was.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Game {
    pub(crate) editor: Editor,
    runner: Runner,
    clock: Instant,
    /// Made by the first call of `observe`, so that a game which is never saved queues no drawings.
    saves: Option<SaveQueue>,
    link_notice: Option<String>,
    /// The number of the search that the editor last wanted, and that search.
    pub(crate) search: (u32, Option<Search>),
}

/// What `pickUp` did with a pattern.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PickedUp {
    /// Whether it replaced the opening pattern. If not, it is held as a stamp.
    is_opened: bool,
    /// A sentence on what the user may not expect.
    notice: Option<String>,
}

/// The cells to identify, and what to call them.
#[derive(Debug, Serialize, Tsify)]
pub struct Subject {
    /// As a macrocell file.
    text: String,
    title: String,
    /// On a bounded board, whether the answer takes its edges into account.
    notice: Option<&'static str>,
}

/// What a press of the pointer is for.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Draw,
    Select,
}

#[wasm_bindgen]
impl Game {
    /// Starts at what the fragment of a link holds.
    #[wasm_bindgen(constructor)]
    pub fn new(link: &str, width: u32, height: u32) -> Result<Game> {
        Self::following(Link::parse(link, &ReadOptions::default())?, width, height)
    }

    /// Starts at a link that the user did not choose. The run begins at the link's generation, and
    /// a pasted pattern of another rule replaces it.
    pub fn placeholder(link: &str, width: u32, height: u32) -> Result<Game> {
        let mut link = Link::parse(link, &ReadOptions::default())?;
        link.drawing = link.drawing.advance(link.place.generation() - link.drawing.generation())?;
        let mut game = Self::following(link, width, height)?;
        game.editor.mark_as_placeholder();
        Ok(game)
    }

    fn following(Link { drawing, place, notice }: Link, width: u32, height: u32) -> Result<Game> {
        let mut editor =
            Editor::new(drawing, Camera::new(ZOOM_LIMITS, width, height).with_hexagons());
        editor.go_to_place(place)?;
        let (runner, clock) = (Runner::new(Options::default()), Instant::now());
        Ok(Self { editor, runner, clock, saves: None, link_notice: notice, search: (0, None) })
    }

    /// What the user should be told about how the last link's pattern was read.
    #[wasm_bindgen(getter = linkNotice)]
    pub fn link_notice(&self) -> Option<String> {
        self.link_notice.clone()
    }

    /// Runs for about this long if there is anything to run, and says whether anything changed.
    pub fn work(&mut self, milliseconds: f64) -> Result<bool> {
        self.give_orders();
        let Some(report) = self.runner.work(duration(milliseconds)?) else { return Ok(false) };
        self.editor.accept(report)?;
        Ok(true)
    }

    /// The milliseconds until `work` is next needed, unless the game is at rest.
    #[wasm_bindgen(getter = idleTime)]
    pub fn idle_time(&mut self) -> Option<f64> {
        self.give_orders();
        if self.runner.is_busy() {
            return Some(0.0);
        }
        let wait = self.editor.next_step_due()?.saturating_sub(self.clock.elapsed());
        Some(wait.as_secs_f64() * 1000.0)
    }

    /// Frees the engine's caches, and from now on keeps them within so many bytes.
    #[wasm_bindgen(js_name = restartEngine)]
    pub fn restart_engine(&mut self, memory: u32) {
        self.runner = Runner::new(Options { memory: Some(memory.into()), ..Options::default() });
        self.editor.forget_orders();
    }

    fn give_orders(&mut self) {
        while let Some(order) = self.editor.next_order(self.clock.elapsed()) {
            self.runner.take(order);
        }
    }

    /// Does what a key or a button asks.
    pub fn perform(&mut self, action: Ts<Action>) -> Result<()> {
        Ok(self.editor.perform(action.to_rust()?.value())?)
    }

    /// Stays at the generation on show.
    pub fn pause(&mut self) {
        self.editor.pause();
    }

    /// Sets out for a generation, later or earlier.
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&mut self, generation: &Count) -> Result<()> {
        Ok(self.editor.go_to(generation.parse()?)?)
    }

    /// Puts the stamp's corner, or else the cursor, on a cell that is written as `12, -40`.
    #[wasm_bindgen(js_name = goToCell)]
    pub fn go_to_cell(&mut self, cell: &str) -> Result<()> {
        Ok(self.editor.go_to_cell(cell.parse()?)?)
    }

    /// Starts again from another pattern.
    pub fn load(&mut self, pattern: &Pattern) {
        self.editor.load(pattern.inner.clone());
    }

    /// Starts again from what the fragment of a link holds.
    pub fn follow(&mut self, link: &str) -> Result<()> {
        let Link { drawing, place, notice } = Link::parse(link, &ReadOptions::default())?;
        self.link_notice = notice;
        self.editor.load(drawing);
        Ok(self.editor.go_to_place(place)?)
    }

    /// Notes that the pattern which was just loaded is one that the user drew earlier.
    #[wasm_bindgen(js_name = markAsDrawn)]
    pub fn mark_as_drawn(&mut self) {
        self.editor.mark_as_drawn();
    }

    /// Takes a pattern as the stamp, to be moved, turned and placed.
    #[wasm_bindgen(js_name = pickUp)]
    pub fn pick_up(&mut self, pattern: &Pattern) -> Result<Ts<PickedUp>> {
        let pasted = self.editor.pick_up(&pattern.inner)?;
        let is_opened = matches!(pasted, Pasted::Opened(_));
        Ok(PickedUp { is_opened, notice: pasted.notice() }.into_ts()?)
    }

    /// Carries on under another rule or on another grid, with the texts of any `.rule` files.
    /// Returns a notice if only the live cells were kept.
    #[wasm_bindgen(js_name = setRule)]
    pub fn set_rule(&mut self, rule: &str, rule_files: Vec<String>) -> Result<Option<String>> {
        Ok(self.editor.set_rule(self.parse_rule(rule, rule_files)?)?)
    }

    /// Starts again from random cells, of which `density` is the live share. Returns a notice if
    /// the board was too large to fill.
    #[wasm_bindgen(js_name = loadRandom)]
    pub fn load_random(
        &mut self,
        density: f64,
        rule: &str,
        rule_files: Vec<String>,
    ) -> Result<Option<String>> {
        let rule = self.parse_rule(rule, rule_files)?;
        Ok(self.editor.load_random(&rule, density, lidka::format::fresh_seed())?)
    }

    fn parse_rule(&self, rule: &str, mut rule_files: Vec<String>) -> Result<lidka::Rule> {
        rule_files.extend(self.editor.pattern().rule().definition().map(String::from));
        Ok(library_of(&rule_files).parse(rule)?)
    }

    /// Chooses the state to draw.
    #[wasm_bindgen(js_name = setDrawingState)]
    pub fn set_drawing_state(&mut self, state: u8) {
        self.editor.set_drawing_state(state);
    }

    /// The window has a new size.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.editor.resize(width, height);
    }

    /// Moves the window.
    pub fn pan(&mut self, across: i32, down: i32) {
        self.editor.pan(pixel(across, down));
    }

    /// Zooms in by some doublings, or out, keeping what is at one pixel in its place.
    #[wasm_bindgen(js_name = zoomAbout)]
    pub fn zoom_about(&mut self, x: i32, y: i32, doublings: i32) {
        self.editor.zoom_about(pixel(x, y), doublings);
    }

    /// The pointer went down.
    pub fn press(&mut self, x: i32, y: i32, gesture: Ts<Gesture>) -> Result<()> {
        let gesture = match gesture.to_rust()? {
            Gesture::Draw => lidka_editor::Gesture::Draw,
            Gesture::Select => lidka_editor::Gesture::Select,
        };
        Ok(self.editor.press(pixel(x, y), gesture)?)
    }

    /// The pointer moved while it was up.
    pub fn hover(&mut self, x: i32, y: i32) {
        self.editor.hover(pixel(x, y));
    }

    /// The pointer moved while it was down.
    #[wasm_bindgen(js_name = movePointer)]
    pub fn move_pointer(&mut self, x: i32, y: i32) {
        self.editor.move_pointer(pixel(x, y));
    }

    /// The pointer came up.
    pub fn release(&mut self) {
        self.editor.release();
    }

    /// The board now. Given a pixel, it also explains its cell, or the cursor's if that moved last.
    pub fn scene(&self, theme: Ts<Theme>, x: Option<i32>, y: Option<i32>) -> Result<Ts<Scene>> {
        let (editor, camera) = (&self.editor, self.editor.camera());
        let asked = x.zip(y).filter(|_| camera.is_close_enough_to_draw()).and_then(|(x, y)| {
            let cursor = editor.pointed_cell().filter(|cell| Some(cell) == editor.cursor());
            let cell = cursor.unwrap_or_else(|| camera.cell_at(pixel(x, y)));
            let fate = editor.pattern().fate(cell.x.clone(), cell.y.clone())?;
            Some((cell, fate))
        });
        Ok(Scene::new(editor.scene(theme.to_rust()?.into(), STAMP_COLOUR), asked).into_ts()?)
    }

    /// The figures to show beside the board.
    pub fn status(&self) -> Result<Ts<Status>> {
        Ok(Status::new(&self.editor).into_ts()?)
    }

    /// Shows or hides the population graph. While it shows, `work` counts what jumps have skipped.
    #[wasm_bindgen(js_name = showGraph)]
    pub fn show_graph(&mut self, shows_graph: bool) {
        self.editor.show_graph(shows_graph);
    }

    /// The population graph, if it is on show.
    pub fn graph(&self) -> Result<Option<Ts<Graph>>> {
        let graph = self.editor.graph(GRAPH_COLUMNS);
        Ok(graph.map(|graph| Graph::from(graph).into_ts()).transpose()?)
    }

    /// The CSS colour of each of the rule's states.
    pub fn colours(&self, theme: Ts<Theme>) -> Result<Vec<String>> {
        let rule = self.editor.pattern().rule();
        let palette = self.editor.palette(theme.to_rust()?.into());
        Ok((0..=u8::MAX)
            .take(rule.states().into())
            .map(|state| css(palette.state(state)))
            .collect())
    }

    /// The pattern on show, with any cells that are being moved back where they were.
    pub fn pattern(&self) -> Pattern {
        self.editor.pattern_to_save().clone().into()
    }

    /// Whether the stamp holds cells that were just lifted off the board.
    #[wasm_bindgen(getter, js_name = isMovingCells)]
    pub fn is_moving_cells(&self) -> bool {
        self.editor.before_lift().is_some()
    }

    /// What to identify: the selection by itself, or else the whole pattern on its board.
    pub fn subject(&self) -> Result<Ts<Subject>> {
        let lidka_editor::Subject { pattern, title, notice } = self.editor.subject();
        Ok(Subject { text: Format::Macrocell.text(&pattern)?, title, notice }.into_ts()?)
    }

    /// The cells that were last copied.
    pub fn clipboard(&self) -> Option<Pattern> {
        self.editor.clipboard().cloned().map(Pattern::from)
    }

    /// A number that changes whenever the drawing does.
    #[wasm_bindgen(getter)]
    pub fn timeline(&self) -> f64 {
        self.editor.timeline() as f64
    }

    /// A number that is equal for the versions of one drawing.
    #[wasm_bindgen(getter)]
    pub fn series(&self) -> f64 {
        self.editor.series() as f64
    }

    /// The part of a link that holds the drawing.
    #[wasm_bindgen(js_name = drawingFields)]
    pub fn drawing_fields(&self) -> Result<String> {
        Ok(Link::fields_for(self.editor.drawing_to_save())?)
    }

    /// The part of a link that holds the generation, the view and the speed.
    #[wasm_bindgen(js_name = placeFields)]
    pub fn place_fields(&self) -> String {
        self.editor.place().to_string()
    }

    /// As `placeFields`, for someone else: it also plays, follows, and suits a smaller window.
    #[wasm_bindgen(js_name = sharedPlaceFields)]
    pub fn shared_place_fields(&self) -> String {
        self.editor.shared_place().to_string()
    }

    /// Takes note of the game for `takeSaves`, and says whether a drawing has been left unsaved.
    /// Call it after every change.
    pub fn observe(&mut self) -> bool {
        let saves = self.saves.get_or_insert_with(|| SaveQueue::new(&self.editor));
        saves.observe(&self.editor);
        saves.has_finished_drafts()
    }

    /// What to save, in order: each drawing that has been left, and then the present one.
    #[wasm_bindgen(js_name = takeSaves)]
    pub fn take_saves(&mut self) -> Vec<Save> {
        self.saves.iter_mut().flat_map(SaveQueue::take).map(Save).collect()
    }
}

fn pixel(x: i32, y: i32) -> [i64; 2] {
    [x.into(), y.into()]
}
