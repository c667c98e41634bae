//! Chat, and the commands that are typed into it.

use tiltyard_protocol::server::Challenged;

use super::*;

#[test]
fn a_mute_declines_a_challenge_that_waited_for_the_line_to_end() {
    let mut session = Session::in_hall();
    session.send(Event::Press('/'.into()));
    session.send(Event::Paste("/mute Brin".into()));
    let challenge = Challenged { from: "Brin".into(), ..Default::default() };
    assert!(session.hear(json!(ServerMessage::Challenged(challenge))).is_empty());
    assert_eq!(session.send(Event::Press(Key::Enter))[0]["type"], "decline");
    assert!(!session.screen(80, 24).contains("challenges you"));
}

#[test]
fn only_a_slash_makes_a_command() {
    for (line, said, muted, shown) in [
        ("mute old bore", true, false, "Join by code"),
        ("mtue Old Bore", true, false, "Join by code"),
        ("challenge Old Bore", true, false, "Join by code"),
        ("help", true, false, "Join by code"),
        (" /shrug", true, false, "Join by code"),
        (" /ban: Old Bore", false, false, "would take that as an order"),
        ("/mute Old Bore", false, true, "is muted"),
        ("/mute Someone Gone", false, true, "is muted"),
        ("/MUTE ", false, false, "Nothing was sent"),
        ("/mtue Old Bore", false, false, "Nothing was sent"),
        ("/kick Old Bore", false, false, "Nothing was sent"),
    ] {
        let mut session = Session::in_hall();
        session.hear(json!({"type": "chat", "from": "Old Bore", "text": "hello"}));
        let sent = session.types(&format!("/{line}\r"));
        assert_eq!(sent, Vec::from_iter(said.then(|| chat(line.trim()))), "{line}");
        assert_eq!(session.app.context.muted.len(), usize::from(muted), "{line}");
        assert!(session.screen(80, 24).contains(shown), "{line}");
    }
}

#[test]
fn a_match_keeps_its_chat_for_the_line_to_show_and_the_hall_keeps_it_after() {
    let mut session = Session::in_hall();
    session.hear(json!({"type": "chat", "from": "Cato", "text": "in the hall"}));
    session.hear(duel());
    let brin_says =
        |number| json!({"type": "chat", "from": "Brin", "text": format!("line {number}.")});
    session.hear(brin_says(1));
    session.now += Duration::from_secs(10);
    session.send(Event::Wake);
    assert!(session.screen(80, 24).contains(" 1 in chat"));

    session.types("/so");
    let screen = session.screen(80, 24);
    assert!(screen.contains("Brin: line 1.") && !screen.contains("Cato"), "{screen}");
    (2..=120).for_each(|number| drop(session.hear(brin_says(number))));
    assert!(session.screen(80, 24).contains("Brin: line 120."));
    session.types(&"↑".repeat(200));
    let screen = session.screen(80, 24);
    assert!(screen.contains("line 21.") && !screen.contains("line 20."), "{screen}");

    session.send(Event::Press(Key::Esc));
    session.hear(ended());
    session.types("q");
    assert!(session.screen(80, 24).contains("(match) Brin: line 120."));
}
