//! A request is carried out once, though the hall moves or an answer from PostgreSQL is lost.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use tiltyard_tests::Services;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::cluster::{await_stored, three, waits};
use super::cluster_postgres::node_on;
use super::reports::report;
use super::tournaments::cup;
use super::*;

fn tournament(name: &str) -> Value {
    with(with(cup("arena/tactical"), "name", name), "starts_in_minutes", 30)
}

/// Fails at any error that comes before the answer to a request that is sent now.
async fn assert_no_error(peer: &mut Peer) -> Result<()> {
    peer.ask(json!({"type": "list_sign_ins"}), "sign_ins").await.map(drop)
}

#[tokio::test]
async fn what_the_last_hall_stored_but_never_answered_is_answered_and_not_stored_again()
-> Result<()> {
    let mut cluster = three(&[]).await?;
    let node = &cluster.nodes[1];
    let (mut maker, mut moderator) = (node.player("Ada").await?, node.player("Brin").await?);
    let mut cato = node.player("Cato").await?;
    cato.ask(json!({"type": "set_password", "password": "correct horse"}), "password_set").await?;
    drop(cato);
    let mut reporter = node.player("Eli").await?;
    order(node, &["player", "promote", "Brin"]).await?;
    moderator.expect("notice").await?;
    let (mut newcomer, mut returner) =
        (Peer::connect(node.address).await?, Peer::connect(node.address).await?);

    cluster.mute(0);
    maker.send(tournament("Cup")).await?;
    moderator.send(say("/mute Cato 2h")).await?;
    reporter.send(report("Cato", "rude")).await?;
    newcomer.hello(json!({"name": "Dara"})).await?;
    returner.hello(json!({"name": "Cato", "password": "correct horse"})).await?;
    let stored = "SELECT (SELECT count(*) FROM tournaments), (SELECT count(*) FROM tokens),
        (SELECT count(*) FROM actions WHERE verb = 'mute'), (SELECT count(*) FROM reports)";
    await_stored(&cluster, &format!("(1, 6, 1, 1) = ({stored})")).await?;
    cluster.nodes[0].kill();

    let id = maker.expect("tournament").await?["id"].take();
    moderator
        .until(|it| it["text"].as_str().is_some_and(|it| it.starts_with("Done: mute")))
        .await?;
    reporter.expect("notice").await?;
    for (peer, name) in [(&mut newcomer, "Dara"), (&mut returner, "Cato")] {
        peer.welcome = peer.expect("welcome").await?;
        assert_eq!(cluster.nodes[2].again(peer).await?.welcome["player"]["name"], name);
    }
    assert_no_error(&mut maker).await?;
    assert_eq!(cluster.urls.sql(stored)?, "1|6|1|1");
    assert_eq!(cluster.urls.sql("SELECT id FROM tournaments")?, id.as_str().unwrap());
    Ok(())
}

#[tokio::test]
async fn a_table_a_match_and_a_leave_that_were_never_answered_count_once() -> Result<()> {
    let mut cluster = three(&[]).await?;
    let node = &cluster.nodes[1];
    let (mut host, mut leaver) = (node.player("Ada").await?, node.player("Brin").await?);
    let mut paired = node.player("Cato").await?;
    let id = leaver.ask(tournament("Cup"), "tournament").await?["id"].take();
    leaver.send(json!({"type": "enter", "tournament": id})).await?;
    leaver.ask(queue("arena/feint"), "queued").await?;
    // With this match on Cato's node, his own goes to the hall's, which nobody else will hear.
    let mut busy = node.player("Fen").await?;
    busy.ask(table("maze/solo"), "snapshot").await?;
    let mut rival = cluster.nodes[0].player("Dara").await?;
    rival.ask(queue("arena/classic"), "queued").await?;
    let [host_waits, leaver_waits, rival_waits] = [&host, &leaver, &rival].map(waits);
    await_stored(&cluster, &format!("{leaver_waits} AND {rival_waits}")).await?;

    cluster.mute(0);
    host.send(with(table("arena/classic"), "seats", 2)).await?;
    leaver.send(json!({"type": "leave"})).await?;
    paired.send(queue("arena/classic")).await?;
    await_stored(&cluster, &format!("{host_waits} AND NOT ({leaver_waits} OR {rival_waits})"))
        .await?;
    await_stored(&cluster, "EXISTS (SELECT FROM unfinished WHERE charter ~ 'Dara')").await?;
    let saved =
        cluster.urls.sql("SELECT waiting::json #>> '{tables,0,code_and_pass}' FROM hall")?;
    cluster.nodes[0].kill();

    assert_eq!(host.expect("table").await?["code"], saved);
    leaver.expect("left").await?;
    for peer in [&mut host, &mut leaver, &mut paired] {
        assert_no_error(peer).await?;
    }
    assert_eq!(cluster.urls.sql("SELECT present FROM entrants")?, "t");
    let mut guest = cluster.nodes[2].player("Eli").await?;
    guest.ask(json!({"type": "join", "code": saved}), "snapshot").await.map(drop)
}

