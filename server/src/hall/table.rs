//! Tables: a match that waits for its players, by invite code or as a rematch.

use std::sync::Arc;

use tiltyard_games::Mode;
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::{self, Error, Left, RematchWithdrawn, ServerMessage};
use tiltyard_protocol::{BotLevel, ErrorCode, Object, Player, PlayerId, Seat, SeatedPlayer, text};
use tokio::time::Instant;

use super::challenge::Challenge;
use super::code::{self, Pass};
use super::{Code, Hall, Rematch, State, Visitor};
use crate::matches::setup::MatchSetup;
use crate::matches::{Opening, house_bots};
use crate::net::caller::Caller;

pub(super) struct Table {
    pub(super) code: Code,
    pub(super) pass: Option<Pass>,
    /// Its host's, for practice.
    pub(super) seed: Option<String>,
    pub(super) mode: Mode,
    pub(super) options: Object,
    pub(super) chairs: Vec<Option<SeatedPlayer>>,
    /// The match to be played again, which keeps each chair for whoever had it.
    pub(super) rematch: Option<Arc<Rematch>>,
    pub(super) challenge: Option<Challenge>,
}

pub(crate) fn seated(player: &Player, seat: Seat) -> SeatedPlayer {
    SeatedPlayer {
        seat,
        id: player.id,
        name: player.name.clone(),
        program: player.program,
        ..Default::default()
    }
}

pub(crate) fn no_table(typed: &str) -> String {
    let code = text::excerpt(typed.trim());
    format!("No open table has the code {code}. It may have started or closed.")
}

impl Table {
    pub(super) fn new(
        code: Code,
        mode: Mode,
        options: Object,
        chairs: Vec<Option<SeatedPlayer>>,
    ) -> Self {
        Self { code, pass: None, seed: None, mode, options, chairs, rematch: None, challenge: None }
    }

    /// Whether its free seats are for anyone with its code.
    pub(super) fn is_open(&self) -> bool {
        self.rematch.is_none() && self.challenge.is_none()
    }

    pub(super) fn message(&self, to: &Caller) -> ServerMessage {
        ServerMessage::Table(self.describe(&to.home))
    }

    pub(super) fn describe(&self, home: &str) -> server::Table {
        let pass = self.pass.map(|pass| format!("-{pass}")).unwrap_or_default();
        server::Table {
            code: self.code.to_string(),
            game: self.mode.game().to_owned(),
            mode: self.mode.name().to_owned(),
            seats: self.chairs.len() as u8,
            players: self.players().cloned().collect(),
            challenge: self.challenge.as_ref().map(|challenge| challenge.terms.clone()),
            url: self.is_open().then(|| format!("{home}/join/{}{pass}", self.code)),
        }
    }

    pub(super) fn players(&self) -> impl Iterator<Item = &SeatedPlayer> {
        self.chairs.iter().flatten()
    }

