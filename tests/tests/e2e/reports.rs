//! Reporting a player, and what moderators and the host then see and do.

use super::erasure::{QUILL, delete_account};
use super::*;

pub(super) fn report(name: &str, reason: &str) -> Value {
    json!({"type": "report", "name": name, "reason": reason})
}

fn dismiss(id: &Value) -> Value {
    json!({"type": "dismiss_report", "report": id})
}

fn list(what: &str) -> Value {
    json!({ "type": format!("list_{what}") })
}

async fn serve_talkers() -> Result<Server> {
    serve(&["--chat-lines", "1000"]).await
}

async fn moderator(server: &Server, name: &str) -> Result<Peer> {
    let mut peer = server.player(name).await?;
    order(server, &["player", "promote", name]).await?;
    peer.expect("notice").await?;
    Ok(peer)
}

async fn player_at(server: &Server, host: u8, name: &str) -> Result<Peer> {
    let mut peer = Peer::connect_from(server.address, [127, 0, 0, host].into()).await?;
    peer.hello(json!({ "name": name })).await?;
    peer.welcome = peer.expect("welcome").await?;
    Ok(peer)
}

async fn speak(peer: &mut Peer, text: &str) -> Result<()> {
    peer.send(say(text)).await?;
    peer.until(|it| it["text"] == text).await.map(drop)
}

/// The notices that the peer has been sent and has not yet read.
async fn notices(peer: &mut Peer) -> Result<Vec<Value>> {
    peer.send(json!({"type": "list_mutes"})).await?;
    let mut texts = Vec::new();
    loop {
        let mut next = peer.until(|it| it["type"] == "notice" || it["type"] == "mutes").await?;
        match next["text"].take() {
            Value::Null => return Ok(texts),
            text => texts.push(text),
        }
    }
}

/// As the host reads them.
async fn open_reports(server: &Server) -> Result<Vec<Value>> {
    Ok(serde_json::from_str(&order(server, &["reports", "--json"]).await?)?)
}

fn lines_of(report: &Value) -> Vec<String> {
    let line =
        |it: &Value| ["place", "from", "text"].map(|key| it[key].as_str().unwrap()).join(" ");
    report["lines"].as_array().unwrap().iter().map(line).collect()
}

#[tokio::test]
async fn a_report_keeps_the_chat_that_was_open_to_its_reporter() -> Result<()> {
    let server = serve_talkers().await?;
    let (mut ada, mut rude, id) =
        pair(&server, ["Ada", "Rude One"], table("arena/classic")).await?;
    let (mut early, mut late) = (server.player("Early").await?, server.player("Late").await?);
    let mut outsider = player_at(&server, 2, "Outsider").await?;
    let watch = json!({"type": "watch", "match": id});
    early.ask(watch.clone(), "snapshot").await?;
    speak(&mut ada, "good luck").await?;
    speak(&mut rude, "you need it").await?;
    speak(&mut early, "a prompt").await?;
    late.ask(watch, "snapshot").await?;
    speak(&mut early, "a second prompt").await?;
    speak(&mut rude, "loser").await?;
    rude.ask(json!({"type": "resign"}), "ended").await?;
    speak(&mut rude, "fools").await?;
    // The hall's own last 20 lines lose it, and a mute takes it from them too.
    for number in 0..22 {
        let peer = if number % 2 == 0 { &mut outsider } else { &mut ada };
        speak(peer, &format!("line {number}")).await?;
    }
    order(&server, &["player", "mute", "Rude One"]).await?;
    let mut ada = server.again(&ada).await?;
    ada.ask(json!({"type": "report", "reason": "@rude one: insults"}), "notice").await?;
    for peer in [&mut late, &mut outsider] {
        peer.ask(with(report("Rude One", "rude"), "lines", json!(["forged"])), "notice").await?;
    }
    for peer in [&mut ada, &mut late] {
        peer.ask(report("Early", "prompts"), "notice").await?;
    }

    let mut reports = open_reports(&server).await?;
    reports.sort_by_key(|it| it["id"].as_i64());
    let hall = ["hall Rude One fools", "hall Outsider line 0"];
    let played = ["match Ada good luck", "match Rude One you need it", "match Rude One loser"];
    assert_eq!(reports[0]["reason"], "insults");
    assert_eq!(lines_of(&reports[0]), [&played[..], &hall].concat());
    assert_eq!(lines_of(&reports[1]), [&played[2..], &hall].concat());
    assert_eq!(lines_of(&reports[2]), hall);
    assert_eq!(lines_of(&reports[3]), [""; 0]);
    assert_eq!(lines_of(&reports[4]), ["spectators Early a second prompt"]);
    let printed = order(&server, &["reports"]).await?;
    assert!(printed.contains("on Rude One [muted]\n  By Ada: insults\n"), "{printed}");
    assert!(printed.contains(" (match) Rude One: loser\n"), "{printed}");
    let log = server.log();
    assert!(log.contains("report=5") && !log.contains("Rude") && !log.contains("insults"), "{log}");
    Ok(())
}

