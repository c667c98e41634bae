//! Everyone who is sent a match: its players and its spectators.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use tiltyard_games::Match;
use tiltyard_protocol::server::{Ack, Error, Left, MatchInfo, ServerMessage};
use tiltyard_protocol::{Seat, Tick};

use super::encodings::{Encodings, Frames, Part, compact};
use super::handle::{End, Mail, MatchHandle, Request};
use super::poller::PollSlot;
use super::{Closing, Host, Matches};
use crate::net::connection::{Encoded, Viewer};

pub(super) struct Audience {
    pub(super) matches: Arc<Matches>,
    pub(super) host: Arc<dyn Host>,
    pub(super) handle: Arc<MatchHandle>,
    seats: SmallVec<[Option<Viewer>; 2]>,
    pub(super) last_seq: SmallVec<[u64; 2]>,
    spectators: Vec<Viewer>,
    /// The number of spectators that everyone was last told.
    watchers: u32,
    encodings: Encodings,
    /// What this tick has to show.
    part: Part,
    acks: SmallVec<[(Seat, Ack); 2]>,
    /// `None` while no lane plays the match.
    poll_slot: Option<PollSlot>,
}

impl Audience {
    pub(super) fn new(
        matches: Arc<Matches>,
        host: Arc<dyn Host>,
        handle: Arc<MatchHandle>,
    ) -> Self {
        let count = handle.setup.players.len();
        Self {
            matches,
            host,
            handle,
            seats: smallvec![None; count],
            last_seq: smallvec![0; count],
            poll_slot: None,
            spectators: Vec::new(),
            watchers: 0,
            encodings: Encodings::default(),
            part: Part::default(),
            acks: SmallVec::new(),
        }
    }

    pub(super) fn restore_last_seq(&mut self, saved: &[u64]) {
        self.last_seq.iter_mut().zip(saved).for_each(|(seq, saved)| *seq = *saved);
    }

    pub(super) fn set_poll_slot(&mut self, poll_slot: Option<PollSlot>) {
        self.poll_slot = poll_slot;
        Seat::first(self.seats.len()).for_each(|seat| self.register(seat));
    }

    fn register(&self, seat: Seat) {
        if let Some(player) = self.player(seat) {
            player.set_registration(
                self.poll_slot.as_ref().map(|poll_slot| poll_slot.registration(seat)),
            );
        }
    }

    pub(super) fn player(&self, seat: Seat) -> Option<&Viewer> {
        self.seats.get(seat.index())?.as_ref()
    }

    /// Deals with comings, goings and chat. A request is handed back, with its seat and sender.
    pub(super) fn receive(
        &mut self,
        mail: Mail,
        play: Option<&Match>,
    ) -> Option<(Seat, Viewer, Request)> {
        match mail {
            Mail::Seat(seat, Some(viewer)) => self.admit(Some(seat), viewer, play),
            Mail::Seat(seat, None) | Mail::Expel(seat) => drop(self.vacate(seat)),
            Mail::Watch(viewer) => self.admit(None, viewer, play),
            Mail::Chat { message, from_player: true } => self.broadcast(&message),
            // Spectators hear the players, but cannot prompt them.
            Mail::Chat { message, from_player: false } => self.tell_spectators(&message),
            Mail::Request(seat, sender, request) => return Some((seat, sender, request)),
            Mail::CutOff(_) | Mail::Moving | Mail::Order(_) => {}
        }
        None
    }

    /// Takes in a player's connection, or a spectator's, and shows it the match.
    pub(super) fn admit(&mut self, seat: Option<Seat>, viewer: Viewer, play: Option<&Match>) {
        let seat = seat.filter(|seat| play.is_none_or(|play| play.is_playing(*seat)));
        // Someone who asks over and over in one tick has left all but the last of them.
        if let Some(play) = play.filter(|_| viewer.is_present()) {
            let seated = seat.map(|seat| (seat, self.last_seq[seat.index()]));
            let (snapshot, json_bytes) = self.encodings.snapshot(play, seated, viewer.wants);
            viewer.send_snapshot(&snapshot, json_bytes);
            let info = self.info();
            viewer.send(&if viewer.wants.all_compact { compact(info.payload()) } else { info });
        }
        match seat {
            Some(seat) => {
                self.acks.retain(|(to, _)| *to != seat);
                self.seats[seat.index()] = Some(viewer);
                self.register(seat);
            }
            None => {
                // A paused match sends no frames, which would sweep out those who have gone.
                if self.spectators.len() == self.spectators.capacity() {
                    self.spectators.retain(Viewer::is_present);
                }
                viewer.unseat();
                // Grouped by encoding, those on another node share one copy of each frame.
                let place = if viewer.wants.compact_frames { self.spectators.len() } else { 0 };
                self.spectators.insert(place, viewer);
            }
        }
    }

