//! The `tiltyard` program. All that can go wrong before play is reported here, as plain text.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser};
use jiff::tz::TimeZone;
use tiltyard_protocol::http::{Health, ReplayPage};
use tiltyard_protocol::{Address, Destination, MatchId, Name, Object, Tick, text};
use tiltyard_screens::{App, Launch, Look, Playback, Preset, Start, Way, replay_line};

use crate::embedded::Embedded;
use crate::identities::Identities;
use crate::net::{ConnectError, Remote};
use crate::settings::{self, Settings};
use crate::terminal::TerminalInput;
use crate::{runtime, sim, text_file, variables};

#[derive(Parser)]
#[command(name = "tiltyard", version, about, max_term_width = 100)]
#[command(
    after_help = "A server can be named and keys rebound in config.toml, in the folder tiltyard \
    under your config folder ($XDG_CONFIG_HOME). NO_COLOR turns colour off."
)]
struct Cli {
    /// A link to a hall, or to a table, match, replay or anything else in it
    #[arg(conflicts_with = "join")]
    link: Option<String>,

    /// HOST, HOST:PORT, or a ws://, wss://, http:// or https:// URL [default: the one in
    /// config.toml, or else the server on 127.0.0.1:7878, started here if there is none]
    #[arg(long, env = "TILTYARD_SERVER", global = true, value_name = "URL")]
    #[arg(hide_env_values = true)]
    server: Option<Address>,

    /// Play under this name [default: the last one used, or ask]
    #[arg(long, env = "TILTYARD_NAME")]
    name: Option<Name>,

    /// The code of a private hall, if you have no name there yet [default: ask]
    #[arg(long, env = "TILTYARD_ENTRY_CODE", global = true, value_name = "CODE")]
    #[arg(hide_env_values = true)]
    entry_code: Option<String>,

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
    command: Option<CliCommand>,
}

#[derive(clap::Subcommand)]
enum CliCommand {
    /// Watch a replay, or list them by date and time
    Replay {
        /// A replay's id or link, or a file saved from its /frames, gzipped or not
        #[arg(value_name = "ID_LINK_OR_FILE")]
        replay: Option<PathBuf>,
    },
    /// Play a contest of house bots and programs, with no server and no clock
    Sim(sim::Args),
}

impl Cli {
    /// What follows the word `replay`.
    fn replay(&self) -> Option<&Path> {
        if let Some(CliCommand::Replay { replay }) = &self.command {
            replay.as_deref()
        } else {
            None
        }
    }
}

