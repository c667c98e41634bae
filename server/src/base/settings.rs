//! Every setting and limit. Each is a flag and a `TILTYARD_*` variable.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use ipnet::IpNet;
use tiltyard_protocol::Address;
use tiltyard_protocol::text::{self, CHAT_LENGTH};

use super::database::{Database, ServiceUrl};
use super::secrets::{EntryCode, MetricsToken};
use super::webhook::WebhookSettings;

#[derive(Clone, Debug, Parser)]
pub(crate) struct Settings {
    /// The address to serve on: HOST:PORT, or a port alone for this machine only
    #[arg(long, env = "TILTYARD_LISTEN", global = true, value_name = "ADDR")]
    #[arg(default_value = "127.0.0.1:7878", value_parser = socket_address)]
    pub(crate) listen: SocketAddr,

    /// The SQLite file, made if it is missing; or, for a node of several, a postgres:// URL
    #[arg(long, env = "TILTYARD_DATABASE", global = true, value_name = "FILE")]
    #[arg(default_value_os_t = default_database(), hide_env_values = true)]
    pub(crate) database: Database,

    /// For a node of several: the NATS server through which they talk
    #[arg(long, env = "TILTYARD_NATS", global = true, value_name = "URL", hide_env_values = true)]
    pub(crate) nats: Option<ServiceUrl>,

    /// Serve the hall over SSH too, at HOST:PORT [default: off]
    #[arg(long, env = "TILTYARD_SSH", value_name = "ADDR", value_parser = socket_address)]
    pub(crate) ssh: Option<SocketAddr>,

    /// The address in invitations and other links [default: the one asked for]
    #[arg(long, env = "TILTYARD_PUBLIC_URL", value_name = "URL")]
    pub(crate) public_url: Option<Address>,

    /// What the hall is called, in its pages and on its screens
    #[arg(long, env = "TILTYARD_HALL_NAME", value_name = "TEXT", value_parser = line::<32>)]
    pub(crate) hall_name: Option<String>,

    /// A line for everyone who comes in
    #[arg(long, env = "TILTYARD_GREETING", value_name = "TEXT", value_parser = line::<CHAT_LENGTH>)]
    pub(crate) greeting: Option<String>,

    /// Make the hall private: a newcomer needs this code, or an invitation [default: open to all]
    #[arg(long, env = "TILTYARD_ENTRY_CODE", value_name = "CODE", hide_env_values = true)]
    pub(crate) entry_code: Option<EntryCode>,

    /// Open a hall that has been private. Without this or a code, such a hall does not start
    #[arg(long, env = "TILTYARD_PUBLIC", value_parser = clap::builder::BoolishValueParser::new())]
    pub(crate) public: bool,

    /// The bearer token for /metrics [default: only this machine may read it]
    #[arg(long, env = "TILTYARD_METRICS_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    pub(crate) metrics_token: Option<MetricsToken>,

    /// Proxies whose X-Forwarded-For, or PROXY header on SSH, is believed: addresses or networks, with commas between
    #[arg(long, env = "TILTYARD_TRUSTED_PROXIES", value_name = "LIST")]
    #[arg(value_delimiter = ',', value_parser = network)]
    pub(crate) trusted_proxies: Vec<IpNet>,

    /// Delete replays older than this [default: keep them]
    #[arg(long, env = "TILTYARD_KEEP_DAYS", value_name = "DAYS")]
    pub(crate) keep_days: Option<NonZeroU32>,

    /// Delete the oldest replays beyond this many [default: keep them]
    #[arg(long, env = "TILTYARD_KEEP_REPLAYS", value_name = "COUNT")]
    pub(crate) keep_replays: Option<NonZeroU32>,

    /// The folder for daily backups of a SQLite file [default: backups, beside the database]
    #[arg(long, env = "TILTYARD_BACKUPS", value_name = "DIR")]
    pub(crate) backups: Option<PathBuf>,

    /// How many daily backups to keep; 0 turns them off [default: 7]
    #[arg(long, env = "TILTYARD_KEEP_BACKUPS", value_name = "N")]
    pub(crate) keep_backups: Option<u16>,

    #[command(flatten)]
    pub(crate) webhook: WebhookSettings,

    /// It runs inside a player's client, and so answers no other site's pages.
    #[arg(skip)]
    pub(crate) is_embedded: bool,

