//! Each way to cost the server more than a player does.

use std::cell::Cell;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Result, ensure};
use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use sqlx::ConnectOptions;
use tiltyard_games::{Catalog, Match};
use tiltyard_protocol::{MatchId, Seat};
use tiltyard_tests::{Peer, Server, Web, largest_village, made_up_replays, seed, seed_played};
use tokio::io::AsyncWriteExt;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

const RESUMERS: usize = 20;
const STEP: &str = r#"{"do":"move","direction":"up"}"#;

#[derive(Clone, Copy)]
pub(super) enum Abuse {
    Reconnects,
    Inputs,
    Searches,
    Watching,
    Resuming,
    Passwords,
    EmptyFrames,
    Headers,
}

/// What the abusers need to find on the server.
#[derive(Clone)]
pub(super) struct Props {
    server: SocketAddr,
    /// A race in which every seat sent all the commands that it may.
    fullest_replay: MatchId,
    /// Tokens, each with a siege of the largest village that was parked after nine minutes.
    parked: Vec<(Value, Value)>,
}

fn siege() -> Value {
    json!({"type": "create", "game": "siege", "mode": "campaign", "options": {"village": largest_village()}})
}

impl Props {
    pub(super) async fn prepare(server: &mut Server) -> Result<Self> {
        seed(&server.database(), made_up_replays(2000, 50, 1)).await?;
        let spam = |play: &mut Match| {
            Seat::first(4)
                .for_each(|seat| (0..4).for_each(|_| drop(play.command_json(seat, STEP))));
        };
        let race = Catalog::default().find("maze", "race")?;
        let fullest_replay =
            seed_played(&server.database(), race, Default::default(), None, spam).await?;
        server.start().await?;
        let mut parked = Vec::new();
        for number in 0..RESUMERS {
            let mut player = server.player(&format!("Saver {number}")).await?;
            let id = player.ask(siege(), "snapshot").await?["match"].take();
            player.ask(json!({"type": "leave"}), "left").await?;
            parked.push((player.welcome["token"].take(), id));
        }
        server.terminate().await?;
        let age = "DELETE FROM journal; UPDATE unfinished SET tick = 10800;
            UPDATE saves SET entry = CAST(json_set(CAST(entry AS TEXT), '$.tick', 10800) || char(10) AS BLOB)";
        let options = sqlx::sqlite::SqliteConnectOptions::new().filename(server.database());
        sqlx::raw_sql(age).execute(&mut options.connect().await?).await?;
        server.start().await?;
        Ok(Self { server: server.address, fullest_replay, parked })
    }
}

/// Counts its attempts. It lowers its thread's priority, so as not to delay the honest clients.
pub(super) fn run(props: &Props, abuse: Abuse, round: u8, seconds: u64) -> Result<u64> {
    #[cfg(unix)]
    rustix::process::setpriority_process(None, 10)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let address = Ipv4Addr::new(127, 1, round, 1 + abuse as u8);
    let abuser = Abuser { props, abuse, address, attempts: Cell::new(0) };
    runtime.block_on(async {
        timeout(Duration::from_secs(seconds), abuser.run()).await.unwrap_or(Ok(()))
    })?;
    ensure!(abuser.attempts.get() > 0, "{} never got going", abuse.name());
    Ok(abuser.attempts.get())
}

impl Abuse {
    pub(super) const ALL: [Self; 8] = [
        Self::Reconnects,
        Self::Inputs,
        Self::Searches,
        Self::Watching,
        Self::Resuming,
        Self::Passwords,
        Self::EmptyFrames,
        Self::Headers,
    ];

    pub(super) fn name(self) -> &'static str {
        self.facts().0
    }

    /// Its name, and how many clients do it at once.
    fn facts(self) -> (&'static str, usize) {
        match self {
            Self::Reconnects => ("reconnects", 20),
            Self::Inputs => ("inputs", 32),
            Self::Searches => ("searches", 100),
            Self::Watching => ("watching", 200),
            Self::Resuming => ("resuming", RESUMERS),
            Self::Passwords => ("passwords", 20),
            Self::EmptyFrames => ("empty frames", 50),
            Self::Headers => ("headers", 50),
        }
    }
}

