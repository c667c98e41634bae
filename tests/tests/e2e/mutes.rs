//! The list of mutes that the hall keeps for each player.

use super::*;

fn mute(name: &str, muted: bool) -> Value {
    json!({"type": "mute", "name": name, "muted": muted})
}

async fn names_after(peer: &mut Peer, message: Value) -> Result<Value> {
    Ok(peer.ask(message, "mutes").await?["names"].take())
}

#[tokio::test]
async fn a_mute_is_one_player_s_own_and_follows_a_rename() -> Result<()> {
    let server = serve(&["--chat-lines", "100"]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    server.player("Cleo").await?;
    let list = json!({"type": "list_mutes"});
    assert_eq!(names_after(&mut ada, mute("cleo", true)).await?, json!(["Cleo"]));
    assert_eq!(names_after(&mut ada, mute("BRIN", true)).await?, json!(["Brin", "Cleo"]));
    assert_eq!(names_after(&mut brin, list.clone()).await?, json!([]));
    order(&server, &["player", "rename", "Brin", "Dara"]).await?;
    assert_eq!(names_after(&mut ada, list.clone()).await?, json!(["Cleo", "Dara"]));
    assert_eq!(names_after(&mut ada, mute("Dara", true)).await?, json!(["Cleo", "Dara"]));
    assert_eq!(names_after(&mut ada, mute("Dara", false)).await?, json!(["Cleo"]));
    assert_eq!(ada.refusal(mute("Nobody", true)).await?, "not_found");
    let mut watcher = Peer::greet(server.address, json!({})).await?;
    for message in [list, mute("Ada", true)] {
        assert_eq!(watcher.refusal(message).await?, "name_required");
    }
    Ok(())
}

#[tokio::test]
async fn mutes_are_limited_in_number_and_in_rate() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    server.player("Brin").await?;
    let fill = "WITH RECURSIVE up (n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM up WHERE n < 299)
        INSERT INTO players (id, name, name_key, created_at, look, lower_look)
        SELECT '00000000-0000-7000-8000-000000000' || n, 'P' || n, 'p' || n, 0, 'P' || n, 'p' || n FROM up;
        INSERT INTO mutes SELECT ada.id, other.name_key FROM players ada, players other
        WHERE ada.name = 'Ada' AND other.name_key LIKE 'p___'";
    sql(&server, fill).await?;
    assert_eq!(ada.refusal(mute("Brin", true)).await?, "limit_reached");
    ada.ask(mute("P100", true), "mutes").await?;
    ada.ask(mute("P100", false), "mutes").await?;
    assert_eq!(names_after(&mut ada, mute("Brin", true)).await?[0], "Brin");
    for _ in 0..10 {
        ada.send(mute("Brin", true)).await?;
    }
    assert_eq!(ada.expect("error").await?["code"], "rate_limited");
    Ok(())
}
