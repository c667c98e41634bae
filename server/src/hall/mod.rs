//! Who is where: visitors, tables, queues and the matches that are running.
//!
//! All of it sits behind one lock, under which nothing waits. So each change is whole, and the
//! messages that announce it go out in the order in which things happened.

mod code;
mod door;
mod notices;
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
pub(crate) use self::door::Visitor;
use self::queue::Waiting;
use self::rematch::Rematch;
use self::table::Table;
use crate::link::Link;
use crate::matches::MatchHandle;
use crate::server::Services;

/// How often the queues are paired again, and followers told of changes.
const ROUNDS: Duration = Duration::from_millis(500);

pub(crate) struct Hall(Mutex<Floor>);

#[derive(Default)]
struct Floor {
    services: Weak<Services>,
    /// Everyone who has said hello, by link id.
    links: HashMap<usize, Arc<Link>>,
    followers: HashMap<usize, Arc<Link>>,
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
    link: Arc<Link>,
    table: Option<Code>,
    last_match: Option<Arc<Rematch>>,
}

pub(crate) struct Census {
    pub(crate) visitors: usize,
    pub(crate) matches: usize,
    pub(crate) tables: usize,
    pub(crate) queued: usize,
}

impl Hall {
    pub(crate) fn new(services: Weak<Services>) -> Self {
        Self(Mutex::new(Floor { services, ..Floor::default() }))
    }

    pub(crate) fn census(&self) -> Census {
        let floor = self.0.lock();
        Census {
            visitors: floor.links.len(),
            matches: floor.matches.len(),
            tables: floor.tables.len(),
            queued: floor.queue.len(),
        }
    }

    pub(crate) async fn keep_order(&self) {
        loop {
            tokio::time::sleep(ROUNDS).await;
            let mut floor = self.0.lock();
            floor.pair_queue();
            floor.spread_news();
        }
    }
}

impl Floor {
    /// The visitor's player, unless a newer connection has taken over.
    fn member(&self, visitor: &Visitor) -> Result<Player, Error> {
        let member = self.members.get(&visitor.named()?.id);
        let current = member.filter(|member| Arc::ptr_eq(&member.link, &visitor.link));
        current.map(|member| member.player.clone()).ok_or_else(door::replaced)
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
        let most =
            self.services.upgrade().map_or(0, |services| services.settings.limits.tables.get());
        if self.tables.len() + self.matches.len() < most as usize {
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
            member.link.stop_attending();
        }
        self.news = true;
    }
}
