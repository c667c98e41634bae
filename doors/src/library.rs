//! The replays that are open on any screen: one copy of each, within a budget.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use bytes::Bytes;
use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use tiltyard_protocol::MatchId;
use tiltyard_screens::Playback;
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

/// An answer from the archive.
pub type Body = BoxStream<'static, Result<Bytes, String>>;

#[derive(Clone)]
pub struct Library {
    /// In bytes of replay files.
    budget: usize,
    open: Arc<parking_lot::Mutex<HashMap<MatchId, Weak<Playback>>>>,
    /// One is read at a time, so that the budget holds.
    reading: Arc<Mutex<()>>,
}

impl Default for Library {
    fn default() -> Self {
        Self { budget: Playback::LARGEST as usize, open: Arc::default(), reading: Arc::default() }
    }
}

impl Library {
    /// The caller has had to be given `frames`, so a copy that is open shows nobody more than the
    /// archive would. `charge` is told what parsing it took.
    pub(crate) async fn open(
        &self,
        id: MatchId,
        frames: Body,
        charge: impl FnOnce(Duration) + Send + 'static,
    ) -> Result<Arc<Playback>, String> {
        if let Some(playback) = self.find(id) {
            return Ok(playback);
        }
        // A task of its own, so that a visitor who is being slowed does not hold the turn.
        let reading = AbortOnDropHandle::new(tokio::spawn(self.clone().load(id, frames, charge)));
        reading.await.map_err(|error| error.to_string())?
    }

    fn find(&self, id: MatchId) -> Option<Arc<Playback>> {
        self.open.lock().get(&id)?.upgrade()
    }

    async fn load(
        self,
        id: MatchId,
        frames: Body,
        charge: impl FnOnce(Duration) + Send + 'static,
    ) -> Result<Arc<Playback>, String> {
        let turn = self.reading.clone().lock_owned().await;
        if let Some(playback) = self.find(id) {
            return Ok(playback);
        }
        self.open.lock().retain(|_, playback| playback.strong_count() > 0);
        let held: usize =
            self.open.lock().values().filter_map(Weak::upgrade).map(|it| it.size()).sum();
        let full = "Too many replays are open on this server just now. Try again in a minute.";
        let file = read(frames, self.budget.saturating_sub(held), full).await?;
        // It runs on if the visitor has left, and so keeps the turn.
        let parsing = tokio::task::spawn_blocking(move || {
            let (_turn, start) = (turn, Instant::now());
            let playback = Playback::of_answer(&file).map(Arc::new);
            charge(start.elapsed());
            playback.inspect(|it| drop(self.open.lock().insert(id, Arc::downgrade(it))))
        });
        parsing.await.map_err(|error| error.to_string())?
    }
}

pub(crate) async fn read(mut body: Body, most: usize, excess: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    while let Some(piece) = body.try_next().await? {
        if bytes.len() + piece.len() > most {
            return Err(excess.to_owned());
        }
        bytes.extend_from_slice(&piece);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use futures_util::{StreamExt, stream};
    use serde_json::json;
    use tiltyard_protocol::server::{Ended, ServerMessage, Snapshot};

    use super::*;

    #[tokio::test]
    async fn a_replay_is_held_once_and_gives_its_room_back_when_the_last_viewer_leaves() {
        let lines =
            [ServerMessage::Snapshot(Snapshot::default()), ServerMessage::Ended(Ended::default())];
        let file = lines.map(|line| json!(line).to_string()).join("\n");
        let library = Library { budget: file.len() + 1, ..Library::default() };
        let open = |id| library.open(id, stream::iter([Ok(file.clone().into())]).boxed(), drop);
        let [first, second] = [(); 2].map(|()| MatchId::generate());
        let viewers = [open(first).await.unwrap(), open(first).await.unwrap()];
        assert!(Arc::ptr_eq(&viewers[0], &viewers[1]));
        assert!(open(second).await.err().unwrap().starts_with("Too many replays are open"));
        drop(viewers);
        assert!(open(second).await.is_ok());
    }
}
