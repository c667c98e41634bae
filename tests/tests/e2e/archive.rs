//! Searching the replays.

use tiltyard_protocol::http::{ReplayPage, ReplaySummary};
use tiltyard_tests::{Web, made_up_replays};

use super::*;

const HOUR: i64 = 3_600_000_000;

pub(super) async fn seeded(count: u32) -> Result<(Server, Vec<ReplaySummary>)> {
    seeded_in(Server::new([SERVER])?, count).await
}

pub(super) async fn seeded_in(
    mut server: Server,
    count: u32,
) -> Result<(Server, Vec<ReplaySummary>)> {
    let replays: Vec<_> = made_up_replays(count, 5, HOUR).collect();
    tiltyard_tests::seed(&server.database(), replays.iter().cloned()).await?;
    server.start().await?;
    Ok((server, replays))
}

/// Checks the total too.
pub(super) async fn all_pages(
    web: &mut Web,
    query: &str,
    mut between: impl AsyncFnMut(),
) -> Result<Vec<String>> {
    let (mut ids, mut cursor) = (Vec::new(), Some(String::new()));
    let mut first_total = None;
    while let Some(next) = cursor {
        let page: ReplayPage = serde_json::from_value(
            web.json(&format!("/api/v1/replays?{query}&cursor={next}")).await?,
        )?;
        assert!(next.is_empty() || !page.replays.is_empty(), "a cursor led to an empty page");
        ids.extend(page.replays.iter().map(|replay| replay.id.to_string()));
        assert!(page.total >= *first_total.get_or_insert(page.total), "{query}");
        cursor = page.next_cursor;
        between().await;
    }
    assert_eq!(first_total, Some(ids.len() as u32), "{query}");
    Ok(ids)
}

#[tokio::test]
async fn paging_gives_each_row_once_while_new_replays_arrive() -> Result<()> {
    let (server, replays) = seeded(30).await?;
    let mut ada = server.player("Ada").await?;
    let play = async || {
        ada.ask(table("test/faulty"), "snapshot").await.unwrap();
        ada.ask(json!({"type": "resign"}), "ended").await.unwrap();
    };
    let expected: Vec<_> = replays.iter().rev().map(|replay| replay.id.to_string()).collect();
    assert_eq!(all_pages(&mut server.web(), "limit=6", play).await?, expected);
    Ok(())
}

#[tokio::test]
async fn dates_are_read_as_people_type_them() -> Result<()> {
    let (server, _) = seeded(72).await?;
    for (query, count) in [
        ("since=2026-01-02&until=2026-01-03", 24),
        ("until=2026-01-01T05:00:00+02:00", 3),
        ("until=Yesterday", 72),
        ("since=today", 0),
        ("until=2026-01-01%2005:00-02:00", 7),
        ("since=2026-01-03+22:00:00Z", 2),
        ("since=2026-01-03T22:00:00.0000001Z", 1),
        ("since=2026-01-03+22:00:00Z&until=&rated=&player=", 2),
    ] {
        assert_eq!(all_pages(&mut server.web(), query, async || ()).await?.len(), count, "{query}");
    }
    Ok(())
}

#[tokio::test]
async fn a_bad_request_is_a_json_error_that_names_its_cause() -> Result<()> {
    let server = serve(&[]).await?;
    for (method, path, status, named) in [
        ("GET", "/api/v1/replays?palyer=Ada", 400, "`palyer`"),
        ("GET", "/api/v1/replays.ndjson?since=1767225600", 400, "`since`"),
        ("GET", "/api/v1/replays?cursor=page2", 400, "`cursor`"),
        ("GET", "/api/v1/replays?limit=0", 400, "`limit`"),
        ("GET", "/api/v1/replays?rated=maybe", 400, "`rated`"),
        ("GET", "/api/v1/replays?game=maze&game=siege", 400, "twice"),
        ("GET", "/api/v1/replays?player=Ren%E9", 400, "`player` is not UTF-8"),
        ("GET", "/api/v1/stats?g%E9me=maze", 400, "not UTF-8"),
        ("GET", "/api/v1/stats?winner=Ada", 400, "`winner`"),
        ("GET", "/api/v1/insights", 400, "`by` is missing"),
        ("GET", "/api/v1/insights?by=colour", 400, "previous_move"),
        ("GET", "/api/v1/insights?by=as,as", 400, "`by`"),
        ("GET", "/api/v1/insights?by=as,against,map", 400, "`by`"),
        ("GET", "/api/v1/replays?health_below=low", 400, "`health_below`"),
        ("GET", "/api/v1/replays/latest", 404, "latest"),
        ("GET", "/api/v1/players/%FF", 404, "UTF-8"),
        ("GET", "/api/v1/players/Nobody", 404, "Nobody"),
        ("GET", "/api/v1/leaderboards/chess/blitz", 404, "chess/blitz"),
        ("GET", "/api/v2", 404, "/api/v2"),
        ("GET", "/ws", 400, "WebSocket"),
        ("POST", "/api/v1/replays", 405, "POST"),
    ] {
        let reply = server.web().request(method, path, &[]).await?;
        assert_eq!(reply.status, status, "{path}");
        assert!(
            reply.json()["error"]["message"].as_str().unwrap().contains(named),
            "{path}: {}",
            reply.text()
        );
    }
    Ok(())
}

