//! Taking a seat at a moment of a replay, and playing on against the house bots.

use std::collections::BTreeSet;
use std::fs;

use tiltyard_games::Catalog;
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::{Object, Seat};

use super::daily::serve_for_a_day;
use super::erasure::{QUILL, assert_kept_without, delete_account, traces};
use super::pty::Client;
use super::raids::{OUTPOST, flee, publish};
use super::*;

fn take(replay: &str, tick: u64, seat: usize) -> Value {
    json!({"type": "create", "from": {"replay": replay, "tick": tick, "seat": seat}})
}

fn is_answer(message: &Value) -> bool {
    message["type"] == "snapshot" || message["type"] == "error"
}

async fn resign(peer: &mut Peer) -> Result<String> {
    Ok(id_of(&peer.ask(json!({"type": "resign"}), "ended").await?))
}

async fn length(server: &Server, id: &str) -> Result<u64> {
    Ok(await_replay(server, id).await?["ticks"].as_u64().unwrap())
}

async fn state(server: &Server, id: &str, tick: u64) -> Result<Value> {
    server.web().json(&format!("/api/v1/replays/{id}/state?tick={tick}")).await
}

/// What a snapshot shows, with each player's name replaced by their seat.
fn nameless(snapshot: &Value) -> String {
    let mut players = snapshot["players"].as_array().unwrap().clone();
    // One bot's name may begin another's.
    players.sort_by_key(|player| std::cmp::Reverse(player["name"].as_str().unwrap().len()));
    let shown = json!(["game", "mode", "tick", "log", "view"].map(|field| &snapshot[field]));
    // The house's champions and ghosts are a bot's, whether or not that has a seat.
    let shown = ["Easy", "Normal", "Hard"].iter().fold(shown.to_string(), |text, level| {
        let owner = format!(r#""owner":"{level} Bot""#);
        text.replace(&owner, level).replace(&format!("as {level} Bot does"), level)
    });
    players.iter().fold(shown, |text, player| {
        text.replace(player["name"].as_str().unwrap(), &format!("seat {}", player["seat"]))
    })
}

/// Stores a match of people who send these commands, each with its tick and seat. With no command
/// the seat resigns.
async fn seed(server: &Server, mode: &str, script: &[(u32, u8, Option<Value>)]) -> Result<String> {
    let (game, mode) = mode.split_once('/').unwrap();
    let mode = Catalog::default().find(game, mode)?;
    let database = server.database();
    let played = tiltyard_tests::seed_played(&database, mode, Object::new(), None, |play| {
        let now = play.tick().0 + 1;
        for (_, seat, command) in script.iter().filter(|(tick, ..)| *tick == now) {
            let _ = match command {
                Some(command) => play.command_json(Seat(*seat), &command.to_string()),
                None => play.withdraw(Seat(*seat), InputKind::Resign),
            };
        }
    });
    Ok(played.await?.to_string())
}

#[tokio::test]
async fn every_stored_fixture_is_taken_over_as_it_stood_and_under_its_own_rules() -> Result<()> {
    let released = releases::folders()?.into_iter().map(|folder| folder.join("hall.db"));
    let mut modes = BTreeSet::new();
    for database in fixtures::databases()?.into_iter().chain(released) {
        let mut server = Server::new(["env", "REVISED=1", SERVER])?;
        fs::copy(database, server.database())?;
        server.start().await?;
        let mut web = server.web();
        for (number, line) in web.text("/api/v1/replays.ndjson").await?.lines().enumerate() {
            let replay: Value = line.parse()?;
            let (id, ticks) = (replay["id"].as_str().unwrap(), replay["ticks"].as_u64().unwrap());
            let last_seat = replay["players"].as_array().unwrap().len() - 1;
            let original = web.json(&format!("/api/v1/replays/{id}/inputs")).await?;
            let mut player = server.player(&format!("Taker {number}")).await?;
            for (tick, seat) in [(0, 0), (ticks / 2, last_seat), (ticks - 1, 0)] {
                player.send(take(id, tick, seat)).await?;
                let first = player.until(is_answer).await?;
                // A racer may have finished by then.
                if replay["mode"] == "race" && tick == ticks - 1 && first["type"] == "error" {
                    assert!(first["message"].to_string().contains("part is over"), "{first}");
                    continue;
                }
                assert_eq!(first["seat"], seat);
                assert_eq!(nameless(&first), nameless(&state(&server, id, tick).await?));
                let own = resign(&mut player).await?;
                assert_verifies(&server, &own).await?;
                let inputs = web.json(&format!("/api/v1/replays/{own}/inputs")).await?;
                assert_eq!(inputs["rules_version"], original["rules_version"]);
            }
            modes.insert(format!("{}/{}", replay["game"], replay["mode"]));
        }
    }
    assert_eq!(modes.len(), Catalog::default().modes().len());
    Ok(())
}

#[tokio::test]
async fn a_take_over_is_practice_that_can_be_tried_again_and_taken_over() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let (mut cato, tick) = (server.player("Cato").await?, length(&server, &id).await? - 1);
    let request = with(with(table("arena/classic"), "bot", "hard"), "seats", 2);
    let from = take(&id, tick, 0)["from"].take();
    let first = cato.ask(with(request, "from", from.clone()), "snapshot").await?;
    assert_eq!([&first["players"][0]["name"], &first["players"][1]["name"]], ["Cato", "Hard Bot"]);
    assert_eq!(cato.expect("match_info").await?["policy"]["counts"], false);
    cato.command(json!({"do": "attack"})).await?;
    let ended = cato.expect("ended").await?;
    assert_eq!(ended["outcome"]["winners"], json!([0]));

    let own = id_of(&ended);
    let summary = await_replay(&server, &own).await?;
    assert_eq!(
        json!([summary["origin"], summary["rated"], summary["from"]]),
        json!(["practice", false, from])
    );
    assert_eq!(server.web().json("/api/v1/players/Cato").await?["records"], json!([]));
    assert_eq!(server.web().json("/api/v1/players/Cato/versus/Normal%20Bot").await?["losses"], 0);
    assert_eq!(server.web().json("/api/v1/insights?player=Cato&by=mode").await?["rows"], json!([]));
    assert!(server.web().text(&format!("/replays/{own}")).await?.contains("taken over from"));
    for (name, is_marked) in [("Cato", true), ("Ada", false)] {
        let page = server.web().text(&format!("/replays?player={name}&mode=classic")).await?;
        assert_eq!(page.contains("taken over ·"), is_marked, "{page}");
    }
    let again = cato.ask(json!({"type": "rematch", "match": own}), "snapshot").await?;
    assert_ne!(again["match"], first["match"]);
    assert_eq!((nameless(&again), &again["players"]), (nameless(&first), &first["players"]));
    resign(&mut cato).await?;

    order(&server, &["remove", &id]).await?;
    assert_kept_without(&server, &own, &["Brin"]).await?;
    let last = length(&server, &own).await? - 1;
    let second = cato.ask(take(&own, last, 1), "snapshot").await?;
    assert_eq!(second["players"][0]["name"], "Normal Bot");
    assert_eq!(nameless(&second), nameless(&state(&server, &own, last).await?));
    assert_verifies(&server, &resign(&mut cato).await?).await?;
    assert_eq!(server.again(&cato).await?.welcome["progress"][0]["beaten"], json!([]));
    Ok(())
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_a_race_goes_on_after_a_count() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let race =
        seed(&server, "maze/race", &[(10, 0, None), (20, 1, None), (20, 2, None), (20, 3, None)])
            .await?;
    server.start().await?;
    let (_ada, _brin, running) = ada_and_brin(&server, "arena/feint").await?;
    let (mut cato, sound) = (server.player("Cato").await?, take(&race, 10, 1));
    for (request, code, cause) in [
        (take(&running, 0, 0), "no_such_match", "has not ended"),
        (take(&race, 20, 1), "bad_options", "ended at `tick` 20"),
        (take(&race, u32::MAX.into(), 1), "bad_options", "ended at `tick` 20"),
        (take(&race, 9, 4), "bad_options", "no `seat` 4"),
        (take(&race, 10, 0), "not_allowed", "part is over"),
        (with(sound.clone(), "game", "arena"), "bad_options", "is of maze/race"),
        (with(sound.clone(), "mode", "solo"), "bad_options", "is of maze/race"),
        (with(sound.clone(), "seed", "7"), "bad_options", "`seed`"),
        (with(sound.clone(), "options", json!({"difficulty": "dark"})), "bad_options", "`options`"),
        (with(sound.clone(), "seats", 2), "bad_options", "which is 4"),
        (with(sound.clone(), "bot", "fiendish"), "bad_options", "easy, normal or hard"),
        (json!({"type": "create", "from": {"replay": race}}), "bad_message", "`tick`"),
        (json!({"type": "create"}), "bad_message", "`game` and `mode`, or `from`"),
    ] {
        let error = cato.ask(request, "error").await?;
        assert!(error["code"] == code && error["message"].to_string().contains(cause), "{error}");
    }
    assert_eq!(server.spectator().await?.refusal(sound.clone()).await?, "name_required");
    assert_eq!(count(&server, "SELECT count(*) FROM unfinished").await?, 1);

    cato.ask(sound.clone(), "snapshot").await?;
    assert!(cato.expect("presence").await?["resumes_in_ms"].is_u64());
    assert_eq!(cato.refusal(sound).await?, "already_in_match");
    // Nobody took a step in the original, so this one is a house bot's.
    let has_stepped = |hero: &Value| hero["steps"].as_u64() > Some(0);
    cato.until(|it| it["changed"].as_array().is_some_and(|all| all.iter().any(has_stepped)))
        .await?;
    assert_verifies(&server, &resign(&mut cato).await?).await
}

