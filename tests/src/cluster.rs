//! A hall of several nodes, each of which can be killed, frozen or cut off.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use crate::{Server, Services, Urls, eventually};

pub struct Cluster {
    pub nodes: Vec<Server>,
    /// Straight to the services.
    pub urls: Urls,
    pub services: Services,
    cuts: Vec<watch::Sender<Cut>>,
}

/// Which of a node's wires are cut. Each cut includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Cut {
    Nothing,
    ToNats,
    All,
}

impl Cluster {
    /// The hall runs on the first node. Nodes that are to be cut off need `wires` of their own.
    pub async fn start(services: Services, nodes: Vec<Server>, wires: bool) -> Result<Self> {
        let urls = services.new_hall()?;
        let mut cluster = Self { nodes: Vec::new(), urls, services, cuts: Vec::new() };
        for mut node in nodes {
            let (mut urls, cut) = (cluster.urls.clone(), watch::Sender::new(Cut::Nothing));
            if wires {
                urls.postgres = wire(urls.postgres, cut.subscribe(), Cut::All).await?;
                urls.nats = wire(urls.nats, cut.subscribe(), Cut::ToNats).await?;
            }
            node.urls = Some(urls);
            node.start().await?;
            node.spectator().await?;
            cluster.nodes.push(node);
            cluster.cuts.push(cut);
        }
        Ok(cluster)
    }

    /// From both services. Its clients still reach it.
    pub fn cut_off(&self, node: usize, is_cut_off: bool) {
        self.cuts[node].send_replace(if is_cut_off { Cut::All } else { Cut::Nothing });
    }

    /// It hears the other nodes and reaches PostgreSQL, but nobody hears it.
    pub fn mute(&self, node: usize) {
        self.cuts[node].send_replace(Cut::ToNats);
    }

    /// The one that it last joined with.
    pub fn id_of(&self, node: usize) -> Option<String> {
        Some(self.nodes[node].log().rsplit_once("joined as node ")?.1.lines().next()?.to_owned())
    }

    /// Off this thread, which may be carrying the wires.
    async fn ask(&self, query: &str) -> Option<String> {
        let (urls, query) = (self.urls.clone(), query.to_owned());
        tokio::task::spawn_blocking(move || urls.sql(&query)).await.ok()?.ok()
    }

    /// The node whose id a query gives, once it gives one.
    pub async fn find(&self, query: &str) -> Result<usize> {
        eventually(query, async || {
            let id = self.ask(query).await?;
            (0..self.nodes.len()).find(|node| self.id_of(*node).as_ref() == Some(&id))
        })
        .await
    }

    pub async fn hall(&self) -> Result<usize> {
        self.find("SELECT node FROM hall").await
    }

    /// Waits until these nodes, and no others, have leases and lead to the hall.
    pub async fn settle(&self) -> Result<()> {
        let is_settled = async || {
            let ids = (0..self.nodes.len()).map(|node| self.id_of(node));
            let mut ids = ids.collect::<Option<Vec<_>>>()?;
            ids.sort();
            let leases = self.ask("SELECT id FROM nodes ORDER BY id").await?;
            (leases == ids.join("\n")).then_some(())?;
            for node in &self.nodes {
                node.web().text("/healthz").await.ok()?;
                node.spectator().await.ok()?;
            }
            Some(())
        };
        eventually("the nodes to settle", is_settled).await.with_context(|| self.logs())
    }

    pub fn logs(&self) -> String {
        Vec::from_iter(self.nodes.iter().map(Server::log)).join("\n")
    }
}

/// Gives an address that leads to `far`. While it is cut, bytes wait, as TCP's do.
async fn wire(far: SocketAddr, cut: watch::Receiver<Cut>, outward: Cut) -> Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            let Ok(far) = TcpStream::connect(far).await else { continue };
            let _ = (near.set_nodelay(true), far.set_nodelay(true));
            let ((from_near, to_near), (from_far, to_far)) = (near.into_split(), far.into_split());
            tokio::spawn(carry(from_near, to_far, cut.clone(), outward));
            tokio::spawn(carry(from_far, to_near, cut.clone(), Cut::All));
        }
    });
    Ok(address)
}

async fn carry(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    mut cut: watch::Receiver<Cut>,
    stopped_by: Cut,
) -> Option<()> {
    let mut buffer = vec![0; 64 << 10];
    loop {
        let count = from.read(&mut buffer).await.unwrap_or(0);
        cut.wait_for(|cut| *cut < stopped_by).await.ok()?;
        to.write_all(buffer.get(..count).filter(|bytes| !bytes.is_empty())?).await.ok()?;
    }
}
