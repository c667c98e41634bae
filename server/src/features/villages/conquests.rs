//! Each player's most stars, and quickest win, at each of the siege's built-in villages.

use tiltyard_games::siege::LEVEL_TIME;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::siege::Details;
use tiltyard_protocol::siege::listings::CAMPAIGN;
use tiltyard_protocol::village::Conquest;
use tiltyard_protocol::{PlayerId, SeatResult, TICK_RATE};

use crate::db::{Db, Result, Store, query, query_as};

pub(crate) const STARS: u8 = 3;

/// For any replay that is being scored. The campaign's levels count too, but have no time.
pub(crate) async fn count(db: &mut Db, summary: &ReplaySummary) -> Result<()> {
    if !CAMPAIGN.is(&summary.game, &summary.mode) {
        return Ok(());
    }
    for (player, seat) in summary.players.iter().zip(&summary.outcome.seats) {
        let Details { stars, levels, seconds_left, number, .. } =
            serde_json::from_value(seat.details.clone().into()).unwrap_or_default();
        // A partner who left has no share in what the other did afterwards.
        let has_left = seat.result != SeatResult::Win && !summary.outcome.winners.is_empty();
        for level in (0..levels).filter(|_| player.bot.is_none() && !has_left) {
            let stars = stars.saturating_sub(STARS * level).min(STARS);
            let seconds =
                number.filter(|_| stars == STARS).map(|_| LEVEL_TIME / TICK_RATE - seconds_left);
            let upsert = query(
                "INSERT INTO conquests AS own SELECT ?1, ?2, ?3, ?4 WHERE ?3 > 0
                 ON CONFLICT (player_id, level) DO UPDATE SET stars = max(own.stars, ?3),
                     seconds = coalesce(min(own.seconds, ?4), own.seconds, ?4)",
            );
            let upsert = upsert.bind(player.id).bind(number.unwrap_or(level + 1));
            upsert.bind(stars).bind(seconds).execute(&mut *db).await?;
        }
    }
    Ok(())
}

pub(crate) async fn of_player(store: &Store, player: PlayerId) -> Result<Vec<Conquest>> {
    let select =
        query_as("SELECT level, stars, seconds FROM conquests WHERE player_id = ? ORDER BY level");
    let rows = select.bind(player).fetch_all(store).await?.into_iter();
    Ok(rows.map(|(level, stars, seconds)| Conquest { level, stars, seconds }).collect())
}
