//! The ids and secrets that a request makes are chosen before it is carried out. A request that is
//! put again to the next hall then makes the same ones, and can find what it has made already.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tiltyard_protocol::{PlayerId, TournamentId};

use crate::base::entropy::random_bytes;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) player: PlayerId,
    pub(crate) tournament: TournamentId,
    /// For a token, or for a table's code and pass.
    pub(crate) secret: [u8; 32],
    pub(crate) sent_at: Timestamp,
    /// An earlier hall was sent the request, and may have carried it out.
    pub(crate) is_repeat: bool,
}

impl Stamp {
    pub(crate) fn new() -> Self {
        Self {
            player: PlayerId::generate(),
            tournament: TournamentId::generate(),
            secret: random_bytes(),
            sent_at: Timestamp::now(),
            is_repeat: false,
        }
    }
}
