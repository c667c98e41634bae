//! Records, ratings, leaderboards and win rates. They are counted as each replay is stored, so
//! reading them never scans the archive.

use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};
use sqlx::{SqliteConnection, query, query_as};
use tiltyard_games::{Mode, Ranked};
use tiltyard_protocol::http::{
    BestScore, Board, ModeStats, Ranking, Rating, Record, ReplaySummary, WinRate,
};
use tiltyard_protocol::{PlayerId, RatingChange, SeatResult, build};

use super::{Result, Store, parse};

const RATING_BOARD: &str = "rating";
const WINS_BOARD: &str = "wins";

pub(super) async fn count(
    db: &mut SqliteConnection,
    summary: &mut ReplaySummary,
    mode: Mode,
    board: Option<&str>,
) -> Result<()> {
    if summary.rated {
        rate(db, summary, mode).await?;
    }
    let ReplaySummary { players, outcome, .. } = &*summary;
    for (player, seat) in players.iter().zip(&outcome.seats) {
        let tally =
            [SeatResult::Win, SeatResult::Loss, SeatResult::Draw].map(|kind| seat.result == kind);
        if tally == [false; 3] {
            continue;
        }
        let wins = add_to_record(db, player.id, mode, tally).await?;
        let rivals =
            outcome.seats.iter().filter(|other| mode.is_versus() && other.seat != seat.seat);
        let against = rivals.flat_map(|rival| &rival.characters).map(String::as_str).chain([""]);
        add_to_tallies(db, mode, &seat.characters, &against.collect::<Vec<_>>(), tally).await?;
        let place = match (mode.ranked(), seat.rating) {
            (_, Some(rating)) => Some((RATING_BOARD, rating.after.into())),
            (Ranked::ByScore(_), _) => board.zip(Some(seat.score).filter(|score| *score > 0)),
            (Ranked::ByWins, _) => (seat.result == SeatResult::Win).then_some((WINS_BOARD, wins)),
            _ => None,
        };
        if let (Some((board, value)), None) = (place, player.bot) {
            rank(db, summary, player.id, board, value).await?;
        }
    }
    Ok(())
}

async fn rating_of(
    db: &mut SqliteConnection,
    player: PlayerId,
    mode: Mode,
) -> Result<Glicko2Rating> {
    let select = query_as(
        "SELECT rating, deviation, volatility FROM ratings WHERE player_id = ? AND game = ? AND mode = ?",
    );
    let row = select
        .bind(player.to_string())
        .bind(mode.game())
        .bind(mode.name())
        .fetch_optional(db)
        .await?;
    Ok(row
        .map(|(rating, deviation, volatility)| Glicko2Rating { rating, deviation, volatility })
        .unwrap_or_default())
}

/// Each match is a rating period of its own.
async fn rate(db: &mut SqliteConnection, summary: &mut ReplaySummary, mode: Mode) -> Result<()> {
    let ([one, other], [seat, _]) = (&summary.players[..], &summary.outcome.seats[..]) else {
        return Ok(());
    };
    let result = match seat.result {
        SeatResult::Win => Outcomes::WIN,
        SeatResult::Loss => Outcomes::LOSS,
        _ => Outcomes::DRAW,
    };
    let before = [rating_of(db, one.id, mode).await?, rating_of(db, other.id, mode).await?];
    let after: [_; 2] = glicko2(&before[0], &before[1], &result, &Glicko2Config::new()).into();
    for (index, (before, after)) in before.into_iter().zip(after).enumerate() {
        query(
            "INSERT INTO ratings VALUES (?1, ?2, ?3, ?4, ?5, ?6, 1)
             ON CONFLICT DO UPDATE SET rating = ?4, deviation = ?5, volatility = ?6, games = games + 1",
        )
        .bind(summary.players[index].id.to_string())
        .bind(mode.game())
        .bind(mode.name())
        .bind(after.rating)
        .bind(after.deviation)
        .bind(after.volatility)
        .execute(&mut *db)
        .await?;
        let change =
            build!(RatingChange { before: whole(before.rating), after: whole(after.rating) });
        summary.outcome.seats[index].rating = Some(change);
    }
    Ok(())
}

fn whole(points: f64) -> i32 {
    points.round() as i32
}

/// Gives the player's wins.
async fn add_to_record(
    db: &mut SqliteConnection,
    player: PlayerId,
    mode: Mode,
    [win, loss, draw]: [bool; 3],
) -> Result<i64> {
    let upsert = query_as(
        "INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT DO UPDATE SET wins = wins + ?4, losses = losses + ?5, draws = draws + ?6
         RETURNING wins",
    );
    let upsert = upsert.bind(player.to_string()).bind(mode.game()).bind(mode.name());
    let (wins,) = upsert.bind(win).bind(loss).bind(draw).fetch_one(db).await?;
    Ok(wins)
}

async fn add_to_tallies(
    db: &mut SqliteConnection,
    mode: Mode,
    characters: &[String],
    against: &[&str],
    [win, loss, draw]: [bool; 3],
) -> Result<()> {
    let upsert = query(
        "INSERT INTO tallies
         SELECT DISTINCT ?1, ?2, own.value, rival.value, ?5, ?6, ?7
         FROM json_each(?3) AS own, json_each(?4) AS rival WHERE true
         ON CONFLICT DO UPDATE SET wins = wins + ?5, losses = losses + ?6, draws = draws + ?7",
    );
    let upsert = upsert.bind(mode.game()).bind(mode.name());
    let upsert =
        upsert.bind(serde_json::to_string(characters)?).bind(serde_json::to_string(against)?);
    upsert.bind(win).bind(loss).bind(draw).execute(db).await?;
    Ok(())
}

