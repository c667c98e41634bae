//! The links and commands that bring someone else to this hall.

use ratatui::text::Span;

use super::Effect;
use super::context::Context;
use crate::keys::Binding;
use crate::look::{Target, palette};
use tiltyard_protocol::Address;

pub(super) const COPY: char = 'c';

pub(super) fn copy_key<A: Clone>(action: A) -> Binding<A> {
    Binding::new(COPY, "copy the link", action)
}

pub(super) fn span(link: String) -> Span<'static> {
    Span::styled(link, Target::Link.style().patch(palette::GOLD.bold()))
}

impl Context {
    pub(super) fn shared_address(&self) -> &Address {
        self.public_address.as_ref().unwrap_or(&self.address)
    }

    /// `None` if the server has no pages to play in.
    pub(super) fn join_link(&self, code: &str) -> Option<String> {
        self.session.doors.as_ref().map(|_| self.shared_address().url(&format!("/join/{code}")))
    }

    pub(super) fn ssh_line(&self, code: &str) -> Option<String> {
        let port = self.session.doors.as_ref()?.ssh_port?;
        Some(self.shared_address().ssh_line(port, &format!("join {code}")))
    }

    pub(super) fn copy(&mut self, link: Option<String>) {
        let what = if link.as_ref().is_some_and(|it| it.contains(' ')) { "line" } else { "link" };
        self.effects.extend(link.map(Effect::Copy));
        self.tell(match self.way {
            super::Way::Browser => format!("The {what} is copied."),
            _ => format!("The {what} is copied, if your terminal allows that. If not, select it."),
        });
    }
}
