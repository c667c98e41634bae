//! What the program that runs the screens tells them of.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_protocol::{Address, MatchId};

use crate::play::Playback;
use crate::session::Identity;
use crate::ui::keys::Key;
use crate::ui::look::Target;

pub enum Event {
    Press(Key),
    /// A key that types another character, under Shift or in another script. It does the job of
    /// `typed` where that has one.
    PressTyping {
        key: char,
        typed: char,
    },
    Release(Key),
    Paste(String),
    Click(Target),
    /// A terminal's click, which its `Display` turns into a `Click`.
    ClickAt(u16, u16),
    FileOpened {
        path: String,
        text: String,
    },
    FileSaved {
        path: String,
    },
    /// A sentence that says which file could not be read or written, and why.
    FileFailed(String),
    /// Ctrl-C.
    Interrupt,
    /// Ctrl-Z.
    Suspend,
    FocusLost,
    /// Time has passed.
    Wake,
    Connected {
        server_id: String,
        identities: Vec<Identity>,
    },
    Disconnected(String),
    Message(Box<ServerMessage>),
    /// How long a ping between the player's machine and the server took.
    Pong(Duration),
    Fetched {
        path: String,
        result: Result<Bytes, String>,
    },
    FetchedReplay {
        id: MatchId,
        result: Result<Arc<Playback>, String>,
    },
    /// Where other machines now reach the server inside this client.
    OpenedToNetwork(Result<Address, String>),
}

impl Event {
    pub(super) fn is_by_player(&self) -> bool {
        matches!(
            self,
            Self::Press(_)
                | Self::PressTyping { .. }
                | Self::Paste(_)
                | Self::Click(_)
                | Self::Interrupt
        )
    }

    /// Whether it comes many times a second, and often changes nothing that shows.
    pub(super) fn is_frequent(&self, keys_steer: bool) -> bool {
        match self {
            Self::Wake | Self::Pong(_) | Self::Release(_) | Self::FocusLost => true,
            Self::Press(_) | Self::PressTyping { .. } => keys_steer,
            Self::Message(message) => match &**message {
                ServerMessage::Error(error) => error.seq.is_some(),
                other => matches!(other, ServerMessage::Frame(_) | ServerMessage::Ack(_)),
            },
            _ => false,
        }
    }
}