    #[command(flatten, next_help_heading = "Limits")]
    pub(crate) limits: Limits,
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Limits {
    /// Bytes in one message from a client
    #[arg(long, env = "TILTYARD_MESSAGE_BYTES", value_name = "N", default_value = "16384")]
    pub(crate) message_bytes: NonZeroU32,

    /// Levels of nesting in one message
    #[arg(long, env = "TILTYARD_MESSAGE_DEPTH", value_name = "N", default_value = "16")]
    pub(crate) message_depth: NonZeroU32,

    /// Messages a second from one player; three seconds' worth may come at once
    #[arg(long, env = "TILTYARD_MESSAGES_PER_SECOND", value_name = "N", default_value = "60")]
    pub(crate) messages_per_second: NonZeroU32,

    /// Bytes waiting for a viewer who does not read, before that viewer is dropped
    #[arg(long, env = "TILTYARD_BACKLOG_BYTES", value_name = "N", default_value = "262144")]
    pub(crate) backlog_bytes: NonZeroU32,

    /// Open connections in all
    #[arg(long, env = "TILTYARD_CONNECTIONS", value_name = "N", default_value = "16384")]
    pub(crate) connections: NonZeroU32,

    /// Open connections from one address
    #[arg(long, env = "TILTYARD_CONNECTIONS_PER_ADDRESS", value_name = "N", default_value = "512")]
    pub(crate) connections_per_address: NonZeroU32,

    /// SSH visitors at once
    #[arg(long, env = "TILTYARD_SCREENS", value_name = "N", default_value = "1000")]
    pub(crate) screens: u32,

    /// New names an hour in all
    #[arg(long, env = "TILTYARD_NAMES_PER_HOUR", value_name = "N", default_value = "20000")]
    pub(crate) names_per_hour: NonZeroU32,

    /// New names an hour from one address
    #[arg(long, env = "TILTYARD_ADDRESS_NAMES_PER_HOUR", value_name = "N", default_value = "500")]
    pub(crate) address_names_per_hour: NonZeroU32,

    /// Open tables and running matches in all
    #[arg(long, env = "TILTYARD_TABLES", value_name = "N", default_value = "4096")]
    pub(crate) tables: NonZeroU32,

    /// Tables opened, joined, queued for or resumed a minute from one address
    #[arg(
        long,
        env = "TILTYARD_ADDRESS_TABLES_PER_MINUTE",
        value_name = "N",
        default_value = "600"
    )]
    pub(crate) address_tables_per_minute: NonZeroU32,

    /// Megabytes a day that one player's matches may store; an address gets 16 times as many
    #[arg(long, env = "TILTYARD_STORED_MB_PER_DAY", value_name = "N", default_value = "100")]
    pub(crate) stored_mb_per_day: NonZeroU32,

    /// Megabytes free beside a SQLite file, below which no match begins and no backup is made
    #[arg(long, env = "TILTYARD_FREE_MB", value_name = "N", default_value = "200")]
    pub(crate) free_mb: u32,

    /// Lines of chat in 5 seconds from one player
    #[arg(long, env = "TILTYARD_CHAT_LINES", value_name = "N", default_value = "5")]
    pub(crate) chat_lines: NonZeroU32,

    /// Password attempts in 10 minutes for one name; an address gets four times as many
    #[arg(long, env = "TILTYARD_PASSWORD_ATTEMPTS", value_name = "N", default_value = "10")]
    pub(crate) password_attempts: NonZeroU32,

    /// Costly HTTP calls (exports, and all that opens a replay) at once; an address gets half
    #[arg(long, env = "TILTYARD_COSTLY_CALLS", value_name = "N", default_value = "64")]
    pub(crate) costly_calls: NonZeroU32,

    /// Costly HTTP calls a minute from one address
    #[arg(
        long,
        env = "TILTYARD_ADDRESS_COSTLY_CALLS_PER_MINUTE",
        value_name = "N",
        default_value = "1200"
    )]
    pub(crate) address_costly_calls_per_minute: NonZeroU32,

    /// Seconds to send a request's headers
    #[arg(long, env = "TILTYARD_HEADER_SECONDS", value_name = "S", default_value = "10")]
    #[arg(value_parser = seconds)]
    pub(crate) header_seconds: Duration,

    /// Seconds to send a good `hello`
    #[arg(long, env = "TILTYARD_HELLO_SECONDS", value_name = "S", default_value = "10")]
    #[arg(value_parser = seconds)]
    pub(crate) hello_seconds: Duration,

    /// Seconds without a pong before a player counts as gone; outside a match, four times that
    #[arg(long, env = "TILTYARD_SILENCE_SECONDS", value_name = "S", default_value = "10")]
    #[arg(value_parser = seconds)]
    pub(crate) silence_seconds: Duration,

    /// Seconds that a seat may be away in one match; after a restart, twice that
    #[arg(long, env = "TILTYARD_ABSENCE_SECONDS", value_name = "S", default_value = "60")]
    #[arg(value_parser = seconds)]
    pub(crate) absence_seconds: Duration,

    /// Seconds that a table made in a browser or over SSH outlives its host's connection
    #[arg(long, env = "TILTYARD_TABLE_SECONDS", value_name = "S", default_value = "600")]
    #[arg(value_parser = seconds)]
    pub(crate) table_seconds: Duration,

    /// Seconds that a challenge waits for its answer
    #[arg(long, env = "TILTYARD_CHALLENGE_SECONDS", value_name = "S", default_value = "60")]
    #[arg(value_parser = seconds)]
    pub(crate) challenge_seconds: Duration,

    /// Seconds for a first move in a tournament's match, and that a seat may be away in one
    #[arg(long, env = "TILTYARD_SHOW_UP_SECONDS", value_name = "S", default_value = "20")]
    #[arg(value_parser = seconds)]
    pub(crate) show_up_seconds: Duration,

    /// Seconds that someone waits in a queue before the webhook says so
    #[arg(long, env = "TILTYARD_CALL_SECONDS", value_name = "S", default_value = "30")]
    #[arg(value_parser = seconds)]
    pub(crate) call_seconds: Duration,

    /// Days that a parked match waits
    #[arg(long, env = "TILTYARD_PARKED_DAYS", value_name = "DAYS", default_value = "7")]
    pub(crate) parked_days: NonZeroU32,
}

