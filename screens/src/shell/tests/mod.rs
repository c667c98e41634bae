//! The core, driven by events alone, on a clock of the test's own.

mod champions;
mod connection;
mod hall;
mod lists;
mod records;
mod refreshing;
mod results;
mod steering;
mod talk;
mod typing;

use jiff::tz::TimeZone;
use serde_json::{Value, json};
use tiltyard_games::siege::{VILLAGES, Village, designs};
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::server::{Doors, MatchInfo, Welcome};
use tiltyard_protocol::{Alerts, Player, PlayerId, Policy, Seat};

use super::*;
use crate::games::rig::Rig;
use crate::session::Identity;

const NOTHING: [Value; 0] = [];

/// As the server welcomes Ada, with these fields changed.
fn welcome(changes: Value) -> Value {
    let mut welcome = json!(ServerMessage::Welcome(Welcome {
        player: Some(Player { name: "Ada".into(), ..Default::default() }),
        token: Some("secret".into()),
        doors: Some(Doors::default()),
        alerts: Some(Alerts::default()),
        progress: Some(Vec::new()),
        acks: true,
        ..Default::default()
    }));
    welcome.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    welcome
}

/// What follows the first snapshot of a match at a table.
fn match_info(is_alone: bool) -> Value {
    let (can_save, can_pause, can_interrupt) = (is_alone, is_alone, is_alone);
    let policy = Policy {
        can_save,
        can_pause,
        can_interrupt,
        can_rematch: true,
        can_watch: true,
        counts: true,
    };
    json!(ServerMessage::MatchInfo(MatchInfo { policy, ..Default::default() }))
}

fn hello(token: Option<&str>) -> [Value; 1] {
    let mut hello = json!({"type": "hello", "protocol": 1, "acks": true, "encoding": "compact", "all_compact": true});
    token.inspect(|token| hello["token"] = json!(token));
    [hello]
}

fn maze() -> Rig {
    Rig::new("maze/solo", json!({}), &[("Ada", None)], 1)
}

fn snapshot(rig: &Rig) -> Value {
    json!(ServerMessage::Snapshot(rig.board.state().clone()))
}

fn chat(text: &str) -> Value {
    json!({"type": "chat", "text": text})
}

/// Ada's new duel with Brin.
fn duel() -> Rig {
    Rig::new("arena/classic", json!({}), &[("Ada", None), ("Brin", None)], 1)
}

fn draft(text: &str) -> Value {
    let plan = text.parse::<Village>().unwrap().plan();
    json!({"type": "draft", "village": text, "plan": plan, "designs": designs(), "budget": 1000})
}

/// Ada's, with a seat free.
fn table() -> Value {
    let player = json!({"id": PlayerId::default(), "name": "Ada", "seat": 0});
    json!({"type": "table", "code": "BCDFG", "game": "arena", "mode": "classic", "seats": 2, "players": [player], "url": "http://localhost:7878/join/BCDFG"})
}

fn queued() -> Value {
    json!({"type": "queued", "game": "arena", "mode": "tactical", "rated": true, "keep": true})
}

fn ended() -> Value {
    let outcome = json!({"winners": [], "reason": "resigned", "seats": []});
    json!({"type": "ended", "match": PlayerId::default(), "outcome": outcome})
}

struct Client {
    app: App,
    now: Duration,
    /// The paths that it has asked for over HTTP, and that have had no answer.
    fetches: Vec<String>,
}

impl Client {
    fn start(server: &str, name: Option<&str>, destination: Destination) -> Self {
        let name = name.map(|name| name.parse().unwrap());
        let app = App::new(Launch {
            start: Start::Hall { name, destination, preset: None },
            look: Look::default(),
            address: server.parse().unwrap(),
            way: Way::Terminal { program: "tiltyard".into() },
            zone: TimeZone::UTC,
            muted: Default::default(),
        });
        let mut client = Self { app, now: Duration::ZERO, fetches: Vec::new() };
        assert_eq!(client.send(Event::Wake), [json!("connect")]);
        client
    }

