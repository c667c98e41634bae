//! A hall with an entry code.

use super::pty::{Client, word_after};
use super::*;

const CODE: &str = "Open Sesame";

async fn private_hall() -> Result<(Server, Peer)> {
    let server = serve(&["--entry-code", CODE, "--hall-name", "Secret Garden"]).await?;
    let ada = Peer::greet(server.address, json!({"name": "Ada", "entry": " open  sesame"})).await?;
    Ok((server, ada))
}

async fn status(server: &Server, path: &str, bearer: &str) -> Result<u16> {
    let header = [("authorization", &*format!("bearer {bearer}"))];
    Ok(server.web().request("GET", path, &header).await?.status)
}

#[tokio::test]
async fn a_hello_needs_the_code_a_token_or_a_password() -> Result<()> {
    let (server, mut ada) = private_hall().await?;
    ada.ask(json!({"type": "set_password", "password": "correct horse"}), "password_set").await?;
    for (hello, answer) in [
        (json!({}), "entry_required"),
        (json!({"name": "Ada"}), "entry_required"),
        (json!({"name": "Brin", "entry": "sesame"}), "entry_required"),
        (json!({"name": "Brin", "password": "correct horse"}), "bad_password"),
        (json!({"entry": CODE}), "welcome"),
        (json!({"name": "Ada", "password": "correct horse"}), "welcome"),
        (token_of(&ada), "welcome"),
    ] {
        assert_eq!(answer_to(&server, hello.clone()).await?, answer, "{hello}");
    }
    let token = ada.welcome["token"].as_str().unwrap();
    let mut watcher = Peer::greet(server.address, json!({ "entry": token })).await?;
    order(&server, &["player", "ban", "Ada"]).await?;
    assert_eq!(watcher.expect("error").await?["code"], "banned");
    assert_eq!(status(&server, "/api/v1/replays", token).await?, 403);

    let stranger = json!({"name": "Nobody", "password": "correct horse"});
    for answer in ["bad_password"; 10].into_iter().chain(["rate_limited"]) {
        assert_eq!(answer_to(&server, stranger.clone()).await?, answer);
    }
    let mut guesses = Vec::new();
    for guess in 0..100 {
        guesses.push(status(&server, "/metrics", &format!("guess {guess}")).await?);
    }
    assert!(guesses[..50] == [401; 50] && guesses.contains(&429), "{guesses:?}");
    Ok(())
}

#[tokio::test]
async fn every_route_is_closed_and_none_may_sit_in_a_shared_cache() -> Result<()> {
    let (server, mut ada) = private_hall().await?;
    let id = id_of(&ada.ask(table("maze/solo"), "snapshot").await?);
    ada.ask(json!({"type": "resign"}), "ended").await?;
    let code = ada.ask(table("arena/classic"), "table").await?["code"].take();
    let (mut web, member) = (server.web(), [("authorization", &*format!("Bearer {CODE}"))]);
    let described = web.request("GET", "/openapi.json", &member).await?.json();
    let pages = "/ /replays /replays/{id} /players/Ada /leaderboards /stats /insights /play /join/{code} /watch/{id} /take/{id}?tick=1 \
        /daily /play/daily /tournaments /tournaments/{id} /enter/{id} /nothing";
    let routes = described["paths"].as_object().unwrap().keys().map(String::as_str);
    for route in routes.filter(|route| *route != "/healthz").chain(pages.split(' ')) {
        let path = route.replace("{id}", &id).replace("{code}", code.as_str().unwrap());
        let path = path
            .replace("{game}/{mode}", "maze/solo")
            .replace("{game}", "maze")
            .replace("{name}", "Ada")
            .replace("{other}", "Ada");
        let refused = web.request("GET", &path, &[("accept", "text/html")]).await?;
        assert_eq!(refused.status, 401, "{path}");
        assert!(!refused.text().contains("Ada") && !refused.text().contains("Garden"), "{path}");
        let given = web.request("GET", &path, &member).await?;
        assert_ne!(given.status, 401, "{path}");
        assert_eq!(
            [&refused, &given].map(|it| &it.headers["cache-control"]),
            ["private, no-store"; 2]
        );
    }
    assert_eq!(
        status(&server, "/api/v1/replays", ada.welcome["token"].as_str().unwrap()).await?,
        200
    );
    assert_eq!(web.json("/healthz").await?["private"], true);
    Ok(())
}

