//! A live match, for a player or a spectator.

use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::server::{Chat, Error, MatchInfo, Parked, Presence, Snapshot, Welcome};
use tiltyard_protocol::{ErrorCode, Outcome, Reason, TICK_RATE, Tick};

use super::leaving::{self, back_to_hall, is_lesson};
use super::result::ResultPage;
use super::steering::{Heard, Steering};
use super::{banner, summary};
use crate::games::match_state::MatchState;
use crate::games::{GameBoard, Hooks};
use crate::session::{Audience, ChatEntry};
use crate::ui::chat::entry_line;
use crate::ui::prelude::*;

/// How often the seconds of a pause are looked at.
const COUNTDOWN: Duration = Duration::from_millis(250);

pub(crate) struct MatchPage {
    board: GameBoard,
    info: MatchInfo,
    steering: Steering,
    /// As it was last drawn.
    ping: Option<u128>,
    /// While the match is paused: why, and since when.
    pause: Option<(Presence, Duration)>,
    asked_to_pause: bool,
    /// The match ended while the connection was down, and only its replay tells how.
    missed_end: Option<Query<ReplaySummary>>,
    /// The match has been asked for again, and has not come yet.
    is_rejoining: bool,
    /// It was this player's move when that was last looked at.
    was_awaited: bool,
    /// The player asked to leave before `info` came, on which the ways to leave depend.
    waits_to_leave: bool,
}

impl MatchPage {
    pub(crate) fn new(snapshot: Snapshot, context: &mut Context) -> Self {
        let mut steering = Steering::default();
        steering.restart(snapshot.tick, snapshot.last_seq, context.now);
        if snapshot.seat.is_some() && summary::people(&snapshot.players) > 1 {
            context.ring();
        }
        Self {
            board: GameBoard::new(MatchState::new(snapshot)),
            info: MatchInfo::default(),
            steering,
            ping: None,
            pause: None,
            asked_to_pause: false,
            missed_end: None,
            is_rejoining: false,
            was_awaited: true,
            waits_to_leave: false,
        }
    }

    /// With no key, all are let go.
    pub(crate) fn release(&mut self, key: Option<Key>) {
        self.steering.release(key);
    }

    fn id(&self) -> MatchId {
        self.board.state().match_id
    }

    /// A take-over is left and ended in the usual way, whatever its mode.
    fn hooks(&self) -> &'static dyn Hooks {
        if self.info.is_take_over() { &() } else { self.board.hooks() }
    }

    fn is_seated(&self) -> bool {
        self.board.state().seat.is_some()
    }

    fn has_other_people(&self) -> bool {
        self.is_seated() && summary::people(&self.board.state().players) > 1
    }

    fn is_awaited(&mut self, context: &Context) -> bool {
        !self.is_stopped(context) && self.board.awaits_viewer(self.tick(context), &context.look)
    }

    fn counts_down(&self, context: &Context) -> bool {
        (self.pause.is_some() && !self.asked_to_pause) || self.seconds_to_act(context).is_some()
    }

    /// In a tournament, until the player's first command.
    fn seconds_to_act(&self, context: &Context) -> Option<u32> {
        let by = self.info.act_by.filter(|_| self.is_seated() && self.steering.seq == 0)?;
        Some(by.since(self.tick(context)).div_ceil(TICK_RATE))
    }

    /// Shows a line for a moment, and keeps it. One who has resigned speaks as a spectator too.
    fn hear(&self, chat: &Chat, context: &mut Context) {
        let is_own = context.account.name() == chat.from;
        let is_player = self.board.state().players.iter().any(|player| player.name == chat.from);
        let audience = match !self.is_seated() && (is_own || !is_player) {
            true => Audience::Spectators(self.id()),
            false => Audience::Players(self.id()),
        };
        let entry = ChatEntry::Said(chat.clone(), audience);
        context.chat.set_unread(context.chat.unread() + usize::from(!is_own));
        context.tell(entry_line(&entry, context.chat.audience()));
        context.chat.add(entry);
    }

    fn is_stopped(&self, context: &Context) -> bool {
        self.pause.is_some() || !context.connection.is_welcomed()
    }

    /// The server's tick as nearly as it can be told: a quiet tick sends nothing.
    fn tick(&self, context: &Context) -> Tick {
        let heard = self.steering.heard;
        let passed = match (&self.pause, context.connection.is_welcomed()) {
            (Some(_), _) => Duration::ZERO,
            (None, false) => context.connection.lost_at().saturating_sub(heard.at),
            (None, true) => context.now - heard.at,
        };
        heard.tick_after(passed)
    }

    fn press_game_key(&mut self, key: Key, context: &mut Context) {
        if !self.is_stopped(context) {
            self.steering.press(key, self.tick(context), &mut self.board, context);
        }
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        if !self.is_seated() {
            return leaving::now(self.id(), &self.info, context);
        }
        if !context.connection.is_welcomed() {
            return Go::Home;
        }
        self.waits_to_leave = self.info.match_id != self.id() && !self.waits_to_leave;
        if self.waits_to_leave {
            return Go::Stay;
        }
        if self.board.result_stands(self.tick(context), &context.look) {
            return leaving::ask_finished(self.id(), self.has_other_people());
        }
        let (state, info) = (self.board.state(), &self.info);
        let own_way = self.hooks().leave(state, info, self.steering.seq > 0, context);
        own_way.unwrap_or_else(|| leaving::ask(state, info, context))
    }

    /// After a break in the connection, finds the match wherever it now is.
    fn rejoin(&mut self, welcome: &Welcome, context: &mut Context) -> Go {
        let (id, is_parked) = (self.id(), context.account.is_parked(self.id()));
        if let Some(last) = welcome.last_result.as_ref().filter(|last| last.info.match_id == id) {
            self.info = last.info.clone();
            return self.finish(last.outcome.clone(), context);
        }
        self.asked_to_pause = false;
        self.is_rejoining = welcome.playing.is_none() && (is_parked || !self.is_seated());
        match welcome.playing {
            Some(_) => {}
            None if is_parked => context.resume(id),
            None if self.is_seated() => self.fetch_end(context),
            None => context.watch(id),
        }
        Go::Stay
    }

    fn fetch_end(&mut self, context: &mut Context) {
        self.missed_end = Some(Query::new(format!("/api/v1/replays/{}", self.id()), context));
    }

    fn finish(&mut self, outcome: Outcome, context: &mut Context) -> Go {
        let (state, info) = (self.board.state(), &self.info);
        if let Some((seat, listing)) = state.seat.zip(self.board.listing()) {
            let counts = info.policy.counts && outcome.winners.contains(&seat);
            let losers = state.players.iter().filter(|it| !outcome.winners.contains(&it.seat));
            context
                .account
                .add_progress(listing, losers.filter_map(|it| it.bot.filter(|_| counts)));
            let is_skipped = is_lesson(state, info) && outcome.reason == Reason::Resigned;
            if is_skipped || self.hooks().skips_result(state, info, &outcome, context) {
                return leaving::now(self.id(), info, context);
            }
        }
        let (board, heard) = (GameBoard::new(self.board.known().clone()), self.steering.heard);
        Go::open(ResultPage::new(board, Some(heard), info.clone(), outcome, context)).in_place()
    }
}

