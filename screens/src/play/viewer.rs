//! Plays a replay on the game's own screen, at any speed and in both directions.

use std::sync::Arc;

use tiltyard_protocol::{TICK_RATE, Tick};

use super::playback::Playback;
use super::{banner, summary, take_over};
use crate::games::GameBoard;
use crate::ui::prelude::*;

/// In quarters of real time.
const SPEEDS: [(u32, &str); 7] =
    [(1, "0.25×"), (2, "0.5×"), (4, "1×"), (8, "2×"), (16, "4×"), (32, "8×"), (64, "16×")];
const NORMAL_SPEED: usize = 2;
const SEEK: i32 = 5 * TICK_RATE as i32;
/// What is played of a quiet stretch when idle time is skipped, and after the last frame.
const LINGER: u32 = 3 * TICK_RATE / 2;

pub(crate) struct Viewer {
    playback: Arc<Playback>,
    board: GameBoard,
    /// In the match's own time.
    position: Duration,
    moved_at: Duration,
    speed: usize,
    paused: bool,
    skips_idle: bool,
    drawn: Tick,
}

impl Viewer {
    pub(crate) fn new(playback: Arc<Playback>, context: &Context) -> Self {
        let start = playback.first_tick();
        let board = GameBoard::new(playback.known_at(start, None));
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

    pub(crate) fn seek(&mut self, tick: Tick, paused: bool, context: &Context) {
        (self.paused, self.moved_at) = (paused, context.now);
        self.go_to(Tick::LENGTH * tick.0);
    }

    fn jump(&mut self, tenths: u64, context: &mut Context) {
        self.seek(Tick((u64::from(self.last().0) * tenths / 10) as u32), self.paused, context);
    }

    fn change_speed(&mut self, by: isize, _: &mut Context) {
        self.speed = self.speed.saturating_add_signed(by).min(SPEEDS.len() - 1);
    }

    fn take_over(&mut self, context: &mut Context) -> Go {
        self.paused = true;
        if self.tick() >= self.playback.last_tick() {
            context.warn("The match is over by now. Go back a little, and take over there.");
            return Go::Stay;
        }
        take_over::ask(self.board.state(), self.tick())
    }

    fn tick(&self) -> Tick {
        let ticks = self.position.as_millis() / Tick::LENGTH.as_millis();
        Tick(ticks.try_into().unwrap_or(u32::MAX))
    }

    /// A replay that stands still, as after a link or a step, shows what its moment did.
    fn board_tick(&self) -> Tick {
        if self.paused { self.board.past_suspense(self.tick()) } else { self.tick() }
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

impl Page for Viewer {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        let (tick, is_running) = (self.tick(), self.is_running());
        let from = if tick < self.last() { tick } else { Tick(0) };
        let label = if is_running { "pause" } else { "play" };
        keys.on(' ', label, move |page, context| page.seek(from, is_running, context));
        let seeks = Binding::group([(Arrow::Left, -SEEK), (Arrow::Right, SEEK)], "seek");
        let seeks = seeks.map(|by| Tick(tick.0.saturating_add_signed(by)));
        keys.row(seeks, |page, to, context| page.seek(to, page.paused, context));
        keys.on('t', "take over", Self::take_over);
        keys.row(Binding::group([(Arrow::Up, 1), (Arrow::Down, -1)], "speed"), Self::change_speed);
        let signs = Binding::group([('+', 1), ('=', 1), ('-', -1)], "speed");
        keys.row(signs, Self::change_speed).unhinted();
        let steps = [(',', self.playback.before(tick)), ('.', self.playback.after(tick))];
        let steps = Binding::group(steps, "step");
        keys.row(steps, move |page, to, context| page.seek(to.unwrap_or(tick), true, context));
        let idle = if self.skips_idle { "show idle time" } else { "skip idle time" };
        keys.on('i', idle, |page, _| page.skips_idle ^= true);
        let tenths = Binding::group(('0'..='9').zip(0..), "jump");
        keys.row(tenths, Self::jump).unhinted();
        let ends = Binding::group([(Key::Home, 0), (Key::End, 10)], "start, end");
        keys.row(ends, Self::jump).unhinted();
        keys.back();
    }

    fn guide(&self) -> &'static [&'static str] {
        self.board.guide()
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        Some(format!("Replay: {}", summary::names(&self.board.state().players)))
    }

    fn is_as_drawn(&self, _: &Context) -> bool {
        let shown = |tick: Tick| (tick.0.div_ceil(TICK_RATE), tick >= self.last());
        shown(self.drawn) == shown(self.tick()) && self.board.is_as_drawn(self.board_tick())
    }

    fn status(&self, _: &Context, _: u16) -> Line<'static> {
        let last = self.playback.last_tick();
        let sign = if self.is_running() { "▶" } else { "■" };
        let (now, length) = (paint::clock(self.tick().min(last).0), paint::clock(last.0));
        let speed = SPEEDS[self.speed].1;
        Span::styled(format!(" {sign} {now}/{length} {speed} "), palette::SELECTED).into()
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
        self.go_to(next.map_or(self.position + passed * SPEEDS[self.speed].0 / 4, |next| {
            Tick::LENGTH * next.0
        }));
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        self.is_running().then(|| context.now + Tick::LENGTH / 2)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        self.drawn = self.tick();
        self.board.draw(self.board_tick(), &context.look, area, buffer);
        if self.tick() >= self.last() {
            let outcome = &self.playback.outcome;
            banner::draw_result(
                &self.board,
                outcome,
                None,
                Vec::new(),
                &context.look,
                area,
                buffer,
            );
        }
    }
}
