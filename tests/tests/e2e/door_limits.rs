//! What one visitor at a door can cost the server and the others, by the page's protocol.

use std::net::Ipv4Addr;

use futures_util::SinkExt;
use tiltyard_tests::{Heard, Page};
use tokio_tungstenite::tungstenite::Message;

use super::*;

const HOME: Ipv4Addr = Ipv4Addr::LOCALHOST;

async fn visitor(server: &Server, name: &str) -> Result<Page> {
    Page::named(server.address, HOME, name).await
}

/// A page in a tactical duel, and its opponent.
async fn duel(server: &Server) -> Result<(Page, Peer)> {
    let (mut page, mut peer) = (visitor(server, "Ada").await?, server.player("Brin").await?);
    let table = peer.ask(with(table("arena/tactical"), "seats", 2), "table").await?;
    page.tap("j").await?;
    page.enter(table["code"].as_str().unwrap()).await?;
    page.sees("to fight as").await?;
    Ok((page, peer))
}

#[tokio::test]
async fn the_visitor_after_the_last_screen_is_told_why_and_gets_in_once_another_leaves()
-> Result<()> {
    let server = serve(&["--screens", "1"]).await?;
    let first = visitor(&server, "Ada").await?;
    let refusal = Page::open(server.address, HOME).await?.next().await?;
    let Heard::Closed { why, text } = refusal else { panic!("{refusal:?}") };
    assert_eq!(why, "refused");
    assert!(text.ends_with("Try again in a few minutes."), "{text}");
    server.player("Brin").await?;
    drop(first);
    await_metric(&server, "screens", 0.0).await?;
    visitor(&server, "Cleo").await.map(drop)
}

#[tokio::test]
async fn a_huge_window_is_clamped_and_an_empty_one_does_no_harm() -> Result<()> {
    let server = serve(&[]).await?;
    let opening = Page::opening(server.address, HOME).await?;
    let mut page = Page::connect(server.address, HOME).await?;
    page.send(with(with(opening, "columns", u16::MAX), "rows", u16::MAX)).await?;
    page.until(|page| page.size() == (200, 60)).await?;
    for (asked, given) in [((0, 0), (0, 0)), ((1, u16::MAX), (1, 60)), ((u16::MAX, 1), (200, 1))] {
        page.resize(asked.0, asked.1).await?;
        page.until(|page| page.size() == given).await?;
        page.send(json!({"type": "click", "x": u16::MAX, "y": u16::MAX})).await?;
    }
    page.resize(80, 24).await?;
    page.sees("What is your name?").await
}

#[tokio::test]
async fn a_page_that_stops_reading_holds_nothing_up_and_then_skips_to_the_newest() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut stalled, mut reader) =
        (visitor(&server, "Ada").await?, visitor(&server, "Brin").await?);
    // Each new size is a whole screen, and wide text makes it large. Together they are far more
    // than the kernel holds.
    let mut talker = server.player("Cleo").await?;
    for _ in 0..4 {
        talker.send(json!({"type": "chat", "text": "孫".repeat(150)})).await?;
    }
    let mut columns = 200;
    while reader.bytes < 800_000 {
        columns ^= 15;
        stalled.resize(columns, 60).await?;
        reader.resize(columns, 60).await?;
        reader.until(|page| page.size().0 == usize::from(columns)).await?;
    }
    stalled.tap("/").await?;
    stalled.enter("Still here").await?;
    reader.sees("Still here").await?;
    stalled.sees("Still here").await?;
    assert!(stalled.bytes < reader.bytes / 2, "{} bytes had waited", stalled.bytes);
    Ok(())
}

#[tokio::test]
async fn a_flood_of_keys_or_pings_leaves_a_neighbour_playing() -> Result<()> {
    for flood in [json!({"type": "press", "key": "ArrowDown"}), json!({"type": "ping"})] {
        let server = serve(&[]).await?;
        let mut flooder = visitor(&server, "Cleo").await?;
        let flooding = async {
            // It never reads, so the server may hang up on it.
            while flooder.socket.feed(Message::text(flood.to_string())).await.is_ok() {
                tokio::task::coop::consume_budget().await;
            }
            std::future::pending().await
        };
        let playing = async {
            let (mut page, mut peer) = duel(&server).await?;
            page.tap("Enter").await?;
            peer.command(
                json!({"do": "choose", "class": "wizard", "weapon": "staff", "armor": "none"}),
            )
            .await?;
            page.sees("Space attack").await
        };
        tokio::select! { played = playing => played?, () = flooding => {} }
    }
    Ok(())
}

