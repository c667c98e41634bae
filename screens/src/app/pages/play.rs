//! A live match, for a player or a spectator, and what follows its end.

use tiltyard_protocol::client::{AboutMatch, Command};
use tiltyard_protocol::http::{LiveMatch, ReplaySummary};
use tiltyard_protocol::server::{Chat as Said, Presence, Snapshot, Welcome};
use tiltyard_protocol::{
    Direction, ErrorCode, MatchId, Object, Outcome, Reason, SeatedPlayer, TICK_RATE, Tick,
};

use super::banner;
use super::chat::Chat;
use super::dialog::Dialog;
use super::prelude::*;
use super::viewer::Opening;
use crate::app::context::chat_line;
use crate::games::{Board, Control, step_command};
use crate::match_state::MatchState;

/// The last blow is seen to land, and keys still being hammered do nothing, before the result shows.
const LAST_LOOK: Duration = Duration::from_millis(1500);
/// Animations are over this long after a frame, and only clocks still move.
const ANIMATION: Duration = Duration::from_secs(3);

pub(in crate::app) struct Play {
    board: Board,
    /// A tick, and when it was.
    heard: (Tick, Duration),
    seq: u64,
    last_command: Object,
    /// The last command was the same as the one before.
    repeated: bool,
    /// While the match is paused: why, and since when.
    pause: Option<(Presence, Duration)>,
    /// The match ended while the connection was down, and its result is being fetched.
    missed_end: Option<Loading<ReplaySummary>>,
    /// The match has been asked for again, and has not come yet.
    rejoining: bool,
    end: Option<End>,
}

struct End {
    outcome: Outcome,
    shown_from: Duration,
    hidden: bool,
    /// The latest news of a rematch.
    rematch: String,
    /// Either side's offer is waiting for an answer.
    offered: bool,
    /// The rematch that this spectator has asked to watch.
    followed: Option<MatchId>,
}

impl End {
    fn announce(&mut self, rematch: String, offered: bool) {
        (self.rematch, self.offered, self.hidden) = (rematch, offered, false);
    }

