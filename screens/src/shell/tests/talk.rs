//! Chat, and the commands that are typed into it.

use tiltyard_protocol::server::Challenged;

use super::*;

#[test]
fn a_mute_declines_a_challenge_that_waited_for_the_line_to_end() {
    let mut client = Client::in_hall();
    client.send(Event::Press('/'.into()));
    client.send(Event::Paste("/mute Brin".into()));
    let challenge = Challenged { from: "Brin".into(), ..Default::default() };
    assert!(client.hear(json!(ServerMessage::Challenged(challenge))).is_empty());
    assert_eq!(client.send(Event::Press(Key::Enter))[0]["type"], "decline");
    assert!(!client.screen(80, 24).contains("challenges you"));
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
        let mut client = Client::in_hall();
        client.hear(json!({"type": "chat", "from": "Old Bore", "text": "hello"}));
        let sent = client.types(&format!("/{line}\r"));
        assert_eq!(sent, Vec::from_iter(said.then(|| chat(line.trim()))), "{line}");
        let is_muted = |name: &&str| client.app.context.chat.is_muted(name);
        let count = ["Old Bore", "Someone Gone", ""].into_iter().filter(is_muted).count();
        assert_eq!(count, usize::from(muted), "{line}");
        assert!(client.screen(80, 24).contains(shown), "{line}");
    }
}

#[test]
fn a_report_is_never_sent_as_chat() {
    let sent = Client::in_hall().types("//Report Old Bore is rude\r");
    assert_eq!(sent, [json!({"type": "report", "reason": "Old Bore is rude"})]);
}

#[test]
fn a_match_keeps_its_chat_for_the_line_to_show_and_the_hall_keeps_it_after() {
    let mut client = Client::in_hall();
    client.hear(json!({"type": "chat", "from": "Cato", "text": "in the hall"}));
    client.enter(&duel());
    let brin_says =
        |number| json!({"type": "chat", "from": "Brin", "text": format!("line {number}.")});
    client.hear(brin_says(1));
    client.now += Duration::from_secs(10);
    client.send(Event::Wake);
    client.shows(" 1 in chat");

    client.types("/so");
    let screen = client.screen(80, 24);
    assert!(screen.contains("Brin: line 1.") && !screen.contains("Cato"), "{screen}");
    (2..=120).for_each(|number| drop(client.hear(brin_says(number))));
    client.shows("Brin: line 120.");
    client.types(&"↑".repeat(200));
    let screen = client.screen(80, 24);
    assert!(screen.contains("line 21.") && !screen.contains("line 20."), "{screen}");

    client.send(Event::Press(Key::Esc));
    client.hear(ended());
    client.types("q");
    client.shows("(match) Brin: line 120.");
}
