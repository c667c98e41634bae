//! The journeys that a player makes, by keys alone.

use super::pty::{Client, word_after};
use super::*;

#[tokio::test]
async fn two_clients_fight_a_duel_and_a_rematch() -> Result<()> {
    let server = serve(&[]).await?;
    let start = || Client::start(server.folder(), &["--server", &server.address.to_string()], &[]);
    let mut ada = start()?;
    ada.sees("What is your name?").await?;
    ada.press_for("a<b\r", "cannot hold '<'").await?;
    ada.press_for("\x7f\x7f\x7fAda\r", "Join by code").await?;
    let invitation = ada.press_for(&format!("{CLASSIC}i"), "waiting…").await?;
    assert!(invitation.contains(&format!("tiltyard http://{}/join/", server.address)));
    assert!(invitation.contains("TILTYARD_PUBLIC_URL"));
    let mut brin = start()?;
    brin.sees("Ada is playing in another terminal").await?;
    brin.press_for("Brin\r", "Join by code").await?;
    brin.press_for("jzzzzz\r", "No open table has the code zzzzz").await?;
    brin.press(&format!("{}\r", word_after(&invitation, "The code is ").to_lowercase()))?;

    let mut starters = Vec::new();
    for _ in 0..2 {
        for client in [&mut ada, &mut brin] {
            client.sees("Choose your class").await?;
            client.press_for("f", "Current Health: 40").await?;
            client.press("4\r")?;
        }
        let first = eventually("a turn", async || {
            [&ada, &brin].iter().position(|c| c.screen().contains("Your turn"))
        })
        .await?;
        let mut clients = [&mut ada, &mut brin];
        clients.rotate_left(first);
        for blow in 0..7 {
            clients[blow % 2].sees("Your turn").await?;
            clients[blow % 2].press("A")?;
            clients[blow % 2].loses("Your turn").await?;
            clients[blow % 2]
                .sees(&format!("down to {} health", 30 - blow as i32 / 2 * 10))
                .await?;
        }
        clients[1].sees("DEFEAT").await?;
        clients[0].sees("VICTORY").await?;
        let path = word_after(&clients[0].sees("/log").await?, &format!("curl {}", server.address));
        assert!(server.web().text(&path).await?.ends_with("has been defeated!\n"));
        ada.press_for("r", "Waiting for an answer").await?;
        brin.sees("Ada wants a rematch").await?;
        brin.press("r")?;
        starters.push(first);
    }
    assert_ne!(starters[0], starters[1]);
    ada.sees("Choose your class").await?;
    ada.resign_for("by resignation").await?;
    ada.press_for("\x1b", "Join by code").await?;
    ada.press_for("q", "Quit Tiltyard?").await?;
    ada.press("y")?;
    assert_eq!(ada.exit().await?, 0);
    start()?.sees("Join by code").await.map(drop)
}

#[tokio::test]
async fn clients_return_by_themselves_after_a_crash() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, mut cato) =
        (Client::named(&server, "Ada").await?, Client::named(&server, "Cato").await?);
    let code =
        word_after(&ada.press_for(&format!("{CLASSIC}i"), "waiting…").await?, "The code is ");
    let brin = Client::start(
        server.folder(),
        &["--server", &server.address.to_string(), "--name", "Brin", "--join", &code],
        &[],
    )?;
    brin.sees("Choose your class").await?;
    cato.press_for(&format!("{CLASSIC}\r"), "Choose your class").await?;
    server.kill();
    for client in [&ada, &brin, &cato] {
        client.sees("Connection lost").await?;
    }
    server.start().await?;
    await_metric(&server, "visitors", 3.0).await?;
    for client in [&mut ada, &mut cato] {
        let chosen = async || {
            client.press("w").ok().filter(|()| client.screen().contains("Current Health: 16"))
        };
        eventually("play to go on", chosen).await?;
    }
    brin.sees("Current Health: 16").await.map(drop)
}

