//! Each player's draft, and published village. The house bots' were published at time 0.

use tiltyard_games::house_bots;
use tiltyard_games::siege::{HOUSE_VILLAGES, Village};
use tiltyard_protocol::village::ListedVillage;
use tiltyard_protocol::{PlayerId, Seat};

use crate::db::{Db, Result, Store, now, query, query_as};

/// How many players' villages are listed. The house bots' come on top.
const LISTED: u32 = 100;

type Row = (String, String, bool, u32, u32);

fn listing((owner, name, house, raid_count, stars_lost): Row) -> ListedVillage {
    ListedVillage { owner, name, house, raid_count, stars_lost }
}

async fn publish(db: &mut Db, owner: PlayerId, [name, text]: [&str; 2], at: i64) -> Result<()> {
    let upsert = query(
        "INSERT INTO villages (player_id, village, name, published_at) SELECT id, ?2, ?3, ?4 FROM players WHERE id = ?1
         ON CONFLICT (player_id) DO UPDATE SET village = ?2, name = ?3, published_at = ?4",
    );
    upsert.bind(owner).bind(text).bind(name).bind(at).execute(db).await?;
    Ok(())
}

pub(crate) async fn publish_house(db: &mut Db) -> Result<()> {
    for ((level, _), text) in house_bots::LEVELS.into_iter().zip(HOUSE_VILLAGES) {
        if let (Some(bot), Ok(village)) =
            (house_bots::bot(level, 0, Seat(0)), text.parse::<Village>())
        {
            publish(db, bot.id, [&village.plan().name, text], 0).await?;
        }
    }
    Ok(())
}

/// It stays the owner's draft if there is no other. False if none was published.
pub(crate) async fn unpublish(db: &mut Db, owner: PlayerId) -> Result<bool> {
    let update = query(
        "UPDATE villages SET draft = coalesce(draft, village), village = NULL WHERE player_id = ? AND village IS NOT NULL",
    );
    Ok(update.bind(owner).execute(db).await? > 0)
}

pub(crate) async fn draft(store: &Store, owner: PlayerId) -> Result<Option<String>> {
    let select = query_as("SELECT coalesce(draft, village) FROM villages WHERE player_id = ?");
    Ok(select.bind(owner).fetch_optional(store).await?.flatten())
}

pub(crate) async fn save_draft(store: &Store, owner: PlayerId, text: &str) -> Result<()> {
    let upsert = query(
        "INSERT INTO villages (player_id, draft) SELECT id, ?2 FROM players WHERE id = ?1
             ON CONFLICT (player_id) DO UPDATE SET draft = ?2",
    );
    store.write(upsert.bind(owner).bind(text)).await
}

pub(crate) async fn publish_village(
    store: &Store,
    owner: PlayerId,
    name: &str,
    text: &str,
) -> Result<()> {
    store.transact(|db, _| Box::pin(publish(db, owner, [name, text], now()))).await
}

/// A player's published village, with its text. A banned player has none.
pub(crate) async fn published(
    store: &Store,
    owner: PlayerId,
) -> Result<Option<(ListedVillage, String)>> {
    let select = query_as(
            "SELECT players.name, villages.name, published_at = 0, raid_count, stars_lost, village
             FROM villages JOIN players ON id = player_id WHERE id = ? AND village IS NOT NULL AND banned_until <= ?",
        );
    let row = select.bind(owner).bind(now()).fetch_optional(store).await?;
    Ok(row.map(|(owner, name, house, raids, lost, text)| {
        (listing((owner, name, house, raids, lost)), text)
    }))
}

/// The latest, and then the house bots'.
pub(crate) async fn list(store: &Store) -> Result<Vec<ListedVillage>> {
    let select = query_as(
        "SELECT players.name, found.name, published_at = 0, raid_count, stars_lost FROM (
                 SELECT * FROM (
                     SELECT * FROM villages WHERE village IS NOT NULL AND published_at > 0
                     ORDER BY published_at DESC LIMIT ?) AS latest
                 UNION ALL SELECT * FROM villages WHERE village IS NOT NULL AND published_at = 0
             ) AS found JOIN players ON id = player_id
             WHERE banned_until <= ? ORDER BY published_at DESC, id",
    );
    Ok(select.bind(LISTED).bind(now()).fetch_all(store).await?.into_iter().map(listing).collect())
}
