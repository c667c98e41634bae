//! The hall's side of a tournament: a copy of its standings, pairing by them, and telling those who
//! follow it. The store has the standings themselves.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tiltyard_games::Mode;
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_protocol::tournament::{Standing, Tournament, TournamentState};
use tiltyard_protocol::{MatchId, Object, PlayerId, Seat, TournamentId};
use tokio::time::Instant;

use super::table::seated;
use super::{Hall, State, Visitor};
use crate::features::tournaments::pairing::{self, Candidate, Opponents};
use crate::features::tournaments::queries::{Entrant, TournamentRow};
use crate::matches::Opening;
use crate::matches::setup::MatchSetup;
use crate::net::caller::Caller;
use crate::net::connection::{Connection, Encoded};

/// Before a pairing: to see the last result, and for the copy to have caught up with the store.
const REST: Duration = Duration::from_secs(2);
/// How long after the last pairing a match can end and still count.
const LAST_CALL: SignedDuration = SignedDuration::from_mins(2);
/// The standings in a message, and the least time between two messages to one follower.
pub(crate) const LISTED: usize = 50;
const NEWS_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Contest {
    row: TournamentRow,
    mode: Mode,
    /// Rises with each change in the store, or among its matches.
    version: u64,
    /// The version that `row` was read at.
    loaded: u64,
    followers: HashMap<usize, Follower>,
    /// Since this hall opened. The store has only each entrant's last.
    opponents: HashMap<PlayerId, Opponents>,
}

struct Follower {
    connection: Arc<Connection>,
    caller: Arc<Caller>,
    player: Option<PlayerId>,
    /// The first version that is news to it.
    awaits: u64,
    told: Option<(TournamentState, Instant)>,
}

impl Contest {
    fn has(&self, player: PlayerId) -> bool {
        self.row.entrants.iter().any(|it| it.player == player && !it.standing.out)
    }

    fn add_follower(&mut self, visitor: &Visitor) {
        let (connection, caller) = (visitor.connection.clone(), visitor.caller.clone());
        let player = visitor.player.as_ref().map(|player| player.id);
        let follower = Follower { connection, caller, player, awaits: self.version, told: None };
        self.followers.insert(visitor.connection.id(), follower);
    }

    /// Someone at a match hears only that it has begun or ended.
    fn tell_followers(&mut self) {
        let (row, loaded, state) = (&self.row, self.loaded, self.row.state());
        let is_due = |follower: &&mut Follower| match follower.told {
            None => follower.awaits <= loaded || row.ended,
            Some((told, at)) => {
                told != state
                    || (follower.awaits <= loaded
                        && at.elapsed() >= NEWS_EVERY
                        && follower.connection.attendance().is_none())
            }
        };
        let mut about = None;
        for follower in self.followers.values_mut().filter(is_due) {
            let mut about = about.get_or_insert_with(|| row.describe(LISTED)).clone();
            about.own = own_standing(row, follower.player);
            follower.connection.send(&message(about, &follower.caller));
            (follower.awaits, follower.told) = (loaded + 1, Some((state, Instant::now())));
        }
    }
}

fn own_standing(row: &TournamentRow, player: Option<PlayerId>) -> Option<Standing> {
    row.entrants.iter().find(|it| Some(it.player) == player).map(|it| it.standing.clone())
}

fn message(mut about: Tournament, to: &Caller) -> ServerMessage {
    about.url = Some(format!("{}/tournaments/{}", to.home, about.id));
    ServerMessage::Tournament(about.into())
}

impl Visitor {
    /// For a tournament that has ended, of which there will be no more news.
    pub(crate) fn show_tournament(&self, row: &TournamentRow) {
        let mut about = row.describe(LISTED);
        about.own = own_standing(row, self.player.as_ref().map(|player| player.id));
        self.connection.send_snapshot(&Encoded::of(&message(about, &self.caller)));
    }
}

