//! How a tactical duel feels on a slow line, by each way in.

mod player;
mod rival;

use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use serde_json::json;
use tiltyard_games::Dice;
use tiltyard_protocol::Tick;
use tiltyard_tests::Server;
use tokio::time::{Instant, sleep};

use self::player::{Player, Tally};
use self::rival::{Rival, Truth};
use crate::line::Line;
use crate::load::{self, Duelist};
use crate::machine::{Machine, build};
use crate::screen::{Screen, Way};
use crate::targets::{Targets, percent, quantile};

const ROUND_TRIPS_MS: [u64; 3] = [0, 120, 250];
/// On each line, by each way in.
const PLAYERS: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The terminal client; by default a release build is made
    #[arg(long, value_name = "PROGRAM")]
    client: Option<String>,
    /// How long each way in is played for
    #[arg(long, default_value_t = 90, value_parser = clap::value_parser!(u64).range(10..=1800))]
    seconds: u64,
}

struct Figures {
    tally: Tally,
    /// Steps that were shown, and that the server never made.
    corrected: usize,
    /// Those of them that the end of a round overtook.
    overtaken: usize,
}

pub(crate) async fn run(args: &Args, targets: &mut Targets) -> Result<()> {
    let program = args.client.clone().map_or_else(|| build("tiltyard"), Ok)?;
    let mut server = Machine::shared()?.tiltyard()?;
    server.command.push("--ssh=127.0.0.1:0".into());
    server.start().await?;
    println!(
        "way in    round trip  ping shown  steps  p50 ms  p99 ms  corrected  by a round's end  outlined  held back  unseen  false dodges"
    );
    let mut rows = Vec::new();
    for way_in in ["terminal", "SSH"] {
        let lines = ROUND_TRIPS_MS.map(async |ms| -> Result<_> {
            let round_trip = Duration::from_millis(ms);
            let far = if way_in == "SSH" { server.ssh_address()? } else { server.address };
            let near = Line::jittery(round_trip).open(far).await?;
            let players = (0..PLAYERS).map(async |number| {
                let name = format!("{way_in}{ms}n{number}");
                let way = match way_in {
                    "SSH" => Way::Ssh(near),
                    _ => Way::Client {
                        program: program.clone(),
                        server: near,
                        config: server.file(&name),
                    },
                };
                let screen = Screen::open(&way, Ipv4Addr::LOCALHOST, &name).await?;
                duel(&server, screen, &name, number, round_trip, args).await
            });
            Ok((way_in, ms, try_join_all(players).await?))
        });
        rows.extend(try_join_all(lines).await?);
    }
    let rows: Vec<_> =
        rows.into_iter().map(|(way_in, ms, players)| print_row(way_in, ms, &players)).collect();
    for (ms, [p50, p99, corrected, _, unseen]) in
        ROUND_TRIPS_MS.into_iter().zip(rows.iter().copied())
    {
        let what = format!("terminal, {ms} ms: key to screen, p50 and p99");
        targets.check(
            &what,
            format!("{p50:.1}, {p99:.1}"),
            "under 16 and 33 ms",
            p50 < 16.0 && p99 < 33.0,
        );
        let what = format!("terminal, {ms} ms: keys that never showed");
        targets.check(&what, percent(unseen), "under 2%", unseen < 2.0);
        if ms == 120 {
            targets.check(
                "terminal, 120 ms: steps corrected",
                percent(corrected),
                "under 3%",
                corrected < 3.0,
            );
        }
    }
    let false_dodges: f64 = rows[..ROUND_TRIPS_MS.len()].iter().map(|row| row[3]).sum();
    targets.check(
        "terminal: screens off a mark that is stood on",
        false_dodges,
        "none",
        false_dodges == 0.0,
    );
    Ok(())
}

fn print_row(way_in: &str, ms: u64, players: &[Figures]) -> [f64; 5] {
    let sum = |count: fn(&Figures) -> usize| players.iter().map(count).sum::<usize>() as f64;
    let latency = |at| quantile(players.iter().flat_map(|it| it.tally.latencies.clone()), at);
    let (steps, p50, p99) = (sum(|it| it.tally.shown.len()), latency(0.5), latency(0.99));
    let share = |count| 100.0 * sum(count) / steps;
    let (corrected, outlined) = (share(|it| it.corrected), share(|it| it.tally.outlined));
    let (overtaken, held_back) = (share(|it| it.overtaken), share(|it| it.tally.held_back));
    let (unseen, false_dodges) = (share(|it| it.tally.unseen), sum(|it| it.tally.false_dodges));
    let ping = quantile(players.iter().filter_map(|it| it.tally.ping), 0.5);
    println!(
        "{way_in:<10}{ms:>10}{ping:>12}{steps:>7}{p50:>8.1}{p99:>8.1}{corrected:>10.1}%{overtaken:>17.1}%{outlined:>9.1}%{held_back:>10.1}%{unseen:>7.1}%{false_dodges:>14}"
    );
    [p50, p99, corrected, false_dodges, unseen]
}

async fn duel(
    server: &Server,
    mut screen: Screen,
    name: &str,
    number: usize,
    round_trip: Duration,
    args: &Args,
) -> Result<Figures> {
    let mut peer = server.player(&format!("{name} rival")).await?;
    let create = json!({ "type": "create", "game": "arena", "mode": "tactical" });
    let table = peer.ask(create, "table").await?;
    screen.press('j').await?;
    for key in table["code"].as_str().context("no code")?.chars().chain(['\r']) {
        screen.press(key).await?;
    }
    let dice = |stream| Dice::new((number as u128).into(), stream);
    let (truth, tally) = (Mutex::new(Truth::default()), Mutex::default());
    let (mut rival, rivals_tally) =
        (Rival { duelist: Duelist::new(dice(0), None), truth: &truth }, Mutex::default());
    let player = Player { screen, dice: dice(1), round_trip, truth: &truth, tally: &tally };
    tokio::select! {
        _ = load::drive(peer, &mut rival, &rivals_tally) => bail!("{name}'s rival was dropped"),
        result = player.play() => result?,
        () = sleep(Duration::from_secs(args.seconds)) => {}
    }
    let (Truth { path, round_ends, .. }, tally): (_, Tally) =
        (truth.into_inner(), tally.into_inner());
    // The line and the rules can hold a step back, but for less time than two steps take.
    let most = round_trip + Duration::from_millis(400);
    let was_made = |to, pressed| {
        path.iter().any(|(cell, at)| *cell == to && (pressed..pressed + most).contains(at))
    };
    let judged = tally.shown.iter().filter(|(_, pressed)| *pressed + most < Instant::now());
    let lost = Vec::from_iter(judged.filter(|(to, pressed)| !was_made(*to, *pressed)));
    let is_overtaken = |at: Instant| {
        round_ends.iter().any(|end| (at - round_trip..at + round_trip + Tick::LENGTH).contains(end))
    };
    let overtaken = lost.iter().filter(|(_, pressed)| is_overtaken(*pressed)).count();
    Ok(Figures { corrected: lost.len(), overtaken, tally })
}
