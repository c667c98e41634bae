//! Tables: a match that waits for its players, who come by its code or its link.

use std::collections::HashMap;
use std::time::Duration;

use tiltyard_games::{Mode, house_bots};
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::{self, ChallengeWithdrawn, Error, ServerMessage, Terms};
use tiltyard_protocol::{BotLevel, ErrorCode, Object, Player, PlayerId, Seat, SeatedPlayer, text};
use tokio::time::Instant;

use super::chat::notice;
use super::code::{self, Code, Pass};
use super::place::{Away, Place};
use super::visitors::Visitor;
use super::{Hall, State};
use crate::base::settings::Settings;
use crate::matches::{MatchSetup, Opening};
use crate::net::limits::Address;

/// Tables that wait for their hosts need no connection, so nothing else stops one address from
/// holding every table.
const MOST_KEPT_AN_ADDRESS: usize = 64;

pub(super) struct Tables {
    open: HashMap<Code, Table>,
    /// How long a table made in a browser or over SSH waits for its host.
    host_timeout: Duration,
    challenge_timeout: Duration,
    /// In a private hall each link has a pass, which lets one friend in.
    have_passes: bool,
}

pub(super) struct Table {
    pub(super) code: Code,
    pub(super) pass: Option<Pass>,
    /// Its host's, for practice.
    pub(super) seed: Option<String>,
    pub(super) mode: Mode,
    pub(super) options: Object,
    pub(super) chairs: Vec<Option<SeatedPlayer>>,
    pub(super) challenge: Option<Challenge>,
}

/// Keeps a table's other seat for one player, for a short time.
pub(super) struct Challenge {
    pub(super) to: PlayerId,
    /// Its wins and losses are the challenger's, against the other.
    pub(super) terms: Terms,
    /// The challenger's former names, by which the other may have muted them.
    pub(super) former_names: Vec<String>,
    pub(super) sent_at: Instant,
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

impl Tables {
    pub(super) fn new(Settings { limits, entry_code, .. }: &Settings) -> Self {
        let (host_timeout, challenge_timeout) = (limits.table_seconds, limits.challenge_seconds);
        Self {
            open: HashMap::new(),
            host_timeout,
            challenge_timeout,
            have_passes: entry_code.is_some(),
        }
    }

    pub(super) fn get(&self, code: Code) -> Option<&Table> {
        self.open.get(&code)
    }

    pub(super) fn all(&self) -> impl ExactSizeIterator<Item = &Table> {
        self.open.values()
    }

    pub(super) fn host_timeout(&self) -> Duration {
        self.host_timeout
    }

    pub(super) fn has_expired(&self, challenge: &Challenge) -> bool {
        challenge.sent_at.elapsed() >= self.challenge_timeout
    }

    pub(super) fn free_code(&self) -> Code {
        loop {
            let code = Code::random();
            if !self.open.contains_key(&code) {
                return code;
            }
        }
    }

    fn opened_by(&self, typed: &str) -> Option<Code> {
        let (code, pass) = code::parse(typed)?;
        (self.get(code)?.pass? == pass?).then_some(code)
    }
}

impl Table {
    pub(super) fn new(
        code: Code,
        mode: Mode,
        options: Object,
        chairs: Vec<Option<SeatedPlayer>>,
    ) -> Self {
        Self { code, pass: None, seed: None, mode, options, chairs, challenge: None }
    }

    /// Whether its free seats are for anyone with its code.
    pub(super) fn is_open(&self) -> bool {
        self.challenge.is_none()
    }

    pub(super) fn host(&self) -> Option<PlayerId> {
        self.players().next().map(|host| host.id)
    }

    /// The last part of its link.
    pub(super) fn invitation(&self) -> String {
        self.pass.map_or(self.code.to_string(), |pass| format!("{}-{pass}", self.code))
    }

    /// Its link begins with `home`.
    fn describe(&self, home: &str) -> server::Table {
        server::Table {
            code: self.code.to_string(),
            game: self.mode.game().to_owned(),
            mode: self.mode.name().to_owned(),
            seats: self.chairs.len() as u8,
            players: self.players().cloned().collect(),
            challenge: self.challenge.as_ref().map(|challenge| challenge.terms.clone()),
            url: self.is_open().then(|| format!("{home}/join/{}", self.invitation())),
        }
    }

    pub(super) fn players(&self) -> impl Iterator<Item = &SeatedPlayer> {
        self.chairs.iter().flatten()
    }

