//! A NATS that takes only small packets, refuses a node, or has a listener on it.

use tiltyard_tests::{Cluster, Services, TIMEOUT};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::cluster_postgres::{node_on, refusal};
use super::storage::await_health;
use super::*;

fn services_with(config: &str) -> Result<Services> {
    let mut services = Services::start(false)?;
    services.nats.stop();
    services.write("nats.conf", config)?;
    services.nats.start()?;
    Ok(services)
}

async fn two(services: Services) -> Result<Cluster> {
    let nodes = vec![Server::on_file([SERVER])?, Server::on_file([SERVER])?];
    Cluster::start(services, nodes, false).await
}

fn denying(what: &str) -> String {
    format!(
        "no_auth_user: hall
         authorization {{ users: [{{ user: hall, password: x, permissions: {{ {what}: {{ deny: \">\" }} }} }}] }}"
    )
}

#[tokio::test]
async fn a_frame_larger_than_max_payload_crosses_between_nodes() -> Result<()> {
    let cluster = two(services_with("max_payload: 4096")?).await?;
    let (mut ada, _brin, id) = ada_and_brin(&cluster.nodes[0], "test/faulty").await?;
    let mut watcher = cluster.nodes[1].spectator().await?;
    watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    ada.command(json!({"do": "shout", "bytes": 70_000})).await?;
    watcher.until(|it| it["events"][0]["noise"].as_str().map(str::len) == Some(70_000)).await?;

    let tiny = services_with("max_payload: 100")?;
    assert!(refusal(&tiny.new_hall()?).await?.contains("max_payload is 100 bytes"));
    Ok(())
}

#[tokio::test]
async fn a_missing_permission_is_named_at_the_start_and_when_it_is_taken_away() -> Result<()> {
    for (what, named) in
        [("publish", "Violation for Publish"), ("subscribe", "Violation for Subscription")]
    {
        let denied = services_with(&denying(what))?;
        let urls = denied.new_hall()?;
        let error = refusal(&urls).await?;
        assert!(error.contains(named), "{error}");
        assert_eq!(urls.sql("SELECT count(*) FROM nodes")?, "0");

        let allowing = denying(what).replace('>', "other");
        let services = services_with(&allowing)?;
        let mut node = node_on(&services.new_hall()?)?;
        node.start().await?;
        services.configure_nats(&denying(what))?;
        let health = await_health(&node, 503).await?.to_string();
        assert!(health.contains(named), "{health}");
        services.configure_nats(&allowing)?;
        await_health(&node, 200).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_node_that_cannot_talk_to_another_is_not_healthy() -> Result<()> {
    let (services, other) = (Services::start(false)?, Services::start(false)?);
    let urls = services.new_hall()?;
    let mut nodes = [node_on(&urls)?, node_on(&Urls { nats: other.nats.address, ..urls })?];
    for node in &mut nodes {
        node.start().await?;
    }
    assert!(await_health(&nodes[1], 503).await?.to_string().contains("the same --nats"));
    Ok(())
}

#[tokio::test]
async fn a_subscriber_to_every_subject_reads_no_token_and_no_password() -> Result<()> {
    let cluster = two(Services::start(false)?).await?;
    let mut listener = BufReader::new(TcpStream::connect(cluster.urls.nats).await?);
    listener.write_all(b"CONNECT {\"verbose\":false}\r\nSUB > 1\r\nPING\r\n").await?;
    let mut heard = String::new();
    while !heard.contains("PONG") {
        listener.read_line(&mut heard).await?;
    }
    let mut ada = cluster.nodes[1].player("Ada").await?;
    ada.ask(json!({"type": "set_password", "password": "open sesame"}), "password_set").await?;
    listener.write_all(b"PING\r\n").await?;
    let mut bytes = Vec::new();
    while !String::from_utf8_lossy(&bytes).contains("PONG\r\n") {
        tokio::time::timeout(TIMEOUT, listener.read_buf(&mut bytes)).await??;
    }
    let heard = String::from_utf8_lossy(&bytes);
    assert!(heard.contains("MSG tiltyard."));
    assert!(!heard.contains("sesame") && !heard.contains(ada.welcome["token"].as_str().unwrap()));
    Ok(())
}
