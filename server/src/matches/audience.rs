//! Everyone who is sent a match: its players and its spectators.

use std::sync::Arc;

use tiltyard_games::Match;
use tiltyard_protocol::Seat;
use tiltyard_protocol::server::{Error, Left, ServerMessage};

use super::handle::{Mail, MatchHandle};
use crate::link::{Line, Viewer, line};
use crate::server::Services;

pub(super) struct Audience {
    pub(super) services: Arc<Services>,
    pub(super) handle: Arc<MatchHandle>,
    seats: Vec<Option<Viewer>>,
    pub(super) last_seq: Vec<u64>,
    spectators: Vec<Viewer>,
}

/// JSON that a match has written, as a message to send.
pub(super) fn text_line(json: Vec<u8>) -> Line {
    Line::try_from(json).unwrap_or_default()
}

impl Audience {
    pub(super) fn new(services: Arc<Services>, handle: Arc<MatchHandle>) -> Self {
        let count = handle.charter.players.len();
        Self {
            services,
            handle,
            seats: vec![None; count],
            last_seq: vec![0; count],
            spectators: Vec::new(),
        }
    }

    pub(super) fn restore_last_seq(&mut self, saved: &[u64]) {
        self.last_seq.iter_mut().zip(saved).for_each(|(seq, saved)| *seq = *saved);
    }

    /// Takes in a player's connection, or a spectator's, and shows it the match.
    pub(super) fn admit(&mut self, seat: Option<Seat>, viewer: Viewer, play: Option<&Match>) {
        let seat = seat.filter(|seat| play.is_none_or(|play| play.is_playing(*seat)));
        if let Some(play) = play {
            viewer.send(&self.snapshot(play, seat));
        }
        match seat {
            Some(seat) => self.seats[seat.index()] = Some(viewer),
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

    pub(super) fn vacate(&mut self, seat: Seat) -> Option<Viewer> {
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
            player.send_now(line);
        }
        self.spectators.retain(|spectator| spectator.send(line));
    }

    /// Spectators hear the players, but cannot prompt them.
    pub(super) fn chat(&mut self, line: &Line, from_player: bool) {
        if from_player {
            self.broadcast(line);
        } else {
            self.spectators.retain(|spectator| spectator.send(line));
        }
    }

    pub(super) fn show_new_scene(&mut self, play: &Match) {
        for (seat, player) in Seat::first(self.seats.len()).zip(&self.seats) {
            if let Some(player) = player {
                player.send(&self.snapshot(play, Some(seat)));
            }
        }
        if !self.spectators.is_empty() {
            let snapshot = self.snapshot(play, None);
            self.spectators.retain(|spectator| spectator.send(&snapshot));
        }
    }

    fn snapshot(&self, play: &Match, seat: Option<Seat>) -> Line {
        let mut json = Vec::new();
        play.write_snapshot(seat, seat.map_or(0, |seat| self.last_seq[seat.index()]), &mut json);
        text_line(json)
    }

    pub(super) fn refuse(&self, viewer: &Viewer, error: Error) {
        self.services.metrics.refused(error.code);
        viewer.send(&line(&ServerMessage::Error(error)));
    }

    /// Sends everyone a last message, and returns them to the hall.
    pub(super) fn dismiss(&mut self, message: &ServerMessage) {
        let last = line(message);
        let players = self.seats.iter_mut().filter_map(Option::take);
        players.chain(self.spectators.drain(..)).for_each(|viewer| viewer.dismiss(&last));
    }

    /// For a match that turned out to have ended already.
    pub(super) fn turn_away(&mut self, error: Error) {
        let (services, handle) = (self.services.clone(), self.handle.clone());
        services.hall.remove_match(&handle.charter, None, || {
            for mail in handle.close() {
                if let Mail::Seat(_, Some(viewer)) | Mail::Watch(viewer) = mail {
                    self.refuse(&viewer, error.clone());
                    viewer.dismiss(&line(&ServerMessage::Left(Left::default())));
                }
            }
            true
        });
    }
}
