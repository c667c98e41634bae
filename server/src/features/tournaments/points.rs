//! What a match counts for. It is stored in the transaction that stores its replay, and so only once.

use tiltyard_games::Mode;
use tiltyard_protocol::http::{InputKind, ReplaySummary};
use tiltyard_protocol::{Reason, Seat, SeatResult, TournamentId};

use super::draw::{self, Record, Seed};
use super::queries::{self, STREAK};
use super::rounds::Walkover;
use crate::db::{Db, Result, query, query_as};
use crate::matches::replay::Recording;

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
    let was_absent = |seat: Seat| {
        outcome.reason == Reason::Abandoned || withdrawals.contains(&(seat, InputKind::Forfeit))
    };
    let stayed = |seat: Seat| withdrawals.iter().all(|(left, _)| *left != seat);
    count_pairing(db, *id, summary, players.iter().all(|it| was_absent(it.seat)), stayed).await?;
    for ((player, opponent), seat) in players.iter().zip(players.iter().rev()).zip(&outcome.seats) {
        let (points, streak_goes_on) = match seat.result {
            SeatResult::Win => (2, true),
            SeatResult::Draw => (1, false),
            SeatResult::Loss => (0, false),
            _ => (0, outcome.reason == Reason::Aborted),
        };
        let was_absent = was_absent(player.seat);
        query(
            "UPDATE entrants SET
                 points = points + ?3 * iif(?4 AND streak >= ?5, 2, 1),
                 streak = iif(?6, streak + iif(?4 AND ?3 > 0, 1, 0), 0),
                 reached_at = iif(?3 > 0, ?7, reached_at),
                 played = played + 1, came = came OR ?10, present = present AND NOT ?8, last_opponent = ?9
             WHERE tournament_id = ?1 AND player_id = ?2
               AND NOT (SELECT ended FROM tournaments WHERE id = ?1)",
        )
        .bind(id)
        .bind(player.id)
        .bind(points)
        .bind(!is_instant)
        .bind(STREAK)
        .bind(streak_goes_on)
        .bind(ended_at.as_microsecond())
        .bind(was_absent)
        .bind(opponent.id)
        .bind(!was_absent || acted.contains(&player.seat))
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}

/// For a round robin or a knockout. The first result of a pairing stands.
async fn count_pairing(
    db: &mut Db,
    id: TournamentId,
    ReplaySummary { id: match_id, players, outcome, .. }: &ReplaySummary,
    were_both_absent: bool,
    stayed: impl Fn(Seat) -> bool,
) -> Result<()> {
    let mut seeds = Vec::new();
    for player in players {
        let select = query_as::<Seed>(
            "SELECT seed FROM entrants JOIN tournaments ON id = tournament_id
             WHERE id = ? AND player_id = ? AND format != 'arena' AND NOT ended",
        );
        let select = select.bind(id).bind(player.id);
        seeds.extend(select.fetch_optional(&mut *db).await?);
    }
    // If one has been deleted, the other gets a walkover.
    let Ok(seeds) = <[Seed; 2]>::try_from(seeds) else { return Ok(()) };
    // Where the game names no winner, someone who played on beats someone who left.
    let claim = |side: usize| {
        let seat = players[side].seat;
        (outcome.winners.contains(&seat), stayed(seat))
    };
    let winner = (0..2).find(|side| claim(*side) > claim(1 - side) && !were_both_absent);
    let record = Record {
        matches: 1,
        last_match: Some(*match_id),
        winner: winner.map(|side| seeds[side]),
        is_walkover: were_both_absent,
    };
    add(db, id, &[(seeds, record)]).await
}

pub(super) async fn give_walkovers(db: &mut Db, id: TournamentId, all: &[Walkover]) -> Result<()> {
    let record = |winner| Record { winner, is_walkover: true, ..Record::default() };
    add(db, id, &Vec::from_iter(all.iter().map(|it| (it.seeds, record(it.winner))))).await
}

/// Adds each to its pairing's record, unless that pairing is decided.
async fn add(db: &mut Db, id: TournamentId, records: &[([Seed; 2], Record)]) -> Result<()> {
    let Some(row) = queries::find(db, id, 0).await? else { return Ok(()) };
    let due = Vec::from_iter(row.ties.iter().filter_map(|tie| tie.due().map(draw::key)));
    for (seeds, record) in records.iter().filter(|(seeds, _)| due.contains(&draw::key(*seeds))) {
        let [high, low] = draw::key(*seeds);
        query(
            "INSERT INTO pairings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
             ON CONFLICT (tournament_id, high, low) DO UPDATE SET matches = pairings.matches + ?4,
                 match_id = coalesce(?5, pairings.match_id), winner = ?6, walkover = ?7",
        )
        .bind(id)
        .bind(high)
        .bind(low)
        .bind(record.matches)
        .bind(record.last_match)
        .bind(record.winner)
        .bind(record.is_walkover)
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}
