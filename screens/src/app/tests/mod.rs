//! The core, driven by events alone, on a clock of the test's own.

mod connection;
mod lists;
mod other_releases;
mod steering;
mod talk;
mod typing;

use serde_json::{Value, json};
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::{PlayerId, Seat};

use super::*;
use crate::games::rig::Rig;
use crate::keys::Arrow;

fn chat(text: &str) -> Value {
    json!({"type": "chat", "text": text})
}

/// The snapshot of Ada's new duel with Brin.
fn duel() -> Value {
    let rig = Rig::new("arena/classic", json!({}), &[("Ada", None), ("Brin", None)], 1);
    json!(ServerMessage::Snapshot(rig.board.state().clone()))
}

fn ended() -> Value {
    let outcome = json!({"winners": [], "reason": "resigned", "seats": []});
    json!({"type": "ended", "match": PlayerId::default(), "outcome": outcome})
}

struct Session {
    app: App,
    now: Duration,
}

impl Session {
    fn start(server: &str) -> Self {
        Self::start_as(server, None)
    }

    fn start_as(server: &str, name: Option<&str>) -> Self {
        let app = App::new(Launch {
            start: Start::Hall {
                name: name.map(|name| name.parse().unwrap()),
                destination: Destination::Hall,
                preset: None,
            },
            look: Look::default(),
            address: server.parse().unwrap(),
            way: Way::Terminal { program: "tiltyard".into() },
            zone: TimeZone::UTC,
            muted: BTreeSet::new(),
        });
        Self { app, now: Duration::ZERO }
    }

    /// Connected, as someone who has played on `localhost` before.
    fn connect(&mut self) -> Vec<Value> {
        let (name, token, hosts) = ("Ada".into(), "secret".into(), vec!["localhost".into()]);
        let identities =
            vec![Identity { id: PlayerId::default(), name, token, hosts, in_use: false }];
        self.send(Event::Connected { server_id: "one".into(), identities })
    }

    fn in_hall() -> Self {
        let mut session = Self::start("localhost");
        session.sign_in();
        session
    }

    fn sign_in(&mut self) {
        self.connect();
        let player = json!({"id": PlayerId::default(), "name": "Ada"});
        self.hear(json!({"type": "welcome", "player": player, "token": "secret", "parked": []}));
    }

    /// In the rig's match, as it now stands.
    fn at(rig: &Rig) -> Self {
        let mut session = Self::in_hall();
        session.hear(json!(ServerMessage::Snapshot(rig.board.state().clone())));
        session
    }

