//! The stored reports: their limits, their order, and how they go.

use jiff::Timestamp;
use tiltyard_protocol::moderation::{Report, ReportLine};
use tiltyard_protocol::{Name, PlayerId};

use crate::accounts::players::{self, PlayerRow};
use crate::accounts::tombstones;
use crate::base::day::DAY;
use crate::db::{Db, Executor, Result, Store, Value, execute_with, now, query, query_as, time};
use crate::hall::{Line, Room};

const KEPT: i64 = 30 * DAY;
const DAILY_FROM_PLAYER: u32 = 10;
const DAILY_FROM_ADDRESS: u32 = 40;
/// With so many open, only an address that has none open may add one.
const CROWDED: u32 = 1000;
const MOST_OPEN: u32 = 2000;
/// Moderators are told of so many from one address in ten minutes.
const TOLD_OF: u32 = 5;
const TEN_MINUTES: i64 = DAY / 144;

pub(super) struct NewReport<'a> {
    /// When it was sent, by which a repeat is known.
    pub(super) at: Timestamp,
    pub(super) reporter: &'a PlayerRow,
    pub(super) address: &'a str,
    pub(super) player: PlayerId,
    pub(super) reason: &'a str,
    pub(super) lines: &'a [Line],
}

pub(super) struct Filed {
    pub(super) id: i64,
    /// It is one of a flood, which must not fill the moderators' screens.
    pub(super) is_quiet: bool,
}

/// The inner error says which limit has been reached.
pub(super) async fn file(db: &mut Db, new: &NewReport<'_>) -> Result<Result<Filed, &'static str>> {
    let (at, reporter) = (new.at.as_microsecond(), new.reporter.player.id.to_string());
    let address = tombstones::hash(db, new.address).await?;
    let counts = query_as(
        "SELECT max(id) FILTER (WHERE reporter_id = ?1 AND at = ?3),
             count(*) FILTER (WHERE reporter_id = ?1 AND at > ?4),
             count(*) FILTER (WHERE address = ?2 AND at > ?4),
             count(*) FILTER (WHERE address = ?2 AND at > ?5),
             count(*) FILTER (WHERE address = ?2 AND is_open),
             count(*) FILTER (WHERE is_open)
         FROM reports",
    );
    let counts = counts.bind(&reporter).bind(&address).bind(at).bind(at - DAY);
    let counts: (Option<i64>, u32, u32, u32, u32, u32) =
        counts.bind(at - TEN_MINUTES).fetch_one(&mut *db).await?;
    let (repeated, from_player, from_address, just_now, open_from_address, open) = counts;
    let is_quiet = just_now >= TOLD_OF;
    // New names at the same address, as in a school, cannot use up this one.
    let is_assured = from_player == 0 && new.reporter.created_at.as_microsecond() < at - DAY;
    if let Some(id) = repeated {
        return Ok(Ok(Filed { id, is_quiet }));
    } else if from_player >= DAILY_FROM_PLAYER {
        return Ok(Err("You have made as many reports as a day allows. Try again tomorrow."));
    } else if from_address >= DAILY_FROM_ADDRESS && !is_assured {
        return Ok(Err("Your address has made too many reports. Try again tomorrow."));
    } else if open >= MOST_OPEN || (open >= CROWDED && open_from_address > 0) {
        return Ok(Err("Too many reports are waiting. Try again once they have been read."));
    }
    // Any of its players may have been deleted a moment ago.
    let insert = query_as(
        "INSERT INTO reports (at, reporter_id, address, player_id, reason, is_open)
         SELECT ?1, ?2, ?3, ?4, ?5, TRUE WHERE (SELECT count(*) FROM players WHERE id IN (?2, ?4)) = 2
         RETURNING id",
    );
    let insert = insert.bind(at).bind(reporter).bind(address).bind(new.player);
    let Some(id): Option<i64> = insert.bind(new.reason).fetch_optional(&mut *db).await? else {
        return Ok(Err("That player has been deleted."));
    };
    let rows = (0_u32..).zip(new.lines).map(|(number, Line { at, speaker, room, text })| {
        let place = match room {
            Room::Hall => "hall",
            Room::Match(..) => "match",
            Room::Spectators(_) => "spectators",
        };
        let (at, speaker) = (at.as_microsecond(), speaker.to_string());
        [Value::from(id), number.into(), at.into(), speaker.into(), place.into(), text.into()]
    });
    let (table, insert) = (
        "said (report_id, number, at, speaker_id, place, words)",
        "INSERT INTO report_lines SELECT said.* FROM said JOIN players ON id = speaker_id",
    );
    execute_with(db, table, rows.collect(), insert).await?;
    Ok(Ok(Filed { id, is_quiet }))
}

/// The ids of the open reports, or of the dismissed ones, but for those on `reader`.
///
/// Addresses take turns, and so do the names at each, so a flood cannot bury anyone else's report.
/// Those on moderators, which only the host can close, come last.
pub(crate) async fn ids(store: &Store, open: bool, reader: Option<PlayerId>) -> Result<Vec<i64>> {
    let select = query_as(
        "SELECT id FROM (
             SELECT reports.id, reports.address, moderator,
                 row_number() OVER (PARTITION BY reporter_id ORDER BY reports.id) AS turn
             FROM reports JOIN players ON players.id = player_id
             WHERE is_open = ? AND at > ? AND player_id IS DISTINCT FROM ?) AS listed
         ORDER BY moderator, row_number() OVER (PARTITION BY address ORDER BY turn, id), id",
    );
    let select = select.bind(open).bind(now() - KEPT).bind(reader);
    select.fetch_all(store).await
}

