//! What is said to the whole hall: chat, and who is here.

use tiltyard_protocol::build;
use tiltyard_protocol::server::{self, Chat, Error, ServerMessage};

use super::{Hall, State, Visitor};
use crate::connection::Encoded;

/// The most names, and the most matches, in a `hall` message.
const LISTED: usize = 30;

impl Hall {
    pub(crate) fn follow(&self, visitor: &Visitor) {
        let mut state = self.0.lock();
        state.followers.insert(visitor.connection.id(), visitor.connection.clone());
        visitor.connection.send_snapshot(&state.notice());
    }

    /// Chat is heard where the speaker is: at a match, or in the hall.
    pub(crate) fn chat(&self, visitor: &Visitor, text: String) -> Result<(), Error> {
        let state = self.0.lock();
        let from = state.member(visitor)?.name;
        let chat = Encoded::of(&ServerMessage::Chat(build!(Chat { from, text })));
        if let Some((handle, seat, _)) = state.attended(visitor) {
            return handle.chat(chat, seat.is_some());
        }
        state.limiter.hall_chat()?;
        state.connections.values().for_each(|connection| connection.send_in_hall(&chat));
        Ok(())
    }
}

impl State {
    pub(super) fn spread_news(&mut self) {
        if std::mem::take(&mut self.news) && !self.followers.is_empty() {
            let notice = self.notice();
            self.followers.values().for_each(|connection| connection.send_in_hall(&notice));
        }
    }

    fn notice(&self) -> Encoded {
        let newest = self.members.values().rev().take(LISTED);
        let mut waiting: Vec<_> = self.queue.iter().map(|waiting| waiting.notice()).collect();
        waiting.dedup();
        Encoded::of(&ServerMessage::Hall(build!(server::Hall {
            online_count: self.members.len() as u32,
            online: newest.map(|member| member.player.name.clone()).collect(),
            match_count: self.matches.len() as u32,
            matches: self.live_matches(LISTED),
            waiting,
        })))
    }
}