impl Hall {
    pub(crate) fn add_tournament(&self, row: TournamentRow, mode: Mode) {
        let mut state = self.0.lock();
        let contest = Contest {
            row,
            mode,
            version: 1,
            loaded: 0,
            followers: HashMap::new(),
            opponents: HashMap::new(),
        };
        state.contests.insert(contest.row.about.id, contest);
    }

    /// One that has not ended, without its standings, and its maker.
    pub(crate) fn open_tournament(&self, id: TournamentId) -> Option<(Tournament, PlayerId)> {
        self.0.lock().contests.get(&id).map(|it| (it.row.describe(0), it.row.maker))
    }

    /// The answer comes with the next step. Any other tournament that is only being followed is
    /// dropped. False if this one is not open.
    pub(crate) fn follow_tournament(&self, visitor: &Visitor, id: TournamentId) -> bool {
        let mut state = self.0.lock();
        let player = visitor.player.as_ref().map(|player| player.id);
        state.unfollow_tournaments(visitor, |contest| !player.is_some_and(|id| contest.has(id)));
        state.contests.get_mut(&id).map(|contest| contest.add_follower(visitor)).is_some()
    }

    /// Whether the player is being paired in any. If so, that pauses, so that the store can be told.
    pub(crate) fn hold_pairing(&self, player: PlayerId) -> bool {
        let mut state = self.0.lock();
        let is_in = state.contests.values().any(|it| it.has(player) || it.loaded < it.version);
        if let Some(member) = state.members.get_mut(&player).filter(|_| is_in) {
            member.idle_since = Instant::now();
        }
        is_in
    }

    /// Whatever waited for the player's answer waits no longer.
    pub(crate) fn note_entry(&self, player: PlayerId) {
        self.0.lock().decline_rematch(player);
    }

    /// The store has news of these.
    pub(crate) fn touch_tournaments(&self, ids: impl IntoIterator<Item = TournamentId>) {
        let mut state = self.0.lock();
        ids.into_iter().for_each(|id| state.touch(id));
    }

    /// Those whose copies in the hall name the player.
    pub(crate) fn tournaments_naming(&self, player: PlayerId) -> Vec<TournamentId> {
        let names = |row: &TournamentRow| {
            row.maker == player || row.entrants.iter().any(|it| it.player == player)
        };
        self.0.lock().contests.iter().filter(|(_, it)| names(&it.row)).map(|(id, _)| *id).collect()
    }

    /// Those that are to be read again, each with its version.
    pub(crate) fn stale_tournaments(&self) -> Vec<(TournamentId, u64)> {
        let state = self.0.lock();
        let stale = state.contests.iter().filter(|(_, it)| it.loaded < it.version);
        stale.map(|(id, contest)| (*id, contest.version)).collect()
    }

    pub(crate) fn refresh_tournament(&self, mut row: TournamentRow, version: u64) {
        let mut state = self.0.lock();
        row.mark_playing(&state.playing_in(row.about.id));
        if let Some(contest) = state.contests.get_mut(&row.about.id) {
            let is_news = contest.loaded == 0 || contest.row.about != row.about;
            (contest.row, contest.loaded) = (row, version);
            state.news |= is_news;
        }
    }

    /// Tells the followers, and pairs the free. Gives the tournaments that are to end now.
    pub(crate) fn step_tournaments(&self) -> Vec<TournamentId> {
        let (state, now) = (&mut *self.0.lock(), Timestamp::now());
        state.contests.values_mut().for_each(Contest::tell_followers);
        state.news |= state.contests.extract_if(.., |_, contest| contest.row.ended).count() > 0;
        let begun = state.contests.values().filter(|contest| contest.row.about.starts_at <= now);
        let mut begun: Vec<_> = begun.map(|it| (it.row.about.id, it.row.about.ends_at)).collect();
        for (id, _) in begun.extract_if(.., |(_, ends_at)| now < *ends_at) {
            state.pair_entrants(id);
        }
        let is_played = |id| state.matches.values().any(|it| it.setup.tournament == Some(id));
        begun.retain(|(id, ends_at)| now.duration_since(*ends_at) >= LAST_CALL || !is_played(*id));
        begun.into_iter().map(|(id, _)| id).collect()
    }
}

