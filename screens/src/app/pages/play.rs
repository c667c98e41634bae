//! A live match, for a player or a spectator.

use tiltyard_protocol::client::{AboutMatch, Resign};
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::server::{self, Error, MatchInfo, Parked, Presence, Snapshot, Welcome};
use tiltyard_protocol::{ErrorCode, MatchId, Outcome, Reason, TICK_RATE, Tick};

use super::banner;
use super::chat::Chat;
use super::daily::Daily;
use super::dialog::{Dialog, PAUSE};
use super::end::{self, End, LAST_LOOK};
use super::prelude::*;
use super::standings::Standings;
use crate::app::engagements::people;
use crate::app::ladder::is_lesson;
use crate::app::sieges::test_report;
use crate::app::steering::Steering;
use crate::app::talk::{Audience, Said, chat_line};
use crate::games::{Board, Control};
use crate::match_state::MatchState;

/// How often the seconds of a pause are looked at.
const COUNTDOWN: Duration = Duration::from_millis(250);

pub(in crate::app) struct Play {
    board: Board,
    steering: Steering,
    /// As it was last drawn.
    ping: Option<u128>,
    /// While the match is paused: why, and since when.
    pause: Option<(Presence, Duration)>,
    /// The server has been asked to pause.
    holds: bool,
    /// The match ended while the connection was down, and its result is being fetched.
    missed_end: Option<Loading<ReplaySummary>>,
    /// The match has been asked for again, and has not come yet.
    rejoining: bool,
    info: MatchInfo,
    /// It was this player's move when that was last looked at.
    was_awaited: bool,
    end: Option<End>,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Game,
    Chat,
    Leave,
    Pause,
    End(end::Action),
}

impl Play {
    pub(in crate::app) fn new(snapshot: Snapshot, context: &mut Context) -> Self {
        let steering = Steering::new(snapshot.tick, snapshot.last_seq, context.now);
        context.unread = 0;
        if snapshot.seat.is_some() && people(&snapshot.players) > 1 {
            context.ring();
        }
        Self {
            board: Board::new(MatchState::new(snapshot)),
            steering,
            ping: None,
            pause: None,
            holds: false,
            missed_end: None,
            rejoining: false,
            info: MatchInfo::default(),
            was_awaited: true,
            end: None,
        }
    }

    fn id(&self) -> MatchId {
        self.board.state().match_id
    }

    fn is_watching(&self) -> bool {
        self.board.state().seat.is_none() && self.end.is_none()
    }

    fn has_other_people(&self) -> bool {
        self.board.state().seat.is_some() && people(&self.board.state().players) > 1
    }

    /// Of the player's draft village.
    fn is_test(&self, context: &Context) -> bool {
        context.came_from == Some(Destination::Editor) && self.info.slot.is_some()
    }

    fn is_awaited(&mut self, context: &Context) -> bool {
        self.end.is_none()
            && !self.is_stopped(context)
            && self.board.awaits_viewer(self.tick(context), &context.look)
    }

    fn counts_down(&self, context: &Context) -> bool {
        (self.pause.is_some() && !self.holds) || self.seconds_to_act(context).is_some()
    }

    /// In a tournament, until the player's first command.
    fn seconds_to_act(&self, context: &Context) -> Option<u32> {
        let by = self.info.act_by.filter(|_| self.steers() && self.steering.seq == 0)?;
        Some(by.since(self.tick(context)).div_ceil(TICK_RATE))
    }

    /// Shows a line for a moment, and keeps it. One who has resigned speaks as a spectator too.
    fn hear(&self, chat: &server::Chat, context: &mut Context) {
        let own = context.session.player.as_ref().is_some_and(|own| own.name == chat.from);
        let seated = self.board.state().players.iter().any(|player| player.name == chat.from);
        let audience = match self.is_watching() && (own || !seated) {
            true => Audience::Spectators(self.id()),
            false => Audience::Players(self.id()),
        };
        let said = Said::Chat(chat.clone(), audience);
        context.unread += usize::from(!own && !context.framed);
        context.tell(said.line(context.audience));
        context.remember(said);
    }

    fn is_stopped(&self, context: &Context) -> bool {
        self.pause.is_some() || !context.session.is_welcomed()
    }

    /// The server's tick as nearly as it can be told: a quiet tick sends nothing.
    fn tick(&self, context: &Context) -> Tick {
        let (tick, at) = self.steering.heard;
        let passed = match () {
            () if self.end.is_some() => (context.now - at).min(LAST_LOOK),
            () if self.pause.is_some() => Duration::ZERO,
            () if !context.session.is_welcomed() => context.session.lost_at.saturating_sub(at),
            () => context.now - at,
        };
        tick + (passed.as_millis() / Tick::LENGTH.as_millis()) as u32
    }

