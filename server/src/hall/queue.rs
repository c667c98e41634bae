//! Quick match: pairs those who wait for the same mode, by rating where it has one. People meet
//! people and programs meet programs, unless a person has asked otherwise.

use std::collections::BTreeMap;
use std::time::Duration;

use tiltyard_games::Mode;
use tiltyard_protocol::client::Queue;
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::{Error, Queued, ServerMessage};
use tiltyard_protocol::{Object, Player, Seat};
use tokio::time::Instant;

use super::place::{Place, Ticket};
use super::table::seated;
use super::visitors::Visitor;
use super::{Hall, State};
use crate::matches::{MatchSetup, Opening};

/// Someone who can be paired now.
struct Waiting {
    player: Player,
    ticket: Ticket,
}

impl Ticket {
    fn listing(&self) -> Queued {
        let (game, mode) = self.mode_key();
        Queued {
            game: game.into(),
            mode: mode.into(),
            rated: self.rating.is_some(),
            ..Queued::default()
        }
    }

    fn mode_key(&self) -> (&'static str, &'static str) {
        (self.mode.game(), self.mode.name())
    }

    fn is_near(&self, other: &Self) -> bool {
        let gap = self.rating.unwrap_or(0).abs_diff(other.rating.unwrap_or(0));
        gap <= window(self.since.min(other.since).elapsed())
    }
}

impl Waiting {
    fn ladder(&self) -> ((&'static str, &'static str), bool) {
        (self.ticket.mode_key(), self.player.program)
    }
}

/// The widest gap in rating that is paired after this long.
fn window(waited: Duration) -> u32 {
    150 + (150.0 * waited.as_secs_f32()) as u32
}

/// A person who is willing to meet a program, and a program that waits for the same mode.
fn mixed_pair(queue: &[Waiting]) -> Option<(usize, usize)> {
    let mut willing =
        (0..).zip(queue).filter(|(_, it)| it.ticket.takes_programs && !it.player.program);
    willing.find_map(|(at, person)| {
        Some((
            at,
            queue.binary_search_by_key(&(person.ticket.mode_key(), true), Waiting::ladder).ok()?,
        ))
    })
}

impl Hall {
    /// The people who have been in a queue for so long, and are not muted.
    pub(crate) fn waiting_for(&self, long: Duration) -> Vec<(Player, Mode)> {
        let state = self.state.lock();
        let people = state.tickets().filter(|(it, _)| !it.program && !state.is_muted(it.id));
        let waiting = people.filter(|(_, ticket)| ticket.since.elapsed() >= long);
        waiting.map(|(player, ticket)| (player.clone(), ticket.mode)).collect()
    }

    pub(crate) fn queue(
        &self,
        visitor: &Visitor,
        mode: Mode,
        rating: Option<i32>,
        &Queue { programs: takes_programs, keep, .. }: &Queue,
    ) -> Result<(), Error> {
        let mut state = self.state.lock();
        let player = state.free_member(visitor)?;
        state.check_room()?;
        state.go(player.id, Place::Hall);
        let ticket = Ticket { mode, rating, takes_programs, keep, since: Instant::now() };
        state.places.set_ticket(player.id, Some(ticket));
        state.show_ticket(&player);
        state.pair_queue();
        Ok(())
    }
}

impl State {
    /// Those of the players who are here.
    pub(super) fn tickets(&self) -> impl Iterator<Item = (&Player, Ticket)> {
        let tickets = self.places.all().filter_map(|(player, it)| Some((player, it.ticket?)));
        tickets.filter_map(|(player, ticket)| Some((&self.visitors.member(player)?.player, ticket)))
    }

    pub(super) fn show_ticket(&self, player: &Player) {
        if let Some(ticket) = self.places.get(player.id).ticket {
            let programs = ticket.takes_programs || player.program;
            let queued = Queued { keep: ticket.keep, programs, ..ticket.listing() };
            self.visitors.send(player.id, &ServerMessage::Queued(queued));
        }
    }

    /// The modes in which a program waits, or else a person.
    pub(super) fn queues_with(&self, program: bool) -> Vec<Queued> {
        let tickets = self.tickets().filter(|(player, _)| player.program == program);
        let modes = BTreeMap::from_iter(tickets.map(|(_, ticket)| (ticket.mode_key(), ticket)));
        modes.values().map(Ticket::listing).collect()
    }

    pub(super) fn pair_queue(&mut self) {
        let free = self.tickets().filter(|(player, _)| self.places.of(player.id).can_be_paired());
        let mut queue =
            Vec::from_iter(free.map(|(player, ticket)| Waiting { player: player.clone(), ticket }));
        queue.sort_by_key(|it| (it.ladder(), it.ticket.rating, it.ticket.since));
        let (mut queue, mut rest) = (queue.into_iter().peekable(), Vec::new());
        while let Some(one) = queue.next() {
            let suits = |other: &Waiting| {
                one.ladder() == other.ladder() && one.ticket.is_near(&other.ticket)
            };
            match queue.next_if(|other| suits(other) && self.check_room().is_ok()) {
                Some(other) => self.pair([one, other]),
                None => rest.push(one),
            }
        }
        while let Some((person, program)) = mixed_pair(&rest).filter(|_| self.check_room().is_ok())
        {
            // A mode's programs stand behind its people, so the first removal moves nobody.
            self.pair([rest.remove(program), rest.remove(person)]);
        }
    }

    fn pair(&mut self, mut pair: [Waiting; 2]) {
        pair.sort_by_key(|it| it.ticket.since);
        pair.iter().for_each(|it| _ = self.places.set_ticket(it.player.id, None));
        let players = pair.iter().zip(Seat::first(2)).map(|(it, seat)| seated(&it.player, seat));
        let setup =
            MatchSetup::new(pair[0].ticket.mode, Object::new(), players.collect(), Origin::Queue);
        self.launch(setup, Opening::New { host_wait: None });
    }
}

#[cfg(test)]
mod tests {
    use tiltyard_games::Catalog;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_wide_gap_is_paired_only_after_a_wait() {
        let mode = Catalog::default().modes()[0];
        let ticket = |rating| Ticket {
            mode,
            rating: Some(rating),
            takes_programs: false,
            keep: false,
            since: Instant::now(),
        };
        let novice = ticket(1200);
        assert!(novice.is_near(&ticket(1350)));
        assert!(!novice.is_near(&ticket(1351)));
        tokio::time::advance(Duration::from_secs(3)).await;
        assert!(novice.is_near(&ticket(1800)));
        assert!(!novice.is_near(&ticket(1801)));
    }
}