#[tokio::test]
async fn a_daily_run_cannot_be_taken_over_until_its_day_has_closed() -> Result<()> {
    let mut server = serve_for_a_day().await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let daily = json!({"type": "daily", "game": "maze"});
    ada.ask(daily.clone(), "snapshot").await?;
    let id = resign(&mut ada).await?;
    for player in [&mut ada, &mut brin] {
        assert_eq!(player.refusal(take(&id, 0, 0)).await?, "not_allowed");
    }
    daily::let_two_days_pass(&mut server).await?;
    let mut brin = server.again(&brin).await?;
    brin.ask(take(&id, 0, 0), "snapshot").await?;
    assert!(await_replay(&server, &resign(&mut brin).await?).await?["day"].is_null());
    brin.ask(daily, "snapshot").await.map(drop)
}

#[tokio::test]
async fn a_choice_that_was_sealed_is_the_player_s_to_make() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let pick = Some(json!({"do": "choose", "class": "fighter", "weapon": "axe", "armor": "chain"}));
    let play = |chosen| json!({"do": "play", "move": chosen});
    let script = [
        (1, 0, pick.clone()),
        (1, 1, pick),
        (50, 0, Some(play("guard"))),
        (50, 1, Some(play("feint"))),
        (60, 0, None),
    ];
    let id = seed(&server, "arena/feint", &script).await?;
    server.start().await?;
    let mut ada = server.player("Ada").await?;
    let first = ada.ask(take(&id, 50, 0), "snapshot").await?;
    assert_eq!(first["view"]["status"]["choices"], json!([[], []]));
    assert_eq!(ada.expect("frame").await?["status"]["choices"][0][0], play("strike"));
    ada.command(play("strike")).await?;
    let turn =
        ada.until(|it| it["status"]["phase"] == "reveal").await?["status"]["history"][0].take();
    assert_eq!([&turn[0]["move"], &turn[1]["move"]], ["strike", "feint"]);
    assert_verifies(&server, &resign(&mut ada).await?).await
}

