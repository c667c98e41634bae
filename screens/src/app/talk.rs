//! Chat and notices, as they are shown. No name can hold a bracket, so no mark can be imitated.

use ratatui::text::{Line, Span};
use tiltyard_protocol::server::Chat;
use tiltyard_protocol::{MatchId, wording};

use crate::look::palette;

/// Who hears a line of chat. Spectators hear the players too.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    Hall,
    Players(MatchId),
    Spectators(MatchId),
}

impl Audience {
    pub(super) fn match_id(self) -> Option<MatchId> {
        match self {
            Self::Hall => None,
            Self::Players(id) | Self::Spectators(id) => Some(id),
        }
    }
}

pub(super) enum Said {
    Chat(Chat, Audience),
    Notice(String),
}

impl Said {
    /// For a reader who is now among `reader`.
    pub(super) fn line(&self, reader: Audience) -> Line<'static> {
        match self {
            Self::Chat(chat, audience) => {
                let mark = match (audience, reader) {
                    (Audience::Spectators(_), _) => {
                        Span::styled("(spectators only) ", palette::GOOD)
                    }
                    (Audience::Players(_), Audience::Hall) => {
                        Span::styled("(match) ", palette::FAINT)
                    }
                    _ => Span::default(),
                };
                [mark].into_iter().chain(chat_line(chat)).collect()
            }
            Self::Notice(text) => Line::styled(format!("[hall] {text}"), palette::GOLD.bold()),
        }
    }

    /// The hall's history has every line, and a match's only its own and the notices.
    pub(super) fn is_shown_to(&self, reader: Audience) -> bool {
        let Self::Chat(_, audience) = self else { return true };
        reader == Audience::Hall || reader.match_id() == audience.match_id()
    }

    pub(super) fn speaker(&self) -> Option<&String> {
        let Self::Chat(chat, _) = self else { return None };
        Some(&chat.from)
    }
}

pub(super) fn chat_line(Chat { from, text, moderator, program, .. }: &Chat) -> Line<'static> {
    let role = moderator.then(|| Span::styled("[mod] ", palette::GOOD.bold()));
    let name = Span::styled(format!("{from}{}: ", wording::mark(*program)), palette::SKY.bold());
    role.into_iter().chain([name, text.clone().into()]).collect()
}
