//! The rules change between two starts. The test game counts in ones, and from version 2 in tens.

use super::*;

const REVISED: [&str; 3] = ["env", "REVISED=1", SERVER];

async fn count(player: &mut Peer) -> Result<Value> {
    let frame = player.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    Ok(frame["status"]["count"].clone())
}

async fn win(player: &mut Peer) -> Result<String> {
    let ended = player.ask(json!({"type": "command", "command": {"do": "win"}}), "ended").await?;
    assert_eq!(ended["outcome"]["reason"], "played_out");
    Ok(id_of(&ended))
}

async fn restart(server: &mut Server, command: &[&str]) -> Result<()> {
    server.terminate().await?;
    server.command = command.iter().map(|word| word.to_string()).collect();
    server.start().await
}

#[tokio::test]
async fn a_match_ends_under_the_rules_that_it_began_with_and_verifies_afterwards() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, brin, _) = ada_and_brin(&server, "test/faulty").await?;
    assert_eq!(count(&mut ada).await?, 1);
    let mut cato = server.player("Cato").await?;
    cato.ask(table("test/faulty"), "snapshot").await?;
    count(&mut cato).await?;
    let finished = win(&mut cato).await?;
    let parked = id_of(&cato.ask(table("test/faulty"), "snapshot").await?);
    count(&mut cato).await?;
    cato.ask(json!({"type": "leave"}), "left").await?;

    restart(&mut server, &REVISED).await?;
    let mut cato = server.again(&cato).await?;
    cato.ask(json!({"type": "resume", "match": parked}), "snapshot").await?;
    assert_eq!(count(&mut cato).await?, 2);
    win(&mut cato).await?;
    let (mut ada, mut brin) = (server.again(&ada).await?, server.again(&brin).await?);
    brin.expect("snapshot").await?;
    assert_eq!(count(&mut ada).await?, 2);
    let running = win(&mut ada).await?;

    brin.expect("ended").await?;
    brin.ask(json!({"type": "rematch", "match": running}), "table").await?;
    ada.ask(json!({"type": "rematch", "match": running}), "snapshot").await?;
    assert_eq!(count(&mut ada).await?, 10);
    let rematch = win(&mut ada).await?;

    for (id, version) in [(finished, 1), (parked, 1), (running, 1), (rematch, 2)] {
        let inputs = server.web().json(&format!("/api/v1/replays/{id}/inputs")).await?;
        assert_eq!(inputs["rules_version"], version);
        assert_verifies(&server, &id).await?;
    }
    Ok(())
}

#[tokio::test]
async fn an_older_server_aborts_a_match_of_later_rules_and_keeps_its_inputs() -> Result<()> {
    let mut server = Server::new(REVISED)?;
    server.start().await?;
    let (mut ada, _brin, id) = ada_and_brin(&server, "test/faulty").await?;
    count(&mut ada).await?;
    restart(&mut server, &[SERVER]).await?;
    assert_eq!(await_replay(&server, &id).await?["outcome"]["reason"], "aborted");
    let inputs = server.web().json(&format!("/api/v1/replays/{id}/inputs")).await?;
    assert_eq!(inputs["inputs"][0]["command"]["do"], "count");
    assert_eq!(verification(&server, &id).await?["reason"], "other_rules");
    server.again(&ada).await?.ask(table("maze/solo"), "snapshot").await.map(drop)
}
