//! A page: one screen of the client, with its own state and its own key table.

mod table;

use std::any::Any;
use std::time::Duration;

use tiltyard_protocol::server::ServerMessage;
use tiltyard_protocol::{Destination, Listing};

pub(crate) use self::table::{Keys, Offer, challenge_offer, offer};
use super::context::Context;
use super::field::Field;
use super::keys::{Binding, Key, lookup};
use super::look::prelude::*;
use super::query::AnyQuery;
use crate::session::Audience;

pub(crate) const HELP: Key = Key::Char('?');
pub(crate) const CHAT: Key = Key::Char('/');

/// Where to go next.
pub(crate) enum Go {
    Stay,
    /// Stay, and close whatever is in front.
    Front,
    Open(Box<dyn AnyPage>),
    To(Route),
    /// Close this page, and open another in its place.
    Become(Box<dyn AnyPage>),
    /// Close all but the first page, and open this one.
    Replace(Box<dyn AnyPage>),
    Back,
    Home,
    /// Quit, after a question if something would be lost.
    Quit,
    /// Quit, whatever is lost.
    Exit,
}

impl Go {
    pub(crate) fn open(page: impl Page) -> Self {
        Self::Open(Box::new(page))
    }

    /// Closes this page as the other opens.
    pub(crate) fn in_place(self) -> Self {
        if let Self::Open(page) = self { Self::Become(page) } else { Self::Back }
    }
}

impl From<()> for Go {
    fn from((): ()) -> Self {
        Self::Stay
    }
}

/// A page that the shell opens, for a caller that cannot import it.
pub(crate) enum Route {
    Place(Destination),
    Chat,
    Challenge { opponent: Option<String>, mode: String },
    Leaderboards(&'static Listing),
    Password,
    QuitQuestion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    Full,
    /// Drawn over the page behind.
    Over,
}

pub(crate) trait Page: Any + Send {
    /// Fills in the one table that drives input, the bar and help. The way out comes last.
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context)
    where
        Self: Sized;

    /// `area` is at least 80×23. The row below it is the bar's.
    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer);

    fn layer(&self) -> Layer {
        Layer::Full
    }

    /// What stands in the bar before the keys.
    fn status(&self, _context: &Context, _width: u16) -> Line<'static> {
        Line::default()
    }

    /// What help says beside the keys.
    fn guide(&self) -> &'static [&'static str] {
        &[]
    }

    /// Where typed characters go, instead of to the key table.
    fn field(&mut self) -> Option<&mut Field> {
        None
    }

    fn paste(&mut self, text: &str, context: &mut Context) -> Go {
        self.field().into_iter().for_each(|field| field.paste(text, context));
        Go::Stay
    }

    fn file_opened(&mut self, _path: String, _text: String, _context: &mut Context) -> Go {
        Go::Stay
    }

    fn file_saved(&mut self, _path: String, _context: &mut Context) -> Go {
        Go::Stay
    }

    /// Who hears the player's chat, while this is a running match.
    fn audience(&self) -> Option<Audience> {
        None
    }

    /// Whether a terminal is to report clicks, which keeps it from selecting text.
    fn wants_mouse(&self) -> bool {
        false
    }

    /// The window's title. `None` leaves it to the pages behind.
    fn title(&mut self, _context: &Context) -> Option<String> {
        None
    }

    /// A click on what it drew as a `Target::Item`.
    fn click(&mut self, _item: usize, _context: &mut Context) -> Go {
        Go::Stay
    }

    /// Whether keys are held down here.
    fn steers(&self) -> bool {
        false
    }

    /// Whether it stands still while another page is in front.
    fn pauses(&self) -> bool {
        false
    }

    /// Called on every page after every event, with whether another is in front.
    fn set_covered(&mut self, _covered: bool, _context: &mut Context) {}

    /// `None` leaves the message to the pages behind.
    fn receive(&mut self, _message: &ServerMessage, _context: &mut Context) -> Option<Go> {
        None
    }

    /// All that it has asked for over HTTP. The shell hands each its answers, and keeps it fresh.
    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        Vec::new()
    }

    /// One of its queries has been answered.
    fn fetched(&mut self, _context: &mut Context) -> Go {
        Go::Stay
    }

    /// Called on the front page after every event.
    fn pass_time(&mut self, _context: &mut Context) {}

    /// If it shows a count of seconds: when that began.
    fn counts_from(&self, _context: &Context) -> Option<Duration> {
        None
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        let start = self.counts_from(context)?;
        Some(start + Duration::from_secs((context.now - start).as_secs() + 1))
    }

    /// False if time, a frame, or a key pressed while it steers has changed what it would draw.
    fn is_as_drawn(&self, context: &Context) -> bool {
        self.counts_from(context).is_none()
    }
}

/// Hides which page a key table belongs to.
pub(crate) trait AnyPage: Page {
    fn bindings(&mut self, context: &Context) -> Vec<Binding<Key>>;

    /// With help before the way out, wherever `?` opens it.
    fn bindings_and_help(&mut self, context: &Context) -> Vec<Binding<Key>> {
        let mut rows = self.bindings(context);
        if self.field().is_none() && !rows.iter().any(|row| row.keys.contains(&(HELP, HELP))) {
            let last = rows.iter().rposition(|row| row.hinted).unwrap_or(0);
            rows.insert(last, Binding::new(HELP, "help", HELP));
        }
        rows
    }

    /// `None` if the key does nothing here.
    fn press(&mut self, key: Key, context: &mut Context) -> Option<Go>;
}

impl<P: Page> AnyPage for P {
    fn bindings(&mut self, context: &Context) -> Vec<Binding<Key>> {
        Keys::of(self, context).into_iter().map(Binding::without_actions).collect()
    }

    fn press(&mut self, key: Key, context: &mut Context) -> Option<Go> {
        let action = lookup(Keys::of(self, context), key)?;
        Some(action(self, context))
    }
}
