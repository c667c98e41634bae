//! Finding the server: links, config.toml, proxies on either side, and what is said when that fails.

use std::io::Write;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use flate2::Compression;
use flate2::write::GzEncoder;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::pty::{CLIENT, Client};
use super::*;

/// `Ada:Open Sesame@`, as a URL and as a header have it.
const CREDENTIALS: [&str; 2] = ["Ada:Open%20Sesame@@", "Basic QWRhOk9wZW4gU2VzYW1lQA=="];

/// A proxy for either side. It passes requests on to the server, less any prefix `/Hall`.
struct Relay {
    address: SocketAddr,
    heads: Arc<Mutex<Vec<String>>>,
}

impl Relay {
    /// `refusal` gives the status and headers for a request that is not to be passed on.
    async fn start(
        server: &Server,
        refusal: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let relay = Self { address: listener.local_addr()?, heads: Arc::default() };
        let (server, heads, refusal) = (server.address, relay.heads.clone(), Arc::new(refusal));
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (heads, refusal) = (heads.clone(), refusal.clone());
                tokio::spawn(async move {
                    let (mut client, mut head) = (BufReader::new(client), String::new());
                    while client.read_line(&mut head).await? > 2 {}
                    heads.lock().unwrap().push(head.clone());
                    if let Some(refusal) = refusal(&head) {
                        let answer = format!("HTTP/1.1 {refusal}\r\ncontent-length: 0\r\n\r\n");
                        return client.write_all(answer.as_bytes()).await;
                    }
                    let mut server = TcpStream::connect(server).await?;
                    match head.starts_with("CONNECT") {
                        true => client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?,
                        false => {
                            server.write_all(head.replacen("/Hall/", "/", 1).as_bytes()).await?
                        }
                    }
                    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
                });
            }
        });
        Ok(relay)
    }

    fn saw(&self, text: &str) -> bool {
        self.heads.lock().unwrap().iter().any(|head| head.contains(text))
    }
}

fn demanding(header: &str, status: &'static str) -> impl Fn(&str) -> Option<String> + use<> {
    let wanted = format!("\n{header}: {}\r", CREDENTIALS[1]);
    move |head| (!head.contains(&wanted)).then(|| status.to_owned())
}

/// All that the client prints when it has no terminal.
async fn said(server: &Server, arguments: &[&str], variables: &[(&str, &str)]) -> Result<String> {
    let mut client = tokio::process::Command::new(CLIENT);
    client.args(arguments).current_dir(server.folder()).env_clear();
    let output = client
        .env("XDG_CONFIG_HOME", server.folder())
        .envs(variables.iter().copied())
        .output()
        .await?;
    Ok(String::from_utf8([output.stdout, output.stderr].concat())?)
}

fn configure(server: &Server, text: &str) -> Result<()> {
    std::fs::create_dir_all(server.file("tiltyard"))?;
    Ok(std::fs::write(server.file("tiltyard/config.toml"), text)?)
}

#[tokio::test]
async fn what_answers_in_the_servers_place_is_named_and_no_redirect_is_followed() -> Result<()> {
    let server = serve(&[]).await?;
    let elsewhere = Relay::start(&server, |_| None).await?;
    let moved = format!("localhost:{}/Hall", elsewhere.address.port());
    for (answer, named) in [
        ("502 Bad Gateway".to_owned(), "the server behind it does not (HTTP 502".to_owned()),
        ("401 Unauthorized".into(), "wants a name and a password".into()),
        ("404 Not Found".into(), "not a Tiltyard server".into()),
        (
            format!("301 Moved\r\nlocation: http://{moved}/healthz"),
            format!("redirects to {moved} ("),
        ),
    ] {
        let relay = Relay::start(&server, move |_| Some(answer.clone())).await?;
        let said = said(&server, &["--server", &relay.address.to_string()], &[]).await?;
        assert!(said.contains(&named) && !said.contains("that it runs"), "{said}");
    }
    assert!(!elsewhere.saw("GET"));
    let said = said(&server, &["--server", &format!("https://{}", server.address)], &[]).await?;
    assert!(said.contains("does not speak TLS"), "{said}");
    Ok(())
}

#[tokio::test]
async fn a_url_in_the_config_keeps_its_case_and_its_credentials_are_sent_but_never_shown()
-> Result<()> {
    let server = serve(&[]).await?;
    let relay = Relay::start(&server, demanding("authorization", "401 Unauthorized")).await?;
    let url = format!("http://{}{}/Hall", CREDENTIALS[0], relay.address);
    configure(&server, &format!("ASCII = FALSE # İ\r\nServer = '{url}'\r\n"))?;
    let mut client = Client::start(server.folder(), &["--name", "Cato"], &[])?;
    client.sees("Join by code").await?;
    client
        .press_for(&format!("{CLASSIC}i"), &format!("http://{}/Hall/join/", relay.address))
        .await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let link = format!("http://{}/Hall/replays/{id}", relay.address);
    Client::start(server.folder(), &["replay", &link], &[])?.sees("seek").await?;

    let mut shown = client.bytes();
    for (argument, url) in [("--help", &url), ("replay", &url.replace("http", "ftp"))] {
        shown += &said(&server, &[argument], &[("TILTYARD_SERVER", url)]).await?;
    }
    for (text, named) in [
        (format!("\nserver = {url}"), "line 2"),
        (format!("[keys]\nserver = '{url}'"), "above [keys]"),
        (format!("server = '{url} x'"), "for server, give a host"),
    ] {
        configure(&server, &text)?;
        shown += &said(&server, &["replay"], &[]).await?;
        assert!(shown.contains(named), "{named}");
    }
    assert!(!shown.to_lowercase().contains("sesame"));
    let flag_wins =
        said(&server, &["--server", &server.address.to_string(), "replay"], &[]).await?;
    assert!(flag_wins.contains(&id));
    Ok(())
}

