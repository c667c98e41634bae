//! The tournaments that have not ended, in memory: a copy of each one's standings, pairing by them,
//! and telling those who follow it. The database has the standings themselves.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Weak};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tiltyard_games::Mode;
use tiltyard_protocol::tournament::{Tournament, TournamentState};
use tiltyard_protocol::{PlayerId, TournamentId};
use tokio::time::Instant;

use super::draw::Tie;
use super::message::{LISTED, message};
use super::pairing::{self, Candidate, Opponents, REST};
use super::rounds::{Pace, Rounds, Walkover};
use super::row::{Entrant, TournamentRow};
use crate::hall::{Hall, Visitor};
use crate::net::caller::Caller;
use crate::net::connection::Connection;

/// How long after the last pairing a match can end and still count.
const LAST_CALL: SignedDuration = SignedDuration::from_mins(2);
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
    rounds: Rounds,
    /// The first version that has the result of each match that has ended.
    has_results: u64,
}

/// What a tournament needs stored.
pub(super) enum Chore {
    Draw,
    Give(Vec<Walkover>),
    End,
}

struct Follower {
    connection: Weak<Connection>,
    caller: Arc<Caller>,
    player: Option<PlayerId>,
    /// The first version that is news to it.
    awaits: u64,
    told: Option<(TournamentState, Instant)>,
}

impl Contest {
    fn has(&self, player: PlayerId) -> bool {
        self.row.entrant(player).is_some_and(|it| !it.standing.out)
    }

    fn is_entered_by(&self, visitor: &Visitor) -> bool {
        visitor.player.as_ref().is_some_and(|player| self.has(player.id))
    }

    fn add_follower(&mut self, visitor: &Visitor) {
        let player = visitor.player.as_ref().map(|player| player.id);
        self.add_connection(&visitor.connection, visitor.caller.clone(), player);
    }

    fn add_connection(
        &mut self,
        to: &Arc<Connection>,
        caller: Arc<Caller>,
        player: Option<PlayerId>,
    ) {
        let (connection, awaits) = (Arc::downgrade(to), self.version);
        self.followers.insert(to.id(), Follower { connection, caller, player, awaits, told: None });
    }

    /// For one that has started.
    fn step(&mut self, hall: &Hall, pace: Pace) -> Option<Chore> {
        let row = &self.row;
        let running = || hall.matches_of(row.about.id);
        let overtime = Timestamp::now().duration_since(row.about.ends_at);
        if row.field.is_none() && (row.has_draw() || row.has_roster) {
            return Some(Chore::Draw);
        }
        if overtime.is_positive() || row.has_draw() && row.ties.iter().all(Tie::is_decided) {
            return (running().is_empty() || overtime >= LAST_CALL).then_some(Chore::End);
        }
        if !row.has_draw() {
            self.pair_entrants(hall);
            return None;
        }
        if self.rounds.note_matches(running()) {
            self.version += 1;
            self.has_results = self.version;
        }
        if self.loaded < self.has_results {
            return None;
        }
        let walkovers = self.rounds.step(row, self.mode, hall, pace);
        (!walkovers.is_empty()).then_some(Chore::Give(walkovers))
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
        let candidate = |&Entrant { player, ref standing, last_opponent, .. }: &Entrant| {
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

    /// One that it has already stays as it is.
    pub(super) fn add(&self, row: TournamentRow, mode: Mode) {
        let (id, (followers, opponents, rounds)) = (row.about.id, Default::default());
        let (version, loaded, has_results) = (1, 0, 1);
        let new = Contest { row, mode, version, loaded, followers, opponents, rounds, has_results };
        self.0.lock().entry(id).or_insert(new);
    }

    /// One that has not ended, without its standings, and its maker.
    pub(super) fn open(&self, id: TournamentId) -> Option<(Tournament, PlayerId)> {
        self.0.lock().get(&id).map(|it| (it.row.summarise(0), it.row.maker))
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

    /// For when the store has failed, since nobody could sign in meanwhile.
    pub(super) fn restart_waits(&self) {
        self.0.lock().values_mut().for_each(|contest| contest.rounds.waits.clear());
    }

    /// Those whose copies name the player.
    pub(super) fn naming(&self, player: PlayerId) -> Vec<TournamentId> {
        let names = |row: &TournamentRow| row.maker == player || row.entrant(player).is_some();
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

    pub(super) fn refresh(&self, hall: &Hall, row: TournamentRow, version: u64) {
        let mut all = self.0.lock();
        let Some(contest) = all.get_mut(&row.about.id) else { return };
        // The draw may have called in players who never asked to follow it.
        let is_newly_drawn = row.field != contest.row.field;
        for &Entrant { player, .. } in
            row.entrants.iter().filter(|it| is_newly_drawn && !it.standing.out)
        {
            if let Some((connection, caller)) = hall.connection_of(player) {
                contest.add_connection(&connection, caller, Some(player));
            }
        }
        (contest.row, contest.loaded) = (row, version);
    }

    /// Tells the followers, and pairs the free.
    pub(super) fn step(&self, hall: &Hall, pace: Pace) -> Vec<(TournamentId, Chore)> {
        let mut all = self.0.lock();
        // Of those that anyone may enter, the hall shows the fullest that is running, or else the next.
        let appeal = |about: &Tournament| match about.state {
            TournamentState::Running => (true, i64::from(about.player_count)),
            _ => (false, -about.starts_at.as_second()),
        };
        let open = all.values().filter(|it| !it.row.ended && !it.row.about.closed);
        hall.show_tournament(open.map(|it| it.row.summarise(0)).max_by_key(appeal));
        all.values_mut().for_each(Contest::tell_followers);
        all.retain(|_, contest| !contest.row.ended);
        let running = all.iter_mut().filter(|(_, it)| it.row.state() == TournamentState::Running);
        running.filter_map(|(id, contest)| Some((*id, contest.step(hall, pace)?))).collect()
    }
}
