//! The terminal game: the input and output around a [`lidka_editor::Editor`].

mod dialog;
mod files;
mod identify;
mod input;
mod library;
mod paste;
pub mod plain;
mod rule_files;
mod search;
mod task;
mod terminal;
#[cfg(test)]
mod tests;
mod threads;
mod view;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use lidka::picture::abbreviate;
use lidka::rule::Topology;
use lidka::{BigUint, Grid, Options, Pattern, ReadOptions};
use lidka_editor::{Action, Camera, Command, Editor, EditorError, LibraryEntry, Request, Search};

use self::dialog::{Dialog, Question};
use self::files::Document;
use self::library::Library;
use self::rule_files::AwaitingRule;
use self::task::Task;
use self::terminal::Screen;
use self::threads::Message;
use self::view::Colours;
use crate::signals::{Interrupted, Signals};

/// How often signals are looked for, and a spinner turns.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// Work that ends sooner than this shows no message.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
/// The longest that a flood of input may put off a frame.
const LONGEST_BATCH: Duration = Duration::from_millis(15);

/// How a game begins.
pub struct Setup {
    pub pattern: Pattern,
    /// What the user called the pattern, unless it is a random board.
    pub source: Option<String>,
    /// The sides of a random board that were left to the window.
    pub fills_window: [bool; 2],
    /// A generation to go to at once.
    pub goal: BigUint,
    /// Whether the user named no pattern. The random board then runs at once.
    pub is_placeholder: bool,
    /// In columns and rows.
    pub window: (u16, u16),
    pub options: Options,
    /// How to read what is opened or pasted.
    pub reading: ReadOptions,
}

struct Game {
    editor: Editor,
    options: Options,
    reading: ReadOptions,
    document: Document,
    /// The last board that was sized to the window, and which of its sides were.
    window_board: (Grid, [bool; 2]),
    colours: Colours,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    task: Option<Task>,
    tasks_started: u64,
    /// The search that a thread is running.
    search: Option<Arc<Search>>,
    awaiting_rule: Option<AwaitingRule>,
    /// What the editor is waiting for, and since when.
    waiting: Option<(String, Instant)>,
    messages: Sender<Message>,
    ending: Option<Ending>,
}

/// A line that shows until the next key.
enum Notice {
    Note(String),
    Error(String),
}

/// What the user asked for, which may have to wait for an answer about unsaved drawing.
#[derive(Clone, Copy, PartialEq)]
enum Intent {
    Command(Command),
    Open(LibraryEntry),
}

enum Ending {
    Quit,
    Interrupted,
}

/// A board whose missing sides fill a window with cells large enough to click.
pub fn board_for_window(sides: [Option<u32>; 2], wraps: bool, window: (u16, u16)) -> Grid {
    let side = |cells: Option<u32>, dots: u32| {
        cells.unwrap_or((dots >> view::ZOOM_LIMITS.closest_fit).max(1))
    };
    let (across, down) = view::board_size(window);
    let board = if wraps { Grid::torus } else { Grid::plane };
    board(side(sides[0], across), side(sides[1], down))
}

/// Plays until the user quits. Any other ending first rescues unsaved drawing.
pub fn play(setup: Setup) -> Result<()> {
    let signals = Signals::catch()?;
    signals.defer();
    let (messages, inbox) = mpsc::channel();
    let mut game = Game::new(setup, messages)?;
    let outcome = threads::without_unwinding(|| game.run(&inbox, &signals));
    outcome.flatten().map_err(|cause| game.rescue_drawing(cause))
}