impl Page for MatchPage {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        for row in self.board.keys(self.tick(context), &context.look) {
            keys.row(row, Self::press_game_key);
        }
        if self.pauses() {
            keys.on(leaving::PAUSE, "pause", |page, _| leaving::paused(&page.info.policy));
        }
        keys.chat(context);
        let label = if self.is_seated() { "quit" } else { "stop watching" };
        keys.on(Key::Esc, label, Self::leave).unhinted();
        keys.on('q', label, Self::leave);
    }

    fn guide(&self) -> &'static [&'static str] {
        self.board.guide()
    }

    fn steers(&self) -> bool {
        self.is_seated()
    }

    fn audience(&self) -> Option<Audience> {
        let audience = if self.is_seated() { Audience::Players } else { Audience::Spectators };
        Some(audience(self.id()))
    }

    fn pauses(&self) -> bool {
        self.is_seated() && self.info.policy.can_pause
    }

    fn set_covered(&mut self, covered: bool, context: &mut Context) {
        if covered || !context.connection.is_welcomed() {
            self.steering.release(None);
        }
        if self.pauses() && !self.is_rejoining && self.asked_to_pause != covered {
            self.asked_to_pause = covered;
            context.send(if covered { ClientMessage::Pause } else { ClientMessage::Unpause });
        }
    }

    fn status(&self, context: &Context, _: u16) -> Line<'static> {
        if let Some(seconds) = self.seconds_to_act(context) {
            let text = format!(" Act within {seconds} s, or forfeit.");
            return Span::styled(text, palette::BAD.bold()).into();
        }
        let text = match context.account.player() {
            _ if self.is_seated() => "",
            Some(_) => " ● Watching. Only spectators hear you.",
            None => " ● Watching",
        };
        let notes = [
            (context.chat.unread() > 0).then(|| format!(" {} in chat", context.chat.unread())),
            context.latency.ping(&context.device).map(|ms| format!(" ping {ms} ms")),
            (self.info.watchers > 0).then(|| format!(" {} watching", self.info.watchers)),
            context.waits.queue().map(|_| " In the queue".into()),
        ];
        let notes = notes.into_iter().flatten().map(|it| Span::styled(it + " ·", palette::FAINT));
        notes.chain([Span::styled(text, palette::GOOD)]).collect()
    }

    fn title(&mut self, context: &Context) -> Option<String> {
        let news = match (self.is_awaited(context), self.steering.seq) {
            (true, _) => "Your move: ",
            (false, 0) if self.has_other_people() => "Your match has begun: ",
            _ => "",
        };
        Some(format!("{news}{}", summary::names(&self.board.state().players)))
    }

    fn is_as_drawn(&self, context: &Context) -> bool {
        self.ping == context.latency.ping(&context.device)
            && !self.counts_down(context)
            && self.board.is_as_drawn(self.tick(context))
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        let id = self.id();
        match message {
            ServerMessage::Snapshot(snapshot) if snapshot.match_id == id => {
                // The server seats a resigner among the spectators, but this one asked to leave.
                let now = self.tick(context);
                if snapshot.seat.is_none() && self.board.result_stands(now, &context.look) {
                    return Some(leaving::now(id, &self.info, context));
                }
                (self.is_rejoining, self.pause) = (false, None);
                self.steering.restart(snapshot.tick, snapshot.last_seq, context.now);
                self.board.replace(snapshot.clone());
            }
            // A pairing has called the player away, and the server parks this match.
            ServerMessage::Snapshot(_) if self.is_seated() && self.info.policy.can_interrupt => {
                let Snapshot { game, mode, tick, .. } = self.board.state().clone();
                let MatchInfo { day, slot, .. } = self.info.clone();
                context.account.add_parked(Parked { match_id: id, game, mode, tick, day, slot });
                return None;
            }
            ServerMessage::MatchInfo(info) if info.match_id == id => {
                self.info = info.clone();
                if self.waits_to_leave {
                    return Some(self.leave(context));
                }
            }
            ServerMessage::Frame(frame) => self.steering.fold(frame, &mut self.board, context),
            ServerMessage::Ack(ack) => self.steering.acknowledged(*ack, context),
            ServerMessage::Presence(presence) => {
                self.steering.heard = Heard { tick: self.tick(context), at: context.now };
                self.pause = presence.paused.then(|| (presence.clone(), context.now));
            }
            ServerMessage::Ended(ended) if ended.match_id == id => {
                return Some(self.finish(ended.outcome.clone(), context));
            }
            ServerMessage::Error(error) if error.code == ErrorCode::NoSuchMatch => {
                self.fetch_end(context)
            }
            ServerMessage::Error(error) if self.is_rejoining && error.seq.is_none() => {
                context.warn(&error.message);
                return Some(back_to_hall(context));
            }
            ServerMessage::Error(Error { seq: Some(seq), code, .. }) => {
                self.steering.refused(*seq);
                // The screen shows cooldowns, so only another cause is worth a warning.
                return (*code == ErrorCode::NotReady).then_some(Go::Stay);
            }
            ServerMessage::Left(_) => {
                if !self.is_seated() {
                    context.tell("The player has saved that match for later.");
                }
                return Some(back_to_hall(context));
            }
            ServerMessage::Welcome(welcome) => return Some(self.rejoin(welcome, context)),
            ServerMessage::Chat(chat) => self.hear(chat, context),
            _ => return None,
        }
        Some(Go::Stay)
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        self.missed_end.iter_mut().map(|query| query as _).collect()
    }

    fn fetched(&mut self, context: &mut Context) -> Go {
        let Some(replay) = self.missed_end.take().and_then(|it| it.ready().cloned()) else {
            context.warn("The match went on without you while the connection was down.");
            return back_to_hall(context);
        };
        self.info.policy.can_rematch = false;
        self.finish(replay.outcome, context)
    }

    fn pass_time(&mut self, context: &mut Context) {
        if self.has_other_people() {
            let is_awaited = self.is_awaited(context);
            if !std::mem::replace(&mut self.was_awaited, is_awaited) && is_awaited {
                context.ring();
            }
        }
        let tick = self.tick(context);
        self.steering.pass_time(tick, self.is_stopped(context), &mut self.board, context);
        self.steering.show(tick, &mut self.board, context);
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        // A little after the tick, when its frame would have come.
        let change = self.board.next_change().filter(|_| !self.is_stopped(context));
        let change = change.map(|at| self.steering.heard.time_of(at) + Tick::LENGTH / 5);
        let countdown = self.counts_down(context).then_some(context.now + COUNTDOWN);
        let wakes = [change, countdown, self.steering.wake];
        wakes.into_iter().flatten().filter(|at| *at > context.now).min()
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        self.ping = context.latency.ping(&context.device);
        self.steering.show(self.tick(context), &mut self.board, context);
        self.board.draw(self.tick(context), &context.look, area, buffer);
        let pause = self.pause.as_ref().filter(|_| !self.asked_to_pause);
        if context.connection.lost().is_some() {
            let text = if self.is_seated() {
                "Reconnecting. Your seat is held."
            } else {
                "Reconnecting…"
            };
            banner::draw_pause(vec![text.into()], area, buffer);
        } else if let Some((presence, since)) = pause {
            let (age, players) = (context.now - *since, &self.board.state().players);
            banner::draw_pause(banner::pause_lines(presence, age, players), area, buffer);
        }
    }
}
