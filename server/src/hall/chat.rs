//! What is said in the hall: chat, and the hall's own notices.

use std::collections::VecDeque;

use tiltyard_protocol::server::{Chat, Error, Notice, ServerMessage};
use tiltyard_protocol::{Player, PlayerId};

use super::chat_log::{Line, Room};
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
            handle.chat(chat, is_seated)?;
            let setup = &handle.setup;
            let room = match is_seated {
                true => Room::Match(setup.id, setup.people().map(|person| person.id).collect()),
                false => Room::Spectators(setup.id),
            };
            state.chat_log.add(id, room, line.text);
            return Ok(());
        }
        limits.in_hall.take(())?;
        state.visitors.connections().for_each(|connection| connection.send_in_hall(&chat));
        if state.chat.0.len() == RECENT_LINES {
            state.chat.0.pop_front();
        }
        state.chat_log.add(id, Room::Hall, line.text.clone());
        state.chat.0.push_back((id, line));
        Ok(())
    }

    /// Those who come later are not shown what this player has said.
    pub(crate) fn unsay(&self, player: PlayerId) {
        self.state.lock().chat.0.retain(|(speaker, _)| *speaker != player);
    }

    /// What a speaker has lately said where a listener could hear it, with the lines round that.
    pub(crate) fn quote(&self, speaker: PlayerId, listener: PlayerId) -> Vec<Line> {
        self.state.lock().chat_log.quote(speaker, listener)
    }

    /// No later report quotes this player.
    pub(crate) fn forget_chat_of(&self, player: PlayerId) {
        self.state.lock().chat_log.forget_speaker(player);
    }

    pub(crate) fn forget_old_chat(&self) {
        let State { chat_log, running, .. } = &mut *self.state.lock();
        chat_log.forget_old(|id| running.get(id).is_some());
    }

    /// `text` is given what that moderator's links begin with.
    pub(crate) fn tell_moderators(&self, except: [PlayerId; 2], text: impl Fn(&str) -> String) {
        let visitors = &self.state.lock().visitors;
        let moderators = visitors.players().filter(|it| it.moderator && !except.contains(&it.id));
        for member in moderators.filter_map(|moderator| visitors.member(moderator.id)) {
            member.connection.send(&notice(text(&member.caller.home)));
        }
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
