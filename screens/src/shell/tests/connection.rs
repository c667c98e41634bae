//! Signing in, and a connection that fails.

use tiltyard_protocol::tournament::Tournament;

use super::*;

#[test]
fn a_lost_connection_is_shown_and_retried_ever_more_slowly() {
    let mut client = Client::in_hall();
    let mut waits = Vec::new();
    for _ in 0..7 {
        client.send(Event::Disconnected("Connection refused".into()));
        client.shows("Connection lost: Connection refused. Trying again in");
        let lost_at = client.now;
        while client.sleep() != [json!("connect")] {}
        waits.push((client.now - lost_at).as_millis());
    }
    assert_eq!(waits, [250, 500, 1000, 2000, 4000, 5000, 5000]);
    assert_eq!(client.connect(), hello(Some("secret")));
}

#[test]
fn a_token_goes_to_a_new_host_only_once_the_player_agrees() {
    let mut client = Client::start("example.org", None, Destination::Hall);
    assert_eq!(client.connect(), hello(None));
    client.shows("example.org says that it is the server where you are Ada");
    assert_eq!(client.send(Event::Press(Key::Enter)), [json!("connect")]);
    assert!(client.send(Event::Press(Key::Enter)).is_empty(), "a second Enter dialled again");
    assert_eq!(client.connect()[0]["token"], "secret");
}

#[test]
fn typing_a_kept_name_does_not_send_its_token_to_a_new_host_unasked() {
    let mut client = Client::start("example.org", Some("Bot"), Destination::Hall);
    client.connect();
    client.hear(json!({"type": "error", "code": "bad_name", "message": "Not that one."}));
    client.send(Event::Press(Key::ClearLine));
    client.send(Event::Paste("ada".into()));
    client.send(Event::Press(Key::Enter));
    assert_eq!(client.connect(), hello(None));
    client.shows("example.org says that it is the server");
    client.send(Event::Press(Key::Enter));
    assert_eq!(client.connect()[0]["token"], "secret");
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
        let mut rig = maze();
        for mut frame in frames {
            frame["tick"] = json!(1);
            rig.board.fold(&serde_json::from_value(frame).unwrap());
        }
        assert!(rig.screen().contains(cause), "{cause}");
        assert!(json!((rig.board.state(), &rig.board.known().recent)).to_string().len() < 400_000);
    }
    let mut client = Client::in_hall();
    client.hear(json!({"type": "chat", "from": long, "text": long}));
    assert!(crate::ui::chat::history_rows(&client.app.context.chat, 100).len() < 10);
    let mut snapshot = snapshot(&maze());
    snapshot["view"]["terrain"] = json!([long]);
    client.hear(snapshot);
    client.shows("a huge map");
    let mut client = Client::in_hall();
    client.types("r");
    client.answer("/replays", Ok(json!(long.repeat(2))));
    client.shows("too large to show");
}

#[test]
fn a_match_that_cannot_be_resumed_just_now_leads_to_the_hall_where_it_is_saved() {
    let snapshot = snapshot(&maze());
    let parked = json!([{"match": snapshot["match"], "game": "maze", "mode": "solo", "tick": 9}]);
    let welcome = welcome(json!({"parked": parked}));
    let refusal = json!({"type": "error", "code": "rate_limited", "message": "Try again in 9 s."});
    let mut client = Client::at(&maze());
    for (answers, shown) in
        [(vec![snapshot, refusal.clone()], "Monsters met"), (vec![refusal], "Saved: Maze")]
    {
        assert!(client.hear(welcome.clone()).iter().any(|sent| sent["type"] == "resume"));
        answers.into_iter().for_each(|answer| drop(client.hear(answer)));
        let screen = client.screen(80, 24);
        assert!(screen.contains(shown) && screen.contains("Try again in 9 s."), "{screen}");
    }
}

#[test]
fn a_click_in_the_editor_does_what_its_label_says_and_never_reaches_a_page_behind() {
    let mut client = Client::linked(Destination::Editor);
    client.sign_in(json!({}));
    client.hear(draft(VILLAGES[0]));
    let mut click = |label: &str| {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
        client.app.draw(&mut buffer);
        let screen = paint::text_of(&buffer);
        let mut rows = (0..).zip(screen.lines());
        let (y, (before, _)) = rows.find_map(|(y, row)| Some((y, row.split_once(label)?))).unwrap();
        let target = Target::of(&buffer[(before.chars().count() as u16, y)]);
        target.map(|target| client.send(Event::Click(target)))
    };
    assert_eq!(click("p publish").unwrap()[0]["type"], "publish_village");
    click("n name").unwrap();
    assert_eq!(click("p publish"), None);
    click("Esc cancel").unwrap();
    assert!(click("p publish").is_some());
}

#[test]
fn an_edit_is_sent_again_until_the_server_has_it_and_an_old_draft_does_not_undo_it() {
    let mut client = Client::linked(Destination::Editor);
    assert!(client.sign_in(json!({})).contains(&json!({"type": "open_draft"})));
    client.hear(draft(VILLAGES[0]));
    client.send(Event::Press('2'.into()));
    let saved = client.send(Event::Click(Target::Item(0x0101))).remove(0);
    assert_eq!(saved["type"], "save_draft");

    client.send(Event::Disconnected("lost".into()));
    assert!(client.app.handle(Event::Interrupt, client.now).is_empty());
    client.shows("The last changes to your village");
    client.types("n");
    client.sign_in(json!({}));
    client.hear(draft(VILLAGES[0]));
    client.shows("saving…");
    assert_eq!(client.sleep(), std::slice::from_ref(&saved));
    client.hear(draft(saved["village"].as_str().unwrap()));
    assert_eq!(client.sleep(), NOTHING);

    client.send(Event::Press('u'.into()));
    assert_eq!(client.send(Event::Interrupt)[0]["village"], VILLAGES[0]);
}

#[test]
fn a_quit_that_comes_before_the_match_s_terms_still_offers_to_save() {
    let mut client = Client::in_hall();
    let (mut snapshot, mut info) = (snapshot(&maze()), match_info(true));
    for message in [&mut snapshot, &mut info] {
        message["match"] = json!("01900000-0000-7000-8000-000000000001");
    }
    client.hear(snapshot);
    client.types("q");
    client.hear(info);
    client.shows("Save and leave");
}

#[test]
fn a_new_tournament_can_be_asked_for_again_after_a_break_and_opens_whatever_is_typed_since() {
    let mut client = Client::in_hall();
    client.types("tn");
    client.disconnect();
    assert_eq!(client.types("\r"), NOTHING);
    client.sign_in(json!({}));
    assert_eq!(client.types("\r")[0]["name"], "Ada's cup");
    assert_eq!(client.types("\rx"), NOTHING);
    client.shows("A new tournament");
    let made = Tournament { name: "Ada's cup".into(), ..Default::default() };
    client.hear(json!(ServerMessage::Tournament(Box::new(made))));
    assert!(!client.screen(80, 24).contains("A new tournament"));
}

#[test]
fn only_a_player_is_told_that_a_seat_is_held() {
    for (seat, is_held) in [(json!(0), true), (Value::Null, false)] {
        let (mut client, mut snapshot) = (Client::in_hall(), snapshot(&duel()));
        snapshot["seat"] = seat;
        client.hear(snapshot);
        client.disconnect();
        assert_eq!(client.shows("Reconnecting").contains("Your seat is held."), is_held);
    }
}
