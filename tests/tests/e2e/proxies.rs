//! Behind a proxy or a relay: whose address counts, and what stays closed.

use std::net::Ipv4Addr;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;

async fn forwarded(server: &Server, name: &str, caller: &str) -> Result<Value> {
    let mut peer = Peer::open(server.address, "/ws", Some(caller)).await?;
    peer.hello(json!({ "name": name })).await?;
    peer.next().await
}

#[tokio::test]
async fn a_proxy_s_address_is_never_held_and_a_caller_s_is() -> Result<()> {
    let ban = |name| ["player", "ban", name, "--address"];
    let untrusted = serve(&[]).await?;
    forwarded(&untrusted, "Ada", "192.0.2.1").await?;
    untrusted.player("Brin").await?;
    for name in ["Ada", "Brin"] {
        assert!(try_order(&untrusted, &ban(name)).await?.unwrap_err().contains("through a proxy"));
    }
    assert_eq!(forwarded(&untrusted, "Cato", "192.0.2.2").await?["type"], "welcome");

    let trusted = serve(&["--trusted-proxies", "127.0.0.1"]).await?;
    trusted.player("Brin").await?;
    // Dara's proxy stands before the trusted one.
    forwarded(&trusted, "Dara", "192.0.2.1, 10.0.0.9").await?;
    for name in ["Brin", "Dara"] {
        assert!(try_order(&trusted, &ban(name)).await?.unwrap_err().contains("through a proxy"));
    }
    forwarded(&trusted, "Ada", "192.0.2.1").await?;
    order(&trusted, &ban("Ada")).await?;
    assert_eq!(forwarded(&trusted, "Cato", "192.0.2.1").await?["code"], "banned");
    assert_eq!(forwarded(&trusted, "Cato", "192.0.2.2").await?["type"], "welcome");
    Ok(())
}

/// The first line that the SSH door sends to a connection which begins so.
async fn greeting(server: &Server, start: &[u8]) -> Result<(TcpStream, String)> {
    let (mut stream, mut line) = (TcpStream::connect(server.ssh_address()?).await?, Vec::new());
    stream.write_all(&[start, b"SSH-2.0-Test\r\n"].concat()).await?;
    while !line.ends_with(b"\n") {
        line.push(stream.read_u8().await?);
    }
    Ok((stream, String::from_utf8(line)?))
}