impl Limits {
    pub(crate) fn free_bytes(&self) -> u64 {
        1_000_000 * u64::from(self.free_mb)
    }
}

impl Settings {
    pub(crate) fn title(&self) -> &str {
        self.hall_name.as_deref().unwrap_or("Tiltyard")
    }

    /// Unless they are asked for, there are none on PostgreSQL, or in a client, which has no log.
    pub(crate) fn backups_kept(&self) -> u16 {
        let is_usual = matches!(self.database, Database::File(_)) && !self.is_embedded;
        self.keep_backups.unwrap_or(if is_usual || self.backups.is_some() { 7 } else { 0 })
    }

    /// The address for links, where no request says how the server was reached.
    pub(crate) fn address(&self) -> Address {
        self.public_url.clone().unwrap_or_else(|| self.local_address().into())
    }

    /// Where a program on this machine reaches the server.
    pub(crate) fn local_address(&self) -> SocketAddr {
        let ip = match self.listen.ip() {
            ip if !ip.is_unspecified() => ip,
            IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        };
        SocketAddr::new(ip, self.listen.port())
    }
}

fn default_database() -> Database {
    // The `directories` crate reads this variable on Linux only.
    let chosen =
        std::env::var_os("XDG_DATA_HOME").map(|base| std::path::Path::new(&base).join("tiltyard"));
    let usual = || Some(directories::ProjectDirs::from("", "", "tiltyard")?.data_dir().to_owned());
    let folder = chosen.filter(|folder| folder.is_absolute()).or_else(usual);
    Database::File(folder.unwrap_or_default().join("tiltyard.db"))
}

fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    if let Ok(port) = text.parse::<u16>() {
        return Ok(SocketAddr::from(([127, 0, 0, 1], port)));
    }
    // Other servers read this as every interface, and guessing wrongly either way does harm.
    if text.starts_with(':') {
        return Err(format!("say 0.0.0.0{text} for everyone, or 127.0.0.1{text} for this machine"));
    }
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; try 0.0.0.0:7878"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that host has no address".to_owned())
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "give an address such as 127.0.0.1, or a network such as 172.16.0.0/12")
}

/// The address of a hall that has HTTPS at a domain, which may be typed as a URL.
pub(crate) fn domain(typed: &str) -> Result<Address, String> {
    let name = typed.split_once("://").map_or(typed, |(_, rest)| rest).trim_end_matches('/');
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|it| it.is_ascii_alphanumeric() || it == '-')
    };
    if !name.split('.').all(is_label) || name.parse::<IpAddr>().is_ok() {
        let advice = "give a name such as hall.example.org: in ASCII, with no port or path, and not an IP address";
        return Err(advice.into());
    }
    format!("https://{name}").parse()
}

/// A host's words, as they will be shown.
pub(crate) fn line<const LONGEST: usize>(typed: &str) -> Result<String, String> {
    let line = text::printable(typed).trim().to_owned();
    match line.chars().count() {
        length if (1..=LONGEST).contains(&length) => Ok(line),
        length => Err(format!("give 1 to {LONGEST} characters, not {length}")),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().parse().ok().filter(|number| (0.05..=86_400.0).contains(number));
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.05 to 86400")
}