    fn press_game_key(&mut self, context: &mut Context) {
        let (key, tick, board) = (context.pressed, self.tick(context), &mut self.board);
        match board.press(key, tick, &context.look) {
            Some(Control::Do(command)) => self.steering.order(command, board, context),
            Some(Control::Deed(command)) => self.steering.order_deed(command, tick, board, context),
            Some(Control::Walk(direction)) => {
                context.walker.press(key, direction, context.now, context.terminal_reports_releases)
            }
            None => {}
        }
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        let result_stands = self.board.result_stands(self.tick(context), &context.look);
        let state = self.board.state();
        if state.seat.is_none() || self.end.is_some() || !context.session.is_welcomed() {
            // With nothing to leave, `leave` would give up a place in a queue or a tournament.
            let is_left = self.end.as_ref().is_some_and(|end| end.is_left);
            context.send(if is_left { ClientMessage::FollowHall } else { ClientMessage::LEAVE });
            return match (self.info.tournament, self.info.day) {
                (Some(id), _) => Go::Replace(Box::new(Standings::new(id, context))),
                (_, Some(_)) => Go::Replace(Box::new(Daily::new(context))),
                _ => Go::Home,
            };
        }
        let alone = !self.has_other_people();
        if result_stands {
            return Go::open(Dialog::leave_early(self.id(), alone));
        }
        if state.mode == "raid" {
            return Go::open(Dialog::leave_raid(self.id()));
        }
        // A test of the draft is not worth a question.
        if self.is_test(context) {
            context.send(ClientMessage::Resign(Resign { match_id: Some(self.id()) }));
            return Go::Stay;
        }
        if is_lesson(state) {
            return Go::open(Dialog::skip_lesson(self.id()));
        }
        if self.info.tournament.is_some() {
            return Go::open(Dialog::leave_tournament_match(self.id()));
        }
        let saved_before = context.session.parked.iter().any(|it| {
            it.game == state.game && it.day == self.info.day && it.slot == self.info.slot
        });
        Go::open(Dialog::leave_match(
            self.id(),
            alone.then_some(saved_before),
            self.pauses(context),
        ))
    }

    /// After a break in the connection, finds the match wherever it now is.
    fn rejoin(&mut self, welcome: &Welcome, context: &mut Context) {
        let about = AboutMatch { match_id: self.id() };
        self.end.iter_mut().for_each(End::lose_connection);
        self.holds = false;
        match () {
            () if self.end.is_some() || welcome.playing.is_some() => {}
            () if welcome.parked.iter().any(|saved| saved.match_id == self.id()) => {
                self.rejoining = true;
                context.send(ClientMessage::Resume(about))
            }
            () if self.board.state().seat.is_none() => {
                self.rejoining = true;
                context.send(ClientMessage::Watch(about))
            }
            () => self.fetch_end(context),
        }
    }

    fn fetch_end(&mut self, context: &mut Context) {
        self.missed_end = Some(Loading::start(format!("/api/v1/replays/{}", self.id()), context));
    }

    fn finish(&mut self, outcome: Outcome, was_missed: bool, context: &mut Context) -> Go {
        let state = self.board.state();
        context.note_result(state, &outcome);
        let report = test_report(state, &outcome).filter(|_| self.is_test(context));
        if let Some(report) = report {
            context.send(ClientMessage::LEAVE);
            context.tell(report);
            return Go::Home;
        }
        if (is_lesson(state) || self.is_test(context)) && outcome.reason == Reason::Resigned {
            context.send(ClientMessage::LEAVE);
            return Go::Home;
        }
        self.end = Some(End::new(outcome, was_missed, &self.board, &self.info, context));
        self.steering.unsettled = Default::default();
        (self.pause, context.notice) = (None, None);
        Go::Front
    }
}

impl Keyed for Play {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let seated = self.board.state().seat.is_some();
        let chat = context.session.player.as_ref().map(|_| Binding::new('/', "chat", Action::Chat));
        let Some(end) = &self.end else {
            let game = self
                .board
                .keys(self.tick(context), &context.look)
                .into_iter()
                .map(|row| row.map(|()| Action::Game));
            let label = if seated { "quit" } else { "stop watching" };
            let out = [
                Binding::new(Key::Esc, label, Action::Leave).unhinted(),
                Binding::new('q', label, Action::Leave),
            ];
            let pause = self.pauses(context).then(|| Binding::new(PAUSE, "pause", Action::Pause));
            return game.chain(pause).chain(chat).chain(out).collect();
        };
        let own = end.keys(self.board.state(), context).into_iter().map(|row| row.map(Action::End));
        let chat = chat.filter(|_| end.is_shown(context));
        own.chain(chat).chain(end.ways_out(Action::Leave, context)).collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Game if self.is_stopped(context) => {}
            Action::Game => self.press_game_key(context),
            Action::Chat => return Go::open(Chat::new(context)),
            Action::Leave => return self.leave(context),
            Action::Pause => return Go::open(Dialog::paused(self.board.state().mode == "raid")),
            Action::End(action) => {
                let state = self.board.state();
                return self.end.as_mut().map_or(Go::Stay, |end| end.act(action, state, context));
            }
        }
        Go::Stay
    }
}