/// A rating replaces the one before; anything else must be an improvement.
async fn rank(
    db: &mut SqliteConnection,
    summary: &ReplaySummary,
    player: PlayerId,
    board: &str,
    value: i64,
) -> Result<()> {
    let is_score = ![RATING_BOARD, WINS_BOARD].contains(&board);
    query(
        "INSERT INTO rankings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
         ON CONFLICT DO UPDATE SET value = ?5, replay_id = ?6, reached_at = ?7 WHERE ?8 OR ?5 > value",
    )
    .bind(player.to_string())
    .bind(&summary.game)
    .bind(&summary.mode)
    .bind(board)
    .bind(value)
    .bind(is_score.then(|| summary.id.to_string()))
    .bind(summary.ended_at.as_microsecond())
    .bind(board == RATING_BOARD)
    .execute(db)
    .await?;
    Ok(())
}

impl Store {
    /// `None` in a mode that is not rated.
    pub(crate) async fn rating(&self, player: PlayerId, mode: Mode) -> Result<Option<i32>> {
        if mode.ranked() != Ranked::ByRating {
            return Ok(None);
        }
        Ok(Some(whole(rating_of(&mut *self.readers.acquire().await?, player, mode).await?.rating)))
    }

    pub(crate) async fn records(&self, player: PlayerId) -> Result<Vec<Record>> {
        let select =
            query_as("SELECT game, mode, wins, losses, draws FROM records WHERE player_id = ?");
        let rows = select.bind(player.to_string()).fetch_all(&self.readers).await?.into_iter();
        Ok(rows
            .map(|(game, mode, wins, losses, draws)| {
                build!(Record { game, mode, wins, losses, draws })
            })
            .collect())
    }

    pub(crate) async fn ratings(&self, player: PlayerId) -> Result<Vec<Rating>> {
        let select = query_as(
            "SELECT game, mode, rating, deviation, games FROM ratings WHERE player_id = ?",
        );
        let rows = select.bind(player.to_string()).fetch_all(&self.readers).await?.into_iter();
        let rating = |(game, mode, rating, deviation, games)| {
            build!(Rating { game, mode, rating: whole(rating), deviation: whole(deviation), games })
        };
        Ok(rows.map(rating).collect())
    }

    pub(crate) async fn best_scores(&self, player: PlayerId) -> Result<Vec<BestScore>> {
        let select = query_as(
            "SELECT game, mode, board, value, replay_id FROM rankings WHERE player_id = ? AND replay_id IS NOT NULL",
        );
        let rows = select.bind(player.to_string()).fetch_all(&self.readers).await?.into_iter();
        let best = |(game, mode, board, score, id): (_, _, _, _, String)| {
            Ok(build!(BestScore { game, mode, board, score, replay: parse(&id)? }))
        };
        rows.map(best).collect()
    }

    /// Of equal values, the one reached first ranks higher.
    pub(crate) async fn boards(&self, mode: Mode, limit: u32) -> Result<Vec<Board>> {
        let (measure, names) = match mode.ranked() {
            Ranked::ByRating => ("rating", &[RATING_BOARD][..]),
            Ranked::ByScore(boards) => ("score", boards),
            _ => ("wins", &[WINS_BOARD][..]),
        };
        let mut boards = Vec::new();
        for &name in names {
            let select = query_as(
                "SELECT name, value, replay_id FROM rankings JOIN players ON id = player_id
                 WHERE game = ? AND mode = ? AND board = ? ORDER BY value DESC, reached_at LIMIT ?",
            );
            let select = select.bind(mode.game()).bind(mode.name()).bind(name).bind(limit);
            let rows: Vec<(_, _, Option<String>)> = select.fetch_all(&self.readers).await?;
            let entries = (1..).zip(rows).map(|(rank, (name, value, replay))| {
                build!(Ranking { rank, name, value, replay: replay.and_then(|id| id.parse().ok()) })
            });
            boards.push(build!(Board {
                name: name.into(),
                measure: measure.into(),
                entries: entries.collect()
            }));
        }
        Ok(boards)
    }

    pub(crate) async fn stats(&self) -> Result<Vec<ModeStats>> {
        let played = query_as("SELECT game, mode, sum(matches) FROM shelves GROUP BY game, mode");
        let played = played.fetch_all(&self.readers).await?.into_iter();
        let mut modes: Vec<_> =
            played.map(|(game, mode, matches)| build!(ModeStats { game, mode, matches })).collect();
        let tallies: Vec<(String, String, _, Option<_>, u64, u64, u64)> = query_as(
            "SELECT game, mode, character, nullif(against, ''), wins, losses, draws FROM tallies",
        )
        .fetch_all(&self.readers)
        .await?;
        for (game, mode, character, against, wins, losses, draws) in tallies {
            let Some(stats) = modes.iter_mut().find(|m| m.game == game && m.mode == mode) else {
                continue;
            };
            let list = if against.is_some() { &mut stats.matchups } else { &mut stats.characters };
            let win_rate = wins as f64 / (wins + losses + draws).max(1) as f64;
            list.push(build!(WinRate { character, against, wins, losses, draws, win_rate }));
        }
        Ok(modes)
    }
}
