//! Reads tournaments from the database.

use std::ops::Range;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use tiltyard_protocol::tournament::{PLACES, Podium, Standing, Tournament};
use tiltyard_protocol::{PlayerId, TournamentId};

use super::draw::{Record, Records};
use super::row::{Entrant, TournamentRow};
use super::when::{self, Start};
use crate::db::{Db, Result, Row, Store, now, parse, query, query_as, time};

pub(super) const MOST_ENTRANTS: u32 = 2000;
/// Wins in a row, after which an arena doubles points.
pub(super) const STREAK: u32 = 2;

fn word<T: DeserializeOwned>(word: String) -> Result<T> {
    Ok(serde_json::from_value(word.into())?)
}

fn read(mut row: Row) -> Result<TournamentRow> {
    let mut about = Tournament {
        id: row.take()?,
        name: row.take()?,
        game: row.take()?,
        mode: row.take()?,
        format: word(row.take()?)?,
        cancelled: row.take()?,
        programs: row.take()?,
        starts_at: time(row.take()?),
        ends_at: time(row.take()?),
        zone: row.take()?,
        repeat: row.take::<Option<_>>()?.map(word).transpose()?,
        next: row.take()?,
        maker: row.take()?,
        player_count: row.take()?,
        ..Default::default()
    };
    let zone = about.zone.as_deref().and_then(|name| when::zone(name).ok());
    let start = zone.zip(row.take::<Option<String>>()?.as_deref().map(parse).transpose()?);
    let start = start.map(|(zone, clock)| Start { at: about.starts_at, zone, clock });
    let (has_roster, field): (_, Option<_>) = (row.take()?, row.take()?);
    (about.when, about.closed) = (start.as_ref().map(Start::words), has_roster || field.is_some());
    Ok(TournamentRow {
        about,
        start,
        has_roster,
        field,
        series: row.take()?,
        maker: row.take()?,
        is_official: row.take()?,
        ended: row.take()?,
        entrants: Vec::new(),
        ties: Vec::new(),
    })
}

/// An arena comes with at most so many of its entrants, and any other with all.
pub(super) async fn find(
    db: &mut Db,
    id: TournamentId,
    most: u32,
) -> Result<Option<TournamentRow>> {
    let select = query(
        "SELECT id, name, game, mode, format, cancelled, programs, starts_at, ends_at, zone, repeats,
             (SELECT max(id) FROM tournaments WHERE ended = FALSE AND series = own.series AND id != ?1),
             (SELECT name FROM players WHERE players.id = maker_id),
             (SELECT count(*) FROM entrants WHERE tournament_id = ?1 AND player_id NOT IN (
                 SELECT id FROM players WHERE banned_until > 0 AND banned_until > ?2)),
             clock, has_roster, field, coalesce(series, id), maker_id, official, ended
         FROM tournaments AS own WHERE id = ?1",
    );
    let row = select.bind(id).bind(now()).fetch_optional(&mut *db).await?;
    let Some(mut row) = row.map(read).transpose()? else { return Ok(None) };
    let most = if row.has_draw() { MOST_ENTRANTS } else { most };
    read_entrants(db, &mut row, most).await?;
    if let Some(field) = row.field.filter(|_| row.has_draw()) {
        row.apply_draw(field, &records(db, id).await?);
    }
    Ok(Some(row))
}

/// They are ranked as in an arena. Of equal points, those reached first rank higher, and those who
/// never came last. Nobody moves up onto a podium that is set. The order is that of an index, so the
/// best few are read alone.
async fn read_entrants(db: &mut Db, row: &mut TournamentRow, most: u32) -> Result<()> {
    let select = query(
        "SELECT id, name, program, points, played, streak >= ?, NOT present, place, last_opponent, seed
         FROM entrants JOIN players ON id = player_id
         WHERE tournament_id = ? AND banned_until <= ?
         ORDER BY coalesce(place, 4), points DESC, came DESC, reached_at, player_id LIMIT ?",
    );
    let select = select.bind(STREAK).bind(row.about.id).bind(now()).bind(most);
    let (has_podium, mut rank) = (row.ended && !row.about.cancelled, 0);
    for mut entrant in select.fetch_all(db).await? {
        let player = entrant.take()?;
        let mut standing = Standing {
            name: entrant.take()?,
            program: entrant.take()?,
            points: entrant.take()?,
            played: entrant.take()?,
            streak: entrant.take()?,
            out: entrant.take()?,
            ..Default::default()
        };
        let above = if has_podium && standing.points > 0 { rank.max(PLACES) } else { rank };
        rank = entrant.take::<Option<_>>()?.unwrap_or(above + 1);
        standing.rank = rank;
        let (last_opponent, seed) = (entrant.take()?, entrant.take()?);
        row.entrants.push(Entrant { player, standing, last_opponent, seed });
    }
    // A place on the podium that a ban or a deletion has emptied is still a place.
    row.about.player_count = row.about.player_count.max(rank);
    Ok(())
}

