//! Tournaments.

use super::hall::both_act;
use super::pty::{Client, word_after};
use super::*;

pub(super) fn cup(mode: &str) -> Value {
    let named = with(with(table(mode), "type", "create_tournament"), "name", "The <b>Cup");
    with(named, "minutes", 10)
}

pub(super) fn about(kind: &str, id: &str) -> Value {
    json!({"type": kind, "tournament": id})
}

/// The first of these new players makes it, and all enter in order, which decides ties.
pub(super) async fn entered<const N: usize>(
    server: &Server,
    names: [&str; N],
    create: Value,
) -> Result<([Peer; N], String)> {
    let mut peers = Vec::new();
    for name in names {
        peers.push(server.player(name).await?);
    }
    let id = peers[0].ask(create, "tournament").await?["id"].as_str().unwrap().to_owned();
    for (place, peer) in peers.iter_mut().enumerate() {
        peer.send(about("enter", &id)).await?;
        let is_in = async || fetch(server, &id).await.ok()?["standings"].get(place).map(drop);
        eventually("an entry", is_in).await?;
    }
    Ok((peers.try_into().ok().unwrap(), id))
}

pub(super) async fn fetch(server: &Server, id: &str) -> Result<Value> {
    server.web().json(&format!("/api/v1/tournaments/{id}")).await
}

/// As `Ada 4 ×2, Brin 0 out`.
pub(super) async fn standings(server: &Server, id: &str) -> Result<String> {
    let about = fetch(server, id).await?;
    let rows = about["standings"].as_array().unwrap().iter().map(|row| {
        let mark = |field, mark| if row[field] == true { mark } else { "" };
        let name = row["name"].as_str().unwrap();
        format!("{name} {}{}{}", row["points"], mark("streak", " ×2"), mark("out", " out"))
    });
    Ok(rows.collect::<Vec<_>>().join(", "))
}

async fn paired(one: &mut Peer, other: &mut Peer) -> Result<Value> {
    one.expect("snapshot").await?;
    other.expect("snapshot").await
}

async fn end(by: &mut Peer, message: Value, other: &mut Peer) -> Result<String> {
    by.ask(message, "ended").await?;
    Ok(id_of(&other.expect("ended").await?))
}

pub(super) fn win() -> Value {
    json!({"type": "command", "command": {"do": "win"}})
}

#[tokio::test]
async fn points_double_on_a_streak_outlast_a_kill_and_leave_a_podium() -> Result<()> {
    let mut server = serve(&[]).await?;
    let ([mut ada, mut brin], id) = entered(&server, ["Ada", "Brin"], cup("test/faulty")).await?;
    for after in ["Ada 2, Brin 0", "Ada 4 ×2, Brin 0", "Ada 8 ×2, Brin 0"] {
        paired(&mut ada, &mut brin).await?;
        end(&mut ada, win(), &mut brin).await?;
        assert_eq!(standings(&server, &id).await?, after);
    }
    paired(&mut ada, &mut brin).await?;
    ada.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    await_metric(&server, "matches", 1.0).await?;
    server.kill();
    sql(&server, "UPDATE tournaments SET ends_at = ends_at - 600000000").await?;
    server.start().await?;
    let (mut ada, mut brin) = (server.again(&ada).await?, server.again(&brin).await?);
    paired(&mut ada, &mut brin).await?;
    end(&mut brin, win(), &mut ada).await?;
    let last = brin.until(|message| message["state"] == "ended").await?;
    assert_eq!([&last["own"]["rank"], &last["own"]["points"]], [2, 2]);
    assert_eq!(standings(&server, &id).await?, "Ada 8, Brin 2");

    let mut web = server.web();
    let replays = web.json(&format!("/api/v1/replays?tournament={id}&player=Ada")).await?;
    assert_eq!(replays["replays"].as_array().unwrap().len(), 4);
    assert_eq!(replays["replays"][0]["origin"], "tournament");
    let podium = web.json("/api/v1/players/Brin").await?["podiums"][0].take();
    assert_eq!([&podium["tournament"], &podium["place"]], [&json!(id), &json!(2)]);
    for path in ["/players/Brin", "/tournaments", &format!("/tournaments/{id}")] {
        let page = web.text(path).await?;
        assert!(page.contains(";Cup") && !page.contains("<b>Cup"), "{path}");
    }
    assert_eq!(ada.refusal(about("enter", &id)).await?, "not_found");

    order(&server, &["player", "ban", "Ada"]).await?;
    let about = fetch(&server, &id).await?;
    assert_eq!([&about["standings"][0]["rank"], &about["player_count"]], [2, 2]);
    order(&server, &["cancel", &id]).await?;
    for path in ["/players/Brin", "/tournaments"] {
        assert!(!web.text(path).await?.contains(";Cup"), "{path}");
    }
    Ok(())
}

