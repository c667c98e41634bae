//! A running match, and the steps of its tick. It never waits for a socket or the disk, and
//! knows nothing of any one game.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use smallvec::SmallVec;
use tiltyard_games::{Match, Mode};
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::server::{Ack, Error, Left, ServerMessage};
use tiltyard_protocol::{ErrorCode, Policy, Seat, TICK_RATE, Tick};
use tokio::time::Instant;

use super::absence::{self, Absence, Consequence};
use super::audience::Audience;
use super::encodings::Frames;
use super::ending::{Ending, Played};
use super::handle::{Mail, MatchHandle, MatchOrder, Request};
use super::journal::{MatchJournal, Position};
use super::pacing::Pacing;
use super::poller::PollSlot;
use super::replay::Digest;
use super::{Opening, unfinished};
use crate::base::work::guarded;
use crate::net::connection::inbound::RawCommand;
use crate::net::connection::{Encoded, Viewer};

/// With the journal's own pace, this keeps what a crash can lose under a second.
const BEATS_AN_ENTRY: u32 = TICK_RATE / 4;
const BEATS_A_SAVE: u32 = 30 * TICK_RATE;
/// House bots that have been left to finish alone play this many ticks at a time.
const BOTS_TICKS_A_BEAT: u32 = 40;
/// A match that has waited this long for the disk says so.
const BEATS_TO_STALL: u32 = TICK_RATE;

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

pub(super) struct Live {
    audience: Audience,
    journal: MatchJournal,
    play: Match,
    digest: Digest,
    absence: Absence,
    pacing: SmallVec<[Pacing; 2]>,
    presence_changed: bool,
    /// Seats that have withdrawn in this tick, while others play on.
    departing: Vec<Seat>,
    policy: Policy,
    asked_to_leave: bool,
    is_draining: bool,
    /// Each seat that is muted, and until when.
    muted: Vec<(Seat, Timestamp)>,
    /// For how many beats a tick has waited for the choices that it reveals to be on disk.
    beats_waited: u32,
    act_by: Option<Tick>,
    /// The save that must be on disk before the match may be parked.
    parking: Option<Position>,
    /// How many inputs the viewers have seen the effects of.
    inputs_shown: usize,
    beats: u32,
    /// This tick has a snapshot to publish.
    new_scene: bool,
    decided: bool,
}

