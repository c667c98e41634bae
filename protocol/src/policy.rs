//! What may be done with a match. The server derives it from the match's kind, and tells clients.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Policy {
    /// `leave` or a lost connection parks it.
    pub can_save: bool,
    /// Its player may `pause` it.
    pub can_pause: bool,
    /// A pairing parks it. Otherwise its players are not paired until it is over.
    pub can_interrupt: bool,
    /// A `rematch` may follow it.
    pub can_rematch: bool,
    /// Anyone may `watch` it.
    pub can_watch: bool,
    /// Its result goes into its players' records and the mode's boards.
    pub counts: bool,
}
