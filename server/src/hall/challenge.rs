//! A challenge: a table for two, whose other seat is kept for one player for a short time.

use tiltyard_games::Mode;
use tiltyard_protocol::server::{Challenged, Error, ServerMessage, Terms};
use tiltyard_protocol::{ErrorCode, Object, PlayerId, Seat};
use tokio::time::Instant;

use super::code::{self, Code};
use super::table::{Challenge, Table, no_table, seated};
use super::visitors::Visitor;
use super::{Hall, State};

/// The most challenges that may wait for one player's answer.
const MOST_WAITING: usize = 3;

impl Table {
    fn is_challenge_to(&self, player: PlayerId) -> bool {
        self.challenge.as_ref().is_some_and(|challenge| challenge.to == player)
    }

    fn challenged(&self) -> Option<ServerMessage> {
        let (Terms { rated, wins, losses, draws, .. }, from) =
            (self.challenge.as_ref()?.terms.clone(), self.players().next()?.name.clone());
        Some(ServerMessage::Challenged(Challenged {
            challenge: Terms { opponent: from.clone(), rated, wins: losses, losses: wins, draws },
            from,
            code: self.code.to_string(),
            former_names: self.challenge.as_ref()?.former_names.clone(),
            game: self.mode.game().into(),
            mode: self.mode.name().into(),
            options: self.mode.asked(&self.options),
        }))
    }
}

impl Hall {
    pub(crate) fn challenge(
        &self,
        visitor: &Visitor,
        to: PlayerId,
        (mode, options): (Mode, Object),
        terms: Terms,
    ) -> Result<(), Error> {
        let mut state = self.state.lock();
        let from = state.free_member(visitor)?;
        state.check_room()?;
        state.check_answerable(to, &terms.opponent)?;
        if state.tables.all().filter(|table| table.is_challenge_to(to)).count() >= MOST_WAITING {
            let message = format!("{} has other challenges to answer first.", terms.opponent);
            return Err(Error::new(ErrorCode::Busy, message));
        }
        state.limiter.challenges.take(from.id)?;
        let chairs = vec![Some(seated(&from, Seat(0))), None];
        let challenge =
            Challenge { to, terms, former_names: from.former_names, sent_at: Instant::now() };
        let table = Table {
            challenge: Some(challenge),
            ..Table::new(state.tables.free_code(), mode, options, chairs)
        };
        let challenged = table.challenged();
        state.settle(table);
        challenged.inspect(|message| state.visitors.send(to, message));
        Ok(())
    }

    pub(crate) fn decline(&self, visitor: &Visitor, typed: &str) -> Result<(), Error> {
        let mut state = self.state.lock();
        let player = state.visitors.current(visitor)?;
        let is_own =
            |code: &Code| state.tables.get(*code).is_some_and(|it| it.is_challenge_to(player.id));
        let code = code::parse(typed).map(|(code, _)| code).filter(is_own);
        let code = code.ok_or_else(|| Error::new(ErrorCode::BadCode, no_table(typed)))?;
        state.close_table(
            code,
            &Error::new(ErrorCode::Declined, format!("{} has declined.", player.name)),
        );
        Ok(())
    }
}

impl State {
    fn check_answerable(&self, player: PlayerId, name: &str) -> Result<(), Error> {
        if self.visitors.member(player).is_none() {
            return Err(Error::new(ErrorCode::NotFound, format!("{name} is not online.")));
        }
        if self.places.seat(player).is_some_and(|(it, _)| !it.takes_challenges()) {
            return Err(Error::new(ErrorCode::Busy, format!("{name} is in a match.")));
        }
        Ok(())
    }

    /// Those that have waited too long, or can no longer be answered.
    pub(super) fn close_challenges(&mut self) {
        let ended = self.tables.all().filter_map(|table| {
            let challenge @ Challenge { to, terms: Terms { opponent, .. }, .. } =
                table.challenge.as_ref()?;
            let late =
                self.tables.has_expired(challenge).then(|| format!("{opponent} has not answered."));
            let why =
                late.or(self.check_answerable(*to, opponent).err().map(|error| error.message))?;
            Some((table.code, Error::new(ErrorCode::TableClosed, why)))
        });
        ended.collect::<Vec<_>>().iter().for_each(|(code, why)| self.close_table(*code, why));
    }

    /// For a player's new connection.
    pub(super) fn repeat_challenges(&self, player: PlayerId) {
        let tables = self.tables.all().filter(|table| table.is_challenge_to(player));
        tables
            .filter_map(Table::challenged)
            .for_each(|message| self.visitors.send(player, &message));
    }
}