#[tokio::test]
async fn moderators_are_told_and_the_reported_player_is_not_even_as_one_of_them() -> Result<()> {
    let server = serve_talkers().await?;
    let (mut ada, mut brin) = (moderator(&server, "Ada").await?, moderator(&server, "Brin").await?);
    let (mut cato, mut dara) = (server.player("Cato").await?, server.player("Dara").await?);
    for (request, code) in [
        (report("Nobody", "rude"), "not_found"),
        (report("cato", "rude"), "not_allowed"),
        (report("Easy Bot", "rude"), "not_allowed"),
        (report("Dara", " \u{202e} "), "bad_chat"),
        (report("Dara", &"x".repeat(201)), "bad_chat"),
        (json!({"type": "report", "reason": "Dara"}), "bad_chat"),
    ] {
        assert_eq!(cato.refusal(request.clone()).await?, code, "{request}");
    }
    assert_eq!(server.spectator().await?.refusal(report("Dara", "x")).await?, "name_required");
    for name in ["Brin", "Dara"] {
        let told = cato.ask(report(name, "rude"), "notice").await?;
        assert_eq!(told["text"], format!("Report received. {name} is not told of it."));
    }
    let page = format!("http://{}/moderate", server.address);
    let news = ["Brin", "Dara"].map(|name| format!("{name} has been reported: {page}"));
    assert_eq!(notices(&mut cato).await?, [""; 0]);
    assert_eq!(notices(&mut ada).await?, news);
    assert_eq!(notices(&mut brin).await?, news[1..]);
    assert_eq!(notices(&mut dara).await?, [""; 0]);
    let mut brin = server.again(&brin).await?;
    assert_eq!(notices(&mut brin).await?, [format!("1 open report: {page}")]);

    let listed = ada.ask(list("reports"), "reports").await?["reports"].take();
    let [on_dara, on_brin] = [0, 1].map(|place| &listed[place]["id"]);
    assert_eq!(brin.ask(list("reports"), "reports").await?["reports"], json!([listed[0]]));
    assert_eq!(brin.refusal(dismiss(on_brin)).await?, "not_found");
    assert_eq!(ada.refusal(dismiss(on_brin)).await?, "not_allowed");
    ada.ask(dismiss(on_dara), "notice").await?;
    assert_eq!(brin.refusal(dismiss(on_dara)).await?, "not_allowed");
    order(&server, &["dismiss", &on_brin.to_string()]).await?;
    assert_eq!(open_reports(&server).await?.len(), 0);
    assert!(order(&server, &["reports", "--dismissed"]).await?.contains("on Dara"));
    assert!(order(&server, &["actions"]).await?.contains("moderator Ada: dismiss Dara (report 2)"));
    for (peer, latest) in [(&mut ada, "Brin"), (&mut brin, "Dara")] {
        assert_eq!(peer.ask(list("actions"), "actions").await?["actions"][0]["subject"], latest);
    }
    assert_eq!(notices(&mut dara).await?, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn the_lists_are_bounded_hold_no_address_and_are_closed_to_all_but_moderators() -> Result<()>
{
    let server = serve_talkers().await?;
    let (mut ada, mut brin) = (moderator(&server, "Ada").await?, moderator(&server, "Brin").await?);
    let (mut cato, _rude) =
        (moderator(&server, "Cato").await?, player_at(&server, 77, "Rude").await?);
    for number in 0..50 {
        server.player(&format!("Crowd {number}")).await?;
        ada.ask(say(&format!("/mute \"Crowd {number}\"")), "notice").await?;
    }
    order(&server, &["player", "rename", "Rude", "Polite"]).await?;
    assert!(
        order(&server, &["player", "ban", "Polite", "--address"]).await?.contains("127.0.0.77")
    );
    let found = ada.ask(with(list("players"), "search", " UD"), "players").await?;
    assert_eq!(found["players"][0]["name"], "Polite");
    assert_eq!(found["players"][0]["ban"], json!({"until": null, "reason": null}));
    let none = ada.ask(with(list("players"), "search", "bot"), "players").await?;
    assert_eq!(none["players"], json!([]));
    for (what, offset, length, more) in
        [("players", 0, 50, true), ("actions", 0, 50, true), ("actions", 50, 5, false)]
    {
        let page = ada.ask(with(list(what), "offset", offset), what).await?;
        assert_eq!((page[what].as_array().unwrap().len(), &page["more"]), (length, &json!(more)));
        assert!(!format!("{page}{found}").contains("127.0.0."), "{page}");
    }

    // The running hall hears of none of these, so each request must find out for itself.
    sql(
        &server,
        "UPDATE players SET moderator = FALSE WHERE name = 'Ada';
         UPDATE players SET banned_until = 9223372036854775807 WHERE name = 'Brin';
         DELETE FROM tokens WHERE player_id IN (SELECT id FROM players WHERE name = 'Cato')",
    )
    .await?;
    let stranger = &mut server.spectator().await?;
    for (peer, code) in [
        (&mut ada, "not_allowed"),
        (&mut brin, "banned"),
        (&mut cato, "bad_token"),
        (stranger, "name_required"),
    ] {
        let lists = ["reports", "players", "actions"].map(list);
        for request in lists.into_iter().chain([dismiss(&json!(1)), say("/ban \"Crowd 1\"")]) {
            assert_eq!(peer.refusal(request.clone()).await?, code, "{request}");
        }
    }
    let page = server.web().get("/moderate").await?;
    assert!(page.headers["content-security-policy"].to_str()?.contains("frame-ancestors 'none'"));
    Ok(())
}

#[tokio::test]
async fn a_flood_meets_limits_that_outlast_names_and_restarts_and_buries_nobody() -> Result<()> {
    let mut server = serve_talkers().await?;
    let mut ada = moderator(&server, "Ada").await?;
    let mut neighbour = player_at(&server, 2, "Neighbour").await?;
    let mut afar = player_at(&server, 3, "Afar").await?;
    sql(&server, "UPDATE players SET created_at = 0 WHERE name = 'Neighbour'").await?;
    for number in 0..4 {
        let name = format!("Noise {number}");
        let mut noise = player_at(&server, 2, &name).await?;
        for _ in 0..10 {
            noise.ask(report("Afar", "noise"), "notice").await?;
        }
        let mut noise = server.again(&noise).await?;
        assert_eq!(noise.refusal(report("Afar", "noise")).await?, "limit_reached");
        delete_account(&mut noise, &name).await?;
    }
    neighbour.ask(report("Afar", "from next door"), "notice").await?;
    assert_eq!(neighbour.refusal(report("Afar", "again")).await?, "limit_reached");
    afar.ask(report("Neighbour", "from afar"), "notice").await?;
    notices(&mut afar).await?;
    assert_eq!(notices(&mut ada).await?.len(), 5 + 1);
    let page = ada.ask(list("reports"), "reports").await?;
    assert_eq!((&page["total"], page["reports"].as_array().unwrap().len()), (&json!(42), 10));
    let reasons = [1, 2].map(|place| &page["reports"][place]["reason"]);
    assert_eq!(reasons, ["from afar", "from next door"]);

    server.terminate().await?;
    server.start().await?;
    let mut noise = player_at(&server, 2, "Noise 5").await?;
    assert_eq!(noise.refusal(report("Afar", "noise")).await?, "limit_reached");
    let crowd = "INSERT INTO reports (at, player_id, is_open)
        SELECT one.at, one.player_id, TRUE FROM reports AS one, reports AS other LIMIT 960";
    let mut fresh = player_at(&server, 4, "Fresh").await?;
    sql(&server, crowd).await?;
    fresh.ask(report("Afar", "the first"), "notice").await?;
    assert_eq!(fresh.refusal(report("Afar", "the second")).await?, "limit_reached");
    Ok(())
}

#[tokio::test]
async fn a_report_follows_a_rename_loses_a_deleted_player_and_goes_after_30_days() -> Result<()> {
    let mut server = serve_talkers().await?;
    let (mut ada, mut rude) = (server.player("Ada").await?, server.player("Rude").await?);
    let mut quill = server.player(QUILL).await?;
    speak(&mut quill, "my own words").await?;
    speak(&mut rude, "QUILLON's a quillonist").await?;
    quill.ask(report("Rude", "my own words"), "notice").await?;
    ada.ask(report("Rude", "rude to quillon"), "notice").await?;
    ada.ask(report(QUILL, "rude too"), "notice").await?;
    order(&server, &["player", "rename", "Rude", "Polite"]).await?;
    delete_account(&mut quill, QUILL).await?;

    let reports = open_reports(&server).await?;
    let told =
        |it: &Value| json!([it["player"]["name"], it["reporter"], it["reason"], lines_of(it)]);
    let lines = ["hall Polite Deleted player's a quillonist"];
    assert_eq!(
        Vec::from_iter(reports.iter().map(told)),
        [
            json!(["Polite", null, null, lines]),
            json!(["Polite", "Ada", "rude to Deleted player", lines])
        ]
    );
    assert_eq!(count(&server, "SELECT count(*) FROM report_lines").await?, 2);

    server.terminate().await?;
    let age = "UPDATE reports SET at = at - 86400000000 * CASE WHEN id = 1 THEN 30 ELSE 29 END";
    sql(&server, age).await?;
    assert_eq!(open_reports(&server).await?.len(), 1);
    server.start().await?;
    await_count(&server, "SELECT count(*) FROM reports", 1).await?;
    assert_eq!(count(&server, "SELECT count(*) FROM report_lines").await?, 1);
    Ok(())
}
