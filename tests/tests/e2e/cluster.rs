//! Three nodes are one hall, and a hall on SQLite can move in.

use tiltyard_tests::{Cluster, Services, made_up_replays};

use super::hall::{both_act, quick_match};
use super::*;

/// The hall runs on the first.
pub(super) async fn three(flags: &[&str]) -> Result<Cluster> {
    let nodes = (0..3).map(|_| Server::on_file([SERVER].iter().chain(flags)));
    Cluster::start(Services::start(false)?, nodes.collect::<Result<_>>()?, true).await
}

/// Waits until the condition holds in the database.
pub(super) async fn await_stored(cluster: &Cluster, condition: &str) -> Result<()> {
    cluster.find(&format!("SELECT node FROM hall WHERE {condition}")).await.map(drop)
}

/// The condition that the hall has saved this player's table or place in a queue.
pub(super) fn waits(peer: &Peer) -> String {
    format!("waiting ~ '\"id\":{}'", peer.welcome["player"]["id"])
}

#[tokio::test]
async fn any_node_leads_to_the_same_queue_chat_challenges_matches_and_bans() -> Result<()> {
    let cluster = three(&[]).await?;
    let [first, second, third] = &cluster.nodes[..] else { unreachable!() };
    let (mut ada, mut brin) = (second.player("Ada").await?, third.player("Brin").await?);
    ada.send(say("anyone?")).await?;
    assert_eq!(brin.expect("chat").await?["text"], "anyone?");

    let id = quick_match(&mut ada, &mut brin).await?;
    let mut watchers = Vec::new();
    for node in &cluster.nodes {
        assert!(node.web().text("/api/v1/matches").await?.contains(&id));
        let watcher = watchers.push_mut(node.spectator().await?);
        watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    }
    both_act(&mut ada, &mut brin).await?;
    let ended = brin.ask(json!({"type": "resign"}), "ended").await?;
    for (node, watcher) in cluster.nodes.iter().zip(&mut watchers) {
        watcher.until(|it| it["status"]["phase"] == "battle").await?;
        assert_eq!(watcher.expect("ended").await?, ended);
        assert_eq!(node.web().json("/api/v1/players/Ada").await?["ratings"][0]["rating"], 1662);
        assert_verifies(node, &id).await?;
    }

    let mut ada_again = first.again(&ada).await?;
    assert_eq!(ada.expect("error").await?["code"], "replaced");
    let challenge = json!({"type": "challenge", "to": "Brin", "game": "arena", "mode": "feint"});
    ada_again.ask(challenge, "table").await?;
    let code = brin.expect("challenged").await?["code"].take();
    brin.ask(json!({"type": "join", "code": code}), "snapshot").await?;
    order(second, &["player", "ban", "Brin"]).await?;
    assert_eq!(ada_again.expect("ended").await?["outcome"]["winners"], json!([0]));
    for node in &cluster.nodes {
        assert_eq!(answer_to(node, token_of(&brin)).await?, "banned");
    }
    Ok(())
}

#[tokio::test]
async fn a_link_made_on_one_node_seats_a_friend_in_a_browser_on_another() -> Result<()> {
    let cluster = three(&[]).await?;
    let mut ada = cluster.nodes[1].player("Ada").await?;
    let table = ada.ask(with(table("arena/tactical"), "seats", 2), "table").await?;
    let code = table["code"].as_str().unwrap();
    assert!(
        cluster.nodes[2].web().text(&format!("/join/{code}")).await?.contains("Ada invites you")
    );
    let mut brin = in_browser(&cluster.nodes[2], "Brin").await?;
    brin.ask(json!({"type": "join", "code": code}), "snapshot").await?;
    assert_eq!(ada.expect("snapshot").await?["players"][1]["name"], "Brin");
    brin.ask(json!({"type": "ping"}), "pong").await.map(drop)
}

