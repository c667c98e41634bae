//! A match's points. They are added in the transaction that stores its replay, and so only once.

use tiltyard_games::Mode;
use tiltyard_protocol::http::{InputKind, ReplaySummary};
use tiltyard_protocol::{Reason, SeatResult};

use crate::db::{Db, Result, query};
use crate::matches::replay::Recording;

/// Wins in a row, after which points are doubled.
pub(crate) const STREAK: u32 = 2;

/// For any replay that is being stored.
pub(crate) async fn count(
    db: &mut Db,
    summary: &ReplaySummary,
    mode: Option<Mode>,
    Recording { withdrawals, acted, .. }: &Recording,
) -> Result<()> {
    let ReplaySummary { tournament: Some(id), players, outcome, ended_at, .. } = summary else {
        return Ok(());
    };
    // A win over someone who left without playing is not doubled, and adds nothing to a streak. The
    // outcome's reason cannot show that, since a race is `played_out` once the other has finished.
    let is_instant =
        !withdrawals.is_empty() && !mode.is_some_and(|mode| mode.was_contested(outcome));
    for ((player, opponent), seat) in players.iter().zip(players.iter().rev()).zip(&outcome.seats) {
        let (points, streak_goes_on) = match seat.result {
            SeatResult::Win => (2, true),
            SeatResult::Draw => (1, false),
            SeatResult::Loss => (0, false),
            _ => (0, outcome.reason == Reason::Aborted),
        };
        let was_absent = outcome.reason == Reason::Abandoned
            || withdrawals.contains(&(player.seat, InputKind::Forfeit));
        query(
            "UPDATE entrants SET
                 points = points + ?3 * iif(?4 AND streak >= ?5, 2, 1),
                 streak = iif(?6, streak + iif(?4 AND ?3 > 0, 1, 0), 0),
                 reached_at = iif(?3 > 0, ?7, reached_at),
                 played = played + 1, came = came OR ?10, present = present AND NOT ?8, last_opponent = ?9
             WHERE tournament_id = ?1 AND player_id = ?2
               AND NOT (SELECT ended FROM tournaments WHERE id = ?1)",
        )
        .bind(id.to_string())
        .bind(player.id.to_string())
        .bind(points)
        .bind(!is_instant)
        .bind(STREAK)
        .bind(streak_goes_on)
        .bind(ended_at.as_microsecond())
        .bind(was_absent)
        .bind(opponent.id.to_string())
        .bind(!was_absent || acted.contains(&player.seat))
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}
