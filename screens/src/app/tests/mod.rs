//! The core, driven by events alone, on a clock of the test's own.

mod steering;

use serde_json::{Value, json};
use tiltyard_protocol::server::Challenged;
use tiltyard_protocol::{PlayerId, Seat, build};

use super::*;
use crate::games::rig::Rig;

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
fn a_lost_connection_is_shown_and_retried_ever_more_slowly() {
    let mut session = Session::in_hall();
    let mut waits = Vec::new();
    for _ in 0..7 {
        session.send(Event::Disconnected("Connection refused".into()));
        assert!(
            session.screen(80, 24).contains("Connection lost: Connection refused. Trying again in")
        );
        let lost_at = session.now;
        while session.sleep() != [json!("connect")] {}
        waits.push((session.now - lost_at).as_millis());
    }
    assert_eq!(waits, [250, 500, 1000, 2000, 4000, 5000, 5000]);
    assert_eq!(
        session.connect(),
        [
            json!({"type": "hello", "protocol": 1, "acks": true, "encoding": "compact", "all_compact": true, "token": "secret"})
        ]
    );
}

#[test]
fn a_token_goes_to_a_new_host_only_once_the_player_agrees() {
    let mut session = Session::start("example.org");
    assert_eq!(
        session.connect(),
        [
            json!({"type": "hello", "protocol": 1, "acks": true, "encoding": "compact", "all_compact": true})
        ]
    );
    assert!(
        session.screen(80, 24).contains("example.org says that it is the server where you are Ada")
    );
    assert_eq!(session.send(Event::Press(Key::Enter)), [json!("connect")]);
    assert!(session.send(Event::Press(Key::Enter)).is_empty(), "a second Enter dialled again");
    assert_eq!(session.connect()[0]["token"], "secret");
}

#[test]
fn typing_a_kept_name_does_not_send_its_token_to_a_new_host_unasked() {
    let mut session = Session::start_as("example.org", Some("Bot"));
    session.connect();
    session.hear(json!({"type": "error", "code": "bad_name", "message": "Not that one."}));
    session.send(Event::Press(Key::ClearLine));
    session.send(Event::Paste("ada".into()));
    session.send(Event::Press(Key::Enter));
    assert_eq!(
        session.connect(),
        [
            json!({"type": "hello", "protocol": 1, "acks": true, "encoding": "compact", "all_compact": true})
        ]
    );
    assert!(session.screen(80, 24).contains("example.org says that it is the server"));
    session.send(Event::Press(Key::Enter));
    assert_eq!(session.connect()[0]["token"], "secret");
}

#[test]
fn a_mute_with_no_name_is_not_said_aloud() {
    for typed in ["mute", "/MUTE ", "/unmute"] {
        let mut session = Session::in_hall();
        session.send(Event::Press('/'.into()));
        session.send(Event::Paste(typed.into()));
        assert_eq!(session.send(Event::Press(Key::Enter)), Vec::<Value>::new());
        assert!(session.screen(80, 24).contains("/mute /unmute NAME"));
    }
}

#[test]
fn a_mute_declines_a_challenge_that_waited_for_the_line_to_end() {
    let mut session = Session::in_hall();
    session.send(Event::Press('/'.into()));
    session.send(Event::Paste("/mute Brin".into()));
    let challenge = build!(Challenged { from: "Brin".into() });
    assert!(session.hear(json!(ServerMessage::Challenged(challenge))).is_empty());
    assert_eq!(session.send(Event::Press(Key::Enter))[0]["type"], "decline");
    assert!(!session.screen(80, 24).contains("challenges you"));
}

