//! A server of an earlier or a later release.

use super::*;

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
fn a_released_server_s_invitation_is_a_command() {
    let mut session = Session::in_hall();
    session.hear(json!({"type": "table", "code": "BCDFG", "game": "arena", "mode": "classic", "seats": 2, "players": []}));
    assert!(session.screen(80, 24).contains("tiltyard --server localhost:7878 --join BCDFG"));
    assert!(session.app.frontage().link.is_none());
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
fn a_released_server_is_not_asked_for_a_pause_or_a_lesson() {
    assert!(!Session::in_hall().screen(80, 24).contains("esson"));
    let mut session = Session::at(&Rig::new("maze/solo", json!({}), &[("Ada", None)], 1));
    assert_eq!(session.send(Event::Press('?'.into())), [] as [Value; 0]);
    assert!(session.screen(80, 24).contains("Play goes on behind this page!"));
}
