//! Response bodies that are made a piece at a time, so that any length takes the same memory.

use std::io;
use std::time::Duration;

use axum::body::{Body, Bytes};
use futures_util::stream;
use tokio::sync::mpsc;

use crate::routing::{Costly, Failure};

/// A reader who takes nothing for this long loses the rest, and frees the call's place.
pub(super) const STALL: Duration = Duration::from_secs(30);

/// What a stalled connection can go on holding once its call has lost its place.
const PART_BYTES: usize = 64 << 10;

pub(super) struct Pieces(mpsc::Sender<Option<Bytes>>);

/// Why a body stops early.
pub(super) struct Cut;

impl<E: Into<Failure>> From<E> for Cut {
    fn from(error: E) -> Self {
        tracing::warn!(error = %error.into().0, "a response was cut short");
        Self
    }
}

impl Pieces {
    pub(super) async fn send(&self, piece: Vec<u8>) -> Result<(), Cut> {
        for part in piece.chunks(PART_BYTES).map(Bytes::copy_from_slice) {
            self.0.send_timeout(Some(part), STALL).await.map_err(|_| Cut)?;
        }
        Ok(())
    }
}

/// A body that stops early ends in an error, so that nobody takes a part for the whole.
pub(super) fn body<F>(Costly(permit): Costly, produce: impl FnOnce(Pieces) -> F) -> Body
where
    F: Future<Output = Result<(), Cut>> + Send + 'static,
{
    let (sender, receiver) = mpsc::channel(1);
    let producing = produce(Pieces(sender.clone()));
    tokio::spawn(async move {
        if producing.await.is_ok() {
            let _ = sender.send_timeout(None, STALL).await;
        }
        drop(permit);
    });
    Body::from_stream(futures_util::StreamExt::fuse(stream::try_unfold(
        receiver,
        async |mut receiver| {
            let piece = receiver.recv().await.ok_or(io::ErrorKind::UnexpectedEof)?;
            Ok::<_, io::Error>(piece.map(|piece| (piece, receiver)))
        },
    )))
}