#[test]
fn leaving_a_result_after_a_new_connection_gives_up_no_place() {
    for reconnects in [false, true] {
        let mut session = Session::at(&Rig::new("maze/solo", json!({}), &[("Ada", None)], 1));
        let outcome = json!({"winners": [], "reason": "resigned", "seats": []});
        session.hear(json!({"type": "ended", "match": PlayerId::default(), "outcome": outcome}));
        if reconnects {
            session.send(Event::Disconnected("reset".into()));
            session.sign_in();
        }
        let sent = session.send(Event::Press(Key::Esc));
        assert_eq!(sent[0]["type"], if reconnects { "follow_hall" } else { "leave" });
    }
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
fn a_game_and_messages_from_a_later_release_are_tolerated() {
    let mut session = Session::in_hall();
    session.hear(json!({"type": "pageant", "round": 1}));
    session.hear(json!({
        "type": "snapshot", "protocol": 1, "match": PlayerId::default(), "game": "joust", "mode": "lance",
        "seat": 0, "players": [{"seat": 0, "id": PlayerId::default(), "name": "Ada", "bot": "uncanny"}],
        "tick": 0, "tick_rate": 20, "last_seq": 0, "log": [], "weather": "fair",
        "view": {"terrain": [], "entities": [{"id": 1, "kind": "horse"}], "status": {"phase": "gallop"}},
    }));
    session.hear(json!({"type": "frame", "tick": 1, "events": [{"kind": "unhorsed", "text": "Ada is unhorsed!"}]}));
    assert!(session.screen(80, 24).contains("Ada is unhorsed!"));
    session.hear(json!({"type": "ended", "match": PlayerId::default(), "outcome": {"winners": [], "reason": "rained_off", "seats": []}}));
    assert!(session.screen(80, 24).contains("Ada: no result"));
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
fn talk_is_never_obeyed_and_a_command_is_never_said() {
    for (line, said, muted, shown) in [
        ("mute button is broken", true, false, "Join by code"),
        ("cute", true, false, "Join by code"),
        (" /shrug", true, false, "Join by code"),
        ("/mute Old Bore", false, true, "is muted"),
        ("/mute Someone Gone", false, true, "is muted"),
        ("mute old bore", false, true, "is muted"),
        ("/mtue Old Bore", false, false, "Nothing was sent"),
        ("/kick Old Bore", false, false, "Nothing was sent"),
        ("mtue Old Bore", false, false, "Enter says it aloud"),
        ("mute me", false, false, "Enter says it aloud"),
    ] {
        let mut session = Session::in_hall();
        session.hear(json!({"type": "chat", "from": "Old Bore", "text": "hello"}));
        session.send(Event::Press('/'.into()));
        session.send(Event::Paste(line.into()));
        let sent = session.send(Event::Press(Key::Enter));
        assert_eq!(
            (sent.len(), session.app.context.muted.len()),
            (said.into(), muted.into()),
            "{line}"
        );
        assert!(session.screen(80, 24).contains(shown), "{line}");
        if shown.contains("aloud") {
            assert_eq!(session.send(Event::Press(Key::Enter))[0]["text"], line);
        }
    }
}

#[test]
fn a_siege_asks_how_troops_move_unless_the_player_has_just_said() {
    let right = Key::from(crate::keys::Arrow::Right);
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
        let outcome = json!({"winners": [], "reason": "resigned", "seats": []});
        session.hear(json!({"type": "ended", "match": PlayerId::default(), "outcome": outcome}));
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
fn a_match_that_grows_without_bound_is_dropped_with_a_message() {
    let long = "x".repeat(1 << 20);
    let crowd = |first| (first..first + 6000).map(|id| json!({"id": id, "kind": "hut"}));
    let crowds = [100, 7000, 14_000].map(|first| json!({"changed": Vec::from_iter(crowd(first))}));
    for (frames, cause) in [
        (crowds.to_vec(), "over 10,000 entities"),
        (vec![json!({"changed": [{"id": 99, "kind": "hut", "x": [[long]]}]})], "a huge entity"),
        (vec![json!({"events": [{"kind": "said", "text": long}]})], "a huge event"),
        (vec![json!({"status": {"phase": long}})], "a huge status"),
    ] {
        let mut rig = Rig::new("maze/solo", json!({}), &[("Ada", None)], 1);
        for mut frame in frames {
            frame["tick"] = json!(1);
            rig.board.fold(&serde_json::from_value(frame).unwrap());
        }
        assert!(rig.screen().contains(cause), "{cause}");
        assert!(json!((rig.board.state(), &rig.board.known().recent)).to_string().len() < 400_000);
    }
    let mut session = Session::in_hall();
    session.hear(json!({"type": "chat", "from": long, "text": long}));
    assert!(session.app.context.chat[0].line().width() < 1000);
    let rig = Rig::new("maze/solo", json!({}), &[("Ada", None)], 1);
    let mut snapshot = json!(ServerMessage::Snapshot(rig.board.state().clone()));
    snapshot["view"]["terrain"] = json!([long]);
    session.hear(snapshot);
    assert!(session.screen(80, 24).contains("a huge map"));
    let mut session = Session::in_hall();
    let effects = session.app.handle(Event::Press('r'.into()), Duration::ZERO);
    let Some(Effect::Fetch(path)) = effects.into_iter().next() else { panic!("no fetch") };
    session.send(Event::Fetched { path, result: Ok(long.repeat(2).into()) });
    assert!(session.screen(80, 24).contains("too large to show"));
}

#[test]
fn a_match_that_cannot_be_resumed_just_now_leads_to_the_hall_where_it_is_saved() {
    let rig = Rig::new("maze/solo", json!({}), &[("Ada", None)], 1);
    let snapshot = json!(ServerMessage::Snapshot(rig.board.state().clone()));
    let parked = json!([{"match": snapshot["match"], "game": "maze", "mode": "solo", "tick": 9}]);
    let player = json!({"id": PlayerId::default(), "name": "Ada"});
    let welcome = json!({"type": "welcome", "player": player, "token": "secret", "parked": parked});
    let refusal = json!({"type": "error", "code": "rate_limited", "message": "Try again in 9 s."});
    let mut session = Session::in_hall();
    session.hear(snapshot.clone());
    for (answers, shown) in
        [(vec![snapshot, refusal.clone()], "Monsters met"), (vec![refusal], "Saved: Maze")]
    {
        assert!(session.hear(welcome.clone()).iter().any(|sent| sent["type"] == "resume"));
        answers.into_iter().for_each(|answer| drop(session.hear(answer)));
        let screen = session.screen(80, 24);
        assert!(screen.contains(shown) && screen.contains("Try again in 9 s."), "{screen}");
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
fn a_released_server_s_invitation_is_a_command() {
    let mut session = Session::in_hall();
    session.hear(json!({"type": "table", "code": "BCDFG", "game": "arena", "mode": "classic", "seats": 2, "players": []}));
    assert!(session.screen(80, 24).contains("tiltyard --server localhost:7878 --join BCDFG"));
    assert!(session.app.frontage().link.is_none());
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
fn a_released_server_is_asked_again_without_the_filter_that_it_lacks() {
    let mut session = Session::in_hall();
    let mut fetched = |event| {
        let effects = session.app.handle(event, Duration::ZERO).into_iter();
        effects.filter_map(|it| if let Effect::Fetch(path) = it { Some(path) } else { None }).next()
    };
    let path = fetched(Event::Press('r'.into())).unwrap();
    assert!(path.ends_with("&played=true"));
    let result = Err("The parameter `played` is unknown. This route takes character.".into());
    assert_eq!(fetched(Event::Fetched { path, result }).unwrap(), "/api/v1/replays?cursor=");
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
    rig.play.resign(Seat(1)).unwrap();
    let id = rig.board.state().match_id;
    session.hear(json!({"type": "ended", "match": id, "outcome": rig.play.outcome()}));
    assert!(session.screen(80, 24).contains("x Next to beat: the hard bot, in the classic duel."));
}

#[test]
fn a_released_server_is_not_asked_for_a_pause_or_a_lesson() {
    assert!(!Session::in_hall().screen(80, 24).contains("esson"));
    let mut session = Session::at(&Rig::new("maze/solo", json!({}), &[("Ada", None)], 1));
    assert_eq!(session.send(Event::Press('?'.into())), [] as [Value; 0]);
    assert!(session.screen(80, 24).contains("Play goes on behind this page!"));
}

#[test]
fn an_edit_is_sent_again_until_the_server_has_it_and_an_old_draft_does_not_undo_it() {
    use tiltyard_games::lab::siege::{VILLAGES, Village, designs};
    let draft = |text: &str| {
        let plan = text.parse::<Village>().unwrap().plan();
        json!({"type": "draft", "village": text, "plan": plan, "designs": designs(), "budget": 1000})
    };
    let mut session = Session::in_hall();
    session.app.context.session.arrival = Some(Destination::Editor);
    assert_eq!(session.send(Event::Wake), [json!({"type": "open_draft"})]);
    session.hear(draft(VILLAGES[0]));
    session.send(Event::Press('2'.into()));
    let saved = session.send(Event::Click(Target::Item(0x0101))).remove(0);
    assert_eq!(saved["type"], "save_draft");

    session.send(Event::Disconnected("lost".into()));
    session.sign_in();
    session.hear(draft(VILLAGES[0]));
    assert!(session.screen(80, 24).contains("saving…"));
    assert_eq!(session.sleep(), std::slice::from_ref(&saved));
    session.hear(draft(saved["village"].as_str().unwrap()));
    assert_eq!(session.app.next_wake(), None);

    session.send(Event::Press('u'.into()));
    assert_eq!(session.send(Event::Interrupt)[0]["village"], VILLAGES[0]);
}
