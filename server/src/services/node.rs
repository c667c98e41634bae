//! All that the rest of the server knows of being one node of several.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use tiltyard_protocol::http::LiveMatch;
use tiltyard_protocol::server::{self, Error};
use tiltyard_protocol::{ErrorCode, MatchId, PlayerId, TournamentId};

use super::Services;
use crate::hall::Hall;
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

    /// Gives the answer as JSON.
    fn ask<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Option<String>>;

    /// Why it cannot talk to the other nodes, if it cannot.
    fn failure(&self) -> Option<String>;

    /// The others have taken its matches, so it has nothing to save.
    fn has_lost_lease(&self) -> bool;

    /// Tells the others that it is about to stop, and whether they are to as well.
    fn leave(&self, with_all: bool);

    /// Closes its sockets.
    fn close(&self);
}

/// How a route reads the hall, which may be on another node. A server by itself just calls it.
pub(crate) struct Directory {
    pub(crate) hall: Arc<Hall>,
    pub(crate) node: Option<Arc<dyn Node>>,
}

/// Gives the directory each of these methods of the hall, and a [`Question`] that stands for it.
macro_rules! questions {
    ($($question:ident: $method:ident($($name:ident: $type:ty),*) -> $answer:ty;)*) => {
        #[derive(Clone, Serialize, Deserialize)]
        pub(crate) enum Question {
            $($question { $($name: $type),* },)*
        }

        impl Question {
            pub(crate) fn answer(self, hall: &Hall) -> serde_json::Result<String> {
                match self {
                    $(Self::$question { $($name),* } => serde_json::to_string(&hall.$method($($name),*)),)*
                }
            }
        }

        impl Directory {
            $(pub(crate) async fn $method(&self, $($name: $type),*) -> Result<$answer, Error> {
                let Some(node) = &self.node else { return Ok(self.hall.$method($($name),*)) };
                let json = node.ask(&Question::$question { $($name),* }).await;
                json.and_then(|json| serde_json::from_str(&json).ok()).ok_or_else(no_answer)
            })*
        }
    };
}

questions! {
    Overview: overview() -> server::Overview;
    LiveMatch: live_match(id: MatchId) -> Option<LiveMatch>;
    LiveMatches: live_matches(most: usize) -> Vec<LiveMatch>;
    IsOnline: is_online(player: PlayerId) -> bool;
    Invitation: invitation(typed: String, home: String) -> Option<server::Table>;
    IsPass: is_pass(typed: String) -> bool;
    PlayingIn: playing_in(tournament: TournamentId) -> HashMap<PlayerId, MatchId>;
}

fn no_answer() -> Error {
    Error::new(ErrorCode::StorageFailed, "The hall does not answer. Try again.")
}
