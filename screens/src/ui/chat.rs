//! Chat and notices, as they are shown. No name can hold a bracket, so no mark can be imitated.

use tiltyard_protocol::server::Chat;
use tiltyard_protocol::wording;

use super::look::prelude::*;
use crate::session::{Audience, ChatEntry, ChatLog};

pub(crate) fn chat_line(Chat { from, text, moderator, program, .. }: &Chat) -> Line<'static> {
    let role = moderator.then(|| Span::styled("[mod] ", palette::GOOD.bold()));
    let name = Span::styled(format!("{from}{}: ", wording::mark(*program)), palette::SKY.bold());
    role.into_iter().chain([name, text.clone().into()]).collect()
}

/// For a reader who is now among `reader`.
pub(crate) fn entry_line(entry: &ChatEntry, reader: Audience) -> Line<'static> {
    match entry {
        ChatEntry::Said(chat, audience) => {
            let mark = match (audience, reader) {
                (Audience::Spectators(_), _) => Span::styled("(spectators only) ", palette::GOOD),
                (Audience::Players(_), Audience::Hall) => Span::styled("(match) ", palette::FAINT),
                _ => Span::default(),
            };
            [mark].into_iter().chain(chat_line(chat)).collect()
        }
        ChatEntry::Notice(text) => Line::styled(format!("[hall] {text}"), palette::GOLD.bold()),
    }
}

/// The history in rows of at most `width` columns, oldest first.
pub(crate) fn history_rows(log: &ChatLog, width: u16) -> Vec<Line<'static>> {
    let lines = log.shown().map(|entry| entry_line(entry, log.audience()));
    lines.flat_map(|line| paint::hang(line, width.into())).collect()
}
