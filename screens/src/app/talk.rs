//! Chat and notices, as they are shown. No name can hold a bracket, so no mark can be imitated.

use ratatui::text::{Line, Span};
use tiltyard_protocol::server::Chat;
use tiltyard_protocol::wording;

use crate::look::palette;

pub(super) enum Said {
    Chat(Chat),
    Notice(String),
}

impl Said {
    pub(super) fn line(&self) -> Line<'static> {
        match self {
            Self::Chat(chat) => chat_line(chat),
            Self::Notice(text) => Line::styled(format!("[hall] {text}"), palette::GOLD.bold()),
        }
    }

    pub(super) fn speaker(&self) -> Option<&String> {
        let Self::Chat(chat) = self else { return None };
        Some(&chat.from)
    }
}

pub(super) fn chat_line(Chat { from, text, moderator, program, .. }: &Chat) -> Line<'static> {
    let role = moderator.then(|| Span::styled("[mod] ", palette::GOOD.bold()));
    let name = Span::styled(format!("{from}{}: ", wording::mark(*program)), palette::SKY.bold());
    role.into_iter().chain([name, text.clone().into()]).collect()
}
