//! What the hall as a whole keeps from one run to the next.

use tiltyard_protocol::PlayerId;

use super::sql::{query, query_as};
use super::{Result, Store};

impl Store {
    /// Says whether a drain was cut short. Unless other nodes have kept the players' sockets, nobody
    /// is left to be acted on.
    pub(crate) async fn open_hall(&self) -> Result<bool> {
        let reset = query(
            "UPDATE actions SET pending = FALSE WHERE pending AND ?1; UPDATE players SET online = FALSE WHERE online",
        );
        self.write(reset.bind(!self.is_of_a_node())).await?;
        query_as("SELECT draining FROM server").fetch_one(&self.readers).await
    }

    /// Whether the hall last ran with an entry code.
    pub(crate) async fn is_private(&self) -> Result<bool> {
        query_as("SELECT private FROM server").fetch_one(&self.readers).await
    }

    pub(crate) async fn set_private(&self, is_private: bool) -> Result<()> {
        self.write(query("UPDATE server SET private = ?").bind(is_private)).await
    }

    /// Those who waited at tables when the server last ran.
    pub(crate) async fn at_tables(&self) -> Result<Vec<PlayerId>> {
        let json: String =
            query_as("SELECT at_tables FROM server").fetch_one(&self.readers).await?;
        Ok(serde_json::from_str(&json).unwrap_or_default())
    }

    pub(crate) async fn set_at_tables(&self, players: &[PlayerId]) -> Result<()> {
        self.write(query("UPDATE server SET at_tables = ?").bind(serde_json::to_string(players)?))
            .await
    }

    /// The room inside a SQLite file that deleted rows have left.
    pub(crate) async fn reusable_bytes(&self) -> Result<u64> {
        query_as("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
            .fetch_one(&self.readers)
            .await
    }

    pub(crate) async fn end_drain(&self) -> Result<()> {
        self.write(query("UPDATE server SET draining = FALSE")).await
    }
}
