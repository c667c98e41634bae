//! Who is where: visitors, tables, queues and the matches that are running.
//!
//! All of it sits behind one lock, under which nothing waits. So each change is whole, and the
//! messages that announce it go out in the order in which things happened.

mod challenge;
mod code;
mod handover;
mod invitation;
mod kept_table;
mod notices;
mod presence;
mod questions;
mod queue;
mod rematch;
mod rulings;
mod running;
mod table;
mod tournament;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Weak};
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tiltyard_games::Catalog;
use tiltyard_protocol::server::{Chat, Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, MatchId, Player, PlayerId, Seat, TournamentId};
use tokio::time::Instant;

use self::code::Code;
use self::handover::Awaited;
use self::kept_table::KeptTable;
pub(crate) use self::presence::Visitor;
pub(crate) use self::questions::Question;
use self::queue::Waiting;
use self::rematch::Rematch;
use self::table::Table;
pub(crate) use self::table::{no_table, seated};
use self::tournament::Contest;
pub(crate) use self::tournament::LISTED as STANDINGS_LISTED;
use crate::accounts::sign_ins::Visit;
use crate::base::settings::Settings;
use crate::matches::{MatchHandle, Runner};
use crate::net::caller::Caller;
use crate::net::connection::Connection;
use crate::net::limits::{Budget, Limiter};

/// How often the queues are paired again, and followers told of changes.
const INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Hall(Mutex<State>);

struct State {
    /// The hall itself, which each match reports to.
    hall: Weak<Hall>,
    runner: Arc<dyn Runner>,
    limiter: Arc<Limiter>,
    catalog: Catalog,
    /// Open tables and running matches together.
    most_tables: usize,
    /// How long a table made through a door waits for its host.
    keeping: Duration,
    challenge_time: Duration,
    is_private: bool,
    /// Everyone who has said hello, by connection id.
    connections: HashMap<usize, Arc<Connection>>,
    followers: HashMap<usize, Arc<Connection>>,
    /// Those of them who watch a private hall on a player's token.
    sponsors: HashMap<usize, Visit>,
    /// Those of them who have a name.
    members: BTreeMap<PlayerId, Member>,
    tables: HashMap<Code, Table>,
    /// By their hosts.
    kept_tables: HashMap<PlayerId, KeptTable>,
    queue: Vec<Waiting>,
    awaited: Awaited,
    /// The tournaments that have not ended.
    contests: BTreeMap<TournamentId, Contest>,
    recent_chat: VecDeque<(PlayerId, Chat)>,
    matches: BTreeMap<MatchId, Arc<MatchHandle>>,
    /// Everyone with a seat in a running match, connected or not.
    seats: HashMap<PlayerId, (Arc<MatchHandle>, Seat)>,
    /// Who is charged for what each running match stores.
    payers: HashMap<MatchId, Vec<Budget>>,
    /// Something that followers see has changed.
    news: bool,
    /// Comings and goings that are yet to be stored.
    visits: HashMap<PlayerId, Visit>,
    /// Rises whenever a player's account is acted on.
    rulings: u64,
    draining: bool,
    is_short_of_space: bool,
    closed: bool,
}

struct Member {
    player: Player,
    connection: Arc<Connection>,
    caller: Arc<Caller>,
    muted_until: Option<Timestamp>,
    table: Option<Code>,
    last_match: Option<Arc<Rematch>>,
    /// When the player came, or last left a seat or a tournament.
    idle_since: Instant,
}

pub(crate) struct Counts {
    pub(crate) visitors: usize,
    pub(crate) matches: usize,
    pub(crate) tables: usize,
    pub(crate) queued: usize,
}