/// Runs the program with this process's arguments.
pub(crate) fn main() -> ExitCode {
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

/// A contest has no use for the flags that the other commands share, so its help leaves them out.
fn command() -> clap::Command {
    let mut command = variables::without_blanks(Cli::command());
    // Building hands those flags down to each command.
    command.build();
    command.mut_subcommand("sim", |sim| {
        sim.mut_args(|flag| if flag.is_global_set() { flag.hide(true) } else { flag })
    })
}

fn arguments() -> Result<Cli, clap::Error> {
    let matches = command().try_get_matches().map_err(|mut error| {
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
    if let Some(CliCommand::Sim(args)) = &cli.command {
        return sim::run(args).await;
    }
    let replay = cli.replay();
    let typed = replay.filter(|path| !path.is_file()).and_then(Path::to_str).unwrap_or_default();
    let (linked, mut destination) = destination(&cli, typed)?;
    let server = server(&cli, linked)?;
    let may_embed = server.is_none();
    let remote = Remote::new(server.map_or_else(Embedded::address, Ok)?)?;
    let preset = cli.village.as_deref().map(village).transpose()?;
    let mut client = Client { cli: &cli, remote, input: None, embedded: None };
    if let (Some(file), Destination::Hall) = (replay, &destination) {
        let playback =
            playback(file).map_err(|cause| format!("cannot play {}: {cause}", file.display()))?;
        let viewer = Start::Viewer { playback: playback.into(), paused_at: moment(&cli) };
        match client.show(viewer).await? {
            Some(next) => destination = next,
            None => return Ok(()),
        }
    }
    if may_embed && cli.command.is_none() {
        need_terminal()?;
    }
    let (health, embedded) = reach(&client.remote, may_embed).await?;
    client.embedded = embedded;
    client.remote.bearer =
        health.private.then(|| bearer(&cli, &client.remote.address, &health).unwrap_or_default());
    let result = client.play(destination, preset).await;
    if let Some(server) = client.embedded {
        server.stop().await;
    }
    result
}

/// What lasts from one showing of the screens to the next.
struct Client<'a> {
    cli: &'a Cli,
    remote: Remote,
    /// The first showing starts it.
    input: Option<TerminalInput>,
    embedded: Option<Embedded>,
}

impl Client<'_> {
    /// Shows the hall or its replays, once the server has answered.
    async fn play(
        &mut self,
        destination: Destination,
        preset: Option<Preset>,
    ) -> Result<(), String> {
        let cli = self.cli;
        let hall =
            |destination, preset| Start::Hall { name: cli.name.clone(), destination, preset };
        let start = match (&cli.command, destination) {
            (_, Destination::Replay(id)) => {
                Start::Viewer { playback: self.remote.replay(id).await?, paused_at: moment(cli) }
            }
            (Some(_), Destination::Hall) if need_terminal().is_err() => {
                return print_replays(&self.remote).await;
            }
            (Some(_), Destination::Hall) => Start::Archive,
            (_, destination) => hall(destination, preset),
        };
        if let Some(next) = self.show(start).await? {
            self.show(hall(next, None)).await?;
        }
        Ok(())
    }

    /// Gives the place in the hall that the player has asked for, from a replay that was shown alone.
    async fn show(&mut self, start: Start) -> Result<Option<Destination>, String> {
        let config = settings::folder()?;
        let Settings { ascii, keymap, muted, .. } = Settings::load(&config)?;
        need_terminal()?;
        let ascii = ascii || !crate::terminal::has_unicode();
        let mut app = App::new(Launch {
            look: Look {
                ascii: ascii || self.cli.ascii,
                colours: crate::terminal::colours(),
                keymap,
            },
            address: self.remote.address.clone(),
            way: Way::Terminal { program: program() },
            zone: TimeZone::system(),
            muted,
            start,
        });
        app.set_entry_code(self.cli.entry_code.clone());
        runtime::run(
            &mut app,
            &mut self.input,
            self.remote.clone(),
            config,
            self.embedded.as_ref(),
        )
        .await?;
        Ok(app.next_destination())
    }
}

/// Where to start, and on which server if a link says. `replay` is what follows that word.
fn destination(cli: &Cli, replay: &str) -> Result<(Option<Address>, Destination), String> {
    if let Some(link) = &cli.link {
        let advice = "that is neither a command nor a link, such as http://example.org:7878/join/CODE. See --help";
        let (address, destination) = Destination::of_link(link).ok_or(advice)?;
        return Ok((Some(address), destination));
    }
    Ok(match (Destination::of_link(replay), replay.parse::<MatchId>(), &cli.join) {
        (Some((address, Destination::Replay(id) | Destination::Watch(id))), ..) => {
            (Some(address), Destination::Replay(id))
        }
        _ if replay.contains("://") => {
            return Err("that is not a replay's link, which has /replays/ and then its id".into());
        }
        (_, Ok(id), _) => (None, Destination::Replay(id)),
        (.., Some(code)) if cli.command.is_none() => {
            (None, Destination::Join(Destination::code_in(code)))
        }
        _ => (None, Destination::Hall),
    })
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
    Playback::parse(text)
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
    let village = crate::village_file::open(file).map_err(bad)?;
    let options = Object::from_iter([("village".to_owned(), village.into())]);
    Embedded::check_options(game, mode, &options).map_err(bad)?;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Ok(Preset { game, label: format!("Your village: {name}"), options })
}

/// Makes sure that a server answers, by starting one if that is allowed.
async fn reach(remote: &Remote, may_embed: bool) -> Result<(Health, Option<Embedded>), String> {
    let address = &remote.address;
    let (mut health, mut embedded) = (remote.health().await, None);
    if health.is_err() && may_embed {
        embedded = Embedded::start().await?;
        health = remote.health().await;
    }
    let through = remote.proxy_variable().map(|name| format!(" through the proxy in {name}"));
    let through = through.unwrap_or_default();
    let health = health.map_err(|ConnectError { cause, advice }| match may_embed {
        true => format!(
            "cannot use {address}: {cause}. Free that port if it is in use, or give --server"
        ),
        false => format!(
            "cannot reach a server at {address}{through}: {}. {advice}",
            cause.trim_end_matches('.')
        ),
    })?;
    if is_too_old(&health.version) {
        let version = text::excerpt(&health.version);
        return Err(format!(
            "{address} runs Tiltyard {version}, and this client needs 0.3.0 or later. Ask its host to upgrade, or play there in a browser"
        ));
    }
    Ok((health, embedded))
}

/// Such a server does not say what may be done with a match, so leaving would resign a saved game.
fn is_too_old(version: &str) -> bool {
    version.split('.').map(|part| part.parse().unwrap_or(u32::MAX)).lt([0, 3])
}

fn bearer(cli: &Cli, address: &Address, health: &Health) -> Option<String> {
    cli.entry_code.clone().or_else(|| {
        let kept = Identities::new(&settings::folder().ok()?).list(&health.server_id);
        Some(kept.into_iter().find(|identity| identity.has_been_used_at(address))?.token)
    })
}

/// The one that a link to a replay names.
fn moment(cli: &Cli) -> Option<Tick> {
    let replay = cli.replay().and_then(Path::to_str);
    let (_, query) = cli.link.as_deref().or(replay)?.split_once('?')?;
    query.split(['&', '#']).find_map(|pair| pair.strip_prefix("tick=")?.parse().ok()).map(Tick)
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
        if writeln!(io::stdout(), "{}", replay_line(replay, &zone)).is_err() {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_server_that_tells_no_policy_is_too_old() {
        let versions = ["0.1.0", "0.2.9", env!("CARGO_PKG_VERSION"), "0.10.0", "1.0.0-rc.1"];
        assert_eq!(versions.map(super::is_too_old), [true, true, false, false, false]);
    }

    #[test]
    fn a_contest_s_help_has_only_the_flags_that_it_uses() {
        let parse = |line: &str| super::command().try_get_matches_from(line.split(' '));
        let help = |name| parse(&format!("tiltyard {name} --help")).unwrap_err().to_string();
        for flag in ["--server", "--entry-code", "--ascii"] {
            assert!(help("replay").contains(flag) && !help("sim").contains(flag), "{flag}");
        }
        assert!(help("sim").contains("--matches"));
        assert!(parse("tiltyard replay --server example.org --ascii").unwrap().get_flag("ascii"));
    }
}
