//! Tells pasted text from typing, in a terminal that does not mark it as pasted.
//!
//! Such a terminal, and any on Windows, sends a paste as keys, which would run as commands. They
//! come faster than anyone types, so a burst of them is turned back into one paste. Once the
//! terminal has marked a paste, its keys are taken as they come.

use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyModifiers};

/// Two keys may be pressed together, but not three.
const FEWEST_PASTED_KEYS: usize = 3;
const AT_ONCE: Duration = Duration::from_millis(1);
/// How long a key waits for the next of a burst. Windows hands over a paste a few keys at a time.
const KEY_GAP: Duration = if cfg!(windows) { Duration::from_millis(20) } else { AT_ONCE };
/// How long a paste waits for more of itself, since a long one crosses a network in pieces.
const PASTE_GAP: Duration = Duration::from_millis(200);

/// Passes the terminal's events to `send`, until that returns false.
pub fn forward_events(mut send: impl FnMut(Event) -> bool) -> io::Result<()> {
    let next_within = |wait| event::poll(wait)?.then(event::read).transpose();
    let mut marks_pastes = false;
    loop {
        let first = event::read()?;
        marks_pastes |= first.is_paste();
        let events = match first {
            Event::Paste(text) if text.is_empty() => continue,
            _ if marks_pastes => vec![first],
            _ => burst(first, next_within)?,
        };
        if !events.into_iter().all(&mut send) {
            return Ok(());
        }
    }
}

/// An event and those that follow it at once, as one paste if that is what they are.
fn burst(
    first: Event,
    mut next_within: impl FnMut(Duration) -> io::Result<Option<Event>>,
) -> io::Result<Vec<Event>> {
    let Some(first_symbol) = symbol_of(&first) else { return Ok(vec![first]) };
    let (mut events, mut text) = (vec![first], String::from(first_symbol));
    // A key that is held down repeats, and a slow network bunches the repeats.
    let (mut keys, mut is_one_key) = (1, true);
    while keys < FEWEST_PASTED_KEYS || is_one_key {
        let wait = if keys > 1 && is_one_key { AT_ONCE } else { KEY_GAP };
        let Some(event) = next_within(wait)? else { return Ok(events) };
        let (symbol, is_release) = (symbol_of(&event), event.is_key_release());
        events.push(event);
        match symbol {
            Some(symbol) => {
                text.push(symbol);
                (keys, is_one_key) = (keys + 1, is_one_key && symbol == first_symbol);
            }
            None if is_release => {}
            None => return Ok(events),
        }
    }

    // Control characters in the text are dropped. Mouse and resize events follow the paste.
    let mut others = Vec::new();
    while let Some(event) = next_within(PASTE_GAP)? {
        text.extend(symbol_of(&event));
        if !event.is_key() {
            others.push(event);
        }
    }
    Ok([Event::Paste(text)].into_iter().chain(others).collect())
}

/// The character of a text that would arrive as this event.
fn symbol_of(event: &Event) -> Option<char> {
    let key = event.as_key_press_event()?;
    match (key.code, key.modifiers) {
        (KeyCode::Char('j') | KeyCode::Enter, KeyModifiers::CONTROL) => Some('\n'),
        (KeyCode::Char(_), KeyModifiers::CONTROL) => None,
        (KeyCode::Char(symbol), _) => Some(symbol),
        (KeyCode::Enter, _) => Some('\r'),
        (KeyCode::Tab, _) => Some('\t'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyEvent, KeyEventKind};

    use super::*;

    fn keys(text: &str) -> Vec<Event> {
        let key = |symbol| match symbol {
            '\r' => KeyCode::Enter.into(),
            '\n' => KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL),
            '\x03' => KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL),
            _ => KeyCode::Char(symbol).into(),
        };
        text.chars().map(key).map(Event::Key).collect()
    }

    /// What is made of groups of events that come `pause` milliseconds apart.
    fn heard(groups: &[Vec<Event>], pause: u64) -> Vec<Event> {
        let timed = groups.iter().flat_map(|group| {
            let gaps =
                [Duration::from_millis(pause)].into_iter().chain(std::iter::repeat(Duration::ZERO));
            gaps.zip(group.clone())
        });
        let (mut timed, mut heard) = (timed.peekable(), Vec::new());
        while let Some((_, first)) = timed.next() {
            let next_within = |wait| Ok(timed.next_if(|(gap, _)| *gap <= wait).map(|next| next.1));
            heard.extend(burst(first, next_within).unwrap());
        }
        heard
    }

    #[test]
    fn a_burst_of_keys_is_a_paste_even_in_pieces() {
        let pieces = ["....O\r\n", "O", "\x03", "qn"].map(keys);
        assert_eq!(heard(&pieces, 150), [Event::Paste("....O\r\nOqn".into())]);
    }

    #[test]
    fn fast_typing_and_held_keys_are_keys() {
        let typed = ["g", "10", "0", "\r", "     ", "]]]]", "\x03"].map(keys);
        assert_eq!(heard(&typed, 30), typed.concat());
    }

    #[test]
    fn releases_and_other_events_do_not_break_a_paste() {
        let release =
            KeyEvent::new_with_kind(KeyCode::Char('x'), KeyModifiers::NONE, KeyEventKind::Release);
        let mut events: Vec<_> =
            keys("2o$2o!").into_iter().flat_map(|key| [key, Event::Key(release)]).collect();
        events.insert(8, Event::Resize(9, 9));
        assert_eq!(heard(&[events], 0), [Event::Paste("2o$2o!".into()), Event::Resize(9, 9)]);
    }
}