    /// Connected, as someone who has played on `localhost` before.
    fn connect(&mut self) -> Vec<Value> {
        let (name, token, hosts) = ("Ada".into(), "secret".into(), vec!["localhost".into()]);
        let identities =
            vec![Identity { id: PlayerId::default(), name, token, hosts, in_use: false }];
        self.send(Event::Connected { server_id: "one".into(), identities })
    }

    fn linked(destination: Destination) -> Self {
        Self::start("localhost", None, destination)
    }

    fn in_hall() -> Self {
        let mut client = Self::linked(Destination::Hall);
        client.sign_in(json!({}));
        client
    }

    /// With these fields of the welcome changed.
    fn sign_in(&mut self, changes: Value) -> Vec<Value> {
        self.connect();
        self.hear(welcome(changes))
    }

    /// In the rig's match, as it now stands.
    fn at(rig: &Rig) -> Self {
        let mut client = Self::in_hall();
        client.enter(rig);
        client
    }

    fn enter(&mut self, rig: &Rig) {
        self.hear(snapshot(rig));
        self.hear(match_info(crate::play::summary::people(&rig.board.state().players) == 1));
    }

    fn disconnect(&mut self) {
        self.send(Event::Disconnected("reset".into()));
    }

    /// Answers the oldest request whose path holds `part`.
    fn answer(&mut self, part: &str, result: Result<Value, &str>) {
        let place = self.fetches.iter().position(|path| path.contains(part));
        let path =
            self.fetches.remove(place.unwrap_or_else(|| panic!("no {part}: {:?}", self.fetches)));
        let result = result.map(|body| body.to_string().into()).map_err(String::from);
        self.send(Event::Fetched { path, result });
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> String {
        let screen = self.screen(80, 24);
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
        screen
    }

    /// Gives the messages that the event had sent, and `"connect"` for a new attempt.
    fn send(&mut self, event: Event) -> Vec<Value> {
        let describe = |effect| match effect {
            Effect::Send(message) => Some(json!(message)),
            Effect::Connect => Some(json!("connect")),
            Effect::Fetch(path) => {
                self.fetches.push(path);
                None
            }
            _ => None,
        };
        self.app.handle(event, self.now).into_iter().filter_map(describe).collect()
    }

    /// A key for each character.
    fn types(&mut self, keys: &str) -> Vec<Value> {
        let key = |character| match character {
            '\r' => Key::Enter,
            '⎋' => Key::Esc,
            '←' => Arrow::Left.into(),
            '→' => Arrow::Right.into(),
            '↑' => Arrow::Up.into(),
            '↓' => Arrow::Down.into(),
            '⇤' => Key::Home,
            '⇥' => Key::End,
            '⌫' => Key::Backspace,
            '⌦' => Key::Delete,
            _ => Key::Char(character),
        };
        keys.chars().flat_map(|character| self.send(Event::Press(key(character)))).collect()
    }

    fn hear(&mut self, message: Value) -> Vec<Value> {
        self.send(Event::Message(serde_json::from_value(message).unwrap()))
    }

    fn sleep(&mut self) -> Vec<Value> {
        self.now = self.app.next_wake().unwrap();
        self.send(Event::Wake)
    }

    fn screen(&mut self, width: u16, height: u16) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.app.draw(&mut buffer);
        paint::text_of(&buffer)
    }
}

#[test]
fn the_hall_asks_for_no_wake_up_and_keeps_its_layout_under_wide_text() {
    let mut client = Client::in_hall();
    let names = ["孫悟空".repeat(8), "Zoe\u{308}".into(), "Ada".into()];
    client.hear(json!({"type": "hall", "online_count": 3, "online": names, "match_count": 0, "matches": [], "waiting": []}));
    client.hear(
        json!({"type": "chat", "from": names[0], "text": "こんにちは、世界。\u{1b}[2J".repeat(3)}),
    );
    assert_eq!(client.app.next_wake(), None);
    let screen = client.screen(80, 24);
    assert!(screen.lines().skip(16).take(7).all(|row| Line::raw(row).width() == 80));
    insta::assert_snapshot!(screen);
}