#[tokio::test]
async fn a_place_is_out_of_those_who_are_in_the_standings() -> Result<()> {
    let server = serve(&[]).await?;
    let (_peers, id) = entered(&server, ["Ada", "Brin", "Cato"], cup("arena/classic")).await?;
    order(&server, &["player", "ban", "Cato"]).await?;
    let about = fetch(&server, &id).await?;
    assert_eq!([&about["standings"][1]["rank"], &about["player_count"]], [2, 2]);
    Ok(())
}

#[tokio::test]
async fn instant_resignations_earn_no_streak_and_a_duel_in_which_both_act_is_rated() -> Result<()> {
    let server = serve(&[]).await?;
    let ([mut ada, mut brin], id) =
        entered(&server, ["Ada", "Brin"], cup("arena/tactical")).await?;
    for acts in [false, true, true] {
        paired(&mut ada, &mut brin).await?;
        if acts {
            both_act(&mut ada, &mut brin).await?;
        }
        let duel = end(&mut brin, json!({"type": "resign"}), &mut ada).await?;
        assert_eq!(await_replay(&server, &duel).await?["rated"], acts);
    }
    ada.ask(json!({"type": "leave"}), "left").await?;
    ada.until(|message| message["own"]["out"] == true).await?;
    assert_eq!(standings(&server, &id).await?, "Ada 6 out, Brin 0");
    Ok(())
}

#[tokio::test]
async fn whoever_does_not_show_up_loses_and_is_taken_out() -> Result<()> {
    let server = serve(&["--show-up-seconds", "3"]).await?;
    let ([mut ada, mut brin], id) = entered(&server, ["Ada", "Brin"], cup("arena/classic")).await?;
    paired(&mut ada, &mut brin).await?;
    ada.command(json!({"do": "choose", "class": "fighter"})).await?;
    assert_eq!(ada.expect("ended").await?["outcome"]["reason"], "forfeited");
    brin.until(|message| message["own"]["out"] == true).await?;
    assert_eq!(standings(&server, &id).await?, "Ada 2, Brin 0 out");
    brin.ask(about("enter", &id), "snapshot").await.map(drop)
}

#[tokio::test]
async fn only_the_absent_one_is_taken_out_when_neither_wins() -> Result<()> {
    let server = serve(&["--show-up-seconds", "3"]).await?;
    let ([mut ada, mut brin], id) = entered(&server, ["Ada", "Brin"], cup("test/faulty")).await?;
    paired(&mut ada, &mut brin).await?;
    ada.ask(json!({"type": "command", "command": {"do": "finish"}}), "ended").await?;
    assert_eq!(standings(&server, &id).await?, "Ada 0, Brin 0 out");
    Ok(())
}

#[tokio::test]
async fn an_entrant_who_comes_back_as_a_program_is_not_paired_with_people() -> Result<()> {
    let server = serve(&[]).await?;
    let ([mut ada], id) = entered(&server, ["Ada"], cup("test/faulty")).await?;
    ada.until(|message| message["own"].is_object()).await?;
    let hello = json!({"token": ada.welcome["token"], "program": true});
    let _ada = Peer::greet(server.address, hello).await?;
    let (mut brin, mut cato) = (server.player("Brin").await?, server.player("Cato").await?);
    brin.ask(about("enter", &id), "tournament").await?;
    cato.send(about("enter", &id)).await?;
    assert_eq!(brin.expect("snapshot").await?["players"][1]["name"], "Cato");
    Ok(())
}