#[tokio::test]
async fn the_proxy_variables_are_obeyed_for_the_socket_too() -> Result<()> {
    let server = serve(&[]).await?;
    // Loopback, in a form that the client does not know as this machine, for which it uses no proxy.
    let address = format!("127.1:{}", server.address.port());
    for (name, tunnels) in [("Ada", true), ("Brin", false)] {
        let demand = demanding("proxy-authorization", "407 Proxy Authentication Required");
        let refusal = move |head: &str| {
            demand(head).or((!tunnels && head.starts_with("CONNECT")).then(|| "403 No".into()))
        };
        let proxy = Relay::start(&server, refusal).await?;
        let (bare, url) =
            (proxy.address.to_string(), format!("http://Ada:Open%20Sesame%40@{}", proxy.address));
        let list = ["--server", &address, "replay"];
        assert_eq!(said(&server, &list, &[("ALL_PROXY", &bare), ("NO_PROXY", "127.1")]).await?, "");
        let refused = said(&server, &list, &[("ALL_PROXY", &bare)]).await?;
        assert!(
            refused.contains("through the proxy in ALL_PROXY: the proxy wants a name"),
            "{refused}"
        );

        let variables =
            [("http_proxy", " "), ("HTTP_PROXY", &url), ("no_proxy", ""), ("NO_PROXY", "")];
        let client =
            Client::start(server.folder(), &["--server", &address, "--name", name], &variables)?;
        client.sees("Join by code").await?;
        assert!(proxy.saw("CONNECT 127.0.0.1:"));
        assert_eq!(proxy.saw("/ws "), !tunnels);
    }
    Ok(())
}

#[tokio::test]
async fn a_replay_plays_from_any_of_its_links_and_from_a_gzipped_file() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let (direct, relay) = (server.address, Relay::start(&server, |_| None).await?.address);
    let gzip = |bytes: &[u8]| {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(bytes).and_then(|()| packer.finish())
    };
    let packed = gzip(&server.web().get(&format!("/api/v1/replays/{id}/frames")).await?.body)?;
    std::fs::write(server.file("duel.gz"), &packed)?;
    for replay in [
        format!("http://{direct}/replays/{id}"),
        format!("<http://{relay}/Hall/replays/{id}/?tick=3#top>."),
        format!("http://{relay}/Hall/api/v1/replays/{id}/frames"),
        format!("{direct}/api/v1/replays/{id}/log"),
        "duel.gz".into(),
    ] {
        Client::start(server.folder(), &["replay", &replay], &[])?.sees("seek").await?;
    }
    std::fs::write(server.file("cut.gz"), &packed[..packed.len() / 2])?;
    std::fs::write(server.file("vast.gz"), gzip(&[b'\n'; 13 << 10])?)?;
    for (arguments, named) in [
        (["replay", "cut.gz"], "cut off"),
        (["--village", "vast.gz"], "the limit is 12 KiB"),
        (["replay", &format!("http://{direct}/")], "not a replay's link"),
        (["replay", &format!("saved/replays/{id}")], "cannot play saved/"),
    ] {
        let said = said(&server, &arguments, &[]).await?;
        assert!(said.contains(named), "{said}");
    }
    Ok(())
}

#[tokio::test]
async fn a_page_names_the_address_that_it_was_asked_at() -> Result<()> {
    let server = serve(&[]).await?;
    for (headers, address) in [
        ("host: hall.example", "http://hall.example"),
        ("host: [::1]", "http://[::1]"),
        ("host: hall.example:9000", "hall.example:9000"),
        ("host: hall.example\r\nx-forwarded-proto: https", "https://hall.example"),
    ] {
        let (mut stream, mut page) = (TcpStream::connect(server.address).await?, String::new());
        stream
            .write_all(format!("GET /elsewhere HTTP/1.0\r\n{headers}\r\n\r\n").as_bytes())
            .await?;
        stream.read_to_string(&mut page).await?;
        assert!(page.contains(&format!("--server {address}<")), "{headers}");
    }
    Ok(())
}

#[tokio::test]
async fn a_forwarded_address_is_read_in_each_form_that_proxies_write() -> Result<()> {
    let server =
        serve(&["--address-names-per-hour", "1", "--trusted-proxies", "127.0.0.1"]).await?;
    let callers = [
        ["192.0.2.1", "192.0.2.1:51234"],
        ["192.0.2.2", "192.0.2.9, \"192.0.2.2:80\", 127.0.0.1:443,"],
        ["192.0.2.3", "[::ffff:192.0.2.3]:80"],
        ["2001:db8:1::1", "[2001:db8:1::1]"],
        ["2001:db8:2::1", "[2001:db8:2::1%eth0]:443"],
        ["2001:db8:3::1", "2001:db8:3::1:51234"],
    ];
    for (number, forms) in callers.into_iter().enumerate() {
        for (caller, answer) in forms.into_iter().zip(["welcome", "error"]) {
            let mut peer = Peer::open(server.address, "/ws", Some(caller)).await?;
            peer.hello(json!({"name": format!("{answer} {number}")})).await?;
            assert_eq!(peer.next().await?["type"], answer, "{caller}");
        }
    }
    // None of them was taken for the proxy itself.
    server.player("Ada").await.map(drop)
}