#[tokio::test]
async fn a_trusted_relay_names_its_ssh_callers_in_either_version_of_the_proxy_protocol()
-> Result<()> {
    let flags = ["--ssh=127.0.0.1:0", "--trusted-proxies=127.0.0.1", "--connections-per-address=1"];
    let server = serve(&flags).await?;
    let second = |last| {
        [&b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c"[..], &[192, 0, 2, last, 127, 0, 0, 1, 9, 9, 0, 22]]
            .concat()
    };
    let mut held = Vec::new();
    for (start, answer) in [
        (b"PROXY TCP4 192.0.2.1 127.0.0.1 5000 22\r\n".to_vec(), "SSH-2.0"),
        (second(1), "Your address has reached its limit"),
        (second(2), "SSH-2.0"),
        (b"PROXY TCP6 2001:db8::1 ::1 5000 22\r\n".to_vec(), "SSH-2.0"),
        (b"PROXY TCP6 2001:db8::2 ::1 5000 22\r\n".to_vec(), "Your address has reached its limit"),
        (b"PROXY TCP4 nowhere\r\n".to_vec(), "The PROXY header cannot be read"),
        (Vec::new(), "SSH-2.0"),
    ] {
        let (stream, line) = greeting(&server, &start).await?;
        assert!(line.starts_with(answer), "{start:?}: {line}");
        held.push(stream);
    }
    Ok(())
}

#[tokio::test]
async fn metrics_are_for_this_machine_or_the_token() -> Result<()> {
    let server = serve(&["--metrics-token", "s3cret", "--trusted-proxies", "127.0.0.1"]).await?;
    let status = async |server: &Server, headers: &[(&str, &str)]| {
        server.web().request("GET", "/metrics", headers).await.unwrap().status
    };
    assert_eq!(status(&server, &[]).await, 200);
    for mark in [
        ("x-forwarded-for", "127.0.0.1"),
        ("x-forwarded-proto", "https"),
        ("forwarded", "for=192.0.2.1"),
        ("x-real-ip", "192.0.2.1"),
        ("origin", "https://example.org"),
    ] {
        assert_eq!(status(&server, &[mark]).await, 401, "{mark:?}");
        assert_eq!(status(&server, &[mark, ("authorization", "Bearer S3CRET")]).await, 401);
        assert_eq!(status(&server, &[mark, ("authorization", "Bearer s3cret")]).await, 200);
    }

    let private = serve(&["--metrics-token", "s3cret", "--entry-code", "sesame"]).await?;
    let (code, proxy) = (("authorization", "Bearer sesame"), ("x-forwarded-for", "192.0.2.1"));
    assert_eq!([status(&private, &[]).await, status(&private, &[code, proxy]).await], [401; 2]);
    assert_eq!(status(&private, &[("authorization", "Bearer s3cret"), proxy]).await, 200);
    Ok(())
}

/// The status of a request with just these headers.
async fn raw_status(address: &str, path: &str, headers: &str) -> Result<u16> {
    let (mut stream, mut start) = (TcpStream::connect(address).await?, [0; 12]);
    stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n").as_bytes()).await?;
    stream.read_exact(&mut start).await?;
    Ok(str::from_utf8(&start[9..])?.parse()?)
}

#[tokio::test]
async fn the_server_inside_a_client_answers_no_other_site() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let config = tiltyard_server::Config::from_env()?.with_database(folder.path().join("hall.db"));
    let server =
        tiltyard_server::Server::start(config.with_listen((Ipv4Addr::LOCALHOST, 0).into())).await?;
    let own = server.address().to_string();
    let upgrade = "connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\n\
                   sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    for (path, more, served) in [("/api/v1/replays", "", 200), ("/ws", upgrade, 101)] {
        for (host, origin, status) in [
            (&own[..], None, served),
            (&own, Some(format!("http://{own}")), served),
            ("localhost:7878", Some("http://localhost:7878".into()), served),
            (&own, Some("https://example.org".into()), 403),
            (&own, Some("http://127.0.0.1:1".into()), 403),
            (&own, Some("null".into()), 403),
            ("rebound.example:7878", Some("http://rebound.example:7878".into()), 403),
            ("rebound.example:7878", None, 403),
        ] {
            let origin = origin.map(|it| format!("origin: {it}\r\n")).unwrap_or_default();
            let headers = format!("host: {host}\r\n{origin}{more}");
            assert_eq!(raw_status(&own, path, &headers).await?, status, "{path} {headers}");
        }
    }
    server.stop().await;
    Ok(())
}

#[tokio::test]
async fn the_home_page_s_links_hold_under_a_prefix_with_or_without_its_slash() -> Result<()> {
    let server = serve(&["--public-url", "https://example.org/a/hall"]).await?;
    let mut web = server.web();
    let page = web.text("/").await?;
    let links =
        ["href=\"", "src=\"", "action=\""].into_iter().flat_map(|start| page.split(start).skip(1));
    let links: Vec<_> = links.map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(links.len() > 10 && links.iter().all(|link| link.starts_with("/a/hall/")), "{links:?}");
    // For someone who has come to the server itself.
    assert_eq!(
        web.get("/a/hall/stats?game=maze").await?.headers["location"],
        "../.././stats?game=maze"
    );

    let private = serve(&["--public-url", "https://example.org/hall", "--entry-code", "x"]).await?;
    let refusal = private.web().request("GET", "/", &[("accept", "text/html")]).await?;
    assert!(refusal.text().contains("href=\"/hall/assets/"));
    Ok(())
}

#[tokio::test]
async fn every_answer_says_how_it_may_be_cached() -> Result<()> {
    let server = serve(&[]).await?;
    let mut web = server.web();
    let described = web.json("/openapi.json").await?;
    for route in described["paths"].as_object().unwrap().keys() {
        let path = route.replace("{name}", "Easy%20Bot").replace(['{', '}'], "");
        let caching = web.get(&path).await?.headers.remove("cache-control");
        assert!(caching.is_some_and(|it| it.to_str().unwrap().contains("no-")), "{path}");
    }
    Ok(())
}

#[tokio::test]
async fn a_page_passes_over_other_sites_parameters_but_not_a_mistyped_filter() -> Result<()> {
    let server = serve(&[]).await?;
    for page in
        ["/", "/stats", "/replays", "/daily", "/leaderboards", "/players/Easy%20Bot", "/play"]
    {
        let path = format!("{page}?ref=blog&ref=caf%E9&utm_source=x&page=2&s");
        assert_eq!(server.web().get(&path).await?.status, 200, "{path}");
    }
    for path in
        ["/stats?playr=Ada", "/replays?Player=Ada", "/stats?winner=Ada", "/api/v1/stats?ref=blog"]
    {
        assert_eq!(server.web().get(path).await?.status, 400, "{path}");
    }
    Ok(())
}
