//! Counts a result into the records, ratings, leaderboards and win rates, as its replay is stored.

use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, glicko2};
use sqlx::{SqliteConnection, query, query_as};
use tiltyard_games::{Mode, Ranked};
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{PlayerId, RatingChange, SeatResult, build};

use super::Result;
use super::standings::{RATING_BOARD, WINS_BOARD, rating_of, whole};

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