impl Hall {
    pub(crate) fn new(
        runner: Arc<dyn Runner>,
        limiter: Arc<Limiter>,
        catalog: Catalog,
        settings: &Settings,
    ) -> Arc<Self> {
        Arc::new_cyclic(|hall| {
            Self(Mutex::new(State {
                hall: hall.clone(),
                runner,
                limiter,
                catalog,
                payers: HashMap::new(),
                is_short_of_space: false,
                most_tables: settings.limits.tables.get() as usize,
                keeping: settings.limits.table_seconds,
                challenge_time: settings.limits.challenge_seconds,
                is_private: settings.entry_code.is_some(),
                sponsors: HashMap::new(),
                connections: HashMap::new(),
                followers: HashMap::new(),
                members: BTreeMap::new(),
                tables: HashMap::new(),
                kept_tables: HashMap::new(),
                queue: Vec::new(),
                awaited: Awaited::default(),
                contests: BTreeMap::new(),
                recent_chat: VecDeque::new(),
                matches: BTreeMap::new(),
                seats: HashMap::new(),
                news: false,
                visits: HashMap::new(),
                rulings: 0,
                draining: false,
                closed: false,
            }))
        })
    }

    pub(crate) fn counts(&self) -> Counts {
        let state = self.0.lock();
        Counts {
            visitors: state.connections.len(),
            matches: state.matches.len(),
            tables: state.tables.len(),
            queued: state.queue.len(),
        }
    }

    /// While it is, no match begins. Says whether that is news.
    pub(crate) fn set_short_of_space(&self, is_short: bool) -> bool {
        std::mem::replace(&mut self.0.lock().is_short_of_space, is_short) != is_short
    }

    pub(crate) fn check_space(&self) -> Result<(), Error> {
        self.0.lock().check_space()
    }

    pub(crate) async fn run(&self) {
        loop {
            tokio::time::sleep(INTERVAL).await;
            let mut state = self.0.lock();
            state.close_kept_tables();
            state.close_challenges();
            state.pair_queue();
            state.spread_news();
        }
    }
}

impl State {
    /// The visitor's player, unless a newer connection has taken over.
    fn member(&self, visitor: &Visitor) -> Result<Player, Error> {
        let member = self.members.get(&visitor.named()?.id);
        let current = member.filter(|member| Arc::ptr_eq(&member.connection, &visitor.connection));
        current.map(|member| member.player.clone()).ok_or_else(presence::replaced)
    }

    /// The visitor's player, if it may take a seat.
    fn free_member(&self, visitor: &Visitor) -> Result<Player, Error> {
        let player = self.member(visitor)?;
        if self.seats.contains_key(&player.id) {
            return Err(Error::new(
                ErrorCode::AlreadyInMatch,
                "You are in a match. Finish or resign it first.",
            ));
        }
        Ok(player)
    }

    fn check_space(&self) -> Result<(), Error> {
        let message =
            "The server's disk is nearly full, so no match begins until its host has made room.";
        if self.is_short_of_space {
            Err(Error::new(ErrorCode::StorageFailed, message))
        } else {
            Ok(())
        }
    }

    fn check_room(&self) -> Result<(), Error> {
        self.check_space()?;
        if self.draining {
            return Err(rulings::draining());
        }
        let most = self.most_tables;
        if self.tables.len() + self.matches.len() < most {
            return Ok(());
        }
        let message =
            format!("This server has reached its limit of {most} tables. Try again soon.");
        Err(Error::new(ErrorCode::LimitReached, message))
    }

    /// Takes a player out of whatever they were waiting for or watching.
    fn stand_up(&mut self, player: PlayerId) {
        let was_kept = self.queue.extract_if(.., |it| it.player.id == player).any(|it| it.keep);
        if let Some(member) = self.members.get(&player).filter(|_| was_kept) {
            member.connection.send(&ServerMessage::Unqueued);
        }
        self.stand_aside(player);
    }

    /// The same, to play alone or to watch, for which a place in the queue may be kept.
    fn stand_aside(&mut self, player: PlayerId) {
        self.queue.retain(|waiting| waiting.player.id != player || waiting.keep);
        self.leave_table(player);
        self.decline_rematch(player);
        if let Some(member) = self.members.get(&player) {
            member.connection.stop_attending();
        }
        self.news = true;
    }
}
