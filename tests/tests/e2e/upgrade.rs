//! Opening a file that an earlier release stored.

use tiltyard_protocol::http::ReplaySummary;

use super::answers::insight;
use super::archive::seeded_in;
use super::statistics::served;
use super::*;

#[tokio::test]
async fn a_released_archive_gains_origins_and_loadouts_and_keeps_its_win_rates() -> Result<()> {
    let mut server = Server::on_file([SERVER])?;
    std::fs::copy(releases::releases().join("0.1.0/hall.db"), server.database())?;
    // As retention leaves them: counted, and gone.
    sql(&server, "UPDATE shelves SET matches = matches + 5; UPDATE tallies SET draws = 5").await?;
    server.start().await?;
    let mut web = server.web();
    let replay =
        web.json("/api/v1/replays?origin=queue&bots=false&played=true").await?["replays"][0].take();
    let gear =
        json!({"seat": 1, "round": 1, "class": "fighter", "weapon": "sword", "armor": "plate"});
    assert_eq!(replay["loadouts"][1], gear);
    let (all, own) =
        (served(&mut web, "").await?, served(&mut web, "player=Ada&rated=true").await?);
    // The one that is kept was resigned before any blow, and counts for no class.
    assert_eq!([all["tactical"], all["tactical fighter"]], [[6, 0, 0], [0, 0, 5]]);
    assert_eq!(Vec::from_iter(own), [("tactical".into(), [1, 0, 0])]);
    assert_eq!(web.json("/api/v1/players/Brin/versus/Ada").await?["losses"], 1);
    Ok(())
}

#[tokio::test]
async fn the_duels_that_each_release_stored_count_by_their_rounds() -> Result<()> {
    for file in ["../2026-12-25-1140.db", "0.2.0/duels.db"] {
        let (mut server, file) = (Server::new([SERVER])?, releases::releases().join(file));
        std::fs::copy(&file, server.database())?;
        releases::prefer_dump(&server, &file)?;
        server.start().await?;
        let mut web = server.web();
        let replays = web.text("/api/v1/replays.ndjson?game=arena").await?;
        let replays: Vec<ReplaySummary> =
            replays.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        for replay in &replays {
            let scores = replay.outcome.seats.iter().map(|seat| seat.score as usize);
            let rounds = if replay.mode == "tactical" { scores.sum() } else { 1 };
            assert_eq!(replay.rounds.len(), rounds, "{}", replay.mode);
            assert_verifies(&server, &replay.id.to_string()).await?;
        }
        for by in [["mode", "loadout"], ["map", "as"], ["previous_move", "move"]] {
            let counts = insight(&mut web, "game=arena", &by).await?;
            assert_eq!(counts, recount::insight(&replays, &[], &by));
            assert_eq!(
                counts.is_empty(),
                by[1] == "move" && replays.len() == 2,
                "0.1.0 had no feint duel"
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn an_upgrade_says_how_far_it_is_and_goes_on_from_where_it_stopped() -> Result<()> {
    let (today, _) = seeded_in(Server::on_file([SERVER])?, 2600).await?;
    let mut server = Server::on_file([SERVER])?;
    tiltyard_tests::seed_as_released(&server.database(), &today.database(), u32::MAX).await?;
    // The second batch cannot commit, so the server stops halfway.
    let halt = "CREATE TRIGGER halt BEFORE UPDATE ON replays
                WHEN new.ended_at = (SELECT max(ended_at) FROM replays)
                BEGIN SELECT raise(ABORT, 'halted'); END";
    sql(&server, halt).await?;
    let halted = server.start().await.unwrap_err().to_string();
    assert!(halted.contains("upgrading the archive: 0 of 2600") && halted.contains("halted"));
    sql(&server, "DROP TRIGGER halt").await?;
    server.start().await?;
    assert!(server.log().contains("upgrading the archive: 2000 of 2600"));

    let (mut web, mut expected) = (server.web(), today.web());
    for query in ["", "bots=true", "bots=false&origin=queue", "player=Zo%C3%AB+2&origin=table"] {
        let path = format!("/api/v1/replays.ndjson?{query}");
        let ids =
            |export: String| export.lines().map(|line| line[7..43].to_owned()).collect::<Vec<_>>();
        assert_eq!(ids(web.text(&path).await?), ids(expected.text(&path).await?), "{query}");
    }
    for query in ["", "bots=false&since=2026-01-09&player=Zo%C3%AB+0"] {
        let (query, by) = (format!("game=siege&reason=played_out&{query}"), ["month", "as"]);
        let counts = insight(&mut web, &query, &by).await?;
        assert!(counts.len() > 2 && counts == insight(&mut expected, &query, &by).await?);
    }
    Ok(())
}

fn released_file() -> Result<Server> {
    let server = Server::on_file([SERVER])?;
    std::fs::copy(releases::releases().join("0.2.0/hall.db"), server.database())?;
    Ok(server)
}

fn copies(server: &Server) -> Result<Vec<String>> {
    let names =
        std::fs::read_dir(server.folder())?.map(|it| it.unwrap().path().display().to_string());
    Ok(names.filter(|name| name.contains("before") || name.contains("partial")).collect())
}

const SCHEMA: &str = "SELECT max(version) FROM _sqlx_migrations";

#[tokio::test]
async fn a_start_or_a_command_copies_the_file_before_it_upgrades_it_and_says_where() -> Result<()> {
    let mut server = released_file()?;
    let copy = format!("{}.before-{}", server.database().display(), env!("CARGO_PKG_VERSION"));
    server.start().await?;
    assert!(server.log().contains(&copy));
    server.terminate().await?;
    order(&server, &["players"]).await?;
    assert_eq!(copies(&server)?, [&copy[..]]);

    order(&server, &["restore", &copy]).await?;
    assert_eq!(
        [count(&server, SCHEMA).await?, count(&server, "SELECT count(*) FROM replays").await?],
        [9, 1]
    );
    let said = String::from_utf8(server.program().arg("players").output()?.stderr)?;
    let copies = copies(&server)?;
    assert!(copies.len() == 2 && copies.iter().all(|copy| said.contains(copy)), "{said}");
    Ok(())
}

#[tokio::test]
async fn a_file_is_not_upgraded_without_room_for_its_copy() -> Result<()> {
    let mut server = released_file()?;
    // A hole at its end makes it larger than any disk.
    std::fs::File::options().write(true).open(server.database())?.set_len(1 << 43)?;
    for refusal in [
        server.start().await.unwrap_err().to_string(),
        try_order(&server, &["players"]).await?.unwrap_err(),
    ] {
        assert!(refusal.contains("MB are free"), "{refusal}");
    }
    assert_eq!((count(&server, SCHEMA).await?, copies(&server)?.len()), (9, 0));
    Ok(())
}

#[tokio::test]
async fn an_upgrade_that_fails_at_each_start_piles_up_no_copies() -> Result<()> {
    let mut server = released_file()?;
    sql(&server, "CREATE TABLE mentions (in_the_way)").await?;
    assert!(server.start().await.unwrap_err().to_string().contains("mentions"));
    assert_eq!((count(&server, SCHEMA).await?, copies(&server)?.len()), (9, 0));
    Ok(())
}
