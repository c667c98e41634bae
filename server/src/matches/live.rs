//! A running match, and the stages of its tick. It never waits for a socket or the disk, and
//! knows nothing of any one game.

use std::ops::Range;
use std::time::Duration;

use tiltyard_games::{Match, Mode, Refusal};
use tiltyard_protocol::server::{Error, Left, ServerMessage};
use tiltyard_protocol::{ErrorCode, Seat, TICK_RATE, build};
use tokio::time::Instant;

use super::Opening;
use super::absence::{self, Absence, Ruling};
use super::audience::Audience;
use super::ending::{Ending, Played};
use super::handle::{Mail, MatchHandle, Order};
use super::harbour::Mooring;
use crate::link::inbound::RawCommand;
use crate::link::{Line, Viewer, frame_text};
use crate::replay::Digest;
use crate::store::{Pen, Position};

/// With the journal's own pace, this keeps what a crash can lose under a second.
const BEATS_AN_ENTRY: u32 = TICK_RATE / 4;
const BEATS_A_SAVE: u32 = 30 * TICK_RATE;

/// Why a match leaves its lane.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Decided,
    /// Its game panicked.
    Failed,
    /// Its one player has gone, and it is on disk.
    Parking,
    /// The server is stopping, and it is in the journal.
    Stopping,
}

/// The frames of one tick of a lane's matches, ready for the wire.
#[derive(Default)]
pub(super) struct Frames {
    framed: Vec<u8>,
    json: Vec<u8>,
}

impl Frames {
    pub(super) fn clear(&mut self) {
        self.framed.clear();
    }
}

pub(super) struct Live {
    audience: Audience,
    pen: Pen,
    mode: Mode,
    play: Match,
    digest: Digest,
    absence: Absence,
    presence_changed: bool,
    /// Seats that have withdrawn in this tick, while others play on.
    departing: Vec<Seat>,
    /// One person plays, so absence parks the match instead of pausing it.
    solitary: bool,
    asked_to_leave: bool,
    /// The save that must be on disk before the match may be parked.
    parking: Option<Position>,
    /// How many inputs the viewers have seen the effects of.
    inputs_shown: usize,
    beats: u32,
    /// What this tick has to publish: its part of the lane's frames, and a snapshot.
    frame: Option<Range<usize>>,
    new_scene: bool,
    decided: bool,
}

impl Live {
    pub(super) fn new(
        mut audience: Audience,
        pen: Pen,
        mode: Mode,
        mut play: Match,
        digest: Digest,
        opening: Opening,
    ) -> Self {
        let now = Instant::now();
        let people = audience.handle.charter.people().map(|person| person.seat);
        let (playing, withdrawn): (Vec<_>, Vec<_>) =
            people.partition(|seat| play.is_playing(*seat));
        withdrawn.into_iter().for_each(|seat| audience.release(seat, |_, _| {}));
        let allowance = audience.services.settings.limits.absence_seconds;
        let allowance = if opening == Opening::Recovered { 2 * allowance } else { allowance };
        let count = if mode.is_real_time() { absence::COUNT } else { Duration::ZERO };
        let mut absence = Absence::new(playing.iter().copied(), allowance, count);
        let inputs_shown = play.input_count();
        match opening {
            Opening::New => {}
            Opening::Resumed => absence.start_count(now),
            Opening::Recovered => playing.into_iter().for_each(|seat| absence.depart(seat, now)),
            Opening::Retired => play.abandon(),
        }
        Self {
            solitary: audience.handle.charter.keeper().is_some(),
            presence_changed: false,
            departing: Vec::new(),
            parking: None,
            asked_to_leave: false,
            beats: 0,
            frame: None,
            new_scene: false,
            decided: false,
            audience,
            pen,
            mode,
            play,
            digest,
            absence,
            inputs_shown,
        }
    }

    /// Shows the match to those who wait for it, and says if it is not to tick at all.
    pub(super) fn raise_curtain(&mut self) -> Option<Exit> {
        self.read_mail(Instant::now());
        // It may have been decided just before a restart.
        let all_shown = self.inputs_shown == self.play.input_count();
        (all_shown && self.play.outcome().is_some()).then_some(Exit::Decided)
    }

