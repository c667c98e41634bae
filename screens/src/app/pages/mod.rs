//! The client's screens, other than the games' own.

mod archive;
mod banner;
mod challenge;
mod challenged;
mod chat;
mod daily;
mod dialog;
mod editor;
mod end;
mod form;
mod help;
mod home;
mod interrupted;
mod leaderboards;
mod list;
mod live;
mod map;
mod opening;
mod own_rank;
mod play;
mod profile;
mod prompt;
mod queue;
mod raids;
mod scouting;
mod sign_in;
mod sign_ins;
mod standings;
mod table_form;
mod tournament_form;
mod tournaments;
mod viewer;
mod waiting;

pub(super) use archive::Archive;
pub(super) use challenged::Challenged;
pub(super) use chat::Chat;
pub(super) use daily::Daily;
pub(super) use dialog::Dialog;
pub(super) use editor::Editor;
pub(super) use help::Help;
pub(super) use home::Home;
pub(super) use interrupted::Interrupted;
pub(super) use map::Map;
pub(super) use opening::Opening;
pub(super) use play::Play;
pub(super) use queue::InQueue;
pub(super) use raids::Raids;
pub(super) use sign_in::SignIn;
pub(super) use standings::Standings;
pub(super) use viewer::Viewer;
pub(super) use waiting::Waiting;

/// What nearly every page needs.
mod prelude {
    pub(super) use std::time::Duration;

    pub(super) use bytes::Bytes;
    pub(super) use ratatui::buffer::Buffer;
    pub(super) use ratatui::layout::{Margin, Rect};
    pub(super) use ratatui::text::{Line, Span};
    pub(super) use tiltyard_protocol::client::ClientMessage;
    pub(super) use tiltyard_protocol::server::ServerMessage;

    pub(super) use crate::app::context::Context;
    pub(super) use crate::app::field::Field;
    pub(super) use crate::app::loading::Loading;
    pub(super) use crate::app::page::{Go, Keyed, Layer, Page};
    pub(super) use crate::app::{Way, links, summary};
    pub(super) use crate::keys::{Arrow, Binding, Key};
    pub(super) use crate::look::{Target, paint, palette};
    pub(super) use tiltyard_protocol::Destination;

    /// The way out of a page, which ends its key table.
    pub(super) fn back<A: Clone>(label: &'static str, action: A) -> [Binding<A>; 2] {
        [Binding::new('q', label, action.clone()).unhinted(), Binding::new(Key::Esc, label, action)]
    }

    /// "Press `key`", and what that does. It takes a click.
    pub(super) fn offer(
        context: &Context,
        key: impl Into<Key>,
        text: impl ToString,
    ) -> Line<'static> {
        let key = key.into();
        Line::from(vec![
            context.look.key(key),
            Span::styled(text.to_string(), context.look.presses(key)),
        ])
    }

    /// A panel with a column of space inside each side.
    pub(super) fn padded_panel<'a>(
        buffer: &mut Buffer,
        area: Rect,
        title: impl Into<Line<'a>>,
    ) -> Rect {
        paint::panel(buffer, area, title).inner(Margin::new(1, 0))
    }
}