#[tokio::test]
async fn what_the_last_hall_answered_but_could_not_save_is_done_again_by_the_next() -> Result<()> {
    let mut cluster = three(&[]).await?;
    let node = &cluster.nodes[1];
    let (mut host, mut leaver) = (node.player("Ada").await?, node.player("Brin").await?);
    let (mut winner, mut watcher) = (node.player("Cato").await?, node.player("Dara").await?);
    leaver.ask(queue("arena/feint"), "queued").await?;
    let (_eli, _fen, watched) = pair(node, ["Eli", "Fen"], table("arena/classic")).await?;
    watcher.ask(with(queue("arena/tactical"), "keep", true), "queued").await?;
    watcher.ask(json!({"type": "watch", "match": watched}), "snapshot").await?;
    await_stored(&cluster, &format!("{} AND {}", waits(&leaver), waits(&watcher))).await?;
    cluster.urls.sql(
        "CREATE SEQUENCE tries;
         ALTER TABLE hall ADD CONSTRAINT fails CHECK (waiting !~ 'Ada' OR nextval('tries') < 0)",
    )?;
    let code = host.ask(with(table("arena/classic"), "seats", 2), "table").await?["code"].take();
    assert_no_error(&mut host).await?;
    leaver.ask(json!({"type": "leave"}), "left").await?;
    watcher.ask(json!({"type": "leave"}), "left").await?;
    winner.ask(table("test/faulty"), "snapshot").await?;
    let ended = winner.ask(json!({"type": "command", "command": {"do": "win"}}), "ended").await?;
    // It ends no table, so the request for the table must outlast it.
    host.ask(json!({"type": "leave", "match": ended["match"]}), "left").await?;
    assert_no_error(&mut host).await?;
    cluster.urls.sql("SELECT setval('tries', 1)")?;
    await_stored(&cluster, "(SELECT last_value FROM tries) > 3").await?;
    cluster.nodes[0].kill();
    cluster.urls.sql("ALTER TABLE hall DROP CONSTRAINT fails")?;

    assert_eq!(host.expect("table").await?["code"], code);
    assert_no_error(&mut winner).await?;
    await_stored(&cluster, &format!("{} AND NOT {}", waits(&host), waits(&leaver))).await?;
    assert_eq!(cluster.nodes[2].web().text("/api/v1/matches").await?.matches("faulty").count(), 0);
    // The watcher's `leave` has ended watching, and must not end the place in the queue as well.
    assert_no_error(&mut watcher).await?;
    winner.ask(queue("arena/tactical"), "snapshot").await.map(drop)
}

/// Carries one connection to PostgreSQL. Once it has been sent "Marked", it ends in place of the next
/// answer to a COMMIT, for as long as `losses` lasts.
async fn lose_commit(
    mut near: TcpStream,
    mut far: TcpStream,
    losses: Arc<AtomicU32>,
) -> Result<()> {
    let (mut asked, mut answered, mut is_marked) = (Vec::new(), Vec::new(), false);
    let has = |bytes: &[u8], text| String::from_utf8_lossy(bytes).contains(text);
    let take_loss =
        || losses.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_sub(1));
    loop {
        tokio::select! {
            count = near.read_buf(&mut asked) => anyhow::ensure!(count? > 0),
            count = far.read_buf(&mut answered) => anyhow::ensure!(count? > 0),
        }
        is_marked |= has(&asked, "Marked");
        if has(&answered, "COMMIT\0") && std::mem::take(&mut is_marked) && take_loss().is_ok() {
            return Ok(());
        }
        far.write_all(&std::mem::take(&mut asked)).await?;
        near.write_all(&std::mem::take(&mut answered)).await?;
    }
}

#[tokio::test]
async fn a_name_and_a_tournament_are_made_once_though_the_answer_to_their_commit_is_lost()
-> Result<()> {
    let (services, listener) = (Services::start(false)?, TcpListener::bind("127.0.0.1:0").await?);
    let (urls, losses) = (services.new_hall()?, Arc::new(AtomicU32::new(1)));
    let mut node = node_on(&Urls { postgres: listener.local_addr()?, ..urls.clone() })?;
    let (far, to_lose) = (urls.postgres, losses.clone());
    tokio::spawn(async move {
        while let (Ok((near, _)), Ok(far)) =
            (listener.accept().await, TcpStream::connect(far).await)
        {
            let _ = (near.set_nodelay(true), far.set_nodelay(true));
            tokio::spawn(lose_commit(near, far, to_lose.clone()));
        }
    });
    node.start().await?;
    let mut maker = node.player("Marked").await?;
    assert_eq!(losses.swap(1, Ordering::Relaxed), 0);
    let id = maker.ask(tournament("Marked Cup"), "tournament").await?["id"].take();
    assert_eq!(losses.load(Ordering::Relaxed), 0);
    maker.send(json!({"type": "enter", "tournament": id})).await?;
    maker.until(|it| it["player_count"] == 1).await?;
    assert_eq!(urls.sql("SELECT count(*) FROM tournaments")?, "1");
    Ok(())
}
