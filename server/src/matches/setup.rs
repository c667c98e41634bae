//! What is settled about a match before its first tick. It is stored with the match, as JSON.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tiltyard_games::{Catalog, Match, Mode, Refusal, Setup};
use tiltyard_protocol::http::{LiveMatch, Origin};
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::{
    ErrorCode, MatchId, Name, Object, Outcome, PlayerId, Policy, Ranked, Reason, Seat, SeatOutcome,
    SeatedPlayer, Tick, TournamentId,
};

use crate::base::entropy::random_bytes;
use crate::base::work::guarded;

const SEED_BYTES: usize = 16;

/// All people or all programs, and so on one ladder.
pub(crate) fn are_alike(players: &[SeatedPlayer]) -> bool {
    players.iter().all(|player| player.bot.is_none() && player.program == players[0].program)
}

/// Leaves nothing on these players' seats to tell who they were.
pub(crate) fn forget_seats(players: &mut [SeatedPlayer], deleted: &[PlayerId]) {
    for player in players.iter_mut().filter(|player| deleted.contains(&player.id)) {
        (player.id, player.name, player.deleted) =
            (PlayerId::default(), Name::DELETED.into(), true);
    }
}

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
    /// Release 0.1.0 stored none.
    #[serde(default)]
    origin: Option<Origin>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) day: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tournament: Option<TournamentId>,
    /// In a raid: the village's owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) defender: Option<PlayerId>,
}

impl MatchSetup {
    pub fn new(mode: Mode, options: Object, players: Vec<SeatedPlayer>, origin: Origin) -> Self {
        Self {
            id: MatchId::generate(),
            game: mode.game().to_owned(),
            mode: mode.name().to_owned(),
            rules_version: mode.rules_version(),
            seed: hex::encode(random_bytes::<SEED_BYTES>()),
            started_at: Timestamp::now(),
            rated: matches!(origin, Origin::Queue | Origin::Tournament | Origin::Challenge)
                && mode.ranked() == Ranked::ByRating
                && are_alike(&players)
                && !mode.is_own_ground(&options),
            options,
            players,
            origin: Some(origin),
            day: None,
            tournament: None,
            defender: None,
        }
    }

    /// Nobody without the secret can tell a day's seed, whatever other seeds they have seen.
    pub(crate) fn daily(mode: Mode, player: SeatedPlayer, day: Date, secret: &[u8]) -> Self {
        let seed = Sha256::new().chain_update(secret).chain_update(day.to_string()).finalize();
        let options = Object::from_iter([("difficulty".to_owned(), "dark".into())]);
        let setup = Self::new(mode, options, vec![player], Origin::Daily);
        Self { seed: hex::encode(&seed[..SEED_BYTES]), day: Some(day), ..setup }
    }

    /// A player has one parked match for each of these.
    pub(crate) fn save_slot(&self) -> (String, Option<Date>, Option<String>) {
        (self.game.clone(), self.day, self.slot())
    }

    /// The option that keeps its save apart from the game's usual one.
    pub(crate) fn slot(&self) -> Option<String> {
        let is_set = |option: &&str| {
            self.options.get(*option).is_some_and(|it| !it.is_null() && *it != false)
        };
        ["level", "village", "lesson"]
            .into_iter()
            .find(is_set)
            .filter(|_| self.defender.is_none())
            .map(str::to_owned)
    }

    /// A replay's seed is taken as it is, and any other text stands for one.
    pub(crate) fn practise(&mut self, seed: &str) {
        let seed = seed.trim();
        let bytes = hex::decode(seed).ok().filter(|bytes| bytes.len() == SEED_BYTES);
        self.seed = hex::encode(bytes.unwrap_or_else(|| Sha256::digest(seed)[..SEED_BYTES].into()));
        self.origin = Some(Origin::Practice);
    }

    /// `mode` is `None` for a match under the rules of a later release.
    pub(crate) fn policy(&self, mode: Option<Mode>) -> Policy {
        let can_save = self.solo_player().is_some();
        Policy {
            can_save,
            can_pause: self.people().count() == 1,
            can_interrupt: can_save,
            can_rematch: self.tournament.is_none() && self.defender.is_none(),
            can_watch: self.day.is_none(),
            counts: mode.is_some_and(|mode| self.is_scored(mode)),
        }
    }

