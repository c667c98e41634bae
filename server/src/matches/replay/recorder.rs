//! A match's frames as they are stored: compressed chunks, each of which can be read alone.

use std::io;

use tiltyard_games::Match;
use tiltyard_protocol::Tick;

/// A chunk is closed once it holds this much text, which bounds the work of a seek.
pub(super) const CHUNK_BYTES: usize = 1 << 20;
/// Compression costs CPU for every match, and pays only for those that are large.
const SMALL_CHUNK_BYTES: usize = 512 << 10;

/// A run of lines: a spectator's snapshot at `tick`, then the messages that followed it.
pub struct Chunk {
    pub tick: Tick,
    /// The lines, as one zstd frame.
    pub packed: Vec<u8>,
}

/// Advances a match and keeps all that a spectator would be sent.
pub struct Recorder {
    chunks: Vec<Chunk>,
    since: Tick,
    lines: Vec<u8>,
}

impl Recorder {
    pub fn new(play: &Match) -> Self {
        let mut recorder = Self { chunks: Vec::new(), since: play.tick(), lines: Vec::new() };
        play.write_snapshot_line(&mut recorder.lines);
        recorder
    }

    /// Plays a tick, and gives its frame, which is empty if nothing happened.
    pub fn advance(&mut self, play: &mut Match) -> io::Result<&[u8]> {
        if self.lines.len() >= CHUNK_BYTES {
            self.close_chunk()?;
            self.since = play.tick();
            play.write_snapshot_line(&mut self.lines);
        }
        let frame = play.write_tick(&mut self.lines);
        Ok(&self.lines[frame])
    }

    pub fn finish(mut self) -> io::Result<Vec<Chunk>> {
        // A panic in the rules may have left half a line.
        let whole = self.lines.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        self.lines.truncate(whole);
        if !self.lines.is_empty() {
            self.close_chunk()?;
        }
        Ok(self.chunks)
    }

    fn close_chunk(&mut self) -> io::Result<()> {
        let small = self.chunks.is_empty() && self.lines.len() < SMALL_CHUNK_BYTES;
        let packed = zstd::bulk::compress(&self.lines, if small { 1 } else { 9 })?;
        self.chunks.push(Chunk { tick: self.since, packed });
        self.lines.clear();
        Ok(())
    }
}
