//! Glicko-2 ratings, and what keeps new names and accomplices from inflating one.

use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};
use tiltyard_games::Mode;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{PlayerId, RatingChange, Reason, SeatResult};

use crate::base::day::DAY;
use crate::db::{Db, Result, now, query, query_as};

/// What proves a rating: matches that both really played, and opponents in those.
const PROVING_MATCHES: u32 = 10;
const PROVING_OPPONENTS: usize = 3;
/// The most that easy matches can add to a rating, all together.
const EASY_POINTS: f64 = 250.0;
/// It takes a deviation of 60 to 150 in half a year.
const VARIANCE_A_DAY: f64 = 100.0;

#[derive(Default)]
pub(crate) struct StoredRating {
    pub(crate) rating: Glicko2Rating,
    pub(crate) games: u32,
    played: u32,
    opponents: Vec<PlayerId>,
    easy_points: f64,
    rated_at: i64,
}

pub(crate) fn whole(points: f64) -> i32 {
    points.round() as i32
}

impl StoredRating {
    async fn load(db: &mut Db, player: PlayerId, mode: Mode) -> Result<Self> {
        let select = query_as(
            "SELECT rating, deviation, volatility, games, played, opponents, easy_points, rated_at
             FROM ratings WHERE player_id = ? AND game = ? AND mode = ?",
        );
        let select = select.bind(player).bind(mode.game()).bind(mode.name());
        let row: Option<(_, _, _, _, _, String, _, _)> = select.fetch_optional(db).await?;
        let Some((rating, deviation, volatility, games, played, opponents, easy_points, rated_at)) =
            row
        else {
            return Ok(Self::default());
        };
        let (rating, opponents) =
            (Glicko2Rating { rating, deviation, volatility }, serde_json::from_str(&opponents)?);
        Ok(Self { rating, games, played, opponents, easy_points, rated_at })
    }

    /// With the certainty that it has lost since its last match.
    pub(crate) async fn at(db: &mut Db, player: PlayerId, mode: Mode, time: i64) -> Result<Self> {
        let mut standing = Self::load(db, player, mode).await?;
        let days = (time - standing.rated_at).max(0) / DAY;
        let faded = standing.rating.deviation.hypot((VARIANCE_A_DAY * days as f64).sqrt());
        standing.rating.deviation = faded.min(Glicko2Rating::new().deviation);
        standing.rated_at = time;
        Ok(standing)
    }

    async fn save(&self, db: &mut Db, player: PlayerId, mode: Mode) -> Result<()> {
        query("INSERT INTO ratings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
             ON CONFLICT (player_id, game, mode) DO UPDATE SET (rating, deviation, volatility, games,
                 played, opponents, easy_points, rated_at) = (?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)")
            .bind(player)
            .bind(mode.game())
            .bind(mode.name())
            .bind(self.rating.rating)
            .bind(self.rating.deviation)
            .bind(self.rating.volatility)
            .bind(self.games)
            .bind(self.played)
            .bind(serde_json::to_string(&self.opponents)?)
            .bind(self.easy_points)
            .bind(self.rated_at)
            .execute(db)
            .await?;
        Ok(())
    }

    pub(crate) fn is_provisional(&self) -> bool {
        self.played < PROVING_MATCHES || self.opponents.len() < PROVING_OPPONENTS
    }

    /// Whether a match against this player could have been arranged for nothing: the name is
    /// unproven, and it either did not fight or has never fought anyone but `other`.
    fn is_easy_for(&self, other: PlayerId, contested: bool) -> bool {
        self.is_provisional() && (!contested || self.opponents.iter().all(|met| *met == other))
    }

    fn note_played(&mut self, opponent: PlayerId) {
        self.played += 1;
        if self.opponents.len() < PROVING_OPPONENTS && !self.opponents.contains(&opponent) {
            self.opponents.push(opponent);
        }
    }

    /// An easy gain counts, and adds certainty, only as far as there is room for it. A loss always
    /// counts, and an easy one makes room again.
    fn move_to(&mut self, mut after: Glicko2Rating, easy: bool) {
        let (before, room) = (self.rating, EASY_POINTS - self.easy_points);
        let gain = after.rating - before.rating;
        if easy && gain > room {
            after.rating = before.rating + room;
            after.deviation = before.deviation + (after.deviation - before.deviation) * room / gain;
        }
        if easy {
            self.easy_points = (self.easy_points + gain).clamp(0.0, EASY_POINTS);
        }
        (self.rating, self.games) = (after, self.games + 1);
    }
}

/// Each match is a rating period of its own. Says which seats are provisional after it.
pub(crate) async fn rate(
    db: &mut Db,
    summary: &mut ReplaySummary,
    mode: Mode,
) -> Result<Vec<bool>> {
    let ([one, other], [seat, _]) = (&summary.players[..], &summary.outcome.seats[..]) else {
        return Ok(Vec::new());
    };
    let result = match seat.result {
        SeatResult::Win => Outcomes::WIN,
        SeatResult::Loss => Outcomes::LOSS,
        _ => Outcomes::DRAW,
    };
    // After a clock's jump, a replay is dated later than it really ended.
    let (ids, time) = ([one.id, other.id], summary.ended_at.as_microsecond().min(now()));
    let mut both = [
        StoredRating::at(db, ids[0], mode, time).await?,
        StoredRating::at(db, ids[1], mode, time).await?,
    ];
    // A new name can trade two blows and give up in a moment, which proves nothing of anyone.
    let is_cheap = matches!(summary.outcome.reason, Reason::Resigned | Reason::Forfeited)
        && both[usize::from(seat.result == SeatResult::Win)].is_provisional();
    let contested = mode.was_contested(&summary.outcome) && !is_cheap;
    let easy = [0, 1].map(|own| both[1 - own].is_easy_for(ids[own], contested));
    let after: [_; 2] =
        glicko2(&both[0].rating, &both[1].rating, &result, &Glicko2Config::new()).into();
    for (own, standing) in both.iter_mut().enumerate() {
        let before = whole(standing.rating.rating);
        standing.move_to(after[own], easy[own]);
        if contested {
            standing.note_played(ids[1 - own]);
        }
        standing.save(db, ids[own], mode).await?;
        let change = RatingChange { before, after: whole(standing.rating.rating) };
        summary.outcome.seats[own].rating = Some(change);
    }
    Ok(both.iter().map(StoredRating::is_provisional).collect())
}

/// Counts a rated match that release 0.1.0 stored towards proving its players' ratings.
pub(crate) async fn prove(db: &mut Db, summary: &ReplaySummary, mode: Mode) -> Result<()> {
    let [one, other] = &summary.players[..] else { return Ok(()) };
    for (own, opponent) in [(one.id, other.id), (other.id, one.id)] {
        let mut standing = StoredRating::load(db, own, mode).await?;
        if standing.games > 0 && standing.is_provisional() {
            standing.note_played(opponent);
            standing.save(db, own, mode).await?;
            let update = query(
                "UPDATE rankings SET provisional = ? WHERE player_id = ? AND game = ? AND mode = ?",
            );
            let update = update.bind(standing.is_provisional()).bind(own);
            update.bind(mode.game()).bind(mode.name()).execute(&mut *db).await?;
        }
    }
    Ok(())
}