#[tokio::test]
async fn of_three_the_one_who_waited_plays_next_and_leaves_a_maze_saved() -> Result<()> {
    let server = serve(&[]).await?;
    let ([mut ada, mut brin], id) = entered(&server, ["Ada", "Brin"], cup("test/faulty")).await?;
    paired(&mut ada, &mut brin).await?;
    let mut cato = server.player("Cato").await?;
    cato.ask(about("enter", &id), "tournament").await?;
    let maze = id_of(&cato.ask(table("maze/solo"), "snapshot").await?);
    end(&mut ada, win(), &mut brin).await?;
    cato.until(|message| message["type"] == "snapshot" && message["game"] == "test").await?;
    await_metric(&server, "matches", 1.0).await?;
    assert_eq!(server.again(&cato).await?.welcome["parked"][0]["match"], maze);
    Ok(())
}

#[tokio::test]
async fn two_who_finish_together_wait_for_the_others_and_do_not_meet_again() -> Result<()> {
    let server = serve(&[]).await?;
    let soon = with(cup("test/faulty"), "starts_in_minutes", 0.05);
    let ([mut ada, mut brin, mut cato, mut dara], _) =
        entered(&server, ["Ada", "Brin", "Cato", "Dara"], soon).await?;
    let names = |snapshot: Value| {
        [0, 1].map(|seat| snapshot["players"][seat]["name"].as_str().unwrap().to_owned())
    };
    let first = names(ada.expect("snapshot").await?);
    assert_eq!(first, ["Ada", "Brin"]);
    end(&mut ada, win(), &mut brin).await?;
    // The others end later, and so have rested later.
    ada.until(|message| message["own"]["points"] == 2).await?;
    paired(&mut cato, &mut dara).await?;
    end(&mut cato, win(), &mut dara).await?;
    assert_eq!(names(ada.expect("snapshot").await?), ["Ada", "Cato"]);
    assert_eq!(names(brin.expect("snapshot").await?), ["Brin", "Dara"]);
    Ok(())
}

#[tokio::test]
async fn whoever_never_came_ranks_below_those_who_played_and_lost() -> Result<()> {
    let server = serve(&["--show-up-seconds", "3"]).await?;
    let soon = with(cup("test/faulty"), "starts_in_minutes", 0.05);
    let ([away, _idle, mut brin], id) = entered(&server, ["Away", "Idle", "Brin"], soon).await?;
    drop(away);
    brin.expect("snapshot").await?;
    brin.ask(json!({"type": "command", "command": {"do": "count"}}), "ended").await?;
    assert_eq!(standings(&server, &id).await?, "Brin 0, Away 0, Idle 0 out");
    Ok(())
}

#[tokio::test]
async fn an_entry_is_news_only_to_those_who_follow_that_tournament() -> Result<()> {
    let server = serve(&[]).await?;
    let later = with(cup("maze/race"), "starts_in_minutes", 5);
    let ([mut ada], _) = entered(&server, ["Ada"], later.clone()).await?;
    ada.until(|message| message["own"].is_object()).await?;
    let ([mut brin, mut cato], other) = entered(&server, ["Brin", "Cato"], later).await?;
    // News comes at most once a second, so two pieces of it leave time for any to Ada.
    for (request, out) in
        [(json!({"type": "step_out"}), json!(true)), (about("enter", &other), Value::Null)]
    {
        cato.send(request).await?;
        brin.until(|message| {
            message["standings"][1]["name"] == "Cato" && message["standings"][1]["out"] == out
        })
        .await?;
    }
    ada.send(say("quiet here")).await?;
    assert_eq!(ada.next().await?["type"], "chat");
    Ok(())
}

#[tokio::test]
async fn reading_a_large_ended_tournament_is_charged_by_its_size() -> Result<()> {
    let server = serve(&[]).await?;
    let ([mut ada], id) = entered(&server, ["Ada"], cup("maze/race")).await?;
    let crowd = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 100001 UNION ALL SELECT n + 1 FROM numbers WHERE n < 101999)
         INSERT INTO players (id, name, name_key, created_at)
         SELECT '01900000-0000-7000-8000-000000' || n, 'p' || n, 'p' || n, 0 FROM numbers;
         INSERT INTO entrants (tournament_id, player_id, present, reached_at, points)
         SELECT '{id}', id, TRUE, 0, 2 FROM players WHERE created_at = 0"
    );
    sql(&server, &crowd).await?;
    ada.send(about("cancel_tournament", &id)).await?;
    ada.until(|message| message["cancelled"] == true).await?;
    let own = server.again(&ada).await?.ask(about("follow_tournament", &id), "tournament").await?;
    assert_eq!([&own["own"]["rank"], &own["player_count"]], [2000; 2]);

    let (mut cato, mut answers) = (server.spectator().await?, 0);
    loop {
        cato.send(about("follow_tournament", &id)).await?;
        match cato.next().await? {
            refusal if refusal["type"] == "error" => {
                break assert!(refusal["message"].to_string().contains("opened too many"));
            }
            answer => assert_eq!(answer["standings"].as_array().unwrap().len(), 50),
        }
        answers += 1;
    }
    // By the bytes that are sent alone, it would be over 700.
    assert!((40..150).contains(&answers), "{answers}");
    Ok(())
}

