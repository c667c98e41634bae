//! Everyone who is sent a match: its players and its spectators.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use tiltyard_games::Match;
use tiltyard_protocol::Seat;
use tiltyard_protocol::server::{Error, Left, ServerMessage};

use super::handle::{Mail, MatchHandle, Order};
use super::harbour::Mooring;
use crate::link::{Line, Viewer};
use crate::server::Services;

pub(super) struct Audience {
    pub(super) services: Arc<Services>,
    pub(super) handle: Arc<MatchHandle>,
    seats: SmallVec<[Option<Viewer>; 2]>,
    pub(super) last_seq: SmallVec<[u64; 2]>,
    spectators: Vec<Viewer>,
    /// `None` while no lane plays the match.
    mooring: Option<Mooring>,
}

impl Audience {
    pub(super) fn new(services: Arc<Services>, handle: Arc<MatchHandle>) -> Self {
        let count = handle.charter.players.len();
        Self {
            services,
            handle,
            seats: smallvec![None; count],
            last_seq: smallvec![0; count],
            mooring: None,
            spectators: Vec::new(),
        }
    }

    pub(super) fn restore_last_seq(&mut self, saved: &[u64]) {
        self.last_seq.iter_mut().zip(saved).for_each(|(seq, saved)| *seq = *saved);
    }

    pub(super) fn moor(&mut self, mooring: Option<Mooring>) {
        self.mooring = mooring;
        Seat::first(self.seats.len()).for_each(|seat| self.berth(seat));
    }

    fn berth(&self, seat: Seat) {
        if let Some(player) = self.player(seat) {
            player.set_berth(self.mooring.as_ref().map(|mooring| mooring.berth(seat)));
        }
    }

    pub(super) fn player(&self, seat: Seat) -> Option<&Viewer> {
        self.seats.get(seat.index())?.as_ref()
    }

    /// Deals with comings, goings and chat. An order is handed back, with its seat and sender.
    pub(super) fn receive(
        &mut self,
        letter: Mail,
        play: Option<&Match>,
    ) -> Option<(Seat, Viewer, Order)> {
        match letter {
            Mail::Seat(seat, Some(viewer)) => self.admit(Some(seat), viewer, play),
            Mail::Seat(seat, None) => drop(self.vacate(seat)),
            Mail::Watch(viewer) => self.admit(None, viewer, play),
            Mail::Chat { line, from_player: true } => self.broadcast(&line),
            // Spectators hear the players, but cannot prompt them.
            Mail::Chat { line, from_player: false } => self.tell_spectators(&line),
            Mail::Order(seat, sender, order) => return Some((seat, sender, order)),
        }
        None
    }

    /// Takes in a player's connection, or a spectator's, and shows it the match.
    pub(super) fn admit(&mut self, seat: Option<Seat>, viewer: Viewer, play: Option<&Match>) {
        let seat = seat.filter(|seat| play.is_none_or(|play| play.is_playing(*seat)));
        if let Some(play) = play {
            viewer.send(&self.snapshot(play, seat));
        }
        match seat {
            Some(seat) => {
                self.seats[seat.index()] = Some(viewer);
                self.berth(seat);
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

    /// Lets a seat's player do other things, and tells them so in the same breath.
    pub(super) fn release(&mut self, seat: Seat, announce: impl FnOnce(&mut Self, Viewer)) {
        let (services, charter) = (self.services.clone(), &self.handle.charter);
        services.hall.release(charter.id, charter.players[seat.index()].id, || {
            if let Some(viewer) = self.vacate(seat) {
                announce(self, viewer);
            }
        });
    }

    pub(super) fn broadcast(&mut self, line: &Line) {
        for player in self.seats.iter().flatten() {
            player.send(line);
        }
        self.tell_spectators(line);
    }

    fn tell_spectators(&mut self, line: &Line) {
        self.spectators.retain(|spectator| spectator.send(line));
    }

    pub(super) fn prefetch(&self) {
        self.seats.iter().flatten().for_each(Viewer::prefetch);
    }

    pub(super) fn show_frame(&mut self, framed: &[u8]) {
        self.seats.iter().flatten().for_each(|player| player.send_now(framed));
        if !self.spectators.is_empty() {
            self.tell_spectators(&Line::framed(framed));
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

    fn snapshot(&self, play: &Match, seat: Option<Seat>) -> Line {
        let mut json = Vec::new();
        play.write_snapshot(seat, seat.map_or(0, |seat| self.last_seq[seat.index()]), &mut json);
        Line::text(&json)
    }

    pub(super) fn refuse(&self, viewer: &Viewer, error: Error) {
        self.services.metrics.refused(error.code);
        viewer.send(&Line::of(&ServerMessage::Error(error)));
    }

    /// Sends everyone a last message, and returns them to the hall.
    pub(super) fn dismiss(&mut self, message: &ServerMessage) {
        let last = Line::of(message);
        let players = self.seats.iter_mut().filter_map(Option::take);
        players.chain(self.spectators.drain(..)).for_each(|viewer| viewer.dismiss(&last));
    }

    /// For a match that turned out to have ended already.
    pub(super) fn turn_away(&mut self, error: Error) {
        let (services, handle) = (self.services.clone(), self.handle.clone());
        services.hall.remove_match(&handle.charter, None, || {
            for mail in handle.close() {
                if let Some(viewer) = mail.newcomer() {
                    self.refuse(viewer, error.clone());
                    viewer.dismiss(&Line::of(&ServerMessage::Left(Left::default())));
                }
            }
            true
        });
    }
}
