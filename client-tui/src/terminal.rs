//! The real terminal: taking it over, reading it, and giving it back whatever happens.

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, KeyboardEnhancementFlags,
};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute, style};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use tiltyard_screens::{Arrow, Event, Key};
use tokio::sync::mpsc;

const INPUT_QUEUE: usize = 256;

static TAKEN: AtomicBool = AtomicBool::new(false);
static REPORTING_RELEASES: AtomicBool = AtomicBool::new(false);

/// Dropping it restores the terminal, and so does a panic on its thread.
pub(crate) struct Terminal(
    std::mem::ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
);

impl Terminal {
    pub(crate) fn take() -> io::Result<Self> {
        let (owner, report) = (std::thread::current().id(), std::panic::take_hook());
        // An embedded server survives a panic on another thread, and the screen should too.
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().id() == owner {
                restore();
                report(panic);
            }
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(64 << 10, io::stdout()));
        // Ratatui's own drop prints if the terminal has gone, and printing then panics.
        let terminal = Self(std::mem::ManuallyDrop::new(ratatui::Terminal::new(backend)?));
        enable_raw_mode()?;
        TAKEN.store(true, Ordering::Relaxed);
        execute!(io::stdout(), EnterAlternateScreen, cursor::Hide)?;
        let _ = execute!(io::stdout(), event::EnableBracketedPaste, event::EnableFocusChange);
        Ok(terminal)
    }

    pub(crate) fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.0.draw(|frame| paint(frame.buffer_mut())).map(drop)
    }

    /// Asks for key releases, from terminals that speak the kitty protocol; others ignore this.
    /// It is off except in play, since it also stops dead keys and input methods from composing.
    pub(crate) fn report_releases(&mut self, wanted: bool) {
        report_releases(wanted);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn report_releases(wanted: bool) {
    let _ = match (REPORTING_RELEASES.swap(wanted, Ordering::Relaxed), wanted) {
        (false, true) => execute!(
            io::stdout(),
            event::PushKeyboardEnhancementFlags(KeyboardEnhancementFlags::all())
        ),
        (true, false) => execute!(io::stdout(), event::PopKeyboardEnhancementFlags),
        _ => Ok(()),
    };
}

fn restore() {
    if TAKEN.swap(false, Ordering::Relaxed) {
        report_releases(false);
        let _ = execute!(io::stdout(), event::DisableBracketedPaste, event::DisableFocusChange);
        let _ = execute!(
            io::stdout(),
            style::SetAttribute(style::Attribute::Reset),
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = disable_raw_mode();
    }
}

/// Reads on a thread that nobody waits for: crossterm spins for ever once the terminal hangs up.
pub(crate) fn input() -> mpsc::Receiver<Event> {
    let (sender, receiver) = mpsc::channel(INPUT_QUEUE);
    std::thread::spawn(move || {
        while let Ok(event) = event::read() {
            if translate(event).is_some_and(|event| sender.blocking_send(event).is_err()) {
                break;
            }
        }
    });
    receiver
}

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
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        _ => return None,
    };
    Some(if kind == KeyEventKind::Release { Event::Release(key) } else { Event::Press(key) })
}
