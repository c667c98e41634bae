//! Round robins, knockouts and rosters.

use super::pty::Client;
use super::tournaments::{about, cup, entered, fetch, standings, win};
use super::*;

const KNOCKOUT: [&str; 2] = ["test/faulty", "knockout"];

fn with_roster(format: &str, names: &[&str]) -> Value {
    with(with(cup("test/faulty"), "format", format), "roster", names)
}

/// The first makes it, and all enter. Whoever is on the roster besides has a name, and is away.
pub(super) async fn rostered<const N: usize>(
    server: &Server,
    names: [&str; N],
    away: &[&str],
    [mode, format]: [&str; 2],
) -> Result<([Peer; N], String)> {
    let (all, mut peers) = ([&names, away].concat(), Vec::new());
    for name in &all {
        peers.push(server.player(name).await?);
    }
    peers.truncate(N);
    let made =
        peers[0].ask(with(with(cup(mode), "format", format), "roster", all), "tournament").await?;
    let id = made["id"].as_str().unwrap().to_owned();
    for peer in &mut peers {
        peer.send(about("enter", &id)).await?;
    }
    Ok((peers.try_into().ok().unwrap(), id))
}

/// Wins against those who are named, until the tournament is over. Gives its last message.
pub(super) async fn play(peer: &mut Peer, beats: &[&str]) -> Result<Value> {
    loop {
        let message = peer.until(|it| it["type"] == "snapshot" || it["state"] == "ended").await?;
        let Some(seat) = message["seat"].as_u64() else { return Ok(message) };
        let opponent = message["players"][1 - seat as usize]["name"].as_str().unwrap();
        if beats.contains(&opponent) {
            peer.command(json!({"do": "count"})).await?;
            peer.send(win()).await?;
        }
    }
}

/// As `Ada-Brin played 0`, with the winner's side.
fn pairings(about: &Value) -> Vec<String> {
    let words = |it: &Value| {
        let [one, other] = [0, 1].map(|side| it["players"][side].as_str().unwrap_or_default());
        format!("{one}-{other} {} {}", it["state"].as_str().unwrap(), it["winner"])
    };
    about["pairings"].as_array().unwrap().iter().map(words).collect()
}

#[tokio::test]
async fn in_a_round_robin_of_three_all_meet_once_and_a_kill_loses_no_result() -> Result<()> {
    let mut server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let (mut brin, mut cato) = (server.player("Brin").await?, server.player("Cato").await?);
    let made = ada.ask(with_roster("round_robin", &["Ada", "Brin", "Cato"]), "tournament").await?;
    let id = made["id"].as_str().unwrap().to_owned();
    brin.send(about("enter", &id)).await?;
    let first = ada.ask(about("enter", &id), "snapshot").await?;
    ada.ask(win(), "ended").await?;
    server.kill();
    server.start().await?;
    for peer in [&mut ada, &mut brin, &mut cato] {
        *peer = server.again(peer).await?;
        peer.send(about("enter", &id)).await?;
    }
    let (last, ..) = tokio::try_join!(
        play(&mut ada, &["Brin", "Cato"]),
        play(&mut brin, &["Cato"]),
        play(&mut cato, &[])
    )?;
    assert_eq!(standings(&server, &id).await?, "Ada 4, Brin 2, Cato 0");
    assert_eq!(pairings(&last), ["Brin-Cato played 0", "Cato-Ada played 1", "Ada-Brin played 0"]);
    assert!(last["pairings"].as_array().unwrap().iter().any(|it| it["match"] == first["match"]));

    let mut web = server.web();
    assert_eq!(web.json(&format!("/api/v1/replays?tournament={id}")).await?["total"], 3);
    assert_eq!(web.json("/api/v1/players/Brin").await?["podiums"][0]["place"], 2);
    let page = web.text(&format!("/tournaments/{id}")).await?;
    assert_eq!(
        ["2", "0", "own"].map(|it| page.matches(&format!("score=\"{it}\"")).count()),
        [3; 3]
    );
    Ok(())
}