#[tokio::test]
async fn an_invitation_lets_one_friend_in_and_opens_nothing_else() -> Result<()> {
    let (server, mut ada) = private_hall().await?;
    let first = ada.ask(with(table("maze/race"), "seats", 3), "table").await?;
    let link = first["url"].as_str().unwrap();
    let pass = link.rsplit('/').next().unwrap();
    for _ in 0..2 {
        let preview = server.web().text(&format!("/join/{pass}")).await?;
        assert!(preview.contains("Ada invites you") && !preview.to_lowercase().contains("sesame"));
    }
    assert_eq!(status(&server, "/api/v1/replays", pass).await?, 401);
    for (hello, answer) in [
        (json!({"name": "Brin", "entry": first["code"]}), "entry_required"),
        (json!({ "entry": pass }), "entry_required"),
        (json!({"name": "Ada", "entry": pass}), "name_taken"),
    ] {
        assert_eq!(answer_to(&server, hello).await?, answer);
    }
    let mut brin = Client::start(server.folder(), &[link], &[])?;
    brin.sees("Ada invites you").await?;
    let second = word_after(&brin.press_for("Brin\r", "● Brin").await?, "/join/");
    assert_eq!(answer_to(&server, json!({"name": "Cato", "entry": pass})).await?, "entry_required");
    assert_eq!(server.web().get(&format!("/join/{pass}")).await?.status, 401);
    assert_eq!(answer_to(&server, json!({"name": "Cato", "entry": second})).await?, "welcome");
    Ok(())
}

#[tokio::test]
async fn the_screens_ask_for_the_code_and_then_read_the_archive() -> Result<()> {
    let server = serve(&["--entry-code", CODE, "--hello-seconds", "1"]).await?;
    let address = server.address.to_string();
    let mut ada = Client::start(server.folder(), &["--server", &address], &[])?;
    ada.sees("What is your name?").await?;
    await_closed_hello(&server).await?;
    ada.press_for("Ada\r", "Entry code").await?;
    ada.press_for("wrong\r", "That is not its entry code").await?;
    ada.press_for(&format!("{CODE}\r"), "Join by code").await?;
    ada.press_for("p", "No match finished yet").await?;
    let archive = Client::start(server.folder(), &["--server", &address, "replay"], &[])?;
    archive.sees("No replay").await.map(drop)
}

/// Someone may take longer over a name than the server waits for a good `hello`.
async fn await_closed_hello(server: &Server) -> Result<()> {
    let member = [("authorization", &*format!("Bearer {CODE}"))];
    eventually("the idle socket to be closed", async || {
        let metrics = server.web().request("GET", "/metrics", &member).await.ok()?.text();
        metrics.contains("hello_required").then_some(())
    })
    .await
}

#[tokio::test]
async fn it_stays_private_until_the_host_says_otherwise() -> Result<()> {
    let (mut server, _ada) = private_hall().await?;
    server.terminate().await?;
    server.command.truncate(1);
    let refusal = server.start().await.unwrap_err().to_string();
    assert!(refusal.contains("private") && refusal.contains("--public"), "{refusal}");
    server.command.extend(["--public", "--entry-code", CODE].map(String::from));
    assert!(server.start().await.unwrap_err().to_string().contains("not both"));
    for flags in [2, 1] {
        server.command.truncate(flags);
        server.start().await?;
        assert_eq!(answer_to(&server, json!({})).await?, "welcome");
        server.terminate().await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_backup_from_before_it_was_private_does_not_open_it() -> Result<()> {
    let mut server = serve_file().await?;
    let today = server.file("copy.db").display().to_string();
    order(&server, &["backup", &today]).await?;
    server.terminate().await?;
    server.command.extend(["--entry-code", CODE].map(String::from));
    server.start().await?;
    server.kill();
    server.command.truncate(1);
    for copy in [today, releases::releases().join("0.2.0/hall.db").display().to_string()] {
        order(&server, &["restore", &copy]).await?;
        assert!(server.start().await.unwrap_err().to_string().contains("--public"), "{copy}");
    }
    Ok(())
}
