//! What gets a player onto a board.

use super::archive::seeded;
use super::hall::{ranked, rated_resignation};
use super::*;

#[tokio::test]
async fn new_names_that_resign_give_250_points_at_most_and_rank_below_the_proven() -> Result<()> {
    let (server, _) = seeded(200).await?;
    let (mut ada, mut last) = (server.player("Ada").await?, Value::Null);
    for number in 0..4 {
        last = rated_resignation(&mut ada, &mut server.player(&format!("Puppet {number}")).await?)
            .await?;
    }
    let [winner, loser] = [0, 1].map(|seat| &last["outcome"]["seats"][seat]["rating"]);
    assert_eq!(*winner, json!({"before": 1750, "after": 1750}));
    assert!(loser["after"].as_i64() < Some(1500));
    let board = server.web().json("/api/v1/leaderboards/arena/tactical").await?;
    let entries = board["boards"][0]["entries"].as_array().unwrap();
    let at = entries.iter().position(|entry| entry["provisional"] == true).unwrap();
    assert_eq!(entries[at]["name"], "Ada");
    assert!(at >= 3 && entries[at - 1]["value"].as_i64() < Some(1750), "{board}");
    Ok(())
}

#[tokio::test]
async fn a_win_on_the_board_is_a_queued_duel_in_which_both_struck_and_one_of_a_day_s_first()
-> Result<()> {
    let server = serve(&[]).await?;
    short_duel(&server, ["Host", "Guest"]).await?;
    let mut both = [server.player("Ada").await?, server.player("Brin").await?];
    for (round, blows) in (0..12_u64).zip([0, 1].into_iter().chain(std::iter::repeat(2))) {
        let board =
            server.web().json("/api/v1/leaderboards/arena/classic").await?["boards"][0].take();
        // The two that were not fought are among the day's ten.
        assert_eq!(board["entries"][0]["value"].as_u64().unwrap_or(0), round.clamp(2, 10) - 2);
        both[0].ask(queue("arena/classic"), "queued").await?;
        both[1].ask(queue("arena/classic"), "snapshot").await?;
        for peer in &mut both {
            peer.command(json!({"do": "choose", "class": "fighter"})).await?;
            peer.command(json!({"do": "ready"})).await?;
        }
        let is_a_turn = |message: &Value| message["status"]["turn"].is_u64();
        let mut turn = both[0].until(is_a_turn).await?["status"]["turn"].as_u64().unwrap();
        for _ in 0..blows {
            both[turn as usize].command(json!({"do": "attack"})).await?;
            turn = 1 - turn;
            both[0].until(|message| message["status"]["turn"] == turn).await?;
        }
        both[1].ask(json!({"type": "resign"}), "ended").await?;
        both[0].expect("ended").await?;
    }
    assert_eq!(ranked(&server, "arena/classic").await?, json!([["Ada"]]));

    let (mut web, title) = (server.web(), "y quick-match wins");
    let counts = "Only quick matches in which all fought, at most 10 a day per opponent.";
    assert_eq!(
        web.json("/api/v1/leaderboards/arena/classic").await?["boards"][0]["counts"],
        counts
    );
    let mut client = pty::Client::named(&server, "Cato").await?;
    client.press_for(&format!("{CLASSIC}l"), "  1. Ada").await?;
    for page in [web.text("/leaderboards/arena/classic").await?, client.screen()] {
        assert!(page.contains(title) && page.contains(counts), "{page}");
    }
    Ok(())
}

#[tokio::test]
async fn every_board_says_what_it_counts_in_a_line_that_fits_a_terminal() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut web, page) = (server.web(), server.web().text("/leaderboards").await?);
    for mode in tiltyard_games::Catalog::default().modes() {
        let path = format!("/api/v1/leaderboards/{}/{}", mode.game(), mode.name());
        for board in web.json(&path).await?["boards"].as_array().unwrap() {
            let counts = board["counts"].as_str().unwrap();
            assert!((1..=76).contains(&counts.len()) && page.contains(counts), "{board}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_village_of_ones_own_is_no_part_of_the_campaign_s_record() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let own = json!({ "village": include_str!("../../../examples/outpost.village") });
    for (options, records) in [(own, 0), (json!({}), 1)] {
        ada.ask(with(table("siege/campaign"), "options", options), "snapshot").await?;
        ada.ask(json!({"type": "resign"}), "ended").await?;
        let page = server.web().json("/api/v1/players/Ada").await?;
        assert_eq!(page["records"].as_array().unwrap().len(), records);
    }
    Ok(())
}
