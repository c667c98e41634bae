//! From a visitor's bytes to keys, through the screens, to a drawing. The hall is a stand-in that
//! welcomes anyone, and starts any match against bots.

use std::collections::VecDeque;
use std::time::Duration;

use jiff::tz::TimeZone;
use serde_json::json;
use tiltyard_games::{Catalog, Match, Setup};
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::{BotLevel, MatchId, PlayerId, Seat, SeatedPlayer, Tick};
use tiltyard_screens::{App, Display, Effect, Event, Keyboard, Launch, Look, Start, Way};

/// Each read is drawn, so many more would slow the fuzzer.
const MOST_READS: usize = 40;

struct Visit {
    app: App,
    play: Option<Match>,
    now: Duration,
    events: VecDeque<Event>,
}

/// Reads are parted by `|`, and an empty one is a wait of a second. `@` is a click and `#` a new
/// size, with a byte each for the column and the row, counted from a space. Says whether any of it
/// was a key.
pub(super) fn keys(bytes: &[u8]) -> bool {
    let Ok(address) = "localhost".parse() else { return false };
    let app = App::new(Launch {
        start: Start::Hall { name: None, destination: Default::default(), preset: None },
        look: Look::default(),
        address,
        way: Way::Ssh { user: "Ada".into(), has_key: false },
        zone: TimeZone::UTC,
        muted: Default::default(),
    });
    let mut visit = Visit { app, play: None, now: Duration::ZERO, events: VecDeque::new() };
    let (mut keyboard, mut display) = (Keyboard::default(), Display::default());
    let (mut size, mut any_key) = ((80, 24), false);
    let number = |byte: u8| u16::from(byte.wrapping_sub(b' '));
    visit.tick();
    for read in bytes.split(|byte| *byte == b'|').take(MOST_READS) {
        match *read {
            [] => (0..20).for_each(|_| visit.tick()),
            [b'@', x, y] => visit.events.push_back(Event::ClickAt(number(x), number(y))),
            [b'#', columns, rows] => size = (number(columns).min(200), number(rows).min(60)),
            _ => visit.events.extend(keyboard.read(read, visit.now)),
        }
        if keyboard.deadline().is_some_and(|deadline| deadline <= visit.now) {
            visit.events.extend(keyboard.expire(visit.now));
        }
        any_key |= visit.events.iter().any(|event| !matches!(event, Event::ClickAt(..)));
        visit.events = visit.events.drain(..).map(|event| display.resolve_click(event)).collect();
        visit.tick();
        // Nothing that was typed may reach a terminal as a command.
        let text = display.draw(&mut visit.app, size);
        let signals = ["\x1b[", "\x1b]2;", "\x1b\\", "\x07"];
        let rest = signals.iter().fold(text.clone(), |rest, signal| rest.replace(signal, ""));
        assert!(!rest.contains(char::is_control), "{text:?}");
    }
    any_key
}

impl Visit {
    fn tick(&mut self) {
        self.now += Tick::LENGTH;
        self.events.push_back(Event::Wake);
        let mut frame = Vec::new();
        if self.play.as_mut().is_some_and(|play| play.advance(&mut frame).new_scene) {
            self.show_match();
        }
        self.hear(&frame);
        while let Some(event) = self.events.pop_front() {
            self.app.handle(event, self.now).into_iter().for_each(|one| _ = self.perform(one));
        }
    }

    fn hear(&mut self, json: &[u8]) {
        self.events.extend(serde_json::from_slice(json).map(Event::Message));
    }

    fn show_match(&mut self) {
        let mut snapshot = Vec::new();
        self.play.iter().for_each(|play| play.write_snapshot(Some(Seat(0)), 0, &mut snapshot));
        self.hear(&snapshot);
    }

    fn perform(&mut self, effect: Effect) -> Option<()> {
        match effect {
            Effect::Connect => self
                .events
                .push_back(Event::Connected { server_id: String::new(), identities: Vec::new() }),
            Effect::Send(ClientMessage::Hello(hello)) => {
                let player =
                    hello.name.map(|name| json!({"id": PlayerId::default(), "name": name}));
                let welcome =
                    json!({"type": "welcome", "player": player, "token": "", "parked": []});
                self.hear(welcome.to_string().as_bytes());
            }
            Effect::Send(ClientMessage::Create(create)) => {
                let players = Seat::first(create.seats?.into()).map(|seat| SeatedPlayer {
                    seat,
                    bot: (seat != Seat(0)).then_some(BotLevel::Easy),
                    ..Default::default()
                });
                let setup =
                    Setup::new(MatchId::default(), 1.into(), create.options?, players.collect());
                let mode = Catalog::default().find(&create.game, &create.mode);
                self.play = mode.and_then(|mode| mode.start(setup)).ok();
                self.show_match();
            }
            Effect::Send(ClientMessage::Command(sent)) => {
                self.play.as_mut()?.command(Seat(0), &sent.command).ok()?
            }
            _ => {}
        }
        Some(())
    }
}
