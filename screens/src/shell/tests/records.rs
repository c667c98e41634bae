//! Records on screen: a profile, a challenge, and the list of replays.

use tiltyard_protocol::http::{PlayerPage, ReplayPage, ReplaySummary};

use super::*;

fn record(mode: &str, [wins, losses, draws]: [u32; 3]) -> Value {
    json!({"game": "arena", "mode": mode, "wins": wins, "losses": losses, "draws": draws})
}

/// Ada's own, with habits that are each a mode and a text.
fn profile(habits: &[(&str, &str)]) -> Client {
    let mut client = Client::in_hall();
    client.types("p");
    let mut page = json!(PlayerPage { name: "Ada".into(), ..Default::default() });
    page["records"] = json!([record("feint", [12, 7, 1]), record("tactical", [120, 100, 10])]);
    let habit = |&(mode, text)| json!({"game": "arena", "mode": mode, "text": text, "query": ""});
    page["habits"] = habits.iter().map(habit).collect();
    client.answer("/players/Ada", Ok(page));
    client.answer("/replays", Ok(replays(&[["Ada", "Brin"], ["Cato", "Ada"]])));
    let brin = [record("feint", [3, 1, 0]), record("tactical", [110, 100, 10])];
    for (name, modes) in [("Brin", &brin[..]), ("Cato", &[record("tactical", [0, 2, 0])])] {
        let versus = json!({"player": "Ada", "opponent": name, "wins": 0, "losses": 0, "draws": 0, "modes": modes});
        client.answer(name, Ok(versus));
    }
    client
}

/// Rated duels, in each of which the second seat's Wizard beat a Fighter.
fn replays(pairs: &[[&str; 2]]) -> Value {
    let seat = |seat, result, class, [before, after]: [i32; 2]| json!({"seat": seat, "result": result, "characters": [class], "score": 0, "details": {}, "rating": {"before": before, "after": after}});
    let seats = [seat(0, "loss", "fighter", [1612, 1590]), seat(1, "win", "wizard", [1500, 1531])];
    let replay = |names: &[&str; 2]| {
        let mut replay = json!(ReplaySummary::default());
        let player =
            |seat: usize| json!({"seat": seat, "id": PlayerId::default(), "name": names[seat]});
        (replay["game"], replay["mode"]) = (json!("arena"), json!("tactical"));
        (replay["players"], replay["ticks"]) = (json!([0, 1].map(player)), json!(1500));
        replay["outcome"] = json!({"winners": [1], "reason": "played_out", "seats": seats});
        serde_json::from_value(replay).unwrap()
    };
    json!(ReplayPage { replays: pairs.iter().map(replay).collect(), ..Default::default() })
}

#[test]
fn a_profile_shows_rivals_and_habits_by_mode() {
    let mut client = profile(&[
        ("feint", "Opens with strike in 70% of 20 duels"),
        ("feint", "After strike, plays guard in 50% of 44 turns"),
        ("tactical", "Plays fighter, dagger, leather in 60% of 35 rounds, wins 55%"),
    ]);
    insta::assert_snapshot!(client.screen(80, 24));
}

#[test]
fn a_long_profile_scrolls_to_its_last_habit_and_a_tall_terminal_has_it_all() {
    let mut habits = vec![("feint", "Opens with strike"); 11];
    habits.push(("tactical", "Plays wizard"));
    let mut client = profile(&habits);
    let tall = client.screen(80, 40);
    assert!(tall.contains("Plays wizard") && !tall.contains("more"), "{tall}");
    assert!(!client.shows("↓ more").contains("Plays wizard"));
    client.types("↓↓↓");
    assert!(!client.shows("Plays wizard").contains("Record"));
    client.types("↑");
    client.shows("Record");
}

#[test]
fn a_server_s_habits_are_bounded_and_stay_text() {
    let text = format!("Opens\x1b[2J\u{202e}\nwith {}", "孫".repeat(600));
    let screen = profile(&vec![("joust", &text[..]); 100]).screen(80, 200);
    assert_eq!(screen.matches("Opens[2J with 孫").count(), 24, "{screen}");
    assert_eq!(screen.matches("孫… │").count() + screen.matches("孫…  │").count(), 24, "{screen}");
}

#[test]
fn a_wider_list_of_replays_has_more_of_each_seat() {
    let mut client = Client::in_hall();
    client.types("r");
    client.answer("/replays", Ok(replays(&[["Ada", "Brin"], ["Gandalf the Grey", "Normal Bot"]])));
    let rows = [80, 100, 140].map(|width| {
        let screen = client.screen(width, 24);
        Vec::from_iter(screen.lines().filter(|row| row.contains("beat") || row.contains(" v ")))
            .join("\n")
    });
    insta::assert_snapshot!(rows.join("\n\n"));
}

#[test]
fn a_list_of_replays_marks_a_take_over() {
    let mut client = Client::in_hall();
    client.types("r");
    let mut page = replays(&[["Ada", "Brin"], ["Cato", "Hard Bot"]]);
    page["replays"][1]["from"] = json!({"replay": page["replays"][0]["id"], "tick": 9, "seat": 0});
    client.answer("/replays", Ok(page));
    assert_eq!(client.shows("Taken over: Hard Bot beat Cato").matches("Taken over").count(), 1);
}

#[test]
fn a_challenge_has_room_for_the_record_in_its_mode() {
    let (mut client, name) = (Client::in_hall(), "W".repeat(24));
    let terms = json!({"opponent": name, "rated": true, "wins": 120, "losses": 100, "draws": 10});
    client.hear(json!({"type": "challenged", "from": name, "code": "BCDFG", "game": "arena", "mode": "feint", "challenge": terms}));
    let screen = client.shows("W in this game: won 120,");
    assert!(screen.contains("drawn 10.") && screen.contains("Decline"), "{screen}");
}
