//! What is settled about a match before its first tick. It is stored with the match, as JSON.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tiltyard_games::{Catalog, Match, Mode, Refusal, Seed, Setup};
use tiltyard_protocol::http::{LiveMatch, Origin, TakeOver};
use tiltyard_protocol::server::{MatchInfo, Parked};
use tiltyard_protocol::{
    ErrorCode, MatchId, Name, Object, Outcome, PlayerId, Reason, Seat, SeatOutcome, SeatedPlayer,
    Tick, TournamentId,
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
    pub seed: String,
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
    /// In a raid: the village's owner. In a take-over: whoever's words are in the options.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) defender: Option<PlayerId>,
    /// The players whose champions are in the options.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) lenders: Vec<PlayerId>,
    /// Each seat's wins in the rematches that led to this match. Empty if there were none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) series: Vec<u32>,
    /// In a take-over: the moment of the replay whose inputs it begins with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) from: Option<TakeOver>,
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
                && mode.listing().is_rated()
                && are_alike(&players)
                && !mode.is_unranked(&options),
            lenders: mode.lenders(&options),
            options,
            players,
            origin: Some(origin),
            day: None,
            tournament: None,
            defender: None,
            series: Vec::new(),
            from: None,
        }
    }

    /// Nobody without the secret can tell a day's seed, whatever other seeds they have seen.
    pub(crate) fn daily(mode: Mode, player: SeatedPlayer, day: Date, secret: &[u8]) -> Self {
        let seed = Sha256::new().chain_update(secret).chain_update(day.to_string()).finalize();
        let setup = Self::new(mode, mode.daily().unwrap_or_default(), vec![player], Origin::Daily);
        Self { seed: hex::encode(&seed[..SEED_BYTES]), day: Some(day), ..setup }
    }

    /// Practice under this match's rules and dice, for other players.
    pub(crate) fn taken_over(
        &self,
        from: TakeOver,
        mode: Mode,
        players: Vec<SeatedPlayer>,
    ) -> Self {
        let setup = Self::new(mode, self.options.clone(), players, Origin::Practice);
        Self { seed: self.seed.clone(), from: Some(from), ..setup }
    }

    /// A player has one parked match for each of these.
    pub(crate) fn save_slot(&self, catalog: &Catalog) -> (String, Option<Date>, Option<String>) {
        (self.game.clone(), self.day, self.slot(self.rules(catalog)))
    }

    fn slot(&self, mode: Option<Mode>) -> Option<String> {
        if self.from.is_some() {
            return Some(Parked::TAKE_OVER.into());
        }
        mode?.slot(&self.options).filter(|_| self.defender.is_none()).map(str::to_owned)
    }

    pub(crate) fn series(&self) -> Vec<u32> {
        (0..self.players.len()).map(|seat| self.series.get(seat).copied().unwrap_or(0)).collect()
    }

    /// All of `match_info` that does not change.
    pub(crate) fn info(&self, mode: Option<Mode>) -> MatchInfo {
        let Self { id: match_id, day, tournament, .. } = *self;
        let (policy, series, slot) = (self.policy(mode), self.series(), self.slot(mode));
        MatchInfo { match_id, policy, series, day, tournament, slot, watchers: 0, act_by: None }
    }

    pub(crate) fn practise(&mut self, seed: &str) {
        self.seed = Seed::of_text(seed).to_string();
        self.origin = Some(Origin::Practice);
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

    /// For the options that a player has sent.
    pub(crate) fn check_asked(mode: Mode, options: &Object) -> Result<(), Refusal> {
        let Some(option) = mode.filled_in().iter().find(|it| options.contains_key(**it)) else {
            return Ok(());
        };
        Err(Refusal::new(
            ErrorCode::BadOptions,
            format!("Leave out `{option}`: the hall fills it in."),
        ))
    }

    /// For a table that has no bot. It is not left to the game, whose stored matches must still start.
    pub(crate) fn check_for_people(mode: Mode, options: &Object) -> Result<(), Refusal> {
        let message = "`lesson` is played against a house bot. Give `bot`.";
        if mode.is_lesson(options) {
            Err(Refusal::new(ErrorCode::BadOptions, message))
        } else {
            Ok(())
        }
    }

    pub(crate) fn people(&self) -> impl Iterator<Item = &SeatedPlayer> {
        self.players.iter().filter(|player| player.bot.is_none())
    }

    /// Those who are in the options: the owners of a raided village, and of champions.
    pub(crate) fn mentioned(&self) -> impl Iterator<Item = PlayerId> {
        self.defender.into_iter().chain(self.lenders.iter().copied())
    }

    /// Those, and those with a seat.
    pub(crate) fn involved(&self) -> Vec<PlayerId> {
        self.players.iter().map(|player| player.id).chain(self.mentioned()).collect()
    }

    /// The player who wrote any words that the options have.
    pub(crate) fn maker(&self) -> Option<PlayerId> {
        self.defender.or(self.players.first().map(|host| host.id))
    }

    /// Leaves nothing to tell who these players were. The match plays as it did.
    pub(crate) fn forget(&mut self, deleted: &[PlayerId], catalog: &Catalog) {
        let maker = self.maker();
        if let Some(mode) =
            self.rules(catalog).filter(|_| maker.is_some_and(|id| deleted.contains(&id)))
        {
            mode.strip_words(&mut self.options);
            self.defender = self.defender.and(Some(PlayerId::default()));
        }
        let mode = self.rules(catalog);
        for lender in self.lenders.extract_if(.., |lender| deleted.contains(lender)) {
            mode.inspect(|mode| mode.strip_loan(&mut self.options, lender));
        }
        forget_seats(&mut self.players, deleted);
    }

    /// The player of a match that can be parked.
    pub(crate) fn solo_player(&self) -> Option<PlayerId> {
        self.people().next().filter(|_| self.policy(None).can_save).map(|person| person.id)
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

    pub(crate) fn parked(&self, tick: Tick, catalog: &Catalog) -> Parked {
        Parked {
            match_id: self.id,
            game: self.game.clone(),
            mode: self.mode.clone(),
            tick,
            day: self.day,
            slot: self.slot(self.rules(catalog)),
        }
    }
}
