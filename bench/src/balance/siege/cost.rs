//! What a siege costs the server: the time of its busiest ticks, and the size of its replay.

use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Serialize;
use tiltyard_games::siege::{Siege, VILLAGES, Village};
use tiltyard_games::{Catalog, Match, Referee, Setup};
use tiltyard_protocol::siege::{Command, Kind, Movement, Options};
use tiltyard_protocol::{BotLevel, MatchId, Object, Seat, SeatedPlayer};
use tiltyard_server::{Recorder, pack};

use super::MOVEMENTS;
use crate::targets::{Targets, quantile};

const ARMY: usize = 42;
/// The weaker bots fight for longer, and so leave the larger replays.
const TABLES: [&[Option<BotLevel>]; 3] = [
    &[Some(BotLevel::Hard)],
    &[Some(BotLevel::Easy)],
    &[Some(BotLevel::Easy), Some(BotLevel::Hard)],
];

pub(super) fn run(seeds: u64, targets: &mut Targets) -> anyhow::Result<()> {
    for (movement, name) in MOVEMENTS {
        let mut ticks = Vec::new();
        let mut sizes = Vec::new();
        for seed in 0..seeds {
            ticks.extend(army_ticks(VILLAGES[2], movement, ARMY, seed)?);
            for bots in TABLES {
                sizes.extend(campaign_bytes(movement, bots, seed)?);
            }
        }
        let micros = ticks.iter().sum::<Duration>().as_secs_f64() * 1e6 / ticks.len() as f64;
        let what = format!("siege, {name}: mean tick, {ARMY} troops on level 3");
        targets.check(&what, format!("{micros:.1} µs"), "under 100 µs", micros < 100.0);
        check_worst_village(movement, name, targets)?;
        let largest = sizes.iter().max().context("no campaign reached level 3")?;
        let what = format!("siege, {name}: largest of {} campaigns stored", sizes.len());
        targets.check(&what, format!("{} KB", largest / 1000), "under 200 KB", *largest < 200_000);
    }
    Ok(())
}

/// Villages that spend their budget on the most entities, the most searches for a way, and the most
/// shots. Each is a pattern, laid wherever it leaves the village fit to be published.
fn costly_villages() -> anyhow::Result<Vec<String>> {
    type Pattern = fn(usize, usize) -> Option<(char, usize)>;
    let patterns: [Pattern; 5] = [
        |_, _| Some(('#', 1)),
        |x, y| (x % 3 == 0 && y % 3 == 0).then_some(('H', 2)).or(Some(('#', 1))),
        |x, y| (x % 2 == 0 && y % 2 == 0).then_some(('H', 2)),
        |x, y| (x % 4 == 0 && y % 4 == 0).then_some(('H', 2)).or((x % 4 == 2).then_some(('#', 1))),
        |x, y| (x % 3 == 0 && y % 3 == 0).then_some(('C', 2)).or((x % 3 == 2).then_some(('#', 1))),
    ];
    let text = |rows: &[Vec<char>]| {
        let rows = rows.iter().map(|row| String::from_iter(row) + "\n");
        format!("wall: 1\nhut: 1\ncannon: 1\ntown hall: 1\n{}", String::from_iter(rows))
    };
    let lay = |pattern: Pattern| {
        let mut rows = vec![vec!['.'; 36]; 18];
        (rows[0][0], rows[6][0], rows[12][0], rows[17][0]) = ('1', '2', '3', '@');
        (7..11).for_each(|y| rows[y][33..].fill('T'));
        for (x, y) in (3..35).flat_map(|x| (0..17).map(move |y| (x, y))) {
            let Some((glyph, size)) = pattern(x, y) else { continue };
            let mut tried = rows.clone();
            if (y..y + size).all(|y| rows[y][x..x + size].iter().all(|&cell| cell == '.')) {
                (y..y + size).for_each(|y| tried[y][x..x + size].fill(glyph));
                rows =
                    if text(&tried).parse::<Village>()?.fault().is_none() { tried } else { rows };
            }
        }
        anyhow::Ok(text(&rows))
    };
    patterns.into_iter().map(lay).collect()
}

