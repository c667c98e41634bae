//! Why the database has failed.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{}", describe(.0))]
    Sql(#[from] sqlx::Error),
    #[error("it holds a row that cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Unusable(String),
}

/// The database's own words, without the wrapping that sqlx gives them.
fn describe(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        tracing::warn!(%error, "a request failed in the database");
        Self::new(ErrorCode::StorageFailed, format!("The server's database failed: {error}."))
    }
}

pub(crate) type Result<T, E = StoreError> = std::result::Result<T, E>;

pub(crate) fn unusable<T>(cause: impl Into<String>) -> Result<T> {
    Err(StoreError::Unusable(cause.into()))
}
