//! What is said to the whole hall: chat, and who is here.

use tiltyard_protocol::build;
use tiltyard_protocol::server::{self, Chat, Error, ServerMessage};

use super::{Floor, Hall, Visitor};
use crate::link::Line;

/// The most names, and the most matches, in a `hall` message.
const LISTED: usize = 30;

impl Hall {
    pub(crate) fn follow(&self, visitor: &Visitor) {
        let mut floor = self.0.lock();
        floor.followers.insert(visitor.link.id(), visitor.link.clone());
        visitor.link.send_line(floor.notice());
    }

    /// Chat is heard where the speaker is: at a match, or in the hall.
    pub(crate) fn chat(&self, visitor: &Visitor, text: String) -> Result<(), Error> {
        let floor = self.0.lock();
        let from = floor.member(visitor)?.name;
        let chat = Line::of(&ServerMessage::Chat(build!(Chat { from, text })));
        if let Some(attendance) = visitor.link.attendance() {
            return attendance.handle.chat(chat, attendance.seat.is_some());
        }
        floor.services.upgrade().map_or(Ok(()), |services| services.gate.hall_chat())?;
        floor.links.values().for_each(|link| link.send_in_hall(&chat));
        Ok(())
    }
}

impl Floor {
    pub(super) fn spread_news(&mut self) {
        if std::mem::take(&mut self.news) && !self.followers.is_empty() {
            let notice = self.notice();
            self.followers.values().for_each(|link| link.send_in_hall(&notice));
        }
    }

    fn notice(&self) -> Line {
        let newest = self.members.values().rev().take(LISTED);
        let mut waiting: Vec<_> = self.queue.iter().map(|waiting| waiting.notice()).collect();
        waiting.dedup();
        Line::of(&ServerMessage::Hall(build!(server::Hall {
            online_count: self.members.len() as u32,
            online: newest.map(|member| member.player.name.clone()).collect(),
            match_count: self.matches.len() as u32,
            matches: self.live_matches(LISTED),
            waiting,
        })))
    }
}
