//! A match's frames as they are stored: compressed chunks, each of which can be read alone.

use std::io;
use std::ops::Range;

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
        write_snapshot(play, &mut recorder.lines);
        recorder
    }

    /// Plays a tick, and gives its frame, which is empty if nothing happened.
    pub fn advance(&mut self, play: &mut Match) -> io::Result<&[u8]> {
        if self.lines.len() >= CHUNK_BYTES {
            self.close_chunk()?;
            self.since = play.tick();
            write_snapshot(play, &mut self.lines);
        }
        let frame = write_tick(play, &mut self.lines);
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

pub(super) fn write_snapshot(play: &Match, lines: &mut Vec<u8>) {
    play.write_snapshot(None, 0, lines);
    lines.push(b'\n');
}

/// Plays a tick, appends the lines that a spectator is sent, and says where its frame is.
pub(super) fn write_tick(play: &mut Match, lines: &mut Vec<u8>) -> Range<usize> {
    let start = lines.len();
    let published = play.advance(lines);
    let end = lines.len();
    if published.frame {
        lines.push(b'\n');
    }
    if published.new_scene {
        write_snapshot(play, lines);
    }
    start..end
}
