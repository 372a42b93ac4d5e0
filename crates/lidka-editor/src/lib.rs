//! Everything in a Life game but its input and output: running, stepping back, drawing, selecting,
//! undo and the camera.
//!
//! The work is in two halves. An [`Editor`] holds what the user sees, and never runs a generation:
//! it issues [`Order`]s. A [`Runner`] carries them out in slices and answers with [`Report`]s. A
//! front end may keep both on one thread, as here, or put the runner on another, so that no step
//! can delay a key.
//!
//! ```
//! use std::time::Duration;
//!
//! use lidka_editor::{Action, Camera, Editor, Runner, ZoomLimits};
//!
//! let blinker = lidka::Pattern::from_cells([(-1, 0), (0, 0), (1, 0)]);
//! let mut editor = Editor::new(blinker, Camera::new(ZoomLimits::default(), 640, 480));
//! let mut runner = Runner::new(lidka::Options::default());
//!
//! editor.perform(Action::Step)?;
//! while editor.goal().is_some() {
//!     while let Some(order) = editor.next_order(Duration::ZERO) {
//!         runner.take(order);
//!     }
//!     if let Some(report) = runner.work(Duration::from_millis(10)) {
//!         editor.accept(report)?;
//!     }
//! }
//! assert_eq!(editor.pattern().get(0, 1), 1);
//! # Ok::<(), lidka_editor::EditorError>(())
//! ```

mod camera;
mod clip;
mod editor;
mod graph;
mod history;
mod keys;
mod library;
mod link;
mod point;
mod populations;
mod rules;
mod runner;
mod save_queue;
mod scene;
mod search;
mod speed;
mod stamp;

pub use camera::{Camera, ZoomLimits};
pub use editor::{
    Action, Direction, Editor, EditorError, Gesture, Pasted, Revision, Subject, Tool,
    reading_notice,
};
pub use graph::{Coverage, Graph};
pub use keys::{BINDINGS, Binding, Command, Key, Request, Section};
pub use library::{LibraryEntry, library_kinds, search_library};
pub use link::{Link, LinkError, Place};
pub use point::{Point, PointError};
pub use rules::{board_name, rule_name};
pub use runner::{Order, Report, Runner};
pub use save_queue::{Save, SaveQueue};
pub use scene::Scene;
pub use search::{Findings, Outline, Search, Target};
pub use speed::Speed;
pub use stamp::PasteMode;
