//! Moves a record that cannot be read out of the way, so that it stops nothing else. None is deleted.

use std::fmt::Display;

use super::sql::{Db, Value, query, query_as};
use super::{Result, Store, now};

/// Statements that copy a record and then remove it. `?1` is its key, `?2` the time, `?3` the cause.
pub(crate) struct Kind(&'static str, &'static [&'static str]);

pub(crate) const MATCH: Kind = Kind(
    "an unfinished match",
    &[
        "INSERT INTO set_aside SELECT ?2, ?3, 'unfinished', id, unhex(hex(charter)) FROM unfinished WHERE id = ?1",
        "INSERT INTO set_aside SELECT ?2, ?3, 'saves', match_id || ' ' || first_input, entry FROM saves WHERE match_id = ?1",
        "DELETE FROM unfinished WHERE id = ?1",
    ],
);

/// The row goes with the rest of the journal, once what can be read of it has been.
pub(crate) const JOURNAL_ROW: Kind = Kind(
    "a row of the journal",
    &[
        "INSERT INTO set_aside SELECT ?2, ?3, 'journal', CAST(position AS TEXT), entries FROM journal WHERE node || position = ?1",
    ],
);

pub(crate) const REPLAY: Kind = Kind(
    "a replay",
    &[
        "INSERT INTO set_aside SELECT ?2, ?3, 'replays', id, unhex(hex(summary)) FROM replays WHERE ended_at = ?1",
        "INSERT INTO set_aside SELECT ?2, ?3, 'recordings', id || ' charter', unhex(hex(charter)) FROM replays JOIN recordings USING (ended_at) WHERE ended_at = ?1",
        "INSERT INTO set_aside SELECT ?2, ?3, 'recordings', id || ' inputs', packed_inputs FROM replays JOIN recordings USING (ended_at) WHERE ended_at = ?1",
        "INSERT INTO set_aside SELECT ?2, ?3, 'reels', id || ' ' || tick, packed FROM replays JOIN reels USING (ended_at) WHERE ended_at = ?1",
        "DELETE FROM replays WHERE ended_at = ?1",
    ],
);

pub(crate) async fn set_aside(
    db: &mut Db,
    Kind(what, statements): Kind,
    key: impl Into<Value> + Display + Clone,
    cause: &str,
) -> Result<()> {
    for statement in statements {
        query(*statement).bind(key.clone()).bind(now()).bind(cause).execute(&mut *db).await?;
    }
    tracing::error!(%key, cause, "{what} cannot be read, and is now in the table set_aside");
    Ok(())
}

pub(crate) async fn set_aside_now(
    store: &Store,
    kind: Kind,
    key: impl Into<Value> + Display + Clone + Send,
    cause: &str,
) -> Result<()> {
    store.transact(|db, _| Box::pin(set_aside(db, kind, key, cause))).await
}

pub(crate) async fn records_set_aside(store: &Store) -> Result<u32> {
    query_as("SELECT count(*) FROM set_aside").fetch_one(store).await
}
