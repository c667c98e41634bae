//! What the player does, where the system gives keys and not bytes.

use std::io;

use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use tiltyard_screens::{Arrow, Event, Key};
use tokio::sync::mpsc;

use super::Terminal;

const QUEUE: usize = 256;

pub(crate) struct TerminalInput(mpsc::Receiver<Event>);

impl TerminalInput {
    pub(crate) fn start() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel(QUEUE);
        std::thread::spawn(move || {
            while let Ok(event) = event::read() {
                if translate(event).is_some_and(|event| sender.blocking_send(event).is_err()) {
                    break;
                }
            }
        });
        Ok(Self(receiver))
    }

    /// `None` when the client is to end.
    pub(crate) async fn next(&mut self, terminal: &mut Terminal) -> Option<Event> {
        tokio::select! {
            event = self.0.recv() => {
                // Only a new size is sent as this.
                if matches!(event, Some(Event::Wake)) {
                    terminal.display = Default::default();
                }
                event
            }
            _ = tokio::signal::ctrl_c() => None,
        }
    }
}

/// There are no jobs to suspend here.
pub(crate) fn suspend() {}

fn translate(event: event::Event) -> Option<Event> {
    match event {
        event::Event::Key(key) => translate_key(key),
        event::Event::Paste(text) => Some(Event::Paste(text)),
        event::Event::FocusLost => Some(Event::FocusLost),
        event::Event::Resize(..) => Some(Event::Wake),
        _ => None,
    }
}

fn translate_key(KeyEvent { code, modifiers, kind, .. }: KeyEvent) -> Option<Event> {
    // AltGr arrives as Control and Alt together, and types an ordinary character.
    let control =
        modifiers.contains(KeyModifiers::CONTROL) && !modifiers.contains(KeyModifiers::ALT);
    let key = match code {
        KeyCode::Char(typed) if !control || kind == KeyEventKind::Release => Key::Char(typed),
        KeyCode::Char('c' | 'C') => return Some(Event::Interrupt),
        KeyCode::Char('h') | KeyCode::Backspace => Key::Backspace,
        KeyCode::Char('u') => Key::ClearLine,
        KeyCode::Char('j') | KeyCode::Enter => Key::Enter,
        KeyCode::Up => Arrow::Up.into(),
        KeyCode::Down => Arrow::Down.into(),
        KeyCode::Left => Arrow::Left.into(),
        KeyCode::Right => Arrow::Right.into(),
        KeyCode::Esc => Key::Esc,
        KeyCode::Tab => Key::Tab,
        KeyCode::Delete => Key::Delete,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        _ => return None,
    };
    Some(if kind == KeyEventKind::Release { Event::Release(key) } else { Event::Press(key) })
}
