//! A page: one screen of the client, with its own state and its own key table.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use serde::Serialize;
use tiltyard_protocol::server::ServerMessage;

use super::context::Context;
use super::field::Field;
use super::talk::Audience;
use crate::keys::{Binding, Key, lookup};
use crate::playback::Playback;
use tiltyard_protocol::{Destination, MatchId, Tick};

pub(super) const HELP: Key = Key::Char('?');
pub(super) const CHAT: Key = Key::Char('/');

#[derive(Clone, PartialEq, Serialize)]
pub struct Playhead {
    pub tick: Tick,
    pub running: bool,
    pub speed: &'static str,
}

/// Where to go next.
pub(super) enum Go {
    Stay,
    /// Stay, and close whatever is in front.
    Front,
    Open(Box<dyn AnyPage>),
    /// Close this page, and open another in its place.
    Become(Box<dyn AnyPage>),
    /// Close all but the first page, and open this one.
    Replace(Box<dyn AnyPage>),
    Back,
    Home,
    Quit,
}

impl Go {
    pub(super) fn open(page: impl AnyPage + 'static) -> Self {
        Self::Open(Box::new(page))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layer {
    Full,
    /// Drawn over the page behind.
    Over,
}

/// How a page looks and what it listens to.
pub(super) trait Page: Send {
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

    /// A copy of it, if it stays open when the pages behind it change.
    fn carry_over(&self) -> Option<Box<dyn AnyPage>> {
        None
    }

    /// Who hears the player's chat, while this is a running match.
    fn audience(&self) -> Option<Audience> {
        None
    }

    /// Whether a terminal is to report clicks, which keeps it from selecting text.
    fn wants_mouse(&self) -> bool {
        false
    }

    /// For the window. `None`, here and for the place, leaves it to the pages behind.
    fn title(&mut self, _context: &Context) -> Option<String> {
        None
    }

    /// Where a reload returns to.
    fn place(&self, _context: &Context) -> Option<Destination> {
        None
    }

    /// The link that it shows.
    fn link(&self, _context: &Context) -> Option<String> {
        None
    }

    /// Where a replay is.
    fn playhead(&self) -> Option<Playhead> {
        None
    }

    fn seek(&mut self, _tick: Tick, _paused: bool) {}

    /// A click on what it drew as a `Target::Item`.
    fn click(&mut self, _item: usize, _context: &mut Context) -> Go {
        Go::Stay
    }

    /// False if time, a frame, or a key pressed while it steers has changed what it would draw.
    fn is_as_drawn(&self, _context: &Context) -> bool {
        true
    }

    fn is_challenge(&self) -> bool {
        false
    }

    fn is_table(&self) -> bool {
        false
    }

    /// Whether keys are held down here.
    fn steers(&self) -> bool {
        false
    }

    /// Whether it stands still while another page is in front.
    fn pauses(&self, _context: &Context) -> bool {
        false
    }

    /// Called on every page after every event, with whether another is in front.
    fn set_covered(&mut self, _covered: bool, _context: &mut Context) {}

    /// `None` leaves the message to the pages behind.
    fn receive(&mut self, _message: &ServerMessage, _context: &mut Context) -> Option<Go> {
        None
    }

    fn fetched(
        &mut self,
        _path: &str,
        _result: &Result<Bytes, String>,
        _context: &mut Context,
    ) -> Option<Go> {
        None
    }

    fn fetched_replay(
        &mut self,
        _id: MatchId,
        _result: &Result<Arc<Playback>, String>,
        _context: &mut Context,
    ) -> Option<Go> {
        None
    }

    /// Called on the front page after every event.
    fn pass_time(&mut self, _context: &mut Context) {}

    fn next_wake(&self, _context: &Context) -> Option<Duration> {
        None
    }
}

/// What a page's keys do. The one table drives input, the bar and help.
pub(super) trait Keyed {
    type Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Self::Action>>;

    fn act(&mut self, action: Self::Action, context: &mut Context) -> Go;
}

/// Hides what a page's actions are.
pub(super) trait AnyPage: Page {
    fn bindings(&mut self, context: &Context) -> Vec<Binding<()>>;

    /// With help before the way out, wherever `?` opens it.
    fn bindings_and_help(&mut self, context: &Context) -> Vec<Binding<()>> {
        if context.framed {
            return Vec::new();
        }
        let mut rows = self.bindings(context);
        if self.field().is_none() && !rows.iter().any(|row| row.keys.contains(&(HELP, ()))) {
            let last = rows.iter().rposition(|row| row.hinted).unwrap_or(0);
            rows.insert(last, Binding::new(HELP, "help", ()));
        }
        rows
    }

    /// `None` if the key that was pressed does nothing here.
    fn press(&mut self, context: &mut Context) -> Option<Go>;
}

impl<P: Page + Keyed> AnyPage for P {
    fn bindings(&mut self, context: &Context) -> Vec<Binding<()>> {
        self.keys(context).into_iter().map(|row| row.map(drop)).collect()
    }

    fn press(&mut self, context: &mut Context) -> Option<Go> {
        let action = lookup(self.keys(context), context.pressed)?;
        Some(self.act(action, context))
    }
}