#[tokio::test]
async fn a_latecomer_to_a_round_robin_plays_and_whoever_never_comes_gives_walkovers() -> Result<()>
{
    let server = serve(&["--show-up-seconds", "2"]).await?;
    let late = server.player("Late").await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    drop(server.player("Never").await?);
    let roster = with_roster("round_robin", &["ada", " Brin", "Late", "Never", ""]);
    let id = ada.ask(roster, "tournament").await?["id"].as_str().unwrap().to_owned();
    ada.send(about("enter", &id)).await?;
    brin.ask(about("enter", &id), "snapshot").await?;
    ada.expect("snapshot").await?;
    ada.ask(win(), "ended").await?;
    let mut late = server.again(&late).await?;
    late.send(about("enter", &id)).await?;
    // Ada leaves once she has played all who came, which does not cost her the walkover.
    let leaving = async {
        ada.expect("snapshot").await?;
        ada.ask(win(), "ended").await?;
        ada.send(json!({"type": "step_out"})).await
    };
    tokio::try_join!(leaving, play(&mut brin, &["Late"]), play(&mut late, &[]))?;
    assert_eq!(standings(&server, &id).await?, "Ada 6 out, Brin 4, Late 2, Never 0 out");
    let walkovers = pairings(&fetch(&server, &id).await?).into_iter();
    assert!(walkovers.into_iter().all(|it| it.contains("Never") == it.contains("walkover")));
    Ok(())
}

#[tokio::test]
async fn a_knockout_gives_byes_and_walkovers_and_a_loser_cannot_come_back() -> Result<()> {
    let server = serve(&["--show-up-seconds", "2"]).await?;
    let ([mut ada, mut brin, mut cato, mut dara], id) =
        rostered(&server, ["Ada", "Brin", "Cato", "Dara"], &["Away"], KNOCKOUT).await?;
    let losing = async {
        brin.until(|message| message["own"]["eliminated"] == true).await?;
        assert_eq!(brin.refusal(about("enter", &id)).await?, "not_allowed");
        Ok(())
    };
    let (last, ..) = tokio::try_join!(
        play(&mut ada, &["Dara"]),
        play(&mut cato, &["Brin", "Ada"]),
        play(&mut dara, &[]),
        losing
    )?;
    let first_round = ["Ada- bye 0", "Dara-Away walkover 0", "Brin- bye 0", "Cato- bye 0"];
    assert_eq!(pairings(&last)[..4], first_round);
    assert_eq!(
        pairings(&last)[4..],
        ["Ada-Dara played 0", "Brin-Cato played 1", "Ada-Cato played 1"]
    );
    let ranks = last["standings"].as_array().unwrap().iter().map(|it| it["rank"].as_u64().unwrap());
    assert_eq!(Vec::from_iter(ranks), [1, 2, 3, 3, 5]);
    assert_eq!(server.web().json("/api/v1/players/Cato").await?["podiums"][0]["place"], 1);
    let page = server.web().text(&format!("/tournaments/{id}")).await?;
    assert!(page.contains("Semi-finals") && page.contains("Cato</bdi></a> wins"), "{page}");
    Ok(())
}

#[tokio::test]
async fn a_drawn_knockout_match_is_played_again_and_a_third_goes_to_the_higher_seed() -> Result<()>
{
    let server = serve(&[]).await?;
    let ([mut ada, mut brin], _) = rostered(&server, ["Ada", "Brin"], &[], KNOCKOUT).await?;
    for seat in [0, 1, 0] {
        assert_eq!(ada.expect("snapshot").await?["seat"], seat);
        ada.ask(json!({"type": "command", "command": {"do": "draw"}}), "ended").await?;
    }
    assert_eq!(pairings(&play(&mut brin, &[]).await?), ["Ada-Brin on_seed 0"]);
    Ok(())
}

#[tokio::test]
async fn two_who_are_paired_and_never_move_both_go_out() -> Result<()> {
    let server = serve(&["--show-up-seconds", "1"]).await?;
    let soon = with(with(cup("arena/feint"), "format", "knockout"), "starts_in_minutes", 0.05);
    let ([mut ada, _brin], id) = entered(&server, ["Ada", "Brin"], soon).await?;
    ada.expect("snapshot").await?;
    let mut cato = server.player("Cato").await?;
    assert_eq!(cato.refusal(about("enter", &id)).await?, "not_allowed");
    let last = ada.until(|message| message["state"] == "ended").await?;
    assert_eq!(pairings(&last), ["Ada-Brin walkover null"]);
    assert_eq!(server.web().json("/api/v1/players/Ada").await?["podiums"][0], Value::Null);
    Ok(())
}

#[tokio::test]
async fn a_deleted_entrant_leaves_the_bracket_and_the_other_goes_on() -> Result<()> {
    let server = serve(&[]).await?;
    let ([mut ada], id) = rostered(&server, ["Ada"], &["Brin"], KNOCKOUT).await?;
    ada.until(|message| message["up_next"] == "Final: you meet Brin.").await?;
    order(&server, &["player", "delete", "Brin"]).await?;
    assert_eq!(pairings(&play(&mut ada, &[]).await?), ["Ada- walkover 0"]);
    assert!(!server.web().text(&format!("/tournaments/{id}")).await?.contains("Brin"));
    Ok(())
}

