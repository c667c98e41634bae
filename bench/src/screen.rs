//! A visitor's keyboard and screen, over SSH or in the terminal client.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tiltyard_tests::TIMEOUT;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::time::timeout;

/// Each has a window of 80×24, unless it says otherwise.
#[derive(Clone)]
pub(crate) enum Way {
    Ssh(SocketAddr),
    /// It asks for the largest window that there can be.
    HugeSsh(SocketAddr),
    Client {
        program: String,
        server: SocketAddr,
        config: PathBuf,
    },
}

pub(crate) struct Screen {
    pub(crate) child: Child,
    parser: vt100::Parser,
    bytes: usize,
}

/// `script` lends the shell command a terminal of this size.
fn in_terminal(columns: u16, rows: u16, line: &str) -> Command {
    let mut script = Command::new("script");
    script.args(["-qfc", &format!("stty cols {columns} rows {rows}; exec {line}"), "/dev/null"]);
    script.env("SHELL", "/bin/sh");
    script
}

impl Screen {
    /// It has read nothing yet.
    pub(crate) fn start(way: &Way, from: Ipv4Addr, name: &str) -> Result<Self> {
        let options = |server: &SocketAddr| {
            format!(
                "-tt -F none -e none -o PubkeyAuthentication=no -o StrictHostKeyChecking=no \
                 -o UserKnownHostsFile=/dev/null -b {from} -p {} {name}@{}",
                server.port(),
                server.ip()
            )
        };
        match way {
            Way::Ssh(server) => {
                Self::run(Command::new("ssh").args(options(server).split(' ')), 80, 24)
            }
            Way::HugeSsh(server) => {
                let line = format!("ssh {}", options(server));
                Self::run(&mut in_terminal(u16::MAX, u16::MAX, &line), 200, 60)
            }
            Way::Client { program, server, config } => {
                let mut client = in_terminal(80, 24, &format!(r#""$CLIENT" --server {server}"#));
                Self::run(client.env("CLIENT", program).env("XDG_CONFIG_HOME", config), 80, 24)
            }
        }
    }

    /// A new player, in the hall.
    pub(crate) async fn open(way: &Way, from: Ipv4Addr, name: &str) -> Result<Self> {
        let mut screen = Self::start(way, from, name)?;
        screen.sees("What is your name?").await?;
        // SSH has filled in the user's.
        for key in name.chars().filter(|_| matches!(way, Way::Client { .. })).chain(['\r']) {
            screen.press(key).await?;
        }
        screen.sees("Join by code").await?;
        Ok(screen)
    }

    fn run(command: &mut Command, columns: u16, rows: u16) -> Result<Self> {
        command.envs([("TERM", "xterm"), ("LC_ALL", "C.UTF-8")]).env_remove("NO_COLOR");
        command.stderr(Stdio::null());
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let parser = vt100::Parser::new(rows.try_into()?, columns.try_into()?, 0);
        Ok(Self { child, parser, bytes: 0 })
    }

    pub(crate) async fn press(&mut self, key: char) -> Result<()> {
        Ok(self.child.stdin.as_mut().context("no pipe")?.write_all(&[key as u8]).await?)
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
        let mut piece = [0; 4096];
        let count = self.child.stdout.as_mut().context("no pipe")?.read(&mut piece).await?;
        ensure!(count > 0, "the program has exited");
        self.parser.process(&piece[..count]);
        self.bytes += count;
        Ok(())
    }

    /// What has been read since this was last asked.
    pub(crate) fn take_bytes(&mut self) -> usize {
        std::mem::take(&mut self.bytes)
    }

    pub(crate) fn at(&self, (x, y): (i16, i16)) -> char {
        let cell = self.parser.screen().cell(y as u16, x as u16);
        cell.and_then(|one| one.contents().chars().next()).unwrap_or(' ')
    }

    pub(crate) fn row(&self, y: i16) -> String {
        (0..80).map(|x| self.at((x, y))).collect()
    }

    pub(crate) fn text(&self) -> String {
        self.parser.screen().contents()
    }
}
