//! What the screens ask of the program that runs them.

use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::{MatchId, PlayerId};

use super::Identity;

pub enum Effect {
    /// Opens the socket, in place of any other.
    Connect,
    Send(ClientMessage),
    Fetch(String),
    FetchReplay(MatchId),
    /// To the clipboard.
    Copy(String),
    OpenToNetwork,
    /// Only the terminal client is asked to open or save a file.
    OpenFile(String),
    SaveFile {
        path: String,
        text: String,
        overwrite: bool,
    },
    SaveIdentity {
        server_id: String,
        identity: Identity,
    },
    /// The player has been deleted.
    DeleteIdentity {
        server_id: String,
        player: PlayerId,
    },
    /// One name's key joins or leaves the stored list.
    SaveMute {
        key: String,
        muted: bool,
    },
    /// Gives the terminal back to the shell for now, if there is one.
    Suspend,
    Quit(Result<(), String>),
}

/// The effects of the event that is being handled.
#[derive(Default)]
pub(crate) struct Outbox(Vec<Effect>);

impl Outbox {
    pub(crate) fn push(&mut self, effect: Effect) {
        self.0.push(effect);
    }

    pub(crate) fn take(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.0)
    }
}
