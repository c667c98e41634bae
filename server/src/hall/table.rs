//! Tables: a match that waits for its players, by invite code or as a rematch.

use std::sync::Arc;

use tiltyard_games::Mode;
use tiltyard_protocol::server::{self, Error, Left, RematchWithdrawn, ServerMessage};
use tiltyard_protocol::{
    BotLevel, ErrorCode, Object, Player, PlayerId, Seat, SeatedPlayer, build, text,
};

use super::{Code, Hall, Rematch, State, Visitor};
use crate::house_bots;
use crate::matches::Opening;
use crate::setup::MatchSetup;

pub(super) struct Table {
    pub(super) code: Code,
    pub(super) mode: Mode,
    pub(super) options: Object,
    pub(super) chairs: Vec<Option<SeatedPlayer>>,
    /// The match to be played again, which keeps each chair for whoever had it.
    pub(super) rematch: Option<Arc<Rematch>>,
}

pub(super) fn seated(player: &Player, seat: Seat) -> SeatedPlayer {
    build!(SeatedPlayer { seat, id: player.id, name: player.name.clone() })
}

impl Table {
    pub(super) fn message(&self) -> ServerMessage {
        ServerMessage::Table(build!(server::Table {
            code: self.code.to_string(),
            game: self.mode.game().to_owned(),
            mode: self.mode.name().to_owned(),
            seats: self.chairs.len() as u8,
            players: self.players().cloned().collect(),
        }))
    }

    fn players(&self) -> impl Iterator<Item = &SeatedPlayer> {
        self.chairs.iter().flatten()
    }

    fn chair_for(&self, player: PlayerId) -> Option<Seat> {
        match &self.rematch {
            Some(rematch) => rematch.players.iter().find(|p| p.id == player).map(|p| p.seat),
            None => Seat::first(self.chairs.len()).find(|seat| self.chairs[seat.index()].is_none()),
        }
    }

    fn add_bots(&mut self, level: BotLevel) -> Result<(), Error> {
        let free =
            Seat::first(self.chairs.len()).zip(&mut self.chairs).filter(|(_, c)| c.is_none());
        for (ordinal, (seat, chair)) in free.enumerate() {
            let unknown = || Error::new(ErrorCode::BadOptions, "A bot is easy, normal or hard.");
            *chair = Some(house_bots::bot(level, ordinal, seat).ok_or_else(unknown)?);
        }
        Ok(())
    }
}

impl Hall {
    pub(crate) fn create(
        &self,
        visitor: &Visitor,
        mode: Mode,
        options: Object,
        seats: usize,
        bot: Option<BotLevel>,
    ) -> Result<(), Error> {
        let mut state = self.0.lock();
        let host = state.free_member(visitor)?;
        state.check_room()?;
        let chairs = Seat::first(seats).map(|seat| (seat == Seat(0)).then(|| seated(&host, seat)));
        let mut table = Table {
            code: state.free_code(),
            mode,
            options,
            chairs: chairs.collect(),
            rematch: None,
        };
        match bot {
            Some(_) if seats == 1 => {
                return Err(Error::new(
                    ErrorCode::BadOptions,
                    "A table for one has no seat for a bot.",
                ));
            }
            Some(level) => table.add_bots(level)?,
            None => {}
        }
        state.stand_up(host.id);
        state.settle(table);
        Ok(())
    }

    pub(crate) fn join(&self, visitor: &Visitor, typed: &str) -> Result<(), Error> {
        let mut state = self.0.lock();
        let guest = state.free_member(visitor)?;
        let unknown = || {
            let code = text::excerpt(typed.trim());
            let message =
                format!("No open table has the code {code}. It may have started or closed.");
            Error::new(ErrorCode::BadCode, message)
        };
        let table =
            Code::parse(typed).and_then(|code| state.tables.get(&code)).ok_or_else(unknown)?;
        if table.players().any(|player| player.id == guest.id) {
            let message = "You are at that table already. Your friend needs a name of their own.";
            return Err(Error::new(ErrorCode::AlreadyInMatch, message));
        }
        let (code, seat) = (table.code, table.chair_for(guest.id).ok_or_else(unknown)?);
        state.sit_down(&guest, code, seat);
        Ok(())
    }

    pub(crate) fn fill(&self, visitor: &Visitor, level: BotLevel) -> Result<(), Error> {
        let mut state = self.0.lock();
        let host = state.free_member(visitor)?.id;
        let code = state.members.get(&host).and_then(|member| member.table);
        let table = code.and_then(|code| state.tables.get_mut(&code));
        let own = table.filter(|table| {
            table.rematch.is_none() && table.players().take(1).any(|p| p.id == host)
        });
        let not_host =
            || Error::new(ErrorCode::NotAllowed, "Only a table's host can call the bots.");
        own.ok_or_else(not_host)?.add_bots(level)?;
        if let Some(table) = code.and_then(|code| state.tables.remove(&code)) {
            state.settle(table);
        }
        Ok(())
    }
}

impl State {
    pub(super) fn free_code(&self) -> Code {
        loop {
            let code = Code::random();
            if !self.tables.contains_key(&code) {
                return code;
            }
        }
    }

    pub(super) fn sit_down(&mut self, player: &Player, code: Code, seat: Seat) {
        let Some(mut table) = self.tables.remove(&code) else { return };
        // Whoever may ask for a rematch has done nothing since the match, so has nothing to leave.
        if table.rematch.is_none() {
            self.stand_up(player.id);
        }
        table.chairs[seat.index()] = Some(seated(player, seat));
        self.settle(table);
    }

    /// Starts a full table. Any other is put back, and shown to those at it.
    fn settle(&mut self, table: Table) {
        let full = table.chairs.iter().all(Option::is_some);
        for player in table.players() {
            if let Some(member) = self.members.get_mut(&player.id) {
                member.table = (!full).then_some(table.code);
                if !full {
                    member.connection.send(&table.message());
                }
            }
        }
        if full {
            let players = table.chairs.into_iter().flatten().collect();
            self.launch(MatchSetup::new(table.mode, table.options, players, false), Opening::New);
        } else {
            self.tables.insert(table.code, table);
        }
    }

    pub(super) fn leave_table(&mut self, player: PlayerId) {
        let code = self.members.get_mut(&player).and_then(|member| member.table.take());
        let Some(mut table) = code.and_then(|code| self.tables.remove(&code)) else { return };
        let chair = table.chairs.iter_mut().find_map(|chair| chair.take_if(|p| p.id == player));
        match chair {
            Some(left) if left.seat == Seat(0) || table.rematch.is_some() => {
                self.clear(&table, &left.name)
            }
            _ => self.settle(table),
        }
    }

    /// Sends everyone away from a table that cannot start any more.
    pub(super) fn clear(&mut self, table: &Table, leaver: &str) {
        if let Some(Rematch { match_id, players, .. }) = table.rematch.as_deref() {
            let withdrawn =
                build!(RematchWithdrawn { match_id: *match_id, from: leaver.to_owned() });
            let asked = players
                .iter()
                .filter(|p| table.chairs[p.seat.index()].is_none() && p.name != leaver);
            for member in asked.filter_map(|player| self.members.get(&player.id)) {
                member.connection.send(&ServerMessage::RematchWithdrawn(withdrawn.clone()));
            }
        }
        for player in table.players() {
            if let Some(member) = self.members.get_mut(&player.id) {
                member.table = None;
                let error = Error::new(ErrorCode::TableClosed, format!("{leaver} has left."));
                member.connection.send(&ServerMessage::Error(error));
                member.connection.send(&ServerMessage::Left(Left::default()));
            }
        }
    }
}
