//! A message as it goes on the wire: serialised and framed once, however many are sent it.

use bytes::Bytes;
use tiltyard_protocol::server::ServerMessage;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::frame::{Frame, FrameHeader};

/// WebSocket frames. Cloning it copies nothing.
#[derive(Clone)]
pub(crate) struct Encoded(pub(super) Bytes);

impl Encoded {
    pub(crate) fn of(message: &ServerMessage) -> Self {
        Self::text(&serde_json::to_vec(message).unwrap_or_default())
    }

    /// For JSON that a match has written.
    pub(crate) fn text(json: &[u8]) -> Self {
        let mut framed = Vec::new();
        frame_text(json, &mut framed);
        Self(framed.into())
    }

    /// For what [`frame_text`] has written.
    pub(crate) fn framed(bytes: &[u8]) -> Self {
        Self(Bytes::copy_from_slice(bytes))
    }

    pub(super) fn control(frame: Frame) -> Self {
        let mut framed = Vec::new();
        let _ = frame.format(&mut framed);
        Self(framed.into())
    }
}

/// Appends `json` as one text frame.
pub(crate) fn frame_text(json: &[u8], out: &mut Vec<u8>) {
    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    out.reserve(header.len(json.len() as u64) + json.len());
    // Writing to memory cannot fail.
    let _ = header.format(json.len() as u64, out);
    out.extend_from_slice(json);
}