    /// The server forgets an offer when either player's connection goes.
    fn lose_offer(&mut self) {
        if self.offered {
            self.announce("The rematch was lost with the connection.".into(), false);
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Game,
    Chat,
    Leave,
    Rematch,
    Replay,
    Peek,
}

impl Play {
    pub(in crate::app) fn new(snapshot: Snapshot, context: &Context) -> Self {
        let (heard, seq) = ((snapshot.tick, context.now), snapshot.last_seq);
        Self {
            board: Board::new(MatchState::new(snapshot)),
            heard,
            seq,
            last_command: Object::new(),
            repeated: false,
            pause: None,
            missed_end: None,
            rejoining: false,
            end: None,
        }
    }

    fn id(&self) -> MatchId {
        self.board.state().match_id
    }

    fn is_watching(&self) -> bool {
        self.board.state().seat.is_none() && self.end.is_none()
    }

    /// Marks what the players did not hear. One who has resigned speaks as a spectator too.
    fn chat_line(&self, chat: &Said, context: &Context) -> Line<'static> {
        let own = context.session.player.as_ref().is_some_and(|own| own.name == chat.from);
        let seated = self.board.state().players.iter().any(|player| player.name == chat.from);
        let mut line = chat_line(chat);
        if self.is_watching() && (own || !seated) {
            line.spans.insert(0, Span::styled("(spectators only) ", palette::GOOD));
        }
        line
    }

    fn is_stopped(&self, context: &Context) -> bool {
        self.pause.is_some() || !context.session.is_welcomed()
    }

    /// The server's tick as nearly as it can be told: a quiet tick sends nothing.
    fn tick(&self, context: &Context) -> Tick {
        let (tick, at) = self.heard;
        let passed = match () {
            () if self.end.is_some() => (context.now - at).min(LAST_LOOK),
            () if self.is_stopped(context) => Duration::ZERO,
            () => context.now - at,
        };
        tick + (passed.as_millis() / Tick::LENGTH.as_millis()) as u32
    }

    fn pace(&mut self, context: &Context) -> Duration {
        Tick::LENGTH * self.board.step_ticks(self.tick(context), &context.look).clamp(1, TICK_RATE)
    }

    fn command(&mut self, command: Object, context: &mut Context) {
        self.seq = self.seq.saturating_add(1);
        self.repeated = std::mem::replace(&mut self.last_command, command.clone()) == command;
        context.send(ClientMessage::Command(build!(Command {
            command,
            seq: Some(self.seq),
            match_id: Some(self.id())
        })));
    }

    fn press_game_key(&mut self, context: &mut Context) {
        let (key, pace) = (context.pressed, self.pace(context));
        match self.board.press(key, self.tick(context), &context.look) {
            Some(Control::Do(command)) => self.command(command, context),
            Some(Control::Walk(direction)) => {
                let (now, releases) = (context.now, context.terminal_reports_releases);
                let fresh = context.walker.press(key, now, releases, pace);
                let counted = self.board.foothold(self.tick(context), &context.look).is_some();
                let tapped = if releases { fresh } else { context.walker.taps.is_tap(key, now) };
                if counted && tapped {
                    context.walker.taps.push(direction);
                } else if fresh {
                    self.walk_on(direction, context);
                }
            }
            None => {}
        }
    }

    /// A held key's step must not take the place of a tap's.
    fn walk_on(&mut self, direction: Direction, context: &mut Context) {
        if context.walker.taps.is_empty() {
            self.command(step_command(direction), context);
        }
    }

    fn walk_taps(&mut self, context: &mut Context) {
        if context.walker.taps.is_empty() {
            return;
        }
        let foothold = self.board.foothold(self.tick(context), &context.look);
        let foothold = foothold.filter(|_| !self.is_stopped(context));
        if let Some(direction) = context.walker.taps.next(foothold, context.now) {
            self.command(step_command(direction), context);
        }
    }

    /// A spectator hears the hall's news again once the match is over, and a rematch is in it.
    fn follow_rematch(&mut self, context: &mut Context) {
        let state = self.board.state();
        let Some(end) = self.end.as_mut().filter(|_| state.seat.is_none()) else { return };
        let who = |player: &SeatedPlayer| player.bot.map_or(Ok(player.id), Err);
        let is_rematch = |live: &&LiveMatch| {
            live.id > state.match_id
                && (&live.game, &live.mode) == (&state.game, &state.mode)
                && live.players.iter().map(who).eq(state.players.iter().map(who))
        };
        if let Some(match_id) = context.hall.matches.iter().find(is_rematch).map(|live| live.id)
            && end.followed.replace(match_id) != Some(match_id)
        {
            context.send(ClientMessage::Watch(build!(AboutMatch { match_id })));
        }
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        let result_stands = self.board.result_stands(self.tick(context), &context.look);
        let state = self.board.state();
        if state.seat.is_none() || self.end.is_some() || !context.session.is_welcomed() {
            context.send(ClientMessage::Leave);
            return Go::Home;
        }
        let alone = state.players.iter().filter(|player| player.bot.is_none()).count() == 1;
        if result_stands {
            return Go::open(Dialog::leave_early(self.id(), alone));
        }
        let saved_before = context.session.parked.iter().any(|saved| saved.game == state.game);
        Go::open(Dialog::leave_match(self.id(), alone.then_some(saved_before)))
    }

    /// After a break in the connection, finds the match wherever it now is.
    fn rejoin(&mut self, welcome: &Welcome, context: &mut Context) {
        let about = build!(AboutMatch { match_id: self.id() });
        self.end.iter_mut().for_each(End::lose_offer);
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

    fn finish(&mut self, outcome: Outcome, context: &mut Context) -> Go {
        let delay = if outcome.reason == Reason::PlayedOut { LAST_LOOK } else { Duration::ZERO };
        let watching = self.board.state().seat.is_none();
        self.end = Some(End {
            outcome,
            shown_from: context.now + delay,
            hidden: false,
            rematch: if watching { "Stay, and you will see any rematch." } else { "" }.into(),
            offered: false,
            followed: None,
        });
        (self.pause, context.notice) = (None, None);
        Go::Front
    }
}

impl Keyed for Play {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let (seated, chat) =
            (self.board.state().seat.is_some(), Binding::new('/', "chat", Action::Chat));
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
            return game.chain([chat]).chain(out).collect();
        };
        let mut rows = Vec::new();
        if end.shown_from <= context.now {
            rows.extend(seated.then(|| Binding::new('r', "rematch", Action::Rematch)));
            rows.push(Binding::new('v', "view the replay", Action::Replay));
            rows.push(Binding::new(
                Key::Tab,
                if end.hidden { "result" } else { "see the board" },
                Action::Peek,
            ));
            rows.push(chat);
            // Leaving declines an offer, and Enter is as likely to have meant yes.
            let enter = Binding::new(Key::Enter, "hall", Action::Leave).unhinted();
            rows.extend((!end.offered).then_some(enter));
        }
        rows.extend(back("hall", Action::Leave));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Game if self.is_stopped(context) => {}
            Action::Game => self.press_game_key(context),
            Action::Chat if self.is_watching() => return Go::open(Chat::among_spectators()),
            Action::Chat => return Go::open(Chat::new()),
            Action::Leave => return self.leave(context),
            Action::Rematch => {
                context.send(ClientMessage::Rematch(build!(AboutMatch { match_id: self.id() })))
            }
            Action::Replay => return Go::open(Opening::new(self.id(), context)),
            Action::Peek => self.end.iter_mut().for_each(|end| end.hidden ^= true),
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

    fn status(&self, _: &Context, _: u16) -> Line<'static> {
        Span::styled(
            if self.is_watching() { " ● Watching. Only spectators hear you." } else { "" },
            palette::GOOD,
        )
        .into()
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        let id = self.id();
        match (message, &mut self.end) {
            (ServerMessage::Snapshot(snapshot), None) if snapshot.match_id == id => {
                self.rejoining = false;
                // The server seats a resigner among the spectators, but this one asked to leave.
                let now = self.tick(context);
                if snapshot.seat.is_none() && self.board.result_stands(now, &context.look) {
                    context.send(ClientMessage::Leave);
                    return Some(Go::Home);
                }
                (self.heard, self.pause) = ((snapshot.tick, context.now), None);
                self.seq = self.seq.max(snapshot.last_seq);
                self.board.replace(snapshot.clone());
            }
            (ServerMessage::Frame(frame), None) => {
                self.heard = (frame.tick, context.now);
                self.board.fold(frame);
            }
            (ServerMessage::Presence(presence), None) => {
                self.heard = (self.tick(context), context.now);
                self.pause = presence.paused.then(|| (presence.clone(), context.now));
            }
            (ServerMessage::Ended(ended), None) if ended.match_id == id => {
                return Some(self.finish(ended.outcome.clone(), context));
            }
            (ServerMessage::Error(error), None) if error.code == ErrorCode::NoSuchMatch => {
                self.fetch_end(context)
            }
            (ServerMessage::Error(error), None) if self.rejoining && error.seq.is_none() => {
                context.warn(&error.message);
                return Some(Go::Home);
            }
            // A held key repeats before its cooldown is heard of, and the screen shows cooldowns.
            (ServerMessage::Error(error), None)
                if error.code == ErrorCode::NotReady && self.repeated => {}
            (ServerMessage::Left(_), None) => {
                if self.board.state().seat.is_none() {
                    context.tell("The player has saved that match for later.");
                }
                return Some(Go::Home);
            }
            (ServerMessage::Welcome(welcome), _) => self.rejoin(welcome, context),
            (ServerMessage::Chat(chat), _) => context.tell(self.chat_line(chat, context)),
            (ServerMessage::Table(_), Some(end)) => {
                end.announce("Rematch offered. Waiting for an answer…".into(), true)
            }
            (ServerMessage::RematchOffered(offer), Some(end)) if offer.match_id == id => {
                let (from, key) = (&offer.from, context.look.keymap.label('r'));
                let news =
                    format!("{from} wants a rematch. Press {key} to accept, or Esc to decline.");
                end.announce(news, true);
            }
            (ServerMessage::RematchWithdrawn(offer), Some(end)) if offer.match_id == id => {
                end.announce(format!("{} has left, so there is no rematch.", offer.from), false);
            }
            (ServerMessage::Error(error), Some(end)) if error.code == ErrorCode::TableClosed => {
                end.announce(error.message.clone(), false)
            }
            (ServerMessage::Error(error), Some(end)) if error.code == ErrorCode::NoSuchMatch => {
                end.announce(String::new(), false);
                context.warn("The rematch has lapsed. Start a new match from the hall.");
            }
            // A command that was on its way when the match ended.
            (ServerMessage::Error(error), Some(_)) if error.seq.is_some() => {}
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
        self.missed_end.as_mut()?.take(path, result)?;
        Some(match self.missed_end.take() {
            Some(Loading::Ready(replay)) => self.finish(replay.outcome, context),
            _ => {
                context.warn("The match went on without you while the connection was down.");
                Go::Home
            }
        })
    }

    fn pass_time(&mut self, context: &mut Context) {
        if context.session.is_welcomed() {
            self.follow_rematch(context);
        } else {
            self.end.iter_mut().for_each(End::lose_offer);
        }
        self.walk_taps(context);
        if context.walker.next_wake().is_none_or(|at| at > context.now) {
            return;
        }
        let pace = self.pace(context);
        if let Some(key) = context.walker.due(context.now, pace)
            && !self.is_stopped(context)
            && let Some(Control::Walk(direction)) =
                self.board.press(key, self.tick(context), &context.look)
        {
            self.walk_on(direction, context);
        }
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        let quiet_for = context.now - self.heard.1;
        let redraw = match &self.end {
            Some(end) if context.now >= end.shown_from && quiet_for >= LAST_LOOK => return None,
            _ if quiet_for < ANIMATION => Tick::LENGTH,
            _ => 5 * Tick::LENGTH,
        };
        // In step with the ticks, and a little after them, when a frame would have come.
        let beats = (quiet_for.as_millis() / redraw.as_millis()) as u32 + 1;
        let redraw = self.heard.1 + redraw * beats + Tick::LENGTH / 5;
        Some(context.walker.next_wake().map_or(redraw, |step| step.min(redraw)))
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        self.board.draw(self.tick(context), &context.look, area, buffer);
        if context.session.lost.is_some() && self.end.is_none() {
            banner::draw_pause(vec!["Reconnecting. Your seat is held.".into()], area, buffer);
        } else if let Some((presence, since)) = &self.pause {
            let lines =
                banner::pause_lines(presence, context.now - *since, &self.board.state().players);
            banner::draw_pause(lines, area, buffer);
        }
        if let Some(end) =
            self.end.as_ref().filter(|end| end.shown_from <= context.now && !end.hidden)
        {
            let (id, address) = (self.id(), &context.address);
            let footer = vec![
                Line::default(),
                Line::styled(format!("  Replay {id}"), palette::FAINT),
                Line::raw(format!("  curl {address}/api/v1/replays/{id}/log")),
                Line::default(),
                Line::styled(format!("  {}", end.rematch), palette::GOLD.bold()),
            ];
            banner::draw_result(&self.board, &end.outcome, footer, area, buffer);
        }
    }
}