struct Abuser<'a> {
    props: &'a Props,
    abuse: Abuse,
    address: Ipv4Addr,
    attempts: Cell<u64>,
}

impl Abuser<'_> {
    /// Each client starts again whenever it is cut off. Only the time-out ends this.
    async fn run(&self) -> Result<()> {
        let mut host = self.greet(json!({"name": format!("Host {}", self.address)})).await?;
        let watch =
            json!({"type": "watch", "match": host.ask(siege(), "snapshot").await?["match"]});
        let clients = (0..self.abuse.facts().1).map(async |number| {
            let mut hello = json!({"name": format!("A{number} {}", self.address)});
            loop {
                let _ = self.client(number, &mut hello, &watch).await;
                sleep(Duration::from_millis(1)).await;
            }
        });
        tokio::join!(join_all(clients), async { while host.socket.next().await.is_some() {} });
        Ok(())
    }

    async fn greet(&self, hello: Value) -> Result<Peer> {
        let mut peer = Peer::connect_from(self.props.server, self.address).await?;
        peer.hello(hello).await?;
        peer.welcome = peer.expect("welcome").await?;
        Ok(peer)
    }

    /// Under the same name each time.
    async fn sign_in(&self, hello: &mut Value) -> Result<Peer> {
        let peer = self.greet(hello.clone()).await?;
        *hello = json!({"token": peer.welcome["token"]});
        Ok(peer)
    }

    async fn client(&self, number: usize, hello: &mut Value, watch: &Value) -> Result<()> {
        match self.abuse {
            Abuse::Reconnects => {
                let mut peer = self.sign_in(hello).await?;
                if peer.welcome["playing"].is_null() {
                    peer.send(json!({"type": "create", "game": "maze", "mode": "solo"})).await?;
                }
                for _ in 0..180 {
                    let command = format!(r#"{{"type":"command","command":{STEP}}}"#);
                    peer.socket.feed(Message::text(command)).await?;
                    self.count();
                }
                peer.socket.flush().await?;
                peer.next().await.map(drop)
            }
            Abuse::Inputs => {
                let part = ["inputs", "verify", "frames", "state?tick=36000"][number % 4];
                self.get(&format!("/api/v1/replays/{}/{part}", self.props.fullest_replay), "").await
            }
            Abuse::Searches => self.get("/api/v1/replays?limit=1000", "").await,
            Abuse::Headers => self.get("/", &"x".repeat(40_000)).await,
            Abuse::Watching => {
                self.repeat(self.greet(json!({})).await?, std::slice::from_ref(watch), 17).await
            }
            Abuse::Resuming => {
                let (token, id) = &self.props.parked[number];
                let messages = [json!({"type": "resume", "match": id}), json!({"type": "leave"})];
                self.repeat(self.greet(json!({"token": token})).await?, &messages, 200).await
            }
            Abuse::Passwords => {
                let set = json!({"type": "set_password", "password": "correct horse"});
                self.repeat(self.sign_in(hello).await?, &[set], 100).await
            }
            Abuse::EmptyFrames => {
                let mut stream = self.sign_in(hello).await?.socket.into_inner();
                stream.write_all(&[0x01, 0x80, 0, 0, 0, 0]).await?;
                loop {
                    stream.write_all(&[0x00, 0x80, 0, 0, 0, 0].repeat(1000)).await?;
                    self.count();
                }
            }
        }
    }

    async fn get(&self, path: &str, padding: &str) -> Result<()> {
        let headers = [("accept-encoding", "gzip"), ("padding", padding)];
        self.count();
        Web::new(self.props.server)
            .calling_from(self.address)
            .request("GET", path, &headers)
            .await
            .map(drop)
    }

    /// Sends the messages in turn, one every so many milliseconds, and reads all that comes.
    async fn repeat(&self, peer: Peer, messages: &[Value], every: u64) -> Result<()> {
        let (mut sink, stream) = peer.socket.split();
        let send = async {
            for message in messages.iter().cycle() {
                sink.send(Message::text(message.to_string())).await?;
                self.count();
                sleep(Duration::from_millis(every)).await;
            }
            Ok(())
        };
        tokio::select! {
            sent = send => sent,
            _ = stream.count() => Ok(()),
        }
    }

    fn count(&self) {
        self.attempts.update(|count| count + 1);
    }
}
