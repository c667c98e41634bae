//! A line being typed: its caret, its limit, and the pages that change under it.

use tiltyard_protocol::server::Challenged;

use super::*;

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
        assert_eq!(Client::in_hall().types(&format!("/{keys}\r")), [chat(text)], "{keys}");
    }
    let mut client = Client::in_hall();
    client.types("/ad←");
    client.send(Event::Paste("b\r\nc\r\n".into()));
    assert_eq!(client.types("\r"), [chat("ab cd")]);
    let sent = Client::in_hall().types("tn←←←big \r");
    assert_eq!([&sent[0]["name"], &sent[0]["mode"]], ["Ada's big cup", "tactical"]);
}

#[test]
fn the_caret_is_shown_wherever_it_is_in_a_long_line() {
    let mut client = Client::in_hall();
    client.types(&format!("/A{}Z", "孫".repeat(150)));
    for (keys, under) in [("←", "Z"), ("⇤", "A"), ("→", "孫")] {
        client.types(keys);
        let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
        client.app.draw(&mut buffer);
        let reversed = (0..80)
            .map(|x| &buffer[(x, 23)])
            .filter(|cell| cell.modifier.contains(ratatui_core::style::Modifier::REVERSED));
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
        let mut client = Client::in_hall();
        client.types("/");
        client.send(Event::Paste("x".repeat(pasted)));
        client.types(typed);
        assert!(client.screen(80, 24).contains(told), "{told}");
        assert_eq!(client.types("\r"), Vec::from_iter((kept > 0).then(|| chat(&"x".repeat(kept)))));
    }
}

#[test]
fn a_line_of_chat_outlasts_the_page_behind_it() {
    for (before, meanwhile) in [
        (vec![], vec![snapshot(&duel())]),
        (vec![], vec![challenge("Brin")]),
        (vec![queued()], vec![snapshot(&duel()), ended()]),
        (vec![table()], vec![json!({"type": "left"})]),
        (vec![table()], vec![welcome(json!({})), table()]),
        (vec![snapshot(&duel()), ended()], vec![snapshot(&duel())]),
        (
            vec![challenge("Brin")],
            vec![json!({"type": "challenge_withdrawn", "code": "Brin", "from": "Brin"})],
        ),
    ] {
        let mut client = Client::in_hall();
        before.into_iter().for_each(|message| drop(client.hear(message)));
        client.types("/a ");
        client.now += Duration::from_secs(2);
        meanwhile.into_iter().for_each(|message| drop(client.hear(message)));
        assert_eq!(client.types("quick game today\r"), [chat("a quick game today")]);
    }
}

#[test]
fn a_line_for_a_match_reaches_the_hall_only_after_a_second_enter() {
    let mut client = Client::in_hall();
    client.enter(&duel());
    client.types("/g");
    client.hear(ended());
    assert_eq!(client.types("reat game\r"), NOTHING);
    let screen = client.screen(80, 24);
    assert!(
        screen.contains("Not sent") && screen.contains("Say to the hall: great game_"),
        "{screen}"
    );
    assert_eq!(client.types("\r"), [chat("great game")]);
}

#[test]
fn a_line_waits_for_a_lost_connection() {
    let mut client = Client::in_hall();
    client.disconnect();
    assert_eq!(client.types("/hello\r"), NOTHING);
    let screen = client.screen(80, 24);
    assert!(screen.contains("Connection lost") && screen.contains("Say: hello_"), "{screen}");
    client.sign_in(json!({}));
    assert_eq!(client.types("\r"), [chat("hello")]);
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
        let mut client = Client::in_hall();
        client.types(begun);
        client.enter(&duel());
        assert!(client.screen(80, 24).contains("The form closed as you typed"), "{begun}");
        assert_eq!(client.types(rest), NOTHING, "{begun}");
        assert_eq!(client.types("qy")[0]["type"], "resign", "{begun}");
    }
    let mut client = Client::in_hall();
    client.types("jBCDFG\r");
    client.enter(&duel());
    assert_eq!(client.types("qy")[0]["type"], "resign");
}

#[test]
fn a_challenge_waits_for_a_pause_in_the_keys() {
    let mut client = Client::in_hall();
    client.types("/hi");
    client.hear(challenge("Brin"));
    client.hear(challenge("Cato"));
    assert_eq!(client.types("\r/you there\rn"), [chat("hi"), chat("you there")]);
    client.sleep();
    client.shows("Brin challenges you");
    client.hear(json!({"type": "challenge_withdrawn", "code": "Brin", "from": "Brin"}));
    assert_eq!(client.types("n"), NOTHING);
    client.sleep();
    assert_eq!(client.types("y"), [json!({"type": "join", "code": "Cato"})]);
}
