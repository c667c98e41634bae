//! The real terminal: taking it over, drawing on it, and giving it back whatever happens.

#[cfg_attr(not(unix), path = "console.rs")]
mod input;
#[cfg(unix)]
mod probe;

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{self, KeyboardEnhancementFlags};
use crossterm::terminal::{
    DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode,
    enable_raw_mode,
};
use crossterm::{cursor, execute, style};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;

pub(crate) use self::input::{Input, suspend};

static TAKEN: AtomicBool = AtomicBool::new(false);
static REPORTING_RELEASES: AtomicBool = AtomicBool::new(false);

/// By the locale. Containers often set none, whatever the terminal, so that alone says nothing.
pub(crate) fn has_unicode() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(crate::variables::get);
    cfg!(not(unix))
        || locale.is_none_or(|name| name.to_lowercase().replace('-', "").contains("utf8"))
}

pub(crate) fn check_kind() -> Result<(), String> {
    match std::env::var("TERM").as_deref() {
        Ok(kind @ ("dumb" | "unknown")) => Err(format!(
            "this terminal cannot draw a screen (TERM={kind}). Use another, or set TERM=xterm if it can"
        )),
        _ => Ok(()),
    }
}

/// Dropping it restores the terminal, and so does a panic on its thread.
pub(crate) struct Terminal {
    backend: CrosstermBackend<BufWriter<Stdout>>,
    /// What is on the screen. It is empty if that is not known.
    shown: Buffer,
}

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
        let mut terminal = Self { backend, shown: Buffer::default() };
        terminal.enter().map(|()| terminal)
    }

    fn enter(&mut self) -> io::Result<()> {
        self.shown = Buffer::default();
        enable_raw_mode()?;
        TAKEN.store(true, Ordering::Relaxed);
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, cursor::Hide)?;
        let _ = execute!(io::stdout(), event::EnableBracketedPaste, event::EnableFocusChange);
        Ok(())
    }

    /// Draws nothing while the shell has the terminal.
    pub(crate) fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        if !is_taken() {
            return Ok(());
        }
        let mut next = Buffer::empty(self.backend.size()?.into());
        paint(&mut next);
        if self.shown.area != next.area {
            self.backend.clear()?;
            self.shown = Buffer::empty(next.area);
        }
        for run in tiltyard_screens::changes(&self.shown, &next) {
            self.backend.draw(run.into_iter())?;
        }
        self.shown = next;
        self.backend.flush()
    }

    /// Asks for key releases, from terminals that speak the kitty protocol; others ignore this.
    /// It is off except in play, since it also stops dead keys and input methods from composing.
    pub(crate) fn report_releases(&mut self, wanted: bool) {
        report_releases(wanted && is_taken());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn is_taken() -> bool {
    TAKEN.load(Ordering::Relaxed)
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
            EnableLineWrap,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = disable_raw_mode();
    }
}