#[tokio::test]
async fn a_muted_moderator_cancels_only_a_tournament_of_their_own() -> Result<()> {
    let server = serve(&[]).await?;
    let later = with(cup("maze/race"), "starts_in_minutes", 5);
    let ([mut ada], own) = entered(&server, ["Ada"], later.clone()).await?;
    let (_brin, other) = entered(&server, ["Brin"], later).await?;
    for verb in ["promote", "mute"] {
        order(&server, &["player", verb, "Ada"]).await?;
    }
    assert_eq!(ada.refusal(about("cancel_tournament", &other)).await?, "muted");
    assert_eq!(fetch(&server, &other).await?["state"], "waiting");
    ada.send(about("cancel_tournament", &own)).await?;
    ada.until(|message| message["cancelled"] == true).await?;
    Ok(())
}

#[tokio::test]
async fn a_tournament_has_limits_and_only_its_maker_or_the_host_cancels_it() -> Result<()> {
    let server = serve(&[]).await?;
    let later = with(cup("maze/race"), "starts_in_minutes", 5);
    let ([mut ada, mut brin], id) = entered(&server, ["Ada", "Brin"], later.clone()).await?;
    for (field, value) in [
        ("mode", json!("solo")),
        ("name", json!(" ")),
        ("name", json!("x".repeat(41))),
        ("minutes", json!(0)),
        ("minutes", json!(1e300)),
        ("starts_in_minutes", json!(-1)),
    ] {
        assert_eq!(ada.refusal(with(later.clone(), field, value)).await?, "bad_options", "{field}");
    }
    let mut program = Peer::greet(server.address, json!({"name": "Robo", "program": true})).await?;
    assert_eq!(program.refusal(about("enter", &id)).await?, "not_allowed");
    assert_eq!(brin.refusal(about("cancel_tournament", &id)).await?, "not_allowed");
    assert_eq!(fetch(&server, &id).await?["state"], "waiting");
    ada.send(about("cancel_tournament", &id)).await?;
    assert_eq!(brin.until(|message| message["state"] == "ended").await?["cancelled"], true);

    for _ in 0..3 {
        brin.ask(later.clone(), "tournament").await?;
    }
    assert_eq!(brin.refusal(later.clone()).await?, "limit_reached");
    let open = server.web().json("/api/v1/tournaments").await?["tournaments"][2]["id"].take();
    order(&server, &["cancel", open.as_str().unwrap()]).await?;
    brin.until(|message| message["id"] == open && message["cancelled"] == true).await?;
    assert!(try_order(&server, &["cancel", &id]).await?.is_err());
    brin.ask(later, "tournament").await.map(drop)
}

#[tokio::test]
async fn the_client_makes_one_and_a_friend_enters_by_its_link() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("t", "Start one.").await?;
    ada.press_for("n", "Ada's cup").await?;
    ada.press_for(&"\t".repeat(7), "starting now").await?;
    let id = word_after(&ada.press_for("\r", "Take part").await?, "/tournaments/");
    ada.press_for("\r", "You are in").await?;
    let link = format!("http://{}/tournaments/{id}", server.address);
    let home = tempfile::tempdir()?;
    let mut brin = Client::start(home.path(), &["--name", "Brin", &link], &[])?;
    brin.sees("Take part").await?;
    brin.press_for("\r", "s, or forfeit.").await?;
    brin.press_for("q", "Resign").await?;
    brin.press("y")?;
    ada.sees("Tournament: 2 points, rank 1.").await?;
    ada.press_for("x", "You are out of Ada's cup").await?;
    ada.sees("You are no longer being paired.").await.map(drop)
}