#[test]
fn the_screens_carry_on_in_another_thread() {
    let mut client = Client::in_hall();
    client.send(Event::Press('j'.into()));
    let before = client.screen(80, 24);
    assert_eq!(std::thread::spawn(move || client.screen(80, 24)).join().unwrap(), before);
}

#[test]
fn the_queue_offers_the_bot_at_no_cost_of_the_place() {
    let mut client = Client::in_hall();
    client.hear(queued());
    client.shows("without losing your place");
    assert_eq!(client.send(Event::Press('B'.into()))[0]["bot"], "easy");
}

#[test]
fn a_finished_racer_leaves_for_the_hall_and_is_not_asked_to_resign() {
    let mut rig = Rig::new("maze/race", json!({}), &[("Ada", None), ("Brin", None)], 1);
    rig.advance(60);
    let mut snapshot = snapshot(&rig);
    let entities = snapshot["view"]["entities"].as_array_mut().unwrap();
    entities.iter_mut().find(|entity| entity["seat"] == 0).unwrap()["state"] = json!("finished");
    let mut client = Client::in_hall();
    client.hear(snapshot.clone());
    client.send(Event::Press('q'.into()));
    let question = client.screen(80, 24);
    assert!(question.contains("Your result stands") && !question.contains("Resign"), "{question}");
    assert_eq!(client.send(Event::Press('y'.into()))[0]["type"], "resign");
    snapshot["seat"] = Value::Null;
    assert_eq!(client.hear(snapshot)[0], json!({"type": "leave", "match": MatchId::default()}));
    client.shows("Join by code");
}

#[test]
fn every_page_draws_at_any_size_and_shows_its_way_out() {
    for keys in
        ["", "?", "j", "w", "r", "rf", "r?", "l", "p", "pp", "pn", "/", "q", "3i", "1", "4?"]
    {
        let mut client = Client::in_hall();
        for key in keys.chars() {
            client.send(Event::Press(key.into()));
        }
        for (width, height) in [(0, 0), (1, 1), (2, 90), (300, 1), (300, 90)] {
            client.screen(width, height);
        }
        assert!(client.screen(79, 24).starts_with("Too small"));
        let screen = client.screen(80, 24);
        let bar = screen.lines().last().unwrap();
        assert!(bar.contains("Esc") || bar.ends_with("q quit"), "{keys}: {bar}");
    }
}

#[test]
fn quitting_from_the_hall_takes_a_yes() {
    let quits = |keys: &str| {
        let mut client = Client::in_hall();
        let mut effects = keys
            .chars()
            .flat_map(|key| client.app.handle(Event::Press(key.into()), Duration::ZERO));
        effects.any(|effect| matches!(effect, Effect::Quit(_)))
    };
    assert_eq!(["q", "qqq", "qny", "qy"].map(quits), [false, false, false, true]);
}

#[test]
fn a_siege_asks_how_troops_move_unless_the_player_has_just_said() {
    let right = Key::from(Arrow::Right);
    for (keys, movement) in [
        ([Key::Enter, Key::Enter], "avoid_walls"),
        (['i'.into(), '2'.into()], "break_walls"),
        (['b'.into(), '1'.into()], "avoid_walls"),
        ([right, Key::Enter], "break_walls"),
    ] {
        let mut client = Client::in_hall();
        client.send(Event::Press('3'.into()));
        assert!(client.send(Event::Press(keys[0])).is_empty());
        assert_eq!(
            client.screen(80, 24).contains("How should your troops move?"),
            keys[0] != right
        );
        assert_eq!(client.send(Event::Press(keys[1]))[0]["options"]["movement"], movement);
    }
}

