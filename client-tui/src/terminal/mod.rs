//! The real terminal: taking it over, drawing on it, and giving it back whatever happens.

#[cfg_attr(not(unix), path = "console.rs")]
mod input;
#[cfg(unix)]
mod probe;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use tiltyard_screens::{App, Colours, Display, Event, ansi};

pub(crate) use self::input::{TerminalInput, suspend};

static TAKEN: AtomicBool = AtomicBool::new(false);
static REPORTING_RELEASES: AtomicBool = AtomicBool::new(false);

pub(crate) fn has_unicode() -> bool {
    let locale = ansi::LOCALES.into_iter().find_map(crate::variables::get);
    cfg!(not(unix)) || ansi::has_unicode(locale.as_deref())
}

pub(crate) fn colours() -> Colours {
    use crate::variables::get;
    match get("TERM") {
        _ if get("NO_COLOR").is_some() => Colours::None,
        // Windows' own consoles set no `TERM`, and all that take escape sequences have every colour.
        None if cfg!(windows) => Colours::True,
        kind => Colours::of_terminal(&kind.unwrap_or_default(), get("COLORTERM").as_deref()),
    }
}

pub(crate) fn check_kind() -> Result<(), String> {
    ansi::check_terminal(&crate::variables::get("TERM").unwrap_or_default())
}

/// Dropping it restores the terminal, and so does a panic on its thread.
pub(crate) struct Terminal {
    display: Display,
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
        let mut terminal = Self { display: Display::default() };
        terminal.enter().map(|()| terminal)
    }

    fn enter(&mut self) -> io::Result<()> {
        self.display = Display::default();
        enable_raw_mode()?;
        // On Windows, this check also turns on escape sequences.
        #[cfg(windows)]
        crossterm::ansi_support::supports_ansi();
        TAKEN.store(true, Ordering::Relaxed);
        send(ansi::ENTER)
    }

    /// The shell has the terminal, or the screen shows the app as it is.
    pub(crate) fn is_up_to_date(&self, app: &App) -> bool {
        !is_taken() || (self.display.size() != (0, 0) && app.is_as_drawn())
    }

    pub(crate) fn draw(&mut self, app: &mut App) -> io::Result<()> {
        send(&self.display.draw(app, crossterm::terminal::size()?))
    }

    pub(crate) fn resolve_click(&self, event: Event) -> Event {
        self.display.resolve_click(event)
    }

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

pub(crate) fn send(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

fn report_releases(wanted: bool) {
    if REPORTING_RELEASES.swap(wanted, Ordering::Relaxed) != wanted {
        let _ = send(ansi::report_releases(wanted));
    }
}

fn restore() {
    if TAKEN.swap(false, Ordering::Relaxed) {
        report_releases(false);
        let _ = send(ansi::LEAVE);
        let _ = disable_raw_mode();
    }
}
