//! Who is where: visitors, tables, queues and the matches that are running.
//!
//! All of it sits behind one lock, under which nothing waits. So each change is whole, and the
//! messages that announce it go out in the order in which things happened.

mod code;
mod notices;
mod presence;
mod queue;
mod rematch;
mod running;
mod table;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, Player, PlayerId, Seat};

use self::code::Code;
pub(crate) use self::presence::Visitor;
use self::queue::Waiting;
use self::rematch::Rematch;
use self::table::Table;
use crate::connection::Connection;
use crate::limits::Limiter;
use crate::matches::{MatchHandle, Matches};

/// How often the queues are paired again, and followers told of changes.
const INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Hall(Mutex<State>);

struct State {
    /// The hall itself, which each match reports to.
    hall: Weak<Hall>,
    runner: Arc<Matches>,
    limiter: Arc<Limiter>,
    /// Open tables and running matches together.
    most_tables: usize,
    /// Everyone who has said hello, by connection id.
    connections: HashMap<usize, Arc<Connection>>,
    followers: HashMap<usize, Arc<Connection>>,
    /// Those of them who have a name.
    members: BTreeMap<PlayerId, Member>,
    tables: HashMap<Code, Table>,
    queue: Vec<Waiting>,
    matches: BTreeMap<MatchId, Arc<MatchHandle>>,
    /// Everyone with a seat in a running match, connected or not.
    seats: HashMap<PlayerId, (Arc<MatchHandle>, Seat)>,
    /// Something that followers see has changed.
    news: bool,
    closed: bool,
}

struct Member {
    player: Player,
    connection: Arc<Connection>,
    table: Option<Code>,
    last_match: Option<Arc<Rematch>>,
}

pub(crate) struct Counts {
    pub(crate) visitors: usize,
    pub(crate) matches: usize,
    pub(crate) tables: usize,
    pub(crate) queued: usize,
}

impl Hall {
    pub(crate) fn new(
        runner: Arc<Matches>,
        limiter: Arc<Limiter>,
        most_tables: usize,
    ) -> Arc<Self> {
        Arc::new_cyclic(|hall| {
            Self(Mutex::new(State {
                hall: hall.clone(),
                runner,
                limiter,
                most_tables,
                connections: HashMap::new(),
                followers: HashMap::new(),
                members: BTreeMap::new(),
                tables: HashMap::new(),
                queue: Vec::new(),
                matches: BTreeMap::new(),
                seats: HashMap::new(),
                news: false,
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

    pub(crate) async fn run(&self) {
        loop {
            tokio::time::sleep(INTERVAL).await;
            let mut state = self.0.lock();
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

    fn check_room(&self) -> Result<(), Error> {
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
        self.queue.retain(|waiting| waiting.player.id != player);
        self.leave_table(player);
        self.decline_rematch(player);
        if let Some(member) = self.members.get(&player) {
            member.connection.stop_attending();
        }
        self.news = true;
    }
}
