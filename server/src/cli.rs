//! The `tiltyard-server` program: serve, back up, restore, or probe.

use std::error::Error;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use tiltyard_games::Catalog;
use tokio::runtime;

use crate::server::Server;
use crate::settings::Settings;
use crate::store;

#[derive(Parser)]
#[command(name = "tiltyard-server", version, about, long_about = None, max_term_width = 100)]
struct Cli {
    /// How much to log: error, warn, info or debug
    #[arg(long, env = "TILTYARD_LOG", value_name = "LEVEL", default_value = "info")]
    log: tracing::Level,

    #[command(flatten)]
    settings: Settings,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a consistent copy of the database, also while the server runs
    Backup {
        /// Where to put the copy; it must not exist yet
        file: PathBuf,
    },
    /// Put a backup in place of a stopped server's database, which is kept beside it
    Restore {
        /// The backup, or - to read it from standard input
        file: PathBuf,
    },
    /// Exit 0 if the server at --listen is healthy
    Healthcheck,
}

/// Runs the program with this process's arguments.
pub fn main() -> ExitCode {
    main_with(Catalog::default())
}

pub fn main_with(catalog: Catalog) -> ExitCode {
    match run(crate::config::parse(std::env::args_os()).unwrap_or_else(|e| e.exit()), catalog) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tiltyard-server: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Cli { log, settings, command }: Cli, catalog: Catalog) -> Result<(), Box<dyn Error>> {
    // On one core, worker threads would only hand work to each other.
    let mut builder = match std::thread::available_parallelism().map(usize::from) {
        Ok(1) => runtime::Builder::new_current_thread(),
        _ => runtime::Builder::new_multi_thread(),
    };

    let runtime = builder.enable_all().build()?;
    let result = match command {
        None => {
            // Reporting a failed write would panic, and the log may be on the disk that is full.
            let logs = tracing_subscriber::fmt().log_internal_errors(false);
            logs.with_max_level(log).with_target(false).init();
            runtime.block_on(serve(settings, catalog))
        }
        Some(Command::Backup { file }) => runtime
            .block_on(store::backup(&settings.database, &file))
            .map(|()| println!("Copied {} to {}", settings.database.display(), file.display()))
            .map_err(Into::into),
        Some(Command::Restore { file }) => runtime.block_on(restore(&settings.database, &file)),
        Some(Command::Healthcheck) => healthcheck(settings.local_address()),
    };
    runtime.shutdown_background();
    result
}

async fn serve(settings: Settings, catalog: Catalog) -> Result<(), Box<dyn Error>> {
    let stop_signal = stop_signal()?;
    let wanted = u64::from(settings.limits.connections.get()) + 256;
    match rlimit::increase_nofile_limit(wanted) {
        Ok(files) if files >= wanted => {}
        allowed => {
            tracing::warn!(?allowed, wanted, "the limit on open files is below --connections")
        }
    }
    Ok(Server::start_with(settings, catalog).await?.run_until(stop_signal).await?)
}

async fn restore(database: &Path, backup: &Path) -> Result<(), Box<dyn Error>> {
    let former = store::restore(database, backup).await?;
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
    const PATIENCE: Duration = Duration::from_secs(3);
    let ask = || {
        let mut stream = TcpStream::connect_timeout(&address, PATIENCE)?;
        stream.set_read_timeout(Some(PATIENCE))?;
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
