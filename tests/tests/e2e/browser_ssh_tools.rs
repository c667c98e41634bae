//! A duel between each pair of the three ways in: the terminal client, OpenSSH and a browser, of
//! each engine.

use super::browser::{Browser, HALL, url};
use super::pty::{Client, word_after};
use super::*;

#[derive(Clone, Copy)]
enum Way {
    Terminal,
    Ssh,
    Browser(&'static str),
}

enum Player {
    Terminal(Client),
    Browser(Box<Browser>),
}

impl Player {
    /// In the hall, or at the table with this code.
    async fn enter(server: &Server, way: Way, name: &str, code: Option<&str>) -> Result<Self> {
        let link = url(server, &code.map_or("play".into(), |code| format!("join/{code}")));
        let mut client = match way {
            Way::Terminal => Client::start(server.folder(), &[&link], &[])?,
            Way::Ssh => ssh(server, name, code).await?,
            Way::Browser(device) => {
                let mut browser = Browser::open(device, &link).await?;
                browser.sign_in(name, code.map_or(HALL, |_| "Fighter")).await?;
                return Ok(Self::Browser(browser.into()));
            }
        };
        client.sees("What is your name?").await?;
        // SSH fills in the user's name.
        client.press(&format!("{}\r", if let Way::Ssh = way { "" } else { name }))?;
        Ok(Self::Terminal(client))
    }

    /// The same deed, as keys in a terminal and as buttons in a browser.
    async fn act(&mut self, keys: &str, buttons: &[&str]) -> Result<()> {
        match self {
            Self::Terminal(client) => client.press(keys),
            Self::Browser(browser) => browser.uses(buttons).await,
        }
    }

    async fn sees(&mut self, in_terminal: &str, in_browser: &str) -> Result<String> {
        match self {
            Self::Terminal(client) => client.sees(in_terminal).await,
            Self::Browser(browser) => browser.sees(in_browser).await,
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
    ada.sees(HALL, HALL).await?;
    ada.act(&format!("{CLASSIC}i"), &["Invite a friend", "Classic duel$"]).await?;
    let code = word_after(&ada.sees("waiting…", "Waiting for a friend").await?, "/join/");
    let mut players = [ada, Player::enter(&server, guest, "Brin", Some(&code)).await?];
    for player in &mut players {
        player.sees("Choose your class", "Fighter").await?;
        player.act("f", &["Fighter"]).await?;
        player.sees("Current Health: 40", "Health 40").await?;
        player.act("4\r", &["Sword", "Ready"]).await?;
    }
    if !players[0].sees("Turn 1 of", "Turn 1").await?.contains("Your turn") {
        players.reverse();
    }
    for turn in 1..=7 {
        let player = &mut players[(turn - 1) % 2];
        player.sees(&format!("Turn {turn} of"), &format!("Turn {turn}")).await?;
        player.act("a", &["Attack"]).await?;
    }
    players[0].sees("VICTORY", "Victory").await?;
    players[1].sees("DEFEAT", "Defeat").await?;
    let replay = server.web().json("/api/v1/replays").await?["replays"][0]["id"].take();
    assert_verifies(&server, replay.as_str().unwrap()).await
}

#[tokio::test]
async fn a_terminal_invites_chromium() -> Result<()> {
    duel(Way::Terminal, Way::Browser("laptop")).await
}

#[tokio::test]
async fn chromium_invites_ssh() -> Result<()> {
    duel(Way::Browser("laptop"), Way::Ssh).await
}

#[tokio::test]
async fn ssh_invites_a_terminal() -> Result<()> {
    duel(Way::Ssh, Way::Terminal).await
}

#[tokio::test]
async fn firefox_invites_chromium() -> Result<()> {
    duel(Way::Browser("firefox"), Way::Browser("laptop")).await
}

#[tokio::test]
async fn a_terminal_invites_webkit() -> Result<()> {
    duel(Way::Terminal, Way::Browser("webkit")).await
}
