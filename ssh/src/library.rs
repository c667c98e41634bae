//! The replays that are open on any screen: one copy of each, within a budget.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv4Addr};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt, stream};
use tiltyard_screens::Playback;
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

/// An answer from the archive.
pub type Body = BoxStream<'static, Result<Bytes, String>>;

/// So many addresses can use up the budget together.
const SHARES: usize = 4;

#[derive(Clone)]
pub struct Library {
    /// In bytes of memory.
    budget: usize,
    /// Whose share the replays that are opened through this count against.
    address: IpAddr,
    /// By a hash of how each begins. That has its id and its players' names, so a copy from before a
    /// name was deleted is shown to nobody new.
    open: Arc<parking_lot::Mutex<HashMap<u64, OpenReplay>>>,
    hasher: RandomState,
    /// One is read at a time, so that the budget holds.
    reading: Arc<Mutex<()>>,
}

struct OpenReplay {
    playback: Weak<Playback>,
    opened_by: IpAddr,
}

impl Default for Library {
    fn default() -> Self {
        Self {
            budget: Playback::LARGEST as usize,
            address: Ipv4Addr::UNSPECIFIED.into(),
            open: Arc::default(),
            hasher: RandomState::new(),
            reading: Arc::default(),
        }
    }
}

impl Library {
    pub fn for_address(&self, address: IpAddr) -> Self {
        Self { address, ..self.clone() }
    }

    /// The caller has had to be given `frames`, so a copy that is open shows nobody more than the
    /// archive would. `charge` is told what parsing it took.
    pub(crate) async fn open(
        &self,
        mut frames: Body,
        charge: impl FnOnce(Duration) + Send + 'static,
    ) -> Result<Arc<Playback>, String> {
        let start = frames.try_next().await?.unwrap_or_default();
        let key = self.hasher.hash_one(&start);
        if let Some(playback) = self.find(key) {
            return Ok(playback);
        }
        let frames = stream::iter([Ok(start)]).chain(frames).boxed();
        // A task of its own, so that a visitor who is being slowed does not hold the turn.
        let reading = AbortOnDropHandle::new(tokio::spawn(self.clone().load(key, frames, charge)));
        reading.await.map_err(|error| error.to_string())?
    }

    fn find(&self, key: u64) -> Option<Arc<Playback>> {
        self.open.lock().get(&key)?.playback.upgrade()
    }

    /// How many more bytes this address may open, and what to say of a replay that takes more.
    fn room(&self) -> (usize, &'static str) {
        let (mut in_all, mut own) = (self.budget, self.budget / SHARES);
        self.open.lock().retain(|_, open| {
            let size = open.playback.upgrade().map_or(0, |playback| playback.size());
            in_all = in_all.saturating_sub(size);
            own = own.saturating_sub(if open.opened_by == self.address { size } else { 0 });
            size > 0
        });
        if in_all < own {
            (in_all, "Too many replays are open on this server just now. Try again in a minute.")
        } else if own < self.budget / SHARES {
            (own, "Too many replays are open from your address. Close one, and try again.")
        } else {
            (own, "That replay is too large to play here. The terminal client can play it.")
        }
    }

    async fn load(
        self,
        key: u64,
        frames: Body,
        charge: impl FnOnce(Duration) + Send + 'static,
    ) -> Result<Arc<Playback>, String> {
        let turn = self.reading.clone().lock_owned().await;
        if let Some(playback) = self.find(key) {
            return Ok(playback);
        }
        let (room, full) = self.room();
        let file = read(frames, room, full).await?;
        // It runs on if the visitor has left, and so keeps the turn.
        let parsing = tokio::task::spawn_blocking(move || {
            let (_turn, start) = (turn, Instant::now());
            let playback = Playback::of_answer(file).map(Arc::new);
            charge(start.elapsed());
            let playback = playback?;
            if playback.size() > room {
                return Err(full.to_owned());
            }
            let open = OpenReplay { playback: Arc::downgrade(&playback), opened_by: self.address };
            self.open.lock().insert(key, open);
            Ok(playback)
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
    use serde_json::json;
    use tiltyard_protocol::server::{Ended, ServerMessage, Snapshot};

    use super::*;

    /// Replays of one size, each of which takes a whole share.
    async fn open(library: &Library, from: u8, replay: u32) -> Result<Arc<Playback>, String> {
        let snapshot = Snapshot { protocol: replay, ..Snapshot::default() };
        let lines = [ServerMessage::Snapshot(snapshot), ServerMessage::Ended(Ended::default())];
        let file = lines.map(|line| json!(line).to_string()).join("\n");
        let budget = SHARES * (Playback::parse(file.clone())?.size() + 1);
        let library = Library { budget, ..library.for_address([127, 0, 0, from].into()) };
        library.open(stream::iter([Ok(file.into())]).boxed(), drop).await
    }

    #[tokio::test]
    async fn a_replay_is_held_once_and_gives_its_room_back_when_the_last_viewer_leaves() {
        let library = Library::default();
        let mut viewers = Vec::new();
        for (from, replay) in [(1, 1), (5, 1), (2, 2), (3, 3), (4, 4)] {
            viewers.push(open(&library, from, replay).await.unwrap());
        }
        assert!(Arc::ptr_eq(&viewers[0], &viewers[1]));
        assert!(open(&library, 5, 5).await.err().unwrap().contains("open on this server"));
        viewers.pop();
        assert!(open(&library, 5, 5).await.is_ok());
    }

    #[tokio::test]
    async fn one_address_leaves_room_for_the_others() {
        let library = Library::default();
        let _held = open(&library, 1, 1).await.unwrap();
        assert!(open(&library, 1, 2).await.err().unwrap().contains("from your address"));
        assert!(open(&library, 2, 2).await.is_ok());
    }
}