#[tokio::test]
async fn a_silent_page_s_seat_pauses_until_it_is_heard_again() -> Result<()> {
    let server = serve(&["--silence-seconds", "2"]).await?;
    // The page is not read, so it answers no ping.
    let (mut page, mut peer) = duel(&server).await?;
    assert_eq!(peer.until(|message| message["paused"] == true).await?["absent"][0]["seat"], 1);
    tokio::select! {
        back = peer.until(|message| message["resumes_in_ms"].is_number()) => back.map(drop),
        reading = page.until(|_| false) => reading,
    }
}

#[tokio::test]
async fn an_unchanged_screen_sends_nothing() -> Result<()> {
    let server = serve(&[]).await?;
    let mut page = Page::open(server.address, HOME).await?;
    page.sees("What is your name?").await?;
    for letter in ["a", "b", "c"] {
        page.tap("Tab").await?;
        page.resize(80, 24).await?;
        page.send(json!({"type": "blur"})).await?;
        page.send(json!({"type": "ping"})).await?;
        assert_eq!(page.next().await?, Heard::Pong);
        let (text, bytes) = (page.text(), page.bytes);
        page.tap(letter).await?;
        assert_eq!(page.next().await?, Heard::Screen);
        assert!(page.text() != text && page.bytes < bytes + 500, "{}", page.bytes - bytes);
    }
    Ok(())
}

#[tokio::test]
async fn a_bad_first_message_takes_no_screen_and_a_bad_later_one_is_ignored() -> Result<()> {
    let server = serve(&["--screens", "1"]).await?;
    let opening = Page::opening(server.address, HOME).await?;
    let changed = |field, value: Value| with(opening.clone(), field, value).to_string().into();
    let bad = [
        Message::text("{"),
        Message::binary(vec![0xff; 9]),
        Message::text(r#"{"type":"press","key":"no such key"}"#),
        changed("version", "old".into()),
        changed("columns", (-1).into()),
    ];
    for message in bad.clone() {
        let mut page = Page::connect(server.address, HOME).await?;
        page.socket.send(message).await?;
        assert!(matches!(page.next().await?, Heard::Closed { why, .. } if why == "outdated"));
    }
    let mut long = Page::connect(server.address, HOME).await?;
    long.socket.send(changed("place", "x".repeat(20_000).into())).await?;
    assert!(long.next().await.is_err());

    let _mute = Page::connect(server.address, HOME).await?;
    let mut page = Page::connect(server.address, HOME).await?;
    let odd = with(with(opening.clone(), "place", "\u{1b}["), "home", "\0");
    page.send(with(odd, "offset_minutes", i32::MIN)).await?;
    for message in bad {
        page.socket.send(message).await?;
    }
    page.sees("What is your name?").await?;
    page.enter("Ada").await?;
    page.sees("Join by code").await
}

#[tokio::test]
async fn an_address_cannot_leave_more_than_its_share_of_tables_waiting() -> Result<()> {
    let server = serve(&[]).await?;
    let hosts = (0..66).map(async |number| {
        let mut page = visitor(&server, &format!("Host {number}")).await?;
        page.tap("i").await?;
        page.sees("waiting…").await
    });
    futures_util::future::try_join_all(hosts).await?;
    await_metric(&server, "visitors", 0.0).await?;
    assert_eq!(server.web().metric("tables").await?, 64.0);
    Ok(())
}

#[tokio::test]
async fn screens_inside_the_archive_s_pages_leave_half_for_players() -> Result<()> {
    let server = serve(&["--screens", "2"]).await?;
    let id = short_duel(&server, ["Brin", "Cleo"]).await?;
    let opening = with(Page::opening(server.address, HOME).await?, "framed", true);
    let framed = async || {
        let mut page = Page::connect(server.address, HOME).await?;
        page.send(with(opening.clone(), "place", format!("replay {id}"))).await.map(|()| page)
    };
    let mut first = framed().await?;
    first.sees("1×").await?;
    let refusal = framed().await?.next().await?;
    assert!(matches!(refusal, Heard::Closed { text, .. } if text.contains("too busy")));
    visitor(&server, "Ada").await.map(drop)
}
