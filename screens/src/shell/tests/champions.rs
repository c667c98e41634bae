//! The pages round a quest and a champion: setting out, the end, ghosts, and a profile.

use tiltyard_protocol::http::{ChampionCard, ChampionPage, GhostFight, PlayerPage};

use super::*;

fn card(name: &str, owner: &str) -> ChampionCard {
    ChampionCard { name: name.into(), owner: owner.into(), ..Default::default() }
}

/// Its champion is Bors, whose ghost Cato has beaten.
fn page_of(owner: &str, id: PlayerId, withheld: bool) -> Value {
    let fight = GhostFight {
        replay: Some(MatchId::default()),
        challenger: "Cato".into(),
        ..Default::default()
    };
    let champion = ChampionPage {
        card: card("Bors", owner),
        deeds: vec!["Fell in the Crypt.".into()],
        habit: "It favours Guard.".into(),
        fights: vec![fight],
        withheld,
        ..Default::default()
    };
    json!(PlayerPage { id, name: owner.into(), champion: Some(champion), ..Default::default() })
}

#[test]
fn enter_alone_sets_out_and_a_hero_can_be_named_and_dressed() {
    let sent = Client::in_hall().types("2\r\r").remove(0);
    assert_eq!(sent["game"], "quest");
    assert_eq!(sent["options"], json!({"class": "fighter", "colours": "blue"}));

    let mut client = Client::in_hall();
    client.types("2\rBors↓");
    client.send(Event::Press(Key::Tab));
    let options = json!({"class": "wizard", "name": "Bors", "colours": "red"});
    assert_eq!(client.types("\r")[0]["options"], options);
    client.hear(json!({"type": "error", "code": "bad_options", "message": "Bad `name`."}));
    assert!(client.shows("Bad `name`.").contains("Bors"));
}

#[test]
fn a_saved_run_is_offered_first_and_a_saved_maze_is_not_taken_for_one() {
    for (game, sent) in [("quest", "resume"), ("maze", "create")] {
        let mut client = Client::linked(Destination::Hall);
        let save = json!({"match": MatchId::default(), "game": game, "mode": "solo", "tick": 200});
        client.sign_in(json!({"parked": [save]}));
        assert_eq!(client.types("2\r\r")[0]["type"], sent);
    }
}

#[test]
fn the_end_of_a_run_tells_its_story_and_one_key_goes_again() {
    let options = json!({"class": "wizard", "name": "Bors", "colours": "teal"});
    let mut rig = Rig::new("quest/solo", options, &[("Ada", None)], 1);
    let mut client = Client::at(&rig);
    rig.play.withdraw(Seat(0), InputKind::Resign).unwrap();
    client
        .hear(json!({"type": "ended", "match": MatchId::default(), "outcome": rig.play.outcome()}));
    for (width, height) in [(80, 24), (170, 48)] {
        let screen = client.screen(width, height);
        for text in ["Bors the Wizard: 0 points", "Turned back in the Cellars.", "/replays/"] {
            assert!(screen.contains(text), "no {text} in\n{screen}");
        }
    }
    assert_eq!(client.types("r")[0]["type"], "rematch");
}

#[test]
fn only_a_run_that_counts_tells_of_a_new_vow_and_one_key_shows_the_champion() {
    for counts in [true, false] {
        let mut rig = Rig::new("quest/solo", json!({}), &[("Ada", None)], 1);
        let (mut client, mut info) = (Client::at(&rig), match_info(true));
        info["policy"]["counts"] = counts.into();
        client.hear(info);
        rig.play.withdraw(Seat(0), InputKind::Resign).unwrap();
        let mut outcome = json!(rig.play.outcome());
        outcome["seats"][0]["details"]["news"] = "Unlocked: Vow of Night.".into();
        client.hear(json!({"type": "ended", "match": MatchId::default(), "outcome": outcome}));
        assert_eq!(client.screen(80, 24).contains("Vow of Night"), counts);
        client.types("x");
        client.shows("Your ghost's fights");
    }
}

#[test]
fn champions_have_no_queue_no_board_and_no_tournament() {
    let mut client = Client::in_hall();
    client.types("↓↓\r");
    assert!(!client.shows("Fight a ghost").contains("Quick match"));
    assert_eq!(client.types("m"), NOTHING);
    assert_eq!(client.types("b")[0]["seats"], 2);
    for (page, heading) in [("l", "Leaderboard"), ("⎋tn", "Tactical duel")] {
        client.types(page);
        client.shows(heading);
        for _ in crate::games::MODES {
            assert!(!client.screen(80, 24).contains("Champions"), "{page}");
            client.types("→");
        }
    }
}

#[test]
fn a_ghost_is_picked_from_those_of_other_players() {
    let mut client = Client::in_hall();
    client.types("↓↓\r\r");
    let champions = [card("Bors", "Ada"), card("Edme", "Brin")];
    client.answer("/champions", Ok(json!({ "champions": champions })));
    assert!(!client.shows("Edme the Fighter, Brin's champion").contains("Bors"));
    assert_eq!(client.types("\r")[0]["options"], json!({"ghost": "Brin"}));
}

#[test]
fn news_of_a_ghost_leads_to_its_fights_which_can_be_answered_and_stopped() {
    let mut client = Client::linked(Destination::Hall);
    client.sign_in(json!({"new_ghost_fights": 1}));
    client.hear(json!({"type": "ghost_fought"}));
    client.shows("Your ghost has had 2 fights.");
    assert_eq!(client.types("x"), [json!({"type": "see_ghost_fights"})]);
    client.answer("/players/Ada", Ok(page_of("Ada", PlayerId::default(), false)));
    client.shows("Lost to Cato  new");
    assert_eq!(client.types("f")[0]["options"], json!({"ghost": "Cato"}));

    assert_eq!(client.types("h"), [json!({"type": "set_ghost", "withheld": true})]);
    client.hear(json!({"type": "ghost_set", "withheld": true}));
    client.answer("/players/Ada", Ok(page_of("Ada", PlayerId::default(), true)));
    client.shows("Its ghost is withheld.");
    assert_eq!(client.types("h")[0]["withheld"], false);
    client.types("⎋");
    assert!(!client.shows("Join by code").contains("Your ghost"));
}

#[test]
fn a_challenge_to_someone_who_is_away_offers_their_ghost() {
    let mut client = Client::in_hall();
    assert_eq!(client.types("//challenge Brin\r\r")[0]["to"], "Brin");
    client.hear(json!({"type": "error", "code": "not_found", "message": "Brin is not online."}));
    client.shows("Brin is not online.");
    assert_eq!(client.types("\r")[0]["options"], json!({"ghost": "Brin"}));
}

#[test]
fn a_profile_shows_the_champion_and_a_key_fights_its_ghost_unless_that_is_withheld() {
    let other = "01900000-0000-7000-8000-000000000001".parse().unwrap();
    for (withheld, habit) in [(false, "It favours Guard."), (true, "Its ghost is withheld.")] {
        let mut client = Client::in_hall();
        client.types("p");
        client.answer("/players/", Ok(page_of("Brin", other, withheld)));
        for text in ["Bors the Fighter", "In blue", "Fell in the Crypt.", habit] {
            client.shows(text);
        }
        let sent = client.types("f").pop().map(|create| create["options"]["ghost"].clone());
        assert_eq!(sent, (!withheld).then(|| json!("Brin")));
    }
}
