//! The daily game: each player's one try, the day's board, and streaks.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use tiltyard_protocol::http::{DailyBoard, Ranking, ReplaySummary};
use tiltyard_protocol::{Player, PlayerId, Reason};

use crate::base::day;
use crate::db::{Db, Result, Store, now, query, query_as, time};
use crate::matches::{MatchSetup, unfinished};

/// Two tries less than this apart are on days in a row in some time zone.
const TWO_DAYS: SignedDuration = SignedDuration::from_hours(48);

/// For any replay that is being stored.
pub(crate) async fn count(db: &mut Db, summary: &ReplaySummary) -> Result<()> {
    let ReplaySummary { day: Some(day), players, outcome, ended_at, ticks, .. } = summary else {
        return Ok(());
    };
    let is_ranked = day::is_open(*day) && outcome.reason != Reason::Aborted;
    for (player, seat) in players.iter().zip(&outcome.seats) {
        let update = query(
            "UPDATE daily_runs SET ended_at = ?, score = ?, ticks = ? WHERE player_id = ? AND day = ?",
        );
        let update = update.bind(ended_at.as_microsecond()).bind(is_ranked.then_some(seat.score));
        // Of those who scored nothing, giving up soonest earns no place.
        let update = update.bind(if seat.score > 0 { ticks.0 } else { 0 });
        update.bind(player.id).bind(day).execute(&mut *db).await?;
    }
    Ok(())
}

/// Uses up the day's try, and saves the match with it, so that no crash can part the two. False
/// if the try had been used.
pub(crate) async fn begin(store: &Store, setup: &MatchSetup) -> Result<bool> {
    let beginning = store.transact_surely(|db, _| {
            Box::pin(async move {
                let insert = query(
                    "INSERT INTO daily_runs (player_id, day, match_id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                );
                let insert = insert.bind(setup.solo_player());
                let insert =
                    insert.bind(setup.day).bind(setup.id);
                if insert.execute(&mut *db).await? > 0 {
                    unfinished::insert(db, setup, "").await?;
                }
                let is_own = query_as("SELECT count(*) FROM unfinished WHERE id = ?");
                is_own.bind(setup.id).fetch_one(db).await
            })
        });
    beginning.await
}

/// Whether the player's try of that day has ended. `None` if it has not begun.
pub(crate) async fn has_ended(store: &Store, player: PlayerId, day: Date) -> Result<Option<bool>> {
    let select =
        query_as("SELECT ended_at IS NOT NULL FROM daily_runs WHERE player_id = ? AND day = ?");
    select.bind(player).bind(day).fetch_optional(store).await
}

/// The ranked tries in a row, up to the day `last`. A streak goes on from one UTC day to the next,
/// and over any gap of under two days, so it holds for whoever plays on each of their own days.
pub(crate) async fn streak(store: &Store, player: PlayerId, last: Date) -> Result<u32> {
    let select = query_as::<(Date, i64)>(
        "SELECT day, ended_at FROM daily_runs WHERE player_id = ? AND day <= ? AND score IS NOT NULL ORDER BY day DESC",
    );
    let tries = select.bind(player).bind(last).fetch_all(store);
    let (mut streak, mut later_day, mut later) = (0, last, Timestamp::now().min(day::close(last)));
    for (day, ended_at) in tries.await? {
        let ended_at = time(ended_at);
        // A try that is dated after its day, as after a clock's jump, may have been at any time in it.
        let is_misdated = ended_at > day::close(day);
        let [earliest, latest] = if is_misdated {
            [day::start(day), day::close(day)]
        } else {
            [ended_at.max(day::start(day)); 2]
        };
        if (later_day - day).get_days() > 1 && later.duration_since(latest) >= TWO_DAYS {
            break;
        }
        (streak, later_day, later) = (streak + 1, day, earliest);
    }
    Ok(streak)
}

/// Of equal scores, the quicker run ranks higher. People and programs are ranked apart, so
/// `player_count` is of the kind that `of` is, and of people if nobody is asked about.
pub(crate) async fn board(
    store: &Store,
    date: Date,
    limit: u32,
    of: Option<&Player>,
) -> Result<DailyBoard> {
    let select = query_as(
            "SELECT rank, name, score, (SELECT id FROM replays WHERE id = match_id), program, own, listed FROM (
                 SELECT row_number() OVER (PARTITION BY program ORDER BY score DESC, ticks, ended_at) AS rank,
                     name, score, match_id, program, coalesce(player_id = ?3, FALSE) AS own,
                     count(*) OVER (PARTITION BY program) AS listed
                 FROM daily_runs JOIN players ON id = player_id
                 WHERE day = ?1 AND score IS NOT NULL AND banned_until <= ?2) AS ranked
             WHERE rank <= ?4 OR own ORDER BY rank",
        );
    let select = select.bind(date).bind(now()).bind(of.map(|it| it.id));
    let rows: Vec<(u32, _, _, _, bool, bool, _)> = select.bind(limit).fetch_all(store).await?;
    let mut board = DailyBoard { date, open: day::is_open(date), ..Default::default() };
    for (rank, name, value, replay, program, own, listed) in rows {
        let entry = Ranking { rank, name, value, replay, ..Default::default() };
        if program == of.is_some_and(|player| player.program) {
            board.player_count = listed;
        }
        if own {
            board.own = Some(entry.clone());
        }
        let entries = if program { &mut board.program_entries } else { &mut board.entries };
        entries.extend((rank <= limit).then_some(entry));
    }
    if let Some(player) = of {
        board.streak = Some(streak(store, player.id, date).await?);
    }
    Ok(board)
}