#[tokio::test]
async fn the_limits_on_passwords_and_new_names_hold_across_nodes() -> Result<()> {
    let cluster = three(&["--password-attempts=4", "--address-names-per-hour=3"]).await?;
    let mut ada = cluster.nodes[0].player("Ada").await?;
    let (mut names, mut guesses) = (Vec::new(), Vec::new());
    ada.ask(json!({"type": "set_password", "password": "correct horse"}), "password_set").await?;
    for (node, name) in cluster.nodes.iter().cycle().zip(["Brin", "Cato", "Dara", "Eli", "Finn"]) {
        names.push(answer_to(node, json!({ "name": name })).await?);
        guesses.push(answer_to(node, json!({"name": "Ada", "password": name})).await?);
    }
    assert_eq!(names, ["welcome", "welcome", "rate_limited", "rate_limited", "rate_limited"]);
    assert_eq!([&guesses[2], &guesses[4]], ["bad_password", "rate_limited"]);
    Ok(())
}

#[tokio::test]
async fn results_from_every_node_at_once_each_come_once_and_never_behind_a_reader() -> Result<()> {
    let cluster = three(&[]).await?;
    let mut players = Vec::new();
    for number in 0..30 {
        players.push(cluster.nodes[number % 3].player(&format!("P{number}")).await?);
    }
    let play = players.iter_mut().map(async |player| {
        for _ in 0..4 {
            player.ask(table("test/faulty"), "snapshot").await?;
            player.ask(json!({"type": "command", "command": {"do": "win"}}), "ended").await?;
        }
        anyhow::Ok(())
    });
    let page_through = async || {
        let (mut ids, mut path) = (Vec::new(), "/api/v1/replays?limit=7".to_owned());
        for node in cluster.nodes.iter().cycle() {
            let page = node.web().json(&path).await?;
            ids.extend(page["replays"].as_array().unwrap().iter().map(|it| it["id"].to_string()));
            let Some(cursor) = page["next_cursor"].as_str() else { break };
            path = format!("/api/v1/replays?limit=7&cursor={cursor}");
        }
        anyhow::Ok(ids)
    };
    let read = async {
        let mut known = Vec::new();
        while known.len() < 120 {
            let ids = page_through().await?;
            assert!(ids.ends_with(&known), "a replay has come in behind a cursor");
            known = ids;
        }
        Ok(known)
    };
    let (_, ids) = tokio::try_join!(futures_util::future::try_join_all(play), read)?;
    assert_eq!((ids.len(), std::collections::HashSet::<_>::from_iter(&ids).len()), (120, 120));
    Ok(())
}

#[tokio::test]
async fn a_wrong_url_or_a_missing_service_is_named_and_no_password_is_shown() -> Result<()> {
    let mut services = Services::start(false)?;
    let (urls, foreign) = (services.new_hall()?, services.new_hall()?);
    foreign.sql("CREATE TABLE recipes (name text)")?;
    let refusal = async |flags: &[&str], cause: &str| {
        let mut node = tokio::process::Command::new(SERVER);
        let output = node.args(["--listen", "0"]).args(flags).output().await.unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && error.contains(cause), "{cause}: {error}");
        assert!(!error.contains("sesame") && error.lines().count() == 1, "{error}");
    };
    let [database, nats] = urls.flags().map(|flag| flag.replace("hall@", "hall:sesame@"));
    refusal(&[&database], "needs --nats").await;
    refusal(&["--database=hall.db", &nats], "--nats needs --database postgres://").await;
    refusal(&[&database.replace("postgres:", "mysql:"), &nats], "begins with postgres://").await;
    refusal(&[&format!("{database}0"), &nats], "\"hall00\" does not exist").await;
    refusal(&[&foreign.flags()[0], &nats], "another program's tables").await;
    refusal(&[&database, &nats.replace("nats://", "http://")], "such as nats://HOST").await;
    refusal(&[&database, &format!("--nats=nats://{}", urls.postgres)], "cannot use NATS at").await;
    refusal(&[&database, "backup", "copy.db"], "pg_dump").await;
    services.postgres.stop();
    refusal(&[&database, &nats], "onnection refused").await;
    services.nats.stop();
    refusal(&[&database, &nats.replace("//", "//sesame@")], "cannot use NATS at").await;
    Ok(())
}

