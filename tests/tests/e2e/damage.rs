//! One stored record cannot be read. It is set aside, and stops nothing else.

use super::*;

/// Waits for the log to say so, and gives the tables that the records came from.
async fn set_aside(server: &Server) -> Result<Vec<String>> {
    eventually("the log", async || server.log().contains("set_aside").then_some(())).await?;
    eventually("the metric", async || {
        (server.web().metric("records_set_aside").await.ok()? > 0.0).then_some(())
    })
    .await?;
    let sources = sqlx::query_scalar("SELECT DISTINCT source FROM set_aside ORDER BY source");
    Ok(sources.fetch_all(&mut database(server).await?).await?)
}

#[tokio::test]
async fn a_damaged_parked_match_costs_its_player_that_match_alone() -> Result<()> {
    for damage in [
        "UPDATE unfinished SET charter = 'nonsense' WHERE instr(charter, 'maze')",
        "UPDATE unfinished SET charter = CAST(x'ff' AS TEXT) WHERE instr(charter, 'maze')",
        "UPDATE unfinished SET charter = json_set(charter, '$.players[0].seat', 9) WHERE instr(charter, 'maze')",
        "UPDATE unfinished SET tick = -1 WHERE instr(charter, 'maze')",
        "UPDATE saves SET entry = x'ff00' WHERE match_id IN (SELECT id FROM unfinished WHERE instr(charter, 'maze'))",
    ] {
        let server = serve_file().await?;
        let (mut ada, mut resumes) = (server.player("Ada").await?, Vec::new());
        for mode in ["maze/solo", "test/faulty"] {
            let id = id_of(&ada.ask(table(mode), "snapshot").await?);
            ada.ask(json!({"type": "leave"}), "left").await?;
            resumes.push(json!({"type": "resume", "match": id}));
        }
        sql(&server, damage).await?;
        let mut ada = server.again(&ada).await?;
        assert_eq!(ada.refusal(resumes[0].clone()).await?, "no_such_match", "{damage}");
        assert_eq!(set_aside(&server).await?, ["saves", "unfinished"]);
        let mut ada = server.again(&ada).await?;
        assert_eq!(ada.welcome["parked"].as_array().unwrap().len(), 1);
        ada.ask(resumes[1].clone(), "snapshot").await?;
        server.web().text("/healthz").await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_damaged_running_match_or_journal_does_not_stop_the_start() -> Result<()> {
    for (damage, source) in [
        ("UPDATE unfinished SET charter = '{' WHERE instr(charter, 'Ada')", "unfinished"),
        (
            "INSERT OR REPLACE INTO saves SELECT id, 0, x'00' FROM unfinished WHERE instr(charter, 'Ada')",
            "saves",
        ),
        ("INSERT INTO journal VALUES (-1, x'ff0a00', '')", "journal"),
    ] {
        let mut server = serve_file().await?;
        let _damaged = ada_and_brin(&server, "test/faulty").await?;
        let (mut cato, _dara, _) = pair(&server, ["Cato", "Dara"], table("test/faulty")).await?;
        cato.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
        server.terminate().await?;
        sql(&server, damage).await?;
        server.start().await?;
        assert_eq!(
            server.again(&cato).await?.expect("snapshot").await?["view"]["status"]["count"],
            1
        );
        assert!(set_aside(&server).await?.contains(&source.to_owned()), "{damage}");
    }
    Ok(())
}

#[tokio::test]
async fn a_damaged_replay_spoils_no_list_and_does_not_stop_retention() -> Result<()> {
    for retention in [false, true] {
        let mut server = serve_file().await?;
        short_duel(&server, ["Ada", "Brin"]).await?;
        let sound = short_duel(&server, ["Cato", "Dara"]).await?;
        server.terminate().await?;
        sql(&server, "UPDATE replays SET summary = '{' WHERE instr(summary, 'Ada')").await?;
        server.command.extend(retention.then(|| "--keep-replays=1".into()));
        server.start().await?;
        if retention {
            await_count(&server, "SELECT count(*) FROM replays", 1).await?;
        } else {
            let page = server.web().json("/api/v1/replays?limit=1").await?;
            assert_eq!(
                (&page["replays"][0]["id"], &page["next_cursor"]),
                (&json!(sound), &Value::Null)
            );
            assert_eq!(set_aside(&server).await?, ["recordings", "reels", "replays"]);
        }
        let stats = server.web().json("/api/v1/stats?since=2000-01-01").await?;
        assert_eq!(stats["modes"][0]["matches"], 1);
    }
    Ok(())
}
