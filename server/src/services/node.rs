//! What the rest of the server needs of a node of several, and the way to a hall that may be on another.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

use super::Services;
use crate::hall::{Hall, Question};
use crate::matches::Runner;
use crate::net::caller::Caller;
use crate::net::connection::Connection;

pub(crate) trait Node: Runner {
    /// Serves a socket of this node, whose requests go to the hall. `permits` are held until it closes.
    fn serve(
        self: Arc<Self>,
        services: Arc<Services>,
        connection: Arc<Connection>,
        caller: Caller,
        permits: Box<dyn Send>,
    );

    fn ask<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Option<String>>;

    /// Why it cannot talk to the other nodes, if it cannot.
    fn trouble(&self) -> Option<String>;

    /// The others have taken its matches, so it has nothing to save.
    fn has_lost_lease(&self) -> bool;

    /// Tells the others that it is about to stop, and whether they are to as well.
    fn leave(&self, with_all: bool);

    /// Closes its sockets.
    fn close(&self);
}

#[derive(Clone)]
pub(crate) struct Directory {
    pub(crate) hall: Arc<Hall>,
    pub(crate) node: Option<Arc<dyn Node>>,
}

impl Directory {
    pub(crate) async fn ask<T: DeserializeOwned>(&self, question: Question) -> Result<T, Error> {
        let json = match &self.node {
            Some(node) => node.ask(&question).await,
            None => Some(self.hall.answer(&question)),
        };
        let silent =
            || Error::new(ErrorCode::StorageFailed, "The hall does not answer. Try again.");
        json.and_then(|json| serde_json::from_str(&json).ok()).ok_or_else(silent)
    }
}
