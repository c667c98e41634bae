//! A connection's socket, which either wakes its own task or is polled by a lane and wakes nobody.

use std::io::{self, IoSlice, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use futures_util::FutureExt;
use mio::{Interest, Registry, Token};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, DuplexStream, ReadBuf};
use tokio::task::coop;

/// A place among the sockets that a lane looks at once a tick.
#[derive(Clone)]
pub(crate) struct Registration {
    pub(crate) registry: Arc<Registry>,
    pub(crate) token: Token,
}

#[derive(Default)]
pub(crate) enum Stream {
    Async(tokio::net::TcpStream),
    Polled(mio::net::TcpStream, Arc<Registry>),
    /// From an SSH visitor's screens, in this process. No lane polls it.
    Pipe(DuplexStream),
    #[default]
    Closed,
}

trait AsyncStream: AsyncRead + AsyncWrite + Unpin {}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncStream for S {}

impl Stream {
    pub(super) fn polled(&mut self) -> Option<&mut mio::net::TcpStream> {
        if let Self::Polled(stream, _) = self { Some(stream) } else { None }
    }

    /// Bytes that are waiting already are reported to the poller too. A failure closes the socket.
    pub(super) fn register(
        &mut self,
        Registration { registry, token }: &Registration,
    ) -> io::Result<()> {
        *self = match std::mem::take(self) {
            Self::Async(stream) => {
                let mut stream = mio::net::TcpStream::from_std(stream.into_std()?);
                registry.register(&mut stream, *token, Interest::READABLE)?;
                Self::Polled(stream, registry.clone())
            }
            other => other,
        };
        Ok(())
    }

    pub(super) fn deregister(&mut self) -> io::Result<()> {
        *self = match std::mem::take(self) {
            Self::Polled(mut stream, registry) => {
                registry.deregister(&mut stream)?;
                Self::Async(tokio::net::TcpStream::from_std(stream.into())?)
            }
            other => other,
        };
        Ok(())
    }

    fn as_async(&mut self) -> io::Result<Pin<&mut dyn AsyncStream>> {
        self.deregister()?;
        match self {
            Self::Async(stream) => Ok(Pin::<&mut dyn AsyncStream>::new(stream)),
            Self::Pipe(pipe) => Ok(Pin::<&mut dyn AsyncStream>::new(pipe)),
            _ => Err(io::ErrorKind::NotConnected.into()),
        }
    }

    pub(super) fn source<'a, 'c>(&'a mut self, context: &'a mut Context<'c>) -> Source<'a, 'c> {
        Source { stream: self, context, yielded: false }
    }

    /// Writes what the socket takes now, and says how much that was.
    pub(super) fn try_write(&mut self, bytes: &[u8]) -> usize {
        match self {
            Self::Async(stream) => stream.try_write(bytes).unwrap_or(0),
            Self::Polled(stream, _) => stream.write(bytes).unwrap_or(0),
            // A lane writes to more of these in a tick than tokio lets a task without yielding.
            Self::Pipe(pipe) => coop::unconstrained(pipe.write(bytes))
                .now_or_never()
                .and_then(Result::ok)
                .unwrap_or(0),
            Self::Closed => 0,
        }
    }

    /// A socket leaves its poller if it must be waited for.
    pub(super) fn poll_write(
        &mut self,
        context: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        if let Some(Ok(written)) = self.polled().map(|stream| stream.write_vectored(parts)) {
            return Poll::Ready(Ok(written));
        }
        match parts {
            [only] => self.as_async()?.poll_write(context, only),
            _ => self.as_async()?.poll_write_vectored(context, parts),
        }
    }

    pub(super) fn into_tcp(mut self) -> Option<tokio::net::TcpStream> {
        self.deregister().ok()?;
        if let Self::Async(stream) = self { Some(stream) } else { None }
    }
}

/// Reads as blocking code expects. After `WouldBlock`, news of more goes to the context or the poller.
pub(super) struct Source<'a, 'c> {
    stream: &'a mut Stream,
    context: &'a mut Context<'c>,
    /// It stopped to give other tasks a turn, with a polled socket not yet drained.
    pub(super) yielded: bool,
}

impl Read for Source<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(stream) = self.stream.polled() {
            let Poll::Ready(turn) = coop::poll_proceed(self.context) else {
                self.yielded = true;
                return Err(io::ErrorKind::WouldBlock.into());
            };
            turn.made_progress();
            return stream.read(buffer);
        }
        let mut buffer = ReadBuf::new(buffer);
        match self.stream.as_async()?.poll_read(self.context, &mut buffer)? {
            Poll::Ready(()) => Ok(buffer.filled().len()),
            Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}