    pub(super) fn moor(&mut self, mooring: Option<Mooring>) {
        self.audience.moor(mooring);
    }

    pub(super) fn read_mail(&mut self, now: Instant) {
        if !self.audience.handle.has_mail() {
            return;
        }
        for letter in self.audience.handle.collect() {
            match letter {
                Mail::Seat(seat, Some(_)) => {
                    (self.parking, self.asked_to_leave) = (None, false);
                    self.change_presence(|absence| absence.arrive(seat, now));
                }
                Mail::Seat(seat, None) => self.change_presence(|absence| absence.depart(seat, now)),
                _ => {}
            }
            let newcomer = letter.newcomer().cloned();
            if let Some((seat, sender, order)) = self.audience.receive(letter, Some(&self.play))
                && let Err(error) = self.obey(seat, order, now)
            {
                self.audience.refuse(&sender, error);
            }
            if let Some(viewer) = newcomer.filter(|_| self.absence.is_paused())
                && !self.presence_changed
            {
                viewer.send(&self.presence(now));
            }
        }
    }

    pub(super) fn player(&self, seat: Seat) -> Option<(&MatchHandle, &Viewer)> {
        Some((&self.audience.handle, self.audience.player(seat)?))
    }

    pub(super) fn prefetch(&self) {
        self.play.prefetch();
        self.audience.handle.prefetch();
    }

    pub(super) fn prefetch_lists(&self) {
        self.play.prefetch_lists();
    }

    /// For a command that the lane has read from the seat's socket.
    pub(super) fn take_command(&mut self, seat: Seat, command: &RawCommand) {
        if let Err(error) = self.command(seat, command)
            && let Some(player) = self.audience.player(seat)
        {
            self.audience.refuse(player, command.refused(error));
        }
    }

    pub(super) fn advance(&mut self, frames: &mut Frames, now: Instant) {
        self.enforce_absence(now);
        // A resignation is shown at once, in a pause too.
        if self.absence.is_paused() && self.inputs_shown == self.play.input_count() {
            return;
        }
        frames.json.clear();
        let published = self.play.advance(&mut frames.json);
        (self.inputs_shown, self.new_scene) = (self.play.input_count(), published.new_scene);
        self.decided = self.play.outcome().is_some();
        if published.frame {
            self.digest.add(&frames.json);
            let start = frames.framed.len();
            frame_text(&frames.json, &mut frames.framed);
            self.frame = Some(start..frames.framed.len());
            self.audience.prefetch();
        }
    }

    pub(super) fn publish(&mut self, frames: &Frames, now: Instant) {
        if let Some(frame) = self.frame.take() {
            self.audience.show_frame(&frames.framed[frame]);
        }
        if std::mem::take(&mut self.new_scene) {
            self.audience.show_new_scene(&self.play);
        }
        if std::mem::take(&mut self.presence_changed) {
            self.audience.broadcast(&self.presence(now));
        }
    }

    /// Journals the match, and says if it is to leave its lane.
    pub(super) fn keep_books(&mut self, stopping: bool) -> Option<Exit> {
        // Before the journal, which must never hold a decided match as a running one.
        if self.decided {
            return Some(Exit::Decided);
        }
        if !self.departing.is_empty() {
            self.release_departing();
        }
        self.beats += 1;
        if stopping || self.beats.is_multiple_of(BEATS_AN_ENTRY) {
            self.pen.append(&self.play, &self.audience.last_seq, false);
        }
        if stopping {
            return Some(Exit::Stopping);
        }
        if self.beats.is_multiple_of(BEATS_A_SAVE) {
            self.pen.save(&self.play, &self.audience.last_seq);
        }
        (self.solitary && self.absence.anyone_away() && self.save_for_parking())
            .then_some(Exit::Parking)
    }

    /// After a panic the game's state is not to be trusted, but its inputs are.
    pub(super) fn into_ending(self, sound: bool) -> Ending {
        let Self { audience, mut pen, mode, play, digest, .. } = self;
        pen.append(&play, &audience.last_seq, true);
        let mut inputs = Vec::new();
        play.write_inputs(0, &mut inputs);
        let ticks = play.tick();
        Ending {
            audience,
            pen,
            inputs,
            ticks,
            played: sound.then_some(Played { mode, play, digest }),
        }
    }

