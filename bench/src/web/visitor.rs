//! A newcomer in Chromium, whom `visitor.js` plays, and the host who has invited them.

use std::net::SocketAddr;
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tiltyard_tests::{Peer, Server};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::machine::project;

/// Chromium closes when this is dropped, since that ends the script's input.
pub(super) struct Visitor {
    node: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    visits: usize,
}

pub(super) struct Table {
    host: Peer,
    link: String,
    guest: String,
}

impl Visitor {
    pub(super) fn start() -> Result<Self> {
        let mut node = Command::new("node")
            .arg(project().join("bench/src/web/visitor.js"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("this benchmark needs Node.js")?;
        let (input, output) = node.stdin.take().zip(node.stdout.take()).context("no pipes")?;
        Ok(Self { node, input, output: BufReader::new(output).lines(), visits: 0 })
    }

    /// Opens a table for two, whose link leads through `near`.
    pub(super) async fn invite(
        &mut self,
        server: &Server,
        near: SocketAddr,
        mut create: Value,
    ) -> Result<Table> {
        self.visits += 1;
        let mut host = server.player(&format!("Host {}", self.visits)).await?;
        (create["type"], create["seats"]) = ("create".into(), 2.into());
        let table = host.ask(create, "table").await?;
        let link = format!("http://{near}/join/{}", table["code"].as_str().context("no code")?);
        Ok(Table { host, link, guest: format!("Guest {}", self.visits) })
    }

    /// Runs one of the script's commands, while the host does its `part` and then only listens.
    pub(super) async fn visit<T: DeserializeOwned>(
        &mut self,
        Table { mut host, link, guest }: Table,
        mut command: Value,
        part: impl AsyncFnOnce(&mut Peer) -> Result<()>,
    ) -> Result<T> {
        (command["link"], command["name"]) = (link.into(), guest.into());
        self.input.write_all(format!("{command}\n").as_bytes()).await?;
        let hosting = async {
            host.expect("snapshot").await?;
            part(&mut host).await?;
            while host.socket.next().await.transpose()?.is_some() {}
            bail!("the host was dropped")
        };
        let line = tokio::select! {
            line = self.output.next_line() => line?,
            failure = hosting => return failure,
        };
        let line = line.context("the browser failed; it needs `npm ci` and Chromium")?;
        // The match must not run on beside the next one.
        host.send(json!({ "type": "resign" })).await?;
        Ok(serde_json::from_str(&line)?)
    }

    pub(super) async fn close(mut self) -> Result<()> {
        drop(self.input);
        self.node.wait().await?;
        Ok(())
    }
}
