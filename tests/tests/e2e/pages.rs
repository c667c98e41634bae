//! The pages for people, as a program with no script sees them.

use std::collections::BTreeSet;

use super::archive::seeded;
use super::pty::Client;
use super::*;

/// Where a page's links lead.
fn links(path: &str, page: &str) -> Vec<String> {
    let path = path.split('?').next().unwrap();
    let resolve = |rest: &str| {
        let link = rest.split('"').next().unwrap().replace("&amp;", "&").replace("&#38;", "&");
        let link = link.split('#').next().unwrap();
        if link.starts_with('?') {
            return format!("{path}{link}");
        }
        assert!(!link.starts_with('/') && !link.contains("://"), "{link} is lost under a prefix");
        let mut parts: Vec<_> = path.split('/').collect();
        parts.truncate(parts.len() - 1 - link.matches("../").count());
        assert!(!parts.is_empty(), "{link} on {path} leaves the hall");
        format!("{}/{}", parts.join("/"), link.trim_start_matches(['.', '/']))
    };
    page.split(" href=\"").skip(1).map(resolve).collect()
}

#[tokio::test]
async fn every_link_on_every_page_leads_somewhere() -> Result<()> {
    let server = serve(&[]).await?;
    short_duel(&server, ["Zoë O'Hara", "孫悟空"]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    for _ in 0..2 {
        hall::quick_match(&mut ada, &mut brin).await?;
        hall::both_act(&mut ada, &mut brin).await?;
        brin.ask(json!({"type": "resign"}), "ended").await?;
        ada.expect("ended").await?;
    }
    // Neither a champion nor its duel may link to a board, which that mode lacks.
    let hero = json!({"name": "O'Wren", "class": "wizard", "colours": "gold"});
    for create in
        [with(table("quest/solo"), "options", hero), with(table("arena/champions"), "bot", "easy")]
    {
        brin.ask(create, "snapshot").await?;
        brin.ask(json!({"type": "resign"}), "ended").await?;
    }
    ada.ask(table("maze/solo"), "snapshot").await?;
    let (mut web, mut seen, mut to_see) = (server.web(), BTreeSet::new(), vec!["/".to_owned()]);
    while let Some(path) = to_see.pop() {
        if seen.insert(path.clone()) {
            let reply = web.get(&path).await?;
            assert_eq!(reply.status, 200, "{path}");
            let page = reply.text();
            if page.starts_with("<!doctype") {
                assert!(page.contains("og:title") && page.contains("<title>"), "{path}");
                to_see.extend(links(&path, &page));
            }
        }
    }
    for part in
        ["/watch/", "/players/Zo%C3%AB%20O%27Hara", "/leaderboards/maze/race", "?tick=", ".csv?"]
    {
        assert!(seen.iter().any(|path| path.contains(part)), "nothing links to {part}");
    }
    let profile = web.text("/players/ADA?versus=%3Cb%3E&utm_source=x").await?;
    assert!(profile.contains("Rating over the last 2 rated matches"));
    assert!(profile.contains("No player is named &#60;b&#62;"));
    let profile = web.text("/players/Brin").await?;
    for part in
        ["O&#39;Wren", "A wizard in gold", "<path fill=\"#e6b422\"", "Turned back", "#/ghost/Brin"]
    {
        assert!(profile.contains(part), "{part}");
    }
    Ok(())
}

#[tokio::test]
async fn a_replay_s_page_keeps_text_as_text_and_says_whether_it_verifies() -> Result<()> {
    let server = serve(&[]).await?;
    let create = with(table("arena/classic"), "options", json!({"first_seat": 0}));
    let (mut ada, mut brin, id) = pair(&server, ["O'Neil", "Brin"], create).await?;
    for peer in [&mut ada, &mut brin] {
        peer.command(json!({"do": "choose", "class": "wizard"})).await?;
        peer.command(json!({"do": "ready"})).await?;
    }
    ada.until(|message| message["status"]["turn"] == 0).await?;
    ada.command(json!({"do": "cast", "spell": "<script>", "target": 1})).await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    let (mut web, path) = (server.web(), format!("/replays/{id}?verify=true"));
    let page = web.text(&path).await?;
    for part in [
        "casts &#60;script&#62; at Brin",
        "Brin beat O&#39;Neil by resignation",
        "wizard, no weapon, no armor",
        "✓ Verified",
        "<path class=\"seat-1\" d=\"M",
    ] {
        assert!(page.contains(part), "{part}: {page}");
    }
    sql(&server, "UPDATE replays SET summary = replace(summary, '\"score\":', '\"score\":9')")
        .await?;
    assert!(web.text(&path).await?.contains("It does not verify"));
    Ok(())
}

#[tokio::test]
async fn a_match_given_up_before_any_play_is_in_no_list_of_recent_ones() -> Result<()> {
    let server = serve(&[]).await?;
    let played = short_duel(&server, ["Ada", "Brin"]).await?;
    let mut cato = server.player("Cato").await?;
    let snapshot = cato.ask(with(table("arena/classic"), "bot", "easy"), "snapshot").await?;
    cato.command(json!({"do": "choose", "class": "wizard"})).await?;
    cato.ask(json!({"type": "resign"}), "ended").await?;
    let (mut web, given_up) = (server.web(), id_of(&snapshot));
    for path in ["/", "/replays", "/replays?fbclid=1"] {
        let page = web.text(path).await?;
        assert!(page.contains(&played) && !page.contains(&given_up), "{path}");
    }
    for path in ["/api/v1/replays", "/replays?player=&played=", "/replays?played=false"] {
        assert!(web.text(path).await?.contains(&given_up), "{path}");
    }
    let mut client = Client::named(&server, "Dara").await?;
    assert!(!client.press_for("r", "Ada beat Brin").await?.contains("Cato"));
    client.press_for("fCato\r", "Easy Bot beat Cato").await.map(drop)
}

#[tokio::test]
async fn the_search_page_pages_through_the_same_replays_as_its_json() -> Result<()> {
    let (server, _) = seeded(200).await?;
    let (mut web, mut ids) = (server.web(), Vec::new());
    let mut next = Some("/replays?player=Zo%C3%AB+0&game=ARENA&winner=".to_owned());
    let mut json = String::new();
    while let Some(path) = next {
        let page = web.text(&path).await?;
        assert!(page.contains("value=\"Zoë 0\"") && page.contains("value=\"arena\" selected"));
        let links = links(&path, &page);
        ids.extend(links.iter().filter_map(|link| Some(json!(link.strip_prefix("/replays/")?))));
        json = links.iter().find(|link| link.starts_with("/api/v1/replays?")).unwrap().clone();
        next = links.into_iter().find(|link| link.contains("cursor="));
    }
    let all = web.json(&format!("{json}&limit=1000")).await?["replays"].take();
    assert!(ids.len() > 30 && all.as_array().unwrap().iter().map(|it| &it["id"]).eq(&ids));
    Ok(())
}

#[tokio::test]
async fn a_list_of_replays_shows_each_seat_s_class_and_rating() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    hall::rated_resignation(&mut ada, &mut brin).await?;
    short_duel(&server, ["Cato", "Dara"]).await?;
    let page = server.web().text("/replays?played=").await?;
    let mut rest = &page[..];
    for part in
        ["Cato", "fighter", "Dara", "wizard", "Ada", "1500", ">+162", "Brin", "1500", ">-162"]
    {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part} in {page}")).1;
    }
    let mut client = Client::named(&server, "Eli").await?;
    client.press_for("r", "Cato beat Dara        fighter v wizard").await?;
    client.press_for("fBrin\r", "1500 +162 v 1500 -162").await.map(drop)
}