    /// In a tournament: the tick by which each seat must have made a move.
    pub(super) fn act_by(&self) -> Option<Tick> {
        let ticks = self.matches.show_up.div_duration_f32(Tick::LENGTH);
        self.handle.setup.tournament.map(|_| Tick(ticks as u32))
    }

    fn info(&self) -> Encoded {
        let info = self.handle.setup.info(self.handle.mode);
        Encoded::of(&ServerMessage::MatchInfo(MatchInfo {
            watchers: self.watchers,
            act_by: self.act_by(),
            ..info
        }))
    }

    pub(super) fn count_watchers(&mut self) {
        self.spectators.retain(Viewer::is_present);
        let watchers = self.spectators.len() as u32;
        if std::mem::replace(&mut self.watchers, watchers) != watchers {
            self.broadcast(&self.info());
        }
    }

    fn vacate(&mut self, seat: Seat) -> Option<Viewer> {
        self.seats[seat.index()].take()
    }

    /// Lets a seat's player do other things, and gives their connection, which is to be told so.
    pub(super) fn release(&mut self, seat: Seat) -> Option<Viewer> {
        let setup = &self.handle.setup;
        self.host.release(setup.id, setup.players[seat.index()].id);
        self.vacate(seat)
    }

    pub(super) fn broadcast(&mut self, message: &Encoded) {
        for player in self.seats.iter().flatten() {
            player.send(message);
        }
        self.tell_spectators(message);
    }

    fn tell_spectators(&mut self, message: &Encoded) {
        self.spectators.retain(|spectator| spectator.send(message));
    }

    /// It goes out with the tick's frame.
    pub(super) fn acknowledge(&mut self, seat: Seat, ack: Ack) {
        if self.player(seat).is_some_and(|player| player.wants.acks) {
            self.acks.push((seat, ack));
        }
    }

    /// Takes in `frames.json`.
    pub(super) fn add_frame(&mut self, frames: &mut Frames) {
        self.encodings.add_frame(frames, &mut self.part);
    }

    pub(super) fn show_tick(&mut self, frames: &mut Frames) {
        let has_frames = !self.part[0].is_empty();
        if !has_frames && self.acks.is_empty() {
            return;
        }
        let (part, acks) = (std::mem::take(&mut self.part), std::mem::take(&mut self.acks));
        for (seat, player) in Seat::first(self.seats.len()).zip(&self.seats) {
            let Some(player) = player else { continue };
            let own = acks.iter().filter(|(to, _)| *to == seat).map(|(_, ack)| *ack);
            let bytes = frames.with_acks(own, &part, player.wants);
            if !bytes.is_empty() {
                player.send_now(bytes);
            }
        }
        if has_frames && !self.spectators.is_empty() {
            let shared =
                [false, true].map(|is_compact| Encoded::framed(frames.get(&part, is_compact)));
            self.spectators.retain(|it| it.send(&shared[usize::from(it.wants.compact_frames)]));
        }
    }

    pub(super) fn show_new_scene(&mut self, play: &Match) {
        let seated = Seat::first(self.seats.len()).zip(self.last_seq.iter().copied());
        let players =
            self.seats.iter().zip(seated).filter_map(|(it, at)| Some((it.as_ref()?, Some(at))));
        let spectators = self.spectators.iter().map(|spectator| (spectator, None));
        self.encodings.show_new_scene(play, players.chain(spectators));
    }

    pub(super) fn refuse(&self, viewer: &Viewer, error: Error) {
        self.matches.metrics.refused(error.code);
        viewer.send(&Encoded::of(&ServerMessage::Error(error)));
    }

    /// Takes the match out of the hall with a last message, unless there is mail to deal with first.
    pub(super) fn close(
        &self,
        message: &ServerMessage,
        end: Option<End>,
        stored_bytes: usize,
    ) -> bool {
        let viewers = self.seats.iter().flatten().chain(&self.spectators).cloned().collect();
        let closing = Closing { viewers, last_message: Encoded::of(message), end, stored_bytes };
        self.host.remove(&self.handle, &closing)
    }

    /// For a match that turned out to have ended already.
    pub(super) fn turn_away(&mut self, error: &Error) {
        while !self.close(&ServerMessage::Left(Left::default()), None, 0) {
            for mail in self.handle.collect() {
                mail.newcomer().into_iter().for_each(|viewer| self.refuse(viewer, error.clone()));
                self.receive(mail, None);
            }
        }
    }
}
