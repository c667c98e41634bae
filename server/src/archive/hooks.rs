//! All that the archive knows of the boards and the features. Each hook runs in the transaction that
//! changes the archive, so no crash can part the two.

use futures_util::future::BoxFuture;
use tiltyard_protocol::http::ReplaySummary;

use crate::db::{Db, Result};
use crate::matches::journal::Finished;

pub(crate) type Hooks = &'static [Hook];

pub(crate) struct Hook {
    /// Runs once for each result, just before its summary is filed, and may add to that.
    pub(crate) result_stored:
        for<'a> fn(&'a mut Db, &'a Finished, &'a mut ReplaySummary) -> BoxFuture<'a, Result<()>>,
    /// SQL that takes back what a seat had from a replay. `?1` is the player, and `?2` the match.
    pub(crate) replay_removed: Option<&'static str>,
    /// SQL that forgets a player, `?1`. It runs again when a match that they were in ends.
    pub(crate) player_erased: &'static str,
}