impl State {
    pub(super) fn touch(&mut self, id: TournamentId) {
        self.contests.entry(id).and_modify(|contest| contest.version += 1);
    }

    pub(super) fn return_to_tournament(&mut self, player: PlayerId, visitor: &Visitor) {
        let own = self.contests.values_mut().filter(|contest| contest.has(player));
        own.for_each(|contest| contest.add_follower(visitor));
    }

    pub(super) fn unfollow_tournaments(
        &mut self,
        visitor: &Visitor,
        which: impl Fn(&Contest) -> bool,
    ) {
        for contest in self.contests.values_mut().filter(|contest| which(contest)) {
            contest.followers.remove(&visitor.connection.id());
        }
    }

    /// The fullest of those that are running, or else the next to start.
    pub(super) fn featured_tournament(&self) -> Option<Tournament> {
        let appeal = |about: &Tournament| match about.state {
            TournamentState::Running => (true, i64::from(about.player_count)),
            _ => (false, -about.starts_at.as_second()),
        };
        self.contests.values().map(|contest| contest.row.describe(0)).max_by_key(appeal)
    }

    /// Which of its matches each player is in.
    pub(super) fn playing_in(&self, id: TournamentId) -> HashMap<PlayerId, MatchId> {
        let own = self.seats.iter().filter(|(_, (handle, _))| handle.setup.tournament == Some(id));
        own.map(|(player, (handle, _))| (*player, handle.setup.id)).collect()
    }

    /// Someone who is playing alone or watching can be paired. Someone who waits at a table cannot.
    fn candidate(
        &self,
        Entrant { player, standing, last_opponent }: &Entrant,
        contest: &Contest,
    ) -> Option<Candidate> {
        let member = self.members.get(player).filter(|member| member.table.is_none())?;
        let is_alone =
            self.seats.get(player).is_none_or(|(it, _)| it.setup.solo_player().is_some());
        // An entrant may have come back as a program.
        let may_play = (contest.row.about.programs || !member.player.program)
            && member.connection.budget().check_storage().is_ok();
        let stored = [*last_opponent, None, None, None, None];
        (is_alone && may_play && !standing.out).then(|| Candidate {
            player: *player,
            opponents: contest.opponents.get(player).copied().unwrap_or(stored),
            played: standing.played,
            idle_since: member.idle_since,
        })
    }

    fn pair_entrants(&mut self, id: TournamentId) {
        let Some(contest) = self.contests.get(&id) else { return };
        let entrants = contest.row.entrants.iter();
        let mut free =
            Vec::from_iter(entrants.clone().filter_map(|it| self.candidate(it, contest)));
        let is_playing = |entrant: &&Entrant| {
            !entrant.standing.out
                && self
                    .seats
                    .get(&entrant.player)
                    .is_some_and(|(it, _)| it.setup.tournament == Some(id))
        };
        let (active, mode) = (free.len() + entrants.filter(is_playing).count(), contest.mode);
        free.retain(|it| it.idle_since.elapsed() >= REST);
        for pair in pairing::pairs(&free, active) {
            if self.check_room().is_err() {
                return;
            }
            let members = pair.iter().filter_map(|one| self.members.get(&one.player));
            let players = members.zip(Seat::first(2)).map(|(it, seat)| seated(&it.player, seat));
            let mut setup =
                MatchSetup::new(mode, Object::new(), players.collect(), Origin::Tournament);
            setup.tournament = Some(id);
            pair.iter().for_each(|one| self.summon(one.player));
            self.launch(setup, Opening::New { host_wait: None });
            self.touch(id);
            for (one, other) in pair.iter().zip(pair.iter().rev()) {
                let mut opponents = one.opponents;
                opponents.rotate_right(1);
                opponents[0] = Some(other.player);
                self.contests
                    .entry(id)
                    .and_modify(|it| _ = it.opponents.insert(one.player, opponents));
            }
        }
    }
}
