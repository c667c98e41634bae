//! What the replays of release 0.1.0 need before they are filed: their origins, the ratings that they
//! prove, and the win rates of those that retention had deleted.

use std::collections::BTreeSet;

use tiltyard_games::Mode;
use tiltyard_protocol::SeatResult;
use tiltyard_protocol::http::{Origin, ReplaySummary};

use super::ratings;
use crate::archive::stats::{self, Subject, Tally};
use crate::db::{Db, Result, query, query_as};
use crate::matches::replay::{has_play, is_given_up};

pub(super) async fn describe(
    db: &mut Db,
    ended_at: i64,
    summary: &mut ReplaySummary,
    mode: Option<Mode>,
) -> Result<()> {
    // Only the queue has ever rated a match, and only a rated mode's setup tells that it was queued.
    let select = query_as(
        r#"SELECT instr(charter, '"rated":true') > 0, packed_inputs FROM recordings WHERE ended_at = ?"#,
    );
    let (queued, inputs) = select.bind(ended_at).fetch_optional(&mut *db).await?.unzip();
    summary.origin =
        if summary.rated || queued == Some(true) { Origin::Queue } else { Origin::Table };
    let Some(mode) = mode else { return Ok(()) };
    summary.unplayed = is_given_up(summary.outcome.reason)
        && inputs.and_then(|it| has_play(mode, &summary.players, it)) == Some(false);
    if summary.rated && mode.was_contested(&summary.outcome) {
        ratings::prove(db, summary, mode).await?;
    }
    Ok(())
}

/// That release's tables have counted every replay there ever was. What they hold beyond the replays
/// that are left is what retention has deleted, so each of those is taken off as they counted it.
pub(super) fn take_off(pruned: &mut Tally, summary: &ReplaySummary) {
    let mode = stats::Mode { game: summary.game.clone(), mode: summary.mode.clone() };
    pruned.add(mode.clone(), Subject::Matches, [-1, 0, 0]);
    for own in &summary.outcome.seats {
        let results = [SeatResult::Win, SeatResult::Loss, SeatResult::Draw];
        let counts = results.map(|result| -i64::from(own.result == result));
        let others = summary.outcome.seats.iter().filter(|other| other.seat != own.seat);
        let met: BTreeSet<_> =
            others.flat_map(|it| &it.characters).map(Some).chain([None]).collect();
        for character in &own.characters {
            for against in &met {
                pruned.add(
                    mode.clone(),
                    Subject::Character(character.clone(), against.cloned()),
                    counts,
                );
            }
        }
    }
}

pub(super) async fn finish(db: &mut Db) -> Result<()> {
    let select = query_as(
        "SELECT game, mode, character, nullif(against, ''), wins, losses, draws FROM tallies
         UNION ALL SELECT game, mode, NULL, NULL, matches, 0, 0 FROM shelves",
    );
    let rows: Vec<(_, _, Option<String>, _, _, _, _)> = select.fetch_all(&mut *db).await?;
    let mut pruned = Tally::pruned(db).await?;
    for (game, mode, character, against, wins, losses, draws) in rows {
        let subject = character.map_or(Subject::Matches, |own| Subject::Character(own, against));
        pruned.add(stats::Mode { game, mode }, subject, [wins, losses, draws]);
    }
    pruned.store_as_pruned(db).await?;
    query("DROP TABLE tallies; DROP TABLE shelves").execute(db).await.map(drop)
}
