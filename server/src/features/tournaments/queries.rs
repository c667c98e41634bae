//! Tournaments and their entrants, as the database holds them.

use std::collections::HashMap;

use jiff::Timestamp;
use tiltyard_protocol::tournament::{Podium, Standing, Tournament, TournamentState};
use tiltyard_protocol::{MatchId, PlayerId, TournamentId};

use super::points::STREAK;
use crate::accounts::tombstones;
use crate::db::{Db, Result, Row, Store, now, parse, query, query_as, time};
use crate::net::limits::Address;

const PLACES: u32 = 3;
pub(crate) const MOST_ENTRANTS: u32 = 2000;
/// The most tournaments that may be open: in all, from one address, and from one player.
const MOST_OPEN: [u32; 3] = [50, 10, 3];

pub(crate) struct TournamentRow {
    /// Without its standings, or what depends on the time.
    pub(crate) about: Tournament,
    pub(crate) maker: PlayerId,
    pub(crate) ended: bool,
    /// The best first.
    pub(crate) entrants: Vec<Entrant>,
}

pub(crate) struct Entrant {
    pub(crate) player: PlayerId,
    pub(crate) standing: Standing,
    pub(crate) last_opponent: Option<PlayerId>,
}

impl TournamentRow {
    pub(crate) fn state(&self) -> TournamentState {
        match self.ended {
            true => TournamentState::Ended,
            false if Timestamp::now() < self.about.starts_at => TournamentState::Waiting,
            false => TournamentState::Running,
        }
    }

    pub(crate) fn mark_playing(&mut self, matches: &HashMap<PlayerId, MatchId>) {
        for Entrant { player, standing, .. } in &mut self.entrants {
            standing.playing = matches.get(player).copied();
        }
    }

    /// What its reader is charged. Budgets are in bytes sent, so the rows read are turned into those.
    pub(crate) fn cost(&self) -> usize {
        128 * self.entrants.len() + 16 * self.about.player_count as usize
    }

    /// The tournament as it is now, with at most so many standings.
    pub(crate) fn describe(&self, most: usize) -> Tournament {
        let mut about = self.about.clone();
        about.state = self.state();
        let next =
            if about.state == TournamentState::Waiting { about.starts_at } else { about.ends_at };
        let ms_left = next.duration_since(Timestamp::now()).as_millis().try_into().unwrap_or(0);
        about.ms_left = if self.ended { 0 } else { ms_left };
        about.standings = self.entrants.iter().take(most).map(|it| it.standing.clone()).collect();
        about
    }
}

/// One that has ended loses its podium. Gives its name, or `None` if there is none left to cancel.
pub(crate) async fn cancel(db: &mut Db, id: TournamentId) -> Result<Option<String>> {
    let unplace = query("UPDATE entrants SET place = NULL WHERE tournament_id = ?");
    unplace.bind(id.to_string()).execute(&mut *db).await?;
    let cancel = query_as(
        "UPDATE tournaments SET ended = TRUE, cancelled = TRUE, maker_address = NULL
         WHERE id = ? AND NOT cancelled RETURNING name",
    );
    cancel.bind(id.to_string()).fetch_optional(db).await
}

fn read(mut row: Row) -> Result<TournamentRow> {
    let about = Tournament {
        id: parse(&row.take::<String>()?)?,
        name: row.take()?,
        game: row.take()?,
        mode: row.take()?,
        cancelled: row.take()?,
        programs: row.take()?,
        starts_at: time(row.take()?),
        ends_at: time(row.take()?),
        maker: row.take()?,
        player_count: row.take()?,
        ..Default::default()
    };
    let (maker, ended) = (parse(&row.take::<String>()?)?, row.take()?);
    Ok(TournamentRow { about, maker, ended, entrants: Vec::new() })
}