    /// Whether the result goes into records and boards.
    pub(crate) fn is_scored(&self, mode: Mode) -> bool {
        !matches!(self.origin(), Origin::Practice | Origin::Daily)
            && !mode.is_own_ground(&self.options)
    }

    pub(crate) fn origin(&self) -> Origin {
        // Only the queue has ever rated a match.
        self.origin.unwrap_or(if self.rated { Origin::Queue } else { Origin::Table })
    }

    /// Only a game can judge its options, and it does so by starting.
    pub(crate) fn check_options(mode: Mode, options: &Object, seats: usize) -> Result<(), Refusal> {
        let stand_ins =
            Seat::first(seats).map(|seat| SeatedPlayer { seat, ..Default::default() }).collect();
        let setup = Self::new(mode, options.clone(), stand_ins, Origin::Table);
        let failed =
            || Err(Refusal::new(ErrorCode::Internal, "The game has failed on those options."));
        guarded(|| setup.start(mode).map(drop)).unwrap_or_else(failed)
    }

    /// For a table that has no bot. It is not left to the game, whose stored matches must still start.
    pub(crate) fn check_for_people(mode: Mode, options: &Object) -> Result<(), Refusal> {
        let refusal = |option| {
            Refusal::new(
                ErrorCode::BadOptions,
                format!("`{option}` is played against a house bot. Give `bot`."),
            )
        };
        mode.option_for_bots(options).map(refusal).map_or(Ok(()), Err)
    }

    pub(crate) fn people(&self) -> impl Iterator<Item = &SeatedPlayer> {
        self.players.iter().filter(|player| player.bot.is_none())
    }

    /// Those with a seat, and the owner of a raided village.
    pub(crate) fn involved(&self) -> Vec<PlayerId> {
        self.players.iter().map(|player| player.id).chain(self.defender).collect()
    }

    /// Leaves nothing to tell who these players were. The match plays as it did.
    pub(crate) fn forget(&mut self, deleted: &[PlayerId], catalog: &Catalog) {
        let maker = self.defender.or(self.players.first().map(|host| host.id));
        if let Some(mode) =
            self.rules(catalog).filter(|_| maker.is_some_and(|id| deleted.contains(&id)))
        {
            mode.strip_words(&mut self.options);
            self.defender = self.defender.and(Some(PlayerId::default()));
        }
        forget_seats(&mut self.players, deleted);
    }

    /// The player of a match with one person in it, which can be parked. A raid cannot, or a raider
    /// could put a lost one aside and try again.
    pub(crate) fn solo_player(&self) -> Option<PlayerId> {
        let mut people = self.people().filter(|_| self.defender.is_none());
        people.next().filter(|_| people.next().is_none()).map(|person| person.id)
    }

    /// Its pupil can be challenged.
    pub(crate) fn is_lesson(&self) -> bool {
        self.solo_player().is_some() && self.slot().as_deref() == Some("lesson")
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

    /// About what it takes in the database, with a replay's summary and its place in the index.
    pub(crate) fn stored_bytes(&self) -> usize {
        2048 + serde_json::to_vec(&self.options).map_or(0, |json| json.len())
    }

    pub(crate) fn aborted(&self) -> Outcome {
        let seats = self
            .players
            .iter()
            .map(|player| SeatOutcome { seat: player.seat, ..Default::default() });
        Outcome { reason: Reason::Aborted, seats: seats.collect(), ..Default::default() }
    }

    pub(crate) fn listing(&self) -> LiveMatch {
        let Self { id, game, mode, rated, started_at, players, day, tournament, .. } = self.clone();
        LiveMatch { id, game, mode, rated, started_at, players, day, tournament }
    }

    pub(crate) fn parked(&self, tick: Tick) -> Parked {
        Parked {
            match_id: self.id,
            game: self.game.clone(),
            mode: self.mode.clone(),
            tick,
            day: self.day,
            slot: self.slot(),
        }
    }
}