impl Page for Play {
    fn guide(&self) -> &'static [&'static str] {
        self.board.listing().map_or(&[], |listing| listing.guide)
    }

    fn steers(&self) -> bool {
        self.end.is_none() && self.board.state().seat.is_some()
    }

    fn audience(&self) -> Option<Audience> {
        let audience = if self.is_watching() { Audience::Spectators } else { Audience::Players };
        self.end.is_none().then(|| audience(self.id()))
    }

    fn pauses(&self, context: &Context) -> bool {
        self.steers() && !self.has_other_people() && context.session.progress.is_some()
    }

    fn set_covered(&mut self, covered: bool, context: &mut Context) {
        if self.pauses(context)
            && !self.rejoining
            && std::mem::replace(&mut self.holds, covered) != covered
        {
            context.send(if covered { ClientMessage::Pause } else { ClientMessage::Unpause });
        }
    }

    fn status(&self, context: &Context, _: u16) -> Line<'static> {
        if let Some(seconds) = self.seconds_to_act(context) {
            return Span::styled(
                format!(" Act within {seconds} s, or forfeit."),
                palette::BAD.bold(),
            )
            .into();
        }
        let text = match context.session.player {
            _ if !self.is_watching() => "",
            Some(_) => " ● Watching. Only spectators hear you.",
            None => " ● Watching",
        };
        let notes = [
            (context.unread > 0).then(|| format!(" {} in chat", context.unread)),
            context.ping.map(|ms| format!(" ping {ms} ms")),
            (self.info.watchers > 0).then(|| format!(" {} watching", self.info.watchers)),
            context.engagements.queue.as_ref().map(|_| " In the queue".into()),
        ];
        let notes = notes.into_iter().flatten().filter(|_| self.end.is_none());
        let notes = notes.map(|note| Span::styled(note + " ·", palette::FAINT));
        notes.chain([Span::styled(text, palette::GOOD)]).collect()
    }

    fn title(&mut self, context: &Context) -> Option<String> {
        let names = summary::names(&self.board.state().players);
        Some(match () {
            () if self.is_awaited(context) => format!("Your move: {names}"),
            () if self.steers() && self.steering.seq == 0 && self.has_other_people() => {
                format!("Your match has begun: {names}")
            }
            () => names,
        })
    }

    fn place(&self, _: &Context) -> Option<Destination> {
        match self.board.state().seat {
            None => Some(Destination::Watch(self.id())),
            Some(_) => self.end.is_none().then_some(Destination::Resume(self.id())),
        }
    }

    fn link(&self, context: &Context) -> Option<String> {
        self.end.as_ref().filter(|end| end.is_shown(context))?.to_share(self.id(), context)
    }

    fn click(&mut self, item: usize, context: &mut Context) -> Go {
        self.board.click(item as u16, self.tick(context), &context.look);
        Go::Stay
    }

    fn is_as_drawn(&self, context: &Context) -> bool {
        self.end.is_none()
            && self.ping == context.ping
            && !self.counts_down(context)
            && self.board.is_as_drawn(self.tick(context))
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        let (id, is_alone) = (self.id(), self.steers() && !self.has_other_people());
        match (message, &mut self.end) {
            (ServerMessage::Snapshot(snapshot), None) if snapshot.match_id == id => {
                self.rejoining = false;
                // The server seats a resigner among the spectators, but this one asked to leave.
                let now = self.tick(context);
                if snapshot.seat.is_none() && self.board.result_stands(now, &context.look) {
                    context.send(ClientMessage::LEAVE);
                    return Some(Go::Home);
                }
                let seq = self.steering.seq.max(snapshot.last_seq);
                (self.steering, self.pause) =
                    (Steering::new(snapshot.tick, seq, context.now), None);
                self.board.replace(snapshot.clone());
            }
            // A pairing has called the player away, and the server parks this match.
            (ServerMessage::Snapshot(_), None) if is_alone => {
                let Snapshot { game, mode, tick, .. } = self.board.state().clone();
                context.session.note_parked(Parked {
                    match_id: id,
                    game,
                    mode,
                    tick,
                    day: self.info.day,
                    slot: self.info.slot.clone(),
                });
                return None;
            }
            (ServerMessage::MatchInfo(info), _) if info.match_id == id => self.info = info.clone(),
            (ServerMessage::Frame(frame), None) => {
                self.steering.fold(frame, &mut self.board, context);
                let lines = frame.events.iter().filter_map(|event| event.text.as_ref());
                lines.for_each(|line| context.announce(line));
            }
            (ServerMessage::Ack(ack), None) => self.steering.acknowledged(*ack, context),
            (ServerMessage::Presence(presence), None) => {
                self.steering.heard = (self.tick(context), context.now);
                self.pause = presence.paused.then(|| (presence.clone(), context.now));
            }
            (ServerMessage::Ended(ended), None) if ended.match_id == id => {
                return Some(self.finish(ended.outcome.clone(), false, context));
            }
            (ServerMessage::Error(error), None) if error.code == ErrorCode::NoSuchMatch => {
                self.fetch_end(context)
            }
            (ServerMessage::Error(error), None) if self.rejoining && error.seq.is_none() => {
                context.warn(&error.message);
                return Some(Go::Home);
            }
            (ServerMessage::Error(Error { seq: Some(seq), code, .. }), None) => {
                self.steering.unsettled.refuse(*seq);
                // The screen shows cooldowns.
                (*code == ErrorCode::NotReady).then_some(())?
            }
            (ServerMessage::Left(_), None) => {
                if self.board.state().seat.is_none() {
                    context.tell("The player has saved that match for later.");
                }
                return Some(Go::Home);
            }
            (ServerMessage::Welcome(welcome), _) => self.rejoin(welcome, context),
            (ServerMessage::Chat(chat), None) => self.hear(chat, context),
            // After the end it is the hall that speaks, and the hall's page keeps the line.
            (ServerMessage::Chat(chat), Some(_)) => {
                context.tell(chat_line(chat));
                return None;
            }
            (_, Some(end)) => end.receive(message, id, context)?,
            _ => return None,
        }
        Some(Go::Stay)
    }

    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        context: &mut Context,
    ) -> Option<Go> {
        if let Some(end) = &mut self.end {
            return end.fetched(path, result).map(|()| Go::Stay);
        }
        self.missed_end.as_mut()?.take(path, result)?;
        Some(match self.missed_end.take() {
            Some(Loading::Ready(replay)) => self.finish(replay.outcome, true, context),
            _ => {
                context.warn("The match went on without you while the connection was down.");
                Go::Home
            }
        })
    }

    fn pass_time(&mut self, context: &mut Context) {
        if context.session.is_welcomed() {
            self.end.iter_mut().for_each(|end| end.follow_rematch(self.board.state(), context));
        } else {
            self.end.iter_mut().for_each(End::lose_connection);
        }
        if self.has_other_people() {
            let is_awaited = self.is_awaited(context);
            if !std::mem::replace(&mut self.was_awaited, is_awaited) && is_awaited {
                context.ring();
            }
        }
        let (tick, is_stopped) =
            (self.tick(context), self.is_stopped(context) || self.end.is_some());
        self.steering.pass_time(tick, is_stopped, &mut self.board, context);
        self.steering.show(tick, &mut self.board, context);
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        let (tick, heard_at) = self.steering.heard;
        // A little after the tick, when its frame would have come.
        let change = self.board.next_change().filter(|_| !self.is_stopped(context));
        let change = change.map(|at| heard_at + Tick::LENGTH * at.since(tick) + Tick::LENGTH / 5);
        let drawings = [
            change,
            self.end.as_ref().map(|end| end.shown_from),
            self.counts_down(context).then_some(context.now + COUNTDOWN),
            self.steering.wake,
        ];
        drawings.into_iter().flatten().filter(|at| *at > context.now).min()
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        self.ping = context.ping;
        self.steering.show(self.tick(context), &mut self.board, context);
        self.board.draw(self.tick(context), &context.look, area, buffer);
        if context.session.lost.is_some() && self.end.is_none() {
            banner::draw_pause(vec!["Reconnecting. Your seat is held.".into()], area, buffer);
        } else if let Some((presence, since)) = self.pause.as_ref().filter(|_| !self.holds) {
            let lines =
                banner::pause_lines(presence, context.now - *since, &self.board.state().players);
            banner::draw_pause(lines, area, buffer);
        }
        if self.end.is_some() || self.is_stopped(context) {
            buffer.content.iter_mut().for_each(Target::clear);
        }
        self.end.iter().for_each(|end| end.draw(&self.board, context, area, buffer));
    }
}
