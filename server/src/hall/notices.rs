//! What is said to the whole hall: chat, notices, and who is here.

use tiltyard_protocol::server::{self, Chat, Error, Notice, ServerMessage};
use tiltyard_protocol::{Player, PlayerId};

use super::{Hall, State, Visitor};
use crate::net::connection::Encoded;

/// The most names, and the most matches, in a `hall` message.
const LISTED: usize = 30;
const RECENT_LINES: usize = 20;

impl Hall {
    pub(crate) fn follow(&self, visitor: &Visitor) {
        let mut state = self.0.lock();
        state.followers.insert(visitor.connection.id(), visitor.connection.clone());
        let mut hall = state.overview();
        hall.recent_chat = Some(state.recent_chat.iter().map(|(_, chat)| chat.clone()).collect());
        visitor.connection.send_snapshot(&Encoded::of(&ServerMessage::Hall(hall)));
    }

    /// Chat is heard where the speaker is: at a match, or in the hall.
    pub(crate) fn chat(&self, visitor: &Visitor, text: String) -> Result<(), Error> {
        let mut state = self.0.lock();
        let Player { id, name: from, former_names, moderator, program, .. } =
            state.member(visitor)?;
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
        limits.line_in_hall()?;
        state.connections.values().for_each(|connection| connection.send_in_hall(&chat));
        if state.recent_chat.len() == RECENT_LINES {
            state.recent_chat.pop_front();
        }
        state.recent_chat.push_back((id, line));
        Ok(())
    }

    /// Those who come later are not shown what this player has said.
    pub(crate) fn unsay(&self, player: PlayerId) {
        self.0.lock().recent_chat.retain(|(speaker, _)| *speaker != player);
    }

    /// To everyone, in a match too.
    pub(crate) fn announce(&self, text: String) {
        self.0.lock().announce(text);
    }

    pub(crate) fn tell(&self, player: PlayerId, text: String) {
        self.0.lock().tell(player, text);
    }
}

fn notice(text: String) -> ServerMessage {
    ServerMessage::Notice(Notice { text })
}

impl State {
    pub(super) fn announce(&self, text: String) {
        let notice = notice(text);
        self.connections.values().for_each(|connection| connection.send(&notice));
    }

    pub(super) fn tell(&self, player: PlayerId, text: String) {
        self.members.get(&player).inspect(|member| member.connection.send(&notice(text)));
    }

    pub(super) fn spread_news(&mut self) {
        if std::mem::take(&mut self.news) && !self.followers.is_empty() {
            let news = Encoded::of(&ServerMessage::Hall(self.overview()));
            self.followers.values().for_each(|connection| connection.send_in_hall(&news));
        }
    }

    /// Who is here, and what is being played.
    pub(super) fn overview(&self) -> server::Hall {
        let newest = || self.members.values().rev().take(LISTED).map(|member| &member.player);
        let names = |player: &Player| player.name.clone();
        let [waiting, programs_waiting] = [false, true].map(|program| {
            let kind = self.queue.iter().filter(|waiting| waiting.player.program == program);
            let mut modes: Vec<_> = kind.map(|waiting| waiting.listing()).collect();
            modes.dedup();
            modes
        });
        server::Hall {
            online_count: self.members.len() as u32,
            online: newest().map(names).collect(),
            programs: newest().filter(|player| player.program).map(names).collect(),
            match_count: self.matches.len() as u32,
            matches: self.live_matches(LISTED),
            waiting,
            programs_waiting,
            tournament: self.featured_tournament().map(Box::new),
            ..Default::default()
        }
    }
}
