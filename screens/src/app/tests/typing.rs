//! A line being typed: its caret, its limit, and the pages that change under it.

use tiltyard_protocol::server::Challenged;

use super::*;

const NOTHING: [Value; 0] = [];

fn challenge(from: &str) -> Value {
    json!(ServerMessage::Challenged(Challenged {
        from: from.into(),
        code: from.into(),
        ..Default::default()
    }))
}

#[test]
fn the_caret_moves_and_deletes_by_grapheme() {
    for (keys, text) in [
        ("Wlma←←←i", "Wilma"),
        ("bc⇤←a⇥→d", "abcd"),
        ("ae\u{301}👩\u{200d}🚀z←←⌫", "a👩\u{200d}🚀z"),
        ("ae\u{301}👩\u{200d}🚀z⇤⌫→⌦→⌦⌦", "a👩\u{200d}🚀"),
    ] {
        assert_eq!(Session::in_hall().types(&format!("/{keys}\r")), [chat(text)], "{keys}");
    }
    let mut session = Session::in_hall();
    session.types("/ad←");
    session.send(Event::Paste("b\r\nc\r\n".into()));
    assert_eq!(session.types("\r"), [chat("ab cd")]);
    let sent = Session::in_hall().types("tn←←←big \r");
    assert_eq!([&sent[0]["name"], &sent[0]["mode"]], ["Ada's big cup", "tactical"]);
}

#[test]
fn the_caret_is_shown_wherever_it_is_in_a_long_line() {
    let mut session = Session::in_hall();
    session.types(&format!("/A{}Z", "孫".repeat(150)));
    for (keys, under) in [("←", "Z"), ("⇤", "A"), ("→", "孫")] {
        session.types(keys);
        let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
        session.app.draw(&mut buffer);
        let reversed = (0..80)
            .map(|x| &buffer[(x, 23)])
            .filter(|cell| cell.modifier.contains(ratatui::style::Modifier::REVERSED));
        assert_eq!(Vec::from_iter(reversed.map(|cell| cell.symbol())), [under]);
    }
}

#[test]
fn what_does_not_fit_is_refused_whole_and_with_the_reason() {
    for (pasted, typed, told, kept) in [
        (201, "", "it has 201 characters, and the line holds 200", 0),
        (bounds::PASTE_BYTES + 1, "", "Nothing was pasted: the limit is 12 KiB", 0),
        (200, "y", "The line is full", 200),
    ] {
        let mut session = Session::in_hall();
        session.types("/");
        session.send(Event::Paste("x".repeat(pasted)));
        session.types(typed);
        assert!(session.screen(80, 24).contains(told), "{told}");
        assert_eq!(
            session.types("\r"),
            Vec::from_iter((kept > 0).then(|| chat(&"x".repeat(kept))))
        );
    }
}

#[test]
fn a_line_of_chat_outlasts_the_page_behind_it() {
    let player = json!({"id": PlayerId::default(), "name": "Ada", "seat": 0});
    let table = json!({"type": "table", "code": "BCDFG", "game": "arena", "mode": "classic", "seats": 2, "players": [player]});
    let queued = json!({"type": "queued", "game": "arena", "mode": "classic", "rated": false});
    let welcome = json!({"type": "welcome", "player": player, "token": "secret", "parked": []});
    for (before, meanwhile) in [
        (vec![], vec![duel()]),
        (vec![], vec![challenge("Brin")]),
        (vec![queued], vec![duel(), ended()]),
        (vec![table.clone()], vec![json!({"type": "left"})]),
        (vec![table.clone()], vec![welcome, table]),
        (vec![duel(), ended()], vec![duel()]),
        (
            vec![challenge("Brin")],
            vec![json!({"type": "challenge_withdrawn", "code": "Brin", "from": "Brin"})],
        ),
    ] {
        let mut session = Session::in_hall();
        before.into_iter().for_each(|message| drop(session.hear(message)));
        session.types("/a ");
        session.now += Duration::from_secs(2);
        meanwhile.into_iter().for_each(|message| drop(session.hear(message)));
        assert_eq!(session.types("quick game today\r"), [chat("a quick game today")]);
    }
}

#[test]
fn a_line_for_a_match_reaches_the_hall_only_after_a_second_enter() {
    let mut session = Session::in_hall();
    session.hear(duel());
    session.types("/g");
    session.hear(ended());
    assert_eq!(session.types("reat game\r"), NOTHING);
    let screen = session.screen(80, 24);
    assert!(
        screen.contains("Not sent") && screen.contains("Say to the hall: great game_"),
        "{screen}"
    );
    assert_eq!(session.types("\r"), [chat("great game")]);
}

#[test]
fn a_line_waits_for_a_lost_connection() {
    let mut session = Session::in_hall();
    session.send(Event::Disconnected("reset".into()));
    assert_eq!(session.types("/hello\r"), NOTHING);
    let screen = session.screen(80, 24);
    assert!(screen.contains("Connection lost") && screen.contains("Say: hello_"), "{screen}");
    session.sign_in();
    assert_eq!(session.types("\r"), [chat("hello")]);
}

#[test]
fn the_rest_of_a_form_that_a_match_has_closed_does_nothing() {
    for (begun, rest) in [
        ("j", "qy\r"),
        ("tnmy ", "qy\r"),
        ("rfAda\rf", "qy\r"),
        ("pn", "qy\r"),
        ("px", "qy\r"),
        ("ppqy", "qy\rqyqy\r⎋"),
    ] {
        let mut session = Session::in_hall();
        session.types(begun);
        session.hear(duel());
        assert!(session.screen(80, 24).contains("The form closed as you typed"), "{begun}");
        assert_eq!(session.types(rest), NOTHING, "{begun}");
        assert_eq!(session.types("qy")[0]["type"], "resign", "{begun}");
    }
    let mut session = Session::in_hall();
    session.types("jBCDFG\r");
    session.hear(duel());
    assert_eq!(session.types("qy")[0]["type"], "resign");
}

#[test]
fn a_challenge_waits_for_a_pause_in_the_keys() {
    let mut session = Session::in_hall();
    session.types("/hi");
    session.hear(challenge("Brin"));
    session.hear(challenge("Cato"));
    assert_eq!(session.types("\r/you there\rn"), [chat("hi"), chat("you there")]);
    session.sleep();
    assert!(session.screen(80, 24).contains("Brin challenges you"));
    session.hear(json!({"type": "challenge_withdrawn", "code": "Brin", "from": "Brin"}));
    assert_eq!(session.types("n"), NOTHING);
    session.sleep();
    assert_eq!(session.types("y"), [json!({"type": "join", "code": "Cato"})]);
}