#[tokio::test]
async fn a_clock_that_was_about_to_run_out_starts_afresh() -> Result<()> {
    let (mut server, mut ids) = (Server::new([SERVER])?, Vec::new());
    for mode in ["arena/classic", "arena/feint", "arena/tactical", "siege/campaign"] {
        ids.push(seed(&server, mode, &[]).await?);
    }
    server.start().await?;
    let mut ada = server.player("Ada").await?;
    for id in &ids {
        let opening = state(&server, id, 0).await?["view"]["status"].take();
        let deadline = opening["deadline"].as_u64().unwrap();
        ada.ask(take(id, deadline - 1, 0), "snapshot").await?;
        let status = ada.expect("frame").await?["status"].take();
        assert_eq!(status["phase"], opening["phase"]);
        assert!(status["deadline"].as_u64() >= Some(2 * deadline), "{status}");
        assert_verifies(&server, &resign(&mut ada).await?).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_take_over_outlasts_a_crash_and_its_original_and_replaces_no_other_save() -> Result<()> {
    let mut server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let (mut cato, tick) = (server.player("Cato").await?, length(&server, &id).await? - 1);
    let usual = id_of(&cato.ask(with(table("arena/classic"), "bot", "easy"), "snapshot").await?);
    cato.ask(json!({"type": "leave"}), "left").await?;
    let own = id_of(&cato.ask(take(&id, tick, 0), "snapshot").await?);
    server.kill();
    server.start().await?;
    order(&server, &["remove", &id]).await?;

    let resume = |id| json!({"type": "resume", "match": id});
    let mut cato = server.again(&cato).await?;
    if cato.welcome["playing"].is_null() {
        cato.send(resume(&own)).await?;
    }
    assert_eq!(id_of(&cato.expect("snapshot").await?), own);
    assert_eq!(cato.ask(json!({"type": "leave"}), "left").await?["parked"]["slot"], "take_over");
    cato.ask(resume(&own), "snapshot").await?;
    cato.command(json!({"do": "attack"})).await?;
    assert_eq!(cato.expect("ended").await?["outcome"]["winners"], json!([0]));
    assert_verifies(&server, &own).await?;
    cato.ask(resume(&usual), "snapshot").await.map(drop)
}

#[tokio::test]
async fn an_aborted_match_is_taken_over_before_its_fault_and_never_under_unknown_rules()
-> Result<()> {
    let mut server = Server::new(["env", "REVISED=1", SERVER])?;
    server.start().await?;
    let mut ada = server.player("Ada").await?;
    let id = id_of(&ada.ask(table("test/faulty"), "snapshot").await?);
    let command = |verb| json!({"type": "command", "command": {"do": verb}});
    ada.ask(command("count"), "frame").await?;
    ada.ask(command("count"), "frame").await?;
    assert_eq!(ada.ask(command("panic"), "ended").await?["outcome"]["reason"], "aborted");
    let request = take(&id, length(&server, &id).await? - 1, 0);
    assert!(
        ada.ask(request.clone(), "snapshot").await?["view"]["status"]["count"].as_u64() >= Some(10)
    );
    assert_verifies(&server, &id_of(&ada.ask(command("win"), "ended").await?)).await?;

    server.terminate().await?;
    server.command = vec![SERVER.into()];
    server.start().await?;
    let error = server.again(&ada).await?.ask(request, "error").await?;
    assert!(error["message"].to_string().contains("later release"), "{error}");
    Ok(())
}

fn village_of_quill() -> String {
    format!("# By {QUILL}\n{}", OUTPOST.replace("Outpost", "Inkwell"))
}

#[tokio::test]
async fn a_village_s_maker_is_deleted_from_take_overs_stored_saved_and_running() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut quill, mut ada) = (server.player(QUILL).await?, server.player("Ada").await?);
    quill.ask(publish(&village_of_quill()), "village_published").await?;
    let raid = id_of(&flee(&mut ada, QUILL).await?);
    let own = with(table("siege/campaign"), "options", json!({"village": village_of_quill()}));
    quill.ask(own, "snapshot").await?;
    let siege = resign(&mut quill).await?;

    let mut stored = Vec::new();
    for id in [&raid, &siege] {
        let first = ada.ask(take(id, 0, 0), "snapshot").await?;
        assert_eq!(first["view"]["status"]["village"], "Inkwell");
        ada.until(|it| it["type"] == "presence" && it["paused"] == false).await?;
        ada.command(json!({"do": "choose", "hero": "king"})).await?;
        stored.push(resign(&mut ada).await?);
    }
    assert_eq!(count(&server, "SELECT count(*) FROM raids").await?, 1);
    let saved = id_of(&ada.ask(take(&stored[1], 0, 0), "snapshot").await?);
    ada.ask(json!({"type": "leave"}), "left").await?;
    ada.ask(take(&raid, 0, 0), "snapshot").await?;
    delete_account(&mut quill, QUILL).await?;
    stored.push(resign(&mut ada).await?);
    let resumed = ada.ask(json!({"type": "resume", "match": saved}), "snapshot").await?;
    assert_ne!(resumed["view"]["status"]["village"], "Inkwell");
    stored.push(resign(&mut ada).await?);

    for id in &stored {
        assert_kept_without(&server, id, &[QUILL, "Inkwell"]).await?;
    }
    eventually("no trace", async || traces(&server, &["Inkwell"]).is_empty().then_some(())).await
}

