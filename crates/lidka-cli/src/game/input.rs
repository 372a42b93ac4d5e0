//! Turns the terminal's events into the editor's.

use anyhow::Result;
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use lidka_editor::{Action, Command, Direction, Gesture, Key, Request, Tool};

use super::view::{DOTS_ACROSS, DOTS_DOWN};
use super::{Dialog, Ending, Game, Intent, Notice};

impl Game {
    /// Key releases are ignored, and so are mouse movements while a panel is open or a task runs.
    pub(super) fn cares_about(&self, event: &Event) -> bool {
        match event {
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved => {
                self.dialog.is_none() && self.task.is_none()
            }
            _ => !event.is_key_release(),
        }
    }

    pub(super) fn take_input(&mut self, event: Event) {
        let key = event.as_key_event().and_then(key_of);
        if key.is_some() || event.is_paste() {
            self.notice = None;
        }
        let outcome = match event {
            _ if self.task.is_some() => {
                self.wait_or_give_up(event, key);
                Ok(())
            }
            _ if key == Some(Key::Control('c')) => self.interrupt(),
            _ if self.dialog.is_some() => self.answer_dialog(&event, key),
            Event::Mouse(mouse) => self.take_mouse(mouse),
            Event::Paste(text) => {
                self.paste_text(text);
                Ok(())
            }
            _ => key
                .and_then(Key::command)
                .map_or(Ok(()), |command| self.confirm_then_do(Intent::Command(command))),
        };
        self.show_any_error(outcome);
    }

    /// Ctrl-C asks about unsaved drawing as `q` does, but will not ask twice.
    fn interrupt(&mut self) -> Result<()> {
        let quit = Command::Ask(Request::Quit);
        let has_asked =
            matches!(self.dialog, Some(Dialog::Unsaved { then }) if then == Intent::Command(quit));
        if self.editor.would_drop_drawing(quit) && !has_asked {
            return self.confirm_then_do(Intent::Command(quit));
        }
        self.ending = Some(Ending::Interrupted);
        Ok(())
    }

    fn take_mouse(&mut self, mouse: MouseEvent) -> Result<()> {
        let (column, row) = (u32::from(mouse.column), u32::from(mouse.row));
        let dot = [column * DOTS_ACROSS, row * DOTS_DOWN].map(i64::from);
        match mouse.kind {
            MouseEventKind::Down(button)
                if row * DOTS_DOWN < self.editor.camera().viewport().height =>
            {
                let gesture = match button {
                    MouseButton::Left if mouse.modifiers.is_empty() => Gesture::Draw,
                    MouseButton::Right => Gesture::Select,
                    _ => Gesture::Pan,
                };
                if gesture == Gesture::Draw && self.editor.may_be_slow(Action::Draw) {
                    self.start_slow_edit(Action::Draw, move |editor| editor.press(dot, gesture));
                    return Ok(());
                }
                let wants_to_draw = gesture == Gesture::Draw && self.editor.tool() != Tool::Stamp;
                let advice = match self.editor.camera().viewport().scale.magnification() {
                    1 => Some("From this far, dragging pans. Zoom in with ] to draw."),
                    2 => {
                        Some("A click reaches only the upper half of a character. Zoom in with ].")
                    }
                    _ => None,
                };
                self.notice =
                    advice.filter(|_| wants_to_draw).map(|text| Notice::Note(text.into()));
                self.editor.press(dot, gesture)?;
            }
            MouseEventKind::Drag(_) => self.editor.move_pointer(dot),
            MouseEventKind::Moved => {
                // The button may have come up while a panel was open, which would leave a drag going.
                self.editor.release();
                self.editor.hover(dot);
            }
            MouseEventKind::Down(_) | MouseEventKind::Up(_) => self.editor.release(),
            MouseEventKind::ScrollUp => self.editor.zoom_about(dot, 1),
            MouseEventKind::ScrollDown => self.editor.zoom_about(dot, -1),
            MouseEventKind::ScrollLeft | MouseEventKind::ScrollRight => {}
        }
        Ok(())
    }
}

fn key_of(event: KeyEvent) -> Option<Key> {
    let arrow = match event.modifiers.contains(KeyModifiers::SHIFT) {
        true => Key::ShiftArrow,
        false => Key::Arrow,
    };
    Some(match event.code {
        // AltGr, which some layouts need for brackets, arrives as Control with Alt.
        KeyCode::Char(letter) if event.modifiers == KeyModifiers::CONTROL => Key::Control(letter),
        KeyCode::Char(symbol) => Key::Character(symbol),
        KeyCode::Up => arrow(Direction::Up),
        KeyCode::Down => arrow(Direction::Down),
        KeyCode::Left => arrow(Direction::Left),
        KeyCode::Right => arrow(Direction::Right),
        KeyCode::Enter => Key::Enter,
        KeyCode::Tab => Key::Tab,
        KeyCode::BackTab => Key::ShiftTab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Esc => Key::Escape,
        _ => return None,
    })
}
