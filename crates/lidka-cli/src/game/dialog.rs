//! The panels that take the keyboard for a while, and what their keys do.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use crossterm::event::Event;
use lidka::count::parse_count;
use lidka_editor::{Direction, Key};
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

use super::library::Library;
use super::{Game, Intent, Notice, files};

/// No answer is longer; more than this was pasted by mistake.
const LONGEST_PASTED_ANSWER: usize = 4096;

pub enum Dialog {
    Prompt(Prompt),
    Library(Library),
    Help {
        scroll: u16,
    },
    /// What the pattern is, once that is known.
    Identity {
        title: String,
        answer: Arc<OnceLock<String>>,
        scroll: u16,
    },
    /// Asks what to do with unsaved drawing, before a command that would drop it.
    Unsaved {
        then: Intent,
    },
    /// Asks before a save replaces a file.
    Replace {
        name: String,
        then: Option<Intent>,
    },
}

#[derive(Clone, Copy)]
pub enum Question {
    Generation,
    Cell,
    Rule,
    Open,
    Save { then: Option<Intent> },
}

pub struct Prompt {
    pub question: Question,
    pub input: Input,
    /// The answer if nothing is typed. Tab takes it up for editing.
    pub suggestion: String,
    pub error: Option<String>,
}

impl Prompt {
    fn edit(&mut self, event: &Event) {
        if edit_text(&mut self.input, event) {
            self.error = None;
        }
    }
}

impl Game {
    pub(super) fn ask(&mut self, question: Question) {
        let suggestion = match question {
            Question::Generation | Question::Cell | Question::Open => String::new(),
            Question::Rule => self.editor.pattern().rule().to_string(),
            Question::Save { .. } => {
                self.editor.pause();
                self.document.suggested_name()
            }
        };
        let prompt = Prompt { question, input: Input::default(), suggestion, error: None };
        self.dialog = Some(Dialog::Prompt(prompt));
    }

    pub(super) fn answer_dialog(&mut self, event: &Event, key: Option<Key>) -> Result<()> {
        use Direction::{Down, Left, Right, Up};
        let Some(dialog) = &mut self.dialog else { return Ok(()) };
        if let (Dialog::Prompt(Prompt { question: Question::Open, .. }), Event::Paste(text)) =
            (&dialog, event)
            && (text.trim().contains(['\n', '\r']) || text.len() > LONGEST_PASTED_ANSWER)
        {
            self.read(files::Source::Text(text.clone()));
            return Ok(());
        }
        match (dialog, key) {
            (_, Some(Key::Escape)) => self.dialog = None,

            (Dialog::Prompt(prompt), Some(Key::Enter)) => {
                let typed = prompt.input.value().trim();
                let answer = if typed.is_empty() { &prompt.suggestion } else { typed }.to_owned();
                let question = prompt.question;
                self.take_answer(question, answer)?;
            }
            (Dialog::Prompt(prompt), Some(Key::Tab | Key::Arrow(Right)))
                if prompt.input.value().is_empty() =>
            {
                prompt.input = Input::new(prompt.suggestion.clone());
            }
            (Dialog::Prompt(prompt), _) => prompt.edit(event),

            (Dialog::Library(library), Some(Key::Arrow(Up))) => library.move_by(-1),
            (Dialog::Library(library), Some(Key::Arrow(Down))) => library.move_by(1),
            (Dialog::Library(library), Some(Key::Arrow(Left))) => library.change_kind(-1),
            (Dialog::Library(library), Some(Key::Arrow(Right))) => library.change_kind(1),
            (Dialog::Library(library), Some(Key::Enter)) => {
                let Some(chosen) = library.chosen() else { return Ok(()) };
                self.dialog = None;
                self.read_entry(chosen, |game, pattern| game.pick_up(&pattern, "pick it with Tab"));
            }
            (Dialog::Library(library), Some(Key::Tab)) => {
                let Some(chosen) = library.chosen() else { return Ok(()) };
                self.confirm_then_do(Intent::Open(chosen))?;
            }
            (Dialog::Library(library), _) => library.edit(event),

            (Dialog::Help { scroll } | Dialog::Identity { scroll, .. }, Some(Key::Arrow(Up))) => {
                *scroll = scroll.saturating_sub(1)
            }
            (Dialog::Help { scroll } | Dialog::Identity { scroll, .. }, Some(Key::Arrow(Down))) => {
                *scroll = scroll.saturating_add(1)
            }
            (Dialog::Help { .. }, Some(_)) => self.dialog = None,
            (Dialog::Identity { .. }, Some(key)) => {
                self.dialog = None;
                key.command()
                    .map_or(Ok(()), |command| self.confirm_then_do(Intent::Command(command)))?;
            }

            (&mut Dialog::Unsaved { then }, Some(Key::Character('y') | Key::Enter)) => {
                self.ask(Question::Save { then: Some(then) });
            }
            (&mut Dialog::Unsaved { then }, Some(Key::Character('n'))) => {
                self.do_now(then)?;
            }
            (Dialog::Replace { name, then }, Some(Key::Character(answer @ ('y' | 'n')))) => {
                let (name, then) = (name.clone(), *then);
                self.ask(Question::Save { then });
                if answer == 'y' {
                    self.save(name, then);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The prompt stays open until its answer has worked, so that a mistake can be put right.
    fn take_answer(&mut self, question: Question, answer: String) -> Result<()> {
        match question {
            _ if answer.is_empty() => {}
            Question::Generation => self.editor.go_to(parse_count(&answer)?)?,
            Question::Cell => self.editor.go_to_cell(answer.parse()?)?,
            Question::Rule => {
                let mut rule = self.reading.library.parse(&answer)?;
                if !answer.contains(':') {
                    rule = rule.with_grid(self.editor.pattern().rule().grid())?;
                }
                self.notice = self.editor.set_rule(rule)?.map(Notice::Note);
            }
            Question::Open => self.open(answer)?,
            Question::Save { then } => {
                let answer = files::with_extension(answer);
                if self.document.would_replace_another(&answer) {
                    self.dialog = Some(Dialog::Replace { name: answer, then });
                    return Ok(());
                }
                self.save(answer, then);
            }
        }
        if self.task.is_none() {
            self.dialog = None;
        }
        Ok(())
    }
}

/// Says whether the text changed.
pub fn edit_text(input: &mut Input, event: &Event) -> bool {
    let Event::Paste(text) = event else {
        return input.handle_event(event).is_some_and(|changed| changed.value);
    };
    for symbol in text.chars().filter(|symbol| !symbol.is_control()).take(LONGEST_PASTED_ANSWER) {
        input.handle(InputRequest::InsertChar(symbol));
    }
    true
}
