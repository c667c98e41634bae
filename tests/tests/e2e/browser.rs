//! A real browser, through `tests/browser/driver.js`. Any error in its console fails the test.

use std::process::Stdio;

use anyhow::{Context, ensure};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{ChildStdin, ChildStdout, Command};

use super::*;

pub(super) const PAGE: &str = "document.body.innerText";
pub(super) const ADDRESS: &str = "location.href";
pub(super) const TITLE: &str = "document.title";
pub(super) const HALL: &str = "Join by code";

/// The driver closes the browser and exits once its input ends.
pub(super) struct Browser {
    commands: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

pub(super) fn url(server: &Server, path: &str) -> String {
    format!("http://{}/{path}", server.address)
}

/// Ada at a table, and the path of its link.
pub(super) async fn invitation(server: &Server, create: Value) -> Result<(Peer, String)> {
    let mut ada = server.player("Ada").await?;
    let table = ada.ask(create, "table").await?;
    Ok((ada, format!("join/{}", table["code"].as_str().unwrap())))
}

/// A classic duel in which the guest strikes first.
pub(super) fn guest_first() -> Value {
    with(table("arena/classic"), "options", json!({ "first_seat": 1 }))
}

pub(super) async fn ready_as_wizard(peer: &mut Peer) -> Result<()> {
    peer.command(json!({"do": "choose", "class": "wizard"})).await?;
    peer.command(json!({"do": "ready"})).await
}

impl Browser {
    /// `device` is Chromium as a `laptop` or a `phone`, or else `firefox` or `webkit`.
    pub(super) fn start(device: &str) -> Result<Self> {
        let mut driver = Command::new("node")
            .args([concat!(env!("CARGO_MANIFEST_DIR"), "/browser/driver.js"), device])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot run node")?;
        let answers = BufReader::new(driver.stdout.take().unwrap()).lines();
        Ok(Self { commands: driver.stdin.take().unwrap(), answers })
    }

    pub(super) async fn open(device: &str, url: &str) -> Result<Self> {
        let mut browser = Self::start(device)?;
        browser.run(&["go", url]).await?;
        Ok(browser)
    }

    /// In the hall, under this name.
    pub(super) async fn named(server: &Server, device: &str, name: &str) -> Result<Self> {
        let mut browser = Self::open(device, &url(server, "play")).await?;
        browser.sign_in(name, HALL).await?;
        Ok(browser)
    }

    pub(super) async fn sign_in(&mut self, name: &str, then: &str) -> Result<String> {
        self.run(&["fill", "Name", name]).await?;
        self.use_for("Play$|Take your seat", then).await
    }

    pub(super) async fn run(&mut self, command: &[&str]) -> Result<Value> {
        self.commands.write_all(format!("{}\n", json!(command)).as_bytes()).await?;
        let line = self.answers.next_line().await?;
        let mut answer: Value =
            line.context("the driver ended: has `npm ci` been run?")?.parse()?;
        ensure!(answer["problems"] == json!([]), "{command:?}: {}", answer["problems"]);
        Ok(answer["value"].take())
    }

    pub(super) async fn press_for(&mut self, keys: &str, text: &str) -> Result<String> {
        self.run(&["type", keys]).await?;
        self.sees(text).await
    }

    /// Taps or clicks each button or link in turn, by a pattern for how its name begins.
    pub(super) async fn uses(&mut self, controls: &[&str]) -> Result<()> {
        for control in controls {
            self.run(&["use", control]).await?;
        }
        Ok(())
    }

    pub(super) async fn use_for(&mut self, control: &str, text: &str) -> Result<String> {
        self.uses(&[control]).await?;
        self.sees(text).await
    }

    pub(super) async fn goes(&mut self, url: &str, text: &str) -> Result<String> {
        self.run(&["go", url]).await?;
        self.sees(text).await
    }

    /// Loads the page again, which must then have this text as it had before.
    pub(super) async fn reloads(&mut self, text: &str) -> Result<String> {
        self.sees(text).await?;
        self.run(&["reload"]).await?;
        self.sees(text).await
    }

    pub(super) async fn read(&mut self, script: &str) -> Result<String> {
        Ok(self
            .run(&["evaluate", &format!("Promise.resolve({script}).then(String)")])
            .await?
            .as_str()
            .unwrap()
            .into())
    }

    pub(super) async fn sees(&mut self, text: &str) -> Result<String> {
        self.finds(PAGE, text).await
    }

    /// Waits until what the script gives has this text in it.
    pub(super) async fn finds(&mut self, script: &str, text: &str) -> Result<String> {
        let found = eventually(text, async || match self.read(script).await {
            Ok(value) if !value.contains(text) => None,
            found => Some(found),
        });
        match found.await {
            Ok(found) => found,
            Err(error) => {
                let (value, page) = (self.read(script).await?, self.read(PAGE).await?);
                Err(error.context(format!("{script} was {value:.200}, and the page:\n{page}")))
            }
        }
    }
}