/// Of equal points, those reached first rank higher, and those who never came last. Nobody moves up
/// onto a podium that is set. The order is that of an index, so the best few are read alone.
async fn find(db: &mut Db, id: TournamentId, most: u32) -> Result<Option<TournamentRow>> {
    let select = query(
        "SELECT id, name, game, mode, cancelled, programs, starts_at, ends_at,
             (SELECT name FROM players WHERE players.id = maker_id),
             (SELECT count(*) FROM entrants WHERE tournament_id = ?1 AND player_id NOT IN (
                 SELECT id FROM players WHERE banned_until > 0 AND banned_until > ?2)), maker_id, ended
         FROM tournaments WHERE id = ?1",
    );
    let row = select.bind(id.to_string()).bind(now()).fetch_optional(&mut *db).await?;
    let Some(mut row) = row.map(read).transpose()? else { return Ok(None) };
    let select = query_as(
        "SELECT id, name, program, points, played, streak >= ?, NOT present, last_opponent, place
         FROM entrants JOIN players ON id = player_id
         WHERE tournament_id = ? AND banned_until <= ?
         ORDER BY coalesce(place, 4), points DESC, came DESC, reached_at, player_id LIMIT ?",
    );
    let entrants: Vec<(String, _, _, _, _, _, _, Option<String>, Option<u32>)> =
        select.bind(STREAK).bind(id.to_string()).bind(now()).bind(most).fetch_all(db).await?;
    let (has_podium, mut rank) = (row.ended && !row.about.cancelled, 0);
    for (player, name, program, points, played, streak, out, last, place) in entrants {
        rank = place.unwrap_or(1 + if has_podium && points > 0 { rank.max(PLACES) } else { rank });
        let standing =
            Standing { rank, name, points, played, streak, out, program, ..Default::default() };
        let last_opponent = last.as_deref().map(parse).transpose()?;
        row.entrants.push(Entrant { player: parse(&player)?, standing, last_opponent });
    }
    // A place on the podium that a ban or a deletion has emptied is still a place.
    row.about.player_count = row.about.player_count.max(rank);
    Ok(Some(row))
}

async fn create(
    db: &mut Db,
    about: &Tournament,
    maker: PlayerId,
    from: Address,
) -> Result<Result<(), String>> {
    if find(db, about.id, 0).await?.is_some() {
        return Ok(Ok(()));
    }
    let from = tombstones::hash(db, &from.to_string()).await?;
    let open = query_as(
        "SELECT count(*), count(*) FILTER (WHERE maker_address = ?), count(*) FILTER (WHERE maker_id = ?)
         FROM tournaments WHERE NOT ended",
    );
    let open: (u32, u32, u32) =
        open.bind(&from).bind(maker.to_string()).fetch_one(&mut *db).await?;
    let mut limits = ["This hall has", "Your address has", "You have"]
        .into_iter()
        .zip(MOST_OPEN)
        .zip(<[_; 3]>::from(open));
    if let Some(((who, most), _)) = limits.find(|((_, most), open)| open >= most) {
        return Ok(Err(format!("{who} {most} tournaments already. Wait for one to end.")));
    }
    query("INSERT INTO tournaments VALUES (?, ?, ?, ?, ?, ?, ?, ?, FALSE, FALSE, ?)")
        .bind(about.id.to_string())
        .bind(&about.name)
        .bind(&about.game)
        .bind(&about.mode)
        .bind(about.programs)
        .bind(maker.to_string())
        .bind(about.starts_at.as_microsecond())
        .bind(about.ends_at.as_microsecond())
        .bind(from)
        .execute(db)
        .await?;
    Ok(Ok(()))
}

async fn end(db: &mut Db, id: TournamentId) -> Result<()> {
    let Some(row) = find(db, id, PLACES).await?.filter(|row| !row.ended) else { return Ok(()) };
    for Entrant { player, standing, .. } in row.entrants.iter().filter(|it| it.standing.points > 0)
    {
        let place =
            query("UPDATE entrants SET place = ? WHERE tournament_id = ? AND player_id = ?");
        place
            .bind(standing.rank)
            .bind(id.to_string())
            .bind(player.to_string())
            .execute(&mut *db)
            .await?;
    }
    query("UPDATE tournaments SET ended = TRUE, maker_address = NULL WHERE id = ?")
        .bind(id.to_string())
        .execute(db)
        .await?;
    Ok(())
}

async fn step_out_in(db: &mut Db, player: PlayerId) -> Result<()> {
    let update = query(
        "UPDATE entrants SET present = FALSE
         WHERE player_id = ? AND tournament_id IN (SELECT id FROM tournaments WHERE NOT ended)",
    );
    update.bind(player.to_string()).execute(db).await.map(drop)
}

