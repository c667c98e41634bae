//! The `tiltyard` program. All that can go wrong before play is reported here, as plain text.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser};
use jiff::tz::TimeZone;
use tiltyard_protocol::http::ReplayPage;
use tiltyard_protocol::{MatchId, Name, Object, PROTOCOL, text};
use tiltyard_screens::{Address, App, Launch, Look, Playback, Preset, Start, listing};

use crate::embedded::Embedded;
use crate::net::{Remote, Trouble};
use crate::settings::{self, Settings};
use crate::{runtime, text_file, variables};

/// As JSON, with its line ends escaped, a village must fit in one message.
const VILLAGE_BYTES: u64 = 12 << 10;

#[derive(Parser)]
#[command(name = "tiltyard", version, about, max_term_width = 100)]
#[command(
    after_help = "A server can be named and keys rebound in config.toml, in the folder tiltyard \
    under your config folder ($XDG_CONFIG_HOME). NO_COLOR turns colour off."
)]
struct Cli {
    /// HOST, HOST:PORT, or a ws://, wss://, http:// or https:// URL [default: the one in
    /// config.toml, or else the server on 127.0.0.1:7878, started here if there is none]
    #[arg(long, env = "TILTYARD_SERVER", global = true, value_name = "URL")]
    #[arg(hide_env_values = true)]
    server: Option<Address>,

    /// Play under this name [default: the last one used, or ask]
    #[arg(long, env = "TILTYARD_NAME")]
    name: Option<Name>,

    /// Sit down at a friend's table
    #[arg(long, value_name = "CODE")]
    join: Option<String>,

    /// Lay siege to the village in this file
    #[arg(long, value_name = "FILE", conflicts_with = "join")]
    village: Option<PathBuf>,

    /// Draw with ASCII characters only
    #[arg(long, global = true)]
    ascii: bool,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Watch a replay, or list them by date and time
    Replay {
        /// A replay's id or link, or a file saved from its /frames, gzipped or not
        #[arg(value_name = "ID_LINK_OR_FILE")]
        replay: Option<PathBuf>,
    },
}

/// Runs the program with this process's arguments.
pub fn main() -> ExitCode {
    let cli = arguments().unwrap_or_else(|error| error.exit());
    // The one worker carries the network and any embedded server, so a slow terminal stalls neither.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    let result = runtime.map_err(|error| error.to_string()).and_then(|runtime| {
        let result = runtime.block_on(run(cli));
        runtime.shutdown_background();
        result
    });
    let Err(error) = result else { return ExitCode::SUCCESS };
    // It may quote a server or a file, and the terminal may be gone.
    let lines: Vec<_> = error.lines().map(text::printable).collect();
    let _ = writeln!(io::stderr(), "tiltyard: {}", lines.join("\n"));
    ExitCode::FAILURE
}

fn arguments() -> Result<Cli, clap::Error> {
    let matches =
        variables::without_blanks(Cli::command()).try_get_matches().map_err(|mut error| {
            // Clap quotes a bad value, and a URL may hold a password.
            let value = error.get(ContextKind::InvalidValue).map(ToString::to_string);
            if let Some((_, host)) =
                value.as_deref().filter(|v| v.contains(':')).and_then(|v| v.rsplit_once('@'))
            {
                error.insert(ContextKind::InvalidValue, ContextValue::String(format!("…@{host}")));
            }
            error
        });
    Cli::from_arg_matches(&matches?)
}

async fn run(cli: Cli) -> Result<(), String> {
    let replay = cli.command.as_ref().and_then(|Command::Replay { replay }| replay.as_deref());
    let typed = replay.filter(|path| !path.is_file()).and_then(Path::to_str).unwrap_or_default();
    let (linked, id) = match Address::of_replay(typed) {
        Some((address, id)) => (Some(address), Some(id)),
        None if typed.contains("://") => {
            return Err("that is not a replay's link, which has /replays/ and then its id".into());
        }
        None => (None, typed.parse::<MatchId>().ok()),
    };
    let server = server(&cli, linked)?;
    let may_embed = server.is_none();
    let remote = Remote::new(server.map_or_else(Embedded::address, Ok)?)?;
    let preset = cli.village.as_deref().map(village).transpose()?;
    if let (Some(file), None) = (replay, id) {
        let playback =
            playback(file).map_err(|cause| format!("cannot play {}: {cause}", file.display()))?;
        return show(&cli, remote, Start::Viewer(Box::new(playback)), None).await;
    }
    if may_embed && cli.command.is_none() {
        need_terminal()?;
    }
    let embedded = reach(&remote, may_embed).await?;
    let start = match (&cli.command, id) {
        (None, _) => Ok(Start::Hall { name: cli.name.clone(), join: cli.join.clone(), preset }),
        (Some(_), None) => Ok(Start::Archive),
        (Some(_), Some(id)) => remote
            .fetch(&format!("/api/v1/replays/{id}/frames"))
            .await
            .and_then(|body| Playback::parse(String::from_utf8_lossy(&body).into_owned()))
            .map(|playback| Start::Viewer(Box::new(playback))),
    };
    let result = match start {
        Ok(Start::Archive) if need_terminal().is_err() => print_replays(&remote).await,
        Ok(start) => show(&cli, remote, start, embedded.as_ref()).await,
        Err(error) => Err(error),
    };
    if let Some(server) = embedded {
        server.stop().await;
    }
    result
}