async fn records(db: &mut Db, id: TournamentId) -> Result<Records> {
    let select = query_as(
        "SELECT high, low, matches, match_id, winner, walkover FROM pairings WHERE tournament_id = ?",
    );
    let record = |(high, low, matches, last_match, winner, is_walkover)| {
        ([high, low], Record { matches, last_match, winner, is_walkover })
    };
    Ok(select.bind(id).fetch_all(db).await?.into_iter().map(record).collect())
}

/// With at most so many of an arena's entrants.
pub(crate) async fn with_entrants(
    store: &Store,
    id: TournamentId,
    most: u32,
) -> Result<Option<TournamentRow>> {
    find(&mut store.reader().await?, id, most).await
}

/// Those that have not ended, the soonest first, and then the latest few that have. Each has its
/// best three. Cancelled ones are left out.
pub(crate) async fn list(store: &Store, ended: u32) -> Result<Vec<TournamentRow>> {
    let select = query_as(
        "SELECT * FROM (SELECT id FROM tournaments WHERE ended = FALSE ORDER BY starts_at) AS to_come
         UNION ALL SELECT * FROM (
             SELECT id FROM tournaments WHERE ended = TRUE AND NOT cancelled ORDER BY ends_at DESC LIMIT ?) AS past",
    );
    let (mut db, mut rows) = (store.reader().await?, Vec::new());
    for id in select.bind(ended).fetch_all(&mut db).await? {
        rows.extend(find(&mut db, id, PLACES).await?);
    }
    Ok(rows)
}

/// The open ones that start within this time, each with whether it is official. A player's is left
/// out if its maker may not speak.
pub(crate) async fn starting(
    store: &Store,
    within: Range<Timestamp>,
) -> Result<Vec<(TournamentId, bool)>> {
    let select = query_as(
        "SELECT id, official FROM tournaments
         WHERE ended = FALSE AND starts_at >= ?1 AND starts_at < ?2 AND (official OR EXISTS (
             SELECT 1 FROM players WHERE players.id = maker_id AND muted_until <= ?3 AND banned_until <= ?3))
         ORDER BY starts_at",
    );
    let select = select.bind(within.start.as_microsecond()).bind(within.end.as_microsecond());
    select.bind(now()).fetch_all(store).await
}

/// Those that have ended since then with a winner, each with whether it is official.
pub(crate) async fn won_since(
    store: &Store,
    since: Timestamp,
) -> Result<Vec<(TournamentId, bool)>> {
    let select = query_as(
        "SELECT id, official FROM tournaments WHERE ended = TRUE AND ends_at >= ?
             AND EXISTS (SELECT 1 FROM entrants WHERE tournament_id = id AND coalesce(place, 4) = 1)
         ORDER BY ends_at",
    );
    select.bind(since.as_microsecond()).fetch_all(store).await
}

pub(crate) async fn podiums(store: &Store, player: PlayerId) -> Result<Vec<Podium>> {
    let select = query_as(
        "SELECT id, name, place, ends_at FROM entrants JOIN tournaments ON id = tournament_id
             WHERE player_id = ? AND place IS NOT NULL ORDER BY ends_at DESC LIMIT 20",
    );
    let rows = select.bind(player).fetch_all(store).await?;
    let podium = |(tournament, name, place, ends_at)| Podium {
        tournament,
        name,
        place,
        ends_at: time(ends_at),
    };
    Ok(rows.into_iter().map(podium).collect())
}