    fn change_presence(&mut self, change: impl FnOnce(&mut Absence)) {
        let was_paused = self.absence.is_paused();
        change(&mut self.absence);
        self.presence_changed |= was_paused || self.absence.is_paused();
    }

    fn presence(&self, now: Instant) -> Line {
        Line::of(&ServerMessage::Presence(self.absence.presence(now)))
    }

    fn obey(&mut self, seat: Seat, order: Order, now: Instant) -> Result<(), Error> {
        match order {
            Order::Command(command) => self.command(seat, &command).map_err(|e| command.refused(e)),
            Order::Resign => self.withdraw(seat, Match::resign, now),
            Order::Leave if self.solitary => {
                self.asked_to_leave = true;
                self.absence.depart(seat, now);
                Ok(())
            }
            Order::Leave => Err(Error::new(
                ErrorCode::AlreadyInMatch,
                "Others are playing, so this match cannot be saved. Resign to leave it.",
            )),
        }
    }

    fn command(&mut self, seat: Seat, raw: &RawCommand) -> Result<(), Error> {
        self.audience.handle.check_meant(raw.match_id)?;
        let (json, seq) = (raw.command.get(), raw.seq);
        let last_seq = &mut self.audience.last_seq[seat.index()];
        if seq.is_some_and(|seq| seq <= *last_seq) {
            return Ok(());
        }
        if self.absence.is_paused() {
            return Err(Error::new(ErrorCode::Paused, "The match is paused."));
        }
        self.play.command_json(seat, json)?;
        *last_seq = seq.unwrap_or(*last_seq);
        Ok(())
    }

    fn withdraw(
        &mut self,
        seat: Seat,
        how: fn(&mut Match, Seat) -> Result<(), Refusal>,
        now: Instant,
    ) -> Result<(), Error> {
        how(&mut self.play, seat)?;
        if self.play.outcome().is_none() {
            self.change_presence(|absence| absence.excuse(seat, now));
            self.departing.push(seat);
        }
        Ok(())
    }

    /// Journals first: a crash must not find a player in their next match and still in this one.
    fn release_departing(&mut self) {
        self.pen.append(&self.play, &self.audience.last_seq, false);
        for seat in self.departing.drain(..) {
            self.audience
                .release(seat, |audience, viewer| audience.admit(None, viewer, Some(&self.play)));
        }
    }

    fn enforce_absence(&mut self, now: Instant) {
        match self.absence.rule(now) {
            Some(Ruling::Resume) => self.presence_changed = true,
            Some(Ruling::Forfeit(seat)) => drop(self.withdraw(seat, Match::forfeit, now)),
            Some(Ruling::Abandon) if !self.solitary => self.play.abandon(),
            _ => {}
        }
    }

    /// Says whether the save is on disk yet.
    fn save_for_parking(&mut self) -> bool {
        self.parking = self.parking.or_else(|| self.pen.save(&self.play, &self.audience.last_seq));
        self.parking.is_some_and(|save| self.audience.services.store.journal.hurry(save))
    }

    /// Says whether the match has left the hall. Mail that has come meanwhile keeps it there.
    pub(super) async fn park(&mut self) -> bool {
        let (services, handle) = (self.audience.services.clone(), self.audience.handle.clone());
        // A failed read leaves the older ones for next time.
        let older = services.store.parked_beside(&handle.charter).await.unwrap_or_default();
        let left = build!(Left { parked: Some(handle.charter.parked(self.play.tick())) });
        let parked = services.hall.remove_match(&handle.charter, None, || {
            let quiet = handle.close_if_empty();
            if quiet {
                self.pen.finish();
                self.audience.dismiss(&ServerMessage::Left(left));
            }
            quiet
        });
        // A player has one parked match for each game, but a dropped line must not cost them it.
        let spared = if parked { usize::from(!self.asked_to_leave) } else { older.len() };
        older.into_iter().skip(spared).for_each(|charter| services.hall.retire(charter));
        parked
    }
}
