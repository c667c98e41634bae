//! Everyone who is sent a match: its players and its spectators.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use tiltyard_games::{Match, Mode};
use tiltyard_protocol::server::{Error, Left, ServerMessage};
use tiltyard_protocol::{Object, Seat, Tick};

use super::handle::{Mail, MatchHandle, Request};
use super::poller::PollSlot;
use super::{Closing, Host, Matches};
use crate::connection::{Encoded, Viewer};

pub(super) struct Audience {
    pub(super) matches: Arc<Matches>,
    pub(super) host: Arc<dyn Host>,
    pub(super) handle: Arc<MatchHandle>,
    seats: SmallVec<[Option<Viewer>; 2]>,
    pub(super) last_seq: SmallVec<[u64; 2]>,
    spectators: Vec<Viewer>,
    /// The snapshot of one tick, for all who come to watch during it.
    for_spectators: Option<(Tick, Encoded)>,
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
            for_spectators: None,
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
            Mail::Seat(seat, None) => drop(self.vacate(seat)),
            Mail::Watch(viewer) => self.admit(None, viewer, play),
            Mail::Chat { message, from_player: true } => self.broadcast(&message),
            // Spectators hear the players, but cannot prompt them.
            Mail::Chat { message, from_player: false } => self.tell_spectators(&message),
            Mail::Request(seat, sender, request) => return Some((seat, sender, request)),
        }
        None
    }

    /// Takes in a player's connection, or a spectator's, and shows it the match.
    pub(super) fn admit(&mut self, seat: Option<Seat>, viewer: Viewer, play: Option<&Match>) {
        let seat = seat.filter(|seat| play.is_none_or(|play| play.is_playing(*seat)));
        // Someone who asks over and over in one tick has left all but the last of them.
        if let Some(play) = play.filter(|_| viewer.is_present()) {
            match (seat, &self.for_spectators) {
                (None, Some((tick, shared))) if *tick == play.tick() => {
                    viewer.send_snapshot(shared)
                }
                _ => {
                    let snapshot = self.snapshot(play, seat);
                    viewer.send_snapshot(&snapshot);
                    self.for_spectators = seat.is_none().then(|| (play.tick(), snapshot));
                }
            }
        }
        match seat {
            Some(seat) => {
                self.seats[seat.index()] = Some(viewer);
                self.register(seat);
            }
            None => {
                // Frames sweep out those who have gone, but a paused match sends none.
                if self.spectators.len() == self.spectators.capacity() {
                    self.spectators.retain(Viewer::is_present);
                }
                viewer.unseat();
                self.spectators.push(viewer);
            }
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

    pub(super) fn show_frame(&mut self, framed: &[u8]) {
        self.seats.iter().flatten().for_each(|player| player.send_now(framed));
        if !self.spectators.is_empty() {
            self.tell_spectators(&Encoded::framed(framed));
        }
    }

    pub(super) fn show_new_scene(&mut self, play: &Match) {
        for (seat, player) in Seat::first(self.seats.len()).zip(&self.seats) {
            if let Some(player) = player {
                player.send(&self.snapshot(play, Some(seat)));
            }
        }
        if !self.spectators.is_empty() {
            self.tell_spectators(&self.snapshot(play, None));
        }
    }

    fn snapshot(&self, play: &Match, seat: Option<Seat>) -> Encoded {
        let mut json = Vec::new();
        play.write_snapshot(seat, seat.map_or(0, |seat| self.last_seq[seat.index()]), &mut json);
        Encoded::text(&json)
    }

    pub(super) fn refuse(&self, viewer: &Viewer, error: Error) {
        self.matches.metrics.refused(error.code);
        viewer.send(&Encoded::of(&ServerMessage::Error(error)));
    }

    /// Takes the match out of the hall with a last message, unless there is mail to deal with first.
    pub(super) fn close(&self, message: &ServerMessage, rematch: Option<(Mode, Object)>) -> bool {
        let viewers = self.seats.iter().flatten().chain(&self.spectators).cloned().collect();
        let closing = Closing { viewers, last_message: Encoded::of(message), rematch };
        self.host.remove(&self.handle, &closing)
    }

    /// For a match that turned out to have ended already.
    pub(super) fn turn_away(&mut self, error: &Error) {
        while !self.close(&ServerMessage::Left(Left::default()), None) {
            for mail in self.handle.collect() {
                mail.newcomer().into_iter().for_each(|viewer| self.refuse(viewer, error.clone()));
                self.receive(mail, None);
            }
        }
    }
}
