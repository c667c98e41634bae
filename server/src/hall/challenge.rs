//! A challenge: a table for two, whose other seat is kept for one player for a short time.

use tiltyard_games::Mode;
use tiltyard_protocol::server::{ChallengeWithdrawn, Challenged, Error, ServerMessage, Terms};
use tiltyard_protocol::{ErrorCode, Object, PlayerId, Seat};
use tokio::time::Instant;

use super::table::{no_table, seated};
use super::{Code, Hall, State, Table, Visitor, code};

/// That wait for one player's answer.
const MOST_WAITING: usize = 3;

pub(super) struct Challenge {
    pub(super) to: PlayerId,
    /// As the challenger sees them.
    pub(super) terms: Terms,
    /// The challenger's.
    former_names: Vec<String>,
    closes_at: Instant,
}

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
            options: self.options.clone(),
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
        let mut state = self.0.lock();
        let from = state.free_member(visitor)?;
        state.check_room()?;
        state.check_answerable(to, &terms.opponent)?;
        if state.tables.values().filter(|table| table.is_challenge_to(to)).count() >= MOST_WAITING {
            let message = format!("{} has other challenges to answer first.", terms.opponent);
            return Err(Error::new(ErrorCode::Busy, message));
        }
        state.limiter.challenge(from.id)?;
        state.stand_up(from.id);
        let table =
            Table::new(state.free_code(), mode, options, vec![Some(seated(&from, Seat(0))), None]);
        let closes_at = Instant::now() + state.challenge_time;
        let challenge = Challenge { to, terms, former_names: from.former_names, closes_at };
        let table = Table { challenge: Some(challenge), ..table };
        if let Some((member, message)) = state.members.get(&to).zip(table.challenged()) {
            member.connection.send(&message);
        }
        state.settle(table);
        Ok(())
    }

    pub(crate) fn decline(&self, visitor: &Visitor, typed: &str) -> Result<(), Error> {
        let mut state = self.0.lock();
        let player = state.member(visitor)?;
        let is_own =
            |code: &Code| state.tables.get(code).is_some_and(|it| it.is_challenge_to(player.id));
        let code = code::parse(typed).map(|(code, _)| code).filter(is_own);
        let code = code.ok_or_else(|| Error::new(ErrorCode::BadCode, no_table(typed)))?;
        state.end_challenge(
            code,
            &Error::new(ErrorCode::Declined, format!("{} has declined.", player.name)),
        );
        Ok(())
    }
}

impl State {
    fn check_answerable(&self, player: PlayerId, name: &str) -> Result<(), Error> {
        let (code, state) = match () {
            () if !self.members.contains_key(&player) => (ErrorCode::NotFound, "not online"),
            () if self.seats.get(&player).is_some_and(|(it, _)| !it.setup.is_lesson()) => {
                (ErrorCode::Busy, "in a match")
            }
            () => return Ok(()),
        };
        Err(Error::new(code, format!("{name} is {state}.")))
    }

    /// Those that have waited too long, or can no longer be answered.
    pub(super) fn close_challenges(&mut self) {
        let ended = self.tables.values().filter_map(|table| {
            let Challenge { to, terms: Terms { opponent, .. }, closes_at, .. } =
                table.challenge.as_ref()?;
            let late =
                (*closes_at <= Instant::now()).then(|| format!("{opponent} has not answered."));
            let why =
                late.or(self.check_answerable(*to, opponent).err().map(|error| error.message))?;
            Some((table.code, Error::new(ErrorCode::TableClosed, why)))
        });
        ended.collect::<Vec<_>>().iter().for_each(|(code, why)| self.end_challenge(*code, why));
    }

    fn end_challenge(&mut self, code: Code, why: &Error) {
        if let Some(table) = self.tables.remove(&code) {
            self.withdraw_challenge(&table);
            table.players().for_each(|challenger| self.send_back(challenger.id, why));
        }
    }

    /// For any table that has closed without a match.
    pub(super) fn withdraw_challenge(&self, table: &Table) {
        if let Some(member) = table.challenge.as_ref().and_then(|it| self.members.get(&it.to)) {
            let withdrawn = ChallengeWithdrawn { code: table.code.to_string() };
            member.connection.send(&ServerMessage::ChallengeWithdrawn(withdrawn));
        }
    }

    /// For a player's new connection.
    pub(super) fn repeat_challenges(&self, player: PlayerId) {
        let Some(member) = self.members.get(&player) else { return };
        let tables = self.tables.values().filter(|table| table.is_challenge_to(player));
        tables.filter_map(Table::challenged).for_each(|message| member.connection.send(&message));
    }
}
