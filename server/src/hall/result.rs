//! After a match: its result stays a player's place until they leave it, and a rematch starts there.

use std::sync::Arc;
use std::time::Duration;

use tiltyard_protocol::client::Create;
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::{Error, RematchOffered, RematchWithdrawn, ServerMessage, Table};
use tiltyard_protocol::{ErrorCode, MatchId, PlayerId, SeatedPlayer};

use super::code::Code;
use super::place::{LastMatch, Place, Rematch};
use super::table::seated;
use super::visitors::Visitor;
use super::{Hall, State};
use crate::matches::{End, MatchHandle, MatchSetup, Opening, no_such_match};

/// How long an offer waits for a player whose line has dropped.
const TIME_TO_RECONNECT: Duration = Duration::from_secs(5);

impl LastMatch {
    /// Those who must all ask for a rematch.
    fn people(&self) -> impl Iterator<Item = &SeatedPlayer> {
        self.rematch.iter().flat_map(|it| &it.players).filter(|player| player.bot.is_none())
    }

    /// A take-over has to be read from the archive, and what the hall fills in for a lone player may
    /// have changed.
    fn as_request(&self) -> Option<Create> {
        let Rematch { mode, options, players, from, .. } = self.rematch.as_ref()?;
        // Levels differ only where none was asked for.
        let mut levels = players.iter().filter_map(|it| it.bot);
        let bot = levels.next().filter(|first| levels.all(|other| other == *first));
        if let Some(from) = from {
            return Some(Create::take_over(*from, bot));
        }
        if mode.filled_in().is_empty() || self.people().count() > 1 {
            return None;
        }
        let options = mode.asked(options);
        let (game, mode, seats) = (mode.game().into(), mode.name().into(), players.len() as u8);
        Some(Create {
            game,
            mode,
            options: Some(options),
            seats: Some(seats),
            bot,
            ..Create::default()
        })
    }
}

fn has_left(name: &str) -> Error {
    Error::new(ErrorCode::TableClosed, format!("{name} has left."))
}

impl Hall {
    /// A rematch that needs the store is not started: this gives the request that begins it.
    pub(crate) fn rematch(&self, visitor: &Visitor, id: MatchId) -> Result<Option<Create>, Error> {
        let mut state = self.state.lock();
        let player = state.free_member(visitor)?;
        let last = state.places.of(player.id).last_match().filter(|last| last.id == id);
        let last = last.cloned().ok_or_else(|| no_such_match("just finished", id))?;
        state.check_rematch(&last)?;
        state.check_room()?;
        if let Some(request) = last.as_request() {
            return Ok(Some(request));
        }
        if state.askers(&last).next().is_none() {
            let offer =
                ServerMessage::RematchOffered(RematchOffered { match_id: id, from: player.name });
            last.people()
                .filter(|it| it.id != player.id)
                .for_each(|it| state.visitors.send(it.id, &offer));
        }
        if !state.has_asked(player.id, &last) {
            state.go(player.id, Place::Rematch(last.clone()));
        }
        state.settle_rematch(&last);
        Ok(None)
    }

    /// For a player who has moved on to something that is no place in the hall.
    pub(crate) fn leave_result(&self, player: PlayerId) {
        let mut state = self.state.lock();
        if state.places.of(player).last_match().is_some() {
            state.go(player, Place::Hall);
        }
    }
}

impl State {
    /// With no `end`, it is for a player whose part is over while others play on.
    pub(super) fn result_of(
        &self,
        MatchHandle { setup, policy, .. }: &MatchHandle,
        end: Option<&End>,
    ) -> Place {
        let rematch =
            end.filter(|_| policy.can_rematch).and_then(|End { winners, rematch, .. }| {
                let mut series = setup.series();
                for (player, wins) in setup.players.iter().zip(&mut series) {
                    *wins += u32::from(policy.counts && winners.contains(&player.seat));
                }
                // A rematch is a new match, and so has today's rules.
                let mode = self.catalog.find(&setup.game, &setup.mode).ok()?;
                Some(Rematch {
                    code: Code::random(),
                    mode,
                    options: rematch.clone()?,
                    players: setup.players.clone(),
                    series,
                    from: setup.from,
                })
            });
        Place::Result(Arc::new(LastMatch {
            id: setup.id,
            is_of_tournament: setup.tournament.is_some(),
            rematch,
        }))
    }