/// The one that a link names, or else the flag, the variable or config.toml.
fn server(cli: &Cli, linked: Option<Address>) -> Result<Option<Address>, String> {
    let usual = match (&cli.server, settings::folder()) {
        (None, Ok(folder)) => Settings::load(&folder)?.server,
        (given, _) => given.clone(),
    };
    Ok(match (linked, usual) {
        // A link to the usual server lacks the credentials for it.
        (Some(linked), Some(usual))
            if linked.credentials.is_none() && linked.url("") == usual.url("") =>
        {
            Some(usual)
        }
        (linked, usual) => linked.or(usual),
    })
}

fn playback(file: &Path) -> Result<Playback, String> {
    let text = text_file::read(file, Playback::LARGEST).map_err(|error| error.to_string())?;
    // A file that is cut off or is no replay may be garbled too, which is then the lesser fault.
    let encoding = text.check_encoding();
    Playback::parse(text.lossy).and_then(|playback| encoding.map(|()| playback))
}

fn need_terminal() -> Result<(), String> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        return Ok(());
    }
    Err("this needs a terminal, and its input or output is not one. With ssh or docker exec, add -t".into())
}

fn village(file: &Path) -> Result<Preset, String> {
    let (game, mode) = ("siege", "campaign");
    let bad = |cause: String| format!("{}: {cause}", file.display());
    let village = text_file::read(file, VILLAGE_BYTES).map_err(|error| bad(error.to_string()))?;
    village.check_encoding().map_err(bad)?;
    let options = Object::from_iter([("village".to_owned(), village.lossy.into())]);
    Embedded::check_options(game, mode, &options).map_err(bad)?;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Ok(Preset { game, label: format!("Your village: {name}"), options })
}

/// Makes sure that a server answers, by starting one if that is allowed.
async fn reach(remote: &Remote, may_embed: bool) -> Result<Option<Embedded>, String> {
    let address = &remote.address;
    let (mut health, mut embedded) = (remote.health().await, None);
    if health.is_err() && may_embed {
        embedded = Embedded::start().await?;
        health = remote.health().await;
    }
    let through = remote.proxy_variable().map(|name| format!(" through the proxy in {name}"));
    let through = through.unwrap_or_default();
    let health = health.map_err(|Trouble { cause, advice }| match may_embed {
        true => format!(
            "cannot use {address}: {cause}. Free that port if it is in use, or give --server"
        ),
        false => format!(
            "cannot reach a server at {address}{through}: {}. {advice}",
            cause.trim_end_matches('.')
        ),
    })?;
    if health.protocol < PROTOCOL {
        return Err(format!(
            "{address} speaks protocol {}, and this client needs {PROTOCOL}",
            health.protocol
        ));
    }
    Ok(embedded)
}

async fn show(
    cli: &Cli,
    remote: Remote,
    start: Start,
    embedded: Option<&Embedded>,
) -> Result<(), String> {
    let config = settings::folder()?;
    let Settings { ascii, keymap, muted, .. } = Settings::load(&config)?;
    need_terminal()?;
    let ascii = ascii || !crate::terminal::has_unicode();
    let monochrome = variables::get("NO_COLOR").is_some();
    // Crossterm reads the variable too, and would take spaces for a value.
    crossterm::style::force_color_output(!monochrome);
    let mut app = App::new(Launch {
        look: Look { ascii: ascii || cli.ascii, monochrome, keymap },
        address: remote.address.clone(),
        program: program(),
        zone: TimeZone::system(),
        muted,
        start,
    });
    runtime::run(&mut app, remote, config, embedded).await
}

/// How someone at this machine starts the client.
fn program() -> String {
    let by_cargo = std::env::var("CARGO_PKG_NAME").is_ok_and(|package| package == "tiltyard");
    let usual = match (by_cargo, cfg!(debug_assertions)) {
        (false, _) => "tiltyard",
        (true, true) => "cargo run --",
        (true, false) => "cargo run --release --",
    };
    variables::get("TILTYARD_PROGRAM").unwrap_or_else(|| usual.to_owned())
}

/// The list for a pipe, where there is no screen to choose on.
async fn print_replays(remote: &Remote) -> Result<(), String> {
    let body = remote.fetch("/api/v1/replays").await?;
    let page: ReplayPage = serde_json::from_slice(&body).map_err(|error| error.to_string())?;
    let zone = TimeZone::system();
    for replay in &page.replays {
        if writeln!(io::stdout(), "{}", listing(replay, &zone)).is_err() {
            break;
        }
    }
    Ok(())
}
