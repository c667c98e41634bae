//! A running match, and the steps of its tick. It never waits for a socket or the disk, and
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
use super::handle::{Mail, MatchHandle, Request};
use super::poller::PollSlot;
use crate::connection::inbound::RawCommand;
use crate::connection::{Encoded, Viewer, frame_text};
use crate::replay::Digest;
use crate::store::{MatchJournal, Position};

/// With the journal's own pace, this keeps what a crash can lose under a second.
const BEATS_AN_ENTRY: u32 = TICK_RATE / 4;
const BEATS_A_SAVE: u32 = 30 * TICK_RATE;
/// House bots that have been left to finish alone play this many ticks at a time.
const BOTS_TICKS_A_BEAT: u32 = 40;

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
    journal: MatchJournal,
    play: Match,
    digest: Digest,
    absence: Absence,
    presence_changed: bool,
    /// Seats that have withdrawn in this tick, while others play on.
    departing: Vec<Seat>,
    /// One person plays, so absence parks the match instead of pausing it.
    solo: bool,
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
        journal: MatchJournal,
        mode: Mode,
        mut play: Match,
        digest: Digest,
        opening: Opening,
    ) -> Self {
        let now = audience.matches.clock.now();
        let people = audience.handle.setup.people().map(|person| person.seat);
        let (playing, withdrawn): (Vec<_>, Vec<_>) =
            people.partition(|seat| play.is_playing(*seat));
        withdrawn.into_iter().for_each(|seat| drop(audience.release(seat)));
        let allowance = audience.matches.absence_allowance;
        let allowance = if opening == Opening::Recovered { 2 * allowance } else { allowance };
        let count = if mode.is_real_time() { absence::COUNT } else { Duration::ZERO };
        let mut absence = Absence::new(playing.iter().copied(), allowance, count);
        let inputs_shown = play.input_count();
        match opening {
            Opening::New => {}
            Opening::Resumed => absence.start_count(now),
            Opening::Recovered => {
                let awaited = playing.into_iter().filter(|seat| !play.result_stands(*seat));
                awaited.for_each(|seat| absence.depart(seat, now));
            }
            Opening::Retired => play.abandon(),
        }
        Self {
            solo: audience.handle.setup.solo_player().is_some(),
            presence_changed: false,
            departing: Vec::new(),
            parking: None,
            asked_to_leave: false,
            beats: 0,
            frame: None,
            new_scene: false,
            decided: false,
            audience,
            journal,
            play,
            digest,
            absence,
            inputs_shown,
        }
    }

    /// Shows the match to those who wait for it, and says if it is not to tick at all.
    pub(super) fn greet(&mut self) -> Option<Exit> {
        self.read_mail(self.audience.matches.clock.now());
        // It may have been decided just before a restart.
        let all_shown = self.inputs_shown == self.play.input_count();
        (all_shown && self.play.outcome().is_some()).then_some(Exit::Decided)
    }

    pub(super) fn set_poll_slot(&mut self, poll_slot: Option<PollSlot>) {
        self.audience.set_poll_slot(poll_slot);
    }

    pub(super) fn has_mail(&self) -> bool {
        self.audience.handle.has_mail()
    }

    pub(super) fn read_mail(&mut self, now: Instant) {
        for mail in self.audience.handle.collect() {
            match mail {
                Mail::Seat(seat, Some(_)) => {
                    (self.parking, self.asked_to_leave) = (None, false);
                    self.change_presence(|absence| absence.arrive(seat, now));
                }
                // Nobody waits for a player who has nothing left to do.
                Mail::Seat(seat, None) if !self.solo && self.play.result_stands(seat) => {}
                Mail::Seat(seat, None) => self.change_presence(|absence| absence.depart(seat, now)),
                _ => {}
            }
            let newcomer = mail.newcomer().cloned();
            if let Some((seat, sender, request)) = self.audience.receive(mail, Some(&self.play))
                && let Err(error) = self.obey(seat, request, now)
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

    pub(super) fn advance(&mut self, frames: &mut Frames, now: Instant) {
        self.enforce_absence(now);
        // A resignation is shown at once, in a pause too.
        if self.absence.is_paused() && self.inputs_shown == self.play.input_count() {
            return;
        }
        let start = frames.framed.len();
        for _ in 0..if self.absence.is_deserted() { BOTS_TICKS_A_BEAT } else { 1 } {
            frames.json.clear();
            let published = self.play.advance(&mut frames.json);
            (self.inputs_shown, self.new_scene) = (self.play.input_count(), published.new_scene);
            self.decided = self.play.outcome().is_some();
            if published.frame {
                self.digest.add(&frames.json);
                frame_text(&frames.json, &mut frames.framed);
                self.frame = Some(start..frames.framed.len());
            }
            if self.decided || self.new_scene {
                break;
            }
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
    pub(super) fn write_journal(&mut self, stopping: bool) -> Option<Exit> {
        // Before the journal, which must never hold a decided match as a running one.
        if self.decided {
            return Some(Exit::Decided);
        }
        if !self.departing.is_empty() {
            self.release_departing();
        }
        self.beats += 1;
        if stopping || self.beats.is_multiple_of(BEATS_AN_ENTRY) {
            self.journal.append(&self.play, &self.audience.last_seq, false);
        }
        if stopping {
            return Some(Exit::Stopping);
        }
        if self.beats.is_multiple_of(BEATS_A_SAVE) {
            self.journal.save(&self.play, &self.audience.last_seq);
        }
        (self.solo && self.absence.anyone_away() && self.save_for_parking())
            .then_some(Exit::Parking)
    }

    /// After a panic the game's state is not to be trusted, but its inputs are.
    pub(super) fn into_ending(self, sound: bool) -> Ending {
        let Self { audience, mut journal, play, digest, .. } = self;
        journal.append(&play, &audience.last_seq, true);
        let mut inputs = Vec::new();
        play.write_inputs(0, &mut inputs);
        let ticks = play.tick();
        Ending {
            audience,
            journal,
            inputs,
            ticks,
            played: sound.then_some(Played { play, digest }),
        }
    }

    fn change_presence(&mut self, change: impl FnOnce(&mut Absence)) {
        let was_paused = self.absence.is_paused();
        change(&mut self.absence);
        self.presence_changed |= was_paused || self.absence.is_paused();
    }

    fn presence(&self, now: Instant) -> Encoded {
        Encoded::of(&ServerMessage::Presence(self.absence.presence(now)))
    }

    fn obey(&mut self, seat: Seat, request: Request, now: Instant) -> Result<(), Error> {
        match request {
            Request::Command(command) => {
                self.command(seat, &command).map_err(|e| command.refused(e))
            }
            Request::Resign => self.withdraw(seat, Match::resign, now),
            Request::Leave if self.solo => {
                self.asked_to_leave = true;
                self.absence.depart(seat, now);
                Ok(())
            }
            Request::Leave => Err(Error::new(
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
            // The last person to leave is about to be told the result.
            self.departing.extend((!self.absence.is_deserted()).then_some(seat));
        }
        Ok(())
    }

    /// Journals first: a crash must not find a player in their next match and still in this one.
    fn release_departing(&mut self) {
        self.journal.append(&self.play, &self.audience.last_seq, false);
        for seat in self.departing.drain(..) {
            if let Some(viewer) = self.audience.release(seat) {
                self.audience.admit(None, viewer, Some(&self.play));
            }
        }
    }

    fn enforce_absence(&mut self, now: Instant) {
        match self.absence.rule(now) {
            Some(Ruling::Resume) => self.presence_changed = true,
            Some(Ruling::Forfeit(seat)) => drop(self.withdraw(seat, Match::forfeit, now)),
            Some(Ruling::Abandon) if !self.solo => self.play.abandon(),
            _ => {}
        }
    }

    /// Says whether the save is on disk yet.
    fn save_for_parking(&mut self) -> bool {
        self.parking =
            self.parking.or_else(|| self.journal.save(&self.play, &self.audience.last_seq));
        self.parking.is_some_and(|save| self.audience.matches.store.journal.hurry(save))
    }

    /// Gives the match back if mail has come meanwhile, which keeps it in the hall.
    pub(super) async fn park(self: Box<Self>) -> Option<Box<Self>> {
        let Audience { matches, host, handle, .. } = &self.audience;
        // A failed read leaves the older ones for next time.
        let older = matches.store.parked_beside(&handle.setup).await.unwrap_or_default();
        let left = build!(Left { parked: Some(handle.setup.parked(self.play.tick())) });
        if !self.audience.close(&ServerMessage::Left(left), None) {
            return Some(self);
        }
        // A player has one parked match for each game, but a dropped line must not cost them it.
        let spared = usize::from(!self.asked_to_leave);
        older.into_iter().skip(spared).for_each(|setup| host.retire(setup));
        self.journal.finish();
        None
    }
}