#[tokio::test]
async fn a_page_that_fails_says_why_and_offers_a_way_on() -> Result<()> {
    let server = serve(&[]).await?;
    server.player("Adalbert").await?;
    for (path, status, help) in [
        ("/players/ada", 404, "players/Adalbert"),
        ("/replays/latest", 404, "There is no replay latest"),
        ("/leaderboards/chess/blitz", 404, "leaderboards/arena/classic"),
        ("/leaderboards/arena/champions", 404, "has no leaderboard"),
        ("/no/such/page", 404, "href=\"../../replays\""),
        ("/replays?since=Friday", 400, "value=\"Friday\""),
        ("/stats?rated=maybe", 400, "must be true or false"),
        ("/replays?winner=Nobody", 200, "No player is named"),
    ] {
        let reply = server.web().request("GET", path, &[("accept", "text/html")]).await?;
        assert_eq!((reply.status, reply.text().contains(help)), (status, true), "{path}");
        assert!(reply.headers["content-type"].to_str()?.starts_with("text/html"), "{path}");
    }
    let found = server.web().get("/players?name=Zo%C3%AB+/").await?;
    assert_eq!(found.headers["location"], "players/Zo%C3%AB%20%2F");
    Ok(())
}

#[tokio::test]
async fn the_client_s_profile_shows_the_rating_over_time_and_the_rivals() -> Result<()> {
    let (server, _) = seeded(200).await?;
    let mut client = Client::named(&server, "Ada").await?;
    client.press_for("l", "  1. Zo").await?;
    client.press_for("\r", "The last ").await?;
    let screen = client.sees("Against").await?;
    assert!(screen.contains('▁') && screen.contains('█') && screen.matches("Zoë").count() >= 2);
    Ok(())
}
