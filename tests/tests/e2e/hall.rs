//! Quick matches, ratings, watching and chat.

use super::*;

pub(super) async fn quick_match(one: &mut Peer, other: &mut Peer) -> Result<String> {
    one.ask(queue("arena/tactical"), "queued").await?;
    other.ask(queue("arena/tactical"), "snapshot").await?;
    Ok(id_of(&one.expect("snapshot").await?))
}

pub(super) async fn both_act(one: &mut Peer, other: &mut Peer) -> Result<()> {
    let choose = json!({"do": "choose", "class": "fighter", "weapon": "sword", "armor": "plate"});
    one.command(choose.clone()).await?;
    other.command(choose).await?;
    one.until(|message| message["status"]["phase"] == "battle").await.map(drop)
}

#[tokio::test]
async fn only_a_queued_duel_in_which_both_acted_is_rated() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin, _) = ada_and_brin(&server, "arena/tactical").await?;
    let mut rated = Vec::new();
    for (queued, acts) in [(false, true), (true, false), (true, true), (true, true)] {
        if queued {
            quick_match(&mut ada, &mut brin).await?;
        }
        if acts {
            both_act(&mut ada, &mut brin).await?;
        }
        brin.ask(json!({"type": "resign"}), "ended").await?;
        let ended = ada.expect("ended").await?;
        rated.push((
            await_replay(&server, &id_of(&ended)).await?["rated"].take(),
            ended["outcome"]["seats"][0]["rating"]["after"].clone(),
        ));
    }
    // Glicko-2 takes a first win between newcomers from 1500 to 1662.
    let expected = [(false, None), (false, None), (true, Some(1662)), (true, Some(1720))];
    assert_eq!(rated, expected.map(|(rated, after)| (json!(rated), json!(after))));
    let mut web = server.web();
    let page = web.json("/api/v1/players/BRIN").await?;
    assert_eq!(
        (&page["ratings"][0]["games"], &page["records"][0]["losses"]),
        (&json!(2), &json!(4))
    );
    let board =
        web.json("/api/v1/leaderboards/arena/tactical").await?["boards"][0]["entries"].take();
    assert_eq!(
        board,
        json!([{"rank": 1, "name": "Ada", "value": 1720, "provisional": true}, {"rank": 2, "name": "Brin", "value": 1280, "provisional": true}])
    );
    Ok(())
}

#[tokio::test]
async fn nobody_is_paired_with_themselves_or_with_another_mode() -> Result<()> {
    let server = serve(&[]).await?;
    let queue = |mode| json!({"type": "queue", "game": "arena", "mode": mode});
    let mut ada = server.player("Ada").await?;
    ada.ask(queue("classic"), "queued").await?;
    let mut ada = server.again(&ada).await?;
    ada.expect("queued").await?;
    ada.ask(queue("classic"), "queued").await?;
    let mut brin = server.player("Brin").await?;
    brin.ask(queue("tactical"), "queued").await?;
    assert_eq!(server.web().metric("queued").await?, 2.0);
    let players = brin.ask(queue("classic"), "snapshot").await?["players"].take();
    assert_eq!([&players[0]["name"], &players[1]["name"]], ["Ada", "Brin"]);
    await_metric(&server, "queued", 0.0).await
}

#[tokio::test]
async fn the_hall_shows_who_is_here_and_a_match_can_be_watched_from_the_middle() -> Result<()> {
    let server = serve(&[]).await?;
    let mut watcher = server.spectator().await?;
    assert_eq!(watcher.ask(json!({"type": "follow_hall"}), "hall").await?["online_count"], 0);
    let (mut ada, _brin, id) = ada_and_brin(&server, "test/faulty").await?;
    let hall = watcher.until(|message| message["match_count"] == 1).await?;
    assert_eq!((&hall["online"], &hall["matches"][0]["id"]), (&json!(["Brin", "Ada"]), &json!(id)));
    assert_eq!(server.web().json("/api/v1/matches").await?["matches"], hall["matches"]);
    ada.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    let snapshot = watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    assert_eq!(
        (&snapshot["seat"], &snapshot["view"]["status"]["count"]),
        (&Value::Null, &json!(1))
    );
    assert_eq!(
        watcher.refusal(json!({"type": "command", "command": {"do": "win"}})).await?,
        "not_in_match"
    );
    ada.command(json!({"do": "win"})).await?;
    assert_eq!(watcher.expect("ended").await?["outcome"]["winners"], json!([0]));
    Ok(())
}

#[tokio::test]
async fn chat_stays_where_it_is_said_and_is_limited() -> Result<()> {
    let server = serve(&["--chat-lines", "2"]).await?;
    let (mut ada, mut brin, id) = ada_and_brin(&server, "test/faulty").await?;
    let (mut fan, mut idler) = (server.player("Fan").await?, server.player("Idler").await?);
    fan.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    idler.ask(say("anyone?"), "chat").await?;
    assert_eq!(fan.ask(say("go left"), "chat").await?["text"], "go left");
    ada.send(say(" good\u{202e} luck\x1b\r\n")).await?;
    for listener in [&mut brin, &mut fan] {
        assert_eq!(
            listener.expect("chat").await?,
            json!({"type": "chat", "from": "Ada", "text": "good luck"})
        );
    }
    assert_eq!(idler.ask(say("hello?"), "chat").await?["text"], "hello?");
    idler.send(say("one")).await?;
    assert_eq!(idler.refusal(say("two")).await?, "rate_limited");
    Ok(())
}

#[tokio::test]
async fn an_offer_of_a_rematch_is_withdrawn_when_its_maker_leaves_or_hangs_up() -> Result<()> {
    let server = serve(&[]).await?;
    for (names, hangs_up) in [(["Ada", "Brin"], false), (["Cato", "Dara"], true)] {
        let (mut maker, mut asked, id) = pair(&server, names, table("arena/classic")).await?;
        maker.ask(json!({"type": "resign"}), "ended").await?;
        maker.ask(json!({"type": "rematch", "match": id}), "table").await?;
        asked.expect("rematch_offered").await?;
        if hangs_up {
            drop(maker);
        } else {
            maker.ask(json!({"type": "leave"}), "left").await?;
        }
        let withdrawn = json!({"type": "rematch_withdrawn", "match": id, "from": names[0]});
        assert_eq!(asked.next().await?, withdrawn);
    }
    Ok(())
}

/// Both act, and the loser resigns. Gives the `ended` message.
pub(super) async fn rated_resignation(winner: &mut Peer, loser: &mut Peer) -> Result<Value> {
    quick_match(winner, loser).await?;
    both_act(winner, loser).await?;
    loser.ask(json!({"type": "resign"}), "ended").await?;
    winner.expect("ended").await
}

/// The names on each of a mode's boards.
pub(super) async fn ranked(server: &Server, mode: &str) -> Result<Value> {
    let boards = server.web().json(&format!("/api/v1/leaderboards/{mode}")).await?["boards"].take();
    let names = |board: &Value| -> Value {
        board["entries"].as_array().unwrap().iter().map(|entry| entry["name"].clone()).collect()
    };
    Ok(boards.as_array().unwrap().iter().map(names).collect())
}
