//! A duel between each pair of the three ways in: the terminal client, OpenSSH and Chromium.

use super::browser::{Browser, url};
use super::pty::{Client, word_after};
use super::*;

#[derive(Clone, Copy)]
enum Way {
    Terminal,
    Ssh,
    Browser,
}

enum Player {
    Terminal(Client),
    Browser(Box<Browser>),
}

impl Player {
    /// In the hall, or at the table with this code.
    async fn enter(server: &Server, way: Way, name: &str, code: Option<&str>) -> Result<Self> {
        let link = url(server, &code.map_or("play".into(), |code| format!("join/{code}")));
        let mut player = match way {
            Way::Terminal => Self::Terminal(Client::start(server.folder(), &[&link], &[])?),
            Way::Ssh => Self::Terminal(ssh(server, name, code).await?),
            Way::Browser => Self::Browser(Browser::open("laptop", &link).await?.into()),
        };
        player.sees("What is your name?").await?;
        // SSH fills in the user's name.
        player.press(&format!("{}\r", if let Way::Ssh = way { "" } else { name })).await?;
        Ok(player)
    }

    async fn press(&mut self, keys: &str) -> Result<()> {
        match self {
            Self::Terminal(client) => client.press(keys),
            Self::Browser(browser) => browser.run(&["type", keys]).await.map(drop),
        }
    }

    async fn sees(&mut self, text: &str) -> Result<String> {
        match self {
            Self::Terminal(client) => client.sees(text).await,
            Self::Browser(browser) => browser.sees(text).await,
        }
    }
}

/// With a new key, and nothing of the user's own.
async fn ssh(server: &Server, name: &str, code: Option<&str>) -> Result<Client> {
    let mut keygen = std::process::Command::new("ssh-keygen");
    keygen.args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(server.file("key"));
    assert!(keygen.status()?.success());
    let port = server.ssh_address()?.port();
    let command = code.map(|code| format!("join {code}")).unwrap_or_default();
    let arguments = format!(
        "-F none -i key -o IdentitiesOnly=yes -o IdentityAgent=none -o UserKnownHostsFile=known_hosts
         -o GlobalKnownHostsFile=none -o StrictHostKeyChecking=accept-new -t -p {port} {name}@127.0.0.1 {command}"
    );
    Client::run("ssh", server.folder(), &arguments.split_whitespace().collect::<Vec<_>>(), &[])
}

async fn duel(host: Way, guest: Way) -> Result<()> {
    let server = serve(&["--ssh", "127.0.0.1:0"]).await?;
    let mut ada = Player::enter(&server, host, "Ada", None).await?;
    ada.sees("Join by code").await?;
    ada.press("2i").await?;
    let code = word_after(&ada.sees("waiting…").await?, "/join/");
    let mut players = [ada, Player::enter(&server, guest, "Brin", Some(&code)).await?];
    for player in &mut players {
        player.sees("Choose your class").await?;
        player.press("f").await?;
        player.sees("Current Health: 40").await?;
        player.press("4\r").await?;
    }
    if !players[0].sees("turn 1 of").await?.contains("Your turn") {
        players.reverse();
    }
    for blow in 0..7 {
        let player = &mut players[blow % 2];
        player.sees(&format!("turn {} of", blow + 1)).await?;
        player.press("a").await?;
    }
    players[0].sees("VICTORY").await?;
    let id = word_after(&players[1].sees("/replays/").await?, "/replays/");
    players[1].sees("DEFEAT").await?;
    assert_verifies(&server, &id).await
}

#[tokio::test]
async fn a_terminal_invites_a_browser() -> Result<()> {
    duel(Way::Terminal, Way::Browser).await
}

#[tokio::test]
async fn a_browser_invites_ssh() -> Result<()> {
    duel(Way::Browser, Way::Ssh).await
}

#[tokio::test]
async fn ssh_invites_a_terminal() -> Result<()> {
    duel(Way::Ssh, Way::Terminal).await
}
