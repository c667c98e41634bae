//! A match's frames as they are stored: compressed reels, each of which can be read alone.

use std::io;

use tiltyard_protocol::Tick;

use crate::play::Match;

/// A reel is closed once it holds this much text, which bounds the work of a seek.
const REEL_BYTES: usize = 1 << 20;
/// Compression costs CPU for every match, and pays only for those that are large.
const SMALL_REEL_BYTES: usize = 512 << 10;

/// A run of lines: a spectator's snapshot at `tick`, then the messages that followed it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reel {
    pub tick: Tick,
    /// The lines, as one zstd frame.
    pub packed: Vec<u8>,
}

/// Advances a match and keeps all that a spectator would be sent.
pub struct Recorder {
    reels: Vec<Reel>,
    since: Tick,
    lines: Vec<u8>,
}

impl Recorder {
    pub fn new(play: &Match) -> Self {
        let mut recorder = Self { reels: Vec::new(), since: play.tick(), lines: Vec::new() };
        recorder.add_snapshot(play);
        recorder
    }

    /// Plays a tick, and gives its frame, which is empty if nothing happened.
    pub fn advance(&mut self, play: &mut Match) -> io::Result<&[u8]> {
        if self.lines.len() >= REEL_BYTES {
            self.close_reel()?;
            self.since = play.tick();
            self.add_snapshot(play);
        }
        let start = self.lines.len();
        let published = play.advance(&mut self.lines);
        let end = self.lines.len();
        if published.frame {
            self.lines.push(b'\n');
        }
        if published.new_scene {
            self.add_snapshot(play);
        }
        Ok(&self.lines[start..end])
    }

    pub fn finish(mut self) -> io::Result<Vec<Reel>> {
        // A panic in the rules may have left half a line.
        let whole = self.lines.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        self.lines.truncate(whole);
        if !self.lines.is_empty() {
            self.close_reel()?;
        }
        Ok(self.reels)
    }

    fn add_snapshot(&mut self, play: &Match) {
        play.write_snapshot(None, 0, &mut self.lines);
        self.lines.push(b'\n');
    }

    fn close_reel(&mut self) -> io::Result<()> {
        let small = self.reels.is_empty() && self.lines.len() < SMALL_REEL_BYTES;
        let packed = zstd::bulk::compress(&self.lines, if small { 1 } else { 9 })?;
        self.reels.push(Reel { tick: self.since, packed });
        self.lines.clear();
        Ok(())
    }
}