    /// Gives the messages that the event had sent, and `"connect"` for a new attempt.
    fn send(&mut self, event: Event) -> Vec<Value> {
        let describe = |effect| match effect {
            Effect::Send(message) => Some(json!(message)),
            Effect::Connect => Some(json!("connect")),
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
    let mut session = Session::in_hall();
    let names = ["孫悟空".repeat(8), "Zoe\u{308}".into(), "Ada".into()];
    session.hear(json!({"type": "hall", "online_count": 3, "online": names, "match_count": 0, "matches": [], "waiting": []}));
    session.hear(
        json!({"type": "chat", "from": names[0], "text": "こんにちは、世界。\u{1b}[2J".repeat(3)}),
    );
    assert_eq!(session.app.next_wake(), None);
    let screen = session.screen(80, 24);
    assert!(screen.lines().skip(3).take(20).all(|row| Line::raw(row).width() == 80));
    insta::assert_snapshot!(screen);
}

#[test]
fn the_screens_carry_on_in_another_thread() {
    let mut session = Session::in_hall();
    session.send(Event::Press('j'.into()));
    let before = session.screen(80, 24);
    assert_eq!(std::thread::spawn(move || session.screen(80, 24)).join().unwrap(), before);
}

#[test]
fn the_queue_offers_the_bot_and_says_if_that_costs_the_place() {
    let mut session = Session::in_hall();
    for (keep, offer) in [(false, "give up your place"), (true, "without losing your place")] {
        session.hear(json!({"type": "queued", "game": "arena", "mode": "tactical", "rated": true, "keep": keep}));
        assert!(session.screen(80, 24).contains(offer));
    }
    assert_eq!(session.send(Event::Press('B'.into()))[0]["bot"], "easy");
}

#[test]
fn a_finished_racer_leaves_for_the_hall_and_is_not_asked_to_resign() {
    let mut rig = Rig::new("maze/race", json!({}), &[("Ada", None), ("Brin", None)], 1);
    rig.advance(60);
    let mut snapshot = json!(ServerMessage::Snapshot(rig.board.state().clone()));
    let entities = snapshot["view"]["entities"].as_array_mut().unwrap();
    entities.iter_mut().find(|entity| entity["seat"] == 0).unwrap()["state"] = json!("finished");
    let mut session = Session::in_hall();
    session.hear(snapshot.clone());
    session.send(Event::Press('q'.into()));
    let question = session.screen(80, 24);
    assert!(question.contains("Your result stands") && !question.contains("Resign"), "{question}");
    assert_eq!(session.send(Event::Press('y'.into()))[0]["type"], "resign");
    snapshot["seat"] = Value::Null;
    assert_eq!(session.hear(snapshot), [json!({"type": "leave"})]);
    assert!(session.screen(80, 24).contains("Join by code"));
}

#[test]
fn every_page_draws_at_any_size_and_shows_its_way_out() {
    for keys in ["", "?", "j", "w", "r", "rf", "r?", "l", "p", "pp", "pn", "/", "q", "3i"] {
        let mut session = Session::in_hall();
        for key in keys.chars() {
            session.send(Event::Press(key.into()));
        }
        for (width, height) in [(0, 0), (1, 1), (2, 90), (300, 1), (300, 90)] {
            session.screen(width, height);
        }
        assert!(session.screen(79, 24).starts_with("Too small"));
        let screen = session.screen(80, 24);
        let bar = screen.lines().last().unwrap();
        assert!(bar.contains("Esc") || bar.ends_with("q quit"), "{keys}: {bar}");
    }
}

#[test]
fn quitting_from_the_hall_takes_a_yes() {
    let quits = |keys: &str| {
        let mut session = Session::in_hall();
        let mut effects = keys
            .chars()
            .flat_map(|key| session.app.handle(Event::Press(key.into()), Duration::ZERO));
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
        let mut session = Session::in_hall();
        session.send(Event::Press('3'.into()));
        assert!(session.send(Event::Press(keys[0])).is_empty());
        assert_eq!(
            session.screen(80, 24).contains("How should your troops move?"),
            keys[0] != right
        );
        assert_eq!(session.send(Event::Press(keys[1]))[0]["options"]["movement"], movement);
    }
}

#[test]
fn an_offer_of_a_rematch_survives_enter_and_goes_when_it_is_dead() {
    let about = |kind| json!({"type": kind, "match": PlayerId::default(), "from": "Brin"});
    let withdrawn = Event::Message(serde_json::from_value(about("rematch_withdrawn")).unwrap());
    for (death, cause) in
        [(withdrawn, "Brin has left"), (Event::Disconnected("reset".into()), "was lost")]
    {
        let rig = Rig::new("arena/classic", json!({}), &[("Ada", None), ("Brin", None)], 1);
        let mut session = Session::at(&rig);
        session.hear(ended());
        session.send(Event::Press(Key::Tab));
        session.hear(about("rematch_offered"));
        assert!(session.send(Event::Press(Key::Enter)).is_empty());
        assert!(session.screen(80, 24).contains("Brin wants a rematch"));
        session.send(death);
        let screen = session.screen(80, 24);
        assert!(screen.contains(cause) && !screen.contains("wants a rematch"), "{screen}");
        session.send(Event::Press(Key::Enter));
        assert!(session.screen(80, 24).contains("Join by code"));
    }
}

#[test]
fn only_what_shows_asks_for_a_drawing() {
    let mut session = Session::in_hall();
    session.screen(80, 24);
    for event in [Event::Wake, Event::FocusLost, Event::Release('w'.into())] {
        session.send(event);
        assert!(session.app.is_as_drawn());
    }
    session.hear(json!({"type": "error", "code": "bad_code", "message": "No such table."}));
    assert!(!session.app.is_as_drawn() && session.screen(80, 24).contains("No such table."));
    session.sleep();
    assert!(!session.app.is_as_drawn() && !session.screen(80, 24).contains("No such table."));
}

#[test]
fn a_click_does_what_its_label_says_and_never_reaches_a_page_behind() {
    let mut session = Session::in_hall();
    let mut click = |label: &str| {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
        session.app.draw(&mut buffer);
        let screen = paint::text_of(&buffer);
        let (y, (before, _)) = (0..)
            .zip(screen.lines())
            .find_map(|(y, row)| Some((y, row.split_once(label)?)))
            .unwrap();
        let target = Target::of(&buffer[(before.chars().count() as u16, y)]);
        target.map(|target| session.send(Event::Click(target)))
    };
    click("Classic duel").unwrap();
    click("hard").unwrap();
    let create = click("Play the bot").unwrap();
    assert_eq!([&create[0]["mode"], &create[0]["bot"]], ["classic", "hard"]);
    click("Join by code").unwrap();
    assert_eq!(click("Tactical duel"), None);
}

#[test]
fn a_phone_gets_each_action_once_with_the_way_out_last() {
    let mut session = Session::in_hall();
    session.send(Event::Press('w'.into()));
    let controls = session.app.frontage().controls;
    let labels: Vec<_> = controls.iter().map(|control| &control.label).collect();
    assert_eq!(labels, ["choose", "watch", "help", "back"]);
}

#[test]
fn one_key_opens_the_client_s_own_server_to_the_network() {
    let mut session = Session::start("localhost");
    session.app.set_hosted(Some(1));
    session.connect();
    let player = json!({"id": PlayerId::default(), "name": "Ada", "seat": 0});
    session.hear(
        json!({"type": "welcome", "player": player, "token": "t", "parked": [], "doors": {}}),
    );
    session.hear(json!({"type": "table", "code": "BCDFG", "game": "arena", "mode": "classic", "seats": 2, "players": [player]}));
    assert!(session.screen(80, 24).contains("It works on this machine only. Press o"));
    let effects = session.app.handle(Event::Press('o'.into()), session.now);
    assert!(matches!(effects[..], [Effect::OpenToNetwork]));
    session.send(Event::OpenedToNetwork("192.0.2.7".parse()));
    let screen = session.screen(80, 24);
    assert!(screen.contains("http://192.0.2.7:7878/join/BCDFG") && !screen.contains("machine"));
}

#[test]
fn an_invitation_that_finds_the_player_in_a_match_waits_until_that_is_left() {
    let mut session = Session::start("localhost");
    session.app.context.session.destination = Destination::Join("BCDFG".into());
    session.connect();
    let (player, id) = (json!({"id": PlayerId::default(), "name": "Ada"}), MatchId::default());
    let welcome =
        json!({"type": "welcome", "player": player, "token": "t", "parked": [], "playing": id});
    assert_eq!(session.hear(welcome), [json!({"type": "follow_hall"})]);
    session.hear(json!(ServerMessage::Snapshot(Default::default())));
    assert!(session.screen(80, 24).contains("you will join your friend"));
    assert!(
        session.hear(json!({"type": "left"})).contains(&json!({"type": "join", "code": "BCDFG"}))
    );
}

#[test]
fn the_next_bot_is_one_above_the_best_beaten_and_a_win_moves_it_on() {
    let mut session = Session::start("localhost");
    session.connect();
    let beaten = |mode, levels| json!({"game": "arena", "mode": mode, "beaten": levels});
    session.hear(json!({
        "type": "welcome", "player": {"id": PlayerId::default(), "name": "Ada"}, "token": "secret",
        "parked": [], "progress": [beaten("tactical", ["hard"]), beaten("classic", ["easy"])],
    }));
    assert!(session.screen(80, 24).contains("hard★"));
    let create = session.send(Event::Press('x'.into())).remove(0);
    assert_eq!([&create["mode"], &create["bot"]], ["classic", "normal"]);

    let seats = [("Ada", None), ("Normal Bot", Some(tiltyard_protocol::BotLevel::Normal))];
    let mut rig = Rig::new("arena/classic", json!({}), &seats, 1);
    session.hear(json!(ServerMessage::Snapshot(rig.board.state().clone())));
    rig.play.withdraw(Seat(1), InputKind::Resign).unwrap();
    let id = rig.board.state().match_id;
    session.hear(json!({"type": "ended", "match": id, "outcome": rig.play.outcome()}));
    assert!(session.screen(80, 24).contains("x Next to beat: the hard bot, in the classic duel."));
}
