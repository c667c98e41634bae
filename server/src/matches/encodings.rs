//! A match's snapshots, frames and acks, each written once in each encoding that is wanted.

use std::ops::Range;

use tiltyard_games::{Match, WORDS};
use tiltyard_protocol::compact::{Encoder, write_ack};
use tiltyard_protocol::server::{Ack, ServerMessage};
use tiltyard_protocol::{Seat, Tick};

use crate::net::connection::{Data, Encoded, Viewer, Wants, frame};

/// A message as it is sent to those who want all compact.
pub(super) fn compact(json: &[u8]) -> Encoded {
    let mut bytes = Vec::new();
    WORDS.write_whole(json, &mut bytes);
    Encoded::data(Data::Binary, &bytes)
}

/// The frames of one tick of a lane's matches, ready for the wire.
#[derive(Default)]
pub(super) struct Frames {
    /// As JSON, and compact.
    framed: [Vec<u8>; 2],
    /// The frame being written.
    pub(super) json: Vec<u8>,
    message: Vec<u8>,
    /// One player's acks, and then the frames.
    for_player: Vec<u8>,
}

/// One match's part of those.
pub(super) type Part = [Range<usize>; 2];

impl Frames {
    pub(super) fn clear(&mut self) {
        self.framed.iter_mut().for_each(Vec::clear);
    }

    pub(super) fn get(&self, part: &Part, compact: bool) -> &[u8] {
        &self.framed[usize::from(compact)][part[usize::from(compact)].clone()]
    }

    /// So that a tick costs a player one write.
    pub(super) fn with_acks(
        &mut self,
        acks: impl Iterator<Item = Ack>,
        part: &Part,
        wants: Wants,
    ) -> &[u8] {
        let mut bytes = std::mem::take(&mut self.for_player);
        bytes.clear();
        for ack in acks {
            self.message.clear();
            if wants.all_compact {
                write_ack(ack.seq, ack.tick, &mut self.message);
                frame(Data::Binary, &self.message, &mut bytes);
            } else if serde_json::to_writer(&mut self.message, &ServerMessage::Ack(ack)).is_ok() {
                frame(Data::Text, &self.message, &mut bytes);
            }
        }
        bytes.extend_from_slice(self.get(part, wants.compact_frames));
        self.for_player = bytes;
        &self.for_player
    }
}

#[derive(Default)]
pub(super) struct Encodings {
    /// From the first snapshot of this scene that went to a viewer of compact frames.
    encoder: Option<Encoder>,
    /// One tick's, for all who come to watch during it: as JSON, and compact.
    for_spectators: [Option<(Tick, Encoded, usize)>; 2],
    /// The snapshots are for viewers who have the transcript already.
    is_new_scene: bool,
}

impl Encodings {
    /// Each viewer comes with its seat and that seat's last `seq`, if it has one.
    pub(super) fn show_new_scene<'a>(
        &mut self,
        play: &Match,
        viewers: impl Iterator<Item = (&'a Viewer, Option<(Seat, u64)>)>,
    ) {
        let mut scene = Self { is_new_scene: true, ..Self::default() };
        for (viewer, seated) in viewers {
            viewer.send(&scene.snapshot(play, seated, viewer.wants).0);
        }
        *self = Self { encoder: scene.encoder, ..Self::default() };
    }

    /// Takes in `frames.json`. A match's frames follow each other, so its part stays in one piece.
    pub(super) fn add_frame(&mut self, frames: &mut Frames, part: &mut Part) {
        let Frames { framed, json, message, .. } = frames;
        if part[0].start == part[0].end {
            *part = framed.each_ref().map(|bytes| bytes.len()..bytes.len());
        }
        frame(Data::Text, json, &mut framed[0]);
        if let Some(encoder) = &mut self.encoder {
            message.clear();
            encoder.write_frame(&WORDS, json, message);
            frame(Data::Binary, message, &mut framed[1]);
        }
        part.iter_mut().zip(framed).for_each(|(part, bytes)| part.end = bytes.len());
    }

    /// With the size of its JSON. `seated` has the seat's last `seq`.
    pub(super) fn snapshot(
        &mut self,
        play: &Match,
        seated: Option<(Seat, u64)>,
        wants: Wants,
    ) -> (Encoded, usize) {
        let shared = &mut self.for_spectators[usize::from(wants.all_compact)];
        let needs_encoder = wants.compact_frames && self.encoder.is_none();
        if let Some((tick, message, size)) = shared
            && (*tick, seated, needs_encoder) == (play.tick(), None, false)
        {
            return (message.clone(), *size);
        }
        let (mut json, (seat, last_seq)) = (Vec::new(), seated.unzip());
        play.write_snapshot(seat, last_seq.unwrap_or(0), &mut json);
        if needs_encoder {
            self.encoder = Some(Encoder::after(&json));
        }
        let message = match &self.encoder {
            _ if !wants.all_compact => Encoded::data(Data::Text, &json),
            Some(encoder) if self.is_new_scene => {
                let mut bytes = Vec::new();
                encoder.write_whole(&WORDS, &json, &mut bytes);
                Encoded::data(Data::Binary, &bytes)
            }
            _ => compact(&json),
        };
        *shared = seat.is_none().then(|| (play.tick(), message.clone(), json.len()));
        (message, json.len())
    }
}
