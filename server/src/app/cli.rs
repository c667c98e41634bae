//! The `tiltyard-server` program: serve, back up, restore, import, probe, or do a host's bidding.

use std::error::Error;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use tiltyard_games::Catalog;
use tiltyard_protocol::Address;
use tokio::runtime::{self, Runtime};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use super::host_commands::{self, HostCommand};
use super::server::{Server, Stop};
use crate::base::database::Database;
use crate::base::settings::{self, Settings};
use crate::db::backup;
use crate::features::webhooks;

#[derive(Parser)]
#[command(name = "tiltyard-server", version, about, long_about = None, max_term_width = 100)]
struct Cli {
    /// How much to log: error, warn, info or debug
    #[arg(long, env = "TILTYARD_LOG", value_name = "LEVEL", default_value = "info")]
    log: tracing::Level,

    /// The name at which a proxy serves the hall over HTTPS. It takes the place of --public-url
    #[arg(long, env = "TILTYARD_DOMAIN", value_name = "NAME", value_parser = settings::domain)]
    domain: Option<Address>,

    #[command(flatten)]
    settings: Settings,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Host(HostCommand),
    /// Write a consistent copy of the database, also while the server runs
    Backup {
        /// Where to put the copy, which must not exist yet; or - for standard output
        file: PathBuf,
    },
    /// Put a backup in place of a stopped server's database, which is kept beside it
    Restore {
        /// The backup, or - to read it from standard input
        file: PathBuf,
    },
    /// Copy the hall in a SQLite file into the empty PostgreSQL database at --database
    Import {
        /// No server may be running on it
        file: PathBuf,
    },
    /// Send a first message to the --webhook, to try it
    Webhook,
    /// Exit 0 if the server at --listen is healthy
    Healthcheck,
}

/// Runs the program with this process's arguments.
pub fn main() -> ExitCode {
    main_with(Catalog::default())
}

pub fn main_with(catalog: Catalog) -> ExitCode {
    match run(crate::app::config::parse(std::env::args_os()).unwrap_or_else(|e| e.exit()), catalog)
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tiltyard-server: {error}");
            ExitCode::FAILURE
        }
    }
}

fn runtime() -> std::io::Result<Runtime> {
    // On one core, worker threads would only hand work to each other.
    let mut builder = match std::thread::available_parallelism().map(usize::from) {
        Ok(1) => runtime::Builder::new_current_thread(),
        _ => runtime::Builder::new_multi_thread(),
    };
    builder.enable_all().build()
}

/// Whatever tasks it has started end with it.
fn block_on<T>(work: impl Future<Output = Result<T, Box<dyn Error>>>) -> Result<T, Box<dyn Error>> {
    let runtime = runtime()?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}

fn run(cli: Cli, catalog: Catalog) -> Result<(), Box<dyn Error>> {
    let Cli { log, domain, mut settings, command } = cli;
    settings.public_url = domain.or(settings.public_url);
    let database = &settings.database;
    match command {
        None => {
            // Reporting a failed write would panic, and the log may be on the disk that is full.
            let logs = tracing_subscriber::fmt().log_internal_errors(false);
            // These two report each try and each notice, of which the server says what matters.
            let quiet = ["async_nats", "sqlx"].map(|name| (name, LevelFilter::OFF));
            let levels = Targets::new().with_default(log).with_targets(quiet);
            logs.with_max_level(log).with_target(false).finish().with(levels).init();
            let mut is_rejoining = false;
            while let Stop::LostLease = block_on(serve(&mut settings, &catalog, is_rejoining))? {
                is_rejoining = true;
            }
            Ok(())
        }
        Some(Command::Host(command)) => block_on(host_commands::run(&settings, &catalog, command)),
        Some(Command::Backup { file }) => block_on(async {
            backup::backup(file_of(database)?, &file).await?;
            if file != Path::new("-") {
                println!("Copied {database} to {}", file.display());
            }
            Ok(())
        }),
        Some(Command::Restore { file }) => block_on(restore(file_of(database)?, &file)),
        Some(Command::Import { file }) => block_on(import(database, &file)),
        Some(Command::Webhook) => block_on(async {
            webhooks::send_test(&settings).await?;
            println!("The webhook took the message.");
            Ok(())
        }),
        Some(Command::Healthcheck) => healthcheck(settings.local_address()),
    }
}

fn file_of(database: &Database) -> Result<&Path, &'static str> {
    match database {
        Database::File(path) => Ok(path),
        Database::Url(_) => Err("that is for SQLite. For PostgreSQL, use pg_dump and pg_restore"),
    }
}

async fn import(database: &Database, _file: &Path) -> Result<(), Box<dyn Error>> {
    let cause = match database {
        Database::File(_) => "name a PostgreSQL database with --database postgres://…".to_owned(),
        #[cfg(not(feature = "cluster"))]
        Database::Url(_) => super::store::NEEDS_FEATURE.to_owned(),
        #[cfg(feature = "cluster")]
        Database::Url(url) => match crate::cluster::import(url, _file).await {
            Ok((players, replays)) => {
                println!("Imported {players} players and {replays} replays into {url}");
                return Ok(());
            }
            Err(error) => error.to_string(),
        },
    };
    Err(format!("cannot import into {database}: {cause}").into())
}

/// A node that is rejoining waits for its services, and keeps the port that it was given.
async fn serve(
    settings: &mut Settings,
    catalog: &Catalog,
    is_rejoining: bool,
) -> Result<Stop, Box<dyn Error>> {
    let mut stop_signal = std::pin::pin!(stop_signal()?);
    let wanted = u64::from(settings.limits.connections.get()) + 256;
    match rlimit::increase_nofile_limit(wanted) {
        Ok(files) if files >= wanted => {}
        allowed => {
            tracing::warn!(?allowed, wanted, "the limit on open files is below --connections")
        }
    }
    let starting = async {
        loop {
            match Server::start_with(settings.clone(), catalog.clone()).await {
                Err(error) if is_rejoining => tracing::warn!(%error, "cannot join the others yet"),
                started => break started,
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    };
    // Starting may take minutes after an upgrade, and can be given up at any point.
    let server = tokio::select! {
        biased;
        server = starting => server?,
        () = &mut stop_signal => return Ok(Stop::ForGood),
    };
    settings.listen = server.address();
    Ok(server.run_until(stop_signal).await?)
}

async fn restore(database: &Path, backup: &Path) -> Result<(), Box<dyn Error>> {
    let former = backup::restore(database, backup).await?;
    println!("Restored {}", database.display());
    if let Some(former) = former {
        println!("The database that was there is now {}", former.display());
    }
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Handling SIGXFSZ makes a limit on file size a failed write, like any full disk, not a death.
    drop(signal(SignalKind::from_raw(25))?);
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

fn healthcheck(address: SocketAddr) -> Result<(), Box<dyn Error>> {
    const TIMEOUT: Duration = Duration::from_secs(3);
    let ask = || {
        let mut stream = TcpStream::connect_timeout(&address, TIMEOUT)?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.write_all(b"GET /healthz HTTP/1.0\r\n\r\n")?;
        std::io::read_to_string(stream.take(16 << 10))
    };
    let response = ask().map_err(|error| format!("no answer from {address}: {error}"))?;
    let body = response.split_once("\r\n\r\n").map_or("", |(_, body)| body);
    if response.split(' ').nth(1) != Some("200") {
        return Err(format!("{address} is not healthy: {body}").into());
    }
    println!("{body}");
    Ok(())
}