#[tokio::test]
async fn the_description_names_exactly_the_parameters_that_are_read() -> Result<()> {
    let server = serve(&[]).await?;
    let mut web = server.web();
    let description = web.json("/openapi.json").await?;
    assert!(description["components"]["schemas"]["ClientMessage"].is_object());
    for path in [
        "/api/v1/replays",
        "/api/v1/replays.ndjson",
        "/api/v1/replays.csv",
        "/api/v1/events.ndjson",
        "/api/v1/insights",
        "/api/v1/stats",
        "/api/v1/matches",
    ] {
        let parameters = description["paths"][path]["get"]["parameters"].as_array().unwrap();
        let mut described: Vec<_> =
            parameters.iter().map(|parameter| parameter["name"].as_str().unwrap()).collect();
        described.sort_unstable();
        let refusal = web.get(&format!("{path}?x=1")).await?.text();
        assert!(refusal.contains(&format!("takes {}.", described.join(", "))), "{refusal}");
    }
    Ok(())
}

#[tokio::test]
async fn best_scores_agree_with_the_replays() -> Result<()> {
    let (server, replays) = seeded(300).await?;
    let mut web = server.web();
    let runs =
        replays.iter().filter(|replay| replay.mode == "solo" && replay.players[0].bot.is_none());
    let best = runs.max_by_key(|replay| replay.outcome.seats[0].score).unwrap();
    let first =
        web.json("/api/v1/leaderboards/maze/solo?limit=1").await?["boards"][0]["entries"].take();
    assert_eq!(
        first,
        json!([{"rank": 1, "name": best.players[0].name, "value": best.outcome.seats[0].score, "replay": best.id}])
    );
    Ok(())
}

#[tokio::test]
async fn filters_that_can_match_nothing_get_a_hint() -> Result<()> {
    let server = serve(&[]).await?;
    let mut web = server.web();
    server.player("Ada").await?;
    for (query, advice) in [
        ("game=tactical", "Try game=arena&mode=tactical."),
        ("game=maze/solo", "Try game=maze&mode=solo."),
        ("game=maze&mode=campaign", "Try game=siege&mode=campaign."),
        ("mode=Siege", "Try game=siege."),
        ("game=chess", "arena/classic, arena/tactical"),
        ("game=maze%E2%80%8B", r#""maze\u{200b}""#),
        ("character=wizzard", "fighter, wizard, king, queen, hero."),
        ("game=siege&character=wizard", ": king, queen."),
        ("origin=tabel", "table, queue"),
        ("as=mage", r#"For `as`, "mage" is none of these: fighter, wizard"#),
        ("result=won", "win, loss, draw."),
        ("mode=classic&opening=strike", "Only these have `opening`: arena/feint."),
        ("game=maze&rated=true", "Only these are rated: arena/tactical, arena/feint."),
        ("since=2026-03-01&until=2026-03-01", "`since` must be before `until`"),
        ("player=Ada&opponent=ADA", "the same name"),
        ("player=ADA&opponent=NoBody", r#"No player is named "NoBody"."#),
        ("winner=Zo%C3%AB%0D%0Ax", "No player is named"),
    ] {
        let page = web.json(&format!("/api/v1/replays?{query}")).await?;
        assert_eq!(page["replays"], json!([]));
        assert!(page["hint"].as_str().unwrap().contains(advice), "{query}: {page}");
        let export = web.get(&format!("/api/v1/replays.ndjson?{query}")).await?;
        assert_eq!((export.status, export.body.len()), (200, 0));
        assert!(export.headers["tiltyard-hint"].to_str()?.contains(advice), "{query}");
    }
    let stats = web.json("/api/v1/stats?game=tactical").await?;
    assert_eq!(stats["hint"], web.json("/api/v1/replays?game=tactical").await?["hint"]);
    assert_eq!(web.json("/api/v1/stats?game=maze").await?, json!({"modes": []}));
    for sound in ["player=ada&opponent=hard+bot&rated=true", "mode=race&character=HERO"] {
        let page = web.json(&format!("/api/v1/replays?{sound}")).await?;
        assert_eq!(page, json!({"replays": [], "next_cursor": null, "total": 0}));
    }
    let description = web.json("/openapi.json").await?;
    for body in ["ReplayPage", "Stats"] {
        assert!(description["components"]["schemas"][body]["properties"]["hint"].is_object());
    }
    let export = &description["paths"]["/api/v1/replays.ndjson"]["get"]["responses"]["200"];
    assert!(export["headers"]["Tiltyard-Hint"].is_object());
    Ok(())
}

#[tokio::test]
async fn a_count_stops_at_a_thousand_and_a_huge_answer_is_refused() -> Result<()> {
    let (server, replays) = seeded(1001).await?;
    let mut web = server.web();
    let all = web.json("/api/v1/replays").await?;
    let most = web.json(&format!("/api/v1/replays?since={}", replays[1].ended_at)).await?;
    assert_eq!([&all["total"], &all["total_capped"]], [&json!(1000), &json!(true)]);
    assert_eq!([&most["total"], &most["total_capped"]], [&json!(1000), &Value::Null]);
    assert!(web.text("/replays?played=").await?.contains("Over 1000 replays"));

    let blank = ["''"; 14].join(", ");
    let sixty_years = format!(
        "INSERT INTO totals
         WITH RECURSIVE days (day) AS (SELECT 1 UNION ALL SELECT day + 1 FROM days WHERE day < 20100)
         SELECT 6, day, 'maze', 'solo', 'false', 'false', 'true', {blank}, 1, 0, 0, 1 FROM days"
    );
    sql(&server, &sixty_years).await?;
    let refusal = web.get("/api/v1/insights?by=day").await?;
    assert!(refusal.status == 400 && refusal.text().contains("over 20000 rows. Narrow it"));
    Ok(())
}