impl Live {
    /// It calls none of the game's code, which [`Live::greet`] is the first to do.
    pub(super) fn new(
        mut audience: Audience,
        journal: MatchJournal,
        mode: Mode,
        play: Match,
        digest: Digest,
        is_recovered: bool,
    ) -> Self {
        let people = audience.handle.setup.people().map(|person| person.seat);
        let (playing, withdrawn): (Vec<_>, Vec<_>) =
            people.partition(|seat| play.is_playing(*seat));
        withdrawn.into_iter().for_each(|seat| drop(audience.release(seat)));
        let act_by = audience.act_by();
        let show_up = act_by.map(|_| audience.matches.show_up);
        let allowance = show_up.unwrap_or(audience.matches.absence_allowance);
        let allowance = if is_recovered { 2 * allowance } else { allowance };
        let count = if mode.is_real_time() { absence::COUNT } else { Duration::ZERO };
        let idle_ticks = mode.idle_ticks().filter(|_| audience.handle.policy.can_save);
        let absence = Absence::new(playing.into_iter(), allowance, count)
            .with_idle_limit(idle_ticks, play.tick());
        let inputs_shown = play.input_count();
        Self {
            policy: audience.handle.policy,
            pacing: audience.handle.setup.players.iter().map(|_| Pacing::default()).collect(),
            presence_changed: false,
            departing: Vec::new(),
            parking: None,
            asked_to_leave: false,
            is_draining: false,
            muted: Vec::new(),
            beats_waited: 0,
            act_by,
            beats: 0,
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
    pub(super) fn greet(&mut self, opening: Opening) -> Option<Exit> {
        let (now, Self { absence, play, audience, .. }) =
            (self.audience.matches.clock.now(), &mut *self);
        // Viewers see this a tick later, so that their first snapshot is the replay's own.
        if let Some(from) = audience.handle.setup.from.filter(|from| from.tick == play.tick()) {
            play.take_over(from.seat);
        }
        match opening {
            Opening::New { host_wait: None } => {}
            Opening::New { host_wait: Some(wait) } => {
                absence.await_first_arrival(Seat(0), wait, now)
            }
            Opening::Resumed => absence.start_count(now),
            Opening::Recovered => {
                let people = audience.handle.setup.people().map(|person| person.seat);
                people
                    .filter(|seat| !play.result_stands(*seat))
                    .for_each(|seat| absence.depart(seat, now));
            }
            Opening::Retired => play.abandon(),
        }
        self.read_mail(now);
        // It may have been decided just before a restart.
        let all_shown = self.inputs_shown == self.play.input_count();
        (all_shown && self.play.outcome().is_some()).then_some(Exit::Decided)
    }

    pub(super) fn set_poll_slot(&mut self, poll_slot: Option<PollSlot>) {
        self.audience.set_poll_slot(poll_slot);
    }

    pub(super) fn handle(&self) -> &Arc<MatchHandle> {
        &self.audience.handle
    }

    pub(super) fn read_mail(&mut self, now: Instant) {
        for mail in self.audience.handle.collect() {
            match mail {
                Mail::Seat(seat, Some(_)) => {
                    self.pacing[seat.index()] = Pacing::default();
                    (self.parking, self.asked_to_leave) = (None, false);
                    self.absence.note_activity(self.play.tick());
                    self.change_presence(|absence| absence.arrive(seat, now));
                }
                // Nobody waits for a player who has nothing left to do.
                Mail::Seat(seat, None)
                    if !self.policy.can_save && self.play.result_stands(seat) => {}
                // Among nodes, both the socket's edge and the hall tell of a hang-up.
                Mail::Seat(seat, None) if self.absence.is_away(seat) => {}
                Mail::Seat(seat, None) if self.is_yet_to_begin(seat) => self.play.abandon(),
                Mail::Seat(seat, None) => self.change_presence(|absence| absence.depart(seat, now)),
                Mail::Expel(seat) if !self.policy.can_save && !self.play.result_stands(seat) => {
                    drop(self.withdraw(seat, InputKind::Forfeit, now))
                }
                Mail::CutOff(is) => self.change_presence(|absence| absence.cut_off(is, now)),
                Mail::Moving => self.absence.expect_move(),
                Mail::Order(MatchOrder::Mute(seat, until)) => {
                    self.muted.retain(|(muted, _)| *muted != seat);
                    self.muted.extend(until.map(|until| (seat, until)));
                }
                Mail::Order(MatchOrder::Drain) => self.is_draining = true,
                _ => {}
            }
            let newcomer = mail.newcomer().cloned();
            if let Some((seat, sender, request)) = self.audience.receive(mail, Some(&self.play))
                && let Err(error) = self.obey(seat, request, now)
            {
                self.audience.refuse(&sender, error);
            }
            if let Some(viewer) = newcomer.filter(|_| self.absence.is_paused() || self.is_stalled())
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
        // A pause would hold up a drain. What can be saved is, and the rest goes on.
        match self.absence.holder().filter(|_| self.is_draining) {
            Some(seat) if self.policy.can_save => self.absence.depart(seat, now),
            Some(_) => self.change_presence(|absence| absence.release_hold(now)),
            None => {}
        }
        self.absence.dismiss_idle(self.play.tick(), now);
        self.enforce_absence(now);
        if self.act_by.take_if(|tick| *tick <= self.play.tick()).is_some() {
            self.forfeit_idle(now);
        }
        // A resignation is shown at once, in a pause too.
        if self.absence.is_paused() && self.inputs_shown == self.play.input_count() {
            return;
        }
        self.release_held_commands();
        let must_wait = self.play.is_about_to_reveal()
            && !self.journal.is_on_disk(&self.play, &self.audience.last_seq);
        let was_stalled = self.is_stalled();
        self.beats_waited = if must_wait { self.beats_waited.saturating_add(1) } else { 0 };
        self.presence_changed |= was_stalled != self.is_stalled();
        if must_wait {
            return;
        }
        for _ in 0..if self.absence.is_deserted() { BOTS_TICKS_A_BEAT } else { 1 } {
            self.play_tick(frames);
            if self.decided || self.new_scene {
                break;
            }
        }
    }

    fn is_stalled(&self) -> bool {
        self.beats_waited >= BEATS_TO_STALL
    }

    fn play_tick(&mut self, frames: &mut Frames) {
        frames.json.clear();
        let published = self.play.advance(&mut frames.json);
        (self.inputs_shown, self.new_scene) = (self.play.input_count(), published.new_scene);
        self.decided = self.play.outcome().is_some();
        if published.frame {
            self.digest.add(&frames.json);
            self.audience.add_frame(frames);
        }
    }

    /// For how many beats the lane may leave it alone, unless mail comes.
    pub(super) fn rest(&self) -> u32 {
        let is_busy = self.absence.is_paused()
            || self.act_by.is_some()
            || !self.pacing.iter().all(Pacing::is_empty);
        let before_entry = BEATS_AN_ENTRY - 1 - self.beats % BEATS_AN_ENTRY;
        if is_busy { 0 } else { self.play.quiet_ticks().min(before_entry) }
    }

    /// Plays the ticks of those beats.
    pub(super) fn wake(&mut self, rested: u32, frames: &mut Frames, now: Instant) {
        for _ in 0..rested {
            self.play_tick(frames);
            self.publish(frames, now);
            self.beats += 1;
        }
    }

    pub(super) fn publish(&mut self, frames: &mut Frames, now: Instant) {
        self.audience.show_tick(frames);
        if std::mem::take(&mut self.new_scene) {
            self.audience.show_new_scene(&self.play);
        }
        if std::mem::take(&mut self.presence_changed) {
            self.audience.broadcast(&self.presence(now));
        }
        if (self.beats + 1).is_multiple_of(TICK_RATE) {
            self.audience.count_watchers();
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
        (self.policy.can_save && self.absence.anyone_away() && self.save_for_parking())
            .then_some(Exit::Parking)
    }

    /// After a panic the game's state is not to be trusted, but its inputs are.
    pub(super) fn into_ending(self, sound: bool) -> Ending {
        let Self { audience, mut journal, play, digest, .. } = self;
        let mut inputs = Vec::new();
        guarded(|| {
            journal.append(&play, &audience.last_seq, true);
            play.write_inputs(0, &mut inputs);
        });
        let ticks = play.tick();
        Ending {
            audience,
            journal,
            inputs,
            ticks,
            played: sound.then_some(Played { play, digest }),
        }
    }

    /// Nothing is at stake yet, so nobody need wait for the seat.
    fn is_yet_to_begin(&self, seat: Seat) -> bool {
        self.audience.handle.setup.begins_with_first_command() && !self.play.has_acted(seat)
    }

    fn change_presence(&mut self, change: impl FnOnce(&mut Absence)) {
        let was_paused = self.absence.is_paused();
        change(&mut self.absence);
        self.presence_changed |= was_paused || self.absence.is_paused();
    }

    fn presence(&self, now: Instant) -> Encoded {
        let mut presence = self.absence.presence(now);
        presence.waits_for_storage = self.is_stalled();
        presence.paused |= presence.waits_for_storage;
        Encoded::of(&ServerMessage::Presence(presence))
    }

    fn obey(&mut self, seat: Seat, request: Request, now: Instant) -> Result<(), Error> {
        match request {
            Request::Command(command) => {
                let due = self.pacing[seat.index()].admit(command, self.play.tick() + 1)?;
                due.map_or(Ok(()), |due| self.command(seat, &due).map_err(|e| due.refused(e)))
            }
            Request::Resign => self.withdraw(seat, InputKind::Resign, now),
            Request::Leave if self.policy.can_save => {
                self.asked_to_leave = true;
                self.absence.depart(seat, now);
                Ok(())
            }
            Request::Leave if self.audience.handle.setup.is_alone() => {
                self.withdraw(seat, InputKind::Resign, now)
            }
            Request::Pause
                if self.is_draining && self.policy.can_pause && !self.policy.can_save =>
            {
                Err(Error::new(ErrorCode::NotAllowed, "The hall is closing, so you cannot pause."))
            }
            Request::Pause if self.policy.can_pause => {
                self.change_presence(|absence| absence.hold(seat, now));
                Ok(())
            }
            Request::Pause => {
                Err(Error::new(ErrorCode::NotAllowed, "Others are playing, so you cannot pause."))
            }
            Request::Unpause => {
                self.change_presence(|absence| absence.release_hold(now));
                Ok(())
            }
            Request::Leave => Err(Error::new(
                ErrorCode::AlreadyInMatch,
                "Others are playing, so this match cannot be saved. Resign to leave it.",
            )),
        }
    }

    fn release_held_commands(&mut self) {
        for seat in Seat::first(self.pacing.len()) {
            while let Some(due) = self.pacing[seat.index()].next(self.play.tick() + 1) {
                if let Err(error) = self.command(seat, &due)
                    && let Some(player) = self.audience.player(seat)
                {
                    self.audience.refuse(player, due.refused(error));
                }
            }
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
        if self.muted.iter().any(|(muted, until)| *muted == seat && Timestamp::now() < *until)
            && self.play.has_words(json)
        {
            return Err(Error::new(
                ErrorCode::Muted,
                "You are muted here, so a command cannot have words of your own.",
            ));
        }
        self.play.command_json(seat, json)?;
        let tick = self.play.tick() + 1;
        self.pacing[seat.index()].accepted(raw, tick);
        if let Some(seq) = seq {
            *last_seq = seq;
            self.audience.acknowledge(seat, Ack { seq, tick });
        }
        self.absence.note_activity(self.play.tick());
        Ok(())
    }

    fn withdraw(&mut self, seat: Seat, how: InputKind, now: Instant) -> Result<(), Error> {
        self.play.withdraw(seat, how)?;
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
            Some(Consequence::Resume) => self.presence_changed = true,
            Some(Consequence::Park(seat)) => self.absence.depart(seat, now),
            Some(Consequence::Forfeit(seat)) => drop(self.withdraw(seat, InputKind::Forfeit, now)),
            // It is about to be parked.
            Some(Consequence::Abandon) if self.policy.can_save => {}
            Some(Consequence::Abandon) if self.is_yet_to_begin(Seat(0)) => self.play.abandon(),
            Some(Consequence::Abandon) if self.audience.handle.setup.is_alone() => {
                drop(self.withdraw(Seat(0), InputKind::Forfeit, now))
            }
            Some(Consequence::Abandon) => self.play.abandon(),
            _ => {}
        }
    }

    fn forfeit_idle(&mut self, now: Instant) {
        let seats = Seat::first(self.audience.handle.setup.players.len());
        match seats.filter(|seat| !self.play.has_acted(*seat)).collect::<Vec<_>>()[..] {
            [] => {}
            [seat] => drop(self.withdraw(seat, InputKind::Forfeit, now)),
            _ => self.play.abandon(),
        }
    }

    /// Says whether the save is on disk yet.
    fn save_for_parking(&mut self) -> bool {
        self.parking =
            self.parking.or_else(|| self.journal.save(&self.play, &self.audience.last_seq));
        self.parking.is_some_and(|save| self.audience.matches.journal.hurry(save))
    }

    /// Gives the match back if mail has come meanwhile, which keeps it in the hall.
    pub(super) async fn park(self: Box<Self>) -> Option<Box<Self>> {
        let Audience { matches, host, handle, .. } = &self.audience;
        // A failed read leaves the older ones for next time.
        let mut older = unfinished::parked_beside(&matches.store, &matches.catalog, &handle.setup)
            .await
            .unwrap_or_default();
        let left = Left { parked: Some(handle.setup.parked(self.play.tick(), &matches.catalog)) };
        unfinished::own_match(&matches.store, handle.setup.id, false).await;
        let stored_bytes = handle.setup.stored_bytes() + self.journal.saved_bytes;
        if !self.audience.close(&ServerMessage::Left(left), None, stored_bytes) {
            unfinished::own_match(&matches.store, handle.setup.id, true).await;
            return Some(self);
        }
        // A player has one parked match for each game, but no number of dropped lines or pairings
        // may cost them it.
        older.pop_if(|_| !self.asked_to_leave);
        older.into_iter().for_each(|setup| host.retire(setup));
        self.journal.finish();
        None
    }
}
