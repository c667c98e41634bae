//! What the hall as a whole keeps from one run to the next.

use super::error::StoreError;
use super::sql::{query, query_as};
use super::{Result, Store};

/// Marks every player as offline and, unless other nodes have kept their sockets, every pending order
/// as done. Says whether a drain was cut short.
pub(crate) async fn open_hall(store: &Store) -> Result<bool> {
    let reset = query(
        "UPDATE actions SET pending = FALSE WHERE pending AND ?1; UPDATE players SET online = FALSE WHERE online",
    );
    store.write(reset.bind(!store.is_of_a_node())).await?;
    query_as("SELECT draining FROM server").fetch_one(store).await
}

/// Whether the hall last ran with an entry code.
pub(crate) async fn is_private(store: &Store) -> Result<bool> {
    query_as("SELECT private FROM server").fetch_one(store).await
}

pub(crate) async fn set_private(store: &Store, is_private: bool) -> Result<()> {
    store.write(query("UPDATE server SET private = ?").bind(is_private)).await
}

/// Where the players were when a server that is the whole hall last ran, as the hall saved it.
pub(crate) async fn places(store: &Store) -> Result<String> {
    query_as("SELECT places FROM server").fetch_one(store).await
}

pub(crate) async fn set_places(store: &Store, json: &str) -> Result<()> {
    store.write(query("UPDATE server SET places = ?").bind(json)).await
}

/// The room inside a SQLite file that deleted rows have left.
pub(crate) async fn reusable_bytes(store: &Store) -> Result<u64> {
    query_as("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
        .fetch_one(store)
        .await
}

pub(crate) async fn end_drain(store: &Store) -> Result<()> {
    store.write(query("UPDATE server SET draining = FALSE")).await
}

/// Daily seeds and the nodes' key are made from it. `fresh` is stored if there is none yet.
pub(crate) async fn secret(store: &Store, fresh: [u8; 32]) -> Result<Vec<u8>> {
    let read = || query_as("SELECT daily_secret FROM server").fetch_one(store);
    if let Some(stored) = read().await? {
        return Ok(stored);
    }
    let update = query("UPDATE server SET daily_secret = coalesce(daily_secret, ?)");
    store.write(update.bind(&fresh[..])).await?;
    Ok(read().await?.unwrap_or(fresh.into()))
}

/// `fresh` is stored if there is none yet.
pub(crate) async fn ssh_seed(store: &Store, fresh: [u8; 32]) -> Result<[u8; 32]> {
    let update = "UPDATE server SET ssh_seed = coalesce(ssh_seed, ?) RETURNING ssh_seed";
    let seed = store.transact(|db, _| {
        Box::pin(async move { query_as::<Vec<u8>>(update).bind(&fresh[..]).fetch_one(db).await })
    });
    let damaged = |_| StoreError::Unusable("its SSH host key is damaged".into());
    seed.await?.try_into().map_err(damaged)
}
