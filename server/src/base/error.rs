//! Why a server does not start.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use super::database::Database;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot listen on {0}: the port is in use. Stop what holds it, or choose another")]
    PortInUse(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("cannot use the database {path}: {cause}", path = .0.display(), cause = .1)]
    Database(PathBuf, String),
    #[error("{0}")]
    Settings(String),
}

impl StartError {
    pub(crate) fn database<E: ToString>(database: &Database) -> impl Fn(E) -> Self + use<E> {
        let shown = PathBuf::from(database.to_string());
        move |cause| Self::Database(shown.clone(), cause.to_string())
    }
}