#[tokio::test]
async fn a_maze_is_saved_and_continued_after_both_ends_restart() -> Result<()> {
    let mut server = serve(&[]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("4\r", "Monsters met").await?;
    ada.press_for("q", "Save and leave").await?;
    ada.press_for("\r", "Saved: Maze").await?;
    drop(ada);
    server.terminate().await?;
    server.start().await?;
    let mut ada = Client::named(&server, "ADA").await?;
    ada.press_for("4", "Continue from").await?;
    ada.press_for("c", "Monsters met").await.map(drop)
}

#[tokio::test]
async fn a_replay_is_found_watched_and_played_from_a_file_with_no_server() -> Result<()> {
    let mut server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    short_duel(&server, ["Cato", "Dara"]).await?;
    let mut client =
        Client::start(server.folder(), &["--server", &server.address.to_string(), "replay"], &[])?;
    client.sees("Cato beat Dara").await?;
    client.press_for("fwinner=ada\r", &id).await?;
    client.loses("Cato").await?;
    client.press_for("\r", "MATCH OVER").await?;

    let file = server.web().text(&format!("/api/v1/replays/{id}/frames")).await?;
    server.kill();
    let play = |text: &str| {
        std::fs::write(server.file("duel.ndjson"), text)?;
        Client::start(server.folder(), &["replay", "duel.ndjson"], &[])
    };
    let mut client = play(&format!("\u{feff}{}", file.replace('\n', "\r\n\r\n")))?;
    client.sees("MATCH OVER").await?;
    client.press_for(",,", "Current Health: 6").await?;
    client.press_for("0", "Choosing").await?;
    client.press_for("++++ ", "16×").await?;
    client.sees("Ada beat Brin").await?;
    let without_end = &file[..=file.trim_end().rfind('\n').unwrap()];
    for (text, cause) in [
        (&file[..file.len() - 30], "cut off in line"),
        (without_end, "cut off after tick"),
        (&file.replacen("\"frame\"", "frame", 1), "corrupt in line 2"),
    ] {
        let mut client = play(text)?;
        assert_eq!(client.exit().await?, 1);
        client.sees(cause).await?;
    }
    Ok(())
}

#[tokio::test]
async fn the_hall_has_chat_muting_watching_rankings_and_passwords() -> Result<()> {
    let server = serve(&[]).await?;
    super::hall::rated_resignation(
        &mut server.player("Champion").await?,
        &mut server.player("Loser").await?,
    )
    .await?;
    let (mut ada, mut bore) = (Client::named(&server, "Ada").await?, server.player("Bore").await?);
    bore.send(json!({"type": "chat", "text": "孫悟空 e\u{301} was here"})).await?;
    ada.sees("Bore: 孫悟空 e\u{301} was here").await?;
    ada.press_for("//mute BORE\r", "is muted").await?;
    bore.ask(json!({"type": "chat", "text": "listen to me"}), "chat").await?;
    assert!(!ada.press_for("/peace\r", "Ada: peace").await?.contains("Bore:"));

    bore.ask(with(table("arena/classic"), "bot", "easy"), "snapshot").await?;
    ada.press_for("w", "Bore, Easy Bot").await?;
    ada.press_for("\r", "Watching").await?;
    ada.press_for("q", "Join by code").await?;
    assert!(ada.press_for("l", "1. Champion").await?.contains("1662?"));
    ada.press_for("\r", "Provisional").await?;
    ada.press_for("qqp", "set a password").await?;
    ada.press_for("pcorrect horse\rcorrect hose\r", "The two differ").await?;
    ada.press_for("correct horse\rcorrect horse\r", "Password set").await?;

    let elsewhere = tempfile::tempdir()?;
    let mut again = Client::start(
        elsewhere.path(),
        &["--server", &server.address.to_string(), "--name", "Ada"],
        &[],
    )?;
    again.sees("The name Ada is taken").await?;
    again.press_for("wrong horse\r", "not the password").await?;
    again.press_for("correct horse\r", "Join by code").await?;
    assert_eq!(ada.exit().await?, 1);
    ada.sees("connected again from somewhere else").await.map(drop)
}

#[tokio::test]
async fn a_village_file_is_played_or_refused_with_its_line() -> Result<()> {
    let server = serve(&[]).await?;
    let village = include_str!("../../../examples/outpost.village");
    let play = |text: String| {
        std::fs::write(server.file("my.village"), text)?;
        Client::start(
            server.folder(),
            &["--server", &server.address.to_string(), "--name", "Ada", "--village", "my.village"],
            &[],
        )
    };
    let mut client = play(format!("\u{feff}{}", village.replace('\n', "  \r\n")))?;
    client.sees("Your village: my.village").await?;
    client.press_for("\r", "How should your troops move?").await?;
    assert!(client.press_for("2", "Troops break through walls").await?.contains("Outpost"));
    let mut broken = play(format!("\n\nnonsense\n{village}"))?;
    assert_eq!(broken.exit().await?, 1);
    broken.sees("line 3").await.map(drop)
}

#[tokio::test]
async fn a_spectator_is_told_who_hears_and_follows_the_players_into_a_rematch() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin, id) = ada_and_brin(&server, "arena/classic").await?;
    let mut cato = Client::named(&server, "Cato").await?;
    cato.press_for("w", "Ada, Brin").await?;
    cato.press_for("\r", "Watching").await?;
    cato.press_for("/", "Say to spectators only:").await?;
    cato.press_for("duck\r", "(spectators only) Cato: duck").await?;
    ada.send(json!({"type": "chat", "text": "hello"})).await?;
    assert!(!cato.sees("Ada: hello").await?.contains("spectators only"));
    ada.ask(json!({"type": "resign"}), "ended").await?;
    cato.sees("by resignation").await?;
    ada.ask(json!({"type": "rematch", "match": id}), "table").await?;
    brin.ask(json!({"type": "rematch", "match": id}), "snapshot").await?;
    cato.sees("Watching").await?;
    cato.loses("by resignation").await
}

#[tokio::test]
async fn under_the_server_s_name_the_client_is_the_server() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let link = folder.path().join("tiltyard-server");
    std::os::unix::fs::symlink(pty::CLIENT, &link)?;
    let mut server = Server::on_file([link.display()])?;
    server.start().await?;
    server.player("Ada").await?;
    assert!(order(&server, &["players"]).await?.contains("Ada"));
    Ok(())
}
