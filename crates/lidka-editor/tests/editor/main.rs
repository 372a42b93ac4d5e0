//! The editor, driven as a front end drives it, with its runner on the same thread.

mod boards;
mod circuits;
mod drawing;
mod graph;
mod library;
mod links;
mod pasting;
mod random_play;
mod running;
mod saves;
mod scenes;
mod scripts;
mod view;

use std::time::Duration;

use lidka::{Options, Pattern};
use lidka_editor::{Action, Camera, Editor, Gesture, Runner, ZoomLimits};

struct Game {
    editor: Editor,
    runner: Runner,
    now: Duration,
    /// What the last search had to say.
    notice: Option<String>,
}

impl Game {
    fn new(pattern: Pattern) -> Self {
        let editor = Editor::new(pattern, Camera::new(ZoomLimits::default(), 640, 480));
        Self { editor, runner: Runner::new(Options::default()), now: Duration::ZERO, notice: None }
    }

    /// Finishes whatever runs and searches the editor wants at this moment.
    fn settle(&mut self) {
        loop {
            while let Some(order) = self.editor.next_order(self.now) {
                self.runner.take(order);
            }
            if let Some(search) = self.editor.search() {
                match search.run(&Default::default()) {
                    Ok(findings) => self.notice = self.editor.accept_findings(search, findings),
                    Err(_) => self.editor.stop_searching(),
                }
            } else if !self.runner.is_busy() {
                return;
            }
            if let Some(report) = self.runner.work(Duration::from_millis(5)) {
                self.editor.accept(report).unwrap();
            }
        }
    }

    fn perform(&mut self, actions: &[Action]) {
        for &action in actions {
            self.editor.perform(action).unwrap();
            self.settle();
        }
    }

    fn go_to(&mut self, generation: u64) {
        self.editor.go_to(generation.into()).unwrap();
        self.settle();
    }

    fn drag(&mut self, gesture: Gesture, cells: &[(i64, i64)]) {
        let viewport = self.editor.camera().viewport();
        let pixel = |&(x, y): &(i64, i64)| {
            let area = viewport.area_of(&lidka::Rect::new(x, y, 1_u8, 1_u8));
            [area.columns.start.into(), area.rows.start.into()]
        };
        self.editor.press(pixel(&cells[0]), gesture).unwrap();
        for cell in &cells[1..] {
            self.editor.move_pointer(pixel(cell));
        }
        self.editor.release();
    }

    fn generation(&self) -> u64 {
        self.editor.pattern().generation().try_into().unwrap()
    }

    fn cells(&self) -> Vec<(i64, i64)> {
        let mut cells: Vec<_> =
            self.editor.pattern().cells().unwrap().map(|(x, y, _)| (x, y)).collect();
        cells.sort_unstable();
        cells
    }
}

fn glider() -> Pattern {
    Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

fn r_pentomino() -> Pattern {
    Pattern::from_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])
}

fn empty(rule: &str) -> Pattern {
    Pattern::empty(rule.parse().unwrap())
}
