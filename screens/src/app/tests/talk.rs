//! Chat, and the commands that are typed into it.

use tiltyard_protocol::server::Challenged;

use super::*;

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
