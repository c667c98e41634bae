//! The tournaments that have not ended, in memory: a copy of each one's standings, pairing by them,
//! and telling those who follow it. The database has the standings themselves.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Weak};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tiltyard_games::Mode;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_protocol::tournament::{Tournament, TournamentState};
use tiltyard_protocol::{PlayerId, TournamentId};
use tokio::time::Instant;

use super::pairing::{self, Candidate, Opponents};
use super::queries::{Entrant, TournamentRow};
use crate::hall::{Hall, Visitor};
use crate::net::caller::Caller;
use crate::net::connection::Connection;

/// Before a pairing: to see the last result, and for the copy to have caught up with the store.
const REST: Duration = Duration::from_secs(2);
/// How long after the last pairing a match can end and still count.
const LAST_CALL: SignedDuration = SignedDuration::from_mins(2);
/// The standings in a message.
pub(super) const LISTED: usize = 50;
/// The least time between two messages to one follower.
const NEWS_EVERY: Duration = Duration::from_secs(1);

/// Its lock is taken before the hall's, and never under that.
#[derive(Default)]
pub(super) struct Contests(Mutex<BTreeMap<TournamentId, Contest>>);

struct Contest {
    row: TournamentRow,
    mode: Mode,
    /// Rises with each change in the store, or among its matches.
    version: u64,
    /// The version that `row` was read at.
    loaded: u64,
    /// By connection id.
    followers: HashMap<usize, Follower>,
    /// Since this hall opened. The store has only each entrant's last.
    opponents: HashMap<PlayerId, Opponents>,
}

struct Follower {
    connection: Weak<Connection>,
    caller: Arc<Caller>,
    player: Option<PlayerId>,
    /// The first version that is news to it.
    awaits: u64,
    told: Option<(TournamentState, Instant)>,
}

/// `about` is the row's description, which is the same for everyone.
pub(super) fn message(
    row: &TournamentRow,
    about: Tournament,
    player: Option<PlayerId>,
    to: &Caller,
) -> ServerMessage {
    let own =
        row.entrants.iter().find(|it| Some(it.player) == player).map(|it| it.standing.clone());
    let url = Some(format!("{}/tournaments/{}", to.home, about.id));
    ServerMessage::Tournament(Tournament { own, url, ..about }.into())
}

impl Contest {
    fn has(&self, player: PlayerId) -> bool {
        self.row.entrants.iter().any(|it| it.player == player && !it.standing.out)
    }

    fn is_entered_by(&self, visitor: &Visitor) -> bool {
        visitor.player.as_ref().is_some_and(|player| self.has(player.id))
    }

    fn add_follower(&mut self, visitor: &Visitor) {
        let (connection, caller) = (Arc::downgrade(&visitor.connection), visitor.caller.clone());
        let player = visitor.player.as_ref().map(|player| player.id);
        let follower = Follower { connection, caller, player, awaits: self.version, told: None };
        self.followers.insert(visitor.connection.id(), follower);
    }

    /// Someone at a match hears only that it has begun or ended.
    fn tell_followers(&mut self) {
        let (row, loaded, state, mut about) = (&self.row, self.loaded, self.row.state(), None);
        self.followers.retain(|_, follower| {
            let Some(connection) = follower.connection.upgrade() else { return false };
            let has_news = follower.awaits <= loaded;
            let is_due = match follower.told {
                None => has_news || row.ended,
                Some((told, _)) if told != state => true,
                Some((_, at)) => {
                    has_news && at.elapsed() >= NEWS_EVERY && connection.attendance().is_none()
                }
            };
            if is_due {
                let about = about.get_or_insert_with(|| row.describe(LISTED)).clone();
                connection.send(&message(row, about, follower.player, &follower.caller));
                (follower.awaits, follower.told) = (loaded + 1, Some((state, Instant::now())));
            }
            true
        });
    }

    fn pair_entrants(&mut self, hall: &Hall) {
        let Tournament { id, programs, .. } = self.row.about;
        let entrants = self.row.entrants.iter().filter(|it| !it.standing.out);
        let (pairable, playing) =
            (hall.pairable(entrants.clone().map(|it| it.player)), hall.playing_in(id));
        let candidate = |&Entrant { player, ref standing, last_opponent }: &Entrant| {
            // An entrant may have come back as a program.
            let idle_since =
                pairable.get(&player).filter(|it| programs || !it.is_program)?.idle_since;
            let stored = [last_opponent, None, None, None, None];
            let opponents = self.opponents.get(&player).copied().unwrap_or(stored);
            Some(Candidate { player, opponents, played: standing.played, idle_since })
        };
        let mut free = Vec::from_iter(entrants.clone().filter_map(candidate));
        let active = free.len() + entrants.filter(|it| playing.contains_key(&it.player)).count();
        free.retain(|it| it.idle_since.elapsed() >= REST);
        for pair in pairing::pairs(&free, active) {
            if !hall.pair(pair.map(|it| it.player), self.mode, id) {
                continue;
            }
            self.version += 1;
            for (one, other) in pair.iter().zip(pair.iter().rev()) {
                let mut opponents = one.opponents;
                opponents.rotate_right(1);
                opponents[0] = Some(other.player);
                self.opponents.insert(one.player, opponents);
            }
        }
    }
}