async fn enter(db: &mut Db, id: TournamentId, player: PlayerId) -> Result<bool> {
    let has_room =
        query_as("SELECT count(*) < ? FROM entrants WHERE tournament_id = ? AND player_id != ?");
    if !has_room
        .bind(MOST_ENTRANTS)
        .bind(id.to_string())
        .bind(player.to_string())
        .fetch_one(&mut *db)
        .await?
    {
        return Ok(false);
    }
    step_out_in(db, player).await?;
    let upsert = query(
        "INSERT INTO entrants (tournament_id, player_id, present, reached_at) VALUES (?, ?, TRUE, ?)
         ON CONFLICT (tournament_id, player_id) DO UPDATE SET present = TRUE",
    );
    upsert.bind(id.to_string()).bind(player.to_string()).bind(now()).execute(db).await?;
    Ok(true)
}

/// The inner error names the limit that it would pass.
pub(crate) async fn create_tournament(
    store: &Store,
    about: &Tournament,
    maker: PlayerId,
    from: Address,
) -> Result<Result<(), String>> {
    store.transact_surely(|db, _| Box::pin(create(db, about, maker, from))).await
}

/// With at most so many of its entrants.
pub(crate) async fn with_entrants(
    store: &Store,
    id: TournamentId,
    most: u32,
) -> Result<Option<TournamentRow>> {
    find(&mut store.reader().await?, id, most).await
}

pub(crate) async fn has_entered(store: &Store, id: TournamentId, player: PlayerId) -> Result<bool> {
    let select =
        query_as("SELECT count(*) FROM entrants WHERE tournament_id = ? AND player_id = ?");
    select.bind(id.to_string()).bind(player.to_string()).fetch_one(store).await
}

/// Those that have not ended, and that the player has entered.
pub(crate) async fn tournaments_of(store: &Store, player: PlayerId) -> Result<Vec<TournamentId>> {
    let select = query_as::<String>(
        "SELECT id FROM entrants JOIN tournaments ON id = tournament_id WHERE player_id = ? AND NOT ended",
    );
    select.bind(player.to_string()).fetch_all(store).await?.iter().map(|id| parse(id)).collect()
}

/// Those that have not ended, the soonest first, and then the latest few that have. Each has its
/// best three. Cancelled ones are left out.
pub(crate) async fn list(store: &Store, ended: u32) -> Result<Vec<TournamentRow>> {
    let (mut db, mut rows) = (store.reader().await?, Vec::new());
    let select = query_as::<String>(
            "SELECT * FROM (SELECT id FROM tournaments WHERE ended = FALSE ORDER BY starts_at) AS to_come
             UNION ALL SELECT * FROM (
                 SELECT id FROM tournaments WHERE ended = TRUE AND NOT cancelled ORDER BY ends_at DESC LIMIT ?) AS past",
        );
    for id in select.bind(ended).fetch_all(&mut db).await? {
        rows.extend(find(&mut db, parse(&id)?, PLACES).await?);
    }
    Ok(rows)
}

/// A player is in one at a time. False if it is full.
pub(crate) async fn enter_tournament(
    store: &Store,
    id: TournamentId,
    player: PlayerId,
) -> Result<bool> {
    store.transact_surely(|db, _| Box::pin(enter(db, id, player))).await
}

/// The open one that the player has entered and not stepped out of.
pub(crate) async fn current_tournament(
    store: &Store,
    player: PlayerId,
) -> Result<Option<TournamentId>> {
    let select = query_as::<String>(
        "SELECT id FROM entrants JOIN tournaments ON id = tournament_id
             WHERE player_id = ? AND present AND NOT ended",
    );
    let id = select.bind(player.to_string()).fetch_optional(store).await?;
    id.as_deref().map(parse).transpose()
}

pub(crate) async fn step_out(store: &Store, player: PlayerId) -> Result<()> {
    store.transact_surely(|db, _| Box::pin(step_out_in(db, player))).await
}

pub(crate) async fn end_tournament(store: &Store, id: TournamentId) -> Result<()> {
    store.transact(|db, _| Box::pin(end(db, id))).await
}

pub(crate) async fn podiums(store: &Store, player: PlayerId) -> Result<Vec<Podium>> {
    let select = query_as(
        "SELECT id, name, place, ends_at FROM entrants JOIN tournaments ON id = tournament_id
             WHERE player_id = ? AND place IS NOT NULL ORDER BY ends_at DESC LIMIT 20",
    );
    let rows = select.bind(player.to_string()).fetch_all(store).await?;
    let podium = |(id, name, place, ends_at): (String, _, _, _)| {
        Ok(Podium { tournament: parse(&id)?, name, place, ends_at: time(ends_at) })
    };
    rows.into_iter().map(podium).collect()
}
