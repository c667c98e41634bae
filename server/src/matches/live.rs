//! The match loop: read the mail, tick, send the frame, journal. It never waits for a socket or
//! the disk, and knows nothing of any one game.

use std::pin::pin;
use std::time::Duration;

use tiltyard_games::{Match, Mode, Refusal};
use tiltyard_protocol::server::{Error, Left, ServerMessage};
use tiltyard_protocol::{ErrorCode, Seat, TICK_RATE, build};
use tokio::time::{Instant, sleep_until};

use super::Opening;
use super::absence::{self, Absence, Ruling};
use super::audience::{Audience, text_line};
use super::ending::{Ending, Played};
use super::handle::{Mail, Order};
use super::metronome::next_beat;
use crate::link::{Viewer, line};
use crate::replay::Digest;
use crate::store::{Pen, Position};

/// With the journal's own pace, this keeps what a crash can lose under a second.
const BEATS_AN_ENTRY: u32 = TICK_RATE / 4;
const BEATS_A_SAVE: u32 = 30 * TICK_RATE;

pub(super) enum Exit {
    Decided,
    /// Parked, or the server is stopping. Either way it is on disk, to be carried on.
    Suspended,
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
    mail: Vec<Mail>,
    frame: Vec<u8>,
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
        let allowance = audience.services.config.limits.absence_seconds;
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
            mail: Vec::new(),
            frame: Vec::new(),
            audience,
            pen,
            mode,
            play,
            digest,
            absence,
            inputs_shown,
        }
    }

    pub(super) async fn play_out(&mut self) -> Exit {
        let services = self.audience.services.clone();
        let mut beat = services.metronome.first_beat();
        let mut timer = pin!(sleep_until(beat));
        let mut beats = 0_u32;
        self.read_mail(Instant::now());
        // It may have been decided just before a restart, and must then not tick again.
        if self.inputs_shown == self.play.input_count() && self.play.outcome().is_some() {
            return Exit::Decided;
        }
        loop {
            timer.as_mut().await;
            let now = Instant::now();
            services.metrics.tick_lateness.observe((now - beat).as_secs_f64());
            self.read_mail(now);
            self.enforce_absence(now);
            // A resignation is shown at once, in a pause too.
            if !self.absence.is_paused() || self.inputs_shown < self.play.input_count() {
                self.advance();
            }
            if std::mem::take(&mut self.presence_changed) {
                self.audience
                    .broadcast(&line(&ServerMessage::Presence(self.absence.presence(now))));
            }
            // Before the journal, which must never hold a decided match as a running one.
            if self.play.outcome().is_some() {
                return Exit::Decided;
            }
            if !self.departing.is_empty() {
                self.release_departing();
            }
            beats += 1;
            if beats.is_multiple_of(BEATS_AN_ENTRY) {
                self.pen.append(&self.play, &self.audience.last_seq, false);
                if services.stopping.is_cancelled() {
                    return Exit::Suspended;
                }
            }
            if beats.is_multiple_of(BEATS_A_SAVE) {
                self.pen.save(&self.play, &self.audience.last_seq);
            }
            if self.solitary && self.absence.anyone_away() && Box::pin(self.park()).await {
                return Exit::Suspended;
            }
            beat = next_beat(beat, now);
            timer.as_mut().reset(beat);
        }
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

    fn advance(&mut self) {
        self.frame.clear();
        let published = self.play.advance(&mut self.frame);
        self.inputs_shown = self.play.input_count();
        if published.frame {
            self.digest.add(&self.frame);
            self.audience.broadcast(&text_line(self.frame.clone()));
        }
        if published.new_scene {
            self.audience.show_new_scene(&self.play);
        }
    }

    fn read_mail(&mut self, now: Instant) {
        let mut mail = std::mem::take(&mut self.mail);
        self.audience.handle.collect(&mut mail);
        for letter in mail.drain(..) {
            match letter {
                Mail::Seat(seat, Some(viewer)) => {
                    (self.parking, self.asked_to_leave) = (None, false);
                    self.change_presence(|absence| absence.arrive(seat, now));
                    self.admit(Some(seat), viewer, now);
                }
                Mail::Seat(seat, None) => {
                    self.audience.vacate(seat);
                    self.change_presence(|absence| absence.depart(seat, now));
                }
                Mail::Watch(viewer) => self.admit(None, viewer, now),
                Mail::Chat { line, from_player } => self.audience.chat(&line, from_player),
                Mail::Order(seat, sender, order) => {
                    if let Err(error) = self.obey(seat, order, now) {
                        self.audience.refuse(&sender, error);
                    }
                }
            }
        }
        self.mail = mail;
    }

    fn change_presence(&mut self, change: impl FnOnce(&mut Absence)) {
        let was_paused = self.absence.is_paused();
        change(&mut self.absence);
        self.presence_changed |= was_paused || self.absence.is_paused();
    }

    fn admit(&mut self, seat: Option<Seat>, viewer: Viewer, now: Instant) {
        self.audience.admit(seat, viewer.clone(), Some(&self.play));
        if self.absence.is_paused() && !self.presence_changed {
            viewer.send(&line(&ServerMessage::Presence(self.absence.presence(now))));
        }
    }

    fn obey(&mut self, seat: Seat, order: Order, now: Instant) -> Result<(), Error> {
        match order {
            Order::Command { command, seq } => {
                self.command(seat, command.get(), seq).map_err(|mut error| {
                    error.seq = seq;
                    error
                })
            }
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

    fn command(&mut self, seat: Seat, json: &str, seq: Option<u64>) -> Result<(), Error> {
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

    /// Takes the next step towards parking, and says whether the match has left the hall.
    async fn park(&mut self) -> bool {
        let (services, handle) = (self.audience.services.clone(), self.audience.handle.clone());
        self.parking = self.parking.or_else(|| self.pen.save(&self.play, &self.audience.last_seq));
        if !self.parking.is_some_and(|save| services.store.journal.hurry(save)) {
            return false;
        }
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
