//! Signing in, and a connection that fails.

use super::*;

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
    assert!(session.app.context.chat[0].line(Audience::Hall).width() < 1000);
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
fn an_edit_is_sent_again_until_the_server_has_it_and_an_old_draft_does_not_undo_it() {
    use tiltyard_games::siege::{VILLAGES, Village, designs};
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
    assert!(session.app.handle(Event::Interrupt, session.now).is_empty());
    assert!(session.screen(80, 24).contains("The last changes to your village"));
    session.types("n");
    session.sign_in();
    session.hear(draft(VILLAGES[0]));
    assert!(session.screen(80, 24).contains("saving…"));
    assert_eq!(session.sleep(), std::slice::from_ref(&saved));
    session.hear(draft(saved["village"].as_str().unwrap()));
    assert_eq!(session.app.next_wake(), None);

    session.send(Event::Press('u'.into()));
    assert_eq!(session.send(Event::Interrupt)[0]["village"], VILLAGES[0]);
}