#[tokio::test]
async fn words_that_their_maker_could_not_show_today_are_left_behind() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let spell = json!({"do": "cast", "spell": "Inkwell", "target": 0});
    let wizard = Some(json!({"do": "choose", "class": "wizard"}));
    let ready = Some(json!({"do": "ready"}));
    // The dice say whose turn is first, so both seats try the spell.
    let steps = [(1, wizard), (2, ready), (3, Some(spell)), (9, None)];
    let script = [0, 1].map(|seat| steps.clone().map(|(tick, command)| (tick, seat, command)));
    let duel = seed(&server, "arena/classic", &script.concat()).await?;
    server.start().await?;
    let (mut quill, mut ada) = (server.player(QUILL).await?, server.player("Ada").await?);
    quill.ask(publish(&village_of_quill()), "village_published").await?;
    let raid = id_of(&flee(&mut ada, QUILL).await?);
    let assert_wordless = async |ada: &mut Peer, id: &str| {
        let tick = length(&server, id).await? - 1;
        assert!(state(&server, id, tick).await?.to_string().contains("Inkwell"));
        ada.ask(take(id, tick, 0), "snapshot").await?;
        assert_kept_without(&server, &resign(ada).await?, &[QUILL, "Inkwell", "Deleted"]).await
    };
    assert_wordless(&mut ada, &duel).await?;
    order(&server, &["player", "mute", QUILL]).await?;
    assert_wordless(&mut ada, &raid).await?;
    order(&server, &["player", "unmute", QUILL]).await?;
    order(&server, &["player", "unpublish", QUILL]).await?;
    assert_wordless(&mut ada, &raid).await
}