fn check_worst_village(
    movement: Movement,
    name: &str,
    targets: &mut Targets,
) -> anyhow::Result<()> {
    let mut worst = (0.0, 0.0);
    for village in costly_villages()? {
        let ticks = army_ticks(&village, movement, 1, 0)?;
        let micros = || ticks.iter().map(|tick| tick.as_secs_f64() * 1e6);
        let mean = micros().sum::<f64>() / ticks.len() as f64;
        worst = (mean.max(worst.0), quantile(micros(), 0.99).max(worst.1));
    }
    let what = format!("siege, {name}: worst village's mean tick (p99 {:.0} µs)", worst.1);
    targets.check(&what, format!("{:.1} µs", worst.0), "under 200 µs", worst.0 < 200.0);
    Ok(())
}

/// Times rules, view and frame on each tick, while so many of the whole army are alive.
fn army_ticks(
    village: &str,
    movement: Movement,
    alive: usize,
    seed: u64,
) -> anyhow::Result<Vec<Duration>> {
    let options = Options { movement, village: Some(village.to_owned()), ..Default::default() };
    let mut play = start(&options, &[None], seed)?;
    // A `Match` does not show its state, so a twin in lockstep counts the troops.
    let mut twin = Referee::<Siege>::trial(&options, &[("Ada", None)], seed)?;
    let army = twin.sight().status.reserves.iter().flat_map(|r| (0..r.left).map(|_| r.troop));
    let spawns = army.zip([1, 2, 3].into_iter().cycle()).map(|(kind, at)| Command::spawn(kind, at));
    for command in [Command::choose(Kind::King)].into_iter().chain(spawns).collect::<Vec<_>>() {
        play.command(Seat(0), &object(&command)?)?;
        twin.apply(Seat(0), command)?;
    }
    let (mut times, mut frame) = (Vec::new(), Vec::new());
    loop {
        frame.clear();
        let began = Instant::now();
        play.advance(&mut frame);
        times.push(began.elapsed());
        twin.step();
        let troops = twin.sight().entities.iter().filter(|e| e.level.is_none() && e.seat.is_none());
        if troops.count() < alive || twin.verdict().is_some() {
            return Ok(times);
        }
    }
}

/// The chunks and the packed inputs of a campaign, if it gets as far as level 3.
fn campaign_bytes(
    movement: Movement,
    bots: &[Option<BotLevel>],
    seed: u64,
) -> anyhow::Result<Option<usize>> {
    let mut play = start(&Options { movement, ..Default::default() }, bots, seed)?;
    let mut recorder = Recorder::new(&play);
    let outcome = loop {
        recorder.advance(&mut play)?;
        if let Some(outcome) = play.outcome() {
            break outcome;
        }
    };
    let mut inputs = Vec::new();
    play.write_inputs(0, &mut inputs);
    let chunks: usize = recorder.finish()?.iter().map(|chunk| chunk.packed.len()).sum();
    let bytes = chunks + pack(&inputs).len();
    let whole = outcome.seats.iter().any(|seat| seat.details["levels_won"].as_u64() >= Some(2));
    Ok(whole.then_some(bytes))
}

fn start(options: &Options, bots: &[Option<BotLevel>], seed: u64) -> anyhow::Result<Match> {
    let player =
        |(seat, &bot)| SeatedPlayer { seat, name: "Ada".to_owned(), bot, ..Default::default() };
    let players = Seat::first(bots.len()).zip(bots).map(player).collect();
    let setup = Setup::new(MatchId::default(), u128::from(seed).into(), object(options)?, players);
    Ok(Catalog::default().find("siege", "campaign")?.start(setup)?)
}

fn object(value: &impl Serialize) -> anyhow::Result<Object> {
    Ok(serde_json::from_value(serde_json::to_value(value)?)?)
}
