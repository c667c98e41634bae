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
    let mut server = Server::on_file([SERVER, "--log", "trace"])?;
    server.start().await?;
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

#[tokio::test]
async fn a_new_name_is_refused_only_if_it_would_pass_for_another() -> Result<()> {
    let server = serve(&[]).await?;
    for (first, like) in [
        ("Ada", "\u{410}da"),
        ("Tom", "\u{3a4}\u{39f}\u{39c}"),
        ("Ivan", "\u{406}van"),
        ("Paul", "Pau\u{406}"),
        ("\u{421}\u{43e}\u{441}\u{43e}", "Coco"),
        ("Вова", "ВOВA"),
        ("Нина", "Hина"),
        ("Gina", "\u{261}ina"),
        ("ışık", "IŞIK"),
        ("İpek", "ipek"),
        ("Ştefan", "Ștefan"),
        ("O'Neil", "O\u{2bc}Neil"),
        ("\u{6a9}اوه", "\u{643}اوه"),
        ("カナ", "力ナ"),
        ("ジョン・スミス", "ジョン·スミス"),
    ] {
        server.player(first).await?;
        let error = refused_hello(&server, json!({"name": like})).await?;
        assert_eq!(error["code"], "name_taken", "{like}");
        assert!(error["message"].as_str().unwrap().contains(&format!("like {first}")), "{error}");
    }
    for like in ["H\u{430}rd Bot", "\u{41d}OUSE BOT", "NormaI Bot 2", "EASY B0T"] {
        let error = refused_hello(&server, json!({"name": like})).await?;
        assert_eq!(error["message"], format!("The name {like} is kept for a house bot."));
    }
    let honest = "Sam Sarn Ilse llse Al1 All Bot0 BotO Zoe Zoë Kjær Kjaer Søren Soren Anna Αννα \
        Ада ดา ตา ثریا پریا 악가 아까 土 士 Lee孫1 Lee孫l Ωmega Мишa Gal·la ג׳ורג׳ בן־דוד \
        علی\u{200c}رضا ශ්\u{200d}රී";
    for name in honest.split(' ') {
        assert_eq!(server.player(name).await?.welcome["player"]["name"], name);
    }
    Ok(())
}

#[tokio::test]
async fn names_and_passwords_that_an_older_release_stored_keep_working() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let released = releases::releases().join("0.1.0/hall.db");
    std::fs::write(server.database(), std::fs::read(released)?)?;
    // Release 0.1.0 made these of the password below: composed, and then decomposed.
    let players = "INSERT INTO players VALUES
        ('01900000-0000-7000-8000-000000000001', '\u{410}da', '\u{430}da',
         '$argon2id$v=19$m=19456,t=2,p=1$qwVxlO6ANktjkWqEZLcrRA$1DTUVih+kF17KuwNg1wqAMaDjai0Ie3z79WaOdZqBA0', 0),
        ('01900000-0000-7000-8000-000000000002', 'H\u{430}rd Bot', 'h\u{430}rd bot',
         '$argon2id$v=19$m=19456,t=2,p=1$SK3ttpiG5fS1vxSo3JIVdg$pgvHgFwbkwTD80T/VkTJBE/DzaJzIbotn0jKR1mxSAI', 0)";
    sql(&server, players).await?;
    server.start().await?;
    let forms = ["cr\u{e8}me br\u{fb}l\u{e9}e", "cre\u{300}me bru\u{302}le\u{301}e"];
    let set = json!({"type": "set_password", "password": forms[1]});
    server.player("Newcomer").await?.ask(set, "password_set").await?;
    for name in ["\u{410}da", "H\u{430}rd Bot", "Newcomer"] {
        for password in forms {
            let peer = Peer::greet(server.address, json!({"name": name, "password": password}));
            assert_eq!(peer.await?.welcome["player"]["name"], name);
        }
        let unaccented = json!({"name": name, "password": "creme brulee"});
        assert_eq!(refused_hello(&server, unaccented).await?["code"], "bad_password");
    }
    assert_eq!(server.web().json("/api/v1/players/ada").await?["name"], "Ada");
    assert_eq!(refused_hello(&server, json!({"name": "\u{412}rin"})).await?["code"], "name_taken");
    Ok(())
}

#[tokio::test]
async fn with_the_clock_set_back_the_first_token_and_the_newest_are_kept() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    ada.ask(json!({"type": "set_password", "password": "correct horse"}), "password_set").await?;
    sql(&server, "UPDATE tokens SET issued_at = issued_at + 3600000000").await?;
    sql(&server, "INSERT INTO tokens (hash, player_id, issued_at) SELECT unhex(hex('' || key)), player_id, issued_at + key + 1 FROM tokens, json_each('[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]')").await?;
    let newest =
        Peer::greet(server.address, json!({"name": "Ada", "password": "correct horse"})).await?;
    server.again(&newest).await?;
    server.again(&ada).await.map(drop)
}