#[tokio::test]
async fn the_play_that_is_run_again_is_charged_whatever_the_connection() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let id = seed(&server, "maze/solo", &[]).await?;
    server.start().await?;
    let (mut ada, tick) = (server.player("Ada").await?, length(&server, &id).await? - 1);
    for tries in 0.. {
        ada = server.again(&ada).await?;
        ada.send(take(&id, tick, 0)).await?;
        let answer = ada.until(is_answer).await?;
        if answer["type"] == "error" {
            assert!(answer["message"].to_string().contains("too much play"), "{answer}");
            break;
        }
        assert!(tries * tick < 200_000);
        resign(&mut ada).await?;
    }
    Ok(())
}

#[tokio::test]
async fn the_terminal_takes_over_from_a_link_a_replay_or_a_file() -> Result<()> {
    let (server, elsewhere) = (serve(&[]).await?, serve(&[]).await?);
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let (home, file) = (format!("http://{}", server.address), server.file("duel.ndjson"));
    fs::write(&file, server.web().text(&format!("/api/v1/replays/{id}/frames")).await?)?;
    let start = |server: &Server, name, words: &[&str]| {
        let flags = ["--server", &server.address.to_string(), "--name", name];
        Client::start(server.folder(), &[&flags, words].concat(), &[])
    };
    let choose = async |client: &mut Client| {
        client.sees("take over").await?;
        client.press_for("\x1b[Ft", "over by now").await?;
        client.press_for("0t", "Play as Brin").await?;
        client.press_for("2", "Who plays on for Ada?").await?;
        client.press("3")
    };
    let file = file.to_str().unwrap();
    for (name, replay) in [("Cato", &id[..]), ("Dara", file)] {
        let mut client = start(&server, name, &["replay", replay])?;
        choose(&mut client).await?;
        client.sees("Hard Bot").await?;
        client.resign_for("try again").await?;
        client.press_for("v", "take over").await?;
        client.press_for("0t", "Play as Hard Bot").await?;
        client.press_for("1", "Who plays on").await?;
        client.press_for("1", "Easy Bot").await?;
    }
    let mut stranger = start(&elsewhere, "Eve", &["replay", file])?;
    choose(&mut stranger).await?;
    stranger.sees("This hall has no replay").await?;

    let link = format!("take/{id}?tick=1&amp;seat=1");
    assert!(server.web().text(&format!("/replays/{id}?tick=1")).await?.contains(&link));
    let link = link.replace("&amp;", "&");
    assert!(server.web().text(&format!("/{link}")).await?.contains("Take over from here"));
    assert_eq!(server.web().get(&format!("/take/{id}?tick=soon")).await?.status, 404);
    start(&server, "Finn", &[&format!("{home}/{link}")])?.sees("Normal Bot").await.map(drop)
}
