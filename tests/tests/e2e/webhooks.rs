//! The webhook, against stand-ins that answer as each service's documentation says.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use tokio::sync::mpsc;

use super::formats::play;
use super::schedules::create;
use super::tournaments::{about, cup};
use super::*;

const DISCORD: &str = "/api/webhooks/17/sesame";
const SLACK: &str = "/services/T1/B2/sesame";
const MATTERMOST: &str = "/hooks/sesame";
const NTFY: &str = "/sesame";
/// Each part would ping, format or link in one service or another.
const HOSTILE: &str = "`@all <!here> *x* [a](http://b.c) &\\";

struct Post {
    at: Instant,
    headers: HeaderMap,
    body: String,
    /// What the service would show.
    text: String,
}

struct StandIn {
    path: &'static str,
    url: String,
    posts: mpsc::UnboundedReceiver<Post>,
    /// Answers that come before its usual ones. `None` is never given.
    faults: Arc<Mutex<VecDeque<Option<Response>>>>,
}

/// The text of a well-formed request and the answer to it, or else the refusal.
fn read(uri: &str, headers: &HeaderMap, body: &str) -> (Option<String>, Response) {
    let json = serde_json::from_str::<Value>(body).ok();
    let json = json.filter(|_| headers["content-type"] == "application/json").unwrap_or_default();
    let field = |name: &str, most| json[name].as_str().filter(|it| it.chars().count() <= most);
    let (text, answer) = match uri.split('?').next().unwrap() {
        DISCORD if uri.ends_with("?wait=true") && headers.contains_key("user-agent") => {
            (field("content", 2000), r#"{"id":"1"}"#)
        }
        SLACK | MATTERMOST => (field("text", 16_383), "ok"),
        NTFY => (Some(body).filter(|it| it.len() <= 4096), r#"{"id":"a","event":"message"}"#),
        _ => (None, ""),
    };
    let status = if text.is_some() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
    (text.map(str::to_owned), (status, answer).into_response())
}

impl StandIn {
    async fn start(path: &'static str) -> Result<Self> {
        let (sender, posts) = mpsc::unbounded_channel();
        let faults = Arc::new(Mutex::new(VecDeque::new()));
        let scripted = faults.clone();
        let answer = async move |request: Request| {
            let (head, body) = request.into_parts();
            let body = axum::body::to_bytes(body, 1 << 20).await.unwrap();
            let body = String::from_utf8(body.into()).unwrap();
            let (text, usual) = read(&head.uri.to_string(), &head.headers, &body);
            let (text, headers) = (text.unwrap_or("REFUSED".into()), head.headers);
            let fault = scripted.lock().unwrap().pop_front();
            let _ = sender.send(Post { at: Instant::now(), headers, body, text });
            match fault.unwrap_or(Some(usual)) {
                Some(answer) => answer,
                None => std::future::pending().await,
            }
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}{path}", listener.local_addr()?);
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        Ok(Self { path, url, posts, faults })
    }

    fn fail_with(&self, answer: impl IntoResponse) {
        self.faults.lock().unwrap().push_back(Some(answer.into_response()));
    }

    async fn next(&mut self) -> Result<Post> {
        Ok(tokio::time::timeout(Duration::from_secs(30), self.posts.recv()).await?.unwrap())
    }

    async fn hall(&self, flags: &[&str]) -> Result<Server> {
        let mut all = vec!["--webhook", &self.url, "--public-url", "https://club.example/hall"];
        // The others are told from their paths.
        if self.path == NTFY {
            all.extend(["--webhook-format", "ntfy"]);
        }
        serve(&[&all, flags].concat()).await
    }
}

async fn soon(server: &Server, name: &str) -> Result<String> {
    Ok(create(server, &["--name", name, "--starts-in-minutes", "5"]).await?.unwrap())
}

#[tokio::test]
async fn each_service_gets_a_players_words_as_words() -> Result<()> {
    let quoted = "ʼ＠all <!here> *x* [a](http꞉//b․c) &⧵";
    let said = async |path, quoted: String, [open, close]: [&str; 2]| {
        let mut service = StandIn::start(path).await?;
        let server = service.hall(&[]).await?;
        let hostile = with(with(cup("maze/race"), "name", HOSTILE), "starts_in_minutes", 5);
        let made = server.player("Ada").await?.ask(hostile, "tournament").await?;
        let post = service.next().await?;
        let link = format!("{open}{}{close}", made["url"].as_str().unwrap());
        let words = format!("The tournament {quoted} starts in 5 minutes: Maze race, arena.");
        assert_eq!(post.text, format!("{words}\n{link}"));
        assert!(link.contains("https://club.example/hall/tournaments/"));
        anyhow::Ok(post)
    };
    let escaped = quoted.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (discord, _, _, ntfy) = tokio::try_join!(
        said(DISCORD, format!("`{quoted}`"), ["<", ">"]),
        said(SLACK, format!("`{escaped}`"), ["<", ">"]),
        said(MATTERMOST, format!("`{}`", quoted.replace("<!here>", "‹!here›")), ["", ""]),
        said(NTFY, quoted.into(), ["", ""]),
    )?;
    assert_eq!(discord.body.parse::<Value>()?["allowed_mentions"], json!({"parse": []}));
    assert!(ntfy.text.ends_with(ntfy.headers["click"].to_str()?));
    Ok(())
}

#[tokio::test]
async fn a_wait_a_start_and_a_winner_are_each_said_once_through_a_kill() -> Result<()> {
    let mut service = StandIn::start(NTFY).await?;
    let mut server = service.hall(&["--call-seconds", "0.5", "--entry-code", "swordfish"]).await?;
    let greet = async |name: &str, program: bool| {
        let hello = json!({"name": name, "entry": "swordfish", "program": program});
        Peer::greet(server.address, hello).await
    };
    let (mut robo, mut ada, mut brin) =
        (greet("Robo", true).await?, greet("Ada", false).await?, greet("Brin", false).await?);
    robo.ask(queue("arena/classic"), "queued").await?;
    ada.ask(queue("arena/feint"), "queued").await?;
    let link = "https://club.example/hall/play#/mode/arena/feint";
    let waiting = format!("Ada is waiting for an opponent: Feint duel.\n{link}");
    assert_eq!(service.next().await?.text, waiting);
    await_count(&server, "SELECT count(*) FROM calls", 1).await?;

    server.kill();
    server.start().await?;
    (ada, brin) = (server.again(&ada).await?, server.again(&brin).await?);
    brin.ask(queue("maze/race"), "queued").await?;
    let flags = ["--name", "Cup", "--format", "knockout", "--roster", "Ada,Brin"];
    let id = create(&server, &[&flags[..], &["--starts-in-minutes", "0.1"]].concat()).await?;
    let link = format!("https://club.example/hall/tournaments/{}", id.unwrap());
    let start = service.next().await?.text;
    assert!(start.starts_with("The tournament Cup ") && start.ends_with(&link), "{start}");
    tokio::try_join!(play(&mut ada, &[]), play(&mut brin, &["Ada"]))?;
    let won = format!("Brin won the tournament Cup, among 2 players.\n{link}");
    assert_eq!(service.next().await?.text, won);
    await_count(&server, "SELECT count(*) FROM calls", 3).await?;

    server.kill();
    server.start().await?;
    soon(&server, "Last").await?;
    assert!(service.next().await?.text.starts_with("The tournament Last "));
    Ok(())
}

#[tokio::test]
async fn players_tournaments_are_called_once_an_hour_and_a_cancelled_one_never() -> Result<()> {
    let mut service = StandIn::start(MATTERMOST).await?;
    let mut server = service.hall(&[]).await?;
    let mut ada = server.player("Ada").await?;
    ada.ask(with(with(cup("maze/race"), "name", "First"), "starts_in_minutes", 1), "tournament")
        .await?;
    assert!(service.next().await?.text.contains("`First`"));
    let second = ada.ask(with(cup("maze/race"), "starts_in_minutes", 2), "tournament").await?;
    ada.ask(about("enter", second["id"].as_str().unwrap()), "tournament").await?;
    await_count(&server, "SELECT count(*) FROM calls", 1).await?;
    server.terminate().await?;
    order(&server, &["cancel", &soon(&server, "Off").await?]).await?;
    soon(&server, "Official").await?;
    server.start().await?;
    assert!(service.next().await?.text.contains("`Official`"));
    Ok(())
}

#[tokio::test]
async fn yesterdays_maze_is_told_once_its_last_run_has_counted() -> Result<()> {
    let mut service = StandIn::start(SLACK).await?;
    let server = service.hall(&[]).await?;
    let _ada = server.player("Ada").await?;
    let closed = jiff::Timestamp::now() - jiff::SignedDuration::from_mins(24 * 60 + 30);
    let day = closed.strftime("%F");
    let run = format!(
        "INSERT INTO daily_runs SELECT id, '{day}', '', 1, 412, 9 FROM players WHERE name = 'Ada'"
    );
    sql(&server, &run).await?;
    let told = "`Ada` won yesterday's maze with a score of 412, among 1 player. Today's is open.";
    assert_eq!(service.next().await?.text, format!("{told}\n<https://club.example/hall/daily>"));
    Ok(())
}

#[tokio::test]
async fn it_waits_as_it_is_told_tries_again_after_an_error_and_stops_at_a_404() -> Result<()> {
    let mut service = StandIn::start(DISCORD).await?;
    let limited = r#"{"message":"You are being rate limited.","retry_after":4.5,"global":false}"#;
    service.fail_with(StatusCode::BAD_GATEWAY);
    service.fail_with((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "5")], limited));
    let server = service.hall(&["--log", "debug"]).await?;
    soon(&server, "One").await?;
    let tries = [service.next().await?, service.next().await?, service.next().await?];
    assert!(tries.iter().all(|it| it.text.contains("`One`")));
    assert!(tries[2].at - tries[1].at >= Duration::from_secs(5));

    service.fail_with((StatusCode::NOT_FOUND, r#"{"message":"Unknown Webhook","code":10015}"#));
    soon(&server, "Two").await?;
    assert!(service.next().await?.text.contains("`Two`"));
    eventually("the log", async || server.log().contains("webhook is gone").then_some(())).await?;
    assert!(!server.log().contains("sesame"), "{}", server.log());
    server.web().json("/healthz").await.map(drop)
}

#[tokio::test]
async fn a_service_that_never_answers_holds_up_neither_play_nor_a_stop() -> Result<()> {
    let mut service = StandIn::start(SLACK).await?;
    service.faults.lock().unwrap().push_back(None);
    let mut server = service.hall(&[]).await?;
    soon(&server, "Cup").await?;
    service.next().await?;
    let (mut ada, _brin, _) = ada_and_brin(&server, "test/faulty").await?;
    ada.ask(super::tournaments::win(), "ended").await?;
    assert!(server.terminate().await?.success());
    assert!(!server.log().contains("given up"), "{}", server.log());
    Ok(())
}

#[tokio::test]
async fn a_host_can_try_it_and_no_error_shows_the_url() -> Result<()> {
    let mut service = StandIn::start(DISCORD).await?;
    let server = Server::new([SERVER])?;
    order(&server, &["webhook", "--webhook", &service.url]).await?;
    assert!(service.next().await?.text.starts_with("The hall will call you here."));

    service.fail_with((StatusCode::FOUND, [("location", NTFY)]));
    let unused = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let (dead, unknown) = (format!("http://{unused}{DISCORD}"), format!("http://{unused}{NTFY}"));
    for (words, cause) in [
        (&["webhook", "--webhook", &service.url][..], "HTTP 302"),
        (&["webhook", "--webhook", &dead], "refused"),
        (&["webhook", &dead], "a webhook's URL"),
        (&["--webhook-format", &dead], "a webhook's URL"),
        (&["--webhook", &unknown, "--listen", "0"], "--webhook-format"),
        (&["webhook"], "set --webhook"),
    ] {
        let error = try_order(&server, words).await?.unwrap_err();
        assert!(error.contains(cause) && !error.contains("sesame"), "{error}");
    }
    Ok(())
}