    fn chair_for(&self, player: PlayerId) -> Option<Seat> {
        let is_for_them = self.challenge.as_ref().is_none_or(|challenge| challenge.to == player);
        Seat::first(self.chairs.len())
            .find(|seat| is_for_them && self.chairs[seat.index()].is_none())
    }

    fn add_bots(&mut self, level: BotLevel) -> Result<(), Error> {
        let free =
            Seat::first(self.chairs.len()).zip(&mut self.chairs).filter(|(_, c)| c.is_none());
        for (ordinal, (seat, chair)) in free.enumerate() {
            let unknown = || Error::bad_options("A bot is easy, normal or hard.");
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
        let mut state = self.state.lock();
        let host = state.free_member(visitor)?;
        let stamp = visitor.connection.stamp();
        let (code, pass) = code::derive(stamp.secret);
        let code = match state.tables.get(code) {
            // The last hall saved it, and its host has been shown it on coming in.
            Some(made) if stamp.is_repeat && made.players().any(|it| it.id == host.id) => {
                return Ok(());
            }
            Some(_) => state.tables.free_code(),
            None => code,
        };
        state.check_room()?;
        let chairs = Seat::first(seats).map(|seat| (seat == Seat(0)).then(|| seated(&host, seat)));
        let table = Table::new(code, mode, options, chairs.collect());
        let mut table = Table { pass: state.tables.have_passes.then_some(pass), seed, ..table };
        match bot {
            Some(_) if seats == 1 => {
                return Err(Error::bad_options("A table for one has no seat for a bot."));
            }
            Some(level) => table.add_bots(level)?,
            None => {}
        }
        if table.seed.is_some() && table.chairs.contains(&None) {
            let message = "A seed is for practice: play alone, or give `bot` for the other seats.";
            return Err(Error::bad_options(message));
        }
        state.settle(table);
        Ok(())
    }

    pub(crate) fn mode_at(&self, typed: &str) -> Option<Mode> {
        Some(self.state.lock().tables.get(code::parse(typed)?.0)?.mode)
    }

    /// `brought` is added to the table's options.
    pub(crate) fn join(
        &self,
        visitor: &Visitor,
        typed: &str,
        unrated: bool,
        brought: Object,
    ) -> Result<(), Error> {
        let mut state = self.state.lock();
        let guest = state.free_member(visitor)?;
        state.admission.check_space()?;
        let unknown = || Error::new(ErrorCode::BadCode, no_table(typed));
        let table =
            code::parse(typed).and_then(|(code, _)| state.tables.get(code)).ok_or_else(unknown)?;
        if table.players().any(|player| player.id == guest.id) {
            let message = "You are at that table already. Your friend needs a name of their own.";
            return Err(Error::new(ErrorCode::AlreadyInMatch, message));
        }
        let (code, seat) = (table.code, table.chair_for(guest.id).ok_or_else(unknown)?);
        let mut table = state.tables.open.remove(&code).ok_or_else(unknown)?;
        let host = table.players().next().cloned().unwrap_or_default();
        if let Some(challenge) = &mut table.challenge
            && challenge.terms.rated
            && (unrated || guest.program != host.program)
        {
            challenge.terms.rated = false;
            let news = format!("{} has accepted, but as an unrated match.", guest.name);
            state.visitors.send(host.id, &notice(news));
        }
        table.chairs[seat.index()] = Some(seated(&guest, seat));
        table.options.extend(brought);
        state.settle(table);
        Ok(())
    }

    pub(crate) fn fill(&self, visitor: &Visitor, level: BotLevel) -> Result<(), Error> {
        let mut state = self.state.lock();
        let host = state.free_member(visitor)?.id;
        state.admission.check_space()?;
        let code = if let Place::Table(code) = state.places.of(host) { Some(*code) } else { None };
        let table = code.and_then(|code| state.tables.open.get_mut(&code));
        let own = table.filter(|table| table.is_open() && table.host() == Some(host));
        let not_host =
            || Error::new(ErrorCode::NotAllowed, "Only a table's host can call the bots.");
        own.ok_or_else(not_host)?.add_bots(level)?;
        code.inspect(|code| state.change_table(*code, |_| {}));
        Ok(())
    }

    /// The table that an invitation is to. Its link begins with `home`.
    pub(crate) fn invitation(&self, typed: String, home: String) -> Option<server::Table> {
        let state = self.state.lock();
        let table = state.tables.get(code::parse(&typed)?.0).filter(|table| table.is_open());
        table.map(|table| table.describe(&home))
    }

    pub(crate) fn is_pass(&self, typed: String) -> bool {
        self.state.lock().tables.opened_by(&typed).is_some()
    }

    /// Those at the table are given a new link, for the next friend. False if it was used already.
    pub(crate) fn use_pass(&self, typed: &str) -> bool {
        let mut state = self.state.lock();
        let code = state.tables.opened_by(typed);
        code.inspect(|code| state.change_table(*code, |table| table.pass = Some(Pass::random())))
            .is_some()
    }
}

impl State {
    /// Starts a full table. Any other becomes the place of those at it, and is shown to them.
    pub(super) fn settle(&mut self, table: Table) {
        if table.chairs.contains(&None) {
            for player in table.players() {
                if !matches!(self.places.of(player.id), Place::Table(code) if *code == table.code) {
                    self.go(player.id, Place::Table(table.code));
                }
                self.show_table(player.id, &table);
            }
            self.tables.open.insert(table.code, table);
            return;
        }
        let host_away = table.host().and_then(|host| self.places.get(host).away);
        let players = table.chairs.into_iter().flatten().collect();
        let origin = if table.challenge.is_some() { Origin::Challenge } else { Origin::Table };
        let mut setup = MatchSetup::new(table.mode, table.options, players, origin);
        setup.rated &= table.challenge.is_some_and(|challenge| challenge.terms.rated);
        table.seed.inspect(|seed| setup.practise(seed));
        self.launch(
            setup,
            Opening::New { host_wait: host_away.map(|away| away.until - Instant::now()) },
        );
    }