impl Game {
    fn new(setup: Setup, messages: Sender<Message>) -> Result<Self> {
        let (width, height) = view::board_size(setup.window);
        let window_board = (setup.pattern.rule().grid(), setup.fills_window);
        let mut editor = Editor::new(setup.pattern, Camera::new(view::ZOOM_LIMITS, width, height));
        if setup.goal != *editor.drawing().generation() {
            editor.go_to_and_fit(setup.goal)?;
        }
        let notice = editor.script().and_then(|script| script.notice()).map(Notice::Note);
        if setup.is_placeholder {
            editor.mark_as_placeholder();
            editor.run();
        }
        Ok(Self {
            editor,
            options: setup.options,
            reading: setup.reading,
            document: Document::opened_from(setup.source.as_deref()),
            window_board,
            colours: Colours::from_environment(),
            dialog: None,
            notice,
            task: None,
            tasks_started: 0,
            search: None,
            awaiting_rule: None,
            waiting: None,
            messages,
            ending: None,
        })
    }

    fn run(&mut self, inbox: &Receiver<Message>, signals: &Signals) -> Result<()> {
        let mut screen = Screen::enter()?;
        threads::forward_input(&self.messages);
        let runner = threads::start_runner(&self.messages, self.options.clone());
        let clock = Instant::now();
        let mut needs_frame = true;
        loop {
            signals.check()?;
            match self.ending {
                Some(Ending::Quit) => return Ok(()),
                Some(Ending::Interrupted) => return Err(Interrupted::BY_CONTROL_C.into()),
                None => {}
            }
            while let Some(order) = self.editor.next_order(clock.elapsed()) {
                // A runner that has stopped has already sent its error.
                _ = runner.send(order);
            }
            self.keep_searching();
            let work = self.awaited_work();
            self.waiting.take_if(|(awaited, _)| Some(&*awaited) != work.as_ref());
            self.waiting = self.waiting.take().or_else(|| Some((work?, Instant::now())));
            if needs_frame || self.slow_work().is_some() {
                screen.draw(|frame| self.render(frame))?;
            }
            let due = self.editor.next_step_due().map(|due| due.saturating_sub(clock.elapsed()));
            needs_frame =
                self.take_messages(inbox, due.unwrap_or(POLL_INTERVAL).min(POLL_INTERVAL))?;
        }
    }

    /// Waits for a message, takes any others that have come, and says whether the screen may have changed.
    fn take_messages(&mut self, inbox: &Receiver<Message>, wait: Duration) -> Result<bool> {
        let first = inbox.recv_timeout(wait).ok();
        let (started, mut has_changed) = (Instant::now(), false);
        for message in first.into_iter().chain(inbox.try_iter()) {
            match message {
                Message::Input(event) if event.is_resize() => {}
                Message::Input(event) if !self.cares_about(&event) => continue,
                Message::Input(event) => self.take_input(event),
                Message::Report(report) => {
                    let outcome = self.editor.accept(report);
                    self.show_any_error(outcome.map_err(Into::into));
                }
                Message::Searched(search, outcome) => {
                    let outcome = self.finish_search(*search, outcome);
                    self.show_any_error(outcome);
                }
                Message::TaskDone { id, continuation } => self.finish_task(id, continuation),
                Message::Redraw => {}
                Message::Fault(error) => return Err(error),
            }
            has_changed = true;
            if self.ending.is_some() || started.elapsed() > LONGEST_BATCH {
                break;
            }
        }
        Ok(has_changed)
    }

    /// Does what the user asked, after asking about any drawing that it would drop.
    fn confirm_then_do(&mut self, intent: Intent) -> Result<()> {
        let command = match intent {
            Intent::Command(command) => command,
            Intent::Open(_) => Command::Ask(Request::Open),
        };
        if !self.editor.would_drop_drawing(command) {
            return self.do_now(intent);
        }
        self.dialog = Some(Dialog::Unsaved { then: intent });
        Ok(())
    }

    fn do_now(&mut self, intent: Intent) -> Result<()> {
        self.dialog = None;
        match intent {
            Intent::Command(command) => self.run_command(command)?,
            Intent::Open(entry) => self.read_entry(entry, |game, pattern| {
                game.editor.load(pattern);
                game.document = Document::default();
                Ok(())
            }),
        }
        Ok(())
    }