#[tokio::test]
async fn the_hosts_roster_calls_its_players_in_and_a_players_only_invites() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut cato) = (server.player("Ada").await?, server.player("Cato").await?);
    let mut robo = Peer::greet(server.address, json!({"name": "Robo", "program": true})).await?;
    let made = cato.ask(with_roster("knockout", &["Ada", "Robo"]), "tournament").await?;
    let invitation = made["id"].as_str().unwrap();
    assert_eq!([&made["programs"], &made["closed"]], [true; 2]);
    assert_eq!(cato.refusal(about("enter", invitation)).await?, "not_allowed");
    cato.until(|message| message["pairings"].is_array()).await?;

    let create = ["--name", "Class", "--mode", "test/faulty", "--format", "round-robin"];
    let create = [&["tournament", "create", "--roster", "robo, Ada,"], &create[..]].concat();
    order(&server, &create).await?;
    let first = ada.next().await?;
    assert_eq!([&first["name"], &first["own"]["name"]], ["Class", "Ada"]);
    let (last, _) = tokio::try_join!(play(&mut ada, &[]), play(&mut robo, &["Ada"]))?;
    assert_eq!(pairings(&last), ["Robo-Ada played 0"]);
    assert_eq!(standings(&server, invitation).await?, "Ada 0 out, Robo 0 out");
    Ok(())
}

#[tokio::test]
async fn a_bad_roster_or_format_is_refused_with_its_cause() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    for (format, roster, cause) in [
        ("swiss", &[][..], "round_robin or knockout"),
        ("knockout", &["Ada"], "2 to 64 names, not 1"),
        ("round_robin", &["Ada"; 33], "2 to 32 names, not 33"),
        ("knockout", &["Ada", "ADA"], "Ada is on the roster twice"),
        ("arena", &["Ada", "Bryn", "Kato"], "No player is named Bryn, Kato."),
    ] {
        let refusal = ada.ask(with_roster(format, roster), "error").await?;
        assert!(refusal["message"].to_string().contains(cause), "{refusal}");
    }
    Ok(())
}

#[tokio::test]
async fn a_round_robin_is_full_at_32_and_a_large_one_sends_each_their_own_pairings() -> Result<()> {
    let mut server = serve(&[]).await?;
    let later = with(with(cup("test/faulty"), "format", "round_robin"), "starts_in_minutes", 5);
    let names: [_; 32] = std::array::from_fn(|number| format!("P{number}"));
    let (mut peers, id) = entered(&server, names.each_ref().map(String::as_str), later).await?;
    let mut extra = server.player("Extra").await?;
    assert_eq!(extra.refusal(about("enter", &id)).await?, "limit_reached");
    peers[0].send(json!({"type": "step_out"})).await?;
    peers[0].until(|message| message["own"]["out"] == true).await?;
    extra.ask(about("enter", &id), "tournament").await?;

    server.kill();
    sql(&server, "UPDATE tournaments SET starts_at = starts_at - 300000000").await?;
    server.start().await?;
    let own = server.again(&extra).await?.until(|message| message["pairings"].is_array()).await?;
    assert_eq!(pairings(&own).iter().filter(|it| it.contains("Extra")).count(), 31);
    assert_eq!([pairings(&own).len(), pairings(&fetch(&server, &id).await?).len()], [31, 496]);
    assert!(!standings(&server, &id).await?.contains("P0"));
    Ok(())
}

#[tokio::test]
async fn the_terminal_draws_a_bracket_and_a_cross_table() -> Result<()> {
    let server = serve(&[]).await?;
    for (format, names, away, drawn) in [
        ("knockout", ["Ada", "Brin"], "Cato", "Cato ──────"),
        ("round_robin", ["Dara", "Eli"], "Finn", "Dara                0 │ ░░ ●  ·"),
    ] {
        let (_peers, id) = rostered(&server, names, &[away], ["test/faulty", format]).await?;
        let (home, link) = (tempfile::tempdir()?, format!("http://{}/enter/{id}", server.address));
        let client = Client::start(home.path(), &["--name", format, &link], &[])?;
        client.sees(drawn).await?;
        client.sees("Its entries are closed.").await?;
    }
    Ok(())
}
