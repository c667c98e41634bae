//! A match over the socket, from the table to the replay.

use super::*;

const REFERENCE: &str = include_str!("../../fixtures/reference_battle.txt");

fn command_of(words: &[&str]) -> Value {
    match words {
        ["wield", weapon] => json!({"do": "wield", "weapon": weapon}),
        ["put_on_armor", armor] => json!({"do": "put_on_armor", "armor": armor}),
        ["cast", target, spell @ ..] => {
            json!({"do": "cast", "target": target.parse::<u8>().unwrap(), "spell": spell.join(" ")})
        }
        _ => json!({"do": words[0]}),
    }
}

#[tokio::test]
async fn the_reference_battle_gives_exactly_its_transcript() -> Result<()> {
    let server = serve(&[]).await?;
    let create = with(table("arena/classic"), "options", json!({"first_seat": 0}));
    let (gandalf, aragorn, id) = pair(&server, ["Gandalf the Grey", "Aragorn"], create).await?;
    let (mut peers, mut watcher) = ([gandalf, aragorn], server.spectator().await?);
    watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    let mut transcript = String::new();
    for line in ["> 0 choose wizard", "> 1 choose fighter"].into_iter().chain(REFERENCE.lines()) {
        match line.split(' ').collect::<Vec<_>>()[..] {
            [">", seat, ref words @ ..] => {
                let command = if words[0] == "choose" {
                    json!({"do": "choose", "class": words[1]})
                } else {
                    command_of(words)
                };
                peers[seat.parse::<usize>()?].command(command).await?;
                watcher.expect("frame").await?;
            }
            ["#", ..] => {}
            _ => transcript += &format!("{line}\n"),
        }
    }
    for peer in &mut peers {
        let outcome = &peer.expect("ended").await?["outcome"];
        assert_eq!((&outcome["winners"], &outcome["reason"]), (&json!([1]), &json!("played_out")));
    }
    assert_eq!(transcript.lines().count(), 25);
    assert_eq!(server.web().text(&format!("/api/v1/replays/{id}/log")).await?, transcript);
    assert_verifies(&server, &id).await
}

#[tokio::test]
async fn a_repeated_seq_is_dropped_and_a_refused_one_is_named() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, _brin, id) = ada_and_brin(&server, "test/faulty").await?;
    let numbered = |seq: u64, what| json!({"type": "command", "seq": seq, "match": id, "command": {"do": what}});
    for seq in [5, 5, 3, 6] {
        ada.send(numbered(seq, "count")).await?;
    }
    let error = ada.ask(numbered(9, "dance"), "error").await?;
    assert_eq!((&error["code"], &error["seq"]), (&json!("bad_command"), &json!(9)));
    let elsewhere = with(numbered(10, "count"), "match", "01900000-0000-7000-8000-000000000000");
    assert_eq!(ada.refusal(elsewhere).await?, "wrong_match");
    let snapshot = server.again(&ada).await?.expect("snapshot").await?;
    assert_eq!(snapshot["last_seq"], 6);
    let mut ada = server.again(&ada).await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    let inputs = server.web().json(&format!("/api/v1/replays/{id}/inputs")).await?;
    let kinds: Vec<_> =
        inputs["inputs"].as_array().unwrap().iter().map(|input| &input["kind"]).collect();
    assert_eq!(kinds, ["command", "command", "resign"]);
    Ok(())
}

#[tokio::test]
async fn in_a_rematch_the_other_player_starts() -> Result<()> {
    let server = serve(&[]).await?;
    let create = with(table("arena/classic"), "options", json!({"first_seat": 0}));
    let (mut ada, mut brin, id) = pair(&server, ["Ada", "Brin"], create).await?;
    assert_eq!(
        brin.ask(json!({"type": "resign"}), "ended").await?["outcome"]["winners"],
        json!([0])
    );
    let code = brin.ask(json!({"type": "rematch", "match": id}), "table").await?["code"].clone();
    assert_eq!(
        server.player("Cato").await?.refusal(json!({"type": "join", "code": code})).await?,
        "bad_code"
    );
    assert_eq!(ada.expect("rematch_offered").await?["from"], "Brin");
    let second = id_of(&ada.ask(json!({"type": "rematch", "match": id}), "snapshot").await?);
    for peer in [&mut ada, &mut brin] {
        peer.command(json!({"do": "choose", "class": "fighter"})).await?;
        peer.command(json!({"do": "ready"})).await?;
    }
    assert_eq!(
        ada.until(|message| message["status"]["phase"] == "battle").await?["status"]["turn"],
        1
    );

    ada.ask(json!({"type": "resign"}), "ended").await?;
    ada.ask(json!({"type": "rematch", "match": second}), "table").await?;
    brin.send(json!({"type": "leave"})).await?;
    assert_eq!(ada.expect("error").await?["message"], "Brin has left.");
    Ok(())
}

#[tokio::test]
async fn every_mode_starts_against_its_bots_and_leaves_a_replay_that_verifies() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    for mode in tiltyard_games::Catalog::default().modes() {
        let seats = *mode.seats().end();
        let create = with(
            with(table(&mode.to_string()), "seats", seats),
            "bot",
            (seats > 1).then_some("hard"),
        );
        let snapshot = ada.ask(create, "snapshot").await?;
        let bots =
            snapshot["players"].as_array().unwrap().iter().filter(|player| player["bot"] == "hard");
        assert_eq!(bots.count(), usize::from(seats - 1));
        let outcome = ada.ask(json!({"type": "resign"}), "ended").await?["outcome"].take();
        assert_eq!(
            (&outcome["reason"], &outcome["seats"][0]["result"]),
            (&json!("resigned"), &json!("loss")),
            "{mode}"
        );
        assert_verifies(&server, &id_of(&snapshot)).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_racer_who_resigns_becomes_a_spectator_and_the_others_play_on() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let code = ada.ask(with(table("maze/race"), "seats", 4), "table").await?["code"].clone();
    brin.ask(json!({"type": "join", "code": code}), "table").await?;
    assert_eq!(brin.refusal(json!({"type": "fill", "bot": "easy"})).await?, "not_allowed");
    let players =
        ada.ask(json!({"type": "fill", "bot": "easy"}), "snapshot").await?["players"].take();
    assert_eq!([&players[2]["name"], &players[3]["name"]], ["Easy Bot", "Easy Bot 2"]);
    assert_eq!(ada.ask(json!({"type": "resign"}), "snapshot").await?["seat"], Value::Null);
    assert_eq!(ada.refusal(json!({"type": "resign"})).await?, "not_in_match");
    brin.send(json!({"type": "resign"})).await?;
    assert_verifies(&server, &id_of(&ada.expect("ended").await?)).await
}

#[tokio::test]
async fn the_list_of_games_gives_what_a_menu_needs() -> Result<()> {
    let server = serve(&[]).await?;
    let games = server.web().json("/api/v1/games").await?["games"].take();
    let race = games.as_array().unwrap().iter().find(|it| it["mode"] == "race").unwrap();
    assert_eq!(
        (&race["title"], &race["seats"]),
        (&json!("Maze race"), &json!({"min": 2, "max": 4}))
    );
    assert_eq!(race["options"][0]["values"][2]["value"], "dark");
    assert!(race["guide"][0].as_str().unwrap().contains("and stay alive. They stay"));
    assert!(race["schemas"]["options"].to_string().contains(r#"["classic","hard","dark"]"#));
    Ok(())
}