    fn chair_for(&self, player: PlayerId) -> Option<Seat> {
        match &self.rematch {
            _ if self.challenge.as_ref().is_some_and(|challenge| challenge.to != player) => None,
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
        seed: Option<String>,
    ) -> Result<(), Error> {
        let mut state = self.0.lock();
        let host = state.free_member(visitor)?;
        let stamp = visitor.connection.stamp();
        let (code, pass) = code::derive(stamp.secret);
        let code = match state.tables.get(&code) {
            // The last hall saved it, and its host has been shown it on coming in.
            Some(made) if stamp.is_repeat && made.players().any(|it| it.id == host.id) => {
                return Ok(());
            }
            Some(_) => state.free_code(),
            None => code,
        };
        state.check_room()?;
        let chairs = Seat::first(seats).map(|seat| (seat == Seat(0)).then(|| seated(&host, seat)));
        let table = Table::new(code, mode, options, chairs.collect());
        let mut table = Table { pass: state.is_private.then_some(pass), seed, ..table };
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
        if table.seed.is_some() && table.chairs.contains(&None) {
            let message = "A seed is for practice: play alone, or give `bot` for the other seats.";
            return Err(Error::new(ErrorCode::BadOptions, message));
        }
        match table.chairs.contains(&None) {
            true => state.stand_up(host.id),
            false => state.stand_aside(host.id),
        }
        state.settle(table);
        Ok(())
    }

    pub(crate) fn join(&self, visitor: &Visitor, typed: &str, unrated: bool) -> Result<(), Error> {
        let mut state = self.0.lock();
        let guest = state.free_member(visitor)?;
        let unknown = || Error::new(ErrorCode::BadCode, no_table(typed));
        let table =
            code::parse(typed).and_then(|(code, _)| state.tables.get(&code)).ok_or_else(unknown)?;
        if table.players().any(|player| player.id == guest.id) {
            let message = "You are at that table already. Your friend needs a name of their own.";
            return Err(Error::new(ErrorCode::AlreadyInMatch, message));
        }
        let (code, seat) = (table.code, table.chair_for(guest.id).ok_or_else(unknown)?);
        let host = table.players().next().cloned().unwrap_or_default();
        if let Some(challenge) =
            state.tables.get_mut(&code).and_then(|table| table.challenge.as_mut())
            && challenge.terms.rated
            && (unrated || guest.program != host.program)
        {
            challenge.terms.rated = false;
            state.tell(host.id, format!("{} has accepted, but as an unrated match.", guest.name));
        }
        state.sit_down(&guest, code, seat);
        Ok(())
    }

    pub(crate) fn fill(&self, visitor: &Visitor, level: BotLevel) -> Result<(), Error> {
        let mut state = self.0.lock();
        let host = state.free_member(visitor)?.id;
        let code = state.members.get(&host).and_then(|member| member.table);
        let table = code.and_then(|code| state.tables.get_mut(&code));
        let own =
            table.filter(|table| table.is_open() && table.players().take(1).any(|p| p.id == host));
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
    pub(super) fn settle(&mut self, table: Table) {
        let full = table.chairs.iter().all(Option::is_some);
        for player in table.players() {
            if let Some(member) = self.members.get_mut(&player.id) {
                member.table = (!full).then_some(table.code);
                if !full {
                    member.connection.send(&table.message(&member.caller));
                }
            }
        }
        if full {
            let kept = table.players().next().and_then(|host| self.kept_tables.remove(&host.id));
            let host_wait = kept.map(|kept| kept.closes_at - Instant::now());
            let players = table.chairs.into_iter().flatten().collect();
            let origin = if table.challenge.is_some() { Origin::Challenge } else { Origin::Table };
            let mut setup = MatchSetup::new(table.mode, table.options, players, origin);
            setup.rated &= table.challenge.is_some_and(|challenge| challenge.terms.rated);
            table.seed.inspect(|seed| setup.practise(seed));
            self.launch(setup, Opening::New { host_wait });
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
        self.withdraw_challenge(table);
        if let Some(Rematch { match_id, players, .. }) = table.rematch.as_deref() {
            let withdrawn = RematchWithdrawn { match_id: *match_id, from: leaver.to_owned() };
            let asked = players
                .iter()
                .filter(|p| table.chairs[p.seat.index()].is_none() && p.name != leaver);
            for member in asked.filter_map(|player| self.members.get(&player.id)) {
                member.connection.send(&ServerMessage::RematchWithdrawn(withdrawn.clone()));
            }
        }
        let error = Error::new(ErrorCode::TableClosed, format!("{leaver} has left."));
        table.players().for_each(|player| self.send_back(player.id, &error));
    }

    /// Tells someone who was waiting why the wait is over.
    pub(super) fn send_back(&mut self, player: PlayerId, why: &Error) {
        if let Some(member) = self.members.get_mut(&player) {
            member.table = None;
            member.connection.send(&ServerMessage::Error(why.clone()));
            // One who has kept a place in a queue may be at a match, which goes on.
            if member.connection.attendance().is_none() {
                member.connection.send(&ServerMessage::Left(Left::default()));
            }
        }
    }
}
