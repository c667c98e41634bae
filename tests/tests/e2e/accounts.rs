//! Names, tokens and passwords.

use super::*;

async fn refused_hello(server: &Server, fields: Value) -> Result<Value> {
    let mut peer = Peer::connect(server.address).await?;
    peer.hello(fields).await?;
    peer.expect("error").await
}

#[tokio::test]
async fn a_bad_hello_is_named_and_can_be_tried_again() -> Result<()> {
    let server = serve(&[]).await?;
    assert_eq!(server.player("  Stra\u{df}e  7 ").await?.welcome["player"]["name"], "Straße 7");
    let mut peer = Peer::connect(server.address).await?;
    assert_eq!(peer.refusal(json!({"type": "leave"})).await?, "hello_required");
    let error = peer.ask(json!({"type": "hello", "protocol": 7}), "error").await?;
    assert_eq!(error["message"], "You speak protocol 7, and this server speaks 1.");
    for (fields, code) in [
        (json!({"name": "STRASSE 7"}), "name_taken"),
        (json!({"name": "hard bot"}), "name_taken"),
        (json!({"name": "<b>"}), "bad_name"),
        (json!({"name": ""}), "bad_name"),
        (json!({"token": "guess"}), "bad_token"),
    ] {
        peer.hello(fields).await?;
        assert_eq!(peer.expect("error").await?["code"], code);
    }
    peer.hello(json!({"name": "Ada"})).await?;
    assert_eq!(peer.expect("welcome").await?["parked"], json!([]));
    Ok(())
}

#[tokio::test]
async fn a_token_outlasts_a_restart_and_replaces_the_older_connection() -> Result<()> {
    let mut server = serve(&[]).await?;
    let first = server.player("Ada").await?;
    server.kill();
    server.start().await?;
    let mut second = server.again(&first).await?;
    assert_eq!(second.welcome, first.welcome);
    let _third = server.again(&first).await?;
    assert_eq!(second.expect("error").await?["code"], "replaced");
    second.expect("closed").await.map(drop)
}

#[tokio::test]
async fn a_password_takes_a_name_elsewhere_and_guesses_run_out() -> Result<()> {
    let server = serve(&["--password-attempts", "3"]).await?;
    let mut ada = server.player("Ada").await?;
    let guess = |password: &str| json!({"name": "ADA", "password": password});
    assert_eq!(refused_hello(&server, guess("anything at all")).await?["code"], "bad_password");
    assert_eq!(
        ada.refusal(json!({"type": "set_password", "password": "short"})).await?,
        "bad_password"
    );
    ada.ask(json!({"type": "set_password", "password": "correct horse"}), "password_set").await?;
    let elsewhere = Peer::greet(server.address, guess("correct horse")).await?;
    assert_eq!(elsewhere.welcome["player"], ada.welcome["player"]);
    assert_eq!(refused_hello(&server, guess("wrong horse")).await?["code"], "bad_password");
    assert_eq!(refused_hello(&server, guess("correct horse")).await?["code"], "rate_limited");
    server.again(&ada).await?;
    server.again(&elsewhere).await.map(drop)
}

#[tokio::test]
async fn no_secret_is_sent_logged_or_stored_in_the_clear() -> Result<()> {
    let mut server = serve(&["--log", "trace"]).await?;
    let (mut ada, mut brin, id) = ada_and_brin(&server, "arena/tactical").await?;
    ada.ask(json!({"type": "set_password", "password": "correct horse"}), "password_set").await?;
    let mut watcher = server.spectator().await?;
    let before = watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    ada.command(json!({"do": "choose", "class": "fighter", "weapon": "axe", "armor": "chain"}))
        .await?;
    let mut seen = brin.expect("frame").await?.to_string();
    // The armory names every item once; a leak would name one again.
    for item in ["axe", "chain"] {
        assert_eq!(seen.matches(item).count(), before.to_string().matches(item).count(), "{item}");
    }
    seen += &(before.to_string() + &server.web().text("/api/v1/matches").await?);
    for part in ["", "/inputs", "/frames", "/log", "/verify", "/state?tick=0"] {
        assert_eq!(server.web().get(&format!("/api/v1/replays/{id}{part}")).await?.status, 404);
    }
    ada.ask(json!({"type": "resign"}), "ended").await?;
    let seed = server.web().json(&format!("/api/v1/replays/{id}/inputs")).await?["seed"].take();
    server.terminate().await?;
    seen += &server.log();
    let stored = String::from_utf8_lossy(&std::fs::read(server.database())?).into_owned();
    assert!(stored.contains("$argon2id$") && !seen.contains(seed.as_str().unwrap()));
    for secret in [ada.welcome["token"].as_str().unwrap(), "correct horse"] {
        assert!(!seen.contains(secret) && !stored.contains(secret));
    }
    Ok(())
}
