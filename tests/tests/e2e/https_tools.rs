//! Caddy, started by compose's own command, with a certificate from a local ACME server, Pebble.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};

use tokio::process::{Child, Command};

use super::tools::run;
use super::*;

/// As people paste it.
const DOMAIN: &str = "https://Hall.Example.test/";
const NAME: &str = "hall.example.test";

/// Opens a table from another address, claims to be from a third, and prints the table's link.
const PLAYER: &str = r#"
import json, socket, ssl, sys
from websockets.sync.client import connect
line = socket.create_connection(("127.0.0.1", sys.argv[2]), source_address=("127.0.0.9", 0))
with connect(f"wss://{sys.argv[1]}/ws", sock=line, ssl=ssl.create_default_context(cafile="root.pem"),
             additional_headers={"X-Forwarded-For": "192.0.2.1"}) as hall:
    hall.send(json.dumps({"type": "hello", "protocol": 1, "name": "Ada"}))
    hall.send(json.dumps({"type": "create", "game": "arena", "mode": "feint"}))
    print(next(it["url"] for it in map(json.loads, hall) if it["type"] == "table"))
"#;

/// In the server's folder, with its output in the server's log.
fn start(server: &Server, command: &mut Command) -> Result<Child> {
    let log = File::options().append(true).open(server.file("log"))?;
    command.current_dir(server.folder()).stdout(log.try_clone()?).stderr(log);
    Ok(command.kill_on_drop(true).spawn()?)
}

async fn shell(server: &Server, script: &str) -> Result<String> {
    run(Command::new("sh").args(["-c", script]).current_dir(server.folder())).await
}

/// It checks its challenges at `http` and `https`, and leaves its root in `root.pem`.
async fn pebble(server: &Server, ports: [u16; 6]) -> Result<[Child; 2]> {
    let [http, https, acme, management, dns, dns_management] = ports;
    let certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 \
        -subj /CN=pebble -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out pebble.pem";
    shell(server, certificate).await?;
    let config = json!({"pebble": {
        "listenAddress": format!("127.0.0.1:{acme}"),
        "managementListenAddress": format!("127.0.0.1:{management}"),
        "certificate": "pebble.pem", "privateKey": "key.pem", "httpPort": http, "tlsPort": https,
    }});
    fs::write(server.file("pebble.json"), config.to_string())?;

    let (mut resolver, mut pebble) = (Command::new("pebble-challtestsrv"), Command::new("pebble"));
    resolver.args(["-defaultIPv6=", "-http01=", "-https01=", "-tlsalpn01="]);
    resolver.arg(format!("-dns01=127.0.0.1:{dns}"));
    resolver.arg(format!("-management=127.0.0.1:{dns_management}"));
    pebble.args(["-config=pebble.json", &format!("-dnsserver=127.0.0.1:{dns}")]);
    pebble.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")]);
    let programs = [start(server, &mut resolver)?, start(server, &mut pebble)?];
    for port in [dns, acme, management] {
        eventually("Pebble", async || TcpStream::connect(("127.0.0.1", port)).ok()).await?;
    }
    let root =
        format!("curl -f --cacert pebble.pem -o root.pem https://127.0.0.1:{management}/roots/0");
    shell(server, &root).await.map(|_| programs)
}

fn caddy(server: &Server, [http, https, acme, ..]: [u16; 6]) -> Result<Child> {
    let directory = format!("https://127.0.0.1:{acme}/dir");
    let options = format!(
        "default_bind 127.0.0.1\nhttp_port {http}\nhttps_port {https}\n\
         cert_issuer acme {{\ndir {directory}\ntest_dir {directory}\ntrusted_roots pebble.pem\n}}"
    );
    let variables = [("TILTYARD_DOMAIN", DOMAIN), ("TILTYARD_CADDY_OPTIONS", &options)];
    let service = compose_tools::services("docker-compose.yml", &variables)?["caddy"].take();
    let text = |value: &Value| value.as_str().unwrap().replace("$$", "$");
    let words = Vec::from_iter(service["command"].as_array().unwrap().iter().map(text));
    let environment = service["environment"].as_object().unwrap();

    let mut caddy = Command::new(&words[0]);
    caddy.args(&words[1..]).envs(environment.iter().map(|(name, value)| (name, text(value))));
    caddy.env("HALL", server.address.to_string());
    caddy.envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, server.folder())));
    // Should the options ever be lost, it must not reach a public authority.
    caddy.envs([("HTTPS_PROXY", "http://127.0.0.1:1"), ("NO_PROXY", "127.0.0.1")]);
    start(server, &mut caddy)
}

#[tokio::test]
async fn a_domain_gives_a_certificate_links_and_real_addresses_and_closes_metrics() -> Result<()> {
    let flags = ["--public-url=http://192.168.1.20:7878", "--trusted-proxies=127.0.0.1"];
    let server = serve(&[flags[0], flags[1], "--domain", DOMAIN, "--metrics-token=sesame"]).await?;
    let sockets = [(); 6].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let ports @ [http, https, ..] = sockets.map(|socket| socket.local_addr().unwrap().port());
    let _programs = (pebble(&server, ports).await?, caddy(&server, ports)?);
    let get = async |url: &str| {
        let curl = format!(
            "curl -sS --noproxy '*' --cacert root.pem -H 'Authorization: Bearer sesame' -o /dev/null \
             --connect-to :80:127.0.0.1:{http} --connect-to :443:127.0.0.1:{https} \
             -w '%{{http_code}} %{{redirect_url}}' {url}"
        );
        shell(&server, &curl).await
    };
    let page = format!("https://{NAME}/play");
    let answer = eventually("a certificate", async || get(&page).await.ok()).await;
    assert_eq!(answer.ok().as_deref(), Some("200 "), "{}", server.log());
    assert_eq!(get(&format!("http://{NAME}/play")).await?, format!("308 {page}"));
    assert_eq!(get(&format!("https://{NAME}/metrics")).await?, "403 ");

    let mut player = Command::new("python3");
    player.args(["-c", PLAYER, NAME, &https.to_string()]).current_dir(server.folder());
    let link = run(&mut player).await?;
    assert!(link.starts_with(&format!("https://{NAME}/join/")), "{link}");
    let shown = order(&server, &["player", "show", "Ada"]).await?;
    assert!(shown.contains("127.0.0.9"), "{shown}");
    Ok(())
}

#[tokio::test]
async fn a_domain_that_can_have_no_certificate_is_refused() -> Result<()> {
    for typed in ["a.test:8443", "https://a.test/hall", "192.0.2.1", "a.test, b.test", "*.a.test"] {
        let refusal = serve(&["--domain", typed]).await.err().unwrap().to_string();
        assert!(refusal.contains("such as hall.example.org"), "{refusal}");
    }
    Ok(())
}
