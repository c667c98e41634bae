//! WebSocket frames into messages. Tungstenite does it, but for one shortcut.

use std::io::{self, Cursor, Read, Write};

use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tokio_tungstenite::tungstenite::{Message, Result};

use super::Line;
use super::outlet::Outlet;

/// It is zeroed before every read, and most messages are under 100 bytes.
const READ_BUFFER: usize = 512;

pub(super) struct Decoder {
    context: Box<WebSocketContext>,
    /// Bytes read, less the fewest that could have carried the messages given. At 0 the context
    /// holds nothing, not even part of a message.
    surplus: u64,
    pub(super) most_bytes: usize,
}

/// Tungstenite's view of a connection. All that it writes is answers to pings and to a close.
struct Duplex<'a, R> {
    source: R,
    read: &'a mut u64,
    outlet: &'a mut Outlet,
}

impl<R: Read> Read for Duplex<'_, R> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        self.source.read(room).inspect(|count| *self.read += *count as u64)
    }
}

impl<R> Write for Duplex<'_, R> {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        self.outlet.queue(Line::framed(frames));
        Ok(frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The header of a whole text message from a client.
fn plain_header(mask: [u8; 4]) -> FrameHeader {
    FrameHeader { opcode: OpCode::Data(Data::Text), mask: Some(mask), ..FrameHeader::default() }
}

impl Decoder {
    pub(super) fn new(most_bytes: usize) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_message_size(Some(most_bytes))
            .max_frame_size(Some(most_bytes));
        Self {
            context: WebSocketContext::new(Role::Server, Some(config)).into(),
            surplus: 0,
            most_bytes,
        }
    }

    pub(super) fn read(&mut self, source: impl Read, outlet: &mut Outlet) -> Result<Message> {
        let stream = &mut Duplex { source, read: &mut self.surplus, outlet };
        let message = self.context.read(stream)?;
        if message.is_close() || message.is_ping() {
            let _ = self.context.flush(stream);
        }
        let length = message.len() as u64;
        self.surplus =
            self.surplus.saturating_sub(plain_header([0; 4]).len(length) as u64 + length);
        Ok(message)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.surplus == 0
    }

    /// If `bytes` begin with a whole text message, takes it off them and unmasks it in place. That
    /// spares fetching the connection's own buffers for each command.
    pub(super) fn shortcut<'a>(&self, bytes: &mut &'a mut [u8]) -> Option<&'a [u8]> {
        let mut cursor = Cursor::new(&**bytes);
        let (header, length) = FrameHeader::parse(&mut cursor).ok()??;
        let (mask, start) = (header.mask?, cursor.position() as usize);
        let fits = length <= self.most_bytes.min(bytes.len() - start) as u64;
        if !self.is_empty() || header != plain_header(mask) || !fits {
            return None;
        }
        let text = &mut bytes.split_off_mut(..start + length as usize)?[start..];
        text.iter_mut().enumerate().for_each(|(index, byte)| *byte ^= mask[index % 4]);
        Some(text)
    }
}
