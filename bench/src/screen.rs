//! A visitor's keyboard and its screen of 80×24, by any of the ways in.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::OptionFuture;
use serde_json::json;
use tiltyard_tests::{Heard, Page, TIMEOUT};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::time::{Instant, Interval, interval, sleep_until, timeout};

/// As a finger does.
const KEY_DOWN: Duration = Duration::from_millis(80);
/// As the page's script does.
const BETWEEN_PINGS: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub(crate) enum Way {
    Page(SocketAddr),
    Ssh(SocketAddr),
    Client { program: String, server: SocketAddr, config: PathBuf },
}

pub(crate) enum Screen {
    Page { page: Box<Page>, held: Option<(String, Instant)>, ping: Interval },
    Terminal { child: Child, parser: Box<vt100::Parser>, bytes: usize },
}

impl Screen {
    /// A new player, in the hall.
    pub(crate) async fn open(way: &Way, from: Ipv4Addr, name: &str) -> Result<Self> {
        let mut screen = match way {
            Way::Page(server) => {
                let page = Page::named(*server, from, name).await?.into();
                return Ok(Self::Page { page, held: None, ping: interval(BETWEEN_PINGS) });
            }
            Way::Ssh(server) => Self::run(Command::new("ssh").args(
                format!(
                    "-tt -F none -e none -o PubkeyAuthentication=no -o StrictHostKeyChecking=no \
                     -o UserKnownHostsFile=/dev/null -b {from} -p {} {name}@{}",
                    server.port(),
                    server.ip()
                )
                .split(' '),
            ))?,
            // `script` lends it a terminal.
            Way::Client { program, server, config } => Self::run(
                Command::new("script")
                    .arg("-qfc")
                    .arg(format!(r#"stty rows 24 cols 80; exec "$CLIENT" --server {server}"#))
                    .arg("/dev/null")
                    .envs([("SHELL", "/bin/sh"), ("CLIENT", program)])
                    .env("XDG_CONFIG_HOME", config),
            )?,
        };
        screen.sees("What is your name?").await?;
        // SSH has filled in the user's.
        for key in name.chars().filter(|_| !matches!(way, Way::Ssh(_))).chain(['\r']) {
            screen.press(key).await?;
        }
        screen.sees("Join by code").await?;
        Ok(screen)
    }

    fn run(command: &mut Command) -> Result<Self> {
        command.envs([("TERM", "xterm"), ("LC_ALL", "C.UTF-8")]).env_remove("NO_COLOR");
        command.stderr(Stdio::null());
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let parser = vt100::Parser::new(24.try_into()?, 80.try_into()?, 0).into();
        Ok(Self::Terminal { child, parser, bytes: 0 })
    }

    /// The terminal client's own process.
    pub(crate) fn client(&self) -> Result<u32> {
        let Self::Terminal { child, .. } = self else { bail!("a page has no process") };
        let script = child.id().context("the client has exited")?;
        Ok(std::fs::read_to_string(format!("/proc/{script}/task/{script}/children"))?
            .trim()
            .parse()?)
    }

    pub(crate) async fn press(&mut self, key: char) -> Result<()> {
        match self {
            Self::Page { page, held, .. } => {
                let key = if key == '\r' { "Enter".into() } else { key.to_string() };
                if let Some((key, _)) = held.replace((key.clone(), Instant::now() + KEY_DOWN)) {
                    page.send(json!({"type": "release", "key": key})).await?;
                }
                page.send(json!({"type": "press", "key": key})).await
            }
            Self::Terminal { child, .. } => {
                Ok(child.stdin.as_mut().context("no pipe")?.write_all(&[key as u8]).await?)
            }
        }
    }

    /// Reads until the screen fits, and says whether it did in time.
    pub(crate) async fn watch(
        &mut self,
        most: Duration,
        fits: impl Fn(&Self) -> bool,
    ) -> Result<bool> {
        let reading = async {
            while !fits(self) {
                self.read().await?;
            }
            Ok(true)
        };
        timeout(most, reading).await.unwrap_or(Ok(false))
    }

    pub(crate) async fn wait(&mut self, time: Duration) -> Result<()> {
        self.watch(time, |_| false).await.map(drop)
    }

    pub(crate) async fn sees(&mut self, text: &str) -> Result<()> {
        let seen = self.watch(TIMEOUT, |screen| screen.text().contains(text)).await?;
        ensure!(seen, "expecting {text:?} on:\n{}", self.text());
        Ok(())
    }

    async fn read(&mut self) -> Result<()> {
        match self {
            Self::Page { page, held, ping } => tokio::select! {
                heard = page.next() => if let Heard::Closed { text, .. } = heard? {
                    bail!(text)
                },
                Some(()) = OptionFuture::from(held.as_ref().map(|(_, until)| sleep_until(*until))) => {
                    page.send(json!({"type": "release", "key": held.take().map(|(key, _)| key)})).await?
                }
                _ = ping.tick() => page.send(json!({"type": "ping"})).await?,
            },
            Self::Terminal { child, parser, bytes } => {
                let mut piece = [0; 4096];
                let count = child.stdout.as_mut().context("no pipe")?.read(&mut piece).await?;
                ensure!(count > 0, "the program has exited");
                parser.process(&piece[..count]);
                *bytes += count;
            }
        }
        Ok(())
    }

    /// What has been read since this was last asked.
    pub(crate) fn take_bytes(&mut self) -> usize {
        std::mem::take(match self {
            Self::Page { page, .. } => &mut page.bytes,
            Self::Terminal { bytes, .. } => bytes,
        })
    }

    pub(crate) fn at(&self, (x, y): (i16, i16)) -> char {
        let symbol = match self {
            Self::Page { page, .. } => {
                page.rows.get(y as usize).and_then(|row| row.get(x as usize)).copied()
            }
            Self::Terminal { parser, .. } => parser
                .screen()
                .cell(y as u16, x as u16)
                .and_then(|one| one.contents().chars().next()),
        };
        symbol.unwrap_or(' ')
    }

    pub(crate) fn row(&self, y: i16) -> String {
        (0..80).map(|x| self.at((x, y))).collect()
    }

    pub(crate) fn text(&self) -> String {
        (0..24).map(|y| self.row(y) + "\n").collect()
    }
}