    fn is_at(&self, player: PlayerId, last: &Arc<LastMatch>) -> bool {
        self.places.of(player).last_match().is_some_and(|own| Arc::ptr_eq(own, last))
    }

    fn has_asked(&self, player: PlayerId, last: &Arc<LastMatch>) -> bool {
        self.is_at(player, last) && matches!(self.places.of(player), Place::Rematch(_))
    }

    fn askers<'a>(&self, last: &'a Arc<LastMatch>) -> impl Iterator<Item = &'a SeatedPlayer> {
        last.people().filter(|person| self.has_asked(person.id, last))
    }

    fn missing<'a>(&self, last: &'a Arc<LastMatch>) -> Option<&'a SeatedPlayer> {
        last.people().find(|person| {
            let away = self.places.get(person.id).away;
            !self.is_at(person.id, last)
                || away.is_some_and(|it| it.since.elapsed() >= TIME_TO_RECONNECT)
        })
    }

    pub(super) fn check_rematch(&self, last: &Arc<LastMatch>) -> Result<(), Error> {
        last.rematch.as_ref().ok_or_else(|| no_such_match("just finished", last.id))?;
        self.missing(last).map_or(Ok(()), |gone| Err(has_left(&gone.name)))
    }

    /// Starts it if all have asked and are here. Otherwise it shows the askers who else has.
    fn settle_rematch(&mut self, last: &Arc<LastMatch>) {
        let Some(Rematch { code, mode, options, players, series, .. }) = &last.rematch else {
            return;
        };
        let ready = |player: &SeatedPlayer| match player.bot {
            Some(_) => Some(player.clone()),
            None => {
                let member =
                    self.visitors.member(player.id).filter(|_| self.has_asked(player.id, last));
                member.map(|member| seated(&member.player, player.seat))
            }
        };
        let ready = Vec::from_iter(players.iter().filter_map(ready));
        if ready.len() < players.len() {
            let (code, game, mode) = (code.to_string(), mode.game().into(), mode.name().into());
            let table = Table {
                code,
                game,
                mode,
                seats: players.len() as u8,
                players: ready,
                ..Table::default()
            };
            let table = ServerMessage::Table(table);
            return self.askers(last).for_each(|asker| self.visitors.send(asker.id, &table));
        }
        // Nobody is left asking, so nobody's move to a seat calls it off.
        last.people().for_each(|person| self.go(person.id, Place::Result(last.clone())));
        let mut setup = MatchSetup::new(*mode, options.clone(), ready, Origin::Table);
        setup.series = series.clone();
        self.launch(setup, Opening::New { host_wait: None });
    }

    pub(super) fn return_to_result(&mut self, player: PlayerId, last: &Arc<LastMatch>) {
        if self.has_asked(player, last) {
            self.settle_rematch(last);
        } else if let Some(asker) = self.askers(last).next() {
            let offer = RematchOffered { match_id: last.id, from: asker.name.clone() };
            self.visitors.send(player, &ServerMessage::RematchOffered(offer));
        }
    }

    /// Tells the others, if the leaver or any of them has asked.
    pub(super) fn call_off_rematch(
        &mut self,
        last: &Arc<LastMatch>,
        leaver: PlayerId,
        had_asked: bool,
    ) {
        let is_asked = had_asked || self.askers(last).next().is_some();
        let Some(leaver) = last.people().find(|it| it.id == leaver && is_asked) else { return };
        let withdrawn = RematchWithdrawn { match_id: last.id, from: leaver.name.clone() };
        for person in last.people() {
            if self.has_asked(person.id, last) {
                self.send_back(person.id, Place::Result(last.clone()), &has_left(&leaver.name));
            } else if self.is_at(person.id, last) {
                self.visitors.send(person.id, &ServerMessage::RematchWithdrawn(withdrawn.clone()));
            }
        }
    }

    /// Calls off those that wait for someone who has not come back.
    pub(super) fn close_rematches(&mut self) {
        let stuck = self.places.all().filter_map(|(_, position)| match &position.place {
            Place::Rematch(last) => Some((last.clone(), self.missing(last)?.id)),
            _ => None,
        });
        Vec::from_iter(stuck)
            .iter()
            .for_each(|(last, gone)| self.call_off_rematch(last, *gone, false));
    }
}
