//! Counts a result into the records, ratings and leaderboards, as its replay is stored.

use tiltyard_games::Mode;
use tiltyard_protocol::http::{Origin, ReplaySummary};
use tiltyard_protocol::{PlayerId, Ranked, SeatResult, SeatedPlayer};

use super::boards::{RATING_BOARD, WINS_A_DAY, WINS_BOARD};
use super::ratings;
use crate::archive::column::Column;
use crate::archive::hooks::Hook;
use crate::archive::search;
use crate::archive::selection::Search;
use crate::base::day;
use crate::db::{Db, Result, now, query};
use crate::matches::setup::are_alike;

pub(crate) const HOOK: Hook = Hook {
    result_stored: |db, finished, summary| {
        Box::pin(async move {
            let Some(mode) = finished.mode.filter(|_| finished.counts()) else { return Ok(()) };
            count(db, summary, mode, finished.recording.board).await
        })
    },
    replay_removed: Some("DELETE FROM rankings WHERE player_id = ?1 AND replay_id = ?2"),
    // An opponent who is in the middle of a match is still to be rated against the rating.
    player_erased:
        "DELETE FROM records WHERE player_id = ?1;
        DELETE FROM rankings WHERE player_id = ?1;
        DELETE FROM ratings
        WHERE player_id = ?1 AND NOT EXISTS (SELECT 1 FROM unfinished WHERE instr(charter, ?1) > 0)",
};

pub(crate) async fn count(
    db: &mut Db,
    summary: &mut ReplaySummary,
    mode: Mode,
    board: Option<&str>,
) -> Result<()> {
    let provisional =
        if summary.rated { ratings::rate(db, summary, mode).await? } else { Vec::new() };
    let ReplaySummary { players, outcome, origin, .. } = &*summary;
    let is_earned = *origin == Origin::Queue && are_alike(players) && mode.was_contested(outcome);
    for (player, seat) in players.iter().zip(&outcome.seats) {
        let tally =
            [SeatResult::Win, SeatResult::Loss, SeatResult::Draw].map(|kind| seat.result == kind);
        if tally == [false; 3] {
            continue;
        }
        add_to_record(db, player.id, mode, tally).await?;
        let place = match (mode.ranked(), seat.rating) {
            (_, Some(rating)) => Some((RATING_BOARD, rating.after.into())),
            (Ranked::ByScore(_), _) => board.zip(Some(seat.score).filter(|score| *score > 0)),
            (Ranked::ByWins, _) if is_earned && seat.result == SeatResult::Win => {
                is_fresh_win(db, summary, player).await?.then_some((WINS_BOARD, 1))
            }
            _ => None,
        };
        if let (Some(place), None) = (place, player.bot) {
            let provisional = provisional.get(seat.seat.index()) == Some(&true);
            rank(db, summary, player.id, place, provisional).await?;
        }
    }
    Ok(())
}

async fn is_fresh_win(db: &mut Db, summary: &ReplaySummary, winner: &SeatedPlayer) -> Result<bool> {
    // After a clock's jump a replay is dated later than it really ended, but its start is right.
    let time = summary.ended_at.as_microsecond().min(now());
    let mut search = Search { since: Some(time - day::DAY), ..Search::default() }
        .with(Column::Player, &winner.name)
        .with(Column::Result, SeatResult::Win)
        .with(Column::Game, &summary.game)
        .with(Column::Mode, &summary.mode)
        .with(Column::Origin, Origin::Queue);
    let opponent = summary.players.iter().find(|it| it.id != winner.id);
    search.words.extend(opponent.map(|it| (Column::Opponent, it.name.clone())));
    let wins = search::rows(db, &search, WINS_A_DAY).await?;
    let wins =
        wins.iter().filter_map(|(_, json)| serde_json::from_slice::<ReplaySummary>(json).ok());
    let recent =
        wins.filter(|win| (time - day::DAY..=time).contains(&win.started_at.as_microsecond()));
    Ok(recent.count() < WINS_A_DAY as usize)
}

async fn add_to_record(db: &mut Db, player: PlayerId, mode: Mode, tally: [bool; 3]) -> Result<()> {
    let [win, loss, draw] = tally.map(u8::from);
    let upsert = query(
        "INSERT INTO records AS own VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT (player_id, game, mode)
         DO UPDATE SET wins = own.wins + ?4, losses = own.losses + ?5, draws = own.draws + ?6",
    );
    let upsert = upsert.bind(player).bind(mode.game()).bind(mode.name());
    upsert.bind(win).bind(loss).bind(draw).execute(db).await?;
    Ok(())
}

/// A rating replaces the one before, wins and stars add up, and a score must be an improvement.
pub(crate) async fn rank(
    db: &mut Db,
    summary: &ReplaySummary,
    player: PlayerId,
    (board, value): (&str, i64),
    provisional: bool,
) -> Result<()> {
    let adds_up = board == WINS_BOARD || summary.origin == Origin::Raid;
    let is_score = board != RATING_BOARD && !adds_up;
    query(
        "INSERT INTO rankings AS own
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, EXISTS (SELECT 1 FROM players WHERE id = ?1 AND program), ?8)
         ON CONFLICT (player_id, game, mode, board)
         DO UPDATE SET value = ?5 + iif(?9, own.value, 0), replay_id = ?6, reached_at = ?7, provisional = ?8
         WHERE ?6 IS NULL OR ?5 > own.value",
    )
    .bind(player)
    .bind(&summary.game)
    .bind(&summary.mode)
    .bind(board)
    .bind(value)
    .bind(is_score.then_some(summary.id))
    .bind(summary.ended_at.as_microsecond())
    .bind(provisional)
    .bind(adds_up)
    .execute(db)
    .await?;
    Ok(())
}
