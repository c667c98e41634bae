//! A player's one place, where queues, tournaments, raids, results and reconnects meet.

use super::raids::{flee, raid};
use super::tournaments::{cup, entered};
use super::*;

fn rematch(id: &str) -> Value {
    json!({"type": "rematch", "match": id})
}

#[tokio::test]
async fn a_raider_keeps_a_place_in_the_queue_and_is_paired_only_after_the_raid() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    ada.ask(with(queue("arena/feint"), "keep", true), "queued").await?;
    flee(&mut ada, "Easy Bot").await?;
    ada.ask(json!({"type": "leave"}), "left").await?;

    ada.ask(raid("Hard Bot"), "snapshot").await?;
    let policy = json!({"can_save": false, "can_pause": true, "can_interrupt": false,
        "can_rematch": false, "can_watch": true, "counts": true});
    assert_eq!(ada.expect("match_info").await?["policy"], policy);
    ada.command(json!({"do": "choose", "hero": "king"})).await?;
    brin.ask(queue("arena/feint"), "queued").await?;
    // A queue pairs as it is joined, so this answer would come behind a snapshot.
    brin.send(json!({"type": "follow_hall"})).await?;
    assert_eq!(brin.next().await?["type"], "hall");
    assert_eq!(ada.ask(json!({"type": "resign"}), "ended").await?["outcome"]["reason"], "resigned");
    assert_eq!(id_of(&ada.expect("snapshot").await?), id_of(&brin.expect("snapshot").await?));
    Ok(())
}

#[tokio::test]
async fn leaving_a_result_leaves_no_tournament() -> Result<()> {
    let server = serve(&[]).await?;
    let ([mut ada], id) = entered(&server, ["Ada"], cup("arena/feint")).await?;
    let raided = id_of(&flee(&mut ada, "Easy Bot").await?);
    ada.ask(json!({"type": "leave"}), "left").await?;
    ada.ask(json!({"type": "leave", "match": raided}), "left").await?;

    let mut brin = server.player("Brin").await?;
    brin.send(json!({"type": "enter", "tournament": id})).await?;
    let first = id_of(&ada.expect("snapshot").await?);
    ada.ask(json!({"type": "resign"}), "ended").await?;
    ada.ask(json!({"type": "leave", "match": first}), "left").await?;
    assert_ne!(id_of(&ada.expect("snapshot").await?), first);
    Ok(())
}

#[tokio::test]
async fn a_raid_left_before_a_hero_is_chosen_costs_nothing_and_holds_nobody() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    sql(&server, "INSERT INTO conquests SELECT id, 3, 3, NULL FROM players").await?;
    ada.ask(raid("Easy Bot"), "snapshot").await?;
    ada.ask(json!({"type": "leave"}), "ended").await?;
    ada.ask(raid("Easy Bot"), "snapshot").await?;
    let token = token_of(&ada);
    drop(ada);
    await_metric(&server, "matches", 0.0).await?;

    let mut ada = Peer::greet(server.address, token).await?;
    assert_eq!((ada.welcome.get("playing"), ada.welcome.get("last_result")), (None, None));
    flee(&mut ada, "Easy Bot").await?;
    let raids = server.web().json("/api/v1/villages/Easy%20Bot").await?["raids"].take();
    assert_eq!((raids.as_array().unwrap().len(), &raids[0]["counted"]), (1, &json!(true)));
    Ok(())
}

#[tokio::test]
async fn a_result_its_rematch_and_the_series_outlast_a_reconnect() -> Result<()> {
    let mut server = serve_file().await?;
    let (mut ada, mut brin, first) = ada_and_brin(&server, "arena/feint").await?;
    let ended = brin.ask(json!({"type": "resign"}), "ended").await?;
    brin.ask(rematch(&first), "table").await?;
    ada.expect("rematch_offered").await?;
    let token = token_of(&ada);
    drop(ada);
    await_metric(&server, "visitors", 1.0).await?;

    let mut ada = Peer::greet(server.address, token).await?;
    let last = ada.welcome["last_result"].clone();
    assert_eq!((id_of(&last), &last["outcome"]), (first.clone(), &ended["outcome"]));
    assert_eq!(last["policy"]["can_rematch"], true);
    assert_eq!(ada.expect("rematch_offered").await?["from"], "Brin");
    let second = id_of(&ada.ask(rematch(&first), "snapshot").await?);
    assert_eq!(ada.expect("match_info").await?["series"], json!([1, 0]));
    let mut brin = server.again(&brin).await?;
    assert_eq!(brin.expect("match_info").await?["series"], json!([1, 0]));

    brin.ask(json!({"type": "resign"}), "ended").await?;
    brin.ask(json!({"type": "leave"}), "left").await?;
    server.terminate().await?;
    server.start().await?;
    let last = server.again(&ada).await?.welcome["last_result"].take();
    assert_eq!((id_of(&last), &last["series"]), (second, &json!([1, 0])));
    assert_eq!(last["policy"]["can_rematch"], false);
    assert_eq!(server.again(&brin).await?.welcome.get("last_result"), None);
    Ok(())
}

#[tokio::test]
async fn the_lesson_is_no_part_of_a_series() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let lesson =
        with(with(table("arena/tactical"), "bot", "easy"), "options", json!({"lesson": true}));
    let mut request = lesson;
    for series in [[0, 0], [0, 0], [0, 1]] {
        let id = id_of(&ada.ask(request, "snapshot").await?);
        assert_eq!(ada.expect("match_info").await?["series"], json!(series));
        ada.ask(json!({"type": "resign"}), "ended").await?;
        request = rematch(&id);
    }
    Ok(())
}

#[tokio::test]
async fn someone_who_forfeited_while_away_is_shown_the_result() -> Result<()> {
    let server = serve(&["--absence-seconds=1"]).await?;
    let (mut ada, brin, id) = ada_and_brin(&server, "arena/feint").await?;
    let token = token_of(&brin);
    drop(brin);
    ada.expect("ended").await?;
    let last = Peer::greet(server.address, token).await?.welcome["last_result"].take();
    assert_eq!((id_of(&last), &last["outcome"]["reason"]), (id, &json!("forfeited")));
    Ok(())
}
