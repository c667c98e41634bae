//! A server process of our own, with its own database and port.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context, Result, bail};
#[cfg(unix)]
use rustix::process::Signal;
use tempfile::TempDir;

use crate::process::output;
use crate::{Peer, Urls, Web, eventually};

pub struct Server {
    /// The program and its arguments, less `--listen` and `--database`.
    pub command: Vec<String>,
    pub address: SocketAddr,
    /// Without them it runs on its file. With them, it imports that, if there is one, when it first starts.
    pub urls: Option<Urls>,
    folder: TempDir,
    child: Option<Child>,
}

impl Server {
    /// Not yet running, so that its database can be prepared. With `TEST_ON_POSTGRES` set, it is a node.
    pub fn new(command: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        let server = Self::on_file(command)?;
        #[cfg(unix)]
        if std::env::var_os("TEST_ON_POSTGRES").is_some() {
            let mut node = server;
            node.urls = Some(crate::Services::shared()?.new_hall()?);
            return Ok(node);
        }
        Ok(server)
    }

    pub fn on_file(command: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        Ok(Self {
            command: command.into_iter().map(|word| word.to_string()).collect(),
            address: ([127, 0, 0, 1], 0).into(),
            urls: None,
            folder: tempfile::tempdir()?,
            child: None,
        })
    }

    /// With its flags and its database.
    pub fn program(&self) -> Command {
        let mut program = Command::new(&self.command[0]);
        // The matches that are parked in fixtures must not expire as the calendar moves on.
        program.args(&self.command[1..]).env("TILTYARD_PARKED_DAYS", "100000");
        // A backup would take time from each start, and disturb what a benchmark measures.
        program.env("TILTYARD_KEEP_BACKUPS", "0");
        match &self.urls {
            Some(urls) => program.args(urls.flags()),
            None => program.arg("--database").arg(self.database()),
        };
        program
    }

    /// Starts it, and waits for nothing.
    pub fn spawn(&mut self) -> Result<&mut Child> {
        if self.urls.is_some() && self.database().exists() {
            output(self.program().arg("import").arg(self.database()))?;
            fs::rename(self.database(), self.file("imported.db"))?;
        }
        let log = File::options().create(true).append(true).open(self.file("log"))?;
        let child = self
            .program()
            .args(["--listen", &self.address.to_string()])
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()?;
        Ok(self.child.insert(child))
    }

    /// After the first time, it listens where it did before. An error holds the server's output.
    pub async fn start(&mut self) -> Result<()> {
        let (log, already_logged) = (self.file("log"), self.log().len());
        let child = self.spawn()?;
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

    /// SIGTERM where there is such a thing, and the wait for its exit.
    pub async fn terminate(&mut self) -> Result<ExitStatus> {
        #[cfg(unix)]
        crate::signal(self.pid(), Signal::TERM)?;
        #[cfg(not(unix))]
        self.child.as_mut().map(Child::kill).transpose()?;
        self.exit().await
    }

    pub async fn exit(&mut self) -> Result<ExitStatus> {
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

    /// Where it last said that it serves SSH.
    pub fn ssh_address(&self) -> Result<SocketAddr> {
        let log = self.log();
        let (_, rest) = log.rsplit_once("serving SSH on ").context("it has no --ssh")?;
        Ok(rest.lines().next().unwrap_or_default().parse()?)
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
