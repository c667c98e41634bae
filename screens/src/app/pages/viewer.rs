//! Plays a replay on the game's own screen, at any speed and in both directions.

use std::sync::Arc;

use tiltyard_protocol::{TICK_RATE, Tick};

use super::banner;
use super::prelude::*;
use crate::app::page::Playhead;
use crate::games::Board;
use crate::playback::Playback;

/// In quarters of real time.
const SPEEDS: [(u32, &str); 7] =
    [(1, "0.25×"), (2, "0.5×"), (4, "1×"), (8, "2×"), (16, "4×"), (32, "8×"), (64, "16×")];
const NORMAL_SPEED: usize = 2;
const SEEK: i64 = 5 * TICK_RATE as i64;
/// What is played of a quiet stretch when idle time is skipped, and after the last frame.
const LINGER: u32 = 3 * TICK_RATE / 2;

pub(in crate::app) struct Viewer {
    playback: Arc<Playback>,
    board: Board,
    /// In the match's own time.
    position: Duration,
    moved_at: Duration,
    speed: usize,
    paused: bool,
    skips_idle: bool,
    drawn: Tick,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Pause,
    Seek(i64),
    Tenth(u32),
    Step(bool),
    Speed(isize),
    SkipIdle,
    Back,
}

impl Viewer {
    pub(in crate::app) fn new(playback: Arc<Playback>, context: &Context) -> Self {
        let start = playback.first_tick();
        let board = Board::new(playback.known_at(start, None));
        Self {
            playback,
            board,
            position: Tick::LENGTH * start.0,
            moved_at: context.now,
            speed: NORMAL_SPEED,
            paused: false,
            skips_idle: true,
            drawn: start,
        }
    }

    fn tick(&self) -> Tick {
        Tick(
            u32::try_from(self.position.as_millis() / Tick::LENGTH.as_millis()).unwrap_or(u32::MAX),
        )
    }

    fn last(&self) -> Tick {
        self.playback.last_tick() + LINGER
    }

    fn is_running(&self) -> bool {
        !self.paused && self.tick() < self.last()
    }

    fn go_to(&mut self, position: Duration) {
        let before = self.tick();
        self.position = position
            .clamp(Tick::LENGTH * self.playback.first_tick().0, Tick::LENGTH * self.last().0);
        if self.playback.after(before) != self.playback.after(self.tick()) {
            self.board.set_known(self.playback.known_at(self.tick(), Some(self.board.known())));
        }
    }
}

impl Keyed for Viewer {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let idle = if self.skips_idle { "show idle time" } else { "skip idle time" };
        let own = [
            Binding::new(' ', if self.is_running() { "pause" } else { "play" }, Action::Pause),
            Binding::group([(Arrow::Left, -SEEK), (Arrow::Right, SEEK)], "seek").map(Action::Seek),
            Binding::group([(Arrow::Up, 1), (Arrow::Down, -1)], "speed").map(Action::Speed),
            Binding::group([('+', 1), ('=', 1), ('-', -1)], "speed")
                .map(Action::Speed)
                .unhinted()
                .with_buttons(&[]),
            Binding::group([(',', false), ('.', true)], "step")
                .map(Action::Step)
                .with_buttons(&["back", "on"]),
            Binding::new('i', idle, Action::SkipIdle),
            Binding::group(('0'..='9').zip(0..), "jump")
                .map(Action::Tenth)
                .unhinted()
                .with_buttons(&[]),
            Binding::group([(Key::Home, 0), (Key::End, 10)], "start, end")
                .map(Action::Tenth)
                .with_buttons(&["start", "end"])
                .unhinted(),
        ];
        own.into_iter().chain(back("back", Action::Back)).collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let tick = self.tick();
        self.moved_at = context.now;
        match action {
            Action::Pause if tick >= self.last() => {
                self.paused = false;
                self.go_to(Duration::ZERO);
            }
            Action::Pause => self.paused ^= true,
            Action::Seek(ticks) => self
                .go_to(Tick::LENGTH * (i64::from(tick.0) + ticks).clamp(0, u32::MAX.into()) as u32),
            Action::Tenth(tenths) => self.go_to(Tick::LENGTH * self.last().0 * tenths / 10),
            Action::Step(forward) => {
                self.paused = true;
                let next =
                    if forward { self.playback.after(tick) } else { self.playback.before(tick) };
                self.go_to(Tick::LENGTH * next.unwrap_or(tick).0);
            }
            Action::Speed(by) => {
                self.speed = self.speed.saturating_add_signed(by).min(SPEEDS.len() - 1)
            }
            Action::SkipIdle => self.skips_idle ^= true,
            Action::Back => return Go::Back,
        }
        Go::Stay
    }
}

impl Page for Viewer {
    fn guide(&self) -> &'static [&'static str] {
        self.board.listing().map_or(&[], |listing| listing.guide)
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        Some(format!("Replay: {}", summary::names(&self.board.state().players)))
    }

    fn place(&self, _: &Context) -> Option<Destination> {
        Some(Destination::Replay(self.board.state().match_id))
    }

    fn playhead(&self) -> Option<Playhead> {
        Some(Playhead {
            tick: self.tick(),
            running: self.is_running(),
            speed: SPEEDS[self.speed].1,
        })
    }

    fn seek(&mut self, tick: Tick, paused: bool) {
        self.paused = paused;
        self.go_to(Tick::LENGTH * tick.0);
    }

    fn is_as_drawn(&self, _: &Context) -> bool {
        let shown = |tick: Tick| (tick.0.div_ceil(TICK_RATE), tick >= self.last());
        shown(self.drawn) == shown(self.tick()) && self.board.is_as_drawn(self.tick())
    }

    fn status(&self, _: &Context, _: u16) -> Line<'static> {
        let last = self.playback.last_tick();
        let sign = if self.is_running() { "▶" } else { "■" };
        let (now, length) = (paint::clock(self.tick().min(last).0), paint::clock(last.0));
        Line::from(Span::styled(
            format!(" {sign} {now}/{length} {} ", SPEEDS[self.speed].1),
            palette::SELECTED,
        ))
    }

    fn pass_time(&mut self, context: &mut Context) {
        // Time spent behind another page is not played.
        let passed = (context.now - self.moved_at).min(5 * Tick::LENGTH);
        self.moved_at = context.now;
        if !self.is_running() {
            return;
        }
        let idle = self.skips_idle && self.tick().since(self.board.state().tick) >= LINGER;
        let next = self.playback.after(self.tick()).filter(|_| idle);
        let before = self.tick();
        self.go_to(next.map_or(self.position + passed * SPEEDS[self.speed].0 / 4, |next| {
            Tick::LENGTH * next.0
        }));
        let events = self.board.known().recent.iter().filter(|(at, _)| *at > before);
        events.filter_map(|(_, event)| event.text.as_ref()).for_each(|line| context.announce(line));
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        self.is_running().then(|| context.now + Tick::LENGTH / 2)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        self.drawn = self.tick();
        self.board.draw(self.tick(), &context.look, area, buffer);
        if self.tick() >= self.last() {
            banner::draw_result(&self.board, &self.playback.outcome, Vec::new(), area, buffer);
        }
    }
}
