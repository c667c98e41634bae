//! A page: one screen of the client, with its own state and its own key table.

use std::time::Duration;

use bytes::Bytes;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use tiltyard_protocol::server::ServerMessage;

use super::context::Context;
use super::field::Field;
use crate::keys::{Binding, lookup};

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

    /// Whether keys are held down here.
    fn steers(&self) -> bool {
        false
    }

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