/// Whom a report is on.
pub(crate) async fn subject(db: impl Into<Executor<'_>>, id: i64) -> Result<Option<PlayerId>> {
    let select = query_as::<Option<PlayerId>>("SELECT player_id FROM reports WHERE id = ?");
    Ok(select.bind(id).fetch_optional(db).await?.flatten())
}

pub(crate) async fn find(
    store: &Store,
    id: i64,
    is_online: impl Fn(&PlayerRow) -> bool,
) -> Result<Option<Report>> {
    let select = query_as(
        "SELECT at, player_id, (SELECT name FROM players WHERE id = reporter_id), reason
         FROM reports WHERE id = ? AND player_id IS NOT NULL",
    );
    let row = select.bind(id).fetch_optional(store).await?;
    let Some((at, player, reporter, reason)) = row else { return Ok(None) };
    let select = query_as(
        "SELECT at, name, place, words FROM report_lines JOIN players ON id = speaker_id
         WHERE report_id = ? ORDER BY number",
    );
    let lines = select.bind(id).fetch_all(store).await?.into_iter();
    let lines = lines.map(|(at, from, place, text)| ReportLine { at: time(at), from, place, text });
    Ok(players::find(store, player).await?.map(|row| {
        let player = row.listed(is_online(&row));
        Report { id, at: time(at), player, reporter, reason, lines: lines.collect() }
    }))
}

/// False if it is not open.
pub(super) async fn dismiss(db: &mut Db, id: i64) -> Result<bool> {
    let update = query("UPDATE reports SET is_open = FALSE WHERE id = ? AND is_open");
    Ok(update.bind(id).execute(db).await? > 0)
}

/// Deletes the reports that have had their time, and the hashes that have served.
pub(super) async fn tidy(store: &Store) -> Result<()> {
    let tidy = query(
        "DELETE FROM reports WHERE at <= ?1 OR (at <= ?2 AND player_id IS NULL);
         UPDATE reports SET address = NULL WHERE at <= ?2 AND NOT is_open AND address IS NOT NULL",
    );
    store.write(tidy.bind(now() - KEPT).bind(now() - DAY)).await
}

/// Takes out what a player who is being deleted has said, the reports on them, and their names from
/// what others have written since they came.
pub(super) async fn forget(db: &mut Db, row: &PlayerRow, names: &[String]) -> Result<()> {
    let own = query(
        "DELETE FROM report_lines
         WHERE speaker_id = ?1 OR report_id IN (SELECT id FROM reports WHERE player_id = ?1);
         UPDATE reports SET player_id = NULL, reason = NULL, is_open = FALSE WHERE player_id = ?1;
         UPDATE reports SET reporter_id = NULL, reason = NULL WHERE reporter_id = ?1",
    );
    own.bind(row.player.id).execute(&mut *db).await?;
    for name in names.iter().map(|name| name.to_ascii_lowercase()) {
        for (table, key, column) in
            [("reports", "id", "reason"), ("report_lines", "report_id", "words")]
        {
            let select = query_as::<(i64, String)>(format!(
                "SELECT {key}, {column} FROM {table} WHERE at >= ? AND instr(lower({column}), ?) > 0"
            ));
            let select = select.bind(row.created_at.as_microsecond()).bind(&name);
            for (id, old) in select.fetch_all(&mut *db).await? {
                let new = without_name(&old, &name);
                if new != old {
                    let update =
                        format!("UPDATE {table} SET {column} = ? WHERE {key} = ? AND {column} = ?");
                    query(update).bind(new).bind(id).bind(old).execute(&mut *db).await?;
                }
            }
        }
    }
    Ok(())
}

/// Only a whole word is replaced, or deleting a name of one letter would ruin every report.
fn without_name(text: &str, lower_name: &str) -> String {
    let (mut new, mut copied) = (String::new(), 0);
    let is_letter = |character: char| character.is_ascii_alphanumeric();
    for (start, _) in text.to_ascii_lowercase().match_indices(lower_name) {
        let end = start + lower_name.len();
        if !text[..start].ends_with(is_letter) && !text[end..].starts_with(is_letter) {
            new.extend([&text[copied..start], Name::DELETED]);
            copied = end;
        }
    }
    new + &text[copied..]
}
