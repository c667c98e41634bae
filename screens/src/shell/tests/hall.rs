//! The first screen, and a game that has been opened from it.

use super::*;
use crate::games::{self, GROUPS};

fn with_saves(modes: &[(&str, &str)]) -> Client {
    let save = |(game, mode): &(&str, &str)| json!({"match": MatchId::default(), "game": game, "mode": mode, "tick": 200});
    let mut client = Client::linked(Destination::Hall);
    client.sign_in(json!({"parked": Vec::from_iter(modes.iter().map(save))}));
    client
}

#[test]
fn the_first_screen_names_every_mode_and_starts_none_until_a_game_is_opened() {
    let mut client = Client::in_hall();
    for (width, height) in [(80, 24), (156, 40), (170, 48)] {
        let screen = client.screen(width, height);
        for entry in GROUPS.iter().flat_map(games::entries) {
            assert!(screen.contains(entry.title()), "no {} in\n{screen}", entry.title());
        }
        assert!(screen.contains("Enter  Open Arena") && !screen.contains("Play the bot"));
    }
    assert_eq!(client.types("↓\r"), NOTHING);
    client.shows("Enter  Play the bot");
    assert_eq!(client.types("\r")[0]["mode"], "feint");
    client.types("⎋↓↑↑↑");
    client.shows("armor does nothing");
}

#[test]
fn the_keys_that_start_a_mode_work_before_its_game_is_opened() {
    assert_eq!(Client::in_hall().types("i")[0]["seats"], 2);
    assert_eq!(Client::in_hall().types("↓m")[0]["mode"], "feint");
    assert_eq!(Client::in_hall().types("e")[0]["options"]["lesson"], true);
}

#[test]
fn the_lesson_is_offered_once() {
    for progress in [json!([]), json!([{"game": "arena", "mode": "tactical", "beaten": []}])] {
        let mut client = Client::linked(Destination::Hall);
        client.sign_in(json!({ "progress": progress }));
        client.types("\r");
        let screen = client.screen(80, 24);
        assert_ne!(screen.contains("New here?"), screen.contains("Take the lesson"), "{screen}");
    }
}

#[test]
fn the_dark_maze_is_dark_and_leaves_the_maze_s_own_option_alone() {
    let mut client = Client::in_hall();
    assert_eq!(client.types("4→↓\r")[0]["options"], json!({"difficulty": "dark"}));
    assert_eq!(client.types("↑\r")[0]["options"], json!({"difficulty": "hard"}));
}

#[test]
fn one_key_continues_a_save_from_anywhere_in_the_hall_and_asks_only_among_several() {
    let mut client = with_saves(&[("maze", "solo")]);
    client.shows("c Saved: Maze");
    assert_eq!(client.types("c")[0]["type"], "resume");

    let mut client = with_saves(&[("maze", "solo"), ("siege", "campaign")]);
    assert_eq!(client.types("c"), NOTHING);
    client.shows("2      Maze");
    assert_eq!(client.types("2")[0]["type"], "resume");
    assert_eq!(client.types("3c")[0]["type"], "resume");
}

#[test]
fn a_busy_hall_has_room_for_all_that_waits() {
    let mut client = with_saves(&[("maze", "solo"), ("siege", "campaign")]);
    client.hear(queued());
    client.types("h3");
    let waiting =
        ["tactical", "feint"].map(|mode| json!({"game": "arena", "mode": mode, "rated": true}));
    client.hear(json!({"type": "hall", "online_count": 2, "online": ["Ada", "Brin"], "match_count": 0, "matches": [], "waiting": waiting}));
    insta::assert_snapshot!(client.screen(80, 24));
}

#[test]
fn a_raid_that_never_began_does_not_open_the_list_of_raids_later() {
    let mut refused = Client::in_hall();
    assert_eq!(refused.types("3↓m")[0]["type"], "create");
    refused.hear(json!({"type": "error", "code": "rate_limited", "message": "Try again in 9 s."}));
    let mut cut_off = Client::in_hall();
    cut_off.disconnect();
    cut_off.types("3↓m");
    for mut client in [refused, cut_off] {
        client.types("?⎋");
        assert!(!client.screen(80, 24).contains("Villages to raid"));
    }
}

#[test]
fn a_notice_goes_when_the_player_opens_another_page() {
    let mut client = Client::at(&maze());
    let id = maze().board.state().match_id;
    let parked = json!({"match": id, "game": "maze", "mode": "solo", "tick": 9});
    client.hear(json!({"type": "left", "parked": parked}));
    client.types("↓");
    client.shows("You can continue it");
    client.types("l");
    assert!(!client.shows("Esc").contains("You can continue it"));
}
