//! A server process of our own, with its own database and port.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::{Peer, Web, eventually};

pub struct Server {
    /// The program and its arguments, less `--listen` and `--database`.
    pub command: Vec<String>,
    pub address: SocketAddr,
    folder: TempDir,
    child: Option<Child>,
}

pub fn signal(pid: u32, signal: Signal) -> Result<()> {
    Ok(kill_process(Pid::from_raw(pid.cast_signed()).context("no such process")?, signal)?)
}

impl Server {
    /// Not yet running, so that its database can be prepared.
    pub fn new(command: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        Ok(Self {
            command: command.into_iter().map(|word| word.to_string()).collect(),
            address: ([127, 0, 0, 1], 0).into(),
            folder: tempfile::tempdir()?,
            child: None,
        })
    }

    /// After the first time, it listens where it did before. An error holds the server's output.
    pub async fn start(&mut self) -> Result<()> {
        let (log, already_logged) = (self.file("log"), self.log().len());
        let output = File::options().create(true).append(true).open(&log)?;
        let child = Command::new(&self.command[0])
            .args(&self.command[1..])
            .args(["--listen", &self.address.to_string(), "--database"])
            .arg(self.database())
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()?;
        let child = self.child.insert(child);
        let started = eventually("the server to listen", async || {
            let exited = child.try_wait().ok()?.is_some();
            let text = fs::read_to_string(&log).ok()?.split_off(already_logged);
            let address = text
                .split_once("listening on ")
                .and_then(|(_, rest)| rest.split_once([' ', '\n'])?.0.parse().ok());
            address.map(Ok).or(exited.then_some(Err(text)))
        });
        match started.await? {
            Ok(address) => self.address = address,
            Err(output) => bail!("the server did not start: {output}"),
        }
        Ok(())
    }

    pub fn pid(&self) -> u32 {
        self.child.as_ref().map_or(0, Child::id)
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }

    /// SIGTERM, and the wait for its exit.
    pub async fn terminate(&mut self) -> Result<ExitStatus> {
        signal(self.pid(), Signal::TERM)?;
        let child = self.child.as_mut().context("the server is not running")?;
        let status = eventually("the server to exit", async || child.try_wait().ok()?).await?;
        self.child = None;
        Ok(status)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn database(&self) -> PathBuf {
        self.file("hall.db")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.file("log")).unwrap_or_default()
    }

    pub fn web(&self) -> Web {
        Web::new(self.address)
    }

    /// A new player.
    pub async fn player(&self, name: &str) -> Result<Peer> {
        Peer::greet(self.address, serde_json::json!({ "name": name })).await
    }

    /// The same player, on a new connection.
    pub async fn again(&self, peer: &Peer) -> Result<Peer> {
        Peer::greet(self.address, serde_json::json!({ "token": peer.welcome["token"] })).await
    }

    pub async fn spectator(&self) -> Result<Peer> {
        Peer::greet(self.address, serde_json::json!({})).await
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}
