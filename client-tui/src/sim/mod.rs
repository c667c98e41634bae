//! `tiltyard sim`: a contest of house bots and programs, with no server and no clock.

mod contest;
mod player;
#[cfg_attr(not(unix), path = "processes_elsewhere.rs")]
mod processes;
mod program;
mod report;
mod standings;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use rand::TryRng;
use rand::rngs::SysRng;
use serde_json::Value;
use tiltyard_games::offline::{self, Entrant};
use tiltyard_games::{Catalog, Seed};
use tiltyard_protocol::Object;
use tokio::sync::watch;

use self::contest::Contest;
use self::processes::{Descendants, StopSignals};
use self::program::Limits;
use crate::village_file;

const MOST_PLAYERS: usize = 500;

#[derive(clap::Args)]
#[command(
    after_help = "Example: tiltyard sim arena/feint hard \"python3 mine.py\" --matches 200\n\n\
    A program reads a line {\"seat\",\"tick\",\"view\",\"choices\"}, and writes a line: one of the \
    choices, or null. Programs run as you, with no sandbox."
)]
#[command(next_help_heading = "The contest")]
pub(crate) struct Args {
    /// Such as arena/feint, arena/tactical or quest/solo
    mode: String,

    /// Each is easy, normal or hard, a program's file, or a command in quotes
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,

    /// For each pair, or for each player in a mode with no opponent
    #[arg(long, default_value_t = 100, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000))]
    matches: u64,

    /// Any text. The same seed gives the same table [default: a random one]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,

    /// One of the mode's options, such as level=3. It can be given again
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    option: Vec<(String, Value)>,

    /// Lay siege to the village in this file
    #[arg(long, value_name = "FILE")]
    village: Option<PathBuf>,

    /// Starts each player that is a file, with {} for its full path [default: python3 for a .py
    /// file, and otherwise the file itself]
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,

    /// How long a program may think about one move
    #[arg(long, default_value_t = 1000, value_name = "MS")]
    #[arg(value_parser = value_parser!(u64).range(1..=3_600_000))]
    move_ms: u64,

    /// How much longer it has for its first move after it starts
    #[arg(long, default_value_t = 10_000, value_name = "MS")]
    #[arg(value_parser = value_parser!(u64).range(..=3_600_000))]
    start_ms: u64,

    /// How many matches to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,

    /// Save each match in this folder, as a replay file
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,

    /// Show what the programs print to standard error, as they play
    #[arg(long)]
    stderr: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Print the results as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

fn option(typed: &str) -> Result<(String, Value), String> {
    let (name, value) = typed.split_once('=').ok_or("write it as NAME=VALUE, such as level=3")?;
    Ok((name.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| value.trim().into())))
}

pub(crate) async fn run(args: &Args) -> Result<(), String> {
    let contest = contest(args)?;
    let mut stop_signals = StopSignals::listen().map_err(|error| error.to_string())?;
    let stop = watch::Sender::new(false);
    let on_signal = stop.clone();
    tokio::spawn(async move {
        stop_signals.next().await;
        on_signal.send_replace(true);
    });
    let descendants = Descendants::adopt();
    let standings = contest.play(&stop);
    descendants.end();
    let standings = standings?;
    let results = standings.results(&contest.heading());
    let (played, total) = (standings.played, contest.total());
    if played < total {
        // Nothing that reads the output may take these for the whole.
        let so_far = report::tables(&results) + &report::forfeits_and_refusals(&results);
        let _ = writeln!(io::stderr(), "{so_far}");
        return Err(format!(
            "stopped after {played} of {total} matches, so those results are partial"
        ));
    }
    let output = match args {
        Args { json: true, .. } => report::json(&results),
        Args { csv: true, .. } => {
            let _ = io::stderr().write_all(report::forfeits_and_refusals(&results).as_bytes());
            report::csv(&results)
        }
        _ => Ok((report::tables(&results) + &report::forfeits_and_refusals(&results)).into()),
    };
    match output.and_then(|output| io::stdout().write_all(&output)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the results: {error}"))
        }
        _ => Ok(()),
    }
}

/// All that can be wrong with the arguments is found here, before anything is played.
fn contest(args: &Args) -> Result<Contest, String> {
    let mode = Catalog::default().named(&args.mode).map_err(|refusal| refusal.message)?;
    if args.players.len() > MOST_PLAYERS {
        return Err(format!("a contest has at most {MOST_PLAYERS} players"));
    }
    if mode.is_versus() && args.players.len() < 2 {
        return Err(format!("{mode} needs two players or more. Add easy, normal or hard"));
    }
    let mut options = Object::from_iter(args.option.iter().cloned());
    if let Some(file) = &args.village {
        let village =
            village_file::open(file).map_err(|cause| format!("{}: {cause}", file.display()));
        options.insert("village".into(), village?.into());
    }
    let seats = vec![Entrant::Program(String::new()); 1 + usize::from(mode.is_versus())];
    mode.start(offline::setup(mode, Seed::from(0), &options, &seats)).map_err(|it| it.message)?;
    let players = player::read_all(&args.players, args.run.as_deref())?;
    if let Some(folder) = &args.replays {
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    }
    let seed = match &args.seed {
        Some(seed) => seed.trim().to_owned(),
        None => format!("{:016x}", SysRng.try_next_u64().map_err(|error| error.to_string())?),
    };
    let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let [each_move, start] = [args.move_ms, args.start_ms].map(Duration::from_millis);
    Ok(Contest {
        mode,
        options,
        players,
        matches: args.matches,
        seed,
        limits: Limits { each_move, start },
        jobs: args.jobs.map_or_else(cores, usize::from),
        replays: args.replays.clone(),
        shows_stderr: args.stderr,
    })
}