#[tokio::test]
async fn an_import_brings_every_row_and_the_matches_go_on_but_it_never_overwrites() -> Result<()> {
    let (mut old, services) = (Server::on_file([SERVER])?, Services::start(false)?);
    tiltyard_tests::seed(&old.database(), made_up_replays(450, 5, 1)).await?;
    old.start().await?;
    let finished = short_duel(&old, ["Ada", "Brin"]).await?;
    let (mut cato, mut dara, running) = pair(&old, ["Cato", "Dara"], table("test/faulty")).await?;
    cato.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    dara.ask(say("rude"), "chat").await?;
    cato.ask(reports::report("Dara", "rude"), "notice").await?;
    let export = old.web().text("/api/v1/replays.ndjson").await?;
    let by_day = "/api/v1/insights?by=day,loadout";
    let insights = old.web().text(by_day).await?;
    // The next start totals the last duel, which adds rows to the file after its import.
    let totals = count(&old, "SELECT count(*) FROM totals").await?;
    let (mut new, urls) = (Server::on_file([SERVER])?, services.new_hall()?);
    new.urls = Some(urls.clone());
    let file = old.database().display().to_string();
    let import = async |into: &Server| try_order(into, &["import", &file]).await.unwrap();
    assert!(import(&new).await.unwrap_err().contains("another server is using it"));
    old.terminate().await?;
    let before = std::fs::read(&file)?;
    assert!(import(&new).await.unwrap().contains("9 players and 451 replays"));
    assert!(import(&new).await.unwrap_err().contains("holds a hall already"));
    assert!(std::fs::read(&file)? == before, "the file has changed");
    // A start folds the file's journal into its saves, as the import did with its copy.
    old.start().await?;
    old.kill();

    let mut db = database(&old).await?;
    let tables = "SELECT name FROM sqlite_schema
        WHERE type = 'table' AND name NOT LIKE '%sql%' AND name != 'archive_upgrade'";
    for table in sqlx::query_scalar::<_, String>(tables).fetch_all(&mut db).await? {
        let columns = sqlx::query_scalar("SELECT group_concat(name) FROM pragma_table_info(?)");
        let columns: String = columns.bind(&table).fetch_one(&mut db).await?;
        let rows = format!("SELECT count(*) FROM {table}");
        let kept: u32 = sqlx::query_scalar(sqlx::AssertSqlSafe(&*rows)).fetch_one(&mut db).await?;
        let kept = if table == "totals" { totals } else { kept };
        let names = format!(
            "SELECT string_agg(column_name, ',' ORDER BY ordinal_position)
             FROM information_schema.columns WHERE table_schema = 'public' AND table_name = '{table}'"
        );
        assert_eq!((urls.sql(&names)?, urls.sql(&rows)?), (columns, kept.to_string()), "{table}");
    }
    new.start().await?;
    assert_eq!(new.web().text("/api/v1/replays.ndjson").await?, export);
    assert_eq!(new.web().text(by_day).await?, insights);
    assert_verifies(&new, &finished).await?;
    let snapshot = new.again(&cato).await?.expect("snapshot").await?;
    assert_eq!((id_of(&snapshot), &snapshot["view"]["status"]["count"]), (running, &json!(1)));
    Ok(())
}

#[tokio::test]
async fn a_resignation_counts_though_its_sender_hangs_up_at_once() -> Result<()> {
    let cluster = three(&[]).await?;
    let (mut ada, mut brin, _) = ada_and_brin(&cluster.nodes[1], "arena/classic").await?;
    brin.send(json!({"type": "resign"})).await?;
    brin.socket.close(None).await?;
    assert_eq!(ada.expect("ended").await?["outcome"]["reason"], "resigned");
    Ok(())
}