    fn run_command(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Perform(action) if self.editor.may_be_slow(action) => {
                self.start_slow_edit(action, move |editor| editor.perform(action));
            }
            Command::Perform(action) => {
                self.editor.perform(action)?;
                self.follow_up(action)?;
            }
            Command::Ask(Request::Random) => self.new_random_board()?,
            Command::Ask(Request::GoTo) => self.ask(Question::Generation),
            Command::Ask(Request::GoToCell) => self.ask(Question::Cell),
            Command::Ask(Request::Rule) => self.ask(Question::Rule),
            Command::Ask(Request::Open) => self.ask(Question::Open),
            Command::Ask(Request::Save) => self.ask(Question::Save { then: None }),
            Command::Ask(Request::Library) => self.dialog = Some(Dialog::Library(Library::new())),
            Command::Ask(Request::Help) => self.dialog = Some(Dialog::Help { scroll: 0 }),
            Command::Ask(Request::Graph) => self.editor.show_graph(!self.editor.shows_graph()),
            Command::Ask(Request::Identify) => self.identify(),
            Command::Ask(Request::Quit) => self.ending = Some(Ending::Quit),
        }
        Ok(())
    }

    /// Makes an edit to a copy of the editor on another thread, so that the user can give it up.
    fn start_slow_edit(
        &mut self,
        action: Action,
        edit: impl FnOnce(&mut Editor) -> Result<(), EditorError> + Send + 'static,
    ) {
        let mut copy = self.editor.paused_copy();
        let work = move || Ok(edit(&mut copy).map(|()| copy)?);
        self.start_task("Moving the cells".into(), work, move |game, copy| {
            game.editor = copy;
            game.follow_up(action)
        });
    }

    /// Does what an action calls for outside the editor.
    fn follow_up(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Copy => self.share_clipboard("Copied")?,
            Action::Cut => self.share_clipboard("Cut")?,
            Action::NextPasteMode => {
                let mode = self.editor.paste_mode();
                self.notice =
                    Some(Notice::Note(format!("{}: {}", mode.name(), mode.description())));
            }
            Action::Clear => self.document = Document::default(),
            _ => {}
        }
        Ok(())
    }

    /// A board that was sized to the window is sized to it again, since the window may have changed.
    fn new_random_board(&mut self) -> Result<()> {
        let mut rule = self.editor.pattern().rule().clone();
        let (grid, fills_window) = self.window_board;
        if rule.grid() == grid && fills_window.contains(&true) {
            let sides = [(grid.width(), fills_window[0]), (grid.height(), fills_window[1])];
            let sides = sides.map(|(side, fills_window)| side.filter(|_| !fills_window));
            let wraps = grid.topology() != Topology::Plane;
            rule = rule.with_grid(board_for_window(sides, wraps, crossterm::terminal::size()?))?;
            self.window_board.0 = rule.grid();
        }
        let seed = lidka::format::fresh_seed();
        self.notice = self.editor.load_random(&rule, self.reading.density, seed)?.map(Notice::Note);
        self.document = Document::default();
        Ok(())
    }

    /// An error goes to the prompt that caused it, or else under the board.
    fn show_any_error(&mut self, outcome: Result<()>) {
        let Err(error) = outcome else { return };
        let text = crate::console::printable(&format!("{error:#}").replace('\n', " "));
        match &mut self.dialog {
            Some(Dialog::Prompt(prompt)) => prompt.error = Some(text),
            _ => self.notice = Some(Notice::Error(text)),
        }
    }

    fn awaited_work(&self) -> Option<String> {
        match self.editor.goal() {
            _ if self.editor.is_advancing() => Some("Advancing".into()),
            Some(goal) => Some(format!("Running to generation {}", abbreviate(goal, 18))),
            None => self.search.as_ref().map(|_| "Searching".into()),
        }
    }

    /// What the user is waiting for and how long it has taken, once that is long enough to notice.
    fn slow_work(&self) -> Option<(String, Duration)> {
        let (description, since) = match &self.task {
            Some(task) => (task.description.clone(), task.started),
            None => self.waiting.clone()?,
        };
        Some((description, since.elapsed())).filter(|(_, elapsed)| *elapsed >= PROGRESS_DELAY)
    }
}
