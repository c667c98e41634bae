//! Coming and going. A player has one connection, and it is the newest.

use std::sync::Arc;

use tiltyard_protocol::server::{Error, Left, ServerMessage, Welcome};
use tiltyard_protocol::{ErrorCode, MatchId, Player, PlayerId};

use super::{Floor, Hall, Member};
use crate::gate::Address;
use crate::link::{CloseCode, Farewell, Link};
use crate::matches::Order;
use crate::server::Services;

/// A connection that has said hello. Dropping it takes it out of the hall, after a panic too.
pub(crate) struct Visitor {
    services: Arc<Services>,
    pub(crate) link: Arc<Link>,
    pub(crate) address: Address,
    pub(crate) player: Option<Player>,
}

impl Visitor {
    pub(crate) fn new(
        services: Arc<Services>,
        link: Arc<Link>,
        address: Address,
        player: Option<Player>,
    ) -> Self {
        Self { services, link, address, player }
    }

    pub(crate) fn named(&self) -> Result<&Player, Error> {
        let message = "You are here to watch. Say hello with a name to play or chat.";
        self.player.as_ref().ok_or_else(|| Error::new(ErrorCode::NameRequired, message))
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        self.services.hall.0.lock().exit(self);
    }
}

pub(super) fn replaced() -> Error {
    Error::new(ErrorCode::Replaced, "You have connected again from somewhere else.")
}

impl Hall {
    pub(crate) fn match_of(&self, player: PlayerId) -> Option<MatchId> {
        self.0.lock().match_of(player)
    }

    pub(crate) fn is_online(&self, player: PlayerId) -> bool {
        self.0.lock().members.contains_key(&player)
    }

    /// Sends the welcome and gives a player back their place. False if the welcome is out of date.
    pub(crate) fn enter(&self, visitor: &Visitor, welcome: &Welcome) -> bool {
        let mut floor = self.0.lock();
        let link = &visitor.link;
        if visitor.player.as_ref().and_then(|player| floor.match_of(player.id)) != welcome.playing {
            return false;
        }
        let mut welcome = welcome.clone();
        welcome.parked.retain(|parked| !floor.matches.contains_key(&parked.match_id));
        link.send(&ServerMessage::Welcome(welcome));
        floor.links.insert(link.id(), link.clone());
        if let Some(player) = &visitor.player {
            floor.return_to_place(player, link);
        }
        if floor.closed {
            link.close(Farewell::shutting_down());
        }
        true
    }

    pub(crate) fn leave(&self, visitor: &Visitor) -> Result<(), Error> {
        let mut floor = self.0.lock();
        if visitor.player.is_some() {
            let player = floor.member(visitor)?.id;
            if let (Some((handle, seat)), Some(at)) =
                (floor.seats.get(&player), visitor.link.attendance())
            {
                return handle.order(*seat, at.viewer, Order::Leave);
            }
            floor.stand_up(player);
        }
        visitor.link.stop_attending();
        visitor.link.send(&ServerMessage::Left(Left::default()));
        Ok(())
    }

    pub(crate) fn close(&self) {
        let mut floor = self.0.lock();
        floor.closed = true;
        floor.links.values().for_each(|link| link.close(Farewell::shutting_down()));
    }
}

impl Floor {
    fn match_of(&self, player: PlayerId) -> Option<MatchId> {
        self.seats.get(&player).map(|(handle, _)| handle.charter.id)
    }

    fn return_to_place(&mut self, player: &Player, link: &Arc<Link>) {
        let member = self.members.entry(player.id).or_insert_with(|| Member {
            player: player.clone(),
            link: link.clone(),
            table: None,
            last_match: None,
        });
        let former = std::mem::replace(&mut member.link, link.clone());
        if !Arc::ptr_eq(&former, link) {
            former.close(Farewell { close_code: CloseCode::Normal, error: replaced() });
        }
        if let Some(table) = member.table.and_then(|code| self.tables.get(&code)) {
            link.send(&table.message());
        }
        if let Some(waiting) = self.queue.iter().find(|waiting| waiting.player.id == player.id) {
            link.send(&ServerMessage::Queued(waiting.notice()));
        }
        if let Some((handle, seat)) = self.seats.get(&player.id) {
            handle.seat(*seat, Some(link.attend(handle, Some(*seat))));
        }
        self.news = true;
    }

    fn exit(&mut self, visitor: &Visitor) {
        self.links.remove(&visitor.link.id());
        self.followers.remove(&visitor.link.id());
        visitor.link.stop_attending();
        // If the player has a newer connection, their place is that one's now.
        if let Ok(player) = self.member(visitor) {
            self.stand_up(player.id);
            self.members.remove(&player.id);
            if let Some((handle, seat)) = self.seats.get(&player.id) {
                handle.seat(*seat, None);
            }
        }
    }
}