impl Contests {
    pub(super) fn of(hall: &Hall) -> Arc<Self> {
        hall.feature()
    }

    pub(super) fn add(&self, row: TournamentRow, mode: Mode) {
        let (followers, opponents) = Default::default();
        self.0.lock().insert(
            row.about.id,
            Contest { row, mode, version: 1, loaded: 0, followers, opponents },
        );
    }

    /// One that has not ended, without its standings, and its maker.
    pub(super) fn open(&self, id: TournamentId) -> Option<(Tournament, PlayerId)> {
        self.0.lock().get(&id).map(|it| (it.row.describe(0), it.row.maker))
    }

    /// The answer comes with the next step. Any other tournament that is only being followed is
    /// dropped. False if this one is not open.
    pub(super) fn follow(&self, visitor: &Visitor, id: TournamentId) -> bool {
        let mut all = self.0.lock();
        for contest in all.values_mut().filter(|contest| !contest.is_entered_by(visitor)) {
            contest.followers.remove(&visitor.connection.id());
        }
        all.get_mut(&id).map(|contest| contest.add_follower(visitor)).is_some()
    }

    pub(super) fn follow_own(&self, visitor: &Visitor) {
        let mut all = self.0.lock();
        all.values_mut()
            .filter(|it| it.is_entered_by(visitor))
            .for_each(|it| it.add_follower(visitor));
    }

    /// Whether the player may be being paired in any. If so, that pauses, so that the store can be told.
    pub(super) fn hold_pairing(&self, hall: &Hall, player: PlayerId) -> bool {
        let all = self.0.lock();
        let is_in = all.values().any(|it| it.has(player) || it.loaded < it.version);
        if is_in {
            hall.restart_idle(player);
        }
        is_in
    }

    /// The store has news of these.
    pub(super) fn touch(&self, ids: impl IntoIterator<Item = TournamentId>) {
        let mut all = self.0.lock();
        ids.into_iter().for_each(|id| _ = all.entry(id).and_modify(|contest| contest.version += 1));
    }

    /// Those whose copies name the player.
    pub(super) fn naming(&self, player: PlayerId) -> Vec<TournamentId> {
        let names = |row: &TournamentRow| {
            row.maker == player || row.entrants.iter().any(|it| it.player == player)
        };
        self.0.lock().iter().filter(|(_, it)| names(&it.row)).map(|(id, _)| *id).collect()
    }

    /// Those that are to be read again, each with its version.
    pub(super) fn stale(&self) -> Vec<(TournamentId, u64)> {
        let all = self.0.lock();
        all.iter()
            .filter(|(_, it)| it.loaded < it.version)
            .map(|(id, it)| (*id, it.version))
            .collect()
    }

    pub(super) fn refresh(&self, row: TournamentRow, version: u64) {
        self.0.lock().entry(row.about.id).and_modify(|it| (it.row, it.loaded) = (row, version));
    }

    /// Tells the followers, and pairs the free. Gives the tournaments that are to end now.
    pub(super) fn step(&self, hall: &Hall) -> Vec<TournamentId> {
        let (mut all, now, mut ending) = (self.0.lock(), Timestamp::now(), Vec::new());
        // The hall shows the fullest of those that are running, or else the next to start.
        let appeal = |about: &Tournament| match about.state {
            TournamentState::Running => (true, i64::from(about.player_count)),
            _ => (false, -about.starts_at.as_second()),
        };
        let open = all.values().filter(|it| !it.row.ended);
        hall.show_tournament(open.map(|it| it.row.describe(0)).max_by_key(appeal));
        all.values_mut().for_each(Contest::tell_followers);
        all.retain(|_, contest| !contest.row.ended);
        for (id, contest) in all.iter_mut().filter(|(_, it)| it.row.about.starts_at <= now) {
            let ends_at = contest.row.about.ends_at;
            if now < ends_at {
                contest.pair_entrants(hall);
            } else if now.duration_since(ends_at) >= LAST_CALL || !hall.has_match_of(*id) {
                ending.push(*id);
            }
        }
        ending
    }
}
