//! Leaving a match, its result, and the rematch.

use super::*;

fn leave() -> Value {
    json!({"type": "leave", "match": MatchId::default()})
}

fn about_rematch(kind: &str) -> Value {
    json!({"type": kind, "match": MatchId::default(), "from": "Brin"})
}

/// The fields of a welcome after Brin has beaten Ada, who had won the two before.
fn last_result() -> Value {
    let mut last = match_info(false);
    let outcome = json!({"winners": [1], "reason": "forfeited", "seats": [
        {"seat": 0, "result": "loss", "characters": [], "score": 0, "details": {}},
        {"seat": 1, "result": "win", "characters": [], "score": 0, "details": {}},
    ]});
    (last["game"], last["mode"], last["outcome"]) = (json!("arena"), json!("classic"), outcome);
    (last["players"], last["series"]) = (snapshot(&duel())["players"].take(), json!([2, 0]));
    json!({"last_result": last})
}

fn on_result() -> Client {
    let mut client = Client::at(&duel());
    client.hear(ended());
    client
}

#[test]
fn an_offer_of_a_rematch_survives_enter_and_goes_when_it_is_dead() {
    for (death, cause) in
        [(about_rematch("rematch_withdrawn"), "Brin has left"), (welcome(json!({})), "has lapsed")]
    {
        let mut client = on_result();
        client.send(Event::Press(Key::Tab));
        client.hear(about_rematch("rematch_offered"));
        assert_eq!(client.types("\r"), NOTHING);
        client.shows("Brin wants a rematch");
        client.hear(death);
        assert!(!client.shows(cause).contains("wants a rematch"));
        client.types("\r");
        client.shows("Join by code");
    }
}

#[test]
fn a_reconnect_on_the_result_keeps_the_rematch_for_as_long_as_the_hall_does() {
    let mut client = on_result();
    for (changes, can_rematch) in [(last_result(), true), (json!({}), false)] {
        client.disconnect();
        client.sign_in(changes);
        client.shows("see the board");
        let rematch = json!({"type": "rematch", "match": MatchId::default()});
        assert_eq!(client.types("r"), Vec::from_iter(can_rematch.then_some(rematch)));
    }
}

#[test]
fn whoever_was_away_at_the_end_sees_the_result_and_the_halls_own_series() {
    for mut client in [Client::linked(Destination::Hall), Client::at(&duel())] {
        client.sign_in(last_result());
        client.hear(about_rematch("rematch_offered"));
        for text in ["DEFEAT", "by forfeit", "The series: Ada 2, Brin 1.", "Brin wants a rematch"] {
            client.shows(text);
        }
    }
}

#[test]
fn a_link_wins_over_the_last_result_and_one_that_was_left_stays_left() {
    let mut left_unheard = on_result();
    left_unheard.disconnect();
    left_unheard.types("q");
    for (mut client, page) in
        [(Client::linked(Destination::Daily), "The daily maze"), (left_unheard, "Join by code")]
    {
        assert!(client.sign_in(last_result()).contains(&leave()));
        let mut own_offer = table();
        own_offer["url"].take();
        client.hear(own_offer);
        client.shows(page);
    }
}

#[test]
fn a_place_in_the_queue_is_taken_again_only_once_that_costs_no_rematch() {
    let mut client = Client::in_hall();
    client.hear(queued());
    client.enter(&maze());
    client.hear(ended());
    let queues = |sent: Vec<Value>| sent.iter().any(|message| message["type"] == "queue");
    assert!(!queues(client.sign_in(last_result())));
    assert!(queues(client.types("q")));
}

#[test]
fn saving_a_match_or_leaving_its_result_names_it_and_so_gives_up_no_place() {
    assert_eq!(Client::at(&maze()).types("q\r")[..2], [json!({"type": "pause"}), leave()]);
    assert_eq!(on_result().types("q")[0], leave());
}

#[test]
fn leaving_a_raid_is_a_loss_only_once_a_hero_is_chosen() {
    for (keys, cost) in [("q", "That costs you nothing"), ("2q", "That is a loss")] {
        let mut client = Client::at(&Rig::new("siege/raid", json!({}), &[("Ada", None)], 1));
        client.types(keys);
        client.shows(cost);
    }
}

#[test]
fn a_result_says_why_and_has_room_for_ten_lines_of_it() {
    let mut client = Client::linked(Destination::Hall);
    client.sign_in(last_result());
    client.shows("Ada stayed away too long.");

    let dead = |met| json!({"seat": 0, "result": "loss", "characters": [], "score": 0, "details": {"state": "dead", "monsters_met": met}});
    let mut welcome = last_result();
    let last = &mut welcome["last_result"];
    (last["game"], last["mode"]) = (json!("maze"), json!("race"));
    last["outcome"] =
        json!({"winners": [], "reason": "played_out", "seats": Vec::from_iter((0..12).map(dead))});
    let mut client = Client::linked(Destination::Hall);
    client.sign_in(welcome);
    client.hear(about_rematch("rematch_offered"));
    insta::assert_snapshot!(client.screen(80, 24));
}
