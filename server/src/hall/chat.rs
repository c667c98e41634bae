//! What is said in the hall: chat, and the hall's own notices.

use std::collections::VecDeque;

use tiltyard_protocol::server::{Chat, Error, Notice, ServerMessage};
use tiltyard_protocol::{Player, PlayerId};

use super::visitors::Visitor;
use super::{Hall, State};
use crate::net::connection::Encoded;

const RECENT_LINES: usize = 20;

/// The oldest line first, each with its speaker.
#[derive(Default)]
pub(super) struct RecentChat(VecDeque<(PlayerId, Chat)>);

impl RecentChat {
    pub(super) fn lines(&self) -> Vec<Chat> {
        self.0.iter().map(|(_, line)| line.clone()).collect()
    }
}

pub(super) fn notice(text: String) -> ServerMessage {
    ServerMessage::Notice(Notice { text })
}

impl Hall {
    /// Chat is heard where the speaker is: at a match, or in the hall.
    pub(crate) fn chat(&self, visitor: &Visitor, text: String) -> Result<(), Error> {
        let mut state = self.state.lock();
        let Player { id, name: from, former_names, moderator, program } =
            state.visitors.current(visitor)?;
        let line = Chat { from, former_names, text, moderator, program };
        let chat = Encoded::of(&ServerMessage::Chat(line.clone()));
        let (attended, limits) = (state.attended(visitor), &state.limiter.chat);
        let is_seated = matches!(attended, Some((_, Some(_), _)));
        if !is_seated {
            limits.line_to_crowd(visitor.caller.address, id)?;
        }
        if let Some((handle, ..)) = attended {
            return handle.chat(chat, is_seated);
        }
        limits.in_hall.take(())?;
        state.visitors.connections().for_each(|connection| connection.send_in_hall(&chat));
        if state.chat.0.len() == RECENT_LINES {
            state.chat.0.pop_front();
        }
        state.chat.0.push_back((id, line));
        Ok(())
    }

    /// Those who come later are not shown what this player has said.
    pub(crate) fn unsay(&self, player: PlayerId) {
        self.state.lock().chat.0.retain(|(speaker, _)| *speaker != player);
    }

    /// To everyone, in a match too.
    pub(crate) fn announce(&self, text: String) {
        self.state.lock().announce(text);
    }

    pub(crate) fn tell(&self, player: PlayerId, text: String) {
        self.send(player, &notice(text));
    }

    pub(crate) fn send(&self, player: PlayerId, message: &ServerMessage) {
        self.state.lock().visitors.send(player, message);
    }
}

impl State {
    pub(super) fn announce(&self, text: String) {
        let notice = notice(text);
        self.visitors.connections().for_each(|connection| connection.send(&notice));
    }
}
