//! What is settled about a match before its first tick. It is stored with the match, as JSON.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tiltyard_games::{Catalog, Match, Mode, Refusal, Setup};
use tiltyard_protocol::http::LiveMatch;
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::{
    ErrorCode, MatchId, Object, Outcome, PlayerId, Reason, Seat, SeatOutcome, SeatedPlayer, Tick,
    build,
};

use crate::entropy::random_bytes;

/// It holds the seed, so it has no `Debug` and is never logged.
#[derive(Clone, Serialize, Deserialize)]
pub struct MatchSetup {
    pub id: MatchId,
    pub(crate) game: String,
    pub(crate) mode: String,
    pub(crate) rules_version: u32,
    pub(crate) seed: String,
    pub(crate) options: Object,
    pub(crate) players: Vec<SeatedPlayer>,
    /// Whether the result will be rated, if everyone gets to act.
    pub(crate) rated: bool,
    pub(crate) started_at: Timestamp,
}

impl MatchSetup {
    pub fn new(mode: Mode, options: Object, players: Vec<SeatedPlayer>, rated: bool) -> Self {
        Self {
            id: MatchId::generate(),
            game: mode.game().to_owned(),
            mode: mode.name().to_owned(),
            rules_version: mode.rules_version(),
            seed: hex::encode(random_bytes::<16>()),
            started_at: Timestamp::now(),
            options,
            players,
            rated,
        }
    }

    /// Only a game can judge its options, and it does so by starting.
    pub(crate) fn check_options(mode: Mode, options: &Object, seats: usize) -> Result<(), Refusal> {
        let stand_ins = Seat::first(seats).map(|seat| build!(SeatedPlayer { seat })).collect();
        Self::new(mode, options.clone(), stand_ins, false).start(mode).map(drop)
    }

    pub(crate) fn people(&self) -> impl Iterator<Item = &SeatedPlayer> {
        self.players.iter().filter(|player| player.bot.is_none())
    }

    /// The player of a match with one person in it, which can be parked.
    pub(crate) fn solo_player(&self) -> Option<PlayerId> {
        let mut people = self.people();
        people.next().filter(|_| people.next().is_none()).map(|person| person.id)
    }

    /// The mode, under the rules that the match began with. `None` if those are a later release's.
    pub(crate) fn rules(&self, catalog: &Catalog) -> Option<Mode> {
        catalog.find(&self.game, &self.mode).ok()?.under_rules(self.rules_version)
    }

    pub fn start(&self, mode: Mode) -> Result<Match, Refusal> {
        let seed = self.seed.parse().map_err(|_| Refusal::new(ErrorCode::Internal, "Bad seed."))?;
        mode.start(Setup::new(self.id, seed, self.options.clone(), self.players.clone()))
    }

    pub(crate) fn is_rated(&self, everyone_acted: bool, reason: Reason) -> bool {
        self.rated && everyone_acted && !matches!(reason, Reason::Aborted | Reason::Abandoned)
    }

    pub(crate) fn aborted(&self) -> Outcome {
        let seats = self.players.iter().map(|player| build!(SeatOutcome { seat: player.seat }));
        build!(Outcome { reason: Reason::Aborted, seats: seats.collect() })
    }

    pub(crate) fn listing(&self) -> LiveMatch {
        let Self { id, game, mode, rated, started_at, players, .. } = self.clone();
        build!(LiveMatch { id, game, mode, rated, started_at, players })
    }

    pub(crate) fn parked(&self, tick: Tick) -> Parked {
        build!(Parked { match_id: self.id, game: self.game.clone(), mode: self.mode.clone(), tick })
    }
}