#[test]
fn a_game_and_messages_from_a_later_release_are_tolerated() {
    let mut client = Client::in_hall();
    client.hear(json!({"type": "pageant", "round": 1}));
    client.hear(json!({
        "type": "snapshot", "protocol": 1, "match": PlayerId::default(), "game": "joust", "mode": "lance", "seat": 0,
        "players": [{"seat": 0, "id": PlayerId::default(), "name": "Ada", "bot": "uncanny"}],
        "tick": 0, "tick_rate": 20, "last_seq": 0, "log": [], "weather": "fair",
        "view": {"terrain": [], "entities": [{"id": 1, "kind": "horse"}], "status": {"phase": "gallop"}},
    }));
    client.hear(json!({"type": "frame", "tick": 1, "events": [{"kind": "unhorsed", "text": "Ada is unhorsed!"}]}));
    client.shows("Ada is unhorsed!");
    client.hear(json!({"type": "ended", "match": PlayerId::default(), "outcome": {"winners": [], "reason": "rained_off", "seats": []}}));
    client.shows("Ada: no result");
}

#[test]
fn only_what_shows_asks_for_a_drawing() {
    let mut client = Client::in_hall();
    client.screen(80, 24);
    for event in [Event::Wake, Event::FocusLost, Event::Release('w'.into())] {
        client.send(event);
        assert!(client.app.is_as_drawn());
    }
    client.hear(json!({"type": "error", "code": "bad_code", "message": "No such table."}));
    assert!(!client.app.is_as_drawn() && client.screen(80, 24).contains("No such table."));
    client.sleep();
    assert!(!client.app.is_as_drawn() && !client.screen(80, 24).contains("No such table."));
}

#[test]
fn one_key_opens_the_client_s_own_server_to_the_network() {
    let mut client = Client::in_hall();
    client.app.set_hosted(Some(1));
    client.hear(table());
    client.shows("It works on this machine only. Press o");
    let effects = client.app.handle(Event::Press('o'.into()), client.now);
    assert!(matches!(effects[..], [Effect::OpenToNetwork]));
    client.send(Event::OpenedToNetwork("192.0.2.7".parse()));
    let screen = client.screen(80, 24);
    assert!(screen.contains("http://192.0.2.7:7878/join/BCDFG") && !screen.contains("machine"));
}

#[test]
fn an_invitation_that_finds_the_player_in_a_match_waits_until_that_is_left() {
    let mut client = Client::linked(Destination::Join("BCDFG".into()));
    assert_eq!(
        client.sign_in(json!({"playing": MatchId::default()})),
        [json!({"type": "follow_hall"})]
    );
    client.hear(json!(ServerMessage::Snapshot(Default::default())));
    client.shows("you will join your friend");
    assert!(
        client.hear(json!({"type": "left"})).contains(&json!({"type": "join", "code": "BCDFG"}))
    );
}

#[test]
fn the_next_bot_is_one_above_the_best_beaten_and_a_win_moves_it_on() {
    let mut client = Client::linked(Destination::Hall);
    let beaten = |mode, levels| json!({"game": "arena", "mode": mode, "beaten": levels});
    let progress =
        [beaten("tactical", ["hard"]), beaten("feint", ["hard"]), beaten("classic", ["easy"])];
    client.sign_in(json!({ "progress": progress }));
    client.types("\r");
    client.shows("hard★");
    let create = client.send(Event::Press('x'.into())).remove(0);
    assert_eq!([&create["mode"], &create["bot"]], ["classic", "normal"]);

    let seats = [("Ada", None), ("Normal Bot", Some(tiltyard_protocol::BotLevel::Normal))];
    let mut rig = Rig::new("arena/classic", json!({}), &seats, 1);
    client.enter(&rig);
    rig.play.withdraw(Seat(1), InputKind::Resign).unwrap();
    let id = rig.board.state().match_id;
    client.hear(json!({"type": "ended", "match": id, "outcome": rig.play.outcome()}));
    client.shows("x Next to beat: the hard bot, in the classic duel.");
}
