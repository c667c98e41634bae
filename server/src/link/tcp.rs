//! A connection's socket, which either wakes its own task or lies in a berth and wakes nobody.

use std::io::{self, IoSlice, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use mio::{Interest, Registry, Token};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::task::coop;

/// A place among the sockets that a lane looks at once a tick.
#[derive(Clone)]
pub(crate) struct Berth {
    pub(crate) registry: Arc<Registry>,
    pub(crate) token: Token,
}

#[derive(Default)]
pub(super) enum Tcp {
    Waking(tokio::net::TcpStream),
    Berthed(mio::net::TcpStream, Arc<Registry>),
    #[default]
    Closed,
}

impl Tcp {
    pub(super) fn berthed(&mut self) -> Option<&mut mio::net::TcpStream> {
        if let Self::Berthed(stream, _) = self { Some(stream) } else { None }
    }

    /// Bytes that are waiting already are reported to the berth too. A failure closes the socket.
    pub(super) fn berth(&mut self, Berth { registry, token }: &Berth) -> io::Result<()> {
        *self = match std::mem::take(self) {
            Self::Waking(stream) => {
                let mut stream = mio::net::TcpStream::from_std(stream.into_std()?);
                registry.register(&mut stream, *token, Interest::READABLE)?;
                Self::Berthed(stream, registry.clone())
            }
            other => other,
        };
        Ok(())
    }

    pub(super) fn unberth(&mut self) -> io::Result<()> {
        *self = match std::mem::take(self) {
            Self::Berthed(mut stream, registry) => {
                registry.deregister(&mut stream)?;
                Self::Waking(tokio::net::TcpStream::from_std(stream.into())?)
            }
            other => other,
        };
        Ok(())
    }

    fn waking(&mut self) -> io::Result<Pin<&mut tokio::net::TcpStream>> {
        self.unberth()?;
        match self {
            Self::Waking(stream) => Ok(Pin::new(stream)),
            _ => Err(io::ErrorKind::NotConnected.into()),
        }
    }

    pub(super) fn reader<'a, 'c>(&'a mut self, context: &'a mut Context<'c>) -> Reader<'a, 'c> {
        Reader { tcp: self, context, yielded: false }
    }

    /// Writes what the socket takes now, and says how much that was.
    pub(super) fn try_write(&mut self, bytes: &[u8]) -> usize {
        match self {
            Self::Waking(stream) => stream.try_write(bytes).unwrap_or(0),
            Self::Berthed(stream, _) => stream.write(bytes).unwrap_or(0),
            Self::Closed => 0,
        }
    }

    /// A socket leaves its berth if it must be waited for.
    pub(super) fn poll_write(
        &mut self,
        context: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        if let Some(Ok(written)) = self.berthed().map(|stream| stream.write_vectored(parts)) {
            return Poll::Ready(Ok(written));
        }
        match parts {
            [only] => self.waking()?.poll_write(context, only),
            _ => self.waking()?.poll_write_vectored(context, parts),
        }
    }

    pub(super) fn into_stream(mut self) -> Option<tokio::net::TcpStream> {
        self.unberth().ok()?;
        if let Self::Waking(stream) = self { Some(stream) } else { None }
    }
}

/// Reads as blocking code expects. After `WouldBlock`, news of more goes to the context or the berth.
pub(super) struct Reader<'a, 'c> {
    tcp: &'a mut Tcp,
    context: &'a mut Context<'c>,
    /// It stopped to give other tasks a turn, with a berthed socket not yet drained.
    pub(super) yielded: bool,
}

impl Read for Reader<'_, '_> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if let Some(stream) = self.tcp.berthed() {
            let Poll::Ready(turn) = coop::poll_proceed(self.context) else {
                self.yielded = true;
                return Err(io::ErrorKind::WouldBlock.into());
            };
            turn.made_progress();
            return stream.read(room);
        }
        let mut room = ReadBuf::new(room);
        match self.tcp.waking()?.poll_read(self.context, &mut room)? {
            Poll::Ready(()) => Ok(room.filled().len()),
            Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}
