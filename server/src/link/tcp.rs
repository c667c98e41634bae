//! A connection's socket, which either wakes its own task or lies in a berth and wakes nobody.

use std::io::{self, IoSlice, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use mio::{Interest, Registry, Token};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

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

    /// Reads as blocking code expects. After `WouldBlock`, the context is woken when more comes.
    pub(super) fn reader<'a>(&'a mut self, context: &'a mut Context) -> impl Read {
        struct Reader<'a, 'c>(&'a mut Tcp, &'a mut Context<'c>);
        impl Read for Reader<'_, '_> {
            fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
                let mut room = ReadBuf::new(room);
                match self.0.waking()?.poll_read(self.1, &mut room)? {
                    Poll::Ready(()) => Ok(room.filled().len()),
                    Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
                }
            }
        }
        Reader(self, context)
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
