//! Why a connection ends.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::{Error, ServerMessage};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;

use super::{CloseCode, Encoded};

/// The connection is over: the peer has gone, or the server has a reason to close it.
pub(crate) struct Closed(pub(crate) Option<CloseReason>);

impl From<std::io::Error> for Closed {
    fn from(_: std::io::Error) -> Self {
        Self(None)
    }
}

#[derive(Clone)]
pub(crate) struct CloseReason {
    pub(crate) close_code: CloseCode,
    pub(crate) error: Error,
}

impl CloseReason {
    pub(crate) fn new(close_code: CloseCode, code: ErrorCode, message: impl Into<String>) -> Self {
        Self { close_code, error: Error::new(code, message) }
    }

    pub(crate) fn shutting_down() -> Self {
        let message = "The server is stopping. Matches are saved.";
        Self::new(CloseCode::Away, ErrorCode::ShuttingDown, message)
    }

    pub(crate) fn too_slow(message: &str) -> Self {
        Self::new(CloseCode::Again, ErrorCode::TooSlow, message)
    }

    /// The error, then a close frame.
    pub(super) fn encode(self) -> [Encoded; 2] {
        let close =
            CloseFrame { code: self.close_code, reason: self.error.code.to_string().into() };
        [
            Encoded::of(&ServerMessage::Error(self.error)),
            Encoded::control(Frame::close(Some(close))),
        ]
    }
}