    fn change_table(&mut self, code: Code, change: impl FnOnce(&mut Table)) {
        if let Some(mut table) = self.tables.open.remove(&code) {
            change(&mut table);
            self.settle(table);
        }
    }

    fn show_table(&self, player: PlayerId, table: &Table) {
        if let Some(member) = self.visitors.member(player) {
            member.connection.send(&ServerMessage::Table(table.describe(&member.caller.home)));
        }
    }

    /// The others are shown it too, if the player's name or mark has changed.
    pub(super) fn return_to_table(&mut self, player: &Player, code: Code) {
        let Some(table) = self.tables.get(code) else { return };
        let outdated =
            table.players().find(|it| it.id == player.id && **it != seated(player, it.seat));
        match outdated.map(|it| it.seat) {
            Some(seat) => self.change_table(code, |table| {
                table.chairs[seat.index()] = Some(seated(player, seat))
            }),
            None => self.show_table(player.id, table),
        }
    }

    /// For how long the table outlives this player's connection, if it does.
    pub(super) fn wait_for_host(
        &self,
        player: PlayerId,
        code: Code,
        from: Address,
    ) -> Option<Away> {
        let is_host =
            self.tables.get(code).is_some_and(|it| it.is_open() && it.host() == Some(player));
        let kept = self.places.all().filter(|(_, it)| {
            matches!(it.place, Place::Table(_))
                && it.away.is_some_and(|away| away.address == Some(from))
        });
        let away = Away { address: Some(from), ..Away::for_up_to(self.tables.host_timeout) };
        (is_host && kept.count() < MOST_KEPT_AN_ADDRESS).then_some(away)
    }

    /// For a player whose place it no longer is. It closes if they were its host.
    pub(super) fn leave_table(&mut self, player: PlayerId, code: Code) {
        let chairs =
            self.tables.open.get_mut(&code).into_iter().flat_map(|table| &mut table.chairs);
        match chairs.filter_map(|chair| chair.take_if(|it| it.id == player)).next() {
            Some(SeatedPlayer { seat: Seat(0), name, .. }) => self.close_table(
                code,
                &Error::new(ErrorCode::TableClosed, format!("{name} has left.")),
            ),
            Some(_) => self.change_table(code, |_| {}),
            None => {}
        }
    }

    /// Sends everyone away from a table that cannot start any more.
    pub(super) fn close_table(&mut self, code: Code, why: &Error) {
        let Some(table) = self.tables.open.remove(&code) else { return };
        if let Some(Challenge { to, .. }) = table.challenge {
            let withdrawn = ChallengeWithdrawn { code: code.to_string() };
            self.visitors.send(to, &ServerMessage::ChallengeWithdrawn(withdrawn));
        }
        table.players().for_each(|player| self.send_back(player.id, Place::Hall, why));
    }
}
