//! A message as it goes on the wire: serialised and framed once, however many are sent it.

use std::io::Cursor;

use bytes::Bytes;
use tiltyard_protocol::server::ServerMessage;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::frame::{Frame, FrameHeader};

/// WebSocket frames. Cloning it copies nothing.
#[derive(Clone)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Encoded(pub(super) Bytes);

/// What a client asked for in its hello.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Wants {
    pub(crate) compact_frames: bool,
    /// Acks, snapshots, and a match's first `match_info` and last message too.
    pub(crate) all_compact: bool,
    pub(crate) acks: bool,
}

impl Encoded {
    pub(crate) fn of(message: &ServerMessage) -> Self {
        Self::data(Data::Text, &serde_json::to_vec(message).unwrap_or_default())
    }

    pub(crate) fn data(kind: Data, message: &[u8]) -> Self {
        let mut framed = Vec::new();
        frame(kind, message, &mut framed);
        Self(framed.into())
    }

    /// For what [`frame`] has written.
    pub(crate) fn framed(bytes: &[u8]) -> Self {
        Self(Bytes::copy_from_slice(bytes))
    }

    /// Whether both are the one message, and not merely alike.
    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(&*self.0, &*other.0)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// What follows the first frame's header.
    pub(crate) fn payload(&self) -> &[u8] {
        let mut cursor = Cursor::new(self.bytes());
        let _ = FrameHeader::parse(&mut cursor);
        &self.0[cursor.position() as usize..]
    }

    pub(super) fn control(frame: Frame) -> Self {
        let mut framed = Vec::new();
        let _ = frame.format(&mut framed);
        Self(framed.into())
    }
}

/// Appends the message as one WebSocket frame.
pub(crate) fn frame(kind: Data, message: &[u8], out: &mut Vec<u8>) {
    let header = FrameHeader { opcode: OpCode::Data(kind), ..FrameHeader::default() };
    out.reserve(header.len(message.len() as u64) + message.len());
    // Writing to memory cannot fail.
    let _ = header.format(message.len() as u64, out);
    out.extend_from_slice(message);
}
