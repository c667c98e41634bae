//! A facet: one combination of the filters that have few values.

use std::collections::BTreeSet;

use tiltyard_protocol::http::{Origin, ReplaySummary};

use crate::db::{Db, Result, query_as};

#[derive(Clone, PartialEq)]
pub(crate) struct Facet<'a> {
    game: &'a str,
    mode: &'a str,
    rated: bool,
    /// Such as `,fighter,wizard,`.
    characters: String,
    pub(crate) origin: Origin,
    pub(crate) bots: bool,
    pub(crate) played: bool,
}

pub(crate) fn has_bots(summary: &ReplaySummary) -> bool {
    summary.players.iter().any(|player| player.bot.is_some() || player.program)
}

impl<'a> Facet<'a> {
    pub(crate) fn of(summary: &'a ReplaySummary) -> Self {
        let characters: BTreeSet<_> =
            summary.outcome.seats.iter().flat_map(|seat| &seat.characters).collect();
        Self {
            game: &summary.game,
            mode: &summary.mode,
            rated: summary.rated,
            characters: characters.into_iter().fold(",".to_owned(), |list, one| list + one + ","),
            origin: summary.origin,
            bots: has_bots(summary),
            played: !summary.unplayed,
        }
    }

    pub(crate) async fn id(&self, db: &mut Db) -> Result<i64> {
        let upsert = query_as(
            "INSERT INTO facets (game, mode, rated, characters, origin, bots, played) VALUES (?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT (game, mode, rated, characters, origin, bots, played)
             DO UPDATE SET played = excluded.played RETURNING id",
        );
        let upsert = upsert.bind(self.game).bind(self.mode).bind(self.rated).bind(&self.characters);
        let upsert = upsert.bind(self.origin.to_string()).bind(self.bots).bind(self.played);
        upsert.fetch_one(db).await
    }
}
