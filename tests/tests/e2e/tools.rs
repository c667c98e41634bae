//! With the programs that people put beside Tiltyard: Python, curl and jq, and nginx.

use std::path::Path;
use std::process::Stdio;

use tokio::process::Command;

use super::pty::Client;
use super::*;

fn project(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub(super) async fn run(command: &mut Command) -> Result<String> {
    let output = command.output().await?;
    anyhow::ensure!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// The fenced blocks of one language in a page of the docs.
fn blocks(page: &str, language: &str) -> Result<Vec<String>> {
    let text = std::fs::read_to_string(project(page))?;
    let fenced = text.split("```").skip(1).step_by(2);
    Ok(fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
        .collect())
}

#[tokio::test]
async fn the_python_bot_plays_duels_back_to_back() -> Result<()> {
    let server = serve(&[]).await?;
    let url = format!("ws://{}/ws", server.address);
    let output = run(Command::new("python3")
        .arg(project("examples/duel_bot.py"))
        .args([&url, "Snake", "2"]))
    .await?;
    assert_eq!(output.lines().count(), 2);
    for line in output.lines() {
        assert_eq!(await_replay(&server, &line[..36]).await?["outcome"]["reason"], "played_out");
    }
    Ok(())
}

#[tokio::test]
async fn every_recipe_in_the_docs_prints_what_it_says() -> Result<()> {
    let server = serve(&[]).await?;
    short_duel(&server, ["Ada", "Brin"]).await?;
    let (recipes, results) = (blocks("docs/recipes.md", "sh")?, blocks("docs/recipes.md", "text")?);
    assert!(recipes.len() >= 5 && recipes.len() == results.len());
    for (recipe, result) in recipes.iter().zip(results) {
        let script = recipe.replace("localhost:7878", &server.address.to_string());
        let output = run(Command::new("bash")
            .args(["-euo", "pipefail", "-c", &script])
            .current_dir(server.folder()))
        .await?;
        assert_eq!(output, result, "{recipe}");
    }
    Ok(())
}

/// With the documented block. `settings` go on from the address that it listens at.
pub(super) async fn nginx(
    server: &Server,
    port: u16,
    settings: &str,
) -> Result<tokio::process::Child> {
    let location = blocks("docs/proxies.md", "nginx")?[0]
        .replace("127.0.0.1:7878", &server.address.to_string());
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path temp;"))
        .concat();
    let config = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary}
         server {{ listen 127.0.0.1:{port} {settings}; {location} }} }}"
    );
    std::fs::write(server.file("nginx.conf"), config)?;
    let nginx = Command::new("nginx")
        .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
        .arg(server.folder())
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    eventually("nginx", async || std::net::TcpStream::connect(("127.0.0.1", port)).ok()).await?;
    Ok(nginx)
}

#[tokio::test]
async fn behind_nginx_with_tls_and_a_prefix_an_idle_client_stays_connected() -> Result<()> {
    let server = serve(&["--trusted-proxies", "127.0.0.1", "--silence-seconds", "1"]).await?;
    let certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=localhost \
        -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:false -keyout key.pem -out cert.pem";
    run(Command::new("openssl").args(certificate.split_whitespace()).current_dir(server.folder()))
        .await?;
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    // With a time-out short enough to wait out.
    let tls = "ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; proxy_read_timeout 3s";
    let _nginx = nginx(&server, port, tls).await?;

    let arguments = ["--server", &format!("wss://localhost:{port}/tiltyard"), "--name", "Ada"];
    let mut distrustful = Client::start(server.folder(), &arguments, &[])?;
    assert_eq!(distrustful.exit().await?, 1);
    distrustful.sees("certificate").await?;
    eventually("advice", async || distrustful.bytes().contains("SSL_CERT_FILE").then_some(()))
        .await?;
    let by_number = ["--server", &format!("https://127.0.0.1:{port}/tiltyard")];
    let misnamed = Client::start(server.folder(), &by_number, &[("SSL_CERT_FILE", "cert.pem")])?;
    eventually("the name to be blamed", async || {
        misnamed.bytes().contains("its certificate is for another name").then_some(())
    })
    .await?;
    let mut client = Client::start(server.folder(), &arguments, &[("SSL_CERT_FILE", "cert.pem")])?;
    client.sees("Join by code").await?;
    tokio::time::sleep(std::time::Duration::from_secs(7)).await;
    client.press_for(&format!("{CLASSIC}\r"), "Choose your class").await?;
    client.resign_for(&format!("curl https://localhost:{port}/tiltyard/")).await?;
    client.press_for("v", "seek").await?;
    assert!(!client.bytes().contains("lost:"));
    Ok(())
}
