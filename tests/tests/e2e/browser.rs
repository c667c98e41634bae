//! A real Chromium, through `tests/browser/driver.js`. Any error in its console fails the test.

use std::process::Stdio;

use anyhow::{Context, ensure};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{ChildStdin, ChildStdout, Command};

use super::*;

const SCREEN: &str = "document.getElementById('screen')?.textContent";
/// What the page says around the screen, if it is in sight.
pub(super) const PAGE: &str = "document.body.innerText";

/// The driver closes Chromium and exits once its input ends.
pub(super) struct Browser {
    commands: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

pub(super) fn url(server: &Server, path: &str) -> String {
    format!("http://{}/{path}", server.address)
}

impl Browser {
    /// `device` is `laptop` or `phone`.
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
        browser.sign_in(name, "Join by code").await?;
        Ok(browser)
    }

    pub(super) async fn sign_in(&mut self, name: &str, then: &str) -> Result<String> {
        self.sees("What is your name?").await?;
        self.press_for(&format!("{name}\r"), then).await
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

    pub(super) async fn tap_for(&mut self, button: &str, text: &str) -> Result<String> {
        self.run(&["tap", button]).await?;
        self.sees(text).await
    }

    pub(super) async fn read(&mut self, script: &str) -> Result<String> {
        Ok(self.run(&["evaluate", &format!("String({script})")]).await?.as_str().unwrap().into())
    }

    pub(super) async fn sees(&mut self, text: &str) -> Result<String> {
        self.finds(SCREEN, text).await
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
